/* XML, as paths with values. An attribute is read like a child element. */
#include "core/base/unicode.h"
#include "text/result/shapes/paths.h"
#include "text/result/shapes/tags.h"

enum {
    LEAST_ELEMENTS = 8,
    MOST_BYTES_PER_ELEMENT = 1000,
};

/* Without a declaration it takes many elements, since prose may be wrapped in a few tags too. */
static bool detect(const mw_subject *subject)
{
    mw_tags tags = {.text = subject->sample};
    mw_tag tag;
    bool is_declared = mw_find(mw_utf8_prefix(subject->sample, 16), MW_STR("<?xml ")) != NULL;
    if (!mw_tags_root(&tags, &tag))
        return is_declared;
    if (is_declared || mw_tag_attribute(&tag, "xmlns").ptr)
        return true;
    size_t ended = 0;
    size_t opened = 0;
    while (mw_tags_next(&tags, &tag)) {
        opened += tag.kind == MW_TAG_OPEN;
        ended += tag.kind == MW_TAG_CLOSE || tag.is_empty;
    }
    return ended >= LEAST_ELEMENTS && ended * 2 > opened &&
           subject->sample.len <= ended * MOST_BYTES_PER_ELEMENT;
}

static void read_attributes(mw_paths *paths, const mw_tag *tag, size_t line)
{
    for (mw_str rest = tag->text, name, value; mw_next_attribute(&rest, &name, &value);) {
        if (mw_starts_with(name, "xmlns"))
            continue;
        mw_paths_reach(paths, name.ptr);
        mw_paths_enter(paths, name, line);
        mw_paths_value(paths, value, true);
        mw_paths_reach(paths, value.ptr + value.len);
        mw_paths_leave(paths);
    }
}

static void read_xml(mw_paths *paths, mw_str text)
{
    bool is_minified = mw_is_minified(text);
    mw_tags tags = {.text = text};
    for (mw_tag tag; mw_tags_next(&tags, &tag);) {
        if (tag.kind == MW_TAG_OPEN) {
            mw_paths_enter(paths, tag.name, is_minified ? 0 : tag.line);
            read_attributes(paths, &tag, is_minified ? 0 : tag.line);
        } else if (tag.kind == MW_TAG_TEXT || tag.kind == MW_TAG_CDATA) {
            mw_paths_value(paths, mw_trim(tag.text), tag.kind == MW_TAG_TEXT);
        }
        mw_paths_reach(paths, text.ptr + tags.offset);
        if (tag.kind == MW_TAG_CLOSE || tag.is_empty)
            mw_paths_leave(paths);
    }
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_paths_offer(offers, subject, read_xml);
}

static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_paths_locate(subject, offsets, count, places, read_xml);
}

const mw_shape mw_xml_shape = {.name = "XML", .detect = detect, .offer = offer, .locate = locate};
