/* One message a line, over a pair of streams: pipes to a child, a socket, or our own stdio. */
#pragma once

#include "core/io/stream.h"

typedef struct mw_lines mw_lines;

/* How much of what was sent the other side has yet to take. */
typedef enum mw_backlog {
    MW_BACKLOG_NONE,
    MW_BACKLOG_SOME,
    MW_BACKLOG_HIGH, /* the sender should pause */
} mw_backlog;

typedef enum mw_lines_event {
    MW_LINES_INPUT_ENDED,
    MW_LINES_OUTPUT_ENDED, /* nobody reads any more; what is sent from now on is dropped */
    MW_LINES_OUTPUT_SENT,  /* all that was waiting has been written */
    /* After these two, input is read and dropped. */
    MW_LINES_TOO_LONG,
    MW_LINES_NO_MEMORY,
} mw_lines_event;

/* These are called only from the loop or mw_stream_read_now(), and must not free the `mw_lines`. */
typedef struct mw_lines_handlers {
    /* Gets a line that is not blank, without its line end, and may overwrite it. */
    void (*on_line)(mw_lines *lines, char *line, size_t len);
    void (*on_event)(mw_lines *lines, mw_lines_event event);
    /* The backlog has become high, or is no longer high. */
    void (*on_backlog)(mw_lines *lines);
} mw_lines_handlers;

/* The owner starts with {0}, and opens `input` and `output`, which may be the same stream. */
struct mw_lines {
    mw_stream *input;
    mw_stream *output;
    mcpw_loop *loop;
    const mw_lines_handlers *handlers;
    size_t searched; /* so many received bytes are known to hold no line end */
    size_t limit;
    bool is_behind; /* from passing the high-water mark until half of that is left */
    bool is_discarding;
    mw_timer backlog_report;
};

void mw_lines_start(mw_lines *lines, mcpw_loop *loop, const mw_lines_handlers *handlers);
/* Closes both streams. */
void mw_lines_cleanup(mw_lines *lines);

/* Write JSON as one line: at once if there is room, else from the loop. */
mcpw_status mw_lines_send(mw_lines *lines, mw_str json, mcpw_error **error);
/* Drop all further input, including the lines that were already read. */
void mw_lines_discard(mw_lines *lines);
/* Close the output, unless it is also the input, and drop what is unsent. */
void mw_lines_close_output(mw_lines *lines);

static inline bool mw_lines_is_sending(const mw_lines *lines)
{
    return mw_stream_unsent(lines->output) > 0;
}

static inline mw_backlog mw_lines_backlog(const mw_lines *lines)
{
    if (lines->is_behind)
        return MW_BACKLOG_HIGH;
    return mw_lines_is_sending(lines) ? MW_BACKLOG_SOME : MW_BACKLOG_NONE;
}
