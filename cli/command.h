/* Commands and their options, as tables that drive parsing, help, manual pages and completion. */
#pragma once

#include <mcpw/mcpw.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_TRIPPED = 2, /* a gate or a budget */
};

typedef enum value_kind {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_FILE,
    VALUE_CHOICE,   /* one of `choices` */
    VALUE_COUNT,    /* a whole number from 0 */
    VALUE_POSITIVE, /* a whole number from 1 */
    VALUE_NUMBER,   /* any finite number */
} value_kind;

typedef struct option {
    const char *name; /* without the dashes */
    char letter;
    value_kind kind;
    const char *value_name;
    const char *const *choices; /* ends in NULL */
    const char *help;
} option;

/* Each list ends in NULL. */
typedef const option *const option_list[];

typedef struct session session;

typedef struct command {
    const char *name;
    const char *operands; /* for the usage line */
    size_t least_operands;
    size_t most_operands;
    const char *summary;
    const char *description;
    const char *exit_codes;
    const option *const *options;
    bool takes_files;       /* its operands are any number of files */
    bool passes_options_on; /* those after its first operand are operands too */
    bool selects_servers;   /* it also takes `selection_options`, and a command after -- */
    /* Accepted and ignored, since mcp-weight takes any of its flags with any of its commands. */
    const option *const *tolerated;
    int (*run)(session *self);
} command;

extern const command *const commands[];
extern const command cmd_audit, cmd_check, cmd_call, cmd_tools, cmd_count, cmd_diff, cmd_lint,
    cmd_login, cmd_logout, cmd_ref, cmd_scan, cmd_serve, cmd_skill, cmd_slim, cmd_trust, cmd_usage;

/* The options that several commands share. */
extern const option opt_help, opt_version, opt_json, opt_verbose, opt_tokenizer, opt_timeout,
    opt_protocol, opt_plain_format, opt_findings_format, opt_ignore, opt_strict, opt_report_format,
    opt_config, opt_client, opt_server, opt_dialect, opt_out, opt_context_window, opt_fail_over,
    opt_fail_percent, opt_platform, opt_proxy;
/* The choices of a --mode, from MCPW_MODE_AUTO on. */
extern const char *const mode_names[];
extern option_list selection_options, mcp_weight_options;

const command *find_command(const char *name);

/* The options that a command's help shows; NULL past the end. */
const option *command_option_at(const command *cmd, size_t index);

void print_overview(void);
void print_help(const command *cmd);
