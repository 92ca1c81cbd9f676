/* Reads, writes and replaces files with the calls of POSIX. */
#include "core/os/file.h"

#include "core/base/error.h"
#include "core/os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

typedef int descriptor;

static void descriptor_cleanup(descriptor *fd)
{
    mw_close(fd);
}

void mw_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

mw_file_kind mw_file_kind_of(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return MW_FILE_MISSING;
    if (S_ISDIR(info.st_mode))
        return MW_FILE_FOLDER;
    return S_ISREG(info.st_mode) ? MW_FILE_REGULAR : MW_FILE_OTHER;
}

bool mw_file_is_executable(const char *path)
{
    return mw_file_kind_of(path) == MW_FILE_REGULAR && access(path, X_OK) == 0;
}

bool mw_file_is_writable(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    const char *folder = mw_path_parent(&arena, mw_path_real(&arena, path));
    struct stat info;
    return folder && stat(path, &info) == 0 && info.st_mode & 0222 && access(path, W_OK) == 0 &&
           access(folder, W_OK) == 0;
}

bool mw_file_has_hard_links(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && info.st_nlink > 1;
}

mcpw_status mw_fail_errno(mcpw_error **error, int code, const char *verb, const char *path)
{
    code = abs(code);
    if (code == ENOMEM)
        return mw_fail_memory(error);
    char buffer[128] = "";
#ifdef __GLIBC__
    const char *reason = strerror_r(code, buffer, sizeof buffer);
#else
    const char *reason = strerror_r(code, buffer, sizeof buffer) == 0 ? buffer : "unknown error";
#endif
    mcpw_status status = code == ENOENT || code == ENOTDIR ? MCPW_ERR_NOT_FOUND : MCPW_ERR_IO;
    return mw_fail(error, status, "cannot %s %s: %s", verb, path, reason);
}

static mcpw_status fail_too_large(mcpw_error **error, const char *path, size_t limit)
{
    return mw_fail(error, MCPW_ERR_LIMIT, "%s is larger than the limit of %zu bytes", path, limit);
}

static mcpw_status read_all(mw_str *out, mw_arena *arena, int fd, const char *path, size_t limit,
                            const mcpw_context *ctx, mcpw_error **error)
{
    *out = MW_STR("");
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return mw_fail_errno(error, errno, "read", path);
    if ((uint64_t)info.st_size > limit)
        return fail_too_large(error, path, limit);

    /* A pipe has no size, and a file may grow, so only a read of nothing is the end. */
    char *bytes = NULL;
    size_t len = 0;
    size_t capacity = 0;
    for (ssize_t got = 1; got != 0;) {
        if (len == capacity) {
            capacity = MW_MIN(MW_MAX((size_t)info.st_size, MW_MAX(len * 2, 256)), limit) + 1;
            char *larger = mw_alloc_bytes(arena, capacity);
            if (!larger)
                return mw_fail_memory(error);
            bytes = len > 0 ? memcpy(larger, bytes, len) : larger;
        }
        if (ctx)
            MW_TRY(mw_check_cancelled(ctx, error));
        got = read(fd, bytes + len, capacity - len);
        if (got < 0 && errno != EINTR)
            return mw_fail_errno(error, errno, "read", path);
        len += got > 0 ? (size_t)got : 0;
        if (len > limit)
            return fail_too_large(error, path, limit);
    }
    bytes[len] = '\0';
    *out = (mw_str){bytes, len};
    return MCPW_OK;
}

mcpw_status mw_file_read(mw_str *out, mw_arena *arena, const char *path, size_t limit,
                         mcpw_error **error)
{
    mw_auto(descriptor) fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    return read_all(out, arena, fd, path, limit, NULL, error);
}

mcpw_status mw_stdin_read(mw_str *out, mw_arena *arena, const mcpw_context *ctx, mcpw_error **error)
{
    return read_all(out, arena, STDIN_FILENO, "the standard input", ctx->max_file_bytes, ctx,
                    error);
}

mcpw_status mw_folder_make(const char *path, mcpw_error **error)
{
    if (mw_file_kind_of(path) == MW_FILE_FOLDER)
        return MCPW_OK;
    mw_auto(mw_arena) arena = {0};
    const char *parent = mw_path_parent(&arena, path);
    MW_TRY(mw_arena_status(&arena, error));
    if (parent)
        MW_TRY(mw_folder_make(parent, error));
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return mw_fail_errno(error, errno, "make the folder", path);
    return MCPW_OK;
}

static bool write_all(int fd, mw_str bytes)
{
    while (bytes.len > 0) {
        ssize_t written = write(fd, bytes.ptr, bytes.len);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = mw_str_skip(bytes, written > 0 ? (size_t)written : 0);
    }
    return true;
}

/* mkstemp() would not do, because its files do not obey the umask. */
static int create_beside(const char **temporary, mw_arena *arena, const char *path, mode_t mode)
{
    for (unsigned attempt = 0;; attempt++) {
        *temporary = mw_format(arena, "%s.%ld-%u.tmp", path, (long)getpid(), attempt);
        int fd = open(*temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
}

static mcpw_status write_to_device(const char *path, mw_str contents, mcpw_error **error)
{
    mw_auto(descriptor) fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return fd >= 0 && write_all(fd, contents) ? MCPW_OK
                                              : mw_fail_errno(error, errno, "write", path);
}

static bool still_holds(mw_arena *arena, const char *path, const mw_str *expected)
{
    mw_str now;
    return mw_file_read(&now, arena, path, expected->len, NULL) == MCPW_OK &&
           mw_str_equal(now, *expected);
}

bool mw_file_holds(const char *path, mw_str contents)
{
    mw_auto(mw_arena) arena = {0};
    return still_holds(&arena, path, &contents);
}

/*
 * Rename, unless `target` no longer holds `expected`. A write between the look and the rename would
 * be lost, so where the system can swap two files, what comes out is looked at again.
 */
static bool rename_over(const char *temporary, const char *target, const mw_str *expected,
                        mw_arena *arena, bool *changed)
{
    *changed = expected && !still_holds(arena, target, expected);
#ifdef RENAME_EXCHANGE
    if (expected && !*changed &&
        renameat2(AT_FDCWD, temporary, AT_FDCWD, target, RENAME_EXCHANGE) == 0) {
        *changed = !still_holds(arena, temporary, expected);
        (void)(*changed ? rename(temporary, target) : unlink(temporary));
        return !*changed;
    }
#endif
    return !*changed && rename(temporary, target) == 0;
}

static mcpw_status fail_changed(mcpw_error **error, const char *path)
{
    mw_error_set(error, MCPW_ERR_IO, "%s was changed meanwhile, and is left as it is", path);
    mw_error_hint(error, "run this again");
    return MCPW_ERR_IO;
}

/*
 * The file first grows by line ends, which mean nothing in any config, and is cut to size last. So
 * a full disk shows before anything is overwritten, and the file is whole between any two steps.
 */
static mcpw_status write_in_place(const char *path, mw_str contents, const mw_str *expected,
                                  mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(descriptor) fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    off_t end = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
    if (end < 0)
        return mw_fail_errno(error, errno, "write", path);
    size_t len = MW_MAX(contents.len, (size_t)end);
    char *padded = mw_alloc_bytes(&arena, len + 1);
    if (!padded)
        return mw_fail_memory(error);
    memset(padded, '\n', len);
    if (expected && (expected->len != (size_t)end || !still_holds(&arena, path, expected)))
        return arena.failed ? mw_fail_memory(error) : fail_changed(error, path);
    if (!write_all(fd, (mw_str){padded, len - (size_t)end})) {
        int code = errno;
        MW_UNUSED int refused = ftruncate(fd, end);
        return mw_fail_errno(error, code, "write", path);
    }
    memcpy(padded, contents.ptr, contents.len);
    bool written = lseek(fd, 0, SEEK_SET) == 0 && write_all(fd, (mw_str){padded, len}) &&
                   ftruncate(fd, (off_t)contents.len) == 0 && fsync(fd) == 0;
    return written ? MCPW_OK : mw_fail_errno(error, errno, "write", path);
}

static mcpw_status write_file(const char *path, mw_str contents, mw_file_access access,
                              const mw_str *expected, mcpw_error **error)
{
    if (mw_file_kind_of(path) == MW_FILE_OTHER)
        return write_to_device(path, contents, error);
    mw_auto(mw_arena) arena = {0};
    const char *target = mw_path_real(&arena, path);
    const char *folder = mw_path_parent(&arena, target);
    MW_TRY(mw_arena_status(&arena, error));
    if (access != MW_FILE_SHARED && folder)
        MW_TRY(mw_folder_make(folder, error));

    bool inherits = access == MW_FILE_SHARED && mw_file_kind_of(target) == MW_FILE_REGULAR;
    if (inherits && mw_file_has_hard_links(target))
        return write_in_place(path, contents, expected, error);
    const char *temporary = NULL;
    static const mode_t modes[] = {
        [MW_FILE_PRIVATE] = 0600, [MW_FILE_SHARED] = 0666, [MW_FILE_PROGRAM] = 0700};
    mode_t mode = modes[inherits ? MW_FILE_PRIVATE : access];
    mw_auto(descriptor) fd = create_beside(&temporary, &arena, target, mode);
    if (fd < 0)
        return mw_fail_errno(error, arena.failed ? ENOMEM : errno, "write", path);
    if (inherits && !mw_attributes_copy(fd, target)) {
        unlink(temporary);
        return write_in_place(path, contents, expected, error);
    }
    bool written = write_all(fd, contents) && fsync(fd) == 0;
    /* This comes after the slow part, to leave another writer the least time to interfere. */
    bool changed = false;
    if (written && rename_over(temporary, target, expected, &arena, &changed))
        return MCPW_OK;
    int code = arena.failed ? ENOMEM : errno;
    unlink(temporary);
    /* A file that is mounted into a container cannot be renamed over. */
    if (inherits && written && !changed && code == EBUSY)
        return write_in_place(path, contents, expected, error);
    return changed && !arena.failed ? fail_changed(error, path)
                                    : mw_fail_errno(error, code, "write", path);
}

mcpw_status mw_file_write(const char *path, mw_str contents, mw_file_access access,
                          mcpw_error **error)
{
    return write_file(path, contents, access, NULL, error);
}

mcpw_status mw_file_replace(const char *path, mw_str before, mw_str after, mcpw_error **error)
{
    return write_file(path, after, MW_FILE_SHARED, &before, error);
}

void mw_file_sweep(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    const char *target = mw_path_real(&arena, path);
    const char *folder = mw_path_parent(&arena, target);
    const char *stem = mw_format(&arena, "%s.", mw_path_name(target));
    mw_strings names = mw_folder_list(&arena, folder ? folder : "");
    mw_each(name, &names) {
        mw_str rest = mw_str_skip(mw_cstr(*name), strlen(stem));
        mw_str digits;
        uint64_t pid = 0;
        if (!arena.failed && mw_starts_with(mw_cstr(*name), stem) &&
            mw_split(&rest, '-', &digits) && mw_str_is(rest, "0.tmp") &&
            mw_parse_u64(digits, &pid) && pid > 0 && pid <= INT32_MAX && kill((pid_t)pid, 0) != 0 &&
            errno == ESRCH)
            unlink(mw_path_resolve(&arena, folder, *name));
    }
}

mcpw_status mw_file_remove(const char *path, mcpw_error **error)
{
    return unlink(path) == 0 || errno == ENOENT ? MCPW_OK
                                                : mw_fail_errno(error, errno, "remove", path);
}

mw_strings mw_folder_list(mw_arena *arena, const char *path)
{
    mw_strings names = {0};
    uv_fs_t listing;
    arena->failed |= uv_fs_scandir(NULL, &listing, path, 0, NULL) == UV_ENOMEM;
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;)
        mw_push(arena, &names, mw_strdup(arena, entry.name));
    uv_fs_req_cleanup(&listing);
    return names;
}

const char *mw_path_real(mw_arena *arena, const char *path)
{
    mw_auto(char) *real = realpath(path, NULL);
    arena->failed |= !real && errno == ENOMEM;
    return mw_strdup(arena, real ? real : path);
}

const char *mw_repository_root(mw_arena *arena, const char *folder)
{
    for (const char *at = folder; at && !arena->failed; at = mw_path_parent(arena, at))
        if (mw_file_kind_of(mw_path_resolve(arena, at, ".git")) != MW_FILE_MISSING)
            return at;
    return folder;
}

mcpw_status mw_pipe(int ends[2], mcpw_error **error)
{
    int made[2];
    int code = -uv_pipe(made, 0, 0);
    if (code != 0)
        return mw_fail_errno(error, code, "make", "a pipe");
    /* In a host with a closed stdout, a pipe in its place would receive what the host prints. */
    for (int i = 0; i < 2; i++) {
        ends[i] = made[i];
        if (made[i] > STDERR_FILENO)
            continue;
        ends[i] = fcntl(made[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        code = ends[i] < 0 ? errno : code;
        close(made[i]);
    }
    if (code == 0)
        return MCPW_OK;
    mw_close(&ends[0]);
    mw_close(&ends[1]);
    return mw_fail_errno(error, code, "make", "a pipe");
}

mcpw_status mw_lock_try(int *fd, const char *path, mcpw_error **error)
{
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*fd >= 0 && flock(*fd, LOCK_EX | LOCK_NB) == 0)
        return MCPW_OK;
    int code = errno;
    mw_close(fd);
    return code == EWOULDBLOCK ? MCPW_OK : mw_fail_errno(error, code, "lock", path);
}
