/* The JSON-RPC peer on its own. */
#include "protocol/rpc/rig.h"

#include "core/doc/stringify.h"

#define REPLY(members) "{\"jsonrpc\":\"2.0\",\"id\":$ID," members "}"

static void open_peer(rig *self, mcpw_message_fn on_message)
{
    rig_reset(self);
    mcpw_rpc_options options = {sizeof options, on_message, self, 0};
    self->endpoint.argv = fake_command(self, "fake_stdio.py", "");
    assert_ok(mcpw_rpc_open(&self->rpc, loop_of(self), &self->endpoint, &options, NULL));
}

/* The params that make the server write `text`, in two pieces. */
static const char *saying(rig *self, const char *text)
{
    mw_auto(mw_buf) params = {0};
    mw_buf_puts(&params, "{\"pause\":0.005,\"pieces\":[");
    mw_stringify_string(&params, (mw_str){text, 6});
    mw_buf_putc(&params, ',');
    mw_stringify_string(&params, mw_cstr(text + 6));
    mw_buf_puts(&params, "]}");
    return mw_buf_keep(self->arena, &params).ptr;
}

static void results_keep_their_bytes(void **state)
{
#define ODD "{ \"n\": [0.10, 18446744073709551616, NaN], \"s\": \"\\ud83d\\u0000\" }"
    static const char *const cases[][2] = {
        {REPLY("\"result\":" ODD) "\n", ODD},
        {"\xef\xbb\xbf" REPLY("\"result\":1") "\r\n", "1"},
        {REPLY("\"result\":null,\"error\":null") "\n", "null"},
        {"{\"result\":2,\"jsonrpc\":\"2.0\",\"id\":\"$ID\"}\n", "2"},
        {"[{\"jsonrpc\":\"2.0\",\"method\":\"x\"}," REPLY("\"result\":3") "]\n", "3"},
        {"{\"id\":$ID,\"result\":\"a log line\"}\n" REPLY("\"result\":4") "\n", "4"},
        {REPLY("\"result\":5") "\n" REPLY("\"result\":6") "\n", "5"},
    };
    rig *self = *state;
    open_peer(self, NULL);
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(ask(self, "say", saying(self, cases[i][0])).json, cases[i][1]);
}

static void errors_keep_their_object(void **state)
{
    rig *self = *state;
    open_peer(self, NULL);
    outcome got = ask(self, "fail", "{\"message\":\"two\\nlines\"}");
    assert_fails(got, MCPW_ERR_REMOTE, "fail failed: two lines (error -32000)");
    assert_string_equal(got.json, "{\"code\":-32000,\"message\":\"two\\nlines\"}");
    assert_int_equal(got.code, -32000);
    assert_fails(ask(self, "say", saying(self, REPLY("\"error\":\"bare\"") "\n")), MCPW_ERR_REMOTE,
                 "bare");
    assert_fails(ask(self, "say", saying(self, REPLY("\"x\":1") "\n")), MCPW_ERR_PROTOCOL,
                 "neither a result nor an error");
    assert_fails(ask(self, "run", "{\"code\":\"write('[' * 9999 + '\\\\n')\"}"), MCPW_ERR_LIMIT,
                 "nested deeper than the limit");
}

static void params_are_checked_and_sent_on_one_line(void **state)
{
    rig *self = *state;
    open_peer(self, NULL);
    mw_auto(char) *result = NULL;
    static const char *const bad[] = {"", "{", "7", "{} {}", "{\"a\":\"\n\"}", "{},\"id\":5"};
    for (size_t i = 0; i < MW_COUNT(bad); i++)
        assert_int_equal(mcpw_rpc_request(self->rpc, "echo", bad[i], &result, NULL),
                         MCPW_ERR_ARGUMENT);
    assert_ok(mcpw_rpc_notify(self->rpc, "a\"\nb", NULL, NULL));
    assert_ok(
        mcpw_rpc_request(self->rpc, "echo", "\xef\xbb\xbf{\r\n\"n\":1.50\n}\n", &result, NULL));
    assert_string_equal(result, "{\"n\":1.5}");
    assert_contains(received(self), "{\"jsonrpc\":\"2.0\",\"method\":\"a\\\"\\nb\"}\n"
                                    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"echo\","
                                    "\"params\":{  \"n\":1.50 }}\n");
}

static void answers_may_come_in_any_order(void **state)
{
    enum {
        COUNT = 3000
    };
    rig *self = *state;
    open_peer(self, NULL);
    outcome *got = mw_new_array(self->arena, outcome, COUNT);
    for (int i = 0; i < COUNT; i++) {
        got[i].rig = self;
        assert_ok(mcpw_rpc_send(self->rpc, i % 3 ? "hold" : "echo",
                                mw_format(self->arena, "{\"n\":%d}", i), keep, &got[i], NULL,
                                NULL));
        if (i % 100 == 0)
            assert_ok(mcpw_loop_step(self->loop, 0, NULL));
    }
    assert_ok(ask(self, "release", "{}").status);
    for (int i = 0; i < COUNT; i++)
        assert_string_equal(await(&got[i]).json, mw_format(self->arena, "{\"n\":%d}", i));
}

static void what_is_queued_is_still_written_after_closing(void **state)
{
    rig *self = *state;
    open_peer(self, NULL);
    const char *params = mw_format(self->arena, "{\"text\":\"%0500000d\"}", 0);
    assert_string_equal(ask(self, "echo", params).json, params);
    assert_ok(mcpw_rpc_notify(self->rpc, "large", params, NULL));
    assert_ok(mcpw_rpc_notify(self->rpc, "last", NULL, NULL));
    hang_up(self);
    assert_contains(received(self), "\"last\"}\nEOF");
}

static void echo_params(void *data, const char *id, const char *method, const char *params)
{
    rig *self = data;
    char *result = NULL;
    assert_int_equal(mcpw_rpc_request(self->rpc, "echo", NULL, &result, NULL), MCPW_ERR_ARGUMENT);
    if (id)
        assert_ok(mcpw_rpc_respond(self->rpc, id, params, false, NULL));
    if (mw_equal(method, "leave"))
        mcpw_rpc_free(mw_take(&self->rpc));
}

static void the_caller_may_answer_and_may_leave(void **state)
{
    rig *self = *state;
    open_peer(self, echo_params);
    const char *text = "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"m\",\"params\":[1.0]}\n" REPLY(
        "\"result\":1") "\n";
    assert_ok(ask(self, "say", saying(self, text)).status);
    await_received(self, "{\"jsonrpc\":\"2.0\",\"id\":0,\"result\":[1.0]}");

#define LEAVE "{\"jsonrpc\":\"2.0\",\"method\":\"leave\"}"
    char *result = NULL;
    const char *params = saying(self, "[" LEAVE "," LEAVE "]\n" LEAVE "\n");
    assert_int_equal(mcpw_rpc_request(self->rpc, "say", params, &result, NULL), MCPW_ERR_CANCELLED);
    assert_null(self->rpc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(results_keep_their_bytes),
        rig_test(errors_keep_their_object),
        rig_test(params_are_checked_and_sent_on_one_line),
        rig_test(answers_may_come_in_any_order),
        rig_test(what_is_queued_is_still_written_after_closing),
        rig_test(the_caller_may_answer_and_may_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
