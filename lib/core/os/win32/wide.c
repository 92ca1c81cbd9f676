/* Converts text and paths for the calls of Windows. */
#include "core/os/win32/wide.h"

#include <windows.h>

enum {
    /* The path of a folder must leave room for a short file name. */
    LONGEST_PLAIN_PATH = MAX_PATH - 13
};

const wchar_t *mw_wide(mw_arena *arena, const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = mw_new_array(arena, wchar_t, (size_t)count + 1);
    return wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count) ? wide : L"";
}

const char *mw_narrow(mw_arena *arena, const wchar_t *text)
{
    int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = mw_alloc_bytes(arena, (size_t)count + 1);
    return bytes && WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, count, NULL, NULL) ? bytes
                                                                                        : "";
}

/* Windows takes what follows \\?\ as it stands, so the path is made whole and plain first. */
const wchar_t *mw_wide_path(mw_arena *arena, const char *path)
{
    const wchar_t *given = mw_wide(arena, path);
    DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = mw_new_array(arena, wchar_t, room + 1);
    if (!full)
        return L"";
    DWORD len = GetFullPathNameW(given, room, full, NULL);
    if (len == 0 || len >= room)
        return given;
    if (len <= LONGEST_PLAIN_PATH || !wcsncmp(full, L"\\\\?\\", 4) || !wcsncmp(full, L"\\\\.\\", 4))
        return full;
    bool is_share = full[0] == L'\\';
    const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
    wchar_t *marked = mw_new_array(arena, wchar_t, wcslen(prefix) + len + 1);
    return marked ? wcscat(wcscpy(marked, prefix), is_share ? full + 1 : full) : L"";
}
