#include "text/tokenizer/probe.h"

#include "text/tokenizer/key.h"

void mw_probe_portable(const mw_vocab *vocab, mw_batch *batch, size_t first, const char *end)
{
    /* Ask for all the slots before reading any. */
    struct probe {
        mw_token_entry key;
        const mw_token_entry *slot;
    } probes[MW_BATCH];
    size_t count = batch->count;
    for (size_t i = first; i < count; i++) {
        mw_token_entry key = mw_key_of(mw_batch_piece(batch, i), end);
        probes[i] = (struct probe){key, mw_token_slot(vocab, mw_key_hash(vocab->tokens.seed, key))};
        __builtin_prefetch(probes[i].slot);
    }

    size_t misses = batch->misses;
    for (size_t i = first; i < count; i++) {
        batch->ranks[i] = probes[i].slot->rest >> MW_RANK_SHIFT;
        batch->missed[misses] = (uint16_t)i;
        misses += !mw_slot_holds(probes[i].slot, probes[i].key);
    }
    batch->misses = misses;
}
