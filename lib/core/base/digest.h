/* SHA-256. */
#pragma once

#include "core/base/str.h"

typedef struct mw_digest {
    char hex[65];
} mw_digest;

mw_digest mw_sha256(mw_str bytes);
