/* Builds a server's environment from its client's variables, its env file and its entry. */
#include "clients/config/internal.h"
#include "core/base/unicode.h"
#include "core/os/file.h"
#include "core/os/path.h"

static const char baseline[] = "HOME LOGNAME PATH SHELL TERM USER";
static const char locale[] = "LANG LC_ALL TMPDIR TZ __CF_USER_TEXT_ENCODING";
/* The SDK's list, and the three that Node adds to the environment of every child. */
static const char windows_baseline[] =
    "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE "
    "SYSTEMROOT TEMP USERNAME USERPROFILE LOGONSERVER USERDOMAIN WINDIR";
/* What Codex passes on Windows in place of the locale. */
static const char windows_folders[] =
    "COMSPEC PATHEXT POWERSHELL PROGRAMDATA PROGRAMFILES(X86) PROGRAMW6432 PWSH SHELL TMP TMPDIR";
/* MW_INHERIT_PUBLIC withholds names with these words, as Gemini CLI does. */
static const char *const private_words[] = {
    "TOKEN",      "SECRET", "PASSWORD", "PASSWD", "KEY", "AUTH",
    "CREDENTIAL", "CREDS",  "PRIVATE",  "CERT",   NULL,
};

static mw_str name_of(const char *pair)
{
    return (mw_str){pair, strcspn(pair, "=")};
}

static bool is_inherited(mw_inherit inherit, const char *pair, bool windows)
{
    mw_str name = name_of(pair);
    mw_str value = mw_str_skip(mw_cstr(pair), name.len + 1);
    if (inherit == MW_INHERIT_ALL)
        return true;
    if (windows ? mw_is_listed_nocase(name, windows_baseline) : mw_is_listed(name, baseline))
        return !mw_starts_with(value, "()");
    if (inherit != MW_INHERIT_PUBLIC)
        return inherit == MW_INHERIT_LOCALE &&
               (windows ? mw_is_listed_nocase(name, windows_folders) : mw_is_listed(name, locale));
    for (const char *const *word = private_words; *word; word++)
        if (mw_find_nocase(name, mw_cstr(*word)))
            return false;
    return !mw_shape_is_secret(value);
}

enum {
    KEEP_UNSET = 1 << 0,  /* Without this, a pair that has no value is dropped. */
    IGNORE_CASE = 1 << 1, /* On Windows an entry's PATH replaces the inherited Path. */
};

static mw_str key_of(mw_arena *scratch, const char *pair, unsigned flags)
{
    return flags & IGNORE_CASE ? mw_str_lower(scratch, name_of(pair)) : name_of(pair);
}

/* Keep the last pair of each name. */
static mw_strings last_of_each(mw_arena *arena, mw_strings pairs, unsigned flags)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_map last = {0};
    mw_each(pair, &pairs)
        mw_map_put(&scratch, &last, key_of(&scratch, *pair, flags), (const void *)pair);
    mw_strings kept = {0};
    mw_each(pair, &pairs)
        if (mw_map_get(&last, key_of(&scratch, *pair, flags)) == (void *)pair &&
            (flags & KEEP_UNSET || strchr(*pair, '=')))
            mw_push(arena, &kept, *pair);
    return kept;
}

/* Take a value in quotes, which may span lines, off `rest`. */
static bool take_quoted(mw_buf *out, mw_str *rest)
{
    char quote = rest->ptr[0];
    const char *end = memchr(rest->ptr + 1, quote, rest->len - 1);
    if (!end)
        return false;
    for (const char *at = rest->ptr + 1; at < end; at++) {
        bool newline = quote == '"' && at[0] == '\\' && at[1] == 'n';
        if (*at != '\r')
            mw_buf_putc(out, (char)(newline ? '\n' : *at));
        at += newline;
    }
    *rest = mw_str_between(end + 1, rest->ptr + rest->len);
    return true;
}

/* A CR ends a line too, or the first value would get all the others. */
static mw_str take_line(mw_str *rest)
{
    mw_str line = mw_until(*rest, "\r\n");
    *rest = mw_str_skip(*rest, line.len + 1);
    return line;
}

/* Read the common .env format: NAME=value, with `export`, quotes and # comments. */
static void add_env_file(mw_arena *arena, mw_strings *pairs, mw_str text)
{
    const char *end = text.ptr + text.len;
    for (mw_str rest = mw_skip_bom(text); rest.len > 0;) {
        mw_str name;
        mw_str value = mw_trim(take_line(&rest));
        if (mw_starts_with(value, "export "))
            value = mw_str_skip(value, strlen("export "));
        if (mw_starts_with(value, "#") || !mw_split(&value, '=', &name) || !value.ptr)
            continue;
        mw_auto(mw_buf) pair = {0};
        mw_buf_printf(&pair, "%.*s=", MW_STR_ARG(mw_trim(name)));
        value = mw_trim(value);
        mw_str onward = mw_str_between(value.ptr, end);
        if (value.len > 0 && mw_is_one_of(value.ptr[0], "\"'`") && take_quoted(&pair, &onward)) {
            rest = onward;
            (void)take_line(&rest);
        } else {
            const char *comment = mw_find(value, MW_STR(" #"));
            mw_buf_add(&pair, comment ? mw_trim(mw_str_between(value.ptr, comment)) : value);
        }
        mw_push(arena, pairs, mw_buf_keep(arena, &pair).ptr);
    }
}

mw_strings mw_env_file_pairs(mw_arena *arena, mw_str text)
{
    mw_strings pairs = {0};
    add_env_file(arena, &pairs, text);
    return last_of_each(arena, pairs, 0);
}

static const char *nearest_env_file(mcpw_config *config, const mw_entry *entry)
{
    mw_arena *arena = &config->arena;
    const char *const *names = entry->dialect->env_files;
    const char *path = NULL;
    for (const char *folder = mw_client_directory(config, entry); folder && !path && !arena->failed;
         folder = mw_path_parent(arena, folder))
        path = mw_first_path(arena, config->ctx, names, folder);
    if (!path && config->ctx->home)
        path = mw_first_path(arena, config->ctx, names, config->ctx->home);
    /* A Python environment may be a folder called .env. */
    return path && mw_file_kind_of(path) == MW_FILE_REGULAR ? path : NULL;
}

static bool is_value(const mw_node *node)
{
    return mw_is(node, MW_STRING) || mw_is(node, MW_NUMBER) || mw_is(node, MW_BOOL);
}

mw_strings mw_settings_variables(mw_arena *arena, const mw_entry *entry)
{
    mw_strings pairs = {0};
    /* A project's settings are left out, since NODE_OPTIONS could run its code in any server. */
    mw_each(settings, &entry->settings_envs)
        mw_each_child(member, settings->is_projects ? NULL : settings->env)
            if (member->key.len > 0 && is_value(member))
                mw_push(arena, &pairs,
                        mw_format(arena, "%s=%s", member->key.ptr, member->text.ptr));
    return pairs;
}

/* The user's settings replace what the client itself was started with. */
static const char *set_variable(const mcpw_config *config, const mw_entry *entry, mw_str name)
{
    const char *value = mw_env_lookup(config->ctx->environment, name);
    mw_each(settings, &entry->settings_envs) {
        const mw_node *node = settings->is_projects ? NULL : mw_get_str(settings->env, name);
        if (value && is_value(node))
            value = node->text.ptr;
    }
    return value;
}

const mw_settings_env *mw_settings_env_of(const mw_entry *entry, mw_str name)
{
    const mw_settings_env *strongest = NULL;
    mw_each(settings, &entry->settings_envs)
        if (is_value(mw_get_str(settings->env, name)))
            strongest = settings;
    return strongest;
}

const char *mw_client_variable(mw_expansion *expansion, mw_str name, mw_setting from)
{
    mcpw_config *config = expansion->config;
    const char *value = set_variable(config, expansion->entry, name);
    const mw_settings_env *settings = value ? NULL : mw_settings_env_of(expansion->entry, name);
    if (settings && mw_map_get(&expansion->includes, mw_cstr(settings->path)))
        return mw_get_str(settings->env, name)->text.ptr;
    /* The file is treated as an include, since a project's settings need the user's agreement. */
    if (settings)
        mw_push(&config->arena, &expansion->entry->includes,
                (mw_include){.path = settings->path, .from = from, .part = settings->env->raw});
    if (value || settings || !expansion->entry->dialect->env_files)
        return value;
    if (!expansion->env_file) {
        const char *path = nearest_env_file(config, expansion->entry);
        mw_str text = path ? mw_include_file(expansion, path, from) : (mw_str){0};
        mw_strings pairs = text.ptr ? mw_env_file_pairs(&config->arena, text) : (mw_strings){0};
        expansion->env_file = mw_strv(&pairs);
    }
    return mw_env_lookup(expansion->env_file, name);
}

static const char *own_pair(mw_expansion *self, const mw_setting *setting)
{
    const mcpw_context *ctx = self->config->ctx;
    const mw_dialect *dialect = self->entry->dialect;
    mw_arena *arena = &self->config->arena;
    const char *name = setting->node->key.ptr;
    const char *value = setting->text;
    if (!value)
        return name;
    const char *named =
        dialect->env_by_name ? mw_env_lookup(ctx->environment, setting->written) : NULL;
    if (named) {
        mw_secrets_learn_value(arena, &self->secrets, setting->written, mw_cstr(named));
        value = named;
    }
    const char *path = mw_getenv(ctx, "PATH");
    if (dialect->appends_path && path && mw_equal(name, "PATH"))
        return mw_format(arena, "PATH=%s%c%s", path,
                         ctx->platform == MCPW_PLATFORM_WINDOWS ? ';' : ':', value);
    return mw_format(arena, "%s=%s", name, value);
}

mw_strings mw_own_environment(mw_expansion *expansion, mw_str env_file)
{
    mw_arena *arena = &expansion->config->arena;
    mw_entry *entry = expansion->entry;
    mw_strings pairs = {0};
    const mw_plugin *plugin = mw_plugin_of(entry);
    if (plugin)
        mw_each(pair, &plugin->exported)
            mw_push(arena, &pairs, *pair);
    mw_each_child(item, entry->roles[MW_ROLE_ENV_NAMES].node) {
        const char *name = mw_string(item->kind == MW_OBJECT ? mw_get(item, "name") : item);
        const char *value = mw_env_lookup(expansion->config->ctx->environment, mw_cstr(name));
        if (name && value)
            mw_push(arena, &pairs, mw_format(arena, "%s=%s", name, value));
    }
    if (env_file.ptr)
        add_env_file(arena, &pairs, env_file);
    mw_each(setting, &entry->env) {
        mw_expand(expansion, MW_ROLE_ENV, setting);
        mw_push(arena, &pairs, own_pair(expansion, setting));
    }
    return last_of_each(arena, pairs, KEEP_UNSET);
}

const char *mw_client_directory(const mcpw_config *config, const mw_entry *entry)
{
    const char *here = config->ctx->directory;
    if (entry->file->dialect == &mw_generic_client.config)
        return here;
    if (entry->dialect->start != MW_START_WORKSPACE && mw_path_within(here, entry->workspace))
        return here;
    return mw_file_kind_of(entry->workspace) == MW_FILE_FOLDER ? entry->workspace : here;
}

const char *mw_base_folder(const mcpw_config *config, const mw_entry *entry)
{
    const mw_plugin *plugin = entry->file->plugin;
    bool has_cwd = entry->roles[MW_ROLE_CWD].node != NULL;
    if (plugin && (has_cwd ? plugin->format->cwd_inside : plugin->format->starts_inside))
        return plugin->folder;
    return mw_client_directory(config, entry);
}

const char *const *mw_child_environment(mcpw_config *config, const mw_entry *entry, mw_strings own)
{
    mw_arena *arena = &config->arena;
    const mcpw_context *ctx = config->ctx;
    const mw_dialect *dialect = entry->dialect;
    bool windows = ctx->platform == MCPW_PLATFORM_WINDOWS;
    mw_inherit inherit = dialect->inherit;
    if (dialect->baseline_switch && mw_equal(mw_getenv(ctx, dialect->baseline_switch), "1"))
        inherit = MW_INHERIT_BASELINE;

    mw_strings pairs = {0};
    mw_strings from_settings = mw_settings_variables(arena, entry);
    const char *const *sources[] = {ctx->environment, mw_strv(&from_settings)};
    for (size_t i = 0; i < MW_COUNT(sources); i++)
        for (const char *const *pair = sources[i]; *pair; pair++)
            if (is_inherited(inherit, *pair, windows))
                mw_push(arena, &pairs, *pair);
    for (const char *const *pair = dialect->extra_env; pair && *pair; pair++)
        mw_push(arena, &pairs, *pair);
    if (dialect->directory_variable)
        mw_push(arena, &pairs,
                mw_format(arena, "%s=%s", dialect->directory_variable,
                          mw_path_native(arena, mw_client_directory(config, entry))));
    mw_each(pair, &own)
        mw_push(arena, &pairs, *pair);
    pairs = last_of_each(arena, pairs, windows ? IGNORE_CASE : 0);
    return mw_strv(&pairs);
}

const char *const *mw_remote_environment(mcpw_config *config, mw_entry *entry)
{
    mw_arena *arena = &config->arena;
    mw_strings pairs = {0};
    mw_each(setting, &entry->env) {
        if (!mw_str_is(setting->node->key, "NODE_EXTRA_CA_CERTS"))
            continue;
        (void)mw_entry_expand(config, entry, MW_ROLE_ENV, setting);
        mw_push(arena, &pairs,
                mw_format(arena, "NODE_EXTRA_CA_CERTS=%s", mw_cstr(setting->text).ptr));
    }
    /* The first of a name counts. */
    mw_strings settings = mw_settings_variables(arena, entry);
    for (size_t i = settings.count; i-- > 0;)
        mw_push(arena, &pairs, settings.items[i]);
    if (pairs.count == 0)
        return NULL;
    for (const char *const *pair = config->ctx->environment; *pair; pair++)
        mw_push(arena, &pairs, *pair);
    return mw_strv(&pairs);
}
