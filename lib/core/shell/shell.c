/* Reads and writes the words of a command line. */
#include "core/shell/shell.h"

#include "core/base/unicode.h"

/* No POSIX shell gives these a meaning, wherever they stand in a word. */
#define PLAIN_SYMBOLS "-_./:@%+,"
#define PLAIN_ON_WINDOWS "-_./:+"

/* A backslash before a line end joins the two lines. */
static void add_unescaped(mw_buf *word, mw_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        bool is_escaped = text.ptr[i] == '\\' && i + 1 < text.len;
        i += is_escaped;
        if (!is_escaped || text.ptr[i] != '\n')
            mw_buf_putc(word, text.ptr[i]);
    }
}

bool mw_shell_take_piece(mw_buf *word, mw_str *rest, mw_shell shell, const char *operators,
                         mw_shell_piece *piece)
{
    if (rest->len == 0 || mw_is_space(*rest->ptr) || mw_is_one_of(*rest->ptr, operators))
        return false;
    char first = *rest->ptr;
    bool is_quoted = first == '"' || (first == '\'' && shell == MW_SHELL_POSIX);
    bool has_escapes = shell == MW_SHELL_POSIX && first != '\'';
    mw_str text = mw_str_skip(*rest, is_quoted);
    size_t len = 0;
    while (len < text.len && (is_quoted ? text.ptr[len] != first : len == 0))
        len += has_escapes && text.ptr[len] == '\\' ? 2 : 1;
    *piece = (mw_shell_piece){.text = {text.ptr, MW_MIN(len, text.len)},
                              .quote = (char)(is_quoted ? first : '\0'),
                              .is_unclosed = is_quoted && len >= text.len};
    *rest = mw_str_skip(text, len + is_quoted);
    if (has_escapes)
        add_unescaped(word, piece->text);
    else
        mw_buf_add(word, piece->text);
    return true;
}

bool mw_shell_take_word(mw_buf *word, mw_str *rest, mw_shell shell, const char *operators)
{
    for (mw_shell_piece piece; mw_shell_take_piece(word, rest, shell, operators, &piece);)
        if (piece.is_unclosed)
            return false;
    return true;
}

void mw_shell_add_quoted(mw_buf *out, mw_str word)
{
    mw_buf_putc(out, '\'');
    for (size_t i = 0; i < word.len; i++)
        mw_buf_add(out, word.ptr[i] == '\'' ? MW_STR("'\\''") : (mw_str){word.ptr + i, 1});
    mw_buf_putc(out, '\'');
}

/* Whether the start of `rest` would mean something between double quotes to a shell of Windows. */
static bool is_active_in_quotes(mw_str rest)
{
    /* PowerShell takes curly quotes for plain ones. */
    if (mw_prefix_length(rest, MW_WORDS("\"", "$", "`", "!", "“", "”", "„")) > 0)
        return true;
    /* No variable's name starts with a digit, so %20 in a URL can stay. */
    if (*rest.ptr == '%')
        return rest.len > 1 && !mw_is_digit(rest.ptr[1]);
    return mw_str_is(rest, "\\") || (uint8_t)*rest.ptr < ' ';
}

static void add_quoted_for_windows(mw_buf *out, mw_str word)
{
    mw_buf_putc(out, '"');
    for (mw_str rest = word; rest.len > 0;) {
        mw_str from = rest;
        (void)mw_utf8_next(&rest);
        mw_buf_add(out,
                   is_active_in_quotes(from) ? MW_STR("?") : mw_str_between(from.ptr, rest.ptr));
    }
    mw_buf_putc(out, '"');
}

void mw_shell_add_word(mw_buf *out, mw_str word, mw_shell shell)
{
    const char *symbols = shell == MW_SHELL_POSIX ? PLAIN_SYMBOLS : PLAIN_ON_WINDOWS;
    if (word.len > 0 && mw_span(word, mw_is_alnum, symbols).len == word.len)
        mw_buf_add(out, word);
    else if (shell == MW_SHELL_POSIX)
        mw_shell_add_quoted(out, word);
    else
        add_quoted_for_windows(out, word);
}

mw_str mw_program_name(mw_str command)
{
    mw_str name = command;
    for (size_t i = 0; i < command.len; i++)
        if (mw_is_one_of(command.ptr[i], "/\\"))
            name = mw_str_skip(command, i + 1);
    for (const char *const *end = MW_WORDS(".cmd", ".exe", ".bat", ".ps1"); *end; end++) {
        size_t stem = name.len - MW_MIN(name.len, strlen(*end));
        if (mw_starts_with_nocase(mw_str_skip(name, stem), *end))
            return (mw_str){name.ptr, stem};
    }
    return name;
}

bool mw_is_program(mw_str command, const char *name)
{
    return mw_str_equal_nocase(mw_program_name(command), mw_cstr(name));
}
