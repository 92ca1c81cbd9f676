/* The TOML 1.1 cases of toml-lang/toml-test, which are not part of this project. */
#include "support/scratch.h"

#include "core/doc/json.h"
#include "core/doc/toml.h"
#include "core/os/file.h"

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_CASE = 1 << 20
};

typedef void check_case(scratch *box, const char *path, mw_str text);

static void unpack(scratch *box)
{
    const char *archive = scratch_outside_data(box, "toml-test-1.1.tar.gz");
    scratch_run(box, MW_WORDS(getenv("MCPW_TEST_PYTHON"), "-m", "tarfile", "-e", archive));
}

/* Returns the number of cases. */
static size_t check_folder(scratch *box, const char *folder, check_case *check)
{
    size_t count = 0;
    mw_strings names = mw_folder_list(&box->arena, folder);
    mw_each(name, &names) {
        const char *path = mw_format(&box->arena, "%s/%s", folder, *name);
        if (mw_ends_with(mw_cstr(path), ".toml")) {
            mw_str text;
            assert_ok(mw_file_read(&text, &box->arena, path, LARGEST_CASE, NULL));
            check(box, path, text);
            count++;
        } else {
            count += check_folder(box, path, check);
        }
    }
    return count;
}

static bool is_float(const mw_node *node)
{
    return mw_is(node, MW_NUMBER) && strpbrk(node->text.ptr, ".en");
}

static bool same_float(const mw_node *node, const char *expected)
{
    double value = 0;
    double wanted = strtod(expected, NULL);
    if (!is_float(node) || !mw_number(node, &value))
        return false;
    return isnan(wanted) ? isnan(value) : value == wanted && !signbit(value) == !signbit(wanted);
}

/* One spelling for each moment: upper case, with a T, and with seconds to nine places. */
static const char *spell_out(mw_arena *arena, const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return text;
    const char *seconds = colon + 3;
    int len = (int)strspn(seconds, ":.0123456789");
    const char *zone = seconds + len;
    const char *zeros = ":00.000000000";
    return mw_format(arena, "%.*sT%.5s%.*s%s%s", colon - text > 2 ? 10 : 0, text, colon - 2, len,
                     seconds, mw_str_skip(mw_cstr(zeros), len).ptr, *zone == 'z' ? "Z" : zone);
}

static bool same_scalar(mw_arena *arena, const mw_node *node, const char *type, mw_str value)
{
    if (mw_equal(type, "float"))
        return same_float(node, value.ptr);
    if (mw_equal(type, "integer"))
        return mw_is(node, MW_NUMBER) && mw_str_equal(node->text, value);
    if (mw_equal(type, "string") || mw_equal(type, "bool"))
        return mw_is(node, *type == 's' ? MW_STRING : MW_BOOL) && mw_str_equal(node->text, value);
    return mw_is(node, MW_DATETIME) &&
           mw_equal(spell_out(arena, node->text.ptr), spell_out(arena, value.ptr));
}

/* The suite writes a scalar as {"type": "integer", "value": "1"}. */
static bool same(mw_arena *arena, const mw_node *node, const mw_node *expected)
{
    const char *type = mw_string(mw_get(expected, "type"));
    if (type)
        return same_scalar(arena, node, type, mw_string_bytes(mw_get(expected, "value")));
    if (!mw_is(node, expected->kind) || node->count != expected->count)
        return false;
    const mw_node *element = node->first;
    mw_each_child(child, expected) {
        if (!same(arena, node->kind == MW_ARRAY ? element : mw_get_str(node, child->key), child))
            return false;
        element = element->next;
    }
    return true;
}

static void check_valid(scratch *box, const char *path, mw_str text)
{
    const char *json = mw_format(&box->arena, "%.*sjson", (int)strlen(path) - 4, path);
    const mw_node *expected = NULL;
    assert_ok(mw_json_load(&expected, &box->arena, json, LARGEST_CASE, NULL));
    mw_doc doc;
    if (mw_toml_read(&doc, &box->arena, text) != MCPW_OK)
        fail_msg("%s: %s", path, doc.error.message);
    if (!same(&box->arena, doc.root, expected))
        fail_msg("%s has other values", path);
}

static void check_invalid(scratch *box, const char *path, mw_str text)
{
    mw_doc doc;
    if (mw_toml_read(&doc, &box->arena, text) != MCPW_ERR_SYNTAX)
        fail_msg("%s is not refused", path);
    assert_non_null(doc.error.message);
}

static void reads_the_valid_cases(void **state)
{
    unpack(*state);
    assert_int_equal(check_folder(*state, scratch_path(*state, "valid"), check_valid), 220);
}

static void refuses_the_invalid_cases(void **state)
{
    unpack(*state);
    assert_int_equal(check_folder(*state, scratch_path(*state, "invalid"), check_invalid), 492);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(reads_the_valid_cases),
        scratch_test(refuses_the_invalid_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
