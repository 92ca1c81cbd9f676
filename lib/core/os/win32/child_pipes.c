/* Makes named pipes, because an anonymous one cannot be overlapped. */
#include "core/os/win32/child_pipes.h"

#include "core/os/file.h"
#include "core/os/random.h"
#include "core/os/win32/private.h"
#include "core/os/win32/wide.h"

#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <windows.h>

enum {
    BUFFER_BYTES = 64 << 10,
};

/* The child may ask about its end and set its mode, as Node does. */
static const DWORD child_access[] = {
    GENERIC_READ | FILE_WRITE_ATTRIBUTES,
    GENERIC_WRITE | FILE_READ_ATTRIBUTES,
    GENERIC_WRITE | FILE_READ_ATTRIBUTES,
};

static mcpw_status fail(DWORD code, mcpw_error **error)
{
    return mw_fail_errno(error, (int)code, "make", "a pipe");
}

/* The pipe has one instance, so if anybody else connects first, our own opening fails. */
static mcpw_status make_pipe(mw_child_pipes *pipes, int fd, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    uint64_t unguessable[2];
    MW_TRY(mw_random(unguessable, sizeof unguessable, error));
    const wchar_t *name =
        mw_wide(&arena, mw_format(&arena, "\\\\.\\pipe\\mcpw-child-%016" PRIx64 "%016" PRIx64,
                                  unguessable[0], unguessable[1]));
    SECURITY_ATTRIBUTES *only_the_user = mw_private_attributes(&arena);
    MW_TRY(mw_arena_status(&arena, error));
    if (!only_the_user)
        return fail(GetLastError(), error);

    HANDLE ours = CreateNamedPipeW(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_BYTES, BUFFER_BYTES, 0,
        only_the_user);
    if (ours == INVALID_HANDLE_VALUE)
        return fail(GetLastError(), error);
    pipes->ours[fd] = _open_osfhandle((intptr_t)ours, _O_BINARY | _O_NOINHERIT);
    if (pipes->ours[fd] < 0) {
        CloseHandle(ours);
        return fail(ERROR_TOO_MANY_OPEN_FILES, error);
    }

    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE theirs = CreateFileW(name, child_access[fd], 0, &inherited, OPEN_EXISTING, 0, NULL);
    if (theirs == INVALID_HANDLE_VALUE)
        return fail(GetLastError(), error);
    pipes->theirs[fd] = theirs;
    return MCPW_OK;
}

mcpw_status mw_child_pipes_make(mw_child_pipes *pipes, mcpw_error **error)
{
    for (int fd = 0; fd < 3; fd++)
        MW_TRY(make_pipe(pipes, fd, error));
    return MCPW_OK;
}

void mw_child_pipes_cleanup(mw_child_pipes *pipes)
{
    for (int fd = 0; fd < 3; fd++) {
        if (pipes->theirs[fd])
            CloseHandle(mw_take(&pipes->theirs[fd]));
        mw_close(&pipes->ours[fd]);
    }
}
