/* Each place in which a client keeps rules is read, also those that other files lead to. */
#include "clients/config/fixture.h"
#include "clients/config/places.h"
#include "clients/permissions/permissions.h"
#include "core/os/file.h"

#define EVENTS(matcher) "{'PreToolUse':[{'matcher':'" matcher "'}]}"
#define HOOK(matcher) "{'hooks':" EVENTS(matcher) "}"
#define HEADER(yaml) "---\nname: a\n" yaml "\ndescription: d\n---\nhub_keep_it"
#define CLAUDE_HOOK HOOK("mcp__hub__drop")
#define CLAUDE_DENY "{'permissions':{'deny':['mcp__hub__drop']}}"
#define CLAUDE_AGENT HEADER("disallowedTools: mcp__hub__drop")
#define CLAUDE_PLUGIN "~/.claude/plugins/cache/m/p/1/"
#define MARKETPLACE "{'plugins':[{'hooks':" EVENTS("mcp__hub__drop") "}]}"
#define KNOWN_MARKETPLACES "~/.claude/plugins/known_marketplaces.json"
#define COPILOT_HOOK HOOK("hub-drop")
#define COPILOT_PLUGIN "~/.copilot/installed-plugins/_direct/p/"
#define POLICY "[[rule]]\nmcpName = 'hub'\ntoolName = 'drop'"
#define LINK                                                                        \
    {                                                                               \
        "~/.gemini/extensions/e/.gemini-extension-install.json", "{'source':'~/e'}" \
    }
#define OPENCODE_DENY "{'permission':{'hub_drop':'deny'}}"
#define CODE "~/.config/Code/User/"
#define CODE_HOOK(key) "{'hooks':{'PreToolUse':[{'" key "':'deny mcp__hub__drop'}]}}"
#define APPROVAL "{'chat.tools.eligibleForAutoApproval':{'drop':false}}"
#define KIRO_RULES "{'rules':[{'capability':'mcp','match':['hub/drop'],'effect':'deny'}]}"

typedef struct file {
    const char *path;
    const char *text;
} file;

typedef struct example {
    file rule;     /* It names the tool "drop" of the server "hub". */
    file leads[2]; /* Without these files, or the variable, it would not be found. */
    const char *variable;
    const char *value;
} example;

/* clang-format off */
static const example examples[] = {
    /* Claude Code. */
    {.rule = {"~/.claude/remote-settings.json", CLAUDE_DENY}},
    {.rule = {"~/.claude/cowork_settings.json", CLAUDE_DENY}},
    {.rule = {"/etc/claude-code/.claude/agents/a.md", CLAUDE_AGENT}},
    {.rule = {"~/.claude/agents/a.md",
              HEADER("hooks:\n  PreToolUse:\n    - hooks:\n        - command: deny drop")}},
    {{"~/m/managed-settings.json", CLAUDE_DENY},
     .variable = "CLAUDE_CODE_MANAGED_SETTINGS_PATH", "~/m"},
    {{"~/r.json", CLAUDE_DENY}, .variable = "CLAUDE_CODE_REMOTE_SETTINGS_PATH", "~/r.json"},
    {{"~/p/cache/m/p/1/hooks/hooks.json", CLAUDE_HOOK},
     .variable = "CLAUDE_CODE_PLUGIN_CACHE_DIR", "~/p"},
    {{"~/b/cache/m/p/1/hooks/hooks.json", CLAUDE_HOOK},
     .variable = "CLAUDE_CODE_PLUGIN_SEED_DIR", "~/a:~/b"},
    {{"~/d/hooks/hooks.json", CLAUDE_HOOK}, .variable = "CLAUDE_CODE_PLUGIN_DIRS", "~/a:~/d"},
    {{"~/.claude/skills/p/hooks/hooks.json", CLAUDE_HOOK},
     .leads = {{"~/.claude/skills/p/.claude-plugin/plugin.json", "{}"}}},
    {.rule = {"~/.claude/plugins/synced/p/.claude-plugin/plugin.json", CLAUDE_HOOK}},
    {.rule = {"~/.claude/cowork_plugins/cache/m/p/1/hooks/hooks.json", CLAUDE_HOOK}},
    {{"~/installed/hooks/hooks.json", CLAUDE_HOOK},
     .leads = {{"~/.claude/plugins/installed_plugins.json",
                "{'plugins':{'p@m':[{'installPath':'~/installed'}]}}"}}},
    {{CLAUDE_PLUGIN "team/a.md", CLAUDE_AGENT},
     .leads = {{CLAUDE_PLUGIN ".claude-plugin/plugin.json", "{'agents':['./team/a.md']}"}}},
    {{CLAUDE_PLUGIN "more/s/SKILL.md", CLAUDE_AGENT},
     .leads = {{CLAUDE_PLUGIN ".claude-plugin/plugin.json", "{'skills':'./more'}"}}},
    {.rule = {"~/.claude/plugins/marketplaces/m/.claude-plugin/marketplace.json", MARKETPLACE}},
    {{"~/market/.claude-plugin/marketplace.json", MARKETPLACE},
     .leads = {{KNOWN_MARKETPLACES, "{'m':{'installLocation':'~/market'}}"}}},
    {{"~/market/p/hooks/hooks.json", CLAUDE_HOOK},
     .leads = {{KNOWN_MARKETPLACES, "{'m':{'source':{'path':'~/market'}}}"},
               {"~/market/.claude-plugin/marketplace.json", "{'plugins':[{'source':'./p'}]}"}}},
    /* Codex. */
    {.rule = {"~/.codex/plugins/cache/m/p/1/hooks/hooks.json", CLAUDE_HOOK}},
    {{"~/.codex/plugins/cache/m/p/1/h.json", CLAUDE_HOOK},
     .leads = {{"~/.codex/plugins/cache/m/p/1/.codex-plugin/plugin.json", "{'hooks':'./h.json'}"}}},
    {.rule = {".codex/agents/a.toml", "mcp_servers.hub.disabled_tools = ['drop']"}},
    {{"~/.codex/roles/a.toml", "mcp_servers.hub.disabled_tools = ['drop']"},
     .leads = {{"~/.codex/config.toml", "agents.a.config_file = 'roles/a.toml'"}}},
    /* Gemini CLI. */
    {{"~/rules/a.toml", POLICY},
     .leads = {{"~/.gemini/settings.json", "{'policyPaths':['~/rules']}"}}},
    {{"rules/one", "{'rule':[{'toolName':'drop'}]}"},
     .leads = {{".gemini/settings.json", "{'policyPaths':['rules/one']}"}}},
    {{"~/admin.toml", POLICY},
     .leads = {{"/etc/gemini-cli/settings.json", "{'adminPolicyPaths':['~/admin.toml']}"}}},
    {{"~/e/hooks/hooks.json", HOOK("mcp_hub_drop")}, .leads = {LINK}},
    {{"~/e/policies/a.toml", POLICY}, .leads = {LINK}},
    {{"~/e/agents/a.md", HEADER("tools:\n  - hub__drop")}, .leads = {LINK}},
    {.rule = {"~/.gemini/extensions/e/gemini-extension.json", "{'excludeTools':['drop']}"}},
    {.rule = {"~/.gemini/settings.json", "{'tools':{'core':['mcp_hub_drop']}}"}},
    /* OpenCode. */
    {.rule = {"~/.opencode/opencode.json", OPENCODE_DENY}},
    {.rule = {".opencode/agents/a.md", HEADER("permission:\n  edit: ask\n\n  hub_drop: deny")}},
    {.rule = {".opencode/agent/b/a.md", HEADER("'permission': {'hub_dr*': ask}")}},
    {.rule = {".opencode/agent/a.md", HEADER("base: &b\n  hub_drop: deny\npermission: *b")}},
    {.rule = {"~/.config/opencode/modes/a.md", HEADER("tools:\r\n  hub_drop: false\r")}},
    {.rule = {".opencode/plugins/a.ts", "if (input.tool === 'hub_drop') throw new Error()"}},
    /* Copilot CLI. */
    {.rule = {"/etc/github-copilot/policy.d/a.json", COPILOT_HOOK}},
    {.rule = {"~/.cache/copilot/managed-settings/a.json", "{'deny':['hub(drop)']}"}},
    {.rule = {"~/.copilot/config.json", "// A comment.\n" COPILOT_HOOK}},
    {.rule = {".claude/settings.json", COPILOT_HOOK}},
    {.rule = {".github/hooks/a.json", "{'hooks':{'preToolUse':[{'bash':'grep -v hub-drop'}]}}"}},
    {.rule = {"~/.copilot/hooks/a.json", "{'hooks':{'preToolUse':[{'hooks':[{'matcher':'hub-drop'}]}]}}"}},
    {.rule = {COPILOT_PLUGIN "hooks.json", COPILOT_HOOK}},
    {.rule = {COPILOT_PLUGIN "com.github.copilot/hooks/hooks.json", COPILOT_HOOK}},
    {.rule = {COPILOT_PLUGIN ".plugin/plugin.json", COPILOT_HOOK}},
    {{"~/live/hooks/hooks.json", COPILOT_HOOK},
     .leads = {{"~/.copilot/config.json", "{'installedPlugins':[{'cache_path':'~/live'}]}"}}},
    {.rule = {"~/.copilot/agents/a.agent.md", HEADER("tools: [\n'read',\n'hub/drop'\n]")}},
    {.rule = {".github/extensions/e/extension.mjs", "deny(toolName === 'hub-drop')"}},
    /* VS Code. */
    {.rule = {".github/hooks/a.json", CODE_HOOK("linux")}},
    {.rule = {".github/hooks/a.json", CODE_HOOK("osx")}},
    {{"guards/a.json", CODE_HOOK("command")},
     .leads = {{CODE "profiles/p/settings.json", "{'chat.hookFilesLocations':{'guards':true}}"}}},
    {{"~/plugin/hooks.json", CODE_HOOK("command")},
     .leads = {{CODE "settings.json", "{'chat.pluginLocations':{'~/plugin':true}}"}}},
    {.rule = {CODE "prompts/a.agent.md", HEADER("hooks:\n  PreToolUse:\n    - osx: deny drop")}},
    {.rule = {CODE "profiles/p/settings.json", APPROVAL}},
    {.rule = {"a.code-workspace", "{'settings':" APPROVAL "}"}},
    /* Cline. */
    {.rule = {"~/Documents/Cline/Hooks/PreToolUse", "deny hub__drop"}},
    {.rule = {"~/.cline/hooks/pretooluse.py", "deny('drop')"}},
    {.rule = {".cline/hooks/PreToolUse.sh", "deny drop"}},
    /* Kiro. */
    {.rule = {"~/.kiro/settings/permissions.yaml",
              "rules:\n- capability: mcp\n  match:\n  - hub/drop\n  effect: deny"}},
    {.rule = {"~/.kiro/workspace-roots/1/permissions.yaml",
              "rules:\n  - {match: ['hub/*'], exclude: ['hub/dr*'], effect: allow}"}},
    {.rule = {"~/.kiro/workspace-roots/1/permissions.json", KIRO_RULES}},
    {.rule = {"/etc/kiro/managed-settings.json", KIRO_RULES}},
    {.rule = {".kiro/hooks/a.json", "{'hooks':[{'trigger':'PreToolUse','matcher':'@hub/drop'}]}"}},
    {.rule = {"~/.kiro/hooks/a.json",
              "{'hooks':[{'trigger':'PreToolUse','action':{'command':'deny drop'}}]}"}},
    /* Antigravity, Devin and Claude Desktop. */
    {.rule = {"~/.gemini/config/config.json",
              "{'userSettings':{'globalPermissionGrants':{'ask':['mcp(hub/drop)']}}}"}},
    {.rule = {"_agent/hooks.json", "{'guard':" EVENTS("mcp_hub_drop") "}"}},
    {.rule = {".agent/plugins/p/hooks.json", "{'guard':" EVENTS("mcp_hub_drop") "}"}},
    {.rule = {".devin/hooks.v1.json", EVENTS("mcp__hub__drop")}},
    {.rule = {".devin/config.local.json", CLAUDE_DENY}},
    {.rule = {"~/.config/Claude/mcp-user-tool-toggles.json", "{'owners':{'a':['local:hub:drop']}}"}},
};
/* clang-format on */

static const char *naming(scratch *box, const char *entry, const char *tool)
{
    return mw_permissions_naming(mw_permissions_read(&box->arena, box->ctx, entry), tool);
}

/* The proxy first reads the rules without knowing the name of its entry. */
static void assert_only_drop_is_named(scratch *box, const char *path)
{
    if (!mw_equal(naming(box, "hub", "drop"), path) || !mw_equal(naming(box, NULL, "drop"), path))
        fail_msg("the rule in %s was missed", path);
    if (naming(box, "hub", "keep_it") || naming(box, NULL, "keep_it"))
        fail_msg("the rule in %s names too much", path);
}

static void each_place_is_read(void **state)
{
    (void)state;
    for (const example *row = examples; row < examples + MW_COUNT(examples); row++) {
        void *machine = NULL;
        assert_int_equal(scratch_setup_as_linux(&machine), 0);
        scratch *box = machine;
        const char *path = put(box, row->rule.path, row->rule.text);
        if ((row->leads[0].path || row->variable) && naming(box, "hub", "drop"))
            fail_msg("%s is read although nothing leads there", path);
        for (size_t i = 0; i < MW_COUNT(row->leads) && row->leads[i].path; i++)
            put(box, row->leads[i].path, row->leads[i].text);
        if (row->variable)
            scratch_setenv(box, row->variable, row->value);
        assert_only_drop_is_named(box, path);
        scratch_teardown(&machine);
    }
}

static void a_variable_may_hold_the_rules_itself(void **state)
{
    scratch *box = *state;
    scratch_setenv(box, "OPENCODE_PERMISSION", "{\"hub_drop\":\"deny\"}");
    assert_only_drop_is_named(box, "$OPENCODE_PERMISSION");
    scratch_setenv(box, "OPENCODE_CONFIG_CONTENT", "{\"tools\":{\"hub_put\":false}}");
    assert_string_equal(naming(box, "hub", "put"), "$OPENCODE_CONFIG_CONTENT");
}

static void a_worktree_has_the_rules_of_its_main_checkout(void **state)
{
    scratch *box = *state;
    put(box, "~/main/.claude/settings.local.json", CLAUDE_DENY);
    put(box, "~/main/.git/worktrees/side/commondir", "../..\n");
    work_in(box, "~/side/src");
    assert_null(naming(box, "hub", "drop"));
    put(box, "~/side/.git", "gitdir: ../main/.git/worktrees/side\n");
    assert_non_null(naming(box, "hub", "drop"));
}

static void outside_a_repository_the_folders_above_count(void **state)
{
    scratch *box = *state;
    const char *path = put(box, "~/notes/opencode.json", OPENCODE_DENY);
    work_in(box, "~/notes/a/b");
    assert_only_drop_is_named(box, path);
    put(box, "~/notes/a/.git/HEAD", "");
    assert_null(naming(box, "hub", "drop"));
}

static void a_file_that_is_too_large_names_all(void **state)
{
    scratch *box = *state;
    const char *path = put(box, "~/.claude/settings.json", "{'model':'any model at all'}");
    assert_null(naming(box, "hub", "any"));
    box->options.max_file_bytes = 8;
    scratch_renew(box);
    assert_string_equal(naming(box, "hub", "any"), path);
}

static void a_plugin_is_found_once_however_it_is_listed(void **state)
{
    scratch *box = *state;
    put(box, CLAUDE_PLUGIN "README.md", "");
    put(box, "~/.claude/plugins/cache/m/p/notes.txt", "");
    put(box, "~/.claude/plugins/installed_plugins.json",
        "{'plugins':{'p@m':[{'installPath':'" CLAUDE_PLUGIN "'},{'installPath':'~/gone'}]}}");
    mw_finder finder = {mw_own_view(box->ctx), &box->arena, &box->arena, .files = &(mw_map){0}};
    mw_find_plugins(&finder, mw_ai_client_of("claude-code"));
    assert_string_equal(joined(box, mw_strv(&finder.plugins)),
                        scratch_path(box, "~/.claude/plugins/cache/m/p/1"));
}

static void a_variable_that_moves_plugins_must_reach_the_proxy(void **state)
{
    scratch *box = *state;
    const mw_dialect *dialect = &mw_ai_client_of("claude-code")->config;
    put(box, "~/d/hooks/hooks.json", CLAUDE_HOOK);
    scratch_setenv(box, "CLAUDE_CODE_PLUGIN_DIRS", "~/a:~/d");
    mw_process_view proxy = mw_own_view(box->ctx);
    assert_null(mw_permissions_lost_variable(&box->arena, dialect, proxy));
    proxy.environment = MW_WORDS("A=b");
    assert_string_equal(mw_permissions_lost_variable(&box->arena, dialect, proxy),
                        "CLAUDE_CODE_PLUGIN_DIRS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_place_is_read),
        scratch_test(a_variable_may_hold_the_rules_itself),
        scratch_test(a_worktree_has_the_rules_of_its_main_checkout),
        scratch_test(outside_a_repository_the_folders_above_count),
        scratch_test(a_file_that_is_too_large_names_all),
        scratch_test(a_plugin_is_found_once_however_it_is_listed),
        scratch_linux_test(a_variable_that_moves_plugins_must_reach_the_proxy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
