/* Prompts, resources and all else that is no tool. A request may visit several servers in turn. */
#include "gateway/proxy/internal.h"

#include "core/doc/edit.h"

#include <stdio.h>

enum {
    /* For one of several servers, when another may have the answer. */
    TURN_MS = 10000,
};

static const char *const notifications[MW_LIST_KINDS] = {
    [MCPW_LIST_PROMPTS] = "notifications/prompts/list_changed",
    [MCPW_LIST_RESOURCES] = "notifications/resources/list_changed",
    [MCPW_LIST_RESOURCE_TEMPLATES] = "notifications/resources/list_changed",
};

static void claim(mw_upstream *upstream, mw_str uri)
{
    mw_arena *arena = &upstream->claims;
    const char *variable = mw_find(uri, MW_STR("{"));
    if (uri.len == 0 || upstream->proxy->upstream_count == 1 || mw_map_get(&upstream->uris, uri))
        return;
    mw_map_put(arena, &upstream->uris, mw_str_dup(arena, uri), upstream);
    if (variable > uri.ptr)
        mw_push(arena, &upstream->templates,
                mw_str_dup(arena, mw_str_between(uri.ptr, variable)).ptr);
}

/* 2 if it has listed the URI, 1 if a template of its fits, else 0. */
static int strength_of_claim(const mw_upstream *upstream, const char *uri)
{
    if (mw_map_get(&upstream->uris, mw_cstr(uri)))
        return 2;
    mw_each(start, &upstream->templates)
        if (mw_starts_with(mw_cstr(uri), *start) && !upstream->claims.failed)
            return 1;
    return 0;
}

/* A page of ours is a page of each server, and our cursor is the array of theirs. */
typedef struct gathering {
    mw_relay relay;
    mcpw_list_kind kind;
    size_t index;
    bool is_first_page;
    const mw_node *cursor; /* for the server at `index` */
    mw_list(mw_str) items;
    mw_list(mw_str) cursors;
    bool has_more;
} gathering;

static void reply_with_page(gathering *self)
{
    mw_auto(mw_buf) result = {0};
    mw_auto(mw_buf) cursor = MW_CHILD_OF(&result);
    mw_buf_printf(&result, "{\"%s\":[", mw_list_kinds[self->kind].member);
    mw_each(item, &self->items)
        mw_write_item(&result, *item);
    mw_write_end(&result, ']');
    mw_buf_putc(&result, ',');
    mw_buf_putc(&cursor, '[');
    mw_each(part, &self->cursors)
        mw_write_item(&cursor, *part);
    mw_write_end(&cursor, ']');
    if (self->has_more)
        mw_write_text_member(&result, "nextCursor", mw_buf_str(&cursor));
    mw_write_end(&result, '}');
    mw_request_reply_with(self->relay.request, &result);
}

static mw_str renamed(mw_arena *arena, const mw_node *object, const char *name)
{
    static const char *const name_key[] = {"name", NULL};
    mw_auto(mw_buf) text = {0};
    mw_buf_putc(&text, '{');
    mw_write_text_member(&text, "name", mw_cstr(name));
    mw_write_members(&text, object, name_key);
    mw_write_end(&text, '}');
    return mw_buf_keep(arena, &text);
}

/* A prompt whose own name cannot be read from the one that it is listed under. */
typedef struct renamed_prompt {
    mw_upstream *upstream;
    const char *own_name;
} renamed_prompt;

/* The name to list a prompt under, which is remembered if it has a hash. */
static const char *name_prompt(mw_upstream *upstream, mw_arena *arena, const char *own_name)
{
    mcpw_proxy *proxy = upstream->proxy;
    const mw_listing *listing = mw_proxy_listing(proxy);
    const char *name = mw_listing_name(listing, arena, &upstream->listed, own_name);
    const char *prefix = mw_listing_prefix(listing, arena, &upstream->listed);
    if (mw_equal(name, mw_format(arena, "%s%s", prefix, own_name)) ||
        mw_map_get(&proxy->prompts_by_name, mw_cstr(name)))
        return name;
    renamed_prompt *prompt = mw_new(&proxy->arena, renamed_prompt);
    if (prompt) {
        *prompt = (renamed_prompt){upstream, mw_strdup(&proxy->arena, own_name)};
        mw_map_put(&proxy->arena, &proxy->prompts_by_name, mw_str_dup(&proxy->arena, mw_cstr(name)),
                   prompt);
    }
    arena->failed |= proxy->arena.failed;
    return name;
}

/* Also moves on to the next server. */
static void take_page(gathering *self, mw_str page)
{
    mw_arena *arena = mw_request_arena(self->relay.request);
    mcpw_proxy *proxy = self->relay.proxy;
    mw_upstream *upstream = &proxy->upstreams[self->index++];
    const mw_node *root = mw_json_tree(arena, mw_str_dup(arena, page), 3);
    mw_each_child(item, mw_get(root, mw_list_kinds[self->kind].member)) {
        const char *name = mw_string(mw_get(item, "name"));
        mw_push(arena, &self->items,
                self->kind == MCPW_LIST_PROMPTS && proxy->upstream_count > 1 && name
                    ? renamed(arena, item, name_prompt(upstream, arena, name))
                    : item->raw);
        if (self->kind == MCPW_LIST_PROMPTS)
            mw_changes_note_shown(upstream, self->kind, name);
        claim(upstream, mw_string_bytes(mw_get(item, "uri")));
        claim(upstream, mw_string_bytes(mw_get(item, "uriTemplate")));
    }
    if (mw_first(root))
        upstream->lists_shown |= 1U << self->kind;
    const mw_node *next = mw_get(root, "nextCursor");
    bool has_more = mw_is(next, MW_STRING) && !mw_equal(next->text.ptr, mw_string(self->cursor));
    mw_push(arena, &self->cursors, has_more ? next->raw : MW_STR("null"));
    self->has_more |= has_more;
    self->cursor = self->cursor ? self->cursor->next : NULL;
}

static void gather(gathering *self);

static void remember(mw_relay *relay, mcpw_list_kind kind, mw_str page)
{
    const mw_node *root = mw_json_tree(mw_request_arena(relay->request), page, 2);
    /* Resources are a server's data, and no copy of those is to be trusted. */
    bool is_lasting = !mw_string(mw_get(root, "nextCursor")) &&
                      (kind != MCPW_LIST_RESOURCES || !mw_first(mw_get(root, "resources")));
    mw_inventory_remember(relay->upstream, kind, is_lasting ? page : MW_STR(""));
}

static void on_page(mw_relay *relay, const mcpw_reply *reply)
{
    gathering *self = (gathering *)relay;
    if (reply->error && relay->proxy->upstream_count == 1) {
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

static void gather(gathering *self)
{
    static const char *const cursor_key[] = {"cursor", NULL};
    mcpw_proxy *proxy = self->relay.proxy;
    const mw_list_kind *list = &mw_list_kinds[self->kind];
    while (self->index < proxy->upstream_count) {
        mw_upstream *upstream = &proxy->upstreams[self->index];
        mw_str known = mw_buf_str(&upstream->offer.lists[self->kind]);
        if (!mw_upstream_offers(upstream, list->capability) ||
            !(self->is_first_page || mw_is(self->cursor, MW_STRING))) {
            take_page(self, MW_STR("{}"));
        } else if (self->is_first_page && upstream->stage == MW_UPSTREAM_ASLEEP && known.len > 0 &&
                   !mw_offer_is_stale(&upstream->offer, self->kind)) {
            take_page(self, known);
        } else {
            const char *ours = self->is_first_page
                                   ? ""
                                   : mw_format(mw_request_arena(self->relay.request),
                                               "\"cursor\":%.*s,", MW_STR_ARG(self->cursor->raw));
            mw_relay_send(&self->relay, upstream, list->method,
                          mw_relay_params(&self->relay, mw_cstr(ours), cursor_key), on_page);
            return;
        }
    }
    reply_with_page(self);
}

static void start_gathering(mcpw_proxy *proxy, mcpw_request *request, mcpw_list_kind kind)
{
    const mw_node *given = mw_get(mw_request_params(request), "cursor");
    const mw_node *cursors = mw_json_tree(mw_request_arena(request), mw_string_bytes(given), 1);
    if (mw_is(given, MW_STRING) &&
        !(mw_is(cursors, MW_ARRAY) && cursors->count == proxy->upstream_count)) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The cursor is not one of ours");
        return;
    }
    gathering *self = mw_relay_new(proxy, request, sizeof *self);
    if (!self)
        return;
    self->relay.timeout_ms = proxy->upstream_count > 1 ? TURN_MS : 0;
    self->kind = kind;
    self->is_first_page = !cursors;
    self->cursor = mw_first(cursors);
    gather(self);
}

/* A request that only reads, for the first of several servers that has an answer. */
typedef struct inquiry {
    mw_relay relay;
    mw_list(mw_upstream *) candidates;
    size_t index;
    mw_str params;
} inquiry;

static void inquire(mw_relay *relay, const mcpw_reply *reply)
{
    inquiry *self = (inquiry *)relay;
    relay->timeout_ms = self->index + 1 < self->candidates.count ? TURN_MS : 0;
    if (reply && (!reply->error || self->index == self->candidates.count))
        mw_relay_finish(relay, reply);
    else
        mw_relay_send(relay, self->candidates.items[self->index++],
                      mcpw_request_method(relay->request), self->params, inquire);
}

/* A prompt that the client knows from an earlier run is first compared with the live list. */
static void get_prompt(mw_relay *relay, const mcpw_reply *list)
{
    inquiry *self = (inquiry *)relay;
    mw_upstream *upstream = self->candidates.items[0];
    if (list && !list->error)
        remember(relay, MCPW_LIST_PROMPTS, (mw_str){list->json, list->len});
    if (list && !list->json)
        mw_relay_finish(relay, list);
    else if (!list && upstream->offer.lists[MCPW_LIST_PROMPTS].len > 0 &&
             !upstream->run.has_listed_prompts)
        mw_relay_send(relay, upstream, "prompts/list", MW_STR("{}"), get_prompt);
    else if (!mw_changes_refuse_prompt(relay, upstream, self->params))
        inquire(relay, NULL);
}

static bool may_own(const mw_upstream *upstream, const char *uri)
{
    int strength = strength_of_claim(upstream, uri);
    mw_each_upstream(other, upstream->proxy)
        if (strength_of_claim(other, uri) > strength)
            return false;
    return mw_upstream_offers(upstream, "resources");
}

/* `upstream` is NULL if the name is no server's. */
static renamed_prompt resolve_prompt(mcpw_proxy *proxy, mw_arena *arena, const char *name)
{
    /* The client may have the name from an earlier proxy. */
    mw_each_upstream(upstream, proxy) {
        mw_str known = mw_buf_str(&upstream->offer.lists[MCPW_LIST_PROMPTS]);
        mw_each_child(item, mw_get(mw_json_tree(arena, known, 3), "prompts"))
            (void)name_prompt(upstream, arena, mw_string_bytes(mw_get(item, "name")).ptr);
    }
    const renamed_prompt *listed = mw_map_get(&proxy->prompts_by_name, mw_cstr(name));
    if (listed)
        return *listed;
    const mw_listing *listing = mw_proxy_listing(proxy);
    const mw_listed_server *owner = mw_listing_owner(listing, name);
    if (!owner)
        return (renamed_prompt){0};
    return (renamed_prompt){mw_upstream_of(owner),
                            name + strlen(mw_listing_prefix(listing, arena, owner))};
}

static void find_prompt(inquiry *self, const mw_node *holder, bool is_reference)
{
    static const char *const name_key[] = {"name", NULL};
    static const char *const ref_key[] = {"ref", NULL};
    mw_arena *arena = mw_request_arena(self->relay.request);
    renamed_prompt prompt =
        resolve_prompt(self->relay.proxy, arena, mw_string_bytes(mw_get(holder, "name")).ptr);
    if (!prompt.upstream)
        return;
    const char *ours =
        is_reference ? mw_format(arena, "\"ref\":%s,", renamed(arena, holder, prompt.own_name).ptr)
                     : mw_format(arena, "\"name\":%s,", mw_quoted(arena, mw_cstr(prompt.own_name)));
    self->params = mw_relay_params(&self->relay, mw_cstr(ours), is_reference ? ref_key : name_key);
    mw_push(arena, &self->candidates, prompt.upstream);
}

static void find_candidates(inquiry *self)
{
    mcpw_request *request = self->relay.request;
    mcpw_proxy *proxy = self->relay.proxy;
    mw_arena *arena = mw_request_arena(request);
    const char *method = mcpw_request_method(request);
    const mw_node *reference =
        mw_json_tree(arena, mw_raw(mw_get(mw_request_params(request), "ref")), 1);
    const mw_node *holder = reference ? reference : mw_request_params(request);
    const char *uri = mw_string(mw_get(holder, "uri"));
    self->params = mw_relay_params(&self->relay, MW_STR(""), NULL);
    if (proxy->upstream_count == 1) {
        mw_push(arena, &self->candidates, proxy->upstreams);
    } else if (mw_equal(method, "prompts/get") || (reference && !uri)) {
        find_prompt(self, holder, reference != NULL);
    } else if (mw_equal(method, "resources/read") || reference) {
        mw_each_upstream(upstream, proxy)
            if (uri && may_own(upstream, uri))
                mw_push(arena, &self->candidates, upstream);
    }
}

void mw_extras_request(void *data, mcpw_request *request)
{
    const char *method = mcpw_request_method(request);
    for (mcpw_list_kind kind = MCPW_LIST_PROMPTS; kind <= MCPW_LIST_RESOURCE_TEMPLATES; kind++) {
        if (mw_equal(method, mw_list_kinds[kind].method)) {
            start_gathering(data, request, kind);
            return;
        }
    }
    if (mw_starts_with(mw_cstr(method), "tasks/")) {
        mw_tasks_request(data, request);
        return;
    }
    inquiry *self = mw_relay_new(data, request, sizeof *self);
    if (!self)
        return;
    find_candidates(self);
    if (self->candidates.count > 0 && mw_equal(method, "prompts/get"))
        get_prompt(&self->relay, NULL);
    else if (self->candidates.count > 0)
        inquire(&self->relay, NULL);
    else if (mw_method_is_work(method) || mw_equal(method, "completion/complete"))
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "No server has that prompt or resource");
    else
        mw_request_refuse_method(request);
}

static void watch(mw_upstream *upstream)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings wanted = mw_server_watched(upstream->proxy->server, &arena);
    mw_strings its = {0};
    mw_each(uri, &wanted)
        if (mw_upstream_offers(upstream, "resources.subscribe") && may_own(upstream, *uri))
            mw_push(&arena, &its, *uri);
    if (its.count > 0) {
        mw_upstream_start(upstream);
        upstream->run.was_used = true;
    }
    if (arena.failed || (upstream->client &&
                         mw_client_watch(upstream->client, mw_strv(&its), NULL) == MCPW_ERR_MEMORY))
        mw_proxy_fail(upstream->proxy, &mw_no_memory);
}

void mw_extras_watch(void *data)
{
    mcpw_proxy *proxy = data;
    mw_each_upstream(upstream, proxy)
        watch(upstream);
}

void mw_extras_note_start(mw_upstream *upstream)
{
    watch(upstream);
    for (mcpw_list_kind kind = MCPW_LIST_PROMPTS; kind <= MCPW_LIST_RESOURCE_TEMPLATES; kind++)
        if (upstream->lists_shown & 1U << kind)
            (void)mw_server_tell(upstream->proxy->server, notifications[kind], MW_STR(""), NULL);
    upstream->lists_shown = 0;
}

void mw_extras_set_log_level(mcpw_proxy *proxy, mcpw_request *request)
{
    const char *level = mw_string(mw_get(mw_request_params(request), "level"));
    if (mw_log_level(level) < 0)
        return;
    (void)snprintf(proxy->log_level, sizeof proxy->log_level, "%s", level);
    mw_each_upstream(upstream, proxy)
        if (upstream->client)
            (void)mw_client_set_log_level(upstream->client, level, NULL);
}

void mw_extras_notify(void *data, MW_UNUSED const char *id, const char *method, const char *params)
{
    mcpw_proxy *proxy = data;
    if (mw_equal(method, "notifications/initialized"))
        mw_events_release(proxy);
    /* A call without an id would get past the policy. */
    if (!mw_starts_with(mw_cstr(method), "notifications/") ||
        mw_equal(method, "notifications/initialized"))
        return;
    mw_each_upstream(upstream, proxy) {
        if (upstream->client)
            mw_client_tell(upstream->client, method, mw_cstr(params));
        else if (mw_equal(method, "notifications/roots/list_changed") && *upstream->offer.roots.hex)
            mw_upstream_start(upstream);
    }
}
