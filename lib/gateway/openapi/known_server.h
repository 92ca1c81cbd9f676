/*
 * The record of where a document has sent credentials. Documents are downloaded and updated, and a
 * new version must not be able to send the same credential somewhere else.
 */
#pragma once

#include "core/os/context.h"
#include "protocol/http/url.h"

/* Whether credentials may go to `server`, which only the document at `path` names. */
mcpw_status mw_known_server_admit(const mcpw_context *ctx, const char *path, const mw_url *server,
                                  mcpw_error **error);
/* The user has named the document's server, so it replaces any that is on record. */
void mw_known_server_replace(const mcpw_context *ctx, const char *path, const mw_url *server);
