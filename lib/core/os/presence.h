/* Whether a file is there, for callers that must tell "no" from "cannot say". */
#pragma once

#include "core/base/util.h"

typedef enum mw_presence {
    MW_PRESENCE_UNKNOWN,
    MW_PRESENT,
    MW_ABSENT,
} mw_presence;

mw_presence mw_presence_of(const char *path);

/* A number that changes when a regular file does; 0 for anything else. */
uint64_t mw_file_stamp(const char *path);
/* When it was last written, in milliseconds since 1970; 0 if there is no telling. */
int64_t mw_file_written_ms(const char *path);
