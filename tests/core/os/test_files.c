/* Reading, writing and locking files. */
#include "support/scratch.h"

#include "core/os/clock.h"
#include "core/os/disk.h"
#include "core/os/incoming.h"
#include "core/os/input.h"
#include "core/os/path.h"
#include "core/os/self.h"

static size_t count_in(scratch *box, const char *folder)
{
    return mw_folder_list(&box->arena, scratch_path(box, folder)).count;
}

static void our_own_files_are_private(void **state)
{
    skip_on_windows("test_windows_files.c looks at the ACL");
    scratch *box = *state;
    const char *path = NULL;
    assert_ok(mw_own_path(&path, &box->arena, box->ctx, MW_XDG_STATE, "record", NULL));
    assert_ok(mw_file_write(path, MW_STR("x"), MW_FILE_PRIVATE, NULL));
    assert_int_equal(scratch_mode(box, "~/.local/state/mcpw/record"), 0600);
    assert_int_equal(scratch_mode(box, "~/.local/state/mcpw"), 0700);
}

static void a_users_file_keeps_its_mode_and_its_link(void **state)
{
    scratch *box = *state;
    const char *target = scratch_write(box, "real/file", "old");
    const char *link = scratch_link(box, "link", target);
    scratch_chmod(box, target, 0640);
    int mode = scratch_mode(box, target);
    assert_ok(mw_file_write(link, MW_STR("new"), MW_FILE_SHARED, NULL));
    assert_string_equal(scratch_read(box, "real/file"), "new");
    assert_int_equal(scratch_mode(box, target), mode);
    assert_int_equal(count_in(box, "real"), 1);
}

static void a_users_file_keeps_its_hard_links(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "one", "old text");
    assert_int_equal(mw_disk_link(path, scratch_path(box, "other")), 0);
    assert_ok(mw_file_replace(path, MW_STR("old text"), MW_STR("a longer text"), NULL));
    assert_string_equal(scratch_read(box, "other"), "a longer text");
    assert_ok(mw_file_replace(path, MW_STR("a longer text"), MW_STR("short"), NULL));
    assert_string_equal(scratch_read(box, "other"), "short");
}

static void a_changed_file_is_not_replaced(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "folder/file", "theirs");
    mw_auto(mcpw_error) *error = NULL;
    assert_int_equal(mw_file_replace(path, MW_STR("before"), MW_STR("ours"), &error), MCPW_ERR_IO);
    assert_contains(error->message, "was changed meanwhile");
    assert_string_equal(scratch_read(box, path), "theirs");
    assert_int_equal(count_in(box, "folder"), 1);
}

static void bytes_and_long_names_are_kept_as_they_are(void **state)
{
    scratch *box = *state;
    const char *folder = mw_format(&box->arena, "%s/Zoë 日本/%0200d/%0200d", box->root, 1, 2);
    const char *path = mw_path_resolve(&box->arena, folder, "é.txt");
    mw_str bytes = MW_STR("a\r\nb\n\x1a\0c");
    assert_ok(mw_file_write(path, MW_STR("old"), MW_FILE_PRIVATE, NULL));
    assert_ok(mw_file_replace(path, MW_STR("old"), bytes, NULL));
    assert_true(mw_file_holds(path, bytes));
    assert_string_equal(mw_path_real(&box->arena, path), path);
    assert_int_equal(mw_files_below(&box->arena, folder).count, 1);
    assert_ok(mw_file_remove(path, NULL));
    assert_int_equal(mw_file_kind_of(path), MW_FILE_MISSING);
}

static void a_folder_is_listed_in_the_order_of_bytes(void **state)
{
    scratch *box = *state;
    scratch_write(box, "folder/a", "");
    scratch_write(box, "folder/B", "");
    mw_strings names = mw_folder_list(&box->arena, scratch_path(box, "folder"));
    assert_int_equal(names.count, 2);
    assert_string_equal(names.items[0], "B");
}

static void a_sweep_spares_the_files_of_a_running_process(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "folder/file", "");
    const char *ended = scratch_write(box, "folder/file.2000000000-1.tmp", "");
    scratch_write(box, mw_format(&box->arena, "folder/file.%d-0.tmp", (int)uv_os_getpid()), "");
    scratch_write(box, "folder/file.2000000000-mine.tmp", "");
    mw_file_sweep(path);
    assert_int_equal(mw_file_kind_of(ended), MW_FILE_MISSING);
    assert_int_equal(count_in(box, "folder"), 3);
}

static void a_lock_has_one_holder(void **state)
{
    const char *path = scratch_path(*state, "lock");
    mw_auto(mw_open_file) first = -1;
    mw_auto(mw_open_file) second = -1;
    assert_ok(mw_lock_try(&first, path, NULL));
    assert_ok(mw_lock_try(&second, path, NULL));
    assert_true(first >= 0 && second == -1);
    mw_close(&first);
    assert_ok(mw_lock_try(&second, path, NULL));
    assert_true(second >= 0);
}

static bool place(scratch *box, const char *path, mw_str contents)
{
    mw_auto(mw_incoming) file = {0};
    mw_digest digest = mw_sha256(contents);
    bool is_placed = false;
    assert_ok(mw_incoming_open(&file, &box->arena, mw_path_parent(&box->arena, path), NULL));
    assert_ok(mw_incoming_add(&file, contents, NULL));
    assert_ok(mw_incoming_place(&is_placed, &file, path, &digest, NULL));
    return is_placed;
}

static void an_incoming_file_replaces_no_other(void **state)
{
    scratch *box = *state;
    const char *path = scratch_path(box, "downloads/file");
    assert_true(place(box, path, MW_STR("a\r\nb")));
    assert_true(place(box, path, MW_STR("a\r\nb")));
    assert_false(place(box, path, MW_STR("a\r\nc")));
    assert_string_equal(scratch_read(box, path), "a\r\nb");
    assert_int_equal(count_in(box, "downloads"), 1);
}

static void reading_stops_at_the_limit(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "file", "12345");
    mw_str text;
    assert_ok(mw_file_read(&text, &box->arena, path, 5, NULL));
    assert_int_equal(mw_file_read(&text, &box->arena, path, 4, NULL), MCPW_ERR_LIMIT);
    if (!ON_WINDOWS)
        assert_int_equal(mw_file_read(&text, &box->arena, "/dev/zero", 100000, NULL),
                         MCPW_ERR_LIMIT);
}

static void cancel_soon(void *ctx)
{
    mw_sleep_ms(MW_CANCEL_LOOK_MS);
    mcpw_context_cancel(ctx);
}

static void cancelling_ends_a_read_from_a_silent_pipe(void **state)
{
    scratch *box = *state;
    int ends[2];
    assert_ok(mw_pipe(ends, NULL));
    mw_auto(mw_input) input = {"a pipe", ends[0], true};
    mw_auto(mw_buf) text = {0};
    assert_int_equal(mw_disk_write(ends[1], MW_STR("a\r\n"), -1), 0);
    assert_ok(mw_input_read(&input, box->ctx, &text, 100, NULL));
    assert_string_equal(text.data, "a\r\n");

    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, cancel_soon, box->ctx), 0);
    assert_int_equal(mw_input_read(&input, box->ctx, &text, 100, NULL), MCPW_ERR_CANCELLED);
    assert_int_equal(uv_thread_join(&thread), 0);
    mw_close(&ends[1]);
}

static void an_error_names_the_path_and_the_reason(void **state)
{
    scratch *box = *state;
    mw_auto(mcpw_error) *error = NULL;
    mw_str text;
    assert_int_equal(mw_file_read(&text, &box->arena, box->home, 100000, &error), MCPW_ERR_IO);
    assert_contains(error->message,
                    ON_WINDOWS ? "home: illegal operation on a directory" : "home: Is a directory");
}

static void the_running_program_is_found(void **state)
{
    scratch *box = *state;
    assert_contains(mw_own_executable(&box->arena), "/os-files");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(our_own_files_are_private),
        scratch_test(a_users_file_keeps_its_mode_and_its_link),
        scratch_test(a_users_file_keeps_its_hard_links),
        scratch_test(a_changed_file_is_not_replaced),
        scratch_test(bytes_and_long_names_are_kept_as_they_are),
        scratch_test(a_folder_is_listed_in_the_order_of_bytes),
        scratch_test(a_sweep_spares_the_files_of_a_running_process),
        scratch_test(a_lock_has_one_holder),
        scratch_test(an_incoming_file_replaces_no_other),
        scratch_test(reading_stops_at_the_limit),
        scratch_test(cancelling_ends_a_read_from_a_silent_pipe),
        scratch_test(an_error_names_the_path_and_the_reason),
        scratch_test(the_running_program_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
