/* Changes a config that its client may be writing too, and keeps the user's consent to it. */
#include "clients/config/consents.h"
#include "clients/config/rewrite.h"
#include "commands/slim/slim.h"
#include "core/base/error.h"
#include "core/doc/unified.h"
#include "core/os/clock.h"
#include "core/os/file.h"

enum {
    MOST_ATTEMPTS = 40,
    PAUSE_MS = 10,
};

static void mw_revision_cleanup(mw_revision *self)
{
    mcpw_config_free(self->config);
    mw_arena_cleanup(&self->arena);
}

static mcpw_status parse(mcpw_config **out, const mw_revision *self, mw_str text,
                         mcpw_error **error)
{
    mcpw_config_options options = {.size = sizeof options, .dialect = self->target->dialect};
    MW_TRY(mcpw_config_parse(out, self->slim->ctx, self->target->path, text.ptr, text.len, &options,
                             error));
    const mw_config_file *file = (*out)->files.items[0];
    if (file->doc.root)
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_SYNTAX, "%s does not parse; `mcpw check` says why",
                   mw_slim_short_path(self->slim, self->target->path));
}

/* The user's consent to an entry is to its exact text, so it has to be carried over. */
typedef struct consents {
    mcpw_context *ctx; /* Its folder is the file's project. */
    mcpw_config *before;
    mw_str old_text;
    mw_str new_text;
} consents;

static void consents_cleanup(consents *self)
{
    mcpw_config_free(self->before);
    mcpw_context_free(self->ctx);
}

static bool comes_from(const mw_entry *entry, mw_str text)
{
    while (entry && !mw_str_equal(entry->file->source.text, text))
        entry = entry->extends;
    return entry != NULL;
}

static bool was_agreed_to(void *data, const mcpw_entry *entry)
{
    const consents *self = data;
    mw_each(old, &self->before->entries)
        if ((*old)->base.endpoint && mw_equal((*old)->base.name, entry->name) &&
            mw_equal((*old)->base.client, entry->client) &&
            mw_equal((*old)->file->source.path, mw_entry_of(entry)->file->source.path))
            return comes_from(*old, self->old_text) &&
                   comes_from(mw_entry_of(entry), self->new_text);
    return false;
}

static mcpw_status note_consents(consents *self, mw_revision *revision, mcpw_error **error)
{
    const mcpw_context *ctx = revision->slim->ctx;
    const char *project = revision->config->files.items[0]->project;
    mw_consents store;
    if (mw_consents_read(&store, &revision->arena, ctx, NULL) != MCPW_OK ||
        store.records.count == 0)
        return MCPW_OK;
    mcpw_context_options options = {
        .size = sizeof options,
        .environment = ctx->environment,
        .directory = project ? project : ctx->directory,
        .platform = ctx->platform,
    };
    MW_TRY(mcpw_context_new(&self->ctx, &options, error));
    return mcpw_config_load(&self->before, self->ctx, NULL, error);
}

/* If this fails, the user is asked again. */
static void renew_consents(consents *self)
{
    mw_auto(mcpw_config) *after = NULL;
    mcpw_config_options options = {
        .size = sizeof options, .consent = was_agreed_to, .consent_data = self};
    if (self->before)
        mcpw_config_load(&after, self->ctx, &options, NULL);
}

static mcpw_status attempt(mw_revision *self, mw_reviser reviser, bool *must_retry,
                           mcpw_error **error)
{
    mcpw_slim *slim = self->slim;
    const char *path = self->target->path;
    mw_str before;
    MW_TRY(mw_file_read(&before, &self->arena, path, slim->ctx->max_file_bytes, error));
    /* A client that writes in place leaves the file cut short for a moment. */
    mcpw_status status = parse(&self->config, self, before, error);
    *must_retry = status == MCPW_ERR_SYNTAX;
    MW_TRY(status);
    MW_TRY(reviser(self, error));
    if (self->edits.count == 0)
        return mw_arena_status(&self->arena, error);

    mw_source *source = &self->config->files.items[0]->source;
    mw_str after = mw_edits_apply(&self->arena, source->text, &self->edits);
    MW_TRY(mw_arena_status(&self->arena, error));
    mw_auto(mcpw_config) *revised = NULL;
    MW_TRY(parse(&revised, self, after, error));
    mcpw_slim_file file = {path, mw_unified_diff(&slim->arena, before, after, &source->secrets),
                           NULL};
    MW_TRY(mw_arena_status(&self->arena, error));
    if (slim->phase == MW_PHASE_APPLY) {
        mw_auto(consents) agreed = {.old_text = before, .new_text = after};
        MW_TRY(note_consents(&agreed, self, error));
        status =
            mw_config_rewrite(&file.backup, &slim->arena, slim->ctx, path, before, after, error);
        *must_retry = status == MCPW_ERR_IO && !mw_file_holds(path, before);
        MW_TRY(status);
        renew_consents(&agreed);
    }
    mw_push(&slim->arena, &slim->files, file);
    return MCPW_OK;
}

mcpw_status mw_slim_revise(mcpw_slim *slim, const mw_slim_target *target, mw_reviser reviser,
                           mcpw_error **error)
{
    for (int attempts = 1;; attempts++) {
        mw_auto(mw_revision) revision = {.slim = slim, .target = target};
        mw_auto(mcpw_error) *cause = NULL;
        bool must_retry = false;
        if (attempt(&revision, reviser, &must_retry, &cause) == MCPW_OK)
            return MCPW_OK;
        if (!must_retry || attempts == MOST_ATTEMPTS)
            return mw_fail_with(error, cause);
        mw_sleep_ms(PAUSE_MS);
    }
}
