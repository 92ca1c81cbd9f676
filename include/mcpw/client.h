/**
 * @file
 * An MCP client for revisions 2024-11-05 to 2026-07-28. It finds the transport and the revision
 * that a server speaks; requests made meanwhile wait for the handshake, and fail if it does.
 *
 * JSON is passed as text. What a callback receives is valid until it returns, and it may free the
 * client. A client belongs to the thread of its loop.
 */
#ifndef MCPW_CLIENT_H
#define MCPW_CLIENT_H

#include <mcpw/finding.h>
#include <mcpw/rpc.h>

MCPW_BEGIN_DECLS

/**
 * Send the user to `url`, which is http or https, and return without waiting for the page. False
 * ends the sign-in with MCPW_ERR_CALLBACK. It must not free the client.
 */
typedef bool (*mcpw_open_url_fn)(void *data, const char *url);

/** How to sign in to a remote server; see <mcpw/oauth.h>. */
typedef struct mcpw_oauth_options {
    size_t size;
    mcpw_open_url_fn open_url;
    void *data;
    /** A client that the issuer knows. Default: the entry's, the last one, or a new one. */
    const char *client_id;
    const char *client_secret;
    /** An https URL that describes the client, for an issuer that takes one as a client id. */
    const char *client_metadata_url;
    const char *scope;   /**< Separated by spaces. Default: what the server asks for. */
    uint32_t port;       /**< Of the redirect, unless `redirect_uri` has one. Default: any. */
    uint32_t timeout_ms; /**< How long the user may take. Default 300,000. */
    /** The registered one, at 127.0.0.1 or localhost. Default http://127.0.0.1:PORT/callback. */
    const char *redirect_uri;
    /** Where the issuer's metadata is. Default: where the server says. */
    const char *issuer_metadata_url;
    /** What the token is to be for (RFC 8707). Default: what the server says, if it covers it. */
    const char *resource;
    /** Accept metadata that names this issuer, although the server names another. */
    const char *accept_issuer;
    /** Use PKCE with S256 although the issuer's metadata lists no methods. */
    bool assume_pkce;
} mcpw_oauth_options;

typedef struct mcpw_client mcpw_client;

/** Which handshake to try first. The other one follows if the server refuses it. */
typedef enum mcpw_protocol {
    MCPW_PROTOCOL_LEGACY = 0, /**< `initialize`, which no known server minds. */
    MCPW_PROTOCOL_MODERN = 1  /**< `server/discover`, which ends some old servers. */
} mcpw_protocol;

typedef enum mcpw_list_kind {
    MCPW_LIST_TOOLS = 0,
    MCPW_LIST_PROMPTS = 1,
    MCPW_LIST_RESOURCES = 2,
    MCPW_LIST_RESOURCE_TEMPLATES = 3
} mcpw_list_kind;

/**
 * A notification: progress, a log message, a changed list or resource. `params` is a JSON object.
 * The `progressToken` of progress is the request's id, unless its `_meta` brought its own.
 */
typedef void (*mcpw_notification_fn)(void *data, const char *method, const char *params);

/**
 * The server asks for `elicitation/create`, `roots/list` or `sampling/createMessage`. Call
 * mcpw_client_answer(), now or later. `params` is a JSON object.
 */
typedef void (*mcpw_question_fn)(void *data, int64_t question_id, const char *method,
                                 const char *params);

/** Texts are copied. */
typedef struct mcpw_client_options {
    size_t size;
    mcpw_protocol protocol;
    uint32_t timeout_ms; /**< For the handshake, and for each request. Default 60,000. */
    /** How far progress and open questions may extend that. Default ten times `timeout_ms`. */
    uint32_t max_timeout_ms;
    /** A JSON object, such as `{"elicitation":{}}`. Only what it declares reaches `on_question`. */
    const char *capabilities;
    /** With it, calls ask for progress and the client subscribes to changes of the lists. */
    mcpw_notification_fn on_notification;
    mcpw_question_fn on_question;
    void *data;               /**< For both callbacks. */
    const char *log_level;    /**< The least level of log messages to ask for, such as "info". */
    const char *const *watch; /**< URIs of resources whose updates are wanted; ends in NULL. */
    /** Lets a refused request sign in, within its timeout. Default: only stored tokens are used. */
    const mcpw_oauth_options *oauth;
    /** A JSON object with the `name` and `version` that the server is told. Default: mcpw's. */
    const char *client_info;
} mcpw_client_options;

/** What a server said about itself. A text that it left out is NULL. */
typedef struct mcpw_server_info {
    const char *name;
    const char *version;
    const char *revision; /**< The protocol revision in use, such as "2025-11-25". */
    const char *instructions;
    size_t instructions_len;
    const char *capabilities; /**< A JSON object. */
    mcpw_transport transport; /**< The one that worked. */
} mcpw_server_info;

/** Start connecting. Never waits. */
MCPW_API mcpw_status mcpw_client_open(mcpw_client **out, mcpw_loop *loop,
                                      const mcpw_endpoint *endpoint,
                                      const mcpw_client_options *options, mcpw_error **error);

/** Disconnect, and drop pending requests without a callback. The loop goes on to end the child and
 * all that it started. */
MCPW_API void mcpw_client_free(mcpw_client *client);

/** Run the loop until the handshake has ended. Requests do not need this. */
MCPW_API mcpw_status mcpw_client_wait_ready(mcpw_client *client, mcpw_error **error);

/** The same without waiting: `on_reply` gets `{}` or the failure. `id` may be NULL. */
MCPW_API mcpw_status mcpw_client_when_ready(mcpw_client *client, mcpw_reply_fn on_reply, void *data,
                                            int64_t *id, mcpw_error **error);

/** NULL until the handshake has succeeded. */
MCPW_API const mcpw_server_info *mcpw_client_info(const mcpw_client *client);

/** Send any request, adding what the revision requires. `params` and `id` may be NULL. */
MCPW_API mcpw_status mcpw_client_send(mcpw_client *client, const char *method, const char *params,
                                      mcpw_reply_fn on_reply, void *data, int64_t *id,
                                      mcpw_error **error);

/** Send a request and run the loop until it is answered. Release `*result` with mcpw_free(). */
MCPW_API mcpw_status mcpw_client_request(mcpw_client *client, const char *method,
                                         const char *params, char **result, mcpw_error **error);

/**
 * Fetch all pages of a list. The reply is one JSON array of the items as the server wrote them,
 * and is empty if the server does not have the capability. Over HTTP in 2026-07-28, a tool with a
 * wrong `x-mcp-header` is left out, with a finding.
 */
MCPW_API mcpw_status mcpw_client_list(mcpw_client *client, mcpw_list_kind kind,
                                      mcpw_reply_fn on_reply, void *data, mcpw_error **error);

/** The same, with an `id` for mcpw_client_cancel(). */
MCPW_API mcpw_status mcpw_client_start_list(mcpw_client *client, mcpw_list_kind kind,
                                            mcpw_reply_fn on_reply, void *data, int64_t *id,
                                            mcpw_error **error);

/** The same, but run the loop until the list is complete. Release `*result` with mcpw_free(). */
MCPW_API mcpw_status mcpw_client_get_list(mcpw_client *client, mcpw_list_kind kind, char **result,
                                          mcpw_error **error);

/**
 * Call a tool and wait, like mcpw_client_request(). `arguments` is a JSON object, or NULL. A tool
 * that fails gives MCPW_OK and a result with `isError`.
 */
MCPW_API mcpw_status mcpw_client_call_tool(mcpw_client *client, const char *name,
                                           const char *arguments, char **result,
                                           mcpw_error **error);

/** Fill in a prompt and wait. `arguments` is a JSON object of strings, or NULL. */
MCPW_API mcpw_status mcpw_client_get_prompt(mcpw_client *client, const char *name,
                                            const char *arguments, char **result,
                                            mcpw_error **error);

/** Read a resource and wait. */
MCPW_API mcpw_status mcpw_client_read_resource(mcpw_client *client, const char *uri, char **result,
                                               mcpw_error **error);

/**
 * Give up the request `id`, and tell the server. Its callback gets
 * MCPW_ERR_CANCELLED, from the loop. Returns false if the request has already ended.
 */
MCPW_API bool mcpw_client_cancel(mcpw_client *client, int64_t id);

/**
 * Answer a question with its result, or refuse it with a JSON-RPC error object. Fails with
 * MCPW_ERR_NOT_FOUND if it was answered or withdrawn, or its call has ended.
 */
MCPW_API mcpw_status mcpw_client_answer(mcpw_client *client, int64_t question_id, const char *json,
                                        bool is_error, mcpw_error **error);

/** The end of what the server wrote to stderr, with secrets masked. Valid until the next call. */
MCPW_API const char *mcpw_client_stderr(mcpw_client *client);

/** Misbehaviour that was tolerated, such as logs on stdout: one per rule. NULL past the end. */
MCPW_API const mcpw_finding *mcpw_client_finding_at(const mcpw_client *client, size_t index);

MCPW_END_DECLS

#endif
