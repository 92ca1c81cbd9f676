/* mcpw ref */
#include "session.h"

#include <errno.h>
#include <string.h>

static const option opt_path = {
    .name = "path",
    .kind = VALUE_TEXT,
    .value_name = "PATH",
    .help = "A part of JSON, such as items[3].body, or user.login through arrays",
};
static const option opt_range = {
    .name = "range",
    .kind = VALUE_TEXT,
    .value_name = "FIRST-LAST",
    .help =
        "Items of an array (from 0), else lines (from 1); -20 for the last 20; b0-999 for bytes",
};
static const option opt_match = {
    .name = "match",
    .kind = VALUE_TEXT,
    .value_name = "TEXT",
    .help = "Only the items or lines that hold this text, or else this regular expression",
};
static const option opt_sql = {
    .name = "sql",
    .kind = VALUE_TEXT,
    .value_name = "QUERY",
    .help = "A SQLite query on the table t: the rows at --path, the largest list, or the CSV",
};
static const option opt_page_budget = {
    .name = "result-budget",
    .kind = VALUE_COUNT,
    .value_name = "N",
    .help = "Trim what is selected to N tokens (default: print all of it)",
};

static int print_bytes(const session *self, const char *bytes, size_t length)
{
    bool written = fwrite(bytes, 1, length, stdout) == length && fflush(stdout) == 0;
    return written ? EXIT_OK : fail_with(self, "cannot write the result", strerror(errno));
}

static int run(session *self)
{
    const arguments *args = &self->args;
    TRY(open_tokenizer(self));
    char *note = NULL;
    mcpw_ref_options options = {
        .size = sizeof options,
        .tokenizer = self->tokenizer,
        .budget = arg_budget(args, &opt_page_budget),
        .path = arg_text(args, &opt_path),
        .range = arg_text(args, &opt_range),
        .match = arg_text(args, &opt_match),
        .sql = arg_text(args, &opt_sql),
        .json = render_options(self, stdout).format == MCPW_FORMAT_JSON,
        .note = &note,
    };
    char *text = NULL;
    size_t length = 0;
    if (mcpw_ref_read(&text, &length, self->ctx, args->operands[0], &options, &self->error) !=
        MCPW_OK)
        return EXIT_FAILED;
    if (note)
        print_error(self, &(mcpw_error){.message = note});
    /* A copy of the stored bytes must not gain a line end. */
    bool is_copy = options.range ? options.range[0] == 'b' : !options.path;
    bool ends_line =
        options.json || options.match || options.sql || !is_copy || is_terminal(stdout);
    int status = ends_line ? print_text(self, text, length) : print_bytes(self, text, length);
    mcpw_free(note);
    mcpw_free(text);
    return status;
}

const command cmd_ref = {
    .name = "ref",
    .operands = "REF",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Read a result that was trimmed, or part of it",
    .description = "Print a result that was trimmed, given the path on its \"ref:\" line, or just "
                   "the lines or items that you select. If a budget cuts them, the last line says "
                   "what is left, and gives the options that read on.",
    .exit_codes =
        "0 on success, and 1 if the result is gone or has no such part, or the query fails.",
    .options = (option_list){&opt_path, &opt_range, &opt_match, &opt_sql, &opt_page_budget,
                             &opt_tokenizer, &opt_json, &opt_plain_format, NULL},
    .run = run,
};
