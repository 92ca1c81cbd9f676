/* The loop, alone and inside a host's own poll(). */
#include "protocol/rpc/rig.h"

#include "core/io/watch.h"
#include "core/os/clock.h"
#include "core/os/local_socket.h"

#include <uv.h>
#ifndef _WIN32
#include <poll.h>
#endif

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
    assert_int_equal(mcpw_loop_timeout_ms(loop), ON_WINDOWS ? 10 : -1);
}

static void a_stopped_watch_is_not_called(void **state)
{
    mcpw_loop *loop = loop_of(*state);
    mw_auto(mw_buf) calls = {0};
    /* Both are ready in the same turn, and whichever is called first stops the other. */
    probe probes[2] = {{.name = 'x', .calls = &calls, .victim = &probes[1]},
                       {.name = 'x', .calls = &calls, .victim = &probes[0]}};
    mw_local_server *servers[2];
    int clients[2];
    for (int i = 0; i < 2; i++) {
        const char *path = socket_path(*state, "", i);
        assert_ok(mw_local_listen(&servers[i], path, NULL));
        assert_ok(mw_local_connect(&clients[i], path, NULL));
        assert_ok(
            mw_watch_ready(&probes[i].watch, loop, mw_local_arrival(servers[i]), on_watch, NULL));
    }
    while (calls.len == 0)
        assert_ok(mcpw_loop_step(loop, -1, NULL));
    assert_ok(mcpw_loop_step(loop, 0, NULL));
    assert_string_equal(calls.data, "x");
    for (int i = 0; i < 2; i++) {
        mw_close(&clients[i]);
        mw_local_server_close(servers[i]);
    }
}

static void wake_soon(void *loop)
{
    mw_sleep_ms(20);
    mcpw_loop_wake(loop);
}

static void a_wake_ends_this_wait_or_the_next(void **state)
{
    mcpw_loop *loop = loop_of(*state);
    assert_ok(mcpw_loop_step(loop, 0, NULL));
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, wake_soon, loop), 0);
    assert_ok(mcpw_loop_step(loop, -1, NULL));
    assert_int_equal(uv_thread_join(&thread), 0);
    mcpw_loop_wake(loop);
    assert_ok(mcpw_loop_step(loop, -1, NULL));
}

static void cancel_soon(void *ctx)
{
    mw_sleep_ms(20);
    mcpw_context_cancel(ctx);
}

static void a_cancellation_ends_the_waits_of_all_loops(void **state)
{
    rig *self = *state;
    mcpw_loop *loops[3];
    for (size_t i = 0; i < MW_COUNT(loops); i++)
        assert_ok(mcpw_loop_new(&loops[i], self->box->ctx, NULL));
    mcpw_loop_free(loops[1]);
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, cancel_soon, self->box->ctx), 0);
    while (mcpw_loop_step(loops[0], -1, NULL) == MCPW_OK)
        continue;
    assert_int_equal(uv_thread_join(&thread), 0);
    assert_ok(mcpw_loop_new(&loops[1], self->box->ctx, NULL));
    for (size_t i = 0; i < MW_COUNT(loops); i++) {
        assert_int_equal(mcpw_loop_step(loops[i], -1, NULL), MCPW_ERR_CANCELLED);
        assert_int_equal(mcpw_loop_step(loops[i], -1, NULL), MCPW_ERR_CANCELLED);
        mcpw_loop_free(loops[i]);
    }
}

/* One turn of a host's loop, on a copy of the array. Returns how many descriptors were ready. */
static int turn(mcpw_loop *loop, int timeout_ms)
{
    size_t count = 0;
    const struct pollfd *fds = mcpw_loop_pollfds(loop, &count);
#ifdef _WIN32
    assert_int_equal(count, 0);
    assert_in_range(timeout_ms, 0, 10);
    mw_sleep_ms(timeout_ms);
    assert_ok(mcpw_loop_dispatch(loop, fds, count, NULL));
    return 0;
#else
    struct pollfd copy[16];
    assert_in_range(count, 1, MW_COUNT(copy));
    memcpy(copy, fds, count * sizeof *fds);
    int ready = poll(copy, count, timeout_ms);
    assert_ok(mcpw_loop_dispatch(loop, copy, count, NULL));
    return ready;
#endif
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
        bool can_rest = !ON_WINDOWS && self->web.exit != -1;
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
        rig_test(a_wake_ends_this_wait_or_the_next),
        rig_test(a_cancellation_ends_the_waits_of_all_loops),
        rig_test(a_host_can_drive_it_and_is_not_woken_when_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
