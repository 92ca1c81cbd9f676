/* Reads with a wait that a cancellation can end, and takes UTF-8 from a console. */
#include "core/os/disk.h"

enum {
    CTRL_Z = 0x1a,
    MOST_TYPED = 4096,
    BYTES_PER_UNIT = 3, /* of UTF-8, for one of UTF-16 */
};

typedef struct reading {
    HANDLE source;
    const mcpw_context *ctx;
} reading;

/* Windows cannot wait until a pipe has bytes, so a timer's thread ends the read itself. */
static void CALLBACK end_if_cancelled(void *data, MW_UNUSED BOOLEAN is_timer)
{
    const reading *self = data;
    if (self->ctx->cancelled)
        (void)CancelIoEx(self->source, NULL);
}

static int read_console(size_t *got, HANDLE console, char *into, size_t room)
{
    wchar_t typed[MOST_TYPED + 1];
    DWORD count = 0;
    DWORD more = 0;
    DWORD most =
        (DWORD)MW_MIN((MW_MAX(room, MW_LEAST_READ_BYTES) - 1) / BYTES_PER_UNIT, MOST_TYPED);
    if (!ReadConsoleW(console, typed, most, &count, NULL))
        return (int)GetLastError();
    /* Ctrl-C ends the read with nothing. The end of the input is Ctrl-Z. */
    if (count == 0)
        return UV_EINTR;
    if (typed[0] == CTRL_Z)
        return 0;
    if (IS_HIGH_SURROGATE(typed[count - 1]))
        (void)ReadConsoleW(console, typed + count, 1, &more, NULL);
    *got = (size_t)WideCharToMultiByte(CP_UTF8, 0, typed, (int)(count + more), into,
                                       (int)MW_MIN(room, INT32_MAX), NULL, NULL);
    return *got > 0 ? 0 : (int)GetLastError();
}

int mw_system_read(size_t *got, int fd, char *into, size_t room, const mcpw_context *ctx)
{
    *got = 0;
    reading self = {uv_get_osfhandle(fd), ctx};
    if (GetFileType(self.source) == FILE_TYPE_DISK)
        return mw_disk_read(got, fd, into, room);
    HANDLE timer = NULL;
    if (!CreateTimerQueueTimer(&timer, NULL, end_if_cancelled, &self, MW_CANCEL_LOOK_MS,
                               MW_CANCEL_LOOK_MS, WT_EXECUTEDEFAULT))
        return (int)GetLastError();
    int code = GetConsoleMode(self.source, &(DWORD){0}) ? read_console(got, self.source, into, room)
                                                        : mw_disk_read(got, fd, into, room);
    /* This waits for a call that is under way. */
    (void)DeleteTimerQueueTimer(NULL, timer, INVALID_HANDLE_VALUE);
    return code == ERROR_OPERATION_ABORTED ? UV_EINTR : code;
}
