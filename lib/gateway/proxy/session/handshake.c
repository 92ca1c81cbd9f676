/*
 * A session's handshake. What the proxy says of itself depends on its servers, and what they list
 * depends on the client, so the first requests wait until each server has answered or failed.
 */
#include "gateway/proxy/session/internal.h"

enum {
    /* The wait for the slowest of several servers. Some clients give up on us after ten seconds. */
    SERVERS_TIMEOUT_MS = 8000,
    /* The wait for the list of a server that has a question, and may need the answer first. */
    QUESTION_TIMEOUT_MS = 500,
};

typedef enum event {
    CLIENT_SPOKE,    /* The client has sent its first request, or `initialize` again. */
    LIST_EXPIRED,    /* A request needs a list that is being fetched again. */
    SERVER_BLOCKED,  /* A server waits for the client, which waits for our handshake. */
    TIMED_OUT,       /* SERVERS_TIMEOUT_MS have passed. */
    SERVERS_SETTLED, /* No server is awaited, and no request waits. */
    EVENT_COUNT,
} event;

#define NEW MW_HANDSHAKE_NEW
#define ALL_LISTS MW_HANDSHAKE_ALL_LISTS
#define ALL_INFO MW_HANDSHAKE_ALL_INFO
#define ANY_LIST MW_HANDSHAKE_ANY_LIST
#define ANY_INFO MW_HANDSHAKE_ANY_INFO
#define DONE MW_HANDSHAKE_DONE

/* clang-format off */
static const mw_handshake_state transitions[][EVENT_COUNT] = {
    /*             spoke      expired    blocked   timed out settled */
    [NEW]       = {ALL_LISTS, NEW,       NEW,      NEW,      NEW},
    [ALL_LISTS] = {ALL_LISTS, ALL_LISTS, ALL_INFO, ANY_LIST, DONE},
    [ALL_INFO]  = {ALL_LISTS, ALL_INFO,  ALL_INFO, ANY_INFO, DONE},
    [ANY_LIST]  = {ALL_LISTS, ALL_LISTS, ANY_INFO, ANY_LIST, DONE},
    [ANY_INFO]  = {ALL_LISTS, ALL_INFO,  ANY_INFO, ANY_INFO, DONE},
    [DONE]      = {ALL_LISTS, ALL_LISTS, ANY_INFO, DONE,     DONE},
};
/* clang-format on */

static bool waits_for_all(const mw_session *self)
{
    return self->handshake == ALL_LISTS || self->handshake == ALL_INFO;
}

static void on_deadline(mw_timer *timer);

static void advance(mw_session *self, event what)
{
    self->handshake = transitions[self->handshake][what];
    if (!waits_for_all(self))
        mw_timer_stop(&self->deadline);
    else if (what == CLIENT_SPOKE || !mw_timer_is_set(&self->deadline))
        mw_timer_start(&self->deadline, self->proxy->loop, SERVERS_TIMEOUT_MS, on_deadline);
    if (self->handshake == DONE)
        mw_timer_stop(&self->question_deadline);
}

static void on_deadline(mw_timer *timer)
{
    mw_session *self = MW_CONTAINER(timer, mw_session, deadline);
    advance(self, TIMED_OUT);
    mw_handshake_review(self);
}

static void on_question_deadline(mw_timer *timer)
{
    mw_session *self = MW_CONTAINER(timer, mw_session, question_deadline);
    advance(self, SERVER_BLOCKED);
    mw_handshake_review(self);
}

void mw_handshake_note_question(mw_session *self)
{
    if (mw_links_first(&self->held) && !mw_timer_is_set(&self->question_deadline))
        mw_timer_start(&self->question_deadline, self->proxy->loop, QUESTION_TIMEOUT_MS,
                       on_question_deadline);
}

static void on_roots(void *data, const mcpw_reply *reply)
{
    mw_session *self = data;
    self->roots_ticket = 0;
    mw_pool_check_roots(&self->proxy->pool, reply);
    mw_handshake_review(self);
}

static void on_roots_dropped(void *data)
{
    mw_session *self = data;
    self->roots_ticket = 0;
}

/* Tell the pool who the client is. */
static mcpw_status introduce(mw_session *self, mcpw_request *request, mcpw_error **error)
{
    mw_pool *pool = &self->proxy->pool;
    mw_auto(mw_buf) capabilities = {0};
    mw_arena *arena = mw_request_arena(request);
    /* A server's requests about the client's tasks are not passed on. */
    mw_put_object(&capabilities, NULL)
        mw_put_members(&capabilities, mw_request_capabilities(request), MW_WORDS("tasks"));
    const mw_node *info = mw_get(mw_request_params(request), "clientInfo");
    info = info ? info : mw_get(mw_request_meta(request), MW_META "clientInfo");
    info = mw_is(info, MW_OBJECT) ? mw_json_tree(arena, info->raw, 1) : NULL;
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(mw_buf_status(&capabilities, error));
    mw_buf_cleanup(&self->legacy_capabilities);
    mw_tasks_undeclare(&self->legacy_capabilities, mw_buf_str(&capabilities));
    MW_TRY(mw_buf_status(&self->legacy_capabilities, error));
    self->is_modern = mw_request_is_modern(request);
    const mw_ai_client *client = mw_ai_client_named(mw_string(mw_get(info, "name")));
    self->client_results = mw_client_results_in(self->proxy->ctx, client);
    self->defers = client->model_view.deferral != MW_DEFER_NEVER;
    pool->ignores_cache = mw_is_true(mw_get(info, MW_LIVE_LISTS_KEY));
    self->is_program = pool->ignores_cache && !mw_is_true(mw_get(info, MW_MODEL_VIEW_KEY));
    MW_TRY(mw_pool_introduce(pool, mw_buf_str(&capabilities), info ? info->raw : MW_STR(""),
                             self->is_modern, error));

    /* A modern client's roots cannot bear on a list, since a list cannot ask for them. */
    mw_server_withdraw(self->server, self->roots_ticket);
    if (self->is_modern || !mw_pool_depends_on_roots(pool))
        return MCPW_OK;
    return mw_server_ask(self->server, NULL, "roots/list", MW_STR("{}"),
                         (mw_handler){on_roots, self, on_roots_dropped}, &self->roots_ticket,
                         error);
}

static mcpw_status begin(mw_session *self, mcpw_request *request, mcpw_error **error)
{
    advance(self, CLIENT_SPOKE);
    if (!self->is_shell)
        return introduce(self, request, error);
    if (!mw_upstream_has_tools(self->servers.items))
        mw_upstream_start(self->servers.items);
    return MCPW_OK;
}

static bool is_handshake(const mcpw_request *request)
{
    return mw_request_is(request, "initialize") || mw_request_is(request, "server/discover");
}

/* A shell's session lasts one command, so its lists are renewed once, at its start. */
static bool needs_fresh_tools(const mw_session *self, const mcpw_request *request)
{
    if (self->is_shell)
        return mw_request_is(request, "initialize");
    const mw_own_tool *own = mw_session_own_tool(self, request);
    return mw_request_is(request, "tools/list") || (own && own->kind == MW_OWN_SEARCH);
}

static bool must_wait(const mw_session *self, const mcpw_request *request)
{
    bool info_is_enough =
        (self->handshake == ALL_INFO || self->handshake == ANY_INFO) && is_handshake(request);
    bool has_any = false;
    bool lacks_any = false;
    mw_each(upstream, &self->servers) {
        bool has_answered =
            mw_upstream_has_tools(upstream) || (info_is_enough && upstream->lists.info.len > 0);
        has_any |= has_answered;
        lacks_any |= !has_answered && upstream->state != MW_UPSTREAM_ASLEEP;
        lacks_any |= upstream->run.is_renewing && needs_fresh_tools(self, request);
    }
    if (!waits_for_all(self))
        return lacks_any && !has_any;
    return lacks_any || (self->roots_ticket && !is_handshake(request));
}

static void admit(mw_session *self, mcpw_request *request)
{
    mw_auto(mcpw_error) *error = NULL;
    if (mw_request_is(request, "server/discover") && self->servers.count == 1 &&
        !self->servers.items->lists.is_modern) {
        /* The client falls back, and then its capabilities reach the server unchanged. */
        mw_request_refuse_method(request);
        return;
    }
    if ((is_handshake(request) || !self->is_described) &&
        mw_session_describe(self, &error) != MCPW_OK) {
        mw_request_fail_with(request, error);
        return;
    }
    self->is_described = true;
    if (!is_handshake(request) && !self->is_listening) {
        self->is_listening = true;
        mw_notifications_flush(self, &self->early_events);
    }
    mw_session_dispatch(self, request);
}

typedef struct held_request {
    mw_link link;
    mcpw_request *request;
} held_request;

void mw_handshake_review(mw_session *self)
{
    for (mw_link *link; (link = mw_links_first(&self->held));) {
        mcpw_request *request = MW_CONTAINER(link, held_request, link)->request;
        if (must_wait(self, request))
            return;
        mw_link_remove(link);
        admit(self, request);
    }
    bool is_settled = !self->roots_ticket;
    mw_each(upstream, &self->servers)
        is_settled &= mw_upstream_has_tools(upstream) || upstream->state == MW_UPSTREAM_ASLEEP;
    if (is_settled)
        advance(self, SERVERS_SETTLED);
}

static void on_cancel(void *data, MW_UNUSED mcpw_request *request)
{
    mw_link_remove(data);
}

static void hold(mw_session *self, mcpw_request *request)
{
    held_request *held = mw_new(mw_request_arena(request), held_request);
    if (!held) {
        mw_request_fail_memory(request);
        return;
    }
    held->request = request;
    mw_link_insert(&self->held, &held->link);
    mcpw_request_on_cancel(request, on_cancel, &held->link);
    mw_handshake_review(self);
}

static void renew_lists(mw_session *self)
{
    mw_each(upstream, &self->servers) {
        mw_upstream_renew(upstream);
        if (upstream->run.is_renewing)
            advance(self, LIST_EXPIRED);
    }
}

void mw_handshake_receive(void *data, mcpw_request *request)
{
    mw_session *self = data;
    mw_auto(mcpw_error) *error = NULL;
    if (needs_fresh_tools(self, request))
        renew_lists(self);
    if (self->servers.count == 0) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The proxy has no such server");
    } else if (mw_request_is(request, "ping")) {
        mw_session_dispatch(self, request);
    } else if ((self->handshake == NEW || mw_request_is(request, "initialize")) &&
               begin(self, request, &error) != MCPW_OK) {
        mw_proxy_fail(self->proxy, error);
        mw_request_fail_memory(request);
    } else if (self->handshake == DONE && !mw_links_first(&self->held) &&
               !must_wait(self, request)) {
        admit(self, request);
    } else {
        hold(self, request);
    }
}
