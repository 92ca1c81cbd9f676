/* What the files of a session share. */
#pragma once

#include "clients/config/config.h"
#include "core/base/error.h"
#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "gateway/connect/behind_proxy.h"
#include "gateway/proxy/internal.h"
#include "gateway/proxy/session/budget.h"
#include "protocol/client/revision.h"
#include "protocol/rpc/envelope.h"
#include "text/result/excerpt.h"

static inline mw_server_view *mw_view_of(const mw_session *session, const mw_upstream *upstream)
{
    return &session->conversation->views[upstream - upstream->pool->servers.items];
}

static inline bool mw_request_is(const mcpw_request *request, const char *method)
{
    return mw_equal(mcpw_request_method(request), method);
}

/* session.c */
/* Clean up and free the shell's session `data`. */
void mw_session_free(void *data);
/* Handle a request that waits no longer. */
void mw_session_dispatch(mw_session *self, mcpw_request *request);
/* The tool of ours that the request calls, or NULL. */
const mw_own_tool *mw_session_own_tool(const mw_session *self, const mcpw_request *request);
/* Answer a call with a failed result, so that the model reads it, and all else with an error. */
void mw_request_fail_with(mcpw_request *request, const mcpw_error *cause);

/* handshake.c */
/* The server's `intercept` hook. It holds the request until the servers have had their say. */
void mw_handshake_receive(void *data, mcpw_request *request);
void mw_handshake_review(mw_session *self);
void mw_handshake_note_question(mw_session *self);

/* describe.c */
/* Set what the session's handshake says, from what the servers have said. */
mcpw_status mw_session_describe(mw_session *self, mcpw_error **error);
/* Why none of the session's servers is of use, or NULL if one may be. */
const mcpw_error *mw_session_failure(const mw_session *self);

/* relay.c */

typedef struct mw_relay mw_relay;
typedef void (*mw_relay_fn)(mw_relay *relay, const mcpw_reply *reply);

/* A client's request that servers are to answer. It lives in the arena of that request. */
struct mw_relay {
    mw_forward forward;
    mw_session *session;
    mcpw_request *request;
    int64_t number;     /* its progress token */
    bool can_ask;       /* a server's questions may go to the client through this request */
    const char *method; /* that was last sent */
    mw_relay_fn then;
    /* If set, a request whose MCP session has expired is not sent again. This is called instead. */
    mw_relay_fn on_expiry;
};

/* A relay at the start of `size` zeroed bytes. On failure the request is answered. */
void *mw_relay_new(mw_session *session, mcpw_request *request, size_t size);
/*
 * Send a request, and call `then` with its end, perhaps at once. A NULL `method` only waits until
 * the server is ready. The texts must live as long as the request.
 */
void mw_relay_send(mw_relay *relay, mw_upstream *upstream, const char *method, mw_str params,
                   mw_relay_fn then);
/* The request's params with each of `keys` set to its JSON in `values`, or removed for NULL. */
mw_str mw_relay_params(const mw_relay *relay, const char *const *keys, const mw_str *values);
/* Answer the request with the server's answer, or with why there is none. */
void mw_relay_finish(mw_relay *relay, const mcpw_reply *reply);

static inline bool mw_relay_has_roots(const mw_relay *relay)
{
    return relay->can_ask || relay->session->proxy->primary.roots.len > 0;
}

/* calls.c */

/* A call of a server's tool, however it reached us. Its texts live as long as the request. */
typedef struct mw_tool_call {
    const char *name;
    const mw_listed_server *server; /* if it is known; `name` is then the tool's own */
    mw_str arguments;               /* `ptr` is NULL without any */
    bool is_direct; /* it came as a plain tools/call, so the client has applied its permissions */
    bool must_be_read_only;
    bool is_whole;           /* its result is not to be trimmed */
    int64_t budget;          /* as in public options */
    bool has_default_budget; /* mw_session_call_tool() sets this */
} mw_tool_call;

void mw_session_call_tool(mw_session *session, mcpw_request *request, const mw_tool_call *call);
/* NULL if there is no such tool. */
const mw_route *mw_tool_call_route(const mw_listing *listing, const mw_tool_call *call);

/* own_calls.c */
void mw_session_call_own_tool(mw_session *session, mcpw_request *request, const mw_own_tool *tool);

/* reads.c */

/* Reply to `request` with a part of the ref at `path`, now or later. */
void mw_reads_answer(mcpw_proxy *proxy, mcpw_request *request, const char *path,
                     const mw_ref_query *query);

/* results.c */

/* How the result of a call is to be trimmed. */
typedef struct mw_result_limits {
    int64_t budget; /* 0 sets no limit */
    const char *const *keep;
    mw_str output_schema;
    mw_marks marks;
    bool is_for_shell;
    bool is_default; /* Nobody has given `budget`, so it only says which results are large. */
    bool names_file;
    const char *tool;       /* by its server's name for it */
    const char *postscript; /* a text to add to the result, or NULL */
} mw_result_limits;

typedef enum mw_answer_kind {
    MW_ANSWER_RESULT,
    MW_ANSWER_ERROR,
    MW_ANSWER_TASK, /* the status of a task, which may hold a result */
} mw_answer_kind;

/* Trim a server's answer, add any note, and answer the relay's request, now or later. */
void mw_results_send(mw_relay *relay, const mw_result_limits *limits, mw_answer_kind kind,
                     mw_str json);
/* Where a notification must wait so as not to overtake a result of its server, or NULL. */
mw_buf *mw_results_queue_behind(mcpw_proxy *proxy, const mw_upstream *upstream);

/* recent.c */
/* The JSON of the tool's last large result, or an empty string. It lasts until one is added. */
mw_str mw_recent_result_of(mw_conversation *self, const mw_upstream *upstream, const char *tool);
void mw_recent_results_add(mw_conversation *self, const mw_upstream *upstream, const char *tool,
                           mw_str json);
void mw_recent_results_cleanup(mw_conversation *self);

/* changes.c */
/* The client is being sent the present definition. */
void mw_changes_note_shown(mw_session *session, const mw_upstream *upstream, mcpw_list_kind kind,
                           const char *name);
/* If the request was made from an older definition, answer with the new one and return true. */
bool mw_changes_refuse_call(mw_relay *relay, const mw_route *route, mw_str arguments);
bool mw_changes_refuse_prompt(mw_relay *relay, mw_upstream *upstream, mw_str params);

/* briefing.c */
/* A call of a tool has come, or is being answered. */
void mw_briefing_note_call(mw_conversation *self);
void mw_briefing_note_answer(mw_conversation *self);
/* The call is being refused with the tool's changed definition. */
void mw_briefing_note_change(mw_relay *relay, const mw_route *route, mw_str arguments);
/* If the call may not run yet, answer with the whole definition and return true. */
bool mw_briefing_refuse_call(mw_relay *relay, const mw_route *route, mw_str arguments);
/* What to add to the JSON with which a call of a shortened tool has failed, or NULL. */
const char *mw_briefing_explain_failure(mw_relay *relay, const mw_route *route, mw_str failure);

/* tasks.c */
/* If `result` says that the call has become a task, answer the request and return true. */
bool mw_tasks_take_start(mw_relay *relay, const mw_result_limits *limits, mw_str result);
/* Handle a request whose method begins with "tasks/". */
void mw_tasks_request(mw_session *session, mcpw_request *request);
/* A server's result or params, with its tasks under the ids that the client knows. */
mw_str mw_tasks_rename(mw_session *session, mw_upstream *upstream, mw_arena *arena, mw_str json);
void mw_tasks_report_progress(mw_session *session, int64_t number, const mw_node *params);
/* Write the capabilities without the tasks extension, or nothing if they lack it anyway. */
void mw_tasks_undeclare(mw_buf *out, mw_str capabilities);

/* notifications.c */
/* Send the client the notifications that wait in `queue`, and empty it. */
void mw_notifications_flush(mw_session *session, mw_buf *queue);

/* questions.c */
/* Get a modern client's roots through `request`, for calls that will come from its shell. */
void mw_session_fetch_roots(mw_session *session, mcpw_request *request,
                            void (*then)(mw_session *session, mcpw_request *request));

/* guide.c */
void mw_guide_search(mw_buf *out, mw_session *session, const char *query);
void mw_guide_define(mw_buf *out, mw_session *session, const mw_route *route);
void mw_guide_introduce(mw_buf *out, mw_session *session, const mw_listed_server *server);
/* `server` may be NULL. */
void mw_guide_suggest(mw_buf *out, const mw_listing *listing, const mw_listed_server *server,
                      const char *name);

/* resources.c */
/* Handle a request about prompts or resources, or one that we do not know. */
void mw_resources_request(mw_session *session, mcpw_request *request);
/* The server's `on_watch` hook. */
void mw_resources_watch(void *data);

/* socket.c */
/* Open the socket unless it is open, and answer with how to use it. */
void mw_shell_socket_explain(mw_session *session, mcpw_request *request);
