/* The framing of MCP's stdio transport. Each byte is searched once and moved at most once. */
#include "core/io/lines.h"

#include "core/base/error.h"

enum {
    HIGH_WATER_BYTES = 4 * 1024 * 1024,
};

void mw_lines_discard(mw_lines *lines)
{
    lines->is_discarding = true;
    if (lines->input)
        mw_stream_discard_input(lines->input);
}

static void give_up_input(mw_lines *lines, mw_lines_event reason)
{
    mw_lines_discard(lines);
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

static void deliver_whole_lines(mw_lines *lines)
{
    mw_buf *buf = mw_stream_received(lines->input);
    char *start = buf->data;
    char *end = buf->data + buf->len;
    for (char *at = start + lines->searched;
         !lines->is_discarding && (at = memchr(at, '\n', (size_t)(end - at))); start = ++at)
        deliver(lines, start, (size_t)(at - start));
    if (lines->is_discarding)
        return;
    mw_stream_consume(lines->input, (size_t)(start - buf->data));
    lines->searched = buf->len;
    if (buf->len > lines->limit)
        give_up_input(lines, MW_LINES_TOO_LONG);
}

static void end_input(mw_lines *lines)
{
    mw_buf *last = mw_stream_received(lines->input);
    if (!lines->is_discarding && last->len > 0)
        deliver(lines, last->data, last->len);
    lines->handlers->on_event(lines, MW_LINES_INPUT_ENDED);
}

static void report_backlog(mw_timer *timer)
{
    mw_lines *lines = MW_CONTAINER(timer, mw_lines, backlog_report);
    lines->handlers->on_backlog(lines);
}

static void measure_backlog(mw_lines *lines)
{
    size_t mark = MW_MIN(HIGH_WATER_BYTES, lines->limit / 2);
    bool is_behind = mw_stream_unsent(lines->output) > (lines->is_behind ? mark / 2 : mark);
    if (is_behind != lines->is_behind)
        mw_defer(&lines->backlog_report, lines->loop, report_backlog);
    lines->is_behind = is_behind;
}

static void on_stream_event(void *data, mw_stream_event event)
{
    mw_lines *lines = data;
    measure_backlog(lines);
    if (event == MW_STREAM_READ)
        deliver_whole_lines(lines);
    else if (event == MW_STREAM_NO_MEMORY)
        give_up_input(lines, MW_LINES_NO_MEMORY);
    else if (event == MW_STREAM_INPUT_ENDED)
        end_input(lines);
    else if (event == MW_STREAM_OUTPUT_ENDED)
        lines->handlers->on_event(lines, MW_LINES_OUTPUT_ENDED);
    else if (!mw_lines_is_sending(lines))
        lines->handlers->on_event(lines, MW_LINES_OUTPUT_SENT);
}

static void replace_with_space(char *start, const char *end, char unwanted)
{
    while ((start = memchr(start, unwanted, (size_t)(end - start))))
        *start = ' ';
}

mcpw_status mw_lines_send(mw_lines *lines, mw_str json, mcpw_error **error)
{
    if (!lines->output)
        return MCPW_OK;
    if (mw_stream_unsent(lines->output) > lines->limit)
        return mw_fail(error, MCPW_ERR_LIMIT,
                       "the other side has left more than the limit of %zu bytes unread",
                       lines->limit);
    char *line = mw_stream_reserve(lines->output, json.len + 1);
    if (!line)
        return mw_fail_memory(error);
    memcpy(line, json.ptr, json.len);
    /* In valid JSON a line break can only stand between tokens. */
    replace_with_space(line, line + json.len, '\n');
    replace_with_space(line, line + json.len, '\r');
    line[json.len] = '\n';
    mw_stream_commit(lines->output, json.len + 1);
    measure_backlog(lines);
    return MCPW_OK;
}

void mw_lines_start(mw_lines *lines, mcpw_loop *loop, const mw_lines_handlers *handlers)
{
    lines->loop = loop;
    lines->handlers = handlers;
    lines->limit = mw_loop_context(loop)->max_message_bytes;
    mw_stream_set_handler(lines->input, on_stream_event, lines);
    mw_stream_set_handler(lines->output, on_stream_event, lines);
    mw_stream_pause(lines->input, false);
}

void mw_lines_close_output(mw_lines *lines)
{
    if (lines->output != lines->input)
        mw_stream_close(lines->output);
    lines->output = NULL;
    measure_backlog(lines);
}

void mw_lines_cleanup(mw_lines *lines)
{
    mw_lines_discard(lines);
    /* Two borrowed descriptors may share their flags, so the one borrowed last goes back first. */
    mw_lines_close_output(lines);
    mw_stream_close(mw_take(&lines->input));
    mw_timer_stop(&lines->backlog_report);
}
