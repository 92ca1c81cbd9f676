/* Listening on 127.0.0.1. All descriptors are fit for os/stream.h; the caller closes them. */
#pragma once

#include "core/base/util.h"

/* A `*port` of 0 is replaced by a free one. */
mcpw_status mw_listen(int *fd, uint32_t *port, mcpw_error **error);
/* -1 if nobody is waiting. */
int mw_accept(int listener);
