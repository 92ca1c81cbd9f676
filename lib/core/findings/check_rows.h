/*
 * The rules of `mcpw check`: RULE(constant, id, traits, step, summary). An id is permanent, and
 * docs/reference/check.md has a section for each, in this order. An includer defines RULE as it
 * needs.
 *
 * The row defines the constant, which is the id in capitals after MW_RULE_. The traits are 0 or a
 * set of mw_rule_trait from commands/check/internal.h. A row has no severity, because
 * mw_check_report() decides that for each finding. The step says what finds a breach:
 *
 *     ON_FILE(n, function)       runs for each file that parses.
 *     ON_ANY_ENTRY(n, function)  runs for each entry, even if it is switched off.
 *     ON_VALUE(n, function)      runs for each string of an active entry, unless an earlier step
 *                                has set the string's `explained`.
 *     ON_ENTRY(n, function)      runs for each active entry, after the steps for its strings.
 *     WITH(constant)             The function of that other rule reports this one too.
 *     LOADER                     The parser or the config loader reports it.
 *
 * An entry is active unless it is switched off or shadowed. The row also declares the function.
 *
 * Steps of one kind run in the order of `n`, so that a cause is reported before its effects. Where
 * the order does not matter, take the next free number of that kind. A number that is taken does
 * not compile.
 */
/* clang-format off */

/* Files */
RULE(MW_RULE_UNREADABLE, "unreadable", 0, LOADER, "The file cannot be read")
RULE(MW_RULE_EMPTY_FILE, "empty-file", 0, LOADER, "The file is empty")
RULE(MW_RULE_NO_SERVERS, "no-servers", 0, ON_FILE(1, mw_check_has_servers),
     "There are no servers to check")
RULE(MW_RULE_WRONG_FILE, "wrong-file", 0, ON_FILE(2, mw_check_file_place),
     "The client does not read servers from this file")
RULE(MW_RULE_TWO_CONFIGS, "two-configs", 0, ON_FILE(5, mw_check_other_build),
     "Another build of the client reads another file")
RULE(MW_RULE_WRONG_ROOT_KEY, "wrong-root-key", 0, LOADER,
     "The servers are under a key that the client does not read")
RULE(MW_RULE_WRONG_ROOT_TYPE, "wrong-root-type", 0, LOADER, "The map of servers is not an object")
RULE(MW_RULE_STRAY_ENTRY, "stray-entry", 0, ON_FILE(3, mw_check_stray_entries),
     "A server stands outside the map of servers")
RULE(MW_RULE_DUPLICATE_KEY, "duplicate-key", 0, ON_FILE(4, mw_check_duplicates),
     "An object has a key twice")
RULE(MW_RULE_TRUST_STORE, "trust-store", MW_NEEDS_MACHINE, LOADER,
     "The record of trusted entries cannot be used")

/* Syntax */
RULE(MW_RULE_SYNTAX, "syntax", 0, LOADER, "The file does not parse")
RULE(MW_RULE_ENCODING, "encoding", 0, LOADER, "The file is not UTF-8")
RULE(MW_RULE_BOM, "bom", 0, LOADER, "The file starts with a byte order mark")
RULE(MW_RULE_COMMENT, "comment", 0, LOADER, "The client does not take comments")
RULE(MW_RULE_TRAILING_COMMA, "trailing-comma", 0, LOADER,
     "The client does not take trailing commas")
RULE(MW_RULE_MISSING_COMMA, "missing-comma", 0, LOADER, "A comma is missing")
RULE(MW_RULE_MISSING_BRACE, "missing-brace", 0, LOADER, "A brace or bracket is missing")
RULE(MW_RULE_SECOND_OBJECT, "second-object", 0, LOADER, "A second object follows the first")
RULE(MW_RULE_CURLY_QUOTES, "curly-quotes", 0, LOADER, "A curly quote stands for a straight one")
RULE(MW_RULE_INVISIBLE_CHARACTER, "invisible-character", 0, LOADER,
     "An invisible character is in the way")
RULE(MW_RULE_BAD_ESCAPE, "bad-escape", 0, LOADER, "A single backslash is no valid escape")

/* Entries */
RULE(MW_RULE_REFUSED_NAME, "refused-name", 0, LOADER, "The client refuses the server's name")
RULE(MW_RULE_UNWISE_NAME, "unwise-name", MW_IS_NOTE, ON_ENTRY(1, mw_check_server_name),
     "The client may misread the server's name")
RULE(MW_RULE_NO_TRANSPORT, "no-transport", MW_BREAKS_SHAPE, LOADER,
     "The entry has neither a command nor a URL")
RULE(MW_RULE_TWO_TRANSPORTS, "two-transports", MW_BREAKS_SHAPE, LOADER,
     "The entry has both a command and a URL")
RULE(MW_RULE_MIXED_TRANSPORTS, "mixed-transports", MW_BREAKS_SHAPE, LOADER,
     "A key belongs to the other transport")
RULE(MW_RULE_NESTED_ENTRY, "nested-entry", MW_BREAKS_SHAPE, LOADER,
     "A server is nested inside an entry")
RULE(MW_RULE_MISSING_TYPE, "missing-type", MW_BREAKS_SHAPE, LOADER, "The client needs a type")
RULE(MW_RULE_UNKNOWN_TYPE, "unknown-type", MW_BREAKS_SHAPE, LOADER,
     "The client does not know the type")
RULE(MW_RULE_TYPE_MISMATCH, "type-mismatch", MW_BREAKS_SHAPE, LOADER,
     "The type contradicts the command or URL")
RULE(MW_RULE_WRONG_TYPE, "wrong-type", MW_BREAKS_SHAPE, LOADER, "A value is of the wrong kind")
RULE(MW_RULE_REFUSED_KEY, "refused-key", MW_BREAKS_SHAPE, LOADER, "The client refuses a key")
RULE(MW_RULE_IGNORED_KEY, "ignored-key", MW_REPAIR_ADDS_KEY, ON_ENTRY(2, mw_check_keys),
     "The client ignores a key")
RULE(MW_RULE_MISSPELT_KEY, "misspelt-key", MW_REPAIR_ADDS_KEY, WITH(MW_RULE_IGNORED_KEY),
     "A key is misspelt")
RULE(MW_RULE_TIMEOUT_UNIT, "timeout-unit", 0, ON_ENTRY(3, mw_check_timeouts),
     "A timeout seems to be in the wrong unit")
RULE(MW_RULE_DISABLED, "disabled", MW_IS_NOTE, ON_ANY_ENTRY(1, mw_check_state),
     "The entry is switched off")
RULE(MW_RULE_SHADOWED, "shadowed", MW_NEEDS_MACHINE | MW_IS_NOTE, WITH(MW_RULE_DISABLED),
     "The client uses another entry of the same name")
RULE(MW_RULE_NOT_APPROVED, "not-approved", MW_NEEDS_MACHINE, WITH(MW_RULE_DISABLED),
     "The client waits for the user's approval")

/* Commands */
RULE(MW_RULE_EMPTY_COMMAND, "empty-command", 0, LOADER, "The command is empty")
RULE(MW_RULE_COMMAND_NOT_FOUND, "command-not-found", MW_NEEDS_MACHINE, ON_VALUE(13, mw_check_path),
     "The command does not exist")
RULE(MW_RULE_NOT_EXECUTABLE, "not-executable", MW_NEEDS_MACHINE, WITH(MW_RULE_COMMAND_NOT_FOUND),
     "The command cannot be executed")
RULE(MW_RULE_VERSION_MANAGER, "version-manager", MW_NEEDS_MACHINE, WITH(MW_RULE_COMMAND_NOT_FOUND),
     "Only a version manager's PATH has the command")
RULE(MW_RULE_COMMAND_WITH_ARGUMENTS, "command-with-arguments", MW_REPAIR_ADDS_KEY,
     ON_VALUE(10, mw_check_command_line), "The command holds its arguments")
RULE(MW_RULE_JOINED_ARGUMENTS, "joined-arguments", 0, ON_VALUE(11, mw_check_joined),
     "One argument holds several")
RULE(MW_RULE_SHELL_SYNTAX, "shell-syntax", 0,
     ON_VALUE(0, mw_check_shell_habits) ON_ENTRY(5, mw_check_shell_syntax),
     "The arguments need a shell that does not read them")
RULE(MW_RULE_NOTHING_TO_RUN, "nothing-to-run", 0, ON_ENTRY(6, mw_check_launcher),
     "A launcher is given nothing to run")
RULE(MW_RULE_WRONG_ARGUMENT, "wrong-argument", 0, ON_ENTRY(11, mw_check_wrong_arguments),
     "A launcher or bridge refuses an argument")
RULE(MW_RULE_MISPLACED_OPTION, "misplaced-option", 0, ON_ENTRY(12, mw_check_options),
     "An option is on the wrong side of the package, image or script")
RULE(MW_RULE_MODULE_NAME, "module-name", 0, WITH(MW_RULE_NOTHING_TO_RUN),
     "python -m is not given a module")
RULE(MW_RULE_MISSING_PATH, "missing-path", MW_NEEDS_MACHINE, ON_ENTRY(9, mw_check_folders),
     "A script, file or folder does not exist")
RULE(MW_RULE_RELATIVE_PATH, "relative-path", 0, WITH(MW_RULE_COMMAND_NOT_FOUND),
     "A path depends on where the client starts")
RULE(MW_RULE_LITERAL_TILDE, "literal-tilde", 0, ON_VALUE(12, mw_check_tilde), "Nothing expands a ~")
RULE(MW_RULE_UNPINNED_PACKAGE, "unpinned-package", MW_IS_ADVICE, ON_ENTRY(7, mw_check_package),
     "A package has no fixed version")
RULE(MW_RULE_NPX_WITHOUT_YES, "npx-without-yes", MW_NEEDS_MACHINE, WITH(MW_RULE_UNPINNED_PACKAGE),
     "npx is set to refuse an install")
RULE(MW_RULE_DOCKER_STDIN, "docker-stdin", 0, ON_ENTRY(8, mw_check_docker),
     "A container has no standard input")
RULE(MW_RULE_DOCKER_TTY, "docker-tty", 0, WITH(MW_RULE_DOCKER_STDIN),
     "A container asks for a terminal")
RULE(MW_RULE_DOCKER_UNSET_VARIABLE, "docker-unset-variable", MW_NEEDS_MACHINE,
     WITH(MW_RULE_DOCKER_STDIN), "A container is passed a variable that is not set")
RULE(MW_RULE_DOCKER_UNPASSED_VARIABLE, "docker-unpassed-variable", 0, WITH(MW_RULE_DOCKER_STDIN),
     "A variable does not reach the container")
RULE(MW_RULE_BAD_POLICY, "bad-policy", 0, ON_ENTRY(10, mw_check_served),
     "The policy of mcpw serve has a mistake")
RULE(MW_RULE_HIDDEN_PROXY_TOOL, "hidden-proxy-tool", 0, WITH(MW_RULE_BAD_POLICY),
     "The client hides a tool that mcpw serve adds")
RULE(MW_RULE_STALE_DENIAL, "stale-denial", 0, WITH(MW_RULE_BAD_POLICY),
     "The policy of mcpw serve denies a tool that the client allows again")
RULE(MW_RULE_MANIFEST, "manifest", 0, WITH(MW_RULE_BAD_POLICY),
     "An operation manifest has a mistake")
RULE(MW_RULE_OPENAPI, "openapi", 0, WITH(MW_RULE_BAD_POLICY),
     "An OpenAPI document, or one of its operations, cannot be used")

/* Windows */
RULE(MW_RULE_CMD_SWITCH, "cmd-switch", 0, ON_ENTRY(13, mw_check_cmd_switch), "cmd lacks /c")
RULE(MW_RULE_NEEDS_CMD, "needs-cmd", 0, ON_ENTRY(14, mw_check_batch),
     "The client needs cmd /c to start a batch file")
RULE(MW_RULE_BATCH_ARGUMENT, "batch-argument", 0, WITH(MW_RULE_NEEDS_CMD),
     "cmd breaks an argument apart")
RULE(MW_RULE_WSL_UNPASSED_VARIABLE, "wsl-unpassed-variable", 0, ON_ENTRY(15, mw_check_wsl),
     "A variable does not reach WSL")
RULE(MW_RULE_FOREIGN_PATH, "foreign-path", 0, ON_VALUE(15, mw_check_foreign_path),
     "A path or program is for another system")

/* Values */
RULE(MW_RULE_URL_SCHEME, "url-scheme", 0, LOADER, "The URL does not start with http:// or https://")
RULE(MW_RULE_BAD_URL, "bad-url", 0, ON_VALUE(14, mw_check_url), "The URL is malformed")
RULE(MW_RULE_URL_TRANSPORT, "url-transport", 0, WITH(MW_RULE_BAD_URL),
     "The URL's path suggests another transport")
RULE(MW_RULE_PATH_ESCAPE, "path-escape", 0, ON_VALUE(3, mw_check_escapes),
     "A backslash in a path became a control character")
RULE(MW_RULE_STRAY_SPACE, "stray-space", 0, ON_VALUE(5, mw_check_spaces),
     "A value or name has space around it")
RULE(MW_RULE_LITERAL_QUOTES, "literal-quotes", 0, ON_VALUE(6, mw_check_quotes),
     "Quotes are part of a value")
RULE(MW_RULE_TYPOGRAPHIC_DASH, "typographic-dash", 0, ON_VALUE(4, mw_check_characters),
     "A flag starts with a dash that is no hyphen")
RULE(MW_RULE_BAD_NAME, "bad-name", 0, ON_VALUE(1, mw_check_member_name),
     "A variable or header has an impossible name")
RULE(MW_RULE_NUL_CHARACTER, "nul-character", MW_BREAKS_SHAPE, LOADER, "A value holds a NUL")
RULE(MW_RULE_UNPASSABLE_VALUE, "unpassable-value", 0, ON_VALUE(2, mw_check_passable),
     "A value cannot be passed to the server")
RULE(MW_RULE_PLACEHOLDER, "placeholder", 0, ON_VALUE(7, mw_check_placeholder),
     "A sample value was left in")
RULE(MW_RULE_EMPTY_VALUE, "empty-value", 0, ON_VALUE(9, mw_check_empty),
     "A variable or header is empty")
RULE(MW_RULE_LITERAL_SECRET, "literal-secret", 0, ON_ANY_ENTRY(2, mw_check_secrets),
     "A secret is written in the file")

/* Variables */
RULE(MW_RULE_UNSET_VARIABLE, "unset-variable", MW_NEEDS_MACHINE,
     ON_ENTRY(4, mw_check_named_variables), "A variable is not set")
RULE(MW_RULE_UNEXPANDED_VARIABLE, "unexpanded-variable", 0, ON_VALUE(8, mw_check_references),
     "The client does not expand a variable")
RULE(MW_RULE_UNDECLARED_INPUT, "undeclared-input", 0, WITH(MW_RULE_UNEXPANDED_VARIABLE),
     "An input is not declared")
RULE(MW_RULE_UNREADABLE_INCLUDE, "unreadable-include", MW_NEEDS_MACHINE, LOADER,
     "A file that the entry pulls in cannot be read")

#undef RULE
#undef ON_FILE
#undef ON_ANY_ENTRY
#undef ON_VALUE
#undef ON_ENTRY
#undef WITH
#undef LOADER
