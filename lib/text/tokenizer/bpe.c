/*
 * Encodes text in batches: split off a thousand pieces, look them all up, and merge the few that
 * are not a token. All state is on the stack, too large to zero, and ends with the call.
 */
#include "text/tokenizer/bpe.h"

#include "text/tokenizer/memo.h"

static bool next_batch(const mw_bpe *bpe, mw_str *rest, mw_batch *batch)
{
    if (rest->len == 0)
        return false;
    batch->count = mw_split_pieces(bpe->pattern, rest, batch->cuts, MW_BATCH);
    mw_probe(bpe->vocab, batch, rest->ptr + rest->len);
    return true;
}

/* A piece that is too long for the memo. */
static mcpw_status send_long(const mw_vocab *vocab, mw_str piece, mcpw_token_sink sink,
                             void *sink_data)
{
    uint32_t rank = mw_vocab_find(vocab, piece, piece.ptr + piece.len);
    return rank != MW_NO_RANK ? sink(sink_data, &rank, 1)
                              : mw_merge_long(vocab, piece, sink, sink_data);
}

static mcpw_status add_count(void *total, MW_UNUSED const uint32_t *ids, size_t count)
{
    *(uint64_t *)total += count;
    return MCPW_OK;
}

/* Counting needs no order, so pieces wait in the memo until it is full. */
static mcpw_status count_batch(mw_memo *memo, const mw_batch *batch, uint64_t *tokens)
{
    *tokens += batch->count - batch->misses;
    uint16_t places[MW_BATCH];
    for (size_t noted = 0; (noted = mw_memo_note(memo, batch, noted, places)) < batch->misses;) {
        *tokens += mw_memo_count(memo);
        mw_memo_clear(memo);
    }
    for (size_t i = 0; i < batch->misses; i++)
        if (places[i] == 0)
            MW_TRY(
                send_long(memo->vocab, mw_batch_piece(batch, batch->missed[i]), add_count, tokens));
    return MCPW_OK;
}

mcpw_status mw_bpe_count(void *self, const char *text, size_t len, uint64_t *tokens)
{
    const mw_bpe *bpe = self;
    mw_memo memo;
    mw_memo_init(&memo, bpe->vocab, text + len);
    mw_batch batch;
    *tokens = 0;
    for (mw_str rest = {text, len}; next_batch(bpe, &rest, &batch);)
        MW_TRY(count_batch(&memo, &batch, tokens));
    *tokens += mw_memo_count(&memo);
    return MCPW_OK;
}

/* Ids are gathered, as a call of the sink for each few costs more than finding them. */
typedef struct encoder {
    mcpw_token_sink sink;
    void *sink_data;
    mw_memo memo;
    mw_batch batch;
    size_t sent; /* how many pieces of the batch are done */
    size_t id_count;
    uint32_t ids[MW_BATCH + MW_SPARE_IDS];
} encoder;

static mcpw_status flush(encoder *e)
{
    size_t count = e->id_count;
    e->id_count = 0;
    return e->sink(e->sink_data, e->ids, count);
}

/* Copies in whole steps, since a copy of the exact size would branch on it. */
static inline mcpw_status send(encoder *e, const uint32_t *ids, size_t count)
{
    if (e->id_count + count > MW_BATCH)
        MW_TRY(flush(e));
    uint32_t *to = e->ids + e->id_count;
    e->id_count += count;
    size_t copied = 0;
    do
        memcpy(to + copied, ids + copied, MW_SPARE_IDS * sizeof *ids);
    while ((copied += MW_SPARE_IDS) < count);
    return MCPW_OK;
}

/* Send the pieces before `stop` that are a token each. */
static inline mcpw_status send_until(encoder *e, size_t stop)
{
    size_t first = e->sent;
    e->sent = stop + 1;
    return send(e, e->batch.ranks + first, stop - first);
}

static mcpw_status send_missed(encoder *e, size_t number, size_t place)
{
    MW_TRY(send_until(e, number));
    if (place)
        return send(e, e->memo.pieces[place].ids, e->memo.pieces[place].count);
    MW_TRY(flush(e));
    return send_long(e->memo.vocab, mw_batch_piece(&e->batch, number), e->sink, e->sink_data);
}

static mcpw_status send_batch(encoder *e)
{
    mw_memo *memo = &e->memo;
    const mw_batch *batch = &e->batch;
    e->sent = 0;
    uint16_t places[MW_BATCH];
    for (size_t i = 0; i < batch->misses;) {
        if (mw_memo_is_full(memo))
            mw_memo_clear(memo);
        size_t noted = mw_memo_note(memo, batch, i, places);
        mw_memo_merge(memo);
        for (; i < noted; i++)
            MW_TRY(send_missed(e, batch->missed[i], places[i]));
    }
    return send_until(e, batch->count);
}

mcpw_status mw_bpe_encode(void *self, const char *text, size_t len, mcpw_token_sink sink,
                          void *sink_data)
{
    const mw_bpe *bpe = self;
    encoder e;
    e.id_count = 0;
    e.sink = sink;
    e.sink_data = sink_data;
    mw_memo_init(&e.memo, bpe->vocab, text + len);
    for (mw_str rest = {text, len}; next_batch(bpe, &rest, &e.batch);)
        MW_TRY(send_batch(&e));
    return flush(&e);
}
