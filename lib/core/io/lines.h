/* One message a line, over a pair of descriptors: pipes to a child, a socket, or our own stdio. */
#pragma once

#include "core/base/buf.h"
#include "protocol/rpc/transport.h"

typedef struct mw_lines mw_lines;

typedef enum mw_lines_event {
    MW_LINES_INPUT_ENDED,
    MW_LINES_OUTPUT_ENDED, /* nobody reads any more; what is sent from now on is dropped */
    MW_LINES_OUTPUT_SENT,  /* all that was waiting has been written */
    /* After these two, input is read and dropped. */
    MW_LINES_TOO_LONG,
    MW_LINES_NO_MEMORY,
} mw_lines_event;

/* All are called only from the loop or mw_lines_read(), and must not free the `mw_lines`. */
typedef struct mw_lines_handlers {
    /* A line that is not blank, without its line end. It may be overwritten. */
    void (*on_line)(mw_lines *lines, char *line, size_t len);
    void (*on_event)(mw_lines *lines, mw_lines_event event);
    void (*on_backlog)(mw_lines *lines);
} mw_lines_handlers;

/* Starts as {0}. */
struct mw_lines {
    const mw_lines_handlers *handlers;
    mw_watch input;
    mw_watch output;
    mw_buf received; /* the start of a line */
    mw_buf queued;
    size_t sent;      /* of `queued` */
    uint64_t written; /* in all */
    size_t limit;
    bool is_behind; /* from passing the high-water mark until half of that is left */
    mw_timer backlog_report;
    bool discarding; /* set it to drop all further input */
};

/* Borrows the descriptors, which mw_stream_prepare() has seen. They may be the same. */
mcpw_status mw_lines_start(mw_lines *lines, mcpw_loop *loop, int input, int output,
                           const mw_lines_handlers *handlers, mcpw_error **error);
void mw_lines_cleanup(mw_lines *lines);

/* Write JSON as one line: at once if there is room, else from the loop. */
mcpw_status mw_lines_send(mw_lines *lines, mw_str json, mcpw_error **error);
/* Handle the input that has arrived, without waiting for the loop to notice it. */
void mw_lines_read(mw_lines *lines);
/* Stop using the output descriptor, so that it may be closed. */
void mw_lines_stop_output(mw_lines *lines);

static inline bool mw_lines_is_sending(const mw_lines *lines)
{
    return lines->sent < lines->queued.len;
}

static inline mw_backlog mw_lines_backlog(const mw_lines *lines)
{
    if (lines->is_behind)
        return MW_BACKLOG_HIGH;
    return mw_lines_is_sending(lines) ? MW_BACKLOG_SOME : MW_BACKLOG_NONE;
}

static inline void mw_lines_pause(mw_lines *lines, bool is_paused)
{
    lines->input.events = is_paused ? 0 : MW_READABLE;
}

static inline bool mw_lines_is_reading(const mw_lines *lines)
{
    return lines->input.loop != NULL;
}
