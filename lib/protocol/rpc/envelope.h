/* The JSON-RPC 2.0 envelope. What it wraps is never parsed or written again. */
#pragma once

#include "core/doc/node.h"
#include "protocol/rpc/transport.h"

enum {
    MW_RPC_METHOD_NOT_FOUND = -32601,
    MW_RPC_INVALID_PARAMS = -32602,
    MW_RPC_INTERNAL_ERROR = -32603,
};

/* The members of an incoming message, one level deep. An absent or null one is NULL. */
typedef struct mw_envelope {
    const char *method;
    const mw_node *id;
    const mw_node *params;
    const mw_node *result; /* may be a JSON null */
    const mw_node *error;
} mw_envelope;

/* False if `root` is not JSON-RPC; a log line can be JSON too. */
bool mw_envelope_read(mw_envelope *envelope, const mw_node *root);

/* Read a caller's JSON strictly, one level deep. `what` names it in the error. */
mcpw_status mw_read_argument(const mw_node **out, mw_arena *arena, const char *json,
                             const char *what, mcpw_error **error);
/* The same for JSON that must be an object. */
mcpw_status mw_read_object(const mw_node **out, mw_arena *arena, const char *json, const char *what,
                           mcpw_error **error);
