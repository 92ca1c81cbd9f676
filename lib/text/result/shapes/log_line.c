/* Reads single lines of logs, test runs and builds. */
#include "text/result/shapes/log_line.h"

enum {
    ESCAPE = '\033',
    SHORTEST_HEX_ID = 4,
    SIGN_BYTES = 80, /* A time or a level stands near the start of its line. */
    SHORTEST_WORD = 3,
};

/* Take a terminal's control sequence off `rest`, which starts with its escape byte. */
static void skip_sequence(mw_str *rest)
{
    size_t end = 1;
    if (mw_starts_with(*rest, "\033]"))
        end = 2 + mw_until(mw_str_skip(*rest, 2), "\a\\").len;
    else if (mw_starts_with(*rest, "\033["))
        end = 2 + mw_span(mw_str_skip(*rest, 2), mw_is_digit, ";:?").len;
    else if (mw_starts_with(*rest, "\033("))
        end = 2;
    *rest = mw_str_skip(*rest, end + 1);
}

mw_str mw_log_clean(mw_arena *arena, mw_str line)
{
    while (line.len > 0 && mw_is_space(line.ptr[line.len - 1]))
        line.len--;
    for (const char *back; (back = memchr(line.ptr, '\r', line.len));)
        line = mw_str_between(back + 1, line.ptr + line.len);
    char *clean = memchr(line.ptr, ESCAPE, line.len) ? mw_alloc_bytes(arena, line.len) : NULL;
    if (!clean)
        return line;
    size_t len = 0;
    while (line.len > 0) {
        if (line.ptr[0] == ESCAPE) {
            skip_sequence(&line);
        } else {
            clean[len++] = line.ptr[0];
            line = mw_str_skip(line, 1);
        }
    }
    return (mw_str){clean, len};
}

/* One step of FNV-1a. */
static uint64_t mix(uint64_t hash, char c)
{
    return (hash ^ (unsigned char)c) * 0x100000001b3U;
}

static bool is_word_byte(char c)
{
    return mw_is_alnum(c) || (unsigned char)c >= 0x80;
}

static mw_str word_at(mw_str line, size_t at)
{
    size_t end = at;
    while (end < line.len && is_word_byte(line.ptr[end]))
        end++;
    return (mw_str){line.ptr + at, end - at};
}

/* NUL outside the line. An offset before its start has wrapped around, so it is outside too. */
static char byte_at(mw_str line, size_t at)
{
    return (char)(at < line.len ? line.ptr[at] : '\0');
}

static bool is_number_or_id(mw_str word)
{
    bool is_hex = word.len >= SHORTEST_HEX_ID;
    for (size_t i = 0; i < word.len; i++) {
        if (mw_is_digit(word.ptr[i]))
            return true;
        is_hex &= word.ptr[i] >= 'a' && word.ptr[i] <= 'f';
    }
    return is_hex;
}

typedef enum code {
    NO_CODE,
    STATUS_CODE,
    LEVEL_CODE,
    EXIT_CODE,
} code;

/* Some numbers are not noise: they say how things went. `before` is the line up to the number. */
static code code_after(mw_str before, mw_str number)
{
    static const struct {
        const char *opening;
        size_t digits;
        code code;
    } codes[] = {
        {"\" ", 3, STATUS_CODE},       {"status=", 3, STATUS_CODE},
        {"status\":", 3, STATUS_CODE}, {"status\": ", 3, STATUS_CODE},
        {"level\":", 2, LEVEL_CODE},   {"level\": ", 2, LEVEL_CODE},
        {"exit code ", 0, EXIT_CODE},  {"exit status ", 0, EXIT_CODE},
        {"with code ", 0, EXIT_CODE},
    };
    char last = byte_at(before, before.len - 1);
    if (number.len > 3 || !mw_is_digit(number.ptr[0]) ||
        (last != ' ' && last != '=' && last != ':') || mw_is_digit(byte_at(before, before.len - 2)))
        return NO_CODE;
    for (size_t i = 0; i < MW_COUNT(codes); i++)
        if ((codes[i].digits == 0 || codes[i].digits == number.len) &&
            mw_ends_with(before, codes[i].opening))
            return codes[i].code;
    return NO_CODE;
}

static bool is_lone_zero(mw_str line, size_t at, mw_str word)
{
    return word.len == 1 && word.ptr[0] == '0' && byte_at(line, at - 1) != '.' &&
           byte_at(line, at - 1) != '/' && !mw_is_digit(byte_at(line, at + 2));
}

mw_log_hashes mw_log_hash(mw_str line)
{
    mw_log_hashes hashes = {1, 1};
    bool has_word = false;
    for (size_t at = 0; at < line.len;) {
        mw_str word = word_at(line, at);
        if (word.len == 0) {
            char c = line.ptr[at++];
            /* Padding varies with the width of numbers, and these signs join the parts of names. */
            if (c != ' ' && c != '-' && c != '.' && c != '_' && c != '/')
                hashes = (mw_log_hashes){mix(hashes.kind, c), mix(hashes.family, c)};
            continue;
        }
        if (!is_number_or_id(word) || is_lone_zero(line, at, word) ||
            code_after((mw_str){line.ptr, at}, word) != NO_CODE) {
            for (size_t i = 0; i < word.len; i++)
                hashes.kind = mix(hashes.kind, word.ptr[i]);
            hashes.family = has_word ? hashes.family : hashes.kind;
            has_word = true;
        }
        at += word.len;
    }
    return hashes;
}

static bool has_passed(mw_str line)
{
    line = mw_trim(line);
    return mw_prefix_length(line, MW_WORDS("ok ", "PASS ", "PASS:", "--- PASS", "=== RUN", "✓", "✔",
                                           "√", "# Subtest:", "[       OK ]", "[ RUN      ]")) ||
           mw_str_is(line, "ok") || mw_ends_with(line, "... ok") ||
           mw_find(line, MW_STR(" PASSED"));
}

/* Whether a word is part of a name or a path, as in on_error, error.log or http-errors. */
static bool is_in_name(mw_str line, size_t at, size_t end)
{
    return mw_is_one_of(byte_at(line, at - 1), "_/-") || mw_is_one_of(byte_at(line, end), "_/") ||
           (byte_at(line, at - 1) == '.' && mw_is_alnum(byte_at(line, at - 2))) ||
           (mw_is_one_of(byte_at(line, end), ".-") && mw_is_alpha(byte_at(line, end + 1)));
}

/* As in "0 errors", "no failures", "failed=0" and "error": null. */
static bool is_denied(mw_str line, size_t at, size_t end)
{
    mw_str before = {line.ptr, at};
    if ((mw_ends_with(before, "0 ") && !is_word_byte(byte_at(line, at - 3)) &&
         !mw_is_one_of(byte_at(line, at - 3), ".:,") && !mw_is_upper(line.ptr[at + 1])) ||
        mw_ends_with(before, " no ") || mw_ends_with(before, "No ") ||
        mw_ends_with(before, "without "))
        return true;
    mw_str gap = mw_span(mw_str_skip(line, end), NULL, "\":= <");
    mw_str value = word_at(line, end + gap.len);
    if (value.len == 1 && value.ptr[0] == '0')
        return is_lone_zero(line, end + gap.len, value) && mw_is_lower(line.ptr[end - 1]) &&
               (mw_trim(gap).len > 0 || end + gap.len + 1 == line.len);
    return mw_ends_with(gap, "\"\"") || mw_is_listed_nocase(value, "null nil none false");
}

static mw_log_level level_of_word(mw_str word)
{
    static const struct {
        mw_log_level level;
        const char *words;
    } levels[] = {
        {MW_LOG_FATAL, "fatal panic panicked critical crit emerg segfault segmentation oomkilled"},
        {MW_LOG_ERROR, "error errors err fail failed fails failure failures failing exception "
                       "traceback severe aborted killed fehler erreur errore erro"},
        {MW_LOG_WARNING, "warn warning warnings deprecated denied refused timeout timed cannot "
                         "unable invalid undefined"},
    };
    if (word.len < SHORTEST_WORD || !mw_is_one_of(mw_to_lower(word.ptr[0]), "acdefikoprstuw"))
        return MW_LOG_ORDINARY;
    for (size_t i = 0; i < MW_COUNT(levels); i++)
        if (mw_is_listed_nocase(word, levels[i].words))
            return levels[i].level;
    return MW_LOG_ORDINARY;
}

static bool holds_any(mw_str text, const char *words)
{
    mw_str rest = mw_cstr(words);
    for (mw_str word; mw_split(&rest, ' ', &word);)
        if (mw_find(text, word))
            return true;
    return false;
}

/* Chinese and Japanese put no spaces between words, so `run` may be a whole sentence. */
static mw_log_level level_in_other_script(mw_str run, mw_str after)
{
    if (holds_any(run, "无错误 没有 0个 0件 なし 없음") || mw_ends_with(run, "：0") ||
        mw_str_is(word_at(after, mw_span(after, NULL, ":= ").len), "0"))
        return MW_LOG_ORDINARY;
    if (holds_any(run, "错误 錯誤 失败 失敗 异常 異常 エラー 오류 실패 ошибка Ошибка ОШИБКА"))
        return MW_LOG_ERROR;
    return holds_any(run, "警告 경고") ? MW_LOG_WARNING : MW_LOG_ORDINARY;
}

static mw_log_level level_at(mw_str line, size_t at, mw_str word)
{
    size_t end = at + word.len;
    if ((unsigned char)word.ptr[0] >= 0x80)
        return level_in_other_script(word, mw_str_skip(line, end));
    switch (code_after((mw_str){line.ptr, at}, word)) {
    case STATUS_CODE:
        return word.ptr[0] == '5'   ? MW_LOG_ERROR
               : word.ptr[0] == '4' ? MW_LOG_WARNING
                                    : MW_LOG_ORDINARY;
    case LEVEL_CODE: /* Loggers that number their levels have 40 for warnings and 50 for errors. */
        return word.ptr[0] >= '5'   ? MW_LOG_ERROR
               : word.ptr[0] == '4' ? MW_LOG_WARNING
                                    : MW_LOG_ORDINARY;
    case EXIT_CODE:
        return word.ptr[0] == '0' ? MW_LOG_ORDINARY : MW_LOG_ERROR;
    case NO_CODE:
        break;
    }
    if (mw_is_upper(word.ptr[0]) && (end == line.len || line.ptr[end] == ':') &&
        (mw_ends_with(mw_str_skip(word, 1), "Error") || mw_ends_with(word, "Exception")))
        return MW_LOG_ERROR;
    mw_log_level level = level_of_word(word);
    return level == MW_LOG_ORDINARY || is_in_name(line, at, end) || is_denied(line, at, end)
               ? MW_LOG_ORDINARY
               : level;
}

mw_log_level mw_log_level_of(mw_str line)
{
    if (has_passed(line))
        return MW_LOG_PASSED;
    if (mw_prefix_length(mw_trim(line), MW_WORDS("not ok ", "E   ", "✕", "✖", "✗", "● ")))
        return MW_LOG_ERROR;
    mw_log_level level = MW_LOG_ORDINARY;
    mw_log_level most = MW_LOG_FATAL;
    for (size_t at = 0; at < line.len; at++) {
        mw_str word = word_at(line, at);
        if (word.len == 0)
            continue;
        mw_log_level found = level_at(line, at, word);
        /* A line that calls itself harmless is not an error for mentioning one. */
        if (level == MW_LOG_ORDINARY && word.len >= 4 && mw_is_one_of(word.ptr[0], "IDWidw") &&
            mw_is_listed_nocase(word, "info debug warn warning"))
            most = MW_LOG_WARNING;
        level = MW_MAX(level, found);
        at += word.len;
    }
    return MW_MIN(level, most);
}

static bool has_time(mw_str start)
{
    for (size_t at = 2; at + 5 < start.len; at++)
        if (start.ptr[at] == ':' && start.ptr[at + 3] == ':' && mw_is_digit(start.ptr[at - 1]) &&
            mw_is_digit(start.ptr[at + 1]) && mw_is_digit(start.ptr[at + 4]))
            return true;
    return false;
}

/* As in "main.c:12:5: error". */
static bool names_a_place(mw_str line)
{
    mw_str file = mw_until(line, ": ");
    mw_str number = mw_span(mw_str_skip(line, file.len + 1), mw_is_digit, "");
    return number.len > 0 && byte_at(line, file.len + 1 + number.len) == ':' &&
           (mw_find(line, MW_STR("error:")) || mw_find(line, MW_STR("warning:")) ||
            mw_find(line, MW_STR("note:")));
}

bool mw_log_has_sign(mw_str line)
{
    mw_str start = mw_trim((mw_str){line.ptr, MW_MIN(line.len, SIGN_BYTES)});
    mw_str opened = mw_str_skip(start, mw_starts_with(start, "["));
    bool counts_steps = opened.len < start.len &&
                        mw_is_one_of(byte_at(opened, mw_span(opened, mw_is_digit, " ").len), "/%");
    return has_time(start) || has_passed(line) || names_a_place(line) || counts_steps ||
           mw_ends_with(line, "%]") ||
           mw_prefix_length(opened, MW_WORDS("INFO", "DEBUG", "WARN", "ERROR", "FAIL", "npm ",
                                             "Compiling ", "Downloading ", "Traceback (", "error[",
                                             "warning: ", "error: ", "--> "));
}
