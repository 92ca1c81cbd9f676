/*
 * Asking the client. A legacy one gets a request. A modern one gets `input_required` in answer to
 * its own request, and sends that again with the answers; to the asker it stays one request.
 */
#include "protocol/server/internal.h"

#include "core/os/random.h"

#include <inttypes.h>

#define STATE_PREFIX "mcpw:"

enum {
    /* A modern client that never comes back does not say so. */
    RETRY_TIMEOUT_MS = 60 * 60 * 1000,
};

typedef struct question {
    mw_arena arena;
    mw_link link;
    mcpw_server *server;
    mcpw_request *request; /* may be NULL in the legacy era */
    int64_t ticket;
    bool outlives_request; /* because its asker holds the ticket */
    int64_t wire_id;       /* once a legacy client has it */
    const char *method;
    mw_str params;
    mw_handler handler;
} question;

static mw_handler release(question *self)
{
    mw_handler handler = self->handler;
    mw_link_remove(&self->link);
    mw_arena_cleanup(&self->arena);
    return handler;
}

static void on_answer(void *data, const mcpw_reply *reply)
{
    mw_handler handler = release(data);
    handler.on_reply(handler.data, reply);
}

static void withdraw(question *self)
{
    mcpw_rpc *rpc = self->server->rpc;
    if (self->wire_id) {
        mw_rpc_withdraw(rpc, self->wire_id);
        mw_auto(mw_buf) params = {0};
        mw_put_object(&params, NULL)
            mw_put_integer(&params, "requestId", self->wire_id);
        if (!params.failed)
            (void)mw_rpc_tell(rpc, "notifications/cancelled", mw_buf_str(&params), NULL);
    }
    mw_handler handler = release(self);
    mw_handler_drop(&handler);
}

/* The first question of this ticket or, with 0, of `request`. */
static question *find(mcpw_server *server, int64_t ticket, const mcpw_request *request)
{
    mw_each_linked(question, self, &server->questions, link)
        if (ticket ? self->ticket == ticket : self->request == request)
            return self;
    return NULL;
}

void mw_server_withdraw(mcpw_server *server, int64_t ticket)
{
    question *self = ticket ? find(server, ticket, NULL) : NULL;
    if (self)
        withdraw(self);
}

void mw_asking_forget(mcpw_server *server, const mcpw_request *request)
{
    for (question *self; (self = find(server, 0, request));)
        withdraw(self);
}

void mw_asking_outlast(const mcpw_request *request)
{
    mw_each_linked(question, self, &request->server->questions, link)
        if (self->request == request && !self->outlives_request)
            withdraw(self);
}

static mcpw_status send_request(question *self, mcpw_error **error)
{
    mw_handler handler = {.on_reply = on_answer, .data = self};
    return mw_rpc_call(self->server->rpc, self->method, self->params, 0, handler, &self->wire_id,
                       error);
}

void mw_asking_begin(mcpw_server *server)
{
    server->is_initialized = true;
    mw_auto(mcpw_error) *error = NULL;
    mw_each_linked(question, self, &server->questions, link)
        if (!error && !self->wire_id && !(self->request && self->request->is_modern))
            (void)send_request(self, &error);
    if (error)
        mw_rpc_fail(server->rpc, error, MW_FAILURE_FINAL);
}

static void give_up(mw_timer *timer)
{
    mw_request_cancel(MW_CONTAINER(timer, mcpw_request, round));
}

static void put_question(mw_buf *out, const question *self)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_put_object(out, mw_format(&arena, "%" PRId64, self->ticket)) {
        mw_put_string(out, "method", self->method);
        mw_put_json(out, "params", self->params);
    }
}

static void start_round(mw_timer *timer)
{
    mcpw_request *request = MW_CONTAINER(timer, mcpw_request, round);
    mcpw_server *server = request->server;
    if (!find(server, 0, request))
        return;
    mw_auto(mw_buf) result = {0};
    mw_put_object(&result, NULL) {
        mw_put_string(&result, "resultType", "input_required");
        mw_put_string(&result, "requestState", request->state);
        mw_put_object(&result, "inputRequests")
            mw_each_linked(question, self, &server->questions, link)
                if (self->request == request)
                    put_question(&result, self);
    }
    if (result.failed) {
        mw_rpc_fail(server->rpc, &mw_no_memory, MW_FAILURE_FINAL);
        return;
    }
    mw_request_send(request, mw_buf_str(&result), false);
    request->id = MW_STR("");
    mw_timer_start(&request->round, server->loop, RETRY_TIMEOUT_MS, give_up);
}

/* A handler may end the request, and with it the other questions. */
static void deliver(mcpw_server *server, const mw_node *answers, const char *state, mw_arena *arena)
{
    mw_each_child(answer, answers) {
        uint64_t ticket = 0;
        question *self = mw_parse_u64(answer->key, &ticket) && ticket > 0
                             ? find(server, (int64_t)ticket, NULL)
                             : NULL;
        mw_str json = mw_str_dup(arena, answer->raw);
        if (self && self->request && mw_equal(self->request->state, state) && !arena->failed)
            on_answer(self, &(mw_reply){.reply = {.json = json.ptr, .len = json.len}}.reply);
    }
}

bool mw_asking_resume(mcpw_request *retry)
{
    mcpw_server *server = retry->server;
    const char *state = mw_string(mw_get(retry->params, "requestState"));
    if (!mw_starts_with(mw_cstr(state), STATE_PREFIX))
        return false;
    mcpw_request *request = NULL;
    mw_each_linked(mcpw_request, other, &server->requests, link)
        if (other->id.len == 0 && mw_equal(other->state, state))
            request = other;
    if (!request) {
        mw_request_refuse(retry, MW_RPC_INVALID_PARAMS,
                          "The requestState is unknown or has expired");
        return true;
    }
    const mw_node *answers = mw_get(retry->params, "inputResponses");
    answers = mw_is(answers, MW_OBJECT) ? mw_json_tree(&retry->arena, answers->raw, 1) : NULL;
    mw_str id = mw_str_dup(&request->arena, retry->id);
    mw_str token = retry->progress_token;
    request->progress_token = token.ptr ? mw_str_dup(&request->arena, token) : token;
    if (retry->arena.failed || request->arena.failed) {
        mw_request_cancel(request);
        mw_request_fail_memory(retry);
        return true;
    }
    request->id = id;
    /* What is still open then is asked again. */
    mw_defer(&request->round, server->loop, start_round);
    bool has_ended = request->held_answer.ptr != NULL;
    deliver(server, answers, state, &retry->arena);
    if (has_ended)
        mw_request_reply(request, request->held_answer, request->is_held_error);
    mw_request_free(retry);
    return true;
}

static mcpw_status await_round(mcpw_request *request, mcpw_error **error)
{
    uint64_t secret[2];
    if (!request->state) {
        MW_TRY(mw_random(secret, sizeof secret, error));
        request->state = mw_format(&request->arena, STATE_PREFIX "%016" PRIx64 "%016" PRIx64,
                                   secret[0], secret[1]);
    }
    MW_TRY(mw_arena_status(&request->arena, error));
    if (request->id.len > 0)
        mw_defer(&request->round, request->server->loop, start_round);
    return MCPW_OK;
}

mcpw_status mw_server_ask(mcpw_server *server, mcpw_request *request, const char *method,
                          mw_str params, mw_handler handler, int64_t *ticket, mcpw_error **error)
{
    if (!server || server->is_done)
        return mw_fail(error, MCPW_ERR_CANCELLED, "the client no longer waits");
    mw_arena arena = {0};
    question *self = mw_new(&arena, question);
    if (!self)
        return mw_fail_memory(error);
    *self = (question){.arena = arena, .server = server, .request = request, .handler = handler};
    self->outlives_request = ticket != NULL;
    self->ticket = ++server->last_ticket;
    self->method = mw_strdup(&self->arena, method);
    self->params = mw_str_dup(&self->arena, params);
    mw_link_insert(&server->questions, &self->link);
    mcpw_status status = mw_arena_status(&self->arena, error);
    if (status == MCPW_OK && request && request->is_modern)
        status = await_round(request, error);
    else if (status == MCPW_OK && server->is_initialized)
        status = send_request(self, error);
    if (status != MCPW_OK)
        (void)release(self);
    else if (ticket)
        *ticket = self->ticket;
    return status;
}

mcpw_status mcpw_request_ask(mcpw_request *request, const char *method, const char *params,
                             mcpw_reply_fn on_reply, void *data, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *object = NULL;
    const char *capability = mw_question_capability(method);
    if (!capability || !on_reply)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`method` is no question, or `on_reply` is NULL");
    MW_TRY(mw_read_object(&object, &arena, params ? params : "{}", "`params`", error));
    if (!mw_get(mw_request_capabilities(request), capability))
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "the client has not declared %s", capability);
    if (request->is_modern && !mw_method_is_work(request->method))
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s cannot ask this client", request->method);
    return mw_server_ask(request->server, request, method, object->raw,
                         (mw_handler){.on_reply = on_reply, .data = data}, NULL, error);
}
