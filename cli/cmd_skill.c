/* mcpw skill */
#include "session.h"

#include <string.h>

static const option opt_install = {
    .name = "install",
    .help = "Write it where agents look for skills, or into FOLDER",
};

static int run(session *self)
{
    const char *folder = self->args.operands[0];
    if (arg_given(&self->args, &opt_install))
        return print_report(self,
                            mcpw_skill_install(&self->report, self->ctx, folder, &self->error));
    if (folder)
        return usage_error(&self->args, "to install the skill in a folder, write --install FOLDER");
    return print_text(self, mcpw_skill_text(), strlen(mcpw_skill_text()));
}

const command cmd_skill = {
    .name = "skill",
    .operands = "[--install [FOLDER]]",
    .most_operands = 1,
    .summary = "Print or install instructions that teach an agent to use mcpw",
    .description =
        "Print a SKILL.md that teaches an agent to call tools from a shell and to keep a "
        "server lean, or install it in ~/.agents/skills and ~/.claude/skills.",
    .exit_codes = "0 on success, and 1 if the file could not be written.",
    .options = (option_list){&opt_install, NULL},
    .run = run,
};
