/* What goes on around a call: progress, cancelling, questions, changes, resumption and headers. */
#include "rig.h"

static const char *const eras[] = {"legacy", "modern-only"};

typedef struct host {
    rig *rig;
    const char *heard; /* a line for each notification and question */
    int64_t questions[2];
    size_t question_count;
    bool hangs_up;
} host;

static void on_notification(void *data, const char *method, const char *params)
{
    host *self = data;
    self->heard = mw_format(self->rig->arena, "%s%s %s\n", self->heard, method, params);
}

static void on_question(void *data, int64_t question_id, const char *method, const char *params)
{
    host *self = data;
    on_notification(data, method, params);
    self->questions[self->question_count++] = question_id;
    if (self->hangs_up)
        mcpw_client_free(mw_take(&self->rig->client));
}

static host *new_host(rig *self)
{
    host *made = mw_new(self->arena, host);
    *made = (host){.rig = self, .heard = ""};
    self->options.on_notification = on_notification;
    self->options.on_question = on_question;
    self->options.data = made;
    return made;
}

static host *open_lively(rig *self, const char *era)
{
    host *made = new_host(self);
    rig_reset(self);
    self->endpoint.argv = fake_command(self, "fake_lively.py", era);
    open_client(self);
    assert_ok(mcpw_client_wait_ready(self->client, NULL));
    return made;
}

static void open_web(rig *self, const char *habits)
{
    self->endpoint.url = mw_format(self->arena, "http://%s/mcp", start_web(self, habits));
    open_client(self);
}

static const char *params_for(rig *self, const char *tool, const char *arguments)
{
    return mw_format(self->arena, "{\"name\":\"%s\",\"arguments\":%s}", tool, arguments);
}

static outcome call(rig *self, const char *tool, const char *arguments)
{
    return ask(self, "tools/call", params_for(self, tool, arguments));
}

static int64_t start(outcome *kept, const char *tool)
{
    int64_t id = 0;
    assert_ok(mcpw_client_send(kept->rig->client, "tools/call", params_for(kept->rig, tool, "{}"),
                               keep, kept, &id, NULL));
    return id;
}

static void await_heard(const host *listener, const char *part)
{
    while (!strstr(listener->heard, part))
        assert_ok(mcpw_loop_step(listener->rig->loop, -1, NULL));
}

static void typed_calls_keep_their_bytes(void **state)
{
    rig *self = *state;
    (void)open_lively(self, "legacy");
    mw_auto(char) *called = NULL;
    mw_auto(char) *read = NULL;
    mw_auto(char) *refused = NULL;
    assert_ok(mcpw_client_call_tool(self->client, "a\"b", "{\"n\": 0.10}", &called, NULL));
    assert_contains(received(self), "\"name\":\"a\\\"b\",\"arguments\":{\"n\": 0.10}");
    assert_ok(mcpw_client_read_resource(self->client, "note:1", &read, NULL));
    assert_string_equal(read, "{\"contents\":[{\"uri\":\"note:1\",\"blob\":\"AP8=\"}]}");
    assert_int_equal(mcpw_client_get_prompt(self->client, "a", "{},\"b\":1", &refused, NULL),
                     MCPW_ERR_ARGUMENT);
}

static void progress_extends_the_timeout_up_to_a_limit(void **state)
{
    rig *self = *state;
    self->options.timeout_ms = 1500;
    self->options.max_timeout_ms = 3500;
    host *listener = open_lively(self, "legacy");
    assert_ok(call(self, "work", "{\"steps\":16,\"pause\":0.1}").status);
    assert_contains(listener->heard, "\"progress\":15}");
    assert_fails(call(self, "work", "{\"steps\":9999,\"pause\":0.1}"), MCPW_ERR_TIMEOUT,
                 "no answer");
}

static void a_callers_progress_token_is_kept(void **state)
{
    rig *self = *state;
    for (size_t era = 0; era < MW_COUNT(eras); era++) {
        host *listener = open_lively(self, eras[era]);
        assert_ok(ask(self, "tools/call",
                      "{\"name\":\"work\",\"arguments\":{\"steps\":1},"
                      "\"_meta\":{\"progressToken\":\"mine\"}}")
                      .status);
        assert_contains(listener->heard, "{\"progressToken\":\"mine\",\"progress\":0}");
        assert_int_equal(times_received(self, "progressToken"), 1);
    }
}

static void a_call_is_cancelled_by_its_id(void **state)
{
    rig *self = *state;
    for (size_t era = 0; era < MW_COUNT(eras); era++) {
        (void)open_lively(self, eras[era]);
        outcome kept = {.rig = self};
        int64_t id = start(&kept, "hang");
        assert_true(mcpw_client_cancel(self->client, id));
        assert_false(mcpw_client_cancel(self->client, id));
        assert_int_equal(kept.calls, 0);
        assert_fails(await(&kept), MCPW_ERR_CANCELLED, "cancelled");
        assert_ok(call(self, "echo", "{}").status);
        assert_int_equal(times_received(self, "notifications/cancelled"), 1);
    }
}

static void a_call_that_is_cancelled_early_is_never_sent(void **state)
{
    rig *self = *state;
    open_stdio(self, "plain");
    outcome kept = {.rig = self};
    assert_true(mcpw_client_cancel(self->client, start(&kept, "hang")));
    assert_ok(ask(self, "echo", "{\"a\":1}").status);
    assert_int_equal(kept.status, MCPW_ERR_CANCELLED);
    assert_int_equal(times_received(self, "hang") + times_received(self, "cancelled"), 0);
}

static void questions_are_answered_later_in_any_order(void **state)
{
    rig *self = *state;
    self->options.capabilities = "{\"elicitation\":{},\"roots\":{}}";
    for (size_t era = 0; era < MW_COUNT(eras); era++) {
        host *asked = open_lively(self, eras[era]);
        outcome kept = {.rig = self};
        (void)start(&kept, "ask-two");
        await_heard(asked, "roots/list {}");
        assert_contains(asked->heard, "elicitation/create {\"message\":\"Who?\"");
        assert_ok(mcpw_client_answer(self->client, asked->questions[1], "{\"r\":1}", false, NULL));
        assert_int_equal(mcpw_client_answer(self->client, asked->questions[1], "{}", false, NULL),
                         MCPW_ERR_NOT_FOUND);
        assert_ok(mcpw_client_answer(self->client, asked->questions[0], "{\"f\":2}", false, NULL));
        assert_contains(await(&kept).json, "{\"roots\":{\"r\":1},\"form\":{\"f\":2}}");
        assert_ok(call(self, "echo", "{}").status);
        assert_int_equal(times_received(self, "\"requestState\":\"opaque\""), era);
        assert_contains(received(self), self->options.capabilities);
    }
}

static void undeclared_questions_are_refused(void **state)
{
    rig *self = *state;
    self->options.capabilities = "{\"roots\":{}}";
    host *asked = open_lively(self, "legacy");
    assert_contains(call(self, "ask", "{}").json, "-32601");
    assert_int_equal(asked->question_count, 0);
    (void)open_lively(self, "modern-only");
    assert_fails(call(self, "ask", "{}"), MCPW_ERR_UNSUPPORTED, "asks for input");
    assert_fails(call(self, "insist", "{}"), MCPW_ERR_LIMIT, "32 rounds");
}

static void a_question_ends_with_its_call(void **state)
{
    rig *self = *state;
    self->options.capabilities = "{\"elicitation\":{}}";
    host *asked = open_lively(self, "modern-only");
    outcome kept = {.rig = self};
    int64_t id = start(&kept, "ask");
    await_heard(asked, "Who?");
    assert_true(mcpw_client_cancel(self->client, id));
    assert_int_equal(mcpw_client_answer(self->client, asked->questions[0], "{}", false, NULL),
                     MCPW_ERR_NOT_FOUND);
    assert_fails(await(&kept), MCPW_ERR_CANCELLED, "cancelled");

    asked->heard = "";
    kept = (outcome){.rig = self};
    (void)start(&kept, "ask");
    await_heard(asked, "Who?");
    assert_ok(mcpw_client_answer(self->client, asked->questions[1],
                                 "{\"code\":-1,\"message\":\"Busy\"}", true, NULL));
    assert_fails(await(&kept), MCPW_ERR_CANCELLED, "Busy");
}

static void the_server_withdraws_a_question(void **state)
{
    rig *self = *state;
    self->options.capabilities = "{\"elicitation\":{}}";
    host *asked = open_lively(self, "legacy");
    outcome kept = {.rig = self};
    (void)start(&kept, "withdraw");
    await_heard(asked, "Who?");
    assert_ok(mcpw_client_send(self->client, "go-on", NULL, keep, &kept, NULL, NULL));
    assert_ok(await(&kept).status);
    assert_contains(asked->heard, mw_format(self->arena, "cancelled {\"requestId\":%d}",
                                            (int)asked->questions[0]));
}

static void a_question_may_free_the_client(void **state)
{
    rig *self = *state;
    self->options.capabilities = "{\"elicitation\":{},\"roots\":{}}";
    for (size_t era = 0; era < MW_COUNT(eras); era++) {
        host *asked = open_lively(self, eras[era]);
        asked->hangs_up = true;
        mw_auto(char) *result = NULL;
        assert_int_equal(mcpw_client_call_tool(self->client, "ask-two", NULL, &result, NULL),
                         MCPW_ERR_CANCELLED);
        assert_int_equal(asked->question_count, 1);
    }
}

static void changes_arrive_in_both_eras(void **state)
{
    rig *self = *state;
    static const char *const wanted[][2] = {
        {"\"logging/setLevel\",\"params\":{\"level\":\"info\"}", "{\"uri\":\"note:1\"}"},
        {"logLevel\":\"info\"",
         "{\"toolsListChanged\":true,\"resourceSubscriptions\":[\"note:1\"]}"},
    };
    self->options.log_level = "info";
    self->options.watch = STRINGS("note:1");
    for (size_t era = 0; era < MW_COUNT(eras); era++) {
        host *listener = open_lively(self, eras[era]);
        assert_ok(call(self, "change", "{}").status);
        assert_contains(listener->heard, "notifications/tools/list_changed {}");
        assert_contains(received(self), wanted[era][0]);
        assert_contains(received(self), wanted[era][1]);
    }
}

static void an_ended_subscription_is_renewed(void **state)
{
    rig *self = *state;
    host *listener = open_lively(self, "modern-only");
    assert_ok(call(self, "end-subscription", "{}").status);
    listener->heard = "";
    await_heard(listener, "acknowledged");
    await_heard(listener, "notifications/tools/list_changed");
    assert_int_equal(times_received(self, "subscriptions/listen"), 2);
}

static void the_get_stream_opens_only_for_a_callback(void **state)
{
    rig *self = *state;
    open_web(self, "sessions resumes");
    assert_string_equal(tool_names(self), "abc");
    assert_int_equal(times_received(self, "GET /mcp"), 0);
    host *listener = new_host(self);
    open_web(self, "sessions resumes");
    await_heard(listener, "notifications/tools/list_changed");
    await_received(self, "[Last-Event-ID: news]");
    open_web(self, "sessions");
    assert_string_equal(tool_names(self), "abc");
    assert_string_equal(findings(self), "");
}

static void the_get_stream_renews_a_lost_session(void **state)
{
    rig *self = *state;
    host *listener = new_host(self);
    open_web(self, "sessions resumes forgets-listener");
    await_received(self, "[Mcp-Session-Id: s2]");
    assert_contains(listener->heard, "notifications/tools/list_changed");
    assert_string_equal(tool_names(self), "abc");
}

static void a_broken_response_is_resumed_and_never_posted_again(void **state)
{
    rig *self = *state;
    open_web(self, "sessions streams resumes");
    assert_string_equal(ask(self, "cut-short", NULL).json, "\"resumed\"");
    assert_int_equal(times_received(self, "[Last-Event-ID: 1]"), 1);
    assert_int_equal(times_received(self, "cut-short"), 1);
    open_web(self, "sessions streams resumes loses-streams");
    assert_fails(ask(self, "cut-short", NULL), MCPW_ERR_PROTOCOL, "cannot be resumed");
    assert_int_equal(times_received(self, "cut-short"), 1);
}

static void arguments_are_mirrored_in_headers(void **state)
{
    rig *self = *state;
    open_web(self, "modern-only annotated");
    assert_ok(call(self, "a", "{\"at\":{\"zone\":\"\\u00e9\"},\"n\":1e3}").status);
    assert_contains(received(self), "[Mcp-Param-Zone: =?base64?w6k=?=] [Mcp-Param-N: 1000]");
    assert_fails(call(self, "a", "{\"n\":9007199254740993}"), MCPW_ERR_ARGUMENT, "2^53");
    assert_fails(call(self, "b", "{}"), MCPW_ERR_PROTOCOL, "is not a header name");
    assert_int_equal(times_received(self, "[Mcp-Method: tools/list]"), 1);
    assert_string_equal(tool_names(self), "ac");
    assert_contains(findings(self), "header-annotation: the tool b is left out");

    assert_fails(call(self, "mismatch", "{}"), MCPW_ERR_REMOTE, "-32020");
    assert_int_equal(times_received(self, "[Mcp-Method: tools/list]"), 3);
    assert_int_equal(times_received(self, "[Mcp-Name: mismatch]"), 2);
    open_web(self, "annotated");
    assert_string_equal(tool_names(self), "abc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(typed_calls_keep_their_bytes),
        rig_test(progress_extends_the_timeout_up_to_a_limit),
        rig_test(a_callers_progress_token_is_kept),
        rig_test(a_call_is_cancelled_by_its_id),
        rig_test(a_call_that_is_cancelled_early_is_never_sent),
        rig_test(questions_are_answered_later_in_any_order),
        rig_test(undeclared_questions_are_refused),
        rig_test(a_question_ends_with_its_call),
        rig_test(the_server_withdraws_a_question),
        rig_test(a_question_may_free_the_client),
        rig_test(changes_arrive_in_both_eras),
        rig_test(an_ended_subscription_is_renewed),
        rig_test(the_get_stream_opens_only_for_a_callback),
        rig_test(the_get_stream_renews_a_lost_session),
        rig_test(a_broken_response_is_resumed_and_never_posted_again),
        rig_test(arguments_are_mirrored_in_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
