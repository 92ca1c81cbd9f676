/*
 * Tasks, of 2025-11-25 and of the extension: calls whose result is fetched later, by an id.
 * A task keeps its id. Only if another server has used the same one does it get a prefix.
 */
#include "gateway/proxy/internal.h"

#include "core/doc/edit.h"

#define EXTENSION MW_META "tasks"

typedef struct task {
    mw_upstream *upstream;
    mw_str own_id;
    mw_str id;          /* as the client knows it */
    mw_shaping shaping; /* all zero, which trims nothing, unless we saw the call that began it */
} task;

static bool has_tasks(const mw_upstream *upstream)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *offered = mw_json_tree(&arena, mw_buf_str(&upstream->offer.capabilities), 2);
    return mw_get(offered, "tasks") || mw_get(mw_get(offered, "extensions"), EXTENSION);
}

const char *mw_tasks_undeclare(mw_arena *arena, mw_str capabilities)
{
    static const char *const extensions_key[] = {"extensions", NULL};
    static const char *const extension_key[] = {EXTENSION, NULL};
    const mw_node *root = mw_json_tree(arena, capabilities, 2);
    const mw_node *extensions = mw_get(root, "extensions");
    if (!mw_get(extensions, EXTENSION))
        return NULL;
    mw_auto(mw_buf) text = {0};
    mw_buf_putc(&text, '{');
    mw_write_members(&text, root, extensions_key);
    mw_buf_puts(&text, "\"extensions\":{");
    mw_write_members(&text, extensions, extension_key);
    mw_write_end(&text, '}');
    mw_buf_putc(&text, '}');
    return mw_buf_keep(arena, &text).ptr;
}

/* Finds the task, or adds it. NULL if there is no memory. */
static task *task_of(mw_upstream *upstream, mw_str own_id)
{
    mw_tasks *tasks = &upstream->proxy->tasks;
    mw_arena *arena = &tasks->arena;
    task *self = mw_map_get(&upstream->tasks, own_id);
    if (!self && (self = mw_new(arena, task))) {
        self->upstream = upstream;
        self->id = self->own_id = mw_str_dup(arena, own_id);
        while (!arena->failed && mw_map_get(&tasks->by_id, self->id))
            self->id = mw_cstr(mw_format(arena, "%s__%s", upstream->listed.name, self->id.ptr));
        mw_map_put(arena, &tasks->by_id, self->id, self);
        mw_map_put(arena, &upstream->tasks, self->own_id, self);
    }
    if (arena->failed)
        mw_proxy_fail(upstream->proxy, &mw_no_memory);
    return arena->failed ? NULL : self;
}

static void rename_in(mw_upstream *upstream, mw_arena *arena, mw_edits *edits,
                      const mw_node *holder)
{
    const mw_node *id = mw_get(holder, "taskId");
    const task *known = mw_is(id, MW_STRING) ? task_of(upstream, id->text) : NULL;
    if (known && !mw_str_equal(known->id, id->text))
        mw_push(arena, edits, (mw_edit){id->raw, mw_quoted(arena, known->id)});
}

mw_str mw_tasks_rename(mw_upstream *upstream, mw_arena *arena, mw_str json)
{
    if (upstream->proxy->upstream_count == 1 || !mw_find(json, MW_STR("\"taskId\"")))
        return json;
    const mw_node *root = mw_json_tree(arena, json, 3);
    mw_edits edits = {0};
    rename_in(upstream, arena, &edits, root);
    rename_in(upstream, arena, &edits, mw_get(root, "task"));
    rename_in(upstream, arena, &edits, mw_get(mw_get(root, "_meta"), MW_META "related-task"));
    mw_each_child(listed, mw_get(root, "tasks"))
        rename_in(upstream, arena, &edits, listed);
    return edits.count > 0 ? mw_edits_apply(arena, json, &edits) : json;
}

bool mw_tasks_take_start(mw_relay *relay, const mw_shaping *shaping, mw_str result)
{
    if (!mw_find(result, MW_STR("\"taskId\"")))
        return false;
    mw_arena *arena = mw_request_arena(relay->request);
    const mw_node *root = mw_json_tree(arena, result, 2);
    bool is_extension = mw_equal(mw_string(mw_get(root, "resultType")), "task");
    const mw_node *id = mw_get(is_extension ? root : mw_get(root, "task"), "taskId");
    if (!mw_is(id, MW_STRING) ||
        !(is_extension || mw_get(mw_request_params(relay->request), "task")))
        return false;
    task *self = task_of(relay->upstream, id->text);
    mw_tasks *tasks = &relay->proxy->tasks;
    if (self) {
        self->shaping = *shaping;
        self->shaping.keep = mw_strv_dup(&tasks->arena, shaping->keep);
        self->shaping.output_schema = mw_str_dup(&tasks->arena, shaping->output_schema);
    }
    /* Progress goes on under the call's token until the task ends. */
    const mw_node *token = mw_get(mw_request_meta(relay->request), "progressToken");
    if (token && !is_extension) {
        mw_str number = {(const char *)&relay->number, sizeof relay->number};
        mw_map_put(&tasks->arena, &tasks->progress_tokens, mw_str_dup(&tasks->arena, number),
                   mw_str_dup(&tasks->arena, token->raw).ptr);
    }
    mw_request_reply(relay->request, mw_tasks_rename(relay->upstream, arena, result), false);
    return true;
}

void mw_tasks_report_progress(mcpw_proxy *proxy, int64_t number, const mw_node *params)
{
    static const char *const token_key[] = {"progressToken", NULL};
    const char *token =
        mw_map_get(&proxy->tasks.progress_tokens, (mw_str){(const char *)&number, sizeof number});
    if (!token)
        return;
    mw_auto(mw_buf) text = {0};
    mw_buf_printf(&text, "{\"progressToken\":%s,", token);
    mw_write_members(&text, params, token_key);
    mw_write_end(&text, '}');
    if (!text.failed)
        (void)mw_server_tell(proxy->server, "notifications/progress", mw_buf_str(&text), NULL);
}

/* A request about tasks, which may visit several servers in turn. */
typedef struct task_request {
    mw_relay relay;
    const task *task;       /* if we know it */
    size_t next;            /* the index of the server to ask next */
    mw_list(mw_str) listed; /* for tasks/list */
    uint32_t page_count;
} task_request;

/* The next server that has tasks, or NULL. */
static mw_upstream *take_next(task_request *self)
{
    mcpw_proxy *proxy = self->relay.proxy;
    while (self->next < proxy->upstream_count) {
        mw_upstream *upstream = &proxy->upstreams[self->next++];
        if (proxy->upstream_count == 1 || has_tasks(upstream))
            return upstream;
    }
    return NULL;
}

/* The answer, with the call's result in it trimmed as it would have been at once. */
static mw_str trim_answer(task_request *self, mw_arena *arena, mw_str answer)
{
    mw_relay *relay = &self->relay;
    if (!self->task)
        return answer;
    if (mw_equal(relay->call.method, "tasks/result"))
        return mw_calls_shape_result(relay, self->task->shaping, arena, answer);
    const mw_node *result = mw_get(mw_json_tree(arena, answer, 1), "result");
    if (!mw_is(result, MW_OBJECT))
        return answer;
    mw_edits edits = {0};
    mw_str shaped = mw_calls_shape_result(relay, self->task->shaping, arena, result->raw);
    mw_push(arena, &edits, (mw_edit){result->raw, mw_str_dup(arena, shaped).ptr});
    return mw_edits_apply(arena, answer, &edits);
}

static void on_answer(mw_relay *relay, const mcpw_reply *reply)
{
    task_request *self = (task_request *)relay;
    mw_upstream *other = reply->error && !self->task ? take_next(self) : NULL;
    if (other) {
        mw_relay_send(relay, other, relay->call.method, relay->call.params, on_answer);
        return;
    }
    if (reply->error) {
        mw_calls_pass_failure(relay, self->task ? &self->task->shaping : NULL, reply);
        return;
    }
    mw_auto(mw_arena) arena = {0};
    mw_str answer = trim_answer(self, &arena, (mw_str){reply->json, reply->len});
    answer = mw_tasks_rename(relay->upstream, &arena, answer);
    if (arena.failed)
        mw_request_fail_memory(relay->request);
    else
        mw_request_reply(relay->request, answer, false);
}

static void reply_with_list(task_request *self)
{
    mw_auto(mw_buf) result = {0};
    mw_buf_puts(&result, "{\"tasks\":[");
    mw_each(item, &self->listed)
        mw_write_item(&result, *item);
    mw_write_end(&result, ']');
    mw_buf_putc(&result, '}');
    mw_request_reply_with(self->relay.request, &result);
}

/* Our one page holds all pages of all servers. `reply` is NULL at first. */
static void list_all(mw_relay *relay, const mcpw_reply *reply)
{
    task_request *self = (task_request *)relay;
    mw_arena *arena = mw_request_arena(relay->request);
    const mw_node *page = NULL;
    if (reply && !reply->error) {
        mw_str json = mw_str_dup(arena, (mw_str){reply->json, reply->len});
        page = mw_json_tree(arena, mw_tasks_rename(relay->upstream, arena, json), 2);
    } else if (reply && relay->upstream->tasks.count > 0 &&
               reply->code != MW_RPC_METHOD_NOT_FOUND) {
        /* A list without this server's tasks would pass for whole. */
        mw_relay_finish(relay, reply);
        return;
    }
    mw_each_child(item, mw_get(page, "tasks"))
        mw_push(arena, &self->listed, item->raw);
    const mw_node *cursor = mw_get(page, "nextCursor");
    bool has_more = mw_string_bytes(cursor).len > 0;
    mw_upstream *upstream = has_more ? relay->upstream : take_next(self);
    const char *params =
        has_more ? mw_format(arena, "{\"cursor\":%.*s}", MW_STR_ARG(cursor->raw)) : "{}";
    uint32_t most_pages = relay->proxy->config->ctx->max_list_pages;
    if (has_more && ++self->page_count >= most_pages)
        mw_request_refuse(relay->request, MW_RPC_INTERNAL_ERROR,
                          "tasks/list has more than the limit of %u pages", most_pages);
    else if (upstream)
        mw_relay_send(relay, upstream, "tasks/list", mw_cstr(params), list_all);
    else
        reply_with_list(self);
}

void mw_tasks_request(mcpw_proxy *proxy, mcpw_request *request)
{
    static const char *const id_key[] = {"taskId", NULL};
    const char *method = mcpw_request_method(request);
    task_request *self = mw_relay_new(proxy, request, sizeof *self);
    if (!self)
        return;
    if (mw_equal(method, "tasks/list") && proxy->upstream_count > 1) {
        list_all(&self->relay, NULL);
        return;
    }
    const mw_node *id = mw_get(mw_request_params(request), "taskId");
    self->task = mw_is(id, MW_STRING) ? mw_map_get(&proxy->tasks.by_id, id->text) : NULL;
    /* A task may be older than this proxy, and then any server may have it. */
    mw_upstream *upstream = self->task ? self->task->upstream : take_next(self);
    if (!upstream) {
        mw_request_refuse_method(request);
        return;
    }
    mw_arena *arena = mw_request_arena(request);
    const char *ours =
        self->task ? mw_format(arena, "\"taskId\":%s,", mw_quoted(arena, self->task->own_id)) : "";
    mw_relay_send(&self->relay, upstream, method,
                  mw_relay_params(&self->relay, mw_cstr(ours), self->task ? id_key : NULL),
                  on_answer);
}
