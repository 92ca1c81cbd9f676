/* The loop, alone and inside a host's own poll(). */
#include "protocol/rpc/rig.h"

#include "core/io/watch.h"

#include <unistd.h>

typedef struct probe {
    mw_timer timer;
    mw_watch watch;
    char name;
    mw_buf *calls;
    struct probe *victim;
} probe;

static void note(probe *self)
{
    mw_buf_putc(self->calls, self->name);
    mw_watch_stop(&self->watch);
    if (self->victim) {
        mw_timer_stop(&self->victim->timer);
        mw_watch_stop(&self->victim->watch);
    }
}

static void on_timer(mw_timer *timer)
{
    note(MW_CONTAINER(timer, probe, timer));
}

static void on_watch(mw_watch *watch, MW_UNUSED unsigned events)
{
    note(MW_CONTAINER(watch, probe, watch));
}

static void timers_fire_in_order_unless_stopped(void **state)
{
    mcpw_loop *loop = loop_of(*state);
    mw_auto(mw_buf) calls = {0};
    /* Far apart and in the past, so that the clock plays no part. */
    static const int hours_ago[] = {3, 1, 5, 2, 4};
    probe probes[MW_COUNT(hours_ago)];
    for (size_t i = 0; i < MW_COUNT(probes); i++) {
        probes[i] = (probe){.name = (char)('0' + hours_ago[i]), .calls = &calls};
        mw_timer_start(&probes[i].timer, loop, hours_ago[i] * INT64_C(-3600000), on_timer);
    }
    probes[0].victim = &probes[3];
    assert_int_equal(mcpw_loop_timeout_ms(loop), 0);
    assert_ok(mcpw_loop_step(loop, -1, NULL));
    assert_string_equal(calls.data, "5431");
    assert_int_equal(mcpw_loop_timeout_ms(loop), -1);
}

static void a_stopped_watch_is_not_called(void **state)
{
    mcpw_loop *loop = loop_of(*state);
    mw_auto(mw_buf) calls = {0};
    int ends[2];
    assert_ok(mw_pipe(ends, NULL));
    int copy = dup(ends[1]);
    /* Both are ready in the same turn, and whichever is called first stops the other. */
    probe probes[2] = {{.name = 'x', .calls = &calls, .victim = &probes[1]},
                       {.name = 'x', .calls = &calls, .victim = &probes[0]}};
    assert_ok(mw_watch_start(&probes[0].watch, loop, ends[1], MW_WRITABLE, on_watch, NULL));
    assert_ok(mw_watch_start(&probes[1].watch, loop, copy, MW_WRITABLE, on_watch, NULL));
    assert_ok(mcpw_loop_step(loop, -1, NULL));
    assert_string_equal(calls.data, "x");
    mw_close(&copy);
    mw_close(&ends[0]);
    mw_close(&ends[1]);
}

/* One turn of a host's loop, on a copy of the array. Returns how many descriptors were ready. */
static int turn(mcpw_loop *loop, int timeout_ms)
{
    struct pollfd copy[16];
    size_t count = 0;
    const struct pollfd *fds = mcpw_loop_pollfds(loop, &count);
    assert_in_range(count, 1, MW_COUNT(copy));
    memcpy(copy, fds, count * sizeof *fds);
    int ready = poll(copy, count, timeout_ms);
    assert_ok(mcpw_loop_dispatch(loop, copy, count, NULL));
    return ready;
}

static void a_host_can_drive_it_and_is_not_woken_when_idle(void **state)
{
    rig *self = *state;
    static const char *const paths[] = {NULL, "/mcp", "/sse"};
    for (size_t i = 0; i < MW_COUNT(paths); i++) {
        const char *host = start_web(self, "");
        self->endpoint.argv = paths[i] ? NULL : fake_command(self, "fake_stdio.py", "");
        self->endpoint.url =
            paths[i] ? mw_format(self->arena, "http://%s%s", host, paths[i]) : NULL;
        open_client(self);
        outcome got = {.rig = self};
        assert_ok(mcpw_client_list(self->client, MCPW_LIST_TOOLS, keep, &got, NULL));
        /* Without a descriptor for a child's exit, the loop has to look now and then. */
        bool can_rest = self->web.exit != -1;
        while (got.calls == 0 || (can_rest && mcpw_loop_timeout_ms(self->loop) >= 0))
            turn(self->loop, mcpw_loop_timeout_ms(self->loop));
        assert_ok(got.status);
        assert_int_equal(turn(self->loop, 0), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(timers_fire_in_order_unless_stopped),
        rig_test(a_stopped_watch_is_not_called),
        rig_test(a_host_can_drive_it_and_is_not_woken_when_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
