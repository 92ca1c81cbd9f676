/* Splits records as RFC 4180 does, and also as spreadsheets, Markdown and SQL shells write them. */
#include "text/result/rows/records.h"

enum {
    MOST_FIELDS = 16384 /* As many as a spreadsheet has. */
};

bool mw_is_rule(mw_str line)
{
    return mw_span(line, mw_is_space, "-=+|:").len == line.len &&
           (mw_find(line, MW_STR("--")) || mw_find(line, MW_STR("==")) ||
            mw_find(line, MW_STR(":-")) || mw_find(line, MW_STR("-:")));
}

/* `field` without the first byte of each `pair`. */
static mw_str unescaped(mw_records *r, mw_str field, mw_str pair)
{
    char *copy = mw_find(field, pair) ? mw_alloc_bytes(&r->scratch, field.len) : NULL;
    if (!copy)
        return field;
    size_t len = 0;
    for (size_t i = 0; i < field.len; i++) {
        i += i + 1 < field.len && field.ptr[i] == pair.ptr[0] && field.ptr[i + 1] == pair.ptr[1];
        copy[len++] = field.ptr[i];
    }
    return (mw_str){copy, len};
}

static bool ends_field(const mw_records *r, char c)
{
    return c == r->dialect.separator || c == '\n' || c == '\r';
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* A quote that does not close at the end of a field is a letter like any other. */
static bool take_quoted(mw_records *r, mw_str *field)
{
    const char *end = r->rest.ptr + r->rest.len;
    const char *open = skip_blanks(r->rest.ptr, end);
    if (open == end || *open != '"')
        return false;
    const char *close = open;
    while ((close = memchr(close + 1, '"', (size_t)(end - close - 1))) && close + 1 < end &&
           close[1] == '"')
        close++;
    const char *after = close ? skip_blanks(close + 1, end) : NULL;
    if (!after || (after < end && !ends_field(r, *after)))
        return false;
    *field = unescaped(r, mw_str_between(open + 1, close), MW_STR("\"\""));
    r->rest = mw_str_between(after, end);
    return true;
}

static mw_str take_field(mw_records *r)
{
    mw_str field = {r->rest.ptr, 0};
    if (!r->dialect.is_drawn && take_quoted(r, &field))
        return field;
    bool has_escapes = false;
    for (; field.len < r->rest.len; field.len++) {
        if (!ends_field(r, field.ptr[field.len]))
            continue;
        if (field.ptr[field.len] != '|' || field.len == 0 || field.ptr[field.len - 1] != '\\')
            break;
        has_escapes = true;
    }
    r->rest = mw_str_skip(r->rest, field.len);
    return mw_trim(has_escapes ? unescaped(r, field, MW_STR("\\|")) : field);
}

static bool take(mw_records *r, char c)
{
    bool is_next = r->rest.len > 0 && r->rest.ptr[0] == c;
    r->rest = mw_str_skip(r->rest, is_next);
    return is_next;
}

static void take_record(mw_records *r, mw_arena *arena)
{
    const char *start = r->rest.ptr;
    r->fields.count = r->filled = 0;
    if (r->dialect.has_edges) {
        r->rest = mw_str_skip(r->rest, mw_span(r->rest, NULL, " ").len);
        take(r, '|');
    }
    mw_str field;
    do {
        field = take_field(r);
        r->filled += field.len > 0;
        if (r->fields.count < MOST_FIELDS)
            mw_push(arena, &r->fields, field);
    } while (take(r, r->dialect.separator));
    r->fields.count -= r->dialect.has_edges && field.len == 0 && r->fields.count > 0;
    r->source = mw_str_between(start, r->rest.ptr);
    take(r, '\r');
    take(r, '\n');
}

bool mw_records_next(mw_records *r, mw_arena *arena)
{
    if (r->scratch.chunks)
        mw_arena_reset(&r->scratch);
    while (r->rest.len > 0 && !arena->failed) {
        take_record(r, arena);
        arena->failed |= r->scratch.failed;
        if (r->dialect.is_drawn && mw_is_rule(r->source))
            continue;
        if (r->dialect.is_drawn && !memchr(r->source.ptr, '|', r->source.len))
            return false;
        if (r->filled > 0)
            return !arena->failed;
    }
    return false;
}

void mw_records_cleanup(mw_records *records)
{
    mw_arena_cleanup(&records->scratch);
}
