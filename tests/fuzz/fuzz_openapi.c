/* Any text is refused with a message, or gives tools with good names that a manifest would take. */
#include "core/doc/json.h"
#include "fuzz/fuzz.h"
#include "gateway/openapi/document_internal.h"
#include "gateway/rest/manifest.h"

static void check_operation(mw_openapi *document, const mw_outline *outline)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_error) *error = NULL;
    const char *server = mw_openapi_server(document, &arena, outline);
    require(!server || !strpbrk(server, "{}?# "));
    mw_str json;
    mw_operation operation;
    if (mw_openapi_translate(&json, &arena, document, outline, NULL, &error) != MCPW_OK) {
        require(error->status == MCPW_ERR_UNSUPPORTED && *error->message);
        return;
    }
    require(mw_json_tree(&arena, json, 1));
    if (mw_operation_load(&operation, &arena, json, &error) != MCPW_OK) {
        require(*error->message);
        return;
    }
    require(!operation.download);
    mw_each(param, &operation.params)
        require(!mw_get(param->node, "default"));
    mw_auto(mw_buf) definition = {0};
    mw_operation_define(&definition, &operation);
    const mw_node *tool = mw_json_tree(&arena, mw_buf_str(&definition), 0);
    require(mw_equal(mw_string(mw_get(tool, "name")), outline->name));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_error) *error = NULL;
    mw_auto(mw_openapi) *document = NULL;
    if (mw_openapi_read(&document, fuzz_text(data, size), "api", &error) != MCPW_OK) {
        require(*error->message);
        return 0;
    }
    const char *server = mw_openapi_server(document, &arena, NULL);
    require(!server || !strpbrk(server, "{}?# "));
    require(!strpbrk(mw_openapi_base_path(document, &arena), "{}?# "));
    mw_map names = {0};
    mw_each(outline, mw_openapi_outlines(document)) {
        mw_str name = mw_str_lower(&arena, mw_cstr(outline->name));
        require(name.len > 0 && name.len <= 64 && !mw_map_get(&names, name));
        require(mw_span(name, mw_is_alnum, "_-").len == name.len);
        mw_map_put(&arena, &names, name, outline);
        check_operation(document, outline);
    }
    return 0;
}
