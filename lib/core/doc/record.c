/* A struct and its JSON object. */
#include "core/doc/record.h"

static void add_field(json_t **object, const mw_field *field, const void *member)
{
    const char *key = field->key;
    switch (field->type) {
    case MW_FIELD_TEXT:
        mw_value_set_text(object, key, *(const char *const *)member);
        break;
    case MW_FIELD_TEXTS:
        if (mw_strv_count(*(const char *const *const *)member) > 0)
            mw_value_set(object, key, mw_value_strings(*(const char *const *const *)member));
        break;
    case MW_FIELD_COUNT:
    case MW_FIELD_DELTA:
        if (*(const int64_t *)member >= 0 || field->type == MW_FIELD_DELTA)
            mw_value_set(object, key, json_integer(*(const int64_t *)member));
        break;
    case MW_FIELD_SMALL:
        if (*(const uint32_t *)member > 0)
            mw_value_set_count(object, key, *(const uint32_t *)member);
        break;
    case MW_FIELD_BOOL:
    case MW_FIELD_FLAG:
        if (*(const bool *)member || field->type == MW_FIELD_BOOL)
            mw_value_set(object, key, json_boolean(*(const bool *)member));
        break;
    case MW_FIELD_CHOICE:
        mw_value_set_text(object, key, field->choices[*(const unsigned *)member]);
        break;
    }
}

void mw_record_add(json_t **object, const mw_field *fields, const void *record)
{
    for (const mw_field *field = fields; field->key; field++)
        add_field(object, field, (const char *)record + field->offset);
}

json_t *mw_record_value(const mw_field *fields, const void *record)
{
    json_t *object = json_object();
    mw_record_add(&object, fields, record);
    return object;
}

static bool read_texts(const char *const **texts, mw_arena *arena, const mw_node *array)
{
    mw_strings list = {0};
    mw_each_child(item, array)
        if (mw_string(item))
            mw_push(arena, &list, mw_strdup(arena, mw_string(item)));
    *texts = mw_strv(&list);
    return mw_is(array, MW_ARRAY) && (list.count == array->count || arena->failed);
}

static bool read_choice(unsigned *value, const char *const *choices, const mw_node *node)
{
    for (unsigned i = 0; choices[i]; i++) {
        if (mw_equal(choices[i], mw_string(node))) {
            *value = i;
            return true;
        }
    }
    return false;
}

static bool read_integer(int64_t *value, const mw_node *node, int64_t least, int64_t most)
{
    return mw_integer(node, value) && *value >= least && *value <= most;
}

/* Sets the member to its default, and returns false, if `node` is missing. */
static bool read_field(void *member, mw_arena *arena, const mw_field *field, const mw_node *node)
{
    /* Far above any real figure, and low enough that no sum of them overflows. */
    const int64_t largest = (int64_t)1 << 40;
    int64_t small = 0;
    switch (field->type) {
    case MW_FIELD_TEXT:
        *(const char **)member = mw_strdup(arena, mw_string(node));
        return mw_is(node, MW_STRING);
    case MW_FIELD_TEXTS:
        return read_texts(member, arena, node);
    case MW_FIELD_COUNT:
        *(int64_t *)member = -1;
        return read_integer(member, node, 0, largest);
    case MW_FIELD_DELTA:
        return read_integer(member, node, -largest, largest);
    case MW_FIELD_SMALL:
        if (!read_integer(&small, node, 0, UINT32_MAX))
            return false;
        *(uint32_t *)member = (uint32_t)small;
        return true;
    case MW_FIELD_BOOL:
    case MW_FIELD_FLAG:
        *(bool *)member = mw_is_true(node);
        return mw_is(node, MW_BOOL);
    case MW_FIELD_CHOICE:
        return read_choice(member, field->choices, node);
    }
    return false;
}

const mw_field *mw_record_read(void *record, mw_arena *arena, const mw_field *fields,
                               const mw_node *object)
{
    for (const mw_field *field = fields; field->key; field++) {
        const mw_node *node = mw_get(object, field->key);
        bool expected = field->required || (node && node->kind != MW_NULL);
        if (!read_field((char *)record + field->offset, arena, field, node) && expected)
            return field;
    }
    return NULL;
}
