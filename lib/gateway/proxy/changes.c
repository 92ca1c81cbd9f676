/*
 * Definitions that have changed since the client saw them. A call that was made from the old one
 * could do something that nobody meant, so it runs nothing and is answered with the new one.
 */
#include "gateway/proxy/internal.h"

#include <stdlib.h>

/* Times are counts of relays, which tell the calls that were under way from later ones. */
struct mw_change {
    mw_buf known; /* the definition before the change */
    bool is_shown;
    int64_t shown_at;
    unsigned refused_run; /* the run of the server in which a call was last refused */
    int64_t refused_at;
};

static uint64_t hash_of(mw_str bytes)
{
    mw_digest digest = mw_sha256(bytes);
    digest.hex[2 * sizeof(uint64_t)] = '\0';
    return strtoull(digest.hex, NULL, 16);
}

/* It ignores the order of members and of sets, which some servers shuffle at each start. */
static uint64_t fingerprint(const mw_node *node)
{
    static const char *const sets[] = {"required", "enum", "type", "anyOf", "oneOf", "allOf", NULL};
    if (!node)
        return 0;
    bool is_ordered = node->kind == MW_ARRAY && !mw_strv_has_str(sets, node->key);
    uint64_t sum = node->kind + (node->text.len > 0 ? hash_of(node->text) : 0);
    uint64_t position = 0;
    mw_each_child(child, node) {
        uint64_t parts[] = {child->key.len > 0 ? hash_of(child->key) : 0,
                            is_ordered ? position++ : 0, fingerprint(child)};
        sum += hash_of((mw_str){(const char *)parts, sizeof parts});
    }
    return sum;
}

static bool are_alike(mw_str a, mw_str b)
{
    mw_auto(mw_arena) arena = {0};
    return mw_str_equal(a, b) ||
           (fingerprint(mw_json_tree(&arena, a, 0)) == fingerprint(mw_json_tree(&arena, b, 0)) &&
            !arena.failed);
}

static mw_str name_of(const mw_node *definition)
{
    return mw_string_bytes(mw_get(definition, "name"));
}

static mw_map by_name(mw_arena *arena, const mw_node *definitions)
{
    mw_map map = {0};
    mw_each_child(definition, definitions)
        if (!mw_map_get(&map, name_of(definition)))
            mw_map_put(arena, &map, name_of(definition), definition);
    return map;
}

/* The array of definitions, which for prompts lies inside a result. */
static const mw_node *definitions_in(mw_arena *arena, mcpw_list_kind kind, mw_str list)
{
    return kind == MCPW_LIST_TOOLS ? mw_json_tree(arena, list, 2)
                                   : mw_get(mw_json_tree(arena, list, 3), "prompts");
}

static void record(mw_changes *changes, const mw_node *before)
{
    mw_change *change = mw_map_get(&changes->by_name, name_of(before));
    if (change && !change->is_shown)
        return;
    if (!change && (change = mw_new(&changes->arena, mw_change))) {
        mw_push(&changes->arena, &changes->all, change);
        mw_map_put(&changes->arena, &changes->by_name, mw_str_dup(&changes->arena, name_of(before)),
                   change);
    }
    if (!change || changes->arena.failed)
        return;
    change->is_shown = false;
    mw_buf_cleanup(&change->known);
    mw_buf_add(&change->known, before->raw);
    changes->arena.failed |= change->known.failed;
}

bool mw_changes_note(mw_upstream *upstream, mcpw_list_kind kind, mw_str list)
{
    mw_str old_list = mw_buf_str(&upstream->offer.lists[kind]);
    if (kind > MCPW_LIST_PROMPTS || old_list.len == 0 || mw_str_equal(old_list, list))
        return false;
    mw_auto(mw_arena) arena = {0};
    mw_map current = by_name(&arena, definitions_in(&arena, kind, list));
    bool has_changed = false;
    mw_each_child(before, definitions_in(&arena, kind, old_list)) {
        const mw_node *after = mw_map_get(&current, name_of(before));
        if (after && are_alike(before->raw, after->raw))
            continue;
        has_changed = true;
        if (upstream->proxy->has_shown_definitions)
            record(&upstream->changes[kind], before);
    }
    if (arena.failed || upstream->changes[kind].arena.failed)
        mw_proxy_fail(upstream->proxy, &mw_no_memory);
    return has_changed;
}

void mw_changes_note_shown(mw_upstream *upstream, mcpw_list_kind kind, const char *name)
{
    mw_change *change = mw_map_get(&upstream->changes[kind].by_name, mw_cstr(name));
    if (!change || change->is_shown)
        return;
    change->is_shown = true;
    change->shown_at = upstream->proxy->relay_count;
}

/* A tool's parameters are the members of an object, and a prompt's are the items of an array. */
static mw_map parameters_of(mw_arena *arena, const mw_node *definition)
{
    mw_map map = by_name(arena, mw_get(definition, "arguments"));
    mw_each_child(property, mw_get_path(definition, "inputSchema.properties"))
        mw_map_put(arena, &map, property->key, property);
    return map;
}

/* Whether the two have the same annotations and parameter names, whatever their wording. */
static bool have_same_terms(mw_arena *arena, const mw_node *known, const mw_node *current)
{
    mw_map now = parameters_of(arena, current);
    bool are_same = parameters_of(arena, known).count == now.count;
    mw_each_child(property, mw_get_path(known, "inputSchema.properties"))
        are_same &= mw_map_get(&now, property->key) != NULL;
    return are_same &&
           fingerprint(mw_get(known, "annotations")) == fingerprint(mw_get(current, "annotations"));
}

static bool uses_dropped_parameter(mw_arena *arena, const mw_node *known, const mw_node *current,
                                   const mw_node *arguments)
{
    mw_map before = parameters_of(arena, known);
    mw_map now = parameters_of(arena, current);
    mw_each_child(argument, mw_is(arguments, MW_OBJECT) ? arguments : NULL)
        if (mw_map_get(&before, argument->key) && !mw_map_get(&now, argument->key))
            return true;
    return false;
}

/*
 * A model writes several calls at once, so one with a dropped parameter may come after the new
 * definition was sent. Each such call is refused once; whoever repeats it has read the new one.
 */
static bool is_first_try(mw_changes *changes, const mw_relay *relay, uint64_t call)
{
    mw_str key = {(const char *)&call, sizeof call};
    const int64_t *refused_at = mw_map_get(&changes->refused_calls, key);
    if (refused_at)
        return relay->number <= *refused_at;
    int64_t *now = mw_new(&changes->arena, int64_t);
    if (now) {
        *now = relay->proxy->relay_count;
        mw_map_put(&changes->arena, &changes->refused_calls, mw_str_dup(&changes->arena, key), now);
    }
    return true;
}

/* If this returns true, the caller must answer with the definition. */
static bool is_outdated(const mw_relay *relay, mw_upstream *upstream, mcpw_list_kind kind,
                        const mw_node *definition, mw_str given)
{
    mw_changes *changes = &upstream->changes[kind];
    mw_change *change = mw_map_get(&changes->by_name, name_of(definition));
    if (!change || are_alike(mw_buf_str(&change->known), definition->raw))
        return false;
    mw_auto(mw_arena) arena = {0};
    const mw_node *known = mw_json_tree(&arena, mw_buf_str(&change->known), 0);
    const mw_node *current = mw_json_tree(&arena, definition->raw, 0);
    const mw_node *arguments = given.ptr ? mw_json_tree(&arena, given, 0) : NULL;
    bool was_shown = change->is_shown && relay->number > change->shown_at;
    /* A description that holds the time changes with every list, and must not block its tool. */
    bool is_only_reworded = change->refused_run == upstream->run_count &&
                            relay->number > change->refused_at &&
                            have_same_terms(&arena, known, current);
    bool is_proven = uses_dropped_parameter(&arena, known, current, arguments) &&
                     is_first_try(changes, relay, fingerprint(known) ^ fingerprint(arguments));
    if (!is_proven && (was_shown || is_only_reworded) && !arena.failed)
        return false;
    if (!change->is_shown) {
        change->refused_run = upstream->run_count;
        change->refused_at = relay->proxy->relay_count;
    }
    mw_changes_note_shown(upstream, kind, name_of(definition).ptr);
    return true;
}

bool mw_changes_refuse_call(mw_relay *relay, const mw_route *route, mw_str arguments)
{
    if (!is_outdated(relay, mw_upstream_of(route->server), MCPW_LIST_TOOLS, route->tool, arguments))
        return false;
    mw_arena *arena = mw_request_arena(relay->request);
    mw_str definition = mw_route_define(arena, route, route->name);
    mcpw_request_reply_text(relay->request,
                            mw_format(arena,
                                      "Nothing was called, because the definition of %s has "
                                      "changed. Call it again by the new one:\n%.*s",
                                      route->name, MW_STR_ARG(definition)),
                            true);
    return true;
}

bool mw_changes_refuse_prompt(mw_relay *relay, mw_upstream *upstream, mw_str params)
{
    mw_arena *arena = mw_request_arena(relay->request);
    const mw_node *asked = mw_json_tree(arena, params, 1);
    mw_str list = mw_buf_str(&upstream->offer.lists[MCPW_LIST_PROMPTS]);
    mw_map prompts = by_name(arena, definitions_in(arena, MCPW_LIST_PROMPTS, list));
    const mw_node *prompt = mw_map_get(&prompts, name_of(asked));
    if (!prompt || !is_outdated(relay, upstream, MCPW_LIST_PROMPTS, prompt,
                                mw_raw(mw_get(asked, "arguments"))))
        return false;
    mw_request_refuse(relay->request, MW_RPC_INVALID_PARAMS,
                      "The definition of this prompt has changed. Ask again by the new one: %.*s",
                      MW_STR_ARG(prompt->raw));
    return true;
}

void mw_changes_cleanup(mw_changes *changes)
{
    mw_each(change, &changes->all)
        mw_buf_cleanup(&(*change)->known);
    mw_arena_cleanup(&changes->arena);
}
