/**
 * @file
 * How to reach one server. A config yields endpoints, and a client connects to them.
 *
 * An endpoint is plain data that its maker owns; functions that take one copy what they need. It
 * holds values after expansion, secrets included, so do not print it.
 */
#ifndef MCPW_ENDPOINT_H
#define MCPW_ENDPOINT_H

#include <mcpw/core.h>

MCPW_BEGIN_DECLS

typedef enum mcpw_transport {
    MCPW_TRANSPORT_AUTO = 0, /**< stdio for a command; for a URL, HTTP and then SSE. */
    MCPW_TRANSPORT_STDIO = 1,
    MCPW_TRANSPORT_HTTP = 2, /**< Streamable HTTP only. */
    MCPW_TRANSPORT_SSE = 3   /**< The HTTP+SSE transport of revision 2024-11-05. */
} mcpw_transport;

typedef struct mcpw_channel mcpw_channel;

/**
 * Set one of `argv`, `url`, `tools_file`, `manifest`, `openapi`, `proxy` and `channel`. Arrays end
 * in NULL.
 */
typedef struct mcpw_endpoint {
    size_t size;
    const char *const *argv; /**< The command is looked up in the PATH of `environment`. */
    /**
     * The child's whole environment, as "NAME=value". Default: that of the context. For a `url`,
     * its variables for proxies and certificates win over the context's.
     */
    const char *const *environment;
    const char *directory; /**< Where the child starts. Default: that of the context. */
    const char *url;
    /**
     * "Name: value", sent only to the origin of `url`. With `openapi` they go to the origin of the
     * base URL, and one that is named after a security scheme goes where that scheme says.
     */
    const char *const *headers;
    const char *tools_file; /**< A saved `tools/list` result that stands in for a server. */
    /** Values to mask in error texts, besides those that look secret by name or shape. */
    const char *const *secrets;
    mcpw_transport transport;
    /** A file of REST operations. Its variables come from `environment`. */
    const char *manifest;
    const char *proxy; /**< "ID/SERVER": a server behind a running proxy. */
    /** See <mcpw/transport.h>. Only mcpw_client_open() and mcpw_rpc_open() take a channel. */
    mcpw_channel *channel;
    const char *openapi;  /**< An OpenAPI or Swagger document, in JSON or YAML. */
    const char *base_url; /**< With `openapi`, the API's address. Default: the document's. */
} mcpw_endpoint;

MCPW_END_DECLS

#endif
