/* Source code: its first lines, and an outline of its definitions. */
#include "text/result/shapes/source/internal.h"

enum {
    DETECTED_BYTES = 49152,
    LEAST_DEFINITIONS = 2,
    CODE_PER_OTHER_LINE = 8,
    LEAST_PROSE_WORDS = 5,
    SIGNATURE_BYTES = 140,
    OPENING_LINES = 3,   /* These say what the file is, so they come before all else. */
    OPENING_PERCENT = 8, /* of the room, at most */
    OUTLINE_PERCENT = 88,
    OPENING_RANK = 1, /* The outline has 0 at the top level, and less further down. */
};

static mw_str sample_of(const mw_subject *subject)
{
    return (mw_str){subject->text.ptr, MW_MIN(subject->text.len, DETECTED_BYTES)};
}

static bool is_prose(mw_str line)
{
    size_t words = 0;
    for (mw_str word; words < LEAST_PROSE_WORDS && mw_split(&line, ' ', &word); words++)
        if (word.len == 0 || mw_span(word, mw_is_alpha, ",.'").len < word.len)
            return false;
    return words == LEAST_PROSE_WORDS;
}

/* Whether a line at the left margin could be code. Those of logs and documents mostly cannot. */
static bool looks_like_code(const mw_language *language, mw_str line)
{
    mw_str first = mw_span(line, mw_is_name_byte, "./-");
    mw_str rest = mw_str_skip(line, first.len);
    if (mw_has_sign(language, line) || mw_is_one_of(line.ptr[0], "{})]@#\"'"))
        return true;
    /* The clauses of SQL are plain words, and often start at the margin. */
    if (language->traits & MW_ANY_CASE && first.len > 1 && mw_is_upper(first.ptr[1]) &&
        !mw_starts_with(rest, ":"))
        return true;
    if (mw_is_digit(line.ptr[0]) || mw_is_one_of(line.ptr[0], "-=<>|+.") || is_prose(line) ||
        (mw_starts_with(rest, ":") && !mw_starts_with(rest, "::") && rest.len > 1 &&
         !mw_find(rest, MW_STR(" = "))))
        return false;
    return mw_is_one_of(line.ptr[line.len - 1], ";{}()[],:\\*&>") || mw_find(line, MW_STR("=")) ||
           mw_is_lower(line.ptr[0]) || rest.len == 0;
}

static bool detect(const mw_subject *subject)
{
    mw_str sample = sample_of(subject);
    const mw_language *language = mw_language_of(sample);
    if (!language)
        return false;
    size_t code = 0;
    size_t others = 0;
    for (mw_code_reader r = {language, .in = mw_listing_of(sample)}; mw_next_code(&r);) {
        /* A fence outside all strings and comments means a document that quotes code. */
        if (mw_starts_with(r.code, "```"))
            return false;
        if (r.indent == 0)
            ++*(looks_like_code(language, r.code) ? &code : &others);
    }
    /* A file tool may print a line of its own above the code. */
    if (others > 1 + code / CODE_PER_OTHER_LINE)
        return false;
    mw_auto(mw_arena) arena = MW_CHILD_OF(subject->meter->arena);
    return mw_definitions(&arena, language, sample).count >= LEAST_DEFINITIONS;
}

static mw_sections definitions_of(const mw_subject *subject)
{
    const mw_language *language = mw_language_of(sample_of(subject));
    return language ? mw_definitions(subject->meter->arena, language, subject->text)
                    : (mw_sections){0};
}

/* Write a row of the outline, with one space for each level. */
static void write_row(mw_buf *out, const mw_section *definition, bool has_signature)
{
    mw_str signature = definition->title;
    while (signature.len > 0 && mw_is_one_of(signature.ptr[signature.len - 1], " {:;"))
        signature.len--;
    mw_buf_add(out, definition->label);
    mw_buf_fill(out, ' ', (size_t)definition->depth);
    mw_buf_add(out, has_signature ? signature : definition->name);
}

/* Whether the whole outline fits if so many levels have their signatures. */
static bool outline_fits(const mw_offers *offers, const mw_sections *all, int levels)
{
    int64_t room = offers->room / 100 * OUTLINE_PERCENT;
    for (size_t i = 0; i < all->count && room >= 0; i++) {
        mw_auto(mw_buf) row = MW_CHILD_OF(offers->meter->arena);
        write_row(&row, &all->items[i], all->items[i].depth < levels);
        room -= mw_line_tokens(offers, mw_buf_str(&row));
    }
    return room >= 0;
}

static int levels_with_signatures(const mw_offers *offers, const mw_sections *all)
{
    int levels = 0;
    mw_each(definition, all)
        levels = MW_MAX(levels, definition->depth + 1);
    while (levels > 0 && !outline_fits(offers, all, levels))
        levels--;
    return levels;
}

/* Offer the first lines that hold words, but not those of a licence. */
static void offer_opening(mw_offers *offers, mw_str text, size_t first_definition)
{
    int64_t room = offers->room / 100 * OPENING_PERCENT;
    bool is_in_licence = false;
    mw_numbered_text in = mw_listing_of(text);
    for (int count = 0;
         count < OPENING_LINES && mw_listing_next(&in) && in.line < first_definition;) {
        is_in_licence = mw_trim(in.text).len > 0 &&
                        (is_in_licence || mw_find_nocase(in.text, MW_STR("copyright")) ||
                         mw_find_nocase(in.text, MW_STR("license")));
        if (is_in_licence || mw_span(in.text, mw_is_space, "/*#-=\"").len == in.text.len)
            continue;
        room -= mw_line_tokens(offers, in.text);
        if (room >= 0)
            mw_listing_offer(&in, offers, OPENING_RANK);
        count++;
    }
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_sections all = definitions_of(subject);
    offers->line_bytes = SIGNATURE_BYTES;
    int levels = levels_with_signatures(offers, &all);
    mw_offer_head(offers, "outline of %zu definitions", all.count);
    offer_opening(offers, subject->text, all.count > 0 ? all.items[0].line : SIZE_MAX);
    mw_each(definition, &all) {
        mw_auto(mw_buf) row = {0};
        write_row(&row, definition, definition->depth < levels);
        /* Within a level, names that are marked as private come last. */
        int rank = -2 * definition->depth - mw_is_one_of(definition->name.ptr[0], "_#");
        mw_offer(offers, definition->line, mw_buf_keep(offers->meter->arena, &row), rank);
    }
}

static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_sections all = definitions_of(subject);
    mw_sections_locate(subject, &all, offsets, count, places);
}

const mw_shape mw_source_shape = {"source code", .detect = detect, .offer = offer,
                                  .locate = locate};
