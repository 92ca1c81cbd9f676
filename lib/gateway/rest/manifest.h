/* An operation manifest, read and checked. docs/manifests.md describes the format. */
#pragma once

#include "core/doc/node.h"
#include "core/findings/findings.h"
#include "core/os/context.h"

typedef struct mw_method {
    const char *name;
    bool is_safe;
    bool is_idempotent;
    bool has_body; /* an empty one, if no parameter is in it */
} mw_method;

typedef enum mw_param_place {
    MW_IN_PATH,
    MW_IN_QUERY,
    MW_IN_HEADER,
    MW_IN_BODY,
    MW_IN_NOTHING, /* the checksum of a download */
} mw_param_place;

typedef struct mw_param {
    const char *name;
    const char *wire_name;
    mw_param_place place;
    bool is_required;
    const mw_node *node;
} mw_param;

typedef struct mw_operation {
    const char *name;
    const mw_method *method;
    bool only_reads;
    mw_list(mw_param) params;
    const mw_node *node;
    const mw_node *download;   /* its settings, or NULL */
    const mw_node *pagination; /* likewise */
} mw_operation;

typedef struct mw_manifest {
    const mw_node *root;
    mw_list(mw_operation) operations;
} mw_manifest;

/* Add a finding for each mistake, in the order of the file. Fails only if it cannot be read. */
mcpw_status mw_manifest_findings(mw_findings *out, mw_arena *arena, const mcpw_context *ctx,
                                 const char *path, mcpw_error **error);
/* Fails with the first finding that is an error. */
mcpw_status mw_manifest_load(mw_manifest *out, mw_arena *arena, const mcpw_context *ctx,
                             const char *path, mcpw_error **error);

/* NULL if there is none of that name. */
const mw_param *mw_operation_param(const mw_operation *operation, mw_str name);
/* A hint for a `name` that is no parameter. NULL if the operation has no parameters. */
const char *mw_operation_hint(mw_arena *arena, const mw_operation *operation, mw_str name);
/* Append the operation as an MCP tool. */
void mw_operation_define(mw_buf *out, const mw_operation *operation);

/* Whether it does no harm to send it twice. */
static inline bool mw_operation_is_repeatable(const mw_operation *operation)
{
    return operation->method->is_idempotent || operation->only_reads;
}

/* The whole number under `key`, or `fallback`. */
static inline int64_t mw_setting_or(const mw_node *object, const char *key, int64_t fallback)
{
    (void)mw_integer(mw_get(object, key), &fallback);
    return fallback;
}
