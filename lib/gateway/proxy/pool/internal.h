/* What the files of the pool share. */
#pragma once

#include "clients/config/config.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "gateway/proxy/pool/pool.h"
#include "gateway/tools/target.h"
#include "protocol/client/revision.h"
#include "protocol/rpc/peer.h"

static inline void mw_pool_fail_memory(const mw_pool *self)
{
    self->hooks->on_failure(self->data, &mw_no_memory);
}

/* entries.c */
const char *const *mw_pool_environment(const mw_pool *pool, mw_arena *arena,
                                       const mcpw_entry *entry);

/* upstream.c */
void mw_upstream_fail(mw_upstream *self, const mcpw_error *cause);
/* Something that the server's start may be waiting for has happened. */
void mw_upstream_review_start(mw_upstream *self);

/* lists.c */
void mw_upstream_load_lists(mw_upstream *self);
void mw_upstream_save_lists(mw_upstream *self);
void mw_upstream_forget_lists(mw_upstream *self);
/* The server cannot start, so no cached list may make it look connected. */
void mw_upstream_uncache(mw_upstream *self);
/* The server has done something that it could not have done asleep. */
void mw_upstream_mark_volatile(mw_upstream *self);
/* An mcpw_reply_fn for the end of the server's handshake. */
void mw_upstream_take_handshake(void *data, const mcpw_reply *reply);
/* List the server's tools again, soon. */
void mw_upstream_refresh(mw_upstream *self);

/* questions.c */
void mw_upstream_take_question(void *data, int64_t id, const char *method, const char *params);
/* Drop the question with this id or, with 0, all of them. */
void mw_upstream_drop_questions(mw_upstream *upstream, int64_t id);
void mw_upstream_note_send(mw_upstream *upstream);
bool mw_upstream_awaits_roots(const mw_upstream *upstream);

/* forward.c */
/* Retry the requests that wait or, with a `cause`, fail them. `all` includes those already sent. */
void mw_forwards_resume(mw_upstream *upstream, const mcpw_error *cause, bool all);
