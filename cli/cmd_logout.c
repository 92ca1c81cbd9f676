/* mcpw logout */
#include "session.h"

static int run(session *self)
{
    TRY(load_config(self, &(mcpw_config_options){0}));
    AUTO(mcpw_access) *access = NULL;
    TRY(exit_code_of(mcpw_logout(&access, self->config, self->args.operands[0], &self->error)));
    mcpw_render_options style = render_options(self, stdout);
    return print_report(self, mcpw_access_render(&self->report, access, &style, &self->error));
}

const command cmd_logout = {
    .name = "logout",
    .operands = "[SERVER]",
    .most_operands = 1,
    .summary = "Sign out of a remote server",
    .description = "Delete the tokens that `mcpw login` stored for a server, and ask their issuer "
                   "to revoke them.",
    .exit_codes =
        "0 if the tokens were deleted or there were none, and 1 if they could not be deleted.",
    .options = (option_list){&opt_json, &opt_plain_format, NULL},
    .selects_servers = true,
    .run = run,
};
