/* Which tools the rules and hooks of each client name. */
#include "clients/config/fixture.h"
#include "clients/permissions/permissions.h"
#include "core/os/file.h"
#include "core/os/regex.h"

#define CLAUDE "~/.claude/settings.json"
#define HOOK(matcher) "{'hooks':{'PreToolUse':[{'matcher':'" matcher "','hooks':[]}]}}"
#define RUNS(event, matcher, handler) \
    "{'hooks':{'" event "':[{'matcher':'" matcher "','hooks':[{" handler "}]}]}}"
#define BEFORE(matcher, command) RUNS("PreToolUse", matcher, "'command':'" command "'")
#define PLUGIN "~/.claude/plugins/cache/m/p/1.0/"
#define AGENT "---\ndisallowedTools: mcp__my-hub__delete_repo\n---\nget_issue"

typedef struct example {
    const char *path;
    const char *text;
} example;

/* Each names delete_repo of my-hub, and not get_issue. */
static const example picking[] = {
    {CLAUDE, "{'permissions':{'deny':['Bash(git get issue)','mcp__my-hub__delete_repo']}}"},
    {CLAUDE, "\xef\xbb\xbf{'permissions':{'ask':['mcp__my-hub__delete_*']}}\r\n"},
    {".claude/settings.local.json", "{'permissions':{'allow':['mcp__*__delete_repo(a:b)']}}"},
    {"/etc/claude-code/managed-settings.d/a.json", HOOK("mcp__.*__delete.*")},
    {".claude/settings.json", HOOK("Edit|mcp__my-hub__(?!get_|list_)\\\\w+")},
    {CLAUDE, "{'hooks':{'PreToolUse':[{'hooks':[{'command':'grep -v mcp__my-hub__delete_'}]}]}}"},
    {"~/.claude/plugins/cache/m/p/1.0/hooks/hooks.json", HOOK("_repo$")},
    {".claude/agents/a.md", AGENT},
    {"~/.claude/agents/team/old/a.md", AGENT},
    {".claude/commands/git/a.md", AGENT},
    {PLUGIN "agents/a.md", AGENT},
    {PLUGIN ".claude-plugin/plugin.json", HOOK("_repo$")},
    {CLAUDE, BEFORE("Bash|mcp__my-hub__delete_repo", "judge")},
    {CLAUDE, BEFORE("mcp__.*__delete.*", "judge")},
    {CLAUDE, BEFORE("*", "judge mcp__my-hub__delete_repo")},
    {"~/.gemini/policies/a.toml", "[[rule]]\ntoolName = 'delete_repo'\nargsPattern = 'prod'"},
    {"~/.codex/config.toml", "[mcp_servers.my-hub.tools.delete_repo]\napproval_mode = 'prompt'"},
    {".codex/config.toml", "[mcp_servers.my-hub]\ndisabled_tools = ['delete_repo']"},
    {"~/.codex/config.toml", "[[hooks.PreToolUse]]\nmatcher = '^mcp__my_hub__delete'"},
    {"~/.gemini/settings.json", "{'mcpServers':{'my-hub':{'excludeTools':['delete_repo']}}}"},
    {"~/.gemini/settings.json", "{'tools':{'exclude':['my-hub__delete_repo']}}"},
    {".gemini/settings.json", "{'hooks':{'BeforeTool':[{'matcher':'mcp_my-hub_del.*'}]}}"},
    {"~/.gemini/policies/a.toml", "[[rule]]\nmcpName = 'my-hub'\ntoolName = ['delete_repo']"},
    {"opencode.jsonc", "// c\n{'tools':{'my-hub_delete*':false,},}"},
    {"~/.config/opencode/opencode.json", "{'agent':{'a':{'permission':{'*_repo':'ask'}}}}"},
    {"~/.cursor/permissions.json", "{'mcpAllowlist':['my-hub:delete_repo']}"},
    {".cursor/cli.json", "{'permissions':{'deny':['Mcp(*:delete_repo)']}}"},
    {".cursor/hooks.json", "{'hooks':{'preToolUse':[{'matcher':'MCP:delete_repo'}]}}"},
    {"~/.copilot/mcp-config.json", "{'mcpServers':{'my-hub':{'tools':['delete_repo']}}}"},
    {"~/.copilot/permissions-config.json",
     "{'locations':{'/p':{'tool_approvals':[{'serverName':'my-hub','toolName':'delete_repo'}]}}}"},
    {".vscode/settings.json", "{'chat.tools.eligibleForAutoApproval':{'hub/delete_repo':false}}"},
    {"~/.config/zed/settings.json",
     "{'agent':{'tool_permissions':{'tools':{'mcp:my-hub:delete_repo':{'default':'deny'}}}}}"},
    {"~/.cline/data/settings/cline_mcp_settings.json",
     "{'mcpServers':{'my-hub':{'autoApprove':['delete_repo']}}}"},
    {".roo/mcp.json", "{'mcpServers':{'my-hub':{'alwaysAllow':['delete_repo']}}}"},
    {"~/.kiro/agents/a.json", "{'allowedTools':['@my-hub/delete_*']}"},
    {"~/.codeium/windsurf/mcp_config.json",
     "{'mcpServers':{'my-hub':{'disabledTools':['delete_repo']}}}"},
};

/* Each is for the whole server, another server, or other things. */
static const example silent[] = {
    {CLAUDE, "{'permissions':{'deny':['mcp__my-hub','mcp__my-hub__*','mcp__*','*']}}"},
    {CLAUDE, "{'permissions':{'deny':['mcp__other__delete_repo','Bash(delete_repo)']}}"},
    {CLAUDE, HOOK("mcp__my-hub__.*")},
    {CLAUDE, HOOK("*")},
    {CLAUDE, " \n"},
    {"~/.copilot/hooks/a.json", BEFORE("other-.*", "judge")},
    {"~/.copilot/hooks/a.json", BEFORE("bash|edit", "judge")},
    {"~/.copilot/agents/a.md", "---\ntools: ['my-hub/*']\nname: my-hub/delete_repo\n---\n"},
    {"~/.claude/skills/a/hooks/hooks.json", HOOK("_repo$")},
    {".clinerules/hooks/PostToolUse", "delete_repo"},
    {CLAUDE, BEFORE("*", "/opt/mcp-work/judge --keep .mcp.json")},
    {CLAUDE, BEFORE("Bash", "judge mcp_")},
    {CLAUDE, BEFORE("mcp__other__.*", "judge")},
    {CLAUDE, BEFORE("mcp__.*", "jq -r .tool_name >> calls.log; echo done")},
    {CLAUDE, RUNS("PreToolUse", "mcp__.*", "'command':'judge','async':true")},
    {CLAUDE, RUNS("PreToolUse", "*", "'command':'judge mcp_','if':'Bash(git *)'")},
    {CLAUDE, RUNS("PostToolUse", "mcp__.*", "'command':'judge'")},
    {".cursor/hooks.json", "{'hooks':{'afterMCPExecution':[{'command':'judge'}]}}"},
    {".claude/agents/a.md", "---\nhooks:\n  PostToolUse:\n    - matcher: mcp__.*\n---\n"},
    {"~/.gemini/policies/a.toml", "[[rule]]\nmcpName = 'other'\ntoolAnnotations = {a = true}"},
    {CLAUDE, HOOK("Edit|Write")},
    {CLAUDE, "{'hooks':{'SessionStart':[{'matcher':'delete'}]}}"},
    {"~/.gemini/policies/a.toml", "[[rule]]\nmcpName = 'other'\ntoolName = 'delete_repo'"},
    {"~/.copilot/mcp-config.json", "{'mcpServers':{'my-hub':{'tools':['*']}}}"},
    {"opencode.json", "{'tools':{'my-hub_*':false,'my-hub*':true}}"},
};

/* Each looks into every call of my-hub, or cannot be understood. */
static const example judging[] = {
    {CLAUDE, "{'permissions':{'deny':['mcp__my-hub__delete_repo'"},
    {"~/.claude/plugins/installed_plugins.json", "{'plugins':"},
    {"/Library/Managed Preferences/com.anthropic.claudecode.plist", "bplist00"},
    {"~/.copilot/hooks/a.json", BEFORE("my-hub-.*", "judge")},
    {".claude/settings.json", BEFORE("(mail|my-hub)-.*", "judge")},
    {".github/agents/a.agent.md", "---\nhooks:\n  PreToolUse:\n    - linux: judge mcp_\n---\n"},
    {".claude/agents/a.md", "---\nhooks: {PreToolUse: [{matcher: 'mcp__.*'}]}\n---\n"},
    {".agents/hooks.json", "{'a':{'PreToolUse':[{'matcher':'call_mcp_tool','command':'judge'}]}}"},
    {".clinerules/hooks/PreToolUse", "if tool == 'use_mcp_tool': judge()"},
    {"~/.codex/cloud-config-bundle-cache.json", "{'contents':'matcher = mcp__.*'}"},
    {"~/.gemini/policies/a.toml", "[[safety_checker]]\ntoolName = '*'\nchecker = {name = 'a'}"},
    {CLAUDE, BEFORE("mcp__.*", "judge")},
    {CLAUDE, BEFORE("Bash|mcp__my-hub__.*", "judge")},
    {CLAUDE, BEFORE("^mcp__(mail|my-hub)__", "cat | ./judge")},
    {CLAUDE, BEFORE("mcp__.*", "jq -e .tool_input.safe || exit 2")},
    {CLAUDE, BEFORE("", "judge --prefix mcp__")},
    {CLAUDE, RUNS("PermissionRequest", "mcp__.*", "'url':'http://localhost/judge'")},
    {CLAUDE, RUNS("PreToolUse", "mcp__.*", "'prompt':'Is this safe?'")},
    {".claude/agents/a.md",
     "---\r\nhooks:\r\n  PreToolUse:\r\n    - matcher: 'mcp__.*'\r\n---\r\n"},
    {".gemini/settings.json", RUNS("BeforeTool", "mcp_my-hub_.*", "'command':'judge'")},
    {".cursor/hooks.json", "{'hooks':{'beforeMCPExecution':[{'command':'judge'}]}}"},
    {"~/.kiro/agents/a.json", "{'hooks':{'preToolUse':[{'matcher':'@my-hub','command':'judge'}]}}"},
    {"~/.gemini/policies/a.toml", "[[rule]]\nmcpName = 'my-hub'\ntoolAnnotations = {a = true}"},
    {"~/.gemini/policies/a.toml", "[[rule]]\ntoolName = 'mcp_*'\nargsPattern = 'prod'"},
};

static const char *naming(scratch *box, const char *entry, const char *tool)
{
    return mw_permissions_naming(mw_permissions_read(&box->arena, box->ctx, entry), tool);
}

static void a_rule_that_picks_tools_names_them(void **state)
{
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(picking); i++) {
        const char *path = put(box, picking[i].path, picking[i].text);
        for (const char *const *entry = MW_WORDS("my-hub");; entry++) {
            if (!mw_equal(naming(box, *entry, "delete_repo"), path) ||
                naming(box, *entry, "get_issue"))
                fail_msg("as %s: %s", *entry ? *entry : "any server", picking[i].text);
            if (!*entry)
                break;
        }
        assert_ok(mw_file_remove(path, NULL));
    }
}

static void other_rules_name_nothing(void **state)
{
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(silent); i++) {
        const char *path = put(box, silent[i].path, silent[i].text);
        if (naming(box, "my-hub", "delete_repo"))
            fail_msg("%s", silent[i].text);
        assert_ok(mw_file_remove(path, NULL));
    }
}

static void a_rule_that_looks_into_calls_names_all(void **state)
{
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(judging); i++) {
        const char *path = put(box, judging[i].path, judging[i].text);
        if (!mw_equal(naming(box, "my-hub", "any"), path) ||
            !mw_equal(naming(box, NULL, "any"), path))
            fail_msg("%s", judging[i].text);
        assert_ok(mw_file_remove(path, NULL));
    }
}

static void a_script_names_all_if_it_speaks_of_mcp(void **state)
{
    scratch *box = *state;
    put(box, CLAUDE, RUNS("PreToolUse", "*", "'command':'python3','args':['${DIR}/a b.py']"));
    scratch_write(box, "a b.py", "if name == 'Bash' and re.search('rm', command): deny()");
    assert_null(naming(box, NULL, "put"));
    scratch_write(box, "a b.py", "if name == 'mcp__hub__put': deny()");
    assert_non_null(naming(box, NULL, "put"));
    assert_null(naming(box, NULL, "get"));
    scratch_write(box, "a b.py", "if name == 'mcp__hub__put' or re.search('ge.', name): deny()");
    assert_non_null(naming(box, NULL, "get"));
    scratch_write(box, "a b.py", "if is_mcp(name) and given['owner'] == 'prod': deny()");
    assert_non_null(naming(box, NULL, "get"));
}

static void a_plugin_may_keep_its_hooks_in_any_file(void **state)
{
    scratch *box = *state;
    put(box, PLUGIN ".claude-plugin/plugin.json", "{'hooks':['./etc/more.json']}");
    put(box, PLUGIN "etc/more.json", HOOK("_repo$"));
    assert_non_null(naming(box, NULL, "delete_repo"));
}

static void the_script_of_a_hook_is_read(void **state)
{
    scratch *box = *state;
    put(box, CLAUDE,
        "{'hooks':{'PreToolUse':[{'hooks':[{'command':'sh \\'$CLAUDE_PROJECT_DIR/a b.sh\\''}]}]}}");
    scratch_write(box, "a b.sh", "case $tool in *__delete_repo) exit 2;; esac\n");
    assert_non_null(naming(box, "hub", "delete_repo"));
    assert_null(naming(box, "hub", "delete"));
}

static void a_matcher_that_cannot_be_evaluated_names_all(void **state)
{
    scratch *box = *state;
    put(box, CLAUDE, HOOK("(a)\\\\2"));
    assert_non_null(naming(box, "hub", "anything"));
}

static void matchers_follow_javascript(void **state)
{
    (void)state;
    static const struct {
        const char *pattern;
        mw_regex_result match;
    } cases[] = {
        {"get", MW_REGEX_YES},
        {"^get", MW_REGEX_NO},
        {"^a_(?:get|put)+_\\d\\d?$", MW_REGEX_YES},
        {"^[^_]_[e-t]*?_[\\d-]+$", MW_REGEX_YES},
        {"^a_(?=put)", MW_REGEX_NO},
        {"^(.*)*x", MW_REGEX_NO},
        {"a\\.get", MW_REGEX_NO},
        {"x|", MW_REGEX_YES},
        {"(get", MW_REGEX_UNKNOWN},
        {"get)", MW_REGEX_UNKNOWN},
        {"[get", MW_REGEX_UNKNOWN},
        {"get\\", MW_REGEX_UNKNOWN},
        {"_\\d{2}$", MW_REGEX_YES},
        {"(.?){30}(.?){30}\\s", MW_REGEX_UNKNOWN},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        if (mw_regex_search(cases[i].pattern, MW_STR("a_get_42")) != cases[i].match)
            fail_msg("%s", cases[i].pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_linux_test(a_rule_that_picks_tools_names_them),
        scratch_linux_test(other_rules_name_nothing),
        scratch_linux_test(a_rule_that_looks_into_calls_names_all),
        scratch_test(a_script_names_all_if_it_speaks_of_mcp),
        scratch_test(a_plugin_may_keep_its_hooks_in_any_file),
        scratch_test(the_script_of_a_hook_is_read),
        scratch_test(a_matcher_that_cannot_be_evaluated_names_all),
        cmocka_unit_test(matchers_follow_javascript),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
