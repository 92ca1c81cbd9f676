/* Checks for input schemas that are valid JSON Schema, but that a provider or client refuses. */
#include "commands/lint/internal.h"
#include "protocol/client/param_headers.h"

enum {
    LONGEST_KEY = 64
};

static const mw_fault root_combinator = {
    .rule = "root-combinator",
    .rejection = "Anthropic's and OpenAI's APIs reject the whole request, unless the client "
                 "flattens the schema",
    .only = MW_REFUSES_ROOT_COMBINATORS,
    .hint = "list all properties at the root, and state the condition in the description",
};
static const mw_fault root_restriction = {
    .rule = "root-combinator",
    .rejection = "OpenAI's API rejects the whole request",
    .only = MW_LIKE_OPENAI_API,
    .hint = "state the condition in the description",
};
static const mw_fault no_properties = {
    .rule = "no-properties",
    .is_minor = true,
    .rejection = "OpenAI's API rejects that on some routes",
    .hint = "add \"properties\": {}",
};
static const mw_fault no_items = {
    .rule = "array-without-items",
    .rejection = "CLIENTS and OpenAI's API reject the whole request",
    .only = MW_REFUSES_UNTYPED_ARRAYS,
    .hint = "say what the array holds, such as \"items\": {\"type\": \"string\"}",
};
static const mw_fault items_elsewhere = {
    .rule = "array-without-items",
    .is_minor = true,
    .rejection = "OpenAI's API and some clients may reject that",
    .hint = "add `items` beside \"type\": \"array\"",
};
static const mw_fault bad_key = {
    .rule = "property-key",
    MW_BY_ANTHROPIC,
    .hint = "use 1 to 64 characters of A-Z, a-z, 0-9, _, . and -",
};
static const mw_fault bad_nested_key = {
    .rule = "property-key",
    .is_minor = true,
    .hint = "Anthropic's API asks for 1 to 64 characters of A-Z, a-z, 0-9, _, . and - at the root",
    .is_one_cause = true,
};
static const mw_fault undefined_required = {
    .rule = "required-undefined",
    MW_BY_GEMINI,
    .hint = "define the property, or take it out of `required`",
};
static const mw_fault empty_enum = {
    .rule = "enum-value",
    .rejection = "no value fits it, and validators such as the TypeScript SDK's refuse it",
    .hint = "leave `enum` out when there are no choices",
};
static const mw_fault empty_choice = {
    .rule = "enum-value",
    MW_BY_GEMINI,
    .hint = "take it out, and make the property optional",
};
static const mw_fault other_choice = {
    .rule = "enum-value",
    .is_minor = true,
    .hint = "Gemini's API takes only strings on some routes",
};
static const mw_fault mistyped_choice = {
    .rule = "enum-value",
    .rejection = "no value fits both, and OpenAI's API rejects the whole request on some routes",
    .hint = "correct the type; the choices of an array belong into its `items`",
};
static const mw_fault foreign_ref = {
    .rule = "ref-outside-defs",
    .is_minor = true,
    .hint = "Moonshot's API takes only references that start with #/$defs/; inline the others",
    .is_one_cause = true,
};
static const mw_fault loose_type = {
    .rule = "loose-type",
    .is_minor = true,
    .hint = "on some routes, Gemini's API wants exactly one `type` for each property",
    .is_one_cause = true,
};
static const mw_fault recursion = {
    .rule = "recursive-schema",
    .is_minor = true,
    .hint = "clients that inline references, and Gemini's API on some routes, cannot follow it",
};

#define BAD_HEADER                                                                     \
    .rule = "header-annotation", .rejection = "over HTTP, clients must drop the tool", \
    .hint = "give a string, integer or boolean property a header name of its own"

static const mw_fault header_over_http = {BAD_HEADER};
static const mw_fault header_over_stdio = {BAD_HEADER, .is_minor = true};

static void check_root(mw_inspection *self, const mw_subschema *sub)
{
    if (sub->parent)
        return;
    mw_each_child(member, sub->node) {
        bool combines = mw_strv_has(MW_WORDS("anyOf", "oneOf", "allOf"), member->key.ptr);
        if (combines || mw_strv_has(MW_WORDS("not", "enum"), member->key.ptr))
            mw_flag(self, combines ? &root_combinator : &root_restriction, NULL,
                    "the input schema has `%s` at its root", member->key.ptr);
    }
    if (mw_schema_has_type(sub->node, "object") && !mw_get(sub->node, "properties"))
        mw_flag(self, &no_properties, NULL, "the input schema has no `properties`");
}

/* Whether other schemas describe the same value, and may supply what this one lacks. */
static bool is_partial(const mw_subschema *sub)
{
    for (const mw_subschema *child = sub->first; child; child = child->next)
        if (mw_subschema_has_role(child, MW_KEYWORD_COMBINES))
            return true;
    if (!mw_subschema_has_role(sub, MW_KEYWORD_COMBINES))
        return sub->ref != NULL;
    /* An alternative that names its type stands alone. */
    return sub->ref || !mw_get(sub->node, "type") ||
           !mw_strv_has(MW_WORDS("anyOf", "oneOf"), sub->keyword->name);
}

static void check_items(mw_inspection *self, const mw_subschema *sub)
{
    if (!mw_schema_has_type(sub->node, "array") || mw_get(sub->node, "items"))
        return;
    bool is_described = mw_get(sub->node, "prefixItems") || is_partial(sub);
    mw_flag(self, is_described ? &items_elsewhere : &no_items, sub->node,
            "an array has no `items`");
}

static void check_key(mw_inspection *self, const mw_subschema *sub)
{
    const mw_node *properties = mw_get(sub->node, "properties");
    mw_each_child(property, mw_is(properties, MW_OBJECT) ? properties : NULL) {
        mw_str key = property->key;
        if (key.len == 0 || key.len > LONGEST_KEY || mw_span(key, mw_is_alnum, "_.-").len < key.len)
            mw_flag(self, sub->parent ? &bad_nested_key : &bad_key, properties,
                    "the property key \"%s\" does not match the pattern [a-zA-Z0-9_.-]{1,64}",
                    mw_quote(self, key));
    }
}

static void check_required(mw_inspection *self, const mw_subschema *sub)
{
    const mw_node *required = mw_get(sub->node, "required");
    const mw_node *properties = mw_get(sub->node, "properties");
    bool takes_others = mw_get(sub->node, "patternProperties") ||
                        mw_is(mw_get(sub->node, "additionalProperties"), MW_OBJECT);
    bool is_fragment = mw_subschema_has_role(sub, MW_KEYWORD_COMBINES) ||
                       (sub->parent && !properties) || is_partial(sub);
    if (!mw_is(required, MW_ARRAY) || takes_others || is_fragment)
        return;
    mw_map defined = {0};
    mw_each_child(property, properties)
        mw_map_put(&self->scratch, &defined, property->key, property);
    mw_each_child(name, required)
        if (name->kind == MW_STRING && !mw_map_get(&defined, name->text))
            mw_flag(self, &undefined_required, sub->node,
                    "\"%s\" is required but not defined in `properties`",
                    mw_quote(self, name->text));
}

static bool allows_kind(const mw_node *schema, const mw_node *value)
{
    static const char *const types[] = {
        [MW_NULL] = "null",     [MW_BOOL] = "boolean", [MW_NUMBER] = "number",
        [MW_STRING] = "string", [MW_ARRAY] = "array",  [MW_OBJECT] = "object",
    };
    return !mw_get(schema, "type") || mw_schema_has_type(schema, types[value->kind]) ||
           (mw_schema_is_integer(value) && mw_schema_has_type(schema, "integer"));
}

static void check_enum(mw_inspection *self, const mw_subschema *sub)
{
    const mw_node *choices = mw_get(sub->node, "enum");
    if (!mw_is(choices, MW_ARRAY))
        return;
    bool has_empty = false;
    bool has_other = false;
    bool any_fits = false;
    mw_each_child(choice, choices) {
        has_empty |= choice->kind == MW_STRING && choice->text.len == 0;
        has_other |= choice->kind != MW_STRING;
        any_fits |= allows_kind(sub->node, choice);
    }
    if (!choices->first)
        mw_flag(self, &empty_enum, sub->node, "an enum is empty");
    else if (!any_fits)
        mw_flag(self, &mistyped_choice, sub->node, "no value of an enum has the `type` beside it");
    else if (has_empty)
        mw_flag(self, &empty_choice, sub->node, "an enum holds the empty string");
    else if (has_other)
        mw_flag(self, &other_choice, sub->node, "an enum holds a value that is not a string");
}

static void check_ref(mw_inspection *self, const mw_subschema *sub)
{
    if (sub->target && !mw_starts_with(sub->ref->text, "#/$defs/"))
        mw_flag(self, &foreign_ref, sub->node, "the $ref \"%s\" points outside `$defs`",
                mw_quote(self, sub->ref->text));
}

static void check_type(mw_inspection *self, const mw_subschema *sub)
{
    const mw_node *type = mw_get(sub->node, "type");
    bool is_parameter =
        sub->keyword && mw_equal(sub->keyword->name, "properties") && !sub->parent->parent;
    if (mw_is(type, MW_ARRAY))
        mw_flag(self, &loose_type, sub->node, "a `type` is a list");
    else if (!type && is_parameter && !is_partial(sub) && !mw_get(sub->node, "enum"))
        mw_flag(self, &loose_type, sub->node, "a parameter has no `type`");
}

/* `x-mcp-header` makes an HTTP client copy an argument into a header. */
static void check_headers(mw_inspection *self)
{
    mw_map seen = {0};
    mw_each(sub, &self->tool.input.all) {
        const mw_node *header = mw_get((*sub)->node, "x-mcp-header");
        const char *flaw =
            header ? mw_param_header_flaw(&self->scratch, &seen, *sub, mw_string_bytes(header))
                   : NULL;
        if (flaw)
            mw_flag(self, self->entry->launch.argv ? &header_over_stdio : &header_over_http,
                    (*sub)->node, "`x-mcp-header` %s", flaw);
    }
}

void mw_lint_portability(mw_inspection *self)
{
    static void (*const checks[])(mw_inspection *, const mw_subschema *) = {
        check_root, check_items, check_key, check_required, check_enum, check_ref, check_type,
    };
    mw_each(sub, &self->tool.input.all)
        for (size_t i = 0; i < MW_COUNT(checks); i++)
            if ((*sub)->used && (*sub)->node->kind == MW_OBJECT)
                checks[i](self, *sub);
    mw_each(sub, &self->tool.output.all) {
        const mw_node *choices = mw_get((*sub)->node, "enum");
        if ((*sub)->used && mw_is(choices, MW_ARRAY) && !choices->first)
            check_enum(self, *sub);
    }
    check_headers(self);
    const mw_node *ref = mw_schema_find_recursion(&self->scratch, &self->tool.input);
    if (ref)
        mw_flag(self, &recursion, ref, "the schema is recursive, through a circular $ref");
}
