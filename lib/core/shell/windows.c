/*
 * Quotes by Microsoft's "Parsing C command-line arguments", and for cmd.exe.
 *
 * cmd.exe reads an argument once in our line, and again wherever the batch file says %* or %1. A
 * caret protects a character for one reading only, while quotes last through them all. So we keep
 * every special character inside quotes, and deal with what quotes do not stop:
 *
 *   "   is doubled, because cmd.exe would take \" for the end of the quotes.
 *   %   comes from a variable, because cmd.exe does not expand the result of an expansion.
 *   !   is made ordinary by /v:off.
 *
 * Nothing protects a line end, so it is refused.
 */
#include "core/shell/windows.h"

#include "core/base/error.h"
#include "core/base/unicode.h"

enum {
    /* Both count UTF-16 units. */
    LONGEST_PROGRAM_LINE = 32766,
    LONGEST_BATCH_LINE = 8191,
};

/* /d skips the user's AutoRun commands. /s makes cmd.exe drop just the outermost quotes. */
#define SHELL_START "cmd.exe /d /e:on /v:off /s /c \""
/* These mean nothing to cmd.exe. A batch file may compare %1 with a word that has no quotes. */
#define BATCH_PLAIN_SYMBOLS "-_./:@+\\"

mw_windows_file mw_windows_file_of(const char *path)
{
    mw_str extension = mw_cstr(strrchr(path, '.'));
    if (mw_is_listed_nocase(extension, ".exe .com"))
        return MW_WINDOWS_PROGRAM;
    return mw_is_listed_nocase(extension, ".cmd .bat") ? MW_WINDOWS_BATCH : MW_WINDOWS_DOCUMENT;
}

/* Backslashes stand for themselves, except before a quote, where they are halved. */
static void add_quoted(mw_buf *line, const char *word, const char *quote, const char *percent)
{
    size_t backslashes = 0;
    mw_buf_putc(line, '"');
    for (; *word; word++) {
        if (*word == '"') {
            mw_buf_fill(line, '\\', backslashes);
            mw_buf_puts(line, quote);
        } else if (*word == '%') {
            mw_buf_puts(line, percent);
        } else {
            mw_buf_putc(line, *word);
        }
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
    mw_buf_fill(line, '\\', backslashes);
    mw_buf_putc(line, '"');
}

static mcpw_status check_length(const mw_buf *line, size_t longest, const char *reader,
                                mcpw_error **error)
{
    MW_TRY(mw_buf_status(line, error));
    size_t length = mw_utf16_length(mw_buf_str(line));
    if (length <= longest)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_LIMIT,
                 "the command line has %zu characters, and %s takes at most %zu", length, reader,
                 longest);
    mw_error_hint(error, "pass the long values in a file or a variable");
    return MCPW_ERR_LIMIT;
}

/* Node quotes the same arguments, so an entry that says `cmd /c` means what it does in a client. */
mcpw_status mw_windows_program_line(mw_buf *line, const char *program, const char *const *arguments,
                                    mcpw_error **error)
{
    mw_buf_printf(line, "\"%s\"", program);
    for (; *arguments; arguments++) {
        mw_buf_putc(line, ' ');
        if (**arguments && !strpbrk(*arguments, MW_SPACES "\""))
            mw_buf_puts(line, *arguments);
        else
            add_quoted(line, *arguments, "\\\"", "%");
    }
    return check_length(line, LONGEST_PROGRAM_LINE, "Windows", error);
}

/* cmd.exe ends a line at LF and at Ctrl-Z, drops CR, and uses other controls as its own marks. */
static bool has_control(const char *word)
{
    for (; *word; word++)
        if ((unsigned char)*word < ' ' && *word != '\t')
            return true;
    return false;
}

static mcpw_status fail_control(size_t position, const char *batch, mcpw_error **error)
{
    mw_error_set(error, MCPW_ERR_ARGUMENT,
                 "argument %zu has a line end or another control character, which cannot be "
                 "passed safely to the batch file %s",
                 position, batch);
    mw_error_hint(error, "remove it, or make the command the program that the batch file runs, "
                         "such as node");
    return MCPW_ERR_ARGUMENT;
}

static void add_batch_quoted(mw_buf *line, const char *word)
{
    add_quoted(line, word, "\"\"", "%" MW_PERCENT_VARIABLE "%");
}

/* A last backslash would escape the quote of a batch file that says "%~1", so it is not plain. */
static bool is_plain_for_batch(mw_str word)
{
    return word.len > 0 && mw_span(word, mw_is_alnum, BATCH_PLAIN_SYMBOLS).len == word.len &&
           !mw_ends_with(word, "\\");
}

mcpw_status mw_windows_batch_line(mw_buf *line, const char *batch, const char *const *arguments,
                                  mcpw_error **error)
{
    mw_buf_puts(line, SHELL_START);
    add_batch_quoted(line, batch);
    for (size_t i = 0; arguments[i]; i++) {
        if (has_control(arguments[i]))
            return fail_control(i + 1, batch, error);
        mw_buf_putc(line, ' ');
        if (is_plain_for_batch(mw_cstr(arguments[i])))
            mw_buf_puts(line, arguments[i]);
        else
            add_batch_quoted(line, arguments[i]);
    }
    mw_buf_putc(line, '"');
    return check_length(line, LONGEST_BATCH_LINE, "a batch file", error);
}
