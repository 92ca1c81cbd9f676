/**
 * @file
 * Status codes, errors, and the conventions of every other header.
 *
 * Ownership: what arrives through an `out` parameter is yours, and is NULL after a failure. A
 * returned `const` pointer lives as long as the object it came from. Inputs are copied unless a
 * function says otherwise. Each `_free` accepts NULL.
 *
 * Errors: a function that can fail returns a status and takes a last parameter `error`, which may
 * be NULL, or else points to a NULL pointer. That is set only on failure; release it with
 * mcpw_error_free().
 *
 * Options: a struct of options starts with `size`, which you set to its `sizeof`. Zero means the
 * default in every other field, and a NULL pointer to options means all defaults.
 *
 * Records: structs that the library hands out may gain fields at their end, so use them only
 * through the pointer that you were given.
 *
 * Threads: a context, and all that was made from it, belongs to one thread at a time. Separate
 * contexts share nothing. The functions in this header may be called from any thread.
 */
#ifndef MCPW_CORE_H
#define MCPW_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A function of a DLL can be called without dllimport, so these headers suit both libraries. */
#if defined(_WIN32) && defined(MCPW_BUILDING_LIBRARY)
#define MCPW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MCPW_API __attribute__((visibility("default")))
#else
#define MCPW_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define MCPW_BEGIN_DECLS extern "C" {
#define MCPW_END_DECLS }
#else
#define MCPW_BEGIN_DECLS
#define MCPW_END_DECLS
#endif
/* clang-format on */

MCPW_BEGIN_DECLS

typedef enum mcpw_status {
    MCPW_OK = 0,
    MCPW_ERR_MEMORY = 1,       /**< An allocation failed. */
    MCPW_ERR_ARGUMENT = 2,     /**< The caller passed something that cannot work. */
    MCPW_ERR_NOT_FOUND = 3,    /**< No such file, command, server or tool. */
    MCPW_ERR_IO = 4,           /**< The operating system refused. */
    MCPW_ERR_SYNTAX = 5,       /**< Input is not in the format that it should have. */
    MCPW_ERR_LIMIT = 6,        /**< Input is past a stated limit. */
    MCPW_ERR_TIMEOUT = 7,      /**< A deadline passed. */
    MCPW_ERR_CANCELLED = 8,    /**< The context or the request was cancelled. */
    MCPW_ERR_CONNECTION = 9,   /**< A server could not be reached, or went away. */
    MCPW_ERR_PROTOCOL = 10,    /**< A server broke the protocol. */
    MCPW_ERR_REMOTE = 11,      /**< A server answered with a JSON-RPC error. */
    MCPW_ERR_AUTH = 12,        /**< A server wants the user to sign in. */
    MCPW_ERR_UNTRUSTED = 13,   /**< The user has not agreed to a project's entry. */
    MCPW_ERR_CALLBACK = 14,    /**< One of the caller's own functions failed. */
    MCPW_ERR_UNSUPPORTED = 15, /**< The request is valid, but this library cannot do it. */
    MCPW_ERR_INCOMPLETE = 16   /**< No verdict is possible, because a server was not weighed. */
} mcpw_status;

/** Why a call failed. Its texts are for people, and hold no secrets. */
typedef struct mcpw_error {
    mcpw_status status;
    const char *message; /**< The cause. */
    const char *hint;    /**< What to do next, or NULL. */
} mcpw_error;

MCPW_API void mcpw_error_free(mcpw_error *error);

/** Release a string or an array that arrived through an `out` parameter. */
MCPW_API void mcpw_free(void *memory);

/** The version of the library that is loaded, such as "0.1.0". */
MCPW_API const char *mcpw_version(void);

/** The one of `candidates`, which end in NULL, that `word` is likely a typo of; or NULL. */
MCPW_API const char *mcpw_suggest(const char *word, const char *const *candidates);

MCPW_END_DECLS

#endif
