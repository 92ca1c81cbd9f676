/* The framing of MCP's stdio transport. Each byte is searched once and moved at most once. */
#include "core/io/lines.h"

#include "core/base/error.h"
#include "core/os/stream.h"

enum {
    READ_BYTES = 64 * 1024,
    /* Enough to empty the largest pipe, yet a sender that never pauses cannot hold up the loop. */
    READS_PER_TURN = 16,
    /* A buffer that one large message has stretched beyond this is given back. */
    IDLE_CAPACITY = 256 * 1024,
    HIGH_WATER_BYTES = 4 * 1024 * 1024,
};

static void consume(mw_buf *buf, size_t count)
{
    if (count == buf->len && buf->capacity > IDLE_CAPACITY)
        mw_buf_cleanup(buf);
    else if (count > 0)
        mw_buf_consume(buf, count);
}

static void give_up_input(mw_lines *lines, mw_lines_event reason)
{
    lines->discarding = true;
    lines->handlers->on_event(lines, reason);
}

static void deliver(mw_lines *lines, char *line, size_t len)
{
    mw_str text = mw_trim((mw_str){line, len});
    if (len > lines->limit)
        give_up_input(lines, MW_LINES_TOO_LONG);
    else if (text.len > 0)
        lines->handlers->on_line(lines, line + (text.ptr - line), text.len);
}

/* Deliver each line that the last `fresh` bytes complete. */
static void split(mw_lines *lines, size_t fresh)
{
    mw_buf *buf = &lines->received;
    char *start = buf->data;
    char *end = buf->data + buf->len;
    for (char *at = end - fresh; !lines->discarding && (at = memchr(at, '\n', (size_t)(end - at)));
         start = ++at)
        deliver(lines, start, (size_t)(at - start));
    consume(buf, (size_t)(start - buf->data));
    if (!lines->discarding && buf->len > lines->limit)
        give_up_input(lines, MW_LINES_TOO_LONG);
}

static mw_flow read_once(mw_lines *lines, size_t *count)
{
    mw_buf *buf = &lines->received;
    char *room = lines->discarding ? NULL : mw_buf_reserve(buf, READ_BYTES);
    if (room) {
        mw_flow flow = mw_stream_read(lines->input.fd, room, READ_BYTES, count);
        mw_buf_resize(buf, buf->len + *count);
        split(lines, *count);
        return flow;
    }
    if (!lines->discarding)
        give_up_input(lines, MW_LINES_NO_MEMORY);
    mw_buf_cleanup(buf);
    char dropped[4096];
    return mw_stream_read(lines->input.fd, dropped, sizeof dropped, count);
}

static void end_input(mw_lines *lines)
{
    mw_watch_stop(&lines->input);
    if (!lines->discarding && lines->received.len > 0)
        deliver(lines, lines->received.data, lines->received.len);
    lines->handlers->on_event(lines, MW_LINES_INPUT_ENDED);
}

/* A read that leaves room has emptied the pipe, so only a `thorough` caller tries another. */
static void read_input(mw_lines *lines, bool thorough)
{
    for (int turn = 0; turn < READS_PER_TURN && mw_lines_is_reading(lines); turn++) {
        size_t count = 0;
        mw_flow flow = read_once(lines, &count);
        if (flow == MW_FLOW_ENDED)
            end_input(lines);
        if (flow != MW_FLOW_MOVED || (!thorough && count < READ_BYTES))
            return;
    }
}

void mw_lines_read(mw_lines *lines)
{
    read_input(lines, true);
}

static void on_readable(mw_watch *watch, MW_UNUSED unsigned events)
{
    read_input(MW_CONTAINER(watch, mw_lines, input), false);
}

static void report_backlog(mw_timer *timer)
{
    mw_lines *lines = MW_CONTAINER(timer, mw_lines, backlog_report);
    lines->handlers->on_backlog(lines);
}

static void gauge_backlog(mw_lines *lines)
{
    size_t mark = MW_MIN(HIGH_WATER_BYTES, lines->limit / 2);
    bool is_behind = lines->queued.len - lines->sent > (lines->is_behind ? mark / 2 : mark);
    if (is_behind != lines->is_behind)
        mw_defer(&lines->backlog_report, lines->output.loop, report_backlog);
    lines->is_behind = is_behind;
}

static mw_flow flush(mw_lines *lines)
{
    size_t count = 0;
    mw_str rest = mw_str_skip(mw_buf_str(&lines->queued), lines->sent);
    mw_flow flow = mw_stream_write(lines->output.fd, rest, &count);
    lines->sent += count;
    lines->written += count;
    if (lines->sent > lines->queued.len / 2) {
        consume(&lines->queued, lines->sent);
        lines->sent = 0;
    }
    lines->output.events = mw_lines_is_sending(lines) ? MW_WRITABLE : 0;
    gauge_backlog(lines);
    return flow;
}

void mw_lines_stop_output(mw_lines *lines)
{
    mw_buf_cleanup(&lines->queued);
    lines->sent = 0;
    gauge_backlog(lines);
    mw_watch_stop(&lines->output);
}

static void on_writable(mw_watch *watch, MW_UNUSED unsigned events)
{
    mw_lines *lines = MW_CONTAINER(watch, mw_lines, output);
    if (flush(lines) == MW_FLOW_ENDED) {
        mw_lines_stop_output(lines);
        lines->handlers->on_event(lines, MW_LINES_OUTPUT_ENDED);
    } else if (!mw_lines_is_sending(lines)) {
        lines->handlers->on_event(lines, MW_LINES_OUTPUT_SENT);
    }
}

static void replace_with_space(char *start, const char *end, char unwanted)
{
    while ((start = memchr(start, unwanted, (size_t)(end - start))))
        *start = ' ';
}

mcpw_status mw_lines_send(mw_lines *lines, mw_str json, mcpw_error **error)
{
    if (!lines->output.loop)
        return MCPW_OK;
    mw_buf *queued = &lines->queued;
    size_t waiting = queued->len - lines->sent;
    if (waiting > lines->limit)
        return mw_fail(error, MCPW_ERR_LIMIT,
                       "the other side has left more than the limit of %zu bytes unread",
                       lines->limit);
    char *line = mw_buf_reserve(queued, json.len + 1);
    if (!line) {
        queued->failed = false; /* what was queued before is intact */
        return mw_fail_memory(error);
    }
    memcpy(line, json.ptr, json.len);
    /* In valid JSON a line break can only stand between tokens. */
    replace_with_space(line, line + json.len, '\n');
    replace_with_space(line, line + json.len, '\r');
    line[json.len] = '\n';
    mw_buf_resize(queued, queued->len + json.len + 1);
    /* A write that fails here fails again in the loop, which reports it. */
    if (waiting == 0)
        (void)flush(lines);
    gauge_backlog(lines);
    return MCPW_OK;
}

mcpw_status mw_lines_start(mw_lines *lines, mcpw_loop *loop, int input, int output,
                           const mw_lines_handlers *handlers, mcpw_error **error)
{
    lines->handlers = handlers;
    lines->limit = mw_loop_context(loop)->max_message_bytes;
    MW_TRY(mw_watch_start(&lines->input, loop, input, MW_READABLE, on_readable, error));
    return mw_watch_start(&lines->output, loop, output, 0, on_writable, error);
}

void mw_lines_cleanup(mw_lines *lines)
{
    mw_watch_stop(&lines->input);
    mw_lines_stop_output(lines);
    mw_timer_stop(&lines->backlog_report);
    mw_buf_cleanup(&lines->received);
}
