/* Fail each allocation of a whole command in turn: it gives an error, or the right report. */
#include "support/scarce.h"
#include "support/scratch.h"

#include <mcpw/mcpw.h>

MW_DEFINE_AUTO(mcpw_catalog, mcpw_catalog_free)
MW_DEFINE_AUTO(mcpw_check, mcpw_check_free)
MW_DEFINE_AUTO(mcpw_config, mcpw_config_free)
MW_DEFINE_AUTO(mcpw_diff, mcpw_diff_free)
MW_DEFINE_AUTO(mcpw_fix, mcpw_fix_free)
MW_DEFINE_AUTO(mcpw_lint, mcpw_lint_free)
MW_DEFINE_AUTO(mcpw_snapshot, mcpw_snapshot_free)

static const char faulty_config[] =
    "{\"mcpServers\": {\"a\": {\"command\": \"npx\", \"args\": [\"server\", \"~/x\"],\n"
    " \"env\": {\"API_TOKEN\": \"hunter2-5150\", \"N\": 1, \"HOST\": \"${env:H}\"},},\n"
    " \"b\": {\"url\": \"localhost\"}, \"b\": {\"comand\": \"docker run x\"}}}";

static const char tool_list[] =
    "{\"tools\": [{\"name\": \"get.note\", \"description\": \"Reads a note.\", \"inputSchema\":"
    " {\"type\": \"object\", \"properties\": {\"tags\": {\"type\": \"array\"}},"
    " \"$defs\": {\"Unused\": {\"enum\": [0.5, \"\"]}}}}, {\"name\": \"delete_note\"}]}";

typedef mcpw_status (*command)(char **out, scratch *box, const mcpw_render_options *style);

static mcpw_status load(mcpw_config **out, scratch *box, bool tools)
{
    const mcpw_endpoint saved = {.size = sizeof saved, .tools_file = "tools.json"};
    const mcpw_config_options options = {.size = sizeof options, .direct = tools ? &saved : NULL};
    return mcpw_config_load(out, box->ctx, &options, NULL);
}

static mcpw_status run_check(char **out, scratch *box, const mcpw_render_options *style)
{
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_check) *check = NULL;
    MW_TRY(load(&config, box, false));
    MW_TRY(mcpw_check_run(&check, config, NULL, NULL));
    return mcpw_check_render(out, check, style, NULL);
}

static mcpw_status run_fix(char **out, scratch *box, const mcpw_render_options *style)
{
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_fix) *fix = NULL;
    MW_TRY(load(&config, box, false));
    MW_TRY(mcpw_fix_plan(&fix, config, NULL, NULL));
    return mcpw_fix_render(out, fix, style, NULL);
}

static mcpw_status run_lint(char **out, scratch *box, const mcpw_render_options *style)
{
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_lint) *lint = NULL;
    MW_TRY(load(&config, box, true));
    MW_TRY(mcpw_lint_run(&lint, box->ctx, config, NULL, NULL));
    return mcpw_lint_render(out, lint, style, NULL);
}

static mcpw_status run_search(char **out, scratch *box, const mcpw_render_options *style)
{
    const mcpw_catalog_options options = {.size = sizeof options, .query = "remove a ntoe"};
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_catalog) *catalog = NULL;
    MW_TRY(load(&config, box, true));
    MW_TRY(mcpw_catalog_load(&catalog, box->ctx, config, &options, NULL));
    return mcpw_catalog_render(out, catalog, style, NULL);
}

static mcpw_status run_scan_and_diff(char **out, scratch *box, const mcpw_render_options *style)
{
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_snapshot) *scanned = NULL;
    mw_auto(mcpw_snapshot) *empty = NULL;
    mw_auto(mcpw_snapshot) *loaded = NULL;
    mw_auto(mcpw_diff) *diff = NULL;
    MW_TRY(load(&config, box, true));
    MW_TRY(mcpw_scan_run(&scanned, box->ctx, config, NULL, NULL));
    MW_TRY(mcpw_snapshot_save(scanned, box->ctx, "saved.json", NULL));
    MW_TRY(mcpw_snapshot_load(&loaded, box->ctx, "saved.json", NULL));
    MW_TRY(mcpw_snapshot_load(&empty, box->ctx, "empty.json", NULL));
    MW_TRY(mcpw_diff_new(&diff, empty, loaded, NULL));
    return mcpw_diff_render(out, diff, style, NULL);
}

static void fail_each_allocation(scratch *box, command run, mcpw_format format)
{
    const mcpw_render_options style = {
        .size = sizeof style, .ctx = box->ctx, .format = format, .verbose = true};
    scratch_write(box, ".mcp.json", faulty_config);
    scratch_write(box, "tools.json", tool_list);
    scratch_write(box, "empty.json", "{\"schemaVersion\": 1, \"servers\": [], \"totals\": {}}");
    mw_auto(char) *expected = NULL;
    assert_ok(run(&expected, box, &style));
    for (long nth = 1;; nth++) {
        mw_auto(char) *report = NULL;
        scarce_begin(nth);
        mcpw_status status = run(&report, box, &style);
        if (!scarce_end()) {
            assert_true(nth > 20);
            return;
        }
        if (status == MCPW_OK ? !mw_equal(report, expected) : status != MCPW_ERR_MEMORY)
            fail_msg("allocation %ld gave status %d and\n%s", nth, status, mw_cstr(report).ptr);
    }
}

static void check(void **state)
{
    fail_each_allocation(*state, run_check, MCPW_FORMAT_TEXT);
    fail_each_allocation(*state, run_check, MCPW_FORMAT_JSON);
}

static void fix(void **state)
{
    fail_each_allocation(*state, run_fix, MCPW_FORMAT_TEXT);
}

static void lint(void **state)
{
    fail_each_allocation(*state, run_lint, MCPW_FORMAT_SARIF);
}

static void search(void **state)
{
    fail_each_allocation(*state, run_search, MCPW_FORMAT_JSON);
}

static void scan_and_diff(void **state)
{
    fail_each_allocation(*state, run_scan_and_diff, MCPW_FORMAT_MARKDOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(check),  scratch_test(fix),           scratch_test(lint),
        scratch_test(search), scratch_test(scan_and_diff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
