/* Rules that are names, globs or free text. */
#include "clients/permissions/reader.h"

enum {
    CUT_NAME = 63 /* clients shorten names to about this */
};

typedef mw_guard_reader reader;

void mw_guard_note(reader *self, mw_guard_kind kind, mw_str pattern, const char *client,
                   const char *server)
{
    mw_guard rule = {.kind = kind,
                     .file = self->file,
                     .pattern = mw_str_dup(self->arena, pattern),
                     .client = client,
                     .server = mw_strdup(self->arena, server),
                     .project_of = self->in_project ? self->client : NULL};
    if (mw_guard_is_for_whole_server(&rule, self->scratch))
        self->met_whole_server = true;
    else
        mw_push(self->arena, &self->guards->rules, rule);
}

void mw_guard_all(reader *self, const char *why)
{
    mw_guard_note(self, MW_GUARD_ALL, mw_cstr(why), NULL, NULL);
}

static void add_after(reader *self, const char *glob, const char *prefix)
{
    size_t literal = strcspn(glob, "*?");
    size_t len = strlen(prefix);
    if (strncmp(glob, prefix, MW_MIN(literal, len)) != 0)
        return;
    size_t shared = literal >= len ? len : 0;
    mw_guard_note(self, MW_GUARD_GLOB, mw_cstr(glob + shared), NULL, prefix + shared);
}

/* Where the server's name is not known, it may end at any punctuation. */
static void add_qualified(reader *self, const char *glob, const char *plain_server)
{
    if (plain_server) {
        add_after(self, glob, mw_format(self->scratch, "%s_", plain_server));
        add_after(self, glob, mw_format(self->scratch, "mcp_%s_", plain_server));
        return;
    }
    glob += strncmp(glob, "mcp_", strlen("mcp_")) == 0 ? strlen("mcp_") : 0;
    for (const char *at = strpbrk(glob, "_*"); at; at = strpbrk(at + 1, "_*"))
        add_after(self, at + (*at == '_'), "");
}

/* With * for what a client may have cut out of a long name. */
static mw_str uncut(reader *self, mw_str name)
{
    const char *dots = mw_find(name, MW_STR("..."));
    if (!dots && name.len < CUT_NAME)
        return name;
    mw_str head = dots ? mw_str_between(name.ptr, dots) : name;
    mw_str tail = mw_str_skip(name, head.len + strlen("..."));
    return mw_cstr(mw_format(self->scratch, "%.*s*%.*s", MW_STR_ARG(head), MW_STR_ARG(tail)));
}

void mw_guard_name(reader *self, mw_str written, mw_notation notation)
{
    if (notation == MW_NAMES_PREFIXED && !mw_starts_with_nocase(written, "mcp") &&
        !mw_starts_with(written, "*"))
        return;
    if (written.len > MW_LONGEST_RULE) {
        mw_guard_note(self, MW_GUARD_TEXT, written, NULL, NULL);
        return;
    }
    /* Brackets hold either the tool or a condition on its arguments. */
    const char *open = mw_find(written, MW_STR("("));
    if (open)
        mw_guard_name(self, mw_str_between(written.ptr, open), notation);
    const char *glob = mw_plain_spelling(self->scratch, uncut(self, written));
    if (notation != MW_NAMES_QUALIFIED && notation != MW_NAMES_PREFIXED)
        add_after(self, glob, "");
    if (notation != MW_NAMES_TOOL)
        add_qualified(self, glob, notation == MW_NAMES_LOOSELY ? NULL : self->plain_entry);
}

/* In free text, a prefixed name may be the start of a pattern. */
void mw_guard_prefixed_words(reader *self, mw_str text)
{
    for (mw_str word; mw_next_name(&text, &word);) {
        bool open =
            mw_ends_with(word, "_") || mw_starts_with(text, "*") || mw_starts_with(text, ".*");
        if (mw_starts_with(word, "mcp_") && word.len < MW_LONGEST_RULE)
            mw_guard_name(
                self, open ? mw_cstr(mw_format(self->scratch, "%.*s*", MW_STR_ARG(word))) : word,
                MW_NAMES_PREFIXED);
    }
}

void mw_guard_text(reader *self, mw_str text)
{
    mw_guard_note(self, MW_GUARD_TEXT, text, NULL, NULL);
    mw_guard_prefixed_words(self, text);
}

bool mw_guard_is_for_us(reader *self, mw_str name)
{
    return !self->entry || mw_glob_match(mw_plain_spelling(self->scratch, name), self->plain_entry);
}
