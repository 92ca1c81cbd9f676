/*
 * The stdio transport, which runs a server as a child process.
 *
 * Shutdown closes the child's stdin, then sends its group SIGTERM, then
 * SIGKILL; each step is cut short as soon as its work is done. A proxy instead passes on what its
 * client does, and leaves the child to end by itself.
 *
 * Windows has no SIGTERM, so that step is left out there, and EOF is the only request to end.
 */
#include "protocol/rpc/local.h"

#include "core/base/error.h"
#include "core/io/watch.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/path.h"

#include <signal.h>
#include <stdlib.h>

enum {
    /* The waits after EOF and after SIGTERM. Common clients give a server the longer one. */
    SAVING_MS = 2000,
    QUICK_EXIT_MS = 700,
    /* After EOF, the wait goes on while the group uses the CPU, up to this in all. */
    BUSY_SAVING_MS = 30 * 1000,
    AFTER_KILL_MS = 300,
    /* A closed pipe usually means an exit, whose status tells the user more. */
    AFTER_HANG_UP_MS = 500,
    /* How often to look for the exit when no descriptor announces it. */
    LOOK_RUNNING_MS = 250,
    LOOK_ENDING_MS = 5,
};

typedef enum stage {
    RUNNING,
    HUNG_UP,
    SENT_EOF,
    SENT_TERM,
    SENT_KILL,
    GONE,
} stage;

struct mw_child {
    mcpw_loop *loop;
    const mw_transport *transport; /* NULL once released */
    mw_process process;
    mw_lines lines;
    mw_stream *log;
    mw_watch exit;
    mw_timer look;
    mw_timer deadline; /* of the stage */
    stage stage;
    int64_t shutdown_ms; /* when the shutdown began */
    bool may_save;       /* it was sent more than handshakes and lists, or has served a proxy */
    bool is_input_over;
    bool was_signalled;
    bool owes_group_sigterm;
};

static void destroy(mw_timer *timer)
{
    free(MW_CONTAINER(timer, mw_child, deadline));
}

static void finish(mw_timer *timer)
{
    mw_child *child = MW_CONTAINER(timer, mw_child, deadline);
    child->stage = GONE;
    mw_timer_stop(&child->look);
    mw_watch_stop(&child->exit);
    mw_stream_close(mw_take(&child->log));
    mw_lines_cleanup(&child->lines);
    mw_close(&child->process.output);
    mw_close(&child->process.log);
    mw_process_release(&child->process);
    if (child->transport)
        return;
    mw_loop_release(child->loop);
    mw_defer(&child->deadline, child->loop, destroy);
}

static void look_for_exit(mw_timer *timer);

static void keep_looking(mw_child *child)
{
    if (!mw_watch_is_started(&child->exit) && !child->process.ended)
        mw_timer_start(&child->look, child->loop,
                       child->stage == RUNNING ? LOOK_RUNNING_MS : LOOK_ENDING_MS, look_for_exit);
}

static void enter(mw_child *child, stage next, int64_t wait_ms, mw_timer_fn then)
{
    child->stage = next;
    mw_timer_start(&child->deadline, child->loop, wait_ms, then);
    keep_looking(child);
}

static void kill_group(mw_timer *timer)
{
    mw_child *child = MW_CONTAINER(timer, mw_child, deadline);
    mw_process_kill(&child->process);
    enter(child, SENT_KILL, child->process.ended ? 0 : AFTER_KILL_MS, finish);
}

/* Launchers leave grandchildren behind, and those that matter hold the same pipes. */
static bool all_have_ended(const mw_child *child)
{
    return child->process.ended && !mw_stream_is_readable(child->lines.input) &&
           !mw_stream_is_readable(child->log);
}

static int64_t grace_ms(const mw_child *child)
{
    return child->may_save && !mw_loop_context(child->loop)->cancelled ? SAVING_MS : QUICK_EXIT_MS;
}

static void terminate_group(mw_timer *timer)
{
    mw_child *child = MW_CONTAINER(timer, mw_child, deadline);
    mw_lines_close_output(&child->lines);
    bool was_asked = mw_process_ask_to_end(&child->process, MW_WHOLE_GROUP);
    enter(child, SENT_TERM, was_asked && !all_have_ended(child) ? grace_ms(child) : 0, kill_group);
}

static void terminate_unless_busy(mw_timer *timer)
{
    mw_child *child = MW_CONTAINER(timer, mw_child, deadline);
    bool may_go_on = !child->process.ended && grace_ms(child) == SAVING_MS &&
                     mw_monotonic_ms() - child->shutdown_ms < BUSY_SAVING_MS;
    if (may_go_on && mw_process_activity(&child->process) == MW_ACTIVITY_BUSY)
        enter(child, SENT_EOF, LOOK_RUNNING_MS, terminate_unless_busy);
    else
        terminate_group(timer);
}

static bool is_left_to_end(const mw_child *child)
{
    return child->stage == RUNNING && (child->is_input_over || child->was_signalled);
}

static void shut_down(mw_child *child)
{
    mw_lines_discard(&child->lines);
    child->shutdown_ms = mw_monotonic_ms();
    if (child->lines.input)
        mw_stream_pause(child->lines.input, false);
    /* A server that was only asked for lists has nothing to save, and some linger after EOF. */
    if (!child->may_save || child->process.ended) {
        terminate_group(&child->deadline);
        return;
    }
    if (!mw_lines_is_sending(&child->lines))
        mw_lines_close_output(&child->lines);
    enter(child, SENT_EOF, grace_ms(child), terminate_unless_busy);
}

static void cut_wait_short(mw_child *child)
{
    bool is_over = child->stage == SENT_TERM ? all_have_ended(child) : child->process.ended;
    if (child->stage >= SENT_EOF && is_over)
        mw_defer(&child->deadline, child->loop, child->deadline.on_due);
}

static void on_log(void *data, MW_UNUSED mw_stream_event event)
{
    mw_child *child = data;
    mw_str bytes = mw_buf_str(mw_stream_received(child->log));
    if (child->transport && bytes.len > 0)
        mw_journal_log(child->transport->receiver->journal, bytes);
    mw_stream_consume(child->log, bytes.len);
    cut_wait_short(child);
}

/* True only if it is certain that the child has read none of what was sent. */
static bool has_read_nothing(const mw_child *child)
{
    return child->lines.output && mw_stream_is_all_unread(child->lines.output);
}

static void fail(mw_child *child, const mcpw_error *cause, mw_failure_kind failure_kind)
{
    if (is_left_to_end(child) && child->process.ended) {
        mw_lines_discard(&child->lines);
        enter(child, SENT_KILL, 0, finish);
    } else {
        shut_down(child);
    }
    mw_receiver *receiver = child->transport->receiver;
    receiver->on_failure(receiver, NULL, cause, failure_kind);
}

static void fail_gone(mw_child *child, mw_arena *arena, const char *how)
{
    mw_stream_read_now(child->log);
    bool has_log = child->transport->receiver->journal->log.len > 0;
    mcpw_error cause = {
        .status = MCPW_ERR_CONNECTION,
        .message = mw_format(arena, "the server %s", how),
        .hint = has_log
                    ? "look for the reason in its stderr, or run its command by hand"
                    : "run its command by hand, and check that it starts an MCP server on stdio",
    };
    /* A server that ended before it read anything would end again. */
    bool is_final = is_left_to_end(child) || has_read_nothing(child);
    fail(child, arena->failed ? &mw_no_memory : &cause,
         is_final ? MW_FAILURE_FINAL : MW_FAILURE_DIED);
}

static void fail_hung_up(mw_timer *timer)
{
    mw_child *child = MW_CONTAINER(timer, mw_child, deadline);
    mw_auto(mw_arena) arena = {0};
    fail_gone(child, &arena,
              mw_stream_is_readable(child->lines.input) ? "closed its stdin" : "closed its stdout");
}

/* A launcher may die of a signal while the server that it started is still at work. */
static bool outlives_launcher(mw_child *child)
{
    if (!is_left_to_end(child) || !child->was_signalled)
        return false;
    if (child->owes_group_sigterm)
        (void)mw_process_ask_to_end(&child->process, MW_WHOLE_GROUP);
    child->owes_group_sigterm = false;
    mw_lines_close_output(&child->lines);
    return mw_stream_is_readable(child->lines.input);
}

static void look_for_exit(mw_timer *timer)
{
    mw_child *child = MW_CONTAINER(timer, mw_child, look);
    mw_watch_stop(&child->exit);
    if (!mw_process_has_ended(&child->process)) {
        keep_looking(child);
        return;
    }
    mw_stream_read_now(child->lines.input); /* its last answers may still be in the pipe */
    if (outlives_launcher(child))
        return;
    mw_auto(mw_arena) arena = {0};
    if (child->stage <= HUNG_UP)
        fail_gone(child, &arena, mw_process_describe_end(&arena, &child->process));
    else
        cut_wait_short(child);
}

static void on_process_exit(mw_watch *watch, MW_UNUSED unsigned events)
{
    look_for_exit(&MW_CONTAINER(watch, mw_child, exit)->look);
}

static void on_line(mw_lines *lines, char *line, size_t len)
{
    mw_child *child = MW_CONTAINER(lines, mw_child, lines);
    mw_receiver *receiver = child->transport->receiver;
    child->may_save |= child->process.dies_with_parent;
    (void)receiver->on_message(receiver, line, len, NULL);
}

static void on_backlog(mw_lines *lines)
{
    mw_transport_report_backlog(MW_CONTAINER(lines, mw_child, lines)->transport);
}

static void review_own_end(mw_child *child)
{
    if (child->is_input_over && !mw_lines_is_sending(&child->lines))
        mw_lines_close_output(&child->lines);
    if (child->process.ended)
        mw_defer(&child->look, child->loop, look_for_exit);
}

static void on_lines_event(mw_lines *lines, mw_lines_event event)
{
    mw_child *child = MW_CONTAINER(lines, mw_child, lines);
    mw_auto(mcpw_error) *cause = NULL;
    if (event == MW_LINES_TOO_LONG) {
        (void)mw_fail_too_large(&cause, "a line on the server's stdout", lines->limit);
        fail(child, cause, MW_FAILURE_FINAL);
    } else if (event == MW_LINES_NO_MEMORY) {
        fail(child, &mw_no_memory, MW_FAILURE_FINAL);
    } else if (is_left_to_end(child)) {
        review_own_end(child);
    } else if (child->stage == RUNNING && event != MW_LINES_OUTPUT_SENT) {
        enter(child, HUNG_UP, AFTER_HANG_UP_MS, fail_hung_up);
    } else if (child->stage == SENT_EOF && event != MW_LINES_INPUT_ENDED) {
        mw_lines_close_output(&child->lines);
    } else {
        cut_wait_short(child);
    }
}

static mcpw_status watch(mw_child *child, mcpw_error **error)
{
    static const mw_lines_handlers handlers = {on_line, on_lines_event, on_backlog};
    mw_process *process = &child->process;
    mcpw_loop *loop = child->loop;
    MW_TRY(mw_stream_open(&child->lines.output, loop, &process->input, error));
    MW_TRY(mw_stream_open(&child->lines.input, loop, &process->output, error));
    mw_lines_start(&child->lines, loop, &handlers);
    MW_TRY(mw_stream_open(&child->log, loop, &process->log, error));
    mw_stream_set_handler(child->log, on_log, child);
    mw_stream_pause(child->log, false);
    if (process->exit != MW_NO_WAITABLE)
        MW_TRY(mw_watch_ready(&child->exit, loop, process->exit, on_process_exit, error));
    keep_looking(child);
    return MCPW_OK;
}

/* The loop goes on to end the process group, and then frees the child. */
static void release(mw_child *child)
{
    if (!child)
        return;
    child->transport = NULL;
    if (child->stage == GONE) {
        mw_defer(&child->deadline, child->loop, destroy);
        return;
    }
    mw_loop_hold(child->loop);
    if (child->stage <= HUNG_UP)
        shut_down(child);
}

void mw_child_end_input(mw_child *child)
{
    if (child->stage != RUNNING || child->is_input_over)
        return;
    child->is_input_over = true;
    review_own_end(child);
}

/* The stage stays, so the end is noticed and reported as if the child had died of the signal. */
static void kill_in_place_of_signal(mw_timer *timer)
{
    mw_process_kill(&MW_CONTAINER(timer, mw_child, deadline)->process);
}

/*
 * Clients send SIGTERM to the process that they started. Launchers such as npx pass it on, so the
 * rest of the group gets it only once that process has ended. A terminal signals the whole group.
 */
void mw_child_signal(mw_child *child, int number)
{
    if (child->stage > HUNG_UP)
        return;
    child->was_signalled = true;
    bool is_for_leader = number == SIGTERM && !child->process.ended;
    child->owes_group_sigterm |= is_for_leader;
    if (is_for_leader ? mw_process_ask_to_end(&child->process, MW_LEADER_ALONE)
                      : mw_process_pass_signal(&child->process, number))
        return;
    mw_child_end_input(child);
    if (!mw_timer_is_set(&child->deadline))
        mw_timer_start(&child->deadline, child->loop, SAVING_MS, kill_in_place_of_signal);
}

/* The transport outlives a child when it restarts the server. */
typedef struct local {
    mw_transport transport;
    mw_arena arena;
    mcpw_loop *loop;
    mw_command command;
    mw_child *child;
    bool dies_with_parent;
} local;

static local *local_of(const mw_transport *transport)
{
    return MW_CONTAINER(transport, local, transport);
}

static mcpw_status local_send(mw_transport *transport, const mw_message *message,
                              mcpw_error **error)
{
    mw_child *child = local_of(transport)->child;
    child->may_save |= !message->harmless;
    return mw_lines_send(&child->lines, message->bytes, error);
}

/* This is safe inside a callback, because a released child never touches its transport again. */
static void local_close(mw_transport *transport)
{
    local *self = local_of(transport);
    release(self->child);
    mw_arena_cleanup(&self->arena);
    free(self);
}

static mcpw_status local_start(mw_transport *transport, mcpw_error **error)
{
    local *self = local_of(transport);
    mw_process process;
    mw_child *child = malloc(sizeof *child);
    if (!child)
        return mw_fail_memory(error);
    mcpw_status status = mw_process_start(&process, &self->command, error);
    if (status != MCPW_OK) {
        free(child);
        return status;
    }
    *child = (mw_child){.loop = self->loop, .transport = transport, .process = process};
    status = watch(child, error);
    if (status != MCPW_OK) {
        release(child);
        return status;
    }
    release(self->child);
    self->child = child;
    return self->dies_with_parent ? mw_process_kill_with_parent(&child->process, error) : MCPW_OK;
}

static const char *local_explain_silence(const mw_transport *transport)
{
    if (has_read_nothing(local_of(transport)->child))
        return "it has not read its stdin: it may still be starting or downloading (allow more "
               "time), or may not be a stdio server";
    return "run its command by hand: it may be waiting for something, or expect Content-Length "
           "framing where MCP has one message a line";
}

static mw_activity local_activity(mw_transport *transport)
{
    mw_child *child = local_of(transport)->child;
    return child->stage == GONE ? MW_ACTIVITY_IDLE : mw_process_activity(&child->process);
}

static void local_pause(mw_transport *transport, bool is_paused)
{
    mw_child *child = local_of(transport)->child;
    if (child->stage <= HUNG_UP)
        mw_stream_pause(child->lines.input, is_paused);
}

static mw_backlog local_backlog(const mw_transport *transport)
{
    return mw_lines_backlog(&local_of(transport)->child->lines);
}

static const mw_transport_ops local_ops = {
    .send = local_send,
    .close = local_close,
    .restart = local_start,
    .explain_silence = local_explain_silence,
    .activity = local_activity,
    .pause = local_pause,
    .backlog = local_backlog,
};

mw_child *mw_local_child(const mw_transport *transport)
{
    return transport && transport->ops == &local_ops ? local_of(transport)->child : NULL;
}

const mw_process *mw_child_process(const mw_child *child)
{
    return !child || child->stage == GONE ? NULL : &child->process;
}

mcpw_status mw_local_kill_with_parent(mw_transport *transport, mcpw_error **error)
{
    if (!mw_local_child(transport))
        return MCPW_OK;
    local_of(transport)->dies_with_parent = true;
    return mw_process_kill_with_parent(&local_of(transport)->child->process, error);
}

mw_command mw_local_command(mw_arena *arena, const mcpw_context *ctx, const mcpw_endpoint *endpoint)
{
    const char *directory = endpoint->directory;
    return (mw_command){
        endpoint->argv,
        endpoint->environment ? endpoint->environment : ctx->environment,
        directory ? mw_path_resolve(arena, ctx->directory, directory) : ctx->directory,
    };
}

mcpw_status mw_local_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                          mcpw_error **error)
{
    local *self = calloc(1, sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    self->transport = (mw_transport){.ops = &local_ops, .kind = MCPW_TRANSPORT_STDIO};
    self->loop = loop;
    mw_auto(mw_transport) *transport = &self->transport;

    mw_arena *arena = &self->arena;
    self->command = mw_local_command(arena, mw_loop_context(loop), endpoint);
    self->command.argv = mw_strv_dup(arena, endpoint->argv);
    if (endpoint->environment)
        self->command.environment = mw_strv_dup(arena, endpoint->environment);
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(local_start(transport, error));
    *out = mw_take(&transport);
    return MCPW_OK;
}
