/* The inside of a JSON-RPC peer. */
#pragma once

#include "protocol/rpc/reply.h"

MW_DEFINE_AUTO(mcpw_rpc, mcpw_rpc_free)

/* A request that awaits its answer. */
typedef struct mw_request {
    mw_exchange exchange;
    mw_link link;
    mw_timer deadline;
    mcpw_rpc *rpc;
    mw_handler handler;
    int64_t id;
    int64_t sent_ms;
    uint32_t timeout_ms;
    char method[];
} mw_request;

struct mcpw_rpc {
    mcpw_loop *loop;
    mw_transport *transport; /* NULL once cancelled or freed */
    mw_receiver receiver;
    mw_journal journal;
    mcpw_rpc_options options;
    /* For the headers of an HTTP transport; the MCP client sets them. */
    const char *revision;
    bool stateless;
    bool listens;
    /* Called with `options.data` when the whole connection has failed. May be NULL. */
    void (*on_end)(void *data);
    /* The same when the context is cancelled, while cancellations can still be sent. */
    void (*on_giving_up)(void *data);

    mw_link pending; /* oldest first */
    /* The same by id. An id is skipped if its slot is taken, so a look-up is one step. */
    mw_request **slots;
    size_t slot_count; /* a power of two */
    size_t pending_count;
    int64_t last_id;

    mcpw_error *failure; /* of the whole connection */
    bool has_heard;      /* any JSON-RPC at all */
    mw_arena envelope;   /* of the message that is being handled */
    mw_timer framing;
    mw_timer end; /* first the cancellation, then the release of the peer */
};

/* Takes `transport`, also on failure. `endpoint` only names the secrets, and may be NULL. */
mcpw_status mw_rpc_open_on(mcpw_rpc **out, mcpw_loop *loop, mw_transport *transport,
                           const mcpw_endpoint *endpoint, const mcpw_rpc_options *options,
                           mcpw_error **error);
/* Start the server again after MW_FAILURE_DIED. */
mcpw_status mw_rpc_restart(mcpw_rpc *rpc, mcpw_error **error);

/* `params` is trusted to be JSON, or is empty. A `timeout_ms` of 0 sets no deadline. */
mcpw_status mw_rpc_call(mcpw_rpc *rpc, const char *method, mw_str params, uint32_t timeout_ms,
                        mw_handler handler, int64_t *id, mcpw_error **error);
/* The same for a message of which `method`, `params` and perhaps `headers` are set. */
mcpw_status mw_rpc_call_with(mcpw_rpc *rpc, mw_message message, uint32_t timeout_ms,
                             mw_handler handler, int64_t *id, mcpw_error **error);
/* Both trust their JSON, as mw_rpc_call() does. */
mcpw_status mw_rpc_tell(mcpw_rpc *rpc, const char *method, mw_str params, mcpw_error **error);
mcpw_status mw_rpc_answer(mcpw_rpc *rpc, mw_str id, mw_str json, bool is_error, mcpw_error **error);
/* Move a request's deadline to `ms` from now, but not past the time `limit_ms`. */
void mw_rpc_extend(mcpw_rpc *rpc, int64_t id, uint32_t ms, int64_t limit_ms);
/* Answer the other side's request: `ping` succeeds, and all else is unknown. */
void mw_rpc_answer_by_default(mcpw_rpc *rpc, const char *id, const char *method);
/* Forget a request, if it is pending, without calling its handler. A late answer is ignored. */
void mw_rpc_withdraw(mcpw_rpc *rpc, int64_t id);

/* Fail with MCPW_ERR_TIMEOUT and the likely reason. `waited_ms` may be 0 for "not said". */
mcpw_status mw_rpc_fail_silent(const mcpw_rpc *rpc, const char *method, uint32_t waited_ms,
                               mcpw_error **error);

/* Shared by peer.c, which sends, and inbox.c, which receives. */
mw_request *mw_rpc_find(const mcpw_rpc *rpc, int64_t id);
/* End a request with the server's answer. */
void mw_request_answer(mw_request *request, const mcpw_reply *reply);
/* End a request with `cause`, masked and with the method in front. */
void mw_request_fail(mw_request *request, const mcpw_error *cause, mw_reply reply);
/* End the connection and all its requests. */
void mw_rpc_fail(mcpw_rpc *rpc, const mcpw_error *cause, mw_failure_kind failure_kind);
bool mw_rpc_receive(mw_receiver *receiver, char *bytes, size_t len, mw_exchange *exchange);
