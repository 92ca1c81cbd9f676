/* Makes the table `t`, with only the columns that the query reads. */
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "text/result/payload.h"
#include "text/result/sql/internal.h"

enum {
    MOST_CELLS = 16 << 20,
    MOST_QUOTED_BYTES = 60,
    /* One statement inserts about this many cells, which is much faster than a row at a time. */
    CELLS_OF_A_BATCH = 256,
};

#define KIND(kind) (1U << (kind))
#define TEXT_KINDS (KIND(MW_CELL_TEXT) | KIND(MW_CELL_JSON))
#define MOST_EXACT_IN_REAL (INT64_C(1) << 53)

typedef struct column {
    const char *name;
    size_t index; /* Among the cells of a row. */
    unsigned kinds;
    bool has_big_integers;
} column;

/* A cell is kept until all have been seen, since they decide the type of their column. */
typedef struct value {
    mw_cell_kind kind;
    uint32_t length;
    union {
        const char *text;
        int64_t integer;
        double real;
    };
} value;

typedef struct table {
    mw_list(column) columns;
    value *values;
    size_t value_count;
    size_t longest_row;
    size_t real_digits;
} table;

static bool mentions(const char *sql, const char *word)
{
    return mw_find_nocase(mw_cstr(sql), mw_cstr(word)) != NULL;
}

/* "user.login" is there only for a query that names it, so that `*` gives nothing twice. */
static void offer_columns(table *t, mw_arena *arena, const mw_rows *rows, const char *sql)
{
    mw_map names = {0};
    for (size_t i = 0; i < rows->columns.count; i++) {
        const char *name = rows->columns.items[i]->name;
        bool is_nested = rows->list && mw_map_get(&names, mw_until(mw_cstr(name), "."));
        mw_map_put(arena, &names, mw_cstr(name), name);
        if (!is_nested || mentions(sql, name))
            mw_push(arena, &t->columns, (column){.name = name, .index = i});
    }
}

static void keep_read_columns(table *t, const mw_database *db, const char *sql)
{
    /* SQLite does not report the columns that such a join compares. */
    if (mentions(sql, "using") || mentions(sql, "natural"))
        return;
    size_t kept = 0;
    mw_each(c, &t->columns)
        if (mw_map_get(&db->read_columns, mw_cstr(c->name)))
            t->columns.items[kept++] = *c;
    t->columns.count = MW_MAX(kept, 1);
}

/* With a type, 5 equals '5', and 5 / 2 is 2.5 among reals. A type must never change a value. */
static const char *type_of(const column *c)
{
    if (c->kinds & TEXT_KINDS)
        return c->kinds & ~(TEXT_KINDS | KIND(MW_CELL_EMPTY)) ? "" : "text";
    return c->kinds & KIND(MW_CELL_REAL) && !c->has_big_integers ? "real" : "numeric";
}

static mcpw_status create(mw_database *db, const table *t, mcpw_error **error)
{
    mw_auto(mw_buf) sql = {0};
    mw_buf_puts(&sql, "drop table if exists t; create table t(");
    mw_each(c, &t->columns) {
        mw_buf_puts(&sql, c == t->columns.items ? "\"" : ", \"");
        for (const char *at = c->name; *at; at++)
            mw_buf_fill(&sql, *at, *at == '"' ? 2 : 1);
        mw_buf_printf(&sql, "\" %s", type_of(c));
    }
    mw_buf_putc(&sql, ')');
    MW_TRY(mw_buf_status(&sql, error));
    return mw_database_run(db, sql.data, error);
}

/* Indentation would cost the reader tokens, and make equal values differ. */
static mw_str compact(mw_arena *arena, mw_str json)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *tree = memchr(json.ptr, ' ', json.len) || memchr(json.ptr, '\n', json.len)
                              ? mw_bounded_tree(&scratch, json)
                              : NULL;
    if (!tree)
        return mw_str_dup(arena, json);
    mw_auto(mw_buf) text = {0};
    mw_write_compact(&text, tree, json.len);
    return mw_buf_keep(arena, &text);
}

static value keep_cell(mw_arena *arena, column *c, const mw_row_cell *cell)
{
    value kept = {.kind = cell->kind, .integer = cell->integer};
    c->kinds |= KIND(cell->kind);
    c->has_big_integers |= cell->kind == MW_CELL_INTEGER && (cell->integer > MOST_EXACT_IN_REAL ||
                                                             cell->integer < -MOST_EXACT_IN_REAL);
    if (cell->kind == MW_CELL_REAL)
        kept.real = cell->real;
    if (KIND(cell->kind) & TEXT_KINDS) {
        mw_str text = (cell->kind == MW_CELL_JSON ? compact : mw_str_dup)(arena, cell->text);
        kept.text = text.ptr;
        kept.length = (uint32_t)text.len;
    }
    return kept;
}

static size_t count_digits(mw_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += mw_is_digit(text.ptr[i]);
    return count;
}

static mcpw_status read_values(table *t, mw_arena *arena, const mcpw_context *ctx, mw_rows *rows,
                               mcpw_error **error)
{
    if (rows->count > MOST_CELLS / t->columns.count)
        return mw_fail(error, MCPW_ERR_LIMIT, "a query may read %d cells; name fewer columns",
                       MOST_CELLS);
    t->values = mw_new_array(arena, value, rows->count * t->columns.count + 1);
    if (!t->values)
        return mw_fail_memory(error);
    for (size_t row = 0; row < rows->count && mw_rows_next(rows); row++) {
        MW_TRY(mw_check_cancelled(ctx, error));
        size_t bytes = 0;
        mw_each(c, &t->columns) {
            const mw_row_cell *cell = &rows->cells[c->index];
            t->values[t->value_count++] = keep_cell(arena, c, cell);
            bytes += cell->text.len;
            if (cell->kind == MW_CELL_REAL)
                t->real_digits = MW_MAX(t->real_digits, count_digits(cell->text));
        }
        t->longest_row = MW_MAX(t->longest_row, bytes);
    }
    return mw_arena_status(arena, error);
}

static int bind_value(const mw_database *db, int place, const value *v)
{
    if (v->kind == MW_CELL_EMPTY)
        return db->sqlite->bind_null(db->statement, place);
    if (v->kind == MW_CELL_REAL)
        return db->sqlite->bind_double(db->statement, place, v->real);
    if (KIND(v->kind) & TEXT_KINDS)
        return db->sqlite->bind_text(db->statement, place, v->text, (int)v->length, SQLITE_STATIC);
    return db->sqlite->bind_int64(db->statement, place, v->integer);
}

/* Insert the values from `*next` on, `batch` at a time, for as long as that many are left. */
static mcpw_status insert(mw_database *db, const table *t, size_t *next, size_t batch,
                          mcpw_error **error)
{
    mw_auto(mw_buf) sql = {0};
    mw_buf_puts(&sql, "insert into t values (?");
    for (size_t i = 1; i < batch; i++)
        mw_buf_puts(&sql, i % t->columns.count ? ",?" : "),(?");
    mw_buf_putc(&sql, ')');
    MW_TRY(mw_buf_status(&sql, error));
    MW_TRY(mw_database_prepare(db, sql.data, error));
    for (; t->value_count - *next >= batch; *next += batch) {
        MW_TRY(mw_check_cancelled(db->ctx, error));
        for (size_t i = 0; i < batch; i++)
            if (bind_value(db, (int)i + 1, &t->values[*next + i]) != SQLITE_OK)
                return mw_database_fail(db, error);
        db->sqlite->step(db->statement);
        if (db->sqlite->reset(db->statement) != SQLITE_OK)
            return mw_database_fail(db, error);
    }
    return MCPW_OK;
}

static mcpw_status fill(mw_database *db, const table *t, mcpw_error **error)
{
    size_t width = t->columns.count;
    size_t next = 0;
    MW_TRY(mw_database_run(db, "begin", error));
    MW_TRY(insert(db, t, &next, width * MW_MAX(CELLS_OF_A_BATCH / width, 1), error));
    MW_TRY(insert(db, t, &next, width, error));
    return mw_database_run(db, "commit", error);
}

/* What would make an answer misleading if it went unsaid. */
static const char *remark_on(const table *t, mw_arena *arena, const mw_rows *rows)
{
    mw_auto(mw_buf) remark = MW_CHILD_OF(arena);
    if (rows->lacks_columns)
        mw_buf_puts(&remark, "; t has too many columns to hold them all");
    if (rows->remark)
        mw_buf_printf(&remark, "; %s", rows->remark);
    if (mw_trim(rows->after).len > 0) {
        mw_buf_puts(&remark, "; t ends before \"");
        mw_buf_add_printable(&remark, mw_utf8_prefix(mw_trim(rows->after), MOST_QUOTED_BYTES));
        mw_buf_putc(&remark, '"');
    }
    mw_each(c, &t->columns) {
        if (c->kinds & KIND(MW_CELL_TEXT) &&
            c->kinds & (KIND(MW_CELL_INTEGER) | KIND(MW_CELL_REAL))) {
            mw_buf_puts(&remark, "; \"");
            mw_buf_add_printable(&remark, mw_utf8_prefix(mw_cstr(c->name), MOST_QUOTED_BYTES));
            mw_buf_puts(&remark, "\" mixes numbers and text, which typeof() tells apart");
            break;
        }
    }
    return mw_buf_keep(arena, &remark).ptr;
}

mcpw_status mw_sql_load(const char **remark, mw_database *db, mw_rows *rows, const char *sql,
                        mcpw_error **error)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(db->arena);
    table t = {0};
    offer_columns(&t, &scratch, rows, sql);
    MW_TRY(mw_arena_status(&scratch, error));
    if (t.columns.count == 0)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the list is empty, so t has no columns");

    /* An empty table is enough to find the query's mistakes, and the columns that it reads. */
    MW_TRY(create(db, &t, error));
    MW_TRY(mw_database_admit(db, sql, error));
    keep_read_columns(&t, db, sql);

    MW_TRY(read_values(&t, &scratch, db->ctx, rows, error));
    MW_TRY(create(db, &t, error));
    MW_TRY(fill(db, &t, error));
    MW_TRY(mw_database_admit(db, sql, error));
    mw_database_limit(db, t.longest_row);
    db->real_digits = t.real_digits;
    *remark = remark_on(&t, db->arena, rows);
    return MCPW_OK;
}
