/* What we know of Kiro. */
#include "clients/config/plugins.h"
#include "clients/notation.h"

#define IN_USER(path) "~/.kiro" path
#define PROJECT_FOLDER ".kiro"
#define LINUX_FOLDER "/etc/kiro"
#define MACOS_FOLDER "/Library/Application Support/Kiro"
#define WINDOWS_FOLDER "$ProgramData/Kiro"

/* clang-format off */
const mw_ai_client mw_kiro_client = {
    .id = "kiro", .title = "Kiro",
    .config = {
        .client = &mw_kiro_client,
        .plugin_format = &mw_kiro_plugins,
        .unverified = MW_FACT_ALL,
        .sites = SITES(
            {USER(IN_USER("/settings/mcp.json"))},
            {PROJECT(PROJECT_FOLDER "/settings/mcp.json")}),
        .roots = MW_WORDS("mcpServers"),
        COMMAND_KEYS, URL_KEYS, KEY(DISABLED, "disabled"), KEY(DENY_TOOLS, "disabledTools"),
        .other_keys = MW_WORDS("type", "autoApprove", "timeout"),
        .forms = MW_FORM_BRACED, .expanded = MW_IN(ENV) | MW_IN(HEADERS),
        .desktop = true,
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/settings/mcp.json",
    },
    .editor_settings = PATHS(EDITOR("Kiro")),
    .model_view = {
        .separator = "_", .name_limit = 64,
        .strictness = MW_REFUSES_ODD_NAMES | MW_DROPS_UNUSUAL_TOOLS,
    },
    .plugins = PATHS({MW_WORDS(IN_USER("/powers/installed")), MW_WORDS("*")}),
    .permissions = {
        .places = PLACES(
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER),
             MW_WORDS("agents/*.json", "agents/*.md", "hooks/*.json"),
             SELECT(HOOKS, AT("tools", QUALIFIED), AT("allowedTools", QUALIFIED),
                    AT("toolsSettings", QUALIFIED), AT("toolAliases", QUALIFIED),
                    AT("permissions/rules/*/match", QUALIFIED),
                    AT("permissions/rules/*/exclude", QUALIFIED))},
            {MW_WORDS(IN_USER(""), IN_SYSTEM("")),
             MW_WORDS("settings/permissions.yaml", "settings/permissions.json",
                      "workspace-roots/*/permissions.yaml", "workspace-roots/*/permissions.json",
                      "managed-settings.json"),
             SELECT(AT("rules/*/match", QUALIFIED), AT("rules/*/exclude", QUALIFIED))}),
        .agents = MW_WORDS(IN_USER("/agents"), PROJECT_FOLDER "/agents"),
    },
};
/* clang-format on */
