/* The requests that servers send us, and what the answers about roots mean for their lists. */
#include "gateway/proxy/pool/internal.h"

enum {
    /* A server acts on its roots after it has read them, and says nothing when it has. */
    AFTER_ROOTS_MS = 100,
};

static void release(mw_question *self)
{
    mw_link_remove(&self->link);
    mw_arena_cleanup(&self->arena);
}

static void refuse(mw_upstream *upstream, int64_t id)
{
    (void)mcpw_client_answer(upstream->client, id,
                             "{\"code\":-32603,\"message\":\"The client could not be asked\"}",
                             true, NULL);
}

void mw_upstream_take_question(void *data, int64_t id, const char *method, const char *params)
{
    mw_upstream *upstream = data;
    mw_arena arena = {0};
    mw_question *self = mw_new(&arena, mw_question);
    method = mw_strdup(&arena, method);
    mw_str copy = mw_str_dup(&arena, mw_cstr(params));
    if (!self || arena.failed) {
        mw_arena_cleanup(&arena);
        refuse(upstream, id);
        return;
    }
    *self = (mw_question){arena, .upstream = upstream, .id = id, .method = method, .params = copy};
    mw_link_insert(&upstream->questions, &self->link);
    /* Stopping the server would lose what a user has told it. */
    upstream->run.was_used |= !mw_question_is_about_roots(self);
    upstream->pool->hooks->on_question(upstream->pool->data, self);
}

void mw_upstream_drop_questions(mw_upstream *upstream, int64_t id)
{
    mw_each_linked(mw_question, self, &upstream->questions, link) {
        if (id && self->id != id)
            continue;
        upstream->pool->hooks->on_withdraw(self);
        release(self);
    }
}

void mw_upstream_note_send(mw_upstream *upstream)
{
    mw_each_linked(mw_question, self, &upstream->questions, link)
        upstream->pool->hooks->on_send(self);
}

bool mw_upstream_awaits_roots(const mw_upstream *upstream)
{
    mw_each_linked(mw_question, self, &upstream->questions, link)
        if (mw_question_is_about_roots(self))
            return true;
    return false;
}

static mw_digest digest_of(const mcpw_reply *roots)
{
    return roots->error ? (mw_digest){0} : mw_sha256((mw_str){roots->json, roots->len});
}

static void list_again(mw_timer *timer)
{
    mw_upstream_refresh(MW_CONTAINER(timer, mw_upstream, run.after_roots));
}

static void note_roots(mw_upstream *upstream, const mcpw_reply *answer)
{
    mw_upstream_run *run = &upstream->run;
    run->lacks_roots = !answer;
    if (answer && !answer->error) {
        mw_digest before = upstream->lists.roots;
        upstream->lists.roots = digest_of(answer);
        if (!mw_equal(before.hex, upstream->lists.roots.hex))
            mw_upstream_save_lists(upstream);
        if (upstream->state == MW_UPSTREAM_STARTING && !run->has_roots)
            mw_timer_start(&run->after_roots, upstream->pool->loop, AFTER_ROOTS_MS, list_again);
        run->has_roots = true;
    }
    mw_upstream_review_start(upstream);
}

void mw_question_answer(mw_question *self, const mcpw_reply *reply)
{
    if (!reply || !reply->json ||
        mcpw_client_answer(self->upstream->client, self->id, reply->json, reply->error != NULL,
                           NULL) != MCPW_OK)
        refuse(self->upstream, self->id);
    if (mw_question_is_about_roots(self))
        note_roots(self->upstream, reply);
    release(self);
}

static bool depends_on_roots(const mw_upstream *upstream)
{
    return upstream->state == MW_UPSTREAM_ASLEEP && *upstream->lists.roots.hex;
}

bool mw_pool_depends_on_roots(const mw_pool *self)
{
    mw_each(upstream, &self->servers)
        if (depends_on_roots(upstream))
            return true;
    return false;
}

void mw_pool_check_roots(mw_pool *self, const mcpw_reply *answer)
{
    mw_digest roots = digest_of(answer);
    mw_each(upstream, &self->servers) {
        if (depends_on_roots(upstream) && !mw_equal(upstream->lists.roots.hex, roots.hex)) {
            mw_upstream_forget_lists(upstream);
            mw_upstream_start(upstream);
        }
    }
}

void mw_upstream_retry_roots(mw_upstream *self)
{
    if (!self->run.lacks_roots)
        return;
    self->run.lacks_roots = false;
    if (self->run.was_called || mw_links_first(&self->forwards))
        mw_client_notify(self->client, "notifications/roots/list_changed", MW_STR(""));
    else
        mw_upstream_stop(self, NULL);
}
