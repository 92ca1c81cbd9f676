/* One connection to the proxy, and what the model behind it has been shown. */
#pragma once

#include "clients/ai_client.h"
#include "gateway/proxy/pool/pool.h"
#include "protocol/server/server.h"

typedef struct mw_change mw_change;
typedef struct mw_shell_socket mw_shell_socket;

/* What a model knows of one server. */
typedef struct mw_server_view {
    bool has_instructions;
    unsigned state_losses; /* that a result has told of */
    unsigned lists_shown;  /* a set of mcpw_list_kind that the server's next start may outdate */
    mw_map changes[MCPW_LIST_PROMPTS + 1]; /* of tools and prompts, by name */
    mw_map briefings;                      /* of shortened tools, by name */
    mw_map tasks;                          /* by the server's own ids */
    mw_map uris;                           /* that the server has listed */
    mw_strings templates;                  /* up to their first variable */
} mw_server_view;

typedef struct mw_recent_result {
    const mw_upstream *upstream; /* NULL if the place is free */
    mw_buf tool;
    mw_buf json;
} mw_recent_result;

enum {
    MW_RECENT_TOOLS = 8,
};

/*
 * What a model has been shown. This outlasts the connections of its shell, which last one command
 * each, so all sessions of one client share it.
 */
typedef struct mw_conversation {
    mw_arena arena;
    mw_server_view *views; /* one for each server of the pool */
    bool has_definitions;
    int64_t relay_count;
    int64_t reply_count; /* of the model, as far as pauses between its calls tell */
    int64_t active_ms;   /* when a call last came or was answered */
    mw_list(mw_change *) changes;
    mw_map hashed_prompts;  /* those listed under a name with a hash, by that name */
    mw_map tasks;           /* by the ids that the client knows */
    mw_map progress_tokens; /* the client's, by the number of the relay that began the task */
    mw_recent_result recent[MW_RECENT_TOOLS];
} mw_conversation;

/* What a session's requests wait for. handshake.c has the transitions. */
typedef enum mw_handshake_state {
    MW_HANDSHAKE_NEW,       /* The client has not spoken. */
    MW_HANDSHAKE_ALL_LISTS, /* Each server must have listed its tools, or failed. */
    MW_HANDSHAKE_ALL_INFO,  /* The same, but for our handshake a server's handshake is enough. */
    MW_HANDSHAKE_ANY_LIST,  /* The time is up, so one server's list is enough. */
    MW_HANDSHAKE_ANY_INFO,  /* The same, but for our handshake a server's handshake is enough. */
    MW_HANDSHAKE_DONE,      /* No server is awaited. */
} mw_handshake_state;

typedef struct mw_session {
    mw_link link;
    mcpw_proxy *proxy;
    mcpw_server *server; /* our end of the connection */
    mw_conversation *conversation;
    bool is_shell;
    mw_upstreams servers; /* all of the pool, or the one that a shell has chosen */

    bool is_modern;
    bool defers;                      /* It defers definitions itself. */
    bool is_program;                  /* No model is behind it. */
    mw_client_results client_results; /* what it does with a large result, if that is known */
    mw_buf legacy_capabilities; /* for requests that bring none; empty if the pool's will do */
    mw_buf roots;               /* the client's last roots, for when it cannot be asked */
    mw_buf tool_list;           /* the last list that was sent or announced */

    mw_handshake_state handshake;
    mw_link held; /* requests that wait for the servers */
    mw_timer deadline;
    mw_timer question_deadline;
    int64_t roots_ticket; /* while cached lists wait to be checked against its roots */
    bool is_described;    /* to the client; a modern one may do without a handshake */
    bool is_listening;
    mw_buf early_events; /* that came before it listened */
} mw_session;

/* `self` starts as {0}. Clean it up also after a failure. */
mcpw_status mw_session_init(mw_session *self, mcpw_proxy *proxy, mcpw_error **error);
void mw_session_cleanup(mw_session *self);
/* After a change, release the requests that need not wait, and announce any new list of tools. */
void mw_session_review(mw_session *self);
void mw_conversation_cleanup(mw_conversation *self);

/* Ends all shell sessions too. Accepts NULL. */
void mw_shell_socket_close(mw_shell_socket *self);
/* Drop the results that wait to be trimmed, once no session is left. */
void mw_results_cleanup(mcpw_proxy *proxy);

/* The hooks of the pool that lead to the primary session. `data` is the proxy. */
void mw_changes_record(void *data, mw_upstream *upstream, mcpw_list_kind kind,
                       const mw_node *before);
void mw_resources_note_start(void *data, mw_upstream *upstream);
void mw_notification_pass_on(void *data, mw_upstream *upstream, const char *method,
                             const char *params);
void mw_question_pass_on(void *data, mw_question *question);
void mw_question_retry(mw_question *question);
void mw_question_take_back(mw_question *question);
