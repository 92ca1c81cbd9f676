/* Asking registries: each distinct question once, a few at a time. */
#pragma once

#include "commands/audit/catalog.h"
#include "commands/audit/settings.h"
#include "protocol/http/http.h"

typedef struct mw_query {
    struct mw_fetcher *fetcher;
    mw_ecosystem ecosystem;
    const char *name;
    mw_url url;
    const char *header; /* with the credentials, or NULL */
    mw_http *http;
    /* Once it is done, one of these three holds. */
    mw_unknown unknown;
    bool is_absent;
    mw_catalog catalog;
} mw_query;

/* Set `machine`; the rest starts as zero. */
typedef struct mw_fetcher {
    mw_machine *machine;
    mw_map by_question;
    mw_list(mw_query *) queries;
    size_t started;
    size_t running;
} mw_fetcher;

/* It is answered by the next mw_fetch_all(). NULL only if the arena has failed. */
const mw_query *mw_query_add(mw_fetcher *fetcher, const mw_package *package,
                             const mw_registry *registry);
mcpw_status mw_fetch_all(mw_fetcher *fetcher, mcpw_loop *loop, mcpw_error **error);
