/* What a peer does with the bytes that arrive: answers, the other side's calls, and noise. */
#include "protocol/rpc/peer.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "protocol/rpc/envelope.h"
#include "protocol/rpc/flaws.h"

#include <inttypes.h>

enum {
    /* Some servers write a Content-Length header and still end each message with a newline. */
    FRAMING_GRACE_MS = 1000,
};

/* End a member with a NUL in place. There is room, since a closing brace always follows it. */
static const char *terminate(const mw_node *member)
{
    if (!member)
        return NULL;
    char *json = (char *)member->raw.ptr;
    json[member->raw.len] = '\0';
    return json;
}

void mw_rpc_answer_by_default(mcpw_rpc *rpc, const char *id, const char *method)
{
    bool is_ping = mw_equal(method, "ping");
    const char *json = is_ping ? "{}" : "{\"code\":-32601,\"message\":\"Method not found\"}";
    mw_auto(mcpw_error) *error = NULL;
    mcpw_status status = mcpw_rpc_respond(rpc, id, json, !is_ping, &error);
    if (status == MCPW_ERR_MEMORY || status == MCPW_ERR_LIMIT)
        mw_rpc_fail(rpc, error, MW_FAILURE_FINAL);
}

static void handle_call(mcpw_rpc *rpc, const mw_envelope *call)
{
    const char *id = terminate(call->id);
    if (rpc->options.on_message)
        rpc->options.on_message(rpc->options.data, id, call->method, terminate(call->params));
    else if (id)
        mw_rpc_answer_by_default(rpc, id, call->method);
}

static void handle_error(mw_request *request, const mw_node *object)
{
    mw_auto(mw_arena) arena = {0};
    mcpw_reply reply = {.json = terminate(object), .len = object->raw.len};
    const mw_node *root = mw_json_tree(&arena, object->raw, 1);
    const mw_node *message = mw_get(root, "message");
    const char *text = mw_journal_quote(&request->rpc->journal, &arena,
                                        mw_is(message, MW_STRING) ? message->text : object->raw);
    mcpw_error cause = {MCPW_ERR_REMOTE, text, "look at the server's log and its settings"};
    if (mw_integer(mw_get(root, "code"), &reply.code))
        cause.message = mw_format(&arena, "%s (error %" PRId64 ")", text, reply.code);
    if (reply.code == MW_RPC_METHOD_NOT_FOUND)
        cause.hint = "the server does not have this method; check that it is the one you meant";
    mw_request_fail(request, arena.failed ? &mw_no_memory : &cause, (mw_reply){.reply = reply});
}

/* Returns 0 for an id that we cannot have sent. Like the official clients, we take "7" for 7. */
static int64_t our_id(const mcpw_rpc *rpc, const mw_node *id)
{
    int64_t number = 0;
    uint64_t digits = 0;
    if (!mw_integer(id, &number) && mw_parse_u64(mw_string_bytes(id), &digits))
        number = (int64_t)MW_MIN(digits, INT64_MAX);
    return number > 0 && number <= rpc->last_id ? number : 0;
}

/* Only the first case is quoted, because a noisy server can cause millions. */
static void warn_quoting(mcpw_rpc *rpc, const char *rule, const char *what, mw_str text,
                         const char *hint)
{
    mw_journal *journal = &rpc->journal;
    if (!mw_journal_find(journal, rule))
        mw_journal_warn(journal, rule, hint, "%s: %s", what,
                        mw_journal_quote(journal, &journal->arena, text));
}

static void handle_response(mcpw_rpc *rpc, const mw_envelope *response, const mw_node *root,
                            mw_request *carrier)
{
    int64_t id = our_id(rpc, response->id);
    mw_request *request = mw_rpc_find(rpc, id);
    /* An HTTP server may refuse a request before it has read the id. */
    if (!request && response->error)
        request = carrier;
    if (!request && id == 0)
        warn_quoting(rpc, "stray-reply", "the server sent a reply that answers no request",
                     root->raw,
                     "never answer a notification, and give each reply its request's id; strict "
                     "clients disconnect");
    if (!request)
        return;

    if (request->id == id)
        mw_note_reply_flaws(&rpc->journal, request->method, root);
    if (response->error) {
        handle_error(request, response->error);
    } else if (response->result) {
        mcpw_reply reply = {.json = terminate(response->result), .len = response->result->raw.len};
        mw_request_answer(request, &reply);
    } else {
        mcpw_error cause = {MCPW_ERR_PROTOCOL, "the reply has neither a result nor an error",
                            "report this to the server's author"};
        mw_request_fail(request, &cause, (mw_reply){0});
    }
}

/* This takes the request's id, since an earlier item of a batch may have freed the request. */
static bool handle_message(mcpw_rpc *rpc, const mw_node *root, int64_t carrier_id)
{
    mw_envelope envelope;
    if (!mw_envelope_read(&envelope, root))
        return false;
    rpc->has_heard = true;
    mw_timer_stop(&rpc->framing);
    if (envelope.method) {
        mw_note_call_flaws(&rpc->journal, root);
        handle_call(rpc, &envelope);
    } else {
        handle_response(rpc, &envelope, root, mw_rpc_find(rpc, carrier_id));
    }
    return true;
}

static bool handle_batch(mcpw_rpc *rpc, const mw_node *batch, int64_t carrier_id)
{
    bool any = false;
    mw_each_child(item, batch) {
        if (!rpc->transport)
            break;
        const mw_node *root = mw_json_tree(&rpc->envelope, item->raw, 1);
        const mw_request *request = mw_rpc_find(rpc, our_id(rpc, mw_get(root, "id")));
        if (request && mw_get(root, "result"))
            mw_note_invalid_reply(&rpc->journal, request->method, "is inside an array");
        any |= handle_message(rpc, root, carrier_id);
    }
    return any;
}

static void fail_framing(mw_timer *timer)
{
    mcpw_error cause = {
        MCPW_ERR_PROTOCOL, "the server frames its messages with Content-Length headers",
        "MCP has one JSON message a line; the server has to change, so look for a newer version"};
    mw_rpc_fail(MW_CONTAINER(timer, mcpw_rpc, framing), &cause, MW_FAILURE_FINAL);
}

static void handle_noise(mcpw_rpc *rpc, mw_str text, const mw_doc *doc)
{
    const mw_request *request = mw_rpc_find(rpc, our_id(rpc, mw_get(doc->root, "id")));
    text = mw_skip_bom(text);
    if (!doc->root && mw_starts_with(text, "{") && mw_find(text, MW_STR("\"jsonrpc\"")))
        warn_quoting(rpc, "malformed-message", "the server sent a message that is not valid JSON",
                     text, "write each message with a JSON library, on one line");
    else if (request && mw_get(doc->root, "result"))
        mw_note_reply_flaws(&rpc->journal, request->method, doc->root);
    else if (rpc->transport->kind == MCPW_TRANSPORT_STDIO)
        warn_quoting(rpc, "stdout-noise", "the server wrote a line to stdout that is not JSON-RPC",
                     text, "write logs to stderr; strict clients fail on this");
    if (!rpc->has_heard && !mw_timer_is_set(&rpc->framing) &&
        mw_starts_with_nocase(text, "Content-Length:"))
        mw_timer_start(&rpc->framing, rpc->loop, FRAMING_GRACE_MS, fail_framing);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): terminate() writes to `bytes`. */
bool mw_rpc_receive(mw_receiver *receiver, char *bytes, size_t len, mw_exchange *exchange)
{
    mcpw_rpc *rpc = MW_CONTAINER(receiver, mcpw_rpc, receiver);
    int64_t carrier_id = exchange ? MW_CONTAINER(exchange, mw_request, exchange)->id : 0;
    mw_str text = {bytes, len};
    mw_doc doc = {0};
    mcpw_status status =
        mw_json_read(&doc, &rpc->envelope, text, (mw_json_options){.wire = true, .depth = 1});
    bool is_rpc = mw_is(doc.root, MW_ARRAY) ? handle_batch(rpc, doc.root, carrier_id)
                                            : handle_message(rpc, doc.root, carrier_id);
    if (!is_rpc && status != MCPW_ERR_LIMIT)
        handle_noise(rpc, text, &doc);

    /* A message that could not be read may have been the answer to any request. */
    mw_auto(mcpw_error) *cause = NULL;
    if (status == MCPW_ERR_MEMORY || rpc->envelope.failed || rpc->journal.arena.failed)
        (void)mw_fail_memory(&cause);
    else if (status == MCPW_ERR_LIMIT)
        mw_error_set(&cause, status, "a message is %s", mw_json_excess(&doc));
    mw_arena_reset(&rpc->envelope);
    if (cause)
        mw_rpc_fail(rpc, cause, MW_FAILURE_FINAL);
    return is_rpc || status == MCPW_ERR_MEMORY;
}
