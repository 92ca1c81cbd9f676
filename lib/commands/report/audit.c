/* Reports an audit. */
#include "commands/audit/audit.h"

#include "commands/report/finding.h"
#include "commands/report/table.h"
#include "core/doc/record.h"

static const char *const health_names[] = {
    [MCPW_HEALTH_OK] = "ok",
    [MCPW_HEALTH_BEHIND] = "behind",
    [MCPW_HEALTH_STALE] = "stale",
    [MCPW_HEALTH_UNKNOWN] = "unknown",
    [MCPW_HEALTH_DEPRECATED] = "deprecated",
    [MCPW_HEALTH_YANKED] = "yanked",
    [MCPW_HEALTH_MISSING] = "missing",
    NULL,
};

static bool is_dead(mcpw_health health)
{
    return health >= MCPW_HEALTH_DEPRECATED;
}

static mw_style style_of(mcpw_health health)
{
    if (health == MCPW_HEALTH_OK)
        return MW_GREEN;
    return is_dead(health) ? MW_RED : MW_YELLOW;
}

static void write_table(mw_page *page, const mcpw_audit *audit)
{
    static const mw_column columns[] = {
        {"Server", .shrinks = true}, {"Client", .drop_order = 2}, {"Package", .shrinks = true},
        {"Runs", .drop_order = 4},   {"Latest", .drop_order = 3}, {"Last release", .drop_order = 1},
        {.title = "HEALTH"},
    };
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(package, &audit->packages) {
        const mw_cell row[MW_COUNT(columns)] = {
            {.text = package->entry->name},
            {.text = package->entry->client, .style = MW_DIM},
            {.text = package->name},
            {.text = package->version ? package->version : package->requested},
            {.text = package->latest},
            {.text = package->last_release},
            {.text = health_names[package->health], .style = style_of(package->health)},
        };
        mw_table_add(&table, row);
    }
    mw_table_write(&table);
    mw_page_raw(page, "\n");
}

static void write_direct_forms(mw_page *page, const mcpw_audit *audit)
{
    bool has_any = false;
    mw_each(package, &audit->packages) {
        if (!package->direct)
            continue;
        if (!has_any)
            mw_page_paragraph(page, 0, MW_PLAIN, "%s",
                              "To skip package resolution at every start, install once and run "
                              "the script by its full path, with the same arguments:");
        has_any = true;
        mw_page_line(page, MW_BOLD, "  %s", package->entry->name);
        mw_page_line(page, MW_PLAIN, "    %s",
                     audit->installs.items[package - audit->packages.items]);
        mw_page_line(page, MW_PLAIN, "    %s", package->direct);
    }
    mw_page_raw(page, has_any ? "\n" : "");
}

static void write_summary(mw_page *page, const mcpw_audit *audit)
{
    size_t dead = 0, unknown = 0, count = audit->packages.count;
    mw_each(package, &audit->packages) {
        dead += is_dead(package->health);
        unknown += package->health == MCPW_HEALTH_UNKNOWN;
    }
    if (audit->entry_count == 0) {
        mw_page_line(page, MW_BOLD, "No MCP servers were found");
        return;
    }
    mw_page_put(page, MW_BOLD, "%s: %zu alive, %zu dead, %zu unknown",
                mw_page_plural(page, (int64_t)count, "package"), count - dead - unknown, dead,
                unknown);
    if (audit->unread_count > 0)
        mw_page_put(page, MW_YELLOW, "; %s not audited",
                    mw_page_plural(page, (int64_t)audit->unread_count, "server"));
    if (audit->skipped_count > 0)
        mw_page_put(page, MW_DIM, " (skipped %s with no registry package, or inactive)",
                    mw_page_plural(page, (int64_t)audit->skipped_count, "server"));
    mw_page_raw(page, "\n");
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_audit *audit = subject;
    mw_each(finding, &audit->findings) {
        mw_finding_write(page, *finding);
        mw_page_raw(page, "\n");
    }
    write_direct_forms(page, audit);
    if (audit->packages.count > 0)
        write_table(page, audit);
    write_summary(page, audit);
}

static json_t *package_value(const mcpw_package_health *package)
{
    static const mw_field fields[] = {
        {MW_FIELD("name", TEXT, mcpw_package_health, name)},
        {MW_FIELD("ecosystem", TEXT, mcpw_package_health, ecosystem)},
        {MW_FIELD("launcher", TEXT, mcpw_package_health, launcher)},
        {MW_FIELD("health", CHOICE, mcpw_package_health, health), .choices = health_names},
        {MW_FIELD("requested", TEXT, mcpw_package_health, requested)},
        {MW_FIELD("pinned", BOOL, mcpw_package_health, pinned)},
        {MW_FIELD("version", TEXT, mcpw_package_health, version)},
        {MW_FIELD("latest", TEXT, mcpw_package_health, latest)},
        {MW_FIELD("lastRelease", TEXT, mcpw_package_health, last_release)},
        {MW_FIELD("notice", TEXT, mcpw_package_health, notice)},
        {MW_FIELD("registry", TEXT, mcpw_package_health, registry)},
        {MW_FIELD("direct", TEXT, mcpw_package_health, direct)},
        {0},
    };
    json_t *value = json_object();
    mw_value_set_text(&value, "server", package->entry->name);
    mw_value_set_text(&value, "client", package->entry->client);
    mw_record_add(&value, fields, package);
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    static const char *const outcomes[] = {
        [MCPW_AUDIT_FINE] = "fine", [MCPW_AUDIT_UNKNOWN] = "unknown", [MCPW_AUDIT_DEAD] = "dead"};
    const mcpw_audit *audit = subject;
    json_t *packages = json_array(), *value = json_object();
    mw_each(package, &audit->packages)
        mw_value_append(&packages, package_value(package));
    mw_value_set_count(&value, "schemaVersion", 1);
    mw_value_set_text(&value, "outcome", outcomes[audit->outcome]);
    mw_value_set(&value, "packages", packages);
    mw_value_set(&value, "findings", mw_findings_value(&audit->findings));
    mw_value_write(&page->out, value);
}

static void write_sarif(mw_page *page, const void *subject)
{
    mw_sarif_write(page, &((const mcpw_audit *)subject)->findings, mcpw_audit_rule_at);
}

static void write_annotations(mw_page *page, const void *subject)
{
    mw_annotations_write(page, &((const mcpw_audit *)subject)->findings);
}

mcpw_status mcpw_audit_render(char **out, const mcpw_audit *audit,
                              const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {
        .text = write_text, .json = write_json, .sarif = write_sarif, .github = write_annotations};
    return mw_render(out, audit, &renderers, options, error);
}
