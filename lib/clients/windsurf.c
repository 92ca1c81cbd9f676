/* What we know of Windsurf, which is now called Devin Desktop. */
#include "clients/notation.h"

#define IN_USER(path) "~/.config/devin" path, "@/devin" path, "~/.codeium/windsurf" path
#define PROJECT_FOLDER ".devin"
#define LINUX_FOLDER "/etc/windsurf"
#define MACOS_FOLDER "/Library/Application Support/Windsurf"
#define WINDOWS_FOLDER "$ProgramData/Windsurf"

/* clang-format off */
const mw_ai_client mw_windsurf_client = {
    .id = "windsurf", .title = "Windsurf",
    .config = {
        .client = &mw_windsurf_client,
        .unverified = MW_FACT_ALL,
        .sites = SITES(
            {USER(IN_USER("/mcp_config.json"))},
            {PROJECT(PROJECT_FOLDER "/mcp_config.json")}),
        .roots = MW_WORDS("mcpServers"),
        COMMAND_KEYS, KEY(URL, "serverUrl", "url"), KEY(HEADERS, "headers"),
        KEY(DISABLED, "disabled"), KEY(DENY_TOOLS, "disabledTools"),
        .other_keys = MW_WORDS("type"),
        .forms = MW_FORM_ENV | MW_FORM_FILE, .expanded = VALUES,
        .desktop = true,
        .folder = ".windsurf", .usual_file = "~/.codeium/windsurf/mcp_config.json",
    },
    .editor_settings = PATHS(EDITOR("Windsurf"), EDITOR("Devin")),
    .model_view = {
        .tool_limit = 100,
        .strictness = MW_LIKE_TYPESCRIPT_SDK,
    },
    .permissions = {
        .places = PLACES(
            {MW_WORDS(IN_USER(""), ".windsurf", PROJECT_FOLDER, IN_SYSTEM("")),
             MW_WORDS("hooks.json", "config.json", "config.local.json"),
             SELECT(HOOKS, AT("permissions/*", PREFIXED))},
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER), MW_WORDS("hooks.v1.json"), HOOK_FILES}),
    },
};
/* clang-format on */
