/* Collects the rules that are names, globs or free text. */
#include "clients/permissions/internal.h"

enum {
    SHORTENED_NAME_LENGTH = 63 /* Clients shorten long names to about this length. */
};

typedef mw_permission_reader reader;

void mw_collect_rule(reader *self, mw_permission_kind kind, mw_str pattern, const char *client,
                     const char *server)
{
    mw_permission_rule rule = {.kind = kind,
                               .file = self->file,
                               .pattern = mw_str_dup(self->arena, pattern),
                               .client = client,
                               .server = mw_strdup(self->arena, server),
                               .kept_by = self->client->id,
                               .project_of = self->in_project ? self->client->id : NULL};
    if (mw_is_for_whole_server(&rule, self->scratch))
        self->met_whole_server = true;
    else
        mw_push(self->arena, &self->permissions->rules, rule);
}

void mw_collect_all_tools(reader *self, const char *why)
{
    mw_collect_rule(self, MW_PERMISSION_ALL, mw_cstr(why), NULL, NULL);
}

/* Returns the word that marks the client's MCP tools, in plain spelling. */
static const char *prefix_of(reader *self)
{
    const char *own = self->client->model_view.prefix;
    return own ? mw_plain_spelling(self->scratch, mw_cstr(own)) : "mcp";
}

static void add_after(reader *self, const char *glob, const char *prefix)
{
    size_t literal = strcspn(glob, "*?");
    size_t len = strlen(prefix);
    if (strncmp(glob, prefix, MW_MIN(literal, len)) != 0)
        return;
    size_t shared = literal >= len ? len : 0;
    mw_collect_rule(self, MW_PERMISSION_GLOB, mw_cstr(glob + shared), NULL, prefix + shared);
}

/* Where the server's name is not known, it may end at any punctuation. */
static void add_qualified(reader *self, const char *glob, const char *plain_server)
{
    const char *prefix = mw_format(self->scratch, "%s_", prefix_of(self));
    if (plain_server) {
        add_after(self, glob, mw_format(self->scratch, "%s_", plain_server));
        add_after(self, glob, mw_format(self->scratch, "%s%s_", prefix, plain_server));
        return;
    }
    glob += strncmp(glob, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    for (const char *at = strpbrk(glob, "_*"); at; at = strpbrk(at + 1, "_*"))
        add_after(self, at + (*at == '_'), "");
}

/* Put * in place of what a client may have cut out of a long name. */
static mw_str as_glob_if_shortened(reader *self, mw_str name)
{
    const char *dots = mw_find(name, MW_STR("..."));
    if (!dots && name.len < SHORTENED_NAME_LENGTH)
        return name;
    mw_str head = dots ? mw_str_between(name.ptr, dots) : name;
    mw_str tail = mw_str_skip(name, head.len + strlen("..."));
    return mw_cstr(mw_format(self->scratch, "%.*s*%.*s", MW_STR_ARG(head), MW_STR_ARG(tail)));
}

void mw_collect_name(reader *self, mw_str written, mw_notation notation)
{
    if (notation == MW_NAMES_PREFIXED && !mw_starts_with_nocase(written, prefix_of(self)) &&
        !mw_starts_with(written, "*"))
        return;
    if (written.len > MW_LONGEST_RULE) {
        mw_collect_rule(self, MW_PERMISSION_TEXT, written, self->client->id, NULL);
        return;
    }
    /* Brackets hold either the tool or a condition on its arguments. */
    const char *open = mw_find(written, MW_STR("("));
    if (open)
        mw_collect_name(self, mw_str_between(written.ptr, open), notation);
    const char *glob = mw_plain_spelling(self->scratch, as_glob_if_shortened(self, written));
    if (notation != MW_NAMES_QUALIFIED && notation != MW_NAMES_PREFIXED)
        add_after(self, glob, "");
    if (notation != MW_NAMES_TOOL)
        add_qualified(self, glob, notation == MW_NAMES_LOOSELY ? NULL : self->plain_entry);
}

/* In free text, a prefixed name may be the start of a pattern. */
void mw_collect_prefixed_words(reader *self, mw_str text)
{
    const char *prefix = mw_format(self->scratch, "%s_", prefix_of(self));
    for (mw_str word; mw_next_run(&text, MW_NAME_SYMBOLS, &word);) {
        bool open =
            mw_ends_with(word, "_") || mw_starts_with(text, "*") || mw_starts_with(text, ".*");
        if (mw_starts_with(word, prefix) && word.len < MW_LONGEST_RULE)
            mw_collect_name(
                self, open ? mw_cstr(mw_format(self->scratch, "%.*s*", MW_STR_ARG(word))) : word,
                MW_NAMES_PREFIXED);
    }
}

void mw_collect_text(reader *self, mw_str text)
{
    mw_collect_rule(self, MW_PERMISSION_TEXT, text, self->client->id, NULL);
    mw_collect_prefixed_words(self, text);
}

bool mw_names_our_server(reader *self, mw_str name)
{
    return !self->entry || mw_glob_match(mw_plain_spelling(self->scratch, name), self->plain_entry);
}
