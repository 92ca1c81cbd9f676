/* Prompts, resources and all else that is no tool. A request may visit several servers in turn. */
#include "gateway/proxy/session/internal.h"

enum {
    /* The time that one of several servers gets, when another may have the answer. */
    PER_SERVER_TIMEOUT_MS = 10000,
};

static const char *const notifications[MW_LIST_KINDS] = {
    [MCPW_LIST_PROMPTS] = "notifications/prompts/list_changed",
    [MCPW_LIST_RESOURCES] = "notifications/resources/list_changed",
    [MCPW_LIST_RESOURCE_TEMPLATES] = "notifications/resources/list_changed",
};

static void note_uri(mw_session *session, mw_upstream *upstream, mw_str uri)
{
    mw_arena *arena = &session->conversation->arena;
    mw_server_view *view = mw_view_of(session, upstream);
    const char *variable = mw_find(uri, MW_STR("{"));
    if (uri.len == 0 || session->servers.count == 1 || mw_map_get(&view->uris, uri))
        return;
    mw_map_put(arena, &view->uris, mw_str_dup(arena, uri), upstream);
    if (variable > uri.ptr)
        mw_push(arena, &view->templates, mw_str_dup(arena, mw_str_between(uri.ptr, variable)).ptr);
}

/* The signs that a URI is a server's, from the weakest to the strongest. */
typedef enum evidence {
    NO_EVIDENCE,
    FITS_TEMPLATE,
    WAS_LISTED
} evidence;

static evidence evidence_for(const mw_server_view *view, const char *uri)
{
    if (mw_map_get(&view->uris, mw_cstr(uri)))
        return WAS_LISTED;
    mw_each(start, &view->templates)
        if (**start && mw_starts_with(mw_cstr(uri), *start))
            return FITS_TEMPLATE;
    return NO_EVIDENCE;
}

/* A page of ours is a page of each server, and our cursor is the array of theirs. */
typedef struct list_request {
    mw_relay relay;
    mcpw_list_kind kind;
    size_t index;
    bool is_first_page;
    const mw_node *cursor; /* for the server at `index` */
    mw_list(mw_str) items;
    mw_list(mw_str) cursors;
    bool has_more;
} list_request;

static void reply_with_page(list_request *self)
{
    mw_auto(mw_buf) result = {0};
    mw_auto(mw_buf) cursor = {0};
    mw_put_array(&cursor, NULL)
        mw_each(part, &self->cursors)
            mw_put_json(&cursor, NULL, *part);
    mw_put_object(&result, NULL) {
        mw_put_array(&result, mw_list_kinds[self->kind].member)
            mw_each(item, &self->items)
                mw_put_json(&result, NULL, *item);
        if (self->has_more)
            mw_put_text(&result, "nextCursor",
                        mw_buf_keep(mw_request_arena(self->relay.request), &cursor));
    }
    mw_request_reply_with(self->relay.request, &result);
}

static mw_str renamed(mw_arena *arena, const mw_node *object, const char *name)
{
    mw_auto(mw_buf) text = {0};
    mw_put_object(&text, NULL) {
        mw_put_string(&text, "name", name);
        mw_put_members(&text, object, MW_WORDS("name"));
    }
    return mw_buf_keep(arena, &text);
}

/* A prompt whose own name cannot be read from the one that it is listed under. */
typedef struct renamed_prompt {
    mw_upstream *upstream;
    const char *own_name;
} renamed_prompt;

/* The name to list a prompt under, which is remembered if it has a hash. */
static const char *name_prompt(mw_session *session, mw_upstream *upstream, mw_arena *arena,
                               const char *own_name)
{
    mw_conversation *conversation = session->conversation;
    const mw_listing *listing = mw_proxy_listing(session->proxy);
    const char *name = mw_listing_name(listing, arena, &upstream->listed, own_name);
    const char *prefix = mw_listing_prefix(listing, arena, &upstream->listed);
    if (mw_equal(name, mw_format(arena, "%s%s", prefix, own_name)) ||
        mw_map_get(&conversation->hashed_prompts, mw_cstr(name)))
        return name;
    renamed_prompt *prompt = mw_new(&conversation->arena, renamed_prompt);
    if (prompt) {
        *prompt = (renamed_prompt){upstream, mw_strdup(&conversation->arena, own_name)};
        mw_map_put(&conversation->arena, &conversation->hashed_prompts,
                   mw_str_dup(&conversation->arena, mw_cstr(name)), prompt);
    }
    if (conversation->arena.failed)
        mw_proxy_fail(session->proxy, &mw_no_memory);
    return name;
}

/* Add one server's page, and move on to the next server. */
static void take_page(list_request *self, mw_str page)
{
    mw_arena *arena = mw_request_arena(self->relay.request);
    mw_session *session = self->relay.session;
    mw_upstream *upstream = &session->servers.items[self->index++];
    const mw_node *root = mw_json_tree(arena, mw_str_dup(arena, page), 3);
    mw_each_child(item, mw_get(root, mw_list_kinds[self->kind].member)) {
        const char *name = mw_string(mw_get(item, "name"));
        mw_push(arena, &self->items,
                self->kind == MCPW_LIST_PROMPTS && session->servers.count > 1 && name
                    ? renamed(arena, item, name_prompt(session, upstream, arena, name))
                    : item->raw);
        if (self->kind == MCPW_LIST_PROMPTS)
            mw_changes_note_shown(session, upstream, self->kind, name);
        note_uri(session, upstream, mw_string_bytes(mw_get(item, "uri")));
        note_uri(session, upstream, mw_string_bytes(mw_get(item, "uriTemplate")));
    }
    if (mw_first(root))
        mw_view_of(session, upstream)->lists_shown |= 1U << self->kind;
    const mw_node *next = mw_get(root, "nextCursor");
    bool has_more = mw_is(next, MW_STRING) && !mw_equal(next->text.ptr, mw_string(self->cursor));
    mw_push(arena, &self->cursors, has_more ? next->raw : MW_STR("null"));
    self->has_more |= has_more;
    self->cursor = self->cursor ? self->cursor->next : NULL;
}

static void gather(list_request *self);

static void remember(mw_relay *relay, mcpw_list_kind kind, mw_str page)
{
    const mw_node *root = mw_json_tree(mw_request_arena(relay->request), page, 2);
    /* Resources are a server's data, and no copy of those is to be trusted. */
    bool is_lasting = !mw_string(mw_get(root, "nextCursor")) &&
                      (kind != MCPW_LIST_RESOURCES || !mw_first(mw_get(root, "resources")));
    mw_upstream_keep_list(relay->forward.upstream, kind, is_lasting ? page : MW_STR(""));
}

static void on_page(mw_relay *relay, const mcpw_reply *reply)
{
    list_request *self = (list_request *)relay;
    if (reply->error && relay->session->servers.count == 1) {
        mw_relay_finish(relay, reply);
        return;
    }
    /* A server that has resources need not know of templates, and that is worth remembering. */
    bool is_answer = !reply->error || reply->code == MW_RPC_METHOD_NOT_FOUND;
    mw_str page = reply->error ? MW_STR("{}") : (mw_str){reply->json, reply->len};
    if (is_answer && self->is_first_page)
        remember(relay, self->kind, page);
    take_page(self, page);
    gather(self);
}

static void gather(list_request *self)
{
    mw_session *session = self->relay.session;
    const mw_list_kind *list = &mw_list_kinds[self->kind];
    while (self->index < session->servers.count) {
        mw_upstream *upstream = &session->servers.items[self->index];
        mw_str known = mw_buf_str(&upstream->lists.json[self->kind]);
        if (!mw_upstream_declares(upstream, list->capability) ||
            !(self->is_first_page || mw_is(self->cursor, MW_STRING))) {
            take_page(self, MW_STR("{}"));
        } else if (self->is_first_page && upstream->state == MW_UPSTREAM_ASLEEP && known.len > 0 &&
                   !mw_lists_are_stale(&upstream->lists, self->kind)) {
            take_page(self, known);
        } else {
            mw_str cursor = mw_raw(self->cursor);
            mw_relay_send(&self->relay, upstream, list->method,
                          mw_relay_params(&self->relay, MW_WORDS("cursor"), &cursor), on_page);
            return;
        }
    }
    reply_with_page(self);
}

static void start_list(mw_session *session, mcpw_request *request, mcpw_list_kind kind)
{
    const mw_node *given = mw_get(mw_request_params(request), "cursor");
    const mw_node *cursors = mw_json_tree(mw_request_arena(request), mw_string_bytes(given), 1);
    if (mw_is(given, MW_STRING) &&
        !(mw_is(cursors, MW_ARRAY) && cursors->count == session->servers.count)) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The cursor is not one of ours");
        return;
    }
    list_request *self = mw_relay_new(session, request, sizeof *self);
    if (!self)
        return;
    self->relay.forward.call.timeout_ms = session->servers.count > 1 ? PER_SERVER_TIMEOUT_MS : 0;
    session->conversation->has_definitions |= kind == MCPW_LIST_PROMPTS;
    self->kind = kind;
    self->is_first_page = !cursors;
    self->cursor = mw_first(cursors);
    gather(self);
}

/* A request that only reads, for the first of several servers that has an answer. */
typedef struct lookup {
    mw_relay relay;
    mw_list(mw_upstream *) candidates;
    size_t index;
    mw_str params;
} lookup;

static void ask_next(mw_relay *relay, const mcpw_reply *reply)
{
    lookup *self = (lookup *)relay;
    relay->forward.call.timeout_ms =
        self->index + 1 < self->candidates.count ? PER_SERVER_TIMEOUT_MS : 0;
    if (reply && (!reply->error || self->index == self->candidates.count))
        mw_relay_finish(relay, reply);
    else
        mw_relay_send(relay, self->candidates.items[self->index++],
                      mcpw_request_method(relay->request), self->params, ask_next);
}

/* A prompt that the client knows from an earlier run is first compared with the live list. */
static void get_prompt(mw_relay *relay, const mcpw_reply *list)
{
    lookup *self = (lookup *)relay;
    mw_upstream *upstream = self->candidates.items[0];
    if (list && !list->error)
        remember(relay, MCPW_LIST_PROMPTS, (mw_str){list->json, list->len});
    if (list && !list->json)
        mw_relay_finish(relay, list);
    else if (!list && upstream->lists.json[MCPW_LIST_PROMPTS].len > 0 &&
             !upstream->run.has_listed_prompts)
        mw_relay_send(relay, upstream, "prompts/list", MW_STR("{}"), get_prompt);
    else if (!mw_changes_refuse_prompt(relay, upstream, self->params))
        ask_next(relay, NULL);
}

static bool may_own(const mw_session *session, const mw_upstream *upstream, const char *uri)
{
    evidence its = evidence_for(mw_view_of(session, upstream), uri);
    mw_each(other, &session->servers)
        if (evidence_for(mw_view_of(session, other), uri) > its)
            return false;
    return mw_upstream_declares(upstream, "resources");
}

/* `upstream` is NULL if the name is no server's. */
static renamed_prompt resolve_prompt(mw_session *session, mw_arena *arena, const char *name)
{
    /* The client may have the name from an earlier proxy. */
    mw_each(upstream, &session->servers) {
        mw_str known = mw_buf_str(&upstream->lists.json[MCPW_LIST_PROMPTS]);
        mw_each_child(item, mw_get(mw_json_tree(arena, known, 3), "prompts"))
            (void)name_prompt(session, upstream, arena, mw_string_bytes(mw_get(item, "name")).ptr);
    }
    const renamed_prompt *listed =
        mw_map_get(&session->conversation->hashed_prompts, mw_cstr(name));
    if (listed)
        return *listed;
    const mw_listing *listing = mw_proxy_listing(session->proxy);
    const mw_listed_server *owner = mw_listing_owner(listing, name);
    if (!owner)
        return (renamed_prompt){0};
    return (renamed_prompt){mw_upstream_of(owner),
                            name + strlen(mw_listing_prefix(listing, arena, owner))};
}

static void find_prompt(lookup *self, const mw_node *holder, bool is_reference)
{
    mw_arena *arena = mw_request_arena(self->relay.request);
    renamed_prompt prompt =
        resolve_prompt(self->relay.session, arena, mw_string_bytes(mw_get(holder, "name")).ptr);
    if (!prompt.upstream)
        return;
    mw_str value = is_reference ? renamed(arena, holder, prompt.own_name)
                                : mw_cstr(mw_quoted(arena, mw_cstr(prompt.own_name)));
    self->params = mw_relay_params(&self->relay, MW_WORDS(is_reference ? "ref" : "name"), &value);
    mw_push(arena, &self->candidates, prompt.upstream);
}

static void find_candidates(lookup *self)
{
    mcpw_request *request = self->relay.request;
    mw_session *session = self->relay.session;
    mw_arena *arena = mw_request_arena(request);
    const char *method = mcpw_request_method(request);
    const mw_node *reference =
        mw_json_tree(arena, mw_raw(mw_get(mw_request_params(request), "ref")), 1);
    const mw_node *holder = reference ? reference : mw_request_params(request);
    const char *uri = mw_string(mw_get(holder, "uri"));
    self->params = mw_relay_params(&self->relay, NULL, NULL);
    if (session->servers.count == 1) {
        mw_push(arena, &self->candidates, session->servers.items);
    } else if (mw_equal(method, "prompts/get") || (reference && !uri)) {
        find_prompt(self, holder, reference != NULL);
    } else if (mw_equal(method, "resources/read") || reference) {
        mw_each(upstream, &session->servers)
            if (uri && may_own(session, upstream, uri))
                mw_push(arena, &self->candidates, upstream);
    }
}

void mw_resources_request(mw_session *session, mcpw_request *request)
{
    const char *method = mcpw_request_method(request);
    for (mcpw_list_kind kind = MCPW_LIST_PROMPTS; kind <= MCPW_LIST_RESOURCE_TEMPLATES; kind++) {
        if (mw_equal(method, mw_list_kinds[kind].method)) {
            start_list(session, request, kind);
            return;
        }
    }
    lookup *self = mw_relay_new(session, request, sizeof *self);
    if (!self)
        return;
    find_candidates(self);
    if (self->candidates.count > 0 && mw_equal(method, "prompts/get"))
        get_prompt(&self->relay, NULL);
    else if (self->candidates.count > 0)
        ask_next(&self->relay, NULL);
    else if (mw_method_is_work(method) || mw_equal(method, "completion/complete"))
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "No server has that prompt or resource");
    else
        mw_request_refuse_method(request);
}

static void watch(mw_session *session, mw_upstream *upstream)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings wanted = mw_server_watched(session->server, &arena);
    mw_strings its = {0};
    mw_each(uri, &wanted)
        if (mw_upstream_declares(upstream, "resources.subscribe") &&
            may_own(session, upstream, *uri))
            mw_push(&arena, &its, *uri);
    if (arena.failed)
        mw_proxy_fail(session->proxy, &mw_no_memory);
    else
        mw_upstream_watch(upstream, &its);
}

void mw_resources_watch(void *data)
{
    mw_session *session = data;
    mw_each(upstream, &session->servers)
        watch(session, upstream);
}

void mw_resources_note_start(void *data, mw_upstream *upstream)
{
    mw_session *primary = &((mcpw_proxy *)data)->primary;
    mw_server_view *view = mw_view_of(primary, upstream);
    watch(primary, upstream);
    for (mcpw_list_kind kind = MCPW_LIST_PROMPTS; kind <= MCPW_LIST_RESOURCE_TEMPLATES; kind++)
        if (view->lists_shown & 1U << kind)
            (void)mw_server_tell(primary->server, notifications[kind], MW_STR(""), NULL);
    view->lists_shown = 0;
}
