/* What we know of Antigravity. */
#include "clients/notation.h"

#define USER_FOLDER "~/.gemini/config"
#define CLI_FOLDER "~/.gemini/antigravity-cli"
#define PROJECT_FOLDER ".agents"
#define FOLDERS MW_WORDS(CLI_FOLDER, USER_FOLDER, PROJECT_FOLDER, ".agent", "_agents", "_agent")

/* clang-format off */
const mw_ai_client mw_antigravity_client = {
    .id = "antigravity", .title = "Antigravity",
    .config = {
        .client = &mw_antigravity_client,
        .unverified = MW_FACT_ALL,
        .sites = SITES(
            {USER("~/.antigravity/settings.json"), .kind = MW_SITE_UNCONFIRMED},
            {PROJECT(".antigravity/settings.json"), .kind = MW_SITE_UNCONFIRMED},
            {USER(USER_FOLDER "/mcp_config.json", "~/.gemini/antigravity/mcp_config.json",
                  CLI_FOLDER "/mcp_config.json")},
            {PROJECT(PROJECT_FOLDER "/mcp_config.json")}),
        .roots = MW_WORDS("mcpServers"),
        COMMAND_KEYS, KEY(CWD, "cwd"), KEY(URL, "serverUrl", "url"), KEY(HEADERS, "headers"),
        KEY(DISABLED, "disabled"), KEY(ALLOW_TOOLS, "enabledTools"), KEY(DENY_TOOLS, "disabledTools"),
        .other_keys = MW_WORDS("type", "oauth", "authProviderType", "timeoutSeconds", "tools"),
        .forms = MW_FORM_BRACED, .expanded = MW_IN(HEADERS),
        .desktop = true,
    },
    .editor_settings = PATHS(EDITOR("Antigravity")),
    .model_view = {
        .model = {.fallback = "gemini-3.1-pro"},
        .prefix = "mcp_", .separator = "_", .deferral = MW_DEFER_NAMES,
        .eager_meta = "antigravity/alwaysLoad", .tool_limit = 100,
        .strictness = MW_LIKE_GEMINI_API,
    },
    .plugins = PATHS({FOLDERS, MW_WORDS("plugins/*")}),
    .permissions = {
        .places = PLACES(
            {FOLDERS, MW_WORDS("settings.json", "config.json"),
             SELECT(HOOKS, AT("permissions/*", PREFIXED),
                    AT("userSettings/globalPermissionGrants/*", PREFIXED))},
            {FOLDERS, MW_WORDS("hooks.json"), SELECT(AT("*", HOOKS))},
            {PLUGINS, MW_WORDS("hooks.json"), SELECT(AT("*", HOOKS))}),
        .hook_tool = "call_mcp_tool",
    },
};
/* clang-format on */
