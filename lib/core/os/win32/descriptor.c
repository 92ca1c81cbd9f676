/* Descriptors on Windows, which has no SIGPIPE and no flag that keeps a call from waiting. */
#include "core/os/descriptor.h"

#include <fcntl.h>
#include <io.h>
#include <uv.h>
#include <winternl.h>

int mw_fd_borrow(int fd, int *flags)
{
    *flags = 0;
    HANDLE self = GetCurrentProcess();
    HANDLE original = uv_get_osfhandle(fd);
    HANDLE copy = NULL;
    /* -1 and -2 mean "none" here, but this process and this thread to DuplicateHandle(). */
    if ((intptr_t)original < 0 ||
        !DuplicateHandle(self, original, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return -1;
    int borrowed = _open_osfhandle((intptr_t)copy, _O_BINARY | _O_NOINHERIT);
    if (borrowed < 0)
        CloseHandle(copy);
    return borrowed;
}

mw_flow mw_fd_read(int fd, char *into, size_t room, size_t *count)
{
    HANDLE pipe = uv_get_osfhandle(fd);
    DWORD len = 0;
    *count = 0;
    if (!PeekNamedPipe(pipe, NULL, 0, NULL, &len, NULL))
        return MW_FLOW_ENDED;
    HANDLE event = len > 0 ? CreateEventW(NULL, TRUE, FALSE, NULL) : NULL;
    if (!event)
        return MW_FLOW_BLOCKED;
    /* The lowest bit keeps the result out of the loop's completion port. */
    OVERLAPPED call = {.hEvent = (HANDLE)((uintptr_t)event | 1)};
    bool has_read =
        ReadFile(pipe, into, (DWORD)MW_MIN(room, (size_t)len), &len, &call) ||
        (GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(pipe, &call, &len, TRUE));
    CloseHandle(event);
    *count = has_read ? len : 0;
    return has_read ? MW_FLOW_MOVED : MW_FLOW_ENDED;
}

typedef NTSTATUS(NTAPI *query_fn)(HANDLE, IO_STATUS_BLOCK *, void *, ULONG, FILE_INFORMATION_CLASS);

/* Windows drops what is unread when the reader closes its end, so from then on this gives 0. */
size_t mw_fd_unread(int fd)
{
    FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "NtQueryInformationFile");
    query_fn query = (query_fn)(void (*)(void))found;
    IO_STATUS_BLOCK status;
    FILE_PIPE_LOCAL_INFORMATION pipe;
    if (!query ||
        query(uv_get_osfhandle(fd), &status, &pipe, sizeof pipe, FilePipeLocalInformation) != 0)
        return 0;
    ULONG quota = pipe.NamedPipeEnd == PIPE_SERVER_END ? pipe.OutboundQuota : pipe.InboundQuota;
    return quota > pipe.WriteQuotaAvailable ? quota - pipe.WriteQuotaAvailable : 0;
}

void mw_fd_close_on_exec(mw_waitable fd)
{
    SetHandleInformation((HANDLE)fd, HANDLE_FLAG_INHERIT, 0);
}

/* The rest guards against what only POSIX does. */

void mw_fd_prepare(MW_UNUSED int fd)
{
}

void mw_fd_restore(MW_UNUSED int fd, MW_UNUSED int flags)
{
}

mcpw_status mw_fd_reserve_make(MW_UNUSED mw_fd_reserve *reserve, MW_UNUSED mcpw_error **error)
{
    return MCPW_OK;
}

void mw_fd_reserve_cleanup(MW_UNUSED mw_fd_reserve *reserve)
{
}

void mw_pipe_guard_enter(mw_pipe_guard *guard)
{
    *guard = (mw_pipe_guard){0};
}

void mw_pipe_guard_leave(MW_UNUSED const mw_pipe_guard *guard, MW_UNUSED bool may_have_broken)
{
}
