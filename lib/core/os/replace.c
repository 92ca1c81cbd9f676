/* Replaces a file so that a reader, or a crash, finds the old contents or the new ones. */
#include "core/os/file.h"

#include "core/base/error.h"
#include "core/os/disk.h"
#include "core/os/path.h"

/* A code beside those of the system: the file no longer holds what the caller read. */
#define CHANGED UV_ECANCELED

typedef struct replacement {
    mw_arena *arena;
    const char *target; /* with links resolved */
    mw_str contents;
    mw_file_access access;
    const mw_str *expected; /* NULL if any contents may go */
} replacement;

static bool holds(mw_arena *arena, const char *path, mw_str contents)
{
    mw_str now;
    return mw_file_read(&now, arena, path, contents.len, NULL) == MCPW_OK &&
           mw_str_equal(now, contents);
}

bool mw_file_holds(const char *path, mw_str contents)
{
    mw_auto(mw_arena) arena = {0};
    return holds(&arena, path, contents);
}

static bool is_unexpected(const replacement *self, const char *path)
{
    return self->expected && !holds(self->arena, path, *self->expected);
}

/* The name tells mw_file_sweep() whose file it is. */
static int create_beside(int *fd, const char **name, const replacement *self, mw_file_access access)
{
    for (unsigned attempt = 0;; attempt++) {
        *name =
            mw_format(self->arena, "%s.%ld-%u.tmp", self->target, (long)uv_os_getpid(), attempt);
        int code = mw_system_create(fd, *name, access);
        if (!mw_code_is(code, UV_EEXIST))
            return code;
    }
}

/*
 * A write between the look and the rename would be lost, so where the system can swap two files,
 * what comes out is looked at again. A disk that takes a swap for a rename gives nothing back.
 */
static int rename_unless_changed(const replacement *self, const char *temporary)
{
    if (is_unexpected(self, self->target))
        return CHANGED;
    if (!self->expected || !mw_system_swap(temporary, self->target))
        return mw_system_rename(temporary, self->target);
    if (is_unexpected(self, temporary) && mw_file_kind_of(temporary) != MW_FILE_MISSING) {
        (void)mw_system_rename(temporary, self->target);
        return CHANGED;
    }
    (void)mw_disk_unlink(temporary);
    return 0;
}

static int rename_patiently(const replacement *self, const char *temporary)
{
    int code = rename_unless_changed(self, temporary);
    for (int waited_ms = 0; mw_wait_while_in_use(code, &waited_ms);)
        code = rename_unless_changed(self, temporary);
    return code;
}

/* Windows lets a running program be renamed, but not replaced. A later sweep removes the old one.
 */
static int move_aside_for(const replacement *self, const char *temporary)
{
    int fd = -1;
    const char *aside = NULL;
    int code = create_beside(&fd, &aside, self, MW_FILE_PRIVATE);
    if (code != 0)
        return code;
    mw_close(&fd);
    code = mw_system_rename(self->target, aside);
    if (code != 0)
        (void)mw_disk_unlink(aside);
    else if ((code = rename_patiently(self, temporary)) != 0)
        (void)mw_system_rename(aside, self->target);
    return code;
}

/*
 * The file first grows by line ends, which mean nothing in any config, and is cut to size last. So
 * a full disk shows before anything is overwritten, and the file is whole between any two steps.
 */
static int write_in_place(const replacement *self)
{
    mw_auto(mw_open_file) fd = -1;
    uv_stat_t old;
    int code = mw_disk_open(&fd, self->target, MW_OPEN_WRITE);
    if (code != 0 || (code = mw_disk_fstat(&old, fd)) != 0)
        return code;
    size_t end = (size_t)old.st_size;
    size_t len = MW_MAX(self->contents.len, end);
    char *padded = mw_alloc_bytes(self->arena, len + 1);
    if (!padded)
        return UV_ENOMEM;
    memset(padded, '\n', len);
    if ((self->expected && self->expected->len != end) || is_unexpected(self, self->target))
        return CHANGED;
    code = mw_disk_write(fd, (mw_str){padded, len - end}, (int64_t)end);
    if (code != 0) {
        (void)mw_disk_truncate(fd, end);
        return code;
    }
    memcpy(padded, self->contents.ptr, self->contents.len);
    code = mw_disk_write(fd, (mw_str){padded, len}, 0);
    if (code == 0)
        code = mw_disk_truncate(fd, self->contents.len);
    return code == 0 ? mw_disk_sync(fd) : code;
}

static int write_beside(const replacement *self)
{
    bool inherits =
        self->access == MW_FILE_SHARED && mw_file_kind_of(self->target) == MW_FILE_REGULAR;
    if (inherits && mw_file_has_hard_links(self->target))
        return write_in_place(self);
    int fd = -1;
    const char *temporary = NULL;
    int code = create_beside(&fd, &temporary, self, inherits ? MW_FILE_PRIVATE : self->access);
    if (code != 0)
        return code;
    bool needs_old_file = inherits && !mw_attributes_copy(fd, self->target);
    if (!needs_old_file && (code = mw_disk_write(fd, self->contents, -1)) == 0)
        code = mw_disk_sync(fd);
    mw_close(&fd);

    /* This comes after the slow part, to leave another writer the least time to interfere. */
    if (!needs_old_file && code == 0) {
        code = rename_patiently(self, temporary);
        if (self->access == MW_FILE_PROGRAM && mw_system_is_in_use(code))
            code = move_aside_for(self, temporary);
        if (code == 0)
            return 0;
        /* Nor can a file be renamed over that is mounted into a container. */
        needs_old_file = inherits && (mw_system_is_in_use(code) || mw_code_is(code, UV_EBUSY));
    }
    (void)mw_disk_unlink(temporary);
    return needs_old_file ? write_in_place(self) : code;
}

static mcpw_status write_to_device(const char *path, mw_str contents, mcpw_error **error)
{
    mw_auto(mw_open_file) fd = -1;
    int code = mw_disk_open(&fd, path, MW_OPEN_WRITE);
    if (code == 0)
        code = mw_disk_write(fd, contents, -1);
    return code == 0 ? MCPW_OK : mw_fail_errno(error, code, "write", path);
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

    int code = write_beside(&(replacement){&arena, target, contents, access, expected});
    if (code == 0)
        return MCPW_OK;
    MW_TRY(mw_arena_status(&arena, error));
    if (code != CHANGED)
        return mw_fail_errno(error, code, "write", path);
    mw_error_set(error, MCPW_ERR_IO, "%s was changed meanwhile, and is left as it is", path);
    mw_error_hint(error, "run this again");
    return MCPW_ERR_IO;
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

/* `ending` is what follows the file's own name and a dot. */
static bool is_of_ended_process(mw_str ending)
{
    mw_str digits;
    uint64_t pid = 0;
    if (!mw_split(&ending, '-', &digits) || !mw_parse_u64(digits, &pid) || pid == 0 ||
        pid > INT32_MAX)
        return false;
    mw_str attempt = mw_span(ending, mw_is_digit, "");
    return attempt.len == 1 && mw_str_is(mw_str_skip(ending, attempt.len), ".tmp") &&
           uv_kill((int)pid, 0) == UV_ESRCH;
}

void mw_file_sweep(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    const char *target = mw_path_real(&arena, path);
    const char *folder = mw_path_parent(&arena, target);
    const char *stem = mw_format(&arena, "%s.", mw_path_name(target));
    mw_strings names = mw_folder_list(&arena, folder ? folder : "");
    mw_each(name, &names)
        if (!arena.failed && mw_starts_with(mw_cstr(*name), stem) &&
            is_of_ended_process(mw_cstr(*name + strlen(stem))))
            (void)mw_disk_unlink(mw_path_resolve(&arena, folder, *name));
}
