/* Opens, locks and renames files with the calls of Windows. */
#include "core/os/system.h"

#include "core/os/win32/private.h"
#include "core/os/win32/wide.h"

#include <fcntl.h>
#include <io.h>

/* As on other systems, our having a file open keeps nobody from anything. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Headers offer these only to programs that rule out older versions of Windows. */
#define RENAME_INFO_EX ((FILE_INFO_BY_HANDLE_CLASS)22)
enum {
    RENAME_REPLACES = 1,
    RENAME_AS_POSIX = 2,
};

typedef struct rename_request {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    wchar_t name[];
} rename_request;

static int code_of(BOOL succeeded)
{
    return succeeded ? 0 : (int)GetLastError();
}

const char *mw_system_path(mw_arena *arena, const char *path)
{
    return mw_narrow(arena, mw_wide_path(arena, path));
}

static int adopt(int *fd, HANDLE file)
{
    *fd = -1;
    if (file == INVALID_HANDLE_VALUE)
        return (int)GetLastError();
    *fd = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    if (*fd >= 0)
        return 0;
    CloseHandle(file);
    return ERROR_TOO_MANY_OPEN_FILES;
}

int mw_system_open(int *fd, const char *path, mw_opening opening)
{
    static const struct {
        DWORD access;
        DWORD flags;
    } ways[] = {
        /* The flag lets a folder be opened, so that the error can say that it is one. */
        [MW_OPEN_READ] = {GENERIC_READ, FILE_FLAG_BACKUP_SEMANTICS},
        [MW_OPEN_WRITE] = {GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0},
        [MW_OPEN_PROBE] = {GENERIC_WRITE | FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT},
    };
    mw_auto(mw_arena) arena = {0};
    return adopt(fd, CreateFileW(mw_wide_path(&arena, path), ways[opening].access, SHARE_ALL, NULL,
                                 OPEN_EXISTING, ways[opening].flags, NULL));
}

int mw_system_create(int *fd, const char *path, mw_file_access access)
{
    *fd = -1;
    mw_auto(mw_arena) arena = {0};
    SECURITY_ATTRIBUTES *security = NULL;
    if (access != MW_FILE_SHARED && !(security = mw_private_attributes(&arena)))
        return (int)GetLastError();
    return adopt(fd, CreateFileW(mw_wide_path(&arena, path), GENERIC_WRITE | FILE_READ_ATTRIBUTES,
                                 SHARE_ALL, security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL));
}

int mw_system_make_private_folder(const char *path)
{
    mw_auto(mw_arena) arena = {0};
    SECURITY_ATTRIBUTES *security = mw_private_attributes(&arena);
    return code_of(security && CreateDirectoryW(mw_wide_path(&arena, path), security));
}

/* Nobody else may read a locked byte, so the lock is on one far past the end of the file. */
int mw_system_lock(int fd)
{
    OVERLAPPED where = {.OffsetHigh = INT32_MAX};
    int code =
        code_of(LockFileEx(uv_get_osfhandle(fd),
                           LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &where));
    return code == ERROR_LOCK_VIOLATION ? UV_EAGAIN : code;
}

/* NTFS can replace an open file in this way, if its readers allow deleting, as those of Node do. */
static bool rename_as_posix(mw_arena *arena, const wchar_t *from, const wchar_t *to)
{
    size_t name_bytes = wcslen(to) * sizeof *to;
    size_t size = sizeof(rename_request) + name_bytes + sizeof *to;
    rename_request *request = mw_alloc(arena, 1, size);
    if (!request)
        return false;
    request->flags = RENAME_REPLACES | RENAME_AS_POSIX;
    request->name_bytes = (DWORD)name_bytes;
    memcpy(request->name, to, name_bytes);
    HANDLE file = CreateFileW(from, DELETE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_renamed = SetFileInformationByHandle(file, RENAME_INFO_EX, request, (DWORD)size);
    CloseHandle(file);
    return is_renamed;
}

int mw_system_rename(const char *from, const char *to)
{
    mw_auto(mw_arena) arena = {0};
    const wchar_t *old_name = mw_wide_path(&arena, from);
    const wchar_t *new_name = mw_wide_path(&arena, to);
    int code = code_of(MoveFileExW(old_name, new_name, MOVEFILE_REPLACE_EXISTING));
    return code == ERROR_ACCESS_DENIED && rename_as_posix(&arena, old_name, new_name) ? 0 : code;
}

/* ReplaceFileW() is no such call: it takes several steps, and can fail between them. */
bool mw_system_swap(MW_UNUSED const char *one, MW_UNUSED const char *other)
{
    return false;
}

/* Access is also "denied" to replace a file that is open, or to remove a program that runs. */
bool mw_system_is_in_use(int code)
{
    return code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION ||
           code == ERROR_ACCESS_DENIED;
}

mcpw_status mw_pipe(int ends[2], mcpw_error **error)
{
    int code = uv_pipe(ends, 0, 0);
    return code == 0 ? MCPW_OK : mw_fail_errno(error, code, "make", "a pipe");
}
