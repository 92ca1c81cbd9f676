/* Writing an operation as the definition of an MCP tool. */
#include "clients/config/reference.h"
#include "gateway/rest/value.h"

static void put_type(mw_buf *out, const mw_node *rules)
{
    bool is_nullable = mw_is_true(mw_get(rules, "nullable"));
    if (is_nullable)
        mw_put_array(out, "type") {
            mw_put_value(out, NULL, mw_get(rules, "type"));
            mw_put_string(out, NULL, "null");
        }
    else
        mw_put_value(out, "type", mw_get(rules, "type"));
    if (mw_get(rules, "enum"))
        mw_put_array(out, "enum") {
            mw_each_child(choice, mw_get(rules, "enum"))
                mw_put_value(out, NULL, choice);
            if (is_nullable)
                mw_put_json(out, NULL, MW_STR("null"));
        }
}

static void put_rules(mw_buf *out, const mw_param *param)
{
    static const char *const copied[] = {"description", "minimum", "maximum", "items"};
    const mw_node *node = param->node;
    put_type(out, node);
    for (size_t i = 0; i < MW_COUNT(copied); i++)
        mw_put_value(out, copied[i], mw_get(node, copied[i]));
    /* Some providers refuse an array without `items`. */
    if (mw_has_type(node, "array") && !mw_get(node, "items"))
        mw_put_object(out, "items")
            mw_put_string(out, "type", param->place == MW_IN_BODY ? NULL : "string");
    mw_str fallback = mw_string_bytes(mw_get(node, "default"));
    if (!mw_has_reference(fallback, MW_FORM_BRACED) &&
        !mw_is_credential(mw_cstr(param->wire_name), fallback))
        mw_put_value(out, "default", mw_get(node, "default"));
}

static void put_schema(mw_buf *out, const mw_operation *operation)
{
    bool has_required = false;
    mw_put_string(out, "type", "object");
    mw_put_object(out, "properties")
        mw_each(param, &operation->params) {
            has_required |= param->is_required;
            mw_put_object(out, param->name)
                put_rules(out, param);
        }
    if (has_required)
        mw_put_array(out, "required")
            mw_each(param, &operation->params)
                mw_put_string(out, NULL, param->is_required ? param->name : NULL);
}

/* A hint that is left out has MCP's default: the tool may destroy, and is not idempotent. */
static void put_hints(mw_buf *out, const mw_operation *operation)
{
    bool is_read_only = operation->only_reads && !operation->download;
    mw_put_bool(out, "readOnlyHint", is_read_only);
    if (!is_read_only && mw_operation_is_repeatable(operation)) {
        mw_put_bool(out, "destructiveHint", !operation->only_reads);
        mw_put_bool(out, "idempotentHint", true);
    }
}

void mw_operation_define(mw_buf *out, const mw_operation *operation)
{
    mw_put_object(out, NULL) {
        mw_put_string(out, "name", operation->name);
        mw_put_value(out, "description", mw_get(operation->node, "description"));
        mw_put_object(out, "inputSchema")
            put_schema(out, operation);
        mw_put_object(out, "annotations")
            put_hints(out, operation);
        if (mw_get(operation->node, "keep"))
            mw_put_object(out, "_meta")
                mw_put_value(out, "mcpw/keep", mw_get(operation->node, "keep"));
    }
}
