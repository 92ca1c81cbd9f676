/* Gives the values of the variables and options that a client supplies to a plugin's files. */
#include "clients/config/internal.h"
#include "core/os/path.h"

void mw_plugin_set(mw_arena *arena, mw_plugin *plugin, const char *name, const char *value,
                   bool exported)
{
    if (!value)
        return;
    const char *pair = mw_format(arena, "%s=%s", name, value);
    mw_push(arena, &plugin->variables, pair);
    if (exported)
        mw_push(arena, &plugin->exported, pair);
}

void mw_plugin_set_path(mw_arena *arena, mw_plugin *plugin, const char *name, const char *path,
                        bool exported)
{
    mw_plugin_set(arena, plugin, name, mw_path_native(arena, path), exported);
}

static const char *variable_of(const mw_plugin *plugin, const mw_reference *reference)
{
    return reference->form & (MW_FORM_BRACED | MW_FORM_EDITOR | MW_FORM_BARE)
               ? mw_env_lookup(mw_strv(&plugin->variables), reference->name)
               : NULL;
}

bool mw_plugin_supplies(const mcpw_context *ctx, const mw_plugin *plugin,
                        const mw_reference *reference)
{
    if (!plugin)
        return false;
    if (reference->form == MW_FORM_OPTION)
        return plugin->format->options_key != NULL;
    return variable_of(plugin, reference) ||
           (mw_strv_has_str(mw_strv(&plugin->withheld), reference->name) &&
            !reference->fallback.ptr && !mw_env_lookup(ctx->environment, reference->name));
}

static const mw_node *declaration_of(const mw_plugin *plugin, mw_str key)
{
    return mw_get_str(mw_get(plugin->manifest, plugin->format->options_key), key);
}

static const mw_node *option_of(const mw_plugin *plugin, mw_str key)
{
    const mw_node *chosen = mw_get_str(plugin->options, key);
    return chosen ? chosen : mw_get(declaration_of(plugin, key), "default");
}

static bool is_sensitive(const mw_plugin *plugin, mw_str key)
{
    return mw_is_true(mw_get(declaration_of(plugin, key), "sensitive"));
}

static bool is_encrypted(const mw_plugin *plugin, const mw_node *value)
{
    const char *mark = plugin->format->encrypted;
    mw_each_child(item, value)
        if (is_encrypted(plugin, item))
            return true;
    return mark && mw_starts_with(mw_string_bytes(value), mark);
}

/* A default may hold variables, such as ${HOME}. */
static void add_expanded(mw_buf *out, const mw_plugin *plugin, mw_str text)
{
    for (mw_reference found; mw_next_reference(&text, MW_FORM_BRACED | MW_FORM_EDITOR, &found);) {
        const char *value = variable_of(plugin, &found);
        mw_buf_add(out, found.before);
        mw_buf_add(out, value ? mw_cstr(value) : found.whole);
    }
    mw_buf_add(out, text);
}

static mw_str option_value(mw_arena *arena, const mw_plugin *plugin, mw_str key)
{
    const mw_node *declared = declaration_of(plugin, key);
    const mw_node *value = option_of(plugin, key);
    /* An author's file has no user yet, so any value may still come. */
    bool is_missing =
        !value && (!declared || plugin->is_named || mw_is_true(mw_get(declared, "required")));
    bool is_hidden = plugin->format->hides_secrets && is_sensitive(plugin, key) &&
                     !mw_get_str(plugin->options, key);
    if (is_missing || is_hidden || is_encrypted(plugin, value))
        return (mw_str){0};
    mw_auto(mw_buf) text = {0};
    if (value && value->text.ptr && value->kind != MW_NULL)
        add_expanded(&text, plugin, value->text);
    mw_each_child(item, value) {
        mw_buf_puts(&text, item == value->first ? "" : ",");
        add_expanded(&text, plugin, mw_string_bytes(item));
    }
    return mw_buf_keep(arena, &text);
}

mw_str mw_plugin_value(mw_arena *arena, const mw_plugin *plugin, const mw_reference *reference,
                       mw_secrets *secrets)
{
    if (reference->form != MW_FORM_OPTION) {
        const char *value = variable_of(plugin, reference);
        return value ? mw_cstr(value) : (mw_str){0};
    }
    mw_str value = option_value(arena, plugin, reference->name);
    if (value.len > 0 && is_sensitive(plugin, reference->name))
        mw_secrets_add(arena, secrets, value);
    else if (value.len > 0)
        mw_secrets_learn_value(arena, secrets, reference->name, value);
    return value;
}

/* Returns the list of values that a whole argument stands for, or NULL. */
static const mw_node *list_for(const mw_setting *word)
{
    const mw_plugin *plugin = word->file->plugin;
    mw_str rest = word->written;
    mw_reference found;
    if (!plugin || !plugin->format->options_key ||
        !mw_next_reference(&rest, MW_FORM_OPTION, &found) || found.whole.len != word->written.len)
        return NULL;
    const mw_node *value = option_of(plugin, found.name);
    /* The values become a part of the entry's summary, so no secret may be among them. */
    bool is_plain = !is_sensitive(plugin, found.name) && !is_encrypted(plugin, value);
    return is_plain && mw_is(value, MW_ARRAY) ? value : NULL;
}

void mw_plugin_spread_arguments(mw_arena *arena, mw_entry *entry)
{
    mw_settings argv = {0};
    mw_each(word, &entry->argv) {
        const mw_node *list = word == entry->argv.items ? NULL : list_for(word);
        if (!list)
            mw_push(arena, &argv, *word);
        mw_each_child(item, list)
            mw_push(arena, &argv,
                    (mw_setting){word->node, word->file, mw_string_bytes(item), NULL});
    }
    entry->argv = argv;
}
