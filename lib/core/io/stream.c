/* Implements streams with libuv. A file cannot be waited for, so it is used directly. */
#include "core/io/stream.h"

#include "core/base/error.h"
#include "core/io/internal.h"
#include "core/os/file.h"

#include <stdlib.h>

enum {
    READ_BYTES = 64 * 1024,
    /* This empties the largest pipe, yet a sender that never pauses cannot hold up the loop. */
    READS_PER_TURN = 16,
    /* A buffer that one large message has stretched beyond this is given back. */
    IDLE_CAPACITY = 256 * 1024,
    /* A device that was not ready is tried again after this time. */
    RETRY_MS = 10,
    NOT_BORROWED = -1,
};

struct mw_stream {
    mw_uv_stream uv;
    mcpw_loop *loop;
    mw_stream_fn on_event; /* NULL once closed */
    void *data;
    int fd;
    int borrowed_flags;
    bool is_direct; /* libuv does not know `fd` */

    mw_buf received;
    mw_timer next_read;
    bool is_reading;
    bool discards_input;
    bool has_input_ended;

    uv_write_t request;
    mw_buf writing; /* must not move until `request` has finished */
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
    mw_flow flow = mw_fd_read(stream->fd, room.base, room.len, &count);
    on_read(&stream->uv.stream, flow == MW_FLOW_ENDED ? UV_EOF : (ssize_t)count, &room);
    return flow;
}

void mw_stream_read_now(mw_stream *stream)
{
    for (int turn = 0; turn < READS_PER_TURN && mw_stream_is_readable(stream); turn++)
        if (read_directly(stream) != MW_FLOW_MOVED)
            return;
}

static void on_next_read(mw_timer *timer)
{
    mw_stream *stream = MW_CONTAINER(timer, mw_stream, next_read);
    int delay_ms = read_directly(stream) == MW_FLOW_BLOCKED ? RETRY_MS : 0;
    if (stream->is_reading)
        mw_timer_start(timer, stream->loop, delay_ms, on_next_read);
}

void mw_stream_pause(mw_stream *stream, bool is_paused)
{
    if (stream->has_input_ended || stream->is_reading == !is_paused)
        return;
    stream->is_reading = !is_paused;
    mw_timer_stop(&stream->next_read);
    if (is_paused)
        (void)uv_read_stop(&stream->uv.stream);
    else if (stream->is_direct || uv_read_start(&stream->uv.stream, find_room, on_read) < 0)
        mw_timer_start(&stream->next_read, stream->loop, 0, on_next_read);
}

size_t mw_stream_unsent(const mw_stream *stream)
{
    if (!stream)
        return 0;
    /* A finished write counts until it is reported, so that an event follows each backlog. */
    size_t unwritten = uv_stream_get_write_queue_size(&stream->uv.stream);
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

static void on_write_retry(mw_timer *timer)
{
    finish_write(MW_CONTAINER(timer, mw_stream, next_write), false);
}

/* Have libuv write what follows the first `skipped` bytes of the queue. */
static bool write_later(mw_stream *stream, size_t skipped)
{
    stream->writing = stream->queued;
    stream->queued = (mw_buf){0};
    uv_buf_t rest = {.base = stream->writing.data + skipped, .len = stream->writing.len - skipped};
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
    mw_flow flow = mw_fd_write(stream->fd, mw_buf_str(&stream->queued), &count);
    if (count == stream->queued.len) {
        consume(&stream->queued, count);
    } else if (flow != MW_FLOW_ENDED && stream->is_direct) {
        consume(&stream->queued, count);
        mw_timer_start(&stream->next_write, stream->loop, RETRY_MS, on_write_retry);
    } else if (flow == MW_FLOW_ENDED || !write_later(stream, count)) {
        mw_defer(&stream->next_write, stream->loop, on_write_failed);
    }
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
    if (stream->is_direct)
        mw_close(&stream->fd);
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
    stream->borrowed_flags = NOT_BORROWED;
    return stream;
}

mcpw_status mw_stream_open(mw_stream **out, mcpw_loop *loop, int *fd, mcpw_error **error)
{
    mw_stream *stream = *out = new_stream(loop, UV_NAMED_PIPE);
    if (!stream) {
        mw_close(fd);
        return mw_fail_memory(error);
    }
    stream->fd = *fd;
    *fd = -1;
    uv_handle_type type = uv_guess_handle(stream->fd);
    bool can_wait = type == UV_NAMED_PIPE || type == UV_TCP || type == UV_TTY;
    stream->is_direct = !can_wait || uv_pipe_open(&stream->uv.pipe, stream->fd) < 0;
    return MCPW_OK;
}

mcpw_status mw_stream_borrow(mw_stream **out, mcpw_loop *loop, int fd, const char *name,
                             mcpw_error **error)
{
    int flags = 0;
    int copy = mw_fd_borrow(fd, &flags);
    if (copy < 0)
        return mw_fail(error, MCPW_ERR_IO, "the %s is closed, or too many files are open", name);
    mcpw_status status = mw_stream_open(out, loop, &copy, error);
    if (status == MCPW_OK)
        (*out)->borrowed_flags = flags;
    else
        mw_fd_restore(fd, flags);
    return status;
}

mw_stream *mw_stream_accept(mcpw_loop *loop, mw_uv_stream *server)
{
    mw_auto(mw_stream) *stream = new_stream(loop, server->handle.type);
    if (!stream || uv_accept(&server->stream, &stream->uv.stream) < 0)
        return NULL;
    (void)uv_fileno(&stream->uv.handle, &stream->fd);
    mw_fd_prepare(stream->fd);
    return mw_take(&stream);
}
