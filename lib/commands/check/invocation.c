/* Collects the strings of an entry, and works out which are its program, script and folders. */
#include "commands/check/internal.h"
#include "core/shell/shell.h"

/* These words may stand between a launcher and its script. */
static const char *const verbs[] = {"run",     "python",  "python3", "node", "tsx",
                                    "ts-node", "fastmcp", "mcp",     NULL};
static const char *const switches[] = {"-y",      "--yes",    "-u", "-q",
                                       "--quiet", "--frozen", "--", NULL};
/* The value of these flags may look like the script. */
static const char *const preloads[] = {"-r", "--require", "--import", "--loader", "--with", NULL};
static const char *const script_patterns[] = {"*.js",  "*.mjs", "*.cjs", "*.ts",  "*.mts",
                                              "*.py",  "*.rb",  "*.pl",  "*.php", "*.sh",
                                              "*.jar", "*.dll", NULL};

bool mw_runs_launcher(const mw_checker *self)
{
    return self->run.launcher->script != NULL;
}

const char *mw_run_word(const mw_checker *self, size_t index)
{
    return index < self->run.count ? self->run.words[index]->setting.text : "";
}

static mw_entry_value *add_value(mw_checker *self, mw_setting setting, mw_role role, mw_use use)
{
    mw_entry_value *value =
        mw_is(setting.node, MW_STRING) ? mw_new(self->arena, mw_entry_value) : NULL;
    if (!value)
        return NULL;
    if (!setting.text)
        setting.text = mw_str_dup(self->arena, setting.written).ptr;
    *value = (mw_entry_value){.setting = setting, .role = role, .name = MW_STR(""), .use = use};
    if (role == MW_ROLE_ENV || role == MW_ROLE_HEADERS)
        value->name = setting.node->key;
    mw_push(self->arena, &self->values, value);
    return value;
}

/* Marks the words that a shell reads. Returns whether it may load a profile that changes PATH. */
static bool mark_shell_words(const mw_entry_values *argv)
{
    bool all = false;
    bool posix = false;
    bool profile = false;
    mw_each(item, argv) {
        const char *text = (*item)->setting.text;
        mw_launcher_kind kind = mw_launcher_of(mw_cstr(text))->kind;
        bool is_flag = posix && text[0] == '-';
        (*item)->for_shell |= all;
        profile |= is_flag && !mw_equal(text, "-c");
        if (is_flag && text[1] != '-' && strchr(text, 'c') &&
            item + 1 < argv->items + argv->count) {
            item[1]->for_shell = true;
            break;
        }
        profile |= mw_is_program(mw_cstr(text), "zsh");
        posix = is_flag || kind == MW_LAUNCHER_SHELL;
        all |= item == argv->items && kind == MW_LAUNCHER_OTHER_SHELL;
    }
    return profile;
}

/* Finds the inner command, which is either the end of `argv` or cut from a shell's script. */
static void find_run(mw_checker *self)
{
    const mw_invocation *inner = &self->bundle.main.invocation;
    const mw_settings *own = &self->entry->argv;
    size_t count = inner->argv.count;
    if (count == 0 || !self->argv.items || own->count != self->argv.count)
        return;
    self->run = (mw_inner_command){.count = count,
                                   .program = inner->program,
                                   .launcher = mw_launcher_of(mw_cstr(inner->program))};
    if (inner->argv.items + count == own->items + own->count) {
        self->run.words = self->argv.items + (own->count - count);
        return;
    }
    mw_entry_values words = {0};
    mw_each(word, &inner->argv) {
        mw_entry_value *value = mw_new(self->arena, mw_entry_value);
        if (!value)
            break;
        *value = (mw_entry_value){.setting = *word,
                                  .role = MW_ROLE_ARGS,
                                  .name = MW_STR(""),
                                  .for_shell = true,
                                  .in_script = true};
        value->setting.written = mw_cstr(word->text);
        mw_push(self->arena, &words, value);
    }
    self->run.words = words.items;
    self->run.count = words.items ? words.count : 0;
}

bool mw_check_sees_files(const mw_checker *self)
{
    const mw_invocation *inner = &self->bundle.main.invocation;
    mw_each(variable, &inner->variables)
        if (mw_starts_with(mw_cstr(variable->text), "PATH="))
            return false;
    for (size_t i = 0; i < self->run.count; i++)
        if (self->run.words[i]->for_shell && strpbrk(mw_run_word(self, i), "$%*"))
            return false;
    return mw_equal(inner->directory, self->entry->launch.directory);
}

static bool is_script_name(const char *word)
{
    mw_str bare = mw_trim(mw_cstr(word));
    return mw_strv_matches(script_patterns, word) && bare.ptr[0] != '@' && !strstr(word, "://") &&
           !mw_starts_with(bare, "npm:") && !mw_starts_with(bare, "jsr:");
}

/* FastMCP takes FILE.py:OBJECT. */
static void drop_object_name(mw_checker *self, mw_entry_value *value)
{
    const char *mark = strstr(value->setting.text, ".py:");
    if (mark && mw_is_variable_name(mw_cstr(mark + strlen(".py:"))))
        value->setting.text =
            mw_str_dup(self->arena, mw_str_between(value->setting.text, mark + strlen(".py"))).ptr;
}

static bool changes_folder(const mw_checker *self, const mw_script_syntax *kind)
{
    for (size_t i = 1; i < self->run.count; i++)
        for (const char *const *flag = kind->folder_flags; flag && *flag; flag++)
            if (mw_starts_with(mw_cstr(mw_run_word(self, i)), *flag))
                return true;
    return false;
}

static void find_script(mw_checker *self, const mw_script_syntax *kind)
{
    bool stays = !changes_folder(self, kind);
    const mw_entry_value *folder = NULL;
    bool wants_package = kind->takes_package;
    for (size_t i = 1; i < self->run.count; i++) {
        mw_entry_value *value = self->run.words[i];
        if (mw_equal(mw_run_word(self, i - 1), "run"))
            drop_object_name(self, value);
        const char *word = value->setting.text;
        const char *before = mw_run_word(self, i - 1);
        bool may_be_value =
            i > 1 && *before == '-' && !strchr(before, '=') && !mw_strv_has(switches, before);
        bool is_code = value->for_shell && !self->run.words[0]->for_shell;
        if (is_code || mw_strv_has(kind->code_flags, word) ||
            mw_starts_with(mw_cstr(word), "--directory="))
            return;
        if (*word == '-' || mw_strv_has(preloads, before))
            continue;
        if (mw_strv_has(kind->folder_flags, before)) {
            value->use = MW_USE_FOLDER;
            folder = value;
        } else if (mw_strv_has(kind->file_flags, before)) {
            value->use = stays ? MW_USE_PATH : MW_USE_OTHER;
        } else if ((is_script_name(word) && !wants_package) ||
                   (kind->takes_script && !may_be_value)) {
            value->use = MW_USE_FILE;
            value->base = folder;
            return;
        } else if (mw_strv_has(verbs, mw_str_dup(self->arena, mw_until(mw_cstr(word), "@")).ptr)) {
            wants_package = false;
        } else if (!may_be_value) {
            return;
        }
    }
}

static void read_command(mw_checker *self)
{
    const mw_entry_value *previous = NULL;
    mw_each(word, &self->entry->argv) {
        bool first = word == self->entry->argv.items;
        mw_entry_value *value = add_value(self, *word, first ? MW_ROLE_COMMAND : MW_ROLE_ARGS,
                                          first ? MW_USE_PROGRAM : MW_USE_OTHER);
        if (!value && first)
            return;
        if (value && previous && *previous->setting.text == '-' && *value->setting.text != '-' &&
            !strchr(previous->setting.text, '=') && !mw_equal(previous->setting.text, "--"))
            value->name = previous->setting.written;
        if (value)
            mw_push(self->arena, &self->argv, value);
        previous = value;
    }
    size_t skipped = MW_MIN(mw_entry_wrapping(self->entry).original, self->argv.count);
    bool has_profile = self->argv.count > 0 &&
                       mark_shell_words(&(mw_entry_values){.items = self->argv.items + skipped,
                                                           .count = self->argv.count - skipped});
    find_run(self);
    mw_check_read_served(self);
    if (self->run.count == 0 || (has_profile && self->run.words[0]->for_shell) ||
        !mw_check_sees_files(self))
        return;
    self->run.words[0]->use = MW_USE_PROGRAM;
    if (mw_runs_launcher(self))
        find_script(self, self->run.launcher->script);
    for (size_t i = 0; i < self->run.count; i++)
        if (self->run.words[i]->in_script && self->run.words[i]->use != MW_USE_OTHER)
            mw_push(self->arena, &self->values, self->run.words[i]);
}

void mw_check_read_entry(mw_checker *self)
{
    const mw_entry *entry = self->entry;
    self->values = (mw_entry_values){0};
    self->argv = (mw_entry_values){0};
    self->names = (mw_map){0};
    self->bundle = mw_entry_bundle(self->arena, entry);
    self->run = (mw_inner_command){.program = "", .launcher = mw_launcher_of(MW_STR(""))};
    self->served = (mw_served){0};
    if (entry->base.remote) {
        add_value(self, entry->roles[MW_ROLE_URL], MW_ROLE_URL, MW_USE_URL);
        mw_each(header, &entry->headers)
            add_value(self, *header, MW_ROLE_HEADERS, MW_USE_OTHER);
        return;
    }
    add_value(self, entry->roles[MW_ROLE_CWD], MW_ROLE_CWD, MW_USE_FOLDER);
    read_command(self);
    mw_each(variable, &entry->env)
        add_value(self, *variable, MW_ROLE_ENV, MW_USE_OTHER);
}
