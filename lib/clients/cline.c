/* What we know of Cline. */
#include "clients/notation.h"

#define OLD_TASKS "*/api_conversation_history.json", .is_unreadable = true
#define SETTINGS "/settings/cline_mcp_settings.json"

/* clang-format off */
const mw_ai_client mw_cline_client = {
    .id = "cline", .title = "Cline",
    .initialize_name = "Cline",
    .config = {
        .client = &mw_cline_client,
        .sites = SITES(
            {USER("$CLINE_MCP_SETTINGS_PATH", "$CLINE_DATA_DIR" SETTINGS,
                  "$CLINE_DIR/data" SETTINGS, "~/.cline/data" SETTINGS,
                  "@/Code/User/globalStorage/saoudrizwan.claude-dev" SETTINGS)}),
        .aliases = MW_WORDS("cline_mcp_settings.json"),
        STRICT_JSON,
        .roots = MW_WORDS("mcpServers"),
        KEY(TYPE, "transport.type", "type", "transportType"),
        KEY(COMMAND, "transport.command", "command"), KEY(ARGS, "transport.args", "args"),
        KEY(ENV, "transport.env", "env"), KEY(CWD, "transport.cwd", "cwd"),
        KEY(URL, "transport.url", "url"), KEY(HEADERS, "transport.headers", "headers"),
        KEY(DISABLED, "disabled"),
        .other_keys = MW_WORDS("timeout", "autoApprove"),
        .types = TYPES(STDIO("stdio"), HTTP("streamableHttp"), SSE("sse")),
        .bare_url = MCPW_TRANSPORT_SSE,
        .scalars = MW_REFUSES, .drops_file = true,
        .forms = MW_FORM_ENV, .expanded = ALL_VALUES,
        .inherit = MW_INHERIT_BASELINE,
        .timeouts = TIMEOUTS({"timeout", MW_SECONDS}),
    },
    .editor_settings = PATHS(ANY_EDITOR),
    .model_view = {
        .separator = "__", .symbols = "_-", .replacement = '_', .name_limit = 64,
        .overflow = MW_OVERFLOW_HASHED,
        .strictness = MW_LIKE_TYPESCRIPT_SDK,
    },
    .permissions = {
        .places = PLACES(
            {MW_WORDS("~/Documents/Cline/Hooks", "$CLINE_DIR/hooks", "~/.cline/hooks",
                      ".clinerules/hooks", ".cline/hooks"), MW_WORDS("PreToolUse*"), SCRIPTS}),
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_CLINE,
        .places = TRANSCRIPTS(
            {MW_WORDS("$CLINE_SESSION_DATA_DIR", "$CLINE_DATA_DIR/sessions",
                      "$CLINE_DIR/data/sessions", "~/.cline/data/sessions"),
             .pattern = "*.messages.json"},
            {MW_WORDS("$CLINE_DATA_DIR/tasks", "$CLINE_DIR/data/tasks", "~/.cline/data/tasks"),
             OLD_TASKS},
            {MW_WORDS("@/Code/User/globalStorage/saoudrizwan.claude-dev/tasks"), OLD_TASKS}),
        .hides_prompts = true, .is_second_hand = true,
        .refusals = MW_WORDS("NOT a tool or system failure", "is disabled by policy",
                             "was blocked by a runtime hook", "was not approved"),
    },
};
/* clang-format on */
