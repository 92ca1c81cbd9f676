/* Builds a vocabulary: the table of tokens first, and with its help the table of merges. */
#include "core/base/error.h"
#include "text/tokenizer/key.h"
#include "text/tokenizer/merge.h"

#include <stdlib.h>

/* A seed fails only by rare bad luck, as when two tokens get the same hash. */
#define SEEDS 16

typedef struct builder {
    mw_vocab *vocab;
    const mw_token_list *tokens;
    uint64_t *merges; /* as their slots will hold them */
    size_t merge_count;
    uint64_t *hashes;
} builder;

static uint32_t reserve(uint32_t *size, size_t more)
{
    uint32_t offset = *size;
    *size += (uint32_t)more;
    return offset;
}

/* The header, the slots, the pilots, and last the bytes of the long tokens. */
static mw_vocab *allocate(const mw_token_list *tokens)
{
    unsigned bits = mw_perfect_bits(tokens->count);
    size_t pilots_size = (sizeof(uint16_t) << bits) / MW_SLOTS_PER_BUCKET;
    uint32_t size = sizeof(mw_vocab);
    mw_vocab_table by_bytes = {.slots = reserve(&size, sizeof(mw_token_entry) << bits)};
    mw_vocab_table by_halves = {.slots = reserve(&size, sizeof(uint64_t) << bits)};
    by_bytes.pilots = reserve(&size, pilots_size);
    by_halves.pilots = reserve(&size, pilots_size);

    size_t long_bytes = 0;
    mw_each(token, tokens)
        long_bytes += token->bytes.len > MW_SHORT_TOKEN ? token->bytes.len : 0;
    mw_vocab *vocab = calloc(1, size + long_bytes);
    if (vocab) {
        vocab->size = size;
        vocab->bits = bits;
        vocab->tokens = by_bytes;
        vocab->merges = by_halves;
    }
    return vocab;
}

static uint64_t hash_token(const builder *b, size_t i)
{
    mw_str bytes = b->tokens->items[i].bytes;
    return mw_vocab_hash(b->vocab, bytes, bytes.ptr + bytes.len);
}

static uint64_t hash_merge(const builder *b, size_t i)
{
    return (b->merges[i] & ~(uint64_t)MW_NO_RANK) * b->vocab->merges.seed;
}

/* Find a seed and pilots for a table, and leave the hashes of its keys in the builder. */
static mcpw_status solve(builder *b, mw_vocab_table *table, size_t count,
                         uint64_t (*hash)(const builder *, size_t), mcpw_error **error)
{
    uint16_t *pilots = mw_vocab_at(b->vocab, table->pilots);
    table->seed = MW_GOLDEN_RATIO;
    for (int attempt = 0; attempt < SEEDS; attempt++) {
        table->seed *= MW_GOLDEN_RATIO;
        for (size_t i = 0; i < count; i++)
            b->hashes[i] = hash(b, i);
        mw_auto(mw_arena) scratch = {0};
        if (mw_perfect_solve(&scratch, pilots, b->vocab->bits, b->hashes, count))
            return MCPW_OK;
        MW_TRY(mw_arena_status(&scratch, error));
    }
    return mw_fail(error, MCPW_ERR_LIMIT, "the tokens of this rank file do not fit a hash table");
}

static mw_token_entry store_long(mw_vocab *vocab, mw_str bytes)
{
    uint32_t offset = reserve(&vocab->size, bytes.len);
    memcpy(mw_vocab_at(vocab, offset), bytes.ptr, bytes.len);
    return (mw_token_entry){bytes.len, (uint64_t)MW_LONG_TOKEN << MW_LENGTH_SHIFT | offset};
}

static mcpw_status add_tokens(builder *b, mcpw_error **error)
{
    mw_vocab *vocab = b->vocab;
    MW_TRY(solve(b, &vocab->tokens, b->tokens->count, hash_token, error));
    mw_token_entry *slots = mw_vocab_at(vocab, vocab->tokens.slots);
    for (size_t i = 0; i < b->tokens->count; i++) {
        mw_token token = b->tokens->items[i];
        mw_token_entry slot = token.bytes.len <= MW_SHORT_TOKEN
                                  ? mw_key_of(token.bytes, token.bytes.ptr + token.bytes.len)
                                  : store_long(vocab, token.bytes);
        slot.rest |= (uint64_t)token.rank << MW_RANK_SHIFT;
        slots[mw_vocab_slot(vocab, &vocab->tokens, b->hashes[i])] = slot;
    }
    return MCPW_OK;
}

static void add_bytes(mw_vocab *vocab)
{
    for (size_t first = 0; first < 256; first++) {
        char pair[2] = {(char)first};
        vocab->byte_ranks[first] = mw_vocab_find(vocab, (mw_str){pair, 1}, pair + 2);
        for (size_t second = 0; second < 256; second++) {
            pair[1] = (char)second;
            vocab->byte_pair_ranks[first][second] =
                mw_vocab_find(vocab, (mw_str){pair, 2}, pair + 2);
        }
    }
}

static mcpw_status add_merges(builder *b, mcpw_error **error)
{
    mw_vocab *vocab = b->vocab;
    mw_auto(mw_arena) scratch = {0};
    mw_each(token, b->tokens) {
        uint32_t halves[2];
        if (mw_merge_halves(vocab, &scratch, token->bytes, halves))
            b->merges[b->merge_count++] = mw_merge_key(halves[0], halves[1]) | token->rank;
        MW_TRY(mw_arena_status(&scratch, error));
        mw_arena_reset(&scratch);
    }

    MW_TRY(solve(b, &vocab->merges, b->merge_count, hash_merge, error));
    uint64_t *slots = mw_vocab_at(vocab, vocab->merges.slots);
    memset(slots, 0xff, sizeof *slots << vocab->bits);
    for (size_t i = 0; i < b->merge_count; i++)
        slots[mw_vocab_slot(vocab, &vocab->merges, b->hashes[i])] = b->merges[i];
    return MCPW_OK;
}

mcpw_status mw_vocab_build(mw_vocab **out, const mw_token_list *tokens, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_vocab) *vocab = allocate(tokens);
    builder b = {.vocab = vocab, .tokens = tokens};
    b.merges = mw_new_array(&arena, uint64_t, tokens->count);
    b.hashes = mw_new_array(&arena, uint64_t, tokens->count);
    if (!vocab || !b.merges || !b.hashes)
        return mw_fail_memory(error);

    MW_TRY(add_tokens(&b, error));
    add_bytes(vocab);
    MW_TRY(add_merges(&b, error));
    *out = mw_take(&vocab);
    return MCPW_OK;
}
