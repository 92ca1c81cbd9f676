/* mcpw call */
#include "session.h"

#include <string.h>

DEFINE_AUTO(mcpw_answer)

static const option opt_args = {
    .name = "args",
    .kind = VALUE_TEXT,
    .value_name = "JSON",
    .help = "The tool's arguments, as one object",
};
static const option opt_out_dir = {
    .name = "out-dir",
    .kind = VALUE_FILE,
    .value_name = "FOLDER",
    .help = "Where images and other binary content go (default: the cache)",
};
static const option opt_call_budget = {
    .name = "result-budget",
    .kind = VALUE_COUNT,
    .value_name = "TOKENS",
    .help = "Trim a result that is longer than this, after storing it whole. With 0, not even a "
            "policy's \"keep\" rules trim it",
};
static const option opt_call_timeout = {
    .name = "timeout",
    .kind = VALUE_POSITIVE,
    .value_name = "MS",
    .help = "How long the server may take to start, and to answer (default 60000)",
};

/* A program gets the text untouched; only a terminal must be kept from its escapes. */
static int print_answer(session *self, const mcpw_answer *answer)
{
    mcpw_render_options style = render_options(self, stdout);
    if (style.format != MCPW_FORMAT_TEXT || is_terminal(stdout))
        return print_report(self, mcpw_answer_render(&self->report, answer, &style, &self->error));
    return print_text(self, answer->text, answer->text_len);
}

/* The tool may have an argument of the same name, so this is said only once the call is refused. */
static void warn_of_late_option(const char *const *words)
{
    for (; *words; words++) {
        const option *own = strncmp(*words, "--", 2) == 0 ? find_option(&cmd_call, *words) : NULL;
        if (own) {
            fprintf(stderr,
                    "mcpw: --%s was taken as an argument of the tool; if it is meant for mcpw, put "
                    "it before the tool's name\n",
                    own->name);
            return;
        }
    }
}

static int run(session *self)
{
    const arguments *args = &self->args;
    const char *const *words = args->operands + 1;
    for (const char *const *word = words; *word; word++)
        if (strcmp(*word, "--help") == 0)
            return show_tools(self);

    self->target = args->operands[0];
    TRY(open_tokenizer(self));
    TRY(load_servers(self));
    const mcpw_call_options options = {
        .size = sizeof options,
        .arguments = arg_text(args, &opt_args),
        .words = words,
        .folder = arg_text(args, &opt_out_dir),
        .timeout_ms = (uint32_t)arg_number(args, &opt_call_timeout),
        .protocol = (mcpw_protocol)arg_number(args, &opt_protocol),
        .result_budget = arg_budget(args, &opt_call_budget),
        .tokenizer = self->tokenizer,
    };
    AUTO(mcpw_answer) *answer = NULL;
    mcpw_status status =
        mcpw_call_tool(&answer, self->ctx, self->config, self->target, &options, &self->error);
    if (status == MCPW_ERR_ARGUMENT)
        warn_of_late_option(words);
    if (status != MCPW_OK)
        return EXIT_FAILED;
    if (answer->note)
        print_error(self, &(mcpw_error){.message = answer->note});
    TRY(print_answer(self, answer));
    return answer->is_error ? EXIT_FAILED : EXIT_OK;
}

const command cmd_call = {
    .name = "call",
    .operands = "SERVER.TOOL [--KEY=VALUE...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .passes_options_on = true,
    .summary = "Call a tool",
    .description = "Start one server and call one of its tools. The options below go before the "
                   "tool's name, and the tool's arguments go after it. A value gets the type that "
                   "the tool expects, a repeated key makes an array, and --KEY@=PATH reads the "
                   "value from a file. --help after the name describes the tool.",
    .exit_codes = "0 if the call succeeded, and 1 if it was refused or failed.",
    .options = (option_list){&opt_args, &opt_proxy, &opt_call_budget, &opt_tokenizer, &opt_out_dir,
                             &opt_json, &opt_plain_format, &opt_call_timeout, &opt_protocol, NULL},
    .selects_servers = true,
    .run = run,
};
