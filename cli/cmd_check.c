/* mcpw check */
#include "session.h"

DEFINE_AUTO(mcpw_check)
DEFINE_AUTO(mcpw_fix)

static const option opt_portable = {
    .name = "portable",
    .help = "Skip the rules that depend on this machine",
};

static const option opt_fix = {
    .name = "fix",
    .help = "First make the repairs that have only one right answer, after a backup",
};
static const option opt_dry_run = {
    .name = "dry-run",
    .help = "With --fix, show the diff and change nothing",
};

static const option opt_manifest_file = {
    .name = "manifest",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Check a manifest of REST operations in place of configs",
};
static const option opt_openapi_file = {
    .name = "openapi",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Check an OpenAPI document in place of configs",
};
static const option opt_tools_file = {
    .name = "tools",
    .kind = VALUE_FILE,
    .value_name = "FILE",
    .help = "Check that a saved tools/list result parses, in place of configs",
};

static int load(session *self)
{
    const arguments *args = &self->args;
    const mcpw_endpoint direct = {
        .size = sizeof direct,
        .manifest = arg_text(args, &opt_manifest_file),
        .openapi = arg_text(args, &opt_openapi_file),
        .tools_file = arg_text(args, &opt_tools_file),
    };
    mcpw_config_options selection = {.size = sizeof selection,
                                     .files = args->operand_count > 0 ? args->operands : NULL};
    int sources = !!direct.manifest + !!direct.openapi + !!direct.tools_file;
    if (sources == 0)
        return load_config(self, &selection);
    if (selection.files || arg_given(args, &opt_config) || arg_given(args, &opt_fix) || sources > 1)
        return usage_error(
            args, "--manifest, --openapi and --tools each go alone, without configs or --fix");
    selection.direct = &direct;
    return exit_code_of(mcpw_config_load(&self->config, self->ctx, &selection, &self->error));
}

static int repair(session *self, const mcpw_check_options *options)
{
    bool dry_run = arg_given(&self->args, &opt_dry_run);
    AUTO(mcpw_fix) *fix = NULL;
    TRY(exit_code_of(mcpw_fix_plan(&fix, self->config, options, &self->error)));
    bool failed = !dry_run && mcpw_fix_apply(fix, &self->error) != MCPW_OK;
    /* A program that reads stdout gets one report: the diff of a dry run, or else the check. */
    mcpw_render_options style = render_options(self, stdout);
    if (style.format == MCPW_FORMAT_TEXT || dry_run)
        TRY(print_report(self, mcpw_fix_render(&self->report, fix, &style, &self->error)));
    if (style.format == MCPW_FORMAT_TEXT && dry_run)
        puts("This is a dry run. The report below is of the files as they still are.\n");
    return failed ? MCPW_CHECK_BAD_FILE : EXIT_OK;
}

static int run(session *self)
{
    arguments *args = &self->args;
    if (args->operand_count > 0 && arg_given(args, &opt_config))
        return usage_error(args, "name the files either with --config or without it");
    if (arg_given(args, &opt_dry_run) && !arg_given(args, &opt_fix))
        return usage_error(args, "--dry-run goes with --fix");
    TRY(load(self));

    const mcpw_check_options options = {
        .size = sizeof options,
        .ignore = arg_all(args, &opt_ignore),
        .strict = arg_given(args, &opt_strict),
        .portable = arg_given(args, &opt_portable),
    };
    if (arg_given(args, &opt_fix)) {
        TRY(repair(self, &options));
        TRY(load(self));
    }
    AUTO(mcpw_check) *check = NULL;
    TRY(exit_code_of(mcpw_check_run(&check, self->config, &options, &self->error)));
    mcpw_render_options style = render_options(self, stdout);
    if (!arg_given(args, &opt_dry_run) || style.format == MCPW_FORMAT_TEXT)
        TRY(print_report(self, mcpw_check_render(&self->report, check, &style, &self->error)));
    return (int)mcpw_check_result(check);
}

const command cmd_check = {
    .name = "check",
    .operands = "[FILE...]",
    .most_operands = SIZE_MAX,
    .takes_files = true,
    .summary = "Find what is broken in configs, without starting anything",
    .description = "Check the configs of all AI clients on this machine, or the named files, as "
                   "each client reads them. Nothing is started or contacted.",
    .exit_codes = "0 if there are no errors, 1 if a server's entry has one, and 2 if a whole file "
                  "has one or there are no servers.",
    .options =
        (option_list){&opt_json, &opt_findings_format, &opt_strict, &opt_portable, &opt_platform,
                      &opt_ignore, &opt_fix, &opt_dry_run, &opt_config, &opt_client, &opt_server,
                      &opt_dialect, &opt_manifest_file, &opt_openapi_file, &opt_tools_file, NULL},
    .run = run,
};
