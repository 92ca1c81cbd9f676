/*
 * Decides whether the user agrees to what a project wants to run.
 *
 * Discovery reads files that came with a repository. If such a file holds an entry, is merged into
 * it or is pulled in by it, the entry gets no endpoint until the user agrees to its exact text.
 */
#include "clients/config/internal.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/stringify.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* The home folder is the user's own, also when it is the working folder or lies inside it. */
static bool belongs_to(const char *path, const char *folder, const char *home)
{
    if (!mw_path_below(path, folder) || mw_equal(folder, "/"))
        return false;
    return !home || !mw_path_within(home, folder) || !mw_path_below(path, home);
}

/* Returns the project folder that holds an include, directly or through links; or NULL. */
static const char *project_of(mcpw_config *config, const mw_entry *entry, const char *path)
{
    mw_arena *arena = &config->arena;
    const char *home = config->ctx->home;
    const char *const folders[] = {entry->workspace, config->root};
    for (size_t i = 0; i < MW_COUNT(folders); i++)
        if (belongs_to(path, folders[i], home) ||
            belongs_to(mw_path_real(arena, path), mw_path_real(arena, folders[i]),
                       home ? mw_path_real(arena, home) : NULL))
            return folders[i];
    return NULL;
}

/* The project's file that affects an entry. `path` is NULL if there is none. */
typedef struct origin {
    const char *folder;
    const char *path;
} origin;

static origin origin_of(mcpw_config *config, const mw_entry *entry)
{
    if (!config->discovered)
        return (origin){0};
    const mw_entry *layer = entry;
    while (!layer->file->project && layer->extends)
        layer = layer->extends;
    if (layer->file->project)
        return (origin){layer->file->project, layer->file->source.path};
    /* The user may have installed a plugin that runs from the project's folder. */
    const char *holder =
        layer->file->plugin ? project_of(config, entry, layer->file->source.path) : NULL;
    if (holder)
        return (origin){holder, layer->file->source.path};
    mw_each(include, &entry->includes) {
        const char *folder = project_of(config, entry, include->path);
        if (folder)
            return (origin){folder, include->path};
    }
    return (origin){0};
}

bool mw_needs_trust(mcpw_config *config, const mw_entry *entry)
{
    return origin_of(config, entry).path != NULL;
}

/*
 * A file is known by its place in the project, and not by where a link leads. Otherwise a project
 * could link to a trusted project's file, and have the relative commands in it run here.
 */
static mw_consent consent_for(mcpw_config *config, const mw_entry *entry, origin from)
{
    mw_arena *arena = &config->arena;
    const char *folder = mw_path_real(arena, from.folder);
    const char *below = mw_path_below(from.path, from.folder);
    mw_auto(mw_buf) text = MW_CHILD_OF(&config->arena);
    mw_buf_printf(&text, "%zu:%s", strlen(folder), folder);
    mw_stringify(&text, entry->node);
    for (const mw_entry *layer = entry->extends; layer; layer = layer->extends)
        mw_stringify(&text, layer->node);
    return (mw_consent){
        .folder = mw_utf8_clean(arena, mw_cstr(folder)).ptr,
        .file = mw_utf8_clean(arena, mw_cstr(below ? below : from.path)).ptr,
        .client = entry->base.client,
        .server = entry->base.name,
        .entry = mw_strdup(arena, mw_sha256(mw_buf_str(&text)).hex),
    };
}

/* The bytes that are digested are the ones that the launch will use. */
static const char *includes_digest(mcpw_config *config, mw_entry *entry)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(&config->arena);
    mw_read_includes(config, entry);
    mw_each(include, &entry->includes)
        if (project_of(config, entry, include->path))
            mw_buf_puts(&text, mw_sha256(include->contents).hex);
    return mw_strdup(&config->arena, mw_sha256(mw_buf_str(&text)).hex);
}

static void warn(mcpw_config *config, const char *consequence, const mcpw_error *error)
{
    config->arena.failed |= error->status == MCPW_ERR_MEMORY;
    mw_issue issue = {
        .rule = MW_RULE_TRUST_STORE, .severity = MCPW_SEVERITY_WARNING, .hint = error->hint};
    mw_report(&config->arena, &config->findings, &issue, "%s: %s", consequence, error->message);
}

static const mw_consent *earlier_consent(mcpw_config *config, mw_trust *trust,
                                         const mw_consent *consent)
{
    mw_auto(mcpw_error) *error = NULL;
    if (!trust->loaded &&
        mw_consents_read(&trust->stored, &config->arena, config->ctx, &error) != MCPW_OK)
        warn(config, "earlier consent cannot be used", error);
    trust->loaded = true;
    return mw_consents_find(&trust->stored, &config->arena, consent);
}

static void mark_untrusted(mcpw_config *config, mw_entry *entry, origin from, bool changed)
{
    const char *relation = mw_equal(from.path, entry->file->source.path) && !entry->extends
                               ? "comes from"
                               : "is altered by";
    const char *source = entry->file->plugin
                             ? mw_format(&config->arena, "plugin %s", entry->base.plugin)
                             : mw_short_path(config, from.path);
    mw_entry_stop(config, entry, MCPW_ENTRY_UNTRUSTED,
                  "run mcpw in a terminal to be asked, or agree with `mcpw trust`",
                  "it %s the project's %s, and %s", relation, source,
                  changed ? "has changed since you agreed to it" : "you have not agreed to it");
    mw_each(include, &entry->includes)
        include->contents = (mw_str){0};
}

static bool asks_and_agrees(mcpw_config *config, mw_entry *entry)
{
    const mcpw_config_options *options = &config->options;
    if (!options->consent || mw_check_cancelled(config->ctx, NULL) != MCPW_OK)
        return false;
    const char *summary = entry->base.summary;
    entry->base.summary = mw_summarize(config, entry, true);
    bool agreed = !config->arena.failed && options->consent(options->consent_data, &entry->base);
    entry->base.summary = summary;
    return agreed;
}

void mw_trust_decide(mcpw_config *config, mw_trust *trust, mw_entry *entry)
{
    if (config->options.trust_project)
        return;
    origin from = origin_of(config, entry);
    if (!from.path || config->arena.failed)
        return;
    mw_consent consent = consent_for(config, entry, from);
    const mw_consent *earlier = earlier_consent(config, trust, &consent);
    if (earlier && mw_equal(earlier->entry, consent.entry) &&
        mw_equal(earlier->includes, includes_digest(config, entry)))
        return;

    mark_untrusted(config, entry, from, earlier != NULL);
    if (entry->base.state != MCPW_ENTRY_UNTRUSTED || !asks_and_agrees(config, entry))
        return;
    entry->base.state = MCPW_ENTRY_READY;
    entry->base.reason = NULL;
    entry->base.hint = NULL;
    consent.includes = includes_digest(config, entry);
    mw_push(&config->arena, &trust->given, consent);
}

static mcpw_status save(mcpw_config *config, const mw_trust *trust, mcpw_error **error)
{
    /* Read the store again, since another process may have changed it in the meantime. */
    mw_consents store;
    mw_auto(mcpw_error) *cause = NULL;
    mcpw_status status = mw_consents_read(&store, &config->arena, config->ctx, &cause);
    if (status != MCPW_OK && status != MCPW_ERR_SYNTAX)
        return mw_fail_with(error, cause);
    mw_each(consent, &trust->given)
        mw_consents_put(&store, &config->arena, consent);
    MW_TRY(mw_arena_status(&config->arena, error));
    return mw_consents_write(&store, error);
}

void mw_trust_save(mcpw_config *config, const mw_trust *trust)
{
    mw_auto(mcpw_error) *error = NULL;
    if (trust->given.count > 0 && save(config, trust, &error) != MCPW_OK)
        warn(config, "your consent holds for this run only", error);
}
