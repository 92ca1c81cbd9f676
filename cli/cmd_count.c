/* mcpw count */
#include "session.h"

DEFINE_AUTO(mcpw_tally)

static const option opt_ids = {.name = "ids", .help = "Print the token ids, not their number"};

static int run(session *self)
{
    static const char *const standard_input[] = {"-", NULL};
    const arguments *args = &self->args;
    TRY(open_tokenizer(self));
    AUTO(mcpw_tally) *tally = NULL;
    if (mcpw_tally_files(&tally, self->ctx, self->tokenizer,
                         args->operand_count > 0 ? args->operands : standard_input,
                         arg_given(args, &opt_ids), &self->error) != MCPW_OK)
        return EXIT_FAILED;
    mcpw_render_options style = render_options(self, stdout);
    return print_report(self, mcpw_tally_render(&self->report, tally, &style, &self->error));
}

const command cmd_count = {
    .name = "count",
    .operands = "[FILE...]",
    .most_operands = SIZE_MAX,
    .takes_files = true,
    .summary = "Count the tokens in files or standard input",
    .description = "Count the tokens in each file, or in standard input, taken byte for byte. One "
                   "input prints the bare number.",
    .exit_codes = "0 on success, and 1 if an input cannot be read or is UTF-16 or UTF-32.",
    .options = (option_list){&opt_ids, &opt_tokenizer, &opt_json, &opt_plain_format, NULL},
    .run = run,
};
