/*
 * The servers behind a proxy. Each sleeps until it is needed, and starts again after a crash. The
 * pool knows nothing of clients: it is told how to introduce itself, and reports through hooks.
 */
#pragma once

#include "gateway/proxy/listing/listing.h"
#include "gateway/proxy/pool/cache.h"
#include "protocol/client/client.h"

#include <mcpw/proxy.h>

typedef struct mw_pool mw_pool;

typedef enum mw_upstream_state {
    MW_UPSTREAM_ASLEEP,
    MW_UPSTREAM_STARTING, /* until it has listed its tools, and has the roots that it asked for */
    MW_UPSTREAM_LIVE,
} mw_upstream_state;

/* How recent our copy of a running server's tools is. */
typedef enum mw_list_state {
    MW_LIST_UNCONFIRMED, /* not requested yet, or the request failed */
    MW_LIST_DUE,
    MW_LIST_REQUESTED,
    MW_LIST_OVERTAKEN, /* requested, but the server has announced a change since */
    MW_LIST_CURRENT,
} mw_list_state;

/* What holds for one run of a server. It is all zero while the server sleeps. */
typedef struct mw_upstream_run {
    mw_list_state list;
    bool has_listed;
    bool has_listed_prompts;
    bool is_renewing;        /* its tools had expired, and are being listed again */
    bool was_overtaken;      /* The previous list was MW_LIST_OVERTAKEN. */
    unsigned listed_session; /* the MCP session in which it last listed its tools */
    mw_timer next_list;
    int64_t burst_ms;
    unsigned burst_count;

    bool has_roots;
    bool lacks_roots; /* it asked for them when nobody could answer */
    mw_timer after_roots;

    mw_timer start_review;
    mw_timer roots_deadline;
    mw_timer idle;
    bool was_called;
    bool was_used; /* for more than the cached lists, so it may hold state */
    bool is_cached;
    unsigned session; /* the MCP session, when lost state was last counted */
} mw_upstream_run;

/* One server of the pool. */
typedef struct mw_upstream {
    mw_listed_server listed; /* borrows its texts from `lists` */
    mw_pool *pool;
    mw_upstream_state state;
    mcpw_client *client; /* NULL while asleep */
    mw_upstream_run run;
    unsigned run_count;
    unsigned state_losses; /* see mw_upstream_state_losses() */
    bool has_ever_listed;
    mw_lists lists;
    mcpw_error *failure; /* that ended its last run */
    mw_buf log;          /* an unfinished line of its stderr */
    mw_link forwards;
    mw_link questions;
} mw_upstream;

/* Neighbouring servers of a pool, for mw_each(). */
typedef struct mw_upstreams {
    mw_upstream *items;
    size_t count;
} mw_upstreams;

/* A request from a server, such as roots/list, that awaits mw_question_answer(). */
typedef struct mw_question {
    mw_arena arena;
    mw_link link;
    mw_upstream *upstream;
    int64_t id;
    const char *method;
    mw_str params;
    void *data; /* for whoever answers */
} mw_question;

/* Those with `data` get the pool's. None may be NULL. */
typedef struct mw_pool_hooks {
    /* A server's lists have changed, or its start has failed. */
    void (*on_change)(void *data);
    /* The definition `before` of a tool or prompt is about to change or go. */
    void (*on_redefine)(void *data, mw_upstream *, mcpw_list_kind kind, const mw_node *before);
    /* A server has started, and is about to take requests. */
    void (*on_start)(void *data, mw_upstream *);
    /* A request is about to be sent to a server that has asked this question. */
    void (*on_send)(mw_question *);
    void (*on_notification)(void *data, mw_upstream *, const char *method, const char *params);
    void (*on_question)(void *data, mw_question *);
    /* The question is about to be freed without an answer. */
    void (*on_withdraw)(mw_question *);
    /* The result of mw_pool_throttle() may have changed. */
    void (*on_backlog)(void *data);
    /* The pool cannot go on. */
    void (*on_failure)(void *data, const mcpw_error *cause);
} mw_pool_hooks;

/* The owner sets the first five members, and then calls mw_pool_open(). */
struct mw_pool {
    mcpw_loop *loop;
    const mcpw_config *config;
    const mcpw_proxy_options *options;
    const mw_pool_hooks *hooks;
    void *data;

    mw_arena arena;
    mw_upstreams servers;
    const mw_listed_server **listed; /* of each server */
    bool is_ending;                  /* from then on, a server's end is no failure */

    /* What each server is told in its handshake. */
    mw_buf capabilities;
    mw_buf client_info; /* empty for our own */
    mcpw_protocol protocol;
    char log_level[sizeof "emergency"];
    bool ignores_cache;
};

static inline mw_upstream *mw_upstream_of(const mw_listed_server *listed)
{
    return MW_CONTAINER(listed, mw_upstream, listed);
}

static inline bool mw_upstream_has_tools(const mw_upstream *self)
{
    return self->lists.json[MCPW_LIST_TOOLS].len > 0;
}

/* Whether requests can go to it now. With `needs_list`, its list of tools must be current too. */
static inline bool mw_upstream_is_ready(const mw_upstream *self, bool needs_list)
{
    return self->state == MW_UPSTREAM_LIVE && !mw_client_failure(self->client) &&
           self->run.listed_session == mw_client_session(self->client) &&
           (!needs_list || self->run.list == MW_LIST_CURRENT);
}

static inline bool mw_question_is_about_roots(const mw_question *self)
{
    return mw_equal(self->method, "roots/list");
}

/* entries.c */

/* Choose the servers from the config, and start none. */
mcpw_status mw_pool_open(mw_pool *pool, mcpw_error **error);

/* pool.c */

void mw_pool_cleanup(mw_pool *self);
void mw_pool_log(const mw_pool *self, const char *format, ...) MW_PRINTF(2, 3);
/*
 * Set what the servers are told about their client. If that is news, each server is stopped, and
 * then either its lists come from the cache or it starts.
 */
mcpw_status mw_pool_introduce(mw_pool *self, mw_str capabilities, mw_str client_info,
                              bool is_modern, mcpw_error **error);
void mw_pool_set_log_level(mw_pool *self, const char *level);
/* Send a notification to each server that runs. */
void mw_pool_notify(mw_pool *self, const char *method, mw_str params);
/* Stop reading from the servers, or go on. Returns whether any has much of our output unread. */
bool mw_pool_throttle(mw_pool *self, bool is_paused);

/* upstream.c */

/* Does nothing unless the server sleeps or has crashed. The outcome comes from the loop. */
void mw_upstream_start(mw_upstream *self);
/* Its requests fail with `cause`. Without a cause none may have been sent, and they restart it. */
void mw_upstream_stop(mw_upstream *self, const mcpw_error *cause);
/* Whether the server has declared the capability at this dotted path. */
bool mw_upstream_declares(const mw_upstream *self, const char *capability);
/* How often a crash or a new MCP session has cost the server its state. */
unsigned mw_upstream_state_losses(mw_upstream *self);
/* Subscribe to exactly these resources. Unless there are none, this starts the server. */
void mw_upstream_watch(mw_upstream *self, const mw_strings *uris);

/* Whether MCP itself defines the notification. Any other is an event that a server pushes. */
bool mw_notification_is_standard(const char *method);

/* lists.c */

/* If its tools have expired, list them again, and set `is_renewing` until that has ended. */
void mw_upstream_renew(mw_upstream *self);
/* Keep the whole of a list other than the tools. An empty `page` forgets the list. */
void mw_upstream_keep_list(mw_upstream *self, mcpw_list_kind kind, mw_str page);

/* questions.c */

/* Send the answer, or an error if `reply` is NULL. This frees the question. */
void mw_question_answer(mw_question *self, const mcpw_reply *reply);
/* Whether the cached lists of a sleeping server were made for certain roots. */
bool mw_pool_depends_on_roots(const mw_pool *self);
/* Start each such server unless `answer`, to roots/list, is what it was told then. */
void mw_pool_check_roots(mw_pool *self, const mcpw_reply *answer);
/* Roots can be had now. If the server went without them, have it ask again. */
void mw_upstream_retry_roots(mw_upstream *self);

/* forward.c */

/*
 * A request on its way through a server, which gets it once at most. It starts as {0}. If the call
 * is bound to an MCP session that expires, it ends with a NULL method once the server is ready
 * again.
 */
typedef struct mw_forward {
    /* The sender sets these, and all of `call` but its handler. */
    mw_call call; /* a NULL method only waits until the server is ready */
    bool needs_list;
    bool has_roots; /* the server would get an answer if it asked for roots now */
    void (*on_end)(struct mw_forward *self, const mcpw_reply *reply);

    mw_link link;
    mw_upstream *upstream;
    int64_t job; /* 0 until it is sent */
} mw_forward;

/* Start the server if need be, and send the request. `on_end` may be called at once. */
void mw_forward_send(mw_forward *self, mw_upstream *upstream);
/* `on_end` will not be called. */
void mw_forward_cancel(mw_forward *self);
