/* libcurl's sockets and timer on our loop. See libcurl-multi(3), "MULTI_SOCKET". */
#include "protocol/http/internal.h"

#include "core/base/error.h"
#include "core/io/watch.h"
#include "core/os/descriptor.h"

#include <stdlib.h>

struct mw_http_pool {
    mw_attachment attachment;
    mcpw_loop *loop;
    const mw_curl *curl;
    CURLM *multi;
    mw_timer timer;
    mw_timer failure;
    mw_link sockets;
    mw_link transfers;
};

typedef struct pool_socket {
    mw_watch watch;
    curl_socket_t fd;
    mw_link link;
    mw_http_pool *pool;
} pool_socket;

static void end_all(mw_http_pool *pool, CURLcode result)
{
    for (mw_link *link; (link = mw_links_first(&pool->transfers));) {
        mw_transfer *transfer = MW_CONTAINER(link, mw_transfer, link);
        mw_http_pool_discard(pool, transfer);
        transfer->on_end(transfer, result);
    }
}

static void drive(mw_http_pool *pool, curl_socket_t fd, int events)
{
    const mw_curl *curl = pool->curl;
    int count = 0;
    /* TLS libraries write to the socket in ways that libcurl cannot always keep quiet. */
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    CURLMcode code = curl->multi_socket_action(pool->multi, fd, events, &count);
    mw_pipe_guard_leave(&guard, true);

    for (const CURLMsg *ended; (ended = curl->multi_info_read(pool->multi, &count));) {
        if (ended->msg != CURLMSG_DONE)
            continue;
        char *owner = NULL;
        curl->easy_getinfo(ended->easy_handle, CURLINFO_PRIVATE, &owner);
        mw_transfer *transfer = (mw_transfer *)(void *)owner;
        CURLcode result = ended->data.result;
        curl->easy_getinfo(transfer->easy, CURLINFO_HTTP_CONNECTCODE, &transfer->tunnel_status);
        mw_http_pool_discard(pool, transfer);
        transfer->on_end(transfer, result);
    }
    /* With a valid handle, libcurl fails here only if memory ran out. */
    if (code != CURLM_OK)
        end_all(pool, CURLE_OUT_OF_MEMORY);
}

static void on_ready(mw_watch *watch, unsigned events)
{
    const pool_socket *entry = MW_CONTAINER(watch, pool_socket, watch);
    drive(entry->pool, entry->fd,
          (events & MW_READABLE ? CURL_CSELECT_IN : 0) |
              (events & MW_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_timeout(mw_timer *timer)
{
    drive(MW_CONTAINER(timer, mw_http_pool, timer), CURL_SOCKET_TIMEOUT, 0);
}

static void forget_socket(pool_socket *entry)
{
    if (!entry)
        return;
    mw_watch_stop(&entry->watch);
    mw_link_remove(&entry->link);
    free(entry);
}

static pool_socket *watch_socket(mw_http_pool *pool, curl_socket_t fd)
{
    pool_socket *entry = calloc(1, sizeof *entry);
    if (!entry ||
        mw_watch_start(&entry->watch, pool->loop, (mw_waitable)fd, 0, on_ready, NULL) != MCPW_OK) {
        free(entry);
        return NULL;
    }
    entry->fd = fd;
    entry->pool = pool;
    mw_link_insert(&pool->sockets, &entry->link);
    pool->curl->multi_assign(pool->multi, fd, entry);
    return entry;
}

static void on_lost_socket(mw_timer *timer)
{
    end_all(MW_CONTAINER(timer, mw_http_pool, failure), CURLE_OUT_OF_MEMORY);
}

static int on_socket(MW_UNUSED CURL *easy, curl_socket_t fd, int wish, void *data, void *known)
{
    mw_http_pool *pool = data;
    if (wish == CURL_POLL_REMOVE) {
        forget_socket(known);
        return 0;
    }
    pool_socket *entry = known ? known : watch_socket(pool, fd);
    /* If we returned the failure, libcurl 7.88 would keep a pointer to the ended transfer. */
    if (!entry) {
        mw_defer(&pool->failure, pool->loop, on_lost_socket);
        return 0;
    }
    mw_watch_change(&entry->watch, (wish & CURL_POLL_IN ? MW_READABLE : 0) |
                                       (wish & CURL_POLL_OUT ? MW_WRITABLE : 0));
    return 0;
}

static int on_timer_change(MW_UNUSED CURLM *multi, long delay_ms, void *data)
{
    mw_http_pool *pool = data;
    if (delay_ms < 0)
        mw_timer_stop(&pool->timer);
    else
        mw_timer_start(&pool->timer, pool->loop, delay_ms, on_timeout);
    return 0;
}

static void destroy(mw_attachment *attachment)
{
    mw_http_pool *pool = MW_CONTAINER(attachment, mw_http_pool, attachment);
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    pool->curl->multi_cleanup(pool->multi);
    mw_pipe_guard_leave(&guard, true);
    for (mw_link *link; (link = mw_links_first(&pool->sockets));)
        forget_socket(MW_CONTAINER(link, pool_socket, link));
    mw_timer_stop(&pool->timer);
    mw_timer_stop(&pool->failure);
    free(pool);
}

mcpw_status mw_http_pool_get(mw_http_pool **out, mcpw_loop *loop, mcpw_error **error)
{
    mw_attachment **attached = mw_loop_http_pool(loop);
    if (*attached) {
        *out = MW_CONTAINER(*attached, mw_http_pool, attachment);
        return MCPW_OK;
    }
    const mw_curl *curl = NULL;
    MW_TRY(mw_curl_load(&curl, error));
    mw_http_pool *pool = calloc(1, sizeof *pool);
    CURLM *multi = pool ? curl->multi_init() : NULL;
    if (!multi) {
        free(pool);
        return mw_fail_memory(error);
    }
    *pool = (mw_http_pool){.attachment = {destroy}, .loop = loop, .curl = curl, .multi = multi};
    mw_links_init(&pool->sockets);
    mw_links_init(&pool->transfers);
    curl->multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl->multi_setopt(multi, CURLMOPT_SOCKETDATA, pool);
    curl->multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
    curl->multi_setopt(multi, CURLMOPT_TIMERDATA, pool);
    *attached = &pool->attachment;
    *out = pool;
    return MCPW_OK;
}

mcpw_status mw_http_pool_add(mw_http_pool *pool, mw_transfer *transfer, mcpw_error **error)
{
    pool->curl->easy_setopt(transfer->easy, CURLOPT_PRIVATE, transfer);
    if (pool->curl->multi_add_handle(pool->multi, transfer->easy) != CURLM_OK)
        return mw_fail_memory(error);
    mw_link_insert(&pool->transfers, &transfer->link);
    return MCPW_OK;
}

void mw_http_pool_discard(mw_http_pool *pool, mw_transfer *transfer)
{
    if (!transfer->easy)
        return;
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    mw_link_remove(&transfer->link);
    pool->curl->multi_remove_handle(pool->multi, transfer->easy);
    pool->curl->easy_cleanup(mw_take(&transfer->easy));
    mw_pipe_guard_leave(&guard, true);
}
