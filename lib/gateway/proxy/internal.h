/*
 * A proxy is a pool of servers, a listing of their tools, and a session for each connection.
 *
 * The primary session is the client that started the proxy. The servers get its name, capabilities,
 * roots and log level, and it gets their questions and notifications. Any other session is a
 * command that this client's model runs in its shell, so it shares the servers on those terms and
 * changes none of them. Unrelated clients would need a pool each, since a server can have only one
 * set of roots.
 */
#pragma once

#include "gateway/proxy/session/session.h"
#include "gateway/proxy/upkeep.h"

typedef struct mw_ending {
    bool has_client_left;
    bool was_signalled;
    mw_notifier signals;
    mw_timer review;
    int64_t pause_ms; /* before the next review */
} mw_ending;

struct mcpw_proxy {
    mw_arena arena;
    mcpw_loop *loop;
    const mcpw_context *ctx;
    mcpw_proxy_options options;
    mw_token_counter counter; /* for its tokenizer */
    mw_pool pool;

    mw_session primary;
    mw_conversation conversation;
    mw_link sessions;        /* the primary one, and then the shells */
    mw_shell_socket *socket; /* in code mode */
    mw_link reads;           /* Calls of read_ref. A worker has the first. */
    mw_link results;         /* These wait to be trimmed. The worker has the first. */
    size_t result_bytes;

    mw_listing_settings settings;
    mw_listing listing;
    bool is_listing_stale;
    mw_timer review;
    mw_buf conditions; /* the state of the files that the policy's conditions name */
    mw_timer conditions_poll;
    const mw_permissions *permissions; /* once they were needed */
    mw_arena guards_arena;
    bool has_sought_name;
    const char *entry_name; /* under which clients know us, if that was sought and found */

    mw_timer memory_release;
    mw_upkeep upkeep;
    mw_ending ending;
};

/* The listing, made afresh if need be. It is valid until the next callback from the loop. */
const mw_listing *mw_proxy_listing(mcpw_proxy *proxy);
/* Call this after work that took much memory. It is given back unless more such work follows. */
void mw_proxy_release_memory_soon(mcpw_proxy *proxy);
/* Look at the files that the policy's conditions name. */
void mw_proxy_check_conditions(mcpw_proxy *proxy);
/* Read the clients' rules again. If that changes how `route` is reached, the listing goes stale. */
void mw_proxy_check_rules(mcpw_proxy *proxy, const mw_route *route);
/* Pause or resume each side of the proxy `data`, by how much the other has left unread. */
void mw_proxy_throttle(void *data);
/* End the proxy `data`. */
void mw_proxy_fail(void *data, const mcpw_error *cause);

/* ending.c */
void mw_ending_init(mcpw_proxy *proxy);
/* The primary client has hung up or stopped reading. */
void mw_ending_note_leave(mcpw_proxy *proxy);
