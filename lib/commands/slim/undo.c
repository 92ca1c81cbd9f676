/* Unwraps entries. An entry holds all that this needs; its record adds the exact former bytes. */
#include "commands/slim/changes.h"
#include "commands/slim/delta.h"
#include "commands/slim/remote.h"
#include "commands/slim/splice.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* A renamed entry is also selected by its former name, unless another entry now has that name. */
static bool is_selected(const mw_revision *self, const mw_entry *entry, const mw_wrapping *wrapping)
{
    const char *const *servers = self->slim->servers;
    if (mw_strv_count(servers) == 0 || mw_strv_has(servers, entry->base.name))
        return true;
    for (; *servers; servers++)
        if (mw_str_is(wrapping->name.written, *servers))
            return !mw_strv_has(mw_strv(&self->config->names), *servers);
    return false;
}

/* An entry with a policy elsewhere was written by hand, and counts only in a file that is named. */
static bool is_wanted(const mw_revision *self, const mw_entry *entry, const mw_wrapping *wrapping)
{
    return mw_has_wrapper_form(entry, wrapping) && mw_splice_is_possible(entry) &&
           (self->target->named || mw_is_our_policy(wrapping->policy.written)) &&
           is_selected(self, entry, wrapping);
}

/* With dotted keys, TOML lets the values of entries alternate. */
static bool holds_another(const mcpw_config *config, const mw_entry *entry, mw_str span)
{
    if (entry->file->toml)
        mw_each(other, &config->entries)
            mw_each(word, &(*other)->argv)
                if (*other != entry && word->node->raw.ptr >= span.ptr &&
                    word->node->raw.ptr < span.ptr + span.len)
                    return true;
    return false;
}

/* The record's text may reach past the entry's last value, to where a member was taken out. */
static void unwrap_remote(mw_revision *self, const mw_entry *entry, const mw_wrap_record *record)
{
    mw_str file = entry->file->source.text;
    mw_str own = mw_remote_span(entry);
    mw_str span = {own.ptr, mw_delta_length(&self->arena, record->original)};
    bool is_unchanged =
        span.len >= own.len && span.len <= (size_t)(file.ptr + file.len - own.ptr) &&
        mw_equal(record->wrapped, mw_sha256(span).hex) && !holds_another(self->config, entry, span);
    const char *former = is_unchanged ? mw_delta_apply(&self->arena, record->original, span) : NULL;
    if (former)
        mw_push(&self->arena, &self->edits, (mw_edit){span, former});
    else
        mw_remote_splice_out(&self->arena, &self->edits, entry);
}

static mcpw_status unwrap_entries(mw_revision *self, mcpw_error **error)
{
    mcpw_slim *slim = self->slim;
    /* Drop the rows of an earlier attempt, which another program's write interrupted. */
    while (slim->rows.count > 0 && !slim->rows.items[slim->rows.count - 1]->base.action)
        slim->rows.count--;
    mw_each(each, &self->config->entries) {
        const mw_entry *entry = *each;
        mw_wrapping wrapping = mw_entry_wrapping(entry);
        if (!is_wanted(self, entry, &wrapping))
            continue;
        mw_slim_row *row = mw_slim_add_row(slim, entry->base.name, entry->base.client,
                                           entry->base.project, entry->file->source.path);
        if (!row)
            break;
        row->base.policy = mw_str_dup(&slim->arena, wrapping.policy.written).ptr;
        mw_wrap_record record = mw_wrap_record_read(&self->arena, slim->ctx, row->base.policy);
        mw_str span = mw_splice_span(entry);
        if (mw_wraps_remote(entry, &wrapping))
            unwrap_remote(self, entry, &record);
        else if (mw_equal(record.wrapped, mw_sha256(span).hex) &&
                 !holds_another(self->config, entry, span))
            mw_push(&self->arena, &self->edits, (mw_edit){span, record.original});
        else
            mw_splice_out(&self->arena, &self->edits, entry, wrapping.original);
    }
    return mw_arena_status(&slim->arena, error);
}

static mcpw_status unwrap_file(mcpw_slim *slim, const mw_slim_target *target, mcpw_error **error)
{
    size_t first = slim->rows.count;
    mw_auto(mcpw_error) *cause = NULL;
    if (mw_stops_run(mw_slim_revise(slim, target, unwrap_entries, &cause)))
        return mw_fail_with(error, cause);
    if (cause && slim->rows.count == first)
        mw_slim_add_row(slim, mw_path_name(target->path), target->dialect, NULL, target->path);
    for (size_t i = first; i < slim->rows.count; i++) {
        slim->rows.items[i]->base.action = MCPW_SLIM_UNWRAP;
        if (cause)
            mw_slim_refuse(slim, slim->rows.items[i], MCPW_SLIM_FAILED, "%s", cause->message);
    }
    return MCPW_OK;
}

static bool is_of_client(const mw_wrap_record *record, const char *const *clients)
{
    return record->file && (mw_strv_count(clients) == 0 || mw_strv_has(clients, record->dialect));
}

static const char *stem_of(mw_arena *arena, const char *policy)
{
    return mw_str_dup(arena, mw_until(mw_cstr(policy), "-")).ptr;
}

static bool is_of_server(mcpw_slim *slim, const char *policy)
{
    bool found = mw_strv_count(slim->servers) == 0;
    for (const char *const *server = slim->servers; !found && *server; server++)
        found = mw_equal(mw_policy_stem(&slim->arena, *server), stem_of(&slim->arena, policy));
    return found;
}

static void find_moved(mcpw_slim *slim, const mw_strings *policies, const char *const *clients)
{
    mw_each(policy, policies) {
        mw_wrap_record record = mw_wrap_record_read(&slim->arena, slim->ctx, *policy);
        if (is_of_client(&record, clients) && !record.closed && is_of_server(slim, *policy) &&
            !mw_file_names_policy(slim->ctx, record.file, *policy) &&
            !mw_slim_seek(slim, &record, *policy))
            mw_push(&slim->arena, &slim->missing, *policy);
    }
}

/* Finds the files that may hold wrapped entries: recorded, discovered and moved files. */
static mcpw_status find_targets(mcpw_slim *slim, const char *const *clients, mcpw_error **error)
{
    mw_auto(mcpw_config) *config = NULL;
    mcpw_config_options options = {.size = sizeof options, .clients = clients};
    MW_TRY(mcpw_config_load(&config, slim->ctx, &options, error));
    mw_strings names = mw_wrap_record_names(&slim->arena, slim->ctx);
    mw_each(name, &names) {
        mw_wrap_record record = mw_wrap_record_read(&slim->arena, slim->ctx, *name);
        if (is_of_client(&record, clients) && mw_file_kind_of(record.file) == MW_FILE_REGULAR &&
            (!record.closed || mw_file_names_policy(slim->ctx, record.file, *name)))
            mw_slim_add_target(slim, (mw_slim_target){record.file, record.dialect, false, NULL});
    }
    mw_each(file, &config->files) {
        const mw_source *source = &(*file)->source;
        if (source->text.ptr && mw_find(source->text, MW_STR(MW_POLICY_FOLDER)) &&
            mw_file_kind_of(source->path) == MW_FILE_REGULAR &&
            ((*file)->site->kind != MW_SITE_BORROWED || mw_strv_count(clients) > 0))
            mw_slim_add_target(
                slim, (mw_slim_target){source->path, (*file)->dialect->client->id, false, NULL});
    }
    find_moved(slim, &names, clients);
    return mw_arena_status(&slim->arena, error);
}

/* A missing entry is reported once, but a missing file each time, since its disk may return. */
static mcpw_status report_missing(mcpw_slim *slim, const char *policy, mcpw_error **error)
{
    mw_wrap_record record = mw_wrap_record_read(&slim->arena, slim->ctx, policy);
    const char *name = stem_of(&slim->arena, policy);
    mw_slim_row *row =
        record.file ? mw_slim_add_row(slim, name, record.dialect, NULL, record.file) : NULL;
    if (!row)
        return MCPW_OK;
    bool exists = mw_file_kind_of(record.file) != MW_FILE_MISSING;
    mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE,
                   "it was wrapped in %s, which %s; if it was moved, run `mcpw slim --undo FILE` "
                   "with its new place",
                   mw_slim_short_path(slim, record.file), exists ? "no longer has it" : "is gone");
    return slim->phase == MW_PHASE_APPLY && exists ? mw_wrap_record_close(slim->ctx, policy, error)
                                                   : MCPW_OK;
}

/* Policies, records and our program all stay, because a copy of the entry may still need them. */
static mcpw_status close_records(mcpw_slim *slim, mcpw_error **error)
{
    mw_each(row, &slim->rows) {
        mcpw_slim_server *server = &(*row)->base;
        if (server->action != MCPW_SLIM_UNWRAP)
            continue;
        MW_TRY(mw_wrap_record_close(slim->ctx, server->policy, error));
        mw_str policy = mw_slim_text_of(&slim->arena, slim->ctx, server->policy);
        if (policy.len > 0 && !mw_policy_is_untouched(policy))
            server->note = mw_format(&slim->arena, "your edits stay in %s, but no longer apply",
                                     mw_slim_short_path(slim, server->policy));
    }
    return mw_arena_status(&slim->arena, error);
}

mcpw_status mw_slim_unwrap_files(mcpw_slim *slim, mcpw_error **error)
{
    slim->rows = (__typeof__(slim->rows)){0};
    slim->files = (__typeof__(slim->files)){0};
    mw_each(target, &slim->targets)
        MW_TRY(unwrap_file(slim, target, error));
    MW_TRY(mw_changes_undo(slim, error));
    mw_each(policy, &slim->missing)
        MW_TRY(report_missing(slim, *policy, error));
    return slim->phase == MW_PHASE_APPLY ? close_records(slim, error)
                                         : mw_arena_status(&slim->arena, error);
}

static mcpw_status name_targets(mcpw_slim *slim, mcpw_config_options selection, mcpw_error **error)
{
    mw_auto(mcpw_config) *config = NULL;
    selection.size = sizeof selection;
    MW_TRY(mcpw_config_load(&config, slim->ctx, &selection, error));
    mw_each(file, &config->files) {
        const char *path = (*file)->source.path;
        if (mw_file_kind_of(path) == MW_FILE_MISSING)
            return mw_fail(error, MCPW_ERR_NOT_FOUND, "there is no file %s",
                           mw_slim_short_path(slim, path));
        mw_slim_add_target(slim, (mw_slim_target){path, (*file)->dialect->client->id, true, NULL});
    }
    return MCPW_OK;
}

mcpw_status mcpw_slim_plan_undo(mcpw_slim **out, mcpw_context *ctx,
                                const mcpw_config_options *selection, mcpw_error **error)
{
    *out = NULL;
    mcpw_config_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, selection, error));
    if (chosen.direct)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "only the servers of a config can be unwrapped");
    mw_auto(mcpw_slim) *slim = calloc(1, sizeof *slim);
    if (!slim)
        return mw_fail_memory(error);
    *slim = (mcpw_slim){.ctx = ctx, .goal = MW_GOAL_UNDO};
    slim->servers = mw_strv_dup(&slim->arena, chosen.servers);
    slim->only_clients = mw_strv_dup(&slim->arena, chosen.clients);
    MW_TRY(mw_strv_count(chosen.files) > 0 ? name_targets(slim, chosen, error)
                                           : find_targets(slim, chosen.clients, error));
    MW_TRY(mw_slim_unwrap_files(slim, error));
    *out = mw_take(&slim);
    return MCPW_OK;
}
