/* Reading and writing descriptors without waiting, and without SIGPIPE. */
#pragma once

#include "core/base/str.h"

#include <signal.h>

typedef enum mw_flow {
    MW_FLOW_MOVED,   /* some bytes, which `*count` gives */
    MW_FLOW_BLOCKED, /* none for now */
    MW_FLOW_ENDED,   /* none ever again */
} mw_flow;

/* Make `fd` fit for the two calls below. */
void mw_stream_prepare(int fd);
/* A prepared copy of somebody else's descriptor, or -1. Its `*flags` are for giving it back. */
int mw_stream_borrow(int fd, int *flags);
/* Close the copy. The original shares its flags, and gets them back. Accepts -1. */
void mw_stream_give_back(int fd, int flags);
mw_flow mw_stream_read(int fd, char *into, size_t room, size_t *count);
mw_flow mw_stream_write(int fd, mw_str bytes, size_t *count);

/* The bytes written to this end of a pipe that nobody has read. 0 where the system does not say. */
size_t mw_stream_unread(int fd);
void mw_stream_close_on_exec(int fd);

/* Keeps this thread's writes from raising SIGPIPE, and leaves the host's handling of it alone. */
typedef struct mw_pipe_guard {
    sigset_t mask;
    bool was_pending;
} mw_pipe_guard;

void mw_pipe_guard_enter(mw_pipe_guard *guard);
/* Pass `may_have_broken` unless all writes in between are known to have succeeded. */
void mw_pipe_guard_leave(const mw_pipe_guard *guard, bool may_have_broken);
