/* Servers on pipes that misbehave, and how the user hears of it. */
#include "protocol/rpc/rig.h"

#define SECRET "not-a-real-secret-5150"

static void noise_on_stdout_is_skipped_and_reported(void **state)
{
    rig *self = *state;
    open_stdio(self, "banner");
    assert_string_equal(tool_names(self), "abc");
    assert_string_equal(findings(self),
                        "stdout-noise: the server wrote a line to stdout that is not "
                        "JSON-RPC: Server ready!\n");
    assert_lacks(received(self), "-32601");
}

static void silence_names_the_phase_and_a_likely_cause(void **state)
{
    rig *self = *state;
    self->options.timeout_ms = 100;
    open_stdio(self, "deaf");
    outcome got = list(self, MCPW_LIST_TOOLS);
    assert_fails(got, MCPW_ERR_TIMEOUT, "no answer to initialize within 100 ms");
#ifdef __linux__
    assert_contains(got.hint, "has not read its stdin");
#endif
}

static outcome stuck(rig *self)
{
    outcome kept = {.rig = self};
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_client_fail_timeout(self->client, &error);
    keep_error(&kept, error);
    return kept;
}

static void a_caller_can_ask_where_it_is_stuck(void **state)
{
    rig *self = *state;
    open_stdio(self, "ignores=initialize");
    await_received(self, "\"initialize\"");
    assert_fails(stuck(self), MCPW_ERR_TIMEOUT, "no answer to initialize");
    assert_contains(stuck(self).hint, "Content-Length");

    open_stdio(self, "ignores=tools/list");
    assert_ok(mcpw_client_list(self->client, MCPW_LIST_TOOLS, keep, NULL, NULL));
    await_received(self, "tools/list");
    assert_fails(stuck(self), MCPW_ERR_TIMEOUT, "no answer to tools/list");
    assert_lacks(stuck(self).hint, "Content-Length");

    open_stdio(self, "unlicensed ignores=server/discover");
    await_received(self, "server/discover");
    assert_fails(stuck(self), MCPW_ERR_REMOTE, "The licence has expired");
}

static void a_timeout_cancels_the_request_and_spares_the_connection(void **state)
{
    rig *self = *state;
    /* The server must start within this time too, and under Wine that takes longer. */
    int limit_ms = ON_WINDOWS ? 7500 : 1500;
    self->options.timeout_ms = (uint32_t)limit_ms;
    open_stdio(self, "");
    assert_fails(ask(self, "hold", "{}"), MCPW_ERR_TIMEOUT,
                 mw_format(self->arena, "no answer to hold within %d ms", limit_ms));
    assert_ok(ask(self, "release", "{}").status);
    assert_contains(received(self), "\"notifications/cancelled\",\"params\":{\"requestId\":2,");
    assert_string_equal(findings(self), "");
}

static void a_crash_shows_its_status_and_its_stderr(void **state)
{
    rig *self = *state;
    scratch_setenv(self->box, "API_TOKEN", SECRET);
    open_stdio(self, "crash");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION,
                 "initialize failed: the server exited with status 1");
    assert_string_equal(mcpw_client_stderr(self->client), "database is locked (using ***)");
#ifdef __linux__
    assert_int_equal(times_received(self, "start "), 1);
#endif
}

static void every_way_to_go_is_named(void **state)
{
    static const char *const cases[][3] = {
        {"", "os.kill(os.getpid(), 9)",
         ON_WINDOWS ? "run failed: the server exited with status 9"
                    : "run failed: the server was ended by signal SIGKILL"},
        {"grandchild", "os._exit(7)", "exited with status 7"},
        {"", "os.close(1); time.sleep(60)", "closed its stdout"},
    };
    rig *self = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        open_stdio(self, cases[i][0]);
        const char *params = mw_format(self->arena, "{\"code\":\"%s\"}", cases[i][1]);
        assert_fails(ask(self, "run", params), MCPW_ERR_CONNECTION, cases[i][2]);
        assert_int_equal(mcpw_client_send(self->client, "echo", NULL, keep, NULL, NULL, NULL),
                         MCPW_ERR_CONNECTION);
    }
}

static void a_flood_on_stderr_leaves_its_last_lines(void **state)
{
    rig *self = *state;
    open_stdio(self, "noisy");
    assert_string_equal(tool_names(self), "abc");
    mw_str tail = mw_cstr(mcpw_client_stderr(self->client));
    assert_true(mw_starts_with(tail, "noise 99"));
    assert_true(mw_ends_with(tail, "\nnoise 99999"));
    assert_in_range(tail.len, 1000, 2048);
}

static void a_cut_never_shows_part_of_a_secret(void **state)
{
    rig *self = *state;
    /* So long that masking shrinks the whole log to less than a tail. */
    mw_auto(mw_buf) secret = {0};
    mw_buf_fill(&secret, 'Z', 999);
    mw_buf_putc(&secret, 'Y');
    const mw_str pieces[] = {mw_buf_str(&secret), MW_STR(SECRET)};
    for (size_t run = 0; run < 60; run++) {
        mw_auto(mw_journal) journal = {0};
        mcpw_endpoint endpoint = {.secrets = STRINGS(secret.data, SECRET)};
        mw_journal_learn(&journal, loop_of(self), &endpoint);
        for (size_t written = 0; written < 70000 + run * 333; written += pieces[run % 2].len) {
            mw_journal_log(&journal, pieces[run % 2]);
            mw_journal_log(&journal, (mw_str){"...", 1 + run % 3});
        }
        const char *tail = mw_journal_log_tail(&journal);
        assert_int_equal(strspn(tail, "*."), strlen(tail));
    }
}

static void secrets_are_masked_wherever_they_came_from(void **state)
{
    rig *self = *state;
    self->endpoint.environment = STRINGS("DB_PASSWORD=from-the-environment");
    self->endpoint.secrets = STRINGS("from-the-caller");
    open_stdio(self, "--api-key from-the-arguments");
#define ALL "from-the-environment from-the-\\u001b[1mcaller from-the-arguments"
    assert_ok(ask(self, "log", "{\"text\":\"\\u001b]0;title\\u0007" ALL "\\r\\n\"}").status);
    assert_string_equal(ask(self, "fail", "{\"message\":\"" ALL "\"}").message,
                        "fail failed: *** *** *** (error -32000)");
    assert_string_equal(mcpw_client_stderr(self->client), "*** *** ***");
    assert_ok(ask(self, "run", "{\"code\":\"write('from-the-caller\\\\n')\"}").status);
    assert_contains(findings(self), "JSON-RPC: ***\n");
}

static void long_lines_pass_up_to_the_limit(void **state)
{
    rig *self = *state;
    self->box->options.max_message_bytes = 5000000;
    scratch_renew(self->box);
    open_stdio(self, "");
    assert_int_equal(strlen(ask(self, "big", "{\"bytes\":4999000}").json), 4999002);
    assert_fails(ask(self, "big", "{\"bytes\":5000000}"), MCPW_ERR_LIMIT, "of 5000000 bytes");
    open_stdio(self, "");
    assert_fails(ask(self, "run", "{\"code\":\"while True: write('x' * 9999)\"}"), MCPW_ERR_LIMIT,
                 "a line on the server's stdout is larger than the limit");
    /* The server stays busy, so a normal shutdown would give it half a minute to save. */
    mcpw_context_cancel(self->box->ctx);
}

static void content_length_framing_is_named(void **state)
{
    rig *self = *state;
    open_stdio(self, "content-length");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_PROTOCOL, "Content-Length headers");
    open_stdio(self, "content-length newline");
    assert_string_equal(tool_names(self), "abc");
    assert_contains(findings(self), "stdout-noise");
}

static void the_servers_own_requests_are_answered(void **state)
{
    rig *self = *state;
    open_stdio(self, "asks");
    assert_string_equal(tool_names(self), "abc");
    assert_contains(received(self), "\"id\":2,\"error\":{\"code\":-32601,");
    assert_contains(received(self), "\"id\":\"p\",\"result\":{}");
}

static void an_error_without_an_id_answers_nothing(void **state)
{
    rig *self = *state;
    open_stdio(self, "answers-notifications");
    assert_string_equal(tool_names(self), "abc");
    assert_contains(findings(self), "stray-reply");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(noise_on_stdout_is_skipped_and_reported),
        rig_test(silence_names_the_phase_and_a_likely_cause),
        rig_test(a_caller_can_ask_where_it_is_stuck),
        rig_test(a_timeout_cancels_the_request_and_spares_the_connection),
        rig_test(a_crash_shows_its_status_and_its_stderr),
        rig_test(every_way_to_go_is_named),
        rig_test(a_flood_on_stderr_leaves_its_last_lines),
        rig_test(a_cut_never_shows_part_of_a_secret),
        rig_test(secrets_are_masked_wherever_they_came_from),
        rig_test(long_lines_pass_up_to_the_limit),
        rig_test(content_length_framing_is_named),
        rig_test(the_servers_own_requests_are_answered),
        rig_test(an_error_without_an_id_answers_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
