/*
 * One thread for each direction makes the calls that block.
 *
 * That works alike for pipes of both kinds, sockets, files, NUL and the console. libuv would tie
 * the host's pipe to our loop for good, and cannot give up a write to a synchronous pipe.
 */
#include "core/io/direct.h"

#include "core/os/file.h"

#include <stdlib.h>
#include <uv.h>

enum {
    CHUNK_BYTES = 64 * 1024,
    /* A UTF-16 unit takes up to three bytes in UTF-8. */
    CONSOLE_UNITS = CHUNK_BYTES / 8,
    CONTROL_Z = 0x1a,
    /* A thread may not have begun its call when we first cancel it. */
    CANCEL_TRIES = 100,
    CANCEL_WAIT_MS = 5,
};

typedef enum lane_state {
    LANE_IDLE,
    LANE_BUSY, /* only now may the thread touch `bytes` and `len` */
    LANE_DONE,
    LANE_ENDED,
} lane_state;

typedef struct lane lane;
/* Moves bytes and sets `len` to their number. False if none will ever move again. */
typedef bool (*move_fn)(lane *self);

struct lane {
    mw_direct *direct;
    move_fn move;
    bool has_thread;
    uv_thread_t thread;
    HANDLE requested;
    HANDLE completed;
    OVERLAPPED call;
    _Atomic lane_state state;
    DWORD len;
    DWORD taken; /* of the bytes that were read */
    char bytes[CHUNK_BYTES];
};

struct mw_direct {
    int fd;
    HANDLE handle;
    bool is_pipe;
    mw_direct_fn on_ready;
    void *data;
    mw_notifier moved;
    SRWLOCK lock; /* keeps a thread from notifying once `is_closed` is set */
    atomic_bool is_closed;
    lane input;
    lane output;
};

bool mw_direct_is_needed(MW_UNUSED int fd, bool is_borrowed)
{
    return is_borrowed;
}

/* A pipe may be overlapped. A file gets no OVERLAPPED, which would set its position. */
static OVERLAPPED *begin_call(lane *self)
{
    /* The lowest bit keeps the result out of the host's completion port. */
    self->call = (OVERLAPPED){.hEvent = (HANDLE)((uintptr_t)self->completed | 1)};
    return self->direct->is_pipe ? &self->call : NULL;
}

static bool finish_call(lane *self, BOOL has_succeeded)
{
    if (!has_succeeded && GetLastError() == ERROR_IO_PENDING)
        has_succeeded = GetOverlappedResult(self->direct->handle, &self->call, &self->len, TRUE);
    /* Cygwin's pipes carry messages, of which we may get only a part. */
    return has_succeeded || GetLastError() == ERROR_MORE_DATA;
}

static bool read_bytes(lane *self)
{
    HANDLE handle = self->direct->handle;
    if (!finish_call(self,
                     ReadFile(handle, self->bytes, CHUNK_BYTES, &self->len, begin_call(self))))
        return false;
    /* An empty write to a pipe is not its end. */
    return self->len > 0 || PeekNamedPipe(handle, NULL, 0, NULL, NULL, NULL);
}

static bool read_console(lane *self)
{
    wchar_t text[CONSOLE_UNITS];
    DWORD count = 0;
    if (!ReadConsoleW(self->direct->handle, text, CONSOLE_UNITS, &count, NULL) || count == 0 ||
        text[0] == CONTROL_Z)
        return false;
    self->len = (DWORD)WideCharToMultiByte(CP_UTF8, 0, text, (int)count, self->bytes, CHUNK_BYTES,
                                           NULL, NULL);
    return true;
}

static bool write_bytes(lane *self)
{
    return finish_call(self, WriteFile(self->direct->handle, self->bytes, self->len, &self->len,
                                       begin_call(self)));
}

static void run_lane(void *data)
{
    lane *self = data;
    mw_direct *direct = self->direct;
    while (WaitForSingleObject(self->requested, INFINITE) == WAIT_OBJECT_0 && !direct->is_closed) {
        self->state = self->move(self) ? LANE_DONE : LANE_ENDED;
        AcquireSRWLockShared(&direct->lock);
        if (!direct->is_closed)
            mw_notify(&direct->moved, 0);
        ReleaseSRWLockShared(&direct->lock);
    }
}

static mw_flow request(lane *self)
{
    if (!self->has_thread) {
        self->requested = CreateEventW(NULL, FALSE, FALSE, NULL);
        self->completed = CreateEventW(NULL, TRUE, FALSE, NULL);
        self->has_thread = self->requested && self->completed &&
                           uv_thread_create(&self->thread, run_lane, self) == 0;
    }
    if (!self->has_thread) {
        self->state = LANE_ENDED;
        return MW_FLOW_ENDED;
    }
    self->taken = 0;
    self->state = LANE_BUSY;
    SetEvent(self->requested);
    return MW_FLOW_BLOCKED;
}

mw_flow mw_direct_read(mw_direct *direct, char *into, size_t room, size_t *count)
{
    lane *self = &direct->input;
    lane_state state = self->state;
    *count = 0;
    if (state == LANE_BUSY || state == LANE_ENDED)
        return state == LANE_BUSY ? MW_FLOW_BLOCKED : MW_FLOW_ENDED;
    if (self->taken == self->len)
        return request(self);
    *count = MW_MIN(room, (size_t)(self->len - self->taken));
    memcpy(into, self->bytes + self->taken, *count);
    self->taken += (DWORD)*count;
    return MW_FLOW_MOVED;
}

mw_flow mw_direct_write(mw_direct *direct, mw_str bytes, size_t *count)
{
    lane *self = &direct->output;
    lane_state state = self->state;
    *count = 0;
    if (state == LANE_BUSY || state == LANE_ENDED)
        return state == LANE_BUSY ? MW_FLOW_BLOCKED : MW_FLOW_ENDED;
    if (state == LANE_IDLE) {
        self->len = (DWORD)MW_MIN(bytes.len, (size_t)CHUNK_BYTES);
        memcpy(self->bytes, bytes.ptr, self->len);
        return request(self);
    }
    *count = self->len;
    self->state = LANE_IDLE;
    return MW_FLOW_MOVED;
}

static void on_moved(mw_notifier *notifier, MW_UNUSED unsigned number)
{
    mw_direct *direct = MW_CONTAINER(notifier, mw_direct, moved);
    direct->on_ready(direct->data);
}

mw_direct *mw_direct_open(mcpw_loop *loop, int fd, mw_direct_fn on_ready, void *data)
{
    mw_direct *direct = calloc(1, sizeof *direct);
    if (!direct)
        return NULL;
    direct->fd = fd;
    direct->handle = uv_get_osfhandle(fd);
    direct->is_pipe = GetFileType(direct->handle) == FILE_TYPE_PIPE;
    direct->on_ready = on_ready;
    direct->data = data;
    direct->input.direct = direct->output.direct = direct;
    direct->input.move = uv_guess_handle(fd) == UV_TTY ? read_console : read_bytes;
    direct->output.move = write_bytes;
    InitializeSRWLock(&direct->lock);
    mw_notifier_start(&direct->moved, loop, on_moved);
    return direct;
}

static bool end_thread(lane *self)
{
    SetEvent(self->requested);
    for (int tries = 0; tries < CANCEL_TRIES; tries++) {
        CancelIoEx(self->direct->handle, &self->call);
        CancelSynchronousIo(self->thread);
        if (WaitForSingleObject(self->thread, CANCEL_WAIT_MS) == WAIT_OBJECT_0)
            return uv_thread_join(&self->thread) == 0;
    }
    return false;
}

static bool end_lane(lane *self)
{
    if (self->has_thread && !end_thread(self))
        return false;
    if (self->requested)
        CloseHandle(self->requested);
    if (self->completed)
        CloseHandle(self->completed);
    return true;
}

void mw_direct_close(mw_direct *direct)
{
    if (!direct)
        return;
    AcquireSRWLockExclusive(&direct->lock);
    direct->is_closed = true;
    ReleaseSRWLockExclusive(&direct->lock);
    mw_notifier_stop(&direct->moved);
    bool has_input_ended = end_lane(&direct->input);
    /* A call that Windows cannot cancel still uses the memory, so we leak it rather than hang. */
    if (!end_lane(&direct->output) || !has_input_ended)
        return;
    mw_close(&direct->fd);
    free(direct);
}
