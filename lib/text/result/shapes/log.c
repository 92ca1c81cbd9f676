/* Logs, and the output of tests and builds: the start, the end, and what went wrong anywhere. */
#include "text/result/page.h"
#include "text/result/shapes/log_line.h"
#include "text/result/shapes/shape.h"

/* Within a rank, a line loses a point for each step of distance, or for being less rare. */
enum {
    RANK_EDGE = 1000, /* the very first and last lines */
    RANK_ERROR = 900,
    RANK_TRACE = 800, /* the lines around the most telling errors */
    RANK_OTHER_ERROR = 700,
    RANK_OTHER_TRACE = 600,
    RANK_NEAR_EDGE = 500,
    RANK_WARNING = 400,
    RANK_NEW_FAMILY = 300,
    RANK_REPEATED_ERROR = 200,
    RANK_NEW_KIND = 100,
    RANK_FILLER = 0,
    RANK_STEP = 99,
};

enum {
    FIRST_LINES = 3,
    LAST_LINES = 4,
    NEAR_EDGE_FACTOR = 3,
    LEADING_ERRORS = 20,
    TRACED_ERRORS = 6,
    MOST_TRACES = 100,
    LINES_AROUND = 2,
    MOST_TRACE_LINES = 60,
    MOST_SHOWN_REPEATS = 20,
    MOST_KINDS_OF_FAMILY = 5, /* More ordinary lines of one family say nothing new. */
    LEAST_FOLDED = 3,
    LINE_BYTES = 320,
    LEAST_LINE_TOKENS = 4,
    LEAST_LINES = 8,
    LEAST_JSON_LINES = 100, /* Fewer records all fit in a table. */
    END_SAMPLE_BYTES = 4096,
    MOST_SAMPLED_LINES = 200,
    SURE_PERCENT = 50,
    LIKELY_PERCENT = 12,
    LINES_PER_KIND = 5,
};

/* Lines with one hash: a kind, or a family of kinds. */
typedef struct group {
    uint64_t hash;
    uint32_t count;
    uint32_t first;     /* the index of its first line */
    uint32_t kinds;     /* in a family, how many kinds it has; in a kind, how many came before it */
    mw_log_level level; /* of a kind */
    struct group *family;
} group;

typedef struct entry {
    mw_str text;
    group *kind;
    uint32_t earlier; /* how many lines of its kind came before it */
    int rank;         /* the best that it was given, or -1 */
} entry;

typedef struct journal {
    mw_arena *arena;
    entry *lines;
    size_t count;
    group **slots;
    size_t slot_count; /* a power of two, and more than there can be groups */
    size_t at_level[MW_LOG_FATAL + 1];
} journal;

static group *group_of(journal *j, uint64_t hash, size_t index)
{
    size_t slot = (size_t)(hash ^ hash >> 32);
    for (;; slot++) {
        group **found = &j->slots[slot & (j->slot_count - 1)];
        if (!*found && (*found = mw_new(j->arena, group)))
            **found = (group){.hash = hash, .first = (uint32_t)index};
        if (!*found || (*found)->hash == hash)
            return *found;
    }
}

static bool add_line(journal *j, mw_str raw)
{
    mw_str text = mw_log_clean(j->arena, raw);
    mw_log_hashes hashes = mw_log_hash(text);
    group *kind = group_of(j, hashes.kind, j->count);
    if (kind && kind->count == 0) {
        kind->level = mw_log_level_of(text);
        /* All tests that passed are one family, and other levels never share one. */
        uint64_t family = kind->level == MW_LOG_PASSED ? 0 : ~hashes.family + kind->level;
        kind->family = group_of(j, family, j->count);
        kind->kinds = kind->family ? kind->family->kinds++ : 0;
    }
    if (!kind || !kind->family)
        return false;
    kind->family->count++;
    j->at_level[kind->level]++;
    j->lines[j->count++] = (entry){text, kind, kind->count++, -1};
    return true;
}

static bool read_journal(journal *j, mw_arena *arena, mw_str text)
{
    size_t count = mw_line_count(text);
    *j = (journal){.arena = arena, .slot_count = 4};
    while (j->slot_count <= count * 3)
        j->slot_count *= 2;
    j->lines = mw_new_array(arena, entry, count + 1);
    j->slots = mw_new_array(arena, group *, j->slot_count);
    for (mw_str line; !arena->failed && mw_next_line(&text, &line);)
        if (!j->lines || !j->slots || !add_line(j, line))
            return false;
    return !arena->failed;
}

static void raise_to(entry *line, int rank, size_t less)
{
    line->rank = MW_MAX(line->rank, rank - (int)MW_MIN(less, RANK_STEP));
}

static bool is_indented(const entry *line)
{
    return line->text.len > 0 && mw_is_space(line->text.ptr[0]);
}

/*
 * Rank the lines on one side of an error: its neighbours, and the indented lines of a traceback or
 * of quoted source. `step` is 1 or -1; an index before the start wraps around and ends the loop.
 */
static void rank_trace(journal *j, size_t error, size_t step, int rank)
{
    size_t others = 0;
    for (size_t at = error + step, distance = 0; at < j->count && distance < MOST_TRACE_LINES;
         at += step, distance++) {
        entry *line = &j->lines[at];
        if (line->kind->level == MW_LOG_PASSED ||
            (line->text.len > 0 && !is_indented(line) && ++others > LINES_AROUND))
            return;
        /* Deep recursion repeats one frame, which has a line or two. */
        bool repeats = at >= 2 && mw_str_equal(line->text, j->lines[at - 2].text);
        if (!repeats || line->text.len == 0)
            raise_to(line, rank, distance);
    }
}

/* The worst first. Then each family has a turn before any has another, and rare kinds lead. */
static int by_interest(const void *one, const void *other)
{
    const group *a = *(const group *const *)one;
    const group *b = *(const group *const *)other;
    if (a->level != b->level)
        return MW_ORDER(b->level, a->level);
    if (a->kinds != b->kinds)
        return MW_ORDER(a->kinds, b->kinds);
    return a->count != b->count ? MW_ORDER(a->count, b->count) : MW_ORDER(a->first, b->first);
}

static void rank_errors(journal *j)
{
    mw_list(const group *) errors = {0};
    for (size_t i = 0; i < j->count; i++)
        if (j->lines[i].earlier == 0 && j->lines[i].kind->level >= MW_LOG_ERROR)
            mw_push(j->arena, &errors, j->lines[i].kind);
    if (errors.count > 1)
        qsort((void *)errors.items, errors.count, sizeof(const group *), by_interest);
    for (size_t i = 0; i < errors.count; i++) {
        size_t first = errors.items[i]->first;
        raise_to(&j->lines[first], i < LEADING_ERRORS ? RANK_ERROR : RANK_OTHER_ERROR, i);
        if (i >= MOST_TRACES)
            continue;
        int rank = i < TRACED_ERRORS ? RANK_TRACE : RANK_OTHER_TRACE;
        rank_trace(j, first, 1, rank);
        rank_trace(j, first, (size_t)-1, rank);
    }
}

static void rank_edge(journal *j, size_t from, size_t step, size_t lines)
{
    size_t shown = 0;
    for (size_t at = from; at < j->count && shown < lines * NEAR_EDGE_FACTOR; at += step) {
        entry *line = &j->lines[at];
        bool is_common = line->kind->family->count > MOST_SHOWN_REPEATS;
        shown += line->text.len > 0;
        /* With little room, the worst error comes before all but the outermost lines. */
        if (shown <= lines)
            raise_to(line, shown <= 1 ? RANK_EDGE : RANK_ERROR, shown);
        else if (!is_common)
            raise_to(line, RANK_NEAR_EDGE, shown);
    }
}

static size_t doublings(size_t count)
{
    size_t steps = 0;
    for (; count > 1; count /= 2)
        steps++;
    return steps;
}

/* A compiler's "  12 | code" is often of a rare kind, but says nothing without its message. */
static bool quotes_source(const entry *line)
{
    mw_str gutter = mw_span(line->text, mw_is_digit, " ");
    mw_str rest = mw_str_skip(line->text, gutter.len);
    return line->kind->level < MW_LOG_ERROR && is_indented(line) && mw_starts_with(rest, "|");
}

static void rank_by_rarity(entry *line)
{
    const group *kind = line->kind;
    if (kind->level >= MW_LOG_ERROR && line->earlier < MOST_SHOWN_REPEATS &&
        kind->count <= MOST_SHOWN_REPEATS)
        raise_to(line, RANK_REPEATED_ERROR, line->earlier);
    if (line->earlier > 0 || line->text.len == 0)
        return;
    if (kind->level == MW_LOG_WARNING)
        raise_to(line, kind->kinds < MOST_KINDS_OF_FAMILY ? RANK_WARNING : RANK_NEW_KIND,
                 kind->kinds);
    else if (kind->kinds == 0)
        raise_to(line, RANK_NEW_FAMILY, doublings(kind->family->count));
    else if (kind->level != MW_LOG_PASSED &&
             (kind->kinds < MOST_KINDS_OF_FAMILY || kind->family->kinds <= MOST_SHOWN_REPEATS))
        raise_to(line, RANK_NEW_KIND, doublings(kind->count));
}

/* The first line of a kind carries its count, but the very start of the log stays as it is. */
static void offer_line(mw_offers *offers, const journal *j, size_t index)
{
    const entry *line = &j->lines[index];
    mw_str text = line->text;
    size_t count = line->kind->count;
    if (line->earlier == 0 && text.len > 0 && count >= LEAST_FOLDED) {
        if (index < FIRST_LINES)
            mw_offer_head(offers, "[×%zu] for line %zu", count, offers->lines_before + index + 1);
        else
            text = mw_folded_line(j->arena, text, count);
    }
    mw_offer(offers, index + 1, text, line->rank);
}

static void offer_counts(mw_offers *offers, const journal *j)
{
    size_t errors = j->at_level[MW_LOG_ERROR] + j->at_level[MW_LOG_FATAL];
    size_t passes = j->at_level[MW_LOG_PASSED];
    mw_offer_head(offers,
                  "Lines that look like errors: %zu, warnings: %zu%s. "
                  "[×N] stands for N lines that differ only in numbers or ids.",
                  errors, j->at_level[MW_LOG_WARNING],
                  passes > 0 ? mw_format(j->arena, ", passes: %zu", passes) : "");
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    journal j;
    if (!read_journal(&j, subject->meter->arena, subject->text))
        return;
    offers->line_bytes = LINE_BYTES;
    offers->numbers_runs = true;
    offer_counts(offers, &j);
    rank_edge(&j, 0, 1, FIRST_LINES);
    rank_edge(&j, j.count - 1, (size_t)-1, LAST_LINES);
    rank_errors(&j);
    for (size_t i = 0; i < j.count; i++) {
        if (!quotes_source(&j.lines[i]))
            rank_by_rarity(&j.lines[i]);
        if (j.lines[i].rank >= 0)
            offer_line(offers, &j, i);
    }
    size_t fillers = subject->fills_room ? (size_t)offers->room / LEAST_LINE_TOKENS : 0;
    for (size_t turn = 0; turn < MW_MIN(j.count, fillers); turn++) {
        size_t i = turn % 2 == 0 ? j.count - 1 - turn / 2 : turn / 2; /* from both ends in turn */
        if (j.lines[i].rank < 0)
            mw_offer(offers, i + 1, j.lines[i].text, RANK_FILLER);
    }
}

/* Of the lines that are not indented, the percentage that have a sign of a log. */
static size_t percent_with_signs(mw_arena *arena, mw_str sample)
{
    size_t lines = 0;
    size_t signs = 0;
    for (mw_str line; lines < MOST_SAMPLED_LINES && mw_next_line(&sample, &line);) {
        line = mw_log_clean(arena, line);
        bool has_sign = mw_log_has_sign(line);
        signs += has_sign;
        lines += has_sign || (line.len > 0 && !mw_is_space(line.ptr[0]));
    }
    return signs * 100 / MW_MAX(lines, LEAST_LINES);
}

static bool detect(const mw_subject *subject)
{
    return percent_with_signs(subject->meter->arena, subject->sample) >= SURE_PERCENT ||
           (mw_starts_with(subject->text, "====") &&
            mw_find(subject->sample, MW_STR(" test session starts ")));
}

const mw_shape mw_log_shape = {.name = "log", .detect = detect, .offer = offer};

/* Prose hardly has these, and the start and the end of a text would miss them. */
static bool reports_failure(mw_str text)
{
    static const char *const marks[] = {
        "\nTraceback (", "ERROR",    "FAILED",   "FATAL", ": error",     "\nerror:",
        "\nError:",      "\nfatal:", "\npanic:", "\nE: ", "Exception: ",
    };
    for (size_t i = 0; i < MW_COUNT(marks); i++)
        if (mw_find(text, mw_cstr(marks[i])))
            return true;
    return false;
}

/* Once no other shape wants a text, fewer signs will do, and so will a failure or many repeats. */
static bool detect_likely(const mw_subject *subject)
{
    mw_arena *arena = subject->meter->arena;
    mw_str text = subject->text;
    mw_str end = mw_str_skip(text, text.len - MW_MIN(text.len, END_SAMPLE_BYTES));
    if (percent_with_signs(arena, subject->sample) >= LIKELY_PERCENT ||
        percent_with_signs(arena, end) >= LIKELY_PERCENT)
        return true;
    if (mw_line_count(subject->sample) >= LEAST_LINES && reports_failure(text))
        return true;
    journal j;
    if (!read_journal(&j, arena, subject->sample))
        return false;
    size_t lines = 0;
    size_t kinds = 0;
    for (size_t i = 0; i < j.count; i++) {
        lines += j.lines[i].text.len > 0;
        kinds += j.lines[i].earlier == 0;
    }
    return lines >= LEAST_LINES && lines >= kinds * LINES_PER_KIND;
}

const mw_shape mw_likely_log_shape = {.name = "log", .detect = detect_likely, .offer = offer};

static bool has_member(const mw_node *record, const char *names)
{
    mw_each_child(member, record)
        if (mw_is_listed_nocase(member->key, names))
            return true;
    return false;
}

static bool detect_json(const mw_subject *subject)
{
    const mw_node *root = subject->payload.root;
    if (!mw_is(root, MW_ARRAY) || root->count < LEAST_JSON_LINES || !mw_starts_with(root->raw, "{"))
        return false;
    const mw_node *first = root->first;
    return !memchr(first->raw.ptr, '\n', first->raw.len) &&
           has_member(first, "level lvl levelname severity log.level") &&
           has_member(first, "msg message event");
}

const mw_shape mw_json_log_shape = {
    .name = "JSON log", .asks = MW_ASK_PATH | MW_ASK_SQL, .detect = detect_json, .offer = offer};
