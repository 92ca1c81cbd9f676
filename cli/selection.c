/* The options by which every command picks its servers, and how it then connects to them. */
#include "session.h"

#include <stdlib.h>
#include <string.h>

const option opt_config = {
    .name = "config",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Use this config file, and look for no others (repeatable)",
};
const option opt_client = {
    .name = "client",
    .kind = VALUE_TEXT,
    .value_name = "NAME",
    .help = "Only the servers of this client, such as claude-code (repeatable)",
};
const option opt_server = {
    .name = "server",
    .kind = VALUE_TEXT,
    .value_name = "NAME",
    .help = "Only the server of this name (repeatable)",
};
const option opt_dialect = {
    .name = "dialect",
    .kind = VALUE_TEXT,
    .value_name = "CLIENT",
    .help = "Read the named config files as this client would",
};
static const option opt_trust_project = {
    .name = "trust-project",
    .help = "Run the servers in this project's configs without asking, this time only",
};
static const option opt_url = {
    .name = "url",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "Use one remote server, without a config",
};
static const option opt_header_env = {
    .name = "header-env",
    .kind = VALUE_TEXT,
    .value_name = "NAME=VAR",
    .help = "With --url or --openapi, send VAR as the header or credential NAME (repeatable)",
};
static const option opt_url_env = {
    .name = "url-env",
    .kind = VALUE_TEXT,
    .value_name = "VAR",
    .help = "As --url, for a URL that holds a secret and so is kept in VAR",
};
static const option opt_bearer_env = {
    .name = "bearer-env",
    .kind = VALUE_TEXT,
    .value_name = "VAR",
    .help = "With --url or --openapi, send the value of VAR as a bearer token",
};
static const option opt_transport = {
    .name = "transport",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"auto", "http", "sse", NULL},
    .help = "With --url, the transport (default auto)",
};
static const option opt_tools = {
    .name = "tools",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Use a saved tools/list result in place of a server",
};
static const option opt_manifest = {
    .name = "manifest",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Use a manifest of REST operations in place of a server",
};
static const option opt_openapi = {
    .name = "openapi",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Use an OpenAPI document in place of a server",
};
static const option opt_base_url = {
    .name = "base-url",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "With --openapi, the address of the API (default: the document's)",
};
const option opt_proxy = {
    .name = "proxy",
    .kind = VALUE_TEXT,
    .value_name = "ID",
    .help = "Go through a running `mcpw serve --mode code`, which tells the model its id",
};
static const option opt_name = {
    .name = "name",
    .kind = VALUE_TEXT,
    .value_name = "NAME",
    .help = "What to call a server that is in no config",
};

option_list selection_options = {
    &opt_config,        &opt_client,    &opt_server,  &opt_dialect,
    &opt_trust_project, &opt_url,       &opt_url_env, &opt_header_env,
    &opt_bearer_env,    &opt_transport, &opt_tools,   &opt_manifest,
    &opt_openapi,       &opt_base_url,  &opt_name,    NULL,
};

int exit_code_of(mcpw_status status)
{
    if (status == MCPW_ERR_ARGUMENT)
        return EXIT_USAGE;
    return status == MCPW_OK ? EXIT_OK : EXIT_FAILED;
}

/* A server that the command line describes. */
typedef struct direct_server {
    mcpw_endpoint endpoint;
    char **headers;
    const char **secrets;
} direct_server;

static void release_direct_server(direct_server *server)
{
    for (char **header = server->headers; header && *header; header++)
        free(*header);
    free(server->headers);
    free(server->secrets);
}

/* Returns "NAME: " followed by `scheme` and `secret`, or NULL if there is no memory. */
static char *make_header(const char *name, int name_len, const char *scheme, const char *secret)
{
    size_t size = (size_t)name_len + sizeof ": " + strlen(scheme) + strlen(secret);
    char *header = malloc(size);
    if (header)
        snprintf(header, size, "%.*s: %s%s", name_len, name, scheme, secret);
    return header;
}

/* Values come from variables, since other users can read a command line. */
static int read_headers(session *self, direct_server *server)
{
    const char *const *pairs = arg_all(&self->args, &opt_header_env);
    server->headers = calloc(self->args.given_count + 1, sizeof *server->headers);
    server->secrets = calloc(self->args.given_count + 1, sizeof *server->secrets);
    if (!server->headers || !server->secrets)
        return fail_with(self, "out of memory", NULL);
    size_t i = 0;
    for (; pairs && pairs[i]; i++) {
        int name_len = (int)strcspn(pairs[i], "=:");
        if (name_len == 0 || pairs[i][name_len] != '=')
            return usage_error(&self->args,
                               "--header-env takes NAME=VAR, such as Authorization=MY_TOKEN");
        server->secrets[i] = variable_value(pairs[i] + name_len + 1);
        if (!server->secrets[i])
            return usage_error(&self->args,
                               "the variable for the header %.*s is not set; --header-env takes a "
                               "variable's name, not its value",
                               name_len, pairs[i]);
        server->headers[i] = make_header(pairs[i], name_len, "", server->secrets[i]);
        if (!server->headers[i])
            return fail_with(self, "out of memory", NULL);
    }
    if (arg_given(&self->args, &opt_bearer_env)) {
        server->secrets[i] = variable_value(arg_text(&self->args, &opt_bearer_env));
        if (!server->secrets[i])
            return usage_error(&self->args, "the variable for the bearer token is not set; "
                                            "--bearer-env takes a variable's name, not its value");
        static const char name[] = "Authorization";
        server->headers[i] = make_header(name, sizeof name - 1, "Bearer ", server->secrets[i]);
        if (!server->headers[i])
            return fail_with(self, "out of memory", NULL);
    }
    server->endpoint.headers = (const char *const *)server->headers;
    server->endpoint.secrets = server->secrets;
    return EXIT_OK;
}

static int read_direct_server(session *self, direct_server *server, mcpw_config_options *options)
{
    static const mcpw_transport transports[] = {MCPW_TRANSPORT_AUTO, MCPW_TRANSPORT_HTTP,
                                                MCPW_TRANSPORT_SSE};
    const arguments *args = &self->args;
    mcpw_endpoint *endpoint = &server->endpoint;
    *endpoint = (mcpw_endpoint){
        .size = sizeof *endpoint,
        .argv = args->launch,
        .url = arg_text(args, &opt_url),
        .tools_file = arg_text(args, &opt_tools),
        .manifest = arg_text(args, &opt_manifest),
        .openapi = arg_text(args, &opt_openapi),
        .base_url = arg_text(args, &opt_base_url),
        .transport = transports[(size_t)arg_number(args, &opt_transport)],
    };
    if (arg_given(args, &opt_url_env)) {
        if (endpoint->url)
            return usage_error(args, "give only one of --url and --url-env");
        endpoint->url = variable_value(arg_text(args, &opt_url_env));
        if (!endpoint->url)
            return usage_error(args, "the variable for the URL is not set; --url-env takes a "
                                     "variable's name, not its value");
    }
    bool takes_headers = endpoint->url || endpoint->openapi;
    if (!takes_headers && arg_given(args, &opt_bearer_env))
        return usage_error(args, "--bearer-env goes with --url or --openapi");
    int sources = !!endpoint->argv + !!endpoint->url + !!endpoint->tools_file +
                  !!endpoint->manifest + !!endpoint->openapi;
    if (sources + !!options->files + !!options->proxy > 1)
        return usage_error(args, "give only one of --config, --proxy, --url, --manifest, "
                                 "--openapi, --tools and -- COMMAND");
    if (!takes_headers && arg_given(args, &opt_header_env))
        return usage_error(args, "--header-env goes with --url or --openapi");
    if (!endpoint->url && arg_given(args, &opt_transport))
        return usage_error(args, "--transport goes with --url");
    if (!endpoint->openapi && endpoint->base_url)
        return usage_error(args, "--base-url goes with --openapi");
    if (sources == 0 && arg_given(args, &opt_name))
        return usage_error(
            args, "--name is for a server without a config; --server picks one from a config");
    options->direct = sources > 0 ? endpoint : NULL;
    options->direct_name = arg_text(args, &opt_name);
    return takes_headers ? read_headers(self, server) : EXIT_OK;
}

int load_config(session *self, const mcpw_config_options *given)
{
    arguments *args = &self->args;
    mcpw_config_free(self->config);
    self->config = NULL;
    mcpw_config_options options = *given;
    options.size = sizeof options;
    options.files = options.files ? options.files : arg_all(args, &opt_config);
    options.clients = arg_all(args, &opt_client);
    options.servers = arg_all(args, &opt_server);
    options.dialect = arg_text(args, &opt_dialect);
    options.proxy = arg_text(args, &opt_proxy);
    options.trust_project = arg_given(args, &opt_trust_project);
    AUTO(direct_server) server = {0};
    TRY(read_direct_server(self, &server, &options));
    return exit_code_of(mcpw_config_load(&self->config, self->ctx, &options, &self->error));
}

static bool ask_for_consent(void *data, const mcpw_entry *entry)
{
    const session *self = data;
    size_t len = strlen(entry->name);
    if (self->target && (strncmp(self->target, entry->name, len) != 0 ||
                         (self->target[len] && self->target[len] != '.')))
        return false;
    mcpw_render_options options = render_options(self, stderr);
    char *shown = NULL;
    if (mcpw_entries_render(&shown, &entry, 1, &options, NULL) != MCPW_OK)
        return false;
    fprintf(stderr, "This project configures a server:\n%s", shown);
    mcpw_free(shown);
    return ask_yes_no(entry->remote ? "Contact it, now and until it changes?"
                                    : "Run it, now and until it changes?");
}

/* What is wrong with an entry is left to its row in the report. */
static void print_file_findings(const session *self)
{
    for (size_t i = 0; i < mcpw_config_finding_count(self->config); i++) {
        const mcpw_finding *finding = mcpw_config_finding_at(self->config, i);
        mcpw_render_options options = render_options(self, stderr);
        char *text = NULL;
        if (!finding->server && mcpw_finding_render(&text, finding, &options, NULL) == MCPW_OK)
            fputs(text, stderr);
        mcpw_free(text);
    }
}

int load_servers(session *self)
{
    mcpw_config_options options = {.consent = is_interactive() ? ask_for_consent : NULL,
                                   .consent_data = self};
    TRY(load_config(self, &options));
    print_file_findings(self);
    TRY(exit_code_of(mcpw_config_require_entries(self->config, &self->error)));
    cancel_on_signals(self->ctx);
    return EXIT_OK;
}

int load_named_servers(session *self)
{
    static option_list sources = {&opt_config,  &opt_url,   &opt_url_env, &opt_manifest,
                                  &opt_openapi, &opt_tools, NULL};
    bool has_source = self->args.launch != NULL;
    for (const option *const *source = sources; *source; source++)
        has_source |= arg_given(&self->args, *source);
    if (!has_source)
        return usage_error(&self->args, "name the servers with --config FILE, --url URL, "
                                        "--manifest FILE, --openapi FILE or -- COMMAND");
    return load_servers(self);
}

int open_tokenizer(session *self)
{
    return exit_code_of(
        mcpw_tokenizer_open(&self->tokenizer, arg_text(&self->args, &opt_tokenizer), &self->error));
}

int choose_scan_options(session *self, mcpw_scan_options *options)
{
    TRY(open_tokenizer(self));
    *options = (mcpw_scan_options){
        .size = sizeof *options,
        .tokenizer = arg_given(&self->args, &opt_tokenizer) ? self->tokenizer : NULL,
        .progress = show_progress,
        .context_window = (int64_t)arg_number(&self->args, &opt_context_window),
        .timeout_ms = (uint32_t)arg_number(&self->args, &opt_timeout),
        .protocol = (mcpw_protocol)arg_number(&self->args, &opt_protocol),
    };
    return EXIT_OK;
}
