/* mcpw slim */
#include "session.h"

DEFINE_AUTO(mcpw_slim)

static const option opt_slim_mode = {
    .name = "mode",
    .kind = VALUE_CHOICE,
    .choices = mode_names,
    .help = "How the proxy shows tools to the model. The default is brief, which shortens their "
            "definitions, or full for a client that loads them on demand",
};
static const option opt_slim_budget = {
    .name = "result-budget",
    .kind = VALUE_COUNT,
    .value_name = "TOKENS",
    .help = "Trim results that are longer than this; 0 trims none",
};
static const option opt_prune = {
    .name = "prune",
    .help = "Wrap nothing; switch off the servers and hide the tools that were never used",
};
static const option opt_apply = {
    .name = "apply",
    .help = "Show the changes, ask, and then make them",
};
static const option opt_yes = {
    .name = "yes",
    .letter = 'y',
    .help = "With --apply, do not ask",
};
static const option opt_tracked = {
    .name = "tracked",
    .help = "Also change files that git tracks, or that have hard links",
};
static const option opt_undo = {
    .name = "undo",
    .help = "Take back wrapping and pruning, in every file or in those that are named",
};

static int show(session *self, const mcpw_slim *slim, bool with_changes)
{
    mcpw_render_options style = render_options(self, stdout);
    style.changes = with_changes;
    return print_report(self, mcpw_slim_render(&self->report, slim, &style, &self->error));
}

static bool has_action(const mcpw_slim *slim, mcpw_slim_action action)
{
    for (size_t i = 0; i < mcpw_slim_server_count(slim); i++)
        if (mcpw_slim_server_at(slim, i)->action == action)
            return true;
    return false;
}

static bool changes_something(const mcpw_slim *slim)
{
    return has_action(slim, MCPW_SLIM_WRAP) || has_action(slim, MCPW_SLIM_UPDATE) ||
           has_action(slim, MCPW_SLIM_SWITCH_OFF) || has_action(slim, MCPW_SLIM_HIDE);
}

static int show_plan(session *self, const mcpw_slim *slim)
{
    TRY(show(self, slim, false));
    if (changes_something(slim) && render_options(self, stdout).format == MCPW_FORMAT_TEXT)
        puts("Nothing has changed yet. Add --apply to do it; `mcpw slim --undo` takes it back.");
    return EXIT_OK;
}

static int apply(session *self, mcpw_slim *slim)
{
    mcpw_status status = mcpw_slim_apply(slim, &self->error);
    if (status == MCPW_OK || has_action(slim, MCPW_SLIM_FAILED))
        TRY(show(self, slim, false));
    return status == MCPW_OK ? EXIT_OK : EXIT_FAILED;
}

/* Ignoring one would undo everything. */
static bool names_direct_server(const arguments *args)
{
    bool found = args->launch != NULL;
    for (const option *const *each = selection_options; *each; each++)
        found |= arg_given(args, *each) && (*each)->kind != VALUE_NONE && *each != &opt_config &&
                 *each != &opt_client && *each != &opt_server && *each != &opt_dialect;
    return found;
}

static int undo(session *self, const char *const *files)
{
    arguments *args = &self->args;
    if (names_direct_server(args))
        return usage_error(args, "only the servers of a config can be unwrapped");
    mcpw_config_options selection = {
        .size = sizeof selection,
        .files = files,
        .clients = arg_all(args, &opt_client),
        .servers = arg_all(args, &opt_server),
        .dialect = arg_text(args, &opt_dialect),
    };
    AUTO(mcpw_slim) *slim = NULL;
    TRY(exit_code_of(mcpw_slim_plan_undo(&slim, self->ctx, &selection, &self->error)));
    return apply(self, slim);
}

/* A program that reads stdout gets one report, so then the diff goes beside the question. */
static int confirm(session *self, const mcpw_slim *slim)
{
    bool agreed = arg_given(&self->args, &opt_yes);
    if (render_options(self, stdout).format == MCPW_FORMAT_TEXT || (!agreed && !is_interactive())) {
        TRY(show(self, slim, true));
    } else if (!agreed) {
        char *text = NULL;
        mcpw_render_options style = render_options(self, stderr);
        style.changes = true;
        TRY(exit_code_of(mcpw_slim_render(&text, slim, &style, &self->error)));
        fputs(text, stderr);
        mcpw_free(text);
    }
    fflush(stdout);
    if (!agreed && !is_interactive())
        return fail_with(self,
                         "nothing was changed, since there is no terminal in which to ask you",
                         "add --yes to make the changes without being asked");
    if (agreed || !changes_something(slim) || ask_yes_no("Make these changes?"))
        return EXIT_OK;
    return fail_with(self, "nothing was changed", NULL);
}

static int run(session *self)
{
    arguments *args = &self->args;
    bool applies = arg_given(args, &opt_apply);
    bool undoes = arg_given(args, &opt_undo);
    if (undoes && (applies || arg_given(args, &opt_slim_mode) || arg_given(args, &opt_slim_budget)))
        return usage_error(args,
                           "--undo cannot be combined with --apply, --mode or --result-budget");
    bool prunes = arg_given(args, &opt_prune);
    if (prunes && (undoes || arg_given(args, &opt_slim_mode) || arg_given(args, &opt_slim_budget)))
        return usage_error(args,
                           "--prune cannot be combined with --undo, --mode or --result-budget");
    if (arg_given(args, &opt_yes) && !applies && !undoes)
        return usage_error(args, "--yes goes with --apply");
    if (args->operand_count > 0 && (!undoes || arg_given(args, &opt_config)))
        return usage_error(args,
                           "slim takes a server as --server NAME, and a config as --config FILE");
    if (undoes)
        return undo(self, args->operand_count > 0 ? args->operands : arg_all(args, &opt_config));

    mcpw_scan_options scan;
    TRY(choose_scan_options(self, &scan));
    TRY(load_servers(self));
    mcpw_slim_options options = {
        .size = sizeof options,
        .scan = &scan,
        .mode = arg_mode(args, &opt_slim_mode),
        .tracked = arg_given(args, &opt_tracked),
        .result_budget = arg_budget(args, &opt_slim_budget),
        .prune = prunes,
    };
    AUTO(mcpw_slim) *slim = NULL;
    TRY(exit_code_of(mcpw_slim_plan(&slim, self->config, &options, &self->error)));
    if (!applies)
        return show_plan(self, slim);
    TRY(confirm(self, slim));
    return apply(self, slim);
}

const command cmd_slim = {
    .name = "slim",
    .operands = "[--apply | --undo [FILE...]]",
    .most_operands = SIZE_MAX,
    .takes_files = true,
    .summary = "Make your servers cost fewer tokens and less memory, or undo that",
    .description =
        "Show how many tokens and how much memory each client's servers take now, and how much "
        "they would take behind mcpw's proxy. Nothing changes until you add --apply, which edits "
        "your configs so that the servers start through `mcpw serve`. That is called wrapping "
        "them, and --undo takes it back. Only a server in a config file can be wrapped.",
    .exit_codes =
        "0 even if some servers are left as they are, and 1 if a change failed or you declined it.",
    .options = (option_list){&opt_slim_mode, &opt_slim_budget, &opt_prune, &opt_apply, &opt_yes,
                             &opt_tracked, &opt_undo, &opt_json, &opt_plain_format, &opt_verbose,
                             &opt_tokenizer, &opt_timeout, &opt_protocol, NULL},
    .selects_servers = true,
    .run = run,
};
