/* The least of an HTTP server that can take the browser's redirect. */
#include "protocol/oauth/callback.h"

#include "protocol/oauth/form.h"

enum {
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

void mw_callback_close(mw_callback *callback)
{
    mw_listener_close(mw_take(&callback->listener));
    for (size_t i = 0; i < MW_CALLBACK_CONNECTIONS; i++)
        mw_stream_close(mw_take(&callback->connections[i].stream));
}

static void finish(mw_callback *callback, mw_str query)
{
    mw_callback_close(callback);
    callback->on_return(callback, query);
}

static void answer(mw_callback_connection *connection, mw_str request)
{
    mw_callback *callback = connection->callback;
    mw_auto(mw_arena) arena = {0};
    const char *start = mw_format(&arena, "GET %s?", callback->path);
    mw_str query = MW_STR("");
    if (mw_starts_with(request, start)) {
        const char *text = request.ptr + strlen(start);
        query = mw_str_dup(&arena, (mw_str){text, strcspn(text, " \r\n")});
    }
    bool is_ours = mw_equal(mw_form_get(&arena, query, "state"), callback->state);
    const char *page = mw_form_get(&arena, query, "error") ? refused_page : final_page;
    mw_str response = mw_cstr(is_ours ? page : stray_page);
    char *room = mw_stream_reserve(connection->stream, response.len);
    if (room) {
        memcpy(room, response.ptr, response.len);
        mw_stream_commit(connection->stream, response.len);
    }
    mw_stream_close(mw_take(&connection->stream));
    if (is_ours || arena.failed)
        finish(callback, arena.failed ? (mw_str){0} : query);
}

static void on_event(void *data, mw_stream_event event)
{
    mw_callback_connection *connection = data;
    mw_str request = mw_buf_str(mw_stream_received(connection->stream));
    mw_str end = MW_STR("\r\n\r\n");
    if (event == MW_STREAM_NO_MEMORY)
        finish(connection->callback, (mw_str){0});
    else if (event != MW_STREAM_READ || request.len > LARGEST_REQUEST)
        mw_stream_close(mw_take(&connection->stream));
    else if (mw_find(mw_str_skip(request, connection->searched), end))
        answer(connection, request);
    else
        connection->searched = request.len - MW_MIN(request.len, end.len);
}

static void on_connection(void *data, mw_stream *stream)
{
    mw_callback *callback = data;
    mw_callback_connection *connection =
        &callback->connections[callback->accepted++ % MW_CALLBACK_CONNECTIONS];
    mw_stream_close(connection->stream);
    *connection = (mw_callback_connection){.callback = callback, .stream = stream};
    mw_stream_set_handler(stream, on_event, connection);
    mw_stream_pause(stream, false);
}

mcpw_status mw_callback_open(mw_callback *callback, mcpw_loop *loop, uint32_t *port,
                             mcpw_error **error)
{
    return mw_listen_loopback(&callback->listener, loop, port, on_connection, callback, error);
}
