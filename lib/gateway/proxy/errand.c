/* A server's question on its way to the client, in whatever eras the two speak. */
#include "gateway/proxy/internal.h"

typedef struct errand {
    mw_arena arena;
    mw_link link;
    mw_upstream *upstream;
    int64_t question;
    int64_t ticket; /* while the client has it */
    const char *method;
    mw_str params;
    bool awaits_call;
    mw_timer retry;
} errand;

static bool is_about_roots(const errand *self)
{
    return mw_equal(self->method, "roots/list");
}

static void release(errand *self)
{
    mw_link_remove(&self->link);
    mw_timer_stop(&self->retry);
    mw_arena_cleanup(&self->arena);
}

static void refuse(mw_upstream *upstream, int64_t question)
{
    (void)mcpw_client_answer(upstream->client, question,
                             "{\"code\":-32603,\"message\":\"The client could not be asked\"}",
                             true, NULL);
}

/* `reply` is NULL if the client could not be asked. */
static void on_reply(void *data, const mcpw_reply *reply)
{
    errand *self = data;
    mw_upstream *upstream = self->upstream;
    if (!reply || !reply->json ||
        mcpw_client_answer(upstream->client, self->question, reply->json, reply->error != NULL,
                           NULL) != MCPW_OK)
        refuse(upstream, self->question);
    if (is_about_roots(self))
        mw_roots_note_answer(upstream, reply);
    release(self);
}

/* A legacy server does not say which call it asks about; the latest is the best guess. */
static mcpw_request *find_carrier(const errand *self)
{
    int64_t job = mw_client_question_call(self->upstream->client, self->question);
    mcpw_request *carrier = NULL;
    mw_each_linked(mw_relay, relay, &self->upstream->relays, link)
        if (relay->can_ask && (!job || relay->job == job))
            carrier = relay->request;
    return carrier;
}

/* The question can wait for the next call, unless it may be what holds up a start or a request. */
static bool can_await_call(const errand *self)
{
    const mw_upstream *upstream = self->upstream;
    return upstream->stage == MW_UPSTREAM_LIVE && upstream->run.list == MW_LIST_CURRENT &&
           !upstream->offer.is_modern && !is_about_roots(self) &&
           !mw_links_first(&upstream->relays);
}

static void on_drop(void *data);

static void ask(mw_timer *timer)
{
    errand *self = MW_CONTAINER(timer, errand, retry);
    mcpw_proxy *proxy = self->upstream->proxy;
    mcpw_request *carrier = proxy->is_client_modern ? find_carrier(self) : NULL;
    self->awaits_call = proxy->is_client_modern && !carrier && can_await_call(self);
    if (self->awaits_call)
        return;
    if (proxy->is_client_modern && !carrier && is_about_roots(self) && proxy->roots.len > 0)
        on_reply(self, &(mcpw_reply){.json = proxy->roots.data, .len = proxy->roots.len});
    else if ((proxy->is_client_modern && !carrier) ||
             mw_server_ask(proxy->server, carrier, self->method, self->params,
                           (mw_handler){on_reply, self, on_drop}, &self->ticket, NULL) != MCPW_OK)
        on_reply(self, NULL);
}

/* Its carrier has ended, which another may outlast. */
static void on_drop(void *data)
{
    errand *self = data;
    self->ticket = 0;
    mw_defer(&self->retry, self->upstream->proxy->loop, ask);
}

void mw_errand_start(void *data, int64_t question, const char *method, const char *params)
{
    mw_upstream *upstream = data;
    mw_arena arena = {0};
    errand *self = mw_new(&arena, errand);
    errand made = {.upstream = upstream,
                   .question = question,
                   .method = mw_strdup(&arena, method),
                   .params =
                       mw_str_dup(&arena, mw_tasks_rename(upstream, &arena, mw_cstr(params)))};
    if (!self || arena.failed) {
        mw_arena_cleanup(&arena);
        refuse(upstream, question);
        return;
    }
    *self = made;
    self->arena = arena;
    mw_link_insert(&upstream->errands, &self->link);
    /* What a user has told it would be lost with it. */
    upstream->run.was_used |= !is_about_roots(self);
    mw_greeting_note_question(upstream->proxy);
    ask(&self->retry);
}

void mw_errands_withdraw(mw_upstream *upstream, int64_t question)
{
    mw_each_linked(errand, self, &upstream->errands, link) {
        if (question && self->question != question)
            continue;
        if (self->ticket)
            mw_server_withdraw(upstream->proxy->server, self->ticket);
        release(self);
    }
}

void mw_errands_retry(mw_upstream *upstream)
{
    mw_each_linked(errand, self, &upstream->errands, link)
        if (self->awaits_call)
            mw_defer(&self->retry, upstream->proxy->loop, ask);
}

bool mw_errands_await_roots(const mw_upstream *upstream)
{
    mw_each_linked(errand, self, &upstream->errands, link)
        if (is_about_roots(self))
            return true;
    return false;
}
