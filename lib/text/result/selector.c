/* Parses paths and follows them through JSON. */
#include "text/result/selector.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "text/result/payload.h"

enum {
    MOST_SHOWN_BYTES = 60,
    MOST_LISTED_BYTES = 240,
    MOST_COMPARED_KEYS = 1000,
};

static mw_str skip_dots(mw_str rest)
{
    return mw_str_skip(rest, mw_span(rest, NULL, ".").len);
}

/* Take "[*]" or "[]", which stand for every item, off `rest`. */
static bool take_each(mw_str *rest)
{
    size_t length = mw_starts_with(*rest, "[*]") ? 3 : mw_starts_with(*rest, "[]") ? 2 : 0;
    *rest = skip_dots(mw_str_skip(*rest, length));
    return length > 0;
}

static mw_str skip_each(mw_str rest)
{
    while (take_each(&rest))
        continue;
    return rest;
}

static mw_str skip_root(const char *path)
{
    mw_str rest = mw_trim(mw_cstr(path));
    bool rooted = mw_str_is(rest, "$") || mw_starts_with(rest, "$.") || mw_starts_with(rest, "$[");
    return skip_dots(mw_str_skip(rest, rooted));
}

mw_str mw_selector_start(const char *path)
{
    return skip_each(skip_root(path));
}

/* The length of `["key"]` at the start of `rest`, or 0. */
static size_t quoted_length(mw_str rest, mw_str key)
{
    if (!mw_starts_with(rest, "[\"") && !mw_starts_with(rest, "['"))
        return 0;
    size_t at = 2;
    for (size_t i = 0; i < key.len; i++, at++) {
        at += at < rest.len && rest.ptr[at] == '\\';
        if (at >= rest.len || rest.ptr[at] != key.ptr[i])
            return 0;
    }
    return at + 1 < rest.len && rest.ptr[at] == rest.ptr[1] && rest.ptr[at + 1] == ']' ? at + 2 : 0;
}

static bool take_key(mw_str *rest, mw_str key)
{
    bool is_bare = rest->len >= key.len && mw_str_equal((mw_str){rest->ptr, key.len}, key) &&
                   (rest->len == key.len || mw_is_one_of(rest->ptr[key.len], ".["));
    size_t length = MW_MAX(quoted_length(*rest, key), is_bare ? key.len : 0);
    if (length > 0)
        *rest = skip_dots(mw_str_skip(*rest, length));
    return length > 0;
}

bool mw_selector_take(mw_str *rest, mw_str key)
{
    if (!take_key(rest, key))
        return false;
    *rest = skip_each(*rest);
    return true;
}

const char *mw_selector_join(mw_arena *arena, const char *base, mw_str key)
{
    mw_auto(mw_buf) path = {0};
    /* A caller's path may end in a space or a dot, and two dots in a row would be refused. */
    mw_str start = mw_trim(mw_cstr(base));
    bool bare = key.len > 0 && mw_trim(key).len == key.len && !mw_str_is(key, "$") &&
                !mw_ends_with(start, ".") && mw_until(key, ".[]\"\\=").len == key.len;
    mw_buf_printf(&path, "%.*s%s", MW_STR_ARG(start), !bare ? "[\"" : start.len > 0 ? "." : "");
    for (mw_str rest = mw_utf8_prefix(key, MOST_LISTED_BYTES); rest.len > 0;) {
        const char *at = rest.ptr;
        mw_utf8_next(&rest);
        mw_buf_puts(&path, mw_is_one_of(*at, "\"\\") ? "\\" : "");
        mw_buf_add_printable(&path, mw_str_between(at, rest.ptr));
    }
    mw_buf_puts(&path, bare ? "" : "\"]");
    return mw_buf_keep(arena, &path).ptr;
}

/* Take "[3]", "3" or "[-1]" (the last item) off `rest`. An index out of range gives `count`. */
static bool take_index(mw_str *rest, size_t count, size_t *index)
{
    bool bracket = mw_starts_with(*rest, "[");
    bool backwards = mw_starts_with(*rest, "[-");
    mw_str inside = mw_str_skip(*rest, (size_t)bracket + backwards);
    mw_str digits = mw_span(inside, mw_is_digit, "");
    mw_str after = mw_str_skip(inside, digits.len);
    uint64_t number;
    bool closed =
        bracket ? mw_starts_with(after, "]") : after.len == 0 || mw_is_one_of(after.ptr[0], ".[");
    if (!closed || !mw_parse_u64(digits, &number))
        return false;
    *index = number > count ? count : backwards ? count - number : number;
    *rest = skip_dots(mw_str_skip(after, bracket));
    return true;
}

typedef struct walk {
    mw_arena *arena;
    bool gathered;
    const mw_node *stuck_at; /* where the path got furthest */
    mw_str stuck_rest;
} walk;

static const mw_node *follow(walk *w, const mw_node *node, mw_str rest);

static const mw_node *gather(walk *w, const mw_node *items, mw_str rest)
{
    static const mw_node absent = {.kind = MW_NULL, .raw = {"null", 4}, .text = {"null", 4}};
    mw_builder found = mw_builder_like(items);
    bool any = !items->first && rest.len == 0;
    mw_each_child(item, items) {
        const mw_node *value = follow(w, item, rest);
        any |= value != NULL;
        mw_node named = value ? *value : absent;
        named.key = item->key;
        named.raw_key = item->raw_key;
        mw_builder_add(w->arena, &found, &named);
    }
    w->gathered |= any;
    return any ? mw_builder_finish(w->arena, &found) : NULL;
}

/* The value of the pair that `rest` names; an array of them if the name comes again. */
static const mw_node *follow_pairs(walk *w, const mw_node *array, mw_str rest)
{
    mw_builder found = mw_builder_like(array);
    mw_each_child(item, array) {
        mw_str name;
        mw_str after = rest;
        const mw_node *value = mw_pair_value(item, &name);
        value = value && take_key(&after, name) ? follow(w, value, after) : NULL;
        if (value)
            mw_builder_add(w->arena, &found, value);
    }
    w->gathered |= found.node.count > 1;
    return found.node.count > 1 ? mw_builder_finish(w->arena, &found) : found.node.first;
}

static const mw_node *follow_array(walk *w, const mw_node *array, mw_str rest)
{
    size_t index;
    if (take_each(&rest) || take_key(&rest, MW_STR("*")))
        return gather(w, array, rest);
    if (!take_index(&rest, array->count, &index)) {
        const mw_node *value = follow_pairs(w, array, rest);
        return value ? value : gather(w, array, rest);
    }
    mw_each_child(item, array)
        if (index-- == 0)
            return follow(w, item, rest);
    return NULL;
}

static const mw_node *follow(walk *w, const mw_node *node, mw_str rest)
{
    if (rest.len == 0)
        return node;
    if (!w->stuck_at || rest.len < w->stuck_rest.len ||
        (rest.len == w->stuck_rest.len && !mw_is(w->stuck_at, MW_OBJECT) && node->first)) {
        w->stuck_at = node;
        w->stuck_rest = rest;
    }
    if (node->kind == MW_ARRAY)
        return follow_array(w, node, rest);
    if (node->kind == MW_OBJECT && take_each(&rest))
        return gather(w, node, rest);
    mw_each_child(member, node) {
        mw_str after = rest;
        const mw_node *found = take_key(&after, member->key) ? follow(w, member, after) : 0;
        if (found)
            return found;
    }
    bool is_any_key = node->kind == MW_OBJECT && mw_starts_with(rest, "*") && !mw_get(node, "*");
    return is_any_key && take_key(&rest, MW_STR("*")) ? gather(w, node, rest) : NULL;
}

static void hint_at_keys(mw_arena *arena, const mw_node *object, mw_str rest, mcpw_error **error)
{
    mw_strings keys = {0};
    mw_auto(mw_buf) listed = {0};
    size_t unlisted = object->count;
    for (const mw_node *at = object->first; at && keys.count < MOST_COMPARED_KEYS; at = at->next) {
        const char *key = mw_selector_join(arena, "", at->key);
        mw_push(arena, &keys, key);
        if (listed.len < MOST_LISTED_BYTES) {
            mw_buf_printf(&listed, "%s%s", listed.len ? ", " : "", key);
            unlisted--;
        }
    }
    if (unlisted > 0)
        mw_buf_printf(&listed, " and %zu more", unlisted);
    const char *word = mw_str_dup(arena, (mw_str){rest.ptr, strcspn(rest.ptr, ".[")}).ptr;
    const char *nearest = mw_nearest(word, mw_strv(&keys));
    mw_error_hint(error, "%sthe keys there are: %s",
                  nearest ? mw_format(arena, "did you mean \"%s\"? ", nearest) : "",
                  listed.len ? listed.data : "none");
}

/* What jq and JSONPath have and a path has not, with globs for the rest of a path that failed. */
static const struct {
    const char *name;
    const char *instead;
    const char *signs[5];
} foreign_syntaxes[] = {
    {"a filter",
     "use match, or sql: select * from t where state = 'open'",
     {"*@.*", "*select(*", "*==*", "*[*=*]*"}},
    {"a pipe", "join the steps with dots, as in items.user.login, or use sql", {"*|*"}},
    {"a slice", "end the path at the list, and add a range such as 10-20 or -5", {"*[*:*]*"}},
    {"a choice of several parts", "use sql: select id, title from t", {"*[*,*]*", "*{*}", "*, .*"}},
    {"a function", "use sql: select count(*) from t", {"*()*", "map(*", "length", "keys"}},
};

static mcpw_status refuse_syntax(const char *name, const char *instead, mcpw_error **error)
{
    mw_error_set(error, MCPW_ERR_ARGUMENT, "%s is not supported in a path", name);
    mw_error_hint(error, "%s", instead);
    return MCPW_ERR_ARGUMENT;
}

mcpw_status mw_selector_check(const char *path, mcpw_error **error)
{
    char quote = '\0';
    for (const char *at = path; at && *at; at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote && *at == quote)
            quote = '\0';
        else if (!quote && *at == '[' && mw_is_one_of(at[1], "\"'"))
            quote = *++at;
        else if (!quote && at[0] == '.' && at[1] == '.')
            return refuse_syntax("recursive descent (..)",
                                 "match finds a key or a value at any depth", error);
    }
    return MCPW_OK;
}

mcpw_status mw_selector_follow(mw_selected *out, mw_arena *arena, const mw_node *root,
                               const char *path, mcpw_error **error)
{
    walk w = {.arena = arena};
    out->node = follow(&w, root, skip_root(path));
    out->gathered = w.gathered;
    MW_TRY(mw_arena_status(arena, error));
    if (out->node || !w.stuck_at)
        return MCPW_OK;
    const char *rest = mw_str_dup(arena, w.stuck_rest).ptr;
    /* A quoted key may hold any sign. */
    bool is_quoted = mw_starts_with(w.stuck_rest, "[\"") || mw_starts_with(w.stuck_rest, "['");
    for (size_t i = 0; i < MW_COUNT(foreign_syntaxes) && !is_quoted; i++)
        if (mw_strv_matches(foreign_syntaxes[i].signs, rest))
            return refuse_syntax(foreign_syntaxes[i].name, foreign_syntaxes[i].instead, error);
    mw_str reached = mw_utf8_prefix(mw_str_between(path, w.stuck_rest.ptr), MOST_LISTED_BYTES);
    reached.len -= mw_ends_with(reached, ".");
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "there is no \"%.*s\" in %s",
                 MW_STR_ARG(mw_utf8_prefix(w.stuck_rest, MOST_SHOWN_BYTES)),
                 reached.len ? mw_str_dup(arena, reached).ptr : "the result");
    if (w.stuck_at->kind == MW_OBJECT)
        hint_at_keys(arena, w.stuck_at, w.stuck_rest, error);
    else if (w.stuck_at->kind == MW_ARRAY)
        mw_error_hint(error, "it has %u items; give one index, from [0], or use range for several",
                      w.stuck_at->count);
    else
        mw_error_hint(error, "it is %s, so end the path there", mw_kind_name(w.stuck_at));
    return MCPW_ERR_NOT_FOUND;
}
