/* Reading and writing files. */
#include "support/scratch.h"

#include "core/os/file.h"

#include <sys/stat.h>
#include <unistd.h>

static unsigned mode_of(const char *path)
{
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    return info.st_mode & 0777;
}

static void our_own_files_are_private(void **state)
{
    scratch *box = *state;
    const char *path = NULL;
    assert_ok(mw_own_path(&path, &box->arena, box->ctx, MW_XDG_STATE, "record", NULL));
    assert_ok(mw_file_write(path, MW_STR("x"), MW_FILE_PRIVATE, NULL));
    assert_int_equal(mode_of(scratch_path(box, "~/.local/state/mcpw/record")), 0600);
    assert_int_equal(mode_of(scratch_path(box, "~/.local/state/mcpw")), 0700);
}

static void a_users_file_keeps_its_mode_and_its_link(void **state)
{
    scratch *box = *state;
    const char *target = scratch_write(box, "real/file", "old");
    const char *link = scratch_path(box, "link");
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink(target, link), 0);
    assert_ok(mw_file_write(link, MW_STR("new"), MW_FILE_SHARED, NULL));
    assert_string_equal(scratch_read(box, "real/file"), "new");
    assert_int_equal(mode_of(target), 0640);
    assert_int_equal(mw_folder_list(&box->arena, scratch_path(box, "real")).count, 1);
}

static void reading_stops_at_the_limit(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "file", "12345");
    mw_str text;
    assert_ok(mw_file_read(&text, &box->arena, path, 5, NULL));
    assert_int_equal(mw_file_read(&text, &box->arena, path, 4, NULL), MCPW_ERR_LIMIT);
    assert_int_equal(mw_file_read(&text, &box->arena, "/dev/zero", 100000, NULL), MCPW_ERR_LIMIT);
}

static void an_error_names_the_path_and_the_reason(void **state)
{
    scratch *box = *state;
    mw_auto(mcpw_error) *error = NULL;
    mw_str text;
    assert_int_equal(mw_file_read(&text, &box->arena, box->home, 100000, &error), MCPW_ERR_IO);
    assert_contains(error->message, "home: Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(our_own_files_are_private),
        scratch_test(a_users_file_keeps_its_mode_and_its_link),
        scratch_test(reading_stops_at_the_limit),
        scratch_test(an_error_names_the_path_and_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
