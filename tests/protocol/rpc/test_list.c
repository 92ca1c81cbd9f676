/* Pagination, and lists that a server does not have. */
#include "protocol/rpc/rig.h"

static void each_tool_is_counted_once(void **state)
{
    static const struct {
        const char *habit;
        const char *names;
        const char *rule;
    } cases[] = {
        {"pages", "abc", NULL},
        {"overlap", "abc", NULL},
        {"twice-in-list", "aa", NULL},
        {"empty-cursor", "ab", NULL},
        {"empty-cursor-refused", "a", NULL},
        {"null-tools", "", "invalid-reply"},
        {"null-cursor", "a", "null-cursor"},
        {"same-page", "ab", "cursor-loop"},
        {"last-page-repeats-cursor", "ab", "cursor-loop"},
        {"circle", "abc", "cursor-loop"},
        {"twice-in-page", "aa", "cursor-loop"},
        {"empty-cursor-forever", "a", "cursor-loop"},
        {"fresh-cursors", "a", "cursor-loop"},
    };
    rig *self = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        open_stdio(self, cases[i].habit);
        assert_string_equal(tool_names(self), cases[i].names);
        if (cases[i].rule)
            assert_contains(findings(self), cases[i].rule);
        else
            assert_string_equal(findings(self), "");
    }
}

static void part_of_a_list_is_never_a_result(void **state)
{
    rig *self = *state;
    open_stdio(self, "broken-cursor");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_REMOTE, "Invalid cursor");
    open_stdio(self, "no-tools-member");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_PROTOCOL, "no `tools` array");
    open_stdio(self, "no-tools-method");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_REMOTE, "Method not found");
}

static void the_pages_are_limited(void **state)
{
    rig *self = *state;
    self->box->options.max_list_pages = 5;
    scratch_renew(self->box);
    open_stdio(self, "endless");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_LIMIT, "the limit of 5 pages");
    assert_int_equal(times_received(self, "tools/list"), 5);
}

static void the_size_of_a_list_is_limited(void **state)
{
    rig *self = *state;
    self->box->options.max_message_bytes = 1000;
    scratch_renew(self->box);
    open_stdio(self, "endless");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_LIMIT, "the limit of 1000 bytes");
}

static void a_missing_list_is_empty(void **state)
{
    rig *self = *state;
    open_stdio(self, "");
    assert_string_equal(list(self, MCPW_LIST_RESOURCES).json, "[]");
    assert_string_equal(list(self, MCPW_LIST_RESOURCE_TEMPLATES).json, "[]");
    assert_string_equal(list(self, MCPW_LIST_PROMPTS).json, "[]");
    assert_contains(received(self), "prompts/list");
    assert_lacks(received(self), "resources/");
    open_stdio(self, "no-capabilities");
    assert_string_equal(list(self, MCPW_LIST_TOOLS).json, "[]");
}

static void free_the_client(void *data, const mcpw_reply *reply)
{
    keep(data, reply);
    mcpw_client_free(mw_take(&((outcome *)data)->rig->client));
}

static void a_callback_may_free_the_client(void **state)
{
    rig *self = *state;
    static const char *const habits[] = {"", "no-capabilities", "crash", "unlicensed", "pages"};
    for (size_t i = 0; i < MW_COUNT(habits); i++) {
        outcome got = {.rig = self};
        open_stdio(self, habits[i]);
        for (int lists = 0; lists < 3; lists++)
            assert_ok(mcpw_client_list(self->client, MCPW_LIST_TOOLS, free_the_client, &got, NULL));
        await(&got);
        hang_up(self);
        assert_int_equal(got.calls, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(each_tool_is_counted_once), rig_test(part_of_a_list_is_never_a_result),
        rig_test(the_pages_are_limited),     rig_test(the_size_of_a_list_is_limited),
        rig_test(a_missing_list_is_empty),   rig_test(a_callback_may_free_the_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
