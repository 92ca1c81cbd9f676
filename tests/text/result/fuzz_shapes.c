/* The view of any text, by the shape that it is found to have. A form feed ends a previous result.
 */
#include "../../fuzz/fuzz.h"
#include "text/result/shapes/shape.h"
#include "text/tokenizer/tokenizer.h"

enum {
    BUDGET = 300,
    PLACES = 3,
};

static void check_view(mw_subject subject)
{
    const mw_meter *meter = subject.meter;
    mw_excerpt excerpt = mw_excerpt_within(meter, BUDGET, "", "", mw_subject_view, &subject);
    require(mw_fits(meter, excerpt.text, BUDGET));
    /* A view is made again when it was too large, at last without any room. */
    require(mw_subject_view(&subject, 0).text.ptr != NULL);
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
