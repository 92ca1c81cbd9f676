/*
 * Tasks, of 2025-11-25 and of the extension: calls whose result is fetched later, by an id.
 * A task keeps its id. Only if another server has used the same one does it get a prefix.
 */
#include "gateway/proxy/session/internal.h"

#define EXTENSION MW_META "tasks"

typedef struct task {
    mw_upstream *upstream;
    mw_str own_id;
    mw_str id;               /* as the client knows it */
    mw_result_limits limits; /* Zero, which trims nothing, if we missed its call. */
} task;

static bool has_tasks(const mw_upstream *upstream)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *offered = mw_json_tree(&arena, mw_buf_str(&upstream->lists.capabilities), 2);
    return mw_get(offered, "tasks") || mw_get(mw_get(offered, "extensions"), EXTENSION);
}

void mw_tasks_undeclare(mw_buf *out, mw_str capabilities)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *root = mw_json_tree(&arena, capabilities, 2);
    const mw_node *extensions = mw_get(root, "extensions");
    if (!mw_get(extensions, EXTENSION))
        return;
    mw_put_object(out, NULL) {
        mw_put_members(out, root, MW_WORDS("extensions"));
        mw_put_object(out, "extensions")
            mw_put_members(out, extensions, MW_WORDS(EXTENSION));
    }
}

/* Find the task, or add it. Returns NULL if there is no memory. */
static task *task_of(mw_session *session, mw_upstream *upstream, mw_str own_id)
{
    mw_conversation *conversation = session->conversation;
    mw_arena *arena = &conversation->arena;
    mw_map *by_own_id = &mw_view_of(session, upstream)->tasks;
    task *self = mw_map_get(by_own_id, own_id);
    if (!self && (self = mw_new(arena, task))) {
        self->upstream = upstream;
        self->id = self->own_id = mw_str_dup(arena, own_id);
        while (!arena->failed && mw_map_get(&conversation->tasks, self->id))
            self->id = mw_cstr(
                mw_format(arena, "%s" MW_NAME_SEPARATOR "%s", upstream->listed.name, self->id.ptr));
        mw_map_put(arena, &conversation->tasks, self->id, self);
        mw_map_put(arena, by_own_id, self->own_id, self);
    }
    if (arena->failed)
        mw_proxy_fail(session->proxy, &mw_no_memory);
    return arena->failed ? NULL : self;
}

static void rename_in(mw_session *session, mw_upstream *upstream, mw_arena *arena, mw_edits *edits,
                      const mw_node *holder)
{
    const mw_node *id = mw_get(holder, "taskId");
    const task *known = mw_is(id, MW_STRING) ? task_of(session, upstream, id->text) : NULL;
    if (known && !mw_str_equal(known->id, id->text))
        mw_push(arena, edits, (mw_edit){id->raw, mw_quoted(arena, known->id)});
}

mw_str mw_tasks_rename(mw_session *session, mw_upstream *upstream, mw_arena *arena, mw_str json)
{
    if (upstream->pool->servers.count == 1 || !mw_find(json, MW_STR("\"taskId\"")))
        return json;
    const mw_node *root = mw_json_tree(arena, json, 3);
    mw_edits edits = {0};
    rename_in(session, upstream, arena, &edits, root);
    rename_in(session, upstream, arena, &edits, mw_get(root, "task"));
    rename_in(session, upstream, arena, &edits,
              mw_get(mw_get(root, "_meta"), MW_META "related-task"));
    mw_each_child(listed, mw_get(root, "tasks"))
        rename_in(session, upstream, arena, &edits, listed);
    return edits.count > 0 ? mw_edits_apply(arena, json, &edits) : json;
}

bool mw_tasks_take_start(mw_relay *relay, const mw_result_limits *limits, mw_str result)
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
    task *self = task_of(relay->session, relay->forward.upstream, id->text);
    mw_conversation *conversation = relay->session->conversation;
    if (self) {
        self->limits = *limits;
        self->limits.keep = mw_strv_dup(&conversation->arena, limits->keep);
        self->limits.tool = mw_strdup(&conversation->arena, limits->tool);
        self->limits.output_schema = mw_str_dup(&conversation->arena, limits->output_schema);
    }
    /* Progress goes on under the call's token until the task ends. */
    const mw_node *token = mw_get(mw_request_meta(relay->request), "progressToken");
    if (token && !is_extension) {
        mw_str number = {(const char *)&relay->number, sizeof relay->number};
        mw_map_put(&conversation->arena, &conversation->progress_tokens,
                   mw_str_dup(&conversation->arena, number),
                   mw_str_dup(&conversation->arena, token->raw).ptr);
    }
    mw_request_reply(relay->request,
                     mw_tasks_rename(relay->session, relay->forward.upstream, arena, result),
                     false);
    return true;
}

void mw_tasks_report_progress(mw_session *session, int64_t number, const mw_node *params)
{
    const char *token = mw_map_get(&session->conversation->progress_tokens,
                                   (mw_str){(const char *)&number, sizeof number});
    if (!token)
        return;
    mw_auto(mw_buf) text = {0};
    mw_put_object(&text, NULL) {
        mw_put_json(&text, "progressToken", mw_cstr(token));
        mw_put_members(&text, params, MW_WORDS("progressToken"));
    }
    if (!text.failed)
        (void)mw_server_tell(session->server, "notifications/progress", mw_buf_str(&text), NULL);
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
    mw_session *session = self->relay.session;
    while (self->next < session->servers.count) {
        mw_upstream *upstream = &session->servers.items[self->next++];
        if (session->servers.count == 1 || has_tasks(upstream))
            return upstream;
    }
    return NULL;
}

static void on_answer(mw_relay *relay, const mcpw_reply *reply)
{
    task_request *self = (task_request *)relay;
    mw_upstream *other = reply->error && !self->task ? take_next(self) : NULL;
    if (other) {
        mw_relay_send(relay, other, relay->method, relay->forward.call.params, on_answer);
        return;
    }
    if (!reply->json || (reply->error && !self->task)) {
        mw_relay_finish(relay, reply);
        return;
    }
    mw_auto(mw_arena) arena = {0};
    mw_str answer = mw_tasks_rename(relay->session, relay->forward.upstream, &arena,
                                    (mw_str){reply->json, reply->len});
    mw_answer_kind kind =
        mw_equal(relay->method, "tasks/result") ? MW_ANSWER_RESULT : MW_ANSWER_TASK;
    if (arena.failed)
        mw_request_fail_memory(relay->request);
    else if (self->task)
        mw_results_send(relay, &self->task->limits, reply->error ? MW_ANSWER_ERROR : kind, answer);
    else
        mw_request_reply(relay->request, answer, false);
}

static void reply_with_list(task_request *self)
{
    mw_auto(mw_buf) result = {0};
    mw_put_object(&result, NULL)
        mw_put_array(&result, "tasks")
            mw_each(item, &self->listed)
                mw_put_json(&result, NULL, *item);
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
        page = mw_json_tree(
            arena, mw_tasks_rename(relay->session, relay->forward.upstream, arena, json), 2);
    } else if (reply && mw_view_of(relay->session, relay->forward.upstream)->tasks.count > 0 &&
               reply->code != MW_RPC_METHOD_NOT_FOUND) {
        /* A list without this server's tasks would pass for whole. */
        mw_relay_finish(relay, reply);
        return;
    }
    mw_each_child(item, mw_get(page, "tasks"))
        mw_push(arena, &self->listed, item->raw);
    const mw_node *cursor = mw_get(page, "nextCursor");
    bool has_more = mw_string_bytes(cursor).len > 0;
    mw_upstream *upstream = has_more ? relay->forward.upstream : take_next(self);
    mw_auto(mw_buf) params = {0};
    mw_put_object(&params, NULL)
        mw_put_json(&params, "cursor", mw_raw(has_more ? cursor : NULL));
    uint32_t most_pages = relay->session->proxy->ctx->max_list_pages;
    if (has_more && ++self->page_count >= most_pages)
        mw_request_refuse(relay->request, MW_RPC_INTERNAL_ERROR,
                          "tasks/list has more than the limit of %u pages", most_pages);
    else if (upstream)
        mw_relay_send(relay, upstream, "tasks/list", mw_buf_keep(arena, &params), list_all);
    else
        reply_with_list(self);
}

void mw_tasks_request(mw_session *session, mcpw_request *request)
{
    const char *method = mcpw_request_method(request);
    task_request *self = mw_relay_new(session, request, sizeof *self);
    if (!self)
        return;
    if (mw_equal(method, "tasks/list") && session->servers.count > 1) {
        list_all(&self->relay, NULL);
        return;
    }
    const mw_node *id = mw_get(mw_request_params(request), "taskId");
    self->task = mw_is(id, MW_STRING) ? mw_map_get(&session->conversation->tasks, id->text) : NULL;
    /* A task may be older than this proxy, and then any server may have it. */
    mw_upstream *upstream = self->task ? self->task->upstream : take_next(self);
    if (!upstream) {
        mw_request_refuse_method(request);
        return;
    }
    mw_arena *arena = mw_request_arena(request);
    mw_str own_id = self->task ? mw_cstr(mw_quoted(arena, self->task->own_id)) : (mw_str){0};
    mw_relay_send(&self->relay, upstream, method,
                  mw_relay_params(&self->relay, self->task ? MW_WORDS("taskId") : NULL, &own_id),
                  on_answer);
}
