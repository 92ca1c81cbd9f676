/* Writing an operation as the definition of an MCP tool. */
#include "gateway/rest/upload.h"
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

static void put_own_rules(mw_buf *out, const mw_param *param)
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
}

/* The parameter's own description and default replace those of its schema. */
static void put_given_schema(mw_buf *out, const mw_node *node)
{
    mw_each_child(member, mw_get(node, "schema"))
        if (!mw_is_listed(member->key, "description default") || !mw_get_str(node, member->key))
            mw_put_value(out, member->key.ptr, member);
    mw_put_value(out, "description", mw_get(node, "description"));
}

static void put_rules(mw_buf *out, const mw_operation *operation, const mw_param *param)
{
    const mw_node *fallback = mw_get(param->node, "default");
    if (param->is_file)
        mw_upload_define(out, param);
    else if (mw_get(param->node, "schema"))
        put_given_schema(out, param->node);
    else
        put_own_rules(out, param);
    if (!mw_default_is_variable(operation, param) &&
        !mw_is_credential(mw_cstr(param->wire_name), mw_string_bytes(fallback)))
        mw_put_value(out, "default", fallback);
}

static void put_schema(mw_buf *out, const mw_operation *operation)
{
    bool has_required = false;
    mw_put_string(out, "type", "object");
    mw_put_object(out, "properties")
        mw_each(param, &operation->params) {
            has_required |= param->is_required;
            mw_put_object(out, param->name)
                put_rules(out, operation, param);
        }
    if (has_required)
        mw_put_array(out, "required")
            mw_each(param, &operation->params)
                mw_put_string(out, NULL, param->is_required ? param->name : NULL);
    if (mw_first(mw_get(operation->node, "defs")))
        mw_put_value(out, "$defs", mw_get(operation->node, "defs"));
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
