/* The structure of JSON Schema: subschemas, references (RFC 6901), and definitions in use. */
#include "core/doc/schema.h"
#include "core/doc/pointer.h"

#define KEYWORD(name, shape, role)                \
    {                                             \
        name, MW_SHAPE_##shape, MW_KEYWORD_##role \
    }

/* In strcmp() order. */
static const mw_keyword keywords[] = {
    KEYWORD("$anchor", STRING, CONSTRAINS),
    KEYWORD("$comment", STRING, ANNOTATES),
    KEYWORD("$defs", SCHEMA_MAP, DEFINES),
    KEYWORD("$dynamicAnchor", STRING, CONSTRAINS),
    KEYWORD("$dynamicRef", STRING, CONSTRAINS),
    KEYWORD("$id", ID, CONSTRAINS),
    KEYWORD("$ref", STRING, CONSTRAINS),
    KEYWORD("$schema", STRING, ANNOTATES),
    KEYWORD("additionalItems", SCHEMA, CONSTRAINS),
    KEYWORD("additionalProperties", SCHEMA, CONSTRAINS),
    KEYWORD("allOf", SCHEMA_LIST, COMBINES),
    KEYWORD("anyOf", SCHEMA_LIST, COMBINES),
    KEYWORD("contains", SCHEMA, CONSTRAINS),
    KEYWORD("contentEncoding", STRING, ANNOTATES),
    KEYWORD("contentMediaType", STRING, ANNOTATES),
    KEYWORD("contentSchema", SCHEMA, ANNOTATES),
    KEYWORD("definitions", SCHEMA_MAP, DEFINES),
    KEYWORD("dependencies", SCHEMA_MAP, COMBINES),
    KEYWORD("dependentRequired", NAMES_MAP, CONSTRAINS),
    KEYWORD("dependentSchemas", SCHEMA_MAP, COMBINES),
    KEYWORD("deprecated", BOOL, ANNOTATES),
    KEYWORD("description", STRING, ANNOTATES),
    KEYWORD("else", SCHEMA, COMBINES),
    KEYWORD("enum", ARRAY, CONSTRAINS),
    KEYWORD("examples", ARRAY, ANNOTATES),
    KEYWORD("exclusiveMaximum", NUMBER, CONSTRAINS),
    KEYWORD("exclusiveMinimum", NUMBER, CONSTRAINS),
    KEYWORD("format", STRING, CONSTRAINS),
    KEYWORD("if", SCHEMA, COMBINES),
    KEYWORD("items", SCHEMA, CONSTRAINS),
    KEYWORD("maxContains", COUNT, CONSTRAINS),
    KEYWORD("maxItems", COUNT, CONSTRAINS),
    KEYWORD("maxLength", COUNT, CONSTRAINS),
    KEYWORD("maxProperties", COUNT, CONSTRAINS),
    KEYWORD("maximum", NUMBER, CONSTRAINS),
    KEYWORD("minContains", COUNT, CONSTRAINS),
    KEYWORD("minItems", COUNT, CONSTRAINS),
    KEYWORD("minLength", COUNT, CONSTRAINS),
    KEYWORD("minProperties", COUNT, CONSTRAINS),
    KEYWORD("minimum", NUMBER, CONSTRAINS),
    KEYWORD("multipleOf", POSITIVE, CONSTRAINS),
    KEYWORD("not", SCHEMA, COMBINES),
    KEYWORD("oneOf", SCHEMA_LIST, COMBINES),
    KEYWORD("pattern", STRING, CONSTRAINS),
    KEYWORD("patternProperties", SCHEMA_MAP, CONSTRAINS),
    KEYWORD("prefixItems", SCHEMA_LIST, CONSTRAINS),
    KEYWORD("properties", SCHEMA_MAP, CONSTRAINS),
    KEYWORD("propertyNames", SCHEMA, CONSTRAINS),
    KEYWORD("readOnly", BOOL, ANNOTATES),
    KEYWORD("required", NAMES, CONSTRAINS),
    KEYWORD("then", SCHEMA, COMBINES),
    KEYWORD("title", STRING, ANNOTATES),
    KEYWORD("type", TYPES, CONSTRAINS),
    KEYWORD("unevaluatedItems", SCHEMA, CONSTRAINS),
    KEYWORD("unevaluatedProperties", SCHEMA, CONSTRAINS),
    KEYWORD("uniqueItems", BOOL, CONSTRAINS),
    KEYWORD("writeOnly", BOOL, ANNOTATES),
};

static int compare_keyword(const void *wanted, const void *row)
{
    const mw_str *name = wanted;
    mw_str other = mw_cstr(((const mw_keyword *)row)->name);
    int order = memcmp(name->ptr, other.ptr, MW_MIN(name->len, other.len));
    return order ? order : (name->len > other.len) - (name->len < other.len);
}

const mw_keyword *mw_schema_keyword(mw_str name)
{
    return name.len == 0
               ? NULL
               : bsearch(&name, keywords, MW_COUNT(keywords), sizeof *keywords, compare_keyword);
}

bool mw_schema_has_type(const mw_node *schema, const char *name)
{
    const mw_node *type = mw_get(schema, "type");
    return mw_has_string(type, mw_cstr(name)) || mw_equal(mw_string(type), name);
}

/* A node's place in its source, as a key that needs no copy. */
static mw_str identity(const mw_node *node)
{
    return (mw_str){(const char *)&node->raw, sizeof node->raw};
}

/* Indexing */

typedef struct indexer {
    mw_arena *arena;
    mw_schema schema;
    mw_map by_node;
    mw_map resources; /* by `$id`, and by its last segment */
    mw_map anchors;   /* by anchor_key() */
    mw_map children;  /* for each container that a pointer has passed, a map of its children */
} indexer;

static mw_str anchor_key(indexer *self, const mw_subschema *resource, mw_str name)
{
    return mw_cstr(mw_format(self->arena, "%zu#%.*s", resource->index, MW_STR_ARG(name)));
}

static mw_str last_segment(mw_str uri)
{
    mw_str segment = uri;
    while (mw_split(&uri, '/', &segment))
        continue;
    return segment;
}

static void register_names(indexer *self, mw_subschema *sub)
{
    mw_str id = mw_string_bytes(mw_get(sub->node, "$id"));
    mw_str uri = mw_until(id, "#");
    if (uri.len > 0) {
        sub->resource = sub;
        mw_map_put(self->arena, &self->resources, uri, sub);
        if (!mw_map_get(&self->resources, last_segment(uri)))
            mw_map_put(self->arena, &self->resources, last_segment(uri), sub);
    }
    mw_str anchors[] = {
        mw_string_bytes(mw_get(sub->node, "$anchor")),
        mw_string_bytes(mw_get(sub->node, "$dynamicAnchor")),
        mw_str_skip(id, uri.len + 1), /* as draft 7 writes them */
    };
    for (size_t i = 0; i < MW_COUNT(anchors); i++)
        if (anchors[i].len > 0)
            mw_map_put(self->arena, &self->anchors, anchor_key(self, sub->resource, anchors[i]),
                       sub);
}

static mw_subschema *add(indexer *self, const mw_node *node, mw_subschema *parent,
                         const mw_keyword *keyword);

static void add_held(indexer *self, mw_subschema *parent, const mw_node *member)
{
    const mw_keyword *keyword = mw_schema_keyword(member->key);
    if (!keyword || keyword->shape < MW_SHAPE_SCHEMA)
        return;
    /* Draft 7 also has an array in `items`, and arrays of names in `dependencies`. */
    bool is_tuple = mw_str_is(member->key, "items") && member->kind == MW_ARRAY;
    bool takes_names = mw_str_is(member->key, "dependencies");
    if (keyword->shape == MW_SHAPE_SCHEMA && !is_tuple)
        add(self, member, parent, keyword);
    else if (member->kind == (keyword->shape == MW_SHAPE_SCHEMA_MAP ? MW_OBJECT : MW_ARRAY))
        mw_each_child(child, member)
            if (!takes_names || child->kind != MW_ARRAY)
                add(self, child, parent, keyword);
}

static mw_subschema *add(indexer *self, const mw_node *node, mw_subschema *parent,
                         const mw_keyword *keyword)
{
    mw_subschema *sub = mw_map_get(&self->by_node, identity(node));
    if (sub)
        return sub;
    sub = mw_new(self->arena, mw_subschema);
    if (!sub || self->arena->failed)
        return NULL;
    const mw_node *ref = mw_get(node, "$ref");
    *sub = (mw_subschema){
        .node = node,
        .keyword = keyword,
        .parent = parent,
        .resource = parent ? parent->resource : sub,
        .ref = mw_is(ref, MW_STRING) ? ref : NULL,
        .index = self->schema.all.count,
    };
    mw_push(self->arena, &self->schema.all, sub);
    if (self->arena->failed)
        return NULL;
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = sub;
        parent->last = sub;
    }
    mw_map_put(self->arena, &self->by_node, identity(node), sub);
    register_names(self, sub);
    if (node->kind == MW_OBJECT)
        mw_each_child(member, node)
            add_held(self, sub, member);
    return sub;
}

/* References */

/* This uses a map, since a search for each reference would take quadratic time. */
static const mw_node *child_named(indexer *self, const mw_node *container, mw_str name)
{
    mw_map *children = mw_map_get(&self->children, identity(container));
    if (!children) {
        children = mw_new(self->arena, mw_map);
        if (!children)
            return NULL;
        mw_map_put(self->arena, &self->children, identity(container), children);
        size_t index = 0;
        mw_each_child(child, container) {
            mw_str key = container->kind == MW_OBJECT
                             ? child->key
                             : mw_cstr(mw_format(self->arena, "%zu", index++));
            mw_map_put(self->arena, children, key, child);
        }
    }
    return mw_map_get(children, name);
}

/* A pointer also makes a schema of what an unknown keyword holds, as in "#/components/Pet". */
static mw_subschema *follow_pointer(indexer *self, mw_subschema *holder, mw_str pointer)
{
    const mw_node *node = holder->node;
    mw_auto(mw_buf) key = MW_CHILD_OF(self->arena);
    while (mw_pointer_next(&pointer, &key)) {
        node = child_named(self, node, mw_buf_str(&key));
        if (!node)
            return NULL;
        mw_subschema *passed = mw_map_get(&self->by_node, identity(node));
        holder = passed ? passed : holder;
    }
    return mw_is(node, MW_OBJECT) || mw_is(node, MW_BOOL) ? add(self, node, holder, NULL) : NULL;
}

static mw_subschema *resolve(indexer *self, const mw_subschema *from)
{
    mw_str uri = mw_until(from->ref->text, "#");
    mw_subschema *resource = uri.len > 0 ? mw_map_get(&self->resources, uri) : from->resource;
    if (uri.len > 0 && !resource &&
        (!mw_find(uri, MW_STR(":")) || mw_get(from->resource->node, "$id")))
        resource = mw_map_get(&self->resources, last_segment(uri));
    mw_auto(mw_buf) decoded = MW_CHILD_OF(self->arena);
    mw_buf_add_percent_decoded(&decoded, mw_str_skip(from->ref->text, uri.len + 1));
    mw_str fragment = mw_buf_str(&decoded);
    if (!resource || fragment.len == 0 || mw_str_is(fragment, "/"))
        return resource;
    if (mw_starts_with(fragment, "/"))
        return follow_pointer(self, resource, fragment);
    return mw_map_get(&self->anchors, anchor_key(self, resource, fragment));
}

/* What is in use */

typedef mw_list(mw_subschema *) worklist;

static void mark(mw_arena *arena, worklist *pending, mw_subschema *sub)
{
    if (!sub || sub->used)
        return;
    sub->used = true;
    mw_push(arena, pending, sub);
}

static bool is_unused_definition(const mw_subschema *sub)
{
    return !sub->used && mw_subschema_has_role(sub, MW_KEYWORD_DEFINES) && sub->parent->used;
}

static void mark_used(indexer *self)
{
    worklist pending = {0};
    /* We do not follow dynamic references or relative ids, so their possible targets stay. */
    mw_each(each, &self->schema.all) {
        const mw_node *node = (*each)->node;
        if (*each == (*each)->resource || mw_get(node, "$dynamicAnchor") ||
            mw_get(node, "$recursiveAnchor"))
            mark(self->arena, &pending, *each);
    }
    while (pending.count > 0) {
        mw_subschema *sub = pending.items[--pending.count];
        mark(self->arena, &pending, sub->target);
        mark(self->arena, &pending, sub->parent); /* a definition stays whole, or goes */
        for (mw_subschema *child = sub->first; child; child = child->next)
            if (!mw_subschema_has_role(child, MW_KEYWORD_DEFINES))
                mark(self->arena, &pending, child);
    }
    mw_each(each, &self->schema.all)
        self->schema.unused_definitions += is_unused_definition(*each);
}

mw_schema mw_schema_index(mw_arena *arena, const mw_node *root)
{
    indexer self = {.arena = arena};
    if (root)
        add(&self, root, NULL, NULL);
    /* Resolving may add to the list. */
    for (size_t i = 0; i < self.schema.all.count; i++) {
        mw_subschema *sub = self.schema.all.items[i];
        const mw_node *dynamic = mw_get(sub->node, "$dynamicRef");
        if (!sub->ref && mw_is(dynamic, MW_STRING))
            sub->ref = dynamic;
        if (sub->ref)
            sub->target = resolve(&self, sub);
    }
    mark_used(&self);
    return self.schema;
}

/* Cycles. A chain of references can be as long as the input, so neither search recurses. */

typedef struct visit {
    bool entered;
    bool left;
    const mw_subschema *from;
    const mw_subschema *next_child;
    const mw_node *last_ref; /* on the way here */
} visit;

const mw_node *mw_schema_find_recursion(mw_arena *arena, const mw_schema *schema)
{
    visit *visits = mw_new_array(arena, visit, schema->all.count);
    if (!visits || schema->all.count == 0)
        return NULL;
    for (const mw_subschema *at = schema->all.items[0]; at;) {
        visit *here = &visits[at->index];
        const mw_subschema *to = NULL;
        const mw_node *last_ref = here->last_ref;
        if (!here->entered) {
            here->entered = true;
            here->next_child = at->first;
            to = at->target;
            last_ref = at->ref;
        } else if (here->next_child) {
            const mw_subschema *child = here->next_child;
            here->next_child = child->next;
            to = child->keyword && child->keyword->role != MW_KEYWORD_DEFINES ? child : NULL;
        } else {
            here->left = true;
            at = here->from;
        }
        if (!to || visits[to->index].left)
            continue;
        if (visits[to->index].entered)
            return last_ref;
        visits[to->index] = (visit){.from = at, .last_ref = last_ref};
        at = to;
    }
    return NULL;
}

const mw_node *mw_schema_find_ref_loop(mw_arena *arena, const mw_schema *schema)
{
    size_t *walk_of = mw_new_array(arena, size_t, schema->all.count);
    for (size_t walk = 1; walk_of && walk <= schema->all.count; walk++) {
        const mw_subschema *at = schema->all.items[walk - 1];
        for (; at && at->used && walk_of[at->index] == 0; at = at->target)
            walk_of[at->index] = walk;
        if (at && walk_of[at->index] == walk)
            return at->ref;
    }
    return NULL;
}

/* Writing */

/* A member goes if it is an unused definition, or holds nothing else. */
static bool is_dropped(const mw_map *unused, const mw_node *member)
{
    mw_each_child(child, member)
        if (!mw_map_get(unused, identity(child)))
            return mw_map_get(unused, identity(member)) != NULL;
    return member->first || mw_map_get(unused, identity(member));
}

static void write_without(mw_buf *out, const mw_node *node, const mw_map *unused)
{
    if (node->kind != MW_OBJECT && node->kind != MW_ARRAY) {
        mw_buf_add(out, node->raw);
        return;
    }
    bool is_object = node->kind == MW_OBJECT;
    mw_buf_puts(out, is_object ? "{" : "[");
    size_t start = out->len;
    mw_each_child(child, node) {
        if (is_dropped(unused, child))
            continue;
        mw_buf_fill(out, ',', out->len > start);
        if (is_object) {
            mw_buf_add(out, child->raw_key);
            mw_buf_putc(out, ':');
        }
        write_without(out, child, unused);
    }
    mw_buf_puts(out, is_object ? "}" : "]");
}

void mw_schema_write_pruned(mw_buf *out, const mw_schema *schema)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_map unused = {0};
    mw_each(each, &schema->all)
        if (is_unused_definition(*each))
            mw_map_put(&arena, &unused, identity((*each)->node), *each);
    if (schema->all.count > 0)
        write_without(out, schema->all.items[0]->node, &unused);
}
