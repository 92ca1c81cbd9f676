/* The keywords that limit a single value: its type, its bounds, its pattern and its enum. */
#include "core/doc/json.h"
#include "core/doc/schema.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"
#include "gateway/openapi/schema_internal.h"

#include <math.h>

enum {
    LONGEST_SCALAR = 40, /* a bound or a format */
    LONGEST_PATTERN = 200,
    LONGEST_DEFAULT = 200,
    LONGEST_SAMPLE = 100,
    LONGEST_VALUES = 4000,
    MOST_VALUES = 1000,
    NUMERIC = MW_TYPE_INTEGER | MW_TYPE_NUMBER,
};

/* A bound this far out is that of a machine's type or of a column. No caller gets near it. */
#define FAR_NUMBER 2147483647.0
#define FAR_LENGTH 5000.0

static const struct {
    unsigned bit;
    const char *name;
    const char *other_names;
} types[] = {
    {MW_TYPE_STRING, "string", "file text date datetime date-time"},
    {MW_TYPE_INTEGER, "integer", "int long int32 int64"},
    {MW_TYPE_NUMBER, "number", "float double decimal"},
    {MW_TYPE_BOOLEAN, "boolean", "bool"},
    {MW_TYPE_ARRAY, "array", "list"},
    {MW_TYPE_OBJECT, "object", "map"},
    {MW_TYPE_NULL, "null", ""},
};

const char *mw_api_type_name(unsigned type)
{
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (types[i].bit == type)
            return types[i].name;
    return NULL;
}

static unsigned type_named(const mw_node *name)
{
    mw_str text = mw_is(name, MW_NULL) ? MW_STR("null") : mw_string_bytes(name);
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (mw_str_equal_nocase(text, mw_cstr(types[i].name)))
            return types[i].bit;
    for (size_t i = 0; text.len > 0 && i < MW_COUNT(types); i++)
        if (mw_is_listed_nocase(text, types[i].other_names))
            return types[i].bit;
    return 0;
}

unsigned mw_api_types(const mw_node *type)
{
    if (!mw_is(type, MW_ARRAY))
        return mw_is(type, MW_STRING) ? type_named(type) : 0;
    unsigned all = 0;
    mw_each_child(name, type) {
        if (!type_named(name))
            return 0;
        all |= type_named(name);
    }
    return all;
}

static unsigned types_that_fit(const mw_node *value)
{
    static const unsigned of_kind[] = {
        [MW_NULL] = MW_TYPE_NULL,     [MW_BOOL] = MW_TYPE_BOOLEAN, [MW_NUMBER] = MW_TYPE_NUMBER,
        [MW_STRING] = MW_TYPE_STRING, [MW_ARRAY] = MW_TYPE_ARRAY,  [MW_OBJECT] = MW_TYPE_OBJECT,
    };
    return mw_schema_is_integer(value) ? NUMERIC : of_kind[value->kind];
}

/* Documents often quote a number or forget to quote a string. Empty if that does not explain it. */
static mw_str json_as(mw_arena *arena, const mw_node *value, unsigned wanted)
{
    mw_auto(mw_buf) json = MW_CHILD_OF(arena);
    if (!wanted || (types_that_fit(value) & wanted)) {
        if (value->kind == MW_NUMBER)
            return value->text;
        mw_stringify(&json, value);
    } else if ((wanted & MW_TYPE_STRING) && (value->kind == MW_NUMBER || value->kind == MW_BOOL)) {
        mw_stringify_string(&json, value->text);
    } else if (value->kind == MW_STRING && value->text.len <= LONGEST_SCALAR) {
        const mw_node *inner = NULL;
        mw_doc doc;
        if (mw_json_read(&doc, arena, value->text, (mw_json_options){0}) == MCPW_OK)
            inner = doc.root;
        if (inner && (types_that_fit(inner) & wanted & (NUMERIC | MW_TYPE_BOOLEAN)))
            return inner->text;
    }
    return mw_buf_keep(arena, &json);
}

static bool is_legible(const mw_node *value)
{
    mw_each_child(child, value)
        if (!mw_api_is_legible(child->key) || !is_legible(child))
            return false;
    return mw_api_is_legible(mw_string_bytes(value));
}

mw_str mw_api_fallback(mw_arena *arena, const mw_node *value, const mw_api_content *content)
{
    if (!value || value->kind == MW_NULL || value->raw.len > LONGEST_DEFAULT || !is_legible(value))
        return MW_STR("");
    return json_as(arena, value, content->types);
}

typedef enum limit_form {
    BOUND,
    POSITIVE,
    COUNT,
    OTHER, /* It has a function of its own. */
} limit_form;

static const struct limit {
    const char *keyword;
    unsigned types; /* that it applies to */
    limit_form form;
    const char *exclusive; /* The keyword that, before OpenAPI 3.1, is a flag on this bound. */
} limits[] = {
    {"minimum", NUMERIC, BOUND, "exclusiveMinimum"},
    {"maximum", NUMERIC, BOUND, "exclusiveMaximum"},
    {"exclusiveMinimum", NUMERIC, BOUND, NULL},
    {"exclusiveMaximum", NUMERIC, BOUND, NULL},
    {"multipleOf", NUMERIC, POSITIVE, NULL},
    {"minLength", MW_TYPE_STRING, COUNT, NULL},
    {"maxLength", MW_TYPE_STRING, COUNT, NULL},
    {"minItems", MW_TYPE_ARRAY, COUNT, NULL},
    {"maxItems", MW_TYPE_ARRAY, COUNT, NULL},
    {"minProperties", MW_TYPE_OBJECT, COUNT, NULL},
    {"maxProperties", MW_TYPE_OBJECT, COUNT, NULL},
    {"uniqueItems", MW_TYPE_ARRAY, OTHER, NULL},
    {"format", MW_TYPE_STRING, OTHER, NULL},
    {"pattern", MW_TYPE_STRING, OTHER, NULL},
    {"contentEncoding", MW_TYPE_STRING, OTHER, NULL},
    {"contentMediaType", MW_TYPE_STRING, OTHER, NULL},
};

static const struct limit *find_limit(mw_str keyword)
{
    for (size_t i = 0; i < MW_COUNT(limits); i++)
        if (mw_str_is(keyword, limits[i].keyword))
            return &limits[i];
    return NULL;
}

bool mw_api_is_limit(mw_str keyword)
{
    return find_limit(keyword) != NULL;
}

static const mw_node *limit_named(const mw_api_keywords *keywords, const char *keyword)
{
    return mw_map_get(&keywords->limits, mw_cstr(keyword));
}

void mw_api_keywords_add(mw_arena *arena, mw_api_keywords *keywords, const mw_node *schema)
{
    mw_each_child(member, schema) {
        if (mw_str_is(member->key, "const") ||
            (mw_str_is(member->key, "enum") && member->kind == MW_ARRAY && member->first))
            keywords->values = member;
        const struct limit *limit = find_limit(member->key);
        if (!limit || (limit->form == BOUND && member->kind != MW_NUMBER))
            continue;
        bool is_exclusive = limit->exclusive && mw_is_true(mw_get(schema, limit->exclusive));
        mw_map_put(arena, &keywords->limits,
                   mw_cstr(is_exclusive ? limit->exclusive : limit->keyword), member);
    }
}

static void put_number(mw_buf *out, const struct limit *limit, const mw_api_keywords *keywords)
{
    const mw_node *value = limit_named(keywords, limit->keyword);
    double number = 0;
    if (!mw_number(value, &number) || !(fabs(number) < FAR_NUMBER) ||
        value->text.len > LONGEST_SCALAR)
        return;
    if (limit->form != BOUND && number <= 0 && !(number == 0 && mw_starts_with(value->key, "max")))
        return;
    if (limit->form == COUNT &&
        (number != floor(number) || (mw_str_is(value->key, "maxLength") && number >= FAR_LENGTH)))
        return;
    mw_put_json(out, limit->keyword, value->text);
}

static void put_word(mw_buf *out, const mw_node *member)
{
    mw_str word = mw_string_bytes(member);
    if (word.len > 0 && word.len <= LONGEST_SCALAR && mw_api_is_legible(word))
        mw_put_text(out, member->key.ptr, word);
}

static void put_text_limits(mw_buf *out, const mw_api_keywords *keywords, mw_api_content *content)
{
    const mw_node *format = limit_named(keywords, "format");
    const mw_node *encoding = limit_named(keywords, "contentEncoding");
    const mw_node *media_type = limit_named(keywords, "contentMediaType");
    put_word(out, format);
    put_word(out, encoding);
    put_word(out, media_type);
    content->is_file |=
        mw_equal(mw_string(format), "binary") ||
        (media_type && !encoding && !mw_equal(mw_string(media_type), "application/json"));

    mw_str pattern = mw_string_bytes(limit_named(keywords, "pattern"));
    /* These formats say in a word what the pattern beside them spells out. */
    if (pattern.len == 0 ||
        (mw_string(format) && mw_is_listed(format->text, "date date-time duration time uuid")))
        return;
    if (pattern.len > LONGEST_PATTERN || !mw_api_is_legible(pattern))
        content->has_more_rules = true;
    else if (mw_api_is_portable(pattern))
        mw_put_text(out, "pattern", pattern);
    else
        content->pattern = pattern;
}

static void apply_limits(mw_arena *arena, const mw_api_keywords *keywords, mw_api_content *content)
{
    unsigned possible = content->types ? content->types : ~0U;
    mw_auto(mw_buf) out = MW_CHILD_OF(arena);
    if (possible & MW_TYPE_STRING)
        put_text_limits(&out, keywords, content);
    else if (mw_equal(mw_string(limit_named(keywords, "format")), "unix-time"))
        mw_put_string(&out, "format", "unix-time");
    for (size_t i = 0; i < MW_COUNT(limits); i++)
        if (limits[i].form != OTHER && (possible & limits[i].types))
            put_number(&out, &limits[i], keywords);
    if ((possible & MW_TYPE_ARRAY) && mw_is_true(limit_named(keywords, "uniqueItems")))
        mw_put_bool(&out, "uniqueItems", true);
    content->limits = mw_buf_keep(arena, &out);
}

typedef struct value_list {
    mw_buf json;
    size_t count;
    size_t sample_len;
    bool has_empty;
    bool has_misfit;
    bool has_only_strings;
    bool is_too_long;
} value_list;

static void value_list_cleanup(value_list *list)
{
    mw_buf_cleanup(&list->json);
}

/* False if a value cannot be shown. */
static bool list_values(value_list *list, const mw_node *keyword, mw_api_content *content)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&list->json);
    mw_map seen = {0};
    size_t read = 0;
    bool is_one = mw_str_is(keyword->key, "const");
    for (const mw_node *value = is_one ? keyword : keyword->first; value;
         value = is_one ? NULL : value->next) {
        list->is_too_long =
            read++ == MOST_VALUES || list->json.len + value->raw.len > LONGEST_VALUES;
        if (list->is_too_long)
            break;
        if (value->kind == MW_NULL) {
            content->remarks.is_nullable = true;
            continue;
        }
        if (!is_legible(value))
            return false;
        mw_str json = json_as(&scratch, value, content->types);
        if (json.len == 0) {
            list->has_misfit = true;
            json = json_as(&scratch, value, 0);
        }
        if (mw_map_get(&seen, json))
            continue;
        mw_map_put(&scratch, &seen, json, value);
        mw_buf_puts(&list->json, list->count++ > 0 ? "," : "");
        mw_buf_add(&list->json, json);
        if (list->json.len <= LONGEST_SAMPLE)
            list->sample_len = list->json.len;
        list->has_empty |= mw_str_is(json, "\"\"");
        list->has_only_strings &= value->kind == MW_STRING;
    }
    return true;
}

static void apply_values(mw_arena *arena, const mw_node *keyword, mw_api_content *content)
{
    mw_auto(value_list) list = {.json = MW_CHILD_OF(arena), .has_only_strings = true};
    if (!list_values(&list, keyword, content)) {
        content->has_more_rules = true;
        return;
    }
    mw_api_values *values = &content->values;
    size_t count = list.is_too_long ? MW_MAX(keyword->count, 1) : list.count;
    values->sample = mw_cstr(mw_format(arena, "One of %zu values, not all shown%s%.*s", count,
                                       list.sample_len > 0 ? ": " : "", (int)list.sample_len,
                                       mw_buf_str(&list.json).ptr));
    values->is_too_long = list.is_too_long;
    if (list.is_too_long)
        return;
    if (content->types == 0 && list.has_only_strings)
        content->types = list.count > 0 ? MW_TYPE_STRING : MW_TYPE_NULL;
    /* Gemini refuses the empty string in an enum. */
    if (list.has_empty && list.count == 1 && content->types == MW_TYPE_STRING) {
        content->limits = MW_STR("\"maxLength\":0");
        return;
    }
    values->list = mw_buf_keep(arena, &list.json);
    values->is_keyword = !list.has_empty && !list.has_misfit;
}

void mw_api_keywords_apply(mw_arena *arena, const mw_api_keywords *keywords,
                           mw_api_content *content)
{
    if (keywords->limits.count > 0)
        apply_limits(arena, keywords, content);
    if (keywords->values)
        apply_values(arena, keywords->values, content);
}
