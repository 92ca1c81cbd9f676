/* What we know of Claude Code. */
#include "clients/config/plugins.h"
#include "clients/notation.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define IN_USER(path) "$CLAUDE_CONFIG_DIR" path, "~/.claude" path
#define USER_FILE "$CLAUDE_CONFIG_DIR/.claude.json", "~/.claude.json"
#define PROJECT_FOLDER ".claude"
#define LINUX_FOLDER "/etc/claude-code"
#define MACOS_FOLDER "/Library/Application Support/ClaudeCode"
#define WINDOWS_FOLDER "$ProgramFiles/ClaudeCode"
#define MANIFEST ".claude-plugin/plugin.json"
#define MARKETPLACE ".claude-plugin/marketplace.json"

/* The user's file holds servers for each project, and settings approve or deny servers. */

/* On Windows it looks under C:/work, or c:/work when VS Code starts it, but never C:\work. */
static bool is_current(mcpw_config *config, const mw_node *project)
{
    if (MW_WINDOWS_PATHS && mw_find(project->key, MW_STR("\\")))
        return false;
    return mw_folder_is(config, project->key.ptr, config->root);
}

static const mw_node *projects_of(const mw_config_file *file)
{
    const mw_node *projects = mw_get(file->doc.root, "projects");
    return file->scope == MCPW_SCOPE_USER && mw_is(projects, MW_OBJECT) ? projects : NULL;
}

static void apply_switch(mcpw_config *config, mw_entry *entry, const mw_node *project)
{
    if (entry && mw_has_string(mw_get(project, "disabledMcpServers"), mw_cstr(entry->base.name)))
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, "switch it on with /mcp in Claude Code",
                      "it is listed in disabledMcpServers for this project");
}

static void collect(mcpw_config *config, mw_config_file *file)
{
    mw_each_child(project, projects_of(file)) {
        const mw_node *servers = mw_get(project, "mcpServers");
        if (!mw_is(servers, MW_OBJECT) || servers->count == 0)
            continue;
        bool current = is_current(config, project);
        if (!current && !file->named)
            continue;
        mw_entry model = mw_entry_model(config, file, file->dialect);
        model.base.scope = MCPW_SCOPE_LOCAL;
        model.base.project = project->key.ptr;
        model.workspace = current ? config->root : project->key.ptr;
        model.rank = SIZE_MAX;
        mw_each_child(node, servers)
            apply_switch(config, mw_add_entry(config, &model, node), project);
    }
}

typedef struct policy {
    mw_list(const mw_config_file *) settings;
    const mw_node *projects;
    const mw_node *current; /* the user's record of this project */
    const mw_config_file *managed;
    mw_tool_rules rules;
    mw_map envs; /* from the path of settings to their "env" */
} policy;

static void add_deny_rules(mw_arena *arena, mw_tool_rules *rules, const mw_node *settings)
{
    mw_each_child(item, mw_get_path(settings, "permissions.deny")) {
        mw_str rule = mw_string_bytes(item);
        if (!mw_starts_with(rule, "mcp__"))
            continue;
        bool names_tool = mw_find(mw_str_skip(rule, strlen("mcp__")), MW_STR("__")) != NULL;
        const char *pattern =
            names_tool || mw_ends_with(rule, "*") ? rule.ptr : mw_format(arena, "%s__*", rule.ptr);
        mw_push(arena, rules, (mw_tool_rule){pattern, false});
    }
}

static policy read_policy(mcpw_config *config, const mw_dialect *dialect)
{
    policy self = {0};
    mw_each(item, &config->files) {
        const mw_config_file *file = *item;
        if (file->dialect != dialect || !file->site || !file->doc.root)
            continue;
        if (file->site->kind == MW_SITE_SETTINGS) {
            mw_push(&config->arena, &self.settings, file);
            add_deny_rules(&config->arena, &self.rules, file->doc.root);
        } else if (file->scope == MCPW_SCOPE_SYSTEM) {
            self.managed = file;
        } else if (projects_of(file)) {
            self.projects = projects_of(file);
        }
    }
    mw_each_child(project, self.projects)
        if (is_current(config, project) &&
            !(self.current && mw_str_is(self.current->key, config->root)))
            self.current = project;
    return self;
}

static bool approves(const mw_node *settings, const char *name)
{
    return mw_is_true(mw_get(settings, "enableAllProjectMcpServers")) ||
           mw_has_string(mw_get(settings, "enabledMcpjsonServers"), mw_cstr(name));
}

static bool rejects(const mw_node *settings, const char *name)
{
    return mw_has_string(mw_get(settings, "disabledMcpjsonServers"), mw_cstr(name));
}

static mw_approval approval_of(const policy *self, const char *name)
{
    bool trusted = mw_is_true(mw_get(self->current, "hasTrustDialogAccepted"));
    bool approved = approves(self->current, name);
    bool rejected = rejects(self->current, name);
    mw_each(file, &self->settings) {
        /* A project cannot approve itself before its folder is trusted. */
        if (trusted || (*file)->scope != MCPW_SCOPE_PROJECT)
            approved |= approves((*file)->doc.root, name);
        rejected |= rejects((*file)->doc.root, name);
    }
    if (rejected)
        return MW_APPROVAL_REJECTED;
    return approved ? MW_APPROVAL_GIVEN : MW_APPROVAL_PENDING;
}

static bool is_denied(const policy *self, const char *name)
{
    mw_each(file, &self->settings)
        mw_each_child(rule, mw_get((*file)->doc.root, "deniedMcpServers"))
            if (mw_equal(mw_string(mw_get(rule, "serverName")), name))
                return true;
    return false;
}

/* A list that also allows by command or URL may allow any name. */
static bool is_left_off_allow_list(const policy *self, const char *name)
{
    bool has_list = false;
    mw_each(file, &self->settings) {
        const mw_node *rules = mw_get((*file)->doc.root, "allowedMcpServers");
        has_list |= mw_is(rules, MW_ARRAY) && (*file)->scope == MCPW_SCOPE_SYSTEM;
        mw_each_child(rule, rules)
            if (!mw_get(rule, "serverName") ||
                mw_equal(mw_string(mw_get(rule, "serverName")), name))
                return false;
    }
    return has_list;
}

static const mw_node *env_of(mcpw_config *config, policy *self, const char *path)
{
    static const mw_node nothing = {0};
    const mw_node *env = mw_map_get(&self->envs, mw_cstr(path));
    if (env)
        return env;
    const mw_node *root = NULL;
    if (mw_file_kind_of(path) == MW_FILE_REGULAR)
        config->arena.failed |= mw_json_load(&root, &config->arena, path,
                                             config->ctx->max_file_bytes, NULL) == MCPW_ERR_MEMORY;
    env = mw_get(root, "env") ? mw_get(root, "env") : &nothing;
    mw_map_put(&config->arena, &self->envs, mw_cstr(path), env);
    return env;
}

/* The settings are found anew, since for a named file they are not among the config's files. */
static void add_settings_envs(mcpw_config *config, policy *self, mw_entry *entry)
{
    for (const mw_site *site = entry->dialect->sites; site->paths; site++) {
        const char *project = site->scope == MCPW_SCOPE_PROJECT ? entry->workspace : NULL;
        const char *path =
            site->kind == MW_SITE_SETTINGS ? mw_site_path(config, site, project) : NULL;
        if (path)
            mw_push(&config->arena, &entry->settings_envs,
                    (mw_settings_env){path, env_of(config, self, path), project != NULL});
    }
}

static void review_entry(mcpw_config *config, policy *self, mw_entry *entry)
{
    mw_arena *arena = &config->arena;
    const char *name = entry->base.name;
    entry->tool_prefix = mw_format(arena, "mcp__%s__", mw_cleaned_tool_name(arena, name));
    entry->tool_rules = self->rules;
    add_settings_envs(config, self, entry);

    if (self->managed && entry->file != self->managed) {
        entry->approval = MW_APPROVAL_REJECTED;
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, NULL, "only the servers in %s are loaded",
                      self->managed->source.path);
    } else if (entry->base.scope == MCPW_SCOPE_PROJECT && config->discovered) {
        entry->approval = approval_of(self, name);
        entry->approval_hint = "approve it when Claude Code next starts in this folder";
        if (entry->approval == MW_APPROVAL_REJECTED)
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED,
                          "run `claude mcp reset-project-choices`",
                          "it is listed in disabledMcpjsonServers");
    }
    if (is_denied(self, name))
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, NULL, "it is listed in deniedMcpServers");
    if (is_left_off_allow_list(self, name))
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, NULL, "it is not in allowedMcpServers");
    if (config->discovered)
        apply_switch(config, entry, self->current);
}

static void review(mcpw_config *config, const mw_dialect *dialect)
{
    policy self = read_policy(config, dialect);
    mw_each(entry, &config->entries)
        if ((*entry)->dialect == dialect)
            review_entry(config, &self, *entry);
}

/* ENABLE_TOOL_SEARCH may be auto, or auto:N for another share of the window. */
static bool defers(const mcpw_context *ctx, const mw_entry *entry, mw_client_load load)
{
    enum {
        DEFAULT_PERCENT = 10
    };
    if (mw_is_true(mw_entry_get(entry, "alwaysLoad").node))
        return false;
    mw_str setting = mw_cstr(mw_variable_in_client(ctx, entry, "ENABLE_TOOL_SEARCH"));
    if (!mw_starts_with(setting, "auto"))
        return true;
    uint64_t percent = DEFAULT_PERCENT;
    mw_parse_u64(mw_str_skip(setting, strlen("auto:")), &percent);
    return load.tokens * 100 >= load.context_window * (int64_t)MW_MIN(percent, 100);
}

const mw_ai_client *const mw_most_copied_client = &mw_claude_code_client;

/* clang-format off */
#define INSTRUCTIONS .instructed = "$TOOLS## $SERVER\n$INSTRUCTIONS\n\n", \
    .instruction_limit = 4096, .own_tokens[MW_FOR_INSTRUCTIONS] = 24
#define PLUGIN_STORES MW_WORDS(IN_USER("/plugins"), IN_USER("/cowork_plugins"), \
    "$CLAUDE_CODE_PLUGIN_CACHE_DIR", "$CLAUDE_CODE_PLUGIN_SEED_DIR")
#define IF_PLUGIN "/.claude-plugin/.."
#define OWN_SETTINGS MW_WORDS(IN_USER(""), PROJECT_FOLDER), \
    MW_WORDS("settings.json", "settings.local.json", "remote-settings.json", "cowork_settings.json")
#define MANAGED_SETTINGS MW_WORDS(IN_SYSTEM(""), "$CLAUDE_CODE_MANAGED_SETTINGS_PATH"), \
    MW_WORDS("managed-settings.json", "managed-settings.d/*.json")
#define MOVED_SETTINGS MW_WORDS("$CLAUDE_CODE_REMOTE_SETTINGS_PATH"), MW_WORDS("")
/* We cannot parse a property list, so one that exists names all tools. */
#define DEVICE_SETTINGS MW_WORDS("/Library/Managed Preferences"), \
    MW_WORDS("com.anthropic.claudecode.plist", "*/com.anthropic.claudecode.plist")
#define RULES SELECT(HOOKS, AT("permissions/*", PREFIXED))
#define MARKDOWN "agents/**/*.md", "commands/**/*.md", "skills/*/SKILL.md"
#define FRONT_MATTER SELECT(AT("", HEADER), HOOKS)

const mw_ai_client mw_claude_code_client = {
    .id = "claude-code", .title = "Claude Code",
    .initialize_name = "claude-code",
    .session_variables = MW_WORDS("CLAUDE_CODE_*", "CLAUDE_PID=*"),
    .config = {
        .client = &mw_claude_code_client,
        .plugin_format = &mw_claude_code_plugins, .unseen_servers = "claude.ai connectors",
        .sites = SITES(
            {USER(USER_FILE)},
            {USER(IN_USER("/settings.json")), .kind = MW_SITE_SETTINGS},
            {PROJECT(".mcp.json"), .reach = MW_REACH_ANCESTORS},
            {PROJECT(PROJECT_FOLDER "/settings.json"), .kind = MW_SITE_SETTINGS},
            {PROJECT(PROJECT_FOLDER "/settings.local.json"), .kind = MW_SITE_SETTINGS},
            SYSTEM_SITES("/managed-settings.json", MW_SITE_SETTINGS),
            SYSTEM_SITES("/managed-mcp.json", MW_SITE_SERVERS)),
        .mistaken_sites = SITES(
            {USER(IN_USER("/mcp.json")), .kind = MW_SITE_MISTAKEN},
            {PROJECT(PROJECT_FOLDER "/mcp.json", PROJECT_FOLDER "/.mcp.json"), .kind = MW_SITE_MISTAKEN}),
        STRICT_JSON, .bom = MW_ACCEPTS,
        .roots = MW_WORDS("mcpServers"),
        KEY(TYPE, "type"), COMMAND_KEYS, URL_KEYS,
        .typed_keys = TYPED(
            {"timeout", TAKES(POSITIVE)}, {"alwaysLoad", TAKES(BOOL)},
            {"headersHelper", TAKES(TEXT), .remote = true}, {"oauth", TAKES(MAP), .remote = true},
            {"oauth.clientId", TAKES(TEXT), .remote = true},
            {"oauth.callbackPort", TAKES(POSITIVE), .remote = true},
            {"oauth.scopes", TAKES(FILLED_TEXT), .remote = true},
            {"oauth.authServerMetadataUrl", TAKES(HTTPS_URL), .remote = true}),
        .ignored_keys = MW_WORDS("cwd", "disabled"),
        .types = TYPES(STDIO("stdio"), HTTP("http"), HTTP("streamable-http"), SSE("sse"),
                       {.name = "ws", .unsupported = true}),
        .type_required = MW_IN(URL),
        .scalars = MW_REFUSES, .one_sided = true,
        .reserved_names = MW_WORDS("workspace", "claude-in-chrome", "computer-use", "Claude Preview",
                                   "Claude Browser"),
        .sign_in = {.redirect = "http://localhost/callback",
                    .metadata_key = "oauth.authServerMetadataUrl"},
        .forms = MW_FORM_BRACED, .expanded = VALUES,
        .baseline_switch = "CLAUDE_CODE_MCP_ALLOWLIST_ENV",
        .extra_env = MW_WORDS("CLAUDECODE=1"), .directory_variable = "CLAUDE_PROJECT_DIR",
        .collect = collect, .review = review,
        .timeouts = TIMEOUTS({"timeout", MW_MILLISECONDS}),
        .plugin_variables = "CLAUDE_PLUGIN_",
        .batch = MW_BATCH_NEEDS_CMD,
        .folder = PROJECT_FOLDER, .usual_file = ".mcp.json in the project, or ~/.claude.json",
    },
    .model_view = {
        .prefix = "mcp__", .separator = "__", .symbols = "_-", .replacement = '_',
        .name_limit = 128, .deferral = MW_DEFER_NAMES, .eager_meta = "anthropic/alwaysLoad",
        .model = {
            .name = CHOICES(
                IN_VARIABLE("ANTHROPIC_MODEL"),
                IN_FILE("model", IN_SYSTEM("/managed-settings.json")),
                IN_FILE("model", PROJECT_FOLDER "/settings.local.json"),
                IN_FILE("model", PROJECT_FOLDER "/settings.json"),
                IN_FILE("model", IN_USER("/settings.json"))),
            .window = CHOICES({.variable = "CLAUDE_CODE_DISABLE_1M_CONTEXT", .meaning = "200000"}),
            .search = CHOICES(
                {.variable = "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", .meaning = "false"},
                IN_VARIABLE("ENABLE_TOOL_SEARCH")),
            .fallback = "claude-opus-5-6",
            .hint = "\"model\" in ~/.claude/settings.json, or ANTHROPIC_MODEL",
        },
        .treatments = TREATMENTS({MW_WORDS("*claude-3*haiku*"), .never_defers = true}),
        .definition = MW_ANTHROPIC_TOOL, .description_limit = 4096, .hides_app_tools = true,
        .loaded = {INSTRUCTIONS, .own_tokens[MW_FOR_RESOURCES] = 460},
        .deferred = {INSTRUCTIONS, .own_tokens[MW_FOR_RESOURCES] = 16},
        .defers = defers,
        .strictness = MW_LIKE_TYPESCRIPT_SDK | MW_LIKE_ANTHROPIC_API,
    },
    .results = {
        .shows_structured = true, .excess = MW_EXCESS_TO_FILE, .characters = 50000,
        .tokens = 25000, .tokens_variable = "MAX_MCP_OUTPUT_TOKENS", .notice_tokens = 360,
        .allow_files = MW_WORDS(IN_USER("/settings.json"), PROJECT_FOLDER "/settings.json",
                                PROJECT_FOLDER "/settings.local.json"),
        .managed_allow_files = MW_WORDS(IN_SYSTEM("/managed-settings.json")),
        .allow_list = "permissions.allow",
    },
    .plugins = PATHS(
        /* The plugins of a marketplace that is a local folder run from there, and not from copies. */
        {PLUGIN_STORES,
         MW_WORDS("cache/*/*/*", "synced/*" IF_PLUGIN, "synced/*/*" IF_PLUGIN,
                  LISTED("installed_plugins.json", "plugins/*/*/installPath"),
                  LISTED("known_marketplaces.json", "*/source/path")
                      LISTED(MARKETPLACE, "plugins/*/source"))},
        {MW_WORDS(IN_USER(""), PROJECT_FOLDER), MW_WORDS("skills/*" IF_PLUGIN)},
        {MW_WORDS("$CLAUDE_CODE_PLUGIN_DIRS"), MW_WORDS("", "*" IF_PLUGIN)}),
    .permissions = {
        .places = PLACES(
            {OWN_SETTINGS, RULES}, {MANAGED_SETTINGS, RULES}, {MOVED_SETTINGS, RULES},
            {DEVICE_SETTINGS, RULES},
            {MW_WORDS(IN_USER(""), PROJECT_FOLDER, IN_SYSTEM("/.claude")), MW_WORDS(MARKDOWN),
             FRONT_MATTER},
            {PLUGINS, MW_WORDS("hooks/hooks.json", HOOKS_OF(MANIFEST)), HOOK_FILES},
            {PLUGINS,
             MW_WORDS(MARKDOWN, "SKILL.md", LISTED(MANIFEST, "agents") "**/*.md",
                      LISTED(MANIFEST, "commands") "**/*.md", LISTED(MANIFEST, "skills") "SKILL.md",
                      LISTED(MANIFEST, "skills") "*/SKILL.md"), FRONT_MATTER},
            {PLUGIN_STORES,
             MW_WORDS("marketplaces/*/" MARKETPLACE,
                      LISTED("known_marketplaces.json", "*/installLocation") MARKETPLACE),
             SELECT(AT("plugins/*/hooks", HOOKS))}),
        .agents = MW_WORDS(IN_USER("/agents"), PROJECT_FOLDER "/agents"),
        .command_lists =
            PATHS({OWN_SETTINGS}, {MANAGED_SETTINGS}, {MOVED_SETTINGS}, {DEVICE_SETTINGS}),
        .command_list_mark = "serverCommand",
    },
    .switches = {
        .servers = {"projects." MW_PROJECT_KEY ".disabledMcpServers", .user_file = MW_WORDS(USER_FILE)},
        .tools = {"permissions.deny", .user_file = MW_WORDS(IN_USER("/settings.json")),
                  .project_file = PROJECT_FOLDER "/settings.local.json"},
    },
    .instructions = {
        .on_demand = MW_WORDS(IN_USER("/skills"), IN_USER("/commands"), PROJECT_FOLDER "/skills",
                              PROJECT_FOLDER "/commands"),
        .project = MW_WORDS("CLAUDE.md", "CLAUDE.local.md", PROJECT_FOLDER "/CLAUDE.md",
                            PROJECT_FOLDER "/rules"),
        .user = MW_WORDS(IN_USER("/CLAUDE.md"), IN_USER("/rules")),
        .skills = MW_WORDS(IN_USER("/skills")),
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_CLAUDE_CODE,
        .places = TRANSCRIPTS({MW_WORDS(IN_USER("/projects")), .pattern = "*.jsonl*"}),
        /* Large results are kept there, and they may hold anything. */
        .not_transcripts = "*/tool-results/*",
        .bookkeeping = "summary file-history-snapshot queue-operation last-prompt custom-title "
                       "ai-title agent-name agent-color agent-setting tag mode permission-mode "
                       "pr-link system progress started result cost-state atis-latch",
    },
};
/* clang-format on */
