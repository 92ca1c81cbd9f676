/* Arguments that Windows or cmd.exe could alter or obey. Those that try to run make a file "ran".
 */
#pragma once

#include "core/base/arena.h"

static const char *const awkward_arguments[] = {
    "plain",
    "",
    " ",
    "a b",
    "a\tb",
    " edges ",
    "\"",
    "\"\"",
    "\"\"\"",
    "q\"q",
    "\"quoted\"",
    "\\",
    "\\\\",
    "\\\"",
    "a\\\\\"b c",
    "C:\\dir\\",
    "C:\\d ir\\\\",
    "\\\\server\\share",
    "&",
    "a&b|c",
    "<x>",
    "^",
    "^^",
    "^\"",
    "(p)",
    ")",
    "a,b;c=d",
    "*",
    "/?",
    "@scope/name@1.2",
    "%",
    "%%",
    "100%",
    "%SECRET%",
    "%SECRET:a=b%",
    "%1",
    "%*",
    "%~dp0",
    "%MCPW_PERCENT%",
    "!",
    "!SECRET!",
    "^!SECRET^!",
    "https://example.com/?a=%20b&c=%2F",
    "{\"key\": \"a&b\", \"empty\": \"\"}",
    "é日本😀",
    "＂＆echo＞ran",
    "'a b'",
    "$(a) `b`",
    "&echo>ran",
    "\"&echo>ran&\"",
    "\\\"&echo>ran&rem ",
    "\"|echo>ran",
    ">ran",
    "\">ran \"",
    ")&echo>ran&(",
    "^&echo>ran",
    "%CMDCMDLINE:~-1%&echo>ran&rem ",
    "%ATTACK%",
    "!ATTACK!",
    NULL,
};

/* A linear congruential generator, so that each system sees the same arguments. */
static inline size_t next_random(uint32_t *seed, size_t below)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 16) % below;
}

static inline const char *const *random_arguments(mw_arena *arena, uint32_t seed, size_t count)
{
    static const char *const pieces[] = {
        "\"", "\"", "\\", "\\", " ", "\t", "%",      "%",        "!",
        "^",  "&",  "|",  "<",  ">", "(",  ")",      ",",        ";",
        "=",  ":",  "~",  "1",  "a", "é",  "SECRET", "%ATTACK%", "&echo>ran&",
    };
    mw_strings arguments = {0};
    for (size_t i = 0; i < count; i++) {
        const char *text = "";
        for (size_t left = next_random(&seed, 9); left > 0; left--)
            text = mw_format(arena, "%s%s", text, pieces[next_random(&seed, MW_COUNT(pieces))]);
        mw_push(arena, &arguments, text);
    }
    return mw_strv(&arguments);
}
