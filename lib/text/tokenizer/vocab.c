/* Finds tokens by their bytes. They can be in only one slot, so no look-up loops. */
#include "text/tokenizer/key.h"

static uint64_t absorb(uint64_t hash, const char *word)
{
    return ((hash ^ hash >> 32) * MW_GOLDEN_RATIO ^ mw_load64(word)) * MW_GOLDEN_RATIO;
}

static uint64_t long_hash(uint64_t seed, mw_str bytes)
{
    uint64_t hash = seed + bytes.len;
    const char *last = bytes.ptr + bytes.len - sizeof hash;
    for (const char *word = bytes.ptr; word < last; word += sizeof hash)
        hash = absorb(hash, word);
    return absorb(hash, last);
}

uint64_t mw_vocab_hash(const mw_vocab *vocab, mw_str bytes, const char *end)
{
    return bytes.len <= MW_SHORT_TOKEN ? mw_key_hash(vocab->tokens.seed, mw_key_of(bytes, end))
                                       : long_hash(vocab->tokens.seed, bytes);
}

uint32_t mw_vocab_find(const mw_vocab *vocab, mw_str bytes, const char *end)
{
    if (bytes.len <= MW_SHORT_TOKEN) {
        mw_token_entry key = mw_key_of(bytes, end);
        const mw_token_entry *slot = mw_token_slot(vocab, mw_key_hash(vocab->tokens.seed, key));
        /* No branch: when merging, it would be mispredicted half the time. */
        return (uint32_t)(slot->rest >> MW_RANK_SHIFT | -(uint64_t)!mw_slot_holds(slot, key)) &
               MW_NO_RANK;
    }
    const mw_token_entry *slot = mw_token_slot(vocab, long_hash(vocab->tokens.seed, bytes));
    bool same = slot->head == bytes.len &&
                (uint8_t)(slot->rest >> MW_LENGTH_SHIFT) == MW_LONG_TOKEN &&
                memcmp(mw_vocab_at(vocab, (uint32_t)slot->rest), bytes.ptr, bytes.len) == 0;
    return same ? slot->rest >> MW_RANK_SHIFT : MW_NO_RANK;
}
