/* Makes a plan, stage by stage. */
#include "clients/ai_client.h"
#include "commands/slim/prune.h"
#include "commands/usage/usage.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"

mw_slim_row *mw_slim_add_row(mcpw_slim *slim, const char *name, const char *client,
                             const char *project, const char *file)
{
    static const mcpw_slim_pin no_pins[] = {{0}};
    mw_arena *arena = &slim->arena;
    mw_slim_row *row = mw_new(arena, mw_slim_row);
    if (!row)
        return NULL;
    row->owner = row;
    row->base = (mcpw_slim_server){
        .name = mw_strdup(arena, name),
        .client = mw_strdup(arena, client),
        .project = mw_strdup(arena, project),
        .file = mw_strdup(arena, file),
        .tools = -1,
        .now_tokens = -1,
        .full_tokens = -1,
        .search_tokens = -1,
        .planned_tokens = -1,
        .startup_ms = -1,
        .calls = -1,
        .conversations = -1,
        .days = -1,
        .pins = no_pins,
        .brief_tokens = -1,
        .now_upfront_tokens = -1,
        .planned_upfront_tokens = -1,
        .memory_bytes = -1,
    };
    mw_push(arena, &slim->rows, row);
    return row;
}

void mw_slim_refuse(mcpw_slim *slim, mw_slim_row *row, mcpw_slim_action action, const char *format,
                    ...)
{
    va_list args;
    va_start(args, format);
    row->base.reason = mw_vformat(&slim->arena, format, args);
    va_end(args);
    row->base.action = action;
    row->base.planned_tokens = row->base.now_tokens;
    row->base.note = NULL;
    row->base.trims = false;
    row->states[MW_PLANNED] = row->states[MW_NOW];
}

void mw_slim_add_note(mcpw_slim *slim, mw_slim_row *row, const char *note)
{
    row->base.note =
        row->base.note ? mw_format(&slim->arena, "%s; %s", row->base.note, note) : note;
}

void mw_slim_add_target(mcpw_slim *slim, mw_slim_target target)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    const char *real = mw_path_real(&scratch, target.path);
    mw_each(other, &slim->targets)
        if (mw_equal(other->dialect, target.dialect) &&
            mw_equal(mw_path_real(&scratch, other->path), real))
            return;
    target.path = mw_strdup(&slim->arena, target.path);
    mw_push(&slim->arena, &slim->targets, target);
}

const char *mw_slim_short_path(mcpw_slim *slim, const char *path)
{
    return mw_path_shorten(&slim->arena, path, slim->ctx->directory, slim->ctx->home);
}

bool mw_wraps_remote(const mw_entry *entry, const mw_wrapping *wrapping)
{
    const mw_node *env = entry->roles[MW_ROLE_ENV].node;
    bool has_url = wrapping->url.written.ptr ||
                   (wrapping->url_env.written.ptr && mw_get_str(env, wrapping->url_env.written));
    return has_url && !wrapping->original && entry->dialect->keys[MW_ROLE_URL] &&
           mw_is_our_policy(wrapping->policy.written);
}

/* Our words end before the command, or for a remote server with the policy. */
static size_t count_our_words(const mw_entry *entry, const mw_wrapping *wrapping)
{
    size_t count = wrapping->original;
    for (size_t i = 0; count == 0 && i < entry->argv.count; i++)
        count = entry->argv.items[i].node == wrapping->policy.node ? i + 1 : 0;
    return count;
}

/* A config may have been wrapped on another system, so the paths of all systems count. */
static bool is_full_path(mw_str path)
{
    return mw_starts_with(path, "/") || mw_starts_with(path, "\\\\") ||
           mw_starts_with(mw_str_skip(path, 1), ":\\") ||
           mw_starts_with(mw_str_skip(path, 1), ":/");
}

bool mw_has_wrapper_form(const mw_entry *entry, const mw_wrapping *wrapping)
{
    return (wrapping->original > 0 || mw_wraps_remote(entry, wrapping)) &&
           wrapping->name.written.ptr && wrapping->policy.written.ptr &&
           is_full_path(wrapping->program.written) &&
           entry->argv.items[1].node != wrapping->program.node;
}

bool mw_is_our_policy(mw_str path)
{
    bool is_inside = false;
    mw_str above = {0};
    for (mw_str rest = path; rest.len > 0;) {
        mw_str part = mw_until(rest, "/\\");
        rest = mw_str_skip(rest, part.len + 1);
        if (mw_str_is(part, ".."))
            return false;
        is_inside |= rest.len > 0 && mw_str_is(above, "mcpw") && mw_str_is(part, MW_POLICY_FOLDER);
        above = part;
    }
    return is_inside && is_full_path(path);
}

static void read_policy(mcpw_slim *slim, mw_slim_row *row)
{
    mw_auto(mcpw_error) *cause = NULL;
    row->old_policy_is_borrowed =
        row->borrowed_policy && mw_file_kind_of(row->base.policy) == MW_FILE_MISSING;
    const char *path = row->old_policy_is_borrowed ? row->borrowed_policy : row->base.policy;
    if (mw_file_kind_of(path) == MW_FILE_MISSING)
        return;
    if (mw_file_read(&row->old_policy, &slim->arena, path, slim->ctx->max_file_bytes, &cause) !=
        MCPW_OK)
        mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE, "%s", cause->message);
    row->policy_is_edited = !mw_policy_is_untouched(row->old_policy);
}

/* Clients that read one file see one entry, and a policy is named after its entry. */
static void find_owner(mcpw_slim *slim, mw_slim_row *row, mw_map *owners)
{
    mw_str key = mw_cstr(row->base.policy);
    mw_slim_row *owner = mw_map_get(owners, key);
    if (owner) {
        row->owner = owner;
        owner->shared = true;
    } else {
        mw_map_put(&slim->arena, owners, key, row);
        read_policy(slim, row);
    }
}

static mcpw_status describe(mcpw_slim *slim, const mw_entry *entry, mw_map *owners,
                            mcpw_error **error)
{
    if (!entry->file)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "only the servers of a config can be slimmed");
    mw_slim_row *row = mw_slim_add_row(slim, entry->base.name, entry->base.client,
                                       entry->base.project, entry->file->source.path);
    if (!row)
        return mw_fail_memory(error);
    row->entry = row->layer = entry;
    if (!entry->base.endpoint) {
        mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE, "%s%s%s", entry->base.reason,
                       entry->base.hint ? "; " : "", mw_cstr(entry->base.hint).ptr);
        return MCPW_OK;
    }
    const mw_config_file *holder = entry->roles[MW_ROLE_COMMAND].file;
    while (holder && row->layer->file != holder && row->layer->extends)
        row->layer = row->layer->extends;
    row->base.file = row->layer->file->source.path;
    MW_TRY(mw_slim_policy_path(slim, row, error));
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    if (mw_has_wrapper_form(entry, &wrapping) && mw_is_our_policy(wrapping.policy.written)) {
        row->wrapper_words = count_our_words(entry, &wrapping);
        /* A project's file must not choose where we write. */
        const char *named = NULL;
        MW_TRY(mw_own_path(
            &named, &slim->arena, slim->ctx, MW_XDG_CONFIG,
            mw_format(&slim->arena, MW_POLICY_FOLDER "/%s", mw_path_name(wrapping.policy.text)),
            error));
        if (!mw_path_equal(named, wrapping.policy.text)) {
            row->base.policy = named;
            mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE,
                           "it was wrapped for another user or machine; undo that first");
            return MCPW_OK;
        }
        row->borrowed_policy = mw_equal(named, row->base.policy) ? NULL : named;
        row->lacks_wrapper = !mw_file_is_executable(entry->launch.argv[0]);
    }
    /* Each client has its own switches, and nothing that stops wrapping stops those. */
    if (slim->goal == MW_GOAL_PRUNE) {
        read_policy(slim, row);
        return MCPW_OK;
    }
    find_owner(slim, row, owners);
    const char *obstacle = mw_slim_obstacle(slim, row);
    if (obstacle && !row->owner->base.reason)
        mw_slim_refuse(slim, row->owner, MCPW_SLIM_LEAVE, "%s", obstacle);
    return MCPW_OK;
}

static void note_use(mcpw_slim *slim, const mcpw_usage *usage, mw_slim_row *row)
{
    mcpw_slim_server *server = &row->base;
    const mcpw_usage_period *period = usage ? mcpw_usage_period_of(usage, server->client) : NULL;
    if (!period || !row->entry->base.endpoint)
        return;
    server->use = mcpw_usage_of(usage, server->client, server->name, NULL, &server->calls);
    if (server->use == MCPW_USE_UNUSED && row->has_prompts &&
        mw_ai_client_of(server->client)->transcripts.hides_prompts)
        server->use = MCPW_USE_UNKNOWN;
    if (server->use == MCPW_USE_UNKNOWN)
        server->calls = -1;
    row->owner->has_large_results |=
        mw_slim_gets_views(row) &&
        mw_usage_largest_result(usage, server->client, server->name) > MW_DEFAULT_RESULT_BUDGET;
    mw_each(known, &slim->periods)
        if (mw_equal(known->client, server->client))
            return;
    mw_push(
        &slim->arena, &slim->periods,
        (mw_slim_period){server->client, period->conversations, period->first_ms, period->last_ms});
}

void mw_slim_share(mcpw_slim *slim)
{
    mw_each(each, &slim->rows) {
        mcpw_slim_server *own = &(*each)->base;
        const mcpw_slim_server *owner = &(*each)->owner->base;
        if (own == owner)
            continue;
        mcpw_slim_server shared = *owner;
        shared.name = own->name;
        shared.client = own->client;
        shared.project = own->project;
        shared.file = own->file;
        shared.use = own->use;
        shared.calls = own->calls;
        shared.deferred = own->deferred;
        shared.now_upfront_tokens = own->now_upfront_tokens;
        shared.planned_upfront_tokens = own->planned_upfront_tokens;
        *own = shared;
    }
}

static mcpw_status decide_all(mcpw_slim *slim, const mcpw_usage *usage, mcpw_error **error)
{
    mw_each(row, &slim->rows) {
        note_use(slim, usage, *row);
        if ((*row)->base.reason && !(*row)->owner->base.reason)
            mw_slim_refuse(slim, (*row)->owner, MCPW_SLIM_LEAVE, "for %s, %s",
                           (*row)->entry->dialect->client->title, (*row)->base.reason);
    }
    if (slim->goal == MW_GOAL_PRUNE)
        return mw_prune_plan(slim, usage, error);
    mw_slim_pin(slim, usage);
    mw_each(row, &slim->rows)
        if ((*row)->tools && !(*row)->owner->base.reason)
            mw_grants_find(slim, *row);
    MW_TRY(mw_slim_choose(slim, error));
    mw_each(each, &slim->rows) {
        mw_slim_row *row = *each;
        if (row->base.reason && row->borrowed_policy)
            row->base.policy = row->borrowed_policy;
        if (row->base.reason && !row->wrapper_words) {
            row->base.policy = NULL;
            row->base.mode = MCPW_MODE_DEFAULT;
        }
    }
    return MCPW_OK;
}

mcpw_status mcpw_slim_plan(mcpw_slim **out, const mcpw_config *config,
                           const mcpw_slim_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_slim) *slim = calloc(1, sizeof *slim);
    if (!slim)
        return mw_fail_memory(error);
    *slim = (mcpw_slim){.ctx = config->ctx, .config = config};
    MW_TRY(mw_options_copy(&slim->options, sizeof slim->options, options, error));
    MW_TRY(mw_options_copy(&slim->scan, sizeof slim->scan, slim->options.scan, error));
    mw_model_counters_init(&slim->counters, slim->ctx, slim->scan.tokenizer);
    if ((unsigned)slim->options.mode > MCPW_MODE_BRIEF)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "unknown mode %d", (int)slim->options.mode);
    if (slim->options.result_budget < MCPW_BUDGET_ZERO)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the result budget is negative");
    if (slim->options.prune && (slim->options.mode || slim->options.result_budget))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "pruning uses no proxy, so it has no mode and no result budget");
    slim->goal = slim->options.prune ? MW_GOAL_PRUNE : MW_GOAL_WRAP;
    slim->options.program = mw_strdup(&slim->arena, slim->options.program);
    MW_TRY(mw_own_path(&slim->wrapper, &slim->arena, slim->ctx, MW_XDG_DATA,
                       mw_format(&slim->arena, "bin/mcpw%s", MW_PROGRAM_SUFFIX), error));

    mw_map owners = {0};
    mw_each(entry, &config->entries)
        MW_TRY(describe(slim, *entry, &owners, error));
    MW_TRY(mw_slim_measure(slim, error));
    mcpw_usage *own = NULL;
    mw_auto(mcpw_error) *cause = NULL;
    mcpw_usage_options wanted = {
        .size = sizeof wanted, .config = config, .tokenizer = slim->scan.tokenizer};
    if (!slim->options.usage && mw_stops_run(mcpw_usage_run(&own, slim->ctx, &wanted, &cause)))
        return mw_fail_with(error, cause);
    mcpw_status status = decide_all(slim, own ? own : slim->options.usage, error);
    mcpw_usage_free(own);
    MW_TRY(status);
    MW_TRY(slim->options.prune ? mw_prune_files(slim, error) : mw_slim_wrap_files(slim, error));
    MW_TRY(mw_slim_sum_up(slim, error));
    *out = mw_take(&slim);
    return MCPW_OK;
}

void mcpw_slim_free(mcpw_slim *slim)
{
    if (!slim)
        return;
    mw_model_counters_cleanup(&slim->counters);
    mw_arena_cleanup(&slim->arena);
    free(slim);
}

size_t mcpw_slim_server_count(const mcpw_slim *slim)
{
    return slim->rows.count;
}

const mcpw_slim_server *mcpw_slim_server_at(const mcpw_slim *slim, size_t index)
{
    return index < slim->rows.count ? &slim->rows.items[index]->base : NULL;
}

size_t mcpw_slim_client_count(const mcpw_slim *slim)
{
    return slim->clients.count;
}

const mcpw_slim_client *mcpw_slim_client_at(const mcpw_slim *slim, size_t index)
{
    return index < slim->clients.count ? &slim->clients.items[index] : NULL;
}

size_t mcpw_slim_file_count(const mcpw_slim *slim)
{
    return slim->files.count;
}

const mcpw_slim_file *mcpw_slim_file_at(const mcpw_slim *slim, size_t index)
{
    return index < slim->files.count ? &slim->files.items[index] : NULL;
}

size_t mcpw_slim_pin_count(const mcpw_slim_server *server)
{
    return ((const mw_slim_row *)server)->owner->pins.count;
}

const mcpw_slim_pin *mcpw_slim_pin_at(const mcpw_slim_server *server, size_t index)
{
    return index < mcpw_slim_pin_count(server) ? &server->pins[index] : NULL;
}
