/* A file that arrives in parts, and gets its name only once it is whole. */
#pragma once

#include "core/base/arena.h"
#include "core/base/digest.h"

/* Starts as {0}. Cleaning up removes what was not placed. */
typedef struct mw_incoming {
    const char *path; /* of the temporary file; NULL unless it is open */
    int fd;
} mw_incoming;

/* Also removes the temporary files that killed processes left in `folder`. */
mcpw_status mw_incoming_open(mw_incoming *file, mw_arena *arena, const char *folder,
                             mcpw_error **error);
mcpw_status mw_incoming_add(mw_incoming *file, mw_str bytes, mcpw_error **error);
/* Name it `path`, unless something else has that name; a file with these contents is as good. */
mcpw_status mw_incoming_place(bool *is_placed, mw_incoming *file, const char *path,
                              const mw_digest *contents, mcpw_error **error);
void mw_incoming_cleanup(mw_incoming *file);
