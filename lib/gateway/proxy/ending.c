/*
 * The end of the client's input and its signals go on to the servers, and the proxy ends when they
 * have. Nothing here has a deadline: the client decides how long to wait, as it would without us.
 */
#include "gateway/proxy/internal.h"

#include "protocol/rpc/local.h"
#include "protocol/rpc/peer.h"

enum {
    /* Many things can end the wait, so it is polled: often at first, and then at this interval. */
    LONGEST_PAUSE_MS = 50,
};

/* NULL unless the server is a process that runs. */
static mw_child *child_of(const mw_upstream *upstream)
{
    return upstream->client ? mw_local_child(mw_client_peer(upstream->client)->transport) : NULL;
}

/* A request may need several of a server's answers, or may go on to another server. */
static bool may_go_on(const mw_forward *forward)
{
    const char *method = forward->call.method;
    if (!method || mw_ends_with(mw_cstr(method), "/list"))
        return true;
    return forward->upstream->pool->servers.count > 1 && !mw_equal(method, "tools/call");
}

/* Whether something that the client has sent may still have to be written to this server. */
static bool has_more_for(mcpw_proxy *proxy, const mw_upstream *server)
{
    mw_each(upstream, &proxy->pool.servers)
        mw_each_linked(mw_forward, forward, &upstream->forwards, link)
            if (may_go_on(forward) || (upstream == server && !forward->job))
                return true;
    return mw_links_first(&proxy->primary.held) != NULL;
}

static void pass_on_leave(mcpw_proxy *proxy)
{
    static const mcpw_error left = {MCPW_ERR_CANCELLED, "the client has left", NULL};
    mw_each(upstream, &proxy->pool.servers) {
        mw_child *child = child_of(upstream);
        /* Nobody will answer a question, so a server that has asked one would wait for ever. */
        bool is_stuck = upstream->state == MW_UPSTREAM_LIVE && mw_links_first(&upstream->questions);
        if (!upstream->client || (!is_stuck && has_more_for(proxy, upstream)))
            continue;
        if (child && upstream->state == MW_UPSTREAM_LIVE)
            mw_child_end_input(child);
        else if (is_stuck || !mw_links_first(&upstream->forwards))
            mw_upstream_stop(upstream, &left);
    }
}

static bool is_over(mcpw_proxy *proxy)
{
    bool is_owed = mw_links_first(&proxy->primary.held) || mw_links_first(&proxy->results) ||
                   mw_links_first(&proxy->reads) ||
                   mw_server_backlog(proxy->primary.server) != MW_BACKLOG_NONE;
    mw_each(upstream, &proxy->pool.servers) {
        if (child_of(upstream))
            return false;
        is_owed |= mw_links_first(&upstream->forwards) != NULL;
    }
    /* A client that has sent a signal waits for processes, but no longer for answers. */
    return proxy->ending.was_signalled || !is_owed;
}

static void review(mw_timer *timer)
{
    mcpw_proxy *proxy = MW_CONTAINER(timer, mcpw_proxy, ending.review);
    mw_ending *ending = &proxy->ending;
    if (ending->has_client_left)
        pass_on_leave(proxy);
    ending->pause_ms = MW_MIN(ending->pause_ms + 1, LONGEST_PAUSE_MS);
    if (is_over(proxy))
        mw_server_finish(proxy->primary.server);
    else
        mw_timer_start(timer, proxy->loop, ending->pause_ms, review);
}

static void review_soon(mcpw_proxy *proxy)
{
    proxy->pool.is_ending = true;
    proxy->ending.pause_ms = 0;
    mw_defer(&proxy->ending.review, proxy->loop, review);
}

void mw_ending_note_leave(mcpw_proxy *proxy)
{
    proxy->ending.has_client_left = true;
    review_soon(proxy);
}

static void on_signal(mw_notifier *notifier, unsigned number)
{
    mcpw_proxy *proxy = MW_CONTAINER(notifier, mcpw_proxy, ending.signals);
    proxy->ending.was_signalled = true;
    mw_each(upstream, &proxy->pool.servers)
        if (child_of(upstream))
            mw_child_signal(child_of(upstream), (int)number);
    review_soon(proxy);
}

void mcpw_proxy_signal(mcpw_proxy *proxy, int number)
{
    mw_notify(&proxy->ending.signals, (unsigned)number);
}

void mw_ending_init(mcpw_proxy *proxy)
{
    mw_notifier_start(&proxy->ending.signals, proxy->loop, on_signal);
}
