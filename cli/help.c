/* --help, from the tables. */
#include "command.h"

#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 88,
    HELP_COLUMN = 28,
};

/* Continue a line that has reached `column`, breaking at spaces and indenting to it. */
static void print_wrapped(const char *text, int column)
{
    for (int used = column; *text; text += strspn(text, " ")) {
        int len = (int)strcspn(text, " ");
        if (used > column && used + 1 + len > WIDTH)
            used = printf("\n%*s", column, "") - 1;
        used += printf("%s%.*s", used > column ? " " : "", len, text);
        text += len;
    }
    putchar('\n');
}

static void print_option(const option *opt)
{
    int used = opt->letter ? printf("  -%c, --%s", opt->letter, opt->name)
                           : printf("      --%s", opt->name);
    if (opt->value_name)
        used += printf(" %s", opt->value_name);
    for (size_t i = 0; opt->choices && opt->choices[i]; i++)
        used += printf("%c%s", i == 0 ? ' ' : '|', opt->choices[i]);
    if (used > HELP_COLUMN - 2)
        used = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - used, "");
    print_wrapped(opt->help, HELP_COLUMN);
}

static void print_options(const option *const *options)
{
    for (; options && *options; options++)
        print_option(*options);
}

void print_help(const command *cmd)
{
    printf("usage: mcpw %s [OPTION...]%s%s%s\n\n", cmd->name, cmd->operands ? " " : "",
           cmd->operands ? cmd->operands : "",
           cmd->selects_servers ? " [-- COMMAND [ARG...]]" : "");
    print_wrapped(cmd->description, 0);
    putchar('\n');
    print_options(cmd->options);
    print_option(&opt_help);
    if (cmd->selects_servers) {
        puts("\nThese options choose the servers, as does a server's own command after --:");
        print_options(selection_options);
    }
    puts("\nExit status:");
    printf("  ");
    print_wrapped(cmd->exit_codes, 2);
}

void print_overview(void)
{
    puts("usage: mcpw COMMAND [OPTION...]\n\nCheck the MCP servers of your AI clients, see what "
         "they cost, and make them cost less.\n");
    for (const command *const *cmd = commands; *cmd; cmd++)
        printf("  %-8s %s\n", (*cmd)->name, (*cmd)->summary);
    puts("\n`mcpw` alone runs scan. `mcpw COMMAND --help` describes a command, and\n"
         "`mcpw --version` shows the version.");
}
