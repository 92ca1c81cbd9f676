/* YAML becomes strict JSON of a bounded size, or an error with its place. */
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/yaml.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum {
        MOST_GROWTH = 16 /* "?," in brackets becomes {"":null}, and an escape takes six bytes. */
    };
    mw_auto(mw_buf) json = {0};
    mw_auto(mcpw_error) *error = NULL;
    mcpw_status status = mw_yaml_to_json(&json, fuzz_text(data, size), "name", &error);
    require(json.len <= (size + 1) * MOST_GROWTH + ((size_t)MW_YAML_MAX_REPEATED_MIB << 20));
    if (status != MCPW_OK) {
        require(status == MCPW_ERR_SYNTAX || status == MCPW_ERR_LIMIT);
        const char *message = error->message;
        require(mw_starts_with(mw_cstr(message), "name:") && mw_is_digit(message[strlen("name:")]));
        return 0;
    }
    mw_auto(mw_arena) arena = {0};
    mw_doc doc;
    mw_json_options strict = {.skim = true, .depth = 1};
    require(mw_json_read(&doc, &arena, mw_buf_str(&json), strict) == MCPW_OK);
    return 0;
}
