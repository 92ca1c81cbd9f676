/* Repairs configs by checking a text, making the repairs of its findings, and checking again. */
#include "commands/check/fix.h"

#include "clients/config/rewrite.h"
#include "commands/check/internal.h"
#include "core/base/error.h"
#include "core/doc/edit.h"
#include "core/doc/mend.h"
#include "core/doc/unified.h"
#include "core/findings/filter.h"
#include "core/os/file.h"

/* A round makes all repairs that do not depend on each other, so few are needed. */
enum {
    MOST_ROUNDS = 32
};

MW_DEFINE_AUTO(mcpw_fix, mcpw_fix_free)

/* The state of one file while it is being repaired. */
typedef struct file_repair {
    mcpw_fix *fix;
    const mw_map *left_out;
    const mw_config_file *file;
    const mcpw_check_options *options;
    mw_buf text;
    mw_strings rules;
    mcpw_config *parsed; /* of `text` */
} file_repair;

static void file_repair_cleanup(file_repair *self)
{
    mw_buf_cleanup(&self->text);
    mcpw_config_free(self->parsed);
}

/* Returns the set of the servers that the caller has not picked. */
static mw_map names_left_out(mw_arena *arena, const mcpw_config *config)
{
    mw_map picked = {0};
    mw_map left_out = {0};
    mw_each(entry, &config->entries)
        mw_map_put(arena, &picked, mw_cstr((*entry)->base.name), *entry);
    mw_each(name, &config->names)
        if (!mw_map_get(&picked, mw_cstr(*name)))
            mw_map_put(arena, &left_out, mw_cstr(*name), *name);
    return left_out;
}

static bool is_wanted(const file_repair *self, const mcpw_finding *finding)
{
    return !mw_filter_ignores(&(mw_finding_filter){.ignore = self->options->ignore}, finding) &&
           !(finding->server && mw_map_get(self->left_out, mw_cstr(finding->server)));
}

static void record(file_repair *self, const char *rule)
{
    if (!mw_strv_has(mw_strv(&self->rules), rule))
        mw_push(&self->fix->arena, &self->rules, rule);
}

/* The finding of a file that does not parse names only the first error that its repair mends. */
static bool take_syntax_rules(file_repair *self, mw_arena *scratch)
{
    mw_strings rules = mw_mend_syntax(scratch, mw_buf_str(&self->text), self->file->toml).rules;
    mw_each(rule, &rules) {
        if (!is_wanted(self, &(mcpw_finding){.rule = *rule}))
            return false;
        record(self, *rule);
    }
    return true;
}

static mw_edits choose_edits(file_repair *self, mw_arena *scratch)
{
    mw_edits edits = {0};
    if (!self->parsed->files.items[0]->doc.root && !take_syntax_rules(self, scratch))
        return edits;
    mw_map with_new_key = {0};
    mw_remarks remarks = mw_check_remarks(scratch, self->parsed, self->options->portable);
    mw_each(remark, &remarks) {
        const mcpw_finding *finding = remark->finding;
        if (remark->repeats || !finding->fixable || !is_wanted(self, finding))
            continue;
        if (mw_rule_has(finding->rule, MW_REPAIR_ADDS_KEY)) {
            mw_str entry = mw_address_key(scratch, remark->entry);
            if (mw_map_get(&with_new_key, entry))
                continue;
            mw_map_put(scratch, &with_new_key, entry, remark);
        }
        mw_push(scratch, &edits, mw_finding_repair(finding));
        if (self->parsed->files.items[0]->doc.root)
            record(self, finding->rule);
    }
    return edits;
}

static mcpw_status mend_once(file_repair *self, bool *changed, mcpw_error **error)
{
    mcpw_config_options options = {.size = sizeof options};
    options.dialect = self->file->dialect->client->id;
    mcpw_config_free(mw_take(&self->parsed));
    MW_TRY(mcpw_config_parse(&self->parsed, self->fix->ctx, self->file->source.path,
                             self->text.data, self->text.len, &options, error));
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&self->text);
    mw_edits edits = choose_edits(self, &scratch);
    *changed = edits.count > 0;
    if (*changed) {
        mw_buf_resize(&self->text, 0);
        mw_buf_add(&self->text,
                   mw_edits_apply(&scratch, self->parsed->files.items[0]->source.text, &edits));
    }
    return mw_buf_status(&self->text, error);
}

static mcpw_status plan_file(file_repair *self, mcpw_error **error)
{
    mw_arena *arena = &self->fix->arena;
    const mw_source *source = &self->file->source;
    mw_buf_add(&self->text, source->text);
    MW_TRY(mw_buf_status(&self->text, error));
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++)
        MW_TRY(mend_once(self, &changed, error));
    const mw_config_file *mended = self->parsed->files.items[0];
    if (changed || self->rules.count == 0 || !mended->doc.root)
        return MCPW_OK;
    mw_file_fix file = {.before = mw_str_dup(arena, source->text),
                        .after = mw_buf_keep(arena, &self->text)};
    file.base = (mcpw_file_fix){
        .path = mw_strdup(arena, source->path),
        .rules = mw_strv(&self->rules),
        .diff = mw_unified_diff(arena, file.before, file.after, &mended->source.secrets),
    };
    mw_push(arena, &self->fix->files, file);
    return MCPW_OK;
}

/* Other settings files are left alone, since a repair would put their rules in force. */
static bool is_ours(const mw_config_file *file)
{
    return !file->source.is_kept &&
           (file->named || !file->site || file->site->kind == MW_SITE_SERVERS);
}

mcpw_status mcpw_fix_plan(mcpw_fix **out, const mcpw_config *config,
                          const mcpw_check_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_check_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    mw_auto(mcpw_fix) *fix = calloc(1, sizeof *fix);
    if (!fix)
        return mw_fail_memory(error);
    fix->ctx = config->ctx;
    /* A misspelt rule in `ignore` must stop the fix before anything is repaired. */
    MW_TRY(mw_filter_check(
        &(mw_finding_filter){.rule_at = mcpw_check_rule_at, .ignore = chosen.ignore}, error));
    const mw_map left_out = names_left_out(&fix->arena, config);
    /* A file that several clients read is repaired once, for the client whose own file it is. */
    mw_strings seen = {0};
    mw_each(file, &config->files) {
        const mw_source *source = &(*file)->source;
        const char *real = mw_path_real(&fix->arena, source->path);
        if (source->text.len == 0 || !is_ours(*file) || mw_strv_has(mw_strv(&seen), real) ||
            mw_file_kind_of(real) != MW_FILE_REGULAR)
            continue;
        mw_push(&fix->arena, &seen, real);
        mw_auto(file_repair) self = {
            .fix = fix, .left_out = &left_out, .file = *file, .options = &chosen};
        MW_TRY(plan_file(&self, error));
    }
    MW_TRY(mw_arena_status(&fix->arena, error));
    *out = mw_take(&fix);
    return MCPW_OK;
}

mcpw_status mcpw_fix_apply(mcpw_fix *fix, mcpw_error **error)
{
    mw_each(file, &fix->files)
        if (!file->base.backup)
            MW_TRY(mw_config_rewrite(&file->base.backup, &fix->arena, fix->ctx, file->base.path,
                                     file->before, file->after, error));
    return MCPW_OK;
}

void mcpw_fix_free(mcpw_fix *fix)
{
    if (fix)
        mw_arena_cleanup(&fix->arena);
    free(fix);
}

size_t mcpw_fix_count(const mcpw_fix *fix)
{
    return fix->files.count;
}

const mcpw_file_fix *mcpw_fix_at(const mcpw_fix *fix, size_t index)
{
    return index < fix->files.count ? &fix->files.items[index].base : NULL;
}
