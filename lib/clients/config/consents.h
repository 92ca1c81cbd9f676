/* The stored record of which entries of projects the user has agreed to run. */
#pragma once

#include "core/base/map.h"
#include "core/os/context.h"

typedef struct mw_consent {
    const char *folder; /* The project's folder, with links resolved. */
    const char *file;   /* The path below `folder`. */
    const char *client;
    const char *server;
    const char *entry;    /* A digest of the entry as it is written. */
    const char *includes; /* A digest of the project's files that the entry pulls in. */
} mw_consent;

typedef struct mw_consents {
    const char *path;
    mw_list(mw_consent *) records;
    mw_map by_subject;
} mw_consents;

/* A missing store is empty. A damaged store is empty too, and gives MCPW_ERR_SYNTAX. */
mcpw_status mw_consents_read(mw_consents *store, mw_arena *arena, const mcpw_context *ctx,
                             mcpw_error **error);
mcpw_status mw_consents_write(const mw_consents *store, mcpw_error **error);
/* Returns the record for the same file and server, or NULL. */
mw_consent *mw_consents_find(const mw_consents *store, mw_arena *arena, const mw_consent *consent);
void mw_consents_put(mw_consents *store, mw_arena *arena, const mw_consent *consent);
