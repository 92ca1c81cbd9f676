/* A registry's answer, in any form. The input's first line is the release that an entry asks for.
 */
#include "commands/audit/catalog_internal.h"
#include "fuzz/fuzz.h"

static void require_sound_pick(const mw_catalog *catalog, const char *request)
{
    const mw_release *release = mw_catalog_pick(catalog, request);
    require(catalog->removal || catalog->releases.count > 0);
    if (!release)
        return;
    require(mw_map_get(&catalog->by_version, mw_cstr(release->version)));
    mw_each(other, &catalog->releases)
        require(catalog->versioning->compare(release->version, (*other)->version) ==
                -catalog->versioning->compare((*other)->version, release->version));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_str text = fuzz_text(data, size), line = MW_STR("");
    if (!mw_split(&text, '\n', &line) || !text.ptr)
        return 0;
    mw_auto(char) *request = fuzz_string(line);
    mw_auto(mw_arena) arena = {0};
    mw_catalog catalog;
    if (mw_packument_read(&catalog, &arena, "x", text))
        require_sound_pick(&catalog, request);
    if (mw_simple_index_read(&catalog, &arena, "x", text))
        require_sound_pick(&catalog, request);
    return 0;
}
