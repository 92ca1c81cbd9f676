/* Reading transcripts when memory fails, a limit is passed, or the work is cancelled. */
#include "commands/usage/usage.h"
#include "commands/weigh/snapshot.h"
#include "support/scarce.h"
#include "support/scratch.h"

#include <mcpw/report.h>

#define CALL(id, name, input)                                                          \
    "{\"type\":\"assistant\",\"sessionId\":\"s\",\"message\":{\"content\":[{\"type\":" \
    "\"tool_use\",\"id\":\"" id "\",\"name\":\"" name "\",\"input\":" input "}]}}\n"

static const char *const lines[] = {
    CALL("1", "mcp__wiki__call_tool", "{\"name\":\"find\"}"),
    CALL("2", "Bash", "{\"command\":\"sh -c 'mcpw call wiki.edit'\"}"),
    "{\"type\":\"user\",\"message\":{\"content\":[{\"tool_use_id\":\"1\",\"content\":\"a\\nb\"}]}}"
    "\n",
    "{\"type\":\"attachment\",\"attachment\":{\"type\":\"deferred_tools_delta\","
    "\"addedNames\":[\"mcp__mail__send\"]}}\n",
    "{\"type\":",
};

static const char snapshot_text[] =
    "{\"schemaVersion\":1,\"totals\":{},\"servers\":[{\"name\":\"wiki\",\"client\":\"claude-code\","
    "\"status\":\"ok\",\"enabled\":true,\"totalTokens\":9,\"tools\":[{\"name\":\"find\",\"tokens\":"
    "4},"
    "{\"name\":\"idle\",\"tokens\":5}]}]}";

static mcpw_status report_on(char **out, scratch *box, const mcpw_snapshot *snapshot)
{
    const mcpw_usage_options options = {.size = sizeof options, .snapshot = snapshot};
    mw_auto(mcpw_usage) *usage = NULL;
    MW_TRY(mcpw_usage_run(&usage, box->ctx, &options, NULL));
    return mcpw_usage_render(out, usage, NULL, NULL);
}

static void each_allocation_fails(void **state)
{
    scratch *box = *state;
    const char *text = "";
    for (size_t i = 0; i < MW_COUNT(lines); i++)
        text = mw_format(&box->arena, "%s%s", text, lines[i]);
    scratch_write(box, "~/.claude/projects/p/s.jsonl", text);
    scratch_write(box, "~/.codex/sessions/r.jsonl.zst", "");
    scratch_write(box, "~/.gemini/tmp/p/chats/s.json",
                  "{\n \"messages\": [{\"toolCalls\": [{\"name\": \"mcp_a_b\"}]}]}");
    mw_auto(mcpw_snapshot) *snapshot = NULL;
    assert_ok(
        mcpw_snapshot_load(&snapshot, box->ctx, scratch_write(box, "s.json", snapshot_text), NULL));
    mw_auto(char) *expected = NULL;
    assert_ok(report_on(&expected, box, snapshot));
    assert_contains(expected, "3 calls of 3 tools; 2 tools never called");
    for (long nth = 1;; nth++) {
        mw_auto(char) *report = NULL;
        scarce_begin(nth);
        mcpw_status status = report_on(&report, box, snapshot);
        if (!scarce_end()) {
            assert_true(nth > 20);
            return;
        }
        if (status == MCPW_OK ? !mw_equal(report, expected) : status != MCPW_ERR_MEMORY)
            fail_msg("allocation %ld gave status %d and\n%s", nth, status, mw_cstr(report).ptr);
    }
}

static void a_line_past_the_limit_costs_only_itself(void **state)
{
    scratch *box = *state;
    box->options.max_message_bytes = 1000;
    scratch_renew(box);
    scratch_write(box, "~/.claude/projects/p/s.jsonl",
                  mw_format(&box->arena, "{\"a\":\"%500000s\"}\n%s}\n", "", lines[0]));
    mw_auto(mcpw_usage) *usage = NULL;
    assert_ok(mcpw_usage_run(&usage, box->ctx, NULL, NULL));
    assert_contains(mcpw_usage_errors(usage)[0], "s.jsonl:1: longer than the limit of 1000 bytes");
    assert_contains(mcpw_usage_errors(usage)[1], "s.jsonl:3: not valid JSON");
    assert_string_equal(mcpw_usage_row_at(usage, 0)->tool, "find");
    assert_null(mcpw_usage_row_at(usage, 1));
    assert_int_equal(mcpw_usage_row_count(usage), 1);
    assert_int_equal(mcpw_usage_server_count(usage), 1);
    assert_int_equal(mcpw_usage_unused_count(usage), 0);
    assert_int_equal(mcpw_usage_period_of(usage, "claude-code")->conversations, 1);
    assert_null(mcpw_usage_period_of(usage, "codex"));
}

static void cancelling(void **state)
{
    scratch *box = *state;
    mcpw_context_cancel(box->ctx);
    mw_auto(mcpw_usage) *usage = NULL;
    assert_int_equal(mcpw_usage_run(&usage, box->ctx, NULL, NULL), MCPW_ERR_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_allocation_fails),
        scratch_test(a_line_past_the_limit_costs_only_itself),
        scratch_test(cancelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
