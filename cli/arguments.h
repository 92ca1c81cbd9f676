/* The command line, parsed and checked against the tables of command.h. */
#pragma once

#include "command.h"

typedef struct argument {
    const option *option;
    const char *value;
} argument;

typedef struct arguments {
    const char *program; /* argv[0] */
    const command *command;
    bool command_named; /* otherwise it is the default one */
    argument *given;
    size_t given_count;
    const char **operands; /* ends in NULL */
    size_t operand_count;
    const char *const *launch; /* the command after --, or NULL */
    const char **lists;        /* room for what arg_all() returns */
    size_t lists_used;
} arguments;

/* Returns an exit code, and has said what is wrong unless that is EXIT_OK. */
int arguments_parse(arguments *args, int argc, const char *const *argv);
void arguments_cleanup(arguments *args);

/* The option of `cmd` that a word such as --name=value names, or NULL. */
const option *find_option(const command *cmd, const char *word);

bool arg_given(const arguments *args, const option *wanted);
/* The last value, or NULL. */
const char *arg_text(const arguments *args, const option *wanted);
/* The last value of a numeric option, or the index of a choice; 0 if it is not given. */
double arg_number(const arguments *args, const option *wanted);
/* A budget as the library takes it: 0 if it is not given. */
int64_t arg_budget(const arguments *args, const option *wanted);
/* Of an option whose choices are mode_names. */
mcpw_mode arg_mode(const arguments *args, const option *wanted);
/* All values, ending in NULL; NULL if there are none. Call it at most twice for an option. */
const char *const *arg_all(arguments *args, const option *wanted);

/* Say what is wrong with the command line, and return EXIT_USAGE. */
int usage_error(const arguments *args, const char *format, ...) PRINTF_LIKE(2, 3);
