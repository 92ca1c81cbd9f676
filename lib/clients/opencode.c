/* What we know of OpenCode. */
#include "clients/config/support.h"
#include "clients/notation.h"

#define IN_USER(path) "$XDG_CONFIG_HOME/opencode" path, "~/.config/opencode" path
#define PROJECT_FOLDER ".opencode"
#define LINUX_FOLDER "/etc/opencode"
#define MACOS_FOLDER "/Library/Application Support/opencode"
#define WINDOWS_FOLDER "$ProgramData/opencode"
#define HOME_FOLDER "~/.opencode"
#define EXTRA_FOLDER "$OPENCODE_CONFIG_DIR"
#define EXTRA_FILE "$OPENCODE_CONFIG"

static int by_rank(const void *a, const void *b)
{
    size_t left = (*(const mw_config_file *const *)a)->rank;
    size_t right = (*(const mw_config_file *const *)b)->rank;
    return (left > right) - (left < right);
}

/* A map of globs beside the servers shows and hides tools. */
static mw_tool_rules rules_for(mcpw_config *config, const mw_config_file *own)
{
    mw_list(const mw_config_file *) layers = {0};
    mw_each(file, &config->files)
        if (mw_files_apply_together(*file, own))
            mw_push(&config->arena, &layers, *file);
    mw_sort(&layers, by_rank);

    mw_tool_rules rules = {0};
    mw_each(layer, &layers)
        mw_each_child(tool, mw_get((*layer)->doc.root, "tools"))
            if (tool->kind == MW_BOOL && tool->key.ptr)
                mw_push(&config->arena, &rules, (mw_tool_rule){tool->key.ptr, mw_is_true(tool)});
    return rules;
}

static void review(mcpw_config *config, const mw_dialect *dialect)
{
    mw_arena *arena = &config->arena;
    const mw_entry *previous = NULL;
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect)
            continue;
        entry->tool_prefix = mw_format(arena, "%s_", mw_cleaned_tool_name(arena, entry->base.name));
        entry->tool_rules = previous && previous->file == entry->file
                                ? previous->tool_rules
                                : rules_for(config, entry->file);
        previous = entry;
    }
}

/* clang-format off */
#define SETTINGS SELECT(AT("tools", QUALIFIED), AT("permission", QUALIFIED), \
    AT("permissions/*/action", QUALIFIED), AT("agent/*/tools", QUALIFIED), \
    AT("agent/*/permission", QUALIFIED), AT("mode/*/tools", QUALIFIED), \
    AT("mode/*/permission", QUALIFIED), AT("agents/*/permissions/*/action", QUALIFIED))
#define CONFIG_IN(folder) folder "opencode.jsonc", folder "opencode.json"
#define FOLDERS IN_USER(""), HOME_FOLDER, EXTRA_FOLDER, PROJECT_FOLDER
#define IN_USER_OR_PROJECT(path) IN_USER(path), PROJECT_FOLDER path

const mw_ai_client mw_opencode_client = {
    .id = "opencode", .title = "OpenCode",
    .initialize_name = "opencode",
    .session_variables = MW_WORDS("OPENCODE_PID=*", "OPENCODE_RUN_ID=*"),
    .config = {
        .client = &mw_opencode_client,
        .sites = SITES(
            {USER(IN_USER("/config.json"))},
            {USER(IN_USER("/opencode.json"))}, {USER(IN_USER("/opencode.jsonc"))},
            {USER(EXTRA_FILE)},
            {PROJECT("opencode.json"), .reach = MW_REACH_REPOSITORY},
            {PROJECT("opencode.jsonc"), .reach = MW_REACH_REPOSITORY},
            {PROJECT(PROJECT_FOLDER "/opencode.json"), .reach = MW_REACH_REPOSITORY},
            {PROJECT(PROJECT_FOLDER "/opencode.jsonc"), .reach = MW_REACH_REPOSITORY},
            {USER(HOME_FOLDER "/opencode.json")}, {USER(HOME_FOLDER "/opencode.jsonc")},
            {USER(EXTRA_FOLDER "/opencode.json")}, {USER(EXTRA_FOLDER "/opencode.jsonc")},
            {USER("$OPENCODE_CONFIG_CONTENT"), .kind = MW_SITE_INLINE},
            SYSTEM_SITES("/opencode.json", MW_SITE_SERVERS),
            SYSTEM_SITES("/opencode.jsonc", MW_SITE_SERVERS)),
        .lookalikes = MW_WORDS("opencode/*"),
        .general_file = true, JSONC, .bom = MW_ACCEPTS,
        .roots = MW_WORDS("mcp.servers", "mcp"),
        KEY(TYPE, "type"), KEY(COMMAND, "command"), KEY(ENV, "environment"), KEY(CWD, "cwd"), URL_KEYS,
        KEY(ENABLED, "enabled"), KEY(DISABLED, "disabled"),
        .other_keys = MW_WORDS("codemode"),
        .typed_keys = TYPED(
            {"timeout", TAKES_EITHER(POSITIVE, MAP)}, {"disabled", TAKES(BOOL), .tolerated = true},
            {"oauth", TAKES_EITHER(MAP, FALSE), .remote = true},
            {"oauth.clientId", TAKES(TEXT), .remote = true},
            {"oauth.clientSecret", TAKES(TEXT), .remote = true},
            {"oauth.scope", TAKES(TEXT), .remote = true},
            {"oauth.callbackPort", TAKES(POSITIVE), .remote = true}),
        .ignored_keys = MW_WORDS("env"),
        .types = TYPES(STDIO("local"), HTTP_OR_SSE("remote")),
        .type_required = MW_IN(COMMAND) | MW_IN(URL),
        .command = MW_COMMAND_ARRAY, .scalars = MW_REFUSES, .drops_file = true,
        .one_sided = true, .bare_switch = true,
        .deep_merge = true, .replacing_root = "mcp.servers",
        .sign_in = {.redirect = "http://127.0.0.1:19876/mcp/oauth/callback",
                    .redirect_key = "oauth.redirectUri"},
        .forms = MW_FORM_PLAIN_ENV | MW_FORM_PLAIN_FILE, .expanded = ALL_VALUES, .emptied = ALL_VALUES,
        .extra_env = MW_WORDS("OPENCODE=1"),
        .review = review,
        .timeouts = TIMEOUTS({"timeout", MW_MILLISECONDS}),
    },
    .model_view = {
        .separator = "_", .symbols = "_-", .replacement = '_',
        .model = {
            .name = CHOICES(IN_FILE("model", CONFIG_IN(EXTRA_FOLDER "/")),
                            IN_FILE("model", CONFIG_IN(PROJECT_FOLDER "/")),
                            IN_FILE("model", CONFIG_IN("")), IN_FILE("model", EXTRA_FILE),
                            IN_FILE("model", IN_USER("/opencode.jsonc")),
                            IN_FILE("model", IN_USER("/opencode.json"))),
            .hint = "\"model\" in opencode.json",
        },
        .treatments = TREATMENTS({MW_WORDS("*"), .schemas.closes_root = true}),
        .loaded = {
            .instructed = "  <server name=\"$SERVER\">\n    $INSTRUCTIONS\n  </server>\n",
            .own_tokens = {[MW_FOR_INSTRUCTIONS] = 10, [MW_FOR_RESOURCES] = 275},
        },
        .strictness = MW_LIKE_TYPESCRIPT_SDK,
    },
    .results = {
        .shows_text = true, .excess = MW_EXCESS_CUT, .bytes = 51200, .lines = 2000,
        .notice_tokens = 90,
    },
    .permissions = {
        .places = PLACES(
            {MW_WORDS(FOLDERS, ".", IN_SYSTEM("")), MW_WORDS("opencode.json", "opencode.jsonc"),
             SETTINGS},
            {MW_WORDS(EXTRA_FILE, IN_USER("/config.json")), MW_WORDS(""), SETTINGS},
            {MW_WORDS(FOLDERS),
             MW_WORDS("agent/**/*.md", "agents/**/*.md", "mode/*.md", "modes/*.md"),
             SELECT(AT("tools", QUALIFIED), AT("permission", QUALIFIED),
                    AT("permissions", QUALIFIED))},
            {MW_WORDS(FOLDERS), MW_WORDS("plugin*/*.js", "plugin*/*.ts"), SCRIPTS}),
        .variables = VARIABLES({"OPENCODE_CONFIG_CONTENT", SETTINGS},
                               {"OPENCODE_PERMISSION", SELECT(AT("", QUALIFIED))}),
        .agents = MW_WORDS(IN_USER_OR_PROJECT("/agent"), IN_USER_OR_PROJECT("/agents"),
                           IN_USER_OR_PROJECT("/opencode.json"), "opencode.json",
                           IN_USER_OR_PROJECT("/opencode.jsonc"), "opencode.jsonc"),
        .agent_format = MW_AGENT_VERDICTS,
    },
    .switches = {.tools = {"tools", .is_map = true, .beside_servers = true}},
    .instructions = {
        .project = MW_WORDS("AGENTS.md"), .user = MW_WORDS(IN_USER("/AGENTS.md")),
        .on_demand = MW_WORDS(IN_USER_OR_PROJECT("/skills"), IN_USER_OR_PROJECT("/commands")),
    },
    .transcripts = {
        .format = MCPW_TRANSCRIPT_OPENCODE,
        .places = TRANSCRIPTS({MW_WORDS("$XDG_DATA_HOME/opencode/opencode.db",
                                        "~/.local/share/opencode/opencode.db"), .pattern = "*"},
                              {MW_WORDS("$OPENCODE_DB"), .pattern = "*"}),
        .file_name = "opencode*.db",
        .hides_prompts = true,
        .refusals = MW_WORDS("The user rejected permission", "The user has specified a rule"),
    },
};
/* clang-format on */
