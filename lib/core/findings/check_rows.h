/* The rules of `mcpw check`, one row each. Define RULE before you include this file. */
/* clang-format off */

/* Files */
RULE(MW_RULE_UNREADABLE, "unreadable", 0,
     "The file cannot be read")
RULE(MW_RULE_EMPTY_FILE, "empty-file", 0,
     "The file is empty")
RULE(MW_RULE_NO_SERVERS, "no-servers", 0,
     "There are no servers to check")
RULE(MW_RULE_WRONG_FILE, "wrong-file", 0,
     "The client does not read servers from this file")
RULE(MW_RULE_WRONG_ROOT_KEY, "wrong-root-key", 0,
     "The servers are under a key that the client does not read")
RULE(MW_RULE_WRONG_ROOT_TYPE, "wrong-root-type", 0,
     "The map of servers is not an object")
RULE(MW_RULE_STRAY_ENTRY, "stray-entry", 0,
     "A server stands outside the map of servers")
RULE(MW_RULE_DUPLICATE_KEY, "duplicate-key", 0,
     "An object has a key twice")
RULE(MW_RULE_TRUST_STORE, "trust-store", MW_NEEDS_MACHINE,
     "The record of trusted entries cannot be used")

/* Syntax */
RULE(MW_RULE_SYNTAX, "syntax", 0,
     "The file does not parse")
RULE(MW_RULE_ENCODING, "encoding", 0,
     "The file is not UTF-8")
RULE(MW_RULE_BOM, "bom", 0,
     "The file starts with a byte order mark")
RULE(MW_RULE_COMMENT, "comment", 0,
     "The client does not take comments")
RULE(MW_RULE_TRAILING_COMMA, "trailing-comma", 0,
     "The client does not take trailing commas")
RULE(MW_RULE_MISSING_COMMA, "missing-comma", 0,
     "A comma is missing")
RULE(MW_RULE_MISSING_BRACE, "missing-brace", 0,
     "A brace or bracket is missing")
RULE(MW_RULE_SECOND_OBJECT, "second-object", 0,
     "A second object follows the first")
RULE(MW_RULE_CURLY_QUOTES, "curly-quotes", 0,
     "A curly quote stands for a straight one")
RULE(MW_RULE_INVISIBLE_CHARACTER, "invisible-character", 0,
     "An invisible character is in the way")
RULE(MW_RULE_BAD_ESCAPE, "bad-escape", 0,
     "A single backslash is no valid escape")

/* Entries */
RULE(MW_RULE_REFUSED_NAME, "refused-name", 0,
     "The client refuses the server's name")
RULE(MW_RULE_UNWISE_NAME, "unwise-name", 0,
     "The client may misread the server's name")
RULE(MW_RULE_NO_TRANSPORT, "no-transport", MW_BREAKS_SHAPE,
     "The entry has neither a command nor a URL")
RULE(MW_RULE_TWO_TRANSPORTS, "two-transports", MW_BREAKS_SHAPE,
     "The entry has both a command and a URL")
RULE(MW_RULE_MIXED_TRANSPORTS, "mixed-transports", MW_BREAKS_SHAPE,
     "A key belongs to the other transport")
RULE(MW_RULE_NESTED_ENTRY, "nested-entry", MW_BREAKS_SHAPE,
     "A server is nested inside an entry")
RULE(MW_RULE_MISSING_TYPE, "missing-type", MW_BREAKS_SHAPE,
     "The client needs a type")
RULE(MW_RULE_UNKNOWN_TYPE, "unknown-type", MW_BREAKS_SHAPE,
     "The client does not know the type")
RULE(MW_RULE_TYPE_MISMATCH, "type-mismatch", MW_BREAKS_SHAPE,
     "The type contradicts the command or URL")
RULE(MW_RULE_WRONG_TYPE, "wrong-type", MW_BREAKS_SHAPE,
     "A value is of the wrong kind")
RULE(MW_RULE_REFUSED_KEY, "refused-key", MW_BREAKS_SHAPE,
     "The client refuses a key")
RULE(MW_RULE_IGNORED_KEY, "ignored-key", MW_REPAIR_ADDS_KEY,
     "The client ignores a key")
RULE(MW_RULE_MISSPELT_KEY, "misspelt-key", MW_REPAIR_ADDS_KEY,
     "A key is misspelt")
RULE(MW_RULE_TIMEOUT_UNIT, "timeout-unit", 0,
     "A timeout seems to be in the wrong unit")
RULE(MW_RULE_DISABLED, "disabled", 0,
     "The entry is switched off")
RULE(MW_RULE_SHADOWED, "shadowed", MW_NEEDS_MACHINE,
     "The client uses another entry of the same name")
RULE(MW_RULE_NOT_APPROVED, "not-approved", MW_NEEDS_MACHINE,
     "The client waits for the user's approval")

/* Commands */
RULE(MW_RULE_EMPTY_COMMAND, "empty-command", 0,
     "The command is empty")
RULE(MW_RULE_COMMAND_NOT_FOUND, "command-not-found", MW_NEEDS_MACHINE,
     "The command does not exist")
RULE(MW_RULE_NOT_EXECUTABLE, "not-executable", MW_NEEDS_MACHINE,
     "The command cannot be executed")
RULE(MW_RULE_VERSION_MANAGER, "version-manager", MW_NEEDS_MACHINE,
     "Only a version manager's PATH has the command")
RULE(MW_RULE_COMMAND_WITH_ARGUMENTS, "command-with-arguments", MW_REPAIR_ADDS_KEY,
     "The command holds its arguments")
RULE(MW_RULE_JOINED_ARGUMENTS, "joined-arguments", 0,
     "One argument holds several")
RULE(MW_RULE_SHELL_SYNTAX, "shell-syntax", 0,
     "The arguments need a shell that does not read them")
RULE(MW_RULE_NOTHING_TO_RUN, "nothing-to-run", 0,
     "A launcher is given nothing to run")
RULE(MW_RULE_WRONG_ARGUMENT, "wrong-argument", 0,
     "A launcher or bridge refuses an argument")
RULE(MW_RULE_MODULE_NAME, "module-name", 0,
     "python -m is not given a module")
RULE(MW_RULE_MISSING_PATH, "missing-path", MW_NEEDS_MACHINE,
     "A script, file or folder does not exist")
RULE(MW_RULE_RELATIVE_PATH, "relative-path", 0,
     "A path depends on where the client starts")
RULE(MW_RULE_LITERAL_TILDE, "literal-tilde", 0,
     "Nothing expands a ~")
RULE(MW_RULE_UNPINNED_PACKAGE, "unpinned-package", 0,
     "A package has no fixed version")
RULE(MW_RULE_NPX_WITHOUT_YES, "npx-without-yes", 0,
     "npx may ask before it installs")
RULE(MW_RULE_DOCKER_STDIN, "docker-stdin", 0,
     "A container has no standard input")
RULE(MW_RULE_DOCKER_TTY, "docker-tty", 0,
     "A container asks for a terminal")
RULE(MW_RULE_DOCKER_UNSET_VARIABLE, "docker-unset-variable", MW_NEEDS_MACHINE,
     "A container is passed a variable that is not set")
RULE(MW_RULE_DOCKER_UNPASSED_VARIABLE, "docker-unpassed-variable", 0,
     "A variable does not reach the container")
RULE(MW_RULE_BAD_POLICY, "bad-policy", 0,
     "The policy of mcpw serve has a mistake")
RULE(MW_RULE_HIDDEN_PROXY_TOOL, "hidden-proxy-tool", 0,
     "The client hides a tool that mcpw serve adds")
RULE(MW_RULE_STALE_DENIAL, "stale-denial", 0,
     "The policy of mcpw serve denies a tool that the client allows again")
RULE(MW_RULE_MANIFEST, "manifest", 0,
     "An operation manifest has a mistake")

/* Values */
RULE(MW_RULE_URL_SCHEME, "url-scheme", 0,
     "The URL does not start with http:// or https://")
RULE(MW_RULE_BAD_URL, "bad-url", 0,
     "The URL is malformed")
RULE(MW_RULE_URL_TRANSPORT, "url-transport", 0,
     "The URL's path suggests another transport")
RULE(MW_RULE_PATH_ESCAPE, "path-escape", 0,
     "A backslash in a path became a control character")
RULE(MW_RULE_STRAY_SPACE, "stray-space", 0,
     "A value or name has space around it")
RULE(MW_RULE_LITERAL_QUOTES, "literal-quotes", 0,
     "Quotes are part of a value")
RULE(MW_RULE_TYPOGRAPHIC_DASH, "typographic-dash", 0,
     "A flag starts with a dash that is no hyphen")
RULE(MW_RULE_BAD_NAME, "bad-name", 0,
     "A variable or header has an impossible name")
RULE(MW_RULE_NUL_CHARACTER, "nul-character", MW_BREAKS_SHAPE,
     "A value holds a NUL")
RULE(MW_RULE_UNPASSABLE_VALUE, "unpassable-value", 0,
     "A value cannot be passed to the server")
RULE(MW_RULE_PLACEHOLDER, "placeholder", 0,
     "A sample value was left in")
RULE(MW_RULE_EMPTY_VALUE, "empty-value", 0,
     "A variable or header is empty")
RULE(MW_RULE_LITERAL_SECRET, "literal-secret", 0,
     "A secret is written in the file")

/* Variables */
RULE(MW_RULE_UNSET_VARIABLE, "unset-variable", MW_NEEDS_MACHINE,
     "A variable is not set")
RULE(MW_RULE_UNEXPANDED_VARIABLE, "unexpanded-variable", 0,
     "The client does not expand a variable")
RULE(MW_RULE_UNDECLARED_INPUT, "undeclared-input", 0,
     "An input is not declared")
RULE(MW_RULE_UNREADABLE_INCLUDE, "unreadable-include", MW_NEEDS_MACHINE,
     "A file that the entry pulls in cannot be read")
