/* The client's roots. A server that asks for them at its start needs them before its first call. */
#include "gateway/proxy/internal.h"

enum {
    /* A server acts on its roots after it has read them, and says nothing when it has. */
    AFTER_ROOTS_MS = 100,
};

static void keep(mcpw_proxy *proxy, const mcpw_reply *answer)
{
    mw_auto(mw_buf) copy = {0};
    if (answer->error)
        return;
    mw_buf_add(&copy, (mw_str){answer->json, answer->len});
    mw_buf before = proxy->roots;
    proxy->roots = copy;
    copy = before;
}

static void list_again(mw_timer *timer)
{
    mw_inventory_refresh(MW_CONTAINER(timer, mw_upstream, run.after_roots));
}

void mw_roots_note_answer(mw_upstream *upstream, const mcpw_reply *answer)
{
    mw_run *run = &upstream->run;
    run->lacks_roots = !answer;
    if (answer && !answer->error) {
        mw_digest roots = mw_sha256((mw_str){answer->json, answer->len});
        bool is_news = !mw_equal(roots.hex, upstream->offer.roots.hex);
        upstream->offer.roots = roots;
        if (is_news)
            mw_inventory_save(upstream);
        if (upstream->stage == MW_UPSTREAM_STARTING && !run->has_roots)
            mw_timer_start(&run->after_roots, upstream->proxy->loop, AFTER_ROOTS_MS, list_again);
        run->has_roots = true;
        keep(upstream->proxy, answer);
    }
    mw_upstream_review(upstream);
}

void mw_roots_make_up(mw_upstream *upstream, const mw_relay *relay)
{
    if (!upstream->run.lacks_roots || !(relay->can_ask || upstream->proxy->roots.len > 0))
        return;
    upstream->run.lacks_roots = false;
    if (upstream->run.was_called || mw_links_first(&upstream->relays))
        mw_client_tell(upstream->client, "notifications/roots/list_changed", MW_STR(""));
    else
        mw_upstream_stop(upstream, NULL);
}

typedef struct fetching {
    mcpw_proxy *proxy;
    mcpw_request *request;
    void (*then)(mcpw_proxy *proxy, mcpw_request *request);
} fetching;

static void on_fetched(void *data, const mcpw_reply *answer)
{
    fetching *self = data;
    keep(self->proxy, answer);
    self->then(self->proxy, self->request);
}

static void on_given_up(MW_UNUSED void *data, MW_UNUSED mcpw_request *request)
{
}

void mw_roots_fetch(mcpw_proxy *proxy, mcpw_request *request,
                    void (*then)(mcpw_proxy *proxy, mcpw_request *request))
{
    fetching *self = mw_new(mw_request_arena(request), fetching);
    if (self)
        *self = (fetching){proxy, request, then};
    mcpw_request_on_cancel(request, on_given_up, NULL);
    if (!self || !mw_request_is_modern(request) ||
        mcpw_request_ask(request, "roots/list", NULL, on_fetched, self, NULL) != MCPW_OK)
        then(proxy, request);
}
