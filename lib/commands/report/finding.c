/* Writes a finding as text or as JSON. */
#include "commands/report/finding.h"

#include "core/base/unicode.h"
#include "core/doc/record.h"

const char *const mw_severity_names[] = {
    [MCPW_SEVERITY_NOTE] = "note",
    [MCPW_SEVERITY_WARNING] = "warning",
    [MCPW_SEVERITY_ERROR] = "error",
    NULL,
};

static const mw_style severity_styles[] = {
    [MCPW_SEVERITY_NOTE] = MW_CYAN,
    [MCPW_SEVERITY_WARNING] = MW_YELLOW,
    [MCPW_SEVERITY_ERROR] = MW_RED,
};

/* Returns the text as it will appear, so that its width can place the caret. */
static mw_str on_screen(mw_page *page, mw_str text)
{
    mw_auto(mw_buf) shown = {0};
    for (mw_str piece; mw_split(&text, '\t', &piece);) {
        mw_buf_add_printable(&shown, piece);
        mw_buf_fill(&shown, ' ', text.ptr ? 4 : 0);
    }
    return mw_buf_keep(&page->arena, &shown);
}

static void write_place(mw_page *page, const mcpw_location *location)
{
    if (!location)
        return;
    const char *file = mw_page_path(page, location->file);
    if (location->line > 0)
        mw_page_put(page, MW_BOLD, "%s:%u:%u: ", file, location->line, location->column);
    else
        mw_page_put(page, MW_BOLD, "%s: ", file);
}

static void write_excerpt(mw_page *page, const mcpw_location *location, mw_style style)
{
    if (!location || !location->excerpt)
        return;
    mw_str line = mw_cstr(location->excerpt);
    mw_str from_span = mw_str_skip(line, location->excerpt_offset);
    mw_str before = on_screen(page, mw_str_between(line.ptr, from_span.ptr));
    mw_str span = on_screen(page, mw_utf8_prefix(from_span, location->excerpt_length));
    mw_page_put(page, MW_DIM, "%5u | ", location->line);
    mw_page_line(page, MW_PLAIN, "%s", on_screen(page, line).ptr);

    mw_auto(mw_buf) marks = {0};
    mw_buf_fill(&marks, ' ', mw_utf8_width(before));
    mw_buf_putc(&marks, '^');
    mw_buf_fill(&marks, '~', MW_MAX(mw_utf8_width(span), 1) - 1);
    mw_page_put(page, MW_DIM, "%*s | ", (int)strlen(mw_format(&page->arena, "%5u", location->line)),
                "");
    mw_page_line(page, style, "%s", mw_buf_keep(&page->arena, &marks).ptr);
}

const char *mw_finding_subject(mw_page *page, const mcpw_finding *finding)
{
    return finding->server && finding->tool
               ? mw_format(&page->arena, "%s.%s", finding->server, finding->tool)
               : finding->server;
}

void mw_finding_write(mw_page *page, const mcpw_finding *finding)
{
    mw_style style = severity_styles[finding->severity];
    write_place(page, finding->location);
    if (!finding->location && finding->server)
        mw_page_put(page, MW_BOLD, "%s: ", mw_finding_subject(page, finding));
    mw_page_put(page, style, "%s: ", mw_severity_names[finding->severity]);
    mw_page_put(page, MW_PLAIN, "%s", finding->message);
    mw_page_line(page, MW_DIM, " [%s]", finding->rule);
    write_excerpt(page, finding->location, style);
    mw_str rest = mw_cstr(finding->hint);
    for (mw_str line; finding->hint && mw_split(&rest, '\n', &line);) {
        mw_page_put(page, MW_GREEN, "%s", line.ptr == finding->hint ? "  hint: " : "      | ");
        mw_page_line(page, MW_PLAIN, "%.*s", MW_STR_ARG(line));
    }
    if (finding->related) {
        write_place(page, finding->related);
        mw_page_put(page, MW_CYAN, "note: ");
        mw_page_line(page, MW_PLAIN, "%s", mw_cstr(finding->related_message).ptr);
        write_excerpt(page, finding->related, MW_CYAN);
    }
}

json_t *mw_entry_name_value(const mcpw_entry *entry)
{
    json_t *value = json_object();
    mw_value_set_text(&value, "name", entry->name);
    mw_value_set_text(&value, "client", entry->client);
    mw_value_set_text(&value, "project", entry->project);
    mw_value_set_text(&value, "plugin", entry->plugin);
    return value;
}

void mw_location_add(json_t **object, const mcpw_location *location)
{
    static const mw_field fields[] = {
        {MW_FIELD("file", TEXT, mcpw_location, file)},
        {MW_FIELD("line", SMALL, mcpw_location, line)},
        {MW_FIELD("column", SMALL, mcpw_location, column)},
        {0},
    };
    if (location)
        mw_record_add(object, fields, location);
}

static json_t *finding_value(const mcpw_finding *finding)
{
    static const mw_field fields[] = {
        {MW_FIELD("rule", TEXT, mcpw_finding, rule)},
        {MW_FIELD("severity", CHOICE, mcpw_finding, severity), .choices = mw_severity_names},
        {MW_FIELD("message", TEXT, mcpw_finding, message)},
        {MW_FIELD("hint", TEXT, mcpw_finding, hint)},
        {MW_FIELD("client", TEXT, mcpw_finding, client)},
        {MW_FIELD("server", TEXT, mcpw_finding, server)},
        {MW_FIELD("tool", TEXT, mcpw_finding, tool)},
        {MW_FIELD("fixable", FLAG, mcpw_finding, fixable)},
        {0},
    };
    json_t *value = mw_record_value(fields, finding);
    if (finding->tokens > 0)
        mw_value_set(&value, "tokens", json_integer(finding->tokens));
    mw_location_add(&value, finding->location);
    mw_value_set_text(&value, "excerpt", finding->location ? finding->location->excerpt : NULL);
    if (finding->related) {
        json_t *related = json_object();
        mw_value_set_text(&related, "message", finding->related_message);
        mw_location_add(&related, finding->related);
        mw_value_set(&value, "related", related);
    }
    return value;
}

json_t *mw_findings_value(const mw_findings *findings)
{
    json_t *array = json_array();
    mw_each(finding, findings)
        mw_value_append(&array, finding_value(*finding));
    return array;
}

static void write_text(mw_page *page, const void *subject)
{
    mw_finding_write(page, subject);
}

static void write_json(mw_page *page, const void *subject)
{
    mw_value_write(&page->out, finding_value(subject));
}

mcpw_status mcpw_finding_render(char **out, const mcpw_finding *finding,
                                const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, finding, &renderers, options, error);
}
