/*
 * Fetching all pages of a list, also from a server whose cursor leads in a circle.
 *
 * An item is left out only where it repeats an earlier page. A name that a server really has twice
 * stays, so that it can be reported.
 */
#include "protocol/client/internal.h"

#include "protocol/rpc/envelope.h"
#include "protocol/rpc/flaws.h"

const mw_list_kind mw_list_kinds[MW_LIST_KINDS] = {
    [MCPW_LIST_TOOLS] = {"tools/list", "tools", "tools", "name", false},
    [MCPW_LIST_PROMPTS] = {"prompts/list", "prompts", "prompts", "name", true},
    [MCPW_LIST_RESOURCES] = {"resources/list", "resources", "resources", "uri", true},
    [MCPW_LIST_RESOURCE_TEMPLATES] = {"resources/templates/list", "resources", "resourceTemplates",
                                      "uriTemplate", true},
};

enum {
    UNDECLARED_TIMEOUT_MS = 2000,
};

typedef struct listing {
    mw_arena arena;
    mcpw_client *client;
    const mw_list_kind *kind;
    mw_handler handler;
    int64_t id;       /* of the job for each page */
    bool asks_anyway; /* even if the server does not declare the capability */
    mw_buf items;     /* the array so far, without its closing bracket */
    uint32_t page_count;
    size_t bytes; /* of all pages */
    int64_t ttl_ms;
    bool sent_empty_cursor;
    /* Sets of what earlier pages held. */
    mw_map cursors;
    mw_map pages;
    mw_map texts;
    mw_map identities;
} listing;

static void listing_free(listing *list)
{
    mw_arena_cleanup(&list->arena);
    mw_buf_cleanup(&list->items);
    free(list);
}

static void on_drop(void *data)
{
    listing *list = data;
    mw_handler_drop(&list->handler);
    listing_free(list);
}

static void on_page(void *data, const mcpw_reply *reply);

static mcpw_status ask(listing *list, const mw_node *cursor, mcpw_error **error)
{
    mw_auto(mw_buf) params = {0};
    if (cursor)
        mw_put_object(&params, NULL)
            mw_put_json(&params, "cursor", cursor->raw);
    MW_TRY(mw_buf_status(&params, error));
    list->sent_empty_cursor = cursor && mw_str_is(cursor->raw, "\"\"");
    mw_call call = {list->kind->method, mw_buf_str(&params),
                    list->asks_anyway ? NULL : list->kind->capability,
                    .handler = {on_page, list, on_drop}, .id = list->id};
    /* A server may ignore a method that it never declared, and must not be held up by that. */
    if (list->asks_anyway && !mw_client_server_has(list->client, list->kind->capability)) {
        call.is_relayed = true;
        call.timeout_ms = UNDECLARED_TIMEOUT_MS;
    }
    return mw_client_call(list->client, &call, &list->id, error);
}

/* An item is known by its name or URI. If it has neither, its whole text counts. */
static mw_str identity_of(const listing *list, mw_arena *scratch, const mw_node *item)
{
    const mw_node *identity = mw_get(mw_json_tree(scratch, item->raw, 1), list->kind->identity);
    return identity ? identity->raw : item->raw;
}

/* A repeated page may differ in a timestamp, so in a circle an equal name marks a repeat too. */
static void add_items(listing *list, mw_arena *scratch, const mw_node *items, bool in_circle)
{
    mw_each_child(item, items)
        if (!mw_map_get(&list->texts, item->raw) &&
            !(in_circle && mw_map_get(&list->identities, identity_of(list, scratch, item))))
            mw_put_json(&list->items, NULL, item->raw);
}

static void remember(listing *list, mw_arena *scratch, const mw_node *items, const mw_node *cursor)
{
    mw_arena *arena = &list->arena;
    mw_map_put(arena, &list->cursors, mw_str_dup(arena, cursor->raw), list);
    if (!mw_first(items))
        return;
    mw_str page = mw_str_dup(arena, items->raw);
    mw_map_put(arena, &list->pages, page, list);
    mw_each_child(item, mw_json_tree(scratch, page, 1)) {
        mw_map_put(arena, &list->texts, item->raw, list);
        mw_map_put(arena, &list->identities, identity_of(list, scratch, item), list);
    }
}

static mcpw_status check_limits(const listing *list, bool has_more, mcpw_error **error)
{
    const mcpw_context *ctx = mw_loop_context(list->client->loop);
    if (list->bytes > ctx->max_message_bytes)
        return mw_fail_too_large(error, list->kind->method, ctx->max_message_bytes);
    if (!has_more || list->page_count < ctx->max_list_pages)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_LIMIT, "%s has more than the limit of %u pages",
                 list->kind->method, ctx->max_list_pages);
    mw_error_hint(error, "the server should leave `nextCursor` out of its last page");
    return MCPW_ERR_LIMIT;
}

/* The cursor to follow, or NULL at the end. */
static const mw_node *next_cursor(listing *list, const mw_node *cursor, bool in_circle)
{
    mw_journal *journal = mw_client_journal(list->client);
    if (mw_is(cursor, MW_NULL)) {
        mw_journal_warn(journal, "null-cursor",
                        "leave it out; the official TypeScript clients reject the whole list",
                        "%s ends with a `nextCursor` of null", list->kind->method);
        return NULL;
    }
    if (in_circle)
        mw_journal_warn(journal, "cursor-loop",
                        "leave `nextCursor` out of the last page; some clients never stop asking",
                        "the pages of %s go in a circle, and each item was counted once",
                        list->kind->method);
    return in_circle ? NULL : cursor;
}

int64_t mw_client_page_ttl(const mcpw_client *client, const mw_node *result)
{
    /* 2026-07-28 reads a missing or negative one as 0. */
    int64_t ttl_ms = 0;
    bool is_given = mw_integer(mw_get(result, "ttlMs"), &ttl_ms);
    return is_given || client->rpc->stateless ? MW_MAX(ttl_ms, 0) : -1;
}

int64_t mw_client_list_ttl(const mcpw_client *client)
{
    return client->list_ttl_ms;
}

static void note_flaws(const listing *list, const mw_node *result, const mw_node *items)
{
    mw_journal *journal = mw_client_journal(list->client);
    const mw_node *meta = mw_get(result, "_meta");
    const mw_node *cursor = mw_get(result, "nextCursor");
    if (items->kind == MW_NULL)
        mw_note_invalid_reply(journal, list->kind->method, "has null in place of its list");
    if (meta && meta->kind != MW_OBJECT)
        mw_note_invalid_reply(journal, list->kind->method, "has a `_meta` that is no object");
    if (cursor && cursor->kind != MW_STRING && cursor->kind != MW_NULL)
        mw_note_invalid_reply(journal, list->kind->method, "has a `nextCursor` that is no string");
}

static mcpw_status read_page(listing *list, mw_str json, bool *has_more, mcpw_error **error)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&list->arena);
    if (mw_json_has_too_many_values(json))
        return mw_fail(error, MCPW_ERR_LIMIT, "%s is " MW_JSON_TOO_MANY_VALUES, list->kind->method);
    const mw_node *result = mw_json_tree(&scratch, json, 2);
    const mw_node *items = mw_get(result, list->kind->member);
    MW_TRY(mw_arena_status(&scratch, error));
    /* Go writes an empty list as null. */
    if (!items || (items->kind != MW_ARRAY && items->kind != MW_NULL)) {
        mw_error_set(error, MCPW_ERR_PROTOCOL, "%s failed: the result has no `%s` array",
                     list->kind->method, list->kind->member);
        mw_error_hint(error, "report this to the server's author");
        return MCPW_ERR_PROTOCOL;
    }
    note_flaws(list, result, items);
    const mw_node *cursor = mw_get(result, "nextCursor");
    bool in_circle =
        mw_map_get(&list->pages, items->raw) || (cursor && mw_map_get(&list->cursors, cursor->raw));
    cursor = next_cursor(list, cursor, in_circle);
    *has_more = cursor != NULL;
    int64_t ttl_ms = mw_client_page_ttl(list->client, result);
    if (ttl_ms >= 0 && (list->ttl_ms < 0 || ttl_ms < list->ttl_ms))
        list->ttl_ms = ttl_ms;
    list->page_count++;
    list->bytes += json.len;
    MW_TRY(check_limits(list, *has_more, error));

    add_items(list, &scratch, items, in_circle);
    if (cursor)
        remember(list, &scratch, items, cursor);
    MW_TRY(mw_arena_status(&list->arena, error));
    MW_TRY(mw_journal_status(mw_client_journal(list->client), error));
    return cursor ? ask(list, cursor, error) : MCPW_OK;
}

/* Whether a failure only means that there is nothing, or nothing more, to list. */
static bool means_the_end(const listing *list, const mcpw_reply *reply)
{
    mcpw_status status = reply->error->status;
    if (list->page_count > 0)
        return status == MCPW_ERR_REMOTE && list->sent_empty_cursor;
    if (list->asks_anyway && !mw_client_server_has(list->client, list->kind->capability))
        return !mw_client_failure(list->client);
    if (status == MCPW_ERR_REMOTE)
        return reply->code == MW_RPC_METHOD_NOT_FOUND && list->kind->may_be_missing;
    return status == MCPW_ERR_UNSUPPORTED &&
           !mw_client_server_has(list->client, list->kind->capability);
}

static void on_page(void *data, const mcpw_reply *reply)
{
    listing *list = data;
    mw_auto(mcpw_error) *error = NULL;
    bool has_more = false;
    if (!reply->error &&
        read_page(list, (mw_str){reply->json, reply->len}, &has_more, &error) == MCPW_OK &&
        has_more)
        return;

    mw_buf_putc(&list->items, ']');
    (void)mw_buf_status(&list->items, &error);
    if (!error && mw_json_has_too_many_values(mw_buf_str(&list->items)))
        mw_error_set(&error, MCPW_ERR_LIMIT, "%s is " MW_JSON_TOO_MANY_VALUES, list->kind->method);
    mcpw_client *client = list->client;
    bool is_whole = !error && (!reply->error || means_the_end(list, reply));
    if (is_whole && list->kind == &mw_list_kinds[MCPW_LIST_TOOLS] &&
        mw_client_mirrors_headers(client))
        (void)mw_header_tools_learn(&client->header_tools, &list->items, mw_client_journal(client),
                                    &error);
    client->list_ttl_ms = list->ttl_ms;
    mw_reply whole = {.reply = {.json = list->items.data, .len = list->items.len}};
    if (error)
        mw_handler_fail(&list->handler, error);
    else
        list->handler.on_reply(list->handler.data, is_whole ? &whole.reply : reply);
    listing_free(list);
}

static mcpw_status start(mcpw_client *client, mcpw_list_kind kind, mw_handler handler, int64_t *id,
                         bool asks_anyway, mcpw_error **error)
{
    if ((size_t)kind >= MW_LIST_KINDS || !handler.on_reply)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`kind` is unknown, or `on_reply` is NULL");
    listing *list = calloc(1, sizeof *list);
    if (!list)
        return mw_fail_memory(error);
    list->client = client;
    list->kind = &mw_list_kinds[kind];
    list->handler = handler;
    list->asks_anyway = asks_anyway;
    list->ttl_ms = -1;
    mw_put_open(&list->items, NULL, '[');
    mcpw_status status = ask(list, NULL, error);
    if (status != MCPW_OK)
        listing_free(list);
    else if (id)
        *id = list->id;
    return status;
}

mcpw_status mw_list_start(mcpw_client *client, mcpw_list_kind kind, mw_handler handler, int64_t *id,
                          mcpw_error **error)
{
    return start(client, kind, handler, id, false, error);
}

mcpw_status mw_client_list_any_tools(mcpw_client *client, mcpw_reply_fn on_reply, void *data,
                                     mcpw_error **error)
{
    mw_handler handler = {.on_reply = on_reply, .data = data};
    return start(client, MCPW_LIST_TOOLS, handler, NULL, true, error);
}

mw_definer *mw_client_take_definer(mcpw_client *client)
{
    mw_definer *definer = client->rpc->transport ? client->rpc->transport->definer : NULL;
    if (definer)
        definer->is_taken = true;
    return mw_definer_hold(definer);
}

mcpw_status mcpw_client_start_list(mcpw_client *client, mcpw_list_kind kind, mcpw_reply_fn on_reply,
                                   void *data, int64_t *id, mcpw_error **error)
{
    return mw_list_start(client, kind, (mw_handler){.on_reply = on_reply, .data = data}, id, error);
}

mcpw_status mcpw_client_list(mcpw_client *client, mcpw_list_kind kind, mcpw_reply_fn on_reply,
                             void *data, mcpw_error **error)
{
    return mcpw_client_start_list(client, kind, on_reply, data, NULL, error);
}
