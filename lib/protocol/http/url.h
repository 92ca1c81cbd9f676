/* HTTP and HTTPS URLs, as libcurl reads them. */
#pragma once

#include "core/base/arena.h"

typedef struct mw_url {
    const char *text;   /* all of it, so it may hold secrets */
    const char *origin; /* "https://host:443", in lower case */
    bool is_https;
    bool is_loopback;
} mw_url;

/* `text` may be relative to `base`, if there is one. An error quotes neither. */
mcpw_status mw_url_parse(mw_url *url, mw_arena *arena, const char *text, const mw_url *base,
                         mcpw_error **error);

static inline bool mw_url_same_origin(const mw_url *a, const mw_url *b)
{
    return mw_equal(a->origin, b->origin);
}
