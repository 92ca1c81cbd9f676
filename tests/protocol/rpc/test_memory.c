/* Fail each of the library's allocations in turn. */
#include "protocol/rpc/rig.h"
#include "support/scarce.h"

static void count_tools(void *data, const mcpw_reply *reply)
{
    outcome *kept = data;
    kept->calls++;
    kept->status = reply->error ? reply->error->status : MCPW_OK;
    for (const char *at = reply->json; at && (at = strstr(at, "\"name\"")); at++)
        kept->code++;
}

static mcpw_status list_three_tools(rig *self)
{
    outcome got = {.rig = self};
    MW_TRY(mcpw_loop_new(&self->loop, self->box->ctx, NULL));
    MW_TRY(mcpw_client_open(&self->client, self->loop, &self->endpoint, &self->options, NULL));
    MW_TRY(mcpw_client_list(self->client, MCPW_LIST_TOOLS, count_tools, &got, NULL));
    MW_TRY(await(&got).status);
    assert_int_equal(got.code, 3);
    return MCPW_OK;
}

static void on_notification(MW_UNUSED void *data, MW_UNUSED const char *method,
                            MW_UNUSED const char *params)
{
}

static void on_question(void *data, int64_t question_id, MW_UNUSED const char *method,
                        MW_UNUSED const char *params)
{
    const rig *self = data;
    /* Only one allocation fails, so a second try works. */
    if (mcpw_client_answer(self->client, question_id, "{\"n\":7}", false, NULL) != MCPW_OK)
        assert_ok(mcpw_client_answer(self->client, question_id, "{\"n\":7}", false, NULL));
}

static mcpw_status call(rig *self, const char *tool)
{
    mw_auto(char) *result = NULL;
    self->options.capabilities = "{\"elicitation\":{}}";
    self->options.on_notification = on_notification;
    self->options.on_question = on_question;
    self->options.data = self;
    MW_TRY(mcpw_loop_new(&self->loop, self->box->ctx, NULL));
    MW_TRY(mcpw_client_open(&self->client, self->loop, &self->endpoint, &self->options, NULL));
    MW_TRY(mcpw_client_call_tool(self->client, tool, "{\"n\":7}", &result, NULL));
    assert_contains(result, "{\"n\":7}");
    return MCPW_OK;
}

static mcpw_status call_asking_tool(rig *self)
{
    return call(self, "ask");
}

static mcpw_status call_annotated_tool(rig *self)
{
    return call(self, "a");
}

static void fail_each_allocation(rig *self, mcpw_status (*work)(rig *self))
{
    self->options.timeout_ms = 20000;
    for (long nth = 1;; nth++) {
        scarce_begin(nth);
        mcpw_status status = work(self);
        hang_up(self);
        bool has_failed = scarce_end();
        if (status != MCPW_OK && (status != MCPW_ERR_MEMORY || !has_failed))
            fail_msg("allocation %ld gave status %d", nth, status);
        if (!has_failed) {
            assert_true(nth > 20);
            return;
        }
    }
}

static void over_stdio(void **state)
{
    rig *self = *state;
    self->endpoint.argv = fake_command(self, "fake_stdio.py", "banner circle asks modern-only");
    fail_each_allocation(self, list_three_tools);
}

static void over_streamable_http(void **state)
{
    rig *self = *state;
    self->endpoint.url = mw_format(self->arena, "http://%s/canned?status=307&Location=/mcp",
                                   start_web(self, "sessions streams"));
    self->endpoint.headers = STRINGS("X-Api-Key: not-a-real-key");
    fail_each_allocation(self, list_three_tools);
}

static void over_legacy_sse(void **state)
{
    rig *self = *state;
    self->endpoint.url = mw_format(self->arena, "http://%s/sse", start_web(self, ""));
    fail_each_allocation(self, list_three_tools);
}

static void with_questions(void **state)
{
    rig *self = *state;
    self->endpoint.argv = fake_command(self, "fake_lively.py", "legacy");
    fail_each_allocation(self, call_asking_tool);
    self->endpoint.argv = fake_command(self, "fake_lively.py", "modern-only");
    fail_each_allocation(self, call_asking_tool);
}

static void with_headers_or_the_get_stream(void **state)
{
    rig *self = *state;
    static const char *const habits[] = {"modern-only annotated", "sessions streams resumes"};
    for (size_t i = 0; i < MW_COUNT(habits); i++) {
        self->endpoint.url = mw_format(self->arena, "http://%s/mcp", start_web(self, habits[i]));
        fail_each_allocation(self, call_annotated_tool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(over_stdio),
        rig_test(over_streamable_http),
        rig_test(over_legacy_sse),
        rig_test(with_questions),
        rig_test(with_headers_or_the_get_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
