/* libuv's file calls, made synchronously. */
#include "core/os/disk.h"

#include "core/base/error.h"
#include "core/os/clock.h"
#include "core/os/path.h"

enum {
    IN_USE_PATIENCE_MS = 1000,
    LARGEST_TRANSFER = 1 << 30, /* libuv counts the bytes in an int */
};

bool mw_code_is(int code, int meaning)
{
    return uv_translate_sys_error(code) == meaning;
}

bool mw_code_is_missing(int code)
{
    return mw_code_is(code, UV_ENOENT) || mw_code_is(code, UV_ENOTDIR);
}

mcpw_status mw_fail_errno(mcpw_error **error, int code, const char *verb, const char *path)
{
    mcpw_status status = mw_code_is_missing(code) ? MCPW_ERR_NOT_FOUND : MCPW_ERR_IO;
    if (mw_code_is(code, UV_ENOMEM))
        return mw_fail_memory(error);
    if (!error)
        return status;
    mw_auto(mw_arena) arena = {0};
    const char *reason = mw_system_reason(&arena, code);
    const char *shown = mw_path_is_absolute(path) ? mw_path_native(&arena, path) : path;
    MW_TRY(mw_arena_status(&arena, error));
    return mw_fail(error, status, "cannot %s %s: %s", verb, shown, reason);
}

bool mw_wait_while_in_use(int code, int *waited_ms)
{
    if (!mw_system_is_in_use(code) || *waited_ms >= IN_USE_PATIENCE_MS)
        return false;
    int pause_ms = *waited_ms + 1;
    mw_sleep_ms(pause_ms);
    *waited_ms += pause_ms;
    return true;
}

/* The system's own code is preferred, because it has the more exact words. */
static int finish(uv_fs_t *request, int result)
{
    int code = result >= 0 ? 0 : uv_fs_get_system_error(request);
    uv_fs_req_cleanup(request);
    return result >= 0 || mw_code_is(code, result) ? code : result;
}

static int finish_stat(uv_stat_t *info, uv_fs_t *request, int result)
{
    *info = result == 0 ? request->statbuf : (uv_stat_t){0};
    return finish(request, result);
}

static int link_stat(uv_stat_t *info, const char *path)
{
    mw_auto(mw_arena) arena = {0};
    uv_fs_t request;
    return finish_stat(info, &request,
                       uv_fs_lstat(NULL, &request, mw_system_path(&arena, path), NULL));
}

int mw_disk_stat(uv_stat_t *info, const char *path)
{
    mw_auto(mw_arena) arena = {0};
    uv_fs_t request;
    int code =
        finish_stat(info, &request, uv_fs_stat(NULL, &request, mw_system_path(&arena, path), NULL));
    /* A program from Microsoft's store, such as python.exe, is a link that can only be started. */
    if (MW_WINDOWS_PATHS && mw_code_is(code, UV_EACCES) && link_stat(info, path) == 0) {
        info->st_mode = (info->st_mode & ~(uint64_t)S_IFMT) | S_IFREG;
        return 0;
    }
    return code;
}

int mw_disk_fstat(uv_stat_t *info, int fd)
{
    uv_fs_t request;
    return finish_stat(info, &request, uv_fs_fstat(NULL, &request, fd, NULL));
}

bool mw_disk_is_plain(uv_stat_t *info, const char *path)
{
    return link_stat(info, path) == 0 && S_ISREG(info->st_mode);
}

int mw_disk_access(const char *path, int mode)
{
    mw_auto(mw_arena) arena = {0};
    uv_fs_t request;
    return finish(&request, uv_fs_access(NULL, &request, mw_system_path(&arena, path), mode, NULL));
}

/* Of the codes that may mean "in use", only this one is worth a wait when a file is opened. */
int mw_disk_open(int *fd, const char *path, mw_opening opening)
{
    for (int waited_ms = 0;;) {
        int code = mw_system_open(fd, path, opening);
        if (!mw_code_is(code, UV_EBUSY) || !mw_wait_while_in_use(code, &waited_ms))
            return code;
    }
}

static uv_buf_t buffer_of(const char *bytes, size_t len)
{
    return uv_buf_init((char *)bytes, (unsigned)MW_MIN(len, LARGEST_TRANSFER));
}

int mw_disk_read(size_t *got, int fd, char *into, size_t room)
{
    uv_fs_t request;
    uv_buf_t buffer = buffer_of(into, room);
    int result = uv_fs_read(NULL, &request, fd, &buffer, 1, -1, NULL);
    *got = (size_t)MW_MAX(result, 0);
    return finish(&request, result);
}

int mw_disk_write(int fd, mw_str bytes, int64_t offset)
{
    while (bytes.len > 0) {
        uv_fs_t request;
        uv_buf_t buffer = buffer_of(bytes.ptr, bytes.len);
        int written = uv_fs_write(NULL, &request, fd, &buffer, 1, offset, NULL);
        int code = finish(&request, written);
        if (code != 0)
            return code;
        bytes = mw_str_skip(bytes, (size_t)written);
        offset += offset < 0 ? 0 : written;
    }
    return 0;
}

int mw_disk_truncate(int fd, uint64_t size)
{
    uv_fs_t request;
    return finish(&request, uv_fs_ftruncate(NULL, &request, fd, (int64_t)size, NULL));
}

/* On macOS libuv asks for F_FULLFSYNC, since fsync() leaves the bytes in the drive's cache. */
int mw_disk_sync(int fd)
{
    uv_fs_t request;
    return finish(&request, uv_fs_fsync(NULL, &request, fd, NULL));
}

int mw_disk_link(const char *path, const char *new_name)
{
    mw_auto(mw_arena) arena = {0};
    uv_fs_t request;
    return finish(&request, uv_fs_link(NULL, &request, mw_system_path(&arena, path),
                                       mw_system_path(&arena, new_name), NULL));
}

int mw_disk_unlink(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, mw_system_path(&arena, path), NULL));
}

int mw_disk_touch(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    uv_fs_t request;
    double now_s = (double)mw_unix_ms() / 1000;
    return finish(&request,
                  uv_fs_lutime(NULL, &request, mw_system_path(&arena, path), now_s, now_s, NULL));
}
