/**
 * @file
 * A proxy that offers the tools of a config's servers at a smaller cost. It is a server:
 *
 *     mcpw_proxy_new(&proxy, loop, config, &options, &error);
 *     mcpw_server_run(mcpw_proxy_server(proxy), &error);
 *
 * A proxy belongs to the thread of its loop.
 */
#ifndef MCPW_PROXY_H
#define MCPW_PROXY_H

#include <mcpw/client.h>
#include <mcpw/config.h>
#include <mcpw/policy.h>
#include <mcpw/server.h>
#include <mcpw/tokenizer.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_proxy mcpw_proxy;

/** A line of a server's stderr, or our own word about a server. Secrets are masked. */
typedef void (*mcpw_log_fn)(void *data, const char *line);

/** What is given here overrides the policy. All pointers must outlive the proxy. */
typedef struct mcpw_proxy_options {
    size_t size;
    const mcpw_policy *policy;
    const mcpw_tokenizer *tokenizer; /**< Default: cl100k_base. */
    const char *command;             /**< How an agent's shell runs mcpw. Default "mcpw". */
    mcpw_log_fn on_log;
    void *data;
    int64_t list_budget;   /**< Tokens. Default 1,000; see MCPW_BUDGET_ZERO. */
    int64_t result_budget; /**< In tokens. MCPW_BUDGET_ZERO sets no limit. */
    mcpw_mode mode;
    uint32_t timeout_ms; /**< For a server's start, and its lists. Default 120,000. */
    mcpw_protocol protocol;
    /**
     * Unless 0, only tools whose `readOnlyHint` is true are allowed, whatever the policy says. It
     * is too wide for the struct's padding, so an older library refuses it and does not overlook
     * it.
     */
    int64_t read_only;
} mcpw_proxy_options;

/**
 * Starts no server. `config` must outlive the proxy, and must not come from discovery, which would
 * find the proxy's own entry. An entry that is not ready is logged and left out.
 */
MCPW_API mcpw_status mcpw_proxy_new(mcpw_proxy **out, mcpw_loop *loop, const mcpw_config *config,
                                    const mcpw_proxy_options *options, mcpw_error **error);
/** The loop goes on to end the servers that still run, in bounded time. Not for a callback. */
MCPW_API void mcpw_proxy_free(mcpw_proxy *proxy);

/**
 * Pass a signal that the host has caught on to the servers. The proxy's server is done when they
 * have ended, as it is after the client has left; mcpw_context_cancel() cuts either wait short.
 * Safe in a signal handler and from any thread.
 */
MCPW_API void mcpw_proxy_signal(mcpw_proxy *proxy, int number);

/** For mcpw_server_run(), or mcpw_server_start() and a loop of your own. It stays the proxy's. */
MCPW_API mcpw_server *mcpw_proxy_server(mcpw_proxy *proxy);

/** The agent skill, as the text of a SKILL.md. */
MCPW_API const char *mcpw_skill_text(void);

/**
 * Write the skill to `folder`/mcpw/SKILL.md or, with NULL, below ~/.agents and ~/.claude.
 * `*paths` gets a line for each file; release it with mcpw_free(). A file that differs is backed
 * up.
 */
MCPW_API mcpw_status mcpw_skill_install(char **paths, const mcpw_context *ctx, const char *folder,
                                        mcpw_error **error);

MCPW_END_DECLS

#endif
