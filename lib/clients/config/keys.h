/* Tells what the author of a config meant by a key, whether or not the client reads that key. */
#pragma once

#include "clients/ai_client.h"
#include "core/doc/node.h"

/* Whether `written` is a typo of `meant`, and can be nothing else. */
bool mw_is_typo(mw_str written, const char *meant);
/* Whether it is `meant` with a mark, as in "_args", which is how JSON is commented out. */
bool mw_is_commented_out(mw_str written, const char *meant);

/* Whether a member of an entry switches the server off, confines it or hides tools. */
bool mw_member_restricts(const mw_node *member);
/* Whether the member lets tools run without the user being asked. */
bool mw_member_grants(const mw_node *member);
/* Whether the entry has a key that restricts the server, but that the client does not read. */
bool mw_ignores_restriction(const mw_dialect *dialect, const mw_node *entry);
