/* The table of commands, and the options that several of them share. */
#include "command.h"

#include <string.h>

const command *const commands[] = {
    &cmd_check, &cmd_audit, &cmd_lint,  &cmd_scan,   &cmd_diff, &cmd_usage,
    &cmd_slim,  &cmd_serve, &cmd_tools, &cmd_call,   &cmd_ref,  &cmd_skill,
    &cmd_count, &cmd_trust, &cmd_login, &cmd_logout, NULL,
};

const option opt_help = {.name = "help", .letter = 'h', .help = "Show this help"};
const option opt_version = {.name = "version", .help = "Show the version"};
const option opt_json = {.name = "json", .help = "Print JSON"};
const option opt_verbose = {.name = "verbose", .letter = 'v', .help = "Show more detail"};

const option opt_plain_format = {
    .name = "format",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"text", "json", NULL},
    .help = "The form of the report",
};

const option opt_report_format = {
    .name = "format",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"text", "json", "markdown", NULL},
    .help = "The form of the report",
};

const option opt_findings_format = {
    .name = "format",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"text", "json", "sarif", "github", NULL},
    .help = "The form of the report",
};

/* The choices are in the order of mcpw_platform. */
const option opt_platform = {
    .name = "platform",
    .kind = VALUE_CHOICE,
    .choices = (const char *const[]){"native", "linux", "macos", "windows", NULL},
    .help = "Check as if the configs were on this operating system",
};

const option opt_ignore = {
    .name = "ignore",
    .kind = VALUE_TEXT,
    .value_name = "RULE[:SERVER]",
    .help = "Silence a rule, everywhere or for one server (repeatable)",
};

const option opt_strict = {.name = "strict", .help = "Treat warnings as errors"};

const option opt_tokenizer = {
    .name = "tokenizer",
    .kind = VALUE_TEXT,
    .value_name = "NAME",
    .help = "How to count tokens: cl100k_base (default), o200k_base, an estimate (claude, "
            "claude-3, gemini or chars4), or your own RANK_FILE:PATTERN",
};

const option opt_timeout = {
    .name = "timeout",
    .kind = VALUE_POSITIVE,
    .value_name = "MS",
    .help = "How many milliseconds each server may take (default 15000)",
};

const char *const mode_names[] = {"auto", "full", "grouped", "search", "code", "brief", NULL};

const option opt_protocol = {
    .name = "protocol",
    .kind = VALUE_CHOICE,
    .choices =
        (const char *const[]){
            [MCPW_PROTOCOL_LEGACY] = "legacy", [MCPW_PROTOCOL_MODERN] = "modern", NULL},
    .help = "Which MCP handshake to try first: legacy (default) is initialize, and modern is "
            "server/discover",
};

option_list mcp_weight_options = {
    &opt_config,         &opt_out,       &opt_verbose,      &opt_timeout,
    &opt_context_window, &opt_fail_over, &opt_fail_percent, NULL,
};

const command *find_command(const char *name)
{
    for (const command *const *cmd = commands; *cmd; cmd++)
        if (strcmp((*cmd)->name, name) == 0)
            return *cmd;
    return NULL;
}

const option *command_option_at(const command *cmd, size_t index)
{
    static option_list last = {&opt_help, NULL};
    const option *const *lists[] = {cmd->options, cmd->selects_servers ? selection_options : NULL,
                                    last};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const option *const *opt = lists[i]; opt && *opt; opt++)
            if (index-- == 0)
                return *opt;
    return NULL;
}
