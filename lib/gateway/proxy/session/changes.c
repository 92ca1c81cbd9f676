/*
 * Definitions that have changed since the client saw them. A call that was made from the old one
 * could do something that nobody meant, so it runs nothing and is answered with the new one.
 */
#include "gateway/proxy/session/internal.h"

#include "gateway/proxy/pool/definitions.h"

/* The `_at` members hold `relay_count`, which tells calls that were under way from later ones. */
struct mw_change {
    mw_buf known;      /* the definition before the last change */
    mw_map parameters; /* the paths of the parameters in all earlier definitions that were shown */
    bool is_shown;
    int64_t shown_at;
    unsigned refused_run; /* the run of the server in which a call was last refused */
    int64_t refused_at;
};

/* What declares the parameters: a tool's input schema, or a prompt itself. */
static const mw_node *schema_of(const mw_node *definition)
{
    return mw_get(definition, "arguments") ? definition : mw_get(definition, "inputSchema");
}

/* A schema's parameters are the members of an object, and a prompt's are the items of an array. */
static mw_map parameters_of(mw_arena *arena, const mw_node *schema)
{
    mw_map map = mw_definitions_by_name(arena, mw_get(schema, "arguments"));
    mw_each_child(property, mw_get(schema, "properties"))
        mw_map_put(arena, &map, property->key, property);
    return map;
}

static mw_str path_to(mw_arena *arena, mw_str parent, mw_str name)
{
    return mw_cstr(mw_format(arena, "%s%s%s", parent.ptr, parent.len ? "." : "", name.ptr));
}

static void add_parameter(mw_arena *arena, mw_change *change, mw_str path)
{
    if (!mw_map_get(&change->parameters, path))
        mw_map_put(arena, &change->parameters, mw_str_dup(arena, path), change);
}

static void add_parameters(mw_arena *arena, mw_change *change, mw_str parent, const mw_node *schema)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_each_child(argument, mw_get(schema, "arguments"))
        add_parameter(arena, change, mw_definition_name(argument));
    const mw_node *properties = mw_get(schema, "properties");
    mw_each_child(property, mw_is(properties, MW_OBJECT) ? properties : NULL) {
        mw_str path = path_to(&scratch, parent, property->key);
        add_parameter(arena, change, path);
        add_parameters(arena, change, path, property);
    }
    if (mw_get(schema, "items"))
        add_parameters(arena, change, parent, mw_get(schema, "items"));
}

void mw_changes_record(void *data, mw_upstream *upstream, mcpw_list_kind kind,
                       const mw_node *before)
{
    mcpw_proxy *proxy = data;
    mw_conversation *conversation = proxy->primary.conversation;
    mw_arena *arena = &conversation->arena;
    mw_map *changes = &mw_view_of(&proxy->primary, upstream)->changes[kind];
    mw_change *change = mw_map_get(changes, mw_definition_name(before));
    if (!conversation->has_definitions || (change && !change->is_shown))
        return;
    if (!change && (change = mw_new(arena, mw_change))) {
        mw_push(arena, &conversation->changes, change);
        mw_map_put(arena, changes, mw_str_dup(arena, mw_definition_name(before)), change);
    }
    if (change && !arena->failed) {
        mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
        change->is_shown = false;
        mw_buf_cleanup(&change->known);
        mw_buf_add(&change->known, before->raw);
        add_parameters(arena, change, MW_STR(""),
                       schema_of(mw_json_tree(&scratch, before->raw, 0)));
    }
    if (!change || arena->failed || change->known.failed)
        mw_proxy_fail(proxy, &mw_no_memory);
}

void mw_changes_note_shown(mw_session *session, const mw_upstream *upstream, mcpw_list_kind kind,
                           const char *name)
{
    mw_change *change = mw_map_get(&mw_view_of(session, upstream)->changes[kind], mw_cstr(name));
    if (!change || change->is_shown)
        return;
    change->is_shown = true;
    change->shown_at = session->conversation->relay_count;
}

/* Whether the two have the same annotations and parameter names, whatever their wording. */
static bool differ_only_in_wording(mw_arena *arena, const mw_node *known, const mw_node *current)
{
    mw_map now = parameters_of(arena, schema_of(current));
    bool are_same = parameters_of(arena, schema_of(known)).count == now.count;
    mw_each_child(property, mw_get_path(known, "inputSchema.properties"))
        are_same &= mw_map_get(&now, property->key) != NULL;
    return are_same && mw_definition_hash(mw_get(known, "annotations")) ==
                           mw_definition_hash(mw_get(current, "annotations"));
}

/* A search for an argument that an earlier definition had and the present one lacks. */
typedef struct comparison {
    mw_arena *arena;
    const mw_change *change;
    const mw_node *definition;
} comparison;

/* Whether a schema that refers to others may still have the parameter somewhere. */
static bool may_have_moved(const comparison *self, const mw_node *schema, const mw_node *argument)
{
    bool refers = mw_get(schema, "$ref") || mw_get(schema, "allOf") || mw_get(schema, "anyOf") ||
                  mw_get(schema, "oneOf");
    return refers && mw_find(self->definition->raw, argument->raw_key);
}

/* The path of the first such argument in `value`, or NULL. */
static const char *find_dropped(const comparison *self, mw_str parent, const mw_node *schema,
                                const mw_node *value)
{
    /* An inner object that declares no members takes any. */
    bool is_array = mw_is(value, MW_ARRAY);
    if (!mw_first(value) || (parent.len > 0 && !mw_get(schema, is_array ? "items" : "properties")))
        return NULL;
    mw_map declared = parameters_of(self->arena, schema);
    mw_each_child(part, value) {
        mw_str path = is_array ? parent : path_to(self->arena, parent, part->key);
        const mw_node *inner =
            is_array ? mw_get(schema, "items") : mw_map_get(&declared, part->key);
        if (!mw_map_get(&self->change->parameters, path))
            continue;
        const char *dropped = inner ? find_dropped(self, path, inner, part) : NULL;
        if (dropped || (!inner && !may_have_moved(self, schema, part)))
            return dropped ? dropped : path.ptr;
    }
    return NULL;
}

/* Whether the request was written before its author could have read the present definition. */
static bool predates(const comparison *self, const mw_relay *relay, const mw_upstream *upstream)
{
    const mw_change *change = self->change;
    mw_str known = mw_buf_str(&change->known);
    if ((change->is_shown && relay->number > change->shown_at) ||
        mw_definitions_match(known, self->definition->raw))
        return false;
    /* A description that holds the time changes with every list, and must not block its tool. */
    return change->refused_run != upstream->run_count || relay->number <= change->refused_at ||
           !differ_only_in_wording(self->arena, mw_json_tree(self->arena, known, 0),
                                   self->definition);
}

/*
 * NULL if the request may go ahead. Otherwise the caller must answer with the definition, and with
 * the sentence that this returns, which may be empty.
 */
static const char *check(const mw_relay *relay, mw_upstream *upstream, mcpw_list_kind kind,
                         const mw_node *definition, mw_str given)
{
    mw_session *session = relay->session;
    mw_str name = mw_definition_name(definition);
    mw_change *change = mw_map_get(&mw_view_of(session, upstream)->changes[kind], name);
    if (!change)
        return NULL;
    mw_auto(mw_arena) arena = {0};
    comparison self = {&arena, change, mw_json_tree(&arena, definition->raw, 0)};
    const char *dropped = !self.definition
                              ? NULL
                              : find_dropped(&self, MW_STR(""), schema_of(self.definition),
                                             given.ptr ? mw_json_tree(&arena, given, 0) : NULL);
    if (self.definition && !dropped && !predates(&self, relay, upstream) && !arena.failed)
        return NULL;
    if (!change->is_shown) {
        change->refused_run = upstream->run_count;
        change->refused_at = session->conversation->relay_count;
    }
    mw_changes_note_shown(session, upstream, kind, name.ptr);
    return dropped
               ? mw_format(mw_request_arena(relay->request), " It no longer takes \"%s\".", dropped)
               : "";
}

bool mw_changes_refuse_call(mw_relay *relay, const mw_route *route, mw_str arguments)
{
    const char *detail =
        check(relay, mw_upstream_of(route->server), MCPW_LIST_TOOLS, route->tool, arguments);
    if (!detail)
        return false;
    mw_arena *arena = mw_request_arena(relay->request);
    mw_str definition = mw_route_define(arena, route, route->name);
    mw_briefing_note_change(relay, route, arguments);
    mcpw_request_reply_text(relay->request,
                            mw_format(arena,
                                      "Nothing was called, because the definition of %s has "
                                      "changed.%s Call it again by the new one:\n%.*s",
                                      route->name, detail, MW_STR_ARG(definition)),
                            true);
    return true;
}

bool mw_changes_refuse_prompt(mw_relay *relay, mw_upstream *upstream, mw_str params)
{
    mw_arena *arena = mw_request_arena(relay->request);
    const mw_node *asked = mw_json_tree(arena, params, 1);
    mw_str list = mw_buf_str(&upstream->lists.json[MCPW_LIST_PROMPTS]);
    mw_map prompts =
        mw_definitions_by_name(arena, mw_definitions_in(arena, MCPW_LIST_PROMPTS, list));
    const mw_node *prompt = mw_map_get(&prompts, mw_definition_name(asked));
    const char *detail = prompt ? check(relay, upstream, MCPW_LIST_PROMPTS, prompt,
                                        mw_raw(mw_get(asked, "arguments")))
                                : NULL;
    if (detail)
        mw_request_refuse(
            relay->request, MW_RPC_INVALID_PARAMS,
            "The definition of this prompt has changed.%s Ask again by the new one: %.*s", detail,
            MW_STR_ARG(prompt->raw));
    return detail != NULL;
}

void mw_conversation_cleanup(mw_conversation *self)
{
    mw_each(change, &self->changes)
        mw_buf_cleanup(&(*change)->known);
    mw_recent_results_cleanup(self);
    mw_arena_cleanup(&self->arena);
}
