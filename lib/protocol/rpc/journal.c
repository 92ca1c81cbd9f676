/* The secrets, the findings and the stderr tail of one connection. */
#include "protocol/rpc/journal.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/secret/harmless.h"

enum {
    QUOTE_BYTES = 300,
    TAIL_BYTES = 2048,
    /* Masking needs far more of a text than is shown, so that it sees each secret whole. */
    WINDOW_BYTES = 32 * 1024,
    /* The longest secret that is known only by its shape: a private key. */
    SHAPE_BYTES = 4096,
    SHORTEST_INHERITED = 6,
    SHORTEST_UNNAMED = 12,
    ESCAPE = 0x1b,
};

void mw_journal_cleanup(mw_journal *journal)
{
    mw_arena_cleanup(&journal->arena);
    mw_arena_cleanup(&journal->shown);
    mw_buf_cleanup(&journal->log);
}

mcpw_status mw_journal_status(const mw_journal *journal, mcpw_error **error)
{
    return mw_arena_status(&journal->arena, error);
}

/* Most servers inherit the same long PATH, which is searched for the first of them only. */
static bool holds_no_secret(mw_plain_variables *plain, mw_str pair, mw_str name, mw_str value)
{
    if (mw_map_get(&plain->pairs, pair))
        return true;
    mw_auto(mw_arena) scratch = {0};
    mw_secrets found = {0};
    mw_secrets_learn(&scratch, &found, name, value);
    if (scratch.failed || found.known.count > 0)
        return false;
    mw_map_put(&plain->arena, &plain->pairs, mw_str_dup(&plain->arena, pair), plain);
    return true;
}

/*
 * A client hands a proxy the values of `env` mixed with its own variables, so any variable may be
 * private. Those that describe the session, our own and short ones would only garble messages.
 */
static void learn_environment(mw_journal *journal, mcpw_loop *loop, const char *const *pairs)
{
    static const char session[] =
        "HOME USER LOGNAME USERNAME HOSTNAME PATH PWD OLDPWD TMPDIR SHELL "
        "TERM TERM_PROGRAM COLORTERM LANG LC_ALL _";
    for (; pairs && *pairs; pairs++) {
        mw_str name = mw_until(mw_cstr(*pairs), "=");
        mw_str value = mw_str_skip(mw_cstr(*pairs), name.len + 1);
        if (value.len >= SHORTEST_INHERITED && !mw_is_listed(name, session) &&
            !mw_starts_with(name, "MCPW_"))
            mw_secrets_learn_value(&journal->arena, &journal->secrets, name, value);
        else if (!holds_no_secret(mw_loop_plain_variables(loop), mw_cstr(*pairs), name, value))
            mw_secrets_learn(&journal->arena, &journal->secrets, name, value);
    }
}

/* A key in an argument or in a URL needs no name. A word with spaces is code, or a sentence. */
static void learn_keys(mw_journal *journal, mw_str word)
{
    if (mw_is_harmless(word) || mw_until(word, " \n").len < word.len)
        return;
    while (word.len > 0) {
        mw_str part = mw_until(word, "?&=:@/");
        if (part.len >= SHORTEST_UNNAMED && mw_looks_random(part))
            mw_secrets_add_private(&journal->arena, &journal->secrets, part);
        word = mw_str_skip(word, part.len + 1);
    }
}

void mw_journal_learn(mw_journal *journal, mcpw_loop *loop, const mcpw_endpoint *endpoint)
{
    mw_arena *arena = &journal->arena;
    mw_secrets *secrets = &journal->secrets;
    for (const char *const *secret = endpoint->secrets; secret && *secret; secret++)
        mw_secrets_add_private(arena, secrets, mw_cstr(*secret));
    const char *const *inherited = mw_loop_context(loop)->environment;
    learn_environment(journal, loop, endpoint->environment ? endpoint->environment : inherited);
    mw_secrets_learn_pairs(arena, secrets, endpoint->headers, ':');
    mw_secrets_learn_argv(arena, secrets, endpoint->argv);
    for (const char *const *word = endpoint->argv; word && *word; word++)
        learn_keys(journal, mw_cstr(*word));
    learn_keys(journal, mw_cstr(endpoint->url));
    mw_secrets_learn(arena, secrets, MW_STR(""), mw_cstr(endpoint->url));
}

mcpw_status mw_journal_fail(const mw_journal *journal, mcpw_error **error, const mcpw_error *cause)
{
    MW_TRY(mw_journal_status(journal, error));
    mw_auto(mw_arena) arena = {0};
    mcpw_error masked = {
        .status = cause->status,
        .message = mw_redact(&arena, &journal->secrets, mw_cstr(cause->message)),
        .hint = cause->hint ? mw_redact(&arena, &journal->secrets, mw_cstr(cause->hint)) : NULL,
    };
    MW_TRY(mw_arena_status(&arena, error));
    return mw_fail_with(error, &masked);
}

/* What follows the escape sequence at the start of `text`. See ECMA-48, section 5. */
static mw_str skip_escape(mw_str text)
{
    size_t end = 1;
    if (mw_starts_with(text, "\x1b]")) {
        while (++end < text.len && !mw_is_one_of(text.ptr[end], "\a\n\x1b"))
            continue;
        return mw_str_skip(text, end);
    }
    char last_parameter = '/';
    if (mw_starts_with(text, "\x1b[")) {
        last_parameter = '?';
        end++;
    }
    while (end < text.len && text.ptr[end] >= ' ' && text.ptr[end] <= last_parameter)
        end++;
    return mw_str_skip(text, end + 1);
}

/* Remove colours and other controls, which could also split a secret in two. */
static mw_str plain_text(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) plain = {0};
    while (text.len > 0) {
        char c = *text.ptr;
        text = c == ESCAPE ? skip_escape(text) : mw_str_skip(text, 1);
        if (c == '\r' && !mw_starts_with(text, "\n"))
            mw_buf_putc(&plain, '\n');
        else if (c == '\n' || c == '\t' || ((unsigned char)c >= ' ' && c != 0x7f))
            mw_buf_putc(&plain, c);
    }
    return mw_buf_keep(arena, &plain);
}

mw_str mw_journal_mask(const mw_journal *journal, mw_arena *arena, mw_str text)
{
    if (journal->arena.failed)
        return MW_STR("");
    return mw_cstr(mw_redact(arena, &journal->secrets, plain_text(arena, text)));
}

const char *mw_journal_quote(const mw_journal *journal, mw_arena *arena, mw_str text)
{
    mw_str masked = mw_trim(mw_journal_mask(journal, arena, mw_utf8_prefix(text, WINDOW_BYTES)));
    mw_str shown = mw_utf8_prefix(masked, QUOTE_BYTES);
    mw_auto(mw_buf) line = {0};
    for (size_t i = 0; i < shown.len; i++) {
        if (!mw_is_space(shown.ptr[i]))
            mw_buf_putc(&line, shown.ptr[i]);
        else if (!mw_is_space(shown.ptr[i - 1]))
            mw_buf_putc(&line, ' ');
    }
    if (shown.len < masked.len)
        mw_buf_puts(&line, "...");
    return mw_buf_keep(arena, &line).ptr;
}

const mcpw_finding *mw_journal_find(const mw_journal *journal, const char *rule)
{
    mw_each(finding, &journal->findings)
        if (mw_equal((*finding)->rule, rule))
            return *finding;
    return NULL;
}

void mw_journal_note(mw_journal *journal, mcpw_severity severity, const char *rule,
                     const char *hint, const char *format, ...)
{
    if (journal->arena.failed || mw_journal_find(journal, rule))
        return;
    mw_arena *arena = &journal->arena;
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(arena, format, args);
    va_end(args);
    mw_issue issue = {
        .rule = rule,
        .severity = severity,
        .hint = mw_redact(arena, &journal->secrets, mw_cstr(hint)),
    };
    mw_report(arena, &journal->findings, &issue, "%s",
              mw_redact(arena, &journal->secrets, mw_cstr(message)));
}

void mw_journal_log(mw_journal *journal, mw_str bytes)
{
    if (journal->on_log)
        journal->on_log(journal->log_data, bytes);
    if (journal->log_is_frozen)
        return;
    mw_buf_add(&journal->log, bytes);
    if (journal->log.len > (size_t)2 * WINDOW_BYTES) {
        mw_buf_consume(&journal->log, journal->log.len - WINDOW_BYTES);
        journal->log_was_cut = true;
    }
}

void mw_journal_clear_log(mw_journal *journal)
{
    mw_buf_cleanup(&journal->log);
    journal->log_was_cut = false;
    journal->log_is_frozen = false;
}

/* How much of a cut log could be the end of a secret, which masking would not recognise. */
static size_t unsafe_start(const mw_journal *journal)
{
    size_t longest = SHAPE_BYTES;
    mw_each(secret, &journal->secrets.values)
        longest = MW_MAX(longest, secret->len);
    return journal->log_was_cut ? longest : 0;
}

/* Drop `count` bytes, and then the rest of that line if another follows, or of that character. */
static mw_str drop_start(mw_str text, size_t count)
{
    if (count == 0)
        return text;
    text = mw_str_skip(text, count);
    const char *line_end = mw_find(text, MW_STR("\n"));
    if (line_end)
        return mw_str_between(line_end + 1, text.ptr + text.len);
    while (text.len > 0 && ((unsigned char)*text.ptr & 0xc0) == 0x80)
        text = mw_str_skip(text, 1);
    return text;
}

const char *mw_journal_log_tail(mw_journal *journal)
{
    mw_arena_reset(&journal->shown);
    if (journal->log.len == 0 || journal->log.failed)
        return "";
    mw_str text = mw_trim(mw_journal_mask(journal, &journal->shown, mw_buf_str(&journal->log)));
    size_t surplus = text.len > TAIL_BYTES ? text.len - TAIL_BYTES : 0;
    size_t unsafe = unsafe_start(journal);
    return mw_str_dup(&journal->shown, drop_start(text, MW_MAX(surplus, unsafe))).ptr;
}
