/* The TOML reader gives a sound tree, or an error with its place. */
#include "core/doc/toml.h"
#include "fuzz/tree.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_str text = fuzz_text(data, size);
    mw_auto(mw_arena) arena = {0};
    mw_doc doc;
    mcpw_status status = mw_toml_read(&doc, &arena, text);
    require_sound_doc(&arena, &doc, status, text);
    return 0;
}
