/* Reads enough of a shell script to tell a command that is run from one that is only mentioned. */
#include "commands/usage/shell.h"

#include "clients/launch/launchers.h"
#include "clients/launch/serve.h"
#include "core/shell/shell.h"

enum {
    DEEPEST_SCRIPT = 4
};

typedef struct shell {
    mw_arena *arena;
    mw_words *targets;
    unsigned depth; /* How deep this script is nested in other scripts. */
} shell;

static void read_script(shell outer, mw_str script);

/* Keywords, assignments, and launchers with their options may stand before the program. */
static bool is_preamble(mw_str word)
{
    return word.len == 0 || word.ptr[0] == '-' || mw_is_digit(word.ptr[0]) ||
           memchr(word.ptr, '=', word.len) || mw_launcher_of(word)->kind == MW_LAUNCHER_PREFIX ||
           mw_is_listed(mw_program_name(word),
                        "! { {} if then elif else while until do uv uvx pipx run");
}

static void read_call(shell self, const mw_str *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (mw_is_listed(words[i], "--help -h"))
            return;
    /* The target is the first operand. */
    size_t at = 0;
    while (at < count && mw_starts_with(words[at], "-"))
        at += mw_option_awaits_value(words[at]) ? 2 : 1;
    if (at < count && memchr(words[at].ptr, '.', words[at].len))
        mw_push(self.arena, self.targets, words[at]);
}

static void read_command(shell self, const mw_words *argv)
{
    size_t at = 0;
    while (at < argv->count && is_preamble(argv->items[at]))
        at++;
    if (at + 2 >= argv->count)
        return;
    const mw_str *words = argv->items + at;
    if (mw_is_program(words[0], "mcpw") && mw_str_is(words[1], "call"))
        read_call(self, words + 2, argv->count - at - 2);
    else if (mw_launcher_of(words[0])->kind == MW_LAUNCHER_SHELL && mw_starts_with(words[1], "-") &&
             mw_ends_with(words[1], "c"))
        read_script(self, words[2]);
}

/* Take text up to `closing` off `rest`, and `closing` with it. */
static mw_str take_until(mw_str *rest, char closing, bool has_escapes)
{
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != closing)
        len += has_escapes && rest->ptr[len] == '\\' ? 2 : 1;
    mw_str inside = {rest->ptr, MW_MIN(len, rest->len)};
    *rest = mw_str_skip(*rest, len + 1);
    return inside;
}

/* Appends the characters that the inside of a JavaScript string stands for. */
static void add_unescaped(mw_buf *out, mw_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        bool escaped = text.ptr[i] == '\\' && i + 1 < text.len;
        char c = text.ptr[i += escaped];
        if (!escaped || c != '\n')
            mw_buf_putc(out, (char)(escaped && c == 'n' ? '\n' : c));
    }
}

/* Double quotes do not keep $(...) from running. */
static void read_substitutions(shell self, mw_str quoted)
{
    for (const char *start; (start = mw_find(quoted, MW_STR("$(")));) {
        quoted = mw_str_between(start + 2, quoted.ptr + quoted.len);
        read_script(self, take_until(&quoted, ')', true));
    }
}

static mw_str take_word(shell self, mw_str *rest)
{
    mw_auto(mw_buf) word = {0};
    for (mw_shell_piece piece; mw_shell_take_piece(&word, rest, MW_SHELL_POSIX, ";&|()`<", &piece);)
        if (piece.quote == '"')
            read_substitutions(self, piece.text);
    return mw_buf_keep(self.arena, &word);
}

static void skip_here_document(mw_str *rest, mw_str *delimiter)
{
    while (delimiter->len > 0 && rest->len > 0)
        if (mw_str_equal(mw_trim(take_until(rest, '\n', false)), *delimiter))
            break;
    delimiter->len = 0;
}

static void read_script(shell outer, mw_str script)
{
    shell self = {outer.arena, outer.targets, outer.depth + 1};
    mw_words argv = {0};
    mw_str delimiter = {0};
    while (script.len > 0 && self.depth <= DEEPEST_SCRIPT) {
        char c = script.ptr[0];
        if (mw_is_one_of(c, "\n;&|()`#")) {
            read_command(self, &argv);
            argv.count = 0;
            script = mw_str_skip(script, 1);
            if (c == '#')
                take_until(&script, '\n', false);
            if (c == '#' || c == '\n')
                skip_here_document(&script, &delimiter);
        } else if (mw_starts_with(script, "<<<")) {
            script = mw_str_skip(script, 3);
        } else if (mw_starts_with(script, "<<")) {
            script = mw_str_skip(script, 2);
            while (script.len > 0 && mw_is_one_of(script.ptr[0], "- "))
                script = mw_str_skip(script, 1);
            delimiter = take_word(self, &script);
        } else if (mw_is_space(c) || c == '<') {
            script = mw_str_skip(script, 1);
        } else {
            mw_str word = take_word(self, &script);
            if (word.len > 0)
                mw_push(self.arena, &argv, word);
        }
    }
    read_command(self, &argv);
}

void mw_targets_of_words(mw_arena *arena, mw_words *targets, const mw_words *argv)
{
    read_command((shell){arena, targets, 0}, argv);
}

void mw_targets_of_script(mw_arena *arena, mw_words *targets, mw_str script)
{
    read_script((shell){arena, targets, 0}, script);
}

void mw_targets_of_javascript(mw_arena *arena, mw_words *targets, mw_str code)
{
    while (code.len > 0) {
        char c = code.ptr[0];
        bool is_comment = mw_starts_with(code, "//");
        code = mw_str_skip(code, 1);
        if (is_comment)
            take_until(&code, '\n', false);
        if (!mw_is_one_of(c, "\"'`"))
            continue;
        mw_auto(mw_buf) literal = {0};
        add_unescaped(&literal, take_until(&code, c, true));
        mw_str script = mw_buf_keep(arena, &literal);
        /* The lines of a patch are not run. */
        if (!mw_starts_with(mw_trim(script), "*** Begin Patch"))
            mw_targets_of_script(arena, targets, script);
    }
}
