/* The client of any other file with servers. It reads every client's keys and types. */
#include "clients/notation.h"

/* clang-format off */
const mw_selector mw_entry_selectors[] = {
    AT("includeTools", TOOL), AT("excludeTools", TOOL),
    AT("enabled_tools", TOOL), AT("disabled_tools", TOOL),
    AT("enabledTools", TOOL), AT("disabledTools", TOOL),
    AT("autoApprove", TOOL), AT("alwaysAllow", TOOL),
    AT("tools", TOOL), /* Copilot CLI's list, and Codex's approval of each tool */
    {0},
};

const char *const mw_entry_allow_lists[] = {"tools", "autoApprove", "alwaysAllow", NULL};

const mw_ai_client mw_generic_client = {
    .id = "custom", .title = "the client",
    .config = {
        .client = &mw_generic_client,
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
        .sign_in = {.redirect_key = "oauth.redirectUri", .issuer_key = "oauth.issuer",
                    .metadata_key = "oauth.authServerMetadataUrl",
                    .resource_key = "oauth_resource"},
        .command = MW_COMMAND_EITHER,
        /* Not $NAME, which in an argument is more often meant for a shell. */
        .forms = MW_FORM_BRACED | MW_FORM_ENV | MW_FORM_PLAIN_ENV | MW_FORM_WORKSPACE | MW_FORM_EDITOR |
                 MW_FORM_INPUT,
        .expanded = ALL_VALUES,
    },
};
/* clang-format on */
