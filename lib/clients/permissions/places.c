/* The table of places where clients name tools. docs/slimming.md lists them too. */
#include "clients/permissions/rules.h"

/* clang-format off */
#define SELECT(...) ((const mw_selector[]){__VA_ARGS__, {0}})
#define AT(where, how) {.path = (where), .notation = MW_NAMES_##how}
#define HOOKS AT("hooks", HOOKS)

#define CLAUDE "$CLAUDE_CONFIG_DIR", "~/.claude", ".claude"
#define CLAUDE_SYSTEM "/etc/claude-code", "/Library/Application Support/ClaudeCode"
#define PLUGIN "plugins/cache/*/*/*/"
#define CODEX "$CODEX_HOME", "~/.codex", ".codex", "/etc/codex"
#define GEMINI "$GEMINI_CLI_HOME/.gemini", "~/.gemini", ".gemini", "/etc/gemini-cli", \
    "/Library/Application Support/GeminiCli"
#define OPENCODE "$XDG_CONFIG_HOME/opencode", "~/.config/opencode", "$OPENCODE_CONFIG_DIR", ".", \
    ".opencode", "/etc/opencode", "/Library/Application Support/opencode"
#define COPILOT "$COPILOT_HOME", "~/.copilot"

#define GEMINI_SETTINGS SELECT(HOOKS, AT("tools/allowed", EITHER), AT("tools/exclude", EITHER), \
    AT("tools/confirmationRequired", EITHER), AT("allowedTools", EITHER), \
    AT("excludeTools", EITHER))
#define OPENCODE_SETTINGS SELECT(AT("tools", QUALIFIED), AT("permission", QUALIFIED), \
    AT("permissions/*/action", QUALIFIED), AT("agent/*/tools", QUALIFIED), \
    AT("agent/*/permission", QUALIFIED), AT("mode/*/tools", QUALIFIED))

const mw_selector mw_entry_selectors[] = {
    AT("includeTools", TOOL), AT("excludeTools", TOOL),
    AT("enabled_tools", TOOL), AT("disabled_tools", TOOL),
    AT("enabledTools", TOOL), AT("disabledTools", TOOL),
    AT("autoApprove", TOOL), AT("alwaysAllow", TOOL),
    AT("tools", TOOL), /* Copilot CLI's list, and Codex's approval of each tool */
    {0},
};

const mw_guard_place mw_guard_places[] = {
    {"claude-code", MW_WORDS(CLAUDE), MW_WORDS("settings.json", "settings.local.json"),
     SELECT(HOOKS, AT("permissions/*", PREFIXED))},
    {"claude-code", MW_WORDS(CLAUDE_SYSTEM),
     MW_WORDS("managed-settings.json", "managed-settings.d/*.json"),
     SELECT(HOOKS, AT("permissions/*", PREFIXED))},
    {"claude-code", MW_WORDS(CLAUDE),
     MW_WORDS(PLUGIN "hooks/hooks.json", PLUGIN ".claude-plugin/plugin.json"), SELECT(HOOKS)},
    {"claude-code", MW_WORDS(CLAUDE),
     MW_WORDS("agents/**/*.md", "commands/**/*.md", "skills/*/SKILL.md", PLUGIN "agents/**/*.md",
              PLUGIN "commands/**/*.md", PLUGIN "skills/*/SKILL.md"),
     SELECT(AT("", HEADER))},

    {"codex", MW_WORDS(CODEX), MW_WORDS("hooks.json", "*.toml"),
     SELECT(HOOKS, AT("mcp_servers/@/tools", TOOL), AT("mcp_servers/@/enabled_tools", TOOL),
            AT("mcp_servers/@/disabled_tools", TOOL))},

    {"gemini-cli", MW_WORDS(GEMINI),
     MW_WORDS("settings.json", "system-defaults.json", "extensions/*/hooks/hooks.json",
              "extensions/*/gemini-extension.json"), GEMINI_SETTINGS},
    {"gemini-cli", MW_WORDS("$GEMINI_CLI_SYSTEM_SETTINGS_PATH", "$GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
     MW_WORDS(""), GEMINI_SETTINGS},
    {"gemini-cli", MW_WORDS(GEMINI), MW_WORDS("policies/*.toml", "extensions/*/policies/*.toml"),
     SELECT({"rule/*/toolName", MW_NAMES_EITHER, "mcpName"},
            {"rule/*/toolAnnotations", MW_NAMES_CONDITION, "mcpName"},
            {"rule/*/argsPattern", MW_NAMES_CONDITION, "mcpName"})},
    {"gemini-cli", MW_WORDS(GEMINI), MW_WORDS("agents/**/*.md", "extensions/*/agents/**/*.md"),
     SELECT(AT("", HEADER))},

    {"antigravity", MW_WORDS("~/.gemini/antigravity-cli", "~/.gemini/config", ".agents"),
     MW_WORDS("settings.json", "hooks.json"), SELECT(HOOKS, AT("permissions/*", PREFIXED))},

    {"cursor", MW_WORDS("~/.cursor", ".cursor", "/etc/cursor", "/Library/Application Support/Cursor"),
     MW_WORDS("permissions.json", "cli-config.json", "cli.json", "hooks.json"),
     SELECT(HOOKS, AT("mcpAllowlist", QUALIFIED), AT("permissions/*", PREFIXED))},

    {"opencode", MW_WORDS(OPENCODE), MW_WORDS("opencode.json", "opencode.jsonc"), OPENCODE_SETTINGS},
    {"opencode", MW_WORDS("$OPENCODE_CONFIG", "$XDG_CONFIG_HOME/opencode/config.json",
                          "~/.config/opencode/config.json"), MW_WORDS(""), OPENCODE_SETTINGS},

    {"copilot-cli", MW_WORDS(COPILOT), MW_WORDS("permissions-config.json"),
     SELECT({"locations/*/tool_approvals/*/toolName", MW_NAMES_TOOL, "serverName"})},
    {"copilot-cli", MW_WORDS(COPILOT, ".github"),
     MW_WORDS("settings.json", "copilot/settings*.json", "hooks/*.json"),
     SELECT(HOOKS, AT("permissions/*", QUALIFIED))},

    {"vscode", MW_WORDS("@/Code/User", "@/Code - Insiders/User", ".vscode"),
     MW_WORDS("settings.json"), SELECT(AT("chat.tools.eligibleForAutoApproval", LOOSELY))},

    {"windsurf", MW_WORDS("~/.codeium/windsurf", ".windsurf", "/etc/windsurf",
                          "/Library/Application Support/Windsurf", "~/.config/devin", ".devin"),
     MW_WORDS("hooks.json", "config.json"), SELECT(HOOKS, AT("permissions/*", PREFIXED))},

    {"zed", MW_WORDS("$XDG_CONFIG_HOME/zed", "~/.config/zed", ".zed"), MW_WORDS("settings.json"),
     SELECT(AT("agent/tool_permissions/tools", PREFIXED),
            AT("agent/profiles/*/context_servers/@/tools", TOOL))},

    {"kiro", MW_WORDS("~/.kiro", ".kiro"), MW_WORDS("agents/*.json"),
     SELECT(HOOKS, AT("tools", QUALIFIED), AT("allowedTools", QUALIFIED),
            AT("toolsSettings", QUALIFIED), AT("toolAliases", QUALIFIED))},
    {0},
};
/* clang-format on */
