/* What we know of Claude Desktop. */
#include "clients/config/plugins.h"
#include "clients/notation.h"

#define STORE_PACKAGE "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"
#define STORE_FOLDER "~/AppData/Local/" STORE_PACKAGE

/* clang-format off */
const mw_ai_client mw_claude_desktop_client = {
    .id = "claude-desktop", .title = "Claude Desktop",
    .initialize_name = "claude-ai",
    .config = {
        .client = &mw_claude_desktop_client,
        .plugin_format = &mw_claude_desktop_plugins, .unseen_servers = "claude.ai connectors",
        .unverified = MW_FACT_KEYS | MW_FACT_VARIABLES | MW_FACT_ENVIRONMENT | MW_FACT_COMMAND,
        .sites = SITES(
            {USER("@/Claude/claude_desktop_config.json")},
            {USER("$LOCALAPPDATA/" STORE_PACKAGE "/claude_desktop_config.json",
                  STORE_FOLDER "/claude_desktop_config.json"),
             .read_alone_by = "from the Windows Store"},
            {USER("@/Claude/config.json"), .kind = MW_SITE_SETTINGS}),
        .aliases = MW_WORDS("*claude_desktop_config*"),
        .general_file = true, STRICT_JSON, .bom = MW_REFUSES,
        .roots = MW_WORDS("mcpServers"),
        COMMAND_KEYS,
        .other_keys = MW_WORDS("type"),
        .scalars = MW_REFUSES,
        .inherit = MW_INHERIT_BASELINE, .desktop = true, .start = MW_START_UNDEFINED,
        .batch = MW_BATCH_UNQUOTED,
    },
    .model_view = {
        .model = {.fallback = "claude-sonnet-4-6"},
        .name_limit = 64,
        .strictness = MW_LIKE_TYPESCRIPT_SDK | MW_LIKE_ANTHROPIC_API | MW_REFUSES_ODD_NAMES |
                      MW_REFUSES_LONG_NAMES | MW_REFUSES_ROOT_COMBINATORS,
    },
    .plugins = PATHS({MW_WORDS("@/Claude", STORE_FOLDER), MW_WORDS("Claude Extensions/*")}),
    .permissions = {
        .places = PLACES(
            {MW_WORDS("@/Claude", STORE_FOLDER), MW_WORDS("mcp-user-tool-toggles.json"),
             SELECT(AT("owners/*", LOOSELY))}),
    },
};
/* clang-format on */
