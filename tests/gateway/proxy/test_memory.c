/* Fail each allocation of a proxied session in turn: each request gets one answer, or all ends. */
#include "support/scarce.h"
#include "support/scratch.h"

#include "core/doc/json.h"
#include "core/io/loop.h"
#include "protocol/server/server.h"

#include <fcntl.h>
#include <mcpw/mcpw.h>
#include <unistd.h>

MW_DEFINE_AUTO(mcpw_config, mcpw_config_free)
MW_DEFINE_AUTO(mcpw_policy, mcpw_policy_free)
MW_DEFINE_AUTO(mcpw_proxy, mcpw_proxy_free)

#define REQUEST(id, method, params) \
    "{\"jsonrpc\":\"2.0\",\"id\":" #id ",\"method\":\"" method "\",\"params\":{" params "}}\n"
#define CALL(id, name, arguments) \
    REQUEST(id, "tools/call", "\"name\":\"" name "\",\"arguments\":{" arguments "}")
#define WORDS "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "

static const char *const requests[] = {
    REQUEST(0, "initialize", "\"protocolVersion\":\"2025-11-25\",\"capabilities\":{}"),
    REQUEST(1, "tools/list", ""),
    CALL(2, "search_tools", "\"query\":\"notebook\""),
    CALL(3, "call_tool",
         "\"name\":\"old\",\"arguments\":{\"text\":\"" WORDS WORDS WORDS WORDS WORDS WORDS WORDS
             WORDS WORDS WORDS WORDS WORDS "\"}"),
    CALL(4, "read_notes", ""),
    CALL(5, "clear_notes", ""),
    REQUEST(6, "prompts/list", ""),
};
/* What each answer holds, unless it is an error. */
static const char *const signs[] = {"serverInfo", "search_tools", "read_notes", "Added.",
                                    "\"text\"",   "denied",       "\"prompts\""};

static const char policy_text[] =
    "{\"mode\": \"search\", \"resultBudget\": 150, \"servers\": {\"*\": {\"deny\": [\"clear_*\"],"
    " \"aliases\": {\"old\": \"add_note\"}}}}";

typedef struct wires {
    int in[2];
    int out[2];
    char heard[64 * 1024];
    size_t len;
} wires;

static size_t count_of(const wires *self, const char *part)
{
    size_t count = 0;
    for (const char *at = self->heard; (at = strstr(at, part)); at++)
        count++;
    return count;
}

static mcpw_status converse(scratch *box, wires *self)
{
    const char *argv[] = {getenv("MCPW_TEST_NOTES"), NULL};
    const mcpw_endpoint notes = {.size = sizeof notes, .argv = argv};
    const mcpw_config_options direct = {.size = sizeof direct, .direct = &notes};
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_policy) *policy = NULL;
    mw_auto(mcpw_loop) *loop = NULL;
    mw_auto(mcpw_proxy) *proxy = NULL;
    MW_TRY(mcpw_config_load(&config, box->ctx, &direct, NULL));
    MW_TRY(mcpw_policy_parse(&policy, "policy", policy_text, strlen(policy_text), NULL));
    MW_TRY(mcpw_loop_new(&loop, box->ctx, NULL));
    const mcpw_proxy_options options = {.size = sizeof options, .policy = policy};
    MW_TRY(mcpw_proxy_new(&proxy, loop, config, &options, NULL));
    mcpw_server *server = mcpw_proxy_server(proxy);
    MW_TRY(mcpw_server_start(server, self->in[0], self->out[1], NULL));
    for (size_t i = 0; i < MW_COUNT(requests) && !mcpw_server_is_done(server); i++) {
        assert_true(write(self->in[1], requests[i], strlen(requests[i])) > 0);
        for (int turn = 0; count_of(self, "\"id\":") <= i && !mcpw_server_is_done(server); turn++) {
            assert_true(turn < 300);
            MW_TRY(mcpw_loop_step(loop, 100, NULL));
            ssize_t got =
                read(self->out[0], self->heard + self->len, sizeof self->heard - self->len - 1);
            self->len += got > 0 ? (size_t)got : 0;
        }
    }
    return mcpw_server_is_done(server) ? mcpw_server_run(server, NULL) : MCPW_OK;
}

/* Returns how many answers were the right one. */
static size_t judge(const wires *self, long nth)
{
    mw_auto(mw_arena) arena = {0};
    mw_str rest = {self->heard, self->len};
    size_t right = 0;
    int64_t expected = 0;
    for (mw_str line; mw_split(&rest, '\n', &line) && line.len > 0;) {
        const mw_node *reply = mw_json_tree(&arena, line, 0);
        int64_t id = -1;
        assert_non_null(reply);
        if (mw_get(reply, "method"))
            continue;
        assert_true(mw_integer(mw_get(reply, "id"), &id));
        assert_int_equal(id, expected++);
        bool is_right = mw_find(line, mw_cstr(signs[id])) != NULL;
        if (!is_right && !mw_get(reply, "error") && !mw_get_path(reply, "result.isError"))
            fail_msg("allocation %ld gave %.*s", nth, MW_STR_ARG(line));
        right += is_right;
    }
    assert_lacks(self->heard, "Cleared");
    return right;
}

static void a_proxied_session(void **state)
{
    for (long nth = 1;; nth++) {
        wires self = {0};
        assert_int_equal(pipe2(self.in, O_CLOEXEC) | pipe2(self.out, O_CLOEXEC | O_NONBLOCK), 0);
        scarce_begin(nth);
        mcpw_status status = converse(*state, &self);
        bool was_reached = scarce_end();
        for (int i = 0; i < 2; i++)
            assert_int_equal(close(self.in[i]) | close(self.out[i]), 0);
        size_t right = judge(&self, nth);
        if (status != MCPW_OK && status != MCPW_ERR_MEMORY)
            fail_msg("allocation %ld gave status %d", nth, status);
        if (!was_reached) {
            assert_int_equal(right, MW_COUNT(requests));
            assert_contains(self.heard, "ref: /");
            return;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_proxied_session)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
