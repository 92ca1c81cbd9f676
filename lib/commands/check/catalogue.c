/* All rules of preflight. An identifier is permanent, and has a section in docs/check.md. */
#include "commands/check/check.h"

const mcpw_rule mw_check_rules[] = {
    /* Files */
    {"unreadable", "The file cannot be read"},
    {"empty-file", "The file is empty"},
    {"no-servers", "There are no servers to check"},
    {"wrong-file", "The client does not read servers from this file"},
    {"wrong-root-key", "The servers are under a key that the client does not read"},
    {"wrong-root-type", "The map of servers is not an object"},
    {"stray-entry", "A server stands outside the map of servers"},
    {"duplicate-key", "An object has a key twice"},
    {"trust-store", "The record of trusted entries cannot be used"},
    /* Syntax */
    {"syntax", "The file does not parse"},
    {"encoding", "The file is not UTF-8"},
    {"bom", "The file starts with a byte order mark"},
    {"comment", "The client does not take comments"},
    {"trailing-comma", "The client does not take trailing commas"},
    {"missing-comma", "A comma is missing"},
    {"missing-brace", "A brace or bracket is missing"},
    {"second-object", "A second object follows the first"},
    {"curly-quotes", "A curly quote stands for a straight one"},
    {"invisible-character", "An invisible character is in the way"},
    {"bad-escape", "A single backslash is no valid escape"},
    /* Entries */
    {"refused-name", "The client refuses the server's name"},
    {"unwise-name", "The client may misread the server's name"},
    {"no-transport", "The entry has neither a command nor a URL"},
    {"two-transports", "The entry has both a command and a URL"},
    {"mixed-transports", "A key belongs to the other transport"},
    {"nested-entry", "A server is nested inside an entry"},
    {"missing-type", "The client needs a type"},
    {"unknown-type", "The client does not know the type"},
    {"type-mismatch", "The type contradicts the command or URL"},
    {"wrong-type", "A value is of the wrong kind"},
    {"refused-key", "The client refuses a key"},
    {"ignored-key", "The client ignores a key"},
    {"misspelt-key", "A key is misspelt"},
    {"timeout-unit", "A timeout seems to be in the wrong unit"},
    {"disabled", "The entry is switched off"},
    {"shadowed", "The client uses another entry of the same name"},
    {"not-approved", "The client waits for the user's approval"},
    /* Commands */
    {"empty-command", "The command is empty"},
    {"command-not-found", "The command does not exist"},
    {"not-executable", "The command cannot be executed"},
    {"version-manager", "Only a version manager's PATH has the command"},
    {"command-with-arguments", "The command holds its arguments"},
    {"joined-arguments", "One argument holds several"},
    {"shell-syntax", "The arguments need a shell that does not read them"},
    {"nothing-to-run", "A launcher is given nothing to run"},
    {"wrong-argument", "A launcher or bridge refuses an argument"},
    {"module-name", "python -m is not given a module"},
    {"missing-path", "A script, file or folder does not exist"},
    {"relative-path", "A path depends on where the client starts"},
    {"literal-tilde", "Nothing expands a ~"},
    {"unpinned-package", "A package has no fixed version"},
    {"npx-without-yes", "npx may ask before it installs"},
    {"docker-stdin", "A container has no standard input"},
    {"docker-tty", "A container asks for a terminal"},
    {"docker-unset-variable", "A container is passed a variable that is not set"},
    {"docker-unpassed-variable", "A variable does not reach the container"},
    {"bad-policy", "The policy of mcpw serve has a mistake"},
    {"hidden-proxy-tool", "The client hides a tool that mcpw serve adds"},
    {"stale-denial", "The policy of mcpw serve denies a tool that the client allows again"},
    {"manifest", "An operation manifest has a mistake"},
    /* Values */
    {"url-scheme", "The URL does not start with http:// or https://"},
    {"bad-url", "The URL is malformed"},
    {"url-transport", "The URL's path suggests another transport"},
    {"path-escape", "A backslash in a path became a control character"},
    {"stray-space", "A value or name has space around it"},
    {"literal-quotes", "Quotes are part of a value"},
    {"typographic-dash", "A flag starts with a dash that is no hyphen"},
    {"bad-name", "A variable or header has an impossible name"},
    {"nul-character", "A value holds a NUL"},
    {"unpassable-value", "A value cannot be passed to the server"},
    {"placeholder", "A sample value was left in"},
    {"empty-value", "A variable or header is empty"},
    {"literal-secret", "A secret is written in the file"},
    /* Variables */
    {"unset-variable", "A variable is not set"},
    {"unexpanded-variable", "The client does not expand a variable"},
    {"undeclared-input", "An input is not declared"},
    {"unreadable-include", "A file that the entry pulls in cannot be read"},
    {0},
};

const mcpw_rule *mcpw_check_rule_at(size_t index)
{
    return index < MW_COUNT(mw_check_rules) - 1 ? &mw_check_rules[index] : NULL;
}

bool mw_rule_needs_machine(const char *rule)
{
    return mw_strv_has(MW_WORDS("trust-store", "shadowed", "not-approved", "command-not-found",
                                "not-executable", "version-manager", "missing-path",
                                "docker-unset-variable", "unset-variable", "unreadable-include"),
                       rule);
}

bool mw_rule_is_about_shape(const char *rule)
{
    return mw_strv_has(MW_WORDS("no-transport", "two-transports", "mixed-transports",
                                "nested-entry", "missing-type", "unknown-type", "type-mismatch",
                                "wrong-type", "refused-key", "nul-character"),
                       rule);
}
