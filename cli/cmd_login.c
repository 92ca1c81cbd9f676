/* mcpw login */
#include "session.h"

#include <string.h>
#include <strings.h>

static const option opt_client_id = {
    .name = "client-id",
    .kind = VALUE_TEXT,
    .value_name = "ID",
    .help = "Sign in as a client that you registered with the provider",
};
static const option opt_client_secret_env = {
    .name = "client-secret-env",
    .kind = VALUE_TEXT,
    .value_name = "VAR",
    .help = "The variable that holds that client's secret",
};
static const option opt_client_metadata_url = {
    .name = "client-metadata-url",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "An https URL that describes the client, to use as its id",
};
static const option opt_scope = {
    .name = "scope",
    .kind = VALUE_TEXT,
    .value_name = "SCOPES",
    .help = "Ask for these scopes, separated by spaces",
};
static const option opt_port = {
    .name = "port",
    .kind = VALUE_POSITIVE,
    .value_name = "N",
    .help = "The port of the redirect to http://127.0.0.1:N/callback",
};
static const option opt_redirect_uri = {
    .name = "redirect-uri",
    .kind = VALUE_TEXT,
    .value_name = "URI",
    .help = "The redirect that is registered for the client",
};
static const option opt_issuer_metadata_url = {
    .name = "issuer-metadata-url",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "Read the issuer's metadata from here",
};
static const option opt_resource = {
    .name = "resource",
    .kind = VALUE_TEXT,
    .value_name = "URI",
    .help = "Ask for a token that is meant for this resource",
};
static const option opt_accept_issuer = {
    .name = "accept-issuer",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "Accept this issuer, although the server names another",
};
static const option opt_assume_pkce = {
    .name = "assume-pkce",
    .help = "Use PKCE with S256, although the issuer lists no methods",
};
static const option opt_no_browser = {.name = "no-browser", .help = "Only print the URL"};

/* The system would also run a program or open a file, and a server chose this URL. */
static bool is_web_address(const char *url)
{
    bool is_http = strncasecmp(url, "http://", strlen("http://")) == 0 ||
                   strncasecmp(url, "https://", strlen("https://")) == 0;
    /* Windows puts it between quotes on the browser's command line. */
    return is_http && !strpbrk(url, "\" \t\r\n");
}

static bool open_url(void *data, const char *url)
{
    const session *self = data;
    bool opened =
        !arg_given(&self->args, &opt_no_browser) && is_web_address(url) && start_browser(url);
    fprintf(stderr, "%s\n\n  %s\n\n",
            opened ? "Sign in with your browser. If it does not open, visit:"
                   : "To sign in, visit this page in a browser on this machine:",
            url);
    return true;
}

static int run(session *self)
{
    const arguments *args = &self->args;
    const char *variable = arg_text(args, &opt_client_secret_env);
    double port = arg_number(args, &opt_port);
    if (port > UINT16_MAX)
        return usage_error(args, "--port is at most %d", UINT16_MAX);
    mcpw_oauth_options options = {
        .size = sizeof options,
        .open_url = open_url,
        .data = self,
        .client_id = arg_text(args, &opt_client_id),
        .client_secret = variable ? variable_value(variable) : NULL,
        .client_metadata_url = arg_text(args, &opt_client_metadata_url),
        .scope = arg_text(args, &opt_scope),
        .port = (uint32_t)port,
        .redirect_uri = arg_text(args, &opt_redirect_uri),
        .issuer_metadata_url = arg_text(args, &opt_issuer_metadata_url),
        .resource = arg_text(args, &opt_resource),
        .accept_issuer = arg_text(args, &opt_accept_issuer),
        .assume_pkce = arg_given(args, &opt_assume_pkce),
    };
    if (variable && !options.client_secret)
        return usage_error(args, "the variable that --client-secret-env names is not set");
    self->target = args->operands[0];
    TRY(load_servers(self));
    AUTO(mcpw_access) *access = NULL;
    TRY(exit_code_of(mcpw_login(&access, self->config, self->target, &options, &self->error)));
    mcpw_render_options style = render_options(self, stdout);
    return print_report(self, mcpw_access_render(&self->report, access, &style, &self->error));
}

const command cmd_login = {
    .name = "login",
    .operands = "[SERVER]",
    .most_operands = 1,
    .summary = "Sign in to a remote server",
    .description = "Sign in to a remote server with OAuth, in your browser. All other commands "
                   "then use and refresh the stored tokens.",
    .exit_codes = "0 on success, and 1 if the sign-in failed.",
    .options = (option_list){&opt_client_id, &opt_client_secret_env, &opt_client_metadata_url,
                             &opt_scope, &opt_port, &opt_redirect_uri, &opt_issuer_metadata_url,
                             &opt_resource, &opt_accept_issuer, &opt_assume_pkce, &opt_no_browser,
                             &opt_json, &opt_plain_format, NULL},
    .selects_servers = true,
    .run = run,
};
