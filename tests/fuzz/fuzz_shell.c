/* Each line of the input is a word that must survive quoting, and a path of Windows. */
#define MW_WINDOWS_PATHS true
#include "core/os/path.c" // NOLINT(bugprone-suspicious-include)

#include "core/shell/shell.h"
#include "core/shell/windows.h"
#include "fuzz/fuzz.h"

static void check_splitting(mw_str rest, mw_shell shell)
{
    for (size_t before; (before = rest.len) > 0; rest = mw_str_skip(rest, 1)) {
        mw_auto(mw_buf) word = {0};
        (void)mw_shell_take_word(&word, &rest, shell, ";|&");
        require(word.len <= before - rest.len);
    }
}

/* A word reads back as itself, except that cmd gets "?" for what it cannot quote. */
static void check_quoting(mw_str word, mw_shell shell)
{
    mw_auto(mw_buf) line = {0};
    mw_auto(mw_buf) read = {0};
    mw_shell_add_word(&line, word, shell);
    mw_str rest = mw_buf_str(&line);
    require(mw_shell_take_word(&read, &rest, shell, ";|&<>()") && rest.len == 0);
    require(mw_str_equal(mw_buf_str(&read), word) ||
            (shell == MW_SHELL_CMD && mw_find(mw_buf_str(&read), MW_STR("?"))));
}

/* Take an argument as a program does, by Microsoft's "Parsing C command-line arguments". */
static const char *take_argument(mw_buf *word, const char *at)
{
    for (bool is_quoted = false; *at && (is_quoted || !mw_is_one_of(*at, " \t"));) {
        size_t backslashes = strspn(at, "\\");
        at += backslashes;
        mw_buf_fill(word, '\\', *at == '"' ? backslashes / 2 : backslashes);
        if (*at != '"') {
            if (backslashes == 0)
                mw_buf_putc(word, *at++);
        } else if (backslashes % 2 == 1 || (is_quoted && at[1] == '"')) {
            mw_buf_putc(word, '"');
            at += backslashes % 2 == 1 ? 1 : 2;
        } else {
            is_quoted = !is_quoted;
            at++;
        }
    }
    return at;
}

static void require_arguments(const char *line, const char *const *words)
{
    for (; *words; words++) {
        mw_auto(mw_buf) word = {0};
        require(*line == ' ');
        line = take_argument(&word, line + 1);
        require(mw_str_is(mw_buf_str(&word), *words));
    }
    require(*line == '\0');
}

/* Read `line` as cmd.exe does. It must find no operator, and no variable but ours. */
static void expand_as_cmd(mw_buf *out, mw_str line)
{
    const char *percent = "%" MW_PERCENT_VARIABLE "%";
    bool is_quoted = false;
    for (; line.len > 0; line = mw_str_skip(line, *line.ptr == '%' ? strlen(percent) : 1)) {
        is_quoted ^= *line.ptr == '"';
        require(*line.ptr != '%' || mw_starts_with(line, percent));
        require(is_quoted || !mw_is_one_of(*line.ptr, "&|<>^()"));
        mw_buf_putc(out, *line.ptr);
    }
    require(!is_quoted);
}

static void check_windows_lines(const char *const *words)
{
    mw_auto(mw_buf) line = {0};
    if (mw_windows_program_line(&line, "p", words, NULL) == MCPW_OK)
        require_arguments(mw_buf_str(&line).ptr + strlen("\"p\""), words);
    mw_auto(mw_buf) batch = {0};
    if (mw_windows_batch_line(&batch, "b", words, NULL) != MCPW_OK)
        return;
    mw_auto(mw_buf) expanded = {0};
    expand_as_cmd(&expanded,
                  mw_str_between(strchr(batch.data, '"') + 1, &batch.data[batch.len - 1]));
    require_arguments(mw_buf_str(&expanded).ptr + strlen("\"b\""), words);
}

static void check_path(mw_arena *arena, const char *path, const char *other)
{
    const char *resolved = mw_path_resolve(arena, "C:/work", path);
    require(mw_path_is_absolute(resolved) && !strchr(resolved, '\\'));
    /* A share must not appear only after the question for it was answered. */
    require(mw_path_is_on_share(resolved) == mw_path_is_on_share(path));
    require(mw_path_equal(mw_path_native(arena, resolved), resolved));
    const char *parent = mw_path_parent(arena, resolved);
    require(!parent || (strlen(parent) < strlen(resolved) && mw_path_within(resolved, parent)));
    require(mw_path_equal(path, other) == mw_path_equal(other, path));
    require(*mw_path_expand(arena, other, resolved, path));
    require(mw_path_shorten(arena, path, other, resolved));
    require(fuzz_is_within(mw_program_name(mw_cstr(path)), mw_cstr(path)));
    (void)mw_name_is_reserved(mw_cstr(path));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    mw_str text = fuzz_text(data, size);
    for (mw_shell shell = MW_SHELL_POSIX; shell <= MW_SHELL_CMD; shell++) {
        check_splitting(text, shell);
        check_quoting(text, shell);
    }
    mw_strings words = {0};
    for (mw_str line; mw_split(&text, '\n', &line);) {
        mw_auto(char) *word = fuzz_string(line);
        mw_push(&arena, &words, mw_strdup(&arena, word));
        check_path(&arena, word, words.items[0]);
    }
    if (words.count > 0)
        check_windows_lines(mw_strv(&words));
    return 0;
}
