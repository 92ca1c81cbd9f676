/* Works out which indexes uv or pipx would use. Only `uv run` reads a project's settings. */
#include "commands/audit/settings_internal.h"
#include "core/doc/toml.h"
#include "core/os/file.h"
#include "core/os/path.h"

typedef struct indexes {
    const mw_settings_view *view;
    mw_registry_list lookup; /* the extra indexes */
    mw_registry main;        /* The first setting for it wins. */
    bool has_links;          /* The launcher also looks in places that we do not read. */
    mw_unknown login;        /* why the launcher may have logins that we lack */
} indexes;

/* Reads a variable such as UV_INDEX_MY_PROXY_PASSWORD, for the index "my-proxy". */
static const char *login_variable(const mw_settings_view *view, mw_str index, const char *part)
{
    mw_auto(mw_buf) name = {0};
    mw_buf_puts(&name, "UV_INDEX_");
    for (size_t i = 0; i < index.len; i++)
        mw_buf_putc(&name, (char)(mw_is_alnum(index.ptr[i]) ? index.ptr[i] : '_'));
    mw_buf_puts(&name, part);
    return mw_view_variable(view, mw_buf_keep(view->arena, &name).ptr);
}

/* Without `name`, the text may start with NAME=, as uv allows. */
static mw_registry index_at(indexes *self, mw_str name, mw_str text)
{
    const mw_settings_view *view = self->view;
    const char *equals = mw_find(text, MW_STR("=")), *colon = mw_find(text, MW_STR(":"));
    if (name.len == 0 && equals && colon && equals < colon) {
        name = mw_str_between(text.ptr, equals);
        text = mw_str_between(equals + 1, text.ptr + text.len);
    }
    mw_registry index = {.url = mw_str_dup(view->arena, text).ptr};
    const char *user = name.len > 0 ? login_variable(view, name, "_USERNAME") : NULL;
    const char *password = name.len > 0 ? login_variable(view, name, "_PASSWORD") : NULL;
    if (user || password)
        mw_use_password(view->arena, &index, user, password);
    else
        mw_use_netrc(view, &index, &self->login);
    return index;
}

static void set_main(indexes *self, const char *url)
{
    if (!self->main.url && url && *url)
        self->main = index_at(self, MW_STR(""), mw_cstr(url));
}

static mw_str next_word(const char **at)
{
    *at += strspn(*at, " \t\r\n");
    mw_str word = {*at, strcspn(*at, " \t\r\n")};
    *at += word.len;
    return word;
}

static void add_extra(indexes *self, const char *urls)
{
    mw_arena *arena = self->view->arena;
    for (mw_str url; urls && (url = next_word(&urls)).len > 0;)
        mw_push(arena, &self->lookup.registries, index_at(self, MW_STR(""), url));
}

/* `name` is spelt as a long flag, which is also its spelling in files. */
static void apply_option(indexes *self, const char *name, const char *value)
{
    if (mw_strv_has(MW_WORDS("default-index", "index-url", "i"), name))
        set_main(self, value);
    else if (mw_strv_has(MW_WORDS("index", "extra-index-url"), name))
        add_extra(self, value);
    else if (mw_equal(name, "find-links"))
        self->has_links |= value != NULL;
    else if (mw_equal(name, "keyring-provider") && value && !mw_equal(value, "disabled"))
        self->login = (mw_unknown){"its login may be in a keyring", "put the login into ~/.netrc"};
    else if (mw_equal(name, "no-index"))
        self->lookup.unknown.reason = "the entry uses no index";
}

static void read_pip_arguments(indexes *self, const char *at)
{
    mw_arena *arena = self->view->arena;
    for (mw_str word, name; (word = next_word(&at)).len > 0;) {
        if (*word.ptr != '-' || !mw_split(&word, '=', &name))
            continue;
        const char *ahead = at;
        apply_option(self, mw_str_dup(arena, mw_str_skip(name, strspn(name.ptr, "-"))).ptr,
                     mw_str_dup(arena, word.ptr ? word : next_word(&ahead)).ptr);
    }
}

static void read_uv_file(indexes *self, const char *path)
{
    const mw_settings_view *view = self->view;
    mw_doc doc = {0};
    if (mw_toml_read(&doc, view->arena, mw_view_file(view, path, &self->lookup.unknown)) != MCPW_OK)
        self->lookup.unknown.reason = mw_format(view->arena, "%s is not valid TOML", path);
    mw_each_child(table, mw_get(doc.root, "index")) {
        mw_str url = mw_string_bytes(mw_get(table, "url"));
        mw_registry index = index_at(self, mw_string_bytes(mw_get(table, "name")), url);
        bool is_default = mw_is_true(mw_get(table, "default"));
        if (url.len > 0 && is_default && !self->main.url)
            self->main = index;
        else if (url.len > 0 && !is_default && !mw_is_true(mw_get(table, "explicit")))
            mw_push(view->arena, &self->lookup.registries, index);
    }
    mw_each_child(url, mw_get(doc.root, "extra-index-url"))
        add_extra(self, mw_string(url));
    set_main(self, mw_string(mw_get(doc.root, "index-url")));
    self->has_links |= mw_get(doc.root, "find-links") != NULL;
    apply_option(self, "keyring-provider", mw_string(mw_get(doc.root, "keyring-provider")));
}

static void flag_uv_project(indexes *self)
{
    const mw_settings_view *view = self->view;
    const char *folder = view->package.invocation.directory;
    for (const char *const *flag = MW_WORDS("directory", "project"); *flag; flag++)
        if (mw_view_flag(view, *flag))
            folder = mw_path_resolve(view->arena, folder, mw_view_flag(view, *flag));
    for (const char *const *name = MW_WORDS("pyproject.toml", "uv.toml"); *name; name++)
        mw_flag_unparsed_above(view, folder, *name,
                               MW_WORDS("index]]", "index =", "index=", "index-url", "find-links"),
                               &self->lookup.unknown);
}

/* uv reads only the first system file that exists. */
static const char *uv_system_file(const mw_settings_view *view)
{
    mw_strings paths = mw_view_system_paths(view, "uv/uv.toml");
    mw_each(path, &paths)
        if (mw_file_kind_of(*path) == MW_FILE_REGULAR)
            return *path;
    return mw_format(view->arena, "%s/etc/uv/uv.toml", view->machine->ctx->system_root);
}

static void read_uv(indexes *self)
{
    const mw_settings_view *view = self->view;
    set_main(self, mw_view_variable(view, "UV_DEFAULT_INDEX"));
    set_main(self, mw_view_variable(view, "UV_INDEX_URL"));
    add_extra(self, mw_view_variable(view, "UV_INDEX"));
    add_extra(self, mw_view_variable(view, "UV_EXTRA_INDEX_URL"));
    apply_option(self, "find-links", mw_view_variable(view, "UV_FIND_LINKS"));
    apply_option(self, "keyring-provider", mw_view_variable(view, "UV_KEYRING_PROVIDER"));
    if (mw_equal(view->package.launcher, "uv run"))
        flag_uv_project(self);
    const char *named = mw_view_flag(view, "config-file");
    named = named ? named : mw_view_variable(view, "UV_CONFIG_FILE");
    bool reads_files = !mw_view_variable(view, "UV_NO_CONFIG");
    mw_each(flag, &view->package.flags)
        reads_files &= !mw_equal(flag->name, "no-config");
    if (named) {
        read_uv_file(self, named);
    } else if (reads_files && view->machine->ctx->platform == MCPW_PLATFORM_WINDOWS) {
        read_uv_file(self, mw_view_windows_path(view, "APPDATA", "uv/uv.toml"));
        read_uv_file(self, mw_view_windows_path(view, "ProgramData", "uv/uv.toml"));
    } else if (reads_files) {
        read_uv_file(self, mw_view_config_path(view, "uv/uv.toml"));
        read_uv_file(self, uv_system_file(view));
    }
}

/* pip ignores the case of a key, dashes before it, and any kind of space after it. */
static const char *pip_key(mw_arena *arena, const char *line)
{
    return mw_str_lower(arena, mw_span(mw_cstr(line + strspn(line, "-")), mw_is_alnum, "-_")).ptr;
}

/* Returns a value in a section of pip.conf, with the indented lines that continue it, or NULL. */
static const char *pip_value(mw_arena *arena, mw_str file, const char *section, const char *wanted)
{
    mw_auto(mw_buf) value = {0};
    bool in_section = false, in_value = false;
    for (mw_str line; mw_split(&file, '\n', &line);) {
        const char *text = mw_str_dup(arena, mw_trim(line)).ptr;
        if (!*text || mw_is_one_of(*text, "#;"))
            continue;
        if (in_value && mw_is_space(*line.ptr)) {
            mw_buf_printf(&value, " %s", text);
            continue;
        }
        in_section = *text == '[' ? mw_equal(text, section) : in_section;
        const char *sign = strpbrk(text, "=:");
        in_value = in_section && sign && mw_glob_match(wanted, pip_key(arena, text));
        if (in_value)
            mw_buf_puts(&value, sign + 1);
    }
    mw_str found = mw_trim(mw_buf_keep(arena, &value));
    return found.len > 0 ? found.ptr : NULL;
}

#define MACOS_PIP_FILE "Library/Application Support/pip/pip.conf"

/* Returns pip's files, the strongest first. Some items may be NULL. */
static mw_strings pip_files(const mw_settings_view *view)
{
    const mcpw_context *ctx = view->machine->ctx;
    mw_arena *arena = view->arena;
    mw_strings paths = {0};
    mw_push(arena, &paths, mw_view_variable(view, "PIP_CONFIG_FILE"));
    if (ctx->platform == MCPW_PLATFORM_WINDOWS) {
        mw_push(arena, &paths, mw_view_windows_path(view, "APPDATA", "pip/pip.ini"));
        mw_push(arena, &paths, mw_view_home_path(view, "pip/pip.ini"));
        mw_push(arena, &paths, mw_view_windows_path(view, "ProgramData", "pip/pip.ini"));
        return paths;
    }
    mw_push(arena, &paths, mw_view_home_path(view, MACOS_PIP_FILE));
    mw_push(arena, &paths, mw_view_config_path(view, "pip/pip.conf"));
    mw_push(arena, &paths, mw_view_home_path(view, ".pip/pip.conf"));
    mw_push(arena, &paths,
            mw_format(arena, "%s/%s", ctx->system_root,
                      ctx->platform == MCPW_PLATFORM_MACOS ? MACOS_PIP_FILE : "etc/pip.conf"));
    mw_strings system = mw_view_system_paths(view, "pip/pip.conf");
    for (size_t i = system.count; i-- > 0;)
        mw_push(arena, &paths, system.items[i]);
    return paths;
}

/* In `key`, ? stands for - or _, since pip takes both. */
static const char *pip_setting(indexes *self, const char *variable, const char *key)
{
    const mw_settings_view *view = self->view;
    mw_arena *arena = view->arena;
    mw_strings paths = pip_files(view);
    const char *value = mw_view_variable(view, variable);
    for (const char *const *section = MW_WORDS("[install]", "[global]"); *section; section++)
        for (size_t i = 0; !value && i < paths.count; i++)
            value = pip_value(arena, mw_view_file(view, paths.items[i], &self->lookup.unknown),
                              *section, key);
    return value;
}

static void read_pip(indexes *self)
{
    set_main(self, pip_setting(self, "PIP_INDEX_URL", "index?url"));
    add_extra(self, pip_setting(self, "PIP_EXTRA_INDEX_URL", "extra?index?url"));
    apply_option(self, "find-links", pip_setting(self, "PIP_FIND_LINKS", "find?links"));
    apply_option(self, "keyring-provider",
                 pip_setting(self, "PIP_KEYRING_PROVIDER", "keyring?provider"));
}

static void read_settings(indexes *self)
{
    const mw_settings_view *view = self->view;
    bool is_uv = mw_equal(view->package.manager, "uv");
    mw_each(flag, &view->package.flags)
        if (mw_equal(flag->name, "pip-args"))
            read_pip_arguments(self, flag->value);
        else
            apply_option(self, flag->name, flag->value);
    if (is_uv)
        read_uv(self);
    if (is_uv && !self->main.url && !self->lookup.unknown.reason)
        set_main(self, mw_ask_tool(view->machine, MW_WORDS("uv", "tool", "run", "--help"),
                                   "--default-index <"));
    if (!is_uv || !self->main.url)
        read_pip(self);
    for (const char *const *pip = MW_WORDS("pip", "pip3"); *pip; pip++)
        if (!self->main.url && !self->lookup.unknown.reason)
            set_main(self, mw_ask_tool(view->machine, MW_WORDS(*pip, "install", "--help"),
                                       "--index-url <"));
}

/* An index may hide a private package from us. The next index must not learn its name. */
static void end_at_missing_login(indexes *self)
{
    for (size_t i = 0; self->login.reason && i < self->lookup.registries.count; i++) {
        mw_registry *index = &self->lookup.registries.items[i];
        if (!index->authorization && !strchr(index->url, '@')) {
            index->if_absent = self->login;
            self->lookup.registries.count = i + 1;
        }
    }
}

mw_registry_list mw_python_registries(const mw_settings_view *view)
{
    const mcpw_audit_options *options = &view->machine->options;
    indexes self = {.view = view};
    if (options->python_index || options->registry) {
        /* A host that serves both ecosystems keeps Python's below /simple. */
        const char *url = options->python_index ? options->python_index : options->registry;
        add_extra(&self, url);
        if (!options->python_index && !strstr(url, "simple"))
            add_extra(&self, mw_format(view->arena, "%s%ssimple", url,
                                       mw_ends_with(mw_cstr(url), "/") ? "" : "/"));
        return self.lookup;
    }
    read_settings(&self);
    if (self.main.url)
        mw_push(view->arena, &self.lookup.registries, self.main);
    if (self.lookup.registries.count == 0 && !self.lookup.unknown.reason)
        self.lookup.unknown =
            (mw_unknown){"no index is set, and neither uv nor pip named one", MW_NAME_A_REGISTRY};
    mw_each(registry, &self.lookup.registries)
        if (self.has_links || !self.main.url)
            registry->if_absent = (mw_unknown){"the launcher also looks elsewhere", NULL};
    end_at_missing_login(&self);
    return self.lookup;
}
