/*
 * Calls of the tools that `brief` mode has shortened. One that may change something does not run
 * until the model has had its whole definition, so that no warning in it is missed.
 */
#include "gateway/proxy/session/internal.h"

#include "core/doc/stringify.h"
#include "core/os/clock.h"
#include "gateway/proxy/pool/definitions.h"
#include "gateway/tools/mistakes.h"

enum {
    /* A refusal waits this long, so that calls which were sent together arrive before it leaves. */
    GATHER_MS = 50,
    /*
     * Many clients send the calls of one reply one after another, and no message says where a reply
     * ends. They leave shorter pauses than this, and a model takes longer to write its next reply.
     */
    REPLY_PAUSE_MS = 1000,
};

/* What the model has been told about one tool. */
typedef struct briefing {
    bool is_shown;       /* It has been sent the whole definition. */
    int64_t shown_after; /* the number of the last call that had arrived by then */
    int64_t shown_in;    /* the reply that was answered with it */
    bool is_read;        /* A later call has shown that the model has read it. */
    mw_map refused;      /* the arguments of refused calls, by their hash */
} briefing;

/* A refusal that is about to be sent. It lives in the arena of its request. */
typedef struct refusal {
    mw_timer timer;
    mcpw_request *request;
    mw_conversation *conversation;
    briefing *briefing;
    const char *key;
    const char *text;
    const char *reminder; /* is sent instead, if another call has just got the definition */
} refusal;

void mw_briefing_note_call(mw_conversation *self)
{
    self->reply_count += mw_monotonic_ms() - self->active_ms >= REPLY_PAUSE_MS;
    mw_briefing_note_answer(self);
}

void mw_briefing_note_answer(mw_conversation *self)
{
    self->active_ms = mw_monotonic_ms();
}

/* NULL if memory has run out. */
static briefing *briefing_of(const mw_session *session, const mw_route *route)
{
    mw_arena *arena = &session->conversation->arena;
    mw_map *all = &mw_view_of(session, mw_upstream_of(route->server))->briefings;
    briefing *found = mw_map_get(all, mw_cstr(route->own_name));
    if (!found && (found = mw_new(arena, briefing)))
        mw_map_put(arena, all, mw_str_dup(arena, mw_cstr(route->own_name)), found);
    return arena->failed ? NULL : found;
}

/* The same for the same arguments in any order, whatever the client has added to them. */
static const char *key_of(mw_arena *arena, mw_str arguments)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    uint64_t hash = 0;
    mw_each_child(member, arguments.ptr ? mw_json_tree(&scratch, arguments, 0) : NULL) {
        mw_node alone = *member;
        alone.next = NULL;
        if (!mw_is_added_argument(member->key.ptr))
            hash += mw_definition_hash(&(mw_node){.kind = MW_OBJECT, .count = 1, .first = &alone});
    }
    return mw_format(arena, "%llx", (unsigned long long)hash);
}

static void note_refusal(briefing *self, mw_conversation *conversation, const char *key)
{
    mw_arena *arena = &conversation->arena;
    if (!self->is_shown) {
        self->is_shown = true;
        self->shown_after = conversation->relay_count;
        self->shown_in = conversation->reply_count;
    }
    if (!mw_map_get(&self->refused, mw_cstr(key)))
        mw_map_put(arena, &self->refused, mw_str_dup(arena, mw_cstr(key)), self);
    mw_briefing_note_answer(conversation);
}

void mw_briefing_note_change(mw_relay *relay, const mw_route *route, mw_str arguments)
{
    briefing *self = route->is_shortened ? briefing_of(relay->session, route) : NULL;
    if (!self)
        return;
    *self = (briefing){0};
    note_refusal(self, relay->session->conversation,
                 key_of(mw_request_arena(relay->request), arguments));
}

/* Only what a client would have shown the model, since icons and output schemas can be large. */
static const char *whole_definition(mw_arena *arena, const mw_route *route)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *tool = mw_json_tree(&scratch, mw_route_define(&scratch, route, route->name), 1);
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_buf_printf(&text, "Whole definition of %s:\n", route->name);
    mw_buf_add(&text, mw_string_bytes(mw_get(tool, "description")));
    mw_buf_puts(&text, "\nInput schema: ");
    mw_stringify(&text, mw_json_tree(&scratch, mw_raw(mw_get(tool, "inputSchema")), 0));
    return mw_buf_keep(arena, &text).ptr;
}

/* It counts as shown only here, because the request may be cancelled until now. */
static void send_refusal(mw_timer *timer)
{
    refusal *self = MW_CONTAINER(timer, refusal, timer);
    const char *text = self->reminder && self->briefing->is_shown ? self->reminder : self->text;
    note_refusal(self->briefing, self->conversation, self->key);
    mcpw_request_reply_text(self->request, text, true);
}

static void on_cancel(void *data, MW_UNUSED mcpw_request *request)
{
    mw_timer_stop(data);
}

static bool could_have_read(const briefing *self, const mw_relay *relay, bool is_repeated)
{
    return self->is_shown && relay->number > self->shown_after &&
           (self->is_read || is_repeated ||
            relay->session->conversation->reply_count > self->shown_in);
}

static void word_first_call(refusal *self, mw_arena *arena, const mw_route *route)
{
    self->text = mw_format(arena,
                           "NOTHING RAN. %s was listed in short. Read its whole definition, then "
                           "call it again if that is still right.\n\n%s",
                           route->name, whole_definition(arena, route));
    self->reminder = mw_format(arena,
                               "NOTHING RAN. Another call of %s has just returned its whole "
                               "definition. Read that, then repeat this call if it is still right.",
                               route->name);
}

/* A server may take more than its schema says, so a call that is repeated is always sent. */
static void word_mistake(refusal *self, mw_arena *arena, const mw_route *route, mw_str arguments)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *schema = mw_get(mw_route_tree(&scratch, route), "inputSchema");
    const char *mistake = mw_find_mistake(&scratch, schema, arguments);
    if (mistake)
        self->text = mw_format(arena,
                               "NOTHING RAN: %s. Correct the call, or repeat it to send it as it "
                               "is.\n\n%s",
                               mistake, whole_definition(arena, route));
}

bool mw_briefing_refuse_call(mw_relay *relay, const mw_route *route, mw_str arguments)
{
    if (!route->is_shortened)
        return false;
    mw_arena *arena = mw_request_arena(relay->request);
    briefing *known = briefing_of(relay->session, route);
    refusal *self = mw_new(arena, refusal);
    if (!known || !self) {
        mw_request_fail_memory(relay->request);
        return true;
    }
    *self = (refusal){
        .request = relay->request, .conversation = relay->session->conversation, .briefing = known};
    /* Hashing is slow, and most tools never have a call refused. */
    bool is_repeated =
        known->refused.count > 0 && mw_map_get(&known->refused, mw_cstr(key_of(arena, arguments)));
    bool has_read = could_have_read(known, relay, is_repeated);
    known->is_read |= has_read;
    if (!route->is_read_only && !has_read)
        word_first_call(self, arena, route);
    else if (!is_repeated)
        word_mistake(self, arena, route, arguments);
    if (self->text)
        self->key = key_of(arena, arguments);
    if (arena->failed) {
        mw_request_fail_memory(relay->request);
        return true;
    }
    if (!self->text)
        return false;
    mcpw_request_on_cancel(relay->request, on_cancel, &self->timer);
    mw_timer_start(&self->timer, relay->session->proxy->loop, GATHER_MS, send_refusal);
    return true;
}

/* What the official SDKs write into a failed result when arguments do not fit. */
static bool is_about_arguments(mw_str failure)
{
    return mw_find(failure, MW_STR("-32602")) || mw_find(failure, MW_STR("alidation error"));
}

const char *mw_briefing_explain_failure(mw_relay *relay, const mw_route *route, mw_str failure)
{
    briefing *self = briefing_of(relay->session, route);
    /* Servers complain in many ways, so any failure brings a definition that is still unseen. */
    if (!self || (self->is_shown && !is_about_arguments(failure)))
        return NULL;
    self->is_shown = true;
    return whole_definition(mw_request_arena(relay->request), route);
}
