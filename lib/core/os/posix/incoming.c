/* Files that arrive in parts. */
#include "core/os/incoming.h"

#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/random.h"

#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX ".mcpw-"
#define SUFFIX ".part"

enum {
    GRACE_S = 60 /* a new file is not locked at once */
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
        int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        struct stat info;
        if (fd >= 0 && fstat(fd, &info) == 0 && mw_unix_ms() / 1000 - info.st_mtime > GRACE_S &&
            flock(fd, LOCK_EX | LOCK_NB) == 0)
            unlink(path);
        mw_close(&fd);
    }
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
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
    file->fd = create(path);
    if (file->fd < 0)
        return mw_fail_errno(error, errno, "write in", folder);
    (void)flock(file->fd, LOCK_EX | LOCK_NB);
    file->path = path;
    return MCPW_OK;
}

mcpw_status mw_incoming_add(mw_incoming *file, mw_str bytes, mcpw_error **error)
{
    for (ssize_t written = 0; bytes.len > 0; bytes = mw_str_skip(bytes, (size_t)MW_MAX(written, 0)))
        if ((written = write(file->fd, bytes.ptr, bytes.len)) < 0 && errno != EINTR)
            return mw_fail_errno(error, errno, "write", file->path);
    return MCPW_OK;
}

static bool is_copy(const mw_incoming *file, const char *path, const mw_digest *contents)
{
    struct stat ours;
    struct stat theirs;
    mw_digest found;
    return fstat(file->fd, &ours) == 0 && lstat(path, &theirs) == 0 && S_ISREG(theirs.st_mode) &&
           ours.st_size == theirs.st_size && SHA256File(path, found.hex) &&
           mw_equal(found.hex, contents->hex);
}

/* rename() would replace a file. Where there are no hard links, the name is claimed first. */
static bool take_name(const mw_incoming *file, const char *path)
{
    if (link(file->path, path) == 0)
        return true;
    int claim = errno == EEXIST ? -1 : create(path);
    if (claim < 0)
        return false;
    mw_close(&claim);
    return rename(file->path, path) == 0;
}

mcpw_status mw_incoming_place(bool *is_placed, mw_incoming *file, const char *path,
                              const mw_digest *contents, mcpw_error **error)
{
    *is_placed = fsync(file->fd) == 0 && take_name(file, path);
    if (!*is_placed && errno != EEXIST)
        return mw_fail_errno(error, errno, "write", path);
    *is_placed = *is_placed || is_copy(file, path, contents);
    return MCPW_OK;
}

void mw_incoming_cleanup(mw_incoming *file)
{
    if (!file->path)
        return;
    mw_close(&file->fd);
    unlink(mw_take(&file->path));
}
