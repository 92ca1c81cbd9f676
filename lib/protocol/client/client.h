/* What the rest of the library may ask of a client, beyond <mcpw/client.h>. */
#pragma once

#include "core/doc/node.h"
#include "protocol/rpc/definer.h"
#include "protocol/rpc/reply.h"

#include <mcpw/client.h>

MW_DEFINE_AUTO(mcpw_client, mcpw_client_free)

/* Takes `transport`, also on failure. `endpoint` only names the secrets, and may be NULL. */
mcpw_status mw_client_open_on(mcpw_client **out, mcpw_loop *loop, mw_transport *transport,
                              const mcpw_endpoint *endpoint, const mcpw_client_options *options,
                              mcpw_error **error);

/* For a command or a URL. `endpoint` has today's size. */
mcpw_status mw_client_open_server(mcpw_client **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                                  const mcpw_client_options *options, mcpw_error **error);
/* Make calls ask for progress even without a callback, because progress extends a deadline. */
void mw_client_want_progress(mcpw_client *client);

/* A request. Its `params` are trusted to be a JSON object, or are empty. */
typedef struct mw_call {
    const char *method; /* NULL sends nothing, and only waits for the handshake */
    mw_str params;
    /* Unless the server declares this capability, fail with MCPW_ERR_UNSUPPORTED. May be NULL. */
    const char *capability;
    mw_handler handler;
    /* The request is forwarded for another client, which handles progress and deadlines itself. */
    bool is_relayed;
    uint32_t timeout_ms; /* of a relayed call; 0 sets none */
    /* JSON that a modern server gets in place of the client's capabilities. May be NULL. */
    const char *declared;
    /* If the server has forgotten the session, fail rather than repeat the request in a new one. */
    bool is_bound_to_session;
    int64_t id; /* of an ended call that this one continues; 0 takes a new one */
} mw_call;

/* False only once the handshake has shown that the server lacks `capability`. */
bool mw_client_server_has(const mcpw_client *client, const char *capability);
/* The result of `initialize` or `server/discover`; empty until the handshake has succeeded. */
mw_str mw_client_handshake_result(const mcpw_client *client);
/* `id` may be NULL. */
mcpw_status mw_client_call(mcpw_client *client, const mw_call *call, int64_t *id,
                           mcpw_error **error);

enum {
    MW_LIST_KINDS = MCPW_LIST_RESOURCE_TEMPLATES + 1,
};

/* What the protocol calls one kind of list. */
typedef struct mw_list_kind {
    const char *method;
    const char *capability;
    const char *member;   /* of the result */
    const char *identity; /* the member that tells items apart */
    bool may_be_missing;  /* whether frameworks declare the capability and then lack the method */
} mw_list_kind;

extern const mw_list_kind mw_list_kinds[MW_LIST_KINDS];

/* List tools even if the server declares none, as some clients do. Then an error means none. */
mcpw_status mw_client_list_any_tools(mcpw_client *client, mcpw_reply_fn on_reply, void *data,
                                     mcpw_error **error);
/*
 * If the server has a definer, have it list outlines from now on, and return the definer, which the
 * caller must release. Otherwise return NULL.
 */
mw_definer *mw_client_take_definer(mcpw_client *client);
/* For the handler of a whole list: the least `ttlMs` of its pages, or -1 if there is none. */
int64_t mw_client_list_ttl(const mcpw_client *client);
/* The same for the result that holds one page. */
int64_t mw_client_page_ttl(const mcpw_client *client, const mw_node *result);

/* Like mcpw_client_cancel(), but the handler is dropped at once. */
void mw_client_abandon(mcpw_client *client, int64_t id);
/* The id of the call that a question belongs to; 0 if the server does not say. */
int64_t mw_client_question_call(mcpw_client *client, int64_t question_id);

/* Send a notification, unless the handshake is under way or the revision is a modern one. */
void mw_client_notify(mcpw_client *client, const char *method, mw_str params);
/* Change the options `watch` and `log_level`. */
mcpw_status mw_client_watch(mcpw_client *client, const char *const *uris, mcpw_error **error);
mcpw_status mw_client_set_log_level(mcpw_client *client, const char *level, mcpw_error **error);

/* Why the connection has failed, or NULL if it works. */
const mcpw_error *mw_client_failure(const mcpw_client *client);
/* `on_end` gets the options' `data` if the connection fails after the handshake. */
void mw_client_on_end(mcpw_client *client, void (*on_end)(void *data));
/* Changes when the server has forgotten us, and a new session has begun. */
unsigned mw_client_session(const mcpw_client *client);

/*
 * For a caller whose own deadline has passed: fail with what the client is waiting for, and a
 * hint. That is MCPW_ERR_TIMEOUT, unless an earlier handshake failed in a way that says more.
 */
mcpw_status mw_client_fail_timeout(mcpw_client *client, mcpw_error **error);

/* Whether the server is using or waiting for a CPU. Reads all of /proc, so ask sparingly. */
mw_activity mw_client_activity(mcpw_client *client);

mcpw_rpc *mw_client_peer(const mcpw_client *client);
/* The findings and the secrets of the connection. */
mw_journal *mw_client_journal(const mcpw_client *client);
