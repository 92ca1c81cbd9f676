/* HTML: the title, headings, landmarks and controls, and the text without its markup. */
#include "core/base/unicode.h"
#include "text/result/shapes/shape.h"
#include "text/result/shapes/share.h"
#include "text/result/shapes/tags.h"
#include "text/result/shapes/words.h"

enum {
    PARAGRAPH_BYTES = 400,
    LABEL_BYTES = 100,
    LONGEST_NAME = 16,
    MOST_REGIONS = 16,
    LEAST_FRAGMENT_TAGS = 10,
    MOST_FRAGMENT_BYTES_PER_TAG = 400,
};

typedef enum element {
    UNKNOWN,
    INLINE,
    BLOCK,
    CELL,
    LINK,
    FIELD,
    BUTTON,
    HEADING,
    UNSEEN,
    /* These open a region of the page. */
    MAIN,
    ASIDE,
    ALERT,
    FORM,
} element;

static const struct element_names {
    element element;
    const char *tags;
    const char *roles;
} elements[] = {
    {INLINE, "span b i u s em strong code tt kbd var samp small sub sup font img abbr time", ""},
    {BLOCK,
     "html head body div p pre ul ol li dl dt dd table tr caption section article blockquote hr "
     "figure figcaption details summary fieldset legend address center",
     ""},
    {CELL, "td th br option label", ""},
    {LINK, "a", ""},
    {FIELD, "input select textarea", ""},
    {BUTTON, "button", ""},
    {HEADING, "title h1 h2 h3 h4 h5 h6", ""},
    {UNSEEN, "script style svg template noscript", ""},
    {MAIN, "main", "main"},
    {ASIDE, "nav header footer aside", "navigation banner contentinfo complementary"},
    {ALERT, "dialog", "dialog alertdialog alert"},
    {FORM, "form", "search"},
};

typedef enum kind {
    TITLES,
    HEADINGS,
    CONTROLS,
    TEXT,
    LANDMARKS,
    LINKS,
    OTHERS,
    KINDS
} kind;

static const unsigned weights[KINDS] = {
    [TITLES] = 48,   [HEADINGS] = 16, [CONTROLS] = 12, [TEXT] = 16,
    [LANDMARKS] = 2, [LINKS] = 3,     [OTHERS] = 1,
};

typedef struct region {
    element element;
    mw_str tag_name;
    size_t open_tags; /* of that name, so that the one which ends the region is known */
} region;

/* The words of an element that has not ended yet. */
typedef struct passage {
    mw_tag start;
    mw_buf words;
} passage;

typedef struct page {
    mw_offers *offers;
    mw_map tags;
    mw_map roles;
    mw_map labels; /* of the links and controls so far */
    mw_share shares[KINDS];
    bool is_minified;
    region regions[MOST_REGIONS];
    size_t depth;
    passage block;
    bool block_has_text; /* apart from that of its links and buttons */
    int heading_level;   /* of the block; 0 if it is no heading */
    passage control;     /* a link or a button; its start has no name if there is none */
    mw_buf line;
} page;

static void page_cleanup(page *p)
{
    mw_buf_cleanup(&p->block.words);
    mw_buf_cleanup(&p->control.words);
    mw_buf_cleanup(&p->line);
}

static mw_map tag_map(mw_arena *arena)
{
    mw_map map = {0};
    for (size_t i = 0; i < MW_COUNT(elements); i++)
        mw_map_put_words(arena, &map, elements[i].tags, &elements[i]);
    return map;
}

static element element_of(const mw_map *map, mw_str name)
{
    char lower[LONGEST_NAME];
    if (name.len == 0 || name.len > sizeof lower)
        return UNKNOWN;
    for (size_t i = 0; i < name.len; i++)
        lower[i] = mw_to_lower(name.ptr[i]);
    const struct element_names *found = mw_map_get(map, (mw_str){lower, name.len});
    return found ? found->element : UNKNOWN;
}

/* A fragment starts with a tag, is dense with them, and has mostly those of HTML. */
static bool detect(const mw_subject *subject)
{
    mw_tags tags = {.text = subject->sample};
    mw_tag tag;
    if (mw_starts_with_nocase(mw_trim(mw_skip_bom(subject->sample)), "<!doctype html"))
        return true;
    if (!mw_tags_root(&tags, &tag))
        return false;
    if (mw_is_listed_nocase(tag.name, "html head body"))
        return true;
    mw_map names = tag_map(subject->meter->arena);
    if (element_of(&names, tag.name) == UNKNOWN || mw_str_is(tag.name, "svg"))
        return false;
    size_t known = 0;
    size_t unknown = 0;
    while (mw_tags_next(&tags, &tag)) {
        /* Markdown often opens with some HTML. */
        if (tag.kind == MW_TAG_TEXT && mw_find(tag.text, MW_STR("\n\n## ")))
            return false;
        if (tag.kind != MW_TAG_OPEN)
            continue;
        element found = element_of(&names, tag.name);
        *(found == UNKNOWN ? &unknown : &known) += 1;
        if (found == UNSEEN && !tag.is_empty)
            mw_tags_skip_content(&tags, tag.name);
    }
    return known >= MW_MAX(LEAST_FRAGMENT_TAGS, unknown * 2) &&
           subject->sample.len / known <= MOST_FRAGMENT_BYTES_PER_TAG;
}

/* Offer p->line. Where line numbers say nothing, a heading gets its byte offset instead. */
static void offer_line(page *p, kind k, const mw_tag *start)
{
    mw_str text = mw_trim(mw_buf_str(&p->line));
    if (p->is_minified && k <= HEADINGS && mw_share_is_open(&p->shares[k], p->offers))
        text = mw_cstr(
            mw_format(p->offers->meter->arena, "b%zu: %.*s", start->offset, MW_STR_ARG(text)));
    mw_share_offer(&p->shares[k], p->offers, p->is_minified ? 0 : start->line, text);
    mw_buf_resize(&p->line, 0);
}

/* What stands beside the main content matters less, and what interrupts it matters more. */
static kind placed(const page *p, kind usual)
{
    for (size_t i = p->depth; i-- > 0;) {
        element within = p->regions[i].element;
        if (within == ALERT)
            return MW_MIN(usual, CONTROLS);
        if (within == MAIN)
            return usual;
        if (within == ASIDE)
            return usual <= CONTROLS ? MW_MAX(usual, HEADINGS) : OTHERS;
    }
    return usual;
}

static void end_block(page *p)
{
    mw_str words = mw_trim(mw_buf_str(&p->block.words));
    if (words.len > 0 && (p->heading_level > 0 || p->block_has_text)) {
        mw_buf_fill(&p->line, '#', (size_t)p->heading_level);
        mw_buf_puts(&p->line, " ");
        mw_buf_add(&p->line, words);
        kind k = p->heading_level == 0 ? TEXT : p->heading_level <= 2 ? TITLES : HEADINGS;
        offer_line(p, placed(p, k), &p->block.start);
    }
    mw_buf_resize(&p->block.words, 0);
    p->block_has_text = false;
}

/* Write a tag's name and the attributes that say what it is for. */
static void describe(page *p, const mw_tag *tag)
{
    static const char *const telling[] = {"role",    "type",     "name",   "aria-label",
                                          "value",   "title",    "action", "placeholder",
                                          "checked", "disabled", NULL};
    mw_buf_putc(&p->line, '[');
    mw_add_words(&p->line, tag->name, LABEL_BYTES);
    for (mw_str rest = tag->text, name, value; mw_next_attribute(&rest, &name, &value);) {
        if (!mw_strv_has_nocase(telling, name))
            continue;
        mw_buf_printf(&p->line, " %.*s%s", MW_STR_ARG(name), value.len > 0 ? "=" : "");
        mw_add_marked_up_words(&p->line, value, p->line.len + LABEL_BYTES);
    }
    mw_buf_puts(&p->line, "] ");
}

/* Offer p->line unless it was offered before, as the same button is under each item of a list. */
static void offer_once(page *p, kind k, const mw_tag *start)
{
    mw_arena *arena = p->offers->meter->arena;
    if (mw_share_is_open(&p->shares[k], p->offers) &&
        !mw_map_get(&p->labels, mw_buf_str(&p->line))) {
        mw_map_put(arena, &p->labels, mw_buf_keep(arena, &p->line), p);
        offer_line(p, k, start);
    }
    mw_buf_resize(&p->line, 0);
}

static void end_control(page *p)
{
    const mw_tag *start = &p->control.start;
    mw_str words = mw_trim(mw_buf_str(&p->control.words));
    element found = element_of(&p->tags, start->name);
    if (found == BUTTON) {
        describe(p, start);
        mw_buf_add(&p->line, words);
        offer_once(p, placed(p, CONTROLS), start);
    } else if (found == LINK && words.len > 0 &&
               mw_share_is_open(&p->shares[placed(p, LINKS)], p->offers)) {
        mw_str target = mw_tag_attribute(start, "href");
        if (target.len > 0 && target.ptr[0] != '#') {
            mw_buf_printf(&p->line, "[%.*s](", MW_STR_ARG(words));
            mw_add_marked_up_words(&p->line, target, PARAGRAPH_BYTES);
            mw_buf_putc(&p->line, ')');
            offer_once(p, placed(p, LINKS), start);
        }
    }
    p->control.start.name.len = 0;
    mw_buf_resize(&p->control.words, 0);
}

static void add_text(page *p, const mw_tag *tag)
{
    bool is_in_control = p->control.start.name.len > 0;
    if (is_in_control)
        mw_add_marked_up_words(&p->control.words, tag->text, LABEL_BYTES);
    if (p->heading_level == 0 && !mw_share_is_open(&p->shares[placed(p, TEXT)], p->offers))
        return;
    if (p->block.words.len == 0)
        p->block.start = *tag;
    mw_add_marked_up_words(&p->block.words, tag->text, mw_most_bytes(p->offers->room));
    p->block_has_text |= !is_in_control && mw_span(tag->text, mw_is_space, "|").len < tag->text.len;
}

/* A title ranks as the first heading. */
static int level_of(const mw_tag *heading)
{
    return mw_is_digit(heading->name.ptr[1]) ? heading->name.ptr[1] - '0' : 1;
}

static void follow_regions(page *p, const mw_tag *tag, element found)
{
    region *inner = p->depth > 0 ? &p->regions[p->depth - 1] : NULL;
    bool opens = tag->kind == MW_TAG_OPEN;
    if (opens && mw_find(tag->text, MW_STR("role="))) {
        element role = element_of(&p->roles, mw_tag_attribute(tag, "role"));
        found = role == UNKNOWN ? found : role;
    }
    if (opens && found >= MAIN && p->depth < MOST_REGIONS) {
        end_block(p);
        p->regions[p->depth++] = (region){found, tag->name, 1};
        describe(p, tag);
        offer_once(p, found >= ALERT ? CONTROLS : LANDMARKS, tag);
    } else if (inner && mw_str_equal_nocase(inner->tag_name, tag->name)) {
        inner->open_tags = opens ? inner->open_tags + 1 : inner->open_tags - 1;
        if (inner->open_tags == 0) {
            end_block(p);
            p->depth--;
        }
    }
}

static void read_tag(page *p, mw_tags *tags, const mw_tag *tag)
{
    element found = element_of(&p->tags, tag->name);
    bool opens = tag->kind == MW_TAG_OPEN;
    if (found == UNSEEN && opens && !tag->is_empty) {
        mw_tags_skip_content(tags, tag->name);
    } else if (found == HEADING) {
        end_block(p);
        p->heading_level = opens ? level_of(tag) : 0;
    } else if (found == BLOCK && p->heading_level == 0) {
        end_block(p);
        mw_add_words(&p->control.words, MW_STR(" "), LABEL_BYTES);
    } else if (found == CELL || found == BLOCK) {
        bool is_next_cell = opens && p->block.words.len > 0 && mw_is_listed(tag->name, "td th");
        mw_add_words(&p->block.words, is_next_cell ? MW_STR(" | ") : MW_STR(" "),
                     mw_most_bytes(p->offers->room));
    } else if (found == LINK || found == BUTTON) {
        end_control(p);
        if (opens)
            p->control.start = *tag;
    } else if (found == FIELD && opens && !mw_str_is(mw_tag_attribute(tag, "type"), "hidden")) {
        describe(p, tag);
        offer_once(p, CONTROLS, tag);
    }
    if (!tag->is_empty && found != FIELD)
        follow_regions(p, tag, found);
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_arena *arena = offers->meter->arena;
    mw_auto(page) p = {.offers = offers,
                       .tags = tag_map(arena),
                       .is_minified = mw_is_minified(subject->text),
                       .block.words = MW_CHILD_OF(arena),
                       .control.words = MW_CHILD_OF(arena),
                       .line = MW_CHILD_OF(arena)};
    for (size_t i = 0; i < MW_COUNT(elements); i++)
        mw_map_put_words(arena, &p.roles, elements[i].roles, &elements[i]);
    for (size_t k = 0; k < KINDS; k++)
        p.shares[k].weight = weights[k];
    offers->line_bytes = PARAGRAPH_BYTES;

    mw_tags tags = {.text = subject->text};
    for (mw_tag tag; mw_tags_next(&tags, &tag);) {
        if (tag.kind == MW_TAG_TEXT)
            add_text(&p, &tag);
        else if (tag.kind == MW_TAG_OPEN || tag.kind == MW_TAG_CLOSE)
            read_tag(&p, &tags, &tag);
    }
    end_control(&p);
    end_block(&p);
}

/* A place is the last heading. */
static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_arena *arena = subject->meter->arena;
    mw_map names = tag_map(arena);
    mw_auto(mw_buf) heading = MW_CHILD_OF(arena);
    bool is_in_heading = false;
    mw_tags tags = {.text = subject->text};
    size_t done = 0;
    for (mw_tag tag; done < count && mw_tags_next(&tags, &tag);) {
        element found = element_of(&names, tag.name);
        if (found == HEADING) {
            is_in_heading = tag.kind == MW_TAG_OPEN;
            mw_buf_resize(&heading, is_in_heading ? 0 : heading.len);
        } else if (found == UNSEEN && tag.kind == MW_TAG_OPEN && !tag.is_empty) {
            mw_tags_skip_content(&tags, tag.name);
        } else if (is_in_heading && tag.kind == MW_TAG_TEXT) {
            mw_add_marked_up_words(&heading, tag.text, LABEL_BYTES);
        }
        for (; !is_in_heading && done < count && offsets[done] < tags.offset; done++)
            if (heading.len > 0)
                places[done] = mw_str_dup(arena, mw_trim(mw_buf_str(&heading))).ptr;
    }
}

const mw_shape mw_html_shape = {.name = "HTML", .detect = detect, .offer = offer, .locate = locate};
