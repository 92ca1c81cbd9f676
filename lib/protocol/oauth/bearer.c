/* Sending the stored token, and sending a refused request again with a better one. */
#include "protocol/oauth/bearer.h"

#include "core/base/error.h"
#include "protocol/oauth/signin.h"

enum {
    MAX_ATTEMPTS = 3
};

typedef struct bearer {
    mw_transport transport;
    mw_receiver receiver;
    mw_transport *inner;
    mw_arena arena;
    mcpw_loop *loop;
    const char *url;
    mw_network network;
    bool has_headers;
    mcpw_oauth_options options;
    mw_signin *signin;
    mcpw_error *refusal; /* the error that started the sign-in */
    mw_link waiting;     /* the requests that wait for the sign-in */
    bool stream_is_parked;
    unsigned stream_refusals;
    unsigned generation; /* counts the tokens that were used */
    bool is_token_hidden;
    mw_timer closing;
} bearer;

/* A request, kept until it is finished. */
typedef struct held_request {
    mw_exchange exchange; /* the inner transport's */
    mw_exchange *outer;
    mw_arena arena;
    mw_message message;
    unsigned generation; /* of the token that it was last sent with */
    unsigned attempts;
    mw_link link;
} held_request;

static bearer *bearer_of(const mw_transport *transport)
{
    return MW_CONTAINER(transport, bearer, transport);
}

static held_request *held_request_of(mw_exchange *exchange)
{
    return exchange ? MW_CONTAINER(exchange, held_request, exchange) : NULL;
}

/* The peer's receiver. Getting it also copies state between the inner transport and ours. */
static mw_receiver *peer(bearer *self)
{
    mw_receiver *receiver = self->transport.receiver;
    mw_journal *journal = receiver->journal;
    self->receiver.journal = journal;
    self->transport.kind = self->inner->kind;
    self->transport.challenge = self->inner->challenge;
    if (self->inner->bearer.len > 0 && !self->is_token_hidden)
        mw_secrets_add(&journal->arena, &journal->secrets, mw_buf_str(&self->inner->bearer));
    self->is_token_hidden = true;
    return receiver;
}

static mcpw_status use_token(bearer *self, const char *token, mcpw_error **error)
{
    self->generation++;
    self->is_token_hidden = false;
    mw_buf_cleanup(&self->inner->bearer);
    mw_buf_puts(&self->inner->bearer, token);
    return mw_buf_status(&self->inner->bearer, error);
}

static void fail(bearer *self, held_request *request, const mcpw_error *cause,
                 mw_failure_kind failure_kind)
{
    mw_receiver *receiver = peer(self);
    receiver->on_failure(receiver, request ? request->outer : NULL, cause, failure_kind);
}

static mcpw_status attempt(bearer *self, held_request *request, mcpw_error **error)
{
    request->generation = self->generation;
    request->attempts++;
    return self->inner->ops->send(self->inner, &request->message, error);
}

/* Send a request again or, with a `cause`, fail it. A NULL request is the legacy event stream. */
static void retry_or_fail(bearer *self, held_request *request, const mcpw_error *cause)
{
    mw_auto(mcpw_error) *error = NULL;
    if (!cause && request)
        (void)attempt(self, request, &error);
    else if (!cause)
        (void)self->inner->ops->restart(self->inner, &error);
    if (cause || error)
        fail(self, request, cause ? cause : error, MW_FAILURE_FINAL);
}

static void on_signed_in(void *data, const mw_signin *signin, const mcpw_error *cause)
{
    bearer *self = data;
    mw_auto(mcpw_error) *refusal = mw_take(&self->refusal);
    self->signin = NULL;
    if (!cause && !signin->grant.access_token)
        cause = refusal;
    else if (!cause && use_token(self, signin->grant.access_token, NULL) != MCPW_OK)
        cause = &mw_no_memory;
    peer(self)->journal->needs_login &= cause == refusal;
    mw_link waiting;
    mw_links_init(&waiting);
    mw_links_move(&waiting, &self->waiting);
    if (self->stream_is_parked) {
        self->stream_is_parked = false;
        retry_or_fail(self, NULL, cause);
    }
    for (mw_link *link; (link = mw_links_first(&waiting));) {
        mw_link_remove(link);
        retry_or_fail(self, MW_CONTAINER(link, held_request, link), cause);
    }
}

static mcpw_status sign_in(bearer *self, const mcpw_error *refusal, unsigned refusals,
                           mcpw_error **error)
{
    mw_signin_request request = {
        /* If a renewed token did not do, the server may have moved to another issuer. */
        .goal = refusals > 1 && self->options.open_url ? MW_GOAL_AUTHORIZE : MW_GOAL_RENEW,
        .url = self->url,
        .network = self->network,
        .challenge = self->inner->challenge,
        .refused = self->inner->bearer.data,
        .options = &self->options,
        .on_done = on_signed_in,
        .data = self,
    };
    MW_TRY(mw_signin_start(&self->signin, self->loop, &request, error));
    (void)mw_fail_with(&self->refusal, refusal);
    return MCPW_OK;
}

static bool wants_token(const mw_transport *inner, const mcpw_error *cause)
{
    mw_auto(mw_arena) arena = {0};
    return cause->status == MCPW_ERR_AUTH &&
           (!inner->is_forbidden || mw_challenge_parse(&arena, inner->challenge).lacks_scope);
}

static void on_failure(mw_receiver *receiver, mw_exchange *exchange, const mcpw_error *cause,
                       mw_failure_kind failure_kind)
{
    bearer *self = MW_CONTAINER(receiver, bearer, receiver);
    held_request *request = held_request_of(exchange);
    if (!wants_token(self->inner, cause)) {
        peer(self)->journal->needs_login &= cause->status != MCPW_ERR_AUTH;
        fail(self, request, cause, failure_kind);
        return;
    }
    mw_auto(mcpw_error) *error = NULL;
    /* Without a challenge, it is more likely a key in the entry's headers that was refused. */
    bool blames_key = self->has_headers && !self->inner->challenge && self->generation == 0;
    const mcpw_error refusal = {MCPW_ERR_AUTH, cause->message,
                                blames_key ? cause->hint : "sign in with `mcpw login SERVER`"};
    peer(self)->journal->needs_login = !blames_key;
    unsigned refusals = request ? request->attempts : ++self->stream_refusals;
    if (refusals >= MAX_ATTEMPTS)
        retry_or_fail(self, request, &refusal);
    else if (!self->signin && request && request->generation != self->generation)
        retry_or_fail(self, request, NULL);
    else if (!self->signin && sign_in(self, &refusal, refusals, &error) != MCPW_OK)
        retry_or_fail(self, request, error);
    else if (request)
        mw_link_insert(&self->waiting, &request->link);
    else
        self->stream_is_parked = true;
}

static bool on_message(mw_receiver *receiver, char *bytes, size_t len, mw_exchange *exchange)
{
    mw_receiver *outer = peer(MW_CONTAINER(receiver, bearer, receiver));
    return outer->on_message(outer, bytes, len, exchange ? held_request_of(exchange)->outer : NULL);
}

static void held_request_free(held_request *request)
{
    if (!request)
        return;
    mw_link_remove(&request->link);
    mw_arena_cleanup(&request->arena);
    free(request);
}

MW_DEFINE_AUTO(held_request, held_request_free)

static mcpw_status bearer_send(mw_transport *transport, const mw_message *message,
                               mcpw_error **error)
{
    bearer *self = bearer_of(transport);
    (void)peer(self);
    if (!message->exchange)
        return self->inner->ops->send(self->inner, message, error);
    mw_auto(held_request) *request = malloc(sizeof *request);
    if (!request)
        return mw_fail_memory(error);
    *request = (held_request){.outer = message->exchange, .message = *message};
    request->message.exchange = &request->exchange;
    request->message.bytes = mw_str_dup(&request->arena, message->bytes);
    request->message.params = mw_str_dup(&request->arena, message->params);
    request->message.method = mw_strdup(&request->arena, message->method);
    MW_TRY(mw_arena_status(&request->arena, error));
    MW_TRY(attempt(self, request, error));
    message->exchange->channel = mw_take(&request);
    return MCPW_OK;
}

static void bearer_finish(mw_transport *transport, mw_exchange *exchange, bool answered)
{
    mw_transport *inner = bearer_of(transport)->inner;
    mw_auto(held_request) *request = mw_take(&exchange->channel);
    if (request)
        inner->ops->finish(inner, &request->exchange, answered);
}

static void destroy(mw_timer *timer)
{
    bearer *self = MW_CONTAINER(timer, bearer, closing);
    mcpw_error_free(self->refusal);
    mw_arena_cleanup(&self->arena);
    free(self);
}

static void bearer_close(mw_transport *transport)
{
    bearer *self = bearer_of(transport);
    mw_signin_cancel(self->signin);
    mw_transport_close(self->inner);
    mw_defer(&self->closing, self->loop, destroy);
}

static const char *bearer_explain_silence(const mw_transport *transport)
{
    const bearer *self = bearer_of(transport);
    return self->signin ? "the sign-in was not done by then; allow more time"
                        : self->inner->ops->explain_silence(self->inner);
}

static void on_expiry(mw_receiver *receiver)
{
    mw_receiver *outer = MW_CONTAINER(receiver, bearer, receiver)->transport.receiver;
    if (outer && outer->on_expiry)
        outer->on_expiry(outer);
}

static void bearer_pause(mw_transport *transport, bool is_paused)
{
    mw_transport_pause(bearer_of(transport)->inner, is_paused);
}

static const mw_transport_ops bearer_ops = {
    .send = bearer_send,
    .close = bearer_close,
    .finish = bearer_finish,
    .explain_silence = bearer_explain_silence,
    .pause = bearer_pause,
};

bool mw_has_own_authorization(const mcpw_endpoint *endpoint)
{
    mw_str name, value;
    for (const char *const *header = endpoint->headers; header && *header; header++)
        if (mw_http_split_header(mw_cstr(*header), &name, &value) &&
            mw_str_equal_nocase(name, MW_STR("Authorization")))
            return true;
    return false;
}

/* A store that cannot be read matters only to a server that wants a token, and is reported then. */
static mcpw_status load_token(bearer *self, const mw_address *server, mcpw_error **error)
{
    const char *path = NULL;
    mw_grant grant = {0};
    if (mw_store_path(&path, &self->arena, mw_loop_context(self->loop), server, NULL) == MCPW_OK)
        (void)mw_store_read(&grant, &self->arena, path, NULL);
    MW_TRY(mw_arena_status(&self->arena, error));
    if (!grant.access_token)
        return MCPW_OK;
    MW_TRY(use_token(self, grant.access_token, error));
    /* A legacy stream's request was prepared without the token, but has not been sent yet. */
    if (self->inner->kind == MCPW_TRANSPORT_SSE)
        return self->inner->ops->restart(self->inner, error);
    return MCPW_OK;
}

mcpw_status mw_bearer_wrap(mw_transport **transport, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                           const mcpw_oauth_options *options, mcpw_error **error)
{
    if (!endpoint->url || mw_has_own_authorization(endpoint))
        return MCPW_OK;
    mw_auto(mw_arena) scratch = {0};
    mw_address server;
    mcpw_status status = mw_address_parse(&server, &scratch, endpoint->url, NULL, "", NULL);
    if (status == MCPW_ERR_PROTOCOL)
        return MCPW_OK; /* a token must not cross the network in the clear */

    mw_auto(mw_transport) *outer = mw_take(transport);
    bearer *self = status == MCPW_OK ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return mw_fail_memory(error);
    self->inner = outer;
    self->inner->receiver = &self->receiver;
    self->receiver =
        (mw_receiver){.on_message = on_message, .on_failure = on_failure, .on_expiry = on_expiry};
    self->transport = (mw_transport){.ops = &bearer_ops, .kind = self->inner->kind};
    self->loop = loop;
    self->url = mw_strdup(&self->arena, endpoint->url);
    self->network =
        mw_network_copy(&self->arena, mw_network_of(mw_loop_context(loop), endpoint->environment));
    self->has_headers = mw_strv_count(endpoint->headers) > 0;
    mw_links_init(&self->waiting);
    outer = &self->transport;
    MW_TRY(mw_oauth_options_copy(&self->options, &self->arena, options, error));
    MW_TRY(load_token(self, &server, error));
    *transport = mw_take(&outer);
    return MCPW_OK;
}
