/* Reports a check: its findings, a verdict for each entry, and the count. */
#include "commands/check/check.h"

#include "commands/report/folding.h"
#include "commands/report/table.h"

static const char *const verdict_names[] = {
    [MCPW_VERDICT_LAUNCHABLE] = "launchable",
    [MCPW_VERDICT_BROKEN] = "broken",
    [MCPW_VERDICT_INACTIVE] = "inactive",
};

static const mw_style verdict_styles[] = {
    [MCPW_VERDICT_LAUNCHABLE] = MW_GREEN,
    [MCPW_VERDICT_BROKEN] = MW_RED,
    [MCPW_VERDICT_INACTIVE] = MW_DIM,
};

static size_t count_verdicts(const mcpw_check *check, mcpw_verdict wanted)
{
    size_t count = 0;
    mw_each(verdict, &check->verdicts)
        count += verdict->verdict == wanted;
    return count;
}

static size_t count_findings(const mcpw_finding *const *findings, mcpw_severity wanted)
{
    size_t count = 0;
    for (; findings && *findings; findings++)
        count += (*findings)->severity == wanted;
    return count;
}

static const char *problems_of(mw_page *page, const mcpw_entry_verdict *verdict)
{
    int64_t errors = (int64_t)count_findings(verdict->findings, MCPW_SEVERITY_ERROR);
    int64_t warnings = (int64_t)count_findings(verdict->findings, MCPW_SEVERITY_WARNING);
    if (verdict->verdict == MCPW_VERDICT_BROKEN && errors == 0)
        return "the client does not load its file";
    if (errors > 0 && warnings > 0)
        return mw_format(&page->arena, "%s, %s", mw_page_plural(page, errors, "error"),
                         mw_page_plural(page, warnings, "warning"));
    if (errors + warnings == 0)
        return NULL;
    return mw_page_plural(page, errors + warnings, errors > 0 ? "error" : "warning");
}

/* The entries of a server that fares alike in several clients. */
typedef struct server_row {
    const mcpw_entry_verdict *first;
    mw_strings clients;
} server_row;

typedef mw_list(server_row *) server_rows;

static server_rows rows_of(mw_page *page, const mcpw_check *check)
{
    mw_arena *arena = &page->arena;
    server_rows rows = {0};
    mw_map by_key = {0};
    mw_each(verdict, &check->verdicts) {
        const mcpw_entry *entry = verdict->entry;
        mw_str key = mw_cstr(mw_format(arena, "%d %s\n%s", (int)verdict->verdict,
                                       mw_cstr(problems_of(page, verdict)).ptr, entry->name));
        server_row *row = mw_map_get(&by_key, key);
        /* Two entries of one client are two servers. */
        if (!row || mw_strv_has(mw_strv(&row->clients), entry->client)) {
            row = mw_new(arena, server_row);
            if (!row)
                break;
            row->first = verdict;
            mw_push(arena, &rows, row);
            mw_map_put(arena, &by_key, key, row);
        }
        mw_push(arena, &row->clients, entry->client);
    }
    return rows;
}

static const char *place_of(mw_page *page, const mcpw_location *at)
{
    return at ? mw_format(&page->arena, "%s:%u", mw_page_path(page, at->file), at->line) : NULL;
}

static void write_verdicts(mw_page *page, const mcpw_check *check)
{
    static const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},     {.title = "CLIENTS", .drop_order = 3},
        {.title = "DEFINED AT", .drop_order = 1}, {.title = "VERDICT"},
        {.title = "PROBLEMS", .drop_order = 2},
    };
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    server_rows rows = rows_of(page, check);
    mw_each(server, &rows) {
        const mcpw_entry_verdict *verdict = (*server)->first;
        const mcpw_entry *entry = verdict->entry;
        const mw_cell row[] = {
            {.text = entry->name},
            {.text = mw_fold_names(page, &(*server)->clients)},
            {.text = place_of(page, entry->location), .style = MW_DIM},
            {.text = verdict_names[verdict->verdict], .style = verdict_styles[verdict->verdict]},
            {.text = problems_of(page, verdict)},
        };
        mw_table_add(&table, row);
    }
    mw_table_write(&table);
    mw_page_raw(page, "\n");
}

static void write_count(mw_page *page, const mcpw_check *check)
{
    size_t count = check->verdicts.count;
    size_t inactive = count_verdicts(check, MCPW_VERDICT_INACTIVE);
    if (count == 0) {
        mw_page_line(page, MW_BOLD, "no entries could be checked");
        return;
    }
    mw_page_line(page, MW_BOLD, "%zu of %zu %s launchable%s",
                 count_verdicts(check, MCPW_VERDICT_LAUNCHABLE), count,
                 count == 1 ? "entry looks" : "entries look",
                 inactive > 0 ? mw_format(&page->arena, " (%zu inactive)", inactive) : "");
}

static bool is_pinning_advice(const mcpw_finding *finding)
{
    return finding->severity == MCPW_SEVERITY_NOTE &&
           mw_equal(finding->rule, MW_RULE_UNPINNED_PACKAGE);
}

/* Advice is given once, and so is a fault that a server has in several files. */
static const char *fold_key(mw_page *page, const mcpw_finding *finding)
{
    if (is_pinning_advice(finding))
        return finding->rule;
    if (!finding->server || !finding->location || finding->related)
        return NULL;
    return mw_format(&page->arena, "%s %d %s\n%s\n%s", finding->rule, (int)finding->severity,
                     finding->server, finding->message, mw_cstr(finding->hint).ptr);
}

static void write_fold(mw_page *page, const mw_findings *fold)
{
    const mcpw_finding *first = fold->items[0];
    if (fold->count > 1 && is_pinning_advice(first)) {
        mw_fold_write(page, fold, "not pinned, so any start may run a new release",
                      "name one release of each, as in NAME@1.2.3; --strict shows their places");
        return;
    }
    mw_finding_write(page, first);
    for (size_t i = 1; i < fold->count; i++) {
        const mcpw_location *at = fold->items[i]->location;
        mw_page_line(page, MW_DIM, "  also at %s:%u", place_of(page, at), at->column);
    }
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_check *check = subject;
    mw_folds folds = mw_fold(page, &check->findings, fold_key);
    mw_each(fold, &folds) {
        write_fold(page, *fold);
        mw_page_raw(page, "\n");
    }
    if (check->verdicts.count > 0)
        write_verdicts(page, check);
    write_count(page, check);
}

static json_t *verdict_value(const mcpw_entry_verdict *verdict)
{
    json_t *value = mw_entry_name_value(verdict->entry);
    mw_location_add(&value, verdict->entry->location);
    mw_value_set_text(&value, "verdict", verdict_names[verdict->verdict]);
    mw_value_set_count(&value, "errors", count_findings(verdict->findings, MCPW_SEVERITY_ERROR));
    mw_value_set_count(&value, "warnings",
                       count_findings(verdict->findings, MCPW_SEVERITY_WARNING));
    return value;
}

static json_t *summary_value(const mcpw_check *check)
{
    const mcpw_finding *const *findings = check->findings.items;
    json_t *value = json_object();
    mw_value_set_count(&value, "entries", check->verdicts.count);
    for (size_t i = 0; i < MW_COUNT(verdict_names); i++)
        mw_value_set_count(&value, verdict_names[i], count_verdicts(check, (mcpw_verdict)i));
    mw_value_set_count(&value, "errors", count_findings(findings, MCPW_SEVERITY_ERROR));
    mw_value_set_count(&value, "warnings", count_findings(findings, MCPW_SEVERITY_WARNING));
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    const mcpw_check *check = subject;
    json_t *verdicts = json_array();
    mw_each(verdict, &check->verdicts)
        mw_value_append(&verdicts, verdict_value(verdict));
    json_t *value = json_object();
    mw_value_set_count(&value, "schemaVersion", 1);
    mw_value_set(&value, "findings", mw_findings_value(&check->findings));
    mw_value_set(&value, "verdicts", verdicts);
    mw_value_set(&value, "summary", summary_value(check));
    mw_value_write(&page->out, value);
}

static void write_sarif(mw_page *page, const void *subject)
{
    const mcpw_check *check = subject;
    mw_sarif_write(page, &check->findings, mcpw_check_rule_at);
}

static void write_annotations(mw_page *page, const void *subject)
{
    const mcpw_check *check = subject;
    mw_annotations_write(page, &check->findings);
    write_count(page, check);
}

mcpw_status mcpw_check_render(char **out, const mcpw_check *check,
                              const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {
        .text = write_text, .json = write_json, .sarif = write_sarif, .github = write_annotations};
    return mw_render(out, check, &renderers, options, error);
}
