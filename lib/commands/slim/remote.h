/*
 * Puts a remote entry behind the proxy. Its headers become variables where they stand, so no value
 * is respelled, and none reaches a command line or a record.
 */
#pragma once

#include "commands/slim/slim.h"

/* remote.c */

/* The words that tell `mcpw serve` how to reach the entry's server. */
mw_strings mw_remote_words(mw_arena *arena, const mw_entry *entry);
/* How the entry's client would start the proxy, apart from its command line. */
mcpw_endpoint mw_remote_launch(mcpw_slim *slim, const mw_entry *entry);
/* The variable that holds the value of the entry's header at this index. */
const char *mw_header_variable(mw_arena *arena, size_t index);
/* Whether the URL may stand in a command line. If not, it goes into MW_URL_VARIABLE. */
bool mw_url_is_public(const mw_entry *entry);

#define MW_URL_VARIABLE "MCPW_URL"

/* remote_obstacles.c */

/* Whether the proxy would use a token from `mcpw login`. */
bool mw_remote_has_login(mcpw_slim *slim, const mw_entry *entry);
/* Returns why the proxy could not reach the server as the client does, or NULL. */
const char *mw_remote_obstacle(mcpw_slim *slim, const mw_entry *entry);

/* remote_sign_in.c */

/* Leave a listed remote entry alone if its calls may need a sign-in that only its client has. */
mcpw_status mw_remote_check_sign_in(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error);

/* remote_splice.c */

/* Whether the entry is laid out so that it can be edited in place. */
bool mw_remote_splice_is_possible(const mw_entry *entry);
/* Returns the text of the whole entry, from its name on. */
mw_str mw_remote_span(const mw_entry *entry);
/* `words` is the proxy's whole command line. */
void mw_remote_splice_in(mw_arena *arena, mw_edits *edits, const mw_entry *entry,
                         const char *const *words);
/* Make a wrapped entry remote again from what it says, without a record. */
void mw_remote_splice_out(mw_arena *arena, mw_edits *edits, const mw_entry *entry);
