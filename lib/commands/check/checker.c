/* Reports findings and builds the edits that repair them. */
#include "commands/check/internal.h"

#include "core/doc/stringify.h"

mw_str mw_address_key(mw_arena *arena, const void *address)
{
    return mw_str_dup(arena, (mw_str){(const char *)&address, sizeof address});
}

void mw_check_adopt(mw_checker *self, const mcpw_finding *finding)
{
    if (finding)
        mw_push(self->arena, &self->remarks, (mw_remark){.finding = finding, .entry = self->entry});
}

void mw_check_report(mw_checker *self, bool certain, mw_issue issue, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(self->arena, format, args);
    va_end(args);
    issue.severity = certain                                              ? MCPW_SEVERITY_ERROR
                     : mw_rule_has(issue.rule, MW_IS_NOTE | MW_IS_ADVICE) ? MCPW_SEVERITY_NOTE
                                                                          : MCPW_SEVERITY_WARNING;
    if (self->entry) {
        issue.server = self->entry->base.name;
        issue.place = issue.place.source ? issue.place : mw_entry_place(self->entry);
    }
    issue.client = self->file ? self->file->client : NULL;
    issue.place.source = mw_source_copy(self->arena, &self->sources, issue.place.source);
    issue.related.source = mw_source_copy(self->arena, &self->sources, issue.related.source);
    mw_check_adopt(self, mw_report(self->arena, NULL, &issue, "%s", message));
}

mw_issue mw_value_issue(const char *rule, const mw_entry_value *value, const char *hint)
{
    return (mw_issue){
        .rule = rule, .place = mw_value_part(value, value->setting.written), .hint = hint};
}

static bool has_escapes(const mw_node *node)
{
    return node->raw.len != node->text.len + 2;
}

mw_place mw_value_part(const mw_entry_value *value, mw_str part)
{
    const mw_node *node = value->setting.node;
    mw_place place = mw_setting_place(value->setting);
    if (!value->in_script && !has_escapes(node) && part.len < node->text.len)
        place.span = (mw_str){node->raw.ptr + 1 + (part.ptr - node->text.ptr), part.len};
    return place;
}

const char *mw_check_quote(mw_checker *self, mw_str text)
{
    mw_auto(mw_buf) quoted = {0};
    mw_stringify_string(&quoted, text);
    return mw_buf_keep(self->arena, &quoted).ptr;
}

mw_edit mw_value_replace(mw_checker *self, const mw_entry_value *value, mw_str part,
                         const char *text)
{
    const mw_node *node = value->setting.node;
    if (value->in_script || !text)
        return (mw_edit){0};
    size_t offset = (size_t)(part.ptr - node->text.ptr);
    if (!has_escapes(node))
        return (mw_edit){{node->raw.ptr + 1 + offset, part.len}, text};
    /* This edit replaces the whole value, so a second edit must wait for the next round. */
    if (value->explained)
        return (mw_edit){0};
    mw_auto(mw_buf) whole = {0};
    mw_buf_add(&whole, (mw_str){node->text.ptr, offset});
    mw_buf_puts(&whole, text);
    mw_buf_add(&whole, mw_str_skip(node->text, offset + part.len));
    return (mw_edit){node->raw, mw_check_quote(self, mw_buf_keep(self->arena, &whole))};
}

mw_edit mw_check_rename(mw_checker *self, mw_setting member, mw_str name)
{
    const mw_node *node = member.node;
    bool toml = member.file->toml;
    /* With dotted keys, each member repeats the table's name, so one edit is not enough. */
    if (toml && node->kind == MW_OBJECT && node->count > 1 && !mw_is_one_of(node->raw.ptr[0], "{["))
        return (mw_edit){0};
    return (mw_edit){node->raw_key, toml && mw_is_variable_name(name)
                                        ? mw_str_dup(self->arena, name).ptr
                                        : mw_check_quote(self, name)};
}

const char *mw_check_items(mw_checker *self, mw_str words)
{
    mw_auto(mw_buf) items = {0};
    for (mw_str word; mw_split(&words, ' ', &word);) {
        if (word.len == 0)
            continue;
        mw_buf_puts(&items, items.len > 0 ? ", " : "");
        mw_stringify_string(&items, word);
    }
    return mw_buf_keep(self->arena, &items).ptr;
}

const char *mw_check_does_not(const mw_checker *self, bool certain)
{
    return mw_format(self->arena, "%s %s not", self->dialect->client->title,
                     certain ? "does" : "may");
}

bool mw_check_knows(const mw_checker *self, mw_fact fact)
{
    return mw_dialect_verified(self->dialect, fact) ||
           mw_equal(self->file->client, mw_generic_client.id);
}

bool mw_name_ends_in(mw_str name, const char *const *words)
{
    mw_str last = MW_STR("");
    for (mw_str word; mw_next_word(&name, &word);)
        last = word;
    return mw_strv_has_nocase(words, last);
}

bool mw_name_is_vital(mw_str name)
{
    const char *const *addresses =
        MW_WORDS("url", "uri", "endpoint", "host", "hostname", "addr", "address");
    /* An empty proxy variable is the usual way to have no proxy. */
    return mw_name_is_secret(name) ||
           (mw_name_ends_in(name, addresses) && !mw_find_nocase(name, MW_STR("proxy")));
}

bool mw_is_variable_name(mw_str text)
{
    return text.len > 0 && !mw_is_digit(text.ptr[0]) &&
           mw_span(text, mw_is_alnum, "_").len == text.len;
}

bool mw_is_conventional_name(mw_str text)
{
    return text.len >= 3 && mw_is_variable_name(text) &&
           mw_span(text, mw_is_upper, "0123456789_").len == text.len;
}
