/*
 * The handshakes of both eras, and falling back from one to the other.
 *
 * If the server refuses one handshake, we try the other, in a fresh process if the server died. A
 * demand to sign in, an overload or a network error says nothing about the era, so we stop there.
 */
#include "protocol/client/handshake.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "protocol/client/revision.h"

enum {
    /* Old servers may ignore the probe, so `initialize` follows it after this long. */
    PROBE_TIMEOUT_MS = 2000,
    /* How long a server that has just refused `initialize` for another reason may ignore it. */
    LATE_PROBE_MS = 5000,
};

static const char *const methods[] = {
    [MCPW_PROTOCOL_LEGACY] = "initialize",
    [MCPW_PROTOCOL_MODERN] = "server/discover",
};

static mw_handshake_attempt *other_than(const mw_handshake_attempt *attempt)
{
    return &attempt->handshake->attempts[!attempt->era];
}

static void withdraw_all(mw_handshake *handshake)
{
    mw_timer_stop(&handshake->probe_timeout);
    for (size_t era = 0; era < MW_COUNT(handshake->attempts); era++) {
        mw_rpc_withdraw(handshake->rpc, handshake->attempts[era].id);
        handshake->attempts[era].id = 0;
    }
}

void mw_handshake_cleanup(mw_handshake *handshake)
{
    withdraw_all(handshake);
    mw_timer_stop(&handshake->deadline);
    for (size_t era = 0; era < MW_COUNT(handshake->attempts); era++)
        mcpw_error_free(mw_take(&handshake->attempts[era].error));
}

static void fail(mw_handshake *handshake, const mcpw_error *cause)
{
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_fail_with(&error, cause);
    mw_handshake_cleanup(handshake);
    handshake->on_done(handshake, NULL, error);
}

static void succeed(mw_handshake_attempt *attempt)
{
    mw_handshake *handshake = attempt->handshake;
    mcpw_rpc *rpc = handshake->rpc;
    if (rpc->journal.log_is_frozen)
        mw_journal_clear_log(&rpc->journal);
    handshake->result = attempt->result;
    rpc->revision = attempt->info.revision;
    rpc->stateless = attempt->era == MCPW_PROTOCOL_MODERN;
    mw_auto(mcpw_error) *error = NULL;
    if (!rpc->stateless)
        (void)mcpw_rpc_notify(rpc, "notifications/initialized", NULL, &error);
    mw_handshake_cleanup(handshake);
    handshake->on_done(handshake, error ? NULL : &attempt->info, error);
}

/* The failure of `initialize`, unless all it says is that the server belongs to the other era. */
static const mcpw_error *legacy_error(const mw_handshake *handshake)
{
    const mw_handshake_attempt *legacy = &handshake->attempts[MCPW_PROTOCOL_LEGACY];
    const mw_handshake_attempt *modern = &handshake->attempts[MCPW_PROTOCOL_MODERN];
    bool is_modern =
        legacy->code == MW_CODE_UNSUPPORTED_REVISION ||
        (modern->code <= MW_CODE_BAD_HEADER && modern->code >= MW_CODE_UNSUPPORTED_REVISION);
    return is_modern ? NULL : legacy->error;
}

static void give_up(mw_handshake *handshake, const mcpw_error *latest)
{
    const mcpw_error *error = legacy_error(handshake);
    if (!error)
        error = handshake->attempts[MCPW_PROTOCOL_MODERN].error;
    fail(handshake, error ? error : latest);
}

mcpw_status mw_handshake_fail_stuck(const mw_handshake *handshake, uint32_t waited_ms,
                                    mcpw_error **error)
{
    const mcpw_error *earlier = legacy_error(handshake);
    if (earlier)
        return mw_fail_with(error, earlier);
    bool is_legacy = handshake->attempts[MCPW_PROTOCOL_LEGACY].id != 0;
    const char *method = methods[is_legacy ? MCPW_PROTOCOL_LEGACY : MCPW_PROTOCOL_MODERN];
    return mw_rpc_fail_silent(handshake->rpc, method, waited_ms, error);
}

static void on_deadline(mw_timer *timer)
{
    mw_handshake *handshake = MW_CONTAINER(timer, mw_handshake, deadline);
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_handshake_fail_stuck(handshake, handshake->options->timeout_ms, &error);
    fail(handshake, error);
}

static void on_reply(void *data, const mcpw_reply *reply);

static mcpw_status send_attempt(mw_handshake_attempt *attempt, const char *revision,
                                uint32_t timeout_ms, mcpw_error **error)
{
    mcpw_rpc *rpc = attempt->handshake->rpc;
    const mcpw_client_options *options = attempt->handshake->options;
    mw_auto(mw_buf) params = {0};
    rpc->stateless = attempt->era == MCPW_PROTOCOL_MODERN;
    rpc->revision = rpc->stateless ? revision : NULL;
    if (rpc->stateless)
        mw_revision_write_params(&params, NULL,
                                 &(mw_additions){.revision = revision,
                                                 .capabilities = options->capabilities,
                                                 .client_info = options->client_info});
    else
        mw_put_object(&params, NULL) {
            mw_put_string(&params, "protocolVersion", revision);
            mw_put_json(&params, "capabilities", mw_cstr(options->capabilities));
            mw_put_json(&params, "clientInfo", mw_cstr(options->client_info));
        }
    MW_TRY(mw_buf_status(&params, error));
    attempt->was_sent = true;
    mw_handler handler = {.on_reply = on_reply, .data = attempt};
    return mw_rpc_call(rpc, methods[attempt->era], mw_buf_str(&params), timeout_ms, handler,
                       &attempt->id, error);
}

static void send_or_fail(mw_handshake_attempt *attempt, const char *revision, uint32_t timeout_ms)
{
    mw_auto(mcpw_error) *error = NULL;
    if (send_attempt(attempt, revision, timeout_ms, &error) != MCPW_OK)
        fail(attempt->handshake, error);
}

static void on_probe_ignored(mw_timer *timer)
{
    mw_handshake *handshake = MW_CONTAINER(timer, mw_handshake, probe_timeout);
    send_or_fail(&handshake->attempts[MCPW_PROTOCOL_LEGACY],
                 mw_revision_newest(MCPW_PROTOCOL_LEGACY), 0);
}

/* The server died. The first attempt probably killed it, unless that one was answered. */
static void restart(mw_handshake *handshake)
{
    mw_handshake_attempt *first = &handshake->attempts[handshake->first];
    mw_handshake_attempt *next = first->info.revision ? first : other_than(first);
    withdraw_all(handshake);
    handshake->has_restarted = true;
    mcpw_error_free(mw_take(&next->error));
    /* The stderr that the user sees must be of the run whose failure is reported. */
    if (legacy_error(handshake))
        handshake->rpc->journal.log_is_frozen = true;
    else
        mw_journal_clear_log(&handshake->rpc->journal);
    mw_auto(mcpw_error) *error = NULL;
    if (mw_rpc_restart(handshake->rpc, &error) == MCPW_OK)
        send_or_fail(next, mw_revision_newest(next->era), 0);
    else
        fail(handshake, error);
}

static void try_the_other(mw_handshake_attempt *refused)
{
    mw_handshake *handshake = refused->handshake;
    mw_handshake_attempt *other = other_than(refused);
    mw_timer_stop(&handshake->probe_timeout);
    if (other->id)
        return;
    bool is_sse =
        handshake->rpc->transport && handshake->rpc->transport->kind == MCPW_TRANSPORT_SSE;
    if (other->info.revision)
        succeed(other);
    else if (other->was_sent || is_sse)
        give_up(handshake, refused->error);
    else
        send_or_fail(other, mw_revision_newest(other->era),
                     legacy_error(handshake) ? LATE_PROBE_MS : 0);
}

static void on_remote_error(mw_handshake_attempt *attempt, const mcpw_reply *reply)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, (mw_str){reply->json, reply->len}, 3);
    const mw_node *supported = mw_get_path(root, "data.supported");
    const char *revision = mw_revision_choose(attempt->era, supported);
    bool needs_change =
        reply->code == MW_CODE_BAD_HEADER || reply->code == MW_CODE_MISSING_CAPABILITY;
    bool is_foreign = mw_first(supported) && !revision &&
                      !mw_revision_choose(other_than(attempt)->era, supported);
    if (arena.failed) {
        fail(attempt->handshake, &mw_no_memory);
    } else if (revision && !attempt->was_repeated) {
        attempt->was_repeated = true;
        mcpw_error_free(mw_take(&attempt->error));
        attempt->code = 0;
        send_or_fail(attempt, revision, 0);
    } else if (is_foreign) {
        mw_error_hint(&attempt->error, "the server speaks only %s; look for a newer mcpw",
                      mw_journal_quote(&attempt->handshake->rpc->journal, &arena, supported->raw));
        fail(attempt->handshake, attempt->error);
    } else if (needs_change && attempt->era == MCPW_PROTOCOL_MODERN) {
        fail(attempt->handshake, attempt->error);
    } else {
        try_the_other(attempt);
    }
}

static void on_failure(mw_handshake_attempt *attempt, const mcpw_reply *reply)
{
    mw_handshake *handshake = attempt->handshake;
    mcpw_status status = mw_fail_with(&attempt->error, reply->error);
    mw_failure_kind failure_kind = mw_reply_failure_kind(reply);
    attempt->code = reply->code;
    if (status == MCPW_ERR_REMOTE)
        on_remote_error(attempt, reply);
    else if (failure_kind == MW_FAILURE_REFUSED)
        try_the_other(attempt);
    else if (failure_kind == MW_FAILURE_DIED && !handshake->has_restarted)
        restart(handshake);
    else if (status == MCPW_ERR_CONNECTION || status == MCPW_ERR_TIMEOUT)
        give_up(handshake, reply->error);
    else
        fail(handshake, reply->error);
}

static mcpw_server_info read_info(const mw_handshake *handshake, const mw_node *result,
                                  const char *revision)
{
    mw_arena *arena = handshake->arena;
    const mw_node *identity = mw_get(mw_get(result, "_meta"), MW_META "serverInfo");
    identity = identity ? identity : mw_get(result, "serverInfo");
    const mw_node *instructions = mw_get(result, "instructions");
    const mw_node *capabilities = mw_get(result, "capabilities");
    mw_str text = mw_string_bytes(instructions);
    return (mcpw_server_info){
        .name = mw_strdup(arena, mw_string(mw_get(identity, "name"))),
        .version = mw_strdup(arena, mw_string(mw_get(identity, "version"))),
        .revision = revision,
        .instructions = mw_is(instructions, MW_STRING) ? mw_str_dup(arena, text).ptr : NULL,
        .instructions_len = text.len,
        .capabilities =
            mw_is(capabilities, MW_OBJECT) ? mw_str_dup(arena, capabilities->raw).ptr : "{}",
        .transport = handshake->rpc->transport->kind,
    };
}

static void on_result(mw_handshake_attempt *attempt, mw_str json)
{
    mw_handshake *handshake = attempt->handshake;
    mw_auto(mw_arena) arena = {0};
    const mw_node *result = mw_json_tree(&arena, json, 3);
    bool is_modern = attempt->era == MCPW_PROTOCOL_MODERN;
    const mw_node *offered = mw_get(result, is_modern ? "supportedVersions" : "protocolVersion");
    const char *revision = is_modern ? mw_revision_choose(attempt->era, offered)
                                     : mw_revision_find(attempt->era, mw_string(offered));
    attempt->info = read_info(handshake, result, revision);
    attempt->result = mw_str_dup(handshake->arena, json);
    if (arena.failed || handshake->arena->failed) {
        fail(handshake, &mw_no_memory);
    } else if (!revision) {
        mw_error_set(
            &attempt->error, MCPW_ERR_PROTOCOL,
            "%s failed: the server names no protocol revision that we speak: %s",
            methods[attempt->era],
            mw_journal_quote(&handshake->rpc->journal, &arena, offered ? offered->raw : json));
        mw_error_hint(&attempt->error, "look for a newer version of the server, or of mcpw");
        try_the_other(attempt);
    } else if (!is_modern || !other_than(attempt)->id) {
        /* If `initialize` was sent too, wait for it: its answer settles the era in the server. */
        succeed(attempt);
    }
}

static void on_reply(void *data, const mcpw_reply *reply)
{
    mw_handshake_attempt *attempt = data;
    attempt->id = 0;
    if (reply->error)
        on_failure(attempt, reply);
    else
        on_result(attempt, (mw_str){reply->json, reply->len});
}

mcpw_status mw_handshake_start(mw_handshake *handshake, mcpw_protocol first, mcpw_error **error)
{
    mcpw_rpc *rpc = handshake->rpc;
    mcpw_transport kind = rpc->transport->kind;
    first = kind == MCPW_TRANSPORT_SSE ? MCPW_PROTOCOL_LEGACY : first;
    handshake->first = first;
    handshake->has_restarted = false;
    for (mcpw_protocol era = 0; era < MW_COUNT(handshake->attempts); era++)
        handshake->attempts[era] = (mw_handshake_attempt){.handshake = handshake, .era = era};

    MW_TRY(send_attempt(&handshake->attempts[first], mw_revision_newest(first), 0, error));
    mw_timer_start(&handshake->deadline, rpc->loop, handshake->options->timeout_ms, on_deadline);
    if (first == MCPW_PROTOCOL_MODERN && kind == MCPW_TRANSPORT_STDIO)
        mw_timer_start(&handshake->probe_timeout, rpc->loop,
                       MW_MIN(PROBE_TIMEOUT_MS, handshake->options->timeout_ms / 2),
                       on_probe_ignored);
    return MCPW_OK;
}
