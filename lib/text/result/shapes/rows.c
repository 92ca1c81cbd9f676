/* CSV, TSV and drawn tables: what each column holds, and then whole rows. */
#include "text/result/json/layout.h"
#include "text/result/page.h"
#include "text/result/shapes/shape.h"

enum {
    MOST_WORDS_BYTES = 1000, /* With more than this around it, a table is part of a document. */
    WORDS_SHARE = 2,         /* The words on each side get a byte for every two tokens of room. */
};

typedef struct table_view {
    mw_layout layout;
    mw_str before;
    mw_str after;
    const char *remark;
} table_view;

static bool detect(const mw_subject *subject)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(subject->meter->arena);
    mw_auto(mw_records) records = {0};
    if (!mw_records_open(&records, &scratch, subject->text) ||
        subject->text.len - records.rest.len > MOST_WORDS_BYTES)
        return false;
    while (records.dialect.is_drawn && mw_records_next(&records, &scratch))
        continue;
    return !records.dialect.is_drawn || records.rest.len <= MOST_WORDS_BYTES;
}

static void write_words(mw_buf *out, mw_str words, int64_t room)
{
    mw_str shown = mw_cut(words, (size_t)room / WORDS_SHARE);
    mw_layout_write_words(out, shown);
    mw_buf_puts(out, shown.len < words.len ? "…\n" : "");
}

static mw_excerpt view(mw_subject *subject, int64_t room)
{
    const mw_meter *meter = subject->meter;
    mw_excerpt excerpt = {.text = MW_STR(""), .note = "abridged", .next = subject->query};
    table_view *v = subject->state;
    if (!v) {
        mw_auto(mw_rows) rows = {0};
        subject->state = v = mw_new(meter->arena, table_view);
        if (v && mw_rows_of_text(&rows, meter->arena, subject->text))
            *v = (table_view){{.tables = mw_outline_rows(meter->arena, &rows, mw_most_rows(room))},
                              rows.before,
                              rows.after,
                              rows.remark};
    }
    if (meter->arena->failed || v->layout.tables.count == 0)
        return excerpt;
    mw_auto(mw_buf) text = MW_CHILD_OF(meter->arena);
    mw_auto(mw_buf) after = MW_CHILD_OF(meter->arena);
    write_words(&text, v->before, room);
    if (v->remark)
        mw_buf_printf(&after, "(%s)\n", v->remark);
    write_words(&after, v->after, room);
    room -= mw_tokens(meter, mw_buf_str(&text), room) + mw_tokens(meter, mw_buf_str(&after), room);
    mw_buf_add(&text, mw_fit(meter, &v->layout, room));
    mw_buf_add(&text, mw_buf_str(&after));
    excerpt.text = mw_buf_keep(meter->arena, &text);

    const mw_json_table *table = v->layout.tables.items[0];
    const char *next =
        table->shown < table->total ? table->starts[table->shown] : subject->text.ptr;
    size_t line = mw_line_count(mw_str_between(subject->text.ptr, next)) + 1;
    excerpt.next.range = mw_format(meter->arena, "%zu-", line);
    return excerpt;
}

/* The place of a hit is its column. */
static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_auto(mw_rows) rows = {0};
    bool is_open = mw_rows_of_text(&rows, subject->meter->arena, subject->text);
    for (size_t hit = 0; is_open && hit < count && mw_rows_next(&rows);) {
        for (; hit < count && subject->text.ptr + offsets[hit] < rows.source.ptr + rows.source.len;
             hit++)
            for (size_t i = 0; i < rows.columns.count; i++)
                if ((uintptr_t)(subject->text.ptr + offsets[hit]) -
                        (uintptr_t)rows.cells[i].text.ptr <
                    rows.cells[i].text.len)
                    places[hit] = rows.columns.items[i]->name;
    }
}

const mw_shape mw_rows_shape = {
    .name = "table", .asks = MW_ASK_SQL, .detect = detect, .view = view, .locate = locate};
