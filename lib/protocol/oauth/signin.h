/*
 * One attempt to get or revoke a token, as a chain of steps on the loop.
 *
 * A step starts something that names the next step, or calls mw_signin_succeed(), or fails. A
 * renewal tries the store, then a refresh, and only then the user, who is reached through
 * discovery.c, identity.c, authorize.c and token.c in that order.
 */
#pragma once

#include "core/doc/node.h"
#include "core/secret/redact.h"
#include "protocol/http/http.h"
#include "protocol/oauth/callback.h"
#include "protocol/oauth/challenge.h"
#include "protocol/oauth/redirect.h"
#include "protocol/oauth/store.h"

#include <mcpw/client.h>

typedef enum mw_goal {
    MW_GOAL_RENEW,     /* any token but the refused one */
    MW_GOAL_AUTHORIZE, /* a token that the user grants now */
    MW_GOAL_FORGET,
} mw_goal;

typedef struct mw_signin mw_signin;

typedef struct mw_signin_request {
    mw_goal goal;
    const char *url;
    mw_network network;
    const char *challenge; /* the server's WWW-Authenticate, or NULL */
    const char *refused;   /* the token that it turned down, or NULL */
    bool is_unasked;       /* the server has not demanded a token */
    const mcpw_oauth_options *options;
    /* The redirect URI that the options' client is likely to have. It is static, or NULL. */
    const char *usual_redirect;
    /* Called once, from the loop; the sign-in is released afterwards. */
    void (*on_done)(void *data, const mw_signin *signin, const mcpw_error *error);
    void *data;
} mw_signin_request;

/* Copies the request. */
mcpw_status mw_signin_start(mw_signin **out, mcpw_loop *loop, const mw_signin_request *request,
                            mcpw_error **error);
/* No callback follows, but a refresh that is under way is still stored. Accepts NULL. */
void mw_signin_cancel(mw_signin *self);

/* Check a caller's options, which may be NULL, and copy them with their texts. */
mcpw_status mw_oauth_options_copy(mcpw_oauth_options *ours, mw_arena *arena,
                                  const mcpw_oauth_options *theirs, mcpw_error **error);

/* The rest is shared by the steps. */

typedef mcpw_status (*mw_step)(mw_signin *self, mcpw_error **error);

struct mw_signin {
    mw_arena arena;
    mcpw_loop *loop;
    mw_signin_request request;
    mcpw_oauth_options options;
    mw_address server;
    mw_challenge challenge;
    mw_secrets secrets;
    const char *path;
    mw_grant stored;
    mw_grant grant; /* the outcome */
    bool revoked;

    mw_step next;
    mw_timer timer;
    mw_timer cancellation;
    mw_http *http;
    int lock;
    mw_step once_locked;
    int64_t lock_deadline_ms;
    bool is_refreshing;
    bool is_over;
    mcpw_error *failure;

    unsigned status;     /* of the last response */
    const mw_node *body; /* NULL unless it was JSON */

    const char *const *candidates; /* the URLs that discovery has yet to try */
    unsigned outage;               /* the HTTP status of one that was down or overloaded, or 0 */
    const mw_node *resource_metadata;
    const mw_node *issuer_metadata;
    mw_address issuer;
    mw_address authorization_endpoint;
    const char *registration_endpoint;

    mw_callback callback;
    const char *redirect_uri;
    const char *verifier;
    const char *returned; /* the query that the browser came back with */
};

/* signin.c */
void mw_signin_after(mw_signin *self, int64_t delay_ms, mw_step next);
/* Only `method`, `url`, `headers` and `body` of the request count. */
mcpw_status mw_signin_fetch(mw_signin *self, mw_http_request request, mw_step next,
                            mcpw_error **error);
/* Wait for the store's lock, and then read `stored` again. */
void mw_signin_lock(mw_signin *self, mw_step next);
mcpw_status mw_signin_succeed(mw_signin *self);
/* Fail with `what` and the reason that the last response gives. */
mcpw_status mw_signin_fail_response(mw_signin *self, const char *what, mcpw_error **error);
/* Mask and shorten a text from the network, so that a message can show it. */
const char *mw_signin_quote(mw_signin *self, const char *text);
/* The same, as one word of a command line. */
const char *mw_signin_quote_word(mw_signin *self, const char *text);
void mw_signin_hide(mw_signin *self, const char *secret);
/* Ask the user to sign in, if the caller allows that. */
mcpw_status mw_signin_ask(mw_signin *self, mcpw_error **error);

/* Whether the last response was a success, with a JSON object that has `key`. */
static inline bool mw_signin_got(const mw_signin *self, const char *key)
{
    return self->status >= 200 && self->status < 300 && mw_get(self->body, key);
}

static inline bool mw_signin_met_outage(const mw_signin *self)
{
    return self->status >= 500 || self->status == 429;
}

/* discovery.c */
mcpw_status mw_find_issuer(mw_signin *self, mcpw_error **error);
/* Whether the issuer's metadata has `value` in the array `key`. */
bool mw_issuer_lists(const mw_signin *self, const char *key, const char *value);
/* Whether the stored grant is from the issuer that was found, so that what it holds still counts.
 */
bool mw_issuer_is_known(const mw_signin *self);

/* identity.c */
mcpw_status mw_identify(mw_signin *self, mcpw_error **error);

/* authorize.c */
/* Settle the scope and the redirect, which a registration names too. */
mcpw_status mw_authorize_prepare(mw_signin *self, mw_redirect redirect, mcpw_error **error);
mcpw_status mw_authorize(mw_signin *self, mcpw_error **error);

/* token.c */
mcpw_status mw_token_exchange(mw_signin *self, const char *code, mcpw_error **error);
/* These two need the lock. */
mcpw_status mw_token_refresh(mw_signin *self, mcpw_error **error);
mcpw_status mw_token_forget(mw_signin *self, mcpw_error **error);
