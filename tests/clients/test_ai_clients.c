/* Tests what each AI client's file says, by one row of examples for each client. */
#include "clients/ai_client.h"
#include "clients/config/fixture.h"
#include "clients/permissions/permissions.h"
#include "core/os/file.h"

#include <mcpw/usage.h>

typedef struct file {
    const char *path;
    const char *text; /* with ' for " */
} file;

typedef struct example {
    const char *id;
    file config;            /* the user's, with one server "hub" */
    const char *tool_name;  /* what the model sees for the tool "get.it" of the server "my-hub" */
    file rule;              /* optional; names the tool "drop" of "hub" */
    const char *on_windows; /* optional; a file for the same rule in a folder of Windows */
    file transcript;        /* optional; has one call of the tool "drop" of "hub" */
} example;

#define HUB CAT("hub")
#define HUB_WITH(members) SERVER("hub", "'command':'cat'," members)
#define DENY(rule) "{'permissions':{'deny':['" rule "']}}"

/* clang-format off */
static const example examples[] = {
    {"claude-code", {"~/.claude.json", HUB}, "mcp__my-hub__get_it",
     .rule = {"~/.claude/settings.json", DENY("mcp__hub__drop")},
     .on_windows = "/Program Files/ClaudeCode/managed-settings.json",
     .transcript = {"~/.claude/projects/p/s.jsonl",
                    "{'type':'assistant','sessionId':'s','message':{'content':"
                    "[{'type':'tool_use','id':'1','name':'mcp__hub__drop'}]}}\n"}},
    {"claude-desktop", {"~/.config/Claude/claude_desktop_config.json", HUB}, .tool_name = "get.it",
     .rule = {"~/.config/Claude/mcp-user-tool-toggles.json", "{'owners':{'a':['local:hub:drop']}}"}},
    {"codex", {"~/.codex/config.toml", "[mcp_servers.hub]\ncommand = 'cat'"}, "mcp__my_hub__get_it",
     .rule = {".codex/config.toml", "[[hooks.PreToolUse]]\nmatcher = 'mcp__hub__drop'"},
     .on_windows = "/ProgramData/OpenAI/Codex/requirements.toml",
     .transcript = {"~/.codex/sessions/rollout-1.jsonl",
                    "{'type':'event_msg','payload':{'item':"
                    "{'type':'McpToolCall','id':'1','server':'hub','tool':'drop'}}}\n"}},
    {"gemini-cli", {"~/.gemini/settings.json", HUB}, "mcp_my-hub_get.it",
     .rule = {".gemini/settings.json", "{'tools':{'exclude':['hub__drop']}}"},
     .on_windows = "/ProgramData/gemini-cli/settings.json",
     .transcript = {"~/.gemini/tmp/p/chats/s.jsonl",
                    "{'type':'gemini','toolCalls':[{'id':'1','name':'mcp_hub_drop'}]}\n"}},
    {"antigravity", {"~/.gemini/config/mcp_config.json", HUB}, "mcp_my-hub_get.it",
     .rule = {".agents/settings.json", DENY("mcp(hub/drop)")}},
    {"cursor", {"~/.cursor/mcp.json", HUB}, "my-hubget.it",
     .rule = {".cursor/hooks.json", "{'hooks':{'preToolUse':[{'matcher':'MCP:drop'}]}}"},
     .on_windows = "/ProgramData/Cursor/hooks.json",
     .transcript = {"~/.cursor/projects/p/agent-transcripts/s/s.jsonl",
                    "{'role':'assistant','message':{'content':[{'type':'tool_use',"
                    "'name':'CallMcpTool','input':{'server':'user-hub','toolName':'drop'}}]}}\n"}},
    {"opencode",
     {"~/.config/opencode/opencode.json", "{'mcp':{'hub':{'type':'local','command':['cat']}}}"},
     "my-hub_get_it", .rule = {"opencode.json", "{'permission':{'hub_drop':'deny'}}"},
     .on_windows = "/ProgramData/opencode/opencode.json"},
    {"vscode", {"~/.config/Code/User/mcp.json", "{'servers':{'hub':{'command':'cat'}}}"},
     "mcp_my-hub_get_it",
     .rule = {".vscode/settings.json", "{'chat.tools.eligibleForAutoApproval':{'drop':false}}"},
     .transcript = {"~/.config/Code/User/workspaceStorage/w/chatSessions/s.json",
                    "{'requests':[{'requestId':'r','response':[{'toolId':'mcp_hub_drop',"
                    "'source':{'type':'mcp','label':'hub'}}]}]}"}},
    {"copilot-cli", {"~/.copilot/mcp-config.json", HUB}, "my-hub-get-it",
     .rule = {"~/.copilot/settings.json", DENY("hub(drop)")},
     .transcript = {"~/.copilot/session-state/s/events.jsonl",
                    "{'type':'tool.execution_start','data':"
                    "{'toolCallId':'1','mcpServerName':'hub','mcpToolName':'drop'}}\n"}},
    {"windsurf", {"~/.codeium/windsurf/mcp_config.json", HUB}, "get.it",
     .rule = {".devin/config.json", DENY("mcp__hub__drop")},
     .on_windows = "/ProgramData/Windsurf/config.json"},
    {"zed", {"~/.config/zed/settings.json", "{'context_servers':{'hub':{'command':'cat'}}}"},
     "get.it",
     .rule = {".zed/settings.json", "{'agent':{'tool_permissions':{'tools':{'mcp:hub:drop':{}}}}}"},
     .on_windows = "~/AppData/Roaming/Zed/settings.json"},
    {"cline", {"~/.cline/data/settings/cline_mcp_settings.json", HUB}, "my-hub__get_it_b25509cc",
     .rule = {"~/.cline/data/settings/cline_mcp_settings.json", HUB_WITH("'autoApprove':['drop']")},
     .transcript = {"~/.cline/data/sessions/s/s.messages.json",
                    "{'sessionId':'s','updated_at':'','messages':[{'content':"
                    "[{'type':'tool_use','id':'1','name':'hub__drop'}]}]}"}},
    {"roo-code",
     {"~/.config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", HUB},
     "mcp--my-hub--getit", .rule = {".roo/mcp.json", HUB_WITH("'alwaysAllow':['drop']")}},
    {"kiro", {"~/.kiro/settings/mcp.json", HUB}, "my-hub_get.it",
     .rule = {".kiro/agents/a.json", "{'allowedTools':['@hub/drop']}"}},
};
/* clang-format on */

static const example *example_of(const mw_ai_client *client)
{
    for (size_t i = 0; i < MW_COUNT(examples); i++)
        if (mw_equal(examples[i].id, client->id))
            return &examples[i];
    fail_msg("%s has no row in this test", client->id);
    abort();
}

static void each_client_finds_its_config(void **state)
{
    scratch *box = *state;
    mw_each_ai_client(client) {
        file written = example_of(client)->config;
        const char *path = put(box, written.path, written.text);
        mw_auto(mcpw_config) *config =
            load_with(box, (mcpw_config_options){.clients = MW_WORDS(client->id)});
        assert_rows(config, mw_format(&box->arena, "%s/user/hub:ready", client->id));
        assert_rules(config, "");
        assert_ptr_equal(client->config.client, client);
        assert_ok(mw_file_remove(path, NULL));
    }
}

static void each_client_names_tools_in_its_way(void **state)
{
    scratch *box = *state;
    mw_each_ai_client(client)
        assert_string_equal(
            mw_presented_name(&box->arena, &client->model_view, "my-hub", NULL, "get.it"),
            example_of(client)->tool_name);
}

static void assert_rule_is_found(scratch *box, file rule)
{
    assert_non_null(rule.path);
    const char *path = put(box, rule.path, rule.text);
    const mw_permissions *rules = mw_permissions_read(&box->arena, box->ctx, "hub");
    if (!mw_equal(mw_permissions_naming(rules, "drop"), path) ||
        mw_permissions_naming(rules, "keep"))
        fail_msg("the rule in %s was misread", rule.path);
    assert_ok(mw_file_remove(path, NULL));
}

static void each_client_finds_its_permission_rules(void **state)
{
    mw_each_ai_client(client)
        if (client->permissions.places || example_of(client)->rule.path)
            assert_rule_is_found(*state, example_of(client)->rule);
}

static void permission_rules_are_found_in_the_folders_of_windows(void **state)
{
    scratch *box = *state;
    box->options.platform = MCPW_PLATFORM_WINDOWS;
    scratch_setenv(box, "ProgramFiles", scratch_path(box, "/Program Files"));
    scratch_setenv(box, "ProgramData", scratch_path(box, "/ProgramData"));
    mw_each_ai_client(client) {
        const example *row = example_of(client);
        if (row->on_windows)
            assert_rule_is_found(box, (file){row->on_windows, row->rule.text});
    }
}

static void each_client_finds_its_transcripts(void **state)
{
    scratch *box = *state;
    mw_each_ai_client(client) {
        /* test_usage_clients.py builds OpenCode's database, which is not text. */
        if (!client->transcripts.format || client->transcripts.format == MCPW_TRANSCRIPT_OPENCODE)
            continue;
        file written = example_of(client)->transcript;
        assert_non_null(written.path);
        put(box, written.path, written.text);
        mcpw_usage *usage = NULL;
        assert_ok(mcpw_usage_run(&usage, box->ctx, NULL, NULL));
        assert_int_equal(mcpw_usage_of(usage, client->id, "hub", "drop", NULL), MCPW_USE_USED);
        mcpw_usage_free(usage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_linux_test(each_client_finds_its_config),
        scratch_test(each_client_names_tools_in_its_way),
        scratch_linux_test(each_client_finds_its_permission_rules),
        scratch_test(permission_rules_are_found_in_the_folders_of_windows),
        scratch_linux_test(each_client_finds_its_transcripts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
