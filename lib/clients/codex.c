/* What we know of Codex. */
#include "clients/config/plugins.h"
#include "clients/notation.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define IN_USER(path) "$CODEX_HOME" path, "~/.codex" path
#define PROJECT_FOLDER ".codex"
#define PROFILE_ENDING ".config.toml"
#define LINUX_FOLDER "/etc/codex"
#define MACOS_FOLDER LINUX_FOLDER
#define WINDOWS_FOLDER "$ProgramData/OpenAI/Codex"
/* It holds what an administrator set in the cloud, as TOML within strings. */
#define CLOUD_CACHE "cloud-config-bundle-cache.json"

/* A project's file counts once the user trusts its folder, or else its repository. */
static const char *trust_level(mcpw_config *config, const mw_dialect *dialect, const char *folder)
{
    const char *level = NULL;
    mw_each(file, &config->files) {
        const mw_node *projects = mw_get((*file)->doc.root, "projects");
        if ((*file)->dialect != dialect || (*file)->project || !mw_is(projects, MW_OBJECT))
            continue;
        mw_each_child(project, projects) {
            const char *recorded = mw_string(mw_get(project, "trust_level"));
            if (recorded && mw_folder_is(config, project->key.ptr, folder))
                return recorded;
            if (recorded && mw_folder_is(config, project->key.ptr, config->root))
                level = recorded;
        }
    }
    return level;
}

static void review(mcpw_config *config, const mw_dialect *dialect)
{
    const mw_config_file *judged = NULL;
    const char *level = NULL;
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect || !entry->file->project || !config->discovered)
            continue;
        if (entry->file != judged)
            level = trust_level(config, dialect, entry->file->project);
        judged = entry->file;
        entry->approval =
            mw_equal(level, "trusted") ? MW_APPROVAL_GIVEN : MW_APPROVAL_FOLDER_UNTRUSTED;
        entry->approval_hint = "trust this folder in Codex";
        if (mw_equal(level, "untrusted")) {
            entry->approval = MW_APPROVAL_REJECTED;
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, entry->approval_hint,
                          "Codex ignores this project's file: its trust_level is \"untrusted\"");
        }
    }
}

static mw_strings profile_files(mw_arena *arena, const mcpw_context *ctx)
{
    const char *folder = mw_first_path(arena, ctx, MW_WORDS(IN_USER("")), NULL);
    mw_strings files = {0};
    mw_strings names = folder ? mw_folder_list(arena, folder) : files;
    mw_each(name, &names)
        if (mw_ends_with(mw_cstr(*name), PROFILE_ENDING))
            mw_push(arena, &files, mw_path_resolve(arena, folder, *name));
    return files;
}

static void find_profiles(mcpw_config *config, mw_finder *finder)
{
    mw_strings files = profile_files(finder->scratch, config->ctx);
    mw_each(path, &files) {
        const char *name = mw_path_name(*path);
        mw_add_profile(config, &mw_codex_client.config, *path,
                       mw_format(&config->arena, "Codex loads it only with --profile %.*s",
                                 (int)(strlen(name) - strlen(PROFILE_ENDING)), name),
                       NULL);
    }
}

/* The files of profiles, and of all projects that the user's file knows. */
static mw_strings other_layers(mw_arena *arena, const mcpw_context *ctx, const mw_config_file *own)
{
    mw_strings files = profile_files(arena, ctx);
    mw_each_child(project, mw_get(own->doc.root, "projects"))
        if (project->key.ptr)
            mw_push(arena, &files,
                    mw_path_resolve(arena, project->key.ptr, PROJECT_FOLDER "/config.toml"));
    return files;
}

static bool defers(const mcpw_context *ctx, const mw_entry *entry, mw_client_load load)
{
    (void)ctx, (void)load;
    return !mw_has_string(mw_entry_get(entry, "omit_tools_from").node, MW_STR("deferred"));
}

/* clang-format off */
#define APPROVAL_MODES ONE_OF("auto", "prompt", "writes", "approve")
#define SETTING(key) CHOICES(IN_FILE(key, LINUX_FOLDER "/managed_config.toml"), \
    IN_FILE(key, PROJECT_FOLDER "/config.toml"), IN_FILE(key, IN_USER("/config.toml")), \
    IN_FILE(key, IN_SYSTEM("/config.toml")))
#define SCHEMAS .schemas = { \
    .kept = "$ref type description enum const items minItems properties required " \
            "additionalProperties anyOf oneOf allOf $defs definitions", \
    .completes = true, .drops_unused_definitions = true, \
    .byte_limit = 5000, .byte_limit_key = "tool_input_schema_max_bytes"}
#define RESOURCE_TOOL_TOKENS 365
#define NAMESPACE(description) \
    "{\"type\":\"namespace\",\"name\":\"mcp__$LABEL\",\"description\":" description ",\"tools\":[]},"

const mw_ai_client mw_codex_client = {
    .id = "codex", .title = "Codex",
    .initialize_name = "codex-mcp-client",
    .config = {
        .client = &mw_codex_client,
        .plugin_format = &mw_codex_plugins, .unseen_servers = "ChatGPT apps",
        .sites = SITES(
            SYSTEM_SITES("/config.toml", MW_SITE_SERVERS),
            {USER(IN_USER("/config.toml"))},
            {PROJECT(PROJECT_FOLDER "/config.toml"), .reach = MW_REACH_REPOSITORY},
            {SYSTEM_ON(LINUX, LINUX_FOLDER "/managed_config.toml")},
            {SYSTEM_ON(MACOS, MACOS_FOLDER "/managed_config.toml")}),
        .aliases = MW_WORDS(PROJECT_FOLDER "/*.config.toml"),
        .toml = true, .general_file = true,
        .roots = MW_WORDS("mcp_servers"),
        COMMAND_KEYS, KEY(ENV_NAMES, "env_vars"), KEY(CWD, "cwd"),
        KEY(URL, "url"), KEY(HEADERS, "http_headers"), KEY(HEADER_NAMES, "env_http_headers"),
        KEY(TOKEN_NAME, "bearer_token_env_var"), KEY(ENABLED, "enabled"),
        KEY(ALLOW_TOOLS, "enabled_tools"), KEY(DENY_TOOLS, "disabled_tools"),
        .typed_keys = TYPED(
            {"env_vars.#", TAKES_EITHER(TEXT, MAP)}, {"env_vars.#.name", TAKES(TEXT)},
            STRINGS_IN("enabled_tools"), STRINGS_IN("disabled_tools"), STRINGS_IN("scopes"),
            {"startup_timeout_sec", TAKES(AMOUNT)}, {"startup_timeout_ms", TAKES(COUNT)},
            {"tool_timeout_sec", TAKES(AMOUNT)}, {"required", TAKES(BOOL)},
            {"startup_readiness", ONE_OF("connection", "catalog")},
            {"name", TAKES(TEXT)}, {"environment_id", TAKES(TEXT)},
            {"supports_parallel_tool_calls", TAKES(BOOL)},
            {"tool_input_schema_max_bytes", TAKES(POSITIVE)},
            {"omit_tools_from", TAKES(LIST)},
            {"omit_tools_from.#", ONE_OF("code_mode", "deferred", "direct")},
            {"default_tools_approval_mode", APPROVAL_MODES},
            {"tools", TAKES(MAP)}, {"tools.*", TAKES(MAP)}, {"tools.*.approval_mode", APPROVAL_MODES},
            {"tools.*.output_token_limit", TAKES(POSITIVE)},
            STRINGS_IN("http_headers_helper_env_vars"),
            {"http_headers_helper", TAKES(FILLED_TEXT), .remote = true},
            {"auth", ONE_OF("oauth", "chatgpt", "ema_auth"), .remote = true},
            {"oauth_resource", TAKES(TEXT), .remote = true}, {"oauth", TAKES(MAP), .remote = true},
            {"oauth.client_id", TAKES(TEXT)}, {"oauth.callback_port", TAKES(COUNT)}),
        .ignored_keys = MW_WORDS("disabled", "type", "headers"),
        .refused_keys = MW_WORDS("bearer_token"),
        .refused_hint = "put the token in a variable, and name that in \"bearer_token_env_var\"",
        .bare_url = MCPW_TRANSPORT_HTTP,
        .bom = MW_ACCEPTS, .scalars = MW_REFUSES, .unmixed = true, .drops_file = true,
        .name_symbols = "-_:@/.", .deep_merge = true,
        .sign_in = {.resource_key = "oauth_resource"},
        .inherit = MW_INHERIT_LOCALE,
        .review = review,
        .find_profiles = find_profiles, .other_layers = other_layers,
        .timeouts = TIMEOUTS({"startup_timeout_ms", MW_MILLISECONDS},
                             {"startup_timeout_sec", MW_SECONDS}, {"tool_timeout_sec", MW_SECONDS}),
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/config.toml",
    },
    .model_view = {
        .prefix = "mcp__", .separator = "__", .symbols = "_", .replacement = '_',
        .model = {
            .name = SETTING("model"), .window = SETTING("model_context_window"),
            .fallback = "gpt-6.3-astra", .hint = "\"model\" in ~/.codex/config.toml",
        },
        .deferral = MW_DEFER_WHOLLY, .defers = defers,
        /* Later models call tools from JavaScript, and get no tools for resources. */
        .treatments = TREATMENTS(
            {MW_WORDS("gpt-5-6-*", "gpt-6-*", "gpt-daybreak-*"), SCHEMAS},
            {MW_WORDS("gpt-5-5*"), SCHEMAS, .search_tokens = RESOURCE_TOOL_TOKENS},
            {MW_WORDS("*"), SCHEMAS, .never_defers = true}),
        .definition = "{\"type\":\"function\",\"name\":\"$BARE\",\"description\":$DESCRIPTION,"
                      "\"strict\":false,\"parameters\":$SCHEMA},",
        .loaded = {
            .server = NAMESPACE("\"Tools in the mcp__$LABEL namespace.\""),
            .instructed = NAMESPACE("$QUOTED"),
            .own_tokens[MW_FOR_ANY_SERVER] = RESOURCE_TOOL_TOKENS,
        },
        .deferred = {
            .server = "- mcp__$LABEL\n", .instructed = "- mcp__$LABEL: $INSTRUCTIONS\n",
            .first_line_only = true, .instruction_limit = 247,
        },
        .hides_app_tools = true,
        .strictness = MW_REFUSES_LONG_NAMES,
    },
    /* Its own models get 40,000 bytes, but a server is not told which model is in use. */
    .results = {.shows_structured = true, .excess = MW_EXCESS_CUT, .bytes = 12000},
    .plugins = PATHS({MW_WORDS(IN_USER("/plugins")), MW_WORDS("cache/*/*/*")}),
    .permissions = {
        .places = PLACES(
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER, IN_SYSTEM("")),
             MW_WORDS("hooks.json", "*.toml", "agents/**/*.toml",
                      /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma) */
                      LISTED("config.toml", "agents/*/config_file")),
             SELECT(HOOKS, AT("mcp_servers/@/tools", TOOL), AT("mcp_servers/@/enabled_tools", TOOL),
                    AT("mcp_servers/@/disabled_tools", TOOL))},
            {PLUGINS,
             MW_WORDS("hooks/hooks.json", HOOKS_OF("plugin.json"), HOOKS_OF(".*-plugin/plugin.json")),
             HOOK_FILES},
            {MW_WORDS(IN_USER("")), MW_WORDS(CLOUD_CACHE), SCRIPTS}),
        .command_lists = PATHS({MW_WORDS(IN_SYSTEM("")), MW_WORDS("requirements.toml")},
                               {MW_WORDS(IN_USER("")), MW_WORDS(CLOUD_CACHE)}),
        .command_list_mark = "mcp_servers",
        .machine_key = "environment_id",
    },
    .instructions = {
        .project = MW_WORDS("AGENTS.md"), .user = MW_WORDS(IN_USER("/AGENTS.md")),
        .on_demand = MW_WORDS(IN_USER("/skills"), PROJECT_FOLDER "/skills", IN_USER("/prompts")),
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_CODEX,
        .places = TRANSCRIPTS({MW_WORDS(IN_USER("/sessions")), .pattern = "*"},
                              {MW_WORDS(IN_USER("/archived_sessions")), .pattern = "*"}),
        .file_name = "rollout-*",
        .own_server = "codex",
        .refusals = MW_WORDS("MCP tool call cancelled", "MCP tool call blocked",
                             "user rejected MCP tool call", "user cancelled MCP tool call"),
    },
};
/* clang-format on */
