/* A loop, a client and the fake servers, on a scratch machine. */
#pragma once

#include "support/scratch.h"

#include "core/doc/json.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "protocol/client/client.h"

#include <signal.h>
#include <stdlib.h>

/* An array that ends in NULL, in the arena of the rig named `self`. */
#define STRINGS(...) mw_strv_dup(self->arena, (const char *const[]){__VA_ARGS__, NULL})

typedef struct rig {
    scratch *box;
    mw_arena *arena;
    mcpw_loop *loop; /* made at first use, so that a test can change the context before */
    mcpw_endpoint endpoint;
    mcpw_client_options options;
    mcpw_client *client;
    mcpw_rpc *rpc;
    mw_process web; /* the fake HTTP server, if `pid` is set */
} rig;

/* A reply that outlives its callback. */
typedef struct outcome {
    rig *rig;
    int calls;
    mcpw_status status;
    const char *message;
    const char *hint;
    const char *json;
    int64_t code;
} outcome;

static inline int rig_setup(void **state)
{
    void *box = NULL;
    rig *self = calloc(1, sizeof *self);
    if (!self || scratch_setup(&box) != 0)
        abort();
    self->box = box;
    self->arena = &self->box->arena;
    self->endpoint.size = sizeof self->endpoint;
    self->options.size = sizeof self->options;
    *state = self;
    return 0;
}

/* Free the connection and the loop, which waits for all that they started. */
static inline void hang_up(rig *self)
{
    mcpw_client_free(mw_take(&self->client));
    mcpw_rpc_free(mw_take(&self->rpc));
    mcpw_loop_free(mw_take(&self->loop));
}

static inline void end_process(mw_process *process)
{
    while (!mw_process_has_ended(process))
        mw_process_wait(process, 1);
    mw_process_release(process);
    mw_close(&process->input);
    mw_close(&process->output);
    mw_close(&process->log);
    process->pid = 0;
}

static inline void stop_web(rig *self)
{
    if (!self->web.pid)
        return;
    mw_process_kill(&self->web);
    end_process(&self->web);
}

/* Start over on the same machine. */
static inline void rig_reset(rig *self)
{
    hang_up(self);
    stop_web(self);
    scratch_write(self->box, "received.log", "");
}

static inline int rig_teardown(void **state)
{
    rig *self = *state;
    void *box = self->box;
    rig_reset(self);
    free(self);
    return scratch_teardown(&box);
}

#define rig_test(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

static inline mcpw_loop *loop_of(rig *self)
{
    if (!self->loop)
        assert_ok(mcpw_loop_new(&self->loop, self->box->ctx, NULL));
    return self->loop;
}

/* On Windows only the last part names the socket, so that part has to differ between tests. */
static inline const char *socket_path(rig *self, const char *folder, int number)
{
    const char *parent = scratch_path(self->box, mw_format(self->arena, "/sockets/%s", folder));
    assert_ok(mw_folder_make(parent, NULL));
    return mw_format(self->arena, "%s/%s-%d", parent, mw_path_name(self->box->root), number);
}

/* `habits` are separated by spaces. */
static inline const char *const *fake_command(rig *self, const char *script, const char *habits)
{
    mw_strings argv = {0};
    mw_push(self->arena, &argv, getenv("MCPW_TEST_PYTHON"));
    mw_push(self->arena, &argv, "-BS");
    mw_push(self->arena, &argv,
            mw_format(self->arena, "%s/protocol/rpc/%s", getenv("MCPW_TESTS_DIR"), script));
    for (mw_str rest = mw_cstr(habits), habit; mw_split(&rest, ' ', &habit);)
        mw_push(self->arena, &argv, mw_str_dup(self->arena, habit).ptr);
    return mw_strv(&argv);
}

static inline void open_client(rig *self)
{
    assert_ok(
        mcpw_client_open(&self->client, loop_of(self), &self->endpoint, &self->options, NULL));
}

static inline void open_stdio(rig *self, const char *habits)
{
    rig_reset(self);
    self->endpoint.argv = fake_command(self, "fake_stdio.py", habits);
    open_client(self);
}

/* Start the fake HTTP server, and return its "127.0.0.1:PORT". */
static inline const char *start_web(rig *self, const char *habits)
{
    rig_reset(self);
    const mcpw_context *ctx = self->box->ctx;
    mw_command command = {fake_command(self, "fake_http.py", habits), ctx->environment,
                          ctx->directory};
    assert_ok(mw_process_start(&self->web, &command, NULL));
    char port[16] = "";
    for (size_t len = 0, count = 0; !strchr(port, '\n'); len += count) {
        mw_process_wait(&self->web, 10);
        assert_int_not_equal(mw_fd_read(self->web.output, port + len, 15 - len, &count),
                             MW_FLOW_ENDED);
    }
    return mw_format(self->arena, "127.0.0.1:%.*s", MW_STR_ARG(mw_trim(mw_cstr(port))));
}

static inline void keep_error(outcome *kept, const mcpw_error *error)
{
    kept->status = error ? error->status : MCPW_OK;
    kept->message = error ? mw_strdup(kept->rig->arena, error->message) : "";
    kept->hint = error && error->hint ? mw_strdup(kept->rig->arena, error->hint) : "";
}

static inline void keep(void *data, const mcpw_reply *reply)
{
    outcome *kept = data;
    kept->calls++;
    keep_error(kept, reply->error);
    if (reply->json)
        assert_int_equal(strlen(reply->json), reply->len);
    kept->json = mw_strdup(kept->rig->arena, reply->json);
    kept->code = reply->code;
}

static inline outcome await(outcome *kept)
{
    while (kept->calls == 0)
        (void)mcpw_loop_step(kept->rig->loop, -1, NULL);
    assert_int_equal(kept->calls, 1);
    return *kept;
}

static inline outcome ask(rig *self, const char *method, const char *params)
{
    outcome kept = {.rig = self};
    assert_ok(self->rpc ? mcpw_rpc_send(self->rpc, method, params, keep, &kept, NULL, NULL)
                        : mcpw_client_send(self->client, method, params, keep, &kept, NULL, NULL));
    return await(&kept);
}

static inline outcome list(rig *self, mcpw_list_kind kind)
{
    outcome kept = {.rig = self};
    assert_ok(mcpw_client_list(self->client, kind, keep, &kept, NULL));
    return await(&kept);
}

/* The names of all tools run together, or the error's message. */
static inline const char *tool_names(rig *self)
{
    outcome got = list(self, MCPW_LIST_TOOLS);
    const char *names = "";
    const mw_node *tools = mw_json_tree(self->arena, mw_cstr(got.json), 0);
    if (got.status != MCPW_OK)
        return got.message;
    assert_true(mw_is(tools, MW_ARRAY));
    mw_each_child(tool, tools)
        names = mw_format(self->arena, "%s%s", names, mw_string(mw_get(tool, "name")));
    return names;
}

/* Why the client cannot be opened. */
static inline outcome refusal(rig *self)
{
    outcome kept = {.rig = self};
    mw_auto(mcpw_error) *error = NULL;
    mcpw_status status =
        mcpw_client_open(&self->client, loop_of(self), &self->endpoint, &self->options, &error);
    keep_error(&kept, error);
    assert_int_equal(status, kept.status);
    assert_null(self->client);
    return kept;
}

/* "rule: message" for each finding. */
static inline const char *findings(rig *self)
{
    const char *text = "";
    const mcpw_finding *finding = NULL;
    for (size_t i = 0; (finding = mcpw_client_finding_at(self->client, i)); i++)
        text = mw_format(self->arena, "%s%s: %s\n", text, finding->rule, finding->message);
    return text;
}

static inline const char *received(rig *self)
{
    return scratch_read(self->box, "received.log");
}

static inline int times_received(rig *self, const char *part)
{
    int count = 0;
    for (const char *at = received(self); (at = strstr(at, part)); at++)
        count++;
    return count;
}

static inline void await_received(rig *self, const char *part)
{
    while (times_received(self, part) == 0)
        assert_ok(mcpw_loop_step(self->loop, 5, NULL));
}

#define assert_fails(call, wanted, part)          \
    do {                                          \
        outcome failed_ = (call);                 \
        assert_contains(failed_.message, part);   \
        assert_int_equal(failed_.status, wanted); \
    } while (0)
