/* Reads the JSON-RPC 2.0 envelope, and the JSON that a caller wants sent. */
#include "protocol/rpc/envelope.h"

#include "core/base/error.h"
#include "core/doc/json.h"

static const mw_node *unless_null(const mw_node *node)
{
    return mw_is(node, MW_NULL) ? NULL : node;
}

bool mw_envelope_read(mw_envelope *envelope, const mw_node *root)
{
    *envelope = (mw_envelope){
        .method = mw_string(mw_get(root, "method")),
        .id = unless_null(mw_get(root, "id")),
        .params = unless_null(mw_get(root, "params")),
        .result = mw_get(root, "result"),
        .error = unless_null(mw_get(root, "error")),
    };
    return mw_get(root, "jsonrpc") &&
           (envelope->method || envelope->id || envelope->result || envelope->error);
}

mcpw_status mw_read_argument(const mw_node **out, mw_arena *arena, const char *json,
                             const char *what, mcpw_error **error)
{
    mw_doc doc = {0};
    mcpw_status status = mw_json_read(&doc, arena, mw_cstr(json), (mw_json_options){.depth = 1});
    *out = doc.root;
    if (status == MCPW_OK)
        return MCPW_OK;
    if (status == MCPW_ERR_MEMORY)
        return mw_fail_memory(error);
    return mw_fail(error, MCPW_ERR_ARGUMENT, "%s is not valid JSON: %s", what,
                   mw_redact(arena, NULL, mw_cstr(doc.error.message)));
}

mcpw_status mw_read_object(const mw_node **out, mw_arena *arena, const char *json, const char *what,
                           mcpw_error **error)
{
    MW_TRY(mw_read_argument(out, arena, json, what, error));
    if (!mw_is(*out, MW_OBJECT))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "%s is %s, not an object", what,
                       mw_kind_name(*out));
    return MCPW_OK;
}
