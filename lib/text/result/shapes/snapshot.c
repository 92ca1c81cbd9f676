/*
 * A browser's accessibility tree, with a node on each line, and perhaps some lines around it:
 *
 *     - button "Save" [ref=e12] [cursor=pointer]: text
 *     uid=1_12 button "Save" disabled
 *     [12] button 'Save'
 */
#include "core/base/unicode.h"
#include "text/result/shapes/shape.h"
#include "text/result/shapes/share.h"
#include "text/result/shapes/words.h"

enum {
    LEAST_NODES = 10,
    NODES_PER_OTHER_LINE = 3,
    MOST_PREAMBLE_BYTES = 1 << 17,
    MOST_LABEL_LINES = 8,
    LABEL_BYTES = 100,
    MOST_REGIONS = 16,
};

typedef enum role {
    NO_NODE,
    PROPERTY, /* such as "/url: /about" */
    UNKNOWN,
    INLINE,
    CELL,
    BLOCK,
    ROOT,
    /* These open a region of the page. */
    MAIN,
    ASIDE,
    GROUP,
    ALERT,
    /* The text within these is their label. */
    HEADING,
    FIELD,
    BUTTON,
    CHOICE,
    LINK,
} role;

static const struct role_names {
    role role;
    const char *names;
} roles[] = {
    {INLINE, "text StaticText generic code strong emphasis time superscript subscript img image "
             "mark insertion deletion LineBreak"},
    {PROPERTY, "InlineTextBox ListMarker"},
    {CELL, "cell gridcell columnheader rowheader"},
    {BLOCK, "paragraph list listitem table grid rowgroup row article blockquote term definition "
            "separator figure caption group tablist tabpanel toolbar tree none ignored"},
    {ROOT, "RootWebArea WebArea document iframe Iframe"},
    {MAIN, "main"},
    {ASIDE, "navigation banner contentinfo complementary"},
    {GROUP, "form search region menu menubar listbox"},
    {ALERT, "dialog alertdialog alert status"},
    {HEADING, "heading"},
    {FIELD, "textbox searchbox combobox checkbox radio switch slider spinbutton"},
    {BUTTON, "button tab DisclosureTriangle"},
    {CHOICE, "option menuitem menuitemcheckbox menuitemradio treeitem"},
    {LINK, "link"},
};

typedef enum kind {
    NOTES, /* the lines around the tree, such as the URL and the title */
    ALERTS,
    TITLES,
    FIELDS,
    HEADINGS,
    BUTTONS,
    TEXT,
    LANDMARKS,
    LINKS,
    OTHERS,
    KINDS,
} kind;

static const unsigned weights[KINDS] = {
    [NOTES] = 24,   [ALERTS] = 64, [TITLES] = 24,   [FIELDS] = 32, [HEADINGS] = 8,
    [BUTTONS] = 12, [TEXT] = 16,   [LANDMARKS] = 4, [LINKS] = 8,   [OTHERS] = 3,
};

typedef struct node {
    role role;
    size_t indent;
    mw_str head;       /* its role and its name, after any id that comes first */
    mw_str name;       /* without its quotes */
    mw_str attributes; /* what follows the name */
    mw_str text;       /* what follows the colon */
    mw_str word;       /* the role as it is written */
} node;

typedef struct region {
    role role;
    size_t indent;
} region;

typedef struct page {
    mw_offers *offers;
    mw_map roles;
    mw_map labels; /* of the headings and controls so far */
    mw_share shares[KINDS];
    region regions[MOST_REGIONS];
    size_t depth;
    size_t label_indent; /* A node that is indented by more is in a heading or a control. */
    mw_buf words;        /* of the block of text that has not ended yet */
    size_t words_line;
    bool has_text; /* Not all of the words belong to links. */
    mw_buf line;
} page;

static void page_cleanup(page *p)
{
    mw_buf_cleanup(&p->words);
    mw_buf_cleanup(&p->line);
}

static mw_map role_map(mw_arena *arena)
{
    mw_map map = {0};
    for (size_t i = 0; i < MW_COUNT(roles); i++)
        mw_map_put_words(arena, &map, roles[i].names, &roles[i]);
    return map;
}

/* The length of the quoted string that `text` starts with, or 0. */
static size_t quoted_length(mw_str text)
{
    if (text.len == 0 || (text.ptr[0] != '"' && text.ptr[0] != '\''))
        return 0;
    for (size_t i = 1; i < text.len; i += text.ptr[i] == '\\' ? 2 : 1)
        if (text.ptr[i] == text.ptr[0])
            return i + 1;
    return 0;
}

static mw_str unquoted(mw_str text)
{
    return text.len > 0 && quoted_length(text) == text.len ? (mw_str){text.ptr + 1, text.len - 2}
                                                           : text;
}

static node read_node(const mw_map *known, mw_str line)
{
    node n = {.head = MW_STR(""), .name = MW_STR(""), .text = MW_STR("")};
    while (n.indent < line.len && mw_is_space(line.ptr[n.indent]))
        n.indent++;
    mw_str rest = mw_str_skip(line, n.indent);
    bool is_item = mw_starts_with(rest, "- ");
    bool has_id = mw_starts_with(rest, "uid=") || mw_starts_with(rest, "[");
    /* YAML puts a node in quotes if its name holds a colon. */
    bool is_quoted = mw_starts_with(rest, "- '");
    rest = mw_str_skip(rest, is_item ? strlen("- ") + is_quoted : 0);
    const char *start = rest.ptr;
    rest = mw_str_skip(rest, has_id ? mw_until(rest, " ").len + 1 : 0);
    if (is_item && mw_starts_with(rest, "/")) {
        n.role = PROPERTY;
        n.text = rest;
        return n;
    }
    n.word = mw_span(rest, mw_is_alpha, "");
    const struct role_names *found = mw_map_get(known, n.word);
    bool is_nested = n.indent > 0 && (is_item || has_id) && n.word.len > 0;
    if (!found && !is_nested)
        return n;
    n.role = found ? found->role : UNKNOWN;
    rest = mw_str_skip(rest, n.word.len);
    size_t name_length = quoted_length(mw_str_skip(rest, 1));
    if (name_length > 0 && rest.ptr[0] == ' ') {
        n.name = (mw_str){rest.ptr + 2, name_length - 2};
        rest = mw_str_skip(rest, name_length + 1);
    } else if (rest.len > 0 && rest.ptr[0] != ':' && !mw_starts_with(rest, " [") && !has_id &&
               !is_quoted) {
        n.role = NO_NODE; /* It is a sentence that starts with such a word. */
    }
    n.head = mw_str_between(start, rest.ptr);
    const char *colon =
        is_item || mw_starts_with(rest, ":") ? memchr(rest.ptr, ':', rest.len) : NULL;
    n.attributes = colon ? mw_str_between(rest.ptr, colon) : rest;
    n.text = unquoted(mw_trim(mw_str_skip(rest, n.attributes.len + 1)));
    n.attributes.len -= is_quoted && mw_ends_with(n.attributes, "'");
    return n;
}

static bool has_nodes(const mw_map *known, mw_str sample)
{
    size_t nodes = 0;
    size_t others = 0;
    size_t controls = 0;
    for (mw_str line; mw_next_line(&sample, &line);) {
        node n = read_node(known, line);
        nodes += n.role > UNKNOWN;
        others += nodes > 0 && (n.role == NO_NODE || n.role == UNKNOWN);
        controls += n.role > UNKNOWN && n.attributes.len + n.name.len > 0;
    }
    return controls >= LEAST_NODES && nodes >= others * NODES_PER_OTHER_LINE;
}

/* Messages of the console may fill the sample, and then the tree is in a code fence after them. */
static bool detect(const mw_subject *subject)
{
    mw_map known = role_map(subject->meter->arena);
    if (has_nodes(&known, subject->sample))
        return true;
    mw_str text = subject->text;
    const char *fence = mw_find(mw_utf8_prefix(text, MOST_PREAMBLE_BYTES), MW_STR("```yaml\n- "));
    return fence && has_nodes(&known, mw_utf8_prefix(mw_str_between(fence, text.ptr + text.len),
                                                     subject->sample.len));
}

static bool has_attribute(const node *n, const char *attribute)
{
    return mw_find(n->attributes, mw_cstr(attribute)) != NULL;
}

/* A node without a name is known by the text below it, or else by its URL. */
static void write_label(mw_buf *out, const mw_map *known, const node *n, mw_str after)
{
    size_t start = out->len;
    mw_str property = MW_STR("");
    mw_str line;
    for (size_t i = 0; i < MOST_LABEL_LINES && mw_next_line(&after, &line); i++) {
        node child = read_node(known, line);
        if (child.indent <= n->indent)
            break;
        if (child.role == PROPERTY) {
            property = child.text;
        } else if (child.name.len + child.text.len > 0) {
            mw_add_words(out, MW_STR(" "), SIZE_MAX);
            mw_add_words(out, child.text.len > 0 ? child.text : child.name, start + LABEL_BYTES);
        }
    }
    if (out->len == start && property.len > 0) {
        mw_buf_puts(out, " ");
        mw_add_words(out, property, start + LABEL_BYTES);
    }
}

/* Write a node without the attributes that only cost tokens. */
static void write_node(mw_buf *out, const mw_map *known, const node *n, mw_str after)
{
    /* The ref must not be cut off by a long name. */
    mw_add_words(out, n->head, out->len + LABEL_BYTES);
    for (mw_str rest = n->attributes, word; mw_split(&rest, ' ', &word);)
        if (word.len > 0 && !mw_is_listed(word, "[cursor=pointer] focusable") &&
            !(n->role == LINK && n->name.len > 0 && mw_starts_with(word, "url=")))
            mw_buf_printf(out, " %.*s", MW_STR_ARG(word));
    if (n->text.len > 0)
        mw_buf_printf(out, ": %.*s", MW_STR_ARG(n->text));
    else if (n->name.len == 0 && n->role >= HEADING)
        write_label(out, known, n, after);
}

/* What stands beside the main content matters less, and what interrupts it matters most. */
static kind placed(const page *p, kind usual)
{
    for (size_t i = 0; i < p->depth; i++)
        if (p->regions[i].role == ALERT)
            return ALERTS;
    bool is_aside = p->depth > 0 && p->regions[p->depth - 1].role == ASIDE;
    return is_aside && (usual == TEXT || usual == LINKS) ? OTHERS : usual;
}

static void end_block(page *p)
{
    if (p->has_text)
        mw_share_offer(&p->shares[placed(p, TEXT)], p->offers, p->words_line,
                       mw_trim(mw_buf_str(&p->words)));
    mw_buf_resize(&p->words, 0);
    p->has_text = false;
}

static bool has_children(const node *n, mw_str after)
{
    return mw_span(after, NULL, " \t").len > n->indent;
}

static void add_words(page *p, const node *n, size_t line, mw_str after)
{
    if (!mw_share_is_open(&p->shares[placed(p, TEXT)], p->offers))
        return;
    if (p->words.len == 0)
        p->words_line = line;
    size_t most = mw_most_bytes(p->offers->room);
    bool is_next_cell = n->role == CELL && p->words.len > 0;
    mw_add_words(&p->words, is_next_cell ? MW_STR(" | ") : MW_STR(" "), most);
    /* The name of a row or a cell repeats the text of its children. */
    if ((n->role == BLOCK || n->role == CELL) && has_children(n, after))
        return;
    mw_str words = n->text.len > 0 ? n->text : n->name;
    mw_add_words(&p->words, words, most);
    if (n->role == LINK && words.len == 0)
        write_label(&p->words, &p->roles, n, after);
    p->has_text |= n->role != LINK && mw_utf8_length(words) > 1;
}

static kind kind_of(const node *n)
{
    static const kind kinds[] = {
        [ROOT] = NOTES,    [MAIN] = LANDMARKS,   [ASIDE] = LANDMARKS, [GROUP] = LANDMARKS,
        [ALERT] = ALERTS,  [HEADING] = HEADINGS, [FIELD] = FIELDS,    [BUTTON] = BUTTONS,
        [CHOICE] = OTHERS, [LINK] = LINKS,
    };
    if (n->role == HEADING && (has_attribute(n, "level=1") || has_attribute(n, "level=\"1") ||
                               has_attribute(n, "level=2") || has_attribute(n, "level=\"2")))
        return TITLES;
    if (n->role == CHOICE && has_attribute(n, "selected"))
        return FIELDS;
    return kinds[n->role];
}

static void offer_node(page *p, const node *n, size_t line, mw_str after)
{
    mw_arena *arena = p->offers->meter->arena;
    kind k = placed(p, kind_of(n));
    if (!mw_share_is_open(&p->shares[k], p->offers))
        return;
    /* The same button under each item of a list must not hide the one that differs. */
    mw_str label = n->name.len > 0   ? mw_str_between(n->word.ptr, n->name.ptr + n->name.len)
                   : n->text.len > 0 ? n->text
                                     : n->word;
    if (k != ALERTS && (n->name.len + n->text.len > 0 || n->role < HEADING)) {
        k = mw_map_get(&p->labels, label) ? OTHERS : k;
        mw_map_put(arena, &p->labels, label, p);
    }
    if (!mw_share_is_open(&p->shares[k], p->offers))
        return;
    mw_buf_resize(&p->line, 0);
    write_node(&p->line, &p->roles, n, after);
    mw_share_offer(&p->shares[k], p->offers, line, mw_buf_str(&p->line));
}

static void read_line(page *p, node *n, size_t line, mw_str after)
{
    if (n->indent <= p->label_indent)
        p->label_indent = SIZE_MAX;
    for (; p->depth > 0 && n->indent <= p->regions[p->depth - 1].indent; p->depth--)
        end_block(p);
    /* Pages often make a button of a plain element. */
    bool is_in_label = p->label_indent != SIZE_MAX;
    if (n->role < ROOT && !is_in_label && has_attribute(n, "[cursor=pointer]"))
        n->role = BUTTON;

    if (n->role >= BLOCK && n->role != LINK && !is_in_label)
        end_block(p);
    if (n->role >= ROOT && !(is_in_label && n->role == LINK && n->name.len == 0))
        offer_node(p, n, line, after);
    if (n->role >= MAIN && n->role <= ALERT && p->depth < MOST_REGIONS)
        p->regions[p->depth++] = (region){n->role, n->indent};
    if (n->role >= HEADING && !is_in_label)
        p->label_indent = n->indent;
    if (!is_in_label && (n->role < ROOT || n->role == LINK))
        add_words(p, n, line, after);
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_arena *arena = offers->meter->arena;
    mw_auto(page) p = {.offers = offers,
                       .roles = role_map(arena),
                       .label_indent = SIZE_MAX,
                       .words = MW_CHILD_OF(arena),
                       .line = MW_CHILD_OF(arena)};
    for (size_t k = 0; k < KINDS; k++)
        p.shares[k].weight = weights[k];
    mw_str rest = subject->text;
    mw_str text;
    for (size_t line = 1; mw_next_line(&rest, &text); line++) {
        node n = read_node(&p.roles, text);
        if (n.role > PROPERTY)
            read_line(&p, &n, line, rest);
        else if (mw_starts_with(text, "- Page "))
            mw_offer(offers, line, mw_str_skip(text, strlen("- ")), 1);
        else if (n.role == NO_NODE && !mw_starts_with(text, "```"))
            mw_share_offer(&p.shares[NOTES], offers, line, mw_trim(text));
    }
    end_block(&p);
}

/* A place is the last heading, and the control whose label it is in, since that has the ref. */
static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_arena *arena = subject->meter->arena;
    mw_map known = role_map(arena);
    mw_auto(mw_buf) place = MW_CHILD_OF(arena);
    mw_str heading = MW_STR("");
    node control = {.role = NO_NODE};
    mw_str rest = subject->text;
    size_t done = 0;
    for (mw_str line; done < count && mw_next_line(&rest, &line);) {
        node n = read_node(&known, line);
        if (n.indent <= control.indent)
            control.role = NO_NODE;
        if (n.role == HEADING)
            heading = n.name.len > 0 ? n.name : n.text;
        for (; done < count && offsets[done] < subject->text.len - rest.len; done++) {
            mw_buf_resize(&place, 0);
            mw_add_words(&place, heading, LABEL_BYTES);
            if (control.role != NO_NODE) {
                mw_buf_puts(&place, place.len > 0 ? " > " : "");
                write_node(&place, &known, &control, MW_STR(""));
            }
            places[done] = place.len > 0 ? mw_buf_keep(arena, &place).ptr : NULL;
        }
        if (n.role > HEADING) {
            control = n;
            control.attributes = mw_utf8_prefix(n.attributes, LABEL_BYTES);
            control.text.len = 0;
        }
    }
}

/* A browser may number its nodes anew for each snapshot. */
static mw_str passing_id(mw_str line)
{
    mw_str node_text = mw_trim(line);
    if (mw_starts_with(line, "### Snapshot"))
        return mw_str_skip(line, strlen("### Snapshot"));
    if (mw_starts_with(node_text, "uid=") || mw_starts_with(node_text, "["))
        return mw_until(node_text, " ");
    const char *ref = mw_find(node_text, MW_STR("[ref="));
    return ref ? mw_until(mw_str_between(ref, line.ptr + line.len), "]") : (mw_str){line.ptr, 0};
}

const mw_shape mw_snapshot_shape = {.name = "page snapshot",
                                    .detect = detect,
                                    .offer = offer,
                                    .locate = locate,
                                    .passing_id = passing_id};
