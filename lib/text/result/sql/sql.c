/* Finds the rows that a query is about, and tells the reader of an error what there is. */
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "text/result/payload.h"
#include "text/result/selector.h"
#include "text/result/sql/internal.h"

enum {
    MOST_SQL_BYTES = 8192,
    MOST_LISTED_BYTES = 1200,
    MOST_OTHER_LISTS = 5,
    MOST_LIST_DEPTH = 6,
};

typedef struct source {
    mw_arena *arena;
    mw_rows rows;
    const mw_node *root; /* NULL for plain text. */
    const mw_node *list;
    const char *path;
} source;

static void source_cleanup(source *s)
{
    mw_rows_cleanup(&s->rows);
}

/* The longest string in `node`, which may hold a table in text. */
static const mw_node *longest_string(const mw_node *node)
{
    const mw_node *longest = mw_is(node, MW_STRING) ? node : NULL;
    mw_each_child(child, node) {
        const mw_node *found = longest_string(child);
        if (mw_raw(found).len > mw_raw(longest).len)
            longest = found;
    }
    return longest;
}

static bool open_within(source *s, const mw_node *node, bool is_named)
{
    s->list = node;
    if (is_named && mw_has_items(node))
        return mw_rows_of_list(&s->rows, s->arena, node, s->root);
    const mw_node *string = longest_string(node);
    if (mw_raw(string).len > node->raw.len / 2 && mw_rows_of_text(&s->rows, s->arena, string->text))
        return true;
    const char *path = "";
    const mw_node *largest = mw_largest_list(&path, s->arena, node);
    if (largest && *path) {
        s->list = largest;
        s->path = mw_format(s->arena, "%s%s%s", s->path, *s->path && *path != '[' ? "." : "", path);
    }
    mw_rows_cleanup(&s->rows);
    s->rows = (mw_rows){0};
    return mw_rows_of_list(&s->rows, s->arena, s->list, s->root);
}

static mcpw_status open_source(source *s, mw_str text, const char *path, mcpw_error **error)
{
    mw_selected selected = {.node = s->root = mw_payload_read(s->arena, text).root};
    if (path && !s->root)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a path needs JSON; leave it out for a table");
    if (path)
        MW_TRY(mw_selector_follow(&selected, s->arena, s->root, path, error));
    bool is_open = s->root ? open_within(s, selected.node, path != NULL)
                           : mw_rows_of_text(&s->rows, s->arena, text);
    MW_TRY(mw_arena_status(s->arena, error));
    if (is_open)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_ARGUMENT, "sql needs a JSON list or a table such as CSV, and %s",
                 path ? "there is none at that path" : "this result has none");
    mw_error_hint(error, "use range or match");
    return MCPW_ERR_ARGUMENT;
}

/* A name as a query must write it. */
static void add_name(mw_buf *out, mw_str name)
{
    bool is_bare = !mw_is_digit(name.ptr[0]) && mw_span(name, mw_is_alnum, "_").len == name.len;
    mw_buf_puts(out, is_bare ? "" : "\"");
    mw_str rest = mw_utf8_prefix(name, MOST_LISTED_BYTES);
    for (const char *quote; (quote = memchr(rest.ptr, '"', rest.len));) {
        mw_buf_add_printable(out, mw_str_between(rest.ptr, quote));
        mw_buf_puts(out, "\"\"");
        rest = mw_str_between(quote + 1, rest.ptr + rest.len);
    }
    mw_buf_add_printable(out, rest);
    mw_buf_puts(out, is_bare ? "" : "\"");
}

typedef struct lists {
    mw_buf *out;
    size_t count;
} lists;

static void add_other_lists(lists *found, const source *s, const mw_node *node, const char *path,
                            int depth)
{
    if (node == s->list || depth > MOST_LIST_DEPTH)
        return;
    if (*path && mw_has_items(node) && node->count > 1) {
        mw_buf_printf(found->out, "%s%s (%u)",
                      found->count++ ? ", " : "; other lists, for path: ", path, node->count);
        if (node->count > MOST_OTHER_LISTS)
            return;
    }
    size_t index = 0;
    for (const mw_node *at = node->first; at && found->count < MOST_OTHER_LISTS;
         at = at->next, index++)
        if (at->first)
            add_other_lists(found, s, at,
                            node->kind == MW_ARRAY ? mw_format(s->arena, "%s[%zu]", path, index)
                                                   : mw_selector_join(s->arena, path, at->key),
                            depth + 1);
}

static void hint_at_columns(const source *s, int64_t budget, mcpw_error **error)
{
    /* No byte takes more than a token, and the rest of the error needs room too. */
    size_t most = (size_t)MW_MIN(mw_budget_or_none(budget) / 3 * 2, MOST_LISTED_BYTES);
    mw_auto(mw_buf) hint = {0};
    mw_buf_printf(&hint, "the table t%s%s has %zu rows and the columns ", *s->path ? " at " : "",
                  s->path, s->rows.count);
    size_t listed = 0;
    for (; listed < s->rows.columns.count && (listed == 0 || hint.len < most); listed++) {
        mw_buf_puts(&hint, listed ? ", " : "");
        add_name(&hint, mw_cstr(s->rows.columns.items[listed]->name));
    }
    if (listed < s->rows.columns.count)
        mw_buf_printf(&hint, " and %zu more", s->rows.columns.count - listed);
    if (s->rows.lacks_columns)
        mw_buf_puts(&hint, "; it has too many columns to hold them all, so name one in path");
    if (s->root)
        add_other_lists(&(lists){.out = &hint}, s, s->root, "", 0);
    mw_buf_puts(&hint, "; write SQLite, with names in \"double\" and text in 'single' quotes");
    mw_error_hint(error, "%s", mw_buf_str(&hint).ptr);
}

mcpw_status mw_sql_query(mw_excerpt *out, const mw_meter *meter, const mcpw_context *ctx,
                         mw_str text, const mw_ref_query *query, int64_t budget, mcpw_error **error)
{
    if (strlen(query->sql) > MOST_SQL_BYTES)
        return mw_fail(error, MCPW_ERR_LIMIT, "a query may have %d bytes", MOST_SQL_BYTES);
    mw_auto(mw_database) db = {0};
    MW_TRY(mw_database_open(&db, meter->arena, ctx, error));
    mw_auto(source) s = {.arena = meter->arena, .path = query->path ? query->path : ""};
    MW_TRY(open_source(&s, text, *s.path ? s.path : NULL, error));

    const char *remark = "";
    mcpw_status status = mw_sql_load(&remark, &db, &s.rows, query->sql, error);
    /* The reader should know which list we chose. */
    if (status == MCPW_OK && strlen(s.path) > mw_cstr(query->path).len)
        remark = mw_format(meter->arena, "; t is %s%s", s.path, remark);
    if (status == MCPW_OK)
        status = mw_sql_answer(out, &db, meter, mw_budget_or_none(budget), remark, error);
    if (status == MCPW_ERR_ARGUMENT && s.rows.columns.count > 0)
        hint_at_columns(&s, budget, error);
    return status;
}
