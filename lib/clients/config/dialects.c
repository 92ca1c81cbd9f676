/* The table of dialects. A new client is a row here, a line in docs/configs.md and a test. */
#include "clients/config/stages.h"

/* clang-format off */
#define SITES(...) ((const mw_site[]){__VA_ARGS__, {0}})
#define TYPES(...) ((const mw_type[]){__VA_ARGS__, {0}})
#define USER(...) .scope = MCPW_SCOPE_USER, .paths = MW_WORDS(__VA_ARGS__)
#define PROJECT(...) .scope = MCPW_SCOPE_PROJECT, .paths = MW_WORDS(__VA_ARGS__)
#define SYSTEM_ON(os, ...) \
    .scope = MCPW_SCOPE_SYSTEM, .platform = MCPW_PLATFORM_##os, .paths = MW_WORDS(__VA_ARGS__)
#define KEY(role, ...) .keys[MW_ROLE_##role] = MW_WORDS(__VA_ARGS__)
#define STDIO(type) {.name = (type), .transport = MCPW_TRANSPORT_STDIO}
#define HTTP(type) {.name = (type), .transport = MCPW_TRANSPORT_HTTP}
#define SSE(type) {.name = (type), .transport = MCPW_TRANSPORT_SSE}
#define HTTP_OR_SSE(type) {.name = (type), .transport = MCPW_TRANSPORT_AUTO}

#define JSONC .comments = MW_ACCEPTS, .trailing_commas = MW_ACCEPTS
#define STRICT_JSON .comments = MW_REFUSES, .trailing_commas = MW_REFUSES
#define COMMAND_KEYS KEY(COMMAND, "command"), KEY(ARGS, "args"), KEY(ENV, "env")
#define URL_KEYS KEY(URL, "url"), KEY(HEADERS, "headers")
#define VALUES (MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(ENV) | MW_IN(URL) | MW_IN(HEADERS))
#define ALL_VALUES (VALUES | MW_IN(CWD) | MW_IN(ENV_FILE))

#define CLAUDE_SYSTEM(file, site_kind) \
    {SYSTEM_ON(LINUX, "/etc/claude-code/" file), .kind = (site_kind)}, \
    {SYSTEM_ON(MACOS, "/Library/Application Support/ClaudeCode/" file), .kind = (site_kind)}, \
    {SYSTEM_ON(WINDOWS, "$ProgramFiles/ClaudeCode/" file), .kind = (site_kind)}

static const mw_dialect claude_code = {
    .name = "claude-code", .title = "Claude Code",
    .sites = SITES(
        {USER("$CLAUDE_CONFIG_DIR/.claude.json", "~/.claude.json")},
        {USER("$CLAUDE_CONFIG_DIR/settings.json", "~/.claude/settings.json"),
         .kind = MW_SITE_SETTINGS},
        {PROJECT(".mcp.json"), .reach = MW_REACH_ANCESTORS},
        {PROJECT(".claude/settings.json"), .kind = MW_SITE_SETTINGS},
        {PROJECT(".claude/settings.local.json"), .kind = MW_SITE_SETTINGS},
        CLAUDE_SYSTEM("managed-settings.json", MW_SITE_SETTINGS),
        CLAUDE_SYSTEM("managed-mcp.json", MW_SITE_SERVERS)),
    STRICT_JSON, .bom = MW_ACCEPTS,
    .roots = MW_WORDS("mcpServers"),
    KEY(TYPE, "type"), COMMAND_KEYS, URL_KEYS,
    .other_keys = MW_WORDS("headersHelper", "timeout", "alwaysLoad", "oauth"),
    .ignored_keys = MW_WORDS("cwd", "disabled"),
    .types = TYPES(STDIO("stdio"), HTTP("http"), HTTP("streamable-http"), SSE("sse"),
                   {.name = "ws", .unsupported = true}),
    .type_required = MW_IN(URL),
    .scalars = MW_REFUSES,
    .reserved_names = MW_WORDS("workspace", "claude-in-chrome", "computer-use", "Claude Preview",
                               "Claude Browser"),
    .forms = MW_FORM_BRACED, .expanded = VALUES,
    .baseline_switch = "CLAUDE_CODE_MCP_ALLOWLIST_ENV",
    .extra_env = MW_WORDS("CLAUDECODE=1"), .directory_variable = "CLAUDE_PROJECT_DIR",
    .collect = mw_claude_code_collect, .review = mw_claude_code_review,
};

static const mw_dialect claude_desktop = {
    .name = "claude-desktop", .title = "Claude Desktop",
    .unverified = MW_FACT_KEYS | MW_FACT_VARIABLES | MW_FACT_ENVIRONMENT | MW_FACT_COMMAND,
    .sites = SITES(
        {USER("@/Claude/claude_desktop_config.json",
              "~/AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/"
              "claude_desktop_config.json")}),
    .aliases = MW_WORDS("*claude_desktop_config*"),
    .general_file = true, STRICT_JSON, .bom = MW_REFUSES,
    .roots = MW_WORDS("mcpServers"),
    COMMAND_KEYS,
    .other_keys = MW_WORDS("type"),
    .scalars = MW_REFUSES,
    .inherit = MW_INHERIT_BASELINE, .desktop = true, .start = MW_START_UNDEFINED,
};

static const mw_dialect codex = {
    .name = "codex", .title = "Codex",
    .sites = SITES(
        {SYSTEM_ON(LINUX, "/etc/codex/config.toml")},
        {SYSTEM_ON(MACOS, "/etc/codex/config.toml")},
        {USER("$CODEX_HOME/config.toml", "~/.codex/config.toml")},
        {PROJECT(".codex/config.toml"), .reach = MW_REACH_REPOSITORY},
        {SYSTEM_ON(LINUX, "/etc/codex/managed_config.toml")},
        {SYSTEM_ON(MACOS, "/etc/codex/managed_config.toml")}),
    .aliases = MW_WORDS(".codex/*.config.toml"),
    .toml = true, .general_file = true,
    .roots = MW_WORDS("mcp_servers"),
    COMMAND_KEYS, KEY(ENV_NAMES, "env_vars"), KEY(CWD, "cwd"),
    KEY(URL, "url"), KEY(HEADERS, "http_headers"), KEY(HEADER_NAMES, "env_http_headers"),
    KEY(TOKEN_NAME, "bearer_token_env_var"), KEY(ENABLED, "enabled"),
    KEY(ALLOW_TOOLS, "enabled_tools"), KEY(DENY_TOOLS, "disabled_tools"),
    .other_keys = MW_WORDS("http_headers_helper", "oauth", "scopes", "startup_timeout_sec",
                           "startup_timeout_ms", "tool_timeout_sec", "required", "tools"),
    .ignored_keys = MW_WORDS("disabled", "type", "headers"),
    .refused_keys = MW_WORDS("bearer_token"),
    .refused_hint = "put the token in a variable, and name that in \"bearer_token_env_var\"",
    .bare_url = MCPW_TRANSPORT_HTTP,
    .scalars = MW_REFUSES, .unmixed = true, .drops_file = true,
    .name_symbols = "-_:@/.", .deep_merge = true,
    .inherit = MW_INHERIT_LOCALE,
    .review = mw_codex_review,
};

#define GEMINI_SYSTEM(variable, file) \
    {SYSTEM_ON(LINUX, variable, "/etc/gemini-cli/" file)}, \
    {SYSTEM_ON(MACOS, variable, "/Library/Application Support/GeminiCli/" file)}, \
    {SYSTEM_ON(WINDOWS, variable, "$ProgramData/gemini-cli/" file)}

static const mw_dialect gemini_cli = {
    .name = "gemini-cli", .title = "Gemini CLI",
    .sites = SITES(
        GEMINI_SYSTEM("$GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
        {USER("$GEMINI_CLI_HOME/.gemini/settings.json", "~/.gemini/settings.json")},
        {PROJECT(".gemini/settings.json"), .reach = MW_REACH_HERE},
        GEMINI_SYSTEM("$GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json")),
    .general_file = true, .comments = MW_ACCEPTS, .trailing_commas = MW_REFUSES,
    .roots = MW_WORDS("mcpServers"),
    KEY(TYPE, "type"), COMMAND_KEYS, KEY(CWD, "cwd"),
    KEY(URL, "httpUrl", "url"), KEY(HEADERS, "headers"),
    KEY(ALLOW_TOOLS, "includeTools"), KEY(DENY_TOOLS, "excludeTools"),
    .other_keys = MW_WORDS("oauth", "authProviderType", "timeout", "trust", "description",
                           "targetAudience", "targetServiceAccount"),
    .ignored_keys = MW_WORDS("disabled"),
    .types = TYPES(STDIO("stdio"), HTTP("http"), SSE("sse")), .http_key = "httpUrl",
    .scalars = MW_REFUSES,
    .unwise_symbols = "_",
    .forms = MW_FORM_BARE | MW_FORM_BRACED, .expanded = ALL_VALUES, .emptied = MW_IN(ENV),
    .default_if_empty = true, .env_files = MW_WORDS(".gemini/.env", ".env"),
    .inherit = MW_INHERIT_PUBLIC, .extra_env = MW_WORDS("GEMINI_CLI=1"),
    .review = mw_gemini_review,
};

static const mw_dialect antigravity = {
    .name = "antigravity", .title = "Antigravity",
    .unverified = MW_FACT_ALL,
    .sites = SITES(
        {USER("~/.antigravity/settings.json"), .kind = MW_SITE_RUMOURED},
        {PROJECT(".antigravity/settings.json"), .kind = MW_SITE_RUMOURED},
        {USER("~/.gemini/config/mcp_config.json", "~/.gemini/antigravity/mcp_config.json",
              "~/.gemini/antigravity-cli/mcp_config.json")},
        {PROJECT(".agents/mcp_config.json")}),
    .roots = MW_WORDS("mcpServers"),
    COMMAND_KEYS, KEY(CWD, "cwd"), KEY(URL, "serverUrl", "url"), KEY(HEADERS, "headers"),
    KEY(DISABLED, "disabled"), KEY(ALLOW_TOOLS, "enabledTools"), KEY(DENY_TOOLS, "disabledTools"),
    .other_keys = MW_WORDS("type", "oauth", "authProviderType", "timeoutSeconds", "tools"),
    .forms = MW_FORM_BRACED, .expanded = MW_IN(HEADERS),
    .desktop = true,
};

static const mw_dialect cursor = {
    .name = "cursor", .title = "Cursor",
    .unverified = MW_FACT_KEYS | MW_FACT_TYPES | MW_FACT_UNSET | MW_FACT_ENVIRONMENT |
                  MW_FACT_DIRECTORY | MW_FACT_TILDE,
    .sites = SITES(
        {USER("~/.cursor/mcp.json")},
        {PROJECT(".cursor/mcp.json"), .reach = MW_REACH_REPOSITORY}),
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
};

#define OPENCODE_SYSTEM(os, folder) \
    {SYSTEM_ON(os, folder "/opencode.json")}, {SYSTEM_ON(os, folder "/opencode.jsonc")}
#define OPENCODE_USER(file) {USER("$XDG_CONFIG_HOME/opencode/" file, "~/.config/opencode/" file)}

static const mw_dialect opencode = {
    .name = "opencode", .title = "OpenCode",
    .sites = SITES(
        OPENCODE_USER("config.json"), OPENCODE_USER("opencode.json"),
        OPENCODE_USER("opencode.jsonc"),
        {USER("$OPENCODE_CONFIG")},
        {PROJECT("opencode.json"), .reach = MW_REACH_REPOSITORY},
        {PROJECT("opencode.jsonc"), .reach = MW_REACH_REPOSITORY},
        {PROJECT(".opencode/opencode.json"), .reach = MW_REACH_REPOSITORY},
        {PROJECT(".opencode/opencode.jsonc"), .reach = MW_REACH_REPOSITORY},
        {USER("$OPENCODE_CONFIG_DIR/opencode.json")}, {USER("$OPENCODE_CONFIG_DIR/opencode.jsonc")},
        {USER("$OPENCODE_CONFIG_CONTENT"), .kind = MW_SITE_INLINE},
        OPENCODE_SYSTEM(LINUX, "/etc/opencode"),
        OPENCODE_SYSTEM(MACOS, "/Library/Application Support/opencode"),
        OPENCODE_SYSTEM(WINDOWS, "$ProgramData/opencode")),
    .lookalikes = MW_WORDS("opencode/*"),
    .general_file = true, JSONC,
    .roots = MW_WORDS("mcp.servers", "mcp"),
    KEY(TYPE, "type"), KEY(COMMAND, "command"), KEY(ENV, "environment"), KEY(CWD, "cwd"), URL_KEYS,
    KEY(ENABLED, "enabled"), KEY(DISABLED, "disabled"),
    .other_keys = MW_WORDS("oauth", "timeout", "codemode"),
    .ignored_keys = MW_WORDS("env"),
    .types = TYPES(STDIO("local"), HTTP_OR_SSE("remote")),
    .type_required = MW_IN(COMMAND) | MW_IN(URL),
    .command = MW_COMMAND_ARRAY, .scalars = MW_REFUSES, .drops_file = true,
    .deep_merge = true, .replacing_root = "mcp.servers",
    .forms = MW_FORM_PLAIN_ENV | MW_FORM_PLAIN_FILE, .expanded = ALL_VALUES, .emptied = ALL_VALUES,
    .extra_env = MW_WORDS("OPENCODE=1"),
    .review = mw_opencode_review,
};

#define VSCODE \
    .name = "vscode", .title = "VS Code", JSONC, .bom = MW_ACCEPTS, \
    KEY(TYPE, "type"), COMMAND_KEYS, URL_KEYS, \
    .other_keys = MW_WORDS("dev", "sandboxEnabled", "oauth", "gallery", "version"), \
    .other_schemes = MW_WORDS("unix://", "pipe://"), .scalars = MW_ACCEPTS, \
    .names_ignore_case = true, .tilde = MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(CWD), \
    .appends_path = true, .start = MW_START_WORKSPACE

static const mw_dialect vscode_borrowing = {
    VSCODE,
    .unverified = MW_FACT_ALL,
    .roots = MW_WORDS("mcpServers"),
    .types = TYPES(STDIO("stdio"), STDIO("local"), HTTP_OR_SSE("http"),
                   HTTP_OR_SSE("streamable-http"), SSE("sse")),
    .forms = MW_FORM_BRACED, .expanded = VALUES,
};

static const mw_dialect vscode = {
    VSCODE,
    .unverified = MW_FACT_UNSET,
    .sites = SITES(
        {USER("$COPILOT_HOME/mcp-config.json", "~/.copilot/mcp-config.json"),
         .kind = MW_SITE_BORROWED, .read_as = &vscode_borrowing},
        {USER("@/Code/User/mcp.json", "@/Code - Insiders/User/mcp.json")},
        {PROJECT(".mcp.json"), .kind = MW_SITE_BORROWED, .read_as = &vscode_borrowing},
        {PROJECT(".vscode/mcp.json")}),
    .aliases = MW_WORDS("code*/user/profiles/*/mcp.json"),
    .lookalikes = MW_WORDS(".vscode/*", "code/mcp.json"),
    .roots = MW_WORDS("servers"),
    KEY(ENV_FILE, "envFile"), KEY(CWD, "cwd"),
    .types = TYPES(STDIO("stdio"), HTTP_OR_SSE("http"), SSE("sse")),
    .forms = MW_FORM_ENV | MW_FORM_WORKSPACE | MW_FORM_EDITOR | MW_FORM_INPUT | MW_FORM_SETTING,
    .expanded = ALL_VALUES, .emptied = ALL_VALUES,
};

static const mw_dialect copilot_cli = {
    .name = "copilot-cli", .title = "Copilot CLI",
    .unverified = MW_FACT_TYPES,
    .sites = SITES(
        {USER("$COPILOT_HOME/mcp-config.json", "~/.copilot/mcp-config.json")},
        {PROJECT(".github/mcp.json"), .reach = MW_REACH_REPOSITORY, .unless = ".mcp.json"},
        {PROJECT(".mcp.json"), .reach = MW_REACH_REPOSITORY, .kind = MW_SITE_BORROWED}),
    JSONC,
    .roots = MW_WORDS("mcpServers", ""),
    KEY(TYPE, "type"), COMMAND_KEYS, KEY(CWD, "cwd"), URL_KEYS,
    KEY(DISABLED, "disabled"), KEY(ALLOW_TOOLS, "tools"),
    .other_keys = MW_WORDS("timeout", "deferTools"),
    .types = TYPES(STDIO("local"), STDIO("stdio"), HTTP("http"), HTTP("streamable-http"),
                   SSE("sse")),
    .forms = MW_FORM_BARE | MW_FORM_BRACED, .expanded = ALL_VALUES, .env_by_name = true,
    .review = mw_copilot_review,
};

static const mw_dialect windsurf = {
    .name = "windsurf", .title = "Windsurf",
    .unverified = MW_FACT_ALL,
    .sites = SITES(
        {USER("~/.config/devin/mcp_config.json", "@/devin/mcp_config.json",
              "~/.codeium/windsurf/mcp_config.json")},
        {PROJECT(".devin/mcp_config.json")}),
    .roots = MW_WORDS("mcpServers"),
    COMMAND_KEYS, KEY(URL, "serverUrl", "url"), KEY(HEADERS, "headers"),
    KEY(DISABLED, "disabled"), KEY(DENY_TOOLS, "disabledTools"),
    .other_keys = MW_WORDS("type"),
    .forms = MW_FORM_ENV | MW_FORM_FILE, .expanded = VALUES,
    .desktop = true,
};

static const mw_dialect zed = {
    .name = "zed", .title = "Zed",
    .unverified = MW_FACT_VARIABLES | MW_FACT_DIRECTORY | MW_FACT_PRECEDENCE | MW_FACT_COMMAND,
    .sites = SITES(
        {USER("$FLATPAK_XDG_CONFIG_HOME/zed/settings.json", "$XDG_CONFIG_HOME/zed/settings.json",
              "~/.config/zed/settings.json"), .platform = MCPW_PLATFORM_LINUX},
        {USER("~/.config/zed/settings.json"), .platform = MCPW_PLATFORM_MACOS},
        {USER("@/Zed/settings.json"), .platform = MCPW_PLATFORM_WINDOWS},
        {PROJECT(".zed/settings.json")}),
    .general_file = true, JSONC,
    .roots = MW_WORDS("context_servers"),
    KEY(COMMAND, "command.path", "command"), KEY(ARGS, "command.args", "args"),
    KEY(ENV, "command.env", "env"), URL_KEYS, KEY(ENABLED, "enabled"),
    .other_keys = MW_WORDS("source", "settings", "oauth", "timeout", "remote"),
    .scalars = MW_REFUSES, .null_is_absent = true, .extensions = true,
    .through_shell = true, .start = MW_START_WORKSPACE,
};

static const mw_dialect cline = {
    .name = "cline", .title = "Cline",
    .unverified = MW_FACT_DIRECTORY,
    .sites = SITES(
        {USER("$CLINE_MCP_SETTINGS_PATH", "$CLINE_DATA_DIR/settings/cline_mcp_settings.json",
              "$CLINE_DIR/data/settings/cline_mcp_settings.json",
              "~/.cline/data/settings/cline_mcp_settings.json",
              "@/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json")}),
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
};

static const mw_dialect roo_code = {
    .name = "roo-code", .title = "Roo Code",
    .sites = SITES(
        {USER("@/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json")},
        {PROJECT(".roo/mcp.json")}),
    .aliases = MW_WORDS("rooveterinaryinc.roo-cline/settings/mcp_settings.json"),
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
};

static const mw_dialect kiro = {
    .name = "kiro", .title = "Kiro",
    .unverified = MW_FACT_ALL,
    .sites = SITES({USER("~/.kiro/settings/mcp.json")}, {PROJECT(".kiro/settings/mcp.json")}),
    .roots = MW_WORDS("mcpServers"),
    COMMAND_KEYS, URL_KEYS, KEY(DISABLED, "disabled"), KEY(DENY_TOOLS, "disabledTools"),
    .other_keys = MW_WORDS("type", "autoApprove", "timeout"),
    .forms = MW_FORM_BRACED, .expanded = MW_IN(ENV) | MW_IN(HEADERS),
    .desktop = true,
};

const mw_dialect mw_generic_dialect = {
    .name = "custom", .title = "the client",
    .unverified = MW_FACT_ALL,
    .sites = (const mw_site[]){{0}},
    JSONC, .bom = MW_ACCEPTS,
    .roots = MW_WORDS("mcp_servers", "mcpServers", "servers", "mcp.servers", "mcp",
                      "context_servers"),
    KEY(TYPE, "transport.type", "type"),
    KEY(COMMAND, "transport.command", "command.path", "command"),
    KEY(ARGS, "transport.args", "command.args", "args"),
    KEY(ENV, "transport.env", "command.env", "env", "environment"),
    KEY(ENV_FILE, "envFile"), KEY(CWD, "transport.cwd", "cwd"),
    KEY(URL, "transport.url", "httpUrl", "serverUrl", "url"),
    KEY(HEADERS, "transport.headers", "headers", "http_headers"),
    KEY(HEADER_NAMES, "env_http_headers"), KEY(TOKEN_NAME, "bearer_token_env_var"),
    KEY(ENABLED, "enabled"), KEY(DISABLED, "disabled"),
    KEY(ALLOW_TOOLS, "enabled_tools", "enabledTools", "includeTools"),
    KEY(DENY_TOOLS, "disabled_tools", "disabledTools", "excludeTools"),
    .types = TYPES(STDIO("stdio"), STDIO("local"), HTTP_OR_SSE("http"), HTTP_OR_SSE("remote"),
                   HTTP_OR_SSE("sse"), HTTP_OR_SSE("streamable-http"),
                   HTTP_OR_SSE("streamableHttp"), HTTP_OR_SSE("streamablehttp")),
    .command = MW_COMMAND_EITHER,
    /* Not $NAME, which in an argument is more often meant for a shell. */
    .forms = MW_FORM_BRACED | MW_FORM_ENV | MW_FORM_PLAIN_ENV | MW_FORM_WORKSPACE | MW_FORM_EDITOR |
             MW_FORM_INPUT,
    .expanded = ALL_VALUES,
};

const mw_dialect *const mw_dialects[] = {
    &claude_code, &claude_desktop, &codex, &gemini_cli, &antigravity, &cursor, &opencode, &vscode,
    &copilot_cli, &windsurf, &zed, &cline, &roo_code, &kiro, NULL,
};
/* clang-format on */

const char *mcpw_dialect_name(size_t index)
{
    return index < MW_COUNT(mw_dialects) - 1 ? mw_dialects[index]->name : NULL;
}

const mw_dialect *mw_dialect_find(const char *name)
{
    for (const mw_dialect *const *dialect = mw_dialects; *dialect; dialect++)
        if (mw_equal((*dialect)->name, name))
            return *dialect;
    return mw_equal(name, mw_generic_dialect.name) ? &mw_generic_dialect : NULL;
}

const mw_type *mw_dialect_type(const mw_dialect *dialect, const char *name)
{
    for (const mw_type *type = dialect->types; type && type->name; type++)
        if (mw_equal(type->name, name))
            return type;
    return NULL;
}
