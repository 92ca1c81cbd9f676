/* Checks a tool's name, as the server gives it and as the client passes it on. */
#include "commands/lint/internal.h"

#include "clients/presentation.h"
#include "core/base/unicode.h"

enum {
    USUAL_LIMIT = 64
};

static const mw_fault bad_characters = {
    .rule = "name-characters",
    .rejection = "CLIENTS refuse it, and so do Anthropic's and OpenAI's "
                 "APIs unless the client rewrites it",
    .only = MW_REFUSES_ODD_NAMES,
    .hint = "use only A-Z, a-z, 0-9, _ and -",
    .is_one_cause = true,
};
static const mw_fault not_an_identifier = {
    .rule = "name-characters",
    MW_BY_PICKY_CLIENTS,
    .hint = "start with a letter, and use only letters, digits and _",
};
static const mw_fault too_long = {
    .rule = "name-too-long",
    .rejection = "CLIENTS reject a name longer than 64, as does OpenAI's API",
    .only = MW_REFUSES_LONG_NAMES,
    .hint = "shorten it, and leave room for the prefix that clients add",
    .is_one_cause = true,
};
static const mw_fault too_long_for_client = {
    .rule = "name-too-long",
    MW_BY_THIS_CLIENT,
    .hint = "shorten the tool's name, or the server's name in the config",
    .is_one_cause = true,
};
static const mw_fault too_long_with_prefix = {
    .rule = "name-too-long",
    .is_minor = true,
    .rejection = "OpenAI's API rejects a name longer than 64",
    .hint = "shorten the tool's name, or the server's name in the config",
    .is_one_cause = true,
};
static const mw_fault duplicate = {
    .rule = "duplicate-name",
    .rejection = "Anthropic's API rejects the whole request, or the client keeps only one",
    .hint = "give each tool a unique name",
    .is_one_cause = true,
};
static const mw_fault collision = {
    .rule = "duplicate-name",
    MW_BY_THIS_CLIENT,
    .hint = "make the names differ early, and in letters or digits",
    .is_one_cause = true,
};

static void check_characters(mw_inspection *self)
{
    mw_str name = self->tool.name;
    mw_str rest = mw_str_skip(name, mw_span(name, mw_is_alnum, "_-").len);
    if (name.len == 0) {
        mw_flag(self, &bad_characters, NULL, "the name is empty");
    } else if (rest.len > 0) {
        const char *start = rest.ptr;
        mw_utf8_next(&rest);
        mw_flag(self, &bad_characters, NULL, "the name has the character \"%s\"",
                mw_quote(self, mw_str_between(start, rest.ptr)));
    } else if ((mw_presentation_of(self->entry->base.client)->strictness &
                MW_DROPS_UNUSUAL_TOOLS) &&
               (!mw_is_alpha(*name.ptr) || mw_find(name, MW_STR("-")))) {
        mw_flag(self, &not_an_identifier, NULL, "the name has a hyphen, or starts with no letter");
    }
}

static mw_str presented_by(mw_inspection *self, const char *client)
{
    return mw_cstr(mw_presented_name(&self->scratch, mw_presentation_of(client),
                                     self->entry->base.name, self->reported_name,
                                     self->tool.name.ptr));
}

static void check_length(mw_inspection *self, mw_str presented)
{
    size_t limit = mw_presentation_of(self->entry->base.client)->name_limit;
    size_t bare = mw_utf8_length(self->tool.name);
    /* For a client that is not known, assume the most common prefix. */
    if (!mw_client_is_known(self))
        presented = presented_by(self, mw_most_copied_client->id);
    size_t full = mw_utf8_length(presented);
    if (limit > 0 && full > limit)
        mw_flag(self, &too_long_for_client, NULL,
                "the name is too long for %s, which makes it %zu characters and takes %zu",
                self->entry->dialect->client->title, full, limit);
    else if (bare > USUAL_LIMIT)
        mw_flag(self, &too_long, NULL, "the name has %zu characters", bare);
    else if (full > USUAL_LIMIT)
        mw_flag(self, &too_long_with_prefix, NULL,
                "with a client's prefix the name has %zu characters (%s)", full,
                mw_quote(self, presented));
}

static void check_uniqueness(mw_inspection *self, mw_str presented)
{
    const char *twin = mw_map_get(&self->presented_names, presented);
    if (mw_map_get(&self->names, self->tool.name))
        mw_flag(self, &duplicate, NULL, "the name is listed more than once");
    else if (twin)
        mw_flag(self, &collision, NULL, "%s rewrites this name and %s alike, and loses one of them",
                self->entry->dialect->client->title, twin);
    mw_map_put(&self->arena, &self->names, self->tool.name, self->tool.label);
    mw_map_put(&self->arena, &self->presented_names, mw_str_dup(&self->arena, presented),
               self->tool.label);
}

void mw_lint_name(mw_inspection *self)
{
    if (!mw_string(mw_get(self->tool.node, "name")))
        return;
    mw_str presented = presented_by(self, self->entry->base.client);
    check_characters(self);
    check_length(self, presented);
    check_uniqueness(self, presented);
}
