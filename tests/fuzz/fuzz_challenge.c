/* WWW-Authenticate: any header can be read, and any value survives being quoted. */
#include "fuzz/fuzz.h"
#include "protocol/oauth/challenge.h"

static const char *quoted(mw_arena *arena, const char *value)
{
    mw_auto(mw_buf) text = {0};
    for (; *value; value++) {
        mw_buf_puts(&text, mw_is_one_of(*value, "\"\\") ? "\\" : "");
        mw_buf_putc(&text, *value);
    }
    return mw_format(arena, "\"%s\"", mw_buf_str(&text).ptr);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(char) *header = fuzz_string(fuzz_text(data, size));
    mw_auto(mw_arena) arena = {0};
    mw_challenge found = mw_challenge_parse(&arena, header);
    if (found.resource_metadata || found.scope || found.lacks_scope)
        require(mw_find_nocase(mw_cstr(header), MW_STR("bearer")));

    const char *value = quoted(&arena, header);
    found = mw_challenge_parse(
        &arena, mw_format(&arena, "Basic resource_metadata=%s, Bearer scope=%s", value, value));
    require(mw_str_is(mw_cstr(found.scope), header));
    require(!found.resource_metadata && !found.lacks_scope);
    return 0;
}
