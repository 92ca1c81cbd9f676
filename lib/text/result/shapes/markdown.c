/* Markdown and reStructuredText: the headings, and then the first lines below each. */
#include "text/result/shapes/sections.h"

enum {
    DETECTED_BYTES = 65536,
    DEEPEST_HEADING = 6,
    SHORTEST_RULE = 3, /* of a fence or an underline */
    LEAST_HEADINGS = 2,
    LEAST_PROSE_WORDS = 4,
    PROSE_PER_OTHER_LINE = 2,
    OPENING_LINES = 2, /* These say what the document is, so they come before deep headings. */
    OPENING_DEPTH = 1,
    LEAD_LINES = 200,
    LEAD_BYTES = 160,
    HEADING_RANK = 100,
};

typedef enum line_kind {
    BLANK,
    TEXT,
    FENCED, /* code, its fences, a comment, or front matter */
    HEADING,
    RULE,
} line_kind;

typedef struct reader {
    mw_numbered_text in;
    line_kind kind;
    int level;    /* of a heading */
    mw_str name;  /* of a heading */
    mw_str fence; /* the one that is open */
    bool is_in_comment;
    char rule; /* the character of the last rule */
    /* Underlines take their levels in the order in which their styles first appear. */
    int styles[DEEPEST_HEADING];
} reader;

static mw_str run_of_first(mw_str text)
{
    return text.len > 0 ? mw_span(text, NULL, (char[]){text.ptr[0], '\0'}) : text;
}

static bool is_rule(mw_str line)
{
    return line.len >= SHORTEST_RULE && mw_is_one_of(line.ptr[0], "=-~^*+#\"'") &&
           run_of_first(line).len == mw_trim(line).len;
}

static int underline_level(reader *r, mw_str title, bool is_overlined)
{
    mw_numbered_text next = r->in;
    if (!mw_listing_next(&next) || !is_rule(next.text))
        return 0;
    char mark = next.text.ptr[0];
    bool is_setext = mark == '=' || mark == '-';
    if (is_overlined ? mark != r->rule
                     : title.ptr != r->in.text.ptr || (!is_setext && next.text.len < title.len))
        return 0;
    int style = is_overlined ? -mark : mark;
    int level = 0;
    while (level + 1 < DEEPEST_HEADING && r->styles[level] != 0 && r->styles[level] != style)
        level++;
    r->styles[level] = style;
    r->name = title;
    return level + 1;
}

static int hash_level(reader *r, mw_str line)
{
    size_t level = mw_span(line, NULL, "#").len;
    if (level == 0 || level > DEEPEST_HEADING || level == line.len || !mw_is_space(line.ptr[level]))
        return 0;
    r->name = mw_trim(mw_str_skip(line, level));
    return (int)level;
}

static bool opens_fence(const reader *r, mw_str line)
{
    if (r->in.line == 1 && mw_str_is(line, "---"))
        return mw_find(r->in.rest, MW_STR("---")) != NULL;
    if (mw_starts_with(line, "```"))
        return !mw_find(mw_str_skip(line, run_of_first(line).len), MW_STR("`"));
    /* A long row of tildes is a rule of reStructuredText. */
    return mw_starts_with(line, "~~~") && r->kind != HEADING &&
           (line.len == SHORTEST_RULE || !is_rule(line));
}

static line_kind classify(reader *r)
{
    mw_str line = mw_trim(r->in.text);
    if (line.len == 0)
        return BLANK;
    if (r->fence.len > 0) {
        if (line.ptr[0] == r->fence.ptr[0] && line.len >= r->fence.len &&
            run_of_first(line).len == line.len)
            r->fence.len = 0;
        return FENCED;
    }
    if (r->is_in_comment || mw_starts_with(line, "<!--")) {
        r->is_in_comment = !mw_find(line, MW_STR("-->"));
        return FENCED;
    }
    if (opens_fence(r, line)) {
        r->fence = run_of_first(line);
        return FENCED;
    }
    if (is_rule(r->in.text)) {
        r->rule = line.ptr[0];
        return RULE;
    }
    r->level = hash_level(r, r->in.text);
    if (r->level == 0 && r->kind != TEXT)
        r->level = underline_level(r, line, r->kind == RULE);
    return r->level > 0 ? HEADING : TEXT;
}

static bool next_line(reader *r)
{
    if (!mw_listing_next(&r->in))
        return false;
    r->kind = classify(r);
    return true;
}

/* Whether the line starts as those of YAML, settings and logs do: "key:", "key =" or a time. */
static bool is_record(mw_str line)
{
    line = mw_str_skip(line, mw_span(line, NULL, "-[ ").len);
    mw_str key = mw_span(line, mw_is_alnum, "_-./");
    mw_str rest = mw_trim(mw_str_skip(line, key.len));
    if (key.len == 0 || mw_starts_with(rest, "://"))
        return false;
    if (mw_is_digit(key.ptr[0]) && mw_find(mw_until(rest, " "), MW_STR(":")))
        return true;
    return mw_starts_with(rest, "=") || (mw_starts_with(rest, ":") && !mw_is_upper(key.ptr[0]));
}

static bool is_prose(mw_str line)
{
    if (mw_prefix_length(line, MW_WORDS("- ", "* ", "|", "> ", "![", "[!", "**", ".. ")) > 0)
        return true;
    size_t words = 0;
    for (mw_str word; words < LEAST_PROSE_WORDS && mw_split(&line, ' ', &word);)
        words += word.len > 0 && mw_span(word, mw_is_lower, ",.").len == word.len;
    return words == LEAST_PROSE_WORDS;
}

/* Scripts such as Chinese have neither case nor spaces. */
static bool is_other_script(mw_str line)
{
    return (unsigned char)line.ptr[line.len / 2] >= 0x80;
}

/* Comments of YAML and scripts look like headings, so the lines between them must be prose. */
static bool detect(const mw_subject *subject)
{
    mw_str sample = {subject->text.ptr, MW_MIN(subject->text.len, DETECTED_BYTES)};
    reader r = {.in = mw_listing_of(sample)};
    size_t headings = 0;
    size_t prose = 0;
    size_t others = 0;
    size_t block = 0;
    for (line_kind before = BLANK; next_line(&r); before = r.kind) {
        mw_str line = mw_trim(r.in.text);
        block = r.fence.len > 0 ? block + r.in.whole.len + 1 : 0;
        /* A few headings around one block of output do not make a document. */
        if (block > sample.len / 4 * 3)
            return false;
        if (r.kind == HEADING && (before != HEADING || r.level > 1))
            headings++;
        else if (r.kind == HEADING || (r.kind == TEXT && is_record(line)))
            others++;
        else if (r.kind == TEXT && (is_prose(line) || is_other_script(line)))
            prose++;
        else if (r.kind == TEXT && line.ptr == r.in.text.ptr && before == TEXT)
            others += !mw_is_one_of(line.ptr[0], "<[`");
    }
    return headings >= LEAST_HEADINGS && prose > 0 && prose >= others * PROSE_PER_OTHER_LINE;
}

static mw_sections read_headings(const mw_subject *subject)
{
    mw_sections all = {0};
    size_t open = 0;
    for (reader r = {.in = mw_listing_of(subject->text)}; next_line(&r);) {
        if (r.kind != HEADING)
            continue;
        for (; open > 0 && all.items[open - 1].depth >= r.level; open = all.items[open - 1].parent)
            all.items[open - 1].end = r.in.whole.ptr;
        mw_section heading = {r.in.line,      r.in.label,       r.name,
                              .parent = open, .depth = r.level, .start = r.in.whole.ptr};
        mw_push(subject->meter->arena, &all, heading);
        open = all.count;
    }
    return all;
}

/* Badges, markup, link targets and directives say little about a section. */
static bool is_telling(mw_str line)
{
    return mw_prefix_length(mw_trim(line), MW_WORDS("<", "![", "[![", "[<", ".. _", "|-", "| -")) ==
           0;
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_sections headings = read_headings(subject);
    int top = DEEPEST_HEADING;
    mw_each(heading, &headings) {
        top = MW_MIN(top, heading->depth);
        /* Underlined headings get marks too, to show their level on one line. */
        mw_offer(
            offers, heading->line,
            mw_cstr(mw_format(offers->meter->arena, "%.*s%.*s %.*s", MW_STR_ARG(heading->label),
                              heading->depth, "######", MW_STR_ARG(heading->name))),
            HEADING_RANK - heading->depth);
    }
    mw_offer_head(offers, "%zu headings", headings.count);
    offers->line_bytes = LEAD_BYTES;

    int opening = 0;
    int lead = 0;
    for (reader r = {.in = mw_listing_of(subject->text)}; next_line(&r);) {
        if (r.kind == HEADING)
            lead = 0;
        if (r.kind != TEXT || lead == LEAD_LINES || !is_telling(r.in.text))
            continue;
        bool is_opening = opening++ < OPENING_LINES;
        mw_listing_offer(&r.in, offers, is_opening ? HEADING_RANK - top - OPENING_DEPTH : -lead);
        lead++;
    }
}

static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_sections headings = read_headings(subject);
    mw_sections_locate(subject, &headings, offsets, count, places);
}

const mw_shape mw_markdown_shape = {"document", .detect = detect, .offer = offer, .locate = locate};
