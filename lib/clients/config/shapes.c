/* Compares the values of an entry with what its client takes for each key. */
#include "clients/config/shapes.h"

static const struct {
    mw_takes shape;
    const char *name;
} names[] = {
    {MW_TAKES_TEXT, "a string"},
    {MW_TAKES_FILLED_TEXT, "a string that is not empty"},
    {MW_TAKES_HTTPS_URL, "an https:// URL"},
    {MW_TAKES_NUMBER, "a number"},
    {MW_TAKES_AMOUNT, "a number from 0"},
    {MW_TAKES_COUNT, "a whole number from 0"},
    {MW_TAKES_POSITIVE, "a whole number from 1"},
    {MW_TAKES_LIST, "an array"},
    {MW_TAKES_MAP, "an object"},
    {MW_TAKES_TRUE, "true"},
    {MW_TAKES_FALSE, "false"},
};

const mw_typed_key *mw_typed_key_find(const mw_dialect *dialect, const char *key)
{
    for (const mw_typed_key *row = dialect->typed_keys; row && row->path; row++)
        if (mw_equal(row->path, key))
            return row;
    return NULL;
}

static unsigned shapes_of_number(const mw_node *value)
{
    double number = 0;
    if (!mw_number(value, &number) || number < 0)
        return MW_TAKES_NUMBER;
    int64_t whole = 0;
    return MW_TAKES_NUMBER | MW_TAKES_AMOUNT | (mw_integer(value, &whole) ? MW_TAKES_COUNT : 0) |
           (whole > 0 ? MW_TAKES_POSITIVE : 0);
}

static unsigned shapes_of(const mw_node *value)
{
    switch (value->kind) {
    case MW_BOOL:
        return mw_is_true(value) ? MW_TAKES_TRUE : MW_TAKES_FALSE;
    case MW_NUMBER:
        return shapes_of_number(value);
    case MW_STRING:
        return MW_TAKES_TEXT | (value->text.len > 0 ? MW_TAKES_FILLED_TEXT : 0) |
               (mw_starts_with(value->text, "https://") ? MW_TAKES_HTTPS_URL : 0);
    case MW_ARRAY:
        return MW_TAKES_LIST;
    case MW_OBJECT:
        return MW_TAKES_MAP;
    case MW_NULL:
    case MW_DATETIME:
        break;
    }
    return 0;
}

bool mw_typed_key_takes(const mw_typed_key *row, const mw_node *value)
{
    return (row->shapes & shapes_of(value)) ||
           (value->kind == MW_STRING && mw_strv_has(row->words, value->text.ptr));
}

const char *mw_typed_key_describe(mw_arena *arena, const mw_typed_key *row)
{
    mw_strings choices = {0};
    for (const char *const *word = row->words; word && *word; word++)
        mw_push(arena, &choices, mw_format(arena, "\"%s\"", *word));
    for (size_t i = 0; i < MW_COUNT(names); i++)
        if (row->shapes & names[i].shape)
            mw_push(arena, &choices, names[i].name);
    const char *text = "";
    for (size_t i = 0; i < choices.count; i++) {
        const char *joint = i + 1 < choices.count ? ", " : " or ";
        text = mw_format(arena, "%s%s%s", text, i > 0 ? joint : "", choices.items[i]);
    }
    return text;
}
