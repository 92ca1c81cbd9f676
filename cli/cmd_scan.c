/* mcpw scan */
#include "session.h"

const option opt_out = {
    .name = "out",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Also save the figures as a snapshot, for `mcpw diff` or to commit",
};
const option opt_context_window = {
    .name = "context-window",
    .kind = VALUE_POSITIVE,
    .value_name = "N",
    .help = "The context window in tokens (default: that of each client's model)",
};
static const option opt_budget = {
    .name = "budget",
    .kind = VALUE_COUNT,
    .value_name = "N",
    .help = "Fail if a client's tools and instructions take more than N tokens",
};
static const option opt_format = {
    .name = "format",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"text", "json", "markdown", "html", NULL},
    .help = "The form of the report",
};
static const option opt_usage = {
    .name = "usage",
    .help = "Also show the tools that the clients' transcripts never call",
};
static const option opt_transcripts = {
    .name = "transcripts",
    .kind = VALUE_FILE,
    .value_name = "PATH",
    .help = "As --usage, with the transcripts in this file or folder (repeatable)",
};
static const option opt_used_since = {
    .name = "since",
    .kind = VALUE_TEXT,
    .value_name = "WHEN",
    .help = "As --usage, from an age such as 30d or from a date",
};

static bool wants_usage(const arguments *args)
{
    return arg_given(args, &opt_usage) || arg_given(args, &opt_transcripts) ||
           arg_given(args, &opt_used_since);
}

static void warn_of(const session *self, const char *const *problems)
{
    for (; *problems; problems++)
        print_error(self, &(mcpw_error){.message = *problems});
}

static int print_snapshot(session *self, const mcpw_snapshot *snapshot)
{
    AUTO(mcpw_usage) *usage = NULL;
    if (wants_usage(&self->args)) {
        const mcpw_usage_options options = {
            .size = sizeof options,
            .paths = arg_all(&self->args, &opt_transcripts),
            .since = arg_text(&self->args, &opt_used_since),
            .snapshot = snapshot,
            .tokenizer = self->tokenizer,
        };
        TRY(exit_code_of(mcpw_usage_run(&usage, self->ctx, &options, &self->error)));
        warn_of(self, mcpw_usage_errors(usage));
        warn_of(self, mcpw_usage_unread(usage));
    }
    mcpw_render_options style = render_options(self, stdout);
    style.usage = usage;
    return print_report(self, mcpw_snapshot_render(&self->report, snapshot, &style, &self->error));
}

static int run(session *self)
{
    const mcpw_render_options style = render_options(self, stdout);
    const char *out = arg_text(&self->args, &opt_out);
    if (wants_usage(&self->args) && style.format == MCPW_FORMAT_JSON)
        return usage_error(&self->args,
                           "a snapshot holds no usage; for that, run 'mcpw usage --json'");
    mcpw_scan_options options;
    TRY(choose_scan_options(self, &options));
    options.weights_only =
        !out && !style.verbose &&
        (style.format == MCPW_FORMAT_TEXT || style.format == MCPW_FORMAT_MARKDOWN);
    TRY(load_servers(self));
    AUTO(mcpw_snapshot) *snapshot = NULL;
    if (mcpw_scan_run(&snapshot, self->ctx, self->config, &options, &self->error) != MCPW_OK)
        return EXIT_FAILED;

    /* First the file: a reader of the report may close the pipe early. */
    bool saved = !out || mcpw_snapshot_save(snapshot, self->ctx, out, &self->error) == MCPW_OK;
    TRY(print_snapshot(self, snapshot));
    if (!saved || !arg_given(&self->args, &opt_budget))
        return saved ? EXIT_OK : EXIT_FAILED;

    int64_t budget = (int64_t)arg_number(&self->args, &opt_budget);
    mcpw_status verdict = mcpw_snapshot_check_budget(snapshot, budget, &self->error);
    if (verdict == MCPW_ERR_LIMIT)
        return EXIT_TRIPPED;
    return verdict == MCPW_OK ? EXIT_OK : EXIT_FAILED;
}

const command cmd_scan = {
    .name = "scan",
    .summary = "Start your servers and count the tokens of their tool definitions",
    .description = "Connect to the servers of all AI clients on this machine, or to those named, "
                   "and report the tokens that their tool definitions take. A project's servers "
                   "run only after you agree to them.",
    .exit_codes = "0 even if some servers fail, and 1 if there are no servers or a named "
                  "transcript cannot be read. With --budget, 1 if a server was not weighed and 2 "
                  "if a client is over the budget.",
    .options = (option_list){&opt_json, &opt_format, &opt_verbose, &opt_out, &opt_budget,
                             &opt_usage, &opt_transcripts, &opt_used_since, &opt_context_window,
                             &opt_tokenizer, &opt_timeout, &opt_protocol, NULL},
    .selects_servers = true,
    .tolerated = mcp_weight_options,
    .run = run,
};
