/* mcpw usage */
#include "session.h"

#include <string.h>

static const option opt_since = {
    .name = "since",
    .kind = VALUE_TEXT,
    .value_name = "WHEN",
    .help = "Only what is newer than an age (12h, 30d, 2w) or a date",
};
static const option opt_scan_report = {
    .name = "scan-report",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "A file from `mcpw scan --out`, to also show the tokens of each definition and the "
            "tools that were never called",
};
static const option opt_transcript_format = {
    .name = "transcript-format",
    .kind = VALUE_CHOICE,
    /* In the order of mcpw_transcript_format. */
    .choices = (const char *const[]){"auto", "simple", "claude-code", "codex", "gemini-cli",
                                     "copilot-cli", "opencode", "cline", "cursor", "vscode", NULL},
    .help = "Read only records of this format (default auto)",
};
/* mcp-weight names the transcript's format with it. */
static const option opt_either_format = {
    .name = "format",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"text", "json", "auto", "simple", "claude-code", NULL},
    .help = "The form of the report, or as --transcript-format",
};

static mcpw_transcript_format transcript_format(const arguments *args)
{
    const char *const *names = opt_transcript_format.choices;
    mcpw_transcript_format format = MCPW_TRANSCRIPT_AUTO;
    for (const argument *arg = args->given; arg < args->given + args->given_count; arg++)
        if (arg->option == &opt_transcript_format || arg->option == &opt_either_format)
            for (size_t i = 0; names[i]; i++)
                if (strcmp(arg->value, names[i]) == 0)
                    format = (mcpw_transcript_format)i;
    return format;
}

static int run(session *self)
{
    arguments *args = &self->args;
    TRY(open_tokenizer(self));
    const char *report = arg_text(args, &opt_scan_report);
    AUTO(mcpw_snapshot) *snapshot = NULL;
    if (report && mcpw_snapshot_load(&snapshot, self->ctx, report, &self->error) != MCPW_OK)
        return EXIT_FAILED;
    /* All of them: a name in a transcript is read by what else it could mean. */
    mcpw_config_options servers = {.size = sizeof servers,
                                   .files = arg_all(args, &opt_config),
                                   .dialect = arg_text(args, &opt_dialect)};
    if (!report || arg_given(args, &opt_config))
        TRY(exit_code_of(mcpw_config_load(&self->config, self->ctx, &servers, &self->error)));

    mcpw_usage_options options = {
        .size = sizeof options,
        .paths = args->operands,
        .since = arg_text(args, &opt_since),
        .snapshot = snapshot,
        .config = self->config,
        .tokenizer = self->tokenizer,
        .format = transcript_format(args),
        .clients = arg_all(args, &opt_client),
        .servers = arg_all(args, &opt_server),
    };
    AUTO(mcpw_usage) *usage = NULL;
    TRY(exit_code_of(mcpw_usage_run(&usage, self->ctx, &options, &self->error)));
    mcpw_render_options style = render_options(self, stdout);
    TRY(print_report(self, mcpw_usage_render(&self->report, usage, &style, &self->error)));
    return exit_code_of(mcpw_usage_check_readable(usage, &self->error));
}

const command cmd_usage = {
    .name = "usage",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .takes_files = true,
    .summary = "Show which tools your clients have called",
    .description = "Count the calls of each tool, and the tokens of their results, in the "
                   "transcripts of your AI clients. To read others, name files or folders, or - "
                   "for standard input. It starts no server, and prints names and numbers only.",
    .exit_codes =
        "0 even if some lines are malformed, and 1 if a transcript or the snapshot cannot be read.",
    .options = (option_list){&opt_since, &opt_scan_report, &opt_config, &opt_client, &opt_server,
                             &opt_dialect, &opt_transcript_format, &opt_tokenizer, &opt_json,
                             &opt_either_format, &opt_verbose, NULL},
    .tolerated = mcp_weight_options,
    .run = run,
};
