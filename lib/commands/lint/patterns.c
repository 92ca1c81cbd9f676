/* Checks the regular expressions in a schema by scanning them. They are never run. */
#include "commands/lint/internal.h"

static const mw_fault lookaround = {
    .rule = "pattern-lookaround",
    .rejection = "OpenAI's API rejects the whole request on some models and routes",
    .only = MW_LIKE_OPENAI_API,
    .hint = "leave the pattern out, and check the value in the server",
};
static const mw_fault javascript_only = {
    .rule = "pattern-unportable",
    .rejection = "OpenAI's API cannot compile it, and rejects the whole request",
    .only = MW_LIKE_OPENAI_API,
    .hint = "use plain classes and groups, or check the value in the server",
};
static const mw_fault foreign_input = {
    .rule = "invalid-pattern",
    .is_minor = true,
    .rejection = "a provider that compiles it may reject it",
    .hint = "write the regex as JavaScript does",
};
static const mw_fault foreign_output = {
    .rule = "invalid-pattern",
    MW_BY_TYPESCRIPT_SDK,
    .hint = "write the regex as JavaScript does with its `u` flag",
};

typedef struct features {
    bool looks_around;
    const char *flaw;         /* why JavaScript cannot compile it, or NULL */
    const char *unportable;   /* what JavaScript has and Python's `re` lacks, or NULL */
    bool has_needless_escape; /* which JavaScript refuses under its `u` flag */
} features;

/* `rest` follows a backslash. */
static void scan_escape(features *found, mw_str rest, bool in_class)
{
    if (rest.len == 0 ||
        (mw_is_alpha(*rest.ptr) && !mw_is_one_of(*rest.ptr, "bBcdDfknpPrsStuvwWx")))
        found->flaw = "an escape that JavaScript does not have";
    else if (mw_is_one_of(*rest.ptr, "pP"))
        found->unportable = "a Unicode property such as \\p{L}";
    else if (mw_is_one_of(*rest.ptr, "ck") || mw_starts_with(rest, "u{"))
        found->unportable = "one of the escapes \\c, \\k and \\u{...}";
    else if (!mw_is_alnum(*rest.ptr) && !mw_is_one_of(*rest.ptr, "^$\\.*+?()[]{}|/"))
        found->has_needless_escape |= !in_class || *rest.ptr != '-';
}

/* `rest` follows "(?". */
static void scan_group(features *found, mw_str rest)
{
    if (mw_starts_with(rest, "=") || mw_starts_with(rest, "!") || mw_starts_with(rest, "<=") ||
        mw_starts_with(rest, "<!"))
        found->looks_around = true;
    else if (mw_starts_with(rest, "<"))
        found->unportable = "a named group";
    else if (!mw_starts_with(rest, ":"))
        found->flaw = "a flag or group of another regex dialect";
}

static features scan(mw_str pattern)
{
    features found = {0};
    size_t depth = 0;
    bool in_class = false;
    for (size_t i = 0; i < pattern.len; i++) {
        char c = pattern.ptr[i];
        if (c == '\\') {
            scan_escape(&found, mw_str_skip(pattern, ++i), in_class);
        } else if (in_class || c == '[') {
            in_class = c != ']';
        } else if (c == '(') {
            depth++;
            if (mw_starts_with(mw_str_skip(pattern, i), "(?"))
                scan_group(&found, mw_str_skip(pattern, i + 2));
        } else if (c == ')' && depth-- == 0) {
            break;
        } else if (i == 0 && mw_is_one_of(c, "*+?")) {
            found.flaw = "nothing to repeat at its start";
        }
    }
    if (depth != 0 || in_class)
        found.flaw = "an unmatched bracket";
    return found;
}

static void check_pattern(mw_inspection *self, const mw_node *at, mw_str pattern, bool is_output)
{
    features found = scan(pattern);
    if (found.looks_around && !is_output)
        mw_flag(self, &lookaround, at, "a regex pattern uses lookaround");
    if (found.unportable && !is_output)
        mw_flag(self, &javascript_only, at, "a regex pattern has %s", found.unportable);
    if (found.has_needless_escape && is_output)
        mw_flag(self, &foreign_output, at, "a regex pattern escapes a plain character");
    if (found.flaw)
        mw_flag(self, is_output ? &foreign_output : &foreign_input, at, "a regex pattern has %s",
                found.flaw);
}

static void check_schema(mw_inspection *self, const mw_schema *schema, bool is_output)
{
    mw_each(each, &schema->all) {
        const mw_subschema *sub = *each;
        if (!sub->used)
            continue;
        check_pattern(self, sub->node, mw_string_bytes(mw_get(sub->node, "pattern")), is_output);
        if (sub->keyword && mw_equal(sub->keyword->name, "patternProperties"))
            check_pattern(self, sub->node, sub->node->key, is_output);
    }
}

void mw_lint_patterns(mw_inspection *self)
{
    check_schema(self, &self->tool.input, false);
    check_schema(self, &self->tool.output, true);
}
