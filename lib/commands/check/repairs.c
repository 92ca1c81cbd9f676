/*
 * Decides which repairs are safe. A rule proposes an edit, and no edit may switch something on,
 * widen a permission or alter a value that might be meant. Each test names what is allowed, so a
 * key or value that nobody has thought of is left alone.
 */
#include "clients/config/keys.h"
#include "commands/check/internal.h"
#include "core/os/file.h"

static bool is_launchers_word(const mw_checker *self, const mw_entry_value *value)
{
    return value->role == MW_ROLE_ARGS && self->bundle.main.ecosystem != MW_ECOSYSTEM_NONE &&
           (value->setting.node == self->bundle.main.setting.node ||
            (self->run.count > 1 && value == self->run.words[1] && *value->setting.text == '-'));
}

bool mw_may_respell(const mw_checker *self, const mw_entry_value *value)
{
    if (value->use == MW_USE_OTHER)
        return is_launchers_word(self, value);
    /* If a file has this exact name, the name is meant, however odd it looks. */
    const char *path = value->use == MW_USE_URL ? NULL : mw_check_resolve(self, value);
    return !path || mw_file_kind_of(path) == MW_FILE_MISSING;
}

/* Returns the key or flag of a value. The flag may be in the same argument, as in --dir=x. */
static mw_str name_of(const mw_entry_value *value)
{
    mw_str text = value->setting.written;
    return value->role == MW_ROLE_ARGS && mw_starts_with(text, "-") ? mw_until(text, "=")
                                                                    : value->name;
}

bool mw_may_repair_path(const mw_checker *self, const mw_entry_value *value)
{
    const char *const *endings =
        MW_WORDS("path", "dir", "directory", "folder", "file", "home", "root");
    return mw_name_ends_in(name_of(value), endings) || mw_may_respell(self, value);
}

bool mw_may_expand(const mw_entry_value *value, const mw_reference *reference)
{
    if (value->for_shell || value->use != MW_USE_OTHER)
        return !value->for_shell;
    /* A reference inside other text, or one that looks like a template, may be for the server. */
    mw_str text = value->setting.written;
    mw_str before = mw_str_between(text.ptr, reference->whole.ptr);
    mw_str after = mw_str_skip(text, before.len + reference->whole.len);
    bool is_first = before.len == 0 || mw_str_is(before, "Bearer ") ||
                    (mw_starts_with(before, "-") && before.len == mw_until(text, "=").len + 1);
    if (!is_first || (after.len > 0 && after.ptr[0] != '/') || reference->form == MW_FORM_BARE)
        return false;
    return reference->form != MW_FORM_BRACED || mw_name_is_vital(name_of(value)) ||
           mw_str_equal(value->name, reference->name);
}

bool mw_is_switch(const mw_entry_value *value)
{
    const char *const *states = MW_WORDS("true", "false", "1", "0", "yes", "no", "on", "off");
    return mw_strv_has_nocase(states, value->setting.written) &&
           !mw_name_is_vital(mw_trim(value->name));
}

/* Whether a file of lower precedence may have a tool list, which a new list here would replace. */
static bool may_replace_a_list(const mw_checker *self)
{
    return self->dialect->deep_merge && !(self->file->site && self->file->scope == MCPW_SCOPE_USER);
}

static bool fits_role(const mw_checker *self, const mw_node *member, mw_role role)
{
    const mw_entry *entry = self->entry;
    bool is_local = !entry->base.remote;
    switch (role) {
    case MW_ROLE_TYPE:
        return member->kind == MW_STRING;
    case MW_ROLE_COMMAND:
        return is_local && (member->kind == MW_STRING || member->kind == MW_ARRAY);
    case MW_ROLE_URL:
        return !entry->roles[MW_ROLE_COMMAND].node && member->kind == MW_STRING;
    case MW_ROLE_ARGS:
        return is_local && member->kind == MW_ARRAY;
    case MW_ROLE_ENV:
        return is_local && member->kind == MW_OBJECT;
    case MW_ROLE_CWD:
        return is_local && member->kind == MW_STRING;
    case MW_ROLE_HEADERS:
        return !is_local && member->kind == MW_OBJECT;
    case MW_ROLE_ENABLED:
    case MW_ROLE_DISABLED:
        return member->kind == MW_BOOL && mw_member_restricts(member);
    case MW_ROLE_ALLOW_TOOLS:
    case MW_ROLE_DENY_TOOLS:
        return member->kind == MW_ARRAY && mw_member_restricts(member) && !may_replace_a_list(self);
    default: /* The other roles would hand the user's variables to the server. */
        return false;
    }
}

bool mw_may_rename(const mw_checker *self, const mw_node *member, const char *key, mw_role role)
{
    if (mw_get(self->entry->node, key))
        return false;
    if (role < MW_ROLE_COUNT)
        return !self->entry->roles[role].node && fits_role(self, member, role);
    if (strstr(key, "timeout"))
        return member->kind == MW_NUMBER;
    return mw_equal(key, "description") || (member->kind == MW_BOOL && mw_member_restricts(member));
}

void mw_hold_back_repairs(mw_checker *self)
{
    mw_each(remark, &self->remarks) {
        if (!remark->finding->fixable || !remark->entry || remark->restores ||
            !mw_map_get(&self->held, mw_address_key(self->arena, remark->entry)))
            continue;
        mcpw_finding *copy = mw_finding_dup(self->arena, remark->finding);
        if (!copy)
            return;
        copy->fixable = false;
        remark->finding = copy;
    }
}

void mw_hold_entry(mw_checker *self)
{
    mw_map_put(self->arena, &self->held, mw_address_key(self->arena, self->entry), self->entry);
}
