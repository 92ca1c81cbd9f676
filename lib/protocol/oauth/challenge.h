/* The WWW-Authenticate header (RFC 9110 section 11.6.1, RFC 6750 section 3). */
#pragma once

#include "core/base/arena.h"

/* What the Bearer challenge says. Each text may be NULL. */
typedef struct mw_challenge {
    const char *resource_metadata;
    const char *scope;
    bool lacks_scope; /* the token is good, but not for this request */
} mw_challenge;

/* `header` may be NULL, or hold the challenges of several schemes. */
mw_challenge mw_challenge_parse(mw_arena *arena, const char *header);
