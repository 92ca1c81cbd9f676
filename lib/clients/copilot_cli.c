/* What we know of Copilot CLI. */
#include "clients/config/plugins.h"
#include "clients/notation.h"

#define IN_USER(path) "$COPILOT_HOME" path, "~/.copilot" path
#define PROJECT_FOLDER ".github"
#define LINUX_FOLDER "/etc/github-copilot"
#define MACOS_FOLDER "/Library/Application Support/GitHubCopilot"
#define WINDOWS_FOLDER "$ProgramFiles/GitHubCopilot"

static bool is_trusted(mcpw_config *config)
{
    const mw_node *state = mw_read_state(config, MW_WORDS(IN_USER("/config.json")));
    mw_each_child(folder, mw_get(state, "trustedFolders"))
        if (mw_folder_holds(config, mw_string(folder), config->ctx->directory))
            return true;
    return false;
}

static void review(mcpw_config *config, const mw_dialect *dialect)
{
    const mw_node *settings = mw_read_state(config, MW_WORDS(IN_USER("/settings.json")));
    bool trusted = is_trusted(config);
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect || !config->discovered)
            continue;
        if (entry->file->project) {
            entry->approval = trusted ? MW_APPROVAL_GIVEN : MW_APPROVAL_FOLDER_UNTRUSTED;
            entry->approval_hint = "trust this folder in Copilot CLI";
        }
        if (mw_has_string(mw_get(settings, "disabledMcpServers"), mw_cstr(entry->base.name)))
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED,
                          "switch it on with /mcp in Copilot CLI",
                          "it is listed in disabledMcpServers");
    }
}

static bool defers(const mcpw_context *ctx, const mw_entry *entry, mw_client_load load)
{
    (void)ctx, (void)load;
    return !mw_equal(mw_string(mw_entry_get(entry, "deferTools").node), "never");
}

/* A provider of the user's own is reached through chat completions, unless the user says not. */
static bool uses_responses_api(const mcpw_context *ctx)
{
    return !mw_getenv(ctx, "COPILOT_PROVIDER_BASE_URL") ||
           mw_equal(mw_getenv(ctx, "COPILOT_PROVIDER_WIRE_API"), "responses");
}

/* clang-format off */
#define FILTERS ONE_OF("none", "markdown", "hidden_characters")
#define BOUNDS "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength " \
    "pattern format minItems maxItems propertyNames"
#define SCHEMAS(moved) .schemas = {.described = (moved), .sorts_keywords = true}
#define TOOL_LIST "Tools prefixed with `$LABEL-`:\n$TOOLS\n"
#define OWN_SETTINGS MW_WORDS(IN_USER(""), PROJECT_FOLDER), \
    MW_WORDS("settings*.json", "config.json", "copilot/settings*.json", "hooks/**/*.json")
#define MANAGED_SETTINGS MW_WORDS(IN_SYSTEM("")), MW_WORDS("*.json", "policy.d/*.json")
/* These are copies of an organization's settings. Their format is not known. */
#define CACHED_SETTINGS MW_WORDS("$COPILOT_CACHE_HOME", "$XDG_CACHE_HOME/copilot", \
    "~/.cache/copilot", "~/Library/Caches/copilot", "$LOCALAPPDATA/copilot"), \
    MW_WORDS("managed-settings/**/*")
#define RULES SELECT(HOOKS, AT("permissions/*", QUALIFIED))
#define AGENTS SELECT(HOOKS, AT("tools", QUALIFIED))

const mw_ai_client mw_copilot_cli_client = {
    .id = "copilot-cli", .title = "Copilot CLI",
    .initialize_name = "copilot-cli", .session_variables = MW_WORDS("COPILOT_*SESSION*"),
    .config = {
        .client = &mw_copilot_cli_client,
        .plugin_format = &mw_copilot_cli_plugins, .unseen_servers = "the built-in GitHub server",
        .sites = SITES(
            {USER(IN_USER("/mcp-config.json"))},
            {PROJECT(PROJECT_FOLDER "/mcp.json"), .reach = MW_REACH_REPOSITORY,
             .unless = ".mcp.json"},
            {PROJECT(".mcp.json"), .reach = MW_REACH_REPOSITORY, .kind = MW_SITE_BORROWED}),
        JSONC, .bom = MW_ACCEPTS,
        .roots = MW_WORDS("mcpServers", ""),
        KEY(TYPE, "type"), COMMAND_KEYS, KEY(CWD, "cwd"), URL_KEYS,
        KEY(DISABLED, "disabled"), KEY(ALLOW_TOOLS, "tools"),
        .typed_keys = TYPED(
            STRINGS_IN("tools"), {"timeout", TAKES(POSITIVE)}, {"oidc", TAKES_EITHER(BOOL, MAP)},
            {"deferTools", ONE_OF("auto", "never")},
            {"filterMapping", TAKES(MAP), FILTERS}, {"filterMapping.*", FILTERS},
            {"oauthClientId", TAKES(TEXT), .remote = true},
            {"oauthPublicClient", TAKES(BOOL), .remote = true},
            {"oauthGrantType", ONE_OF("authorization_code", "client_credentials"), .remote = true}),
        .scalars = MW_REFUSES, .one_sided = true, .reserved_names = MW_WORDS(""),
        .types = TYPES(STDIO("local"), STDIO("stdio"), HTTP("http"), HTTP("streamable-http"),
                       SSE("sse")),
        .forms = MW_FORM_BARE | MW_FORM_BRACED, .expanded = ALL_VALUES, .env_by_name = true,
        .review = review,
        .timeouts = TIMEOUTS({"timeout", MW_MILLISECONDS}),
        .folder = ".copilot", .usual_file = "~/.copilot/mcp-config.json",
    },
    .model_view = {
        .separator = "-", .symbols = "_-", .replacement = '-', .name_limit = 64,
        .overflow = MW_OVERFLOW_CUT,
        /* It defers above 30 tools, and has 17 of its own. */
        .deferral = MW_DEFER_NAMES, .defers_from = 14,
        .model = {
            .name = CHOICES(IN_VARIABLE("COPILOT_PROVIDER_MODEL_ID"), IN_VARIABLE("COPILOT_MODEL"),
                            IN_FILE("model", IN_USER("/settings.json")),
                            IN_FILE("model", IN_USER("/config.json"))),
            .window = CHOICES(IN_VARIABLE("COPILOT_PROVIDER_MAX_PROMPT_TOKENS")),
            .search = CHOICES(IN_FILE("toolSearch", IN_USER("/settings.json"))),
            .fallback = "claude-sonnet-5.5",
            .hint = "\"model\" in ~/.copilot/settings.json, or COPILOT_MODEL",
        },
        .treatments = TREATMENTS(
            {MW_WORDS("claude-*"), .search_tokens = 215,
             SCHEMAS(BOUNDS " $schema default examples")},
            {MW_WORDS("gpt-5-4*", "gpt-5-5*", "gpt-5-6*", "gpt-6*"), .applies = uses_responses_api,
             SCHEMAS(BOUNDS)},
            {MW_WORDS("*"), .never_defers = true, SCHEMAS(BOUNDS)}),
        .loaded = {.instructed = ""},
        .deferred = {
            .server = "$SERVER MCP server. " TOOL_LIST,
            .instructed = "$SERVER MCP server - $INSTRUCTIONS. " TOOL_LIST,
            .mention = "- $BARE\n", .first_line_only = true, .instruction_limit = 157,
            .own_tokens[MW_FOR_ANY_SERVER] = 115,
        },
        .defers = defers,
        .strictness = MW_LIKE_TYPESCRIPT_SDK,
    },
    .results = {
        .shows_text = true, .shows_structured = true, .excess = MW_EXCESS_TO_FILE, .bytes = 20480,
        .bytes_variable = "COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES", .notice_tokens = 230,
    },
    .plugins = PATHS(
        {MW_WORDS(IN_USER("")),
         MW_WORDS("installed-plugins/*/*", LISTED("config.json", "installedPlugins/*/cache_path"))}),
    .permissions = {
        .places = PLACES(
            {MW_WORDS(IN_USER("")), MW_WORDS("permissions-config.json"),
             SELECT({"locations/*/tool_approvals/*/toolName", MW_NAMES_TOOL, "serverName"})},
            {OWN_SETTINGS, RULES}, {MANAGED_SETTINGS, RULES}, {CACHED_SETTINGS, SCRIPTS},
            {MW_WORDS(".claude"), MW_WORDS("settings.json", "settings.local.json"), SELECT(HOOKS)},
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER, ".claude"), MW_WORDS("agents/**/*.md"), AGENTS},
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER), MW_WORDS("extensions/*/extension.*js"), SCRIPTS},
            {PLUGINS,
             MW_WORDS("hooks.json", "hooks/hooks.json", "com.github.copilot/hooks/hooks.json",
                      HOOKS_OF("plugin.json"), HOOKS_OF(".*plugin/plugin.json"),
                      HOOKS_OF(".github/plugin/plugin.json")), HOOK_FILES},
            {PLUGINS,
             MW_WORDS("agents/**/*.md", "com.github.copilot/agents/**/*.md",
                      LISTED("plugin.json", "agents") "**/*.md"), AGENTS}),
        .agents = MW_WORDS(IN_USER("/agents"), PROJECT_FOLDER "/agents"),
        .command_lists = PATHS({MANAGED_SETTINGS}, {CACHED_SETTINGS}, {OWN_SETTINGS}),
        .command_list_mark = "serverCommand",
    },
    .switches = {.servers = {"disabledMcpServers", .user_file = MW_WORDS(IN_USER("/settings.json"))}},
    .instructions = {
        .project = MW_WORDS(PROJECT_FOLDER "/copilot-instructions.md"),
        .on_demand = MW_WORDS(IN_USER("/skills"), PROJECT_FOLDER "/skills", PROJECT_FOLDER "/instructions"),
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_COPILOT_CLI,
        .places = TRANSCRIPTS({MW_WORDS(IN_USER("/session-state")),
                               .pattern = "*/events.jsonl*"}),
    },
};
/* clang-format on */
