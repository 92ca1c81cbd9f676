/*
 * Picks the text under a key of YAML. Every word of it then counts as a name, so there is no need
 * to parse it: taking too much only keeps more tools listed under their own names.
 */
#include "clients/permissions/internal.h"

static size_t indentation(mw_str line)
{
    return mw_span(line, NULL, " \t").len;
}

static bool has_key(mw_str line, const char *key)
{
    for (mw_str word; mw_next_run(&line, MW_NAME_SYMBOLS, &word);)
        if (mw_str_is(word, key) &&
            mw_starts_with(mw_str_skip(line, mw_span(line, NULL, "\"' ").len), ":"))
            return true;
    return false;
}

static bool starts_member(mw_str line)
{
    return mw_span(mw_trim(line), mw_is_alpha, "").len > 0 && mw_find(line, MW_STR(":"));
}

/* With an anchor, as in `a: &name`, a value may be written under any other key. */
static bool has_anchor(mw_str text)
{
    return mw_find(text, MW_STR(": &")) || mw_find(text, MW_STR("- &"));
}

mw_str mw_yaml_under(mw_arena *arena, mw_str text, const char *key)
{
    if (has_anchor(text))
        return text;
    mw_auto(mw_buf) taken = MW_CHILD_OF(arena);
    bool is_inside = false;
    size_t depth = 0;
    for (mw_str line; mw_split(&text, '\n', &line);) {
        if (!is_inside || (indentation(line) <= depth && starts_member(line))) {
            is_inside = has_key(line, key);
            depth = indentation(line);
        }
        if (is_inside) {
            mw_buf_add(&taken, line);
            mw_buf_putc(&taken, '\n');
        }
    }
    return mw_buf_keep(arena, &taken);
}
