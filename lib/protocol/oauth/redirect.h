/* The redirect URI, which a provider compares with the registered one as text. */
#pragma once

#include "core/base/arena.h"

#define MW_DEFAULT_REDIRECT "http://127.0.0.1/callback"

typedef struct mw_redirect {
    const char *root; /* "http://localhost" or "http://127.0.0.1" */
    uint32_t port;    /* 0 if the URI names none */
    const char *path; /* points into the URI, and may be empty */
} mw_redirect;

/* MCPW_ERR_ARGUMENT for a URI at which we cannot listen. */
mcpw_status mw_redirect_parse(mw_redirect *redirect, const char *uri, mcpw_error **error);
