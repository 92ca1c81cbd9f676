/* The record is written before a file changes, and cleared after it is restored, so a run may be
 * killed at any point. */
#include "commands/slim/changes.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/record.h"
#include "core/doc/unified.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define EMPTY_FILE "{\n}\n"

enum {
    RECORD_VERSION = 1
};

static const mw_field fields[] = {
    {MW_FIELD("file", TEXT, mw_setting_change, file), .required = true},
    {MW_FIELD("client", TEXT, mw_setting_change, client), .required = true},
    {MW_FIELD("server", TEXT, mw_setting_change, server), .required = true},
    {MW_FIELD("entryFile", TEXT, mw_setting_change, entry_file), .required = true},
    {MW_FIELD("hidden", TEXTS, mw_setting_change, hidden)},
    {MW_FIELD("keys", TEXTS, mw_setting_change, amendment.keys), .required = true},
    {MW_FIELD("items", TEXTS, mw_setting_change, amendment.items)},
    {MW_FIELD("value", TEXT, mw_setting_change, amendment.value)},
    {MW_FIELD("former", TEXT, mw_setting_change, amendment.former)},
    {MW_FIELD("created", SMALL, mw_setting_change, amendment.created)},
    {MW_FIELD("madeFile", FLAG, mw_setting_change, made_file)},
    {MW_FIELD("grant", FLAG, mw_setting_change, is_grant)},
    {0},
};

/* The work on one file. */
typedef struct file_job {
    mcpw_slim *slim;
    mw_setting_changes changes;
    mw_setting_changes
        record;      /* This is the record as it stands, with this file's changes once made. */
    size_t recorded; /* How many changes it had before. */
} file_job;

static mcpw_status record_path(const char **path, mcpw_slim *slim, mcpw_error **error)
{
    return mw_own_path(path, &slim->arena, slim->ctx, MW_XDG_STATE, "changes.json", error);
}

mcpw_status mw_changes_read(mw_setting_changes *out, mcpw_slim *slim, mcpw_error **error)
{
    const char *path = NULL;
    const mw_node *root = NULL;
    int64_t version = 0;
    *out = (mw_setting_changes){0};
    MW_TRY(record_path(&path, slim, error));
    if (mw_file_kind_of(path) == MW_FILE_MISSING)
        return MCPW_OK;
    MW_TRY(mw_json_load(&root, &slim->arena, path, slim->ctx->max_file_bytes, error));
    if (!mw_integer(mw_get(root, "version"), &version) || version != RECORD_VERSION)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s is not of version %d",
                       mw_slim_short_path(slim, path), RECORD_VERSION);
    mw_each_child(item, mw_get(root, "changes")) {
        mw_setting_change change = {0};
        const mw_field *wrong = mw_record_read(&change, &slim->arena, fields, item);
        MW_TRY(mw_arena_status(&slim->arena, error));
        if (wrong || mw_strv_count(change.amendment.keys) == 0)
            return mw_fail(error, MCPW_ERR_SYNTAX, "%s has a change with a wrong \"%s\"",
                           mw_slim_short_path(slim, path), wrong ? wrong->key : "keys");
        mw_push(&slim->arena, out, change);
    }
    return mw_arena_status(&slim->arena, error);
}

static mcpw_status write_record(mcpw_slim *slim, const mw_setting_changes *record,
                                mcpw_error **error)
{
    const char *path = NULL;
    MW_TRY(mw_arena_status(&slim->arena, error));
    if (slim->phase != MW_PHASE_APPLY)
        return MCPW_OK;
    MW_TRY(record_path(&path, slim, error));
    if (record->count == 0)
        return mw_file_remove(path, error);
    json_t *list = json_array();
    mw_each(change, record)
        mw_value_append(&list, mw_record_value(fields, change));
    json_t *root = json_pack("{si}", "version", RECORD_VERSION);
    mw_value_set(&root, "changes", list);
    mw_auto(mw_buf) text = {0};
    mw_value_write(&text, root);
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(path, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}

/* Returns the changes to the file of `first`, or none if an earlier change has that file. */
static mw_setting_changes to_same_file(mcpw_slim *slim, const mw_setting_changes *all,
                                       const mw_setting_change *first, mw_map *seen)
{
    mw_setting_changes found = {0};
    if (mw_map_get(seen, mw_cstr(first->file)))
        return found;
    mw_map_put(&slim->arena, seen, mw_cstr(first->file), first);
    mw_each(change, all)
        if (mw_equal(change->file, first->file))
            mw_push(&slim->arena, &found, *change);
    return found;
}

static mw_amended document_of(const mw_revision *revision)
{
    const mw_config_file *file = revision->config->files.items[0];
    return (mw_amended){&revision->slim->arena, file->source.text, file->toml};
}

static void replace_text(mw_revision *revision, mw_str text)
{
    mw_str before = document_of(revision).text;
    if (!mw_str_equal(before, text))
        mw_push(&revision->arena, &revision->edits, (mw_edit){before, text.ptr});
}

static mcpw_status amend_all(file_job *job, mw_amended *document, bool made_file,
                             mcpw_error **error)
{
    mcpw_slim *slim = job->slim;
    job->record.count = job->recorded;
    mw_each(planned, &job->changes) {
        mw_setting_change change = *planned;
        mw_str before = document->text;
        change.made_file = made_file;
        if (!mw_amend(document, &change.amendment))
            return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                           "%s is laid out so that \"%s\" has no place",
                           mw_slim_short_path(slim, change.file),
                           change.amendment.keys[mw_strv_count(change.amendment.keys) - 1]);
        if (!mw_str_equal(before, document->text))
            mw_push(&slim->arena, &job->record, change);
    }
    return write_record(slim, &job->record, error);
}

static mcpw_status amend_file(mw_revision *revision, mcpw_error **error)
{
    file_job *job = (file_job *)revision->target->data;
    mw_amended document = document_of(revision);
    /* A switch must not be all that is left of an entry that was removed after the plan. */
    mw_each(change, &job->changes)
        if (mw_equal(change->file, change->entry_file) &&
            !mw_strv_has(mw_strv(&revision->config->names), change->server))
            return mw_fail(error, MCPW_ERR_IO, "its file was changed meanwhile");
    MW_TRY(amend_all(job, &document, false, error));
    replace_text(revision, document.text);
    return MCPW_OK;
}

static mcpw_status make_file(file_job *job, const char *path, mcpw_error **error)
{
    mw_arena *arena = &job->slim->arena;
    mw_amended document = {arena, MW_STR(EMPTY_FILE), false};
    MW_TRY(amend_all(job, &document, true, error));
    if (job->slim->phase == MW_PHASE_APPLY) {
        MW_TRY(mw_folder_make(mw_cstr(mw_path_parent(arena, path)).ptr, error));
        MW_TRY(mw_file_write(path, document.text, MW_FILE_SHARED, error));
    }
    mw_push(arena, &job->slim->files,
            (mcpw_slim_file){path, mw_unified_diff(arena, MW_STR(""), document.text, NULL), NULL});
    return MCPW_OK;
}

mcpw_status mw_changes_make(mcpw_slim *slim, const mw_setting_changes *changes, mcpw_error **error)
{
    file_job job = {.slim = slim};
    mw_map seen = {0};
    if (changes->count > 0)
        MW_TRY(mw_changes_read(&job.record, slim, error));
    mw_each(first, changes) {
        job.changes = to_same_file(slim, changes, first, &seen);
        job.recorded = job.record.count;
        if (job.changes.count == 0)
            continue;
        mw_auto(mcpw_error) *cause = NULL;
        mw_slim_target target = {.path = first->file, .dialect = first->client, .data = &job};
        if (mw_stops_run(mw_file_kind_of(first->file) == MW_FILE_MISSING
                             ? make_file(&job, first->file, &cause)
                             : mw_slim_revise(slim, &target, amend_file, &cause)))
            return mw_fail_with(error, cause);
        if (!cause)
            continue;
        mw_each(change, &job.changes)
            mw_slim_refuse(slim, change->row,
                           slim->phase == MW_PHASE_APPLY ? MCPW_SLIM_FAILED : MCPW_SLIM_LEAVE, "%s",
                           cause->message);
        job.record.count = job.recorded;
        MW_TRY(write_record(slim, &job.record, error));
    }
    return mw_arena_status(&slim->arena, error);
}

static bool is_wanted(const char *const *wanted, const char *name)
{
    return mw_strv_count(wanted) == 0 || mw_strv_has(wanted, name);
}

static bool is_selected(mcpw_slim *slim, const mw_setting_change *change)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    mw_strings named = {0};
    mw_each(target, &slim->targets)
        if (target->named)
            mw_push(&scratch, &named, mw_path_real(&scratch, target->path));
    return is_wanted(slim->servers, change->server) &&
           is_wanted(slim->only_clients, change->client) &&
           (is_wanted(mw_strv(&named), mw_path_real(&scratch, change->file)) ||
            is_wanted(mw_strv(&named), mw_path_real(&scratch, change->entry_file)));
}

static mcpw_status unamend_file(mw_revision *revision, mcpw_error **error)
{
    file_job *job = (file_job *)revision->target->data;
    mw_amended document = document_of(revision);
    for (size_t i = job->changes.count; i > 0; i--) {
        mw_setting_change *change = &job->changes.items[i - 1];
        mw_str before = document.text;
        mw_unamend(&document, &change->amendment);
        if (!mw_str_equal(before, document.text) && change->row->base.action != MCPW_SLIM_UNWRAP)
            change->row->base.action = MCPW_SLIM_RESTORE;
    }
    replace_text(revision, document.text);
    return mw_arena_status(document.arena, error);
}

static mcpw_status restore_file(file_job *job, mcpw_error **error)
{
    const mw_setting_change *first = job->changes.items;
    mw_slim_target target = {.path = first->file, .dialect = first->client, .data = job};
    if (mw_file_kind_of(first->file) == MW_FILE_MISSING)
        return MCPW_OK;
    MW_TRY(mw_slim_revise(job->slim, &target, unamend_file, error));
    bool is_ours = first->made_file && mw_file_holds(first->file, MW_STR(EMPTY_FILE));
    return is_ours && job->slim->phase == MW_PHASE_APPLY ? mw_file_remove(first->file, error)
                                                         : MCPW_OK;
}

/* A grant is a part of its entry's unwrapping. */
static mw_slim_row *unwrapped_row(const mcpw_slim *slim, const mw_setting_change *grant)
{
    mw_each(row, &slim->rows)
        if ((*row)->base.action == MCPW_SLIM_UNWRAP && mw_equal((*row)->base.name, grant->server) &&
            mw_equal((*row)->base.client, grant->client))
            return *row;
    return NULL;
}

/* All changes for one server share a row. Returns NULL if memory runs out. */
static mw_slim_row *row_for(mcpw_slim *slim, const mw_setting_change *change, mw_map *rows)
{
    mw_str key = mw_cstr(mw_format(&slim->arena, "%s\n%s", change->file, change->server));
    mw_slim_row *row = change->is_grant ? unwrapped_row(slim, change) : NULL;
    if (row)
        return row;
    row = mw_map_get(rows, key);
    row = row ? row : mw_slim_add_row(slim, change->server, change->client, NULL, change->file);
    mw_map_put(&slim->arena, rows, key, row);
    return row;
}

/* A file that is gone keeps its record, since its disk may return. */
static bool is_settled(mcpw_slim *slim, const mw_setting_change *change, const mcpw_error *cause)
{
    mcpw_slim_server *server = &change->row->base;
    const char *path = mw_slim_short_path(slim, change->file);
    bool is_gone = !change->made_file && mw_file_kind_of(change->file) == MW_FILE_MISSING;
    if (cause)
        mw_slim_refuse(slim, change->row, MCPW_SLIM_FAILED, "%s", cause->message);
    else if (server->action == MCPW_SLIM_LEAVE)
        server->note =
            mw_format(&slim->arena,
                      is_gone ? "its setting was in %s, which is gone"
                              : "its setting in %s was changed since, and stays as it is",
                      path);
    return !cause && !is_gone;
}

mcpw_status mw_changes_undo(mcpw_slim *slim, mcpw_error **error)
{
    mw_setting_changes record;
    mw_setting_changes selected = {0};
    mw_setting_changes kept = {0};
    mw_map rows = {0};
    mw_map seen = {0};
    /* A record that cannot be read must not keep the entries from being unwrapped. */
    mw_auto(mcpw_error) *unread = NULL;
    if (mw_stops_run(mw_changes_read(&record, slim, &unread)))
        return mw_fail_with(error, unread);
    mw_slim_row *failed = unread ? mw_slim_add_row(slim, "What was changed in settings",
                                                   mw_generic_client.id, NULL, "")
                                 : NULL;
    if (failed)
        mw_slim_refuse(slim, failed, MCPW_SLIM_FAILED, "%s", unread->message);
    if (unread)
        return mw_arena_status(&slim->arena, error);
    mw_each(change, &record) {
        change->row = is_selected(slim, change) ? row_for(slim, change, &rows) : NULL;
        mw_push(&slim->arena, change->row ? &selected : &kept, *change);
    }
    mw_each(first, &selected) {
        file_job job = {.slim = slim, .changes = to_same_file(slim, &selected, first, &seen)};
        mw_auto(mcpw_error) *cause = NULL;
        if (job.changes.count > 0 && mw_stops_run(restore_file(&job, &cause)))
            return mw_fail_with(error, cause);
        mw_each(change, &job.changes)
            if (!is_settled(slim, change, cause))
                mw_push(&slim->arena, &kept, *change);
    }
    return selected.count > 0 ? write_record(slim, &kept, error) : MCPW_OK;
}
