/* Joining pages into one JSON value, member by member. docs/reference/manifests.md has the rules.
 */
#include "gateway/rest/join.h"

#include "core/base/map.h"

typedef struct joiner {
    mw_arena *arena;
    const mw_rest_page *pages;
    size_t count;
    const char *param;
    mw_buf *out;
} joiner;

typedef struct version {
    const mw_rest_page *page;
    const mw_node *node;
} version;

/* One member on the pages that have it, in their order. */
typedef struct member {
    mw_list(version) versions;
    struct member *next;
} member;

/* Names are in lower case and without punctuation. A * stands for any ending. */
static const char *const of_the_end[] = {
    "next*",    "odatanext*",  "hasnext*", "hasmore*", "more",      "islast*",
    "last",     "lastpage",    "lastid",   "end",      "endcursor", "after",
    "continu*", "istruncated", "done",     "to",       NULL};
static const char *const of_the_start[] = {
    "prev*",      "hasprev*", "isfirst*", "first",       "firstid", "start", "startat",
    "startindex", "offset",   "skip",     "startcursor", "before",  "from",  NULL};
static const char *const of_the_size[] = {
    "count",     "size",     "length",     "returned",         "resultcount",
    "itemcount", "numitems", "numresults", "numberofelements", NULL};
static const char *const of_more[] = {"next*",  "odatanext*", "hasnext*", "hasmore*", "more",
                                      "cursor", "after",      "continu*", NULL};

static bool is_named(const mw_node *node, const char *const *names)
{
    char plain[32] = "";
    for (size_t i = 0, len = 0; i < node->key.len && len + 1 < sizeof plain; i++)
        if (mw_is_alnum(node->key.ptr[i]))
            plain[len++] = mw_to_lower(node->key.ptr[i]);
    return mw_strv_matches(names, plain);
}

static const mw_node *sign_in(const mw_node *object, bool is_about_more)
{
    mw_each_child(child, mw_is(object, MW_OBJECT) ? object : NULL) {
        bool is_sign = is_about_more || is_named(child, of_more);
        int64_t number = 0;
        if (is_sign && (mw_is_true(child) || mw_string_bytes(child).len > 0 ||
                        (mw_integer(child, &number) && number > 0)))
            return child;
        const mw_node *inside = sign_in(child, mw_str_is(child->key, "next"));
        if (inside)
            return inside;
    }
    return NULL;
}

const mw_node *mw_page_sign_of_more(const mw_rest_page *page)
{
    return sign_in(page->root, false);
}

/* What is true of a member on all pages. A null counts as a missing member. */
typedef struct traits {
    const mw_node *sample;
    bool is_items;
    bool is_end;
    bool is_total;
    bool has_one_kind;
    bool is_constant;
    bool counts_items;
    int64_t item_count;
} traits;

static traits traits_of(const member *self)
{
    traits found = {.has_one_kind = true, .is_constant = true, .counts_items = true};
    mw_each(each, &self->versions) {
        const mw_rest_page *page = each->page;
        const mw_node *node = each->node;
        found.is_items |= node == page->items;
        found.is_end |= node == page->next || node == page->more;
        found.is_total |= node == page->total;
        if (node->kind == MW_NULL)
            continue;
        found.sample = found.sample ? found.sample : node;
        found.has_one_kind &= node->kind == found.sample->kind;
        found.is_constant &= mw_str_equal(node->raw, found.sample->raw);
        int64_t number = -1;
        int64_t items = page->items ? page->items->count : 0;
        found.counts_items &= mw_integer(node, &number) && number == items;
        found.item_count += items;
    }
    return found;
}

/* Of a member that tells where a page starts or ends, the page that speaks for the whole. */
static const mw_rest_page *deciding_page(const joiner *self, const member *each)
{
    const mw_node *node = each->versions.items[0].node;
    traits found = traits_of(each);
    if (found.is_end || (found.is_total && !found.is_constant))
        return &self->pages[self->count - 1];
    if (found.is_items || mw_is(found.sample, MW_ARRAY))
        return NULL;
    if (is_named(node, of_the_end))
        return &self->pages[self->count - 1];
    bool is_param = self->param && mw_str_is(node->key, self->param);
    return is_param || is_named(node, of_the_start) ? self->pages : NULL;
}

static void join_value(joiner *self, const member *value);

static member *list_members(joiner *self, const member *object)
{
    mw_map by_key = {0};
    member *first = NULL;
    member **end = &first;
    mw_each(each, &object->versions)
        mw_each_child(child, each->node) {
            member *found = mw_map_get(&by_key, child->key);
            if (!found) {
                found = *end = mw_new(self->arena, member);
                if (!found)
                    return NULL;
                end = &found->next;
                mw_map_put(self->arena, &by_key, child->key, found);
            }
            mw_push(self->arena, &found->versions, (version){each->page, child});
        }
    return self->arena->failed ? NULL : first;
}

static void join_objects(joiner *self, const member *object)
{
    const char *separator = "";
    mw_buf_putc(self->out, '{');
    for (const member *each = list_members(self, object); each; each = each->next) {
        const mw_rest_page *page = deciding_page(self, each);
        const version *chosen =
            &each->versions.items[page == self->pages ? 0 : each->versions.count - 1];
        if (page && chosen->page != page)
            continue;
        mw_buf_printf(self->out, "%s%.*s:", separator, MW_STR_ARG(chosen->node->raw_key));
        separator = ",";
        if (page)
            mw_buf_add(self->out, chosen->node->raw);
        else
            join_value(self, each);
    }
    mw_buf_putc(self->out, '}');
}

/* An array of the versions, or of their items. */
static void concatenate(joiner *self, const member *value, bool are_arrays)
{
    const char *separator = "";
    mw_buf_putc(self->out, '[');
    mw_each(each, &value->versions) {
        mw_str raw = each->node->raw;
        if (are_arrays && each->node->count == 0)
            continue;
        mw_buf_puts(self->out, separator);
        mw_buf_add(self->out, are_arrays ? (mw_str){raw.ptr + 1, raw.len - 2} : raw);
        separator = ",";
    }
    mw_buf_putc(self->out, ']');
}

static void join_value(joiner *self, const member *value)
{
    traits found = traits_of(value);
    if (!found.sample)
        mw_buf_puts(self->out, "null");
    else if (found.has_one_kind && found.sample->kind == MW_OBJECT)
        join_objects(self, value);
    else if (found.counts_items && is_named(found.sample, of_the_size))
        mw_buf_printf(self->out, "%lld", (long long)found.item_count);
    else if (found.is_constant)
        mw_buf_add(self->out, found.sample->raw);
    else
        concatenate(self, value, found.has_one_kind && found.sample->kind == MW_ARRAY);
}

mw_str mw_join_pages(mw_arena *arena, const mw_rest_page *pages, size_t count, const char *param)
{
    member root = {0};
    for (size_t i = 0; i < count; i++)
        if (pages[i].root)
            mw_push(arena, &root.versions, (version){&pages[i], pages[i].root});
    if (root.versions.count == 0)
        return MW_STR("");
    if (count == 1)
        return pages->root->raw;
    mw_auto(mw_buf) out = {0};
    join_value(&(joiner){arena, pages, count, param, &out}, &root);
    return mw_buf_keep(arena, &out);
}
