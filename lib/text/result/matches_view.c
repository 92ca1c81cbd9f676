/* Writes matches: for a model with their places and context, and for a program bare. */
#include "text/result/matches.h"

#include "core/base/unicode.h"
#include "text/result/exact.h"
#include "text/result/rows/rows.h"
#include "text/result/selector.h"
#include "text/result/shapes/shape.h"

enum {
    MOST_WITH_TWO_LINES = 2, /* With so few matches, each has two lines before it and after it. */
    MOST_WITH_ONE_LINE = 6,
    CONTEXT_LINE_BYTES = 160,
    MOST_VALUE_BYTES = 300,
    MOST_NAME_BYTES = 80,
    MOST_NAMED_ANCESTORS = 12,
    MOST_NAMED_PLACES = 20,
    LEAST_MATCH_TOKENS = 3,
    LEAST_CUT_TOKENS = 100, /* A match keeps this much, however small the budget is. */
};

/* The keys that say which item an object is, the most telling first. */
static const char *const naming_keys[] = {"name", "title", "path", "key", "id", NULL};

typedef struct writer {
    const mw_matches *found;
    mw_arena *arena;
    mw_buf out;
    size_t end;           /* No match from here on can fit. */
    int64_t room;         /* for all of them; at least enough for one that is cut */
    const mw_trail *item; /* the last item that got a heading */
    const char *ancestors;

    /* The passage that is being written. */
    const mw_passage *passage;
    size_t first; /* its first match */
    const char **places;
    const char *place;
    size_t line_number; /* the last that was written */
    size_t context;     /* lines on each side */
    mw_rows rows;
    bool is_table;
} writer;

static void writer_cleanup(writer *w)
{
    mw_buf_cleanup(&w->out);
    mw_rows_cleanup(&w->rows);
}

static void add_cut(mw_buf *out, mw_str text, size_t most)
{
    mw_buf_add(out, mw_utf8_prefix(text, most));
    mw_buf_puts(out, text.len > most ? "…" : "");
}

/* The path to `at` from `base`, which is an ancestor, or NULL for the root of the result. */
static const char *path_of(const mw_matches *found, const mw_trail *at, const mw_trail *base)
{
    if (at == base)
        return "";
    if (!at->parent)
        return found->is_gathered ? "" : mw_cstr(found->query.path).ptr;
    const char *start = path_of(found, at->parent, base);
    return at->parent->node->kind == MW_ARRAY
               ? mw_format(found->meter->arena, "%s[%zu]", start, at->index)
               : mw_selector_join(found->meter->arena, start, at->node->key);
}

static bool can_name(const mw_node *value)
{
    return (mw_is(value, MW_STRING) || mw_is(value, MW_NUMBER)) && value->text.len > 0;
}

/* The member that tells an item from the others, or NULL. */
static const mw_node *name_of(const mw_node *item)
{
    for (const char *const *key = naming_keys; *key; key++)
        if (can_name(mw_get(item, *key)))
            return mw_get(item, *key);
    return mw_is(item, MW_OBJECT) && can_name(item->first) ? item->first : NULL;
}

static void add_name(mw_buf *out, const mw_node *name)
{
    mw_buf_add_printable(out, mw_utf8_prefix(name->text, MOST_NAME_BYTES));
    mw_buf_puts(out, name->text.len > MOST_NAME_BYTES ? "…" : "");
}

static void add_ancestors(mw_buf *out, const mw_trail *at, size_t room)
{
    if (!at || room == 0)
        return;
    /* The root of a tree has a name too, but any other root only has a first member. */
    bool is_item = at->parent && at->parent->node->kind == MW_ARRAY;
    const mw_node *name = is_item ? name_of(at->node) : mw_get(at->node, "name");
    add_ancestors(out, at->parent, room - can_name(name));
    if (can_name(name)) {
        mw_buf_puts(out, out->len > 0 ? " > " : "");
        add_name(out, name);
    }
}

/* Name the items that `item` is in, unless they are those of the last one. */
static void write_ancestors(writer *w, const mw_trail *item)
{
    mw_auto(mw_buf) names = {0};
    add_ancestors(&names, item->parent, MOST_NAMED_ANCESTORS);
    const char *ancestors = mw_buf_keep(w->arena, &names).ptr;
    if (!mw_equal(ancestors, w->ancestors))
        mw_buf_printf(&w->out, "in %s:\n", *ancestors ? ancestors : "the root");
    w->ancestors = ancestors;
}

/* A large item is known by its path, its name and its first member, which is often its id. */
static void write_item_heading(writer *w, const mw_trail *item)
{
    const mw_node *name = name_of(item->node);
    const mw_node *first = item->node->first;
    const mw_node *members[] = {name && first != name && can_name(first) ? first : NULL, name};
    mw_buf_puts(&w->out, path_of(w->found, item, NULL));
    for (size_t i = 0; i < MW_COUNT(members); i++) {
        if (!members[i])
            continue;
        mw_buf_printf(&w->out, " %s=", mw_selector_join(w->arena, "", members[i]->key));
        add_name(&w->out, members[i]);
    }
    mw_buf_putc(&w->out, '\n');
}

/* Write what leads to the value of a match, up to the colon. */
static void write_path(writer *w, const mw_occurrence *match)
{
    const mw_trail *item = match->item;
    bool is_inside = item && item != match->value;
    if (item && item != w->item) {
        write_ancestors(w, item);
        if (is_inside)
            write_item_heading(w, item);
    }
    w->item = item;
    mw_buf_printf(&w->out, "%s%s", is_inside ? "  " : "",
                  path_of(w->found, match->value, is_inside ? item : NULL));
}

static void write_value(writer *w, const mw_occurrence *match)
{
    write_path(w, match);
    mw_buf_puts(&w->out, ": ");
    mw_auto(mw_buf) value = MW_CHILD_OF(w->arena);
    if (match->is_whole_item || !mw_is_container(match->value->node))
        mw_exact_json(&value, match->value->node);
    else
        mw_write_compact(&value, match->value->node, MOST_VALUE_BYTES);
    add_cut(&w->out, mw_buf_str(&value), match->is_whole_item ? value.len : MOST_VALUE_BYTES);
    mw_buf_putc(&w->out, '\n');
}

static void write_columns(writer *w)
{
    mw_auto(mw_buf) names = MW_CHILD_OF(w->arena);
    mw_each(column, &w->rows.columns)
        mw_buf_printf(&names, "%s%s", names.len ? "," : "", (*column)->name);
    mw_buf_puts(&w->out, "columns: ");
    mw_str shown = mw_utf8_prefix(mw_buf_str(&names), MW_SHORT_LINE_BYTES);
    shown = mw_prefix_within(w->found->meter, shown, w->room / 3);
    add_cut(&w->out, mw_buf_str(&names), shown.len);
    mw_buf_putc(&w->out, '\n');
}

/* Ask the shape of the passage where its matches stand, from the match `first` on. */
static void locate(writer *w, size_t first)
{
    const mw_occurrence *all = w->found->all.items;
    mw_list(size_t) offsets = {0};
    for (size_t i = first; i < w->end && all[i].passage == w->passage; i++)
        mw_push(w->arena, &offsets, (size_t)(all[i].hit - w->passage->text.ptr));
    w->first = first;
    w->places = mw_new_array(w->arena, const char *, offsets.count + 1);
    mw_subject subject = mw_subject_of(w->found->meter, w->passage->text);
    if (!w->arena->failed && subject.shape->locate)
        subject.shape->locate(&subject, offsets.items, offsets.count, w->places);
}

static void begin_passage(writer *w, size_t index)
{
    const mw_occurrence *match = &w->found->all.items[index];
    size_t count = w->found->to - w->found->from;
    w->passage = match->passage;
    w->place = NULL;
    w->line_number = 0;
    if (match->value)
        write_path(w, match);
    if (match->value || w->passage->is_decoded)
        mw_buf_puts(&w->out, !w->passage->is_decoded ? ":\n"
                             : match->value          ? ", decoded:\n"
                                                     : "decoded:\n");
    locate(w, index);
    mw_rows_cleanup(&w->rows);
    w->rows = (mw_rows){0};
    w->is_table = mw_rows_of_text(&w->rows, w->arena, w->passage->text);
    if (w->is_table)
        write_columns(w);
    /* The neighbours of a row say nothing about it, and would pass for matches. */
    w->context = w->is_table || (match->item && count > MOST_WITH_TWO_LINES)
                     ? 0
                     : (size_t)(count <= MOST_WITH_TWO_LINES) + (count <= MOST_WITH_ONE_LINE);
}

/* As with grep, a dash after the number marks a line that does not match. */
static void write_context_line(writer *w, size_t number, mw_str line)
{
    w->line_number = number;
    if (mw_trim(line).len == 0)
        return;
    mw_buf_printf(&w->out, "%zu- ", number);
    add_cut(&w->out, (mw_str){line.ptr, line.len - mw_ends_with(line, "\r")}, CONTEXT_LINE_BYTES);
    mw_buf_putc(&w->out, '\n');
}

/* Write up to `count` lines that stand before the line `number`, which starts at `start`. */
static void write_lines_before(writer *w, size_t number, const char *start, size_t count)
{
    if (count == 0 || number - 1 <= w->line_number)
        return;
    const char *previous = start - 1;
    while (previous > w->passage->text.ptr && previous[-1] != '\n')
        previous--;
    write_lines_before(w, number - 1, previous, count - 1);
    write_context_line(w, number - 1, mw_str_between(previous, start - 1));
}

/* Write the lines that follow a match, short of the next one. */
static void write_lines_after(writer *w, const mw_occurrence *match)
{
    const mw_occurrence *next = match + 1;
    bool has_next = next < w->found->all.items + w->found->all.count && next->passage == w->passage;
    size_t last =
        MW_MIN(match->line_number + w->context, has_next ? next->line_number - 1 : SIZE_MAX);
    mw_str rest = mw_str_skip(w->passage->text, (size_t)(match->line.ptr - w->passage->text.ptr) +
                                                    match->line.len + 1);
    for (mw_str line; w->line_number < last && rest.len > 0 && mw_split(&rest, '\n', &line);)
        write_context_line(w, w->line_number + 1, line);
}

/* The row of a table that a match is in, if that is short and has several lines. */
static mw_str row_around(writer *w, const mw_occurrence *match)
{
    mw_str *row = &w->rows.source;
    while (w->is_table && (!row->ptr || row->ptr + row->len <= match->hit) &&
           mw_rows_next(&w->rows))
        continue;
    bool is_around =
        w->is_table && row->ptr && row->ptr <= match->hit && match->hit < row->ptr + row->len;
    return is_around && row->len <= MW_SHORT_LINE_BYTES && memchr(row->ptr, '\n', mw_trim(*row).len)
               ? mw_trim(*row)
               : match->part;
}

static void write_line(writer *w, size_t index)
{
    const mw_occurrence *match = &w->found->all.items[index];
    if (match->passage != w->passage)
        begin_passage(w, index);
    const char *place = w->places ? w->places[index - w->first] : NULL;
    if (!mw_equal(place, w->place)) {
        mw_buf_puts(&w->out, "in ");
        add_cut(&w->out, mw_cstr(place ? place : "no section"), MOST_VALUE_BYTES);
        mw_buf_puts(&w->out, ":\n");
    }
    w->place = place;
    bool is_cut = match->line.len > match->part.len + mw_ends_with(match->line, "\r");
    size_t start = (size_t)(match->part.ptr - w->passage->text.ptr);
    if (is_cut && w->passage->is_decoded) {
        mw_buf_printf(&w->out, "%zu (in part): ", match->line_number);
    } else if (is_cut) {
        mw_buf_printf(&w->out, "%zu (b%zu-%zu): ", match->line_number, start,
                      start + match->part.len - 1);
    } else {
        write_lines_before(w, match->line_number, match->line.ptr, w->context);
        mw_buf_printf(&w->out, "%zu: ", match->line_number);
    }
    mw_buf_add(&w->out, row_around(w, match));
    mw_buf_putc(&w->out, '\n');
    w->line_number = match->line_number;
    if (!is_cut)
        write_lines_after(w, match);
}

/* A string of one line, which needs no line number. */
static void write_string(writer *w, const mw_occurrence *match)
{
    const char *end = match->part.ptr + match->part.len;
    write_path(w, match);
    mw_buf_puts(&w->out, match->part.ptr > match->line.ptr ? ": …" : ": ");
    mw_buf_add(&w->out, match->part);
    mw_buf_puts(&w->out, end < match->line.ptr + match->line.len ? "…\n" : "\n");
}

static void write_match(writer *w, size_t index)
{
    const mw_occurrence *match = &w->found->all.items[index];
    const mw_passage *passage = match->passage;
    if (!passage)
        write_value(w, match);
    else if (match->value && !passage->is_decoded && match->line.len == passage->text.len)
        write_string(w, match);
    else
        write_line(w, index);
}

/* The first match is always shown, so it is cut if it is too large by itself. */
static void cut_to_room(writer *w)
{
    size_t kept = mw_prefix_within(w->found->meter, mw_buf_str(&w->out), w->room).len;
    if (kept == w->out.len)
        return;
    mw_buf_resize(&w->out, kept);
    mw_buf_puts(&w->out, "…\n");
}

/* How the match was read, if that may surprise. */
static const char *manner_of(const mw_matches *found)
{
    if (found->regex_problem)
        return mw_format(found->meter->arena, "; it is no regular expression either: %s",
                         found->regex_problem);
    return found->is_by_regex ? ", as a regular expression" : "";
}

/* Such as "matches 1-20 of 75 in 31 items". */
static const char *count_of(const mw_matches *found, size_t shown_to)
{
    mw_arena *arena = found->meter->arena;
    size_t total = found->all.count;
    size_t items = 0;
    for (size_t i = 0; i < total; i++)
        items += found->all.items[i].item &&
                 (i == 0 || found->all.items[i].item != found->all.items[i - 1].item);
    const char *count =
        shown_to - found->from == total
            ? mw_format(arena, "%zu match%s", total, total == 1 ? "" : "es")
        : shown_to == found->from
            ? mw_format(arena, "none in this range, of %zu matches", total)
            : mw_format(arena, "matches %zu-%zu of %zu", found->from + 1, shown_to, total);
    const char *within = items > 1 && items < total ? mw_format(arena, " in %zu items", items) : "";
    return mw_format(arena, "%s%s%s", count, within, manner_of(found));
}

mw_excerpt mw_matches_view(void *matches, int64_t room)
{
    const mw_matches *found = matches;
    mw_arena *arena = found->meter->arena;
    size_t most = (size_t)MW_MIN((uint64_t)room / LEAST_MATCH_TOKENS + 1, found->to - found->from);
    mw_auto(writer) w = {.found = found,
                         .arena = arena,
                         .end = found->from + most,
                         .room = MW_MAX(room, LEAST_CUT_TOKENS),
                         .ancestors = ""};
    size_t at = found->from;
    for (; at < w.end && !arena->failed; at++) {
        size_t mark = w.out.len;
        write_match(&w, at);
        room -= mw_tokens(found->meter, mw_str_skip(mw_buf_str(&w.out), mark), MW_MAX(room, 0));
        if (room < 0 && at > found->from) {
            mw_buf_resize(&w.out, mark);
            break;
        }
        if (room < 0)
            cut_to_room(&w);
    }
    mw_excerpt excerpt = {.text = mw_buf_keep(arena, &w.out), .note = count_of(found, at)};
    if (at < found->to) {
        excerpt.next = found->query;
        excerpt.next.range = found->to < found->all.count
                                 ? mw_format(arena, "m%zu-%zu", at + 1, found->to)
                                 : mw_format(arena, "m%zu-", at + 1);
    }
    return excerpt;
}

/* The JSON value that a program gets for a match; NULL if it gets the line. */
static const mw_trail *exact_value_of(const mw_occurrence *match)
{
    if (match->item || !match->passage)
        return match->item ? match->item : match->value;
    bool is_one_line = !match->passage->is_decoded && match->line.len == match->passage->text.len;
    return is_one_line ? match->value : NULL;
}

mw_excerpt mw_matches_exact(const mw_matches *matches)
{
    mw_arena *arena = matches->meter->arena;
    mw_auto(mw_buf) out = {0};
    mw_auto(mw_buf) places = {0};
    const void *last = NULL;
    size_t count = 0;
    for (size_t i = matches->from; i < matches->to; i++) {
        const mw_occurrence *match = &matches->all.items[i];
        const mw_trail *value = exact_value_of(match);
        const void *unit = value ? (const void *)value : match->line.ptr;
        if (unit == last)
            continue;
        last = unit;
        if (value) {
            mw_exact_item(&out, value->node, value->parent->node->kind == MW_OBJECT,
                          !matches->is_gathered);
        } else {
            mw_buf_add(&out, match->line);
            mw_buf_putc(&out, '\n');
        }
        if (++count > MOST_NAMED_PLACES)
            continue;
        mw_buf_puts(&places, count == 1 ? ": " : ", ");
        if (match->value)
            mw_buf_printf(&places, "%s%s", path_of(matches, value ? value : match->value, NULL),
                          value ? "" : " line ");
        if (!value)
            mw_buf_printf(&places, "%zu", match->line_number);
    }
    bool is_json =
        matches->all.count > 0 ? matches->all.items->value != NULL : matches->node != NULL;
    mw_str text =
        matches->all.count > 0 && !is_json ? matches->all.items->passage->text : matches->text;
    const char *total =
        is_json ? mw_format(arena, "%zu match%s", count, count == 1 ? "" : "es")
                : mw_format(arena, "%zu of %zu lines match", count, mw_line_count(text));
    return (mw_excerpt){.text = mw_buf_keep(arena, &out),
                        .note = mw_format(arena, "%s%s%s%s", total, manner_of(matches),
                                          mw_buf_keep(arena, &places).ptr,
                                          count > MOST_NAMED_PLACES ? ", …" : "")};
}
