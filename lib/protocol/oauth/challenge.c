/* The WWW-Authenticate header (RFC 9110 section 11.6.1, RFC 6750 section 3). */
#include "protocol/oauth/challenge.h"

static mw_str take_until(const char **at, const char *stops)
{
    mw_str word = {*at, strcspn(*at, stops)};
    *at += word.len;
    return word;
}

static const char *take_value(mw_arena *arena, const char **at)
{
    if (**at != '"')
        return mw_str_dup(arena, take_until(at, ", \t")).ptr;
    mw_auto(mw_buf) value = {0};
    const char *next = *at + 1;
    for (; *next && *next != '"'; next++) {
        next += *next == '\\' && next[1];
        mw_buf_putc(&value, *next);
    }
    *at = next + (*next == '"');
    return mw_buf_keep(arena, &value).ptr;
}

mw_challenge mw_challenge_parse(mw_arena *arena, const char *header)
{
    mw_challenge challenge = {0};
    bool is_bearer = false;
    for (const char *at = mw_cstr(header).ptr; *(at += strspn(at, ", \t"));) {
        mw_str name = take_until(&at, "=, \t");
        at += strspn(at, " \t");
        if (*at != '=') {
            is_bearer = mw_str_equal_nocase(name, MW_STR("Bearer"));
            continue;
        }
        at += 1 + strspn(at + 1, " \t");
        const char *value = take_value(arena, &at);
        if (!is_bearer || !*value)
            continue;
        if (mw_str_equal_nocase(name, MW_STR("resource_metadata")))
            challenge.resource_metadata = value;
        else if (mw_str_equal_nocase(name, MW_STR("scope")))
            challenge.scope = value;
        else if (mw_str_equal_nocase(name, MW_STR("error")))
            challenge.lacks_scope = mw_equal(value, "insufficient_scope");
    }
    return challenge;
}
