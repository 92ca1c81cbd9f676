/* The JSON writer, and how a buffer or an arena passes a failure to its parent. */
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "support/scratch.h"

static void commas_and_brackets_are_supplied(MW_UNUSED void **state)
{
    mw_auto(mw_buf) out = {0};
    mw_put_object(&out, NULL) {
        mw_put_string(&out, "absent", NULL);
        mw_put_string(&out, "a\"b", "ends in [");
        mw_put_array(&out, "items") {
            mw_put_json(&out, NULL, mw_raw(NULL));
            mw_put_integer(&out, NULL, INT64_MIN);
            mw_put_object(&out, NULL) {
                mw_put_text(&out, "absent", (mw_str){0});
            }
            mw_put_number(&out, NULL, 0.1);
        }
        mw_put_bool(&out, "last", false);
    }
    assert_string_equal(
        out.data,
        "{\"a\\\"b\":\"ends in [\",\"items\":[-9223372036854775808,{},0.1],\"last\":false}");
}

static void copied_members_keep_their_bytes(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *object =
        mw_json_tree(&arena, MW_STR("{\"\\u0061\": 1.10, \"b\": 2, \"c\": [ 1e400 ]}"), 0);
    mw_auto(mw_buf) out = {0};
    mw_put_object(&out, NULL) {
        mw_put_members(&out, object, MW_WORDS("b"));
    }
    assert_string_equal(out.data, "{\"\\u0061\":1.10,\"c\":[ 1e400 ]}");
}

static void a_failure_reaches_the_parent(MW_UNUSED void **state)
{
    mw_auto(mw_arena) owner = {0};
    {
        mw_auto(mw_arena) temporary = MW_CHILD_OF(&owner);
        mw_auto(mw_buf) text = MW_CHILD_OF(&temporary);
        mw_buf_puts(&text, "fine");
        assert_false(temporary.failed);
        assert_null(mw_buf_reserve(&text, SIZE_MAX));
        assert_true(temporary.failed);
    }
    assert_true(owner.failed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_and_brackets_are_supplied),
        cmocka_unit_test(copied_members_keep_their_bytes),
        cmocka_unit_test(a_failure_reaches_the_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
