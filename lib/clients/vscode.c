/* What we know of VS Code. */
#include "clients/notation.h"

#define IN_USER(path) "@/Code/User" path, "@/Code - Insiders/User" path
#define PROJECT_FOLDER ".vscode"

/* clang-format off */
#define SHARED_RULES \
    JSONC, .bom = MW_ACCEPTS, \
    KEY(TYPE, "type"), COMMAND_KEYS, URL_KEYS, \
    .other_keys = MW_WORDS("dev", "sandboxEnabled", "oauth", "gallery", "version"), \
    .other_schemes = MW_WORDS("unix://", "pipe://"), .scalars = MW_ACCEPTS, \
    .names_ignore_case = true, .tilde = MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(CWD), \
    .appends_path = true, .start = MW_START_WORKSPACE

/* The rules by which VS Code reads the files of other clients. */
static const mw_dialect borrowing = {
    .client = &mw_vscode_client,
    SHARED_RULES,
    .unverified = MW_FACT_ALL,
    .roots = MW_WORDS("mcpServers"),
    .types = TYPES(STDIO("stdio"), STDIO("local"), HTTP_OR_SSE("http"),
                   HTTP_OR_SSE("streamable-http"), SSE("sse")),
    .forms = MW_FORM_BRACED, .expanded = VALUES,
};

const mw_ai_client mw_vscode_client = {
    .id = "vscode", .title = "VS Code",
    .initialize_name = "Visual Studio Code", .session_variables = MW_WORDS("VSCODE_*"),
    .config = {
        .client = &mw_vscode_client,
        SHARED_RULES,
        .unverified = MW_FACT_UNSET,
        .sites = SITES(
            {USER("$COPILOT_HOME/mcp-config.json", "~/.copilot/mcp-config.json"),
             .kind = MW_SITE_BORROWED, .read_as = &borrowing},
            {USER(IN_USER("/mcp.json"))},
            {PROJECT(".mcp.json"), .kind = MW_SITE_BORROWED, .read_as = &borrowing},
            {PROJECT(PROJECT_FOLDER "/mcp.json")}),
        .aliases = MW_WORDS("code*/user/profiles/*/mcp.json"),
        .lookalikes = MW_WORDS(".vscode/*", "code/mcp.json"),
        .roots = MW_WORDS("servers"),
        KEY(ENV_FILE, "envFile"), KEY(CWD, "cwd"),
        .types = TYPES(STDIO("stdio"), HTTP_OR_SSE("http"), SSE("sse")),
        .forms = MW_FORM_ENV | MW_FORM_WORKSPACE | MW_FORM_EDITOR | MW_FORM_INPUT | MW_FORM_SETTING,
        .expanded = ALL_VALUES, .emptied = ALL_VALUES,
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/mcp.json",
    },
    .model_view = {
        .prefix = "mcp_", .separator = "_", .symbols = "_-", .replacement = '_',
        .server_length = 13, .name_limit = 64, .overflow = MW_OVERFLOW_CUT, .tool_limit = 128,
        .strictness = MW_REFUSES_UNTYPED_ARRAYS,
    },
    .permissions = {
        .places = PLACES(
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER), MW_WORDS("settings.json"),
             SELECT(AT("chat.tools.eligibleForAutoApproval", LOOSELY))}),
        .agents = MW_WORDS(".github/agents"),
    },
};
/* clang-format on */
