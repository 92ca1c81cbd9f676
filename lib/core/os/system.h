/*
 * What posix/ and win32/ each do in their own way, because libuv has no call that fits. An `int`
 * result is 0, or a code for mw_fail_errno().
 */
#pragma once

#include "core/os/file.h"

/* A copy of this process's variables, as "NAME=value". */
const char *const *mw_system_environment(mw_arena *arena);
/* The system's words for a code. */
const char *mw_system_reason(mw_arena *arena, int code);
/* The running program where libuv cannot find it, and the module that holds us. Either may be NULL.
 */
const char *mw_system_executable(mw_arena *arena);
const char *mw_system_library(mw_arena *arena);

/* The form of `path` to hand to libuv, which knows nothing of long paths on Windows. */
const char *mw_system_path(mw_arena *arena, const char *path);

typedef enum mw_opening {
    MW_OPEN_READ,
    MW_OPEN_WRITE,
    MW_OPEN_PROBE, /* for writing, but it follows no link and waits for no pipe */
} mw_opening;

/* Open what exists. `*fd` is -1 after a failure, binary, and never inherited. */
int mw_system_open(int *fd, const char *path, mw_opening opening);
/* The same for a new file, to write. It has its permissions from the first moment. */
int mw_system_create(int *fd, const char *path, mw_file_access access);
int mw_system_make_private_folder(const char *path);
/* Lock without waiting, until `fd` is closed. UV_EAGAIN if another holds the lock. */
int mw_system_lock(int fd);
/* Replaces `to`, atomically. */
int mw_system_rename(const char *from, const char *to);
/* Exchange two files atomically. False where the system or the disk cannot. */
bool mw_system_swap(const char *one, const char *other);
/* Whether a call may have failed only because another process has the file open. */
bool mw_system_is_in_use(int code);

/* A console needs so much room for one character. */
#define MW_LEAST_READ_BYTES 8
/*
 * Read from a file, a pipe or a terminal; `*got` is 0 at the end. It gives UV_EINTR or UV_EAGAIN
 * soon after `ctx` is cancelled, and may do so at other times.
 */
int mw_system_read(size_t *got, int fd, char *into, size_t room, const mcpw_context *ctx);
