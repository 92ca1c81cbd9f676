/* A server behind the proxy: asleep until it is needed, and started again after a crash. */
#pragma once

#include "gateway/proxy/listing/listing.h"
#include "gateway/proxy/offer.h"
#include "protocol/client/client.h"
#include "protocol/server/server.h"

#include <mcpw/proxy.h>

typedef enum mw_upstream_stage {
    MW_UPSTREAM_ASLEEP,
    MW_UPSTREAM_STARTING, /* until it has listed its tools, and has the roots that it asked for */
    MW_UPSTREAM_LIVE,
} mw_upstream_stage;

/* How far the list of a running server's tools can be believed. */
typedef enum mw_list_state {
    MW_LIST_DOUBTFUL, /* it was not asked for yet, or asking failed */
    MW_LIST_DUE,
    MW_LIST_ASKED,
    MW_LIST_OVERTAKEN, /* asked for, and said to have changed since */
    MW_LIST_CURRENT,
} mw_list_state;

/* What holds for one run of a server. All zero while it sleeps. */
typedef struct mw_run {
    mw_list_state list;
    bool has_listed;
    bool has_listed_prompts;
    bool is_renewing;        /* a list of ours waits for the next list of its */
    unsigned listed_session; /* a server that has forgotten it may have been upgraded */
    bool was_overtaken;      /* the last list */
    mw_timer next_list;
    int64_t burst_ms;
    unsigned burst_count;

    bool has_roots;
    bool lacks_roots; /* it asked when the client could not be asked */
    mw_timer after_roots;

    mw_timer review;   /* of its start */
    mw_timer patience; /* with a client that does not give its roots */
    bool was_called;
    bool was_used; /* for more than the lists that are cached, so it may hold state */
    bool is_cached;
    mw_timer idle;
    unsigned session;
} mw_run;

typedef struct mw_change mw_change;

/* The tools or prompts whose definitions have changed since the client saw them. Starts as {0}. */
typedef struct mw_changes {
    mw_arena arena;
    mw_list(mw_change *) all;
    mw_map by_name;
    mw_map refused_calls;
} mw_changes;

typedef struct mw_upstream {
    mw_listed_server listed; /* its texts are the offer's */
    mcpw_proxy *proxy;
    mw_upstream_stage stage;
    mcpw_client *client; /* NULL while asleep */
    mw_run run;
    unsigned run_count;
    bool has_ever_listed;
    mw_changes changes[MCPW_LIST_PROMPTS + 1];
    mw_map tasks; /* by its own ids, in the arena of the proxy's tasks */
    mw_offer offer;
    mcpw_error *failure; /* that ended its last run */

    bool has_lost_state;  /* and no result has said so yet */
    bool has_instructed;  /* the model has seen its instructions */
    unsigned lists_shown; /* a set of mcpw_list_kind that its next start may outdate */
    mw_buf log;           /* the start of a line */

    /* What it has listed, to tell whose a URI is. */
    mw_arena claims;
    mw_map uris;
    mw_strings templates; /* up to their first variable */

    mw_link relays;
    mw_link errands;
} mw_upstream;

static inline mw_upstream *mw_upstream_of(const mw_listed_server *server)
{
    return MW_CONTAINER(server, mw_upstream, listed);
}

static inline bool mw_upstream_has_offer(const mw_upstream *self)
{
    return self->offer.lists[MCPW_LIST_TOOLS].len > 0;
}

/* Whether calls can go to it now and, if that is needed, its list is its own latest word. */
static inline bool mw_upstream_is_ready(const mw_upstream *self, bool needs_list)
{
    return self->stage == MW_UPSTREAM_LIVE && !mw_client_failure(self->client) &&
           self->run.listed_session == mw_client_session(self->client) &&
           (!needs_list || self->run.list == MW_LIST_CURRENT);
}

void mw_upstream_init(mw_upstream *self, mcpw_proxy *proxy, const mcpw_entry *entry);
void mw_upstream_cleanup(mw_upstream *self);

/* Forget all, and then take the offer from the cache, or else start. */
void mw_upstream_prepare(mw_upstream *self);
/* Does nothing unless it is asleep or has crashed. Its outcome comes from the loop. */
void mw_upstream_start(mw_upstream *self);
/* Its relays fail with `cause`. Without one, none may have been sent, and they start it again. */
void mw_upstream_stop(mw_upstream *self, const mcpw_error *cause);
void mw_upstream_fail(mw_upstream *self, const mcpw_error *cause);
/* Something that its start may be waiting for has happened. */
void mw_upstream_review(mw_upstream *self);
/* A list has come, or has failed with `cause`. */
void mw_upstream_note_list(mw_upstream *self, const mcpw_error *cause);
/* Whether the server has declared the capability at this path. */
bool mw_upstream_offers(const mw_upstream *self, const char *capability);

/* inventory.c: its offer. */

void mw_inventory_load(mw_upstream *self);
void mw_inventory_save(mw_upstream *self);
void mw_inventory_forget(mw_upstream *self);
/* It cannot start, so no copy of its offer may make it look connected. */
void mw_inventory_note_failure(mw_upstream *self);
/* It has done what no copy can stand in for. */
void mw_inventory_distrust(mw_upstream *self);
/* If its tools are stale, list them again, and set `is_renewing` until that has ended. */
void mw_inventory_renew(mw_upstream *self);
/* An mcpw_reply_fn for the end of its handshake. */
void mw_inventory_take_greeting(void *data, const mcpw_reply *reply);
/* List its tools again, soon. */
void mw_inventory_refresh(mw_upstream *self);
/* Keep the whole of a list other than the tools or, with an empty `page`, forget it. */
void mw_inventory_remember(mw_upstream *self, mcpw_list_kind kind, mw_str page);

/* relay.c: a client's request on its way through a server. */

typedef struct mw_relay mw_relay;
typedef void (*mw_relay_fn)(mw_relay *relay, const mcpw_reply *reply);

/* Lives in the arena of its request, usually as the first member of something. */
struct mw_relay {
    mw_link link;
    mcpw_proxy *proxy;
    mcpw_request *request;
    int64_t number;      /* its progress token */
    bool can_ask;        /* the server's questions may go to the client through this request */
    bool needs_list;     /* it waits for a current one too */
    uint32_t timeout_ms; /* 0 leaves that to the client */
    mw_upstream *upstream;
    mw_call call;
    int64_t job; /* 0 until it is sent */
    mw_relay_fn then;
    /* If set, it is called in place of sending again in a new session, once that has listed. */
    mw_relay_fn reconsider;
};

/* A relay at the start of `size` zeroed bytes. On failure it answers the request, and gives NULL.
 */
void *mw_relay_new(mcpw_proxy *proxy, mcpw_request *request, size_t size);
/*
 * Start the server if need be, send a request, and call `then` with its end, perhaps at once. With
 * a NULL `method`, only wait until the server is ready. The texts must live as long as the request.
 */
void mw_relay_send(mw_relay *relay, mw_upstream *upstream, const char *method, mw_str params,
                   mw_relay_fn then);
/* The request's params for a server: with the members in `ours`, and without those in `except`. */
mw_str mw_relay_params(const mw_relay *relay, mw_str ours, const char *const *except);
/* Answer the request with the server's answer, or with why there is none. */
void mw_relay_finish(mw_relay *relay, const mcpw_reply *reply);
/* Try those that wait again or, with a `cause`, fail them, and also those sent if `all`. */
void mw_relays_resume(mw_upstream *upstream, const mcpw_error *cause, bool all);
void mw_relays_report_progress(mw_upstream *upstream, const char *params);

/* changes.c: definitions that have changed since the client saw them. */

/* Its list is about to become `list`. Returns whether a definition changes or goes. */
bool mw_changes_note(mw_upstream *upstream, mcpw_list_kind kind, mw_str list);
/* The client is being sent the present definition. */
void mw_changes_note_shown(mw_upstream *upstream, mcpw_list_kind kind, const char *name);
/* If the request was made from an older definition, answer with the new one and return true. */
bool mw_changes_refuse_call(mw_relay *relay, const mw_route *route, mw_str arguments);
bool mw_changes_refuse_prompt(mw_relay *relay, mw_upstream *upstream, mw_str params);
void mw_changes_cleanup(mw_changes *changes);

/* errand.c: a server's question on its way to the client. */

void mw_errand_start(void *data, int64_t question, const char *method, const char *params);
/* Take back the question of this number or, with 0, all of them. */
void mw_errands_withdraw(mw_upstream *upstream, int64_t question);
/* A request goes to the server. It may carry the questions that wait, or be held up by them. */
void mw_errands_retry(mw_upstream *upstream);
bool mw_errands_await_roots(const mw_upstream *upstream);

/* roots.c */

/* The server's question has been answered or, with NULL, cannot be. */
void mw_roots_note_answer(mw_upstream *upstream, const mcpw_reply *answer);
/* Have a server that went without ask again, if now it would get an answer. */
void mw_roots_make_up(mw_upstream *upstream, const mw_relay *relay);
/* Get a modern client's roots through `request`, for calls that will come another way. */
void mw_roots_fetch(mcpw_proxy *proxy, mcpw_request *request,
                    void (*then)(mcpw_proxy *proxy, mcpw_request *request));
