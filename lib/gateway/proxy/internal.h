/* The inside of a proxy, shared by the files of this folder. */
#pragma once

#include "clients/config/config.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/members.h"
#include "gateway/connect/behind_proxy.h"
#include "gateway/proxy/ending.h"
#include "gateway/proxy/upkeep.h"
#include "gateway/proxy/upstream.h"
#include "gateway/tools/target.h"
#include "protocol/client/revision.h"
#include "protocol/rpc/envelope.h"

typedef struct mw_tasks {
    mw_arena arena;
    mw_map by_id;           /* as the client knows them */
    mw_map progress_tokens; /* the client's, by the number of the relay that began the task */
} mw_tasks;

typedef struct mw_door mw_door;

struct mcpw_proxy {
    mw_arena arena;
    mcpw_loop *loop;
    const mcpw_config *config;
    mcpw_proxy_options options;
    mw_scale scale; /* for its tokenizer */
    mw_timer rest;
    mw_upkeep upkeep;
    mw_listing_settings settings;
    const mw_guards *guards; /* once they were needed */
    mw_arena guards_arena;
    bool has_sought_name;
    const char *entry_name; /* under which clients know us, if that was sought and found */
    mw_map prompts_by_name; /* those that were listed under a name with a hash */
    mw_upstream *upstreams;
    const mw_listed_server **listed_servers;
    size_t upstream_count;
    mcpw_server *server;
    mw_ending ending;

    mw_listing listing;
    bool is_listing_stale;
    mw_timer review;
    mw_buf state; /* of the files that conditions name */
    mw_timer state_poll;
    int64_t relay_count;
    mw_tasks tasks;
    mw_door *door; /* in code mode */

    /* The client. */
    mw_buf declared;     /* its capabilities; empty until it has spoken */
    mw_buf client_info;  /* JSON; empty if it gave none */
    mw_buf early_events; /* until it listens: methods and params, each followed by a NUL */
    bool is_client_modern;
    bool is_client_listening;
    bool has_shown_definitions;
    bool is_described; /* to it; a modern client may do without a handshake */
    bool bypasses_cache;
    char log_level[sizeof "emergency"];
    mcpw_protocol protocol; /* that is tried first towards servers */
    mw_buf roots;           /* its last answer, for when a modern client cannot be asked */

    /* Its requests wait until all servers have had their say. */
    mw_link held;
    mw_timer patience;
    mw_timer haste;
    bool is_out_of_patience;
    bool is_in_haste;     /* a server waits for the client, which waits for the handshake */
    int64_t roots_ticket; /* while cached offers wait to be checked against its roots */
};

#define mw_each_upstream(upstream, proxy)            \
    for (mw_upstream *upstream = (proxy)->upstreams; \
         (upstream) && (upstream) < (proxy)->upstreams + (proxy)->upstream_count; (upstream)++)

/* proxy.c */
/* An offer or a condition has changed. */
void mw_proxy_note_change(mcpw_proxy *proxy);
/* The listing, made afresh if need be. It is valid until the next callback from the loop. */
const mw_listing *mw_proxy_listing(mcpw_proxy *proxy);
/* After work that took much memory: give it back, unless more such work follows. */
void mw_proxy_rest_soon(mcpw_proxy *proxy);
/* Look at the files that conditions name. */
void mw_proxy_check_state(mcpw_proxy *proxy);
/* Read the clients' rules again. If that changes how `route` is reached, the listing goes stale. */
void mw_proxy_check_rules(mcpw_proxy *proxy, const mw_route *route);
/* End the proxy. */
void mw_proxy_fail(mcpw_proxy *proxy, const mcpw_error *cause);
void mw_proxy_log(mcpw_proxy *proxy, const char *format, ...) MW_PRINTF(2, 3);
/* As a failed tool for a call, so that the model reads it; else as a JSON-RPC error. */
void mw_proxy_answer_failure(mcpw_request *request, const mcpw_error *cause);

/* pace.c */
/* Pause or resume each side of the proxy `data`, by what the other has left unread. */
void mw_pace_review(void *data);

/* entries.c */
mcpw_status mw_proxy_pick_entries(mcpw_proxy *proxy, mcpw_error **error);
/* What the clients' configs call the entry that wraps our server; NULL unless they agree. */
const char *mw_proxy_find_own_name(mcpw_proxy *proxy);
const char *const *mw_proxy_child_environment(const mcpw_proxy *proxy, mw_arena *arena,
                                              const mcpw_entry *entry);

/* greeting.c */
void mw_greeting_intercept(void *data, mcpw_request *request);
/* Let go the requests that need wait no longer. */
void mw_greeting_review(mcpw_proxy *proxy);
void mw_greeting_note_question(mcpw_proxy *proxy);

/* calls.c */
/* Make the listing the server's tools. */
mcpw_status mw_calls_register(mcpw_proxy *proxy, mcpw_error **error);
/* A call under the name that it came with. */
void mw_calls_direct(void *data, mcpw_request *request);

/* A call of a server's tool, however it reached us. Its texts live as long as the request. */
typedef struct mw_order {
    const char *name;
    const mw_listed_server *server; /* if it is known; `name` is then the tool's own */
    mw_str arguments;               /* `ptr` is NULL without any */
    bool is_direct; /* under its own name, so the client has seen to its permissions */
    bool is_from_shell;
    bool must_be_read_only;
    bool is_whole;  /* its result is not to be trimmed */
    int64_t budget; /* as in public options */
} mw_order;

void mw_calls_place(mcpw_proxy *proxy, mcpw_request *request, const mw_order *order);
/* NULL if there is none. */
const mw_route *mw_order_route(const mw_listing *listing, const mw_order *order);

/* How the result of a call is to be trimmed. */
typedef struct mw_shaping {
    int64_t budget; /* 0 sets no limit */
    const char *const *keep;
    mw_str output_schema;
    mw_marks marks;
    bool is_for_shell;
} mw_shaping;

/* A result of the relay's server as the client gets it: trimmed, and with any note. */
mw_str mw_calls_shape_result(mw_relay *relay, mw_shaping shaping, mw_arena *arena, mw_str result);
/* Answer with the error of `reply`, trimmed unless `shaping` is NULL. */
void mw_calls_pass_failure(mw_relay *relay, const mw_shaping *shaping, const mcpw_reply *reply);

/* tasks.c */
/* If `result` says that the call has become a task, answer the request and return true. */
bool mw_tasks_take_start(mw_relay *relay, const mw_shaping *shaping, mw_str result);
/* A request whose method begins with "tasks/". */
void mw_tasks_request(mcpw_proxy *proxy, mcpw_request *request);
/* A server's result or params, with its tasks under the ids that the client knows. */
mw_str mw_tasks_rename(mw_upstream *upstream, mw_arena *arena, mw_str json);
void mw_tasks_report_progress(mcpw_proxy *proxy, int64_t number, const mw_node *params);
/* A client's capabilities without the tasks extension; NULL if they lack it anyway. */
const char *mw_tasks_undeclare(mw_arena *arena, mw_str capabilities);

/* events.c */
/* An mcpw_notification_fn for an upstream. */
void mw_events_receive(void *data, const char *method, const char *params);
/* The client's handshake has ended. */
void mw_events_release(mcpw_proxy *proxy);

/* services.c: the proxy's own tools. */
void mw_services_call(void *data, mcpw_request *request);

/* guide.c: texts that tell a model about tools. */
void mw_guide_search(mw_buf *out, const mw_listing *listing, const char *query);
void mw_guide_define(mw_buf *out, const mw_listing *listing, const mw_route *route);
void mw_guide_introduce(mw_buf *out, const mw_listing *listing, const mw_listed_server *server);
/* `server` may be NULL. */
void mw_guide_suggest(mw_buf *out, const mw_listing *listing, const mw_listed_server *server,
                      const char *name);

/* extras.c: prompts, resources and all else that is no tool. */
void mw_extras_request(void *data, mcpw_request *request);
void mw_extras_notify(void *data, const char *id, const char *method, const char *params);
void mw_extras_watch(void *data);
void mw_extras_set_log_level(mcpw_proxy *proxy, mcpw_request *request);
void mw_extras_note_start(mw_upstream *upstream);

/* door.c: the socket of code mode. */
/* Open it, unless it is, and say how to use it. */
void mw_door_explain(mcpw_proxy *proxy, mcpw_request *request);
void mw_door_close(mw_door *door);
