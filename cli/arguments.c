/* Parsing the command line. Options may stand anywhere, also before the command's name. */
#include "arguments.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMES = 64,
    LONGEST_NAME = 64,
};

int usage_error(const arguments *args, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("mcpw: ", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\n  see `mcpw %s%s--help`\n", args->command_named ? args->command->name : "",
            args->command_named ? " " : "");
    return EXIT_USAGE;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static bool names_option(const char *word, const option *candidate)
{
    if (word[1] != '-')
        return word[1] == candidate->letter && word[2] == '\0';
    size_t len = strcspn(word + 2, "=");
    return strlen(candidate->name) == len && strncmp(word + 2, candidate->name, len) == 0;
}

const option *find_option(const command *cmd, const char *word)
{
    for (size_t i = 0; command_option_at(cmd, i); i++)
        if (names_option(word, command_option_at(cmd, i)))
            return command_option_at(cmd, i);
    for (const option *const *other = cmd->tolerated; other && *other; other++)
        if (names_option(word, *other))
            return *other;
    return names_option(word, &opt_version) ? &opt_version : NULL;
}

static const command *command_with_option(const char *word)
{
    for (const command *const *cmd = commands; *cmd; cmd++)
        if (find_option(*cmd, word))
            return *cmd;
    return NULL;
}

/* Where the command's name is: the first word that is neither an option nor its value; or 0. */
static int find_command_word(int argc, const char *const *argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (!is_option(argv[i]))
            return i;
        const command *owner = command_with_option(argv[i]);
        if (!owner)
            return 0;
        i += find_option(owner, argv[i])->kind != VALUE_NONE && !strchr(argv[i], '=');
    }
    return 0;
}

static int unknown_command(const arguments *args, const char *word)
{
    const char *names[MOST_NAMES] = {0};
    for (size_t i = 0; commands[i]; i++)
        names[i] = commands[i]->name;
    const char *meant = mcpw_suggest(word, names);
    if (meant)
        return usage_error(args, "unknown command '%s'; did you mean '%s'?", word, meant);
    return usage_error(args, "unknown command '%s'", word);
}

static int unknown_option(const arguments *args, const char *word)
{
    const char *names[MOST_NAMES] = {0};
    for (size_t i = 0; command_option_at(args->command, i); i++)
        names[i] = command_option_at(args->command, i)->name;
    /* Without its value, which may be a secret. */
    char typed[LONGEST_NAME];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
    const command *owner = command_with_option(word);
    const char *meant = mcpw_suggest(typed + strspn(typed, "-"), names);
    if (owner)
        return usage_error(args, "%s is an option of `%s`, not of `%s`", typed, owner->name,
                           args->command->name);
    if (meant)
        return usage_error(args, "unknown option %s; did you mean --%s?", typed, meant);
    return usage_error(args, "unknown option %s", typed);
}

/* The number, or the index of the choice; NAN if the value is not of the option's kind. */
static double number_of(const option *opt, const char *value)
{
    if (opt->kind == VALUE_CHOICE) {
        for (int i = 0; opt->choices[i]; i++)
            if (strcmp(opt->choices[i], value) == 0)
                return i;
        return NAN;
    }
    char *end = NULL;
    double number = strtod(value, &end);
    if (end == value || *end != '\0' || !isfinite(number))
        return NAN;
    bool in_range = number >= (opt->kind == VALUE_POSITIVE) && number <= UINT32_MAX;
    return opt->kind == VALUE_NUMBER || (in_range && number == (uint32_t)number) ? number : NAN;
}

static int check_value(const arguments *args, const option *opt, const char *value)
{
    static const char *const expected[] = {
        [VALUE_COUNT] = "a whole number",
        [VALUE_POSITIVE] = "a whole number above 0",
        [VALUE_NUMBER] = "a number",
    };
    if (opt->kind < VALUE_CHOICE || !isnan(number_of(opt, value)))
        return EXIT_OK;
    bool is_time = opt->value_name && strcmp(opt->value_name, "MS") == 0;
    if (opt->kind != VALUE_CHOICE)
        return usage_error(args, "--%s takes %s%s, not '%s'", opt->name, expected[opt->kind],
                           is_time ? ", in milliseconds" : "", value);
    char choices[256] = "";
    for (size_t i = 0, len = 0; opt->choices[i]; i++, len = strlen(choices)) {
        const char *joint = i == 0 ? "" : opt->choices[i + 1] ? ", " : " or ";
        snprintf(choices + len, sizeof choices - len, "%s%s", joint, opt->choices[i]);
    }
    return usage_error(args, "--%s takes %s, not '%s'", opt->name, choices, value);
}

/* Moves `*word` past the option's value. */
static int take_option(arguments *args, const char *const **word)
{
    const option *opt = find_option(args->command, **word);
    if (!opt)
        return unknown_option(args, **word);
    const char *equals = strchr(**word, '=');
    if (opt->kind == VALUE_NONE && equals)
        return usage_error(args, "--%s takes no value", opt->name);
    const char *value = opt->kind == VALUE_NONE ? "" : equals ? equals + 1 : *++*word;
    if (!value)
        return usage_error(args, "--%s needs a value", opt->name);
    args->given[args->given_count++] = (argument){opt, value};
    return check_value(args, opt, value);
}

static int check_operands(const arguments *args)
{
    const command *cmd = args->command;
    if (arg_given(args, &opt_help) || arg_given(args, &opt_version))
        return EXIT_OK;
    if (args->operand_count < cmd->least_operands)
        return usage_error(args, "an argument is missing; usage: mcpw %s %s", cmd->name,
                           cmd->operands);
    if (args->operand_count > cmd->most_operands)
        return usage_error(args, "unexpected argument '%s'%s", args->operands[cmd->most_operands],
                           cmd->selects_servers
                               ? "; write --server NAME to pick a server, --config FILE for a "
                                 "config, or -- COMMAND to start a server"
                               : "");
    if (args->launch && !args->launch[0])
        return usage_error(args, "-- must be followed by the server's command");
    return EXIT_OK;
}

static int take_words(arguments *args, const char *const *word, const char *const *command_word)
{
    for (bool options_ended = false; *word && !args->launch; word++) {
        int status = EXIT_OK;
        if (word == command_word)
            continue;
        bool is_passed_on =
            args->command->passes_options_on && args->operand_count > 0 && strcmp(*word, "--") != 0;
        if (options_ended || is_passed_on || !is_option(*word))
            args->operands[args->operand_count++] = *word;
        else if (strcmp(*word, "--") != 0)
            status = take_option(args, &word);
        else if (args->command->selects_servers)
            args->launch = word + 1;
        else
            options_ended = true;
        if (status != EXIT_OK)
            return status;
    }
    return check_operands(args);
}

/* `mcpw help [COMMAND]` is `mcpw [COMMAND] --help`. */
static int ask_for_help(arguments *args, const char *topic)
{
    args->given[args->given_count++] = (argument){&opt_help, ""};
    if (!topic || is_option(topic))
        return EXIT_OK;
    if (!find_command(topic))
        return unknown_command(args, topic);
    args->command = find_command(topic);
    args->command_named = true;
    return EXIT_OK;
}

int arguments_parse(arguments *args, int argc, const char *const *argv)
{
    size_t room = (size_t)argc + 1;
    *args = (arguments){
        .program = argc > 0 ? argv[0] : "mcpw",
        .command = &cmd_scan,
        .given = calloc(room, sizeof *args->given),
        .operands = calloc(room, sizeof *args->operands),
        .lists = calloc(room * 4, sizeof *args->lists),
    };
    if (!args->given || !args->operands || !args->lists) {
        fputs("mcpw: out of memory\n", stderr);
        return EXIT_FAILED;
    }
    int at = find_command_word(argc, argv);
    if (at > 0 && strcmp(argv[at], "help") == 0)
        return ask_for_help(args, argv[at + 1]);
    if (at > 0 && !find_command(argv[at]))
        return unknown_command(args, argv[at]);
    args->command = at > 0 ? find_command(argv[at]) : args->command;
    args->command_named = at > 0;
    return take_words(args, argv + (argc > 0), argv + at);
}

void arguments_cleanup(arguments *args)
{
    free(args->given);
    free(args->operands);
    free(args->lists);
}

const char *arg_text(const arguments *args, const option *wanted)
{
    for (size_t i = args->given_count; i-- > 0;)
        if (args->given[i].option == wanted)
            return args->given[i].value;
    return NULL;
}

bool arg_given(const arguments *args, const option *wanted)
{
    return arg_text(args, wanted) != NULL;
}

double arg_number(const arguments *args, const option *wanted)
{
    const char *value = arg_text(args, wanted);
    return value ? number_of(wanted, value) : 0;
}

const char *const *arg_all(arguments *args, const option *wanted)
{
    if (!arg_given(args, wanted))
        return NULL;
    const char **values = args->lists + args->lists_used;
    for (size_t i = 0; i < args->given_count; i++)
        if (args->given[i].option == wanted)
            args->lists[args->lists_used++] = args->given[i].value;
    args->lists_used++;
    return values;
}

int64_t arg_budget(const arguments *args, const option *wanted)
{
    int64_t tokens = (int64_t)arg_number(args, wanted);
    return tokens == 0 && arg_given(args, wanted) ? MCPW_BUDGET_ZERO : tokens;
}

mcpw_mode arg_mode(const arguments *args, const option *wanted)
{
    if (!arg_given(args, wanted))
        return MCPW_MODE_DEFAULT;
    return (mcpw_mode)(MCPW_MODE_AUTO + (int)arg_number(args, wanted));
}
