/* Finding the revision that a server speaks: `initialize`, `server/discover`, or both in turn. */
#pragma once

#include "protocol/rpc/peer.h"

#include <mcpw/client.h>

typedef struct mw_handshake mw_handshake;

/* One attempt at a handshake: `initialize`, or `server/discover`. */
typedef struct mw_handshake_attempt {
    mw_handshake *handshake;
    mcpw_protocol era;
    bool was_sent;
    bool was_repeated; /* with a revision that the server named */
    int64_t id;        /* while it awaits its answer, else 0 */
    mcpw_error *error;
    int64_t code;          /* of a JSON-RPC error */
    mcpw_server_info info; /* `revision` is set once it has succeeded */
    mw_str result;         /* as it came */
} mw_handshake_attempt;

/* The owner sets the first four fields, and leaves the rest {0}. */
struct mw_handshake {
    mcpw_rpc *rpc;
    mw_arena *arena; /* for the server's texts */
    const mcpw_client_options *options;
    /* Gets one of `info` and `error`, with the peer ready for that revision. */
    void (*on_done)(mw_handshake *handshake, const mcpw_server_info *info, const mcpw_error *error);

    mw_handshake_attempt attempts[2]; /* by era */
    mcpw_protocol first;
    mw_str result; /* of the attempt that succeeded */
    bool has_restarted;
    mw_timer probe_timeout;
    mw_timer deadline;
};

mcpw_status mw_handshake_start(mw_handshake *handshake, mcpw_protocol first, mcpw_error **error);
/* Stop, if it is under way. It can then be started again. */
void mw_handshake_cleanup(mw_handshake *handshake);
/* Fail with why the handshake has not ended. `waited_ms` may be 0. */
mcpw_status mw_handshake_fail_stuck(const mw_handshake *handshake, uint32_t waited_ms,
                                    mcpw_error **error);
