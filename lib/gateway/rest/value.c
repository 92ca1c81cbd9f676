/* Checking and copying values. No message quotes one, since it may be a secret. */
#include "gateway/rest/value.h"

#include "core/base/unicode.h"
#include "core/doc/schema.h"
#include "protocol/http/http.h"
#include "text/result/payload.h"

enum {
    LONGEST_CHOICES = 200
};

static const char *type_fault(const mw_node *rules, const mw_node *value)
{
    static const struct {
        const char *type;
        mw_kind kind;
        const char *words;
    } types[] = {
        {"string", MW_STRING, "a string"}, {"integer", MW_NUMBER, "an integer"},
        {"number", MW_NUMBER, "a number"}, {"boolean", MW_BOOL, "true or false"},
        {"array", MW_ARRAY, "an array"},   {"object", MW_OBJECT, "an object"},
    };
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (mw_has_type(rules, types[i].type) &&
            (value->kind != types[i].kind ||
             (mw_has_type(rules, "integer") && !mw_schema_is_integer(value))))
            return types[i].words;
    return NULL;
}

/* Whole numbers are compared as such, since a double cannot tell large ones apart. */
static int compare_numbers(const mw_node *a, const mw_node *b)
{
    int64_t whole[2] = {0};
    double real[2] = {0};
    if (mw_integer(a, &whole[0]) && mw_integer(b, &whole[1]))
        return (whole[0] > whole[1]) - (whole[0] < whole[1]);
    (void)mw_number(a, &real[0]);
    (void)mw_number(b, &real[1]);
    return (real[0] > real[1]) - (real[0] < real[1]);
}

static const char *choice_fault(mw_arena *arena, const mw_node *choices, const mw_node *value)
{
    mw_each_child(choice, choices)
        if (choice->kind == value->kind &&
            (value->kind == MW_NUMBER ? compare_numbers(choice, value) == 0
                                      : mw_str_equal(choice->text, value->text)))
            return NULL;
    mw_auto(mw_buf) text = {0};
    mw_each_child(choice, choices) {
        mw_buf_puts(&text, choice == choices->first ? "one of " : ", ");
        if (text.len > LONGEST_CHOICES) {
            mw_buf_puts(&text, "...");
            break;
        }
        mw_value_copy(&text, choice);
    }
    return mw_first(choices) ? mw_buf_keep(arena, &text).ptr : NULL;
}

const char *mw_value_fault(mw_arena *arena, const mw_node *rules, const mw_node *value)
{
    const char *fault = type_fault(rules, value);
    fault = fault ? fault : choice_fault(arena, mw_get(rules, "enum"), value);
    if (fault)
        return fault;
    const mw_node *least = mw_get(rules, "minimum");
    const mw_node *most = mw_get(rules, "maximum");
    if (mw_is(least, MW_NUMBER) && compare_numbers(value, least) < 0)
        return mw_format(arena, "at least %s", least->text.ptr);
    if (mw_is(most, MW_NUMBER) && compare_numbers(value, most) > 0)
        return mw_format(arena, "at most %s", most->text.ptr);
    const mw_node *items = mw_get(rules, "items");
    mw_each_child(item, items ? value : NULL)
        if ((fault = mw_value_fault(arena, items, item)))
            return mw_format(arena, "an array in which each item is %s", fault);
    return NULL;
}

/* Some servers decode %2F or %5C before they resolve a path, so those count as separators. */
static bool leaves_segment(mw_str text)
{
    for (mw_str rest = text; rest.len > 0;) {
        mw_str part = mw_until(rest, "/\\");
        if (mw_str_is(part, ".") || mw_str_is(part, ".."))
            return true;
        rest = mw_str_skip(rest, part.len + 1);
    }
    return text.len == 0;
}

static const char *place_fault(mw_param_place place, const mw_node *value)
{
    mw_str text = mw_string_bytes(value);
    if (value->kind == MW_NULL || value->kind == MW_ARRAY || value->kind == MW_OBJECT)
        return "made of strings, numbers or booleans";
    if (value->kind != MW_STRING)
        return NULL;
    if (strlen(text.ptr) < text.len || mw_utf8_find_invalid(text))
        return "valid Unicode without NUL";
    if (place == MW_IN_HEADER && mw_http_has_control(text))
        return "free of line breaks and control characters";
    if (place == MW_IN_PATH && leaves_segment(text))
        return "a name in a path: not empty, and without \".\" or \"..\" as a part";
    if (place == MW_IN_NOTHING && !mw_is_sha256(text))
        return "64 hexadecimal digits";
    return NULL;
}

const char *mw_argument_fault(mw_arena *arena, const mw_param *param, const mw_node *value)
{
    if (value->kind == MW_NULL && mw_is_true(mw_get(param->node, "nullable")))
        return NULL;
    const char *fault = mw_value_fault(arena, param->node, value);
    if (fault || param->place == MW_IN_BODY)
        return fault;
    if (value->kind != MW_ARRAY)
        return place_fault(param->place, value);
    mw_each_child(item, value)
        fault = fault ? fault : place_fault(param->place, item);
    return fault;
}

void mw_value_copy(mw_buf *out, const mw_node *value)
{
    mw_write_compact(out, value, SIZE_MAX);
}

void mw_put_value(mw_buf *out, const char *key, const mw_node *value)
{
    if (!value)
        return;
    mw_auto(mw_buf) json = MW_CHILD_OF(out);
    mw_value_copy(&json, value);
    mw_put_json(out, key, mw_buf_str(&json));
}

bool mw_is_sha256(mw_str text)
{
    return text.len == 64 && strspn(text.ptr, "0123456789abcdefABCDEF") == text.len;
}

bool mw_is_credential(mw_str name, mw_str value)
{
    return (mw_name_is_secret(name) && mw_secret_part(value).len > 0) || mw_shape_is_secret(value);
}
