/* Writes a schema under a client's rules. The text is only weighed, and never sent anywhere. */
#include "clients/rewriting.h"

#include "core/doc/json.h"
#include "core/doc/schema.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"

/* Each step leaves out all that the earlier ones do. */
typedef enum shortening {
    WHOLE,
    NO_DESCRIPTIONS,
    NO_DEFINITIONS,
    NO_DEEP_PARTS,
    NO_COMBINATIONS,
} shortening;

enum {
    DEEP = 3 /* levels of subschemas below the root */
};

static const char combinators[] = "anyOf oneOf allOf";
static const mw_node empty_object = {.kind = MW_OBJECT};

typedef struct rewriter {
    mw_arena *arena;
    mw_buf *out;
    const mw_schema_rules *rules;
    shortening step;
} rewriter;

typedef mw_list(const mw_node *) members;

static void write_schema(const rewriter *self, const mw_node *schema, unsigned depth);

static bool has_any(const mw_node *schema, const char *keywords)
{
    mw_each_child(member, schema)
        if (mw_is_listed(member->key, keywords))
            return true;
    return false;
}

/* The type that a schema without one is given, or NULL. */
static const char *inferred_type(const mw_node *schema)
{
    static const struct {
        const char *type;
        const char *signs;
    } types[] = {
        {"object", "properties required additionalProperties"},
        {"array", "items prefixItems"},
        {"string", "enum const format"},
        {"number", "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"},
    };
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (has_any(schema, types[i].signs))
            return types[i].type;
    return NULL;
}

static bool is_left_out(const rewriter *self, const mw_node *schema, unsigned depth)
{
    return (self->step >= NO_DEFINITIONS && mw_get(schema, "$ref")) ||
           (self->step >= NO_DEEP_PARTS && depth >= DEEP &&
            has_any(schema, "properties additionalProperties items anyOf oneOf allOf")) ||
           (self->step >= NO_COMBINATIONS && has_any(schema, combinators));
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(const mw_node *const *)a)->key.ptr, (*(const mw_node *const *)b)->key.ptr);
}

static members members_in_order(const rewriter *self, const mw_node *schema)
{
    members list = {0};
    if (self->rules->kept) {
        for (mw_str key, rest = mw_cstr(self->rules->kept); mw_split(&rest, ' ', &key);)
            if (mw_get_str(schema, key))
                mw_push(self->arena, &list, mw_get_str(schema, key));
        return list;
    }
    mw_each_child(member, schema)
        mw_push(self->arena, &list, member);
    if (self->rules->sorts_keywords)
        mw_sort(&list, by_key);
    return list;
}

static void write_subschemas(const rewriter *self, const mw_node *holder, unsigned depth,
                             const char *added)
{
    mw_buf_putc(self->out, holder->kind == MW_ARRAY ? '[' : '{');
    mw_each_child(child, holder) {
        mw_stringify_key(self->out, child->key);
        write_schema(self, child, depth + 1);
    }
    mw_put_json(self->out, NULL, added ? mw_cstr(added) : (mw_str){0});
    mw_buf_putc(self->out, holder->kind == MW_ARRAY ? ']' : '}');
}

static void write_member(const rewriter *self, const mw_node *member, unsigned depth)
{
    const mw_schema_rules *rules = self->rules;
    bool may_hold_schemas = member->kind == MW_OBJECT || member->kind == MW_ARRAY;
    const mw_keyword *keyword = may_hold_schemas ? mw_schema_keyword(member->key) : NULL;
    if ((self->step >= NO_DESCRIPTIONS && mw_str_is(member->key, "description")) ||
        (self->step >= NO_DEFINITIONS && keyword && keyword->role == MW_KEYWORD_DEFINES) ||
        (rules->closes_root && depth == 0 && mw_str_is(member->key, "additionalProperties")))
        return;
    if (rules->completes && mw_str_is(member->key, "const")) {
        mw_put_array(self->out, "enum")
            mw_stringify(self->out, member);
        return;
    }
    mw_stringify_key(self->out, member->key);
    mw_schema_shape shape = keyword ? keyword->shape : MW_SHAPE_STRING;
    bool is_root_properties = depth == 0 && mw_str_is(member->key, "properties");
    if (shape == MW_SHAPE_SCHEMA && member->kind == MW_OBJECT)
        write_schema(self, member, depth + 1);
    else if ((shape == MW_SHAPE_SCHEMA_LIST && member->kind == MW_ARRAY) ||
             (shape == MW_SHAPE_SCHEMA_MAP && member->kind == MW_OBJECT))
        write_subschemas(self, member, depth, is_root_properties ? rules->added_property : NULL);
    else
        mw_stringify(self->out, member);
}

static bool is_described(const rewriter *self, const mw_node *member)
{
    return self->rules->described && mw_is_listed(member->key, self->rules->described);
}

/* The result is like "A size.\n\n{minimum: 1, maximum: 9}". It is empty if no keyword moves. */
static mw_str extended_description(const rewriter *self, const mw_node *schema)
{
    if (!self->rules->described)
        return MW_STR("");
    mw_auto(mw_buf) moved = MW_CHILD_OF(self->arena);
    mw_each_child(member, schema) {
        if (!is_described(self, member))
            continue;
        mw_buf_printf(&moved, "%s%s: ", moved.len > 0 ? ", " : "", member->key.ptr);
        mw_stringify(&moved, member);
    }
    mw_str own = mw_string_bytes(mw_get(schema, "description"));
    return mw_cstr(moved.len == 0 ? ""
                                  : mw_format(self->arena, "%.*s%s{%s}", MW_STR_ARG(own),
                                              own.len > 0 ? "\n\n" : "", moved.data));
}

static void write_additions(const rewriter *self, const mw_node *schema, const char *inferred,
                            unsigned depth)
{
    const mw_schema_rules *rules = self->rules;
    if (depth > 0 && !rules->completes)
        return;
    bool is_object = mw_equal(inferred, "object") || mw_schema_has_type(schema, "object");
    bool is_array = mw_equal(inferred, "array") || mw_schema_has_type(schema, "array");
    if (!mw_get(schema, "properties") && (depth == 0 || is_object)) {
        mw_stringify_key(self->out, MW_STR("properties"));
        write_subschemas(self, &empty_object, depth, depth == 0 ? rules->added_property : NULL);
    }
    if (rules->completes && is_array && !mw_get(schema, "items"))
        mw_put_json(self->out, "items", MW_STR("{\"type\":\"string\"}"));
    if (rules->closes_root && depth == 0)
        mw_put_bool(self->out, "additionalProperties", false);
}

static void write_schema(const rewriter *self, const mw_node *schema, unsigned depth)
{
    if (schema->kind != MW_OBJECT) {
        mw_stringify(self->out, schema);
        return;
    }
    bool needs_type =
        self->rules->completes && !has_any(schema, "type $ref") && !has_any(schema, combinators);
    const char *inferred = needs_type ? inferred_type(schema) : NULL;
    if (is_left_out(self, schema, depth) || (needs_type && !inferred)) {
        mw_buf_puts(self->out, "{}");
        return;
    }
    mw_str description = extended_description(self, schema);
    members list = members_in_order(self, schema);
    mw_buf_putc(self->out, '{');
    mw_put_string(self->out, "type", inferred);
    mw_each(member, &list) {
        if (description.len > 0 && mw_str_is((*member)->key, "description"))
            mw_put_text(self->out, "description", description);
        else if (!is_described(self, *member))
            write_member(self, *member, depth);
    }
    if (description.len > 0 && !mw_get(schema, "description"))
        mw_put_text(self->out, "description", description);
    write_additions(self, schema, inferred, depth);
    mw_buf_putc(self->out, '}');
}

static const mw_node *without_unused_definitions(mw_arena *arena, const mw_node *schema)
{
    mw_schema index = mw_schema_index(arena, schema);
    if (index.unused_definitions == 0 || arena->failed)
        return schema;
    mw_auto(mw_buf) text = {0};
    mw_schema_write_pruned(&text, &index);
    return mw_json_tree(arena, mw_buf_keep(arena, &text), 0);
}

void mw_rewrite_schema(mw_buf *out, const mw_node *schema, const mw_schema_rules *rules,
                       size_t byte_limit)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    if (rules->drops_unused_definitions)
        schema = without_unused_definitions(&arena, schema);
    size_t start = out->len;
    for (rewriter self = {&arena, out, rules, WHOLE};; self.step++) {
        write_schema(&self, mw_is(schema, MW_OBJECT) ? schema : &empty_object, 0);
        if (byte_limit == 0 || out->len - start <= byte_limit || self.step == NO_COMBINATIONS)
            return;
        mw_buf_resize(out, start);
    }
}
