/* Which files are found, whose they are, and which entry of a name counts. */
#include "clients/config/fixture.h"

#define TOML "[mcp_servers.s]\ncommand = 'cat'\n"
#define OPENCODE "{'mcp': {'s': {'type': 'local', 'command': ['cat']}}}"
#define VSCODE "{'servers': {'s': {'command': 'cat'}}}"
#define ZED "{'context_servers': {'s': {'command': 'cat'}}}"
#define STORAGE "~/.config/Code/User/globalStorage/"
#define SUPPORT "/Library/Application Support/"

static const struct {
    const char *path;
    const char *text;
    const char *row;
    mcpw_platform platform;
    const char *variable;
    const char *value;
} places[] = {
    {"~/.claude.json", CAT("s"), .row = "claude-code/user"},
    {".mcp.json", CAT("s"), .row = "claude-code/project"},
    {"/.mcp.json", CAT("s"), .row = "claude-code/project"},
    {"/etc/claude-code/managed-mcp.json", CAT("s"), .row = "claude-code/system"},
    {"~/.config/Claude/claude_desktop_config.json", CAT("s"), .row = "claude-desktop/user"},
    {"~/.codex/config.toml", TOML, .row = "codex/user"},
    {".codex/config.toml", TOML, .row = "codex/project"},
    {"/etc/codex/config.toml", TOML, .row = "codex/system"},
    {"~/.gemini/settings.json", CAT("s"), .row = "gemini-cli/user"},
    {".gemini/settings.json", CAT("s"), .row = "gemini-cli/project"},
    {"~/.gemini/config/mcp_config.json", CAT("s"), .row = "antigravity/user"},
    {"~/.gemini/antigravity/mcp_config.json", CAT("s"), .row = "antigravity/user"},
    {".agents/mcp_config.json", CAT("s"), .row = "antigravity/project"},
    {"~/.cursor/mcp.json", CAT("s"), .row = "cursor/user"},
    {".cursor/mcp.json", CAT("s"), .row = "cursor/project"},
    {"~/.config/opencode/opencode.jsonc", OPENCODE, .row = "opencode/user"},
    {"opencode.json", OPENCODE, .row = "opencode/project"},
    {".opencode/opencode.json", OPENCODE, .row = "opencode/project"},
    {"~/.config/Code/User/mcp.json", VSCODE, .row = "vscode/user"},
    {".vscode/mcp.json", VSCODE, .row = "vscode/project"},
    {"~/.copilot/mcp-config.json", CAT("s"), .row = "copilot-cli/user"},
    {".github/mcp.json", "{'s': {'command': 'cat'}}", .row = "copilot-cli/project"},
    {"~/.codeium/windsurf/mcp_config.json", CAT("s"), .row = "windsurf/user"},
    {"~/.config/zed/settings.json", ZED, .row = "zed/user"},
    {".zed/settings.json", ZED, .row = "zed/project"},
    {"~/.cline/data/settings/cline_mcp_settings.json", CAT("s"), .row = "cline/user"},
    {STORAGE "rooveterinaryinc.roo-cline/settings/mcp_settings.json", CAT("s"),
     .row = "roo-code/user"},
    {".roo/mcp.json", CAT("s"), .row = "roo-code/project"},
    {"~/.kiro/settings/mcp.json", CAT("s"), .row = "kiro/user"},
    {".kiro/settings/mcp.json", CAT("s"), .row = "kiro/project"},
    {"~" SUPPORT "Claude/claude_desktop_config.json", CAT("s"), "claude-desktop/user",
     .platform = MCPW_PLATFORM_MACOS},
    {SUPPORT "GeminiCli/settings.json", CAT("s"), "gemini-cli/system",
     .platform = MCPW_PLATFORM_MACOS},
    {"/app/Code/User/mcp.json", VSCODE, "vscode/user", MCPW_PLATFORM_WINDOWS, "APPDATA", "/app"},
    {"/x/.claude.json", CAT("s"), "claude-code/user", 0, "CLAUDE_CONFIG_DIR", "/x"},
    {"/x/config.toml", TOML, "codex/user", 0, "CODEX_HOME", "/x"},
    {"/x/opencode/config.json", OPENCODE, "opencode/user", 0, "XDG_CONFIG_HOME", "/x"},
    {"/x/any.json", CAT("s"), "cline/user", 0, "CLINE_MCP_SETTINGS_PATH", "/x/any.json"},
};

static void each_place_is_discovered_and_recognised(MW_UNUSED void **state)
{
    for (size_t i = 0; i < MW_COUNT(places); i++) {
        void *machine = NULL;
        assert_int_equal(scratch_setup(&machine), 0);
        scratch *box = machine;
        box->options.platform = places[i].platform ? places[i].platform : MCPW_PLATFORM_LINUX;
        scratch_renew(box);
        if (places[i].variable)
            scratch_setenv(box, places[i].variable, scratch_path(box, places[i].value));
        mcpw_config *by_name = named(box, places[i].path, places[i].text);
        mcpw_config *found = discover_trusting(box);
        assert_rows(by_name, mw_format(&box->arena, "%s/s:ready", places[i].row));
        assert_rows(found, rows(box, by_name));
        assert_rules(found, "");
        mcpw_config_free(by_name);
        mcpw_config_free(found);
        assert_int_equal(scratch_teardown(&machine), 0);
    }
}

static void a_named_file_is_labelled_by_the_end_of_its_path(void **state)
{
    static const char *const labels[][2] = {
        {"claude_desktop_config.old.json", "claude-desktop"},
        {".cursor/other.json", "cursor"},
        {".vscode/settings.json", "vscode"},
        {"code/mcp.json", "vscode"},
        {"opencode/servers.json", "opencode"},
        {"cursor/.mcp.json", "claude-code"},
        {"cursor/app/deep/servers.json", "custom"},
        {"code/app/mcp.json", "custom"},
        {"settings.json", "custom"},
    };
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(labels); i++) {
        mw_auto(mcpw_config) *config = named(box, labels[i][0], CAT("s"));
        assert_string_equal(entry_at(config, 0)->client, labels[i][1]);
        assert_rules(config, "");
    }
}

static void an_override_hides_the_usual_file(void **state)
{
    scratch *box = *state;
    put(box, "~/.codex/config.toml", TOML);
    scratch_setenv(box, "CODEX_HOME", scratch_path(box, "/elsewhere"));
    scratch_setenv(box, "OPENCODE_CONFIG_CONTENT",
                   "{\"mcp\":{\"t\":{\"type\":\"local\",\"command\":[\"cat\"]}}}");
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "opencode/user/t:ready");
}

static void files_without_servers_are_no_finding(void **state)
{
    scratch *box = *state;
    put(box, "~/.gemini/config/mcp_config.json", "");
    put(box, "~/.gemini/antigravity/mcp_config.json", CAT("old"));
    put(box, "~/.gemini/settings.json", "{'mcp': {'allowed': ['a']}}");
    put(box, "~/.claude/settings.json", "{'statusLine': {'command': 'date'}}");
    put(box, ".claude/settings.json", "{");
    put(box, ".zed/settings.json", "{'agent_servers': {'a': {'command': 'x'}}}");
    put(box, ".cursor/mcp.json", "// none yet\n{}");
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "");
    assert_rules(config, "");
}

static void a_bad_file_costs_only_itself(void **state)
{
    scratch *box = *state;
    put(box, "~/.cursor/mcp.json", CAT("s"));
    put(box, "~/.copilot/mcp-config.json", "{}");
    put(box, ".mcp.json", "{'mcpServers' {}}");
    /* Reading a named pipe would wait for ever. Windows has none among its files. */
    if (ON_WINDOWS)
        put(box, "opencode.json/a folder", "");
    else
        scratch_run(box, MW_WORDS("mkfifo", "opencode.json"));
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "cursor/user/s:ready");
    assert_int_equal(mcpw_config_finding_count(config), 2);
    assert_string_equal(mcpw_config_finding_at(config, 1)->rule, "unreadable");
}

static void other_readers_of_mcp_json_count_where_they_are_in_use(void **state)
{
    scratch *box = *state;
    const char *path = put(box, ".mcp.json", CAT("s"));
    put(box, ".github/mcp.json", CAT("unread"));
    mw_auto(mcpw_config) *asked =
        load_with(box, (mcpw_config_options){.clients = MW_WORDS("vscode")});
    assert_rows(asked, "vscode/project/s:untrusted");
    mw_auto(mcpw_config) *by_name = load_with(
        box, (mcpw_config_options){.files = MW_WORDS(path), .clients = MW_WORDS("copilot-cli")});
    assert_rows(by_name, "copilot-cli/project/s:ready");
    put(box, "~/.copilot/mcp-config.json", "{}");
    mw_auto(mcpw_config) *in_use = discover_trusting(box);
    assert_rows(in_use, "claude-code/project/s:ready copilot-cli/project/s:ready");
}

static const char *put_claude_json(scratch *box, const char *project_members)
{
    return put(box, "~/.claude.json",
               mw_format(&box->arena,
                         "{'mcpServers': {'s': {'command': 'user'}}, 'projects': {"
                         "'/other': " CAT("s") ", '%s': {%s}}}",
                         box->project, project_members));
}

static void claude_code_prefers_local_to_project_to_user(void **state)
{
    scratch *box = *state;
    const char *path = put_claude_json(box, "'mcpServers': {'s': {'command': 'local'}}");
    put(box, ".mcp.json", CAT("s"));
    work_in(box, "sub");
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "claude-code/user/s:shadowed claude-code/local/s:ready "
                        "claude-code/project/s:shadowed");
    assert_ptr_equal(entry_at(config, 0)->shadowed_by, entry_at(config, 1));
    assert_string_equal(entry_at(config, 1)->project, box->project);

    mw_auto(mcpw_config) *all = load_with(box, (mcpw_config_options){.files = MW_WORDS(path)});
    assert_rows(all,
                "claude-code/user/s:ready claude-code/local/s:ready claude-code/local/s:ready");
    assert_string_equal(entry_at(all, 1)->project, "/other");
}

static void claude_code_approves_and_rejects(void **state)
{
    scratch *box = *state;
    put_claude_json(box, "'disabledMcpServers': ['off'], 'enabledMcpjsonServers': ['yes']");
    put(box, ".claude/settings.local.json",
        "{'disabledMcpjsonServers': ['s'], 'enableAllProjectMcpServers': true}");
    put(box, ".mcp.json",
        "{'mcpServers': {'s': {'command': 'a'}, 'off': {'command': 'a'}, 'yes': {'command': 'a'},"
        "'new': {'command': 'a', 'disabled': true}}}");
    mw_auto(mcpw_config) *config = discover_trusting(box);
    assert_rows(config, "claude-code/user/s:ready claude-code/project/s:disabled "
                        "claude-code/project/off:disabled claude-code/project/yes:ready "
                        "claude-code/project/new:ready");
    assert_int_equal(mw_entry_of(entry_at(config, 3))->approval, MW_APPROVAL_GIVEN);
    assert_int_equal(mw_entry_of(entry_at(config, 4))->approval, MW_APPROVAL_PENDING);
}

static void a_managed_file_shuts_out_the_rest(void **state)
{
    scratch *box = *state;
    box->options.platform = MCPW_PLATFORM_LINUX;
    scratch_renew(box);
    put(box, "~/.claude.json", CAT("mine"));
    put(box, "/etc/claude-code/managed-mcp.json", CAT("ours"));
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "claude-code/user/mine:disabled claude-code/system/ours:ready");
}

static void a_malformed_entry_shadows_nothing(void **state)
{
    scratch *box = *state;
    put(box, "~/.claude.json", CAT("s"));
    put(box, ".mcp.json", SERVER("s", "'url': 'http://localhost/'"));
    mw_auto(mcpw_config) *config = discover_trusting(box);
    assert_rows(config, "claude-code/user/s:ready claude-code/project/s:invalid");
}

static void a_deep_merge_keeps_each_value_in_its_file(void **state)
{
    scratch *box = *state;
    const char *user =
        put(box, "~/.codex/config.toml",
            "[mcp_servers.s]\ncommand = 'cat'\nargs = ['old']\nenv = {A='1', B='2'}");
    const char *project =
        put(box, ".codex/config.toml", "[mcp_servers.s]\nargs=['new']\nenv.B='3'");
    mw_auto(mcpw_config) *config = discover_trusting(box);
    assert_rows(config, "codex/user/s:shadowed codex/project/s:ready");
    const mcpw_endpoint *endpoint = endpoint_at(config, 1);
    assert_string_equal(joined(box, endpoint->argv), "cat|new");
    assert_string_equal(child_variable(endpoint, "A"), "1");
    assert_string_equal(child_variable(endpoint, "B"), "3");

    const mw_entry *merged = mw_entry_of(entry_at(config, 1));
    const mcpw_location *at = mw_locate(&config->arena, mw_setting_place(merged->argv.items[0]));
    assert_string_equal(at->file, user);
    assert_int_equal(at->line, 2);
    assert_int_equal(at->column, 11);
    assert_string_equal(merged->argv.items[1].file->source.path, project);
    assert_int_equal(merged->approval, MW_APPROVAL_FOLDER_UNTRUSTED);
}

static void clients_switch_servers_off_from_outside_the_entry(void **state)
{
    scratch *box = *state;
    put(box, "~/.codex/config.toml",
        mw_format(&box->arena, TOML "[projects.'%s']\ntrust_level = 'untrusted'", box->project));
    put(box, ".codex/config.toml", TOML);
    put(box, "~/.gemini/settings.json",
        "{'mcp': {'excluded': ['a']}, 'mcpServers': {'a': {'command': 'x'}, 'B': {'command': 'x'},"
        "'c': {'command': 'x'}}}");
    put(box, "~/.gemini/mcp-server-enablement.json", "{'b': {'enabled': false}}");
    put(box, "~/.config/opencode/opencode.json", OPENCODE);
    put(box, "opencode.json", "{'mcp': {'s': {'enabled': false}}}");
    put(box, "~/.copilot/mcp-config.json", CAT("s"));
    put(box, "~/.copilot/settings.json", "{'disabledMcpServers': ['s']}");
    mw_auto(mcpw_config) *config = discover(box);
    assert_rows(config, "codex/user/s:ready codex/project/s:disabled gemini-cli/user/a:disabled "
                        "gemini-cli/user/B:disabled gemini-cli/user/c:ready "
                        "opencode/user/s:shadowed opencode/project/s:disabled "
                        "copilot-cli/user/s:disabled");

    put(box, "~/.gemini/trustedFolders.json",
        mw_format(&box->arena, "{'%s': 'TRUST_FOLDER', '%s': 'DO_NOT_TRUST'}", box->root,
                  box->project));
    mw_auto(mcpw_config) *distrusted =
        load_with(box, (mcpw_config_options){.servers = MW_WORDS("c")});
    assert_rows(distrusted, "gemini-cli/user/c:disabled");
}

static void named_files_are_layers_only_of_one_project(void **state)
{
    scratch *box = *state;
    const char *const files[] = {put(box, "a/.cursor/mcp.json", CAT("s")),
                                 put(box, "x.json", CAT("s")),
                                 put(box, "bb/.cursor/mcp.json", CAT("s")),
                                 put(box, "~/.cursor/mcp.json", CAT("s")),
                                 "a/../x.json",
                                 "missing.json",
                                 NULL};
    mw_auto(mcpw_config) *config = load_with(box, (mcpw_config_options){.files = files});
    assert_rows(config, "cursor/project/s:ready cursor/project/s:ready cursor/user/s:shadowed "
                        "custom/user/s:ready");
    assert_rules(config, "unreadable");
}

static void assert_refused(scratch *box, mcpw_config_options options, mcpw_status status,
                           const char *hint)
{
    mcpw_config *config = NULL;
    mw_auto(mcpw_error) *error = NULL;
    options.size = sizeof options;
    assert_int_equal(mcpw_config_load(&config, box->ctx, &options, &error), status);
    assert_null(config);
    assert_contains(error->hint, hint);
}

static void unknown_names_get_a_suggestion(void **state)
{
    scratch *box = *state;
    put(box, "~/.cursor/mcp.json", CAT("github"));
    assert_refused(box, (mcpw_config_options){.clients = MW_WORDS("cusror")}, MCPW_ERR_ARGUMENT,
                   "\"cursor\"");
    assert_refused(box, (mcpw_config_options){.dialect = "gemini"}, MCPW_ERR_ARGUMENT,
                   "\"gemini-cli\"");
    assert_refused(box, (mcpw_config_options){.servers = MW_WORDS("gihtub")}, MCPW_ERR_NOT_FOUND,
                   "\"github\"");
}

static void a_direct_server_is_named_after_what_it_runs(void **state)
{
    scratch *box = *state;
    put(box, "~/.cursor/mcp.json", CAT("ignored"));
    const struct {
        mcpw_endpoint endpoint;
        const char *row;
    } cases[] = {
        {{.argv = MW_WORDS("npx", "-y", "@acme/notes@1.2", "--token", "hunter22")}, "notes"},
        {{.argv = MW_WORDS("/usr/bin/node", "dist/server.js")}, "server"},
        {{.url = "http://me:hunter22@localhost:8080/mcp"}, "localhost"},
        {{.tools_file = "saved/tools.json"}, "tools"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mcpw_endpoint endpoint = cases[i].endpoint;
        endpoint.size = sizeof endpoint;
        mw_auto(mcpw_config) *config = load_with(box, (mcpw_config_options){.direct = &endpoint});
        assert_rows(config, mw_format(&box->arena, "custom/direct/%s:ready", cases[i].row));
        assert_lacks(entry_at(config, 0)->summary, "hunter22");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_place_is_discovered_and_recognised),
        scratch_test(a_named_file_is_labelled_by_the_end_of_its_path),
        scratch_test(an_override_hides_the_usual_file),
        scratch_test(files_without_servers_are_no_finding),
        scratch_test(a_bad_file_costs_only_itself),
        scratch_test(other_readers_of_mcp_json_count_where_they_are_in_use),
        scratch_test(claude_code_prefers_local_to_project_to_user),
        scratch_test(claude_code_approves_and_rejects),
        scratch_test(a_managed_file_shuts_out_the_rest),
        scratch_test(a_malformed_entry_shadows_nothing),
        scratch_test(a_deep_merge_keeps_each_value_in_its_file),
        scratch_test(clients_switch_servers_off_from_outside_the_entry),
        scratch_test(named_files_are_layers_only_of_one_project),
        scratch_test(unknown_names_get_a_suggestion),
        scratch_test(a_direct_server_is_named_after_what_it_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
