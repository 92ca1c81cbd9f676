/* Implements streams with libuv, and with direct.h where libuv cannot wait. */
#include "core/io/stream.h"

#include "core/base/error.h"
#include "core/io/direct.h"
#include "core/io/internal.h"
#include "core/os/file.h"

#include <stdlib.h>

enum {
    READ_BYTES = 64 * 1024,
    /* This empties the largest pipe, yet a sender that never pauses cannot hold up the loop. */
    READS_PER_TURN = 16,
    /* A buffer that one large message has stretched beyond this is given back. */
    IDLE_CAPACITY = 256 * 1024,
    NOT_BORROWED = -1,
};

struct mw_stream {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tcp_t tcp;
    } uv;
    mcpw_loop *loop;
    mw_stream_fn on_event; /* NULL once closed */
    void *data;
    int fd; /* -1 for a TCP connection */
    int borrowed_flags;
    mw_direct *direct; /* NULL if libuv has `fd` */

    mw_buf received;
    mw_timer next_read;
    bool is_reading;
    bool discards_input;
    bool has_input_ended;

    uv_write_t request;
    mw_buf writing; /* must not move until `request` has finished */
    size_t written; /* of `writing`, by `direct` */
    mw_buf queued;  /* goes out after `writing` */
    mw_timer next_write;
    uint64_t committed;
    bool has_output_ended;
};

static void report(mw_stream *stream, mw_stream_event event)
{
    if (stream->on_event)
        stream->on_event(stream->data, event);
}

static void consume(mw_buf *buf, size_t count)
{
    if (count == buf->len && buf->capacity > IDLE_CAPACITY)
        mw_buf_cleanup(buf);
    else if (count > 0)
        mw_buf_consume(buf, count);
}

mw_buf *mw_stream_received(mw_stream *stream)
{
    return &stream->received;
}

void mw_stream_consume(mw_stream *stream, size_t count)
{
    consume(&stream->received, count);
}

void mw_stream_discard_input(mw_stream *stream)
{
    stream->discards_input = true;
}

bool mw_stream_is_readable(const mw_stream *stream)
{
    return stream && !stream->has_input_ended;
}

static void find_room(uv_handle_t *handle, MW_UNUSED size_t suggested, uv_buf_t *room)
{
    mw_stream *stream = handle->data;
    char *start = stream->discards_input ? NULL : mw_buf_reserve(&stream->received, READ_BYTES);
    *room = start ? uv_buf_init(start, READ_BYTES)
                  : uv_buf_init(stream->loop->discarded, sizeof stream->loop->discarded);
}

/* A negative `count` is the end of the input, or an error. */
static void on_read(uv_stream_t *handle, ssize_t count, MW_UNUSED const uv_buf_t *room)
{
    mw_stream *stream = handle->data;
    if (count < 0) {
        mw_stream_pause(stream, true);
        stream->has_input_ended = true;
        report(stream, MW_STREAM_INPUT_ENDED);
    } else if (stream->discards_input) {
        mw_buf_cleanup(&stream->received);
    } else if (stream->received.failed) {
        stream->discards_input = true;
        report(stream, MW_STREAM_NO_MEMORY);
    } else if (count > 0) {
        mw_buf_resize(&stream->received, stream->received.len + (size_t)count);
        report(stream, MW_STREAM_READ);
    }
}

static mw_flow read_directly(mw_stream *stream)
{
    uv_buf_t room;
    size_t count = 0;
    find_room(&stream->uv.handle, 0, &room);
    mw_flow flow = stream->direct ? mw_direct_read(stream->direct, room.base, room.len, &count)
                                  : mw_fd_read(stream->fd, room.base, room.len, &count);
    on_read(&stream->uv.stream, flow == MW_FLOW_ENDED ? UV_EOF : (ssize_t)count, &room);
    return flow;
}

void mw_stream_read_now(mw_stream *stream)
{
    if (!stream || stream->fd < 0)
        return;
    for (int turn = 0; turn < READS_PER_TURN && mw_stream_is_readable(stream); turn++)
        if (read_directly(stream) != MW_FLOW_MOVED)
            return;
}

static void on_next_read(mw_timer *timer)
{
    mw_stream *stream = MW_CONTAINER(timer, mw_stream, next_read);
    if (read_directly(stream) != MW_FLOW_BLOCKED && stream->is_reading)
        mw_timer_start(timer, stream->loop, 0, on_next_read);
}

static void on_unreadable(mw_timer *timer)
{
    on_read(&MW_CONTAINER(timer, mw_stream, next_read)->uv.stream, UV_EOF, NULL);
}

void mw_stream_pause(mw_stream *stream, bool is_paused)
{
    if (stream->has_input_ended || stream->is_reading == !is_paused)
        return;
    stream->is_reading = !is_paused;
    mw_timer_stop(&stream->next_read);
    if (is_paused)
        (void)uv_read_stop(&stream->uv.stream);
    else if (stream->direct)
        mw_timer_start(&stream->next_read, stream->loop, 0, on_next_read);
    else if (uv_read_start(&stream->uv.stream, find_room, on_read) < 0)
        mw_timer_start(&stream->next_read, stream->loop, 0, on_unreadable);
}

size_t mw_stream_unsent(const mw_stream *stream)
{
    if (!stream)
        return 0;
    /* A finished write counts until it is reported, so that an event follows each backlog. */
    size_t unwritten = stream->direct ? stream->writing.len - stream->written
                                      : uv_stream_get_write_queue_size(&stream->uv.stream);
    return stream->queued.len + MW_MAX(unwritten, (size_t)(stream->writing.len > 0));
}

bool mw_stream_is_all_unread(const mw_stream *stream)
{
    return mw_fd_unread(stream->fd) + mw_stream_unsent(stream) == stream->committed;
}

static void flush(mw_stream *stream);

static void finish_write(mw_stream *stream, bool has_failed)
{
    mw_buf_cleanup(&stream->writing);
    stream->written = 0;
    stream->has_output_ended |= has_failed;
    if (stream->has_output_ended)
        mw_buf_cleanup(&stream->queued);
    flush(stream);
    report(stream, has_failed ? MW_STREAM_OUTPUT_ENDED : MW_STREAM_WRITTEN);
}

static void on_written(uv_write_t *request, int status)
{
    mw_stream *stream = MW_CONTAINER(request, mw_stream, request);
    stream->loop->writes--;
    finish_write(stream, status < 0);
}

static void on_write_failed(mw_timer *timer)
{
    finish_write(MW_CONTAINER(timer, mw_stream, next_write), true);
}

static void on_next_write(mw_timer *timer)
{
    mw_stream *stream = MW_CONTAINER(timer, mw_stream, next_write);
    size_t count = 0;
    mw_str rest = {stream->writing.data + stream->written, stream->writing.len - stream->written};
    mw_flow flow = mw_direct_write(stream->direct, rest, &count);
    stream->written += count;
    if (flow == MW_FLOW_ENDED || count == rest.len) {
        finish_write(stream, flow == MW_FLOW_ENDED);
    } else if (flow == MW_FLOW_MOVED) {
        mw_defer(timer, stream->loop, on_next_write);
        report(stream, MW_STREAM_WRITTEN);
    }
}

static void on_direct_ready(void *data)
{
    mw_stream *stream = data;
    if (stream->is_reading)
        mw_timer_start(&stream->next_read, stream->loop, 0, on_next_read);
    if (stream->writing.len > 0)
        mw_defer(&stream->next_write, stream->loop, on_next_write);
}

/* A length has only 32 bits on Windows. */
static uv_buf_t as_uv(char *start, size_t len)
{
    uv_buf_t bytes = uv_buf_init(start, 0);
    bytes.len = sizeof bytes.len < sizeof len ? (uint32_t)MW_MIN(len, (size_t)UINT32_MAX) : len;
    return bytes;
}

/* On Windows, libuv answers for every pipe that it is blocked. */
static mw_flow write_now(mw_stream *stream, size_t *count)
{
    if (stream->direct)
        return mw_direct_write(stream->direct, mw_buf_str(&stream->queued), count);
    uv_buf_t bytes = as_uv(stream->queued.data, stream->queued.len);
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    int result = uv_try_write(&stream->uv.stream, &bytes, 1);
    *count = result > 0 ? (size_t)result : 0;
    mw_pipe_guard_leave(&guard, *count < bytes.len);
    if (result > 0)
        return MW_FLOW_MOVED;
    return result == UV_EAGAIN ? MW_FLOW_BLOCKED : MW_FLOW_ENDED;
}

/* Have the loop write what follows the first `skipped` bytes of the queue. */
static bool write_later(mw_stream *stream, size_t skipped)
{
    stream->writing = stream->queued;
    stream->queued = (mw_buf){0};
    if (stream->direct) {
        stream->written = skipped;
        mw_defer(&stream->next_write, stream->loop, on_next_write);
        return true;
    }
    uv_buf_t rest = as_uv(stream->writing.data + skipped, stream->writing.len - skipped);
    if (skipped + rest.len < stream->writing.len)
        return false;
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    bool is_started = uv_write(&stream->request, &stream->uv.stream, &rest, 1, on_written) == 0;
    mw_pipe_guard_leave(&guard, true);
    stream->loop->writes += is_started;
    mw_loop_guard_writes(stream->loop);
    return is_started;
}

/* Nearly every message fits into the system's buffer, and then needs no turn of the loop. */
static void flush(mw_stream *stream)
{
    if (stream->queued.len == 0 || stream->writing.len > 0 || mw_timer_is_set(&stream->next_write))
        return;
    size_t count = 0;
    mw_flow flow = write_now(stream, &count);
    if (count == stream->queued.len)
        consume(&stream->queued, count);
    else if (flow == MW_FLOW_ENDED || !write_later(stream, count))
        mw_defer(&stream->next_write, stream->loop, on_write_failed);
}

char *mw_stream_reserve(mw_stream *stream, size_t count)
{
    char *room = mw_buf_reserve(&stream->queued, count);
    stream->queued.failed = false; /* What was queued before is intact. */
    return room;
}

void mw_stream_commit(mw_stream *stream, size_t count)
{
    if (stream->has_output_ended)
        return;
    mw_buf_resize(&stream->queued, stream->queued.len + count);
    stream->committed += count;
    flush(stream);
}

void mw_stream_set_handler(mw_stream *stream, mw_stream_fn on_event, void *data)
{
    stream->on_event = on_event;
    stream->data = data;
}

static void on_closed(uv_handle_t *handle)
{
    mw_stream *stream = handle->data;
    mw_buf_cleanup(&stream->received);
    mw_buf_cleanup(&stream->writing);
    mw_buf_cleanup(&stream->queued);
    free(stream);
}

void mw_stream_close(mw_stream *stream)
{
    if (!stream)
        return;
    mw_stream_pause(stream, true);
    mw_timer_stop(&stream->next_write);
    stream->on_event = NULL;
    stream->has_input_ended = stream->has_output_ended = true;
    if (stream->borrowed_flags != NOT_BORROWED)
        mw_fd_restore(stream->fd, stream->borrowed_flags);
    mw_direct_close(mw_take(&stream->direct));
    uv_close(&stream->uv.handle, on_closed);
}

static mw_stream *new_stream(mcpw_loop *loop, uv_handle_type type)
{
    mw_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return NULL;
    (void)(type == UV_TCP ? uv_tcp_init(&loop->uv, &stream->uv.tcp)
                          : uv_pipe_init(&loop->uv, &stream->uv.pipe, false));
    stream->uv.handle.data = stream;
    stream->loop = loop;
    stream->fd = -1;
    stream->borrowed_flags = NOT_BORROWED;
    return stream;
}

static mcpw_status take_over(mw_stream **out, mcpw_loop *loop, int *fd, bool is_borrowed,
                             mcpw_error **error)
{
    mw_auto(mw_stream) *stream = new_stream(loop, UV_NAMED_PIPE);
    bool is_open = stream && !mw_direct_is_needed(*fd, is_borrowed) &&
                   uv_pipe_open(&stream->uv.pipe, *fd) == 0;
    if (stream && !is_open)
        is_open = (stream->direct = mw_direct_open(loop, *fd, on_direct_ready, stream)) != NULL;
    *out = NULL;
    if (!is_open) {
        mw_close(fd);
        return mw_fail_memory(error);
    }
    stream->fd = *fd;
    *fd = -1;
    *out = mw_take(&stream);
    return MCPW_OK;
}

mcpw_status mw_stream_open(mw_stream **out, mcpw_loop *loop, int *fd, mcpw_error **error)
{
    return take_over(out, loop, fd, false, error);
}

mcpw_status mw_stream_borrow(mw_stream **out, mcpw_loop *loop, int fd, const char *name,
                             mcpw_error **error)
{
    int flags = 0;
    int copy = mw_fd_borrow(fd, &flags);
    if (copy < 0)
        return mw_fail(error, MCPW_ERR_IO, "the %s is closed, or too many files are open", name);
    mcpw_status status = take_over(out, loop, &copy, true, error);
    if (status == MCPW_OK)
        (*out)->borrowed_flags = flags;
    else
        mw_fd_restore(fd, flags);
    return status;
}

mw_stream *mw_stream_accept(mcpw_loop *loop, uv_tcp_t *server)
{
    mw_auto(mw_stream) *stream = new_stream(loop, UV_TCP);
    if (!stream || uv_accept((uv_stream_t *)server, &stream->uv.stream) < 0)
        return NULL;
    return mw_take(&stream);
}
