/* mcpw serve */
#include "session.h"

#include <stdlib.h>

typedef char text;
#define text_free free

DEFINE_AUTO(text)
DEFINE_AUTO(mcpw_loop)
DEFINE_AUTO(mcpw_policy)
DEFINE_AUTO(mcpw_proxy)

static const option opt_policy = {
    .name = "policy",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Rules on which tools are allowed and listed, and which fields of results are kept",
};
static const option opt_read_only = {
    .name = "read-only",
    .help = "Allow only the tools that are marked read-only",
};
static const option opt_mode = {
    .name = "mode",
    .kind = VALUE_CHOICE,
    .choices = mode_names,
    .help = "How tools are shown to the model (default auto)",
};
static const option opt_list_budget = {
    .name = "list-budget",
    .kind = VALUE_COUNT,
    .value_name = "TOKENS",
    .help = "How many tokens the list of tools may take (default 1000)",
};
static const option opt_serve_result_budget = {
    .name = "result-budget",
    .kind = VALUE_COUNT,
    .value_name = "TOKENS",
    .help = "Trim results that are longer than this; 0 trims none (default: to suit the client)",
};
static const option opt_start_timeout = {
    .name = "timeout",
    .kind = VALUE_POSITIVE,
    .value_name = "MS",
    .help = "How long a server may take to start (default 120000)",
};

static void print_log(void *data, const char *line)
{
    (void)data;
    fprintf(stderr, "%s\n", line);
}

static int run(session *self)
{
    const arguments *args = &self->args;
    AUTO(mcpw_policy) *policy = NULL;
    if (arg_given(args, &opt_policy))
        TRY(exit_code_of(
            mcpw_policy_load(&policy, self->ctx, arg_text(args, &opt_policy), &self->error)));
    TRY(open_tokenizer(self));
    TRY(load_named_servers(self));
    /* A client that does not read our log must not end us. */
    survive_closed_pipes();
    /* The agent's shell may have another PATH and another folder. */
    AUTO(text) *program = program_path(args->program);
    const mcpw_proxy_options options = {
        .size = sizeof options,
        .policy = policy,
        .tokenizer = self->tokenizer,
        .command = program,
        .on_log = print_log,
        .list_budget = arg_budget(args, &opt_list_budget),
        .result_budget = arg_budget(args, &opt_serve_result_budget),
        .mode = arg_mode(args, &opt_mode),
        .timeout_ms = (uint32_t)arg_number(args, &opt_start_timeout),
        .protocol = (mcpw_protocol)arg_number(args, &opt_protocol),
        .read_only = arg_given(args, &opt_read_only),
    };
    AUTO(mcpw_loop) *loop = NULL;
    AUTO(mcpw_proxy) *proxy = NULL;
    TRY(exit_code_of(mcpw_loop_new(&loop, self->ctx, &self->error)));
    TRY(exit_code_of(mcpw_proxy_new(&proxy, loop, self->config, &options, &self->error)));
    pass_signals_to(proxy);
    mcpw_status status = mcpw_server_run(mcpw_proxy_server(proxy), &self->error);
    pass_signals_to(NULL);
    return exit_code_of(status);
}

const command cmd_serve = {
    .name = "serve",
    .summary = "Run as a proxy that offers servers' tools in fewer tokens",
    .description = "Be an MCP server on stdio, in front of the servers that are named. It lists "
                   "their tools within a budget, starts each at its first call, and trims long "
                   "results after storing them whole.",
    .exit_codes = "0 when the client has disconnected, and 1 if the proxy could not start.",
    .options = (option_list){&opt_policy, &opt_read_only, &opt_mode, &opt_list_budget,
                             &opt_serve_result_budget, &opt_tokenizer, &opt_start_timeout,
                             &opt_protocol, NULL},
    .selects_servers = true,
    .run = run,
};
