/* Messages that we understand, but that break JSON-RPC in a way that strict clients refuse. */
#pragma once

#include "core/doc/node.h"
#include "protocol/rpc/journal.h"

/* Each adds a warning for the first flaw of its kind. `message` is parsed one level deep. */
void mw_note_reply_flaws(mw_journal *journal, const char *method, const mw_node *message);
void mw_note_call_flaws(mw_journal *journal, const mw_node *message);
/* `flaw` continues "the reply to METHOD". */
void mw_note_invalid_reply(mw_journal *journal, const char *method, const char *flaw);
