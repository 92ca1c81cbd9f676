/* The servers' questions on their way to the client, whatever eras the two speak. */
#include "gateway/proxy/session/internal.h"

/* The `data` of a question. */
typedef struct attempt {
    mw_session *session;
    mw_question *question;
    int64_t ticket; /* while the client has the question */
    bool awaits_call;
    mw_timer retry;
} attempt;

static void keep_roots(mw_session *session, const mcpw_reply *answer)
{
    if (answer->error || answer->json == session->roots.data)
        return;
    mw_buf_cleanup(&session->roots);
    mw_buf_add(&session->roots, (mw_str){answer->json, answer->len});
}

/* `reply` is NULL if the client could not be asked. */
static void on_reply(void *data, const mcpw_reply *reply)
{
    attempt *self = data;
    mw_timer_stop(&self->retry);
    if (reply && mw_question_is_about_roots(self->question))
        keep_roots(self->session, reply);
    mw_question_answer(self->question, reply);
}

/*
 * A modern client can be asked only in the answer to one of its requests. A legacy server does not
 * say which call its question is about, and then the latest is the best guess.
 */
static mcpw_request *find_request(const mw_question *question)
{
    int64_t job = mw_client_question_call(question->upstream->client, question->id);
    mcpw_request *request = NULL;
    mw_each_linked(mw_relay, relay, &question->upstream->forwards, forward.link)
        if (relay->can_ask && (!job || relay->forward.job == job))
            request = relay->request;
    return request;
}

/* The question can wait for the next call, unless it may be what holds up a start or a request. */
static bool can_await_call(const mw_question *question)
{
    const mw_upstream *upstream = question->upstream;
    return upstream->state == MW_UPSTREAM_LIVE && upstream->run.list == MW_LIST_CURRENT &&
           !upstream->lists.is_modern && !mw_question_is_about_roots(question) &&
           !mw_links_first(&upstream->forwards);
}

static void on_drop(void *data);

static void ask(mw_timer *timer)
{
    attempt *self = MW_CONTAINER(timer, attempt, retry);
    mw_session *session = self->session;
    const mw_question *question = self->question;
    mcpw_request *request = session->is_modern ? find_request(question) : NULL;
    bool is_unreachable = session->is_modern && !request;
    self->awaits_call = is_unreachable && can_await_call(question);
    if (self->awaits_call)
        return;
    if (is_unreachable && mw_question_is_about_roots(question) && session->roots.len > 0)
        on_reply(self, &(mcpw_reply){.json = session->roots.data, .len = session->roots.len});
    else if (is_unreachable ||
             mw_server_ask(session->server, request, question->method, question->params,
                           (mw_handler){on_reply, self, on_drop}, &self->ticket, NULL) != MCPW_OK)
        on_reply(self, NULL);
}

/* The request that the question went out with has ended, so try to ask through another request. */
static void on_drop(void *data)
{
    attempt *self = data;
    self->ticket = 0;
    mw_defer(&self->retry, self->session->proxy->loop, ask);
}

void mw_question_pass_on(void *data, mw_question *question)
{
    mw_session *primary = &((mcpw_proxy *)data)->primary;
    attempt *self = question->data = mw_new(&question->arena, attempt);
    question->params =
        mw_tasks_rename(primary, question->upstream, &question->arena, question->params);
    if (!self || question->arena.failed) {
        mw_question_answer(question, NULL);
        return;
    }
    *self = (attempt){.session = primary, .question = question};
    mw_handshake_note_question(primary);
    ask(&self->retry);
}

void mw_question_retry(mw_question *question)
{
    attempt *self = question->data;
    if (self->awaits_call)
        mw_defer(&self->retry, self->session->proxy->loop, ask);
}

void mw_question_take_back(mw_question *question)
{
    attempt *self = question->data;
    if (self->ticket)
        mw_server_withdraw(self->session->server, self->ticket);
    mw_timer_stop(&self->retry);
}

typedef struct roots_request {
    mw_session *session;
    mcpw_request *request;
    void (*then)(mw_session *session, mcpw_request *request);
} roots_request;

static void on_roots(void *data, const mcpw_reply *answer)
{
    roots_request *self = data;
    keep_roots(self->session, answer);
    self->then(self->session, self->request);
}

/* The server frees a cancelled request only if it has such a handler. */
static void on_cancel(MW_UNUSED void *data, MW_UNUSED mcpw_request *request)
{
}

void mw_session_fetch_roots(mw_session *session, mcpw_request *request,
                            void (*then)(mw_session *session, mcpw_request *request))
{
    roots_request *self = mw_new(mw_request_arena(request), roots_request);
    if (self)
        *self = (roots_request){session, request, then};
    mcpw_request_on_cancel(request, on_cancel, NULL);
    if (!self || !mw_request_is_modern(request) ||
        mcpw_request_ask(request, "roots/list", NULL, on_roots, self, NULL) != MCPW_OK)
        then(session, request);
}
