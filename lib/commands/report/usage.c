/* Reports the use of tools as text or JSON. */
#include "commands/usage/usage.h"

#include "commands/report/table.h"
#include "core/doc/record.h"
#include "core/os/clock.h"
#include "text/tokenizer/tokenizer.h"

enum {
    BRIEF_ROWS = 20,
    BRIEF_NOTES = 5,
};

static const char *const use_names[] = {
    [MCPW_USE_UNKNOWN] = "unknown", [MCPW_USE_UNUSED] = "unused", [MCPW_USE_USED] = "used", NULL};

static int64_t total_calls(const mcpw_usage *usage)
{
    int64_t calls = 0;
    mw_each(row, &usage->rows)
        calls += (*row)->calls;
    return calls;
}

/* Returns NULL for a time that is not known. */
static const char *time_of(mw_page *page, int64_t ms)
{
    return ms < 0 ? NULL : mw_format_time(&page->arena, ms);
}

static const char *count_above(mw_page *page, int64_t count, int64_t floor)
{
    return count > floor ? mw_page_count(page, count) : NULL;
}

static size_t how_many(const mw_page *page, size_t count, size_t brief)
{
    return page->options.verbose ? count : MW_MIN(count, brief);
}

static void write_rest(mw_page *page, size_t count, size_t shown)
{
    if (shown < count)
        mw_page_line(page, MW_DIM, "and %s more; --verbose shows them",
                     mw_page_count(page, (int64_t)(count - shown)));
}

static bool has_several_clients(const mw_usage_rows *rows)
{
    mw_each(row, rows)
        if (!mw_equal((*row)->client, rows->items[0]->client))
            return true;
    return false;
}

static const char *result_tokens_of(mw_page *page, const mcpw_usage_row *row)
{
    const mw_ai_client *client = mw_ai_client_of(row->client);
    bool is_unknown = row->calls_without_result > 0 && client->transcripts.hides_results;
    return is_unknown && row->result_tokens == 0 ? "unknown"
                                                 : count_above(page, row->result_tokens, 0);
}

static void write_rows(mw_page *page, const mw_usage_rows *rows, size_t brief)
{
    static const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},
        {.title = "TOOL", .shrinks = true},
        {.title = "CLIENT"},
        {.title = "CALLS", .numeric = true},
        {.title = "CONVERSATIONS", .numeric = true, .drop_order = 1},
        {.title = "ERRORS", .numeric = true, .drop_order = 3},
        {.title = "REFUSED", .numeric = true, .drop_order = 2},
        {.title = "RESULT TOKENS", .numeric = true, .drop_order = 6},
        {.title = "DEFINITION TOKENS", .numeric = true, .drop_order = 5},
        {.title = "LAST USED", .drop_order = 4},
    };
    if (rows->count == 0)
        return;
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    /* A tool is unused in one client, and may well be used in another. */
    bool names_client =
        has_several_clients(rows) || (rows->items[0]->tool && rows->items[0]->calls == 0);
    size_t shown = how_many(page, rows->count, brief);
    for (size_t i = 0; i < shown; i++) {
        const mcpw_usage_row *row = rows->items[i];
        mw_cell calls = {.text = use_names[row->use],
                         .style = row->use == MCPW_USE_UNUSED ? MW_YELLOW : MW_DIM};
        mw_cell cells[] = {
            {.text = row->server},
            {.text = row->tool},
            {.text = names_client ? row->client : NULL},
            row->calls > 0 ? (mw_cell){.text = mw_page_count(page, row->calls)} : calls,
            {.text = count_above(page, row->conversations, 0)},
            {.text = count_above(page, row->errors, 0), .style = MW_RED},
            {.text = count_above(page, row->refused, 0)},
            {.text = result_tokens_of(page, row)},
            {.text = count_above(page, row->tokens, -1)},
            {.text = mw_page_day(page, row->last_used_ms)},
        };
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
    write_rest(page, rows->count, shown);
    mw_page_raw(page, "\n");
}

static void write_notes(mw_page *page, const mw_strings *notes)
{
    size_t shown = how_many(page, notes->count, BRIEF_NOTES);
    for (size_t i = 0; i < shown; i++)
        mw_page_line(page, MW_YELLOW, "%s", notes->items[i]);
    write_rest(page, notes->count, shown);
}

static void write_period(mw_page *page, const mcpw_usage *usage, const mcpw_usage_period *period)
{
    mw_page_put(page, MW_PLAIN, "%s: %s", period->client,
                mw_page_plural(page, period->conversations, "conversation"));
    if (period->first_ms >= 0)
        mw_page_put(page, MW_PLAIN, " from %s to %s", mw_page_day(page, period->first_ms),
                    mw_page_day(page, period->last_ms));
    if (period->note)
        mw_page_put(page, MW_PLAIN, "; %s", period->note);
    mw_page_line(page, MW_PLAIN, "%s",
                 period->complete || usage->unread.count == 0
                     ? ""
                     : "; some were not read, so nothing counts as unused");
}

static void write_totals(mw_page *page, const mcpw_usage *usage)
{
    int64_t wasted = 0;
    mw_each(row, &usage->unused)
        wasted += MW_MAX((*row)->tokens, 0);
    mw_page_put(page, MW_BOLD, "%s of %s", mw_page_plural(page, total_calls(usage), "call"),
                mw_page_plural(page, (int64_t)usage->rows.count, "tool"));
    if (usage->unused.count > 0)
        mw_page_put(page, MW_BOLD, "; %s never called",
                    mw_page_plural(page, (int64_t)usage->unused.count, "tool"));
    if (wasted > 0)
        mw_page_put(page, MW_BOLD, ", weighing %s", mw_page_plural(page, wasted, "token"));
    if (usage->malformed_lines > 0)
        mw_page_put(page, MW_PLAIN, "; skipped %s",
                    mw_page_plural(page, usage->malformed_lines, "malformed line"));
    mw_page_raw(page, "\n");
}

/* Returns a text such as "A, B or C". */
static const char *readable_clients(mw_page *page)
{
    const char *text = NULL;
    mw_each_writer(writer) {
        const mw_ai_client *client = mw_writer_client(writer);
        const char *separator = writer + 1 == MW_WRITER_COUNT ? " or " : ", ";
        if (client)
            text = text ? mw_format(&page->arena, "%s%s%s", text, separator, client->title)
                        : client->title;
    }
    return text;
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_usage *usage = subject;
    write_rows(page, &usage->servers, SIZE_MAX);
    write_rows(page, &usage->rows, BRIEF_ROWS);
    write_rows(page, &usage->unused, BRIEF_ROWS);
    write_notes(page, &usage->errors);
    write_notes(page, &usage->unread);
    mw_each_writer(writer)
        if (usage->shows_period[writer])
            write_period(page, usage, &usage->periods[writer]);
    if (usage->files == 0 && !usage->paths)
        mw_page_paragraph(
            page, 0, MW_BOLD,
            "Found no transcripts of %s. If yours are elsewhere, run `mcpw usage PATH`.",
            readable_clients(page));
    else if (usage->periods[MCPW_TRANSCRIPT_AUTO].conversations == 0)
        mw_page_line(page, MW_BOLD, "Found no conversation%s in %s",
                     usage->since_ms < 0
                         ? ""
                         : mw_format(&page->arena, " since %s", mw_page_day(page, usage->since_ms)),
                     mw_page_plural(page, usage->files, "file"));
    else
        write_totals(page, usage);
    mw_page_note_estimate(page, usage->tokenizer);
    if (!usage->scanner_name && usage->rows.count > 0)
        mw_page_paragraph(
            page, 0, MW_DIM, "%s",
            "`mcpw scan --usage` also shows the tools that were never called, and what they cost.");
}

static json_t *rows_value(mw_page *page, const mw_usage_rows *rows)
{
    static const mw_field fields[] = {
        {MW_FIELD("tool", TEXT, mcpw_usage_row, tool)},
        {MW_FIELD("server", TEXT, mcpw_usage_row, server)},
        {MW_FIELD("client", TEXT, mcpw_usage_row, client)},
        {MW_FIELD("use", CHOICE, mcpw_usage_row, use), .choices = use_names},
        {MW_FIELD("calls", COUNT, mcpw_usage_row, calls)},
        {MW_FIELD("conversations", COUNT, mcpw_usage_row, conversations)},
        {MW_FIELD("errors", COUNT, mcpw_usage_row, errors)},
        {MW_FIELD("refused", COUNT, mcpw_usage_row, refused)},
        {MW_FIELD("resultTokens", COUNT, mcpw_usage_row, result_tokens)},
        {MW_FIELD("callsWithoutResult", COUNT, mcpw_usage_row, calls_without_result)},
        {MW_FIELD("tokens", COUNT, mcpw_usage_row, tokens)},
        {0},
    };
    json_t *values = json_array();
    mw_each(row, rows) {
        json_t *value = mw_record_value(fields, *row);
        mw_value_set_text(&value, "tokenSource", (*row)->tokens < 0 ? "count-only" : "scan-report");
        mw_value_set_text(&value, "lastUsed", time_of(page, (*row)->last_used_ms));
        mw_value_append(&values, value);
    }
    return values;
}

static json_t *periods_value(mw_page *page, const mcpw_usage *usage)
{
    static const mw_field fields[] = {
        {MW_FIELD("client", TEXT, mcpw_usage_period, client)},
        {MW_FIELD("conversations", COUNT, mcpw_usage_period, conversations)},
        {MW_FIELD("complete", BOOL, mcpw_usage_period, complete)},
        {MW_FIELD("note", TEXT, mcpw_usage_period, note)},
        {0},
    };
    json_t *values = json_array();
    mw_each_writer(writer) {
        const mcpw_usage_period *period = &usage->periods[writer];
        if (!usage->shows_period[writer])
            continue;
        json_t *value = mw_record_value(fields, period);
        mw_value_set_text(&value, "first", time_of(page, period->first_ms));
        mw_value_set_text(&value, "last", time_of(page, period->last_ms));
        mw_value_append(&values, value);
    }
    return values;
}

/* As in mcp-weight, only the records that hold calls decide the format. */
static const char *format_seen(const mcpw_usage *usage)
{
    const char *seen = NULL;
    mw_each_writer(writer) {
        if (!usage->has_calls[writer])
            continue;
        if (seen)
            return "mixed";
        seen = writer == MCPW_TRANSCRIPT_SIMPLE ? "simple" : mw_writer_name(writer);
    }
    return seen ? seen : "none";
}

static json_t *scanner_value(const mcpw_usage *usage)
{
    if (!usage->scanner_name)
        return json_null();
    json_t *value = json_object();
    mw_value_set_text(&value, "name", usage->scanner_name);
    mw_value_set_text(&value, "version", usage->scanner_version);
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    const mcpw_usage *usage = subject;
    json_t *report = json_object();
    mw_value_set_count(&report, "schemaVersion", 1);
    mw_value_set(&report, "transcript",
                 usage->paths ? mw_value_string(usage->paths[0]) : json_null());
    mw_value_set_text(&report, "scannedAt", time_of(page, usage->read_at_ms));
    mw_value_set_text(&report, "since", time_of(page, usage->since_ms));
    mw_value_set_text(&report, "format", format_seen(usage));
    mw_value_set(&report, "tool", scanner_value(usage));
    mw_value_set_text(&report, "tokenizer", usage->tokenizer);
    const char *note = mw_tokenizer_estimate_note(usage->tokenizer);
    if (note)
        mw_value_set_text(&report, "tokenizerNote", note);
    mw_value_set_count(&report, "files", (uint64_t)usage->files);
    mw_value_set_count(&report, "totalCalls", (uint64_t)total_calls(usage));
    mw_value_set_count(&report, "totalTools", usage->rows.count);
    mw_value_set(&report, "periods", periods_value(page, usage));
    mw_value_set(&report, "servers", rows_value(page, &usage->servers));
    mw_value_set(&report, "rows", rows_value(page, &usage->rows));
    mw_value_set(&report, "unused", rows_value(page, &usage->unused));
    mw_value_set_count(&report, "malformedLines", (uint64_t)usage->malformed_lines);
    mw_value_set(&report, "errors", mw_value_strings(mcpw_usage_errors(usage)));
    mw_value_set(&report, "unread", mw_value_strings(mcpw_usage_unread(usage)));
    mw_value_write(&page->out, report);
}

mcpw_status mcpw_usage_render(char **out, const mcpw_usage *usage,
                              const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, usage, &renderers, options, error);
}
