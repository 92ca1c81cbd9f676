/* Reading a file or the standard input piece by piece. */
#include "core/os/input.h"

#include "core/base/error.h"
#include "core/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

mcpw_status mw_input_open(mw_input *input, const char *path, mcpw_error **error)
{
    *input = (mw_input){.name = "the standard input", .fd = STDIN_FILENO};
    if (!path)
        return MCPW_OK;
    *input = (mw_input){path, open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), true};
    return input->fd < 0 ? mw_fail_errno(error, errno, "read", path) : MCPW_OK;
}

void mw_input_cleanup(mw_input *input)
{
    if (input->owned)
        mw_close(&input->fd);
}

mcpw_status mw_input_read(const mw_input *input, const mcpw_context *ctx, mw_buf *into, size_t most,
                          mcpw_error **error)
{
    char *room = mw_buf_reserve(into, most);
    if (!room)
        return mw_fail_memory(error);
    for (;;) {
        struct pollfd waiting = {.fd = input->fd, .events = POLLIN};
        (void)poll(&waiting, 1, MW_CANCEL_LOOK_MS);
        MW_TRY(mw_check_cancelled(ctx, error));
        if (!waiting.revents)
            continue;
        ssize_t got = read(input->fd, room, most);
        if (got >= 0) {
            mw_buf_resize(into, into->len + (size_t)got);
            return MCPW_OK;
        }
        if (errno != EINTR && errno != EAGAIN)
            return mw_fail_errno(error, errno, "read", input->name);
    }
}

mcpw_status mw_file_examine(mw_file_facts *facts, const char *path, mcpw_error **error)
{
    *facts = (mw_file_facts){0};
    struct stat info;
    if (stat(path, &info) != 0)
        return mw_fail_errno(error, errno == ELOOP ? ENOENT : errno, "read", path);
    if (S_ISDIR(info.st_mode) && access(path, R_OK | X_OK) != 0)
        return mw_fail_errno(error, errno, "read", path);
    *facts = (mw_file_facts){
        .identity = {(uint64_t)info.st_dev, (uint64_t)info.st_ino},
        .modified_ms = (int64_t)info.st_mtime * 1000,
        .is_folder = S_ISDIR(info.st_mode),
        .is_regular = S_ISREG(info.st_mode),
    };
    return MCPW_OK;
}
