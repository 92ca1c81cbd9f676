/* The inside of a server, shared by the files of this folder. */
#pragma once

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "protocol/client/revision.h"
#include "protocol/rpc/envelope.h"
#include "protocol/rpc/peer.h"
#include "protocol/server/server.h"

typedef struct mw_served_tool {
    mcpw_tool_spec spec; /* Of its texts, only the name, aliases and definition are kept. */
    bool is_removed;
    bool is_shown; /* when its visibility was last checked */
} mw_served_tool;

typedef struct mw_toolset {
    mw_arena arena;
    mw_list(mw_served_tool *) all;
    mw_map by_name;
    size_t removed;
} mw_toolset;

struct mcpw_server {
    mcpw_loop *loop;
    mcpw_rpc *rpc;               /* NULL until started */
    mcpw_server_options options; /* without its texts */
    mw_server_hooks hooks;
    mw_arena description; /* of the next three */
    mw_str info;
    mw_str instructions;
    const mw_node *capabilities;

    mw_toolset tools;
    mw_definer *definer; /* or NULL */
    bool tools_changed;
    mw_buf known_list; /* the last that the client got or was told of; empty before the first */
    mw_timer review;

    mw_arena session;        /* what a legacy client said in `initialize` */
    const mw_node *declared; /* its capabilities; NULL unless there is such a client */
    bool is_initialized;
    bool has_modern_client;
    int log_level;  /* the least that it wants */
    mw_buf watched; /* its URIs, each followed by a NUL */

    mw_link requests;
    size_t request_count;  /* with the subscriptions */
    mw_link subscriptions; /* the requests of `subscriptions/listen` */
    mw_link questions;
    int64_t last_ticket;

    bool has_hung_up;
    bool is_done;
    mw_timer end;
};

struct mcpw_request {
    mw_arena arena;
    mcpw_server *server; /* NULL once cancelled */
    mw_link link;
    const char *method;
    const mw_node *params;
    const mw_node *meta;
    const mw_node *capabilities;
    const mw_node *arguments; /* once asked for */
    bool is_modern;
    mw_str progress_token;
    mcpw_request_fn on_cancel;
    void *cancel_data;

    /* A modern client is asked by an `input_required` result, and comes back under a new id. */
    mw_str id;         /* empty between the two */
    const char *state; /* the requestState that ties the two together */
    mw_timer round;
    mw_str held_answer; /* that was ready before the client came back */
    bool is_held_error;
};

/* server.c */
/* A request has ended, which may be all that the server was waiting for. */
void mw_server_note_end(mcpw_server *server);

/* methods.c */
void mw_server_receive(void *data, const char *id, const char *method, const char *params);

/* request.c */
/* NULL if there is no memory. */
mcpw_request *mw_request_new(mcpw_server *server, const char *id, const char *method,
                             const char *params);
void mw_request_free(mcpw_request *request);
void mw_request_cancel(mcpw_request *request);
/* Answer the id that the request has now. */
void mw_request_send(mcpw_request *request, mw_str json, bool is_error);

/* tools.c */
void mw_tools_list(mcpw_request *request);
void mw_tools_call(mcpw_request *request);

/* notices.c */
void mw_notices_listen(mcpw_request *request);
void mw_notices_watch(mcpw_request *request);
void mw_notices_set_level(mcpw_request *request);

/* questions.c */
/* Send the questions that have waited for a legacy client to finish its handshake. */
void mw_asking_begin(mcpw_server *server);
/* If `retry` brings the answers for an earlier request, take it over and return true. */
bool mw_asking_resume(mcpw_request *retry);
/* A request has ended before its client came back. Keep only questions whose ticket is held. */
void mw_asking_outlast(const mcpw_request *request);
/* Drop the questions of a request or, with NULL, those that have none. */
void mw_asking_forget(mcpw_server *server, const mcpw_request *request);
