/* Asks about files, and locks and removes them. */
#include "core/os/file.h"

#include "core/os/disk.h"
#include "core/os/path.h"

mw_file_kind mw_file_kind_of(const char *path)
{
    uv_stat_t info;
    if (mw_disk_stat(&info, path) != 0)
        return MW_FILE_MISSING;
    if (S_ISDIR(info.st_mode))
        return MW_FILE_FOLDER;
    return S_ISREG(info.st_mode) ? MW_FILE_REGULAR : MW_FILE_OTHER;
}

bool mw_file_is_plain_or_missing(const char *path)
{
    uv_stat_t info;
    return mw_disk_is_plain(&info, path) || info.st_mode == 0;
}

bool mw_file_is_executable(const char *path)
{
    return mw_file_kind_of(path) == MW_FILE_REGULAR && mw_disk_access(path, X_OK) == 0;
}

bool mw_file_is_writable(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    const char *folder = mw_path_parent(&arena, mw_path_real(&arena, path));
    uv_stat_t info;
    return folder && mw_disk_stat(&info, path) == 0 && info.st_mode & 0222 &&
           mw_disk_access(path, W_OK) == 0 && mw_disk_access(folder, W_OK) == 0;
}

bool mw_file_has_hard_links(const char *path)
{
    uv_stat_t info;
    return mw_disk_stat(&info, path) == 0 && info.st_nlink > 1;
}

const char *mw_path_real(mw_arena *arena, const char *path)
{
    uv_fs_t request;
    int code = uv_fs_realpath(NULL, &request, mw_system_path(arena, path), NULL);
    arena->failed |= code == UV_ENOMEM;
    const char *found = code == 0 ? request.ptr : path;
    const char *real = MW_WINDOWS_PATHS && code == 0 ? mw_path_resolve(arena, NULL, found)
                                                     : mw_strdup(arena, found);
    uv_fs_req_cleanup(&request);
    return real;
}

mcpw_status mw_file_remove(const char *path, mcpw_error **error)
{
    int code = mw_disk_unlink(path);
    for (int waited_ms = 0; mw_wait_while_in_use(code, &waited_ms);)
        code = mw_disk_unlink(path);
    return code == 0 || mw_code_is(code, UV_ENOENT) ? MCPW_OK
                                                    : mw_fail_errno(error, code, "remove", path);
}

mcpw_status mw_lock_try(int *fd, const char *path, mcpw_error **error)
{
    int code = mw_system_create(fd, path, MW_FILE_PRIVATE);
    if (mw_code_is(code, UV_EEXIST))
        code = mw_disk_open(fd, path, MW_OPEN_WRITE);
    if (code == 0)
        code = mw_system_lock(*fd);
    if (code == 0)
        return MCPW_OK;
    mw_close(fd);
    return mw_code_is(code, UV_EAGAIN) ? MCPW_OK : mw_fail_errno(error, code, "lock", path);
}

void mw_close(int *fd)
{
    if (*fd >= 0) {
        uv_fs_t request;
        (void)uv_fs_close(NULL, &request, *fd, NULL);
        uv_fs_req_cleanup(&request);
    }
    *fd = -1;
}
