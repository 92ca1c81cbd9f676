/* Looks through `cmd /c`, `env`, `sh -c` and `mcpw serve` to the command that they run. */
#include "clients/launch/package.h"
#include "core/os/path.h"
#include "core/shell/shell.h"

enum {
    MOST_WRAPPERS = 8
};

static mw_settings words_from(mw_settings words, size_t first)
{
    return (mw_settings){.items = words.items + first, .count = words.count - first};
}

/* Append the words of a script. Returns false unless the script is one plain command. */
static bool split_script(mw_arena *arena, mw_settings *words, mw_setting script, mw_shell shell)
{
    static const char operators[] = "&|;<>()`\n";
    for (mw_str rest = mw_trim(mw_cstr(script.text)); rest.len > 0;) {
        if (mw_is_one_of(*rest.ptr, operators))
            return false;
        if (mw_is_space(*rest.ptr)) {
            rest = mw_str_skip(rest, 1);
            continue;
        }
        mw_auto(mw_buf) word = {0};
        if (!mw_shell_take_word(&word, &rest, shell, operators))
            return false;
        script.text = mw_buf_keep(arena, &word).ptr;
        mw_push(arena, words, script);
    }
    return true;
}

static bool is_assignment(const char *word)
{
    return strchr(word, '=') && (mw_is_alpha(*word) || *word == '_');
}

/* Take the assignments off the front, and make the rest the command. */
static bool enter(mw_arena *arena, mw_invocation *self, mw_settings words)
{
    size_t first = 0;
    while (first < words.count &&
           (is_assignment(words.items[first].text) || mw_equal(words.items[first].text, "exec")))
        first++;
    if (first == words.count)
        return false;
    for (size_t i = 0; i < first; i++)
        if (is_assignment(words.items[i].text))
            mw_push(arena, &self->variables, words.items[i]);
    self->argv = words_from(words, first);
    return true;
}

static bool enter_env(mw_arena *arena, mw_invocation *self)
{
    const char *directory = self->directory;
    size_t at = 1;
    for (; at + 1 < self->argv.count && *self->argv.items[at].text == '-'; at++) {
        const char *flag = self->argv.items[at].text;
        if (mw_strv_has(MW_WORDS("-C", "--chdir"), flag) && directory)
            directory = mw_path_resolve(arena, directory, self->argv.items[++at].text);
        else if (mw_strv_has(MW_WORDS("-u", "--unset"), flag))
            at++;
        else if (!mw_strv_has(MW_WORDS("-", "--", "-i", "--ignore-environment"), flag))
            return false;
    }
    if (!enter(arena, self, words_from(self->argv, at)))
        return false;
    self->directory = directory;
    return true;
}

static bool enter_shell(mw_arena *arena, mw_invocation *self)
{
    for (size_t at = 1; at + 1 < self->argv.count && *self->argv.items[at].text == '-'; at++) {
        const char *flag = self->argv.items[at].text;
        mw_settings words = {0};
        if (flag[1] != '-' && strchr(flag, 'c'))
            return split_script(arena, &words, self->argv.items[at + 1], MW_SHELL_POSIX) &&
                   enter(arena, self, words);
    }
    return false;
}

static bool enter_cmd(mw_arena *arena, mw_invocation *self)
{
    for (size_t at = 1; at + 1 < self->argv.count && *self->argv.items[at].text == '/'; at++) {
        if (!mw_strv_has(MW_WORDS("/c", "/C", "/k", "/K"), self->argv.items[at].text))
            continue;
        mw_settings words = {0};
        if (at + 2 < self->argv.count)
            words = words_from(self->argv, at + 1);
        else if (!split_script(arena, &words, self->argv.items[at + 1], MW_SHELL_CMD))
            return false;
        mw_each(word, &words)
            if (mw_strv_has(MW_WORDS("&&", "&", "||", "|"), word->text))
                return false;
        return enter(arena, self, words);
    }
    return false;
}

static bool enter_proxy(mw_invocation *self)
{
    mw_wrapping proxy = mw_argv_wrapping(self->argv);
    if (!self->proxy.wrapped)
        self->proxy = proxy;
    if (proxy.original)
        self->argv = words_from(self->argv, proxy.original);
    return proxy.original > 0;
}

static bool enter_wrapper(mw_arena *arena, mw_invocation *self)
{
    mw_str program = mw_cstr(self->program);
    if (mw_launcher_of(program)->kind == MW_LAUNCHER_SHELL)
        return enter_shell(arena, self);
    if (mw_is_program(program, "cmd"))
        return enter_cmd(arena, self);
    if (mw_is_program(program, "env"))
        return enter_env(arena, self);
    return mw_is_program(program, "mcpw") && enter_proxy(self);
}

mw_invocation mw_unwrap(mw_arena *arena, const mw_entry *entry)
{
    mw_invocation self = {.program = "", .directory = entry->launch.directory};
    if (entry->base.remote)
        return self;
    mw_each(word, &entry->argv)
        if (!word->text)
            return self;
    self.argv = entry->argv;
    for (size_t depth = 0; self.argv.count > 0; depth++) {
        self.program = mw_str_dup(arena, mw_program_name(mw_cstr(self.argv.items[0].text))).ptr;
        if (depth == MOST_WRAPPERS || !enter_wrapper(arena, &self))
            break;
    }
    return self;
}
