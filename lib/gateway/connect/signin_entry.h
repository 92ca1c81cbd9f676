/* What a config has to do with signing in. */
#pragma once

#include "clients/config/config.h"

#include <mcpw/oauth.h>

/*
 * The remote entry named `server`, or the only one if that is NULL. Unless it `must_be_ready`, it
 * may be in any state in which its URL is known.
 */
mcpw_status mw_login_entry(mw_entry **out, const mcpw_config *config, const char *server,
                           bool must_be_ready, mcpw_error **error);

/* Fill in what `options` leaves open from the entry's `oauth` or `auth` object. */
mcpw_status mw_login_defaults(mcpw_oauth_options *options, mcpw_config *config, mw_entry *entry,
                              mcpw_error **error);

/* The command to sign in, if that would cure `cause`; else its hint. `client` may be NULL. */
const char *mw_login_hint(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                          const mcpw_error *cause, const mcpw_client *client);
