/* Checks the program, the script and the folders that a launch needs. */
#include "commands/check/internal.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/process.h"

static bool is_windows_path(const char *path)
{
    return (mw_is_alpha(path[0]) && path[1] == ':') || path[0] == '\\';
}

/* A caller on another system may name Windows as the platform, and then cannot see its drives. */
static bool is_out_of_sight(const mw_checker *self, const char *path)
{
    if (MW_WINDOWS_PATHS)
        return mw_path_is_on_share(path);
    return self->ctx->platform == MCPW_PLATFORM_WINDOWS &&
           (is_windows_path(path) || strchr(path, '\\'));
}

void mw_check_tilde(mw_checker *self, mw_entry_value *value)
{
    mw_str text = value->setting.written;
    bool assigned = value->role == MW_ROLE_ARGS && mw_starts_with(text, "-");
    if (assigned)
        text = mw_str_skip(text, mw_until(text, "=").len + 1);
    if (!mw_starts_with(text, "~/") && !mw_starts_with(text, "~\\"))
        return;
    /* The reference file server expands ~ itself. */
    if (value->for_shell || (!assigned && *value->setting.text != '~') ||
        (value->use == MW_USE_OTHER && value->role == MW_ROLE_ARGS &&
         mw_check_served_folders(self) > 0))
        return;
    bool known = mw_dialect_verified(self->dialect, MW_FACT_VARIABLES | MW_FACT_TILDE);
    bool certain = known && value->use != MW_USE_OTHER;
    bool windows = self->ctx->platform == MCPW_PLATFORM_WINDOWS;
    const char *home =
        mw_dialect_forms(self->dialect, value->role) & MW_FORM_EDITOR
            ? "${userHome}"
            : mw_check_spell_variable(self, value->role, mw_cstr(windows ? "USERPROFILE" : "HOME"));
    mw_str tilde = {text.ptr, 1};
    mw_check_report(
        self, certain,
        (mw_issue){.rule = MW_RULE_LITERAL_TILDE,
                   .place = mw_value_part(value, tilde),
                   .hint = home ? mw_format(self->arena, "write %s in its place", home)
                                : "write the full path",
                   .repair = mw_value_replace(self, value, tilde, certain ? home : NULL)},
        "%s expand ~, which then stays a literal tilde in the path",
        mw_check_does_not(self, known));
    value->explained = certain;
}

/* Expands a leading ~, as the client might. A path that is missing even then is surely wrong. */
static const char *with_home(const mw_checker *self, const char *path)
{
    bool at_home = mw_path_starts_at_home(mw_cstr(path)) || mw_starts_with(mw_cstr(path), "~\\");
    return at_home && self->ctx->home ? mw_format(self->arena, "%s%s", self->ctx->home, path + 1)
                                      : path;
}

/* Returns a `cwd` that the client may obey although we do not know that it does, or NULL. */
static const char *possible_cwd(const mw_checker *self)
{
    const char *cwd = mw_string(mw_get(self->entry->node, "cwd"));
    bool may_count =
        !self->entry->roles[MW_ROLE_CWD].node && !mw_dialect_verified(self->dialect, MW_FACT_KEYS);
    return cwd && may_count ? with_home(self, cwd) : NULL;
}

/* Returns the folder that a relative path starts from, or NULL if it is unknown or missing. */
static const char *directory_of(const mw_checker *self, const mw_entry_value *value)
{
    const mw_entry *entry = self->entry;
    const char *folder = mw_base_folder(self->config, entry);
    const char *steps[] = {value->role == MW_ROLE_CWD ? NULL : entry->roles[MW_ROLE_CWD].text,
                           possible_cwd(self), value->base ? value->base->setting.text : NULL};
    for (size_t i = 0; i < MW_COUNT(steps); i++) {
        if (steps[i] && mw_path_is_on_share(steps[i]))
            return NULL;
        if (steps[i])
            folder = mw_path_resolve(self->arena, folder, with_home(self, steps[i]));
    }
    bool project_is_gone =
        entry->base.project && mw_file_kind_of(entry->workspace) != MW_FILE_FOLDER;
    return mw_file_kind_of(folder) == MW_FILE_FOLDER && !project_is_gone ? folder : NULL;
}

static bool is_relative(const char *path)
{
    return !mw_path_is_absolute(path) && !is_windows_path(path) && !strstr(path, "://");
}

const char *mw_check_resolve(const mw_checker *self, const mw_entry_value *value)
{
    const char *path = with_home(self, value->setting.text);
    if (!*path || mw_has_reference(mw_cstr(path), MW_FORM_ANY) || is_out_of_sight(self, path) ||
        (is_relative(path) && self->dialect->start == MW_START_UNDEFINED))
        return NULL;
    const char *directory = is_relative(path) ? directory_of(self, value) : self->ctx->directory;
    return directory ? mw_path_resolve(self->arena, directory, path) : NULL;
}

static bool is_for_all_projects(const mw_checker *self)
{
    return self->entry->base.scope == MCPW_SCOPE_USER && self->file->site && !self->file->plugin;
}

bool mw_check_varies_by_project(const mw_checker *self, const mw_entry_value *value)
{
    return is_for_all_projects(self) &&
           (mw_has_reference(value->setting.written, MW_FORM_WORKSPACE) ||
            (value->use == MW_USE_OTHER && is_relative(with_home(self, value->setting.text))));
}

/* Returns whether it reported an error. */
static bool check_relative(mw_checker *self, const mw_entry_value *value)
{
    const mw_entry *entry = self->entry;
    bool anchored = value->base || (value->role != MW_ROLE_CWD && entry->roles[MW_ROLE_CWD].node);
    bool undefined = self->dialect->start == MW_START_UNDEFINED;
    if (anchored || !(undefined || is_for_all_projects(self)))
        return false;
    bool certain = undefined && !possible_cwd(self);
    mw_check_report(self, certain,
                    mw_value_issue(MW_RULE_RELATIVE_PATH, value, "write the absolute path"),
                    "this path is relative, but %s starts servers %s", self->dialect->client->title,
                    undefined ? "in an undefined folder" : "in whichever folder is open");
    return certain;
}

static void check_version_manager(mw_checker *self, const mw_entry_value *value, const char *name,
                                  const char *path)
{
    const char *const *managed = MW_WORDS(
        "*/.nvm/*", "*/fnm*", "*/.fnm/*", "*/.volta/*", "*/.asdf/*", "*/mise/*", "*/.pyenv/*",
        "*/.nodenv/*", "*/.rbenv/*", "*/.sdkman/*", "*conda3/*", "*/miniforge3/*");
    /* On Windows a program gets the same PATH from the desktop as from a shell. */
    if (MW_WINDOWS_PATHS || !self->dialect->desktop || !mw_path_is_bare(name) ||
        !mw_strv_matches(managed, path) || mw_get(self->entry->roles[MW_ROLE_ENV].node, "PATH"))
        return;
    for (const char *const *bin = MW_WORDS("/usr/local/bin", "/usr/bin", "/bin"); *bin; bin++)
        if (mw_file_is_executable(
                mw_format(self->arena, "%s%s/%s", self->ctx->system_root, *bin, name)))
            return;
    const char *hint = mw_format(self->arena,
                                 mw_equal(name, value->setting.text)
                                     ? "write %s, and add its folder to PATH in \"env\""
                                     : "add the folder of %s to PATH in \"env\"",
                                 path);
    mw_check_report(self, false, mw_value_issue(MW_RULE_VERSION_MANAGER, value, hint),
                    "only a version manager's PATH has %s, and %s starts without your shell's PATH",
                    name, self->dialect->client->title);
}

/* Returns the program that env looks for in the rest of a #! line, or NULL if that is unclear. */
static const char *program_for_env(mw_checker *self, mw_str rest)
{
    for (mw_str word; mw_split(&rest, ' ', &word);)
        if (word.len > 0 && !mw_str_is(word, "-S"))
            return mw_is_alpha(word.ptr[0]) && mw_until(word, "=$/\t").len == word.len
                       ? mw_str_dup(self->arena, word).ptr
                       : NULL;
    return NULL;
}

/* Whether the server's PATH holds a variable that its client may yet expand. */
static bool path_may_change(const mw_checker *self)
{
    const char *folders = mw_env_lookup(self->entry->launch.environment, MW_STR("PATH"));
    return !mw_dialect_verified(self->dialect, MW_FACT_VARIABLES) &&
           mw_has_reference(mw_cstr(folders), MW_FORM_ANY);
}

static bool own_path_has_share(const mw_checker *self)
{
    mw_each(setting, &self->entry->env)
        if (mw_str_equal_nocase(setting->node->key, MW_STR("PATH")))
            for (const char *folder = setting->text; folder; folder = strchr(folder, ';')) {
                folder += strspn(folder, ";\"");
                if (mw_path_is_on_share(folder))
                    return true;
            }
    return false;
}

/* A full path to npx is not enough, since its first line looks for node in the PATH. */
static void check_env_interpreter(mw_checker *self, const mw_entry_value *value, mw_str rest)
{
    const char *name = program_for_env(self, rest);
    if (!name || path_may_change(self))
        return;
    const mw_command command = {MW_WORDS(name), self->entry->launch.environment,
                                self->ctx->directory};
    const char *path = NULL;
    mcpw_status status = mw_command_find(&path, self->arena, &command, NULL);
    self->arena->failed |= status == MCPW_ERR_MEMORY;
    if (!path)
        mw_check_report(self, true,
                        mw_value_issue(MW_RULE_NOT_EXECUTABLE, value,
                                       "install it, or add its folder to the entry's PATH"),
                        "the script's interpreter %s is not in the server's PATH", name);
    else if (strchr(value->setting.text, '/'))
        check_version_manager(self, value, name, path);
}

/* If the interpreter is missing, the system misleadingly says that the script does not exist. */
static void check_interpreter(mw_checker *self, const mw_entry_value *value, const char *path)
{
    enum {
        LARGEST_SCRIPT = 1 << 16
    };
    mw_auto(mw_arena) scratch = MW_CHILD_OF(self->arena);
    mw_str text = {0};
    mcpw_status status = mw_file_read(&text, &scratch, path, LARGEST_SCRIPT, NULL);
    self->arena->failed |= status == MCPW_ERR_MEMORY;
    if (status != MCPW_OK || !mw_starts_with(text, "#!"))
        return;
    mw_str line = mw_until(mw_str_skip(text, 2), "\n");
    const char *interpreter = mw_str_dup(self->arena, mw_until(mw_trim(line), " \t")).ptr;
    mw_issue issue = mw_value_issue(MW_RULE_NOT_EXECUTABLE, value, NULL);
    /* env -S takes a carriage return for a space. */
    if (mw_ends_with(line, "\r") && !mw_find(line, MW_STR(" -S"))) {
        issue.hint = "save the script with LF line ends";
        mw_check_report(self, true, issue, "the script's #! line ends in CRLF");
    } else if (*interpreter == '/' && mw_file_kind_of(interpreter) == MW_FILE_MISSING) {
        issue.hint = "correct its #! line, or install the program again";
        mw_check_report(self, true, issue, "the script's interpreter %s does not exist",
                        interpreter);
    } else if (mw_equal(mw_path_name(interpreter), "env")) {
        check_env_interpreter(self, value, mw_str_skip(mw_trim(line), strlen(interpreter)));
    }
}

static void check_program(mw_checker *self, const mw_entry_value *value, const char *name,
                          const char *directory)
{
    const mw_plugin *plugin = self->file->plugin;
    if (plugin && mw_equal(name, plugin->format->own_program))
        return;
    const mw_command command = {MW_WORDS(name), self->entry->launch.environment, directory};
    mw_auto(mcpw_error) *error = NULL;
    const char *path = NULL;
    mcpw_status status =
        mw_command_find_on(&path, self->arena, &command, self->ctx->platform, &error);
    self->arena->failed |= error && error->status == MCPW_ERR_MEMORY;
    if (path) {
        check_version_manager(self, value, value->setting.text, path);
        if (self->ctx->platform != MCPW_PLATFORM_WINDOWS)
            check_interpreter(self, value, path);
        return;
    }
    mw_issue issue =
        mw_value_issue(status == MCPW_ERR_IO ? MW_RULE_NOT_EXECUTABLE : MW_RULE_COMMAND_NOT_FOUND,
                       value, error ? error->hint : "install it, or give its full path");
    if (value == self->served.program && !mw_path_is_bare(name))
        issue.hint = "mcpw has moved or is gone: point the entry at this one with `mcpw slim "
                     "--apply`, or unwrap it with `mcpw slim --undo`";
    else if (strstr(name, "://"))
        issue.hint = "a URL is no command; configure the server as a remote one";
    else if (mw_is_listed(mw_cstr(name), "cd source export ."))
        issue.hint = "only a shell has this command; give the whole line to `sh -c`";
    else if (self->ctx->platform != MCPW_PLATFORM_WINDOWS &&
             (is_windows_path(name) || mw_equal(name, "cmd")))
        issue.hint = "this command is for Windows";
    /* Show the command as it is written, since an expanded variable may hold a secret. */
    mw_check_report(self, !mw_check_varies_by_project(self, value), issue, "%s: %.*s",
                    status == MCPW_ERR_IO ? "command is not executable" : "command not found",
                    MW_STR_ARG(value->setting.written));
}

static void check_exists(mw_checker *self, const mw_entry_value *value, const char *path)
{
    static const char *const nouns[] = {[MW_USE_FILE] = "script",
                                        [MW_USE_INPUT] = "file",
                                        [MW_USE_FOLDER] = "folder",
                                        [MW_USE_PATH] = "path"};
    mw_file_kind kind = mw_file_kind_of(path);
    bool is_folder = value->use == MW_USE_FOLDER;
    bool is_script = value->use == MW_USE_FILE;
    /* Node adds a missing .js, and both Node and Python can run a folder. */
    if (is_script || value->use == MW_USE_PATH
            ? kind != MW_FILE_MISSING ||
                  (is_script &&
                   mw_file_kind_of(mw_format(self->arena, "%s.js", path)) == MW_FILE_REGULAR)
            : kind != MW_FILE_MISSING && (kind == MW_FILE_FOLDER) == is_folder)
        return;
    const char *noun = nouns[value->use];
    const char *hint = is_script ? "correct the path, or build the server" : "correct the path";
    if (value == self->served.policy) {
        noun = "policy";
        hint = "restore the file, correct the path, or unwrap the entry with `mcpw slim --undo`";
    }
    if (!MW_WINDOWS_PATHS && is_windows_path(value->setting.text))
        hint = "this path is for Windows";
    else if (!is_folder && !self->entry->roles[MW_ROLE_CWD].node && !possible_cwd(self) &&
             mw_get(self->entry->node, "cwd") && !mw_path_is_absolute(value->setting.text))
        hint = "write the absolute path; \"cwd\" does not count here";
    mw_check_report(self, !mw_check_varies_by_project(self, value),
                    mw_value_issue(MW_RULE_MISSING_PATH, value, hint), "the %s %.*s %s", noun,
                    MW_STR_ARG(value->setting.written),
                    kind == MW_FILE_MISSING ? "does not exist"
                    : is_folder             ? "is a file"
                                            : "is a folder");
}

void mw_check_path(mw_checker *self, mw_entry_value *value)
{
    const char *path = with_home(self, value->setting.text);
    if (value->use == MW_USE_OTHER || value->use == MW_USE_URL || !*path ||
        mw_has_reference(mw_cstr(path), MW_FORM_ANY))
        return;
    bool is_program = value->use == MW_USE_PROGRAM;
    bool relative = is_relative(path) && !(is_program && mw_path_is_bare(path));
    if ((relative && check_relative(self, value)) || self->portable || is_out_of_sight(self, path))
        return;
    if (is_program && mw_path_is_bare(path) && (path_may_change(self) || own_path_has_share(self)))
        return;
    const char *directory = relative ? directory_of(self, value) : self->ctx->directory;
    if (directory && is_program)
        check_program(self, value, path, directory);
    else if (directory)
        check_exists(self, value, mw_path_resolve(self->arena, directory, path));
}
