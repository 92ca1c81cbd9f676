/*
 * Makes the edits that turn a remote entry into a local one and back, in JSON and TOML alike. The
 * URL's member becomes the command's, and the table of headers becomes that of variables.
 */
#include "commands/slim/remote.h"
#include "commands/slim/splice.h"
#include "core/doc/amend.h"

typedef struct editor {
    mw_arena *arena;
    mw_edits *edits;
    const mw_entry *entry;
    const mw_node *anchor; /* The URL or the command. It is replaced, and never removed. */
} editor;

static const mw_node *node_of(const mw_entry *entry, mw_role role)
{
    return entry->roles[role].node;
}

/* Returns the entry, or the object in it that holds the transport's keys. */
static const mw_node *holder_of(const mw_entry *entry, const mw_node *member)
{
    mw_each_child(nested, entry->node)
        if (mw_get_str(nested, member->key) == member)
            return nested;
    return entry->node;
}

static void widen(mw_str *span, const mw_node *node)
{
    const char *end = node->raw.ptr + node->raw.len;
    if (end > span->ptr + span->len)
        *span = mw_str_between(span->ptr, end);
    mw_each_child(child, node)
        widen(span, child);
}

mw_str mw_remote_span(const mw_entry *entry)
{
    mw_str span = entry->node->raw_key;
    widen(&span, entry->node);
    return span;
}

/* With dotted keys, a table's name is written once for each of its members. */
static bool is_named_once(const mw_node *table)
{
    return mw_starts_with(table->raw, "{") || (mw_starts_with(table->raw, "[") && table->first);
}

bool mw_remote_splice_is_possible(const mw_entry *entry)
{
    const mw_node *holder = holder_of(entry, node_of(entry, MW_ROLE_URL));
    const mw_node *headers = node_of(entry, MW_ROLE_HEADERS);
    return (!headers || (mw_is(headers, MW_OBJECT) && is_named_once(headers) &&
                         holder_of(entry, headers) == holder)) &&
           (mw_starts_with(entry->node->raw, "{") || mw_starts_with(entry->node->raw, "["));
}

/* Returns the key that a role has beside the anchor, where a nested form may have several. */
static const char *key_for(const editor *self, mw_role role)
{
    const char *const *keys = self->entry->dialect->keys[role];
    const char *key =
        keys[role == MW_ROLE_URL && !self->entry->dialect->http_key ? 0 : mw_strv_count(keys) - 1];
    return strchr(key, '.') ? strchr(key, '.') + 1 : key;
}

static void replace(const editor *self, mw_str span, const char *text)
{
    mw_push(self->arena, self->edits, (mw_edit){span, text});
}

static const char *quoted(const editor *self, const char *text)
{
    return mw_quoted(self->arena, mw_cstr(text));
}

static const char *spelled(const editor *self, const char *key)
{
    bool is_bare = mw_span(mw_cstr(key), mw_is_alnum, "_-").len == strlen(key);
    return self->entry->file->toml && is_bare ? key : quoted(self, key);
}

static void rename_key(const editor *self, const mw_node *member, const char *key)
{
    replace(self, member->raw_key, spelled(self, key));
}

/* Returns what starts a new member, to be written after the value of `sibling`. */
static const char *next_key(const editor *self, const mw_node *sibling, const char *key)
{
    mw_auto(mw_buf) text = {0};
    mw_write_next_key(&text, self->entry->file, sibling, key);
    return mw_buf_keep(self->arena, &text).ptr;
}

static const char *pair(const editor *self, const char *key, const char *value)
{
    return mw_format(self->arena, "%s%s%s", spelled(self, key),
                     self->entry->file->toml ? " = " : ": ", value);
}

static void add_after_anchor(const editor *self, const char *key, const char *value)
{
    replace(self, (mw_str){self->anchor->raw.ptr + self->anchor->raw.len, 0},
            mw_format(self->arena, "%s%s", next_key(self, self->anchor, key), value));
}

static void remove_from(const editor *self, const mw_node *table, const mw_node *member,
                        const mw_node *kept)
{
    if (member)
        mw_member_remove(self->arena, self->edits, self->entry->file->source.text, table, member,
                         kept);
}

static void remove_member(const editor *self, const mw_node *member)
{
    if (!member)
        return;
    const mw_node *holder = holder_of(self->entry, member);
    const mw_node *own = holder_of(self->entry, self->anchor);
    remove_from(self, holder, member, holder == own ? self->anchor : own);
}

static const char *type_for(const mw_dialect *dialect, mcpw_transport transport)
{
    for (const mw_transport_type *type = dialect->types; type && type->name; type++)
        if (type->transport == transport && !type->unsupported)
            return type->name;
    return NULL;
}

/* Returns the URL's value as it was written, which may hold references. */
static const char *raw_text(const editor *self, const mw_node *node)
{
    return mw_str_dup(self->arena, node->raw).ptr;
}

static void write_variables(const editor *self)
{
    const mw_entry *entry = self->entry;
    const mw_node *headers = node_of(entry, MW_ROLE_HEADERS);
    const mw_node *first = mw_first(headers);
    const char *url =
        mw_url_is_public(entry) ? NULL : pair(self, MW_URL_VARIABLE, raw_text(self, self->anchor));
    if (headers)
        rename_key(self, headers, key_for(self, MW_ROLE_ENV));
    for (size_t i = 0; i < entry->headers.count; i++)
        rename_key(self, entry->headers.items[i].node, mw_header_variable(self->arena, i));
    if (url && first)
        replace(self, (mw_str){first->raw.ptr + first->raw.len, 0},
                mw_format(self->arena, "%s%s", next_key(self, first, MW_URL_VARIABLE),
                          raw_text(self, self->anchor)));
    else if (url && headers)
        replace(self, (mw_str){headers->raw.ptr + 1, 0}, url);
    else if (url)
        add_after_anchor(self, key_for(self, MW_ROLE_ENV), mw_format(self->arena, "{ %s }", url));
}

/* A client that took the token from one of its own variables must pass that on. */
static void write_token_name(const editor *self)
{
    const mw_entry *entry = self->entry;
    if (node_of(entry, MW_ROLE_TOKEN_NAME) && entry->dialect->keys[MW_ROLE_ENV_NAMES])
        add_after_anchor(
            self, key_for(self, MW_ROLE_ENV_NAMES),
            mw_quoted_list(self->arena, MW_WORDS(entry->roles[MW_ROLE_TOKEN_NAME].written.ptr)));
    remove_member(self, node_of(entry, MW_ROLE_TOKEN_NAME));
}

void mw_remote_splice_in(mw_arena *arena, mw_edits *edits, const mw_entry *entry,
                         const char *const *words)
{
    mw_edits additions = {0};
    editor self = {arena, &additions, entry, node_of(entry, MW_ROLE_URL)};
    const mw_dialect *dialect = entry->dialect;
    const mw_node *type = node_of(entry, MW_ROLE_TYPE);
    bool is_array = dialect->command == MW_COMMAND_ARRAY;
    rename_key(&self, self.anchor, key_for(&self, MW_ROLE_COMMAND));
    replace(&self, self.anchor->raw,
            is_array ? mw_quoted_list(arena, words) : quoted(&self, *words));
    if (!is_array)
        add_after_anchor(&self, key_for(&self, MW_ROLE_ARGS), mw_quoted_list(arena, words + 1));
    write_variables(&self);
    write_token_name(&self);
    if (type)
        replace(&self, type->raw, quoted(&self, type_for(dialect, MCPW_TRANSPORT_STDIO)));
    else
        remove_member(&self, mw_get(entry->node, "type"));
    if (mw_is_false(mw_get(entry->node, "oauth")))
        remove_member(&self, mw_get(entry->node, "oauth"));
    mw_edits_join(arena, edits, &additions);
}

static void restore_type(const editor *self, mcpw_transport transport)
{
    const mw_dialect *dialect = self->entry->dialect;
    const mw_node *type = node_of(self->entry, MW_ROLE_TYPE);
    const char *name = type_for(dialect, transport);
    bool is_said_by_key = dialect->http_key && transport == MCPW_TRANSPORT_HTTP && !type;
    rename_key(self, self->anchor, is_said_by_key ? dialect->http_key : key_for(self, MW_ROLE_URL));
    if (type && name)
        replace(self, type->raw, quoted(self, name));
    else if (type)
        remove_member(self, type);
    else if (name && !is_said_by_key &&
             (transport != dialect->bare_url || dialect->type_required & MW_IN(URL)))
        add_after_anchor(self, "type", quoted(self, name));
}

/* A variable that no header took must not be sent as one. */
static void restore_headers(const editor *self, const mw_wrapping *wrapping)
{
    const mw_node *env = node_of(self->entry, MW_ROLE_ENV);
    const mw_node *kept = NULL;
    mw_map used = {0};
    mw_auto(mw_buf) passed = {0};
    mw_passed_header header;
    for (size_t at = 0; mw_wrapping_next_header(wrapping, &at, &header);) {
        const char *name = mw_str_dup(self->arena, header.name).ptr;
        const mw_node *value = mw_get_str(env, header.variable);
        if (value) {
            rename_key(self, value, name);
            mw_map_put(self->arena, &used, value->key, value);
            kept = value;
        } else {
            mw_buf_printf(&passed, "%s%s", passed.len > 0 ? ", " : "",
                          pair(self, name, mw_quoted(self->arena, header.variable)));
        }
    }
    if (kept)
        rename_key(self, env, key_for(self, MW_ROLE_HEADERS));
    else
        remove_member(self, env);
    mw_each_child(value, kept ? env : NULL)
        if (!mw_map_get(&used, value->key))
            remove_from(self, env, value, kept);
    if (passed.len > 0 && self->entry->dialect->keys[MW_ROLE_HEADER_NAMES])
        add_after_anchor(self, key_for(self, MW_ROLE_HEADER_NAMES),
                         mw_format(self->arena, "{ %s }", mw_buf_keep(self->arena, &passed).ptr));
}

void mw_remote_splice_out(mw_arena *arena, mw_edits *edits, const mw_entry *entry)
{
    mw_edits additions = {0};
    editor self = {arena, &additions, entry, node_of(entry, MW_ROLE_COMMAND)};
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    const mw_node *url = mw_get_str(node_of(entry, MW_ROLE_ENV), wrapping.url_env.written);
    replace(&self, self.anchor->raw,
            url ? raw_text(&self, url) : mw_quoted(arena, wrapping.url.written));
    restore_type(&self, mw_wrapping_transport(&wrapping));
    if (wrapping.bearer_env.written.ptr && entry->dialect->keys[MW_ROLE_TOKEN_NAME])
        add_after_anchor(&self, key_for(&self, MW_ROLE_TOKEN_NAME),
                         mw_quoted(arena, wrapping.bearer_env.written));
    restore_headers(&self, &wrapping);
    remove_member(&self, node_of(entry, MW_ROLE_ARGS));
    remove_member(&self, node_of(entry, MW_ROLE_ENV_NAMES));
    mw_edits_join(arena, edits, &additions);
}
