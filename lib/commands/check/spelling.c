/* Checks for characters that got into a value by typing, pasting or escaping. */
#include "commands/check/internal.h"
#include "core/base/unicode.h"
#include "core/doc/syntax.h"

#define CONTROLS "\b\f\n\r\t\033"

/* Makes an edit that replaces `part` with `text`, unless the value may be meant as it is. */
static mw_edit respell(mw_checker *self, const mw_entry_value *value, mw_str part, mw_str text)
{
    return text.ptr && mw_may_respell(self, value)
               ? mw_value_replace(self, value, part, mw_str_dup(self->arena, text).ptr)
               : (mw_edit){0};
}

/* Whether a drive or dots are followed by a backslash, or by the control character it became. */
static bool starts_windows_path(mw_str text)
{
    size_t root = mw_starts_with(text, "..") ? 2 : mw_starts_with(text, ".");
    if (text.len >= 2 && mw_is_alpha(text.ptr[0]) && text.ptr[1] == ':')
        root = 2;
    return root > 0 && text.len > root + 1 && mw_is_one_of(text.ptr[root], CONTROLS "\\") &&
           text.ptr[root + 1] != ' ';
}

static const char *with_doubled_backslashes(mw_arena *arena, mw_str raw)
{
    mw_auto(mw_buf) out = {0};
    for (size_t i = 0; i < raw.len; i++) {
        mw_buf_putc(&out, raw.ptr[i]);
        if (raw.ptr[i] == '\\' && mw_is_one_of(raw.ptr[i + 1], "bfnrte"))
            mw_buf_putc(&out, '\\');
        else if (raw.ptr[i] == '\\')
            mw_buf_putc(&out, raw.ptr[++i]);
    }
    return mw_buf_keep(arena, &out).ptr;
}

void mw_check_escapes(mw_checker *self, mw_entry_value *value)
{
    const mw_node *node = value->setting.node;
    mw_str text = node->text;
    mw_str after_flag = mw_str_skip(text, mw_until(text, "=").len + 1);
    mw_str content = mw_trim(text);
    if (value->in_script || mw_until(content, CONTROLS).len == content.len ||
        node->raw.ptr[0] != '"' || !(starts_windows_path(text) || starts_windows_path(after_flag)))
        return;
    const char *repaired =
        mw_may_repair_path(self, value) ? with_doubled_backslashes(self->arena, node->raw) : NULL;
    mw_check_report(self, true,
                    (mw_issue){.rule = MW_RULE_PATH_ESCAPE,
                               .place = mw_setting_place(value->setting),
                               .hint = "double each backslash, or use /",
                               .repair = {node->raw, repaired}},
                    "a single backslash in this path is read as an escape, such as \\t for a tab");
    value->explained = true;
}

static void check_dash(mw_checker *self, mw_entry_value *value)
{
    enum {
        HYPHEN = 0x2010,
        HORIZONTAL_BAR = 0x2015
    };
    mw_str rest = value->setting.written;
    int32_t code = rest.len > 0 ? mw_utf8_next(&rest) : 0;
    if (value->role != MW_ROLE_ARGS || code < HYPHEN || code > HORIZONTAL_BAR || rest.len == 0 ||
        !(mw_is_alpha(rest.ptr[0]) || rest.ptr[0] == '-'))
        return;
    mw_check_report(self, false,
                    mw_value_issue(MW_RULE_TYPOGRAPHIC_DASH, value,
                                   "type - or --; word processors change them"),
                    "this flag starts with the dash U+%04X, not with a hyphen", (unsigned)code);
    value->explained = true;
}

void mw_check_characters(mw_checker *self, mw_entry_value *value)
{
    check_dash(self, value);
    /* Free text may hold invisible characters on purpose. */
    if (value->use == MW_USE_OTHER && !mw_name_is_vital(value->name) &&
        *value->setting.text != '-' && *value->setting.text != '@')
        return;
    mw_str text = value->setting.written;
    for (mw_str rest = text; rest.len > 0 && !value->explained;) {
        const char *start = rest.ptr;
        int32_t code = mw_utf8_next(&rest);
        if (code < 0x80 || !mw_is_invisible(code))
            continue;
        for (mw_str ahead = rest; ahead.len > 0 && mw_is_invisible(mw_utf8_next(&ahead));)
            rest = ahead;
        mw_str found = mw_str_between(start, rest.ptr);
        bool at_an_end = start == text.ptr || rest.len == 0;
        mw_issue issue = {.rule = MW_RULE_INVISIBLE_CHARACTER,
                          .place = mw_value_part(value, found),
                          .hint = "delete it, or type an ordinary space",
                          .repair =
                              respell(self, value, found, at_an_end ? MW_STR("") : (mw_str){0})};
        mw_check_report(self, at_an_end && value->use != MW_USE_OTHER, issue,
                        "the value holds an invisible character (U+%04X)", (unsigned)code);
        /* Such a character may really be inside a file's name, so the path rules go on. */
        value->explained = at_an_end;
        return;
    }
}

void mw_check_spaces(mw_checker *self, mw_entry_value *value)
{
    mw_str text = value->setting.written;
    mw_str bare = mw_trim(text);
    bool is_word = mw_until(bare, " \n").len == bare.len;
    bool matters =
        value->use != MW_USE_OTHER ||
        (is_word && (value->role == MW_ROLE_ARGS ? bare.len > 1 : mw_name_is_vital(value->name)));
    /* HTTP trims the values of headers. */
    if (bare.len == text.len || bare.len == 0 || !matters || value->for_shell ||
        value->role == MW_ROLE_HEADERS)
        return;
    bool certain =
        value->use != MW_USE_OTHER && value->use != MW_USE_URL && !self->dialect->through_shell;
    mw_issue issue =
        mw_value_issue(MW_RULE_STRAY_SPACE, value,
                       certain ? "remove the space" : "remove the space, unless it is meant");
    issue.repair = respell(self, value, text, bare);
    mw_check_report(self, certain, issue, "the value %s with white space, which is part of it",
                    bare.ptr > text.ptr ? "starts" : "ends");
    value->explained = certain || value->use == MW_USE_URL;
}

/* Returns the text inside one pair of quotes. Its `ptr` is NULL if there is no such pair. */
static mw_str inside_quotes(mw_str text)
{
    static const char *const pairs[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t i = 0; i < MW_COUNT(pairs); i++) {
        size_t len = strlen(pairs[i][0]);
        if (text.len <= 2 * len || !mw_starts_with(text, pairs[i][0]) ||
            !mw_ends_with(text, pairs[i][1]))
            continue;
        mw_str inside = {text.ptr + len, text.len - 2 * len};
        return mw_find(inside, mw_cstr(pairs[i][1])) ? (mw_str){0} : inside;
    }
    return (mw_str){0};
}

void mw_check_quotes(mw_checker *self, mw_entry_value *value)
{
    mw_str text = value->setting.written;
    if (value->role == MW_ROLE_ARGS && mw_starts_with(text, "-"))
        text = mw_str_skip(text, mw_until(text, "=").len + 1);
    mw_str inside = inside_quotes(text);
    bool is_free_text = value->role != MW_ROLE_ARGS && value->use == MW_USE_OTHER &&
                        !mw_name_is_vital(value->name) && !(inside.ptr && inside.ptr[0] == '/');
    if (!inside.ptr || value->for_shell || is_free_text)
        return;
    bool certain = value->use != MW_USE_OTHER && !self->dialect->through_shell;
    mw_check_report(
        self, certain,
        (mw_issue){.rule = MW_RULE_LITERAL_QUOTES,
                   .place = mw_value_part(value, text),
                   .hint = "remove the inner quotes; spaces need none here",
                   .repair = respell(self, value, text, certain ? inside : (mw_str){0})},
        "no shell removes these quotes, so they become part of the value");
    value->explained = value->use != MW_USE_OTHER;
}

/* Records that the entry has this name. Returns false if it already had it, ignoring case. */
static bool claim_name(mw_checker *self, mw_str name)
{
    mw_str key = mw_str_lower(self->arena, name);
    bool is_new = !mw_map_get(&self->names, key);
    mw_map_put(self->arena, &self->names, key, key.ptr);
    return is_new;
}

static bool may_take_name(mw_checker *self, const mw_entry_value *value, mw_str name)
{
    if (self->names.count == 0)
        mw_each_child(member, self->entry->roles[value->role].node)
            claim_name(self, member->key);
    return claim_name(self, name);
}

void mw_check_member_name(mw_checker *self, mw_entry_value *value)
{
    bool is_header = value->role == MW_ROLE_HEADERS;
    if (!is_header && value->role != MW_ROLE_ENV)
        return;
    mw_str bare = mw_trim(value->name);
    const char *what = is_header ? "header" : "variable";
    mw_issue issue = {.place = mw_setting_key_place(value->setting)};
    if (bare.len == 0 || mw_until(bare, is_header ? " :=\"(),/" : "=").len < bare.len ||
        bare.ptr[0] == '$') {
        issue.rule = MW_RULE_BAD_NAME;
        issue.hint = "write only the name as the key, and the rest as its value";
        mw_check_report(self, is_header, issue, "this is not the name of a %s", what);
    } else if (bare.len < value->name.len) {
        issue.rule = MW_RULE_STRAY_SPACE;
        issue.hint = "remove the space";
        if (mw_is_switch(value))
            mw_hold_entry(self);
        else if (may_take_name(self, value, bare))
            issue.repair = mw_check_rename(self, value->setting, bare);
        mw_check_report(self, is_header || mw_name_is_vital(bare), issue,
                        "the name of the %s \"%s\" has white space around it", what,
                        value->name.ptr);
    }
}
