/* mcpw audit */
#include "session.h"

DEFINE_AUTO(mcpw_audit)

static const option opt_registry = {
    .name = "registry",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "Ask this registry, not the one that the package manager would use",
};
static const option opt_python_index = {
    .name = "python-index",
    .kind = VALUE_TEXT,
    .value_name = "URL",
    .help = "The same for Python packages alone",
};

static const option opt_request_timeout = {
    .name = "timeout",
    .kind = VALUE_POSITIVE,
    .value_name = "MS",
    .help = "How long each request may take (default 15000)",
};

static int run(session *self)
{
    arguments *args = &self->args;
    if (args->operand_count > 0 && arg_given(args, &opt_config))
        return usage_error(args, "name the files with --config or without it, not both ways");
    mcpw_config_options selection = {.files = args->operand_count > 0 ? args->operands : NULL};
    TRY(load_config(self, &selection));
    cancel_on_signals(self->ctx);

    mcpw_audit_options options = {
        .size = sizeof options,
        .registry = arg_text(args, &opt_registry),
        .python_index = arg_text(args, &opt_python_index),
        .ignore = arg_all(args, &opt_ignore),
        .timeout_ms = (uint32_t)arg_number(args, &opt_request_timeout),
        .trust_project = selection.trust_project,
    };
    AUTO(mcpw_audit) *audit = NULL;
    TRY(exit_code_of(mcpw_audit_run(&audit, self->config, &options, &self->error)));
    mcpw_render_options style = render_options(self, stdout);
    TRY(print_report(self, mcpw_audit_render(&self->report, audit, &style, &self->error)));
    return (int)mcpw_audit_result(audit);
}

const command cmd_audit = {
    .name = "audit",
    .operands = "[FILE...]",
    .most_operands = SIZE_MAX,
    .takes_files = true,
    .summary = "Find servers whose packages are missing or deprecated",
    .description = "Ask the registry about the npm or Python package behind each server: whether "
                   "it is missing, deprecated, yanked, stale or behind. No server is started.",
    .exit_codes =
        "0 if no package is dead, 1 if that could not be found out, and 2 if one is dead.",
    .options = (option_list){&opt_json, &opt_findings_format, &opt_registry, &opt_python_index,
                             &opt_ignore, &opt_request_timeout, NULL},
    .selects_servers = true,
    .run = run,
};
