/* Replaces the references in an entry's values, as its client does. */
#include "clients/config/internal.h"
#include "core/os/path.h"

/* This is more than any system passes to a process in one string. */
enum {
    LONGEST_VALUE = 1 << 20
};

static const char *editor_variable(const mw_expansion *self, mw_str name)
{
    const mcpw_context *ctx = self->config->ctx;
    mw_arena *arena = &self->config->arena;
    if (mw_str_is(name, "userHome"))
        return mw_path_native(arena, ctx->home);
    if (mw_str_is(name, "workspaceFolderBasename"))
        return mw_path_name(self->entry->workspace);
    if (mw_str_is(name, "pathSeparator") || mw_str_is(name, "/"))
        return ctx->platform == MCPW_PLATFORM_WINDOWS ? "\\" : "/";
    return mw_path_native(arena, self->entry->workspace);
}

static mw_str variable(mw_expansion *self, const mw_reference *reference, mw_setting from)
{
    const char *value = mw_client_variable(self, reference->name, from);
    if (!value && !mw_settings_env_of(self->entry, reference->name))
        mw_map_put(&self->config->arena, &self->entry->unset, reference->name, from.node);
    bool counts = value && (*value || !self->entry->dialect->default_if_empty);
    mw_str result = counts ? mw_cstr(value) : reference->fallback;
    if (!result.ptr)
        return value ? MW_STR("") : result;
    mw_secrets_learn_value(&self->config->arena, &self->secrets, reference->name, result);
    return result;
}

mw_str mw_include_file(mw_expansion *expansion, const char *path, mw_setting from)
{
    const mw_include *known = mw_map_get(&expansion->includes, mw_cstr(path));
    if (known)
        return known->contents;
    const char *project = expansion->entry->file->project;
    if (project && mw_path_is_on_share(path) && !mw_path_within(path, project)) {
        mw_entry_stop(
            expansion->config, expansion->entry, MCPW_ENTRY_INVALID,
            "copy that file into the project",
            "a project's entry needs a file on a network share, which mcpw does not visit");
        return (mw_str){0};
    }
    mw_push(&expansion->config->arena, &expansion->entry->includes,
            (mw_include){.path = path, .from = from});
    return (mw_str){0};
}

/* A path is relative to the config that names it, and may hold variables but no other file. */
static mw_str file_contents(mw_expansion *self, mw_str path, mw_setting from)
{
    mw_arena *arena = &self->config->arena;
    const mcpw_context *ctx = self->config->ctx;
    mw_auto(mw_buf) name = {0};
    if (mw_path_starts_at_home(path) && ctx->home) {
        mw_buf_puts(&name, ctx->home);
        path = mw_str_skip(path, 1);
    }
    for (mw_reference inner; mw_next_reference(&path, MW_FORM_PLAIN_ENV, &inner);) {
        mw_buf_add(&name, inner.before);
        mw_buf_puts(&name, mw_cstr(mw_env_lookup(ctx->environment, inner.name)).ptr);
    }
    mw_buf_add(&name, path);
    const char *folder = mw_path_parent(arena, from.file->source.path);
    const char *full =
        mw_path_resolve(arena, folder ? folder : ctx->directory, mw_buf_keep(arena, &name).ptr);
    mw_str contents = mw_include_file(self, full, from);
    if (!contents.ptr)
        return contents;
    mw_secrets_add(arena, &self->secrets, mw_trim(contents));
    return mw_trim(contents);
}

static mw_str plugin_value(mw_expansion *self, const mw_plugin *plugin,
                           const mw_reference *reference)
{
    mw_entry *entry = self->entry;
    mw_str value = mw_plugin_value(&self->config->arena, plugin, reference, &self->secrets);
    if (value.ptr || entry->base.state != MCPW_ENTRY_READY)
        return value;
    entry->is_withheld = true;
    mw_entry_stop(self->config, entry, MCPW_ENTRY_INVALID, NULL,
                  "mcpw cannot start it, because only %s has the value of %.*s",
                  entry->dialect->client->title, MW_STR_ARG(reference->whole));
    return value;
}

/* `ptr` is NULL where the reference has no value. */
static mw_str value_of(mw_expansion *self, const mw_reference *reference, mw_setting from)
{
    const char *workspace = self->entry->workspace;
    switch (reference->form) {
    case MW_FORM_EDITOR:
        return mw_cstr(editor_variable(self, reference->name));
    case MW_FORM_FILE:
    case MW_FORM_PLAIN_FILE:
        return file_contents(self, reference->name, from);
    case MW_FORM_WORKSPACE:
        /* ${workspaceFolder:NAME} picks among the open folders, and we know only the entry's. */
        if (!mw_find(reference->whole, MW_STR(":")) ||
            mw_str_is(reference->name, mw_path_name(workspace)))
            return mw_cstr(mw_path_native(&self->config->arena, workspace));
        break;
    case MW_FORM_INPUT:
    case MW_FORM_SETTING:
        break;
    default:
        return variable(self, reference, from);
    }
    mw_entry_stop(self->config, self->entry, MCPW_ENTRY_INVALID,
                  "take the value from a variable instead: ${env:NAME}",
                  "only the editor can supply %.*s", MW_STR_ARG(reference->whole));
    return (mw_str){0};
}

void mw_expand(mw_expansion *expansion, mw_role role, mw_setting *setting)
{
    const mw_node *node = setting->node;
    if (!node || node->kind == MW_NULL || node->kind == MW_ARRAY || node->kind == MW_OBJECT)
        return;
    const mw_dialect *dialect = expansion->entry->dialect;
    const char *home = expansion->config->ctx->home;
    mw_auto(mw_buf) out = {0};
    mw_str rest = setting->written;
    if (dialect->tilde & (1U << role) && mw_path_starts_at_home(rest) && home) {
        mw_buf_puts(&out, mw_path_native(&expansion->config->arena, home));
        rest = mw_str_skip(rest, 1);
    }
    unsigned never_empty =
        MW_FORM_FILE | MW_FORM_PLAIN_FILE | MW_FORM_WORKSPACE | MW_FORM_INPUT | MW_FORM_SETTING;
    const mw_plugin *plugin = setting->file ? setting->file->plugin : NULL;
    unsigned own_forms = mw_dialect_forms(dialect, role);
    unsigned forms = own_forms | (plugin ? MW_FORM_BRACED | MW_FORM_EDITOR | MW_FORM_OPTION : 0);
    for (mw_reference reference;
         out.len <= LONGEST_VALUE && mw_next_reference(&rest, forms, &reference);) {
        mw_buf_add(&out, reference.before);
        mw_str value = reference.whole;
        if (mw_plugin_supplies(expansion->config->ctx, plugin, &reference))
            value = plugin_value(expansion, plugin, &reference);
        else if (reference.form & own_forms)
            value = value_of(expansion, &reference, *setting);
        if (!value.ptr)
            expansion->unresolved = reference;
        if (value.ptr)
            mw_buf_add(&out, value);
        else if (!(dialect->emptied & (1U << role)) || reference.form & never_empty)
            mw_buf_add(&out, reference.whole);
    }
    mw_buf_add(&out, rest);
    if (out.len > LONGEST_VALUE)
        mw_entry_stop(expansion->config, expansion->entry, MCPW_ENTRY_INVALID, NULL,
                      "a value is longer than 1 MiB");
    setting->text = mw_buf_keep(&expansion->config->arena, &out).ptr;
}

mw_str mw_entry_expand(mcpw_config *config, mw_entry *entry, mw_role role, mw_setting *setting)
{
    mw_expansion expansion = {.config = config, .entry = entry};
    mw_expand(&expansion, role, setting);
    return expansion.unresolved.name;
}
