/* YAML, as paths with values. It is read by its indentation, so it may be cut or not quite valid.
 */
#include "core/base/unicode.h"
#include "text/result/shapes/paths.h"

enum {
    LONGEST_KEY = 200,
    LEAST_KEYS = 8,
    ENTRIES_PER_STRAY_LINE = 8,
    MOST_KEYS_PER_NESTED_KEY = 10,
};

/* A line such as "- - key: value", together with the lines that its value goes on in. */
typedef struct entry {
    size_t line;
    size_t indent;
    size_t dashes;
    size_t column; /* of what follows the dashes */
    mw_str key;
    mw_str value;
    bool starts_document;
} entry;

typedef struct scanner {
    mw_str rest;
    size_t lines;
} scanner;

typedef struct level {
    size_t column;
    bool is_item;
} level;

static size_t indent_of(mw_str line)
{
    size_t indent = 0;
    while (indent < line.len && line.ptr[indent] == ' ')
        indent++;
    return indent;
}

static bool is_mark_at(mw_str text, size_t at, char mark)
{
    return at < text.len && text.ptr[at] == mark && (at + 1 == text.len || text.ptr[at + 1] == ' ');
}

/* Take a key and its colon off `rest`, if it has one. */
static mw_str take_key(mw_str *rest)
{
    mw_str text = {rest->ptr, MW_MIN(rest->len, LONGEST_KEY)};
    if (text.len == 0 || text.ptr[0] == '{' || text.ptr[0] == '[')
        return MW_STR("");
    bool is_quoted = text.ptr[0] == '"' || text.ptr[0] == '\'';
    const char *start = is_quoted ? memchr(text.ptr + 1, text.ptr[0], text.len - 1) : text.ptr;
    for (size_t at = start ? (size_t)(start - text.ptr) : text.len; at < text.len; at++) {
        if (at > 0 && is_mark_at(*rest, at, ':')) {
            *rest = mw_str_skip(*rest, at + 1);
            return (mw_str){text.ptr, at};
        }
    }
    return MW_STR("");
}

/* A tag, an anchor or a comment is not a value. */
static mw_str value_of(mw_str text)
{
    text = mw_trim(text);
    while (text.len > 0 && (text.ptr[0] == '&' || text.ptr[0] == '!'))
        text = mw_trim(mw_str_skip(text, mw_until(text, " ").len));
    text.len = mw_starts_with(text, "#") ? 0 : text.len;
    return text;
}

/* The lines that are indented by at least `least` go on with a value. */
static void take_more_lines(scanner *s, entry *e, size_t least)
{
    bool is_block = e->value.ptr[0] == '|' || e->value.ptr[0] == '>';
    const char *start = is_block ? s->rest.ptr : e->value.ptr;
    const char *end = is_block ? start : start + e->value.len;
    for (mw_str ahead = s->rest, line; mw_next_line(&ahead, &line); s->rest = ahead, s->lines++) {
        size_t indent = indent_of(line);
        if (indent < line.len && indent < least)
            break;
        end = line.ptr + line.len;
    }
    e->value = mw_trim(mw_str_between(start, end));
}

static bool next_entry(scanner *s, entry *e)
{
    for (mw_str line; mw_next_line(&s->rest, &line);) {
        *e = (entry){++s->lines, indent_of(line), .key = MW_STR(""), .value = MW_STR("")};
        if (e->indent == line.len || line.ptr[e->indent] == '#' || mw_starts_with(line, "```"))
            continue;
        e->starts_document = mw_starts_with(line, "---") && is_mark_at(line, 2, '-');
        if (e->starts_document)
            return true;
        size_t last_dash = e->indent;
        for (e->column = e->indent; is_mark_at(line, e->column, '-'); e->dashes++) {
            last_dash = e->column;
            e->column += 1 + indent_of(mw_str_skip(line, e->column + 1));
        }
        mw_str rest = mw_str_skip(line, e->column);
        e->key = take_key(&rest);
        e->value = value_of(rest);
        bool is_bare = e->key.len == 0 && e->dashes == 0;
        if (e->value.len > 0)
            take_more_lines(s, e,
                            is_bare ? MW_MAX(e->indent, 1)
                                    : (e->key.len > 0 ? e->column : last_dash) + 1);
        return true;
    }
    return false;
}

/* Prose, logs and code have colons too, but seldom after one plain word on nearly every line. */
static bool detect(const mw_subject *subject)
{
    size_t keys = 0;
    size_t nested = 0;
    size_t items = 0;
    size_t strays = 0;
    bool awaits_value = false;
    scanner s = {.rest = mw_skip_bom(subject->sample)};
    for (entry e; next_entry(&s, &e);) {
        bool is_plain = e.key.len > 0 && (mw_is_one_of(e.key.ptr[0], "\"'") ||
                                          mw_until(e.key, " \t(").len == e.key.len);
        keys += is_plain;
        nested += is_plain && e.indent > 0;
        items += !is_plain && e.dashes > 0;
        bool is_value = awaits_value && e.key.len == 0 && e.indent > 0;
        strays += !is_plain && e.dashes == 0 && !e.starts_document && !is_value;
        awaits_value = is_plain && e.value.len == 0;
    }
    return keys >= LEAST_KEYS && nested * MOST_KEYS_PER_NESTED_KEY >= keys &&
           keys + MW_MIN(items, keys) >= strays * ENTRIES_PER_STRAY_LINE;
}

/* The items of a list may be indented no more than its key. */
static bool is_within(const entry *e, const level *outer)
{
    return e->indent > outer->column ||
           (e->indent == outer->column && e->dashes > 0 && !outer->is_item);
}

static void read_yaml(mw_paths *paths, mw_str text)
{
    level levels[MW_PATHS_MOST_DEPTH];
    size_t depth = 0;
    bool has_content = false;
    bool document_ended = false;
    scanner s = {.rest = mw_skip_bom(text)};
    for (entry e; next_entry(&s, &e);) {
        if (e.starts_document) {
            document_ended = has_content;
            continue;
        }
        if (document_ended) {
            mw_paths_next_document(paths);
            depth = 0;
        }
        document_ended = false;
        has_content = true;
        for (; depth > 0 && !is_within(&e, &levels[depth - 1]); depth--)
            mw_paths_leave(paths);
        for (size_t i = 0; i < e.dashes && depth < MW_COUNT(levels); i++) {
            levels[depth++] = (level){e.indent + i * strlen("- "), true};
            mw_paths_enter(paths, MW_STR(""), e.line);
        }
        if (e.key.len > 0 && depth < MW_COUNT(levels)) {
            levels[depth++] = (level){e.column, false};
            mw_paths_enter(paths, e.key, e.line);
        }
        mw_paths_value(paths, e.value, false);
        mw_paths_reach(paths, s.rest.ptr);
    }
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_paths_offer(offers, subject, read_yaml);
}

static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_paths_locate(subject, offsets, count, places, read_yaml);
}

const mw_shape mw_yaml_shape = {.name = "YAML", .detect = detect, .offer = offer, .locate = locate};
