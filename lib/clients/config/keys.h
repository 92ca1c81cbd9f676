/* What the author of a key meant by it, whether or not the client reads it. */
#pragma once

#include "clients/config/dialect.h"
#include "core/doc/node.h"

/* Whether `written` is a slip of the hand for `meant`, and can be nothing else. */
bool mw_is_slip(mw_str written, const char *meant);
/* Whether it is `meant` with a mark, as in "_args": a setting put aside in a file without comments.
 */
bool mw_is_parked(mw_str written, const char *meant);

/* Whether a member of an entry switches the server off, confines it or hides tools. */
bool mw_member_restricts(const mw_node *member);
/* Whether it lets tools run without the user being asked. */
bool mw_member_grants(const mw_node *member);
/* Whether the client would give the entry more than its author allowed, for an unread key. */
bool mw_ignores_restriction(const mw_dialect *dialect, const mw_node *entry);
