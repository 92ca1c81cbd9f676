/* Masking secrets in text that we write. */
#include "core/secret/redact.h"

#include "core/base/base64.h"
#include "core/base/unicode.h"
#include "core/secret/harmless.h"
#include "core/secret/login.h"
#include "core/secret/unescape.h"

enum {
    /* A shorter secret is masked only as a whole word, or "abc" would garble every message. */
    DISTINCTIVE_LENGTH = 6,
    /* A shorter value hides nothing, unless its name says that it is secret. */
    SHORTEST_PRIVATE = 4,
    /* So much of a key is recognised without the rest, which may have been cut off or wrapped. */
    PIECE_LENGTH = 12,
    MOST_PIECES = 4096,
    SHORTEST_BASE64 = 8,
};

/* The addresses of these two are the values in `known`. */
static const char masked_everywhere;
static const char masked_in_messages;

typedef mw_list(size_t) length_list;

/* `spelling` must live as long as the arena. */
static void recognize(mw_arena *arena, mw_secrets *secrets, mw_str spelling, const char *kind)
{
    if (mw_map_get(&secrets->known, spelling) == &masked_everywhere)
        return;
    mw_str start = {spelling.ptr, MW_MIN(spelling.len, DISTINCTIVE_LENGTH)};
    length_list *lengths = mw_map_get(&secrets->lengths, start);
    lengths = lengths ? lengths : mw_new(arena, length_list);
    if (arena->failed)
        return;
    mw_map_put(arena, &secrets->known, spelling, kind);
    mw_map_put(arena, &secrets->lengths, start, lengths);
    mw_each(length, lengths)
        if (*length == spelling.len)
            return;
    mw_push(arena, lengths, spelling.len);
}

static void remember(mw_arena *arena, mw_secrets *secrets, mw_str value, const char *kind)
{
    const char *known = mw_map_get(&secrets->known, value);
    if (value.len == 0 || known == kind || known == &masked_everywhere)
        return;
    value = mw_str_dup(arena, value);
    if (kind == &masked_everywhere)
        mw_push(arena, &secrets->values, value);
    else
        mw_push(arena, &secrets->words, value);
    /* Decoding a text also decodes what only looks like an escape in the secret. */
    mw_unescaped view = {.text = value};
    do
        recognize(arena, secrets, view.text, kind);
    while (mw_unescape(&view, arena));
    for (size_t i = 0; i + PIECE_LENGTH <= value.len && i < MOST_PIECES; i++) {
        mw_str piece = {value.ptr + i, PIECE_LENGTH};
        if (mw_looks_random(piece) && mw_until(piece, " \n\"':@").len == piece.len)
            recognize(arena, secrets, piece, &masked_in_messages);
    }
}

static void remember_lines(mw_arena *arena, mw_secrets *secrets, mw_str value, const char *kind)
{
    remember(arena, secrets, value, kind);
    /* A server may print a key of many lines one line at a time. */
    for (mw_str line; mw_split(&value, '\n', &line);)
        if (mw_trim(line).len >= DISTINCTIVE_LENGTH)
            remember(arena, secrets, mw_trim(line), kind);
}

void mw_secrets_add(mw_arena *arena, mw_secrets *secrets, mw_str value)
{
    remember_lines(arena, secrets, value, &masked_everywhere);
}

void mw_secrets_add_private(mw_arena *arena, mw_secrets *secrets, mw_str value)
{
    remember_lines(arena, secrets, value,
                   mw_looks_random(value) ? &masked_everywhere : &masked_in_messages);
}

void mw_secrets_learn(mw_arena *arena, mw_secrets *secrets, mw_str name, mw_str value)
{
    if (mw_name_is_secret(name))
        mw_secrets_add(arena, secrets, mw_secret_part(value));
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_secret_parts parts = mw_find_secrets(&scratch, value, MW_CONFIG_TEXT);
    mw_each(part, &parts)
        mw_secrets_add(arena, secrets, *part);
}

void mw_secrets_learn_value(mw_arena *arena, mw_secrets *secrets, mw_str name, mw_str value)
{
    mw_secrets_learn(arena, secrets, name, value);
    mw_str part = mw_secret_part(value);
    if (part.len >= SHORTEST_PRIVATE && !mw_is_harmless(part))
        mw_secrets_add_private(arena, secrets, part);
    /* A server may tell what it decoded. */
    mw_str login;
    if (mw_starts_with_nocase(mw_trim(value), "Basic ") && mw_base64_decode(&login, arena, part))
        mw_secrets_add(arena, secrets, mw_str_skip(login, mw_until(login, ":").len + 1));
}

void mw_secrets_learn_argv(mw_arena *arena, mw_secrets *secrets, const char *const *argv)
{
    mw_str flag = MW_STR("");
    mw_str operand = MW_STR("");
    for (; argv && *argv; argv++) {
        mw_str arg = mw_cstr(*argv);
        bool is_flag = mw_starts_with(arg, "-");
        mw_str value = arg;
        mw_str name = arg;
        mw_split(&value, '=', &name);
        mw_secrets_learn(arena, secrets, is_flag ? MW_STR("") : flag, arg);
        /* The whole of a value with spaces in it, which a search of the text would cut short. */
        if (value.ptr && !mw_find(name, MW_STR(" ")) && !mw_find(name, MW_STR("/")))
            mw_secrets_learn(arena, secrets, name, value);
        if (mw_str_is(flag, "-p") && mw_p_takes_password(operand, arg))
            mw_secrets_add(arena, secrets, mw_secret_part(arg));
        /* A launcher may take -p more than once. */
        if (!is_flag && !mw_str_is(flag, "-p"))
            operand = arg;
        flag = is_flag && !value.ptr && !mw_starts_with(arg, "--no-") ? arg : MW_STR("");
    }
}

void mw_secrets_learn_pairs(mw_arena *arena, mw_secrets *secrets, const char *const *pairs,
                            char separator)
{
    for (; pairs && *pairs; pairs++) {
        mw_str value = mw_cstr(*pairs);
        mw_str name = value;
        mw_split(&value, separator, &name);
        if (value.ptr)
            mw_secrets_learn_value(arena, secrets, name, value);
    }
}

typedef struct style {
    mw_text_kind kind;
    bool only_known;
    bool same_length;
} style;

/* Which bytes of a text to hide. */
typedef struct mask {
    mw_unescaped view; /* of the text, as it is being searched */
    bool *hidden;
    const mw_secrets *secrets;
    style how;
} mask;

/* `part` lies in the current view. */
static void hide(const mask *self, mw_str part)
{
    size_t offset = (size_t)(part.ptr - self->view.text.ptr);
    size_t start = mw_origin(&self->view, offset);
    memset(self->hidden + start, true, mw_origin(&self->view, offset + part.len) - start);
}

static bool is_known(const mask *self, mw_str text)
{
    const char *kind = mw_map_get(&self->secrets->known, text);
    return kind == &masked_everywhere || (kind && !self->how.only_known);
}

/* The length of the longest secret that starts at `offset`, or 0. */
static size_t known_length(const mask *self, mw_str text, size_t offset)
{
    mw_str rest = mw_str_skip(text, offset);
    size_t longest = 0;
    bool starts_word = offset == 0 || !mw_is_alnum(rest.ptr[-1]);
    for (size_t len = 1; starts_word && len < DISTINCTIVE_LENGTH && len <= rest.len; len++)
        if ((len == rest.len || !mw_is_alnum(rest.ptr[len])) &&
            is_known(self, (mw_str){rest.ptr, len}))
            longest = len;
    const length_list *lengths =
        rest.len < DISTINCTIVE_LENGTH
            ? NULL
            : mw_map_get(&self->secrets->lengths, (mw_str){rest.ptr, DISTINCTIVE_LENGTH});
    if (lengths)
        mw_each(len, lengths)
            if (*len > longest && *len <= rest.len && is_known(self, (mw_str){rest.ptr, *len}))
                longest = *len;
    return longest;
}

/* Whether a run of base64 digits, in either alphabet, holds a secret. */
static bool encodes_secret(const mask *self, mw_arena *scratch, mw_str run)
{
    char *digits = mw_alloc_bytes(scratch, run.len);
    for (size_t i = 0; digits && i < run.len; i++)
        digits[i] = (char)(run.ptr[i] == '-' ? '+' : run.ptr[i] == '_' ? '/' : run.ptr[i]);
    /* The run may start with a word or a path that is no part of the encoding. */
    for (size_t skipped = 0; digits && skipped < 4; skipped++) {
        size_t len = run.len - skipped;
        mw_str bytes;
        if (!mw_base64_decode(&bytes, scratch, (mw_str){digits + skipped, len - (len % 4 == 1)}))
            continue;
        for (size_t i = 0; i < bytes.len; i++)
            if (known_length(self, bytes, i) >= SHORTEST_PRIVATE)
                return true;
    }
    return false;
}

static void hide_known(mask *self, mw_arena *scratch)
{
    mw_str text = self->view.text;
    size_t run_start = 0;
    for (size_t i = 0; i <= text.len; i++) {
        if (i < text.len)
            hide(self, (mw_str){text.ptr + i, known_length(self, text, i)});
        if (i < text.len && (mw_is_alnum(text.ptr[i]) || mw_is_one_of(text.ptr[i], "+/-_")))
            continue;
        mw_str run = {text.ptr + run_start, i - run_start};
        if (run.len >= SHORTEST_BASE64 && mw_looks_random(run) &&
            encodes_secret(self, scratch, run))
            hide(self, run);
        run_start = i + 1;
    }
}

/* `mark` stands for each run of hidden bytes. Without it, a * stands for each byte. */
static mw_str replace_hidden(mw_arena *arena, mw_str text, const bool *hidden, const char *mark)
{
    mw_auto(mw_buf) out = {0};
    for (size_t start = 0, end = 0; start < text.len; start = end) {
        while (end < text.len && hidden[end] == hidden[start])
            end++;
        if (!hidden[start])
            mw_buf_add(&out, (mw_str){text.ptr + start, end - start});
        else if (mark)
            mw_buf_puts(&out, mark);
        else
            mw_buf_fill(&out, '*', end - start);
    }
    return mw_buf_keep(arena, &out);
}

static mw_str redact(mw_arena *arena, const mw_secrets *secrets, mw_str text, style how)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mask self = {{.text = text}, mw_new_array(&scratch, bool, text.len + 1), secrets, how};
    if (!self.hidden)
        return MW_STR("");
    mw_secret_parts parts =
        how.only_known ? (mw_secret_parts){0} : mw_find_secrets(&scratch, text, how.kind);
    mw_each(part, &parts)
        hide(&self, *part);
    for (bool more = secrets && secrets->known.count > 0; more;
         more = mw_unescape(&self.view, &scratch))
        hide_known(&self, &scratch);
    return scratch.failed
               ? MW_STR("")
               : replace_hidden(arena, text, self.hidden, how.same_length ? NULL : "***");
}

const char *mw_redact(mw_arena *arena, const mw_secrets *secrets, mw_str text)
{
    return mw_utf8_clean(arena, redact(arena, secrets, text, (style){.kind = MW_PROSE})).ptr;
}

const char *mw_redact_config(mw_arena *arena, const mw_secrets *secrets, mw_str text)
{
    return mw_utf8_clean(arena, redact(arena, secrets, text, (style){.kind = MW_CONFIG_TEXT})).ptr;
}

mw_str mw_redact_known(mw_arena *arena, const mw_secrets *secrets, mw_str text)
{
    return redact(arena, secrets, text, (style){.only_known = true});
}

mw_str mw_redact_in_place(mw_arena *arena, const mw_secrets *secrets, mw_str text)
{
    return redact(arena, secrets, text, (style){.kind = MW_CONFIG_TEXT, .same_length = true});
}

static bool continues_name(mw_str rest)
{
    rest = mw_str_skip(rest, mw_starts_with(rest, "."));
    return rest.len > 0 && (mw_is_alnum(rest.ptr[0]) || mw_is_one_of(rest.ptr[0], "-_"));
}

static void hide_folder(mask *self, mw_str folder)
{
    mw_str rest = self->view.text;
    /* Other paths end in /root by chance, but not in /home/name. */
    bool is_generic = mw_until(mw_str_skip(folder, 1), "/\\").len + 1 == folder.len;
    for (const char *at; (at = mw_find(rest, folder));) {
        rest = mw_str_between(at + folder.len, rest.ptr + rest.len);
        bool is_inside = at > self->view.text.ptr && mw_is_alnum(at[-1]);
        if (!continues_name(rest) && !(is_generic && is_inside))
            hide(self, (mw_str){at, folder.len});
    }
}

mw_str mw_redact_home(mw_arena *arena, const char *home, mw_str text)
{
    mw_str folder = mw_cstr(home);
    folder.len -= mw_ends_with(folder, "/");
    if (folder.len == 0)
        return text;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mask self = {.view = {.text = text}, .hidden = mw_new_array(&scratch, bool, text.len + 1)};
    for (bool more = self.hidden; more; more = mw_unescape(&self.view, &scratch)) {
        mw_unescaped spelling = {.text = folder};
        do
            hide_folder(&self, spelling.text);
        while (mw_unescape(&spelling, &scratch));
    }
    return !self.hidden || scratch.failed ? MW_STR("")
                                          : replace_hidden(arena, text, self.hidden, "~");
}
