/* How bytes become the key of a slot, and its hash. */
#pragma once

#include "text/tokenizer/vocab.h"

static inline uint64_t mw_load64(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint32_t mw_load32(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/*
 * The slot of a short token, with a rank of 0. Reads MW_SHORT_TOKEN bytes and masks the excess, so
 * as not to branch on the length. Bytes that are too long get a length that no slot has.
 */
static inline mw_token_entry mw_key_read(const char *bytes, size_t len)
{
    static const int8_t ones[2 * MW_SHORT_TOKEN + 1] = {-1, -1, -1, -1, -1, -1, -1,
                                                        -1, -1, -1, -1, -1, -1};
    len = MW_MIN(len, MW_SHORT_TOKEN + 1);
    const int8_t *mask = ones + MW_SHORT_TOKEN + 1 - len;
    uint32_t tail = mw_load32(bytes + 8) & mw_load32(mask + 8);
    return (mw_token_entry){mw_load64(bytes) & mw_load64(mask),
                            (uint64_t)len << MW_LENGTH_SHIFT | tail};
}

/* The same for bytes of a text, without reading past its `end`. */
static inline mw_token_entry mw_key_of(mw_str bytes, const char *end)
{
    if (end - bytes.ptr >= MW_SHORT_TOKEN)
        return mw_key_read(bytes.ptr, bytes.len);
    char padded[MW_SHORT_TOKEN] = {0};
    return mw_key_read(memcpy(padded, bytes.ptr, bytes.len), bytes.len);
}

static inline uint64_t mw_key_hash(uint64_t seed, mw_token_entry key)
{
    return key.head * MW_GOLDEN_RATIO + key.rest * seed;
}

static inline const mw_token_entry *mw_token_slot(const mw_vocab *vocab, uint64_t hash)
{
    const mw_token_entry *slots = mw_vocab_at(vocab, vocab->tokens.slots);
    return &slots[mw_vocab_slot(vocab, &vocab->tokens, hash)];
}

/* Whether `slot` holds this key, whatever its rank. */
static inline bool mw_slot_holds(const mw_token_entry *slot, mw_token_entry key)
{
    return ((slot->head ^ key.head) | (slot->rest ^ key.rest) << (64 - MW_RANK_SHIFT)) == 0;
}
