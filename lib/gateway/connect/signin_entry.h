/* What a config has to do with signing in. */
#pragma once

#include "clients/config/config.h"

#include <mcpw/oauth.h>

/*
 * The remote entry named `server`, or the only one if that is NULL. Unless it `must_be_ready`, it
 * may be in any state in which its URL is known.
 */
mcpw_status mw_login_entry(mw_entry **out, mcpw_config *config, const char *server,
                           bool must_be_ready, mcpw_error **error);

/*
 * Fill in what `options` leaves open from the entry's keys. If the client id is the entry's, also
 * set the redirect URI that the entry's AI client uses.
 */
mcpw_status mw_login_defaults(mcpw_oauth_options *options, const char **usual_redirect,
                              mcpw_config *config, mw_entry *entry, mcpw_error **error);

/* The command to sign in, if that would cure `cause`; else its hint. `client` may be NULL. */
const char *mw_login_hint(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                          const mcpw_error *cause, const mcpw_client *client);
