/* On seeded random documents, the scanner agrees with jansson, and the serializer with Node. */
#include "support/scratch.h"

#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "fuzz/fuzz.h"

#include <math.h>

enum {
    ROUNDS = 5000
};

#define pick(state, choices) ((choices)[fuzz_random_below(state, MW_COUNT(choices))])

static void add_string(mw_buf *text, uint64_t *state)
{
    static const char *const parts[] = {
        "a",       "0",         "1",       "42",      "4294967294",   "-",   " ",
        "/",       "\\/",       "\\\"",    "\\\\",    "\\n",          "\\b", "\x7f",
        "é",       "\\u00E9",   "\\u001f", "\\u0000", "\xe2\x80\xa8", "😀",   "\\ud83d",
        "\\ude00", "__proto__",
    };
    mw_buf_putc(text, '"');
    for (size_t left = fuzz_random_below(state, 4); left > 0; left--)
        mw_buf_puts(text, pick(state, parts));
    mw_buf_putc(text, '"');
}

static void add_number(mw_buf *text, uint64_t *state)
{
    static const int spans[] = {3, 30, 330};
    uint64_t bits = (uint64_t)fuzz_random_below(state, 1U << 31) << 31;
    bits = (bits | fuzz_random_below(state, 1U << 31)) >> fuzz_random_below(state, 62);
    int span = pick(state, spans);
    int exponent = (int)fuzz_random_below(state, 2 * (size_t)span) - span;
    mw_buf_puts(text, fuzz_random_below(state, 4) ? "" : "-");
    size_t form = fuzz_random_below(state, 4);
    if (form == 0) /* below a power of two, the doubles lie closer together */
        mw_buf_printf(text, "%.17g", ldexp(1, 3 * exponent));
    else
        mw_buf_printf(text, "%llu", (unsigned long long)bits);
    if (form == 1)
        mw_buf_printf(text, ".%03zu", fuzz_random_below(state, 1000));
    if (form == 2)
        mw_buf_printf(text, "e%d", exponent);
}

static void add_value(mw_buf *text, uint64_t *state, int depth)
{
    static const char *const words[] = {"null", "true", "false"};
    static const char *const spaces[] = {"", "", " ", "\t\r"};
    size_t kind = fuzz_random_below(state, depth > 0 ? 7 : 4);
    mw_buf_puts(text, pick(state, spaces));
    if (kind == 0) {
        mw_buf_puts(text, pick(state, words));
    } else if (kind == 1) {
        add_string(text, state);
    } else if (kind < 4) {
        add_number(text, state);
    } else {
        bool is_object = kind > 4;
        mw_buf_putc(text, is_object ? '{' : '[');
        for (size_t left = fuzz_random_below(state, 7); left > 0; left--) {
            if (is_object) {
                add_string(text, state);
                mw_buf_putc(text, ':');
            }
            add_value(text, state, depth - 1);
            mw_buf_puts(text, left > 1 ? "," : "");
        }
        mw_buf_putc(text, is_object ? '}' : ']');
    }
}

/* fuzz_json.c makes the comparison: of each document, and again with one byte changed. */
static void the_scanner_agrees_with_jansson(MW_UNUSED void **unused)
{
    static const char damage[] = "\"\\,:[]{}0-.eu/ \n\xff";
    uint64_t state = 1;
    for (int round = 0; round < ROUNDS; round++) {
        mw_auto(mw_buf) text = {0};
        add_value(&text, &state, 3);
        LLVMFuzzerTestOneInput((const uint8_t *)text.data, text.len);
        size_t at = fuzz_random_below(&state, text.len);
        text.data[at] = pick(&state, damage);
        LLVMFuzzerTestOneInput((const uint8_t *)text.data, text.len);
    }
}

static void the_serializer_agrees_with_node(void **fixture)
{
    scratch *box = *fixture;
    const char *node = getenv("MCPW_TEST_NODE");
    skip_if(!node, "Node.js is not installed");
    mw_auto(mw_buf) documents = {0};
    uint64_t state = 2;
    for (int round = 0; round < ROUNDS; round++) {
        mw_buf_puts(&documents, round > 0 ? "\n" : "");
        add_value(&documents, &state, 3);
    }
    scratch_write(box, "given", documents.data);
    const char *script =
        /* Node 24 can mistake an escaped key for one of an earlier object, so none are shared. */
        scratch_write(box, "rewrite.cjs",
                      "const fs = require('fs');\n"
                      "const lines = fs.readFileSync(__dirname + '/given', 'utf8').split('\\n');\n"
                      "const code = 'JSON.stringify(JSON.parse(line))', vm = require('vm');\n"
                      "const rewritten = lines.map(line => vm.runInNewContext(code, {line}));\n"
                      "fs.writeFileSync(__dirname + '/rewritten', rewritten.join('\\n'));\n");
    scratch_run(box, MW_WORDS(node, script));

    mw_str given = mw_buf_str(&documents), rewritten = mw_cstr(scratch_read(box, "rewritten"));
    for (mw_str document, theirs; mw_split(&given, '\n', &document);) {
        mw_auto(mw_arena) arena = {0};
        mw_auto(mw_buf) ours = {0};
        assert_true(mw_split(&rewritten, '\n', &theirs));
        mw_stringify(&ours, mw_json_tree(&arena, document, 0));
        assert_string_equal(ours.data, mw_str_dup(&arena, theirs).ptr);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scanner_agrees_with_jansson),
        scratch_test(the_serializer_agrees_with_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
