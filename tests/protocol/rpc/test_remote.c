/* Streamable HTTP and legacy SSE. */
#include "protocol/rpc/rig.h"

#include "protocol/rpc/peer.h"

#define SECRET "not-a-real-secret-5150"

static void open_url(rig *self, const char *habits, const char *path)
{
    self->endpoint.url = mw_format(self->arena, "http://%s%s", start_web(self, habits), path);
    open_client(self);
}

static outcome list_at(rig *self, const char *path)
{
    open_url(self, "", path);
    return list(self, MCPW_LIST_TOOLS);
}

/* The first logged request that holds `part`. */
static const char *request_with(rig *self, const char *part)
{
    for (mw_str rest = mw_cstr(received(self)), line; mw_split(&rest, '\n', &line);)
        if (mw_find(line, mw_cstr(part)))
            return mw_str_dup(self->arena, line).ptr;
    fail_msg("no request has %s", part);
    return "";
}

static void every_kind_of_server_is_reached_in_both_orders(void **state)
{
    static const struct {
        const char *habits;
        const char *path;
        mcpw_transport transport;
        const char *revision;
    } cases[] = {
        {"", "/mcp", MCPW_TRANSPORT_HTTP, "2025-11-25"},
        {"sessions streams", "/mcp", MCPW_TRANSPORT_HTTP, "2025-11-25"},
        {"streams stays-open", "/mcp", MCPW_TRANSPORT_HTTP, "2025-11-25"},
        {"streams asks", "/mcp", MCPW_TRANSPORT_HTTP, "2025-11-25"},
        {"modern-only", "/mcp", MCPW_TRANSPORT_HTTP, "2026-07-28"},
        {"modern-only terse", "/mcp", MCPW_TRANSPORT_HTTP, "2026-07-28"},
        {"revision=2024-11-05", "/sse", MCPW_TRANSPORT_SSE, "2024-11-05"},
        {"any-method", "/sse", MCPW_TRANSPORT_SSE, "2025-11-25"},
    };
    rig *self = *state;
    for (size_t i = 0; i < 2 * MW_COUNT(cases); i++) {
        size_t row = i / 2;
        self->options.protocol = i % 2;
        open_url(self, cases[row].habits, cases[row].path);
        assert_string_equal(tool_names(self), "abc");
        assert_string_equal(list(self, MCPW_LIST_PROMPTS).json, "[]");
        assert_int_equal(mcpw_client_info(self->client)->transport, cases[row].transport);
        assert_string_equal(mcpw_client_info(self->client)->revision, cases[row].revision);
        assert_string_equal(findings(self), "");
        assert_int_equal(mw_client_activity(self->client), MW_ACTIVITY_UNKNOWN);
    }
}

static void a_named_transport_is_the_only_one_tried(void **state)
{
    rig *self = *state;
    self->options.protocol = MCPW_PROTOCOL_MODERN;
    self->endpoint.transport = MCPW_TRANSPORT_SSE;
    assert_ok(list_at(self, "/sse").status);
    assert_lacks(received(self), "POST /sse");
    assert_lacks(received(self), "server/discover");
    assert_contains(list_at(self, "/mcp").hint, "set the type to \"http\"");

    self->endpoint.transport = MCPW_TRANSPORT_HTTP;
    assert_contains(list_at(self, "/sse").hint, "set the type to \"sse\"");
    assert_lacks(received(self), "GET ");
}

static void a_bare_peer_falls_back_too(void **state)
{
    rig *self = *state;
    self->endpoint.url = mw_format(self->arena, "http://%s/sse", start_web(self, ""));
    assert_ok(mcpw_rpc_open(&self->rpc, loop_of(self), &self->endpoint, NULL, NULL));
    outcome first = {.rig = self};
    assert_ok(mcpw_rpc_send(self->rpc, "echo", "{\"n\":1}", keep, &first, NULL, NULL));
    assert_string_equal(ask(self, "echo", "{\"n\":2}").json, "{\"n\":2}");
    assert_string_equal(await(&first).json, "{\"n\":1}");
    assert_fails(ask(self, "close-stream", NULL), MCPW_ERR_CONNECTION, "closed its event stream");
}

static void a_session_is_echoed_and_ended(void **state)
{
    rig *self = *state;
    self->options.protocol = MCPW_PROTOCOL_MODERN;
    open_url(self, "sessions slow-to-initialize", "/mcp");
    assert_string_equal(tool_names(self), "abc");
    assert_contains(strstr(received(self), "ready"), "tools/list");
    hang_up(self);
    assert_lacks(received(self), "decoy");
    assert_lacks(request_with(self, "\"initialize\""), "MCP-Protocol-Version");
    assert_int_equal(times_received(self, "[Mcp-Session-Id: s1]"), 3);
    assert_int_equal(times_received(self, "[MCP-Protocol-Version: 2025-11-25]"), 3);
    assert_contains(request_with(self, "DELETE /mcp"), "[Mcp-Session-Id: s1]");
    assert_int_equal(times_received(self, "connection"), 1);
}

static void closing_does_not_wait_for_a_silent_server(void **state)
{
    rig *self = *state;
    open_url(self, "sessions slow-to-delete", "/mcp");
    assert_string_equal(tool_names(self), "abc");
    hang_up(self);
    assert_contains(received(self), "DELETE /mcp");
}

static void an_expired_session_is_renewed_once(void **state)
{
    rig *self = *state;
    open_url(self, "sessions", "/mcp");
    assert_int_equal(ask(self, "forget-sessions", NULL).status, MCPW_ERR_REMOTE);
    outcome other = {.rig = self};
    assert_ok(mcpw_client_send(self->client, "echo", "{}", keep, &other, NULL, NULL));
    assert_string_equal(tool_names(self), "abc");
    assert_ok(await(&other).status);
    assert_int_equal(times_received(self, "\"initialize\""), 2);

    open_url(self, "sessions forgetful", "/mcp");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_PROTOCOL, "HTTP 404: No such session");
}

static void modern_requests_name_themselves_in_headers(void **state)
{
    static const char *const names[][2] = {
        {"plain", "[Mcp-Name: plain]"},
        {"caf\\u00e9", "[Mcp-Name: =?base64?Y2Fmw6k=?=]"},
        {"a\\r\\nb", "[Mcp-Name: =?base64?YQ0KYg==?=]"},
        {" ab", "[Mcp-Name: =?base64?IGFi?=]"},
        {"=?base64?x?=", "[Mcp-Name: =?base64?PT9iYXNlNjQ/eD89?=]"},
    };
    rig *self = *state;
    open_url(self, "modern-only", "/mcp");
    for (size_t i = 0; i < MW_COUNT(names); i++) {
        const char *params = mw_format(self->arena, "{\"name\":\"%s\"}", names[i][0]);
        assert_ok(ask(self, "tools/call", params).status);
        assert_contains(request_with(self, names[i][1]),
                        "[MCP-Protocol-Version: 2026-07-28] [Mcp-Method: tools/call]");
    }
}

static void a_timeout_cancels_in_the_way_of_the_revision(void **state)
{
    rig *self = *state;
    self->options.timeout_ms = 1500;
    open_url(self, "", "/mcp");
    assert_fails(ask(self, "ignore", NULL), MCPW_ERR_TIMEOUT, "no answer to ignore");
    hang_up(self);
    assert_contains(received(self), "notifications/cancelled");

    open_url(self, "modern-only", "/mcp");
    assert_fails(ask(self, "ignore", NULL), MCPW_ERR_TIMEOUT, "no answer to ignore");
    await_received(self, "hung up");
    hang_up(self);
    assert_lacks(received(self), "notifications/cancelled");
}

static void a_call_is_never_sent_twice(void **state)
{
    rig *self = *state;
    open_url(self, "", "/mcp");
    assert_string_equal(tool_names(self), "abc");
    assert_fails(ask(self, "drop-connection", NULL), MCPW_ERR_CONNECTION, "got no response");
    assert_int_equal(times_received(self, "drop-connection"), 1);
    assert_string_equal(tool_names(self), "abc");
}

static void many_calls_run_at_once(void **state)
{
    rig *self = *state;
    open_url(self, "sessions streams", "/mcp");
    outcome stuck = {.rig = self};
    outcome got[64];
    assert_ok(mcpw_client_send(self->client, "ignore", NULL, keep, &stuck, NULL, NULL));
    for (size_t i = 0; i < MW_COUNT(got); i++) {
        got[i] = (outcome){.rig = self};
        const char *params = mw_format(self->arena, "{\"n\":%zu}", i);
        assert_ok(mcpw_client_send(self->client, "echo", params, keep, &got[i], NULL, NULL));
    }
    for (size_t i = 0; i < MW_COUNT(got); i++)
        assert_string_equal(await(&got[i]).json, mw_format(self->arena, "{\"n\":%zu}", i));
    assert_fails(ask(self, "cut-short", NULL), MCPW_ERR_PROTOCOL, "ended without an answer");
    mcpw_context_cancel(self->box->ctx);
    assert_int_equal(await(&stuck).status, MCPW_ERR_CANCELLED);
}

static void a_cancelled_context_still_tells_the_server_to_stop(void **state)
{
    rig *self = *state;
    outcome stuck = {.rig = self};
    open_url(self, "sessions", "/mcp");
    assert_ok(mcpw_client_send(self->client, "ignore", NULL, keep, &stuck, NULL, NULL));
    await_received(self, "ignore");
    mcpw_context_cancel(self->box->ctx);
    assert_int_equal(await(&stuck).status, MCPW_ERR_CANCELLED);
    hang_up(self);
    assert_contains(received(self), "notifications/cancelled");
    assert_contains(received(self), "DELETE /mcp");
}

static void a_redirect_is_followed_only_within_the_origin(void **state)
{
    rig *self = *state;
    self->endpoint.headers = STRINGS("X-Key: " SECRET);
    assert_ok(list_at(self, "/canned?status=307&Location=/mcp").status);
    assert_contains(request_with(self, "POST /mcp"), SECRET);
    assert_contains(findings(self), "redirect: the server redirects to http://127.0.0.1:");
    assert_ok(list_at(self, "/canned?status=308&Location=/sse").status);

    assert_fails(list_at(self, "/canned?status=307&Location=elsewhere/mcp"), MCPW_ERR_CONNECTION,
                 "/mcp (HTTP 307)");
    assert_lacks(received(self), "elsewhere POST");
    open_url(self, "foreign-endpoint", "/sse");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_PROTOCOL, "asks for messages to go to");
    assert_lacks(received(self), "elsewhere POST");
}

static void a_status_is_told_in_words(void **state)
{
    static const struct {
        const char *query;
        mcpw_status status;
        int requests;
        const char *message;
    } cases[] = {
        {"status=401", MCPW_ERR_AUTH, 1, "the server needs sign-in (HTTP 401)"},
        {"status=403&WWW-Authenticate=Bearer", MCPW_ERR_AUTH, 1, "needs sign-in (HTTP 403)"},
        {"status=403&body=Blocked", MCPW_ERR_CONNECTION, 1, "HTTP 403: Blocked"},
        {"status=429", MCPW_ERR_CONNECTION, 1, "HTTP 429"},
        {"status=500&body={\"message\":\"Down\"}", MCPW_ERR_CONNECTION, 1, "HTTP 500: Down"},
        {"status=404", MCPW_ERR_PROTOCOL, 3, "initialize failed: the server answered HTTP 404"},
        {"status=202", MCPW_ERR_PROTOCOL, 2, "ended without an answer"},
        {"Content-Type=text/html&body=<p>", MCPW_ERR_PROTOCOL, 2, "(text/html) is not MCP"},
        {"status=400&body={\"jsonrpc\":\"2.0\",\"error\":{\"code\":1,\"message\":\"No\"}}",
         MCPW_ERR_REMOTE, 2, "initialize failed: No (error 1)"},
    };
    rig *self = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        outcome got = list_at(self, mw_format(self->arena, "/canned?%s", cases[i].query));
        assert_fails(got, cases[i].status, cases[i].message);
        assert_string_not_equal(got.hint, "");
        assert_int_equal(times_received(self, " /canned"), cases[i].requests);
    }
}

static void a_demand_to_sign_in_keeps_its_challenge_and_no_secret(void **state)
{
    rig *self = *state;
    self->endpoint.headers = STRINGS("Authorization: Bearer " SECRET);
    for (int sse = 0; sse < 2; sse++) {
        self->endpoint.transport = sse ? MCPW_TRANSPORT_SSE : MCPW_TRANSPORT_AUTO;
        outcome got = list_at(self, "/canned?status=401&WWW-Authenticate=Bearer+scope%3Dread"
                                    "&body=" SECRET "+has+expired");
        assert_fails(got, MCPW_ERR_AUTH, "*** has expired");
        assert_string_equal(mw_client_peer(self->client)->transport->challenge,
                            "Bearer scope=read");
    }
}

static void the_users_headers_go_with_every_request(void **state)
{
    rig *self = *state;
    self->endpoint.headers = STRINGS("X-Key: " SECRET "\r\n", "X-Empty:", "accept: */*");
    assert_ok(list_at(self, "/sse").status);
    assert_int_equal(times_received(self, "[X-Key: " SECRET "] [X-Empty: ]"), 5);
    assert_lacks(received(self), "*/*");
}

static void a_refused_notification_is_a_finding(void **state)
{
    rig *self = *state;
    open_url(self, "refuses-notifications", "/mcp");
    assert_string_equal(tool_names(self), "abc");
    assert_contains(findings(self), "notification-refused: notifications/initialized failed");
}

static void an_answer_is_limited(void **state)
{
    rig *self = *state;
    self->box->options.max_message_bytes = 100000;
    scratch_renew(self->box);
    static const char *const ways[][2] = {{"", "/mcp"}, {"streams", "/mcp"}, {"", "/sse"}};
    for (size_t i = 0; i < MW_COUNT(ways); i++) {
        open_url(self, ways[i][0], ways[i][1]);
        assert_int_equal(strlen(ask(self, "big", "{\"bytes\":99000}").json), 99002);
        assert_fails(ask(self, "big", "{\"bytes\":100000}"), MCPW_ERR_LIMIT, "of 100000 bytes");
    }
}

static void a_bad_endpoint_is_refused_at_once(void **state)
{
    rig *self = *state;
    static const char *const urls[] = {"", "localhost:1/mcp", "ftp://localhost/", "http://a b/"};
    for (size_t i = 0; i < MW_COUNT(urls); i++) {
        self->endpoint.url = urls[i];
        assert_fails(refusal(self), MCPW_ERR_ARGUMENT, "not a valid http:// or https://");
    }
    self->endpoint.url = mw_format(self->arena, "http://%s/mcp", start_web(self, ""));
    self->endpoint.headers = STRINGS("X-Key: " SECRET "\r\nX-More: 1");
    assert_fails(refusal(self), MCPW_ERR_ARGUMENT, "the header X-Key has a line break");
    self->endpoint.headers = STRINGS(SECRET);
    assert_fails(refusal(self), MCPW_ERR_ARGUMENT, "header number 1 has no valid name");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_kind_of_server_is_reached_in_both_orders),
        rig_test(a_named_transport_is_the_only_one_tried),
        rig_test(a_bare_peer_falls_back_too),
        rig_test(a_session_is_echoed_and_ended),
        rig_test(closing_does_not_wait_for_a_silent_server),
        rig_test(an_expired_session_is_renewed_once),
        rig_test(modern_requests_name_themselves_in_headers),
        rig_test(a_timeout_cancels_in_the_way_of_the_revision),
        rig_test(a_cancelled_context_still_tells_the_server_to_stop),
        rig_test(a_call_is_never_sent_twice),
        rig_test(many_calls_run_at_once),
        rig_test(a_redirect_is_followed_only_within_the_origin),
        rig_test(a_status_is_told_in_words),
        rig_test(a_demand_to_sign_in_keeps_its_challenge_and_no_secret),
        rig_test(the_users_headers_go_with_every_request),
        rig_test(a_refused_notification_is_a_finding),
        rig_test(an_answer_is_limited),
        rig_test(a_bad_endpoint_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
