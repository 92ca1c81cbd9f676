/* Reports a plan of `slim --prune`: its gain, its evidence, and what stays. */
#include "commands/slim/prune.h"

#include "commands/report/slim.h"
#include "commands/report/table.h"

typedef mw_list(const mw_slim_row *) rows;

static mw_cell plan_cell(mw_page *page, const mw_slim_row *row)
{
    if (row->base.action == MCPW_SLIM_SWITCH_OFF)
        return (mw_cell){.text = "switch off", .style = MW_GREEN};
    if (row->base.action != MCPW_SLIM_HIDE)
        return (mw_cell){.text = "leave", .style = MW_DIM};
    return (mw_cell){.text = mw_format(&page->arena, "hide %s",
                                       mw_page_plural(page, (int64_t)row->hidden.count, "tool")),
                     .style = MW_GREEN};
}

static void write_table(mw_page *page, const rows *group)
{
    static const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},
        {.title = "TOOLS", .numeric = true},
        {.title = "CALLS", .numeric = true, .drop_order = 2},
        {.title = "CONVERSATIONS", .numeric = true, .drop_order = 1},
        {.title = "SENT NOW", .numeric = true},
        {.title = "AFTER", .numeric = true},
        {.title = "PLAN"},
    };
    mw_table table = {page, columns, MW_COUNT(columns), {0}};
    mw_each(row, group) {
        const mcpw_slim_server *server = &(*row)->base;
        mw_cell cells[MW_COUNT(columns)] = {{.text = mw_slim_label(page, server)}};
        int64_t counts[] = {server->tools, server->calls, server->conversations,
                            server->now_upfront_tokens, server->planned_upfront_tokens};
        for (size_t i = 0; i < MW_COUNT(counts); i++)
            cells[1 + i].text = mw_page_count(page, counts[i]);
        cells[1 + MW_COUNT(counts)] = plan_cell(page, *row);
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
}

static void write_kept(mw_page *page, const mw_slim_row *row)
{
    mw_map told = {0};
    mw_each(first, &row->pins) {
        if (!first->file || mw_map_get(&told, mw_cstr(first->file)))
            continue;
        mw_map_put(&page->arena, &told, mw_cstr(first->file), first);
        mw_strings tools = {0};
        mw_each(pin, &row->pins)
            if (mw_equal(pin->file, first->file))
                mw_push(&page->arena, &tools, pin->tool);
        mw_page_paragraph(page, 2, MW_PLAIN, "%s: keeps %s, which %s names.",
                          mw_slim_label(page, &row->base), mw_slim_listed(page, &tools),
                          mw_page_path(page, first->file));
    }
}

static const char *remark_of(const mw_slim_row *row)
{
    return row->base.reason ? row->base.reason : row->base.note;
}

/* Servers with the same remark share a line. */
static void write_remarks(mw_page *page, const rows *group)
{
    mw_map told = {0};
    mw_each(first, group) {
        const char *remark = remark_of(*first);
        if (!remark || mw_map_get(&told, mw_cstr(remark)))
            continue;
        mw_map_put(&page->arena, &told, mw_cstr(remark), first);
        mw_strings names = {0};
        mw_each(row, group)
            if (mw_equal(remark_of(*row), remark))
                mw_push(&page->arena, &names, mw_slim_label(page, &(*row)->base));
        mw_page_paragraph(page, 2, MW_PLAIN, "%s: %s.", mw_slim_listed(page, &names), remark);
    }
}

static void write_heading(mw_page *page, const mcpw_slim *slim, const char *client)
{
    mw_page_put(page, MW_BOLD, "%s", mw_slim_client_title(client));
    const mw_transcript_place *place = mw_ai_client_of(client)->transcripts.places;
    mw_each(period, &slim->periods) {
        if (!mw_equal(period->client, client) || !place || period->first_ms < 0)
            continue;
        const char *folder = mw_expected_path(&page->arena, slim->ctx, place->paths);
        mw_page_put(page, MW_DIM, "  %s from %s to %s",
                    mw_page_plural(page, period->conversations, "conversation"),
                    mw_page_day(page, period->first_ms), mw_page_day(page, period->last_ms));
        if (folder && !slim->options.usage)
            mw_page_put(page, MW_DIM, ", in %s", mw_page_path(page, folder));
    }
    mw_page_raw(page, "\n");
}

static void write_client(mw_page *page, const mcpw_slim *slim, const char *client)
{
    rows group = {0};
    bool has_evidence = false;
    mw_each(row, &slim->rows) {
        if (!mw_equal((*row)->base.client, client))
            continue;
        mw_push(&page->arena, &group, *row);
        has_evidence |= (*row)->base.conversations >= MW_ENOUGH_CONVERSATIONS;
    }
    write_heading(page, slim, client);
    if (has_evidence)
        write_table(page, &group);
    mw_each(row, &group)
        write_kept(page, *row);
    write_remarks(page, &group);
    mw_page_raw(page, "\n");
}

/* One paragraph for each change, since a list of a hundred tools would fill the screen. */
static void write_changes(mw_page *page, const mcpw_slim *slim)
{
    const char *file = NULL;
    mw_each(change, &slim->changes) {
        const mw_amendment *amendment = &change->amendment;
        mw_auto(mw_buf) keys = {0};
        mw_strings items = {0};
        if (change->row->base.reason)
            continue;
        for (const char *const *key = amendment->keys; *key; key++)
            mw_buf_printf(&keys, "%s%s", keys.len > 0 ? "." : "", *key);
        for (const char *const *item = amendment->items; item && *item; item++)
            mw_push(&page->arena, &items, *item);
        if (!mw_equal(file, change->file))
            mw_page_line(page, MW_BOLD, "%s", mw_page_path(page, change->file));
        file = change->file;
        mw_page_paragraph(page, 2, MW_GREEN, "%s %s %s", mw_buf_keep(&page->arena, &keys).ptr,
                          amendment->value ? "=" : "+=",
                          amendment->value ? amendment->value : mw_slim_listed(page, &items));
    }
    if (file)
        mw_page_raw(page, "\n");
}

void mw_prune_write_plan(mw_page *page, const mcpw_slim *slim)
{
    mw_strings clients = {0};
    mw_slim_write_clients(page, slim);
    mw_each(row, &slim->rows)
        if (!mw_strv_has(mw_strv(&clients), (*row)->base.client))
            mw_push(&page->arena, &clients, (*row)->base.client);
    mw_each(client, &clients)
        write_client(page, slim, *client);
    if (page->options.verbose) {
        mw_each(file, &slim->files) {
            mw_page_diff(page, file->path, file->diff);
            mw_page_raw(page, "\n");
        }
    } else if (page->options.changes) {
        write_changes(page, slim);
    }
    const char *summary = mw_slim_summary(page, slim, false);
    if (*summary)
        mw_page_paragraph(page, 0, MW_BOLD, "The plan is to %s.", summary);
    else
        mw_page_line(page, MW_BOLD, "There is nothing to prune.");
}
