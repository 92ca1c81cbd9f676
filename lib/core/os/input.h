/* Reading a file or the standard input piece by piece. */
#pragma once

#include "core/os/context.h"

typedef struct mw_input {
    const char *name; /* for errors */
    int fd;
    bool owned;
} mw_input;

/* A NULL `path` is the standard input. `path` is borrowed. */
mcpw_status mw_input_open(mw_input *input, const char *path, mcpw_error **error);
void mw_input_cleanup(mw_input *input);
/* Append up to `most` bytes, and none only at the end. Cancelling the context ends the wait. */
mcpw_status mw_input_read(const mw_input *input, const mcpw_context *ctx, mw_buf *into, size_t most,
                          mcpw_error **error);

typedef struct mw_file_facts {
    uint64_t identity[2]; /* the same for all paths that lead to one file */
    int64_t modified_ms;
    bool is_folder;
    bool is_regular;
} mw_file_facts;

/* Follows symbolic links. Fails for a folder that may not be listed. */
mcpw_status mw_file_examine(mw_file_facts *facts, const char *path, mcpw_error **error);
