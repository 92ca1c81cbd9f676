/*
 * Checks that schemas are valid. Providers validate an input schema against the meta-schema of
 * 2020-12, and clients on the TypeScript SDK compile the used parts of an output schema.
 */
#include "commands/lint/internal.h"

#include <math.h>

/* Makes two faults: the first for an input schema, and the second for an output schema. */
#define IN_BOTH(id, advice)                                                                    \
    {                                                                                          \
        {id, MW_BY_PROVIDERS, .hint = (advice)}, {id, MW_BY_TYPESCRIPT_SDK, .hint = (advice)}, \
    }

static const mw_fault wrong_shape[] =
    IN_BOTH("invalid-schema", "write it as JSON Schema 2020-12 asks, or leave it out");
static const mw_fault required_flag[] =
    IN_BOTH("invalid-schema", "list the property in the `required` array of the object around it");
static const mw_fault exclusive_flag[] =
    IN_BOTH("invalid-schema", "that is draft 4; give the bound itself as the value");
static const mw_fault tuple_items[] =
    IN_BOTH("invalid-schema", "that is a tuple of draft 7; use `prefixItems`, and one `items`");
static const mw_fault unknown_type[] =
    IN_BOTH("unknown-type", "use string, number, integer, boolean, array, object or null");

#define DANGLING_REF          \
    .rule = "unresolved-ref", \
    .hint = "put the definition into this schema's own `$defs`, or inline it; nothing is fetched"

/* The TypeScript SDK compiles only output schemas, so it lists a tool with such an input. */
static const mw_fault dangling_ref[] = {
    {DANGLING_REF, .only = MW_LIKE_GEMINI_API,
     .rejection = "a model cannot tell what to pass, and whatever resolves references fails"},
    {DANGLING_REF, MW_BY_TYPESCRIPT_SDK},
};
static const mw_fault ref_loop = {
    .rule = "unresolved-ref",
    .rejection = "validators, such as the TypeScript SDK's, fail",
    .hint = "let one of the definitions describe a value",
};

static bool is_strings(const mw_node *value)
{
    mw_each_child(item, value)
        if (item->kind != MW_STRING)
            return false;
    return value->kind == MW_ARRAY;
}

static bool has_shape(const mw_node *value, mw_schema_shape shape)
{
    double number = 0;
    bool is_number = mw_number(value, &number);
    switch (shape) {
    case MW_SHAPE_STRING:
        return value->kind == MW_STRING;
    case MW_SHAPE_BOOL:
        return value->kind == MW_BOOL;
    case MW_SHAPE_NUMBER: /* JavaScript turns a number that is not finite into null. */
        return is_number && isfinite(number);
    case MW_SHAPE_POSITIVE:
        return is_number && number > 0;
    case MW_SHAPE_COUNT:
        return is_number && number >= 0 && (number >= 0x1p53 || number == (double)(int64_t)number);
    case MW_SHAPE_ARRAY:
        return value->kind == MW_ARRAY;
    case MW_SHAPE_ID:
        return value->kind == MW_STRING && mw_until(value->text, "#").len + 1 >= value->text.len;
    case MW_SHAPE_NAMES:
        return is_strings(value);
    case MW_SHAPE_NAMES_MAP:
        mw_each_child(member, value)
            if (!is_strings(member))
                return false;
        return value->kind == MW_OBJECT;
    case MW_SHAPE_TYPES:
        return value->kind == MW_STRING || (is_strings(value) && value->first);
    case MW_SHAPE_SCHEMA:
        return value->kind == MW_OBJECT || value->kind == MW_BOOL;
    case MW_SHAPE_SCHEMA_LIST:
        return value->kind == MW_ARRAY && value->first;
    case MW_SHAPE_SCHEMA_MAP:
        return value->kind == MW_OBJECT;
    }
    return true;
}

static const char *const shape_names[] = {
    [MW_SHAPE_STRING] = "a string",
    [MW_SHAPE_BOOL] = "a boolean",
    [MW_SHAPE_NUMBER] = "a number",
    [MW_SHAPE_POSITIVE] = "a number above 0",
    [MW_SHAPE_COUNT] = "a whole number from 0",
    [MW_SHAPE_ARRAY] = "an array",
    [MW_SHAPE_ID] = "a URI without a fragment",
    [MW_SHAPE_NAMES] = "an array of strings",
    [MW_SHAPE_NAMES_MAP] = "an object of arrays of strings",
    [MW_SHAPE_TYPES] = "the name of a type, or an array of them",
    [MW_SHAPE_SCHEMA] = "a schema",
    [MW_SHAPE_SCHEMA_LIST] = "an array of at least one schema",
    [MW_SHAPE_SCHEMA_MAP] = "an object of schemas",
};

static const mw_fault *fault_for(const mw_node *member)
{
    if (member->kind == MW_BOOL && mw_str_is(member->key, "required"))
        return required_flag;
    if (member->kind == MW_BOOL && mw_starts_with(member->key, "exclusive"))
        return exclusive_flag;
    return member->kind == MW_ARRAY && mw_str_is(member->key, "items") ? tuple_items : wrong_shape;
}

static void check_type_name(mw_inspection *self, const mw_node *name, bool is_output)
{
    if (!mw_strv_has(MW_WORDS("string", "number", "integer", "boolean", "array", "object", "null"),
                     name->text.ptr))
        mw_flag(self, &unknown_type[is_output], name, "JSON Schema has no type \"%s\"",
                mw_quote(self, name->text));
}

static void check_repeats(mw_inspection *self, const mw_node *list)
{
    mw_map seen = {0};
    mw_each_child(item, list) {
        if (mw_map_get(&seen, item->text))
            mw_flag(self, wrong_shape, item,
                    "the schema is invalid, as `%s` has a duplicate \"%s\"", list->key.ptr,
                    mw_quote(self, item->text));
        mw_map_put(&self->scratch, &seen, item->text, item);
    }
}

/* Output schemas are compiled as draft 7, and 2020-12 does not know `additionalItems`. */
static bool is_exempt(const mw_keyword *keyword, const mw_node *member, bool is_output)
{
    if (!is_output)
        return mw_equal(keyword->name, "additionalItems");
    return keyword->role == MW_KEYWORD_ANNOTATES || fault_for(member) == tuple_items ||
           (keyword->shape == MW_SHAPE_ID && member->kind == MW_STRING);
}

/* Whether an earlier draft allows this form, so that the schema may be valid by its `$schema`. */
static bool is_of_older_draft(const mw_keyword *keyword, const mw_node *member)
{
    return fault_for(member) != wrong_shape ||
           (keyword->shape == MW_SHAPE_ID && member->kind == MW_STRING);
}

static void check_keyword(mw_inspection *self, const mw_node *member, bool is_output)
{
    const mw_keyword *keyword = mw_schema_keyword(member->key);
    if (!keyword || is_exempt(keyword, member, is_output))
        return;
    if (!has_shape(member, keyword->shape)) {
        const mw_fault *fault = fault_for(member);
        const char *verdict =
            !is_output && is_of_older_draft(keyword, member)
                ? "providers want JSON Schema 2020-12 whatever `$schema` says, where"
                : "the schema is invalid, as";
        mw_flag(self, &fault[is_output], member, "%s `%s` must be %s and is %s", verdict,
                keyword->name, shape_names[keyword->shape],
                fault == tuple_items ? mw_kind_name(member) : mw_quote(self, member->raw));
        return;
    }
    if (keyword->shape == MW_SHAPE_TYPES && member->kind == MW_STRING)
        check_type_name(self, member, is_output);
    else if (keyword->shape == MW_SHAPE_TYPES)
        mw_each_child(name, member)
            check_type_name(self, name, is_output);
    if (!is_output && (keyword->shape == MW_SHAPE_TYPES || keyword->shape == MW_SHAPE_NAMES))
        check_repeats(self, member);
}

/* Validators have the meta-schemas built in. */
static bool names_meta_schema(mw_str ref)
{
    return mw_starts_with(ref, "http://json-schema.org/draft") ||
           mw_starts_with(ref, "https://json-schema.org/draft");
}

static void check_subschema(mw_inspection *self, const mw_subschema *sub, bool is_output)
{
    /* check_keyword() has already reported a keyword that holds a single schema. */
    if (sub->keyword && !has_shape(sub->node, MW_SHAPE_SCHEMA) &&
        (sub->keyword->shape != MW_SHAPE_SCHEMA || !sub->node->key.ptr))
        mw_flag(self, &wrong_shape[is_output], sub->node,
                "the schema is invalid, as `%s` must hold schema objects and holds %s",
                sub->keyword->name, mw_kind_name(sub->node));
    if (sub->node->kind == MW_OBJECT)
        mw_each_child(member, sub->node)
            check_keyword(self, member, is_output);
    if (sub->used && sub->ref && !sub->target && !names_meta_schema(sub->ref->text))
        mw_flag(self, &dangling_ref[is_output], sub->node, "the $ref \"%s\" does not resolve",
                mw_quote(self, sub->ref->text));
}

static void check_schema(mw_inspection *self, const mw_schema *schema, bool is_output)
{
    mw_each(sub, &schema->all)
        if ((*sub)->used || !is_output)
            check_subschema(self, *sub, is_output);
    const mw_node *loop = mw_schema_find_ref_loop(&self->scratch, schema);
    if (loop)
        mw_flag(self, &ref_loop, loop, "references go in a circle and never resolve");
}

void mw_lint_keywords(mw_inspection *self)
{
    check_schema(self, &self->tool.input, false);
    check_schema(self, &self->tool.output, true);
}
