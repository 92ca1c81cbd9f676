/* Streams over each kind of descriptor, listeners, and jobs on worker threads. */
#include "protocol/rpc/rig.h"

#include "core/io/listener.h"
#include "core/io/work.h"
#include "core/os/clock.h"
#include "core/os/local_socket.h"
#include "protocol/rpc/transport.h"

#include <uv.h>

enum {
    LARGER_THAN_A_PIPE = 3 * 1000 * 1000,
};

static void note_event(void *data, mw_stream_event event)
{
    *(unsigned *)data |= 1U << event;
}

static mw_stream *borrow(rig *self, int fd, unsigned *events)
{
    mw_stream *stream = NULL;
    assert_ok(mw_stream_borrow(&stream, loop_of(self), fd, "stream", NULL));
    mw_stream_set_handler(stream, note_event, events);
    return stream;
}

static void write_much(mw_stream *stream)
{
    memset(mw_stream_reserve(stream, LARGER_THAN_A_PIPE), 'x', LARGER_THAN_A_PIPE);
    mw_stream_commit(stream, LARGER_THAN_A_PIPE);
}

static void await_event(rig *self, const unsigned *events, mw_stream_event event)
{
    while (!(*events & 1U << event))
        assert_ok(mcpw_loop_step(self->loop, -1, NULL));
}

static int open_file(const char *path, int flags)
{
    uv_fs_t request;
    int fd = uv_fs_open(NULL, &request, path, flags, 0600, NULL);
    uv_fs_req_cleanup(&request);
    assert_true(fd >= 0);
    return fd;
}

static void await_sent(rig *self, const mw_stream *stream)
{
    while (mw_stream_unsent(stream) > 0)
        assert_ok(mcpw_loop_step(self->loop, -1, NULL));
}

static void pass_bytes(rig *self, int ends[2], bool is_file)
{
    unsigned events = 0;
#ifndef _WIN32
    int flags = fcntl(ends[0], F_GETFL);
#endif
    mw_stream *reader = borrow(self, ends[0], &events);
    mw_stream *writer = borrow(self, ends[1], &events);
    mw_close(&ends[1]);
    write_much(writer);
    write_much(writer);
    assert_ok(mcpw_loop_step(self->loop, 0, NULL));
    assert_int_equal(mw_stream_received(reader)->len, 0);
    mw_stream_pause(reader, is_file);
    await_sent(self, writer);
    mw_stream_pause(reader, false);
    mw_stream_close(writer);
    await_event(self, &events, MW_STREAM_INPUT_ENDED);
    assert_int_equal(mw_stream_received(reader)->len, 2 * LARGER_THAN_A_PIPE);
    mw_stream_close(reader);
#ifndef _WIN32
    assert_int_equal(fcntl(ends[0], F_GETFL), flags);
#endif
    mw_close(&ends[0]);
}

static void bytes_arrive_and_descriptors_come_back_unchanged(void **state)
{
    rig *self = *state;
    int ends[2];
    assert_ok(mw_pipe(ends, NULL));
    pass_bytes(self, ends, false);
    assert_int_equal(uv_pipe(ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE), 0);
    pass_bytes(self, ends, false);
#ifndef _WIN32
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    pass_bytes(self, ends, false);
#endif
    ends[1] = open_file(scratch_path(self->box, "file"), UV_FS_O_WRONLY | UV_FS_O_CREAT);
    ends[0] = open_file(scratch_path(self->box, "file"), UV_FS_O_RDONLY);
    pass_bytes(self, ends, true);
}

static void the_null_device_takes_all_and_gives_nothing(void **state)
{
    unsigned events = 0;
    int fd = open_file(ON_WINDOWS ? "NUL" : "/dev/null", UV_FS_O_RDWR);
    mw_auto(mw_stream) *stream = borrow(*state, fd, &events);
    mw_close(&fd);
    write_much(stream);
    await_sent(*state, stream);
    mw_stream_pause(stream, false);
    await_event(*state, &events, MW_STREAM_INPUT_ENDED);
    assert_int_equal(events & (1U << MW_STREAM_READ | 1U << MW_STREAM_OUTPUT_ENDED), 0);
}

static void a_close_gives_up_a_blocked_read_and_a_blocked_write(void **state)
{
    rig *self = *state;
    for (int flags = 0; flags <= UV_NONBLOCK_PIPE; flags += UV_NONBLOCK_PIPE) {
        int silent[2];
        int full[2];
        unsigned events = 0;
        assert_int_equal(uv_pipe(silent, flags, flags), 0);
        assert_int_equal(uv_pipe(full, flags, flags), 0);
        mw_stream *reader = borrow(self, silent[0], &events);
        mw_stream *writer = borrow(self, full[1], &events);
        mw_close(&silent[0]);
        mw_close(&full[1]);
        mw_stream_pause(reader, false);
        write_much(writer);
        for (int turn = 0; turn < 5; turn++)
            assert_ok(mcpw_loop_step(self->loop, 10, NULL));
        mw_stream_close(reader);
        mw_stream_close(writer);

        /* The other ends notice only if no thread still holds ours. */
        reader = borrow(self, full[0], &events);
        writer = borrow(self, silent[1], &events);
        mw_stream_pause(reader, false);
        write_much(writer);
        await_event(self, &events, MW_STREAM_INPUT_ENDED);
        await_event(self, &events, MW_STREAM_OUTPUT_ENDED);
        mw_stream_close(reader);
        mw_stream_close(writer);
        mw_close(&silent[1]);
        mw_close(&full[0]);
    }
}

static void a_pipe_can_be_read_between_turns(void **state)
{
    rig *self = *state;
    int ends[2];
    mw_auto(mw_stream) *reader = NULL;
    mw_auto(mw_stream) *writer = NULL;
    assert_int_equal(uv_pipe(ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE), 0);
    assert_ok(mw_stream_open(&reader, loop_of(self), &ends[0], NULL));
    assert_ok(mw_stream_open(&writer, loop_of(self), &ends[1], NULL));
    mw_stream_read_now(reader);
    assert_true(mw_stream_is_readable(reader));
    *mw_stream_reserve(writer, 1) = 'x';
    mw_stream_commit(writer, 1);
    await_sent(self, writer);
    mw_stream_read_now(reader);
    assert_string_equal(mw_stream_received(reader)->data, "x");
    assert_false(mw_stream_is_all_unread(writer));
    mw_stream_close(mw_take(&writer));
    mw_stream_read_now(reader);
    assert_false(mw_stream_is_readable(reader));
}

static void a_pipe_tells_that_nothing_was_read(void **state)
{
#ifdef __APPLE__
    skip_if(true, "macOS does not tell");
#endif
    skip_if(getenv("MCPW_TEST_WINE"), "Wine does not measure what a pipe holds");
    int ends[2];
    mw_auto(mw_stream) *writer = NULL;
    assert_int_equal(uv_pipe(ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE), 0);
    assert_ok(mw_stream_open(&writer, loop_of(*state), &ends[1], NULL));
    *mw_stream_reserve(writer, 1) = 'x';
    mw_stream_commit(writer, 1);
    await_sent(*state, writer);
    assert_true(mw_stream_is_all_unread(writer));
    mw_close(&ends[0]);
}

typedef struct slow_reader {
    int fd;
    size_t total;
} slow_reader;

static void read_slowly(void *data)
{
    slow_reader *self = data;
    static char bytes[64 * 1024];
    uv_buf_t room = uv_buf_init(bytes, sizeof bytes);
    uv_fs_t request;
    for (int count; (count = uv_fs_read(NULL, &request, self->fd, &room, 1, -1, NULL)) > 0;) {
        self->total += (size_t)count;
        mw_sleep_ms(count / 2000);
    }
}

static void a_slow_reader_gets_all_of_the_last_message(void **state)
{
    rig *self = *state;
    int input[2];
    int output[2];
    mw_transport *transport = NULL;
    assert_ok(mw_pipe(input, NULL));
    assert_ok(mw_pipe(output, NULL));
    assert_ok(mw_descriptors_open(&transport, loop_of(self), input[0], output[1], NULL));
    mw_close(&output[1]);
    mw_auto(char) *text = calloc(1, LARGER_THAN_A_PIPE);
    mw_message message = {.bytes = {text, LARGER_THAN_A_PIPE}};
    assert_ok(transport->ops->send(transport, &message, NULL));
    transport->ops->close(transport);
    slow_reader reader = {.fd = output[0]};
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, read_slowly, &reader), 0);
    hang_up(self);
    assert_int_equal(uv_thread_join(&thread), 0);
    assert_int_equal(reader.total, LARGER_THAN_A_PIPE + 1);
    mw_close(&output[0]);
    mw_close(&input[0]);
    mw_close(&input[1]);
}

static void keep_connection(void *data, mw_stream *stream)
{
    *(mw_stream **)data = stream;
}

static void a_local_socket_serves_many_at_a_path_of_any_length(void **state)
{
    rig *self = *state;
    const char *path = socket_path(self, mw_format(self->arena, "%0120d", 0), 0);
    mw_listener *listener = NULL;
    mw_stream *accepted = NULL;
    int fd = -1;
    assert_int_equal(mw_local_connect(&fd, path, NULL), MCPW_ERR_CONNECTION);
    assert_ok(mw_listen_local(&listener, loop_of(self), path, keep_connection, &accepted, NULL));
    if (!ON_WINDOWS)
        assert_int_equal(scratch_mode(self->box, path + strlen(self->box->root)), 0600);
    for (int i = 0; i < 20; i++) {
        mw_auto(mw_stream) *client = NULL;
        assert_ok(mw_local_connect(&fd, path, NULL));
        assert_ok(mw_stream_open(&client, self->loop, &fd, NULL));
        while (!accepted)
            assert_ok(mcpw_loop_step(self->loop, -1, NULL));
        unsigned events = 0;
        mw_stream_set_handler(client, note_event, &events);
        mw_stream_pause(client, false);
        write_much(accepted);
        await_sent(self, accepted);
        mw_stream_close(mw_take(&accepted));
        await_event(self, &events, MW_STREAM_INPUT_ENDED);
        assert_int_equal(mw_stream_received(client)->len, LARGER_THAN_A_PIPE);
    }
    mw_listener_close(listener);
    assert_int_equal(mw_local_connect(&fd, path, NULL), MCPW_ERR_CONNECTION);
}

static void a_local_socket_cannot_be_taken_twice(void **state)
{
    skip_if(getenv("MCPW_TEST_WINE"), "Wine ignores FILE_FLAG_FIRST_PIPE_INSTANCE");
    const char *path = socket_path(*state, "", 0);
    mw_auto(mw_local_server) *first = NULL;
    mw_auto(mw_local_server) *second = NULL;
    assert_ok(mw_local_listen(&first, path, NULL));
    assert_int_equal(mw_local_listen(&second, path, NULL), MCPW_ERR_IO);
}

static void a_loopback_connection_carries_bytes_both_ways(void **state)
{
    rig *self = *state;
    mw_listener *listener = NULL;
    mw_auto(mw_stream) *accepted = NULL;
    uint32_t port = 0;
    assert_ok(
        mw_listen_loopback(&listener, loop_of(self), &port, keep_connection, &accepted, NULL));
    const char *code = mw_format(self->arena,
                                 "import socket; s = socket.create_connection(('127.0.0.1', %u)); "
                                 "s.sendall(s.makefile('rb').read(%d))",
                                 port, LARGER_THAN_A_PIPE);
    const mcpw_context *ctx = self->box->ctx;
    mw_command echo = {STRINGS(getenv("MCPW_TEST_PYTHON"), "-Sc", code), ctx->environment,
                       ctx->directory};
    assert_ok(mw_process_start(&self->web, &echo, NULL));
    while (!accepted)
        assert_ok(mcpw_loop_step(self->loop, -1, NULL));
    mw_listener_close(listener);
    unsigned events = 0;
    mw_stream_set_handler(accepted, note_event, &events);
    mw_stream_pause(accepted, false);
    write_much(accepted);
    await_event(self, &events, MW_STREAM_INPUT_ENDED);
    assert_int_equal(mw_stream_received(accepted)->len, LARGER_THAN_A_PIPE);
}

static void a_reader_that_leaves_raises_no_signal(void **state)
{
    int ends[2];
    unsigned events = 0;
#ifndef _WIN32
    (void)signal(SIGPIPE, SIG_DFL);
#endif
    assert_ok(mw_pipe(ends, NULL));
    mw_auto(mw_stream) *writer = borrow(*state, ends[1], &events);
    write_much(writer);
    mw_close(&ends[0]);
    await_event(*state, &events, MW_STREAM_OUTPUT_ENDED);
    assert_int_equal(mw_stream_unsent(writer), 0);
    mw_close(&ends[1]);
}

typedef struct job {
    mw_work work;
    bool blocks_signals;
    int endings;
} job;

static void look_at_signals(mw_work *work)
{
#ifdef _WIN32
    MW_CONTAINER(work, job, work)->blocks_signals = true;
#else
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    MW_CONTAINER(work, job, work)->blocks_signals = sigismember(&mask, SIGINT);
#endif
}

static void run_until_abandoned(mw_work *work)
{
    while (!work->is_abandoned)
        mw_sleep_ms(1);
}

static void count_ending(mw_work *work)
{
    MW_CONTAINER(work, job, work)->endings++;
}

static void each_job_ends_once_before_its_loop(void **state)
{
    job slow = {0};
    job quick = {0};
    mw_work_start(&slow.work, loop_of(*state), run_until_abandoned, count_ending);
    mw_work_start(&quick.work, loop_of(*state), look_at_signals, count_ending);
    while (quick.endings == 0)
        assert_ok(mcpw_loop_step(loop_of(*state), -1, NULL));
    assert_true(quick.blocks_signals);
    assert_int_equal(slow.endings, 0);
    mw_work_abandon(&slow.work);
    rig_reset(*state);
    assert_int_equal(slow.endings, 1);
    assert_int_equal(quick.endings, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(bytes_arrive_and_descriptors_come_back_unchanged),
        rig_test(the_null_device_takes_all_and_gives_nothing),
        rig_test(a_close_gives_up_a_blocked_read_and_a_blocked_write),
        rig_test(a_pipe_can_be_read_between_turns),
        rig_test(a_pipe_tells_that_nothing_was_read),
        rig_test(a_slow_reader_gets_all_of_the_last_message),
        rig_test(a_local_socket_serves_many_at_a_path_of_any_length),
        rig_test(a_local_socket_cannot_be_taken_twice),
        rig_test(a_loopback_connection_carries_bytes_both_ways),
        rig_test(a_reader_that_leaves_raises_no_signal),
        rig_test(each_job_ends_once_before_its_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
