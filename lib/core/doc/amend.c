/* Each step changes the text and reads it again, so that no step has to know of another's edits. */
#include "core/doc/amend.h"

#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "core/doc/toml.h"

#define BLANKS " \t"
#define INDENT "  "

/* One change to the text. Its nodes last until the step ends. */
typedef struct step {
    mw_amended *document;
    mw_arena arena;
    const mw_node *node;   /* The deepest node that the keys lead to. NULL if there is no tree. */
    const mw_node *parent; /* This is NULL for the root. */
    size_t depth;
    mw_edits edits;
} step;

static void step_cleanup(step *self)
{
    self->document->arena->failed |= self->arena.failed;
    mw_arena_cleanup(&self->arena);
}

static void follow(step *self, const char *const *keys, size_t count)
{
    mw_doc doc = {0};
    if (self->document->toml)
        (void)mw_toml_read(&doc, &self->arena, self->document->text);
    else
        (void)mw_json_read(&doc, &self->arena, self->document->text, MW_JSON_FILE);
    self->node = doc.root;
    for (; self->depth < count && mw_get(self->node, keys[self->depth]); self->depth++) {
        self->parent = self->node;
        self->node = mw_get(self->node, keys[self->depth]);
    }
}

static void replace(step *self, const char *start, const char *end, const char *text)
{
    mw_push(&self->arena, &self->edits, (mw_edit){mw_str_between(start, end), text});
}

static void finish(step *self)
{
    mw_amended *document = self->document;
    document->text = mw_edits_apply(document->arena, document->text, &self->edits);
}

static const char *start_of(const mw_node *node)
{
    return node->raw_key.ptr ? node->raw_key.ptr : node->raw.ptr;
}

static const char *end_of(const mw_node *node)
{
    return node->raw.ptr + node->raw.len;
}

static const char *before_space(const step *self, const char *at)
{
    while (at > self->document->text.ptr && mw_is_space(at[-1]))
        at--;
    return at;
}

static bool breaks_line(const char *start, const char *end)
{
    return memchr(start, '\n', (size_t)(end - start)) != NULL;
}

/* A line end as the document writes them, and the indentation of the line that `at` is in. */
static const char *new_line_like(step *self, const char *at)
{
    mw_str text = self->document->text;
    while (at > text.ptr && at[-1] != '\n')
        at--;
    return mw_format(&self->arena, "%s%.*s", mw_find(text, MW_STR("\r\n")) ? "\r\n" : "\n",
                     (int)strspn(at, BLANKS), at);
}

/* The comma after a child of a list or an object in brackets, or NULL. */
static const char *comma_after(const mw_node *child)
{
    const char *at = end_of(child);
    for (;;) {
        at += strspn(at, MW_SPACES);
        if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") + 2;
        else if (*at == '/' || *at == '#')
            at += strcspn(at, "\n");
        else
            return *at == ',' ? at : NULL;
    }
}

/* A TOML table may have a header instead, or be made by dotted keys alone. */
static bool has_brackets(const mw_node *node)
{
    return mw_starts_with(node->raw, node->kind == MW_ARRAY ? "[" : "{");
}

static const mw_node *last_written(const mw_node *container)
{
    const mw_node *last = NULL;
    mw_each_child(child, container)
        if (!last || child->raw.ptr > last->raw.ptr)
            last = child;
    return last;
}

/* What stands before a new last child: a new line if the closing bracket has one. */
static const char *lead_in(step *self)
{
    const mw_node *last = last_written(self->node);
    const char *closer = end_of(self->node) - 1;
    if (!breaks_line(before_space(self, closer), closer))
        return last ? " " : "";
    return last && breaks_line(self->node->raw.ptr, start_of(last))
               ? new_line_like(self, start_of(last))
               : mw_format(&self->arena, "%s" INDENT, new_line_like(self, closer));
}

/* The text goes after any comment on the last child, which so stays beside that child. */
static void append(step *self, const char *lead, const char *text)
{
    const mw_node *last = last_written(self->node);
    const char *at = before_space(self, end_of(self->node) - 1);
    bool trails = last && comma_after(last);
    bool touches = last && end_of(last) == at;
    if (last && !trails && !touches)
        replace(self, end_of(last), end_of(last), ",");
    replace(self, at, at,
            mw_format(&self->arena, "%s%s%s%s", touches ? "," : "", lead, text, trails ? "," : ""));
}

static const char *joined(mw_arena *arena, const char *const *strings, const char *gap)
{
    mw_auto(mw_buf) text = {0};
    for (const char *const *each = strings; *each; each++)
        mw_buf_printf(&text, "%s%s%s", each == strings ? "" : ",", each == strings ? "" : gap,
                      mw_quoted(arena, mw_cstr(*each)));
    return mw_buf_keep(arena, &text).ptr;
}

const char *mw_quoted_list(mw_arena *arena, const char *const *strings)
{
    return mw_format(arena, "[%s]", joined(arena, strings, " "));
}

/* A NULL value is an empty object. In TOML that is an inline table, and the root takes nothing. */
static bool add_member(step *self, const char *key, const char *value)
{
    mw_arena *arena = &self->arena;
    const mw_node *object = self->node;
    bool toml = self->document->toml;
    if (!mw_is(object, MW_OBJECT) || (toml && !self->parent))
        return false;
    bool is_bare = toml && *key && !key[mw_span(mw_cstr(key), mw_is_alnum, "_-").len];
    const char *name =
        mw_format(arena, toml ? "%s = " : "%s: ", is_bare ? key : mw_quoted(arena, mw_cstr(key)));
    if (has_brackets(object)) {
        const char *lead = lead_in(self);
        if (!value)
            value = mw_format(arena, "{%s}", strchr(lead, '\n') ? lead : "");
        append(self, lead, mw_format(arena, "%s%s", name, value));
        return true;
    }
    if (!mw_starts_with(object->raw, "["))
        return false;
    const char *at = end_of(object) + strcspn(end_of(object), "\r\n");
    replace(self, at, at,
            mw_format(arena, "%s%s%s", new_line_like(self, at), name, value ? value : "{}"));
    return true;
}

static bool add_items(step *self, mw_amendment *amendment)
{
    if (!mw_is(self->node, MW_ARRAY))
        return false;
    mw_strings lacking = {0};
    for (const char *const *item = amendment->items; *item; item++)
        if (!mw_has_string(self->node, mw_cstr(*item)))
            mw_push(self->document->arena, &lacking, *item);
    amendment->items = mw_strv(&lacking);
    const char *lead = lead_in(self);
    if (lacking.count > 0)
        append(self, lead, joined(&self->arena, amendment->items, *lead ? lead : " "));
    return true;
}

static bool amend(mw_amended *document, mw_amendment *amendment)
{
    size_t count = mw_strv_count(amendment->keys);
    for (; amendment->created <= count; amendment->created++) {
        mw_auto(step) self = {.document = document};
        follow(&self, amendment->keys, count);
        if (self.depth < count) {
            const char *value = amendment->value ? amendment->value : "[]";
            if (!add_member(&self, amendment->keys[self.depth],
                            self.depth + 1 == count ? value : NULL))
                return false;
            finish(&self);
            continue;
        }
        if (!amendment->value && !add_items(&self, amendment))
            return false;
        if (amendment->value && amendment->created == 0 && self.node) {
            amendment->former = mw_str_dup(document->arena, self.node->raw).ptr;
            replace(&self, self.node->raw.ptr, end_of(self.node), amendment->value);
        }
        finish(&self);
        return true;
    }
    return false;
}

bool mw_amend(mw_amended *document, mw_amendment *amendment)
{
    mw_amended draft = *document;
    amendment->created = 0;
    amendment->former = NULL;
    if (!amend(&draft, amendment))
        return false;
    *document = draft;
    return true;
}

static void remove_child(step *self, const mw_node *container, const mw_node *child)
{
    const char *start = start_of(child);
    const char *end = end_of(child);
    const char *comma = has_brackets(container) ? comma_after(child) : NULL;
    const mw_node *previous = NULL;
    mw_each_child(other, has_brackets(container) && !comma ? container : NULL)
        if (other->raw.ptr < child->raw.ptr && (!previous || other->raw.ptr > previous->raw.ptr))
            previous = other;
    if (previous)
        comma = comma_after(previous);
    if (comma && comma == end)
        end++;
    else if (comma)
        replace(self, comma, comma + 1, "");
    /* The line end before it may be what ends a comment, so that goes only if another follows. */
    const char *lead = before_space(self, start);
    const char *rest = end + strspn(end, BLANKS);
    bool ends_line = !*rest || mw_is_one_of(*rest, "\r\n");
    if (ends_line || (lead < start && !breaks_line(lead, start)))
        replace(self, lead, end, "");
    else
        replace(self, start, child->next ? rest : end, "");
    finish(self);
}

static void remove_item(mw_amended *document, const char *const *keys, const char *item)
{
    mw_auto(step) self = {.document = document};
    follow(&self, keys, mw_strv_count(keys));
    const mw_node *found = NULL;
    if (!keys[self.depth] && mw_is(self.node, MW_ARRAY))
        mw_each_child(child, self.node)
            found = mw_equal(mw_string(child), item) ? child : found;
    if (found)
        remove_child(&self, self.node, found);
}

/* A list still counts as ours after its layout has changed, or it has gained items. */
static bool still_holds(step *self, const char *value)
{
    const mw_node *ours = mw_json_tree(&self->arena, mw_cstr(value), 0);
    if (!mw_is(ours, MW_ARRAY))
        return mw_str_is(self->node->raw, value);
    mw_each_child(item, ours)
        if (!mw_has_string(self->node, item->text))
            return false;
    return true;
}

static void restore_value(mw_amended *document, const mw_amendment *amendment)
{
    mw_auto(step) self = {.document = document};
    follow(&self, amendment->keys, mw_strv_count(amendment->keys));
    if (amendment->keys[self.depth] || !self.parent || !still_holds(&self, amendment->value))
        return;
    if (!amendment->former) {
        remove_child(&self, self.parent, self.node);
        return;
    }
    replace(&self, self.node->raw.ptr, end_of(self.node), amendment->former);
    finish(&self);
}

static void remove_if_empty(mw_amended *document, const char *const *keys, size_t count)
{
    mw_auto(step) self = {.document = document};
    follow(&self, keys, count);
    if (self.depth < count || !self.parent || !has_brackets(self.node))
        return;
    mw_str inside = mw_str_between(self.node->raw.ptr + 1, end_of(self.node) - 1);
    if (mw_trim(inside).len == 0)
        remove_child(&self, self.parent, self.node);
}

void mw_unamend(mw_amended *document, const mw_amendment *amendment)
{
    size_t count = mw_strv_count(amendment->keys);
    if (amendment->value)
        restore_value(document, amendment);
    for (size_t i = mw_strv_count(amendment->items); i > 0; i--)
        remove_item(document, amendment->keys, amendment->items[i - 1]);
    for (size_t i = amendment->value ? 1 : 0; i < amendment->created && i < count; i++)
        remove_if_empty(document, amendment->keys, count - i);
}
