/*
 * What a server asks of the host. A legacy server sends a request; a modern one ends the call with
 * `input_required`, and gets the answers when the call is sent again. The host sees no difference.
 */
#include "protocol/client/internal.h"

#include "protocol/rpc/envelope.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_ROUNDS = 32,
    MAX_QUESTIONS = 100,
};

typedef struct question {
    mw_link link;
    int64_t number;
    mw_job *job; /* NULL for a legacy request */
    char method[sizeof "sampling/createMessage"];
    char *params; /* until the host has seen it */
    char key[];   /* JSON: the request's id, or the key in `inputRequests` */
} question;

static bool host_answers(const mcpw_client *client, const char *method)
{
    const char *capability = mw_question_capability(method);
    return client->options.on_question && capability && mw_get(client->declared, capability);
}

static void discard(mcpw_client *client, question *self)
{
    client->question_count--;
    mw_link_remove(&self->link);
    free(self->params);
    free(self);
}

static question *first_unseen(mcpw_client *client)
{
    mw_each_linked(question, self, &client->questions, link)
        if (self->params)
            return self;
    return NULL;
}

static void ask_host(mw_timer *timer)
{
    mcpw_client *client = MW_CONTAINER(timer, mcpw_client, asking);
    for (question *self; (self = first_unseen(client));) {
        /* An answer from inside the callback ends the question. */
        mw_auto(char) *params = mw_take(&self->params);
        question shown = *self;
        client->options.on_question(client->options.data, shown.number, shown.method, params);
    }
}

static mcpw_status add(mcpw_client *client, mw_job *job, mw_str key, const char *method,
                       mw_str params, mcpw_error **error)
{
    if (client->question_count >= MAX_QUESTIONS)
        return mw_fail(error, MCPW_ERR_LIMIT,
                       "the server asks more than the limit of %d questions at once",
                       MAX_QUESTIONS);
    mw_auto(mw_buf) copy = {0};
    mw_auto(char) *text = NULL;
    mw_buf_add(&copy, params.len ? params : MW_STR("{}"));
    MW_TRY(mw_buf_finish(&copy, &text, error));
    question *self = calloc(1, sizeof *self + key.len + 1);
    if (!self)
        return mw_fail_memory(error);
    self->number = ++client->last_id;
    self->job = job;
    (void)snprintf(self->method, sizeof self->method, "%s", method);
    self->params = mw_take(&text);
    memcpy(self->key, key.ptr, key.len);
    client->question_count++;
    mw_link_insert(&client->questions, &self->link);
    mw_defer(&client->asking, client->loop, ask_host);
    return MCPW_OK;
}

void mw_questions_receive(mcpw_client *client, const char *id, const char *method,
                          const char *params)
{
    mw_auto(mcpw_error) *error = NULL;
    if (!host_answers(client, method))
        mw_rpc_answer_by_default(client->rpc, id, method);
    else if (add(client, NULL, mw_cstr(id), method, mw_cstr(params), &error) != MCPW_OK)
        mw_rpc_fail(client->rpc, error, MW_FAILURE_FINAL);
    else /* A person may take a while, and any call may be the one that waits for the answer. */
        mw_jobs_extend(client, MW_STR(""), client->options.max_timeout_ms);
}

static void on_unanswered(mw_timer *timer)
{
    mw_job *job = MW_CONTAINER(timer, mw_job, timer);
    mw_auto(mcpw_error) *error = NULL;
    mw_error_set(&error, MCPW_ERR_TIMEOUT,
                 "%s failed: the server's question got no answer within %u ms", job->call.method,
                 job->client->options.max_timeout_ms);
    mw_job_abort(job, error);
}

static mcpw_status fail_to_give(const mw_job *job, mcpw_error **error)
{
    return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                   "%s failed: the server asks for input, which this client cannot give",
                   job->call.method);
}

static mcpw_status add_inputs(mw_job *job, const mw_node *requests, mcpw_error **error)
{
    mw_each_child(request, requests) {
        const char *method = mw_string(mw_get(request, "method"));
        const mw_node *params = mw_get(request, "params");
        if (!host_answers(job->client, method) || !mw_is(requests, MW_OBJECT))
            return fail_to_give(job, error);
        MW_TRY(add(job->client, job, request->raw_key, method,
                   mw_is(params, MW_OBJECT) ? params->raw : MW_STR(""), error));
        job->unanswered++;
    }
    return MCPW_OK;
}

mcpw_status mw_questions_start_round(mw_job *job, mw_str result, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, result, 3);
    const mw_node *requests = mw_get(root, "inputRequests");
    const mw_node *state = mw_get(root, "requestState");
    MW_TRY(mw_arena_status(&arena, error));
    /* With nothing new to say, sending the call again would only repeat it. */
    if (!mw_method_is_work(job->call.method) || (!mw_first(requests) && !mw_is(state, MW_STRING)))
        return fail_to_give(job, error);
    if (++job->round_count > MAX_ROUNDS)
        return mw_fail(error, MCPW_ERR_LIMIT,
                       "%s failed: the server asks for more than the limit of %d rounds of input",
                       job->call.method, MAX_ROUNDS);
    MW_TRY(add_inputs(job, requests, error));

    mw_buf_resize(&job->round, 0);
    mw_put_open(&job->round, NULL, '{');
    mw_put_member(&job->round, mw_is(state, MW_STRING) ? state : NULL);
    if (job->unanswered == 0) {
        mw_buf_putc(&job->round, '}');
        mw_job_send_again(job);
        return MCPW_OK;
    }
    mw_put_open(&job->round, "inputResponses", '{');
    mw_timer_start(&job->timer, job->client->loop, job->client->options.max_timeout_ms,
                   on_unanswered);
    return MCPW_OK;
}

/* The first question that has this number or, with 0, that belongs to `job` and has `key`. */
static question *find(mcpw_client *client, int64_t number, const mw_job *job, const mw_str *key)
{
    mw_each_linked(question, self, &client->questions, link)
        if (number ? self->number == number
                   : self->job == job && (!key || mw_str_is(*key, self->key)))
            return self;
    return NULL;
}

void mw_questions_forget(mcpw_client *client, const mw_job *job)
{
    for (question *self; (self = find(client, 0, job, NULL));)
        discard(client, self);
}

static void close_request(mcpw_client *client, question *self)
{
    discard(client, self);
    if (!find(client, 0, NULL, NULL))
        mw_jobs_extend(client, MW_STR(""), client->options.timeout_ms);
}

int64_t mw_questions_withdraw(mcpw_client *client, mw_str id)
{
    question *self = find(client, 0, NULL, &id);
    if (!self)
        return 0;
    int64_t number = self->params ? 0 : self->number;
    close_request(client, self);
    return number;
}

/* `inputResponses` cannot carry an error, so a refusal ends the call. */
static void refuse_input(question *self, const mw_node *object)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_error) *error = NULL;
    const mw_node *message = mw_get(object, "message");
    mw_error_set(&error, MCPW_ERR_CANCELLED, "%s failed: its %s was refused: %s",
                 self->job->call.method, self->method,
                 mw_journal_quote(&self->job->client->rpc->journal, &arena,
                                  mw_is(message, MW_STRING) ? message->text : object->raw));
    mw_job_abort(self->job, error);
}

static void give_input(question *self, mw_str json)
{
    mw_job *job = self->job;
    mw_put_member(&job->round, &(mw_node){.raw_key = mw_cstr(self->key), .raw = json});
    discard(job->client, self);
    if (--job->unanswered > 0)
        return;
    /* Close `inputResponses`, and the object around it. */
    mw_buf_fill(&job->round, '}', 2);
    mw_job_send_again(job);
}

mcpw_status mcpw_client_answer(mcpw_client *client, int64_t question_id, const char *json,
                               bool is_error, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *object = NULL;
    MW_TRY(mw_read_object(&object, &arena, json, "`json`", error));
    question *self = question_id ? find(client, question_id, NULL, NULL) : NULL;
    if (!self)
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "question %" PRId64 " is not open", question_id);
    if (!self->job) {
        MW_TRY(mcpw_rpc_respond(client->rpc, self->key, json, is_error, error));
        close_request(client, self);
    } else if (is_error) {
        refuse_input(self, object);
    } else {
        give_input(self, object->raw);
    }
    return MCPW_OK;
}

int64_t mw_client_question_call(mcpw_client *client, int64_t question_id)
{
    const question *self = find(client, question_id, NULL, NULL);
    return self && self->job ? self->job->id : 0;
}
