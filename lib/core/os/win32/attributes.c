/* Gives a new file the owner and the ACL of the one that it is to replace. */
#include "core/os/file.h"

#include "core/os/win32/wide.h"

#include <uv.h>

#define PERMISSIONS \
    (OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION)
/* These say nothing that a user chose. */
#define INCIDENTAL (FILE_ATTRIBUTE_ARCHIVE | FILE_ATTRIBUTE_NORMAL)

/* Such as hidden, compressed or encrypted. */
static bool has_same_attributes(HANDLE file, const wchar_t *path)
{
    BY_HANDLE_FILE_INFORMATION info;
    return GetFileInformationByHandle(file, &info) &&
           ((info.dwFileAttributes ^ GetFileAttributesW(path)) & ~(DWORD)INCIDENTAL) == 0;
}

/* The first stream is the contents. Another may mark the file as downloaded, for example. */
static bool has_named_streams(const wchar_t *path)
{
    WIN32_FIND_STREAM_DATA stream;
    HANDLE search = FindFirstStreamW(path, FindStreamInfoStandard, &stream, 0);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    bool has_more = FindNextStreamW(search, &stream);
    FindClose(search);
    return has_more;
}

static SECURITY_DESCRIPTOR *permissions_of(mw_arena *arena, const wchar_t *path)
{
    DWORD size = 0;
    (void)GetFileSecurityW(path, PERMISSIONS, NULL, 0, &size);
    SECURITY_DESCRIPTOR *found = size > 0 ? mw_alloc(arena, 1, size) : NULL;
    if (!found || !GetFileSecurityW(path, PERMISSIONS, found, size, &size))
        return NULL;
    /* Windows keeps the mark of a list that follows its folder only if it is asked to. */
    if (found->Control & SE_DACL_AUTO_INHERITED)
        found->Control |= SE_DACL_AUTO_INHERIT_REQ;
    return found;
}

bool mw_attributes_copy(int fd, const char *path)
{
    mw_auto(mw_arena) arena = {0};
    const wchar_t *old = mw_wide_path(&arena, path);
    SECURITY_DESCRIPTOR *permissions = permissions_of(&arena, old);
    if (!permissions || !has_same_attributes(uv_get_osfhandle(fd), old) || has_named_streams(old))
        return false;
    HANDLE file = ReOpenFile(uv_get_osfhandle(fd), READ_CONTROL | WRITE_DAC | WRITE_OWNER,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    /* SetSecurityInfo() would work the inherited entries out anew. This call takes them as given.
     */
    bool is_copied = SetKernelObjectSecurity(file, PERMISSIONS, permissions);
    CloseHandle(file);
    return is_copied;
}
