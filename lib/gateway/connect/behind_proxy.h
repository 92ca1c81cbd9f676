/* Reaching a server through the socket of a running proxy. proxy/session/socket.c is its end. */
#pragma once

#include "protocol/rpc/transport.h"

/* The first message on the socket is this notification, with the name under "server". */
#define MW_CHOICE_METHOD "mcpw/choose"
/* Marks a definition that is listed only so that it can be called. */
#define MW_HIDDEN_KEY "mcpw/hidden"
/* In the `_meta` of a call: a result budget, as in public options. */
#define MW_BUDGET_KEY "mcpw/resultBudget"

/* `address` is "ID/SERVER". */
mcpw_status mw_behind_proxy_open(mw_transport **out, mcpw_loop *loop, const char *address,
                                 mcpw_error **error);
