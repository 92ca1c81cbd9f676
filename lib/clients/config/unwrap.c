/* Looking through `cmd /c`, `env`, `sh -c` and `mcpw serve` to the command that they run. */
#include "clients/launch/package.h"
#include "core/os/path.h"

enum {
    MOST_WRAPPERS = 8
};

static const char *program_name(mw_arena *arena, const char *command)
{
    static const char *const extensions[] = {".cmd", ".exe", ".bat", ".ps1"};
    mw_str name = mw_cstr(command);
    for (const char *at = command; *at; at++)
        if (mw_is_one_of(*at, "/\\"))
            name = mw_cstr(at + 1);
    for (size_t i = 0; i < MW_COUNT(extensions); i++) {
        size_t stem = name.len - MW_MIN(name.len, strlen(extensions[i]));
        if (mw_starts_with_nocase(mw_str_skip(name, stem), extensions[i]))
            return mw_str_dup(arena, (mw_str){name.ptr, stem}).ptr;
    }
    return name.ptr;
}

static mw_settings words_from(mw_settings words, size_t first)
{
    return (mw_settings){.items = words.items + first, .count = words.count - first};
}

/* Append the words of a script. False unless it is one plain command. */
static bool split_script(mw_arena *arena, mw_settings *words, mw_setting script, bool posix)
{
    mw_auto(mw_buf) text = {0};
    mw_str line = mw_trim(mw_cstr(script.text));
    char quote = 0;
    bool in_word = false;
    for (size_t i = 0; i <= line.len; i++) {
        char c = (char)(i < line.len ? line.ptr[i] : ' ');
        if (!quote && mw_is_one_of(c, "&|;<>()`\n"))
            return false;
        if (!quote && mw_is_space(c)) {
            if (in_word) {
                script.text = mw_buf_keep(arena, &text).ptr;
                mw_push(arena, words, script);
                mw_buf_resize(&text, 0);
            }
            in_word = false;
            continue;
        }
        in_word = true;
        if (posix && c == '\\' && quote != '\'' && i + 1 < line.len)
            mw_buf_putc(&text, line.ptr[++i]);
        else if (quote ? c == quote : mw_is_one_of(c, posix ? "\"'" : "\""))
            quote = (char)(quote ? 0 : c);
        else
            mw_buf_putc(&text, c);
    }
    return !quote;
}

static bool is_assignment(const char *word)
{
    const char *equals = strchr(word, '=');
    return equals && (mw_is_alpha(*word) || *word == '_');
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
            return split_script(arena, &words, self->argv.items[at + 1], true) &&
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
        else if (!split_script(arena, &words, self->argv.items[at + 1], false))
            return false;
        mw_each(word, &words)
            if (mw_strv_has(MW_WORDS("&&", "&", "||", "|"), word->text))
                return false;
        return enter(arena, self, words);
    }
    return false;
}

static bool enter_proxy(MW_UNUSED mw_arena *arena, mw_invocation *self)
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
    static const struct {
        const char *program;
        bool (*enter)(mw_arena *arena, mw_invocation *self);
    } wrappers[] = {
        {"cmd", enter_cmd},   {"env", enter_env},    {"sh", enter_shell},   {"bash", enter_shell},
        {"zsh", enter_shell}, {"dash", enter_shell}, {"mcpw", enter_proxy},
    };
    for (size_t i = 0; i < MW_COUNT(wrappers); i++)
        if (mw_str_equal_nocase(mw_cstr(self->program), mw_cstr(wrappers[i].program)))
            return wrappers[i].enter(arena, self);
    return false;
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
        self.program = program_name(arena, self.argv.items[0].text);
        if (depth == MOST_WRAPPERS || !enter_wrapper(arena, &self))
            break;
    }
    return self;
}
