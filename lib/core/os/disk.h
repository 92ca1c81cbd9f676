/* libuv's file calls without their requests. Each gives 0, or a code for mw_fail_errno(). */
#pragma once

#include "core/os/system.h"

#include <unistd.h>
#include <uv.h>

/* For `mw_auto(mw_open_file) fd = -1`. */
typedef int mw_open_file;

static inline void mw_open_file_cleanup(mw_open_file *fd)
{
    mw_close(fd);
}

/* Whether `code` is what libuv calls `meaning`, such as UV_ENOENT. */
bool mw_code_is(int code, int meaning);
bool mw_code_is_missing(int code);
/*
 * Wait a little if the file is in use, as it often is for a moment on Windows, by a virus scanner
 * or an indexer. `*waited_ms` starts as 0. False for another code, and after about a second in all.
 */
bool mw_wait_while_in_use(int code, int *waited_ms);

int mw_disk_stat(uv_stat_t *info, const char *path);
int mw_disk_fstat(uv_stat_t *info, int fd);
/* Whether `path` itself is a regular file, and not a link to one. */
bool mw_disk_is_plain(uv_stat_t *info, const char *path);
int mw_disk_access(const char *path, int mode);

int mw_disk_open(int *fd, const char *path, mw_opening opening);
int mw_disk_read(size_t *got, int fd, char *into, size_t room);
/* All of `bytes`, at `offset`, or at the file's position if that is -1. */
int mw_disk_write(int fd, mw_str bytes, int64_t offset);
int mw_disk_truncate(int fd, uint64_t size);
int mw_disk_sync(int fd);

int mw_disk_link(const char *path, const char *new_name);
int mw_disk_unlink(const char *path);
/* Set its time of writing to now, without following a link. */
int mw_disk_touch(const char *path);
