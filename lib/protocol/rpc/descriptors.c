/* The transport over descriptors that are already open. */
#include "protocol/rpc/transport.h"

#include "core/base/error.h"
#include "core/io/lines.h"

#include <stdlib.h>

enum {
    /* Once the transport is closed, what is left is dropped if none of it is read for so long. */
    FLUSH_MS = 1000,
};

typedef struct descriptors {
    mw_transport transport;
    mcpw_loop *loop;
    mw_lines lines;
    mw_timer end;
    size_t unsent; /* when `end` was started */
} descriptors;

static void release(mw_timer *timer)
{
    descriptors *self = MW_CONTAINER(timer, descriptors, end);
    mw_lines_cleanup(&self->lines);
    mw_loop_release(self->loop);
    free(self);
}

static void release_unless_read(mw_timer *timer)
{
    descriptors *self = MW_CONTAINER(timer, descriptors, end);
    size_t before = self->unsent;
    self->unsent = mw_stream_unsent(self->lines.output);
    if (self->unsent < before && !mw_loop_context(self->loop)->cancelled)
        mw_timer_start(timer, self->loop, FLUSH_MS, release_unless_read);
    else
        release(timer);
}

static void close_transport(mw_transport *transport)
{
    descriptors *self = MW_CONTAINER(transport, descriptors, transport);
    mw_lines_discard(&self->lines);
    mw_stream_pause(self->lines.input, true);
    mw_loop_hold(self->loop);
    self->unsent = mw_stream_unsent(self->lines.output);
    if (self->unsent > 0)
        mw_timer_start(&self->end, self->loop, FLUSH_MS, release_unless_read);
    else
        mw_defer(&self->end, self->loop, release);
}

static mcpw_status send_message(mw_transport *transport, const mw_message *message,
                                mcpw_error **error)
{
    descriptors *self = MW_CONTAINER(transport, descriptors, transport);
    return mw_lines_send(&self->lines, message->bytes, error);
}

static void pause_reading(mw_transport *transport, bool is_paused)
{
    mw_stream_pause(MW_CONTAINER(transport, descriptors, transport)->lines.input, is_paused);
}

static mw_backlog backlog(const mw_transport *transport)
{
    return mw_lines_backlog(&MW_CONTAINER(transport, descriptors, transport)->lines);
}

static void on_backlog(mw_lines *lines)
{
    mw_transport_report_backlog(&MW_CONTAINER(lines, descriptors, lines)->transport);
}

static void on_line(mw_lines *lines, char *line, size_t len)
{
    mw_receiver *receiver = MW_CONTAINER(lines, descriptors, lines)->transport.receiver;
    if (!receiver->on_message(receiver, line, len, NULL))
        (void)mw_lines_send(lines,
                            MW_STR("{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,"
                                   "\"message\":\"A line was no JSON-RPC 2.0 message\"}}"),
                            NULL);
}

static void on_event(mw_lines *lines, mw_lines_event event)
{
    descriptors *self = MW_CONTAINER(lines, descriptors, lines);
    mw_receiver *receiver = self->transport.receiver;
    mw_auto(mcpw_error) *cause = NULL;
    if (!receiver && !mw_lines_is_sending(lines))
        mw_defer(&self->end, self->loop, release);
    if (!receiver || event == MW_LINES_OUTPUT_SENT)
        return;
    if (event == MW_LINES_INPUT_ENDED && receiver->on_hang_up) {
        receiver->on_hang_up(receiver);
        return;
    }
    if (event == MW_LINES_TOO_LONG)
        (void)mw_fail_too_large(&cause, "a message", lines->limit);
    const mcpw_error *fixed =
        event == MW_LINES_NO_MEMORY ? &mw_no_memory : &mw_closed_by_other_side;
    receiver->on_failure(receiver, NULL, cause ? cause : fixed, MW_FAILURE_FINAL);
}

/* Takes both streams, also on failure. */
static mcpw_status open_on(mw_transport **out, mcpw_loop *loop, mw_lines lines, mcpw_error **error)
{
    static const mw_transport_ops ops = {
        .send = send_message, .close = close_transport, .pause = pause_reading, .backlog = backlog};
    static const mw_lines_handlers handlers = {on_line, on_event, on_backlog};
    descriptors *self = calloc(1, sizeof *self);
    if (!self) {
        mw_lines_cleanup(&lines);
        return mw_fail_memory(error);
    }
    *self =
        (descriptors){{.ops = &ops, .kind = MCPW_TRANSPORT_STDIO}, .loop = loop, .lines = lines};
    mw_lines_start(&self->lines, loop, &handlers);
    *out = &self->transport;
    return MCPW_OK;
}

mcpw_status mw_stream_transport_open(mw_transport **out, mcpw_loop *loop, mw_stream *stream,
                                     mcpw_error **error)
{
    return open_on(out, loop, (mw_lines){.input = stream, .output = stream}, error);
}

mcpw_status mw_descriptors_open(mw_transport **out, mcpw_loop *loop, int input, int output,
                                mcpw_error **error)
{
    mw_auto(mw_stream) *reading = NULL;
    mw_stream *writing = NULL;
    MW_TRY(mw_stream_borrow(&reading, loop, input, "input", error));
    MW_TRY(mw_stream_borrow(&writing, loop, output, "output", error));
    return open_on(out, loop, (mw_lines){.input = mw_take(&reading), .output = writing}, error);
}
