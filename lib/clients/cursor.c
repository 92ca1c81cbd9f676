/* What we know of Cursor. */
#include "clients/notation.h"

#define IN_USER(path) "~/.cursor" path
#define PROJECT_FOLDER ".cursor"
#define LINUX_FOLDER "/etc/cursor"
#define MACOS_FOLDER "/Library/Application Support/Cursor"
#define WINDOWS_FOLDER "$ProgramData/Cursor"

/* clang-format off */
const mw_ai_client mw_cursor_client = {
    .id = "cursor", .title = "Cursor",
    .initialize_name = "cursor-vscode", .session_variables = MW_WORDS("CURSOR_TRACE_ID=*"),
    .config = {
        .client = &mw_cursor_client,
        .unverified = MW_FACT_KEYS | MW_FACT_TYPES | MW_FACT_ENVIRONMENT | MW_FACT_TILDE,
        .sites = SITES(
            {USER(IN_USER("/mcp.json"))},
            {PROJECT(PROJECT_FOLDER "/mcp.json"), .reach = MW_REACH_REPOSITORY}),
        .lookalikes = MW_WORDS(".cursor/*", "cursor/*", "cursor/user/*"),
        .roots = MW_WORDS("mcpServers"),
        KEY(TYPE, "type"), COMMAND_KEYS, KEY(ENV_FILE, "envFile"), KEY(CWD, "cwd"), URL_KEYS,
        .other_keys = MW_WORDS("auth"),
        .types = TYPES(STDIO("stdio"), HTTP_OR_SSE("http"), HTTP_OR_SSE("streamable-http"),
                       HTTP_OR_SSE("sse")),
        .command = MW_COMMAND_LINE,
        .forms = MW_FORM_ENV | MW_FORM_WORKSPACE | MW_FORM_EDITOR,
        .expanded = ALL_VALUES, .emptied = ALL_VALUES,
        .desktop = true,
        .workspaces_variable = "WORKSPACE_FOLDER_PATHS",
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/mcp.json",
    },
    .editor_settings = PATHS(EDITOR("Cursor")),
    .model_view = {
        .separator = "", .name_limit = 60, .deferral = MW_DEFER_NAMES,
        .strictness = MW_LIKE_TYPESCRIPT_SDK,
    },
    .permissions = {
        .places = PLACES(
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER, IN_SYSTEM("")),
             MW_WORDS("permissions.json", "cli-config.json", "cli.json", "hooks.json"),
             SELECT(HOOKS, AT("mcpAllowlist", QUALIFIED), AT("permissions/*", PREFIXED))}),
        .hook_prefix = "MCP:",
    },
    .instructions = {.project = MW_WORDS(".cursorrules", PROJECT_FOLDER "/rules")},
    .transcripts = {
        .format = MCPW_TRANSCRIPT_CURSOR,
        .places = TRANSCRIPTS(
            {MW_WORDS(IN_USER("/projects")), "*/agent-transcripts/*.jsonl",
             .within = "agent-transcripts"},
            {MW_WORDS(IN_USER("/projects")), "*/agent-transcripts/*.txt",
             .within = "agent-transcripts", .is_unreadable = true}),
        .hides_prompts = true, .hides_results = true, .is_second_hand = true,
        .scopes = MW_WORDS("user-", "project-", "plugin-"),
        .bookkeeping = "turn_ended",
    },
};
/* clang-format on */
