/*
 * Reading the structure of a schema: following references and merging `allOf`. Only one level is
 * read at a time, so circular references need no care, and what no definition shows is never read.
 *
 * Whatever is malformed or past a limit is left out, which can only make a schema accept more.
 */
#include "core/doc/schema.h"
#include "gateway/openapi/schema_internal.h"

enum {
    MOST_STEPS = 32,        /* of references and `allOf` within each other */
    MOST_PARTS = 128,       /* that are merged into one schema */
    MOST_PROPERTIES = 1000, /* in all parts of one schema */
    MOST_CHOICES = 500,
    LONGEST_TUPLE = 16,
    LONGEST_NAME = 200,
    LONGEST_COMPONENT = 64,
};

/* A node, and the arena for what is made of it. That of the document means that it is shared. */
typedef struct source {
    const mw_node *node;
    mw_arena *arena;
} source;

static source within(source outer, const mw_node *node)
{
    return (source){node, outer.arena};
}

static source target_of(mw_schemas *schemas, const mw_node *node)
{
    const mw_node *ref = mw_get(node, "$ref");
    return (source){mw_is(ref, MW_STRING) ? schemas->follow(schemas->data, ref) : NULL,
                    schemas->arena};
}

static mw_api_schema *new_schema(mw_schemas *schemas, mw_arena *arena, const mw_node *node)
{
    mw_api_schema *schema = mw_new(arena, mw_api_schema);
    if (schema)
        *schema = (mw_api_schema){.schemas = schemas, .arena = arena, .node = node};
    return schema;
}

static mw_api_schema *schema_of(mw_schemas *schemas, source from)
{
    if (!mw_is(from.node, MW_OBJECT))
        return NULL;
    if (from.arena != schemas->arena)
        return new_schema(schemas, from.arena, from.node);
    mw_api_schema *schema = mw_map_get(&schemas->by_node, MW_ADDRESS_KEY(&from.node));
    if (!schema && (schema = new_schema(schemas, from.arena, from.node)))
        mw_map_put(from.arena, &schemas->by_node, MW_ADDRESS_KEY(&schema->node), schema);
    return schema;
}

static const mw_node *first_item(const mw_node *array)
{
    return mw_is(array, MW_ARRAY) ? array->first : NULL;
}

/* What `node` says replaces what `remarks` held. */
static void read_remarks(mw_api_remarks *remarks, const mw_node *node)
{
    mw_each_child(member, mw_is(node, MW_OBJECT) ? node : NULL) {
        mw_str key = member->key;
        if (mw_str_is(key, "description") && mw_string_bytes(member).len > 0)
            remarks->description = member->text;
        else if (mw_str_is(key, "default"))
            remarks->fallback = member;
        else if (mw_str_is(key, "type"))
            remarks->is_nullable |= mw_has_string(member, MW_STR("null"));
        else if (mw_is_true(member)) {
            remarks->is_nullable |= mw_str_is(key, "nullable") || mw_str_is(key, "x-nullable");
            remarks->is_deprecated |= mw_str_is(key, "deprecated");
        }
    }
}

static mw_api_remarks overlay(mw_api_remarks outer, mw_api_remarks inner)
{
    return (mw_api_remarks){
        .description = outer.description.len > 0 ? outer.description : inner.description,
        .fallback = outer.fallback ? outer.fallback : inner.fallback,
        .is_nullable = outer.is_nullable || inner.is_nullable,
        .is_deprecated = outer.is_deprecated || inner.is_deprecated,
    };
}

/* Whether a member restricts the value in another way than by saying that it is an object. */
static bool restricts(const mw_node *member)
{
    if (mw_str_is(member->key, "type"))
        return !mw_equal(mw_string(member), "object");
    if (mw_str_is(member->key, "required"))
        return member->kind == MW_ARRAY;
    if (mw_str_is(member->key, "$ref") || mw_str_is(member->key, "const") ||
        mw_api_is_limit(member->key))
        return true;
    const mw_keyword *keyword = mw_schema_keyword(member->key);
    return keyword && *keyword->name != '$' &&
           (keyword->role == MW_KEYWORD_CONSTRAINS || keyword->role == MW_KEYWORD_COMBINES);
}

/* How many members of a schema restrict its value, and the last of them. */
static size_t count_restrictions(const mw_node *node, const mw_node **last)
{
    size_t count = 0;
    mw_each_child(member, mw_is(node, MW_OBJECT) ? node : NULL) {
        if (restricts(member)) {
            *last = member;
            count++;
        }
    }
    return count;
}

/*
 * OpenAPI 3.0 has no type "null". To make a reference nullable, its documents offer a choice
 * between it and a nullable schema that says nothing else.
 */
static bool stands_for_null(const mw_node *choice, const mw_node *choices)
{
    const mw_node *last = NULL;
    if (mw_api_types(mw_get(choice, "type")) == MW_TYPE_NULL)
        return true;
    return choices->count == 2 && mw_get(choices->first, "$ref") &&
           mw_is_true(mw_get(choice, "nullable")) && count_restrictions(choice, &last) == 0;
}

/* The one schema of a list that matters, or NULL. The remarks of the others are noted. */
static const mw_node *only_part(const mw_node *list, mw_api_remarks *remarks)
{
    bool is_choice = !mw_str_is(list->key, "allOf");
    mw_api_remarks beside = {0};
    const mw_node *only = NULL;
    const mw_node *last = NULL;
    for (const mw_node *part = first_item(list); part; part = part->next) {
        if (is_choice && stands_for_null(part, list))
            beside.is_nullable = true;
        else if (!is_choice && count_restrictions(part, &last) == 0)
            read_remarks(&beside, part);
        else if (only)
            return NULL;
        else
            only = part;
    }
    if (only)
        *remarks = overlay(*remarks, beside);
    return only;
}

static mw_str component_name(mw_str ref)
{
    size_t len = 0;
    while (len < ref.len && len < LONGEST_COMPONENT &&
           (mw_is_alnum(ref.ptr[ref.len - len - 1]) ||
            mw_is_one_of(ref.ptr[ref.len - len - 1], "_-.")))
        len++;
    return mw_str_skip(ref, ref.len - len);
}

/*
 * Many schemas only add remarks to another, through `$ref` or a list of one. Looking through them
 * lets all uses of a component share its content. The node is NULL if they lead nowhere.
 */
static source unwrap(mw_api_schema *schema)
{
    source at = {schema->node, schema->arena};
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        const mw_node *member = NULL;
        if (count_restrictions(at.node, &member) != 1)
            return at;
        mw_api_remarks own = {0};
        read_remarks(&own, at.node);
        if (mw_str_is(member->key, "$ref")) {
            schema->component = component_name(mw_string_bytes(member));
            at = target_of(schema->schemas, at.node);
        } else {
            bool is_list = mw_is_listed(member->key, "allOf anyOf oneOf");
            const mw_node *only = is_list ? only_part(member, &own) : NULL;
            if (!only)
                return at;
            at.node = only;
        }
        schema->remarks = overlay(schema->remarks, own);
    }
    return within(at, NULL);
}

typedef struct merger {
    mw_schemas *schemas;
    mw_arena *arena;
    mw_api_content *content;
    mw_arena scratch;
    mw_list(const mw_node *) parts;
    mw_list(const mw_node *) required;
    mw_map places; /* for each property, its index as a size_t */
    mw_api_keywords keywords;
    size_t merged_properties;
    unsigned depth;
} merger;

static bool has_merged(const merger *self, const mw_node *node)
{
    mw_each(part, &self->parts)
        if (*part == node)
            return true;
    return false;
}

/* The schema of something that two parts describe. A reference replaces what came before it. */
static mw_api_schema *combine(merger *self, mw_api_schema *earlier, source later)
{
    mw_api_schema *own = schema_of(self->schemas, later);
    if (!own || !earlier || mw_get(later.node, "$ref"))
        return own ? own : earlier;
    mw_api_schema *both = new_schema(self->schemas, self->arena, later.node);
    if (both)
        both->also = earlier;
    return both;
}

static mw_api_property *find_property(merger *self, mw_str name)
{
    const size_t *place = mw_map_get(&self->places, name);
    return place ? &self->content->properties.items[*place] : NULL;
}

/* NULL if the property cannot be shown. */
static mw_api_property *add_property(merger *self, mw_str name)
{
    mw_api_property *known = find_property(self, name);
    if (known)
        return known;
    size_t count = self->content->properties.count;
    size_t *place = mw_new(&self->scratch, size_t);
    if (place && count < MOST_PROPERTIES && name.len <= LONGEST_NAME && mw_api_is_legible(name))
        mw_push(self->arena, &self->content->properties, (mw_api_property){.name = name});
    if (!place || self->content->properties.count == count) {
        self->content->has_more_rules = true;
        return NULL;
    }
    *place = count;
    mw_map_put(&self->scratch, &self->places, name, place);
    return &self->content->properties.items[count];
}

static void merge_properties(merger *self, source from)
{
    mw_each_child(member, mw_is(from.node, MW_OBJECT) ? from.node : NULL) {
        if (self->merged_properties++ >= MOST_PROPERTIES) {
            self->content->has_more_rules = true;
            break;
        }
        if (mw_is_false(member)) {
            self->content->has_more_rules = true;
            continue;
        }
        mw_api_property *property = add_property(self, member->key);
        if (!property)
            continue;
        property->schema = combine(self, property->schema, within(from, member));
        /* That is how draft 3 said it. */
        property->is_required |= mw_is_true(mw_get(member, "required"));
    }
}

static void merge_required(merger *self, source from)
{
    for (const mw_node *name = first_item(from.node);
         name && self->required.count < MOST_PROPERTIES; name = name->next)
        if (name->kind == MW_STRING || name->kind == MW_NUMBER)
            mw_push(&self->scratch, &self->required, name);
}

static void merge_type(merger *self, source from)
{
    unsigned types = mw_api_types(from.node);
    unsigned *known = &self->content->types;
    if (types)
        *known = *known & types & ~(unsigned)MW_TYPE_NULL ? *known & types : types;
    self->content->is_file |= mw_str_equal_nocase(mw_string_bytes(from.node), MW_STR("file"));
}

static void merge_tuple(merger *self, source from)
{
    self->content->tuple.count = 0;
    for (const mw_node *item = first_item(from.node);
         item && self->content->tuple.count < LONGEST_TUPLE && !self->arena->failed;
         item = item->next)
        mw_push(self->arena, &self->content->tuple, schema_of(self->schemas, within(from, item)));
}

static void merge_items(merger *self, source from)
{
    if (from.node->kind == MW_ARRAY)
        merge_tuple(self, from);
    else
        self->content->items = combine(self, self->content->items, from);
}

static void merge_others(merger *self, source from)
{
    self->content->is_closed = mw_is_false(from.node);
    self->content->others = mw_first(from.node) ? schema_of(self->schemas, from) : NULL;
}

/* A base schema often lists the schemas that extend it. One of those has made its choice. */
static bool has_chosen(merger *self, const mw_node *choices)
{
    mw_each_child(choice, choices)
        if (has_merged(self, target_of(self->schemas, choice).node))
            return true;
    return false;
}

static void merge_choices(merger *self, source from)
{
    mw_api_content *content = self->content;
    if (!first_item(from.node))
        return;
    if (from.node->count > MOST_CHOICES) {
        content->has_more_rules = true;
        return;
    }
    if (self->depth > 1 && has_chosen(self, from.node))
        return;
    content->has_more_rules |= content->choices.count > 0;
    content->choices.count = 0;
    mw_each_child(choice, from.node) {
        if (stands_for_null(choice, from.node))
            content->remarks.is_nullable = true;
        else
            mw_push(self->arena, &content->choices, schema_of(self->schemas, within(from, choice)));
    }
}

static void merge_unshown(merger *self, MW_UNUSED source from)
{
    self->content->has_more_rules = true;
}

static const struct {
    const char *keyword;
    void (*merge)(merger *, source);
} structure[] = {
    {"type", merge_type},
    {"properties", merge_properties},
    {"required", merge_required},
    {"items", merge_items},
    {"prefixItems", merge_tuple},
    {"additionalProperties", merge_others},
    {"anyOf", merge_choices},
    {"oneOf", merge_choices},
    {"contains", merge_unshown},
    {"dependencies", merge_unshown},
    {"dependentRequired", merge_unshown},
    {"dependentSchemas", merge_unshown},
    {"if", merge_unshown},
    {"not", merge_unshown},
    {"patternProperties", merge_unshown},
    {"propertyNames", merge_unshown},
};

static void merge_member(merger *self, source member)
{
    for (size_t i = 0; i < MW_COUNT(structure); i++)
        if (mw_str_is(member.node->key, structure[i].keyword))
            structure[i].merge(self, member);
}

/* A schema's own keywords come after those that it inherits, and so replace them. */
static void merge(merger *self, source from)
{
    if (!mw_is(from.node, MW_OBJECT) || has_merged(self, from.node))
        return;
    if (self->depth == MOST_STEPS || self->parts.count == MOST_PARTS) {
        self->content->has_more_rules = true;
        return;
    }
    mw_push(&self->scratch, &self->parts, from.node);
    self->depth++;
    source target = target_of(self->schemas, from.node);
    self->content->has_more_rules |= !target.node && mw_get(from.node, "$ref");
    merge(self, target);
    for (const mw_node *part = first_item(mw_get(from.node, "allOf")); part; part = part->next)
        merge(self, within(from, part));
    read_remarks(&self->content->remarks, from.node);
    mw_api_keywords_add(&self->scratch, &self->keywords, from.node);
    mw_each_child(member, from.node)
        merge_member(self, within(from, member));
    self->depth--;
}

static void merge_schema(merger *self, const mw_api_schema *schema)
{
    mw_list(const mw_api_schema *) chain = {0};
    for (; schema && chain.count < MOST_PARTS; schema = schema->also)
        mw_push(&self->scratch, &chain, schema);
    while (chain.count > 0) {
        schema = chain.items[--chain.count];
        merge(self, (source){schema->node, schema->arena});
    }
}

/* Gemini refuses a required name beside properties that lack it, so such a name becomes one. */
static void mark_required(merger *self)
{
    mw_api_content *content = self->content;
    bool defines_any = content->properties.count > 0;
    mw_each(name, &self->required) {
        mw_api_property *property = add_property(self, (*name)->text);
        if (property)
            property->is_required = true;
    }
    content->only_requires = !defines_any && content->properties.count > 0;
}

static void infer_type(mw_api_content *content)
{
    if (content->types == 0 && (content->items || content->tuple.count > 0))
        content->types = MW_TYPE_ARRAY;
    else if (content->types == 0 && (content->properties.count > 0 || content->others))
        content->types = MW_TYPE_OBJECT;
}

/* Take out what cannot apply to a value of the content's types. */
static void drop_misplaced(mw_api_content *content)
{
    if (content->types && !(content->types & MW_TYPE_OBJECT)) {
        content->properties.count = 0;
        content->others = NULL;
        content->is_closed = false;
    }
    if (!(content->types & MW_TYPE_ARRAY)) {
        content->items = NULL;
        content->tuple.count = 0;
    }
    content->defined_count = content->properties.count;
}

static mw_api_content *read_content(const mw_api_schema *schema)
{
    mw_api_content *content = mw_new(schema->arena, mw_api_content);
    if (!content)
        return NULL;
    merger self = {
        .schemas = schema->schemas,
        .arena = schema->arena,
        .content = content,
        .scratch = MW_CHILD_OF(schema->arena),
    };
    merge_schema(&self, schema);
    infer_type(content);
    mark_required(&self);
    mw_api_keywords_apply(schema->arena, &self.keywords, content);
    drop_misplaced(content);
    mw_arena_cleanup(&self.scratch);
    return content;
}

/* Both are settled and have no parts, so nothing ever writes to them. */
static mw_api_content any_content = {.is_settled = true};
static mw_api_content unknown_content = {.is_settled = true, .has_more_rules = true};
static const mw_api_schema any_schema = {.content = &any_content};

const mw_api_schema *mw_api_schema_load(mw_api_schema *schema)
{
    if (!schema || schema->content)
        return schema ? schema : &any_schema;
    source inner = schema->also ? (source){schema->node, schema->arena} : unwrap(schema);
    mw_api_schema *owner = inner.node == schema->node ? schema : schema_of(schema->schemas, inner);
    /* An owner has nothing to unwrap, so this goes one call deep at most. */
    mw_api_content *content = owner == schema ? read_content(schema)
                              : owner         ? mw_api_schema_load(owner)->content
                                              : NULL;
    schema->content = content ? content : mw_is_true(inner.node) ? &any_content : &unknown_content;
    bool is_inherited = owner && owner != schema && schema->remarks.description.len == 0;
    schema->remarks = overlay(schema->remarks, schema->content->remarks);
    schema->description = is_inherited
                              ? owner->description
                              : mw_api_describe(schema->arena, schema->remarks.description);
    schema->fallback = mw_api_fallback(schema->arena, schema->remarks.fallback, schema->content);
    return schema;
}

/* This reads no more than it must, because most properties of a large object are never shown. */
static bool says_read_only(mw_schemas *schemas, const mw_node *node, unsigned *steps_left)
{
    if (*steps_left == 0)
        return false;
    --*steps_left;
    if (mw_is_true(mw_get(node, "readOnly")))
        return true;
    const mw_node *target = target_of(schemas, node).node;
    if (target && says_read_only(schemas, target, steps_left))
        return true;
    for (const mw_node *part = first_item(mw_get(node, "allOf")); part && *steps_left > 0;
         part = part->next)
        if (says_read_only(schemas, part, steps_left))
            return true;
    return false;
}

static bool is_read_only(const mw_api_schema *schema)
{
    for (unsigned steps_left = MOST_STEPS; schema && steps_left > 0; schema = schema->also)
        if (says_read_only(schema->schemas, schema->node, &steps_left))
            return true;
    return false;
}

void mw_api_content_settle(mw_api_content *content)
{
    if (content->is_settled)
        return;
    content->is_settled = true;
    size_t kept = 0;
    mw_each(property, &content->properties) {
        if (is_read_only(property->schema))
            content->has_read_only = true;
        else
            content->properties.items[kept++] = *property;
    }
    content->properties.count = kept;
}

mw_schemas *mw_schemas_new(mw_arena *arena, mw_schemas_follow follow, void *data)
{
    mw_schemas *schemas = mw_new(arena, mw_schemas);
    if (schemas)
        *schemas = (mw_schemas){.arena = arena, .follow = follow, .data = data};
    return schemas;
}

const mw_api_schema *mw_api_schema_read(mw_schemas *schemas, mw_arena *scratch,
                                        const mw_node *schema)
{
    return schemas ? mw_api_schema_load(schema_of(schemas, (source){schema, scratch})) : NULL;
}

const char *mw_api_schema_type(const mw_api_schema *schema)
{
    return schema ? mw_api_type_name(schema->content->types & ~(unsigned)MW_TYPE_NULL) : NULL;
}

bool mw_api_schema_is_file(const mw_api_schema *schema)
{
    return schema && (schema->content->is_file ||
                      mw_api_schema_load(schema->content->items)->content->is_file);
}
