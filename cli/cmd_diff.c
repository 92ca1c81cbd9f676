/* mcpw diff */
#include "session.h"

DEFINE_AUTO(mcpw_diff)

const option opt_fail_over = {
    .name = "fail-over",
    .kind = VALUE_NUMBER,
    .value_name = "TOKENS",
    .help = "Fail if the stack grew by more than this",
};
const option opt_fail_percent = {
    .name = "fail-percent",
    .kind = VALUE_NUMBER,
    .value_name = "P",
    .help = "Fail if the stack grew by more than P percent",
};

static int run(session *self)
{
    const arguments *args = &self->args;
    AUTO(mcpw_snapshot) *before = NULL;
    AUTO(mcpw_snapshot) *after = NULL;
    AUTO(mcpw_diff) *diff = NULL;
    if (mcpw_snapshot_load(&before, self->ctx, args->operands[0], &self->error) != MCPW_OK ||
        mcpw_snapshot_load(&after, self->ctx, args->operands[1], &self->error) != MCPW_OK ||
        mcpw_diff_new(&diff, before, after, &self->error) != MCPW_OK)
        return EXIT_FAILED;
    mcpw_render_options style = render_options(self, stdout);
    TRY(print_report(self, mcpw_diff_render(&self->report, diff, &style, &self->error)));

    mcpw_gate gate = {
        .size = sizeof gate,
        .tokens = arg_number(args, &opt_fail_over),
        .percent = arg_number(args, &opt_fail_percent),
        .has_tokens = arg_given(args, &opt_fail_over),
        .has_percent = arg_given(args, &opt_fail_percent),
    };
    return mcpw_diff_check_gate(diff, &gate, &self->error) == MCPW_OK ? EXIT_OK : EXIT_TRIPPED;
}

const command cmd_diff = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compare two saved scans, and fail if the tokens grew too much",
    .description = "Compare two snapshots, which are the files that `mcpw scan --out` or "
                   "mcp-weight writes, server by server and tool by tool. A server that was not "
                   "weighed on one side counts neither as a saving nor as growth.",
    .exit_codes = "0 on success, and 1 if a snapshot cannot be read or the two use different "
                  "tokenizers. With --fail-over or --fail-percent, 2 if the growth is over the "
                  "limit or a server in AFTER was not weighed.",
    .options = (option_list){&opt_fail_over, &opt_fail_percent, &opt_json, &opt_report_format,
                             &opt_verbose, NULL},
    .tolerated = mcp_weight_options,
    .run = run,
};
