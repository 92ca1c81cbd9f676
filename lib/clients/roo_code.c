/* What we know of Roo Code. */
#include "clients/notation.h"

#define USER_FILE "rooveterinaryinc.roo-cline/settings/mcp_settings.json"
#define PROJECT_FOLDER ".roo"

/* clang-format off */
const mw_ai_client mw_roo_code_client = {
    .id = "roo-code", .title = "Roo Code",
    .initialize_name = "Roo Code",
    .config = {
        .client = &mw_roo_code_client,
        .sites = SITES(
            {USER("@/Code/User/globalStorage/" USER_FILE)},
            {PROJECT(PROJECT_FOLDER "/mcp.json")}),
        .aliases = MW_WORDS(USER_FILE),
        STRICT_JSON,
        .roots = MW_WORDS("mcpServers"),
        KEY(TYPE, "type"), COMMAND_KEYS, KEY(CWD, "cwd"), URL_KEYS,
        KEY(DISABLED, "disabled"), KEY(DENY_TOOLS, "disabledTools"),
        .other_keys = MW_WORDS("timeout", "watchPaths", "alwaysAllow"),
        .types = TYPES(STDIO("stdio"), HTTP("streamable-http"), SSE("sse")),
        .type_required = MW_IN(URL),
        .scalars = MW_REFUSES, .unmixed = true,
        .forms = MW_FORM_ENV | MW_FORM_WORKSPACE, .expanded = ALL_VALUES,
        .inherit = MW_INHERIT_BASELINE, .start = MW_START_WORKSPACE,
        .batch = MW_BATCH_ALWAYS,
        .timeouts = TIMEOUTS({"timeout", MW_SECONDS}), .refuses_long_timeouts = true,
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/mcp.json",
    },
    .editor_settings = PATHS(ANY_EDITOR),
    .model_view = {
        .prefix = "mcp--", .separator = "--", .symbols = "_-", .name_limit = 64,
        .overflow = MW_OVERFLOW_CUT,
        .strictness = MW_LIKE_TYPESCRIPT_SDK,
    },
};
/* clang-format on */
