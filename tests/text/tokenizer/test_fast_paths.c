/* On seeded random text, the batched encoder agrees with splitting and merging piece by piece. */
#include "support/scratch.h"

#include "core/base/unicode.h"
#include "text/tokenizer/bpe.h"
#include "text/tokenizer/merge.h"
#include "text/tokenizer/probe.h"

#include <stdlib.h>
#include <utf8proc.h>

static size_t random_below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

/* A few fragments in random order, so that rare neighbours meet often. */
static void add_random_text(mw_buf *text, uint64_t *state)
{
    static const char *const fragments[] = {
        " ",    " ",        "    ",     "\t",   "\v", "\n",       "\r\n", "/", "-",
        "\":",  "'",        "'s",       "'L",   "l",  "ve",       "e",    "A", "HTTP",
        " the", "ing",      "qz",       "_",    "1",  "42",       "\x1c", "é", "中",
        "の",   "\xcc\x81", "\xc2\xa0", "\xff", "😀",  "\xe2\x82", "ſ",
    };
    const char *chosen[8];
    size_t kinds = 1 + random_below(state, MW_COUNT(chosen));
    for (size_t i = 0; i < kinds; i++)
        chosen[i] = fragments[random_below(state, MW_COUNT(fragments))];
    size_t most = random_below(state, 50) == 0 ? 3000 : 100;
    for (size_t left = 1 + random_below(state, most); left > 0; left--)
        mw_buf_puts(text, chosen[random_below(state, kinds)]);
}

static mcpw_status collect(void *buf, const uint32_t *ids, size_t count)
{
    mw_buf_add(buf, (mw_str){(const char *)ids, count * sizeof *ids});
    return MCPW_OK;
}

typedef size_t splitter(mw_pattern pattern, mw_str *rest, const char **cuts, size_t room);

static void assert_same_pieces(splitter *split, mw_pattern pattern, mw_str text)
{
    const char *cuts[MW_WINDOW + 1];
    for (mw_str rest = text; rest.len > 0;) {
        size_t count = split(pattern, &rest, cuts, MW_WINDOW);
        for (size_t i = 0; i < count; i++) {
            text = mw_str_skip(text, mw_split_piece(pattern, text));
            assert_ptr_equal(cuts[i + 1], text.ptr);
        }
    }
}

static void assert_finds_short_tokens(const mw_vocab *vocab, const mw_batch *batch)
{
    size_t misses = 0;
    for (size_t i = 0; i < batch->count; i++) {
        mw_str piece = mw_batch_piece(batch, i);
        uint32_t rank = mw_vocab_find(vocab, piece, piece.ptr + piece.len);
        if (rank == MW_NO_RANK || piece.len > MW_SHORT_TOKEN)
            assert_int_equal(batch->missed[misses++], i);
        else
            assert_int_equal(batch->ranks[i], rank);
    }
    assert_int_equal(batch->misses, misses);
}

static void assert_same_ranks(const mw_bpe *bpe, mw_str text)
{
    const char *end = text.ptr + text.len;
    mw_batch chosen = {0};
    chosen.count = mw_split_pieces(bpe->pattern, &text, chosen.cuts, MW_BATCH);
    mw_batch portable = chosen;
    mw_probe(bpe->vocab, &chosen, end);
    assert_finds_short_tokens(bpe->vocab, &chosen);
    mw_probe_portable(bpe->vocab, &portable, 0, end);
    assert_finds_short_tokens(bpe->vocab, &portable);
}

static void assert_same_ids(mw_bpe *bpe, mw_str text)
{
    mw_auto(mw_buf) batched = {0};
    assert_ok(mw_bpe_encode(bpe, text.ptr, text.len, collect, &batched));
    uint64_t tokens;
    assert_ok(mw_bpe_count(bpe, text.ptr, text.len, &tokens));
    assert_int_equal(tokens * sizeof(uint32_t), batched.len);

    mw_auto(mw_buf) plain = {0};
    while (text.len > 0) {
        mw_str piece = {text.ptr, mw_split_piece(bpe->pattern, text)};
        assert_ok(mw_merge_long(bpe->vocab, piece, collect, &plain));
        text = mw_str_skip(text, piece.len);
    }
    assert_int_equal(batched.len, plain.len);
    assert_memory_equal(batched.data, plain.data, plain.len);
}

/* A text as one piece, in both forms of mw_merge_short(). */
static void assert_same_merges(const mw_vocab *vocab, mw_str text)
{
    text.len = MW_MIN(text.len, MW_SHORT_PIECE);
    mw_auto(mw_buf) plain = {0};
    assert_ok(mw_merge_long(vocab, text, collect, &plain));
    void (*const forms[])(const mw_vocab *, mw_merge *, size_t) = {mw_merge_short,
                                                                   mw_merge_short_portable};
    for (size_t i = 0; i < MW_COUNT(forms); i++) {
        uint32_t ids[MW_SHORT_PIECE];
        mw_merge merge = {text.ptr, ids, (uint32_t)text.len, 0};
        forms[i](vocab, &merge, 1);
        assert_int_equal(merge.count * sizeof *ids, plain.len);
        assert_memory_equal(ids, plain.data, plain.len);
    }
}

static void compare(const char *vocab, mw_pattern pattern)
{
    mw_bpe bpe = {(const mw_vocab *)vocab, pattern};
    uint64_t state = 1;
    for (int round = 0; round < 5000; round++) {
        mw_auto(mw_buf) text = {0};
        add_random_text(&text, &state);
        /* With nothing behind it, so that a sanitizer sees any read past its end. */
        mw_auto(char) *exact = malloc(text.len);
        assert_non_null(exact);
        memcpy(exact, text.data, text.len);
        assert_same_pieces(mw_split_pieces, pattern, (mw_str){exact, text.len});
        assert_same_pieces(mw_split_pieces_portable, pattern, (mw_str){exact, text.len});
        assert_same_ranks(&bpe, (mw_str){exact, text.len});
        assert_same_merges(bpe.vocab, (mw_str){exact, text.len});
        assert_same_ids(&bpe, (mw_str){exact, text.len});
    }
}

static void cl100k_base(MW_UNUSED void **state)
{
    compare(mw_cl100k_base, MW_PATTERN_CL100K);
}

static void o200k_base(MW_UNUSED void **state)
{
    compare(mw_o200k_base, MW_PATTERN_O200K);
}

/* Enough different words to fill the memo often: short ones by their number, long ones by size. */
static void more_words_than_the_memo_holds(MW_UNUSED void **unused)
{
    mw_bpe bpe = {(const mw_vocab *)mw_o200k_base, MW_PATTERN_O200K};
    uint64_t state = 1;
    for (size_t longest = 5; longest < 2 * MW_SHORT_PIECE; longest *= 2) {
        mw_auto(mw_buf) text = {0};
        while (text.len < 50000) {
            mw_buf_puts(&text, " ");
            for (size_t left = 1 + random_below(&state, longest); left > 0; left--)
                mw_buf_add(&text, (mw_str){&"qzxjkvwe"[random_below(&state, 8)], 1});
        }
        assert_same_ids(&bpe, mw_buf_str(&text));
    }
}

/* The memo's key has only the start of a long piece. */
static void long_words_that_start_alike(MW_UNUSED void **unused)
{
    mw_bpe bpe = {(const mw_vocab *)mw_o200k_base, MW_PATTERN_O200K};
    assert_same_ids(&bpe, mw_cstr(" internationalization internationalisation internationally "
                                  "internationalization internationalizations"));
}

/* Some letters are known by their bytes. After "a", exactly the letters continue the word. */
static void every_character_of_three_bytes(MW_UNUSED void **state)
{
    for (int32_t code = 0x800; code <= 0xffff; code++) {
        char text[5] = "a";
        size_t len = 1 + mw_utf8_encode(code, text + 1);
        bool letter = utf8proc_category_string(code)[0] == 'L';
        assert_int_equal(mw_split_piece(MW_PATTERN_CL100K, (mw_str){text, len}), letter ? len : 1);
        text[3] = '0'; /* which cuts the character short */
        assert_int_equal(mw_split_piece(MW_PATTERN_CL100K, (mw_str){text, len}), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cl100k_base),
        cmocka_unit_test(o200k_base),
        cmocka_unit_test(more_words_than_the_memo_holds),
        cmocka_unit_test(long_words_that_start_alike),
        cmocka_unit_test(every_character_of_three_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
