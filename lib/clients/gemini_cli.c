/* What we know of Gemini CLI. */
#include "clients/config/plugins.h"
#include "clients/notation.h"
#include "core/os/path.h"

#define IN_USER(path) "$GEMINI_CLI_HOME/.gemini" path, "~/.gemini" path
#define PROJECT_FOLDER ".gemini"
#define LINUX_FOLDER "/etc/gemini-cli"
#define MACOS_FOLDER "/Library/Application Support/GeminiCli"
#define WINDOWS_FOLDER "$ProgramData/gemini-cli"
#define SYSTEM_SETTINGS "$GEMINI_CLI_SYSTEM_SETTINGS_PATH"
#define SYSTEM_DEFAULTS "$GEMINI_CLI_SYSTEM_DEFAULTS_PATH"

/* Trust in a folder covers every server. The rule for the nearest folder decides. */
static mw_approval folder_trust(mcpw_config *config)
{
    const mw_node *rules = mw_read_state(config, MW_WORDS(IN_USER("/trustedFolders.json")));
    if (!mw_is(rules, MW_OBJECT))
        return MW_APPROVAL_UNKNOWN;
    const mw_node *best = NULL;
    mw_each_child(rule, rules) {
        const char *folder = mw_equal(mw_string(rule), "TRUST_PARENT")
                                 ? mw_path_parent(&config->arena, rule->key.ptr)
                                 : rule->key.ptr;
        if (mw_folder_holds(config, folder, config->ctx->directory) &&
            (!best || rule->key.len > best->key.len))
            best = rule;
    }
    if (!best)
        return MW_APPROVAL_FOLDER_UNTRUSTED;
    return mw_equal(mw_string(best), "DO_NOT_TRUST") ? MW_APPROVAL_REJECTED : MW_APPROVAL_GIVEN;
}

static bool is_switched_off(const mw_node *switches, const char *name)
{
    if (mw_is(switches, MW_OBJECT))
        mw_each_child(server, switches)
            if (mw_str_equal_nocase(server->key, mw_cstr(name)))
                return mw_is_false(mw_get(server, "enabled"));
    return false;
}

static void apply_lists(mcpw_config *config, mw_entry *entry, const mw_config_file *file)
{
    const char *name = entry->base.name;
    const mw_node *allowed = mw_get_path(file->doc.root, "mcp.allowed");
    const char *problem = NULL;
    if (mw_first(allowed) && !mw_has_string(allowed, mw_cstr(name)))
        problem = "missing from mcp.allowed";
    if (mw_has_string(mw_get_path(file->doc.root, "mcp.excluded"), mw_cstr(name)))
        problem = "listed in mcp.excluded";
    if (problem)
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, NULL, "it is %s in %s", problem,
                      mw_short_path(config, file->source.path));
}

static void review(mcpw_config *config, const mw_dialect *dialect)
{
    const mw_node *switches =
        mw_read_state(config, MW_WORDS(IN_USER("/mcp-server-enablement.json")));
    mw_approval trust = folder_trust(config);
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect)
            continue;
        entry->approval = trust;
        entry->approval_hint = "trust this folder with /permissions in Gemini CLI";
        if (trust == MW_APPROVAL_REJECTED)
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, entry->approval_hint,
                          "Gemini CLI starts no server in a folder marked DO_NOT_TRUST");
        if (is_switched_off(switches, entry->base.name))
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, "run `gemini mcp enable NAME`",
                          "it is switched off in mcp-server-enablement.json");
        mw_each(file, &config->files)
            if (mw_files_apply_together(*file, entry->file))
                apply_lists(config, entry, *file);
    }
}

/* clang-format off */
/* Every schema gains this property. Our description stands for the real one, and weighs as much. */
#define WAIT_PROPERTY "\"wait_for_previous\":{\"type\":\"boolean\",\"description\":\"Whether " \
    "this call has to wait until the calls that came before it in the same turn have ended. " \
    "Without it they all run side by side. Give true if this call needs the results of the others.\"}"
#define MOVABLE_SYSTEM_SITES(variable, path) {SYSTEM_ON(LINUX, variable, LINUX_FOLDER path)}, \
    {SYSTEM_ON(MACOS, variable, MACOS_FOLDER path)}, \
    {SYSTEM_ON(WINDOWS, variable, WINDOWS_FOLDER path)}
#define FOLDERS MW_WORDS(IN_USER(""), PROJECT_FOLDER, IN_SYSTEM(""))
#define SETTINGS SELECT(HOOKS, AT("tools/allowed", EITHER), AT("tools/exclude", EITHER), \
    AT("tools/confirmationRequired", EITHER), AT("allowedTools", EITHER), \
    AT("excludeTools", EITHER), AT("tools/core", EITHER))
#define POLICIES_IN(settings) LISTED_FOR_PROJECT(settings, "policyPaths") "*.toml", \
    LISTED_FOR_PROJECT(settings, "adminPolicyPaths") "*.toml"
#define POLICIES SELECT({"*/*/toolName", MW_NAMES_EITHER, "mcpName"}, \
    {"rule/*/toolAnnotations", MW_NAMES_CONDITION, "mcpName"}, \
    {"rule/*/argsPattern", MW_NAMES_CONDITION, "mcpName"}, \
    {"safety_checker/*/checker", MW_NAMES_CONDITION, "mcpName"})
#define AGENTS MW_WORDS("agents/**/*.md"), SELECT(AT("", HEADER), AT("tools", QUALIFIED))

const mw_ai_client mw_gemini_cli_client = {
    .id = "gemini-cli", .title = "Gemini CLI",
    .initialize_name = "gemini-cli-mcp-client", .session_variables = MW_WORDS("GEMINI_CLI_*"),
    .config = {
        .client = &mw_gemini_cli_client,
        .plugin_format = &mw_gemini_cli_plugins,
        .sites = SITES(
            MOVABLE_SYSTEM_SITES(SYSTEM_DEFAULTS, "/system-defaults.json"),
            {USER(IN_USER("/settings.json"))},
            {PROJECT(PROJECT_FOLDER "/settings.json"), .reach = MW_REACH_HERE},
            MOVABLE_SYSTEM_SITES(SYSTEM_SETTINGS, "/settings.json")),
        .general_file = true, .bom = MW_REFUSES, .comments = MW_ACCEPTS, .trailing_commas = MW_REFUSES,
        .roots = MW_WORDS("mcpServers"),
        KEY(TYPE, "type"), COMMAND_KEYS, KEY(CWD, "cwd"),
        KEY(URL, "httpUrl", "url"), KEY(HEADERS, "headers"),
        KEY(ALLOW_TOOLS, "includeTools"), KEY(DENY_TOOLS, "excludeTools"),
        /* It complains of settings that break its schema, and then uses them all the same. */
        .typed_keys = TYPED(
            {"type", TAKES(TEXT), .tolerated = true}, {"timeout", TAKES(NUMBER), .tolerated = true},
            {"trust", TAKES(BOOL), .tolerated = true}, {"oauth", TAKES(MAP), .tolerated = true},
            {"description", TAKES(TEXT), .tolerated = true},
            {"authProviderType", .tolerated = true,
             ONE_OF("dynamic_discovery", "google_credentials", "service_account_impersonation")},
            {"targetAudience", TAKES(TEXT), .tolerated = true},
            {"targetServiceAccount", TAKES(TEXT), .tolerated = true}),
        .ignored_keys = MW_WORDS("disabled"),
        .types = TYPES(STDIO("stdio"), HTTP("http"), SSE("sse")), .http_key = "httpUrl",
        .scalars = MW_REFUSES, .null_is_absent = true, .one_sided = true, .lenient = true,
        .unwise_symbols = "_",
        .sign_in = {.redirect = "http://localhost/oauth/callback",
                    .redirect_key = "oauth.redirectUri", .issuer_key = "oauth.issuer"},
        .forms = MW_FORM_BARE | MW_FORM_BRACED, .expanded = ALL_VALUES, .emptied = MW_IN(ENV),
        .default_if_empty = true, .env_files = MW_WORDS(PROJECT_FOLDER "/.env", ".env"),
        .inherit = MW_INHERIT_PUBLIC, .extra_env = MW_WORDS("GEMINI_CLI=1"),
        .review = review,
        .timeouts = TIMEOUTS({"timeout", MW_MILLISECONDS}),
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/settings.json",
    },
    .model_view = {
        .prefix = "mcp_", .separator = "_", .symbols = "_-.:", .replacement = '_', .name_limit = 63,
        .overflow = MW_OVERFLOW_ELIDED, .added_argument = "wait_for_previous",
        .model = {
            .name = CHOICES(IN_VARIABLE("GEMINI_MODEL"),
                            IN_FILE("model.name", SYSTEM_SETTINGS, IN_SYSTEM("/settings.json")),
                            IN_FILE("model.name", PROJECT_FOLDER "/settings.json"),
                            IN_FILE("model.name", IN_USER("/settings.json"))),
            .fallback = "gemini-2.5-pro",
            .hint = "\"model.name\" in ~/.gemini/settings.json, or GEMINI_MODEL",
        },
        .definition = MW_GEMINI_TOOL,
        .treatments = TREATMENTS({MW_WORDS("*"), .schemas.added_property = WAIT_PROPERTY}),
        .loaded = {
            .instructed = "The following are instructions provided by the tool server '$SERVER':\n"
                          "---[start of server instructions]---\n$INSTRUCTIONS\n"
                          "---[end of server instructions]---\n\n",
            .own_tokens = {[MW_FOR_INSTRUCTIONS] = 16, [MW_FOR_LISTED_RESOURCES] = 220},
        },
        .tool_limit = 512,
        .strictness = MW_LIKE_TYPESCRIPT_SDK | MW_LIKE_GEMINI_API,
    },
    .results = {.shows_text = true, .excess = MW_EXCESS_CUT, .characters = 40000},
    .plugins = PATHS(
        {MW_WORDS(IN_USER("/extensions"), PROJECT_FOLDER "/extensions"),
         MW_WORDS("*", LISTED("*/.gemini-extension-install.json", "source"))}),
    .permissions = {
        .places = PLACES(
            {FOLDERS, MW_WORDS("settings.json", "system-defaults.json"), SETTINGS},
            {MW_WORDS(SYSTEM_SETTINGS, SYSTEM_DEFAULTS), MW_WORDS(""), SETTINGS},
            {PLUGINS, MW_WORDS("hooks/hooks.json", "gemini-extension.json"), SETTINGS},
            {FOLDERS,
             MW_WORDS("policies/*.toml", POLICIES_IN("settings.json"),
                      POLICIES_IN("system-defaults.json")), POLICIES},
            {MW_WORDS(SYSTEM_SETTINGS, SYSTEM_DEFAULTS), MW_WORDS(POLICIES_IN("")), POLICIES},
            {PLUGINS, MW_WORDS("policies/*.toml"), POLICIES},
            {FOLDERS, AGENTS}, {PLUGINS, AGENTS}),
        .agents = MW_WORDS(IN_USER("/agents"), PROJECT_FOLDER "/agents"),
    },
    .switches = {.servers = {"mcp.excluded", .beside_servers = true}},
    .instructions = {
        .project = MW_WORDS("GEMINI.md"), .user = MW_WORDS(IN_USER("/GEMINI.md")),
        .on_demand = MW_WORDS(IN_USER("/skills"), PROJECT_FOLDER "/skills"),
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_GEMINI_CLI,
        .places = TRANSCRIPTS({MW_WORDS(IN_USER("/tmp")), .pattern = "*/chats/*"}),
        .hides_prompts = true,
        .refusals = MW_WORDS("Tool execution blocked", "denied by policy"),
        .bookkeeping = "sessionId $set $rewindTo info warning error",
    },
};
/* clang-format on */
