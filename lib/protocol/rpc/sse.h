/* Server-sent events, parsed as they arrive. */
#pragma once

#include "core/base/buf.h"

#define MW_SSE_TYPE "text/event-stream"

/* Starts as {0}, with `limit` set. */
typedef struct mw_sse {
    size_t limit; /* of one event */
    mw_buf line;
    mw_buf type;
    mw_buf data;
    mw_buf next_id;
    mw_buf id;         /* of the last complete event */
    uint32_t retry_ms; /* 0 unless the server has named a delay */
    bool has_begun;
    bool after_cr;
    bool has_event;
} mw_sse;

typedef struct mw_sse_event {
    mw_str type;
    char *data; /* ends in NUL, and may be overwritten */
    size_t len;
} mw_sse_event;

void mw_sse_cleanup(mw_sse *sse);
/* Prepare for the stream's next connection: keep only `limit`, `id` and `retry_ms`. */
void mw_sse_reconnect(mw_sse *sse);

/*
 * Take bytes off `input` up to the end of the next event that has data. The event is valid until
 * the next call. Its `data` is NULL once `input` is used up, and after a failure.
 */
mcpw_status mw_sse_next(mw_sse *sse, mw_str *input, mw_sse_event *event, mcpw_error **error);
