/* What we know of VS Code. */
#include "clients/config/plugins.h"
#include "clients/notation.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define STABLE_FOLDER "@/Code/User"
#define INSIDERS_FOLDER "@/Code - Insiders/User"
#define IN_USER(path) STABLE_FOLDER path, INSIDERS_FOLDER path
#define PROJECT_FOLDER ".vscode"

/* On Windows, file:///c%3A/work is on a drive, and file://server/share is on a share. */
static const char *path_of_uri(mw_arena *arena, mw_str uri)
{
    mw_str rest = mw_str_skip(uri, strlen("file://"));
    if (MW_WINDOWS_PATHS)
        rest = mw_starts_with(rest, "/") ? mw_str_skip(rest, 1) : mw_str_skip(uri, strlen("file:"));
    mw_auto(mw_buf) path = {0};
    mw_buf_add_percent_decoded(&path, rest);
    return mw_buf_keep(arena, &path).ptr;
}

/* VS Code records the profile with which each folder was opened last. */
static const char *profile_in_use(mcpw_config *config, const mw_node *state)
{
    mw_each_child(folder, mw_get_path(state, "profileAssociations.workspaces"))
        if (mw_starts_with(folder->key, "file://") &&
            mw_folder_is(config, path_of_uri(&config->arena, folder->key), config->root))
            return mw_string(folder);
    return NULL;
}

static void add_profile(mcpw_config *config, const char *user, const mw_node *state,
                        const char *location, bool is_in_use)
{
    mw_arena *arena = &config->arena;
    const mw_node *record = NULL;
    mw_each_child(item, mw_get(state, "userDataProfiles"))
        if (mw_equal(mw_string(mw_get(item, "location")), location))
            record = item;
    if (mw_is_true(mw_get_path(record, "useDefaultFlags.mcp")))
        return;
    const char *name = mw_string(mw_get(record, "name"));
    const char *path = mw_format(arena, "%s/profiles/%s/mcp.json", user, location);
    if (is_in_use)
        mw_add_profile(config, &mw_vscode_client.config, path, NULL,
                       mw_path_resolve(arena, user, "mcp.json"));
    else
        mw_add_profile(
            config, &mw_vscode_client.config, path,
            mw_format(arena, "VS Code loads it only in the profile \"%s\"", name ? name : location),
            NULL);
}

static void find_profiles(mcpw_config *config, mw_finder *finder)
{
    mw_arena *arena = &config->arena;
    mw_strings folders = mw_find_folders(finder, MW_WORDS(IN_USER("/profiles")));
    mw_each(folder, &folders) {
        const char *user = mw_cstr(mw_path_parent(arena, *folder)).ptr;
        const mw_node *state =
            mw_finder_parse(finder, mw_path_resolve(arena, user, "globalStorage/storage.json"));
        const char *in_use = profile_in_use(config, state);
        mw_strings locations = mw_folder_list(arena, *folder);
        mw_each(location, &locations)
            add_profile(config, user, state, *location, mw_equal(*location, in_use));
    }
}

/* clang-format off */
#define SHARED_RULES \
    JSONC, .bom = MW_ACCEPTS, \
    KEY(TYPE, "type"), COMMAND_KEYS, URL_KEYS, \
    .other_keys = MW_WORDS("dev", "sandboxEnabled", "oauth", "gallery", "version"), \
    .other_schemes = MW_WORDS("unix://", "pipe://"), .scalars = MW_ACCEPTS, \
    .names_ignore_case = true, .tilde = MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(CWD), \
    .appends_path = true, .start = MW_START_WORKSPACE

#define SETTINGS_FOLDERS MW_WORDS(IN_USER(""), PROJECT_FOLDER)
/* The paths that a setting lists, in any profile, with a glob after each. */
#define IN_SETTING(key, glob) LISTED_FOR_PROJECT("settings.json", key) glob, \
    LISTED_FOR_PROJECT("profiles/*/settings.json", key) glob
#define CHATS(user) \
    {MW_WORDS(user "/workspaceStorage"), "*/chatSessions/*", .within = "chatSessions"}, \
    {MW_WORDS(user "/globalStorage/emptyWindowChatSessions"), .pattern = "*"}
#define APPROVALS "chat.tools.eligibleForAutoApproval"
#define AGENTS SELECT(HOOKS, AT("tools", LOOSELY))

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
        .sites = SITES(
            {USER("$COPILOT_HOME/mcp-config.json", "~/.copilot/mcp-config.json"),
             .kind = MW_SITE_BORROWED, .read_as = &borrowing},
            {USER(INSIDERS_FOLDER "/mcp.json")},
            {USER(STABLE_FOLDER "/mcp.json")},
            {PROJECT(".mcp.json"), .kind = MW_SITE_BORROWED, .read_as = &borrowing},
            {PROJECT(PROJECT_FOLDER "/mcp.json")}),
        .aliases = MW_WORDS("code*/user/profiles/*/mcp.json"),
        .lookalikes = MW_WORDS(".vscode/*", "code/mcp.json"),
        .find_profiles = find_profiles, .unseen_servers = "extensions' servers",
        .roots = MW_WORDS("servers"),
        KEY(ENV_FILE, "envFile"), KEY(CWD, "cwd"),
        .types = TYPES(STDIO("stdio"), HTTP_OR_SSE("http"), SSE("sse")),
        .forms = MW_FORM_ENV | MW_FORM_WORKSPACE | MW_FORM_EDITOR | MW_FORM_INPUT | MW_FORM_SETTING,
        .expanded = ALL_VALUES, .emptied = ALL_VALUES,
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/mcp.json",
    },
    .editor_settings = PATHS(EDITOR("Code"), EDITOR("Code - Insiders")),
    .model_view = {
        .prefix = "mcp_", .separator = "_", .symbols = "_-", .replacement = '_',
        .server_length = 13, .name_limit = 64, .overflow = MW_OVERFLOW_CUT, .tool_limit = 128,
        .strictness = MW_REFUSES_UNTYPED_ARRAYS,
    },
    .plugins = PATHS({SETTINGS_FOLDERS, MW_WORDS(IN_SETTING("chat.pluginLocations", ""))}),
    .permissions = {
        .places = PLACES(
            {SETTINGS_FOLDERS, MW_WORDS("settings.json", "profiles/*/settings.json"),
             SELECT(AT(APPROVALS, LOOSELY))},
            {MW_WORDS("."), MW_WORDS("*.code-workspace"), SELECT(AT("settings/" APPROVALS, LOOSELY))},
            {MW_WORDS(".github", "~/.copilot"), MW_WORDS("hooks/*.json"), SELECT(HOOKS)},
            {MW_WORDS(".claude", "~/.claude"), MW_WORDS("settings.json", "settings.local.json"),
             SELECT(HOOKS)},
            {SETTINGS_FOLDERS, MW_WORDS(IN_SETTING("chat.hookFilesLocations", "*.json")),
             SELECT(HOOKS)},
            {MW_WORDS(".github"), MW_WORDS("agents/*.md", "prompts/*.md"), AGENTS},
            {SETTINGS_FOLDERS,
             MW_WORDS("prompts/*.md", "profiles/*/prompts/*.md",
                      IN_SETTING("chat.agentFilesLocations", "*.md")), AGENTS},
            {PLUGINS,
             MW_WORDS("hooks.json", "hooks/hooks.json", HOOKS_OF("plugin.json"),
                      HOOKS_OF(".*plugin/plugin.json"), "agents/*.md"), AGENTS}),
        .agents = MW_WORDS(".github/agents"),
        .command_lists = PATHS(
            {MW_WORDS("/etc/github-copilot", "/Library/Application Support/GitHubCopilot",
                      "$ProgramFiles/GitHubCopilot"), MW_WORDS("managed-settings.json")}),
        .command_list_mark = "serverCommand",
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_VSCODE,
        .places = TRANSCRIPTS(CHATS("@/Code/User"), CHATS("@/Code - Insiders/User")),
        .hides_prompts = true, .is_second_hand = true,
    },
};
/* clang-format on */
