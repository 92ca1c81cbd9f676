/*
 * A vocabulary: perfect hash tables from the bytes of a token, and from the two tokens that merge
 * into it, to its rank. It is one block without pointers, so the same bytes serve in the heap and
 * in the library's read-only data.
 */
#pragma once

#include "text/tokenizer/perfect_hash.h"
#include "text/tokenizer/rank_file.h"

/* Ids are copied in blocks of this size, so an array of ids needs as many spare items. */
#define MW_SPARE_IDS 16

/* The longest token that fits in its slot. */
#define MW_SHORT_TOKEN 12
/* The slot of a longer token has this in place of its length. */
#define MW_LONG_TOKEN 0xffU
#define MW_LENGTH_SHIFT 32
#define MW_RANK_SHIFT 40

/*
 * A short token: `head` is its bytes 0 to 7 and the tail its bytes 8 to 11, padded with zeros.
 * A long one: `head` is its length, and the tail is where in the vocabulary its bytes are.
 */
typedef struct mw_token_entry {
    uint64_t head;
    uint64_t rest; /* from the top: rank, length, tail; 0 in an empty slot */
} mw_token_entry;

typedef struct mw_vocab_table {
    uint64_t seed;   /* odd */
    uint32_t slots;  /* offset in the vocabulary */
    uint32_t pilots; /* likewise */
} mw_vocab_table;

typedef struct mw_vocab {
    _Alignas(16) uint32_t size; /* of the whole block */
    uint32_t bits;              /* each table has 2^bits slots */
    mw_vocab_table tokens;      /* of mw_token_entry */
    mw_vocab_table merges;      /* of mw_merge_key() | rank; all ones in an empty slot */
    /* Where merging starts. */
    uint32_t byte_ranks[256];
    uint32_t byte_pair_ranks[256][256];
} mw_vocab;

/* The built-in vocabularies, as generate.c wrote them. */
extern const char mw_cl100k_base[];
extern const char mw_o200k_base[];

MW_DEFINE_AUTO(mw_vocab, mcpw_free)

/* Release `*out` with mcpw_free(). */
mcpw_status mw_vocab_build(mw_vocab **out, const mw_token_list *tokens, mcpw_error **error);

static inline void *mw_vocab_at(const mw_vocab *vocab, uint32_t offset)
{
    return (char *)vocab + offset;
}

static inline size_t mw_vocab_slot(const mw_vocab *vocab, const mw_vocab_table *table,
                                   uint64_t hash)
{
    return mw_perfect_slot(mw_vocab_at(vocab, table->pilots), vocab->bits, hash);
}

/* The next two take non-empty bytes, and may read on to `end`, which makes them faster. */
uint64_t mw_vocab_hash(const mw_vocab *vocab, mw_str bytes, const char *end);
/* The rank of a token, or MW_NO_RANK. */
uint32_t mw_vocab_find(const mw_vocab *vocab, mw_str bytes, const char *end);

static inline uint64_t mw_merge_key(uint64_t left, uint64_t right)
{
    return (left << MW_RANK_BITS | right) << MW_RANK_BITS;
}

/* The only slot that can hold this merge. `*slot ^ key` is its rank, or too large to be one. */
static inline const uint64_t *mw_merge_slot(const mw_vocab *vocab, uint64_t key)
{
    const uint64_t *slots = mw_vocab_at(vocab, vocab->merges.slots);
    return &slots[mw_vocab_slot(vocab, &vocab->merges, key * vocab->merges.seed)];
}
