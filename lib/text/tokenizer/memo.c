#include "text/tokenizer/memo.h"

#include "text/tokenizer/key.h"

void mw_memo_init(mw_memo *memo, const mw_vocab *vocab, const char *end)
{
    memo->vocab = vocab;
    memo->end = end;
    mw_memo_clear(memo);
}

void mw_memo_clear(mw_memo *memo)
{
    memset(memo->index, 0, sizeof memo->index);
    memo->keys[0] = (mw_token_entry){0};
    memo->piece_count = memo->merged_count = 1;
    memo->id_count = 0;
}

static bool has_at(const mw_memo *memo, size_t place, mw_str piece, mw_token_entry key)
{
    const mw_merge *known = &memo->pieces[place];
    bool alike = mw_slot_holds(&memo->keys[place], key);
    if (piece.len <= MW_SHORT_TOKEN)
        return alike;
    return alike && mw_str_equal((mw_str){known->bytes, known->len}, piece);
}

/* A piece that has lost its place in the index to another is only merged once more. */
static uint16_t note(mw_memo *memo, mw_str piece)
{
    mw_token_entry key = mw_key_of(piece, memo->end);
    uint64_t hash = mw_key_hash(memo->vocab->tokens.seed, key) + piece.len * MW_GOLDEN_RATIO;
    uint16_t *last = &memo->index[hash >> (64 - MW_MEMO_INDEX_BITS)];
    size_t known = *last, next = memo->piece_count;
    size_t is_new = !has_at(memo, known, piece, key);

    /* The entry is made in any case and kept if it is new: a branch would often be mispredicted. */
    memo->keys[next] = key;
    memo->uses[next] = 0;
    memo->pieces[next] = (mw_merge){piece.ptr, memo->ids + memo->id_count, (uint32_t)piece.len, 0};
    memo->piece_count += is_new;
    memo->id_count += is_new * piece.len;
    size_t place = known + is_new * (next - known);
    memo->uses[place]++;
    return *last = (uint16_t)place;
}

size_t mw_memo_note(mw_memo *memo, const mw_batch *batch, size_t first, uint16_t *places)
{
    size_t i = first;
    for (; i < batch->misses && !mw_memo_is_full(memo); i++) {
        mw_str piece = mw_batch_piece(batch, batch->missed[i]);
        places[i] = piece.len > MW_SHORT_PIECE ? 0 : note(memo, piece);
    }
    return i;
}

void mw_memo_merge(mw_memo *memo)
{
    mw_merge *pieces = memo->pieces + memo->merged_count;
    size_t count = memo->piece_count - memo->merged_count;
    for (mw_merge *p = pieces; p < pieces + count; p++) {
        /* mw_probe() knows only the short tokens. */
        if (p->len > MW_SHORT_TOKEN) {
            p->ids[0] = mw_vocab_find(memo->vocab, (mw_str){p->bytes, p->len}, memo->end);
            p->count = p->ids[0] != MW_NO_RANK;
        }
    }
    mw_merge_short(memo->vocab, pieces, count);
    memo->merged_count = memo->piece_count;
}

uint64_t mw_memo_count(mw_memo *memo)
{
    mw_memo_merge(memo);
    uint64_t tokens = 0;
    for (size_t i = 1; i < memo->piece_count; i++)
        tokens += (uint64_t)memo->uses[i] * memo->pieces[i].count;
    return tokens;
}
