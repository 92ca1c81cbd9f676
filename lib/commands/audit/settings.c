/* Decides how far an entry and its project may choose the registry, and reads their settings. */
#include "commands/audit/settings_internal.h"

#include "core/base/base64.h"
#include "core/base/encoding.h"
#include "core/base/unicode.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    LARGEST_FILE = 1 << 20
};

const char *mw_view_variable(const mw_settings_view *view, const char *name)
{
    size_t len = strlen(name);
    for (size_t i = view->variables.count; i-- > 0;) {
        const char *pair = view->variables.items[i];
        if (mw_starts_with_nocase(mw_cstr(pair), name) && pair[len] == '=' && pair[len + 1])
            return pair + len + 1;
    }
    return NULL;
}

const char *mw_view_flag(const mw_settings_view *view, const char *name)
{
    const char *value = NULL;
    mw_each(flag, &view->package.flags)
        if (mw_equal(flag->name, name) && *flag->value)
            value = flag->value;
    return value;
}

mw_network mw_view_network(const mw_settings_view *view)
{
    mw_strings strongest_first = {0};
    for (size_t i = view->variables.count; i-- > 0;)
        mw_push(view->arena, &strongest_first, view->variables.items[i]);
    return mw_network_of(view->machine->ctx, mw_strv(&strongest_first));
}

const char *mw_view_home_path(const mw_settings_view *view, const char *name)
{
    const char *home = view->machine->ctx->home;
    return home ? mw_path_resolve(view->arena, home, name) : NULL;
}

const char *mw_view_config_path(const mw_settings_view *view, const char *name)
{
    const char *folder = mw_view_variable(view, "XDG_CONFIG_HOME");
    if (!folder || !mw_path_is_absolute(folder))
        folder = mw_view_home_path(view, ".config");
    return folder ? mw_path_resolve(view->arena, folder, name) : NULL;
}

const char *mw_view_windows_path(const mw_settings_view *view, const char *variable,
                                 const char *name)
{
    const char *folder = mw_view_variable(view, variable);
    bool counts = folder && view->machine->ctx->platform == MCPW_PLATFORM_WINDOWS;
    return counts ? mw_path_resolve(view->arena, folder, name) : NULL;
}

mw_strings mw_view_system_paths(const mw_settings_view *view, const char *name)
{
    const char *named = mw_view_variable(view, "XDG_CONFIG_DIRS");
    const char *root = named ? "" : view->machine->ctx->system_root;
    mw_strings paths = {0};
    for (mw_str rest = mw_cstr(named ? named : "/etc/xdg"), folder; mw_split(&rest, ':', &folder);)
        if (folder.len > 0)
            mw_push(view->arena, &paths,
                    mw_format(view->arena, "%s%.*s/%s", root, MW_STR_ARG(folder), name));
    return paths;
}

/* npm and pip end a line at CR too. A CRLF then leaves an empty line, which does no harm. */
static mw_str with_line_feeds(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) lines = MW_CHILD_OF(arena);
    for (mw_str line; mw_split(&text, '\r', &line);) {
        mw_buf_add(&lines, line);
        mw_buf_putc(&lines, '\n');
    }
    return mw_buf_keep(arena, &lines);
}

static mw_settings_file read_file(mw_arena *arena, const char *path)
{
    mw_auto(mcpw_error) *error = NULL;
    mw_str text = MW_STR("");
    if (mw_file_kind_of(path) != MW_FILE_REGULAR)
        return (mw_settings_file){.text = text};
    mcpw_status status = mw_file_read(&text, arena, path, LARGEST_FILE, &error);
    if (status == MCPW_OK)
        status = mw_refuse_wide(text, path, &error);
    arena->failed |= status == MCPW_ERR_MEMORY;
    if (status == MCPW_OK && strlen(text.ptr) == text.len)
        return (mw_settings_file){.text = with_line_feeds(arena, mw_skip_bom(text))};
    const char *failure =
        error ? mw_strdup(arena, error->message) : mw_format(arena, "%s is not UTF-8 text", path);
    return (mw_settings_file){.text = MW_STR(""), .failure = failure};
}

mw_settings_file *mw_view_open(const mw_settings_view *view, const char *path, mw_unknown *unknown)
{
    if (!path)
        return NULL;
    path = mw_path_resolve(view->arena, view->package.invocation.directory, path);
    mw_settings_file *file = mw_map_get(&view->machine->files, mw_cstr(path));
    if (!file && (file = mw_new(view->arena, mw_settings_file))) {
        *file = read_file(view->arena, path);
        mw_map_put(view->arena, &view->machine->files, mw_cstr(path), file);
    }
    if (file && file->failure)
        unknown->reason = file->failure;
    return file;
}

mw_str mw_view_file(const mw_settings_view *view, const char *path, mw_unknown *unknown)
{
    const mw_settings_file *file = mw_view_open(view, path, unknown);
    return file ? file->text : MW_STR("");
}

void mw_flag_unparsed(const mw_settings_view *view, const char *path, const char *const *words,
                      mw_unknown *unknown)
{
    for (mw_str text = mw_view_file(view, path, unknown); *words; words++)
        if (mw_find_nocase(text, mw_cstr(*words)))
            *unknown = (mw_unknown){
                mw_format(view->arena, "mcpw does not read the registries in %s", path),
                MW_NAME_A_REGISTRY};
}

void mw_flag_unparsed_above(const mw_settings_view *view, const char *folder, const char *name,
                            const char *const *words, mw_unknown *unknown)
{
    for (; folder && *folder; folder = mw_path_parent(view->arena, folder))
        mw_flag_unparsed(view, mw_path_resolve(view->arena, folder, name), words, unknown);
}

void mw_use_password(mw_arena *arena, mw_registry *registry, const char *user, const char *password)
{
    const char *login = mw_format(arena, "%s:%s", mw_cstr(user).ptr, mw_cstr(password).ptr);
    registry->authorization = mw_basic_authorization(arena, mw_cstr(login)).ptr;
    registry->password = password;
}

static bool comes_from_project(const mw_entry *entry)
{
    for (; entry && entry->file; entry = entry->extends)
        if (entry->file->project)
            return true;
    return false;
}

bool mw_entry_is_trusted(const mcpw_config *config, const mw_entry *entry)
{
    if (!config->discovered || entry->base.state == MCPW_ENTRY_READY)
        return true;
    return entry->base.state != MCPW_ENTRY_UNTRUSTED && !comes_from_project(entry);
}

/* A user who names a client's user file has not thereby trusted the current folder. */
static bool vouches_for_project(const mw_entry *entry)
{
    const mw_config_file *file = entry->file;
    if (file && file->named)
        return file->project || !file->site;
    return entry->base.state == MCPW_ENTRY_READY && comes_from_project(entry);
}

static bool steers_registry(mw_arena *arena, const char *pair)
{
    const char *name = mw_str_lower(arena, mw_until(mw_cstr(pair), "=")).ptr;
    return mw_strv_matches(MW_WORDS("npm_*", "pnpm_*", "yarn_*", "bun_*", "uv_*", "pip_*"), name) &&
           mw_strv_matches(MW_WORDS("*registry*", "*index*", "*userconfig*", "*config_file*"),
                           name);
}

static bool names_own_registry(mw_arena *arena, const mw_entry *entry, const mw_package *package)
{
    bool found = package->flags.count > 0;
    for (const char *const *key = entry->base.env_keys; key && *key; key++)
        found |= steers_registry(arena, *key);
    mw_each(variable, &package->invocation.variables)
        found |= steers_registry(arena, variable->text);
    return found;
}

static void add_variables(mw_settings_view *view, const char *const *pairs)
{
    for (; pairs && *pairs; pairs++)
        mw_push(view->arena, &view->variables, *pairs);
}

mw_settings_view mw_plain_view(mw_machine *machine, const mw_package *package)
{
    mw_settings_view view = {.machine = machine, .arena = machine->arena, .package = *package};
    if (!package->invocation.directory)
        view.package.invocation.directory = machine->ctx->directory;
    add_variables(&view, machine->ctx->environment);
    return view;
}

mw_registry_list mw_registries_of(mw_machine *machine, const mcpw_config *config,
                                  const mw_entry *entry, const mw_package *package)
{
    const mcpw_audit_options *options = &machine->options;
    bool is_python = package->ecosystem == MW_ECOSYSTEM_PYTHON;
    mw_settings_view view = mw_plain_view(machine, package);
    view.trusts_project = options->trust_project || vouches_for_project(entry);
    if (mw_entry_is_trusted(config, entry)) {
        add_variables(&view, entry->launch.environment);
        mw_each(variable, &package->invocation.variables)
            mw_push(view.arena, &view.variables, variable->text);
    } else if (names_own_registry(view.arena, entry, package) && !options->registry &&
               !(is_python && options->python_index)) {
        return (mw_registry_list){
            .unknown = {"the project picks its registry, and you have not agreed to it",
                        "agree with `mcpw trust`, or " MW_NAME_A_REGISTRY}};
    } else {
        view.package.flags.count = 0;
        view.package.invocation.directory = machine->ctx->directory;
    }
    if (!is_python)
        return mw_npm_registries(&view);
    mw_registry_list indexes = mw_python_registries(&view);
    mw_network network = mw_view_network(&view);
    mw_each(registry, &indexes.registries)
        registry->network = network;
    return indexes;
}
