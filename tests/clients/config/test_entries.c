/* What makes a file or an entry unusable for its client, and what does not. */
#include "clients/config/fixture.h"

#define URL "'url': 'http://localhost/mcp'"
#define DESKTOP "claude_desktop_config.json"
#define CODEX ".codex/config.toml"
#define BOM "\xEF\xBB\xBF"

static const struct {
    const char *path;
    const char *text;
    const char *rules;
    const char *state; /* of the only entry; NULL for none */
} cases[] = {
    {DESKTOP, BOM CAT("s"), "bom", "ready"},
    {".mcp.json", BOM CAT("s") "\r\n", "", "ready"},
    {".mcp.json", "// c\n" SERVER("s", "'command': 'cat',"), "comment trailing-comma", "ready"},
    {".gemini/settings.json", "// c\n" SERVER("s", "'command': 'a',"), "trailing-comma", "ready"},
    {".cursor/mcp.json", "// c\n" CAT("s"), "comment?", "ready"},
    {".mcp.json", "", "empty-file", NULL},
    {".mcp.json", "[]", "wrong-root-type", NULL},
    {".mcp.json", "{'mcpServers': []}", "wrong-root-type", NULL},
    {".vscode/mcp.json", CAT("s"), "wrong-root-key", "ready"},
    {".mcp.json", "{'mcpservers': {'s': {'command': 'a'}}}", "wrong-root-key", "ready"},
    {".mcp.json", "{'s': {'command': 'a'}}", "wrong-root-key", "ready"},
    {CODEX, "[mcp.servers.s]\ncommand = 'a'", "wrong-root-key", "ready"},
    {".claude/settings.json", CAT("s"), "wrong-file", "ready"},
    {".antigravity/settings.json", CAT("s"), "wrong-file?", "ready"},
    {".mcp.json", "{'mcpServers': {'s': 'cat'}}", "wrong-type", "invalid"},
    {".mcp.json", SERVER("s", ""), "no-transport", "invalid"},
    {".mcp.json", "{'mcpServers': {'s': " CAT("t") "}}", "nested-entry", "invalid"},
    {".mcp.json", SERVER("s", URL), "missing-type", "invalid"},
    {".mcp.json", SERVER("s", "'type': 'remote', " URL), "unknown-type", "invalid"},
    {".cursor/mcp.json", SERVER("s", "'type': 'remote', " URL), "unknown-type?", "ready"},
    {".mcp.json", SERVER("s", "'type': 'http', 'command': 'a'"), "type-mismatch", "invalid"},
    {".mcp.json", SERVER("s", "'type': 'ws', 'url': 'ws://localhost'"), "", "invalid"},
    {".mcp.json", SERVER("s", "'type': 'http', 'url': '${UNSET}/mcp'"), "", "invalid"},
    {".mcp.json", SERVER("s", "'type': 'http', 'url': 'localhost/mcp'"), "url-scheme", "invalid"},
    {".mcp.json", CAT("workspace"), "refused-name", "invalid"},
    {".mcp.json", SERVER("s", "'command': ' '"), "empty-command", "invalid"},
    {".mcp.json", SERVER("s", "'command': 'cat\\u0000x'"), "nul-character", "invalid"},
    {".mcp.json", SERVER("s", "'command': ['a'], 'args': '-u', 'env': {'A': 1, 'B': []}"),
     "wrong-type wrong-type wrong-type wrong-type", "invalid"},
    {".cursor/mcp.json", SERVER("s", "'command': 'a', " URL), "two-transports", "invalid"},
    {".cursor/mcp.json", SERVER("s", "'command': 'a', 'env': {'A': 1}"), "wrong-type?", "ready"},
    {".cursor/mcp.json", SERVER("s", URL ", 'headers': {'A': 'b\\r\\nC: d'}"), "", "invalid"},
    {DESKTOP, SERVER("s", URL), "no-transport", "invalid"},
    {".agents/mcp_config.json", SERVER("s", "'httpUrl': 'http://a/'"), "no-transport", "invalid"},
    {".roo/mcp.json", SERVER("s", "'disabled': true"), "", "disabled"},
    {CODEX, "[mcp_servers.'a b']\ncommand = 'a'", "refused-name", "invalid"},
    {CODEX, "[mcp_servers.s]\nurl = 'http://a/'\nargs = []\nbearer_token = 'x'",
     "mixed-transports refused-key", "invalid"},
    {CODEX, "[mcp_servers.s]\ncommand = 'a'\ndisabled = true", "", "ready"},
    {CODEX, "[mcp_servers.s]\ncommand = 1\nenabled = false", "wrong-type", "disabled"},
    {"opencode.json", "{'mcp': {'s': {'enabled': false}}}", "", "disabled"},
    {"opencode.json", "{'mcp': {'servers': {'type': 'local', 'command': ['a']}}}", "", "ready"},
    {"opencode.json", "{'mcp': {'servers': {'s': {'type': 'remote', " URL "}}}}", "", "ready"},
    {".vscode/mcp.json", "{'servers': {'s': {'command': '${input:x}'}}}", "", "invalid"},
    {".vscode/mcp.json", "{'servers': {'s': {'command': 'a', 'envFile': 'none'}}}",
     "unreadable-include", "invalid"},
    {".zed/settings.json", "{'context_servers': {'s': {'settings': {}}}}", "", "invalid"},
    {".zed/settings.json", "{'context_servers': {'s': {'command': {'path': 'a', 'env': null}}}}",
     "", "ready"},
    {"cline_mcp_settings.json", SERVER("s", "'transport': {'type': 'sse', " URL "}"), "", "ready"},
    {"any.json", "{'mcp': {'allowed': [], 's': {'command': ['a', 'b']}}}", "", "ready"},
    {"any.json", "{'servers': {'s': {'type': 'remote', " URL ", 'enabled': false}}}", "",
     "disabled"},
    {"any.toml", "[mcpServers.s]\ncommand = 'a'", "", "ready"},
};

static void each_case_gets_its_findings_and_state(void **state)
{
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mcpw_config) *config = named(box, cases[i].path, cases[i].text);
        const char *found = strchr(rows(box, config), ':');
        if (!mw_equal(rules(box, config), cases[i].rules) ||
            !mw_equal(found ? found + 1 : NULL, cases[i].state))
            fail_msg("%s with %s gives \"%s\" and \"%s\"", cases[i].path, cases[i].text,
                     rules(box, config), rows(box, config));
    }
}

static void a_fault_that_drops_the_file_costs_us_only_its_row(void **state)
{
    scratch *box = *state;
    mw_auto(mcpw_config) *config = named(
        box, CODEX, "[mcp_servers.a]\ncommand = 'a'\n[mcp_servers.b]\ncommand = 'b'\nargs = 1");
    assert_rows(config, "codex/project/a:ready codex/project/b:invalid");
    const mcpw_finding *finding = mcpw_config_finding_at(config, 0);
    assert_contains(finding->message, "whole file");
    assert_string_equal(finding->server, "b");
    assert_int_equal(finding->location->line, 5);
    assert_int_equal(finding->location->column, 8);
    assert_string_equal(entry_at(config, 1)->reason, finding->message);
}

static void discovery_reports_stray_servers_but_lists_none(void **state)
{
    scratch *box = *state;
    put(box, ".vscode/mcp.json", CAT("s"));
    put(box, "~/.claude/settings.json", CAT("s"));
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "");
    assert_rules(config, "wrong-file wrong-root-key");
}

static void secrets_stay_out_of_excerpts_and_summaries(void **state)
{
    scratch *box = *state;
    mw_auto(mcpw_config) *config = named(
        box, ".mcp.json",
        SERVER("s", "'command':'a','args':['--pass','open sesame',1],'env':{'A_KEY':'x;y z'}"));
    const char *texts[] = {mcpw_config_finding_at(config, 0)->location->excerpt,
                           entry_at(config, 0)->summary};
    for (size_t i = 0; i < MW_COUNT(texts); i++) {
        assert_lacks(texts[i], "sesame");
        assert_lacks(texts[i], "x;y");
        assert_contains(texts[i], "--pass");
    }
}

static void text_is_read_as_the_dialect_that_is_asked_for(void **state)
{
    scratch *box = *state;
    const char text[] = "[mcp_servers.s]\ncommand = 'cat'";
    mcpw_config_options options = {.size = sizeof options, .dialect = "codex"};
    mw_auto(mcpw_config) *config = NULL;
    assert_ok(mcpw_config_parse(&config, box->ctx, "draft", text, strlen(text), &options, NULL));
    assert_rows(config, "codex/user/s:ready");
}

static void tool_filters_follow_the_client(void **state)
{
    static const char *const filters[][2] = {
        {CODEX,
         "[mcp_servers.s]\ncommand='a'\nenabled_tools=['get','a.b']\ndisabled_tools=['a.b']"},
        {".gemini/settings.json", SERVER("s", "'command': 'a', 'excludeTools': ['a.b']")},
        {".github/mcp.json", SERVER("s", "'command': 'a', 'tools': ['get']")},
        {"opencode.json", "{'tools': {'s_*': false, 's_get': true},"
                          "'mcp': {'s': {'type': 'local', 'command': ['a']}}}"},
    };
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(filters); i++) {
        mw_auto(mcpw_config) *config = named(box, filters[i][0], filters[i][1]);
        assert_true(mcpw_entry_allows_tool(entry_at(config, 0), "get"));
        assert_false(mcpw_entry_allows_tool(entry_at(config, 0), "a.b"));
    }
    put(box, "~/.claude.json", CAT("my.s"));
    put(box, ".claude/settings.json", "{'permissions': {'deny': ['mcp__my_s__a_b', 'mcp__my']}}");
    mw_auto(mcpw_config) *config = discover(box);
    assert_true(mcpw_entry_allows_tool(entry_at(config, 0), "get"));
    assert_false(mcpw_entry_allows_tool(entry_at(config, 0), "a.b"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_case_gets_its_findings_and_state),
        scratch_test(a_fault_that_drops_the_file_costs_us_only_its_row),
        scratch_test(discovery_reports_stray_servers_but_lists_none),
        scratch_test(secrets_stay_out_of_excerpts_and_summaries),
        scratch_test(text_is_read_as_the_dialect_that_is_asked_for),
        scratch_test(tool_filters_follow_the_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
