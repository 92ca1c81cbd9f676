/*
 * The view of any text, by the shape that it is found to have, and the ways to read on from there.
 * A form feed ends a previous result, and a vertical tab ends a block.
 */
#include "../../fuzz/fuzz.h"
#include "core/base/unicode.h"
#include "text/result/matches.h"
#include "text/result/ref.h"
#include "text/result/rows/rows.h"
#include "text/result/shapes/shape.h"
#include "text/tokenizer/tokenizer.h"

enum {
    BUDGET = 300,
    PLACES = 3,
    MATCH_BYTES = 4,
};

/* An escape may stand for a lone surrogate, which is replaced only when JSON is written. */
static bool is_unicode(mw_str text)
{
    return !mw_utf8_find_invalid(text) && !mw_find_nocase(text, MW_STR("\\ud"));
}

static void check_view(mw_subject subject)
{
    const mw_meter *meter = subject.meter;
    bool was_unicode = is_unicode(subject.text) && is_unicode(subject.previous) &&
                       is_unicode(mw_decoded_text(meter, subject.text));
    mw_excerpt excerpt = mw_excerpt_within(meter, BUDGET, "", "", mw_subject_view, &subject);
    require(mw_fits(meter, excerpt.text, BUDGET));
    require(!was_unicode || !mw_utf8_find_invalid(excerpt.text));
    /* A view is made again when it was too large, at last without any room. */
    require(mw_subject_view(&subject, 0).text.ptr != NULL);
}

static bool read_part(mw_excerpt *out, const mw_subject *subject, mw_ref_query query, bool is_exact)
{
    static const mcpw_context ctx = {0};
    mw_ref_sizes sizes = {.budget = BUDGET, .prefers_exact = is_exact};
    if (mw_ref_excerpt(out, subject->meter, &ctx, subject->text, &query, sizes, NULL) != MCPW_OK)
        return false;
    require(mw_fits(subject->meter, out->text, BUDGET));
    return true;
}

/* Following each page's next query gives the original bytes, each of them once. */
static void check_pages(const mw_subject *subject, const char *range)
{
    mw_auto(mw_buf) all = {0};
    mw_excerpt page = {.next.range = range};
    while (mw_excerpt_continues(&page)) {
        require(read_part(&page, subject, page.next, false));
        mw_buf_add(&all, page.text);
        require(page.text.len > 0 && all.len <= subject->text.len);
    }
    require(mw_str_equal(mw_buf_str(&all), subject->text));
}

/* A search for letters of the text itself succeeds, whatever its shape makes of the hits. */
static void check_match(const mw_subject *subject)
{
    mw_str rest = mw_str_skip(subject->text, subject->text.len / 2), word;
    if (!mw_next_run(&rest, "", &word))
        return;
    const char *match = mw_str_dup(subject->meter->arena, mw_utf8_prefix(word, MATCH_BYTES)).ptr;
    mw_excerpt hits;
    require(read_part(&hits, subject, (mw_ref_query){.match = match}, subject->fills_room));
    if (mw_excerpt_continues(&hits))
        require(read_part(&hits, subject, hits.next, false));
}

/* A table gives as many rows as it announced, and SQL can load them. */
static void check_rows(const mw_subject *subject)
{
    mw_arena *arena = subject->meter->arena;
    const mw_node *root = subject->payload.root;
    mw_auto(mw_rows) rows = {0};
    if (root ? !mw_rows_of_list(&rows, arena, root, root)
             : !mw_rows_of_text(&rows, arena, subject->text))
        return;
    size_t count = 0;
    while (mw_rows_next(&rows))
        count++;
    require(count == rows.count);
    mw_excerpt table;
    require(read_part(&table, subject, (mw_ref_query){.sql = "select * from t"}, false));
}

static void check_reading(const mw_subject *subject)
{
    check_pages(subject, "b0-");
    /* Where there is JSON or an encoding, a range names what is inside. */
    if (!subject->payload.root && !subject->shape->decode)
        check_pages(subject, "1-");
    mw_excerpt end;
    (void)read_part(&end, subject, (mw_ref_query){.range = "-3"}, false);
    check_match(subject);
    check_rows(subject);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    if (size == 0 || mcpw_tokenizer_open(&tokenizer, "chars4", NULL) != MCPW_OK)
        return 0;
    mw_meter meter = {&arena, tokenizer, BUDGET};
    mw_str text = fuzz_text(data, size);
    mw_str previous = mw_until(text, "\f");
    bool has_previous = previous.len + 1 < text.len;
    text = has_previous ? mw_str_skip(text, previous.len + 1) : text;

    mw_subject subject = mw_subject_of(&meter, text);
    subject.previous = has_previous ? previous : MW_STR("");
    subject.fills_room = size % 2 == 0;
    check_view(subject);
    check_reading(&subject);
    if (subject.shape->locate) {
        const char *places[PLACES] = {0};
        subject.shape->locate(&subject, (size_t[PLACES]){0, text.len / 2, text.len - 1}, PLACES,
                              places);
    }
    if (subject.shape->decode)
        require(subject.shape->decode(&subject).len <= text.len);

    mw_str first = mw_until(text, "\v");
    mw_subject_split(&subject, (mw_str[]){first, mw_str_skip(text, first.len + 1)}, 2);
    check_view(subject);
    return 0;
}
