/* Files. Errors name the path and the system's reason. */
#pragma once

#include "core/os/context.h"

typedef enum mw_file_kind {
    MW_FILE_MISSING,
    MW_FILE_REGULAR,
    MW_FILE_FOLDER,
    MW_FILE_OTHER,
} mw_file_kind;

/* Follows symbolic links. */
mw_file_kind mw_file_kind_of(const char *path);
/* False for a symbolic link, a folder or a device. */
bool mw_file_is_plain_or_missing(const char *path);
/* Windows has no such permission, so there it holds for any regular file. */
bool mw_file_is_executable(const char *path);
/* Whether it may be replaced, and is not marked read-only. */
bool mw_file_is_writable(const char *path);
bool mw_file_has_hard_links(const char *path);
/* Whether it can be read, and has exactly these contents. */
bool mw_file_holds(const char *path, mw_str contents);

/*
 * Fail with "cannot VERB PATH: reason"; MCPW_ERR_NOT_FOUND if it is missing. `code` is one of
 * libuv's, which are negative, or the system's: errno, but GetLastError() on Windows.
 */
mcpw_status mw_fail_errno(mcpw_error **error, int code, const char *verb, const char *path);

/* The whole file, followed by a NUL. MCPW_ERR_LIMIT if it has more than `limit` bytes. */
mcpw_status mw_file_read(mw_str *out, mw_arena *arena, const char *path, size_t limit,
                         mcpw_error **error);
/* Cancelling the context ends the wait. */
mcpw_status mw_stdin_read(mw_str *out, mw_arena *arena, const mcpw_context *ctx,
                          mcpw_error **error);

typedef enum mw_file_access {
    MW_FILE_PRIVATE, /* ours: for the user alone, as are the folders that it needs */
    MW_FILE_SHARED,  /* the user's: a new one obeys the umask, or its folder's ACL */
    MW_FILE_PROGRAM, /* ours, and executable; it can be replaced while it runs */
} mw_file_access;

/*
 * Replace a file atomically. A symbolic link stays, and its target is replaced.
 *
 * A user's file keeps its owner, mode, ACL, extended attributes and hard links. Where no new file
 * could have all of those, or Windows refuses because the old one stays open elsewhere, it is
 * overwritten in place, by one write.
 */
mcpw_status mw_file_write(const char *path, mw_str contents, mw_file_access access,
                          mcpw_error **error);
/* The same for a user's file, unless it no longer holds `before`. */
mcpw_status mw_file_replace(const char *path, mw_str before, mw_str after, mcpw_error **error);
/*
 * Give the open file `fd` the owner, group, mode, ACL and extended attributes of the file at
 * `path`, and take away any others, such as an ACL from its folder. False if it cannot be done.
 */
bool mw_attributes_copy(int fd, const char *path);
/* Remove the temporary files that ended processes left when they wrote `path`. */
void mw_file_sweep(const char *path);
/* A missing file is not an error. */
mcpw_status mw_file_remove(const char *path, mcpw_error **error);

/*
 * Lock a file against other processes and threads, without waiting. `*fd` is -1 if another holds
 * the lock. Closing `*fd`, or dying, releases the lock.
 */
mcpw_status mw_lock_try(int *fd, const char *path, mcpw_error **error);

/* Make a private folder, and those above it, unless it exists. */
mcpw_status mw_folder_make(const char *path, mcpw_error **error);
/* The names in a folder, sorted; none if it cannot be read. */
mw_strings mw_folder_list(mw_arena *arena, const char *path);
/* The sorted paths of all files, up to 8 folders deep. Links are followed, each folder once. */
mw_strings mw_files_below(mw_arena *arena, const char *folder);

/* With symbolic links resolved, or `path` itself if it does not exist. */
const char *mw_path_real(mw_arena *arena, const char *path);
/* The nearest folder at or above `folder` that holds .git, else `folder`. */
const char *mw_repository_root(mw_arena *arena, const char *folder);

/* A pipe whose ends are closed on exec and are never 0, 1 or 2. */
mcpw_status mw_pipe(int ends[2], mcpw_error **error);
/* Close `*fd` unless it is -1, and set it to -1. */
void mw_close(int *fd);
