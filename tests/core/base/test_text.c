/* Strings, buffers, arenas, maps, Unicode and paths. */
#include "support/scratch.h"

#include "core/base/map.h"
#include "core/base/unicode.h"
#include "core/os/path.h"

static void names_split_into_words(MW_UNUSED void **state)
{
    mw_auto(mw_buf) joined = {0};
    mw_str rest = MW_STR("--getHTTPServer_userIDs.v2");
    for (mw_str word; mw_next_word(&rest, &word);)
        mw_buf_printf(&joined, "%.*s ", MW_STR_ARG(word));
    assert_string_equal(joined.data, "get HTTP Server user IDs v2 ");
}

static void globs_match(MW_UNUSED void **state)
{
    assert_true(mw_glob_match("get_*", "get_issue"));
    assert_true(mw_glob_match("*_s?cret*", "a_b_secret"));
    assert_false(mw_glob_match("get_*", "forget_it"));
    assert_false(mw_glob_match("*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static void a_needle_of_any_length_is_found_at_its_first_place(MW_UNUSED void **state)
{
    char text[200];
    memset(text, 'a', sizeof text);
    text[120] = text[sizeof text - 1] = '\xff';
    mw_str all = {text, sizeof text};
    for (size_t len = 1; len <= 121; len++) {
        mw_str needle = {text + 121 - len, len};
        assert_ptr_equal(mw_find(all, needle), needle.ptr);
        assert_ptr_equal(mw_find((mw_str){text, 121}, needle), needle.ptr);
        assert_null(mw_find((mw_str){text, 120}, needle));
    }
}

static int by_tens(const void *a, const void *b)
{
    return MW_ORDER(*(const int *)a % 100 / 10, *(const int *)b % 100 / 10);
}

static void sorting_keeps_the_order_of_equal_items(MW_UNUSED void **state)
{
    int items[1001];
    for (size_t i = 0; i < MW_COUNT(items); i++)
        items[i] = (int)i;
    mw_sort_array(items, MW_COUNT(items), sizeof *items, by_tens);
    for (size_t i = 1; i < MW_COUNT(items); i++) {
        int order = by_tens(&items[i - 1], &items[i]);
        assert_true(order < 0 || (order == 0 && items[i - 1] < items[i]));
    }
}

static void typos_find_their_word(MW_UNUSED void **state)
{
    static const char *const words[] = {"command", "args", "env", NULL};
    assert_string_equal(mw_nearest("comand", words), "command");
    assert_string_equal(mw_nearest("agrs", words), "args");
    assert_null(mw_nearest("timeout", words));
}

static void numbers_refuse_overflow(MW_UNUSED void **state)
{
    uint64_t value = 0;
    assert_true(mw_parse_u64(MW_STR("18446744073709551615"), &value));
    assert_false(mw_parse_u64(MW_STR("18446744073709551616"), &value));
    assert_false(mw_parse_u64(MW_STR(""), &value));
    assert_true(value == UINT64_MAX);
}

static void failures_are_remembered(MW_UNUSED void **state)
{
    mw_auto(mw_buf) buf = {0};
    mw_auto(mw_arena) arena = {0};
    assert_null(mw_buf_reserve(&buf, SIZE_MAX));
    mw_buf_puts(&buf, "lost");
    assert_string_equal(mw_buf_keep(&arena, &buf).ptr, "");
    assert_int_equal(mw_arena_status(&arena, NULL), MCPW_ERR_MEMORY);
    assert_null(mw_alloc(&arena, SIZE_MAX, 2));
}

static void lists_and_maps_grow(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings keys = {0};
    mw_map map = {0};
    for (int i = 0; i < 5000; i++) {
        mw_push(&arena, &keys, mw_format(&arena, "key%d", i));
        mw_map_put(&arena, &map, mw_cstr(keys.items[i]), keys.items[i]);
    }
    assert_int_equal(mw_strv_count(mw_strv(&keys)), 5000);
    mw_each(key, &keys)
        assert_ptr_equal(mw_map_get(&map, mw_cstr(*key)), *key);
    assert_null(mw_map_get(&map, MW_STR("key5000")));
}

static void text_is_measured_and_cleaned(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    assert_int_equal(mw_utf16_length(MW_STR("é 😀")), 4);
    assert_int_equal(mw_utf8_width(MW_STR("a日本")), 5);
    assert_int_equal(mw_utf8_prefix(MW_STR("a日本"), 5).len, 4);
    assert_int_equal(mw_utf8_prefix(MW_STR("a\n\x82"), 2).len, 2);
    assert_int_equal(mw_utf8_prefix(MW_STR("é\x82"), 2).len, 2);
    assert_string_equal(mw_utf8_clean(&arena, MW_STR("a\xed\xa0\xbd\xff!")).ptr, "a\ufffd\ufffd!");
}

static void escapes_cannot_reach_a_terminal(MW_UNUSED void **state)
{
    mw_auto(mw_buf) shown = {0};
    mw_buf_add_printable(&shown, MW_STR("é\033[2J\r\n\xc2\x9b\xe2\x80\x8b\xff"));
    assert_string_equal(shown.data, "é\\u{1b}[2J\\r\\n\\u{9b}\\u{200b}\\xff");
}

static void paths_resolve_and_shorten(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    assert_string_equal(mw_path_resolve(&arena, "/a/", "./b//c"), "/a/b/c");
    assert_string_equal(mw_path_resolve(&arena, "/a", "/b"), "/b");
    assert_null(mw_path_below("/ab/c", "/a"));
    assert_string_equal(mw_path_shorten(&arena, "/h/p/x", "/h/p", "/h"), "x");
    assert_string_equal(mw_path_shorten(&arena, "/h/.x", "/h/p", "/h"), "~/.x");
}

static void options_may_be_older_or_newer(MW_UNUSED void **state)
{
    size_t ours[2];
    assert_ok(mw_options_copy(ours, sizeof ours, (size_t[]){sizeof(size_t)}, NULL));
    assert_int_equal(ours[1], 0);
    assert_ok(mw_options_copy(ours, sizeof ours, (size_t[]){3 * sizeof(size_t), 7, 0}, NULL));
    assert_int_equal(ours[1], 7);
    assert_int_equal(mw_options_copy(ours, sizeof ours, (size_t[]){3 * sizeof(size_t), 7, 1}, NULL),
                     MCPW_ERR_UNSUPPORTED);
    assert_int_equal(mw_options_copy(ours, sizeof ours, (size_t[]){0}, NULL), MCPW_ERR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_split_into_words),
        cmocka_unit_test(globs_match),
        cmocka_unit_test(a_needle_of_any_length_is_found_at_its_first_place),
        cmocka_unit_test(sorting_keeps_the_order_of_equal_items),
        cmocka_unit_test(typos_find_their_word),
        cmocka_unit_test(numbers_refuse_overflow),
        cmocka_unit_test(failures_are_remembered),
        cmocka_unit_test(lists_and_maps_grow),
        cmocka_unit_test(text_is_measured_and_cleaned),
        cmocka_unit_test(escapes_cannot_reach_a_terminal),
        cmocka_unit_test(paths_resolve_and_shorten),
        cmocka_unit_test(options_may_be_older_or_newer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
