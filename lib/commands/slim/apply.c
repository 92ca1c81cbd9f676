/* Carries out a plan. The program, the policy and the record of an entry are written before its
 * config changes, so a run may be killed at any point. */
#include "clients/config/rewrite.h"
#include "commands/slim/delta.h"
#include "commands/slim/prune.h"
#include "commands/slim/remote.h"
#include "commands/slim/splice.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "core/doc/unified.h"
#include "core/os/file.h"
#include "core/os/path.h"

static const char *trial_policy(mcpw_slim *slim, const mw_slim_row *row)
{
    return mw_format(&slim->arena, "%s.trial", row->base.policy);
}

/* In full and brief every tool must be there, and in any mode those that a rule names. */
static const char *missing_tool(const mw_slim_row *row, const mw_node *listed, mw_arena *scratch)
{
    mw_auto(mcpw_policy) *policy = NULL;
    scratch->failed |=
        mcpw_policy_parse(&policy, "", row->new_policy.ptr, row->new_policy.len, NULL) != MCPW_OK;
    mw_server_rules rules = mw_policy_rules(policy, row->base.name);
    rules.is_read_only |= mw_entry_wrapping(row->entry).is_read_only;
    mw_map names = {0};
    mw_each_child(tool, listed)
        mw_map_put(scratch, &names, mw_string_bytes(mw_get(tool, "name")), tool);
    mw_each_child(tool, row->tools) {
        mw_str name = mw_string_bytes(mw_get(tool, "name"));
        bool is_expected = (mw_mode_lists_all(row->base.mode) && !row->policy_is_edited) ||
                           mw_permissions_naming(row->permissions, name.ptr);
        if (is_expected && mw_rules_allow(&rules, tool) && !mw_map_get(&names, name))
            return name.ptr;
    }
    return NULL;
}

static void check_trial(mcpw_slim *slim, mw_slim_row *row, const mw_survey_result *listing)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    const char *missing =
        listing->error ? NULL
                       : missing_tool(row, mw_json_tree(&scratch, listing->tools, 2), &scratch);
    if (listing->error)
        mw_slim_refuse(slim, row, MCPW_SLIM_FAILED,
                       "a trial behind the proxy did not list its tools: %s%s",
                       listing->error->message,
                       listing->error->status == MCPW_ERR_TIMEOUT
                           ? "; try again, or allow more time with --timeout"
                           : "");
    else if (missing)
        mw_slim_refuse(slim, row, MCPW_SLIM_FAILED, "behind the proxy its tool %s is not listed",
                       missing);
}

static mcpw_status verify(mcpw_slim *slim, mcpw_error **error)
{
    mw_launches launches = {0};
    mcpw_status status = MCPW_OK;
    mw_each(row, &slim->rows) {
        if (!mw_slim_changes_entry(*row) || status != MCPW_OK)
            continue;
        const char *policy = trial_policy(slim, *row);
        mw_push(&slim->arena, &launches, (mw_launch){*row, mw_slim_proxied(slim, *row, policy)});
        status = mw_arena_status(&slim->arena, error);
        if (status == MCPW_OK)
            status = mw_file_write(policy, (*row)->new_policy, MW_FILE_PRIVATE, error);
    }
    if (status == MCPW_OK)
        status = mw_slim_launch(slim, &launches, check_trial, error);
    mw_each(launch, &launches)
        mw_file_remove(trial_policy(slim, launch->row), NULL);
    return status;
}

static mcpw_status put_policy(mcpw_slim *slim, const mw_slim_row *row, mcpw_error **error)
{
    mw_str old = row->old_policy.ptr ? row->old_policy : MW_STR("");
    mcpw_slim_file file = {.path = row->base.policy};
    bool same = mw_str_equal(old, row->new_policy);
    if (same && !row->old_policy_is_borrowed)
        return MCPW_OK;
    if (slim->phase == MW_PHASE_APPLY && row->old_policy.ptr && !row->old_policy_is_borrowed)
        MW_TRY(mw_config_rewrite(&file.backup, &slim->arena, slim->ctx, file.path, old,
                                 row->new_policy, error));
    else if (slim->phase == MW_PHASE_APPLY)
        MW_TRY(mw_file_write(file.path, row->new_policy, MW_FILE_PRIVATE, error));
    if (!same && (row->wrapper_words || row->policy_is_edited)) {
        file.diff = mw_unified_diff(&slim->arena, old, row->new_policy, NULL);
        mw_push(&slim->arena, &slim->files, file);
    }
    return MCPW_OK;
}

static bool edits_target(const mcpw_slim *slim, const mw_slim_row *row,
                         const mw_slim_target *target, mw_arena *scratch)
{
    return mw_slim_changes_entry(row) && (!row->wrapper_words || mw_slim_repoints(slim, row)) &&
           mw_equal(row->layer->file->dialect->client->id, target->dialect) &&
           mw_equal(mw_path_real(scratch, row->base.file), mw_path_real(scratch, target->path));
}

/* The entry's lists may have gained read_ref by now, so that item does not count. */
static mw_str canonical(mw_arena *arena, const mw_entry *entry)
{
    mw_auto(mw_buf) text = {0};
    mw_buf_printf(&text, "%s\n%s\n", mw_cstr(entry->base.project).ptr, entry->base.name);
    mw_each_child(member, entry->node) {
        mw_stringify_string(&text, member->key);
        if (member->kind != MW_ARRAY)
            mw_stringify(&text, member);
        mw_each_child(item, member->kind == MW_ARRAY ? member : NULL)
            if (!mw_equal(mw_string(item), MW_TOOL_READ_REF) ||
                member == entry->roles[MW_ROLE_ARGS].node)
                mw_stringify(&text, item);
        mw_buf_putc(&text, '\n');
    }
    return mw_buf_keep(arena, &text);
}

/* If an entry is wrapped already, only its earlier record can have the original bytes. */
static void inherit_original(mw_revision *self, const mw_slim_row *row, mw_wrap_record *record)
{
    mw_wrap_record earlier =
        mw_wrap_record_read(&self->arena, self->slim->ctx,
                            row->borrowed_policy ? row->borrowed_policy : row->base.policy);
    if (mw_equal(earlier.wrapped, mw_sha256(mw_cstr(record->original)).hex))
        record->original = earlier.original;
    else
        record->original = record->wrapped = "unknown";
}

static mcpw_status wrap_entry(mw_revision *self, const mw_slim_row *row, const mw_entry *entry,
                              mcpw_error **error)
{
    mw_strings words =
        mw_serve_words(&self->slim->arena, self->slim->wrapper, row->base.name, row->base.policy);
    MW_TRY(mw_arena_status(&self->slim->arena, error));
    mw_edits edits = {0};
    /* An edited policy may have rules under the former name. */
    const char *name = row->policy_is_edited ? NULL : row->base.name;
    if (row->wrapper_words)
        mw_splice_repoint(&self->arena, &edits, entry, self->slim->wrapper, name, row->base.policy);
    else if (entry->base.remote)
        mw_remote_splice_in(&self->arena, &edits, entry,
                            mw_slim_proxied(self->slim, row, row->base.policy).argv);
    else
        mw_splice_in(&self->arena, &edits, entry, mw_strv(&words));
    mw_str span = entry->base.remote ? mw_remote_span(entry) : mw_splice_span(entry);
    mw_str wrapped = mw_edits_apply(&self->arena, span, &edits);
    mw_each(edit, &edits)
        mw_push(&self->arena, &self->edits, *edit);
    mw_wrap_record record = {self->target->path, self->target->dialect,
                             mw_str_dup(&self->arena, span).ptr,
                             mw_strdup(&self->arena, mw_sha256(wrapped).hex), false};
    if (row->wrapper_words)
        inherit_original(self, row, &record);
    else if (entry->base.remote)
        record.original = mw_delta_write(&self->arena, span, wrapped, &edits);
    MW_TRY(mw_arena_status(&self->arena, error));
    return self->slim->phase == MW_PHASE_APPLY
               ? mw_wrap_record_write(self->slim->ctx, row->base.policy, &record, error)
               : MCPW_OK;
}

/* Wraps the entries that still say what was verified, however the file has been laid out since. */
static mcpw_status wrap_entries(mw_revision *self, mcpw_error **error)
{
    mw_map fresh = {0};
    mw_each(entry, &self->config->entries)
        mw_map_put(&self->arena, &fresh, canonical(&self->arena, *entry), *entry);
    mw_each(row, &self->slim->rows) {
        if (!edits_target(self->slim, *row, self->target, &self->arena))
            continue;
        const mw_entry *entry = mw_map_get(&fresh, canonical(&self->arena, (*row)->layer));
        MW_TRY(mw_arena_status(&self->arena, error));
        if (entry)
            MW_TRY(wrap_entry(self, *row, entry, error));
        else
            mw_slim_refuse(self->slim, *row, MCPW_SLIM_FAILED, "it was changed meanwhile");
    }
    return MCPW_OK;
}

mcpw_status mw_slim_wrap_files(mcpw_slim *slim, mcpw_error **error)
{
    slim->files = (__typeof__(slim->files)){0};
    /* The lists come first, so that no result is trimmed while read_ref is still refused. */
    MW_TRY(mw_grants_make(slim, error));
    mw_each(row, &slim->rows) {
        mw_auto(mcpw_error) *cause = NULL;
        if (mw_slim_changes_entry(*row) && mw_stops_run(put_policy(slim, *row, &cause)))
            return mw_fail_with(error, cause);
        if (cause)
            mw_slim_refuse(slim, *row, MCPW_SLIM_FAILED, "%s", cause->message);
    }
    mw_each(target, &slim->targets) {
        mw_auto(mcpw_error) *cause = NULL;
        if (mw_stops_run(mw_slim_revise(slim, target, wrap_entries, &cause)))
            return mw_fail_with(error, cause);
        mw_each(row, &slim->rows)
            if (cause && edits_target(slim, *row, target, &slim->arena))
                mw_slim_refuse(slim, *row, MCPW_SLIM_FAILED, "%s", cause->message);
    }
    mw_each(row, &slim->rows)
        if (slim->phase == MW_PHASE_APPLY && mw_slim_changes_entry(*row) && (*row)->borrowed_policy)
            MW_TRY(mw_wrap_record_close(slim->ctx, (*row)->borrowed_policy, error));
    mw_slim_share(slim);
    return mw_arena_status(&slim->arena, error);
}

static mcpw_status apply_wrap(mcpw_slim *slim, mcpw_error **error)
{
    bool needs_program = false;
    mw_each(row, &slim->rows)
        needs_program |= mw_slim_changes_entry(*row) || (*row)->wrapper_words;
    if (needs_program)
        MW_TRY(mw_program_install(slim->ctx, slim->options.program, slim->wrapper, error));
    MW_TRY(verify(slim, error));
    slim->phase = MW_PHASE_APPLY;
    MW_TRY(mw_slim_wrap_files(slim, error));
    return mw_slim_sum_up(slim, error);
}

static mcpw_status apply_prune(mcpw_slim *slim, mcpw_error **error)
{
    slim->phase = MW_PHASE_APPLY;
    MW_TRY(mw_prune_files(slim, error));
    return mw_slim_sum_up(slim, error);
}

static mcpw_status apply_undo(mcpw_slim *slim, mcpw_error **error)
{
    slim->phase = MW_PHASE_APPLY;
    return mw_slim_unwrap_files(slim, error);
}

static mcpw_status lock(int *fd, mcpw_slim *slim, mcpw_error **error)
{
    const char *path = NULL;
    MW_TRY(mw_own_path(&path, &slim->arena, slim->ctx, MW_XDG_STATE, "slim.lock", error));
    const char *folder = mw_path_parent(&slim->arena, path);
    MW_TRY(mw_arena_status(&slim->arena, error));
    MW_TRY(mw_folder_make(folder, error));
    MW_TRY(mw_lock_try(fd, path, error));
    return *fd >= 0 ? MCPW_OK : mw_fail(error, MCPW_ERR_IO, "another `mcpw slim` is writing");
}

mcpw_status mcpw_slim_apply(mcpw_slim *slim, mcpw_error **error)
{
    if (slim->phase == MW_PHASE_APPLY)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "this plan has been applied");
    int fd = -1;
    MW_TRY(lock(&fd, slim, error));
    slim->tracked_files = (mw_map){0}; /* A file may have been committed since the plan. */
    static mcpw_status (*const appliers[])(mcpw_slim *, mcpw_error **) = {
        [MW_GOAL_WRAP] = apply_wrap, [MW_GOAL_PRUNE] = apply_prune, [MW_GOAL_UNDO] = apply_undo};
    mcpw_status status = appliers[slim->goal](slim, error);
    mw_close(&fd);
    MW_TRY(status);
    mw_each(row, &slim->rows)
        if ((*row)->base.action == MCPW_SLIM_FAILED)
            return mw_fail(error, MCPW_ERR_IO, "%s was not changed: %s", (*row)->base.name,
                           (*row)->base.reason);
    return MCPW_OK;
}
