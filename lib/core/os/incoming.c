/* Files that arrive in parts. */
#include "core/os/incoming.h"

#include "core/os/clock.h"
#include "core/os/disk.h"
#include "core/os/random.h"

#include <sha2.h>

#define PREFIX ".mcpw-"
#define SUFFIX ".part"

enum {
    GRACE_S = 60, /* a new file is not locked at once */
    PIECE_BYTES = 16 << 10,
};

/* A writer holds a lock on its file, so one without a lock is from a process that was killed. */
static void remove_abandoned(const char *folder)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings names = mw_folder_list(&arena, folder);
    mw_each(name, &names) {
        if (!mw_starts_with(mw_cstr(*name), PREFIX) || !mw_ends_with(mw_cstr(*name), SUFFIX))
            continue;
        const char *path = mw_format(&arena, "%s/%s", folder, *name);
        mw_auto(mw_open_file) fd = -1;
        uv_stat_t info;
        if (mw_system_open(&fd, path, MW_OPEN_PROBE) == 0 && mw_disk_fstat(&info, fd) == 0 &&
            mw_unix_ms() / 1000 - info.st_mtim.tv_sec > GRACE_S && mw_system_lock(fd) == 0)
            (void)mw_disk_unlink(path);
    }
}

mcpw_status mw_incoming_open(mw_incoming *file, mw_arena *arena, const char *folder,
                             mcpw_error **error)
{
    unsigned long long unique = 0;
    MW_TRY(mw_random(&unique, sizeof unique, error));
    MW_TRY(mw_folder_make(folder, error));
    remove_abandoned(folder);
    const char *path = mw_format(arena, "%s/" PREFIX "%016llx" SUFFIX, folder, unique);
    MW_TRY(mw_arena_status(arena, error));
    int code = mw_system_create(&file->fd, path, MW_FILE_PRIVATE);
    if (code != 0)
        return mw_fail_errno(error, code, "write in", folder);
    (void)mw_system_lock(file->fd);
    file->path = path;
    return MCPW_OK;
}

mcpw_status mw_incoming_add(mw_incoming *file, mw_str bytes, mcpw_error **error)
{
    int code = mw_disk_write(file->fd, bytes, -1);
    return code == 0 ? MCPW_OK : mw_fail_errno(error, code, "write", file->path);
}

/* libmd's SHA256File() reads in text mode, which changes the line ends on Windows. */
static bool has_digest(const char *path, const mw_digest *wanted)
{
    mw_auto(mw_open_file) fd = -1;
    if (mw_disk_open(&fd, path, MW_OPEN_READ) != 0)
        return false;
    SHA2_CTX hash;
    SHA256Init(&hash);
    char piece[PIECE_BYTES];
    for (size_t got = 1; got > 0; SHA256Update(&hash, (const uint8_t *)piece, got))
        if (mw_disk_read(&got, fd, piece, sizeof piece) != 0)
            return false;
    mw_digest found;
    return mw_equal(SHA256End(&hash, found.hex), wanted->hex);
}

static bool is_copy(const mw_incoming *file, const char *path, const mw_digest *contents)
{
    uv_stat_t ours;
    uv_stat_t theirs;
    return mw_disk_fstat(&ours, file->fd) == 0 && mw_disk_is_plain(&theirs, path) &&
           ours.st_size == theirs.st_size && has_digest(path, contents);
}

/* A rename would replace a file. Where there are no hard links, the name is claimed first. */
static int take_name(const mw_incoming *file, const char *path)
{
    int code = mw_disk_link(file->path, path);
    if (code == 0 || mw_code_is(code, UV_EEXIST))
        return code;
    int claim = -1;
    code = mw_system_create(&claim, path, MW_FILE_PRIVATE);
    mw_close(&claim);
    return code == 0 ? mw_system_rename(file->path, path) : code;
}

mcpw_status mw_incoming_place(bool *is_placed, mw_incoming *file, const char *path,
                              const mw_digest *contents, mcpw_error **error)
{
    int code = mw_disk_sync(file->fd);
    if (code == 0)
        code = take_name(file, path);
    bool is_taken = mw_code_is(code, UV_EEXIST);
    *is_placed = code == 0 || (is_taken && is_copy(file, path, contents));
    return code == 0 || is_taken ? MCPW_OK : mw_fail_errno(error, code, "write", path);
}

void mw_incoming_cleanup(mw_incoming *file)
{
    if (!file->path)
        return;
    mw_close(&file->fd);
    (void)mw_disk_unlink(mw_take(&file->path));
}
