/* What only Windows does with files: ACLs, files that are open elsewhere, and long paths. */
#include "support/scratch.h"

#include "core/os/clock.h"
#include "core/os/disk.h"
#include "core/os/input.h"
#include "core/os/path.h"
#include "core/os/self.h"
#include "core/os/win32/private.h"
#include "core/os/win32/wide.h"

#include <sddl.h>

static const char *acl_text(scratch *box, void *descriptor)
{
    wchar_t *wide = NULL;
    assert_true(ConvertSecurityDescriptorToStringSecurityDescriptorW(
        descriptor, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &wide, NULL));
    const char *text = mw_narrow(&box->arena, wide);
    LocalFree(wide);
    return text;
}

static const char *acl_of(scratch *box, const char *path)
{
    DWORD descriptor[1024];
    assert_true(GetFileSecurityW(mw_wide_path(&box->arena, path), DACL_SECURITY_INFORMATION,
                                 descriptor, sizeof descriptor, &(DWORD){0}));
    return acl_text(box, descriptor);
}

static void set_acl(scratch *box, const char *path, const wchar_t *text)
{
    void *descriptor = NULL;
    assert_true(ConvertStringSecurityDescriptorToSecurityDescriptorW(text, SDDL_REVISION_1,
                                                                     &descriptor, NULL));
    assert_true(
        SetFileSecurityW(mw_wide_path(&box->arena, path), DACL_SECURITY_INFORMATION, descriptor));
    LocalFree(descriptor);
}

static uint64_t identity_of(const char *path)
{
    mw_file_facts facts;
    assert_ok(mw_file_examine(&facts, path, NULL));
    return facts.identity[1];
}

static HANDLE hold(scratch *box, const char *path, DWORD sharing)
{
    HANDLE file = CreateFileW(mw_wide_path(&box->arena, path), GENERIC_READ, sharing, NULL,
                              OPEN_EXISTING, 0, NULL);
    assert_true(file != INVALID_HANDLE_VALUE);
    return file;
}

static size_t count_in(scratch *box, const char *folder)
{
    return mw_folder_list(&box->arena, scratch_path(box, folder)).count;
}

static void private_files_take_nothing_from_an_open_folder(void **state)
{
    scratch *box = *state;
    const char *wanted = acl_text(box, mw_private_attributes(&box->arena)->lpSecurityDescriptor);
    assert_contains(wanted, "D:P(A;OICI;FA;;;");
    assert_lacks(wanted, ")(");

    set_acl(box, box->project, L"D:(A;OICI;FA;;;WD)");
    assert_contains(acl_of(box, box->project), ";WD)");
    assert_lacks(acl_of(box, scratch_write(box, "token", "x")), ";WD)");
    assert_ok(mw_folder_make(scratch_path(box, "ours"), NULL));
    assert_lacks(acl_of(box, scratch_path(box, "ours")), ";WD)");
}

static void a_users_file_keeps_its_acl(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "config", "old");
    set_acl(box, path, L"D:P(A;;FA;;;WD)");
    const char *before = acl_of(box, path);
    uint64_t old = identity_of(path);
    assert_ok(mw_file_replace(path, MW_STR("old"), MW_STR("new"), NULL));
    assert_contains(before, ";WD)");
    assert_string_equal(acl_of(box, path), before);
    assert_int_not_equal(identity_of(path), old);
}

static void a_hidden_file_stays_hidden(void **state)
{
    scratch *box = *state;
    const wchar_t *wide = mw_wide_path(&box->arena, scratch_write(box, "config", "old"));
    assert_true(SetFileAttributesW(wide, FILE_ATTRIBUTE_HIDDEN));
    skip_if(!(GetFileAttributesW(wide) & FILE_ATTRIBUTE_HIDDEN), "this disk hides no files");
    assert_ok(mw_file_write(scratch_path(box, "config"), MW_STR("new"), MW_FILE_SHARED, NULL));
    assert_string_equal(scratch_read(box, "config"), "new");
    assert_true(GetFileAttributesW(wide) & FILE_ATTRIBUTE_HIDDEN);
}

static void close_soon(void *file)
{
    mw_sleep_ms(50);
    CloseHandle(file);
}

static void a_file_that_is_open_for_a_moment_is_waited_for(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "token", "old");
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, close_soon, hold(box, path, 0)), 0);
    assert_ok(mw_file_write(path, MW_STR("new"), MW_FILE_PRIVATE, NULL));
    assert_int_equal(uv_thread_join(&thread), 0);
    assert_string_equal(scratch_read(box, path), "new");
}

static void a_file_that_stays_open_is_written_in_place(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "folder/config", "old text");
    HANDLE holder = hold(box, path, FILE_SHARE_READ | FILE_SHARE_WRITE);
    assert_ok(mw_file_replace(path, MW_STR("old text"), MW_STR("new"), NULL));
    CloseHandle(holder);
    assert_string_equal(scratch_read(box, path), "new");
    assert_int_equal(count_in(box, "folder"), 1);
}

static void a_file_that_nobody_may_write_is_left_whole(void **state)
{
    scratch *box = *state;
    const char *path = scratch_write(box, "folder/config", "old");
    HANDLE holder = hold(box, path, FILE_SHARE_READ);
    mw_auto(mcpw_error) *error = NULL;
    assert_int_equal(mw_file_replace(path, MW_STR("old"), MW_STR("new"), &error), MCPW_ERR_IO);
    CloseHandle(holder);
    assert_contains(error->message,
                    mw_format(&box->arena, "folder\\config: %s",
                              mw_system_reason(&box->arena, ERROR_SHARING_VIOLATION)));
    assert_lacks(error->message, "Windows error");
    assert_lacks(error->message, "\n");
    assert_string_equal(scratch_read(box, path), "old");
    assert_int_equal(count_in(box, "folder"), 1);
}

static void a_running_program_is_replaced(void **state)
{
    scratch *box = *state;
    const char *path = scratch_path(box, "bin/mcpw.exe");
    mw_str program;
    assert_ok(mw_file_read(&program, &box->arena, mw_own_executable(&box->arena), 1 << 30, NULL));
    assert_ok(mw_file_write(path, program, MW_FILE_PROGRAM, NULL));
    PROCESS_INFORMATION child;
    assert_true(CreateProcessW(mw_wide_path(&box->arena, path), NULL, NULL, NULL, FALSE,
                               CREATE_SUSPENDED, NULL, NULL,
                               &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
    mcpw_status status = mw_file_write(path, MW_STR("new"), MW_FILE_PROGRAM, NULL);
    TerminateProcess(child.hProcess, 0);
    WaitForSingleObject(child.hProcess, INFINITE);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    assert_ok(status);
    assert_string_equal(scratch_read(box, path), "new");
    const char *aside = mw_format(&box->arena, "%s.%d-1.tmp", path, (int)uv_os_getpid());
    assert_true(mw_file_holds(aside, program));
    assert_ok(mw_file_remove(aside, NULL));
}

static void only_a_long_path_is_marked(void **state)
{
    mw_arena *arena = &((scratch *)*state)->arena;
    const char *name = mw_format(arena, "%0250d", 0);
    assert_string_equal(mw_system_path(arena, "C:/a/../b"), "C:\\b");
    assert_string_equal(mw_system_path(arena, mw_format(arena, "C:/a/../%s", name)),
                        mw_format(arena, "\\\\?\\C:\\%s", name));
    assert_string_equal(mw_system_path(arena, mw_format(arena, "//host/share/%s", name)),
                        mw_format(arena, "\\\\?\\UNC\\host\\share\\%s", name));
}

static void a_context_reads_the_environment_as_windows_does(void **state)
{
    scratch *box = *state;
    assert_true(SetEnvironmentVariableW(L"UserProfile", L"c:\\Users\\Zo\u00eb"));
    assert_true(SetEnvironmentVariableW(L"XDG_STATE_HOME", NULL));
    assert_true(SetEnvironmentVariableW(L"Xdg_Cache_Home", L"D:\\cache\\"));
    mw_auto(mcpw_context) *ctx = NULL;
    assert_ok(mcpw_context_new(&ctx, NULL, NULL));
    const char *path = NULL;
    assert_ok(mw_own_path(&path, &box->arena, ctx, MW_XDG_STATE, "x", NULL));
    assert_string_equal(path, "C:/Users/Zoë/.local/state/mcpw/x");
    assert_ok(mw_own_path(&path, &box->arena, ctx, MW_XDG_CACHE, "x", NULL));
    assert_string_equal(path, "D:/cache/mcpw/x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(private_files_take_nothing_from_an_open_folder),
        scratch_test(a_users_file_keeps_its_acl),
        scratch_test(a_hidden_file_stays_hidden),
        scratch_test(a_file_that_is_open_for_a_moment_is_waited_for),
        scratch_test(a_file_that_stays_open_is_written_in_place),
        scratch_test(a_file_that_nobody_may_write_is_left_whole),
        scratch_test(a_running_program_is_replaced),
        scratch_test(only_a_long_path_is_marked),
        scratch_test(a_context_reads_the_environment_as_windows_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
