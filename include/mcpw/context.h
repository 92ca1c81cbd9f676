/**
 * @file
 * The machine as the library sees it: environment, working folder, platform and limits.
 *
 * The home and XDG folders follow from the environment. `MCPW_SYSTEM_ROOT` in it is put in front
 * of system-wide paths such as /etc/codex, so that a test can fake a whole machine.
 *
 * A context must outlive everything made from it, and belongs to one thread at a time; only
 * mcpw_context_cancel() may be called from anywhere.
 */
#ifndef MCPW_CONTEXT_H
#define MCPW_CONTEXT_H

#include <mcpw/core.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_context mcpw_context;

/** Whose conventions to follow when finding and judging client configs. */
typedef enum mcpw_platform {
    MCPW_PLATFORM_NATIVE = 0,
    MCPW_PLATFORM_LINUX = 1,
    MCPW_PLATFORM_MACOS = 2,
    MCPW_PLATFORM_WINDOWS = 3
} mcpw_platform;

typedef enum mcpw_log_level {
    MCPW_LOG_NOTICE = -1, /**< The user must see it, such as where a credential is first sent. */
    MCPW_LOG_DEFAULT = 0, /**< In the options, the same as MCPW_LOG_INFO. */
    MCPW_LOG_ERROR = 1,   /**< A connection has failed. */
    MCPW_LOG_WARNING = 2, /**< A request has failed. */
    MCPW_LOG_INFO = 3,    /**< A connection is being opened. */
    MCPW_LOG_DEBUG = 4    /**< Each request and its answer, without their contents. */
} mcpw_log_level;

/** Gets one line with its secrets masked, on the context's thread. It must not call the library. */
typedef void (*mcpw_context_log_fn)(void *data, mcpw_log_level level, const char *message);

typedef struct mcpw_context_options {
    size_t size;
    /** "NAME=value" strings ending in NULL. Default: those of the process. */
    const char *const *environment;
    /** Where discovery starts and relative paths resolve. Default: the working folder. */
    const char *directory;
    mcpw_platform platform;
    uint32_t max_list_pages;    /**< Pages of one list. Default 1,000. */
    uint64_t max_file_bytes;    /**< A file that is read whole. Default 256 MiB. */
    uint64_t max_message_bytes; /**< One message from a server, or one list. Default 128 MiB. */
    mcpw_context_log_fn on_log; /**< Default: nothing is logged. */
    void *log_data;
    mcpw_log_level log_level; /**< The most detailed level that is wanted. */
} mcpw_context_options;

MCPW_API mcpw_status mcpw_context_new(mcpw_context **out, const mcpw_context_options *options,
                                      mcpw_error **error);
MCPW_API void mcpw_context_free(mcpw_context *ctx);

/**
 * Make all work on this context, running or future, end its child processes and fail with
 * MCPW_ERR_CANCELLED. Safe in a signal handler and from any thread.
 */
MCPW_API void mcpw_context_cancel(mcpw_context *ctx);

/**
 * Remove what is past its age or size from the caches, refs among them. A proxy does so by itself,
 * and the command after its work.
 */
MCPW_API void mcpw_caches_prune(const mcpw_context *ctx);

MCPW_END_DECLS

#endif
