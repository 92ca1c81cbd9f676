/* An argument that is a file. The caller gives its contents; nothing is read from this machine. */
#pragma once

#include "gateway/rest/manifest.h"

typedef struct mw_upload {
    mw_str bytes;
    const char *name; /* or NULL */
    const char *type; /* or NULL */
} mw_upload;

/* Whether the parameter takes an array of files. */
bool mw_upload_is_many(const mw_param *param);
/* Append the members of the parameter's schema. */
void mw_upload_define(mw_buf *out, const mw_param *param);
/* Read one file of the parameter. */
mcpw_status mw_upload_read(mw_upload *out, mw_arena *arena, const mw_param *param,
                           const mw_node *value, mcpw_error **error);
