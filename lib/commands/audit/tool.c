/* Asking a package manager for its default registry, so that none is built in. */
#include "commands/audit/settings.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/poll.h"
#include "core/os/process.h"
#include "core/os/stream.h"

enum {
    MOST_OUTPUT = 1 << 18,
    FARTHEST_URL = 400, /* from the marker */
    PATIENCE_MS = 15000,
    EXIT_PATIENCE_MS = 1000,
    TICK_MS = 2,
};

/* Reads into `text`, if there is one. A stream that has ended is closed. */
static void drain(int *fd, mw_buf *text)
{
    char piece[4096];
    size_t count = 0;
    mw_flow flow = *fd < 0 ? MW_FLOW_BLOCKED : mw_stream_read(*fd, piece, sizeof piece, &count);
    if (flow == MW_FLOW_MOVED && text)
        mw_buf_add(text, (mw_str){piece, count});
    if (flow == MW_FLOW_ENDED)
        mw_close(fd);
}

static bool ends_soon(mw_process *process)
{
    int64_t deadline = mw_monotonic_ms() + EXIT_PATIENCE_MS;
    while (!mw_process_has_ended(process) && mw_monotonic_ms() < deadline)
        (void)mw_poll(NULL, 0, TICK_MS, NULL);
    return process->ended;
}

/* Whether the process ended well, with all its output in `text`. */
static bool collect(mw_process *process, const mcpw_context *ctx, mw_buf *text)
{
    int64_t deadline = mw_monotonic_ms() + PATIENCE_MS;
    while (process->output >= 0) {
        struct pollfd fds[] = {{.fd = process->output, .events = MW_READABLE},
                               {.fd = process->log, .events = MW_READABLE}};
        int64_t left = deadline - mw_monotonic_ms();
        if (left <= 0 || text->len > MOST_OUTPUT || mw_check_cancelled(ctx, NULL) != MCPW_OK ||
            mw_poll(fds, MW_COUNT(fds), (int)MW_MIN(left, MW_CANCEL_LOOK_MS), NULL) != MCPW_OK)
            return false;
        drain(&process->output, text);
        drain(&process->log, NULL);
    }
    return ends_soon(process) && process->exit_status <= 0 && process->exit_signal == 0;
}

/* It runs in the root folder, where no project's settings apply. */
static mw_str output_of(mw_machine *machine, const char *const *argv)
{
    const char *const *own = MW_WORDS("COLUMNS=1000", "npm_config_update_notifier=false");
    mw_strings environment = {0};
    for (const char *const *pair = machine->ctx->environment; *pair; pair++)
        if (!mw_env_lookup(own, (mw_str){*pair, strcspn(*pair, "=")}))
            mw_push(machine->arena, &environment, *pair);
    for (; *own; own++)
        mw_push(machine->arena, &environment, *own);

    mw_process process;
    mcpw_status status =
        mw_process_start(&process, &(mw_command){argv, mw_strv(&environment), "/"}, NULL);
    machine->arena->failed |= status == MCPW_ERR_MEMORY;
    if (status != MCPW_OK)
        return MW_STR("");
    mw_auto(mw_buf) text = {0};
    mw_close(&process.input);
    bool succeeded = collect(&process, machine->ctx, &text);
    mw_process_kill(&process);
    ends_soon(&process);
    mw_close(&process.output);
    mw_close(&process.log);
    mw_process_release(&process);
    return succeeded ? mw_buf_keep(machine->arena, &text) : MW_STR("");
}

const char *mw_ask_tool(mw_machine *machine, const char *const *argv, const char *marker)
{
    const char *answer = mw_map_get(&machine->answers, mw_cstr(argv[0]));
    if (!answer) {
        const char *start = strstr(output_of(machine, argv).ptr, marker);
        const char *url = start ? strstr(start, "http") : NULL;
        answer = url && url - start < FARTHEST_URL
                     ? mw_str_dup(machine->arena, (mw_str){url, strcspn(url, " \t\r\n)>")}).ptr
                     : "";
        mw_map_put(machine->arena, &machine->answers, mw_cstr(argv[0]), answer);
    }
    return *answer ? answer : NULL;
}
