/*
 * Hides all of a config's text that is not known to be safe.
 *
 * Everything starts hidden, and a token is shown only for a reason. So a syntax error, which may
 * turn strings inside out or blur where `env` ends, hides more and never less.
 */
#include "core/secret/conceal.h"

#include "core/secret/harmless.h"
#include "core/secret/secret.h"

#define PUNCTUATION "{}[],:= \t\r\n"

#define SERVER_MAPS "mcpServers mcp_servers servers context_servers mcp"
#define PRIVATE_MAPS "env environment headers http_headers"

static const char config_words[] =
    SERVER_MAPS " " PRIVATE_MAPS " projects profiles inputs command args type url cwd";
/* The word after one of these keys or flags says what is run, and how. */
static const char announcers[] = "command type transport --name --mode --policy";
/* These may stand between an announcer and the name of the server's program. */
static const char launchers[] = "npx bunx pnpm dlx npm exec node bun deno uvx uv pipx run python "
                                "python3 docker podman cmd mcpw serve -y --yes --from --package --";

typedef struct scanner {
    mw_str text;
    char *copy;
    mw_str rest;
    char last;       /* the last punctuation other than a space, or " after any other token */
    bool line_start; /* no token precedes on this line */
    bool in_header;  /* of a TOML table */
    bool in_private; /* in one of PRIVATE_MAPS, where no key announces a program */
    bool in_array;
    bool in_args; /* The last key was "args". */
    bool expects_program;
    long depth;        /* of braces */
    long server_depth; /* at which keys are the names of servers, such as "env" */
} scanner;

static void show(const scanner *self, mw_str part)
{
    memcpy(self->copy + (part.ptr - self->text.ptr), part.ptr, part.len);
}

/* Show the first `len` bytes of `*text`, and take them off it. */
static void pass(const scanner *self, mw_str *text, size_t len)
{
    show(self, (mw_str){text->ptr, MW_MIN(len, text->len)});
    *text = mw_str_skip(*text, len);
}

static char first_of(mw_str text)
{
    return (char)(text.len > 0 ? text.ptr[0] : '\n');
}

static mw_str skip_blanks(mw_str text)
{
    return mw_str_skip(text, mw_span(text, NULL, " \t").len);
}

static size_t quote_length(mw_str text)
{
    static const char *const quotes[] = {"\"", "'", "“", "”", "‘", "’", NULL};
    return mw_prefix_length(text, quotes);
}

/* The marks of comments, and the invisible characters that findings point at. */
static size_t mark_length(mw_str text)
{
    static const char *const marks[] = {"//", "/*", "*/", "#", "\u00a0", "\u200b", "\ufeff", NULL};
    return mw_prefix_length(text, marks);
}

/* Each of the next four gives the length of what may be shown at the start of a value, or 0. */

static size_t flag_length(mw_str text)
{
    size_t len = mw_span(text, mw_starts_with(text, "--") ? mw_is_lower : mw_is_alpha, "-").len;
    bool is_flag = mw_starts_with(text, "--") || (first_of(text) == '-' && len <= strlen("-it"));
    return is_flag && mw_is_one_of(first_of(mw_str_skip(text, len)), " =\n") ? len : 0;
}

/* Of ${NAME:-default}, all but the default. */
static size_t variable_length(mw_str text)
{
    size_t opening = mw_prefix_length(text, MW_WORDS("${", "{env:", "{file:"));
    mw_str name = mw_str_skip(text, opening);
    name.len = opening > 0 ? mw_span(name, mw_is_alnum, "_:.-").len : 0;
    const char *fallback = mw_find(name, MW_STR(":-"));
    if (fallback)
        return (size_t)(fallback - text.ptr) + strlen(":-");
    return name.len > 0 && first_of(mw_str_skip(text, opening + name.len)) == '}'
               ? opening + name.len + 1
               : 0;
}

/* "Bearer ", or the NAME= of an argument. */
static size_t label_length(mw_str text)
{
    size_t len = mw_span(text, mw_is_upper, "_").len;
    mw_str rest = mw_str_skip(text, len);
    if (len > 0 && first_of(rest) == '=' && mw_span(rest, NULL, "=").len < rest.len)
        return len;
    return mw_prefix_length(text, MW_WORDS("Bearer ", "Basic "));
}

static size_t program_length(mw_str text, bool is_expected)
{
    mw_str word = mw_until(text, " ");
    bool is_package =
        mw_span(word, mw_is_lower, "0123456789@/.-").len == word.len &&
        (mw_find(word, MW_STR("mcp-")) || mw_find(word, MW_STR("-mcp")) ||
         mw_starts_with(word, "mcp/") || (first_of(word) == '@' && mw_find(word, MW_STR("/"))));
    bool is_name = mw_span(word, mw_is_alnum, "@/\\._-~").len == word.len;
    bool is_program = is_package || (is_expected && is_name) || mw_is_listed(word, launchers);
    return is_program && !mw_looks_random(word) ? word.len : 0;
}

/* A shell's quotes around a value, as in "'/my notes'", do not make it less harmless. */
static mw_str without_quotes(mw_str value)
{
    size_t len = mw_prefix_length(value, MW_WORDS("\\\"", "\"", "'"));
    bool is_quoted =
        value.len > 2 * len && memcmp(value.ptr, value.ptr + value.len - len, len) == 0;
    return is_quoted ? (mw_str){value.ptr + len, value.len - 2 * len} : value;
}

static void show_value(scanner *self, mw_str value)
{
    /* Judging the rest of a long value again after each part would take more than linear time. */
    enum {
        MOST_PARTS = 16
    };
    bool is_command =
        !self->in_private &&
        (self->expects_program || mw_is_one_of(self->last, self->in_args ? "[,:=" : "[,"));
    for (int parts = 0; value.len > 0 && parts < MOST_PARTS; parts++) {
        pass(self, &value, mw_span(value, NULL, parts > 0 ? " =" : " ").len);
        size_t len = mw_is_harmless(without_quotes(value)) ? value.len : variable_length(value);
        /* What is left is a placeholder, or a variable without braces. */
        if (len == 0 && mw_secret_part(value).len == 0)
            len = value.len;
        len = len ? len : label_length(value);
        if (len == 0 && is_command)
            len = MW_MAX(flag_length(value), program_length(value, self->expects_program));
        mw_str part = {value.ptr, len};
        bool leads_on = mw_is_listed(part, launchers) || mw_ends_with(part, ".json");
        self->expects_program = (self->expects_program && leads_on) ||
                                (first_of(part) == '-' && mw_is_listed(part, announcers));
        if (len == 0)
            break;
        pass(self, &value, len);
    }
    show(self, mw_harmless_origin(value));
}

static void show_key(scanner *self, mw_str key)
{
    show(self, key);
    bool is_server = self->depth > 0 && self->depth == self->server_depth;
    mw_str rest = key;
    for (mw_str part; mw_split(&rest, '.', &part);) {
        self->in_private |= !is_server && mw_is_listed(part, PRIVATE_MAPS);
        is_server = !is_server && mw_is_listed(part, SERVER_MAPS);
    }
    if (is_server && !self->in_header)
        self->server_depth = self->depth + 1;
    self->in_args = mw_str_is(key, "args");
    if (!self->in_args)
        self->expects_program = mw_is_listed(key, announcers);
}

static bool may_start_member(const scanner *self)
{
    return mw_is_one_of(self->last, "{,") || (self->line_start && !mw_is_one_of(self->last, ":="));
}

static void take_string(scanner *self)
{
    bool is_single = first_of(self->rest) == '\'';
    pass(self, &self->rest, quote_length(self->rest));
    mw_str body = self->rest;
    while (!mw_is_one_of(first_of(self->rest), "\r\n") &&
           (quote_length(self->rest) == 0 || (first_of(self->rest) == '\'') != is_single)) {
        bool escapes = !is_single &&
                       (mw_starts_with(self->rest, "\\\"") || mw_starts_with(self->rest, "\\\\"));
        self->rest = mw_str_skip(self->rest, escapes ? 2 : 1);
    }
    body.len -= self->rest.len;
    pass(self, &self->rest, quote_length(self->rest));
    bool is_glue =
        mw_span(body, NULL, PUNCTUATION).len == body.len; /* a lost quote makes such strings */
    self->expects_program &= !is_glue;
    bool is_key = mw_is_one_of(first_of(skip_blanks(self->rest)), ":=") && may_start_member(self) &&
                  !self->in_array && mw_until(body, ":,=").len == body.len &&
                  !mw_looks_random(body);
    self->in_header &=
        mw_is_one_of(first_of(self->rest), ".]") && mw_until(body, "]=").len == body.len;
    if (is_key || self->in_header || (mw_is_listed(body, config_words) && !self->expects_program))
        show_key(self, body);
    else if (is_glue)
        show(self, body);
    else
        show_value(self, body);
}

/* Part of a value may stand before = or : too, as in base64 or in user:password. */
static bool assigns(mw_str after)
{
    if (mw_starts_with(after, " = "))
        return true;
    mw_str separator = skip_blanks(after);
    mw_str value = skip_blanks(mw_str_skip(separator, 1));
    mw_str inside = mw_str_skip(value, quote_length(value));
    return mw_is_one_of(first_of(separator), ":=") &&
           (mw_is_one_of(first_of(value), "{[") ||
            (inside.ptr > value.ptr && !mw_is_one_of(first_of(inside), PUNCTUATION "\"'")));
}

static void take_word(scanner *self)
{
    mw_str word = self->rest;
    while (!mw_is_one_of(first_of(self->rest), PUNCTUATION) && quote_length(self->rest) == 0 &&
           (self->rest.ptr[0] == '/' || mark_length(self->rest) == 0))
        self->rest = mw_str_skip(self->rest, 1);
    word.len -= self->rest.len;
    bool is_key = may_start_member(self) && assigns(self->rest) && !mw_looks_random(word);
    if (is_key || self->in_header || mw_is_listed(word, config_words))
        show_key(self, word);
    else if (mw_is_harmless(word) && !mw_find(word, MW_STR("/"))) /* a path would be in quotes */
        show(self, word);
    self->expects_program &= is_key;
}

static void take_punctuation(scanner *self)
{
    char c = self->rest.ptr[0];
    pass(self, &self->rest, 1);
    if (!mw_is_one_of(c, " \t"))
        self->in_header = c == '[' && self->line_start &&
                          mw_is_listed(mw_until(self->rest, ".]\n"), config_words);
    if (mw_is_one_of(c, "[]{}"))
        self->in_array = c == '[';
    self->depth += (c == '{') - (c == '}');
    self->in_private &= c != '}' && !self->in_header;
    self->line_start = c == '\n' || (self->line_start && mw_is_space(c));
    self->expects_program &= !mw_is_one_of(c, "{}]");
    if (!mw_is_space(c))
        self->last = c;
}

mw_str mw_conceal(mw_arena *arena, mw_str text)
{
    scanner self = {text, mw_new_array(arena, char, text.len + 1), text, .line_start = true};
    if (!self.copy)
        return MW_STR("");
    memset(self.copy, '*', text.len);
    while (self.rest.len > 0) {
        if (mw_is_one_of(self.rest.ptr[0], PUNCTUATION)) {
            take_punctuation(&self);
        } else if (mark_length(self.rest) > 0) {
            pass(&self, &self.rest, mark_length(self.rest));
        } else {
            (quote_length(self.rest) > 0 ? take_string : take_word)(&self);
            self.last = '"';
            self.line_start = false;
        }
    }
    return (mw_str){self.copy, text.len};
}
