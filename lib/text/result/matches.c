/* Finds the matches of a text or a regular expression, in lines and at any depth of JSON. */
#include "text/result/matches.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/regex.h"
#include "text/result/needle.h"
#include "text/result/shapes/shape.h"

enum {
    CONTEXT_BYTES = 100,      /* on each side of a match in a long line */
    SMALL_ITEM_BYTES = 500,   /* without spaces */
    MOST_SOURCE_BYTES = 8192, /* of a member or an item that is searched as JSON text */
    LEAST_BLOB_BYTES = 128,
    LEAST_ENCODED_MATCH = 8, /* A shorter text occurs in base64 by chance. */
    MOST_MATCH_BYTES = 1024, /* that a text with line ends may take, however it is folded */
    COMPARED_KEYS = 4,
};

typedef struct search {
    mw_matches *found;
    mw_arena *arena;
    mw_needle needle;
    mw_regex *regex;   /* It stands in for `needle` once that was not found. */
    bool spans_lines;  /* `needle` holds a line end. */
    bool reads_source; /* Members and items are searched as JSON text, quotes and all. */
    bool is_too_costly;
    mw_buf scratch;
} search;

/* A trail on the stack. It is copied to the arena only if a match needs it. */
typedef struct step {
    struct step *parent;
    struct step *item;
    const mw_node *node;
    size_t index;
    mw_trail *kept;
} step;

static void search_cleanup(search *s)
{
    mw_regex_free(s->regex);
    mw_buf_cleanup(&s->scratch);
}

/* The first match in `text` from the offset `from` on; else `ptr` is NULL. */
static mw_str find(search *s, mw_str text, size_t from)
{
    if (!s->regex)
        return mw_needle_find(&s->needle, mw_str_skip(text, from));
    mw_str match = {0};
    /* A byte order mark would keep ^ from matching in the first line. */
    text = from == 0 ? mw_skip_bom(text) : text;
    if (!s->is_too_costly)
        s->is_too_costly = mw_regex_find(s->regex, text, from, &match) == MW_REGEX_UNKNOWN;
    return match;
}

static bool holds(search *s, mw_str text)
{
    return text.len > 0 && find(s, text, 0).ptr != NULL;
}

static const mw_trail *keep(search *s, step *at)
{
    if (at && !at->kept && (at->kept = mw_new(s->arena, mw_trail)))
        *at->kept = (mw_trail){keep(s, at->parent), at->node, at->index};
    return at ? at->kept : NULL;
}

static void add(search *s, step *at, mw_occurrence match)
{
    match.value = keep(s, at);
    match.item = at ? keep(s, at->item) : NULL;
    mw_push(s->arena, &s->found->all, match);
}

/* The part of `line` that is shown for a match in it. */
static mw_str part_around(mw_str line, mw_str match)
{
    if (line.len <= MW_SHORT_LINE_BYTES)
        return line;
    size_t at = (size_t)(match.ptr - line.ptr);
    size_t end = at + MW_MIN(match.len, MW_SHORT_LINE_BYTES) + CONTEXT_BYTES;
    return mw_str_skip(mw_utf8_prefix(line, end),
                       mw_utf8_prefix(line, at - MW_MIN(at, CONTEXT_BYTES)).len);
}

static void search_lines(search *s, step *at, mw_passage passage)
{
    mw_occurrence match = {0};
    const char *end = passage.text.ptr + passage.text.len;
    for (mw_str rest = passage.text; rest.len > 0 && mw_split(&rest, '\n', &match.line);) {
        match.line_number++;
        mw_str line = {match.line.ptr, match.line.len - mw_ends_with(match.line, "\r")};
        mw_str searched =
            !s->spans_lines || s->regex
                ? line
                : mw_utf8_prefix(mw_str_between(line.ptr, end), line.len + MOST_MATCH_BYTES);
        for (size_t from = 0; from == 0 || from < line.len;) {
            mw_str hit = find(s, searched, from);
            if (!hit.ptr || hit.ptr > line.ptr + line.len)
                break;
            mw_passage *kept = match.passage ? NULL : mw_new(s->arena, mw_passage);
            if (kept) {
                *kept = passage;
                match.passage = kept;
            }
            match.hit = hit.ptr;
            match.part = part_around(line, hit);
            add(s, at, match);
            /* The next match may start in this part, if it does not end there. */
            size_t shown = (size_t)(match.part.ptr + match.part.len - line.ptr);
            if (shown == line.len)
                break;
            size_t overlap = MW_MIN(MW_MAX(hit.len, 1) - 1, CONTEXT_BYTES / 2);
            from = MW_MAX(mw_utf8_prefix(line, shown - overlap).len,
                          (size_t)(hit.ptr + hit.len - line.ptr) + (hit.len == 0));
        }
    }
}

mw_str mw_decoded_text(const mw_meter *meter, mw_str text)
{
    /* This spares each long string of prose the detection of its shape. */
    if (text.len < LEAST_BLOB_BYTES || memchr(text.ptr, ' ', LEAST_BLOB_BYTES))
        return MW_STR("");
    mw_subject subject = mw_subject_of(meter, text);
    return subject.shape->decode ? subject.shape->decode(&subject) : MW_STR("");
}

static void search_text(search *s, step *at, mw_str text)
{
    size_t before = s->found->all.count;
    mw_str hidden = mw_decoded_text(s->found->meter, text);
    search_lines(s, at, (mw_passage){hidden, true});
    if (hidden.len == 0 ||
        (s->found->all.count == before && !s->regex && s->needle.count >= LEAST_ENCODED_MATCH))
        search_lines(s, at, (mw_passage){text, false});
}

/* `node` without spaces, or an empty string if that has over `most` bytes. */
static mw_str compact(search *s, const mw_node *node, size_t most)
{
    mw_buf_resize(&s->scratch, 0);
    mw_write_compact(&s->scratch, node, most);
    return s->scratch.len <= most ? mw_buf_str(&s->scratch) : MW_STR("");
}

/* Models write `"state": "open"` with or without the space, whatever the result has. */
static bool source_holds(search *s, const step *at)
{
    const mw_node *node = at->node;
    if (mw_is_container(node))
        return at->item == at && (holds(s, compact(s, node, MOST_SOURCE_BYTES)) ||
                                  (!s->found->is_gathered && node->raw.len <= MOST_SOURCE_BYTES &&
                                   holds(s, node->raw)));
    for (size_t spaces = 0; spaces <= (node->raw_key.len > 0); spaces++) {
        mw_buf_resize(&s->scratch, 0);
        if (node->raw_key.len > 0) {
            mw_buf_add(&s->scratch, node->raw_key);
            mw_buf_puts(&s->scratch, spaces ? ": " : ":");
        }
        mw_buf_add(&s->scratch, node->raw);
        if (holds(s, mw_buf_str(&s->scratch)))
            return true;
    }
    return false;
}

/* Whether `child` has the first keys that `parent` has, as the nodes of a tree do. */
static bool is_like(const mw_node *child, const mw_node *parent)
{
    if (!mw_is(child, MW_OBJECT) || !mw_is(parent, MW_OBJECT))
        return false;
    const mw_node *theirs = parent->first;
    size_t same = 0;
    for (const mw_node *own = child->first; own && same < COMPARED_KEYS; own = own->next, same++) {
        if (!theirs || !mw_str_equal(own->key, theirs->key))
            return theirs && mw_is(theirs, MW_ARRAY) && same > 0;
        theirs = theirs->next;
    }
    return same > 0;
}

/*
 * Whether the children of a value are items. Those of a list within an item, such as its labels,
 * are parts of that item, unless the item is a node of a tree or only wraps that list.
 */
static bool has_own_items(const step *at)
{
    const mw_node *list = at->node;
    const step *outer = at->item;
    if (!mw_has_items(list) || !outer)
        return !outer && mw_has_items(list);
    bool is_wrapped = list->raw.len > outer->node->raw.len / 2 &&
                      list->raw.len > SMALL_ITEM_BYTES && list->count > outer->parent->node->count;
    return mw_is_container(list->first) && (is_wrapped || is_like(list->first, outer->node));
}

/* Make one match of those from `first` on, if they are all in the item `at` and it is small. */
static void join_if_small(search *s, step *at, size_t first)
{
    mw_occurrence *all = s->found->all.items;
    for (size_t i = first; i < s->found->all.count; i++)
        if (all[i].item != at->kept || (all[i].passage && all[i].passage->is_decoded))
            return;
    if (compact(s, at->node, SMALL_ITEM_BYTES).len == 0)
        return;
    s->found->all.count = first;
    add(s, at, (mw_occurrence){.is_whole_item = true});
}

static void search_value(search *s, step *at)
{
    const mw_node *node = at->node;
    size_t before = s->found->all.count;
    bool has_items = has_own_items(at);
    size_t index = 0;
    mw_each_child(child, node) {
        step inner = {.parent = at, .item = at->item, .node = child, .index = index++};
        inner.item = has_items ? &inner : at->item;
        search_value(s, &inner);
    }
    bool is_passage =
        node->kind == MW_STRING && !s->reads_source &&
        (node->text.len >= LEAST_BLOB_BYTES || memchr(node->text.ptr, '\n', node->text.len));
    if (is_passage)
        search_text(s, at, node->text);
    if (s->found->all.count == before && at->parent &&
        (s->reads_source ? source_holds(s, at)
                         : (at->parent->node->kind == MW_OBJECT && holds(s, node->key)) ||
                               (!mw_is_container(node) && !is_passage &&
                                holds(s, node->kind == MW_STRING ? node->text : node->raw))))
        add(s, at, (mw_occurrence){0});
    if (s->found->all.count > before && at->item == at)
        join_if_small(s, at, before);
}

/* Whether the words around the JSON hold a match. Only a search by lines sees them. */
static bool is_around_json(search *s)
{
    const mw_matches *found = s->found;
    mw_str json = found->node->raw;
    const char *end = found->text.ptr + found->text.len;
    if (found->query.path || mw_is_opened(found->node))
        return false;
    return holds(s, mw_trim(mw_str_between(found->text.ptr, json.ptr))) ||
           holds(s, mw_trim(mw_str_between(json.ptr + json.len, end)));
}

static void search_selection(search *s)
{
    mw_matches *found = s->found;
    if (!found->node || is_around_json(s)) {
        search_text(s, NULL, found->text);
        return;
    }
    search_value(s, &(step){.node = found->node});
    s->reads_source = found->all.count == 0 && strpbrk(found->query.match, "\":,[{\\*+");
    if (s->reads_source)
        search_value(s, &(step){.node = found->node});
    s->reads_source = false;
}

/* A number or an address is never a pattern: 55.9 must not find 5509. */
static bool may_be_regex(const char *match)
{
    return mw_regex_has_syntax(match) && match[strspn(match, "0123456789.-")] != '\0';
}

static mcpw_status search_by_regex(search *s, mcpw_error **error)
{
    mw_auto(mcpw_error) *problem = NULL;
    mcpw_status status = mw_regex_new(&s->regex, s->found->query.match, &problem);
    if (status == MCPW_ERR_SYNTAX) {
        s->found->regex_problem = mw_strdup(s->arena, problem->message);
        return MCPW_OK;
    }
    if (status != MCPW_OK)
        return mw_fail_with(error, problem);
    s->found->is_by_regex = true;
    search_selection(s);
    if (!s->is_too_costly)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_LIMIT,
                 "the regular expression needs over %d seconds or too much memory",
                 MW_REGEX_SECONDS);
    mw_error_hint(error, "start it with plain text, and put no repeat inside another");
    return MCPW_ERR_LIMIT;
}

/* The item of the outermost list that a match is in, or NULL. A list of one only wraps. */
static const mw_trail *outer_item(const mw_occurrence *match)
{
    const mw_trail *outer = NULL;
    for (const mw_trail *at = match->item; at && at->parent; at = at->parent)
        if (at == match->item ||
            (at->parent->node->kind == MW_ARRAY && at->parent->node->count > 1))
            outer = at;
    return outer;
}

/* Whether all matches are in one list or one text, whose items or lines a range then names. */
static bool have_one_home(const mw_matches *found)
{
    const mw_occurrence *first = found->all.items;
    const mw_trail *first_item = outer_item(first);
    mw_each(match, &found->all) {
        const mw_trail *item = outer_item(match);
        if (first_item ? !item || item->parent != first_item->parent
                       : !match->passage || match->passage != first->passage)
            return false;
    }
    return true;
}

static void apply_range(mw_matches *found, const mw_range *range)
{
    size_t count = found->all.count;
    bool is_bytes = range->unit == MW_RANGE_BYTES;
    bool counts_matches = range->unit == MW_RANGE_MATCHES || (range->from_end && !is_bytes) ||
                          count == 0 || !found->query.range || !have_one_home(found);
    size_t base = range->unit == MW_RANGE_MATCHES;
    uint64_t first = mw_range_first(range, is_bytes ? found->text.len : count, base);
    for (size_t i = 0; i < count; i++) {
        const mw_occurrence *match = &found->all.items[i];
        size_t start = counts_matches ? base + i
                       : is_bytes     ? (size_t)(match->part.ptr - match->passage->text.ptr)
                       : match->item  ? outer_item(match)->index
                                      : match->line_number;
        size_t last = is_bytes && match->part.len > 0 ? start + match->part.len - 1 : start;
        found->from += last < first;
        found->to += start <= range->last;
    }
    found->to = MW_MAX(found->from, found->to);
}

mcpw_status mw_matches_find(mw_matches *matches, const mw_range *range, mcpw_error **error)
{
    mw_arena *arena = matches->meter->arena;
    const char *wanted = matches->query.match;
    mw_auto(search) s = {.found = matches,
                         .arena = arena,
                         .needle = mw_needle_for(arena, wanted),
                         .spans_lines = strchr(wanted, '\n') != NULL,
                         .scratch = MW_CHILD_OF(arena)};
    search_selection(&s);
    MW_TRY(mw_arena_status(arena, error));
    if (matches->all.count == 0 && may_be_regex(wanted))
        MW_TRY(search_by_regex(&s, error));
    MW_TRY(mw_arena_status(arena, error));
    apply_range(matches, range);
    return MCPW_OK;
}
