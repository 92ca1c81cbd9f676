/* Streams over each kind of descriptor, and jobs on worker threads. */
#include "protocol/rpc/rig.h"

#include "core/io/work.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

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

static void bytes_arrive_and_descriptors_come_back_unchanged(void **state)
{
    rig *self = *state;
    int kinds[3][2];
    assert_ok(mw_pipe(kinds[0], NULL));
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, kinds[1]), 0);
    kinds[2][1] = open(scratch_path(self->box, "file"), O_WRONLY | O_CREAT, 0600);
    kinds[2][0] = open(scratch_path(self->box, "file"), O_RDONLY);
    for (size_t i = 0; i < MW_COUNT(kinds); i++) {
        unsigned events = 0;
        mw_stream *reader = borrow(self, kinds[i][0], &events);
        mw_stream *writer = borrow(self, kinds[i][1], &events);
        mw_close(&kinds[i][1]);
        write_much(writer);
        write_much(writer);
        assert_ok(mcpw_loop_step(self->loop, 0, NULL));
        assert_int_equal(mw_stream_received(reader)->len, 0);
        mw_stream_pause(reader, false);
        while (mw_stream_unsent(writer) > 0)
            assert_ok(mcpw_loop_step(self->loop, -1, NULL));
        mw_stream_close(writer);
        await_event(self, &events, MW_STREAM_INPUT_ENDED);
        assert_int_equal(mw_stream_received(reader)->len, 2 * LARGER_THAN_A_PIPE);
        mw_stream_close(reader);
        assert_int_equal(fcntl(kinds[i][0], F_GETFL) & O_NONBLOCK, 0);
        mw_close(&kinds[i][0]);
    }
}

static void a_reader_that_leaves_raises_no_signal(void **state)
{
    int ends[2];
    unsigned events = 0;
    (void)signal(SIGPIPE, SIG_DFL);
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
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    MW_CONTAINER(work, job, work)->blocks_signals = sigismember(&mask, SIGINT);
}

static void run_until_abandoned(mw_work *work)
{
    while (!work->is_abandoned)
        poll(NULL, 0, 1);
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
        rig_test(a_reader_that_leaves_raises_no_signal),
        rig_test(each_job_ends_once_before_its_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
