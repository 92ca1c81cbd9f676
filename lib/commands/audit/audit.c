/* Runs an audit: it finds the packages, asks the registries about them, and judges the answers. */
#include "commands/audit/internal.h"

#include "core/base/error.h"

enum {
    DEFAULT_TIMEOUT_MS = 15000,
    PRIVATE_FORMS = MW_FORM_ANY & ~MW_FORM_WORKSPACE,
};

typedef struct auditor {
    const mcpw_config *config;
    mw_machine machine;
    mw_fetcher fetcher;
    mw_map sources; /* for mw_source_copy() */
    mw_list(mw_audit_subject) subjects;
} auditor;

static mw_source *own_source(auditor *self, const mw_config_file *file)
{
    return file ? mw_source_copy(self->machine.arena, &self->sources, &file->source) : NULL;
}

static void add_subject(auditor *self, const mw_entry *entry, mw_package named, bool is_alone)
{
    mw_arena *arena = self->machine.arena;
    mw_audit_subject subject = {.entry = entry, .package = named, .is_alone = is_alone};
    mw_package *package = &subject.package;
    if (package->ecosystem == MW_ECOSYSTEM_NONE)
        return;
    subject.source = own_source(self, package->setting.file);
    if (!mw_entry_is_trusted(self->config, entry) &&
        mw_has_reference(package->setting.written, PRIVATE_FORMS)) {
        package->name = mw_str_dup(arena, package->setting.written).ptr;
        package->request = "";
        subject.lookup.unknown = (mw_unknown){"the project's entry would send your variables",
                                              "agree with `mcpw trust`"};
    } else {
        subject.lookup = mw_registries_of(&self->machine, self->config, entry, package);
    }
    mw_push(arena, &self->subjects, subject);
}

/* An argument that only the client can fill in, such as a key, need not hide the package. */
static mw_entry as_far_as_known(mw_arena *arena, const mw_entry *entry)
{
    mw_entry known = *entry;
    known.argv = (mw_settings){0};
    mw_each(word, &entry->argv) {
        mw_setting copy = *word;
        copy.text = word->text ? word->text : mw_str_dup(arena, word->written).ptr;
        mw_push(arena, &known.argv, copy);
    }
    return known;
}

/* Returns whether the entry has anything to audit. */
static bool add_subjects(auditor *self, const mw_entry *entry)
{
    if (entry->base.state == MCPW_ENTRY_DISABLED || entry->base.state == MCPW_ENTRY_SHADOWED)
        return false;
    mw_arena *arena = self->machine.arena;
    size_t before = self->subjects.count;
    mw_entry known = as_far_as_known(arena, entry);
    mw_bundle bundle = mw_entry_bundle(arena, &known);
    add_subject(self, entry, bundle.main, !bundle.has_several);
    mw_each(other, &bundle.others)
        add_subject(self, entry, *other, false);
    mw_audit_subject unread = {.entry = entry, .unread = mw_unread_reason(arena, &known, &bundle)};
    if (unread.unread) {
        unread.package.setting = entry->argv.items[0];
        unread.source = own_source(self, unread.package.setting.file);
        mw_push(arena, &self->subjects, unread);
    }
    return self->subjects.count > before;
}

/* Whether to ask the next registry. After an unclear answer we stop, as the name may be private. */
static bool is_unsettled(const mw_audit_subject *subject)
{
    const mw_registry_query *query = subject->query;
    if (subject->lookup.unknown.reason || subject->asked == subject->lookup.registries.count)
        return false;
    if (!query || query->is_absent)
        return true;
    /* uv stays with the first index that has the name; pip takes a release from any. */
    return !query->unknown.reason && mw_equal(subject->package.manager, "pip") &&
           !mw_catalog_pick(&query->catalog, subject->package.request);
}

static mcpw_status ask_registries(auditor *self, mcpw_error **error)
{
    mw_auto(mcpw_loop) *loop = NULL;
    MW_TRY(mcpw_loop_new(&loop, self->config->ctx, error));
    for (bool is_asking = true; is_asking;) {
        is_asking = false;
        mw_each(subject, &self->subjects) {
            if (!is_unsettled(subject))
                continue;
            const mw_registry *registry = &subject->lookup.registries.items[subject->asked++];
            subject->pending = mw_ask_registry(&self->fetcher, &subject->package, registry);
            subject->if_absent = registry->if_absent;
            is_asking = true;
        }
        MW_TRY(mw_fetch_all(&self->fetcher, loop, error));
        mw_each(subject, &self->subjects)
            if (subject->pending && (!subject->query || !subject->pending->is_absent))
                subject->query = subject->pending;
    }
    return mw_check_cancelled(self->config->ctx, error);
}

/* If one registry was named for both ecosystems, it may serve only one and lack all the rest. */
static void flag_shared_registry(auditor *self)
{
    bool serves[MW_ECOSYSTEM_PYTHON + 1] = {0};
    if (!self->machine.options.registry || self->machine.options.python_index)
        return;
    mw_each(subject, &self->subjects)
        if (subject->query && !subject->query->is_absent && !subject->query->unknown.reason)
            serves[subject->package.ecosystem] = true;
    mw_each(subject, &self->subjects)
        if (!serves[subject->package.ecosystem] &&
            (serves[MW_ECOSYSTEM_NPM] || serves[MW_ECOSYSTEM_PYTHON]))
            subject->if_absent = (mw_unknown){"it seems to serve another ecosystem",
                                              "name both: --registry URL --python-index URL"};
}

static mcpw_status check_address(const char *text, mcpw_error **error)
{
    if (text && !mw_starts_with_nocase(mw_cstr(text), "http://") &&
        !mw_starts_with_nocase(mw_cstr(text), "https://"))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a registry must start with http:// or https://");
    return MCPW_OK;
}

mcpw_status mcpw_audit_run(mcpw_audit **out, const mcpw_config *config,
                           const mcpw_audit_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mw_arena) scratch = {0};
    auditor self = {.config = config, .machine = {.arena = &scratch, .ctx = config->ctx}};
    self.fetcher.machine = &self.machine;
    mcpw_audit_options *chosen = &self.machine.options;
    MW_TRY(mw_options_copy(chosen, sizeof *chosen, options, error));
    chosen->timeout_ms = chosen->timeout_ms ? chosen->timeout_ms : DEFAULT_TIMEOUT_MS;
    mw_finding_filter filter = {.rule_at = mcpw_audit_rule_at, .ignore = chosen->ignore};
    MW_TRY(mw_filter_check(&filter, error));
    MW_TRY(check_address(chosen->registry, error));
    MW_TRY(check_address(chosen->python_index, error));

    mw_auto(mcpw_audit) *audit = calloc(1, sizeof *audit);
    if (!audit)
        return mw_fail_memory(error);
    audit->entry_count = config->entries.count;
    mw_each(entry, &config->entries)
        audit->skipped_count += !add_subjects(&self, *entry);
    MW_TRY(ask_registries(&self, error));
    flag_shared_registry(&self);
    mw_judge_configs(audit, config, &filter);
    mw_each(subject, &self.subjects)
        mw_judge(audit, &scratch, &filter, subject);
    MW_TRY(mw_arena_status(&scratch, error));
    MW_TRY(mw_arena_status(&audit->arena, error));
    *out = mw_take(&audit);
    return MCPW_OK;
}

void mcpw_audit_free(mcpw_audit *audit)
{
    if (audit)
        mw_arena_cleanup(&audit->arena);
    free(audit);
}

mcpw_audit_outcome mcpw_audit_result(const mcpw_audit *audit)
{
    return audit->outcome;
}

size_t mcpw_audit_finding_count(const mcpw_audit *audit)
{
    return audit->findings.count;
}

const mcpw_finding *mcpw_audit_finding_at(const mcpw_audit *audit, size_t index)
{
    return index < audit->findings.count ? audit->findings.items[index] : NULL;
}

size_t mcpw_audit_package_count(const mcpw_audit *audit)
{
    return audit->packages.count;
}

const mcpw_package_health *mcpw_audit_package_at(const mcpw_audit *audit, size_t index)
{
    return index < audit->packages.count ? &audit->packages.items[index] : NULL;
}
