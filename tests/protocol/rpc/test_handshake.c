/* Finding the era of a server, in both orders. */
#include "protocol/rpc/rig.h"

#define LEGACY "2025-11-25"
#define MODERN "2026-07-28"

typedef struct era_case {
    const char *habits;
    const char *revision;
    int starts;
    int probes;
} era_case;

static void check_eras(rig *self, const era_case *cases, size_t count)
{
    for (const era_case *row = cases; row < cases + count; row++) {
        open_stdio(self, row->habits);
        assert_null(mcpw_client_info(self->client));
        assert_string_equal(tool_names(self), "abc");
        assert_string_equal(mcpw_client_info(self->client)->revision, row->revision);
        assert_int_equal(times_received(self, "start "), row->starts);
        assert_int_equal(times_received(self, "server/discover"), row->probes);
        assert_int_equal(times_received(self, "notifications/initialized"),
                         !mw_equal(row->revision, MODERN));
    }
}

static void initialize_comes_first_by_default(void **state)
{
    static const era_case cases[] = {
        {"", LEGACY, 1, 0},
        {"both-eras", LEGACY, 1, 0},
        {"revision=2024-11-05", "2024-11-05", 1, 0},
        {"picky", "2025-03-26", 1, 0},
        {"modern-only", MODERN, 1, 1},
        {"modern-only own-code", MODERN, 1, 1},
        {"modern-only dies-on=initialize", MODERN, 2, 1},
    };
    check_eras(*state, cases, MW_COUNT(cases));
}

static void the_probe_comes_first_on_request(void **state)
{
    static const era_case cases[] = {
        {"modern-only", MODERN, 1, 1},
        {"both-eras", MODERN, 1, 1},
        {"both-eras refuses-once", MODERN, 1, 2},
        {"", LEGACY, 1, 1},
        {"empty-discovery", LEGACY, 1, 1},
        {"dies-on=server/discover", LEGACY, 2, 1},
        {"ignores=server/discover", LEGACY, 1, 1},
        {"dies-after=server/discover", LEGACY, 2, 1},
        {"both-eras slow-discovery", LEGACY, 1, 1},
        {"modern-only slow-discovery", MODERN, 1, 1},
    };
    rig *self = *state;
    self->options.protocol = MCPW_PROTOCOL_MODERN;
    check_eras(self, cases, MW_COUNT(cases));
}

static void the_server_describes_itself(void **state)
{
    rig *self = *state;
    static const char *const eras[][2] = {{"", "1.0"}, {"modern-only", "2.0"}};
    for (size_t i = 0; i < MW_COUNT(eras); i++) {
        open_stdio(self, eras[i][0]);
        assert_string_equal(tool_names(self), "abc");
        const mcpw_server_info *info = mcpw_client_info(self->client);
        assert_string_equal(info->name, "fake");
        assert_string_equal(info->version, eras[i][1]);
        assert_int_equal(info->instructions_len, 9);
        assert_memory_equal(info->instructions, "Be\0brief.", 10);
        assert_string_equal(info->capabilities, "{\"tools\":{},\"prompts\":{}}");
        assert_int_equal(info->transport, MCPW_TRANSPORT_STDIO);
        assert_contains(received(self), "\"capabilities\":{}");
    }
}

static void the_more_telling_failure_is_reported(void **state)
{
    rig *self = *state;
    for (self->options.protocol = 0; self->options.protocol < 2; self->options.protocol++) {
        open_stdio(self, "unlicensed");
        assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_REMOTE,
                     "initialize failed: The licence has expired (error -32000)");
        open_stdio(self, "unlicensed dies-on=server/discover");
        assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_REMOTE, "The licence has expired");
        open_stdio(self, "revision=1999-01-01");
        assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_PROTOCOL, "\"1999-01-01\"");
        open_stdio(self, "from-the-future");
        assert_contains(list(self, MCPW_LIST_TOOLS).hint, "2099-01-01");
        assert_int_equal(mcpw_client_list(self->client, MCPW_LIST_TOOLS, keep, NULL, NULL),
                         MCPW_ERR_REMOTE);
    }
}

static void a_server_is_restarted_only_once(void **state)
{
    rig *self = *state;
    open_stdio(self, "dies-on=initialize dies-on=server/discover");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION,
                 "initialize failed: the server exited with status 3");
    assert_int_equal(times_received(self, "start "), 2);
}

static void stderr_is_of_the_run_that_counts(void **state)
{
    rig *self = *state;
    for (self->options.protocol = 0; self->options.protocol < 2; self->options.protocol++) {
        open_stdio(self, "dies-on=initialize dies-on=server/discover");
        assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION, "initialize failed");
        assert_string_equal(mcpw_client_stderr(self->client), "cannot initialize");
        open_stdio(self, "dies-on=initialize modern-only");
        assert_ok(ask(self, "log", "{\"text\":\"fine\"}").status);
        assert_ok(ask(self, "echo", NULL).status);
        assert_string_equal(mcpw_client_stderr(self->client), "fine");
    }
}

static void modern_requests_keep_the_callers_meta(void **state)
{
    rig *self = *state;
    open_stdio(self, "modern-only");
    assert_ok(ask(self, "echo", "{\"n\":1.50,\"_meta\":{\"progressToken\":7}}").status);
    assert_contains(received(self), "\"params\":{\"n\":1.50,\"_meta\":{\"progressToken\":7,"
                                    "\"io.modelcontextprotocol/protocolVersion\":\"" MODERN "\","
                                    "\"io.modelcontextprotocol/clientCapabilities\":{},");
}

static void only_a_complete_result_is_a_success(void **state)
{
    rig *self = *state;
    open_stdio(self, "modern-only");
    assert_ok(ask(self, "echo", "{\"resultType\":\"complete\"}").status);
    assert_fails(ask(self, "echo", "{\"resultType\":\"input_required\"}"), MCPW_ERR_UNSUPPORTED,
                 "asks for input");
    assert_fails(ask(self, "echo", "{\"resultType\":\"odd\"}"), MCPW_ERR_PROTOCOL, "\"odd\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(initialize_comes_first_by_default),
        rig_test(the_probe_comes_first_on_request),
        rig_test(the_server_describes_itself),
        rig_test(the_more_telling_failure_is_reported),
        rig_test(a_server_is_restarted_only_once),
        rig_test(stderr_is_of_the_run_that_counts),
        rig_test(modern_requests_keep_the_callers_meta),
        rig_test(only_a_complete_result_is_a_success),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
