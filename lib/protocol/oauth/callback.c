/* The least of an HTTP server that can take the browser's redirect. */
#include "protocol/oauth/callback.h"

#include "core/os/file.h"
#include "core/os/listener.h"
#include "core/os/stream.h"
#include "protocol/oauth/form.h"

enum {
    CHUNK_BYTES = 4096,
    /* Cookies do not tell ports apart, so those of every local web app come along. */
    LARGEST_REQUEST = 256 * 1024,
};

/* Plain text, and none of it from the request. */
#define PAGE(status, text)                                                                   \
    "HTTP/1.1 " status "\r\nContent-Type: text/plain\r\nX-Content-Type-Options: nosniff\r\n" \
    "Cache-Control: no-store\r\nConnection: close\r\n\r\n" text "\n"

static const char stray_page[] = PAGE("404 Not Found", "This is not the sign-in in progress.");
static const char refused_page[] =
    PAGE("200 OK", "The sign-in was refused. The program that asked for it says why.");
static const char final_page[] =
    PAGE("200 OK", "You can close this page, and return to the program that asked you to sign in.");

static void hang_up(mw_watch *watch)
{
    if (!watch->loop)
        return;
    int fd = watch->fd;
    mw_watch_stop(watch);
    mw_close(&fd);
}

static void dismiss(mw_visitor *visitor)
{
    hang_up(&visitor->watch);
    mw_buf_cleanup(&visitor->request);
}

void mw_callback_close(mw_callback *callback)
{
    hang_up(&callback->listener);
    for (size_t i = 0; i < MW_CALLBACK_VISITORS; i++)
        dismiss(&callback->visitors[i]);
}

static void finish(mw_callback *callback, mw_str query)
{
    mw_callback_close(callback);
    callback->on_return(callback, query);
}

static void answer(mw_visitor *visitor)
{
    static const char start[] = "GET " MW_CALLBACK_PATH "?";
    mw_callback *callback = visitor->callback;
    mw_auto(mw_arena) arena = {0};
    mw_str query = MW_STR("");
    if (mw_starts_with(mw_buf_str(&visitor->request), start)) {
        const char *text = visitor->request.data + strlen(start);
        query = mw_str_dup(&arena, (mw_str){text, strcspn(text, " \r\n")});
    }
    bool is_ours = mw_equal(mw_form_get(&arena, query, "state"), callback->state);
    const char *page = mw_form_get(&arena, query, "error") ? refused_page : final_page;
    size_t sent = 0;
    (void)mw_stream_write(visitor->watch.fd, mw_cstr(is_ours ? page : stray_page), &sent);
    dismiss(visitor);
    if (is_ours || arena.failed)
        finish(callback, arena.failed ? (mw_str){0} : query);
}

static void on_readable(mw_watch *watch, MW_UNUSED unsigned events)
{
    mw_visitor *visitor = MW_CONTAINER(watch, mw_visitor, watch);
    mw_buf *request = &visitor->request;
    size_t before = request->len;
    size_t count = 0;
    char *room = before < LARGEST_REQUEST ? mw_buf_reserve(request, CHUNK_BYTES) : NULL;
    if (request->failed) {
        finish(visitor->callback, (mw_str){0});
        return;
    }
    if (!room || mw_stream_read(watch->fd, room, CHUNK_BYTES, &count) == MW_FLOW_ENDED) {
        dismiss(visitor);
        return;
    }
    mw_buf_resize(request, before + count);
    mw_str end = MW_STR("\r\n\r\n");
    if (mw_find(mw_str_skip(mw_buf_str(request), before - MW_MIN(before, end.len)), end))
        answer(visitor);
}

static void on_knock(mw_watch *watch, MW_UNUSED unsigned events)
{
    mw_callback *callback = MW_CONTAINER(watch, mw_callback, listener);
    int fd = mw_accept(watch->fd);
    if (fd < 0)
        return;
    mw_visitor *visitor = &callback->visitors[callback->visits++ % MW_CALLBACK_VISITORS];
    dismiss(visitor);
    visitor->callback = callback;
    if (mw_watch_start(&visitor->watch, watch->loop, fd, MW_READABLE, on_readable, NULL) == MCPW_OK)
        return;
    mw_close(&fd);
    finish(callback, (mw_str){0});
}

mcpw_status mw_callback_open(mw_callback *callback, mcpw_loop *loop, uint32_t *port,
                             mcpw_error **error)
{
    int fd = -1;
    MW_TRY(mw_listen(&fd, port, error));
    mcpw_status status =
        mw_watch_start(&callback->listener, loop, fd, MW_READABLE, on_knock, error);
    if (status != MCPW_OK)
        mw_close(&fd);
    return status;
}
