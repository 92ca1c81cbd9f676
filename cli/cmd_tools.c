/* mcpw tools */
#include "session.h"

DEFINE_AUTO(mcpw_catalog)

static const option opt_search = {
    .name = "search",
    .kind = VALUE_TEXT,
    .value_name = "QUERY",
    .help = "Only the tools that match, best first",
};
static const option opt_limit = {
    .name = "limit",
    .kind = VALUE_POSITIVE,
    .value_name = "N",
    .help = "At most N tools (default 10 in a search)",
};

int show_tools(session *self)
{
    const arguments *args = &self->args;
    mcpw_scan_options scan;
    self->target = args->operands[0];
    TRY(choose_scan_options(self, &scan));
    TRY(load_servers(self));
    const mcpw_catalog_options options = {
        .size = sizeof options,
        .name = self->target,
        .query = arg_text(args, &opt_search),
        .scan = &scan,
        .limit = (uint32_t)arg_number(args, &opt_limit),
    };
    AUTO(mcpw_catalog) *catalog = NULL;
    if (mcpw_catalog_load(&catalog, self->ctx, self->config, &options, &self->error) != MCPW_OK)
        return EXIT_FAILED;
    for (size_t i = 0; mcpw_catalog_problem_at(catalog, i); i++)
        print_error(self, mcpw_catalog_problem_at(catalog, i));
    if (mcpw_catalog_count(catalog) == 0)
        fputs(options.query ? "mcpw: no tool matches\n" : "mcpw: there are no tools\n", stderr);
    mcpw_render_options style = render_options(self, stdout);
    return print_report(self, mcpw_catalog_render(&self->report, catalog, &style, &self->error));
}

const command cmd_tools = {
    .name = "tools",
    .operands = "[SERVER[.TOOL]]",
    .most_operands = 1,
    .summary = "List, describe or search tools",
    .description = "List the tools of all servers or of one as compact signatures, show one tool's "
                   "whole definition, or search in plain words.",
    .exit_codes = "0 on success, and 1 if a name is wrong or no server's tools could be listed.",
    .options = (option_list){&opt_search, &opt_limit, &opt_proxy, &opt_json, &opt_plain_format,
                             &opt_timeout, &opt_protocol, NULL},
    .selects_servers = true,
    .run = show_tools,
};
