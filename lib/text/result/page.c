/* Cuts plain text into pages that fit a budget. */
#include "text/result/page.h"

#include "core/base/unicode.h"

enum {
    LEAST_PAGE_BYTES = 4, /* any one character */
};

static size_t newlines(mw_str text)
{
    size_t count = 0;
    for (const char *end; text.len > 0 && (end = memchr(text.ptr, '\n', text.len)); count++)
        text = mw_str_skip(text, (size_t)(end + 1 - text.ptr));
    return count;
}

size_t mw_line_count(mw_str text)
{
    return newlines(text) + (text.len > 0 && !mw_ends_with(text, "\n"));
}

size_t mw_line_start(mw_str text, size_t number)
{
    size_t at = 0;
    for (; number > 1 && at < text.len; at++)
        number -= text.ptr[at] == '\n';
    return at;
}

static mw_str slice(const mw_pager *p, size_t from, size_t to)
{
    return (mw_str){p->text.ptr + from, to - from};
}

static bool starts_line(const mw_pager *p, size_t at)
{
    return at == 0 || at == p->text.len || p->text.ptr[at - 1] == '\n';
}

/* The query for the rest of what was asked. */
static mw_ref_query query_from(const mw_pager *p, size_t at, bool by_lines)
{
    mw_arena *arena = p->meter->arena;
    size_t first = by_lines ? newlines(slice(p, 0, at)) + 1 : at;
    size_t last = by_lines ? mw_line_count(slice(p, 0, p->to)) : p->to - 1;
    mw_ref_query next = p->query;
    next.range = mw_format(arena, "%s%zu-%s", by_lines ? "" : "b", first,
                           p->to < p->text.len ? mw_format(arena, "%zu", last) : "");
    return next;
}

static mw_str fitting_start(const mw_meter *meter, mw_str text, int64_t room)
{
    mw_str start = mw_prefix_within(meter, text, room);
    if (start.len < LEAST_PAGE_BYTES)
        start = mw_utf8_prefix(text, LEAST_PAGE_BYTES);
    for (size_t end = start.len; start.len < text.len && end > start.len / 2; end--)
        if (start.ptr[end - 1] == '\n')
            return (mw_str){start.ptr, end};
    return start;
}

const char *mw_page_place(const mw_pager *p, size_t end)
{
    if (end - p->from == p->text.len)
        return NULL;
    if (starts_line(p, p->from) && starts_line(p, end))
        return mw_format(p->meter->arena, "lines %zu-%zu of %zu",
                         newlines(slice(p, 0, p->from)) + 1, mw_line_count(slice(p, 0, end)),
                         mw_line_count(p->text));
    return mw_format(p->meter->arena, "bytes %zu-%zu of %zu", p->from, end - 1, p->text.len);
}

mw_excerpt mw_page(void *pager, int64_t room)
{
    const mw_pager *p = pager;
    mw_excerpt page = {.text = fitting_start(p->meter, slice(p, p->from, p->to), room)};
    size_t end = p->from + page.text.len;
    page.note = mw_page_place(p, end);
    if (end < p->to)
        page.next = query_from(p, end, p->by_lines && starts_line(p, end) && starts_line(p, p->to));
    return page;
}

typedef struct suffix_try {
    const mw_meter *meter;
    mw_str text;
    int64_t room;
} suffix_try;

static bool suffix_fits(void *data, size_t bytes)
{
    const suffix_try *t = data;
    size_t start = mw_utf8_prefix(t->text, t->text.len - bytes).len;
    return mw_fits(t->meter, mw_str_skip(t->text, start), t->room);
}

mw_excerpt mw_page_ends(void *pager, int64_t room)
{
    mw_pager gap = *(const mw_pager *)pager;
    mw_arena *arena = gap.meter->arena;
    if (mw_fits(gap.meter, gap.text, room))
        return (mw_excerpt){.text = gap.text};
    gap.from = fitting_start(gap.meter, gap.text, room / 2).len;
    suffix_try t = {gap.meter, mw_str_skip(gap.text, gap.from + 1), room / 2};
    size_t bytes = mw_largest(0, t.text.len, suffix_fits, &t);
    gap.to = mw_utf8_prefix(gap.text, gap.text.len - bytes).len;
    const char *line_end = memchr(gap.text.ptr + gap.to, '\n', bytes / 2);
    gap.to = line_end ? (size_t)(line_end + 1 - gap.text.ptr) : gap.to;
    if (gap.to <= gap.from)
        return (mw_excerpt){.text = gap.text};

    mw_auto(mw_buf) text = {0};
    mw_buf_add(&text, slice(&gap, 0, gap.from));
    mw_buf_printf(&text, "%s[… %zu bytes left out …]\n", starts_line(&gap, gap.from) ? "" : "\n",
                  gap.to - gap.from);
    mw_buf_add(&text, slice(&gap, gap.to, gap.text.len));
    bool by_lines = starts_line(&gap, gap.from) && starts_line(&gap, gap.to);
    return (mw_excerpt){.text = mw_buf_keep(arena, &text),
                        .note = "abridged",
                        .next = query_from(&gap, gap.from, by_lines)};
}
