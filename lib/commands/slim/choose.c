/*
 * Chooses what each entry becomes. What a client sends of one server depends on its other servers,
 * so each step is taken for all entries, and then the clients' figures are worked out anew.
 */
#include "commands/slim/slim.h"
#include "core/base/error.h"

enum {
    /* The most that the name of read_ref may cost, where a client sends no more of it up front. */
    DEFERRED_READ_REF = 25
};

typedef mcpw_status (*step)(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error);

/* A step that fails for one entry leaves that entry alone. */
static mcpw_status take_step(mcpw_slim *slim, step take, mcpw_error **error)
{
    mw_each(each, &slim->rows) {
        mw_slim_row *row = *each;
        mw_auto(mcpw_error) *cause = NULL;
        if (row->owner == row && !row->base.reason && mw_stops_run(take(slim, row, &cause)))
            return mw_fail_with(error, cause);
        if (cause)
            mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE, "%s", cause->message);
    }
    return MCPW_OK;
}

static mcpw_status parse(mcpw_policy **policy, mcpw_slim *slim, const mw_slim_row *row, mw_str text,
                         mcpw_error **error)
{
    MW_TRY(mw_arena_status(&slim->arena, error));
    return mcpw_policy_parse(policy, mw_slim_short_path(slim, row->base.policy), text.ptr, text.len,
                             error);
}

static mcpw_status offer_under(mw_tool_list *offer, mw_arena *arena, mcpw_slim *slim,
                               const mw_slim_row *row, mw_str text, mcpw_error **error)
{
    mw_auto(mcpw_policy) *policy = NULL;
    MW_TRY(parse(&policy, slim, row, text, error));
    mw_listed_server server = {.name = row->base.name,
                               .tools = row->tools_json,
                               .instructions = row->instructions,
                               .runs_tasks = row->runs_tasks};
    return mw_proxy_list(offer, arena, slim->ctx, slim->scan.tokenizer, policy, row->permissions,
                         server, error);
}

static mcpw_status plan_for(mcpw_slim *slim, mw_slim_row *row, mcpw_mode mode, bool trims,
                            mcpw_error **error)
{
    mw_slim_state *planned = &row->states[MW_PLANNED];
    row->base.mode = mode;
    row->base.trims = trims;
    row->new_policy = mw_slim_policy_text(slim, row, mode, trims);
    MW_TRY(offer_under(&planned->offer, &slim->arena, slim, row, row->new_policy, error));
    planned->is_proxied = true;
    row->base.planned_tokens = planned->offer.tokens;
    return MCPW_OK;
}

/* How the clients that read an entry fare with it. Each field takes the worst of them. */
typedef struct outlook {
    int64_t growth; /* of the tokens sent up front, over the most that they were */
    bool is_sent;   /* Without the proxy, its definitions are sent up front. */
    bool starts_deferring;
    bool stops_deferring;
    bool gets_views;
} outlook;

static outlook outlook_of(const mcpw_slim *slim, const mw_slim_row *owner)
{
    outlook found = {.growth = INT64_MIN};
    mw_each(row, &slim->rows) {
        const mw_slim_state *states = (*row)->states;
        if ((*row)->owner != owner)
            continue;
        int64_t before = MW_MAX(states[MW_DIRECT].upfront_tokens, states[MW_NOW].upfront_tokens);
        found.growth = MW_MAX(found.growth, states[MW_PLANNED].upfront_tokens - before);
        found.is_sent |= !states[MW_DIRECT].is_deferred;
        found.starts_deferring |= !states[MW_NOW].is_deferred && states[MW_PLANNED].is_deferred;
        found.stops_deferring |= states[MW_NOW].is_deferred && !states[MW_PLANNED].is_deferred;
        found.gets_views |= mw_slim_gets_views(*row);
    }
    return found;
}

static mcpw_status read_present(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    mw_auto(mcpw_policy) *old = NULL;
    if (row->old_policy.ptr && (row->wrapper_words || row->policy_is_edited))
        MW_TRY(parse(&old, slim, row, row->old_policy, error));
    mw_slim_read_wishes(slim, row, old);
    if (!old || !row->wrapper_words)
        return MCPW_OK;
    MW_TRY(
        offer_under(&row->states[MW_NOW].offer, &slim->arena, slim, row, row->old_policy, error));
    row->base.now_tokens = row->states[MW_NOW].offer.tokens;
    return MCPW_OK;
}

/* A large result, or a budget, is what justifies more tokens or a longer list of allowed tools. */
static bool needs_trimming(const mw_slim_row *row)
{
    return row->has_large_results || row->asked_budget > 0;
}

/* Where definitions are deferred, smaller results are the main gain, and cost only a name. */
static bool trims_cheaply(outlook seen)
{
    return !seen.is_sent && seen.gets_views;
}

static bool can_trim(const mcpw_slim *slim, const mw_slim_row *row)
{
    /* An edited policy keeps its budget, whatever we would choose. */
    if (row->policy_is_edited && row->asked_budget <= 0)
        return row->asked_budget != MCPW_BUDGET_ZERO;
    return !row->why_no_trimming && row->asked_budget != MCPW_BUDGET_ZERO &&
           (row->grants.count == 0 || needs_trimming(row) || trims_cheaply(outlook_of(slim, row)));
}

static mcpw_status choose_mode(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    outlook seen = outlook_of(slim, row);
    mcpw_mode mode = row->asked_mode;
    if (!mode)
        mode = seen.is_sent ? MCPW_MODE_BRIEF : MCPW_MODE_FULL;
    else if (row->why_only_full && !mw_mode_lists_all(mode))
        mode = MCPW_MODE_FULL;
    bool is_wanted = seen.gets_views || needs_trimming(row) || row->asked_mode;
    return plan_for(slim, row, mode, is_wanted && can_trim(slim, row), error);
}

/* Shorter definitions may take a client below the size from which it defers them all. */
static mcpw_status keep_deferring(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    if (row->asked_mode || row->wrapper_words || !outlook_of(slim, row).stops_deferring ||
        row->base.planned_tokens >= row->base.now_tokens)
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                   "with shorter definitions its client would stop deferring them, and send more");
}

/* The growth, apart from the name of read_ref where that is worth paying for. */
static int64_t needless_growth(const mw_slim_row *row, outlook seen)
{
    bool pays = row->base.trims && trims_cheaply(seen) && seen.growth > 0;
    return pays ? MW_MAX(seen.growth - DEFERRED_READ_REF, 0) : seen.growth;
}

/* As one more tool, read_ref may also take a client to the number from which it defers. */
static mcpw_status spare_read_ref(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    outlook seen = outlook_of(slim, row);
    if (!row->base.trims || row->asked_mode || needs_trimming(row) ||
        (needless_growth(row, seen) <= 0 && !seen.starts_deferring))
        return MCPW_OK;
    return plan_for(slim, row, row->base.mode, false, error);
}

static mcpw_status weigh_modes(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    mcpw_slim_server *server = &row->base;
    const struct {
        mcpw_mode mode;
        int64_t *tokens;
    } figures[] = {{MCPW_MODE_FULL, &server->full_tokens},
                   {MCPW_MODE_BRIEF, &server->brief_tokens},
                   {MCPW_MODE_SEARCH, &server->search_tokens}};
    for (size_t i = 0; i < MW_COUNT(figures); i++) {
        mcpw_mode mode = figures[i].mode;
        if (row->why_only_full && !mw_mode_lists_all(mode))
            continue;
        mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
        mw_tool_list offer = row->states[MW_PLANNED].offer;
        /* Brief may be our own choice, so it trims as planned. The others are always asked for. */
        bool trims = mode == MCPW_MODE_BRIEF ? server->trims : can_trim(slim, row);
        if (mode != server->mode || trims != server->trims)
            MW_TRY(offer_under(&offer, &scratch, slim, row,
                               mw_slim_policy_text(slim, row, mode, trims), error));
        *figures[i].tokens = offer.tokens;
    }
    return MCPW_OK;
}

static void add_notes(mcpw_slim *slim, mw_slim_row *row, const char *denied)
{
    mw_arena *arena = &slim->arena;
    bool hides_tools = row->asked_mode && !mw_mode_lists_all(row->asked_mode);
    const char *why = NULL;
    const char *file = mw_permissions_naming_all(row->permissions, &why);
    if (denied)
        mw_slim_add_note(
            slim, row,
            mw_format(arena, "its policy denies %s, which its client allows%s", denied,
                      row->policy_is_edited ? "" : " again, so the update lifts that"));
    if (row->lacks_wrapper)
        mw_slim_add_note(slim, row, "it cannot start until its missing wrapper is put back");
    if (row->borrowed_policy)
        mw_slim_add_note(slim, row,
                         "it was copied, renamed or moved, so it gets a policy of its own");
    if (hides_tools && row->why_only_full)
        mw_slim_add_note(slim, row, mw_format(arena, "full or brief only: %s", row->why_only_full));
    else if (hides_tools && file)
        mw_slim_add_note(slim, row,
                         mw_format(arena,
                                   "every mode lists all its tools: %s has %s, which call_tool "
                                   "would get past",
                                   mw_slim_short_path(slim, file), why));
    if (row->why_no_trimming && !row->base.trims)
        mw_slim_add_note(slim, row,
                         mw_format(arena, "results stay whole: %s", row->why_no_trimming));
    else if (row->grants.count > 0 && row->base.trims)
        mw_slim_add_note(slim, row,
                         "read_ref joins its allowed tools, and can read any stored result whose "
                         "ref the model knows");
    else if (row->grants.count > 0 && !row->asked_budget)
        mw_slim_add_note(slim, row,
                         "results stay whole: its allowed tools lack read_ref, which "
                         "--result-budget would add");
    if (row->policy_is_edited)
        mw_slim_add_note(slim, row, "your edits to its policy are kept");
}

/* A policy in an older wording that does the same is not worth an update. */
static bool does_the_same(const mcpw_slim *slim, const mw_slim_row *row, const mcpw_policy *old)
{
    return !slim->options.mode && !slim->options.result_budget && old->mode == MCPW_MODE_FULL &&
           row->base.mode == MCPW_MODE_FULL && row->base.planned_tokens == row->base.now_tokens;
}

static mcpw_status choose_action(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    mcpw_slim_server *server = &row->base;
    mw_auto(mcpw_policy) *old = NULL;
    if (row->old_policy.ptr && (row->wrapper_words || row->policy_is_edited))
        MW_TRY(parse(&old, slim, row, row->old_policy, error));
    const char *denied = mw_denied_by_policy_alone(&slim->arena, old, &row->entry->base);
    MW_TRY(weigh_modes(slim, row, error));
    int64_t growth = needless_growth(row, outlook_of(slim, row));
    const char *reason = row->wrapper_words ? NULL : mw_slim_why_no_gain(slim, row, growth);
    if (reason)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s", reason);
    add_notes(slim, row, denied);

    if (!server->trims)
        row->grants.count = 0;
    bool is_current = old && (mw_str_equal(row->old_policy, row->new_policy) ||
                              (!denied && does_the_same(slim, row, old)));
    bool is_sound = !row->borrowed_policy && !row->lacks_wrapper && row->grants.count == 0;
    server->action = !row->wrapper_words      ? MCPW_SLIM_WRAP
                     : is_current && is_sound ? MCPW_SLIM_KEEP
                                              : MCPW_SLIM_UPDATE;
    const char *dialect = row->layer->file->dialect->client->id;
    if (!row->wrapper_words || mw_slim_repoints(slim, row))
        mw_slim_add_target(slim, (mw_slim_target){.path = server->file, .dialect = dialect});
    return MCPW_OK;
}

mcpw_status mw_slim_read_present(mcpw_slim *slim, mcpw_error **error)
{
    return take_step(slim, read_present, error);
}

mcpw_status mw_slim_choose(mcpw_slim *slim, mcpw_error **error)
{
    static const step steps[] = {choose_mode, keep_deferring, spare_read_ref};
    MW_TRY(mw_slim_read_present(slim, error));
    MW_TRY(mw_slim_count(slim, MW_DIRECT, error));
    MW_TRY(mw_slim_count(slim, MW_NOW, error));
    for (size_t i = 0; i < MW_COUNT(steps); i++) {
        MW_TRY(take_step(slim, steps[i], error));
        MW_TRY(mw_slim_count(slim, MW_PLANNED, error));
    }
    return take_step(slim, choose_action, error);
}
