/* Checking and copying values. No message quotes one, since it may be a secret. */
#include "gateway/rest/value.h"

#include "clients/config/reference.h"
#include "core/base/unicode.h"
#include "gateway/rest/kinds.h"
#include "protocol/http/http.h"
#include "text/result/payload.h"

enum {
    LONGEST_CHOICES = 200
};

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
    const char *fault = mw_kinds_fault(arena, mw_kinds_of_type(mw_get(rules, "type")), value);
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
bool mw_leaves_segment(mw_str text)
{
    for (mw_str rest = text; rest.len > 0;) {
        mw_str part = mw_until(rest, "/\\");
        if (mw_str_is(part, ".") || mw_str_is(part, ".."))
            return true;
        rest = mw_str_skip(rest, part.len + 1);
    }
    return text.len == 0;
}

static const char *text_fault(mw_param_place place, mw_str text)
{
    if (strlen(text.ptr) < text.len || mw_utf8_find_invalid(text))
        return "valid Unicode without NUL";
    if (place == MW_IN_HEADER && mw_http_has_control(text))
        return "free of line breaks and control characters";
    if (place == MW_IN_PATH && mw_leaves_segment(text))
        return "a name in a path: not empty, and without \".\" or \"..\" as a part";
    if (place == MW_IN_NOTHING && !mw_is_sha256(text))
        return "64 hexadecimal digits";
    return NULL;
}

/* The first fault of any string or key in `value`. */
static const char *place_fault(mw_param_place place, const mw_node *value)
{
    const char *fault = value->kind == MW_STRING ? text_fault(place, value->text) : NULL;
    mw_each_child(child, value) {
        if (!fault && value->kind == MW_OBJECT)
            fault = text_fault(place, child->key);
        fault = fault ? fault : place_fault(place, child);
    }
    return fault;
}

/* Outside JSON, the definition of an array without `items` promises strings. */
static const char *plain_list_fault(const mw_param *param, const mw_node *value)
{
    if (mw_get(param->node, "schema") || mw_get(param->node, "items") || value->kind != MW_ARRAY ||
        param->place == MW_IN_BODY)
        return NULL;
    mw_each_child(item, value)
        if (item->kind == MW_NULL || item->kind == MW_ARRAY || item->kind == MW_OBJECT)
            return "made of strings, numbers or booleans";
    return NULL;
}

const char *mw_argument_fault(mw_arena *arena, const mw_operation *operation, const mw_param *param,
                              const mw_node *value)
{
    if (param->is_file || (value->kind == MW_NULL && param->kinds & MW_KIND_NULL))
        return NULL;
    const char *fault = mw_kinds_fault(arena, param->kinds, value);
    fault = fault ? fault : mw_value_fault(arena, param->node, value);
    /* JSON escapes whatever its strings hold. */
    if (fault || param->is_json || mw_param_is_in_json(operation, param))
        return fault;
    fault = plain_list_fault(param, value);
    return fault ? fault : place_fault(param->place, value);
}

bool mw_default_is_variable(const mw_operation *operation, const mw_param *param)
{
    return !operation->is_literal &&
           mw_has_reference(mw_string_bytes(mw_get(param->node, "default")), MW_FORM_BRACED);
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

bool mw_is_media_type(mw_str text)
{
    mw_str subtype = mw_trim(mw_until(text, ";"));
    mw_str type;
    return !mw_http_has_control(text) && mw_split(&subtype, '/', &type) && mw_http_is_token(type) &&
           mw_http_is_token(subtype) && !mw_find(subtype, MW_STR("*"));
}

bool mw_is_json_type(mw_str type)
{
    mw_str bare = mw_trim(mw_until(type, ";"));
    mw_str end = mw_str_skip(bare, bare.len - MW_MIN(bare.len, strlen("/json")));
    return mw_is_listed_nocase(end, "/json +json") ||
           mw_starts_with_nocase(bare, "application/x-amz-json-");
}

bool mw_is_sha256(mw_str text)
{
    return text.len == 64 && strspn(text.ptr, "0123456789abcdefABCDEF") == text.len;
}

bool mw_is_credential(mw_str name, mw_str value)
{
    return (mw_name_is_secret(name) && mw_secret_part(value).len > 0) || mw_shape_is_secret(value);
}
