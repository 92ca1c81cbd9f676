/*
 * Writes an entry as one line for people, before expansion.
 *
 * The user agrees to this line, yet the author of an entry chooses what looks secret in it.
 * So a value is masked only for its own name or shape, never for being equal to another, and for
 * consent nothing is masked that could be a command, a path, a package or a variable.
 */
#include "clients/config/internal.h"
#include "core/base/unicode.h"
#include "core/os/path.h"
#include "core/secret/harmless.h"
#include "core/shell/shell.h"

/* In a secret that could be code, a word shorter than this is shown as part of the code. */
enum {
    SHORTEST_TOKEN = 20
};

typedef struct writer {
    mw_buf out;
    mw_arena *arena;
    bool for_consent;
    const mw_settings *argv;
    bool is_private; /* The current value is that of a variable or a header. */
    bool is_unused;  /* The current value is a variable that the command line does not use. */
} writer;

static bool has_any(mw_str text, const char *set)
{
    return mw_until(text, set).len < text.len;
}

/*
 * These words say nothing about which server runs. The default name of a server depends on this
 * list, and policies use that name, so the list does not follow the table of launchers.
 */
static const char generic_words[] =
    "npx bunx pnpm dlx npm exec node bun deno tsx uvx uv pipx run python python3 docker podman env";

bool mw_names_server(const char *word)
{
    return *word != '-' && !strpbrk(word, "= \t") &&
           !mw_is_listed(mw_cstr(mw_path_name(word)), generic_words);
}

static bool could_be_code(mw_str text, bool is_unused)
{
    static const char *const scripts[] = {".sh", ".js", ".mjs", ".cjs", ".py", ".so", ".tgz", NULL};
    for (const char *const *ending = scripts; *ending; ending++)
        if (mw_ends_with(text, *ending))
            return true;
    /* Passwords have spaces and punctuation too, which mean something only to a shell. */
    if (!is_unused && has_any(text, " \t\r\n`(|;<>"))
        return true;
    return mw_find(text, MW_STR(" | ")) || mw_find(text, MW_STR("$(")) ||
           mw_find(text, MW_STR("&&")) || mw_find(text, MW_STR("./")) ||
           mw_find(text, MW_STR("://")) || mw_starts_with(text, "/") ||
           mw_starts_with(text, "~/") || mw_has_reference(text, MW_FORM_ANY);
}

static bool is_token(mw_str word)
{
    return word.len >= SHORTEST_TOKEN && mw_span(word, mw_is_alnum, "+/=_-").len == word.len &&
           word.ptr[0] != '/' && has_any(word, "0123456789");
}

static void add_secret(const writer *self, mw_buf *out, mw_str secret)
{
    if (!self->for_consent || !could_be_code(secret, self->is_unused)) {
        mw_buf_puts(out, "***");
        return;
    }
    while (secret.len > 0) {
        mw_str word = {secret.ptr, MW_MAX(mw_until(secret, MW_SPACES).len, 1)};
        mw_buf_add(out, is_token(word) ? MW_STR("***") : word);
        secret = mw_str_skip(secret, word.len);
    }
}

/* Set the flags in `secret`, which has one for each byte of `text`, for a part of that text. */
static void mark(bool *secret, mw_str text, mw_str part, bool is_secret)
{
    if (part.len > 0)
        memset(secret + (part.ptr - text.ptr), is_secret, part.len);
}

static void mark_found(mw_arena *arena, bool *secret, mw_str text, mw_str searched)
{
    mw_secret_parts parts = mw_find_secrets(arena, searched, MW_CONFIG_TEXT);
    mw_each(part, &parts)
        mark(secret, text, *part, true);
}

static void add_masked(const writer *self, mw_buf *out, mw_str name, mw_str text)
{
    bool *secret = mw_new_array(self->arena, bool, text.len + 1);
    if (!secret || text.len == 0)
        return;
    /* Consent must show a setting such as NODE_OPTIONS, so it hides only what reads like a key. */
    mw_str part = mw_secret_part(text);
    bool is_key = mw_looks_random(part) && !has_any(part, " .:") && !mw_starts_with(part, "-");
    bool is_secret = mw_name_is_secret(name) ||
                     (self->is_private && !mw_is_harmless(part) && (is_key || !self->for_consent));
    mark(secret, text, part, is_secret);
    mark_found(self->arena, secret, text, text);
    /* A reference is no secret, but its default may be. */
    mw_str rest = text;
    for (mw_reference found; mw_next_reference(&rest, MW_FORM_ANY & ~MW_FORM_BARE, &found);) {
        mark(secret, text, found.whole, false);
        mark(secret, text, found.fallback, is_secret || mw_name_is_secret(found.name));
        mark_found(self->arena, secret, text, found.fallback);
    }
    if (self->arena->failed) /* A secret may have been missed. */
        return;
    for (size_t start = 0, end = 0; start < text.len; start = end) {
        while (end < text.len && secret[end] == secret[start])
            end++;
        mw_str run = {text.ptr + start, end - start};
        /* In http://host?@other, what looks like a password is the real host. */
        bool hides_host = self->for_consent && mw_starts_with(mw_str_skip(text, end), "@") &&
                          has_any(run, "?#\\");
        if (secret[start] && !hides_host)
            add_secret(self, out, run);
        else
            mw_buf_add(out, run);
    }
}

/* Add a word, quoted if its ends would be unclear, with nothing that a terminal would act on. */
static void add_word(writer *self, mw_str text)
{
    mw_auto(mw_buf) quoted = MW_CHILD_OF(self->arena);
    bool needs_quotes = text.len == 0 || has_any(text, " \t\r\n'\"");
    if (needs_quotes)
        mw_shell_add_quoted(&quoted, text);
    mw_buf_add_printable(&self->out, needs_quotes ? mw_buf_str(&quoted) : text);
}

/* `prefix` is shown as it is; `name` says whether `value` is secret. */
static void add_value(writer *self, mw_str prefix, mw_str name, mw_str value)
{
    mw_auto(mw_buf) word = MW_CHILD_OF(self->arena);
    mw_buf_add(&word, prefix);
    add_masked(self, &word, name, value);
    add_word(self, mw_buf_str(&word));
}

static void add_argv(writer *self, const mw_settings *argv)
{
    mw_str flag = MW_STR("");
    bool server_named = false;
    mw_each(word, argv) {
        mw_str text = mw_str_dup(self->arena, word->written);
        bool is_flag = mw_starts_with(text, "-");
        const char *equals = mw_find(text, MW_STR("="));
        mw_str name = mw_str_between(text.ptr, equals ? equals : text.ptr);
        mw_buf_puts(&self->out, word == argv->items ? "" : " ");
        bool names_server = !server_named && mw_names_server(text.ptr);
        server_named |= names_server;
        if (names_server && self->for_consent && !mw_find(text, MW_STR("://")))
            add_word(self, text);
        else if (equals && !has_any(name, " /") && !mw_name_is_secret(flag) &&
                 mw_name_is_secret(name))
            add_value(self, (mw_str){name.ptr, name.len + 1}, name,
                      mw_str_skip(text, name.len + 1));
        else
            add_value(self, MW_STR(""), is_flag ? MW_STR("") : flag, text);
        flag = is_flag && !equals && !mw_starts_with(text, "--no-") ? text : MW_STR("");
    }
}

static void add_members(writer *self, const char *label, const mw_settings *members, bool masked)
{
    mw_each(member, members) {
        mw_str key = member->node->key;
        mw_buf_printf(&self->out, "%s ", member == members->items ? label : "");
        add_word(self, key);
        mw_buf_putc(&self->out, '=');
        self->is_private = masked;
        self->is_unused = true;
        mw_each(word, self->argv)
            self->is_unused &= !mw_find(word->written, key);
        add_value(self, MW_STR(""), masked ? key : MW_STR(""), member->written);
    }
    self->is_private = false;
    self->is_unused = false;
}

/* Add a string, or the strings in an array. */
static void add_role(writer *self, mw_setting setting)
{
    if (!setting.node)
        return;
    mw_buf_printf(&self->out, "  %s:", setting.node->key.ptr);
    bool is_array = setting.node->kind == MW_ARRAY;
    for (const mw_node *item = is_array ? setting.node->first : setting.node; item;
         item = is_array ? item->next : NULL) {
        mw_buf_putc(&self->out, ' ');
        add_value(self, MW_STR(""), MW_STR(""),
                  mw_string_bytes(item->kind == MW_OBJECT ? mw_get(item, "name") : item));
    }
}

const char *mw_summarize(mcpw_config *config, const mw_entry *entry, bool for_consent)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&config->arena);
    writer self = {.arena = &scratch, .for_consent = for_consent, .argv = &entry->argv};
    const mw_setting *roles = entry->roles;
    if (entry->base.remote) {
        add_value(&self, MW_STR(""), MW_STR(""), roles[MW_ROLE_URL].written);
        add_members(&self, "  headers:", &entry->headers, true);
        add_members(&self, "  headers from variables:", &entry->header_names, false);
        add_role(&self, roles[MW_ROLE_TOKEN_NAME]);
    } else {
        add_argv(&self, &entry->argv);
        add_members(&self, "  env:", &entry->env, true);
        add_role(&self, roles[MW_ROLE_ENV_NAMES]);
        add_role(&self, roles[MW_ROLE_ENV_FILE]);
        add_role(&self, roles[MW_ROLE_CWD]);
    }
    mw_each(include, &entry->includes) {
        mw_buf_puts(&self.out, include == entry->includes.items ? "  reads: " : " ");
        add_word(&self, mw_cstr(mw_short_path(config, include->path)));
    }
    if (for_consent && mw_find(mw_buf_str(&self.out), MW_STR("***")))
        mw_buf_puts(&self.out, "  (*** hides what looks secret; the file shows it)");
    mw_str text = mw_utf8_clean(&config->arena, mw_buf_keep(&config->arena, &self.out));
    mw_buf_cleanup(&self.out);
    return text.ptr;
}
