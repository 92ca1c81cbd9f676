/* mcpw lint */
#include "session.h"

DEFINE_AUTO(mcpw_lint)

static int run(session *self)
{
    mcpw_scan_options scan;
    TRY(choose_scan_options(self, &scan));
    TRY(load_servers(self));
    mcpw_lint_options options = {
        .size = sizeof options,
        .ignore = arg_all(&self->args, &opt_ignore),
        .scan = &scan,
        .strict = arg_given(&self->args, &opt_strict),
    };
    AUTO(mcpw_lint) *lint = NULL;
    TRY(exit_code_of(mcpw_lint_run(&lint, self->ctx, self->config, &options, &self->error)));
    mcpw_render_options style = render_options(self, stdout);
    TRY(print_report(self, mcpw_lint_render(&self->report, lint, &style, &self->error)));
    return (int)mcpw_lint_result(lint);
}

const command cmd_lint = {
    .name = "lint",
    .summary = "Find faults and waste in tool definitions",
    .description = "List the tools of servers, or read a saved list, and report what a client or a "
                   "provider would reject, what is hidden from the user, and which tokens could be "
                   "saved.",
    .exit_codes = "0 if there are no errors, and 1 if there are some or a server's tools could not "
                  "be listed.",
    .options = (option_list){&opt_json, &opt_findings_format, &opt_strict, &opt_ignore,
                             &opt_tokenizer, &opt_timeout, &opt_protocol, NULL},
    .selects_servers = true,
    .run = run,
};
