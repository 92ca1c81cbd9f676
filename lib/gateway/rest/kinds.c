/* Where a schema leaves any doubt, the value is allowed, and the API is the judge. */
#include "gateway/rest/kinds.h"

#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "core/doc/schema.h"

#define DEFS_PREFIX "#/$defs/"

enum {
    /* References may form loops, so only this many schemas are looked at for one parameter. */
    MOST_VISITS = 64
};

/* "number" comes before "integer", so that a message names only the wider of the two. */
static const struct {
    const char *name;
    unsigned kinds;
    const char *words;
} types[] = {
    {"string", MW_KIND_STRING, "a string"},
    {"number", MW_KIND_NUMBERS, "a number"},
    {"integer", MW_KIND_INTEGER, "an integer"},
    {"boolean", MW_KIND_BOOLEAN, "true or false"},
    {"array", MW_KIND_ARRAY, "an array"},
    {"object", MW_KIND_OBJECT, "an object"},
    {"null", MW_KIND_NULL, "null"},
};

static unsigned kind_of(const mw_node *value)
{
    static const unsigned kinds[MW_DATETIME + 1] = {
        [MW_NULL] = MW_KIND_NULL,     [MW_BOOL] = MW_KIND_BOOLEAN, [MW_NUMBER] = MW_KIND_FRACTION,
        [MW_STRING] = MW_KIND_STRING, [MW_ARRAY] = MW_KIND_ARRAY,  [MW_OBJECT] = MW_KIND_OBJECT,
    };
    return mw_schema_is_integer(value) ? MW_KIND_INTEGER : kinds[value->kind];
}

unsigned mw_kinds_of_type(const mw_node *type)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (mw_equal(mw_string(type), types[i].name) || mw_has_string(type, mw_cstr(types[i].name)))
            kinds |= types[i].kinds;
    return kinds ? kinds : MW_KIND_ALL;
}

typedef struct walk {
    const mw_map *defs;
    unsigned visits;
} walk;

static unsigned kinds_of_schema(walk *self, const mw_node *schema);

static unsigned kinds_of_any(walk *self, const mw_node *branches)
{
    unsigned kinds = 0;
    for (const mw_node *each = mw_first(branches); each && kinds != MW_KIND_ALL; each = each->next)
        kinds |= kinds_of_schema(self, each);
    return kinds ? kinds : MW_KIND_ALL;
}

static unsigned kinds_of_schema(walk *self, const mw_node *schema)
{
    if (!schema || ++self->visits > MOST_VISITS)
        return MW_KIND_ALL;
    unsigned kinds = mw_kinds_of_type(mw_get(schema, "type"));
    mw_str ref = mw_string_bytes(mw_get(schema, "$ref"));
    if (mw_starts_with(ref, DEFS_PREFIX))
        kinds &=
            kinds_of_schema(self, mw_map_get(self->defs, mw_str_skip(ref, strlen(DEFS_PREFIX))));
    kinds &= kinds_of_any(self, mw_get(schema, "anyOf"));
    kinds &= kinds_of_any(self, mw_get(schema, "oneOf"));
    for (const mw_node *part = mw_first(mw_get(schema, "allOf"));
         part && self->visits < MOST_VISITS; part = part->next)
        kinds &= kinds_of_schema(self, part);
    /* A schema that contradicts itself is more likely wrong than the API is unusable. */
    return kinds ? kinds : MW_KIND_ALL;
}

unsigned mw_kinds_of_param(const mw_node *param, const mw_map *defs)
{
    const mw_node *type = mw_get(param, "type");
    unsigned kinds = type ? mw_kinds_of_type(type)
                          : kinds_of_schema(&(walk){.defs = defs}, mw_get(param, "schema"));
    return mw_is_true(mw_get(param, "nullable")) ? kinds | MW_KIND_NULL : kinds;
}

const char *mw_kinds_fault(mw_arena *arena, unsigned kinds, const mw_node *value)
{
    if (kinds & kind_of(value))
        return NULL;
    mw_auto(mw_buf) words = {0};
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if ((kinds & types[i].kinds) == types[i].kinds) {
            mw_buf_printf(&words, "%s%s", words.len > 0 ? " or " : "", types[i].words);
            kinds &= ~types[i].kinds;
        }
    return mw_buf_keep(arena, &words).ptr;
}

/* NULL unless `json` is a value of one of `kinds`. */
static const mw_node *read_as(mw_arena *arena, unsigned kinds, mw_str json)
{
    mw_doc doc;
    (void)mw_json_read(&doc, arena, json, (mw_json_options){0});
    return doc.root && doc.root->kind != MW_NULL && kinds & kind_of(doc.root) ? doc.root : NULL;
}

const mw_node *mw_kinds_convert(mw_arena *arena, unsigned kinds, const mw_node *value)
{
    if (kinds & kind_of(value))
        return value;
    const mw_node *meant = NULL;
    if (value->kind == MW_STRING)
        meant = read_as(arena, kinds, value->text);
    else if (value->kind == MW_NUMBER || value->kind == MW_BOOL)
        meant = read_as(arena, kinds, mw_cstr(mw_quoted(arena, value->text)));
    /* One item stands for a list of it, unless it seems to be JSON in a string. */
    if (!meant && !mw_is_one_of(*mw_string_bytes(value).ptr, "[{"))
        meant = read_as(arena, kinds, mw_cstr(mw_format(arena, "[%.*s]", MW_STR_ARG(value->raw))));
    return meant ? meant : value;
}
