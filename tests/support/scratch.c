/* A scratch machine for one test. */
#include "support/scratch.h"

#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/process.h"

#include <stdlib.h>
#include <uv.h>

enum {
    LONGEST_RUN_MS = 100 * 1000
};

void scratch_renew(scratch *box)
{
    mcpw_context_free(box->ctx);
    box->options.environment = mw_strv(&box->environment);
    assert_ok(mcpw_context_new(&box->ctx, &box->options, NULL));
}

void scratch_setenv(scratch *box, const char *name, const char *value)
{
    const char *prefix = mw_format(&box->arena, "%s=", name);
    mw_strings changed = {0};
    mw_each(pair, &box->environment)
        if (!mw_starts_with(mw_cstr(*pair), prefix))
            mw_push(&box->arena, &changed, *pair);
    mw_push(&box->arena, &changed, mw_format(&box->arena, "%s%s", prefix, value));
    box->environment = changed;
    scratch_renew(box);
}

static const char *make_root(mw_arena *arena)
{
    char temporary[4096];
    size_t size = sizeof temporary;
    assert_int_equal(uv_os_tmpdir(temporary, &size), 0);
    uv_fs_t request;
    const char *pattern = mw_format(arena, "%s/mcpw-test-XXXXXX", temporary);
    assert_int_equal(uv_fs_mkdtemp(NULL, &request, pattern, NULL), 0);
    const char *root = mw_path_real(arena, request.path);
    uv_fs_req_cleanup(&request);
    return root;
}

/* Only the system's own programs can be found. */
static void set_system_variables(scratch *box)
{
    if (!ON_WINDOWS) {
        scratch_setenv(box, "PATH", "/usr/bin:/bin");
        return;
    }
    const char *windows = getenv("SystemRoot");
    scratch_setenv(box, "SystemRoot", windows);
    scratch_setenv(box, "PATH", mw_format(&box->arena, "%s\\system32", windows));
    scratch_setenv(box, "USERPROFILE", box->home);
}

int scratch_setup(void **state)
{
    scratch *box = calloc(1, sizeof *box);
    *state = box;
    if (!box)
        return -1;
    box->root = make_root(&box->arena);
    box->home = scratch_path(box, "/home");
    box->project = scratch_path(box, "/project");
    box->options = (mcpw_context_options){.size = sizeof box->options, .directory = box->project};
    assert_ok(mw_folder_make(box->home, NULL));
    assert_ok(mw_folder_make(scratch_path(box, ".git"), NULL));
    scratch_setenv(box, "HOME", box->home);
    scratch_setenv(box, "MCPW_SYSTEM_ROOT", box->root);
    set_system_variables(box);
    return 0;
}

int scratch_setup_as_linux(void **state)
{
    if (scratch_setup(state) != 0)
        return -1;
    scratch *box = *state;
    box->options.platform = MCPW_PLATFORM_LINUX;
    scratch_renew(box);
    return 0;
}

/* The result of a libuv call, after its request has been cleaned up. */
static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

/* Links are removed, not followed. */
static int remove_tree(mw_arena *arena, const char *path)
{
    uv_fs_t request;
    if (finish(&request, uv_fs_unlink(NULL, &request, path, NULL)) == 0)
        return 0;
    mw_strings names = mw_folder_list(arena, path);
    mw_each(name, &names)
        remove_tree(arena, mw_format(arena, "%s/%s", path, *name));
    return finish(&request, uv_fs_rmdir(NULL, &request, path, NULL));
}

int scratch_teardown(void **state)
{
    scratch *box = *state;
    mcpw_context_free(box->ctx);
    int result = remove_tree(&box->arena, box->root);
    if (result != 0)
        print_error("cannot remove %s: %s\n", box->root, uv_strerror(result));
    mw_arena_cleanup(&box->arena);
    free(box);
    return result;
}

const char *scratch_path(scratch *box, const char *path)
{
    if (mw_path_below(path, box->root))
        return path;
    if (path[0] == '~')
        return mw_format(&box->arena, "%s%s", box->home, path + 1);
    if (path[0] == '/')
        return mw_format(&box->arena, "%s%s", box->root, path);
    return mw_path_resolve(&box->arena, box->project, path);
}

const char *scratch_write(scratch *box, const char *path, const char *contents)
{
    const char *absolute = scratch_path(box, path);
    assert_ok(mw_file_write(absolute, mw_cstr(contents), MW_FILE_PRIVATE, NULL));
    return absolute;
}

const char *scratch_read(scratch *box, const char *path)
{
    mw_str contents;
    assert_ok(mw_file_read(&contents, &box->arena, scratch_path(box, path), SIZE_MAX / 2, NULL));
    return contents.ptr;
}

const char *scratch_own_path(scratch *box, mw_xdg kind, const char *name)
{
    const char *path = NULL;
    assert_ok(mw_own_path(&path, &box->arena, box->ctx, kind, name, NULL));
    return path;
}

const char *scratch_link(scratch *box, const char *path, const char *target)
{
    uv_fs_t request;
    const char *link = scratch_path(box, path);
    const char *reached = mw_path_resolve(&box->arena, mw_path_parent(&box->arena, link), target);
    int flags = mw_file_kind_of(reached) == MW_FILE_FOLDER ? UV_FS_SYMLINK_DIR : 0;
    (void)finish(&request, uv_fs_symlink(NULL, &request, target, link, flags, NULL));
    /* Wine reports success and makes nothing. */
    int result = finish(&request, uv_fs_readlink(NULL, &request, link, NULL));
    if (result != 0)
        skip_on_windows("symbolic links need Developer Mode, and Wine has none");
    assert_int_equal(result, 0);
    return link;
}

void scratch_chmod(scratch *box, const char *path, int mode)
{
    uv_fs_t request;
    const char *absolute = scratch_path(box, path);
    assert_int_equal(finish(&request, uv_fs_chmod(NULL, &request, absolute, mode, NULL)), 0);
}

int scratch_mode(scratch *box, const char *path)
{
    uv_fs_t request;
    assert_int_equal(uv_fs_stat(NULL, &request, scratch_path(box, path), NULL), 0);
    return finish(&request, (int)(request.statbuf.st_mode & 0777));
}

void scratch_set_age(scratch *box, const char *path, int64_t seconds)
{
    uv_fs_t request;
    const char *absolute = scratch_path(box, path);
    int64_t then = mw_unix_ms() / 1000 - seconds;
    int result = uv_fs_utime(NULL, &request, absolute, (double)then, (double)then, NULL);
    assert_int_equal(finish(&request, result), 0);
}

void scratch_run(scratch *box, const char *const *argv)
{
    const mw_command command = {argv, box->ctx->environment, box->project};
    mw_auto(mw_buf) output = {0};
    mw_auto(mcpw_error) *error = NULL;
    if (mw_capture(&output, &output, box->ctx, &command, LONGEST_RUN_MS, &error) != MCPW_OK)
        fail_msg("%s\n%s", error->message, mw_buf_str(&output).ptr);
}

const char *scratch_outside_data(scratch *box, const char *name)
{
    const char *folder = getenv("MCPW_TEST_DATA");
    skip_if(!folder || !*folder, "MCPW_TEST_DATA is not set");
    return mw_path_resolve(&box->arena, folder, name);
}

void assert_mentions(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    print_error("\"%s\" %s \"%s\"\n", text ? text : "(null)", wanted ? "lacks" : "contains", part);
    _fail(file, line);
}
