/* Writes findings as SARIF 2.1.0, and as workflow commands for GitHub Actions. */
#include "commands/report/finding.h"

#include "core/os/context.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* Both formats find a file by its path within the repository. */
static const char *path_in_repository(mw_page *page, const char *path)
{
    const mcpw_context *ctx = page->options.ctx;
    const char *below =
        ctx ? mw_path_below(path, mw_repository_root(&page->arena, ctx->directory)) : NULL;
    if (below || !ctx)
        return below ? below : path;
    const char *in_home = ctx->home ? mw_path_below(path, ctx->home) : NULL;
    return in_home ? mw_format(&page->arena, "~/%s", in_home) : path;
}

static const char *percent_encoded(mw_page *page, const char *text, bool (*keeps)(char))
{
    mw_auto(mw_buf) encoded = {0};
    for (; *text; text++) {
        if (keeps(*text))
            mw_buf_putc(&encoded, *text);
        else
            mw_buf_printf(&encoded, "%%%02X", (unsigned)(uint8_t)*text);
    }
    return mw_buf_keep(&page->arena, &encoded).ptr;
}

/* The message names its subject, since the line alone may not. */
static const char *full_message(mw_page *page, const mcpw_finding *finding)
{
    const char *subject = mw_finding_subject(page, finding);
    const char *message =
        mw_format(&page->arena, "%s%s%s%s%s", mw_cstr(subject).ptr, subject ? ": " : "",
                  finding->message, finding->hint ? ". Hint: " : "", mw_cstr(finding->hint).ptr);
    return mw_page_printable(page, mw_cstr(message));
}

static bool fits_a_uri(char c)
{
    return mw_is_alnum(c) || mw_is_one_of(c, "/-._~");
}

static json_t *sarif_message(mw_page *page, const char *text)
{
    /* SARIF reads [text](target) as a link. */
    mw_auto(mw_buf) escaped = {0};
    for (; *text; text++) {
        mw_buf_fill(&escaped, '\\', *text == ']' && text[1] == '(');
        mw_buf_putc(&escaped, *text);
    }
    return json_pack("{so}", "text", mw_value_string(mw_buf_keep(&page->arena, &escaped).ptr));
}

/* Gives file:///home/x, file:///C:/x or file://server/share/x. A relative path stays one. */
static const char *uri_start(const char *path)
{
    if (!mw_path_is_absolute(path))
        return "";
    return path[0] != '/' ? "file:///" : path[1] != '/' ? "file://" : "file:";
}

static json_t *sarif_locations(mw_page *page, const mcpw_location *location, const char *message)
{
    const char *path = path_in_repository(page, location->file);
    const char *uri =
        mw_format(&page->arena, "%s%s", uri_start(path), percent_encoded(page, path, fits_a_uri));
    json_t *physical = json_pack("{s{ss}}", "artifactLocation", "uri", uri);
    if (location->line > 0)
        mw_value_set(&physical, "region",
                     json_pack("{sI sI}", "startLine", (json_int_t)location->line, "startColumn",
                               (json_int_t)location->column));
    json_t *value = json_pack("{so}", "physicalLocation", physical);
    if (message)
        mw_value_set(&value, "message",
                     sarif_message(page, mw_page_printable(page, mw_cstr(message))));
    return json_pack("[o]", value);
}

static json_t *sarif_result(mw_page *page, const mcpw_finding *finding)
{
    json_t *result = json_pack("{ss ss so}", "ruleId", finding->rule, "level",
                               mw_severity_names[finding->severity], "message",
                               sarif_message(page, full_message(page, finding)));
    if (finding->location)
        mw_value_set(&result, "locations", sarif_locations(page, finding->location, NULL));
    if (finding->related)
        mw_value_set(&result, "relatedLocations",
                     sarif_locations(page, finding->related, finding->related_message));
    return result;
}

void mw_sarif_write(mw_page *page, const mw_findings *findings, mw_rule_at *rule_at)
{
    json_t *descriptions = json_array();
    const mcpw_rule *rule;
    for (size_t i = 0; (rule = rule_at(i)); i++)
        mw_value_append(&descriptions, json_pack("{ss s{ss}}", "id", rule->id, "shortDescription",
                                                 "text", rule->summary));
    json_t *results = json_array();
    mw_each(finding, findings)
        mw_value_append(&results, sarif_result(page, *finding));
    json_t *driver =
        json_pack("{ss ss so}", "name", "mcpw", "version", mcpw_version(), "rules", descriptions);
    json_t *run =
        json_pack("{s{so} ss}", "tool", "driver", driver, "columnKind", "unicodeCodePoints");
    mw_value_set(&run, "results", results);
    mw_value_write(&page->out, json_pack("{ss ss s[o]}", "$schema",
                                         "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                         "2.1.0", "runs", run));
}

static bool fits_a_message(char c)
{
    return !mw_is_one_of(c, "%\r\n");
}

static bool fits_a_property(char c)
{
    return !mw_is_one_of(c, "%\r\n:,");
}

void mw_annotations_write(mw_page *page, const mw_findings *findings)
{
    mw_each(each, findings) {
        const mcpw_finding *finding = *each;
        const mcpw_location *location = finding->location;
        mw_page_put(page, MW_PLAIN, "::%s ",
                    finding->severity == MCPW_SEVERITY_NOTE ? "notice"
                                                            : mw_severity_names[finding->severity]);
        if (location)
            mw_page_put(
                page, MW_PLAIN, "file=%s,",
                percent_encoded(page, path_in_repository(page, location->file), fits_a_property));
        if (location && location->line > 0)
            mw_page_put(page, MW_PLAIN, "line=%u,col=%u,", location->line, location->column);
        mw_page_line(page, MW_PLAIN, "title=%s::%s", finding->rule,
                     percent_encoded(page, full_message(page, finding), fits_a_message));
    }
}
