/* An operation manifest, read and checked. docs/reference/manifests.md describes the format. */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"
#include "core/findings/findings.h"
#include "core/os/context.h"

typedef struct mw_method {
    const char *name;
    bool is_safe;
    bool is_idempotent;
    bool has_body; /* an empty one, if no parameter is in it */
} mw_method;

/* NULL for a method that no operation can have. */
const mw_method *mw_method_named(const char *name);

typedef enum mw_param_place {
    MW_IN_PATH,
    MW_IN_QUERY,
    MW_IN_HEADER,
    MW_IN_COOKIE,
    MW_IN_BODY,
    MW_IN_NOTHING, /* the checksum of a download */
} mw_param_place;

/* The name of each place, as a parameter's "in" has it. */
extern const char *const mw_param_places[];

/* OpenAPI's ways to write a value outside JSON. */
typedef enum mw_param_style {
    MW_STYLE_SIMPLE,
    MW_STYLE_LABEL,
    MW_STYLE_MATRIX,
    MW_STYLE_FORM,
    MW_STYLE_SPACES,
    MW_STYLE_PIPES,
    MW_STYLE_DEEP,
} mw_param_style;

typedef enum mw_body_format {
    MW_BODY_JSON,
    MW_BODY_FORM,
    MW_BODY_MULTIPART,
} mw_body_format;

typedef struct mw_param {
    const char *name;
    const char *wire_name;
    mw_param_place place;
    mw_param_style style;
    unsigned kinds; /* of the values that it takes; see kinds.h */
    bool is_required;
    bool is_exploded;
    bool is_json; /* its value is sent as JSON text */
    bool is_file;
    bool is_whole;
    const mw_node *node;
} mw_param;

typedef struct mw_operation {
    const char *name;
    const mw_method *method;
    bool only_reads;
    bool is_literal;   /* its text is not the user's, so "${NAME}" names no variable */
    bool is_anonymous; /* it gets none of the API's credentials */
    mw_body_format body;
    mw_list(mw_param) params;
    mw_map params_by_name;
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

/*
 * Read one operation that was made from a document of someone else's, so that it is literal. `json`
 * is copied. Fails with the first mistake.
 */
mcpw_status mw_operation_load(mw_operation *out, mw_arena *arena, mw_str json, mcpw_error **error);

/* NULL if there is none of that name. */
const mw_param *mw_operation_param(const mw_operation *operation, mw_str name);
/* A hint for a `name` that is no parameter. NULL if the operation has no parameters. */
const char *mw_operation_hint(mw_arena *arena, const mw_operation *operation, mw_str name);
/* Append the operation as an MCP tool. */
void mw_operation_define(mw_buf *out, const mw_operation *operation);

/* Whether it does no harm to send it twice. Nothing is known about a GET that writes. */
static inline bool mw_operation_is_repeatable(const mw_operation *operation)
{
    return operation->only_reads ||
           (operation->method->is_idempotent && !operation->method->is_safe);
}

/* The whole number under `key`, or `fallback`. */
static inline int64_t mw_setting_or(const mw_node *object, const char *key, int64_t fallback)
{
    (void)mw_integer(mw_get(object, key), &fallback);
    return fallback;
}
