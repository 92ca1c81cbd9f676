/*
 * The handshakes of both eras, and the way from one to the other.
 *
 * A refusal of one greeting leads to the other, in a fresh process if the server died of it. A
 * sign-in demand, an overload or a network error says nothing about the era, and ends the attempt.
 */
#include "protocol/client/handshake.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "protocol/client/revision.h"

enum {
    /* Old servers may ignore the probe, so `initialize` follows it after this long. */
    PROBE_PATIENCE_MS = 2000,
    /* How long a server that has just refused `initialize` for another reason may ignore it. */
    LATE_PROBE_MS = 5000,
};

static const char *const methods[] = {
    [MCPW_PROTOCOL_LEGACY] = "initialize",
    [MCPW_PROTOCOL_MODERN] = "server/discover",
};

static mw_greeting *other_than(const mw_greeting *greeting)
{
    return &greeting->handshake->greetings[!greeting->era];
}

static void withdraw_all(mw_handshake *handshake)
{
    mw_timer_stop(&handshake->patience);
    for (size_t era = 0; era < MW_COUNT(handshake->greetings); era++) {
        mw_rpc_withdraw(handshake->rpc, handshake->greetings[era].id);
        handshake->greetings[era].id = 0;
    }
}

void mw_handshake_cleanup(mw_handshake *handshake)
{
    withdraw_all(handshake);
    mw_timer_stop(&handshake->deadline);
    for (size_t era = 0; era < MW_COUNT(handshake->greetings); era++)
        mcpw_error_free(mw_take(&handshake->greetings[era].error));
}

static void fail(mw_handshake *handshake, const mcpw_error *cause)
{
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_fail_with(&error, cause);
    mw_handshake_cleanup(handshake);
    handshake->on_done(handshake, NULL, error);
}

static void succeed(mw_greeting *greeting)
{
    mw_handshake *handshake = greeting->handshake;
    mcpw_rpc *rpc = handshake->rpc;
    if (rpc->journal.log_is_frozen)
        mw_journal_clear_log(&rpc->journal);
    rpc->revision = greeting->info.revision;
    rpc->stateless = greeting->era == MCPW_PROTOCOL_MODERN;
    mw_auto(mcpw_error) *error = NULL;
    if (!rpc->stateless)
        (void)mcpw_rpc_notify(rpc, "notifications/initialized", NULL, &error);
    mw_handshake_cleanup(handshake);
    handshake->on_done(handshake, error ? NULL : &greeting->info, error);
}

/* The failure of `initialize`, unless all it says is that the server belongs to the other era. */
static const mcpw_error *telling_error(const mw_handshake *handshake)
{
    const mw_greeting *legacy = &handshake->greetings[MCPW_PROTOCOL_LEGACY];
    const mw_greeting *modern = &handshake->greetings[MCPW_PROTOCOL_MODERN];
    bool is_modern =
        legacy->code == MW_CODE_UNSUPPORTED_REVISION ||
        (modern->code <= MW_CODE_BAD_HEADER && modern->code >= MW_CODE_UNSUPPORTED_REVISION);
    return is_modern ? NULL : legacy->error;
}

static void give_up(mw_handshake *handshake, const mcpw_error *latest)
{
    const mcpw_error *error = telling_error(handshake);
    if (!error)
        error = handshake->greetings[MCPW_PROTOCOL_MODERN].error;
    fail(handshake, error ? error : latest);
}

mcpw_status mw_handshake_fail_stuck(const mw_handshake *handshake, uint32_t waited_ms,
                                    mcpw_error **error)
{
    const mcpw_error *earlier = telling_error(handshake);
    if (earlier)
        return mw_fail_with(error, earlier);
    bool is_legacy = handshake->greetings[MCPW_PROTOCOL_LEGACY].id != 0;
    const char *method = methods[is_legacy ? MCPW_PROTOCOL_LEGACY : MCPW_PROTOCOL_MODERN];
    return mw_rpc_fail_silent(handshake->rpc, method, waited_ms, error);
}

static void on_deadline(mw_timer *timer)
{
    mw_handshake *handshake = MW_CONTAINER(timer, mw_handshake, deadline);
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_handshake_fail_stuck(handshake, handshake->timeout_ms, &error);
    fail(handshake, error);
}

static void on_reply(void *data, const mcpw_reply *reply);

static mcpw_status greet(mw_greeting *greeting, const char *revision, uint32_t timeout_ms,
                         mcpw_error **error)
{
    mcpw_rpc *rpc = greeting->handshake->rpc;
    const char *capabilities = greeting->handshake->capabilities;
    const char *client_info = greeting->handshake->client_info;
    mw_auto(mw_buf) params = {0};
    rpc->stateless = greeting->era == MCPW_PROTOCOL_MODERN;
    rpc->revision = rpc->stateless ? revision : NULL;
    if (rpc->stateless)
        mw_revision_write_params(&params, NULL,
                                 &(mw_additions){.revision = revision,
                                                 .capabilities = capabilities,
                                                 .client_info = client_info});
    else
        mw_buf_printf(&params,
                      "{\"protocolVersion\":\"%s\",\"capabilities\":%s,"
                      "\"clientInfo\":%s}",
                      revision, capabilities, client_info);
    MW_TRY(mw_buf_status(&params, error));
    greeting->was_sent = true;
    mw_handler handler = {.on_reply = on_reply, .data = greeting};
    return mw_rpc_call(rpc, methods[greeting->era], mw_buf_str(&params), timeout_ms, handler,
                       &greeting->id, error);
}

static void greet_or_fail(mw_greeting *greeting, const char *revision, uint32_t timeout_ms)
{
    mw_auto(mcpw_error) *error = NULL;
    if (greet(greeting, revision, timeout_ms, &error) != MCPW_OK)
        fail(greeting->handshake, error);
}

static void on_patience_lost(mw_timer *timer)
{
    mw_handshake *handshake = MW_CONTAINER(timer, mw_handshake, patience);
    greet_or_fail(&handshake->greetings[MCPW_PROTOCOL_LEGACY],
                  mw_revision_newest(MCPW_PROTOCOL_LEGACY), 0);
}

/* The first greeting is the likely cause of death, unless the server answered it well. */
static void restart(mw_handshake *handshake)
{
    mw_greeting *first = &handshake->greetings[handshake->first];
    mw_greeting *next = first->info.revision ? first : other_than(first);
    withdraw_all(handshake);
    handshake->has_restarted = true;
    mcpw_error_free(mw_take(&next->error));
    /* The stderr that the user sees must be of the run whose failure is reported. */
    if (telling_error(handshake))
        handshake->rpc->journal.log_is_frozen = true;
    else
        mw_journal_clear_log(&handshake->rpc->journal);
    mw_auto(mcpw_error) *error = NULL;
    if (mw_rpc_restart(handshake->rpc, &error) == MCPW_OK)
        greet_or_fail(next, mw_revision_newest(next->era), 0);
    else
        fail(handshake, error);
}

static void try_the_other(mw_greeting *refused)
{
    mw_handshake *handshake = refused->handshake;
    mw_greeting *other = other_than(refused);
    mw_timer_stop(&handshake->patience);
    if (other->id)
        return;
    bool is_sse =
        handshake->rpc->transport && handshake->rpc->transport->kind == MCPW_TRANSPORT_SSE;
    if (other->info.revision)
        succeed(other);
    else if (other->was_sent || is_sse)
        give_up(handshake, refused->error);
    else
        greet_or_fail(other, mw_revision_newest(other->era),
                      telling_error(handshake) ? LATE_PROBE_MS : 0);
}

static void on_remote_error(mw_greeting *greeting, const mcpw_reply *reply)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, (mw_str){reply->json, reply->len}, 3);
    const mw_node *supported = mw_get_path(root, "data.supported");
    const char *revision = mw_revision_choose(greeting->era, supported);
    bool needs_change =
        reply->code == MW_CODE_BAD_HEADER || reply->code == MW_CODE_MISSING_CAPABILITY;
    bool is_foreign = mw_first(supported) && !revision &&
                      !mw_revision_choose(other_than(greeting)->era, supported);
    if (arena.failed) {
        fail(greeting->handshake, &mw_no_memory);
    } else if (revision && !greeting->was_repeated) {
        greeting->was_repeated = true;
        mcpw_error_free(mw_take(&greeting->error));
        greeting->code = 0;
        greet_or_fail(greeting, revision, 0);
    } else if (is_foreign) {
        mw_error_hint(&greeting->error, "the server speaks only %s; look for a newer mcpw",
                      mw_journal_quote(&greeting->handshake->rpc->journal, &arena, supported->raw));
        fail(greeting->handshake, greeting->error);
    } else if (needs_change && greeting->era == MCPW_PROTOCOL_MODERN) {
        fail(greeting->handshake, greeting->error);
    } else {
        try_the_other(greeting);
    }
}

static void on_failure(mw_greeting *greeting, const mcpw_reply *reply)
{
    mw_handshake *handshake = greeting->handshake;
    mcpw_status status = mw_fail_with(&greeting->error, reply->error);
    mw_setback setback = mw_reply_setback(reply);
    greeting->code = reply->code;
    if (status == MCPW_ERR_REMOTE)
        on_remote_error(greeting, reply);
    else if (setback == MW_SETBACK_REFUSED)
        try_the_other(greeting);
    else if (setback == MW_SETBACK_DIED && !handshake->has_restarted)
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

static void on_result(mw_greeting *greeting, mw_str json)
{
    mw_handshake *handshake = greeting->handshake;
    mw_auto(mw_arena) arena = {0};
    const mw_node *result = mw_json_tree(&arena, json, 3);
    bool is_modern = greeting->era == MCPW_PROTOCOL_MODERN;
    const mw_node *offer = mw_get(result, is_modern ? "supportedVersions" : "protocolVersion");
    const char *revision = is_modern ? mw_revision_choose(greeting->era, offer)
                                     : mw_revision_find(greeting->era, mw_string(offer));
    greeting->info = read_info(handshake, result, revision);
    if (arena.failed || handshake->arena->failed) {
        fail(handshake, &mw_no_memory);
    } else if (!revision) {
        mw_error_set(&greeting->error, MCPW_ERR_PROTOCOL,
                     "%s failed: the server names no protocol revision that we speak: %s",
                     methods[greeting->era],
                     mw_journal_quote(&handshake->rpc->journal, &arena, offer ? offer->raw : json));
        mw_error_hint(&greeting->error, "look for a newer version of the server, or of mcpw");
        try_the_other(greeting);
    } else if (!is_modern || !other_than(greeting)->id) {
        /* Once `initialize` is on its way, its answer fixes the era in the server. */
        succeed(greeting);
    }
}

static void on_reply(void *data, const mcpw_reply *reply)
{
    mw_greeting *greeting = data;
    greeting->id = 0;
    if (reply->error)
        on_failure(greeting, reply);
    else
        on_result(greeting, (mw_str){reply->json, reply->len});
}

mcpw_status mw_handshake_start(mw_handshake *handshake, mcpw_protocol first, mcpw_error **error)
{
    mcpw_rpc *rpc = handshake->rpc;
    mcpw_transport kind = rpc->transport->kind;
    first = kind == MCPW_TRANSPORT_SSE ? MCPW_PROTOCOL_LEGACY : first;
    handshake->first = first;
    handshake->has_restarted = false;
    for (mcpw_protocol era = 0; era < MW_COUNT(handshake->greetings); era++)
        handshake->greetings[era] = (mw_greeting){.handshake = handshake, .era = era};

    MW_TRY(greet(&handshake->greetings[first], mw_revision_newest(first), 0, error));
    mw_timer_start(&handshake->deadline, rpc->loop, handshake->timeout_ms, on_deadline);
    if (first == MCPW_PROTOCOL_MODERN && kind == MCPW_TRANSPORT_STDIO)
        mw_timer_start(&handshake->patience, rpc->loop,
                       MW_MIN(PROBE_PATIENCE_MS, handshake->timeout_ms / 2), on_patience_lost);
    return MCPW_OK;
}
