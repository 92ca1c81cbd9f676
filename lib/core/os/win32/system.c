/* The environment, the words of errors and our own location, on Windows. */
#include "core/os/system.h"

#include "core/os/win32/wide.h"

#include <uv.h>

enum {
    LONGEST_REASON = 512,
    LONGEST_PATH = 32768,
};

const char *const *mw_system_environment(mw_arena *arena)
{
    mw_strings pairs = {0};
    wchar_t *block = GetEnvironmentStringsW();
    /* Entries such as "=C:=C:\work" are notes that cmd.exe keeps for itself. */
    for (const wchar_t *pair = block; pair && *pair; pair += wcslen(pair) + 1)
        if (*pair != L'=')
            mw_push(arena, &pairs, mw_narrow(arena, pair));
    if (block)
        FreeEnvironmentStringsW(block);
    return mw_strv(&pairs);
}

const char *mw_system_reason(mw_arena *arena, int code)
{
    if (code < 0)
        return mw_strdup(arena, uv_strerror_r(code, (char[LONGEST_REASON]){0}, LONGEST_REASON));
    wchar_t words[LONGEST_REASON];
    DWORD one_line =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    if (!FormatMessageW(one_line, NULL, (DWORD)code, 0, words, LONGEST_REASON, NULL))
        return mw_format(arena, "Windows error %d", code);
    mw_str reason = mw_trim(mw_cstr(mw_narrow(arena, words)));
    reason.len -= mw_ends_with(reason, ".");
    return mw_str_dup(arena, reason).ptr;
}

const char *mw_system_executable(MW_UNUSED mw_arena *arena)
{
    return NULL;
}

const char *mw_system_library(mw_arena *arena)
{
    static const wchar_t anchor = 0;
    HMODULE module = NULL;
    wchar_t *path = mw_new_array(arena, wchar_t, LONGEST_PATH);
    DWORD by_address =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    bool is_known = path && GetModuleHandleExW(by_address, &anchor, &module) &&
                    GetModuleFileNameW(module, path, LONGEST_PATH);
    return is_known ? mw_narrow(arena, path) : NULL;
}
