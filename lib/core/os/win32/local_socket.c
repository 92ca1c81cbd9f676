/*
 * Named pipes. Any user can make a pipe of any name, so both sides check whose it is. libuv's own
 * listener is not used, because everybody may open its pipes for reading.
 */
#include "core/os/local_socket.h"

#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/win32/private.h"
#include "core/os/win32/wide.h"

#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <sddl.h>
#include <stdlib.h>

enum {
    /* So many can connect before the loop has accepted one. */
    BACKLOG = 8,
    BUFFER_BYTES = 64 * 1024,
    /* How long, and how often, a client waits while the backlog is full. */
    BUSY_WAIT_MS = 1000,
    BUSY_TRIES = 10,
};

typedef struct address {
    const wchar_t *name;
    SECURITY_ATTRIBUTES *security;
    PSID user;
} address;

typedef struct instance {
    HANDLE pipe; /* NULL if there is none */
    OVERLAPPED connecting;
    bool is_pending;
} instance;

struct mw_local_server {
    mw_arena arena;
    address address;
    HANDLE arrival; /* an event that all instances share */
    instance instances[BACKLOG];
};

static mcpw_status find_address(address *out, mw_arena *arena, const char *path, mcpw_error **error)
{
    char *user = NULL;
    if (!(out->security = mw_private_attributes(arena)) ||
        !GetSecurityDescriptorOwner(out->security->lpSecurityDescriptor, &out->user, &(BOOL){0}) ||
        !ConvertSidToStringSidA(out->user, &user))
        return mw_fail_errno(error, (int)GetLastError(), "find", "the current user");
    out->name =
        mw_wide(arena, mw_format(arena, "\\\\.\\pipe\\mcpw-%s-%s", user, mw_path_name(path)));
    LocalFree(user);
    return mw_arena_status(arena, error);
}

static HANDLE new_pipe(mw_local_server *server, DWORD flags)
{
    HANDLE pipe = CreateNamedPipeW(
        server->address.name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
        PIPE_TYPE_BYTE | PIPE_READMODE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
        BUFFER_BYTES, BUFFER_BYTES, 0, server->address.security);
    return pipe == INVALID_HANDLE_VALUE ? NULL : pipe;
}

/* The call fails if a client was quicker, and then the instance is ready at once. */
static void await_client(mw_local_server *server, instance *slot, HANDLE pipe)
{
    *slot = (instance){.pipe = pipe, .connecting.hEvent = server->arrival};
    slot->is_pending =
        !ConnectNamedPipe(pipe, &slot->connecting) && GetLastError() == ERROR_IO_PENDING;
    /* That reset the event, perhaps just after another instance had set it. */
    SetEvent(server->arrival);
}

static bool is_waiting(const instance *slot)
{
    return slot->is_pending && !HasOverlappedIoCompleted(&slot->connecting);
}

mcpw_status mw_local_listen(mw_local_server **out, const char *path, mcpw_error **error)
{
    mw_auto(mw_local_server) *server = calloc(1, sizeof *server);
    if (!server)
        return mw_fail_memory(error);
    MW_TRY(find_address(&server->address, &server->arena, path, error));
    server->arrival = CreateEventW(NULL, TRUE, FALSE, NULL);
    bool is_ready = server->arrival != NULL;
    for (size_t i = 0; is_ready && i < BACKLOG; i++) {
        HANDLE pipe = new_pipe(server, i == 0 ? FILE_FLAG_FIRST_PIPE_INSTANCE : 0);
        is_ready = pipe != NULL;
        if (pipe)
            await_client(server, &server->instances[i], pipe);
    }
    if (!is_ready)
        return mw_fail_errno(error, (int)GetLastError(), "listen on", path);
    *out = mw_take(&server);
    return MCPW_OK;
}

void mw_local_server_close(mw_local_server *server)
{
    if (!server)
        return;
    for (instance *slot = server->instances; slot < server->instances + BACKLOG; slot++) {
        if (!slot->pipe)
            continue;
        /* Windows writes to `connecting` until the cancelled call has ended. */
        CancelIoEx(slot->pipe, &slot->connecting);
        while (is_waiting(slot))
            Sleep(1);
        CloseHandle(slot->pipe);
    }
    if (server->arrival)
        CloseHandle(server->arrival);
    mw_arena_cleanup(&server->arena);
    free(server);
}

mw_waitable mw_local_arrival(const mw_local_server *server)
{
    return (mw_waitable)server->arrival;
}

/* Takes the pipe, also on failure. */
static int descriptor_of(HANDLE pipe)
{
    int fd = _open_osfhandle((intptr_t)pipe, _O_BINARY | _O_NOINHERIT);
    if (fd < 0)
        CloseHandle(pipe);
    return fd;
}

bool mw_local_accept(mw_local_server *server, int *fd)
{
    *fd = -1;
    ResetEvent(server->arrival);
    for (instance *slot = server->instances; slot < server->instances + BACKLOG; slot++) {
        if (is_waiting(slot))
            continue;
        /* The next instance comes first, so that the name is never free for another to take. */
        HANDLE next = new_pipe(server, 0);
        if (!next) {
            SetEvent(server->arrival);
            return false;
        }
        *fd = descriptor_of(slot->pipe);
        await_client(server, slot, next);
        break;
    }
    return true;
}

/* The flags keep the server from acting as us, in case it turns out to be another user's. */
static HANDLE open_pipe(const wchar_t *name)
{
    for (int tries = 1;; tries++) {
        HANDLE pipe =
            CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                        FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, NULL);
        if (pipe != INVALID_HANDLE_VALUE)
            return pipe;
        if (GetLastError() != ERROR_PIPE_BUSY || tries == BUSY_TRIES)
            return NULL;
        WaitNamedPipeW(name, BUSY_WAIT_MS);
    }
}

static bool belongs_to(HANDLE pipe, PSID user)
{
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    if (GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL,
                        NULL, &descriptor) != ERROR_SUCCESS)
        return false;
    bool is_same = owner && EqualSid(owner, user);
    LocalFree(descriptor);
    return is_same;
}

mcpw_status mw_local_connect(int *fd, const char *path, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    address wanted = {0};
    *fd = -1;
    MW_TRY(find_address(&wanted, &arena, path, error));
    HANDLE pipe = open_pipe(wanted.name);
    if (!pipe && GetLastError() == ERROR_FILE_NOT_FOUND)
        return mw_fail(error, MCPW_ERR_CONNECTION, "nobody listens on %s", path);
    if (!pipe)
        return mw_fail_errno(error, (int)GetLastError(), "connect to", path);
    if (!belongs_to(pipe, wanted.user)) {
        CloseHandle(pipe);
        return mw_fail(error, MCPW_ERR_IO, "cannot connect to %s: the pipe is not this user's",
                       path);
    }
    *fd = descriptor_of(pipe);
    return *fd < 0 ? mw_fail_errno(error, ERROR_TOO_MANY_OPEN_FILES, "connect to", path) : MCPW_OK;
}
