/* Checks whether the client starts an entry, and whether it reads each of its keys. */
#include "clients/config/keys.h"
#include "clients/config/shapes.h"
#include "commands/check/internal.h"

enum {
    HOUR_SECONDS = 3600,
    SECOND_MS = 1000,
    MOST_TYPOS = 2,
};

void mw_check_state(mw_checker *self)
{
    const mw_entry *entry = self->entry;
    const mcpw_entry *base = &entry->base;
    const char *title = self->dialect->client->title;
    if (base->state == MCPW_ENTRY_SHADOWED) {
        mw_issue issue = {.rule = MW_RULE_SHADOWED,
                          .related_message = "this one wins",
                          .related = mw_entry_place(mw_entry_of(base->shadowed_by))};
        mw_check_report(self, false, issue, "\"%s\" is %s", base->name, base->reason);
    } else if (entry->approval == MW_APPROVAL_PENDING ||
               entry->approval == MW_APPROVAL_FOLDER_UNTRUSTED) {
        mw_check_report(
            self, false, (mw_issue){.rule = MW_RULE_NOT_APPROVED, .hint = entry->approval_hint},
            "%s does not start this server until %s", title,
            entry->approval == MW_APPROVAL_PENDING ? "it is approved" : "the folder is trusted");
    } else if (base->state == MCPW_ENTRY_DISABLED) {
        mw_check_report(self, false, (mw_issue){.rule = MW_RULE_DISABLED, .hint = base->hint},
                        "\"%s\" is switched off: %s", base->name, base->reason);
    }
}

void mw_check_server_name(mw_checker *self)
{
    const char *symbols = self->dialect->unwise_symbols;
    if (symbols && strpbrk(self->entry->base.name, symbols))
        mw_check_report(self, false,
                        (mw_issue){.rule = MW_RULE_UNWISE_NAME, .hint = "use - instead"},
                        "policy rules in %s misread a server's name that holds %s",
                        self->dialect->client->title, symbols);
}

/* People write these keys for a role, although no client reads them. */
static const char *const *const synonyms[MW_ROLE_COUNT] = {
    [MW_ROLE_COMMAND] = MW_WORDS("cmd", "executable", "program"),
    [MW_ROLE_ARGS] = MW_WORDS("arguments", "argv"),
    [MW_ROLE_ENV] = MW_WORDS("envs", "envVars", "environmentVariables"),
    [MW_ROLE_ENV_FILE] = MW_WORDS("env_file"),
    [MW_ROLE_CWD] = MW_WORDS("workingDirectory", "working_directory", "workingDir", "workdir"),
    [MW_ROLE_URL] = MW_WORDS("uri", "endpoint", "baseUrl", "server_url"),
    [MW_ROLE_HEADERS] = MW_WORDS("httpHeaders", "requestInit"),
};

static bool has_key(const char *const *paths, const char *key)
{
    for (; paths && *paths; paths++)
        if (mw_str_is(mw_until(mw_cstr(*paths), "."), key))
            return true;
    return false;
}

/* Returns MW_ROLE_COUNT if the key has no role. */
static mw_role role_of(const char *const *const keys[MW_ROLE_COUNT], const char *key)
{
    mw_role role = 0;
    while (role < MW_ROLE_COUNT && !mw_strv_has(keys[role], key))
        role++;
    return role;
}

static bool reads_key(const mw_dialect *dialect, const char *key)
{
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++)
        if (has_key(dialect->keys[role], key))
            return true;
    return mw_strv_has(dialect->other_keys, key) || mw_strv_has(dialect->refused_keys, key) ||
           mw_typed_key_find(dialect, key);
}

static bool any_client_reads(const char *key)
{
    mw_each_ai_client(client)
        if (reads_key(&client->config, key))
            return true;
    return false;
}

static const char *usual_key(const mw_dialect *dialect, mw_role role)
{
    const char *const *keys = role < MW_ROLE_COUNT ? dialect->keys[role] : NULL;
    for (const char *const *usual = MW_WORDS("url", "env", "type", "headers"); *usual; usual++)
        if (mw_strv_has(keys, *usual))
            return *usual;
    return keys ? keys[mw_strv_count(keys) - 1] : NULL;
}

/* Whether the server starts without something that it was meant to get. */
static bool is_loss(const mw_checker *self, mw_role role)
{
    return (role == MW_ROLE_ARGS || role == MW_ROLE_ENV) && !self->entry->base.remote &&
           !self->entry->roles[role].node && mw_dialect_verified(self->dialect, MW_FACT_KEYS);
}

/* Holds the entry if the member just reported may restrict it, as arguments and variables can. */
static void hold_if_restricting(mw_checker *self, const mw_node *member, mw_role role)
{
    bool is_lost = (role == MW_ROLE_ARGS || role == MW_ROLE_ENV) && member->count > 0 &&
                   !self->entry->base.remote && !self->entry->roles[role].node;
    bool may_restrict =
        role == MW_ROLE_DENY_TOOLS ? member->count > 0 : mw_member_restricts(member);
    if (self->arena->failed || !(is_lost || may_restrict))
        return;
    self->remarks.items[self->remarks.count - 1].restores = true;
    mw_hold_entry(self);
}

static bool says_nothing(const mw_node *member, mw_role role)
{
    if (role == MW_ROLE_ENABLED || role == MW_ROLE_DISABLED)
        return role == MW_ROLE_ENABLED ? mw_is_true(member) : mw_is_false(member);
    return role == MW_ROLE_TYPE || member->kind == MW_NULL ||
           (member->count == 0 && (member->kind == MW_ARRAY || member->kind == MW_OBJECT));
}

static void advise_switch(mw_checker *self, mw_issue *issue, const mw_node *member, mw_role role)
{
    mw_role opposite = role == MW_ROLE_ENABLED ? MW_ROLE_DISABLED : MW_ROLE_ENABLED;
    const char *key = usual_key(self->dialect, opposite);
    issue->hint = "to stop the server, switch it off in the client, or remove the entry";
    if (!key)
        return;
    const char *value = opposite == MW_ROLE_ENABLED ? "false" : "true";
    const char *text = self->file->toml ? mw_format(self->arena, "%s = %s", key, value)
                                        : mw_format(self->arena, "\"%s\": %s", key, value);
    issue->hint = mw_format(self->arena, "to stop the server, write %s", text);
    if (member->kind == MW_BOOL && !self->entry->roles[opposite].node)
        issue->repair =
            (mw_edit){mw_str_between(member->raw_key.ptr, member->raw.ptr + member->raw.len), text};
}

static void report_ignored(mw_checker *self, mw_setting member, mw_role role)
{
    const char *key = member.node->key.ptr;
    const char *own = usual_key(self->dialect, role);
    bool known = mw_dialect_verified(self->dialect, MW_FACT_KEYS);
    mw_issue issue = {
        .rule = MW_RULE_IGNORED_KEY, .place = mw_setting_key_place(member), .hint = "remove it"};
    if (role == MW_ROLE_ENABLED || role == MW_ROLE_DISABLED) {
        advise_switch(self, &issue, member.node, role);
    } else if (own) {
        issue.hint = mw_format(self->arena, "its key for this is \"%s\"", own);
        if (known && mw_may_rename(self, member.node, own, role) && !mw_equal(key, "requestInit"))
            issue.repair = mw_check_rename(self, member, mw_cstr(own));
    } else if (role == MW_ROLE_ARGS) {
        issue.hint = "add the arguments to the array in \"command\"";
    } else if (role == MW_ROLE_CWD) {
        issue.hint = "use absolute paths in the command and its arguments";
    }
    mw_check_report(self, is_loss(self, role), issue, "%s read \"%s\"",
                    mw_check_does_not(self, known), key);
    hold_if_restricting(self, member.node, role);
}

static const char *meant_key(mw_checker *self, mw_str key)
{
    mw_strings own = {0};
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++)
        for (const char *const *name = self->dialect->keys[role]; name && *name; name++)
            if (!strchr(*name, '.'))
                mw_push(self->arena, &own, *name);
    for (const char *const *name = self->dialect->other_keys; name && *name; name++)
        mw_push(self->arena, &own, *name);
    for (const mw_typed_key *row = self->dialect->typed_keys; row && row->path; row++)
        if (!strchr(row->path, '.') && !mw_strv_has(mw_strv(&own), row->path))
            mw_push(self->arena, &own, row->path);
    const char *word = mw_str_dup(self->arena, mw_trim(key)).ptr;
    const char *meant = mw_nearest(word, mw_strv(&own));
    return meant && mw_edit_distance(mw_cstr(word), mw_cstr(meant)) <= MOST_TYPOS ? meant : NULL;
}

static void check_unknown_key(mw_checker *self, mw_setting member)
{
    mw_str key = member.node->key;
    const char *meant = meant_key(self, key);
    mw_issue issue = {.rule = MW_RULE_MISSPELT_KEY, .place = mw_setting_key_place(member)};
    if (meant && mw_is_commented_out(key, meant)) {
        issue.hint = mw_format(self->arena, "to put it in force, rename it to \"%s\"", meant);
        mw_check_report(self, false, issue, "unknown key \"%s\", which has no effect", key.ptr);
    } else if (meant) {
        issue.hint = mw_format(self->arena, "did you mean \"%s\"?", meant);
        mw_role role = role_of(self->dialect->keys, meant);
        if (mw_is_typo(key, meant) && mw_may_rename(self, member.node, meant, role))
            issue.repair = mw_check_rename(self, member, mw_cstr(meant));
        mw_check_report(self, is_loss(self, role), issue, "unknown key \"%s\"%s", key.ptr,
                        mw_trim(key).len < key.len ? ", with a space in its quotes" : "");
        hold_if_restricting(self, member.node, role);
    } else if (mw_is_conventional_name(key) && member.node->kind == MW_STRING) {
        issue.rule = MW_RULE_IGNORED_KEY;
        issue.hint = mw_format(self->arena, "if it is a variable, move it into \"%s\"",
                               usual_key(self->dialect, MW_ROLE_ENV));
        mw_check_report(self, false, issue, "%s read \"%s\" here", mw_check_does_not(self, true),
                        key.ptr);
    }
}

static bool is_nested_server(const mw_node *member)
{
    bool is_map = mw_strv_has(mw_generic_client.config.roots, member->key.ptr);
    const mw_node *inner = is_map && !mw_looks_like_server(member) ? member->first : member;
    return mw_looks_like_server(inner) &&
           (is_map || mw_get(inner, "command") || mw_get(inner, "type") || inner->count == 1);
}

static void check_key(mw_checker *self, mw_setting member)
{
    const mw_entry *entry = self->entry;
    const char *key = member.node->key.ptr;
    bool has_transport = entry->roles[MW_ROLE_COMMAND].node || entry->base.remote;
    mw_role role = role_of(mw_generic_client.config.keys, key);
    /* Without a transport, the loader has already reported these keys. */
    if (!has_transport && (role == MW_ROLE_URL || mw_looks_like_server(member.node)))
        return;
    role = role < MW_ROLE_COUNT ? role : role_of(synonyms, key);
    if (role < MW_ROLE_COUNT) {
        if (!says_nothing(member.node, role))
            report_ignored(self, member, role);
    } else if (any_client_reads(key)) {
        if (mw_dialect_verified(self->dialect, MW_FACT_KEYS) && !says_nothing(member.node, role) &&
            !mw_strv_has(MW_WORDS("name", "description", "version", "source", "transport"), key))
            report_ignored(self, member, role);
    } else if (has_transport && is_nested_server(member.node)) {
        mw_check_report(self, true,
                        (mw_issue){.rule = MW_RULE_STRAY_ENTRY,
                                   .place = mw_setting_key_place(member),
                                   .hint = "move it up, beside the other servers"},
                        "\"%s\" is nested inside \"%s\", so it is never started", key,
                        entry->base.name);
    } else {
        check_unknown_key(self, member);
    }
}

void mw_check_keys(mw_checker *self)
{
    if (mw_ignores_restriction(self->dialect, self->entry->node))
        mw_hold_entry(self);
    mw_each_child(member, self->entry->node)
        if (!reads_key(self->dialect, member->key.ptr) &&
            !mw_plugin_reads_key(self->file->plugin, member->key.ptr))
            check_key(self, (mw_setting){.node = member, .file = self->file});
}

void mw_check_timeouts(mw_checker *self)
{
    const mw_dialect *dialect = self->dialect;
    for (const mw_timeout_key *known = dialect->timeouts; known && known->key; known++) {
        mw_setting timeout = mw_entry_get(self->entry, known->key);
        mw_issue issue = {.rule = MW_RULE_TIMEOUT_UNIT, .place = mw_setting_place(timeout)};
        bool seconds = known->unit == MW_SECONDS;
        double value = 0;
        const mw_typed_key *row = mw_typed_key_find(dialect, known->key);
        /* The loader has already reported a value that the key's row does not take. */
        if (row && timeout.node && !mw_typed_key_takes(row, timeout.node))
            continue;
        if (mw_is(timeout.node, MW_STRING)) {
            issue.rule = MW_RULE_WRONG_TYPE;
            issue.hint = "write a number, without quotes or a unit";
            mw_check_report(self, dialect->drops_file, issue,
                            "\"%s\" must be a number, not a string%s", known->key,
                            dialect->drops_file ? "; this makes the client refuse the whole file"
                                                : "");
        } else if (mw_number(timeout.node, &value) &&
                   (seconds ? value > HOUR_SECONDS : value > 0 && value < SECOND_MS)) {
            issue.hint = seconds ? "divide it by 1000" : "multiply it by 1000";
            mw_check_report(self, dialect->refuses_long_timeouts, issue,
                            "%s reads \"%s\" in %s, so this is %s", dialect->client->title,
                            known->key, seconds ? "seconds" : "milliseconds",
                            seconds ? "more than an hour" : "less than a second");
        }
    }
}
