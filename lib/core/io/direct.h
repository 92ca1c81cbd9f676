/*
 * Reads and writes a descriptor that libuv cannot wait for, without holding up the loop.
 *
 * On POSIX these are files and devices. On Windows they are all of the host's descriptors.
 */
#pragma once

#include "core/io/loop.h"
#include "core/os/descriptor.h"

typedef struct mw_direct mw_direct;
/* Called from the loop when a call that was blocked is worth repeating. */
typedef void (*mw_direct_fn)(void *data);

bool mw_direct_is_needed(int fd, bool is_borrowed);
/* Takes over `fd`, unless memory runs out and this returns NULL. */
mw_direct *mw_direct_open(mcpw_loop *loop, int fd, mw_direct_fn on_ready, void *data);
/* Does not wait for the other side. Accepts NULL. */
void mw_direct_close(mw_direct *direct);

mw_flow mw_direct_read(mw_direct *direct, char *into, size_t room, size_t *count);
/* After MW_FLOW_BLOCKED, the next call must offer the same bytes again. */
mw_flow mw_direct_write(mw_direct *direct, mw_str bytes, size_t *count);
