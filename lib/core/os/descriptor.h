/* Reading and writing descriptors without waiting, and without SIGPIPE. */
#pragma once

#include "core/base/str.h"

/* A descriptor, or on Windows a socket or the handle of a process or an event. */
typedef intptr_t mw_waitable;
#define MW_NO_WAITABLE ((mw_waitable)-1)

typedef enum mw_flow {
    MW_FLOW_MOVED,   /* some bytes, which `*count` gives */
    MW_FLOW_BLOCKED, /* none for now */
    MW_FLOW_ENDED,   /* none ever again */
} mw_flow;

/* Make `fd` fit for mw_fd_read() and mw_fd_write(). */
void mw_fd_prepare(int fd);
/* A prepared copy of somebody else's descriptor, or -1. Its `*flags` are for mw_fd_restore(). */
int mw_fd_borrow(int fd, int *flags);
/* The copy and the original share their flags, so either will do as `fd`. */
void mw_fd_restore(int fd, int flags);
/* On Windows, `fd` must be a pipe. */
mw_flow mw_fd_read(int fd, char *into, size_t room, size_t *count);
/* Only POSIX has this call. */
mw_flow mw_fd_write(int fd, mw_str bytes, size_t *count);

/* The bytes written to this end of a pipe that nobody has read. 0 where the system does not say. */
size_t mw_fd_unread(int fd);
void mw_fd_close_on_exec(mw_waitable fd);

/* Occupies those of 0, 1 and 2 that are closed, so that no new descriptor takes their place. */
typedef struct mw_fd_reserve {
    bool holds[3];
} mw_fd_reserve;

/* Fails unless enough other descriptors are free to make a loop. */
mcpw_status mw_fd_reserve_make(mw_fd_reserve *reserve, mcpw_error **error);
void mw_fd_reserve_cleanup(mw_fd_reserve *reserve);

/* Keeps this thread's writes from raising SIGPIPE, and leaves the host's handling of it alone. */
typedef struct mw_pipe_guard {
    bool was_blocked;
    bool was_pending;
} mw_pipe_guard;

void mw_pipe_guard_enter(mw_pipe_guard *guard);
/* Pass `may_have_broken` unless all writes in between are known to have succeeded. */
void mw_pipe_guard_leave(const mw_pipe_guard *guard, bool may_have_broken);
