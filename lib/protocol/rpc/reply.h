/* How a request ends, for the peer and the client alike. */
#pragma once

#include "protocol/rpc/transport.h"

#include <mcpw/rpc.h>

enum {
    MW_DEFAULT_TIMEOUT_MS = 60 * 1000,
};

/* Every mcpw_reply that the peer hands out is the first member of this struct. */
typedef struct mw_reply {
    mcpw_reply reply;
    mw_failure_kind failure_kind;
} mw_reply;

static inline mw_failure_kind mw_reply_failure_kind(const mcpw_reply *reply)
{
    return MW_CONTAINER(reply, const mw_reply, reply)->failure_kind;
}

/* Exactly one of the two functions is called. */
typedef struct mw_handler {
    mcpw_reply_fn on_reply;
    void *data;
    /* The connection is being freed: release `data` and do no more. May be NULL. */
    void (*on_drop)(void *data);
} mw_handler;

void mw_handler_fail(const mw_handler *handler, const mcpw_error *error);
void mw_handler_drop(const mw_handler *handler);

/* Turns a request into a call that waits. Starts as {0}. */
typedef struct mw_waiter {
    bool done;
    char *result;
    mcpw_error *error;
} mw_waiter;

mw_handler mw_waiter_handler(mw_waiter *waiter);
/* Run the loop until the request ends. If the loop fails first, the caller must withdraw it. */
mcpw_status mw_waiter_wait(mw_waiter *waiter, mcpw_loop *loop, char **result, mcpw_error **error);
