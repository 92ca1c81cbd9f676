/**
 * @file
 * An MCP server for clients of revisions 2024-11-05 to 2026-07-28. Add tools, then run it:
 *
 *     mcpw_server_new(&server, loop, &options, &error);
 *     mcpw_server_add_tool(server, &tool, &error);
 *     mcpw_server_run(server, &error);
 *
 * A server has one client. JSON is passed as text. Both belong to the thread of their loop.
 */
#ifndef MCPW_SERVER_H
#define MCPW_SERVER_H

#include <mcpw/rpc.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_server mcpw_server;

/** What the client has asked for. It is yours until you answer it, now or later, exactly once. */
typedef struct mcpw_request mcpw_request;

typedef void (*mcpw_request_fn)(void *data, mcpw_request *request);

/** Whether a tool is listed. A hidden tool can still be called. */
typedef enum mcpw_visibility {
    MCPW_VISIBILITY_UNKNOWN = 0, /**< There is no telling, so it is shown. */
    MCPW_VISIBILITY_SHOWN = 1,
    MCPW_VISIBILITY_HIDDEN = 2
} mcpw_visibility;

/** Must not change the server. */
typedef mcpw_visibility (*mcpw_visibility_fn)(void *data);

/** Texts are copied. */
typedef struct mcpw_tool_spec {
    size_t size;
    const char *name;
    const char *description;
    const char *input_schema;   /**< JSON. Default: no arguments. Arguments are not validated. */
    const char *output_schema;  /**< JSON, or NULL. */
    const char *annotations;    /**< JSON such as `{"readOnlyHint":true}`, or NULL. */
    const char *definition;     /**< The whole tool as JSON, in place of the four above. */
    const char *const *aliases; /**< Other names that it answers to, never listed; ends in NULL. */
    mcpw_request_fn on_call;
    /** Asked at each list, after each call, and by mcpw_server_refresh(). Default: shown. */
    mcpw_visibility_fn visibility;
    void *data; /**< For both callbacks. */
} mcpw_tool_spec;

/** Texts are copied. */
typedef struct mcpw_server_options {
    size_t size;
    const char *name;    /**< Default "mcpw". */
    const char *version; /**< Default: that of the library. */
    const char *instructions;
    /** A JSON object such as `{"prompts":{}}`. Tools are always declared. */
    const char *capabilities;
    /** Gets the methods that the server does not know itself. Default: they fail with -32601. */
    mcpw_request_fn on_request;
    /** Gets the client's notifications, with a NULL `id`. */
    mcpw_message_fn on_notification;
    void *data; /**< For both callbacks. */
} mcpw_server_options;

MCPW_API mcpw_status mcpw_server_new(mcpw_server **out, mcpw_loop *loop,
                                     const mcpw_server_options *options, mcpw_error **error);
/** Cancels the open requests. Not for use in a callback. */
MCPW_API void mcpw_server_free(mcpw_server *server);

/** Tools are listed in the order of adding. A name that is taken is MCPW_ERR_ARGUMENT. */
MCPW_API mcpw_status mcpw_server_add_tool(mcpw_server *server, const mcpw_tool_spec *tool,
                                          mcpw_error **error);
/** False if there is no such tool. */
MCPW_API bool mcpw_server_remove_tool(mcpw_server *server, const char *name);
/** Ask each tool for its visibility again. Whenever the list has changed, the client is told. */
MCPW_API void mcpw_server_refresh(mcpw_server *server);

/** Send a notification, if the client's revision and subscriptions allow it. */
MCPW_API mcpw_status mcpw_server_notify(mcpw_server *server, const char *method, const char *params,
                                        mcpw_error **error);

/** Serve over two descriptors, which stay yours, for as long as the loop runs. Never waits. */
MCPW_API mcpw_status mcpw_server_start(mcpw_server *server, int input, int output,
                                       mcpw_error **error);
/** The same over a transport of your own; see <mcpw/transport.h>. */
MCPW_API mcpw_status mcpw_server_start_channel(mcpw_server *server, mcpw_channel *channel,
                                               mcpw_error **error);
/** True once the client has left. */
MCPW_API bool mcpw_server_is_done(const mcpw_server *server);
/** Run the loop until the client leaves; on standard input and output, unless already started. */
MCPW_API mcpw_status mcpw_server_run(mcpw_server *server, mcpw_error **error);

MCPW_API const char *mcpw_request_method(const mcpw_request *request);
/** A JSON object. */
MCPW_API const char *mcpw_request_params(const mcpw_request *request);
/** The arguments of a call, as the JSON object that the client wrote. */
MCPW_API const char *mcpw_request_arguments(mcpw_request *request);
/** One argument: the text of a string, the JSON of any other value, or NULL without one. */
MCPW_API const char *mcpw_request_argument(mcpw_request *request, const char *name);

/**
 * Answer with a result, or with a JSON-RPC error object. If `json` is no object, that is
 * MCPW_ERR_ARGUMENT, and the client gets an error. Either way the request has ended.
 */
MCPW_API mcpw_status mcpw_request_reply(mcpw_request *request, const char *json, bool is_error,
                                        mcpw_error **error);
/** Answer a call with one text, which says why if the tool has `failed`. */
MCPW_API void mcpw_request_reply_text(mcpw_request *request, const char *text, bool failed);

/** Report progress, if the client wants that. `total` may be 0, and `message` NULL. */
MCPW_API void mcpw_request_progress(mcpw_request *request, double done, double total,
                                    const char *message);

/**
 * Have `on_cancel` called if the client gives up or leaves; the request has then ended, and takes
 * no answer. Without this, a cancelled request still waits for its answer, which is dropped.
 */
MCPW_API void mcpw_request_on_cancel(mcpw_request *request, mcpw_request_fn on_cancel, void *data);

/**
 * Ask the client for `elicitation/create`, `roots/list` or `sampling/createMessage`, in the manner
 * of its revision. MCPW_ERR_UNSUPPORTED if it has not declared that. If the request ends first,
 * `on_reply` is not called.
 */
MCPW_API mcpw_status mcpw_request_ask(mcpw_request *request, const char *method, const char *params,
                                      mcpw_reply_fn on_reply, void *data, mcpw_error **error);

MCPW_END_DECLS

#endif
