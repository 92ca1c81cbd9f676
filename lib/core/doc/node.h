/*
 * The tree that the JSON and TOML readers both make. Each node keeps the bytes that it was read
 * from, so a value can be located, forwarded or replaced without being written again.
 *
 * Every accessor takes NULL and any kind of node, so that look-ups chain without checks.
 */
#pragma once

#include "core/base/arena.h"

/* Deeper nesting is refused, which also bounds the stack of all that walks a tree. */
#define MW_MAX_DEPTH 512

typedef enum mw_kind {
    MW_NULL,
    MW_BOOL,
    MW_NUMBER,
    MW_STRING,
    MW_ARRAY,
    MW_OBJECT,
    MW_DATETIME, /* TOML only */
} mw_kind;

typedef struct mw_node {
    mw_kind kind;
    uint32_t count; /* of children */
    mw_str raw;     /* the value in the source; for a TOML table, its header or key */
    /* Scalars: the decoded string; "true" or "false"; a number in decimal. Ends in NUL. */
    mw_str text;
    mw_str key;     /* members of an object: decoded, and ending in NUL */
    mw_str raw_key; /* the key in the source, with its quotes */
    struct mw_node *first;
    struct mw_node *next;
} mw_node;

/* Why text does not parse. */
typedef struct mw_syntax_error {
    const char *rule; /* the finding's identifier: "syntax" unless the real cause is known */
    const char *message;
    const char *hint; /* or NULL */
    mw_str at;
} mw_syntax_error;

/* A key that a JSON object has twice. The tree holds the later value, in the earlier position. */
typedef struct mw_duplicate {
    const mw_node *object;
    mw_str key;
    mw_str earlier; /* the two raw keys */
    mw_str later;
} mw_duplicate;

/* Borrows the text that it was read from. */
typedef struct mw_doc {
    mw_node *root;         /* NULL after a failure */
    mw_syntax_error error; /* after MCPW_ERR_SYNTAX or MCPW_ERR_LIMIT */
    mw_list(mw_duplicate) duplicates;
    /* What was read although a strict JSON parser would refuse it. */
    bool has_bom;
    mw_list(mw_str) comments;
    mw_list(mw_str) trailing_commas;
} mw_doc;

static inline bool mw_is(const mw_node *node, mw_kind kind)
{
    return node && node->kind == kind;
}

#define mw_each_child(child, node) \
    for (const mw_node *child = mw_first(node); (child); (child) = (child)->next)

static inline const mw_node *mw_first(const mw_node *node)
{
    return node ? node->first : NULL;
}

/* The bytes of a value; `ptr` is NULL without one. */
static inline mw_str mw_raw(const mw_node *node)
{
    return node ? node->raw : (mw_str){0};
}

/* The member of an object, or NULL. */
const mw_node *mw_get(const mw_node *object, const char *key);
const mw_node *mw_get_str(const mw_node *object, mw_str key);
/* Follow keys that dots separate: "mcp.servers". */
const mw_node *mw_get_path(const mw_node *object, const char *path);

/* Whether an item of `array` is the string `wanted`. */
bool mw_has_string(const mw_node *array, mw_str wanted);

/* NULL unless the node is a string. */
const char *mw_string(const mw_node *node);
/* Empty unless the node is a string. */
mw_str mw_string_bytes(const mw_node *node);
bool mw_is_true(const mw_node *node);
bool mw_is_false(const mw_node *node);
/* False, leaving `value` alone, unless the node is a number; or a whole one that fits. */
bool mw_number(const mw_node *node, double *value);
bool mw_integer(const mw_node *node, int64_t *value);

/* For messages: "a string", "an array". */
const char *mw_kind_name(const mw_node *node);
