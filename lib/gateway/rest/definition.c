/* An operation as an MCP tool. */
#include "clients/config/reference.h"
#include "core/doc/stringify.h"
#include "gateway/rest/value.h"

/* Append `,"key":value` if there is a value. */
static void add_member(mw_buf *out, const char *key, const mw_node *value)
{
    if (!value)
        return;
    mw_buf_printf(out, ",\"%s\":", key);
    mw_value_copy(out, value);
}

static void add_property(mw_buf *out, const mw_param *param)
{
    const mw_node *node = param->node;
    bool is_nullable = mw_is_true(mw_get(node, "nullable"));
    mw_stringify_string(out, mw_cstr(param->name));
    mw_buf_printf(out, is_nullable ? ":{\"type\":[\"%s\",\"null\"]" : ":{\"type\":\"%s\"",
                  mw_string(mw_get(node, "type")));
    add_member(out, "enum", mw_get(node, "enum"));
    if (is_nullable && mw_get(node, "enum") && !out->failed) {
        mw_buf_resize(out, out->len - strlen("]"));
        mw_buf_puts(out, ",null]");
    }
    static const char *const copied[] = {"description", "minimum", "maximum", "items"};
    for (size_t i = 0; i < MW_COUNT(copied); i++)
        add_member(out, copied[i], mw_get(node, copied[i]));
    /* Some providers refuse an array without `items`. */
    if (mw_has_type(node, "array") && !mw_get(node, "items"))
        mw_buf_puts(out, param->place == MW_IN_BODY ? ",\"items\":{}"
                                                    : ",\"items\":{\"type\":\"string\"}");
    mw_str fallback = mw_string_bytes(mw_get(node, "default"));
    if (!mw_has_reference(fallback, MW_FORM_BRACED) &&
        !mw_is_credential(mw_cstr(param->wire_name), fallback))
        add_member(out, "default", mw_get(node, "default"));
    mw_buf_putc(out, '}');
}

static void add_schema(mw_buf *out, const mw_operation *operation)
{
    mw_buf_puts(out, ",\"inputSchema\":{\"type\":\"object\",\"properties\":{");
    mw_each(param, &operation->params) {
        mw_buf_puts(out, param > operation->params.items ? "," : "");
        add_property(out, param);
    }
    mw_buf_putc(out, '}');
    size_t required = 0;
    mw_each(param, &operation->params)
        if (param->is_required) {
            mw_buf_puts(out, required++ ? "," : ",\"required\":[");
            mw_stringify_string(out, mw_cstr(param->name));
        }
    mw_buf_puts(out, required ? "]}" : "}");
}

/* What is left out has MCP's default: it may destroy, and may do more when it is repeated. */
static const char *annotations_of(const mw_operation *operation)
{
    if (operation->only_reads && mw_get(operation->node, "download"))
        return "\"readOnlyHint\":false,\"destructiveHint\":false,\"idempotentHint\":true";
    if (operation->only_reads)
        return "\"readOnlyHint\":true";
    return operation->method->is_idempotent
               ? "\"readOnlyHint\":false,\"destructiveHint\":true,\"idempotentHint\":true"
               : "\"readOnlyHint\":false";
}

void mw_operation_define(mw_buf *out, const mw_operation *operation)
{
    mw_buf_printf(out, "{\"name\":\"%s\"", operation->name);
    add_member(out, "description", mw_get(operation->node, "description"));
    add_schema(out, operation);
    mw_buf_printf(out, ",\"annotations\":{%s}", annotations_of(operation));
    if (mw_get(operation->node, "keep")) {
        mw_buf_puts(out, ",\"_meta\":{\"mcpw/keep\":");
        mw_value_copy(out, mw_get(operation->node, "keep"));
        mw_buf_putc(out, '}');
    }
    mw_buf_putc(out, '}');
}
