/* The rules of Windows for paths, on any system: this program has its own copy of the module. */
#define MW_WINDOWS_PATHS true
#include "core/os/path.c" // NOLINT(bugprone-suspicious-include)

#include "support/scratch.h"

static void a_path_is_resolved_to_one_spelling(MW_UNUSED void **state)
{
    static const char *const cases[][3] = {
        /* base, path, result */
        {"C:/work", "a\\.\\b\\", "C:/work/a/b"},
        {"C:\\work\\", "..\\a", "C:/work/../a"},
        {"C:/work", "d:\\x", "D:/x"},
        {"C:/work", "c:\\", "C:/"},
        {"C:/work", "\\x", "C:/x"},
        {"C:/work", "c:x", "C:/work/x"},
        {"C:/work", "D:x", "D:/x"},
        {"C:/work", "\\\\host\\share\\x", "//host/share/x"},
        {"C:/work", "\\\\host\\share\\", "//host/share"},
        {"//host/share/a", "b", "//host/share/a/b"},
        {"//host/share/a", "/b", "//host/share/b"},
        {"//host/share/a", "C:b", "C:/b"},
        {"D:/", "\\\\?\\C:\\x", "C:/x"},
        {"D:/", "\\\\?\\UNC\\host\\share\\x", "//host/share/x"},
        {"D:/", "\\\\.\\pipe\\name", "//./pipe/name"},
        {"D:/", "\\\\?\\Volume{1}\\x", "//?/Volume{1}/x"},
        {NULL, "a\\b", "a/b"},
        {NULL, "", "."},
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        assert_string_equal(mw_path_resolve(&arena, cases[i][0], cases[i][1]), cases[i][2]);
        assert_string_equal(mw_path_resolve(&arena, NULL, cases[i][2]), cases[i][2]);
    }
    assert_string_equal(mw_path_expand(&arena, "C:/me", "D:/", "~\\x"), "C:/me/x");
    assert_string_equal(mw_path_native(&arena, "//host/share/x"), "\\\\host\\share\\x");
}

static void a_drive_alone_is_not_absolute(MW_UNUSED void **state)
{
    assert_true(mw_path_is_absolute("C:\\"));
    assert_true(mw_path_is_absolute("\\\\host\\share"));
    assert_false(mw_path_is_absolute("C:x"));
    assert_false(mw_path_is_bare("C:x"));
    assert_false(mw_path_is_bare(".\\x"));
    assert_true(mw_path_is_bare("npx.cmd"));
    assert_string_equal(mw_path_name("C:\\a/b\\npx.cmd"), "npx.cmd");
}

static void parents_end_at_the_volume(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    assert_string_equal(mw_path_parent(&arena, "C:/a/b"), "C:/a");
    assert_string_equal(mw_path_parent(&arena, "C:/a"), "C:/");
    assert_string_equal(mw_path_parent(&arena, "//host/share/a"), "//host/share");
    for (const char *const *top = MW_WORDS("C:/", "C:", "C:x", "//host/share", "//host", "/", "x");
         *top; top++)
        assert_null(mw_path_parent(&arena, *top));
}

static void comparisons_ignore_case_and_the_kind_of_slash(MW_UNUSED void **state)
{
    assert_true(mw_path_equal("c:\\users\\zoë", "C:/Users/ZOË"));
    assert_false(mw_path_equal("C:/Users/zoe", "C:/Users/zoë"));
    assert_false(mw_path_equal("C:/a", "C:/ab"));
    assert_false(mw_path_equal("C:/ab", "C:/a"));
    assert_false(mw_path_equal("C:/\xfe", "C:/\xff"));
    assert_string_equal(mw_path_below("c:\\ЯНА\\File", "C:/яна/"), "File");
    assert_null(mw_path_below("C:/ab/c", "C:/a"));
    assert_true(mw_path_within("c:/A", "C:/a"));
    mw_auto(mw_arena) arena = {0};
    assert_string_equal(mw_path_shorten(&arena, "C:/x/y", "C:/", "C:/me"), "C:/x/y");
    assert_string_equal(mw_path_shorten(&arena, "c:/ME/y", "C:/", "C:/me"), "~/y");
}

static void devices_and_streams_are_reserved_names(MW_UNUSED void **state)
{
    for (const char *const *name = MW_WORDS("CON", "nul.tar.gz", "Aux .txt", "com1", "LPT².x",
                                            "conout$", "a:b", "a.", "a ", "..", "a\\b", "a\tb");
         *name; name++)
        assert_true(mw_name_is_reserved(mw_cstr(*name)));
    for (const char *const *name = MW_WORDS("console", "com", "com10", "a.nul", ".env", "é b.txt");
         *name; name++)
        assert_false(mw_name_is_reserved(mw_cstr(*name)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_resolved_to_one_spelling),
        cmocka_unit_test(a_drive_alone_is_not_absolute),
        cmocka_unit_test(parents_end_at_the_volume),
        cmocka_unit_test(comparisons_ignore_case_and_the_kind_of_slash),
        cmocka_unit_test(devices_and_streams_are_reserved_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
