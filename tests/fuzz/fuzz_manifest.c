/* Any text gives findings, or else operations whose definitions are JSON. */
#include "core/doc/json.h"
#include "fuzz/fuzz.h"
#include "gateway/rest/reader_internal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    mw_manifest_reader reader = {
        .arena = &arena,
        .source = {.path = "api.json", .text = mw_str_dup(&arena, fuzz_text(data, size))},
    };
    mw_manifest manifest;
    require(mw_manifest_read(&reader, &manifest, NULL) == MCPW_OK);
    bool is_refused = false;
    mw_each(finding, &reader.findings) {
        require(*(*finding)->message && (*finding)->location);
        is_refused |= (*finding)->severity == MCPW_SEVERITY_ERROR;
    }
    if (is_refused)
        return 0;
    mw_each(operation, &manifest.operations) {
        mw_auto(mw_buf) definition = {0};
        mw_operation_define(&definition, operation);
        const mw_node *tool = mw_json_tree(&arena, mw_buf_str(&definition), 0);
        require(mw_equal(mw_string(mw_get(tool, "name")), operation->name));
        require(mw_is(mw_get(tool, "inputSchema"), MW_OBJECT));
    }
    return 0;
}
