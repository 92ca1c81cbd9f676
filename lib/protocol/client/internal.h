/* The state of an MCP client, which only the files of this folder may see. */
#pragma once

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "protocol/client/client.h"
#include "protocol/client/handshake.h"
#include "protocol/client/param_headers.h"
#include "protocol/client/revision.h"

struct mcpw_client {
    mw_arena arena;
    mcpw_rpc *rpc; /* NULL once freed */
    mcpw_loop *loop;
    mcpw_client_options options; /* its texts are in the arena */
    const mw_node *declared;     /* our capabilities */
    mw_handshake handshake;
    bool is_ready;
    bool wants_progress;
    void (*on_end)(void *data);
    unsigned session; /* counts the handshakes that were started */
    mcpw_server_info info;
    const mw_node *capabilities; /* the server's */
    mcpw_error *failure;         /* of the handshake */
    int64_t last_id;             /* of jobs and questions */
    mw_timer later;              /* sends the waiting jobs, and at the end frees the client */

    mw_link jobs;
    mw_link waiting; /* jobs that are yet to be sent, in order */

    mw_header_tools header_tools;
    mw_link awaiting_tools; /* jobs that need the list of tools for their headers */
    bool is_listing;
    int64_t list_ttl_ms; /* of the list that ended last */

    mw_link questions; /* in the order of their arrival */
    size_t question_count;
    mw_timer asking;

    int64_t subscription; /* the id of `subscriptions/listen` on the wire */
    bool is_subscribed;   /* whether the server has acknowledged it */
    mw_timer resubscription;
    bool may_have_missed; /* the host has yet to hear of a gap in the notifications */
    mw_arena watched;     /* `options.watch`, once that has been changed */
};

/* A job is one request, from its start to its answer. It keeps a copy, to send it again. */
typedef struct mw_job {
    mw_arena arena;
    mcpw_client *client;
    mw_call call;
    int64_t id;
    mw_link member; /* of `jobs` */
    mw_link turn;   /* in `waiting` or `awaiting_tools` */
    mw_timer timer;
    mcpw_error *failure; /* to be reported from the loop */

    int64_t wire_id;       /* 0 unless it awaits an answer */
    int64_t limit_ms;      /* progress never moves the deadline past this */
    mw_str progress_token; /* JSON; empty without one */
    unsigned session;
    bool was_repeated; /* after a lost session, or refused headers */
    bool has_listed;

    unsigned round_count;
    size_t unanswered;
    mw_buf round; /* a JSON object with the answers that the next attempt adds to the params */
} mw_job;

/* client.c */
/* Start a new session in place of one that the server has forgotten. */
void mw_client_renew_session(mcpw_client *client);
/* Whether requests carry the headers of 2026-07-28. */
bool mw_client_mirrors_headers(const mcpw_client *client);

/* job.c */
/* Send the jobs that wait, if the handshake has ended. */
void mw_jobs_send_waiting(mw_timer *later);
void mw_client_send_cancellation(mcpw_client *client, int64_t wire_id, const char *reason);
/* Tell the server that nobody waits for its work any more. */
void mw_jobs_give_up(void *client);
void mw_jobs_drop_all(mcpw_client *client);
/* End a job without a reply. Its handler's `on_drop` is called. */
void mw_jobs_drop(mcpw_client *client, int64_t id);
/* Move a job's deadline to `ms` from now. An empty progress token picks every job. */
void mw_jobs_extend(mcpw_client *client, mw_str token, uint32_t ms);
/* Sending again and aborting both take effect later, from the loop. */
void mw_job_send_again(mw_job *job);
void mw_job_abort(mw_job *job, const mcpw_error *cause);

/* questions.c */
void mw_questions_receive(mcpw_client *client, const char *id, const char *method,
                          const char *params);
/* Ask for what an `input_required` result wants, and then send the job again. */
mcpw_status mw_questions_start_round(mw_job *job, mw_str result, mcpw_error **error);
/* Forget the questions of a job or, with NULL, the server's own requests. */
void mw_questions_forget(mcpw_client *client, const mw_job *job);
/* Forget the server's request `id`. Returns the host's number for it, or 0. */
int64_t mw_questions_withdraw(mcpw_client *client, mw_str id);

/* notifications.c */
void mw_notifications_receive(mcpw_client *client, const char *method, const char *params);
/* Ask a new session for the notifications that the host wants. */
mcpw_status mw_notifications_subscribe(mcpw_client *client, mcpw_error **error);

/* If notifications may have been missed, report every list and watched resource as changed. */
void mw_notifications_catch_up(mcpw_client *client);

/* list.c */
/* The jobs for all pages have one `id`, which may be NULL. */
mcpw_status mw_list_start(mcpw_client *client, mcpw_list_kind kind, mw_handler handler, int64_t *id,
                          mcpw_error **error);
