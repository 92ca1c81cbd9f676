/* Running a short command to its end. */
#include "core/os/process.h"

#include "core/base/error.h"
#include "core/os/clock.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"

enum {
    MOST_OUTPUT = 256 << 10,
    EXIT_CHECK_MS = 5,
};

static void drain(int *fd, mw_buf *output)
{
    char bytes[4096];
    size_t count = 0;
    mw_flow flow = MW_FLOW_MOVED;
    while (*fd >= 0 && output->len < MOST_OUTPUT && !output->failed &&
           (flow = mw_fd_read(*fd, bytes, sizeof bytes, &count)) == MW_FLOW_MOVED)
        mw_buf_add(output, (mw_str){bytes, count});
    if (flow != MW_FLOW_BLOCKED)
        mw_close(fd);
}

mcpw_status mw_capture(mw_buf *output, mw_buf *log, const mcpw_context *ctx,
                       const mw_command *command, int timeout_ms, mcpw_error **error)
{
    mw_process process;
    MW_TRY(mw_process_start(&process, command, error));
    mw_close(&process.input);
    int64_t deadline = mw_monotonic_ms() + timeout_ms;
    for (bool ended = false; !ended;) {
        mw_process_wait(&process, EXIT_CHECK_MS);
        if (mw_monotonic_ms() > deadline || (ctx && ctx->cancelled))
            mw_process_kill(&process);
        ended = mw_process_has_ended(&process);
        drain(&process.output, output);
        drain(&process.log, log);
    }
    mw_process_kill(&process); /* Its children may still run. */
    mw_close(&process.output);
    mw_close(&process.log);
    mw_process_release(&process);
    MW_TRY(mw_buf_status(output, error));
    if (process.exit_status <= 0 && process.exit_signal == 0)
        return MCPW_OK;
    mw_auto(mw_arena) arena = {0};
    return mw_fail(error, MCPW_ERR_IO, "it %s", mw_process_describe_end(&arena, &process));
}
