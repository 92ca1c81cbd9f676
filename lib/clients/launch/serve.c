/* Writing the command line of `mcpw serve`, and the names that it gives to tools. */
#include "clients/launch/serve.h"

#include "core/base/digest.h"
#include "core/os/path.h"

enum {
    LONGEST_NAME = 64, /* that model providers accept */
    HASH_DIGITS = 8,
};

bool mw_option_awaits_value(mw_str word)
{
    return mw_starts_with(word, "--") && !mw_str_is(word, "--") && !mw_find(word, MW_STR("=")) &&
           !mw_is_listed(word, MW_SWITCHES);
}

mw_strings mw_serve_words(mw_arena *arena, const char *program, const char *name,
                          const char *policy)
{
    /* As a word of its own, such a name would be read as an option. */
    bool is_joined = *name == '-';
    const char *const all[] = {
        mw_path_native(arena, program),
        MW_SERVE_COMMAND,
        is_joined ? NULL : MW_OPTION_NAME,
        is_joined ? mw_format(arena, MW_OPTION_NAME "=%s", name) : name,
        MW_OPTION_POLICY,
        mw_path_native(arena, policy),
        "--",
    };
    mw_strings words = {0};
    for (size_t i = 0; i < MW_COUNT(all); i++)
        if (all[i])
            mw_push(arena, &words, all[i]);
    return words;
}

/* Each run of characters that MCP forbids in the name of a tool becomes one underscore. */
static const char *valid_name(mw_arena *arena, const char *name)
{
    mw_auto(mw_buf) text = {0};
    bool was_valid = true;
    for (; *name; name++) {
        bool is_valid = mw_is_alnum(*name) || mw_is_one_of(*name, "_-.");
        if (is_valid || was_valid)
            mw_buf_putc(&text, (char)(is_valid ? *name : '_'));
        was_valid = is_valid;
    }
    return mw_buf_keep(arena, &text).ptr;
}

const char *mw_proxied_tool_name(mw_arena *arena, const char *label, const char *server,
                                 const char *tool)
{
    const char *name = mw_format(arena, "%s" MW_NAME_SEPARATOR "%s", label, tool);
    return strlen(name) <= LONGEST_NAME && mw_equal(valid_name(arena, tool), tool)
               ? name
               : mw_hashed_tool_name(arena, label, server, tool);
}

const char *mw_hashed_tool_name(mw_arena *arena, const char *label, const char *server,
                                const char *tool)
{
    mw_digest hash = mw_sha256(mw_cstr(mw_format(arena, "%s\n%s", server, tool)));
    const char *start = mw_format(arena, "%.*s" MW_NAME_SEPARATOR "%s", MW_LONGEST_CUT_LABEL, label,
                                  valid_name(arena, tool));
    return mw_format(arena, "%.*s_%.*s", LONGEST_NAME - HASH_DIGITS - 1, start, HASH_DIGITS,
                     hash.hex);
}
