/* Lists the rules of the lint. docs/lint.md has a section for each, in this order. */
#include "commands/lint/lint.h"

static const mcpw_rule rules[] = {
    {"not-listed", "The server's tools could not be listed"},
    {"stdout-noise", "The server writes logs to stdout"},
    {"malformed-message", "The server sends a message that is not JSON"},
    {"stray-reply", "The server answers a request that was not made"},
    {"redirect", "The server's URL redirects"},
    {"notification-refused", "The server answers a notification with an HTTP error"},
    {"null-cursor", "The list ends with a cursor of null"},
    {"cursor-loop", "The pages of the list go in a circle"},
    {"invalid-field", "A field of a tool is missing, or has the wrong type"},
    {"no-description", "A tool has no description"},
    {"name-characters", "A tool's name has characters that are refused"},
    {"name-too-long", "A tool's name is too long, perhaps once it has a prefix"},
    {"duplicate-name", "Two tools have one name"},
    {"too-many-tools", "There are more tools than a client or provider takes"},
    {"root-not-object", "A schema's root is not of type object"},
    {"boolean-schema", "A property's schema is true or false"},
    {"invalid-schema", "A keyword has a value that JSON Schema 2020-12 does not allow"},
    {"unknown-type", "A schema names a type that does not exist"},
    {"unresolved-ref", "A $ref leads to no schema"},
    {"invalid-pattern", "A pattern is not a JavaScript regular expression"},
    {"root-combinator", "An input schema has anyOf, oneOf, allOf, not or enum at its root"},
    {"no-properties", "An input schema has no properties"},
    {"array-without-items", "An array does not say what it holds"},
    {"property-key", "A property's key has characters or a length that is refused"},
    {"required-undefined", "A required property is not defined"},
    {"enum-value", "An enum is empty, or holds a value that is refused"},
    {"pattern-lookaround", "A pattern looks ahead or behind"},
    {"recursive-schema", "An input schema contains itself"},
    {"header-annotation", "An x-mcp-header annotation is invalid"},
    {"invisible-text", "Text has characters that a user cannot see"},
    {"broken-text", "Text has half of a surrogate pair"},
    {"concealment", "Text tells the model to keep something from the user"},
    {"unused-defs", "A schema carries definitions that nothing refers to"},
    {"repeated-schema", "The same subschema is spelt out many times"},
    {"repeated-text", "The same sentences are in many descriptions"},
    {"long-description", "A description is very long"},
    {"large-enum", "An enum has very many values"},
    {"similar-tools", "Two tools have names that mean the same"},
    {"read-only-missing", "A tool that seems to read is not marked read-only"},
    {"annotation-contradicted", "A tool's name contradicts its annotations"},
};

const mcpw_rule *mcpw_lint_rule_at(size_t index)
{
    return index < MW_COUNT(rules) ? &rules[index] : NULL;
}
