/* Fail each allocation of the page in turn: it gives an error, or the right page. */
#include "commands/weigh/snapshot.h"
#include "support/scarce.h"
#include "support/scratch.h"

#include <mcpw/report.h>

MW_DEFINE_AUTO(mcpw_usage, mcpw_usage_free)

static void write_snapshot(scratch *box)
{
    mw_auto(mw_buf) text = {0};
    mw_buf_puts(&text, "{\"schemaVersion\": 1, \"totals\": {}, \"servers\": [{\"name\": \"down\","
                       " \"client\": \"cursor\", \"status\": \"error\", \"error\": \"<gone>\","
                       " \"totalTokens\": 0, \"tools\": []}");
    for (int i = 0; i < 20; i++)
        mw_buf_printf(
            &text,
            ", {\"name\": \"s%d\", \"client\": \"%s\", \"status\": \"ok\", \"totalTokens\":"
            " 901, \"tools\": [{\"name\": \"a_b\", \"tokens\": 900}, {\"name\": \"a_c\","
            " \"tokens\": 1}, {\"name\": \"a_\", \"tokens\": 0}]}",
            i, i % 2 ? "cursor" : "other");
    mw_buf_puts(&text, "]}");
    scratch_write(box, "saved.json", text.data);
}

static void each_allocation_may_fail(void **state)
{
    scratch *box = *state;
    write_snapshot(box);
    mw_auto(mcpw_snapshot) *snapshot = NULL;
    assert_ok(mcpw_snapshot_load(&snapshot, box->ctx, "saved.json", NULL));
    scratch_write(box, "chat.jsonl",
                  "{\"role\": \"assistant\", \"tool_calls\": [{\"id\": \"1\", \"function\":"
                  " {\"name\": \"mcp__s1__a_b\"}}]}\n");
    const mcpw_usage_options named = {
        .size = sizeof named, .paths = (const char *[]){"chat.jsonl", NULL}, .snapshot = snapshot};
    mw_auto(mcpw_usage) *usage = NULL;
    assert_ok(mcpw_usage_run(&usage, box->ctx, &named, NULL));
    const mcpw_render_options style = {
        .size = sizeof style, .format = MCPW_FORMAT_HTML, .usage = usage};
    mw_auto(char) *expected = NULL;
    assert_ok(mcpw_snapshot_render(&expected, snapshot, &style, NULL));
    assert_non_null(strstr(expected, "&#60;gone&#62;"));
    assert_non_null(strstr(expected, "2 of 3 tools"));
    for (long nth = 1;; nth++) {
        mw_auto(char) *page = NULL;
        scarce_begin(nth);
        mcpw_status status = mcpw_snapshot_render(&page, snapshot, &style, NULL);
        if (!scarce_end()) {
            assert_true(nth > 20);
            return;
        }
        if (status == MCPW_OK ? !mw_equal(page, expected) : status != MCPW_ERR_MEMORY)
            fail_msg("allocation %ld gave status %d", nth, status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
