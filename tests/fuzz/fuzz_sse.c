/* However an event stream is cut into chunks, it has the same events. */
#include "fuzz/fuzz.h"
#include "protocol/rpc/sse.h"

static void note(mw_buf *log, mw_str text)
{
    mw_buf_printf(log, "%zu:", text.len);
    mw_buf_add(log, text);
}

/* Log all that a reader can see. Chunks have up to `most` bytes; with 0, there is only one. */
static void read_stream(mw_buf *log, mw_str stream, size_t most, size_t limit)
{
    mw_auto(mw_sse) sse = {.limit = limit};
    mcpw_status status = MCPW_OK;
    for (uint64_t state = stream.len; status == MCPW_OK && stream.len > 0;) {
        size_t len = most ? 1 + fuzz_random_below(&state, most) : stream.len;
        mw_str chunk = {stream.ptr, MW_MIN(len, stream.len)};
        stream = mw_str_skip(stream, chunk.len);
        mw_sse_event event;
        while ((status = mw_sse_next(&sse, &chunk, &event, NULL)) == MCPW_OK && event.data) {
            require(event.data[event.len] == '\0' && event.len <= limit);
            note(log, event.type);
            note(log, (mw_str){event.data, event.len});
            note(log, mw_buf_str(&sse.id));
        }
        require(status != MCPW_OK || chunk.len == 0);
    }
    note(log, mw_buf_str(&sse.id));
    mw_buf_printf(log, "retry %u, status %d", sse.retry_ms, status);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const size_t limits[] = {64, SIZE_MAX}, chunks[] = {1, 4, 100};
    for (size_t i = 0; i < MW_COUNT(limits); i++) {
        mw_auto(mw_buf) whole = {0};
        read_stream(&whole, fuzz_text(data, size), 0, limits[i]);
        for (size_t j = 0; j < MW_COUNT(chunks); j++) {
            mw_auto(mw_buf) cut = {0};
            read_stream(&cut, fuzz_text(data, size), chunks[j], limits[i]);
            require(mw_str_equal(mw_buf_str(&whole), mw_buf_str(&cut)));
        }
    }
    return 0;
}
