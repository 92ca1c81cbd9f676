/* The scanner that HTML and XML share. What is never closed runs to the end of the text. */
#include "text/result/shapes/tags.h"

#include "core/base/unicode.h"
#include "text/result/page.h"

enum {
    MINIFIED_LINE_BYTES = 2000
};

/* What comes before `end`, which is taken off `rest` together with `end`. */
static mw_str take_until(mw_str *rest, mw_str end)
{
    const char *found =
        end.len == 1 ? memchr(rest->ptr, end.ptr[0], rest->len) : mw_find(*rest, end);
    mw_str taken = found ? mw_str_between(rest->ptr, found) : *rest;
    *rest = mw_str_skip(*rest, taken.len + end.len);
    return taken;
}

static bool starts_name(mw_str text)
{
    return text.len > 0 && (mw_is_alpha(text.ptr[0]) || text.ptr[0] == '_' || text.ptr[0] & 0x80);
}

static mw_str take_name(mw_str *rest)
{
    mw_str name = {rest->ptr, 0};
    for (; name.len < rest->len; name.len++) {
        char c = name.ptr[name.len];
        if (mw_is_space(c) || c == '>' || c == '/' || c == '=')
            break;
    }
    *rest = mw_str_skip(*rest, name.len);
    return name;
}

static bool starts_quote(mw_str text)
{
    return text.len > 0 && (text.ptr[0] == '"' || text.ptr[0] == '\'');
}

static mw_str take_quoted(mw_str *rest)
{
    mw_str quote = {rest->ptr, 1};
    *rest = mw_str_skip(*rest, 1);
    return take_until(rest, quote);
}

/* A ">" within a quoted value does not end the tag. */
static mw_str take_attributes(mw_str *rest)
{
    const char *start = rest->ptr;
    while (rest->len > 0 && rest->ptr[0] != '>') {
        bool is_equals = rest->ptr[0] == '=';
        *rest = mw_str_skip(*rest, 1);
        if (is_equals && starts_quote(*rest))
            take_quoted(rest);
    }
    mw_str attributes = mw_str_between(start, rest->ptr);
    *rest = mw_str_skip(*rest, 1);
    return attributes;
}

/* Read what follows a "<". Returns false if that is only a character of the text. */
static bool take_markup(mw_str *rest, mw_tag *tag)
{
    bool closes = mw_starts_with(*rest, "/");
    if (starts_name(mw_str_skip(*rest, closes))) {
        *rest = mw_str_skip(*rest, closes);
        tag->kind = closes ? MW_TAG_CLOSE : MW_TAG_OPEN;
        tag->name = take_name(rest);
        tag->text = take_attributes(rest);
        tag->is_empty = mw_ends_with(tag->text, "/");
    } else if (mw_starts_with(*rest, "![CDATA[")) {
        *rest = mw_str_skip(*rest, strlen("![CDATA["));
        tag->kind = MW_TAG_CDATA;
        tag->text = take_until(rest, MW_STR("]]>"));
    } else if (mw_starts_with(*rest, "!") || mw_starts_with(*rest, "?")) {
        tag->kind = MW_TAG_OTHER;
        tag->text = take_until(rest, mw_starts_with(*rest, "!--") ? MW_STR("-->") : MW_STR(">"));
    }
    return tag->kind != MW_TAG_TEXT;
}

static void move_to(mw_tags *tags, const char *end)
{
    for (const char *at = tags->text.ptr + tags->offset; at < end; at++)
        tags->line_ends += *at == '\n';
    tags->offset = (size_t)(end - tags->text.ptr);
}

bool mw_tags_next(mw_tags *tags, mw_tag *tag)
{
    mw_str all = mw_str_skip(tags->text, tags->offset);
    if (all.len == 0)
        return false;
    *tag = (mw_tag){MW_TAG_TEXT, MW_STR(""), .offset = tags->offset, .line = tags->line_ends + 1};
    mw_str rest = mw_str_skip(all, 1);
    if (all.ptr[0] != '<' || !take_markup(&rest, tag)) {
        tag->text = (mw_str){all.ptr, take_until(&rest, MW_STR("<")).len + 1};
        rest = mw_str_skip(all, tag->text.len);
    }
    move_to(tags, rest.ptr);
    return true;
}

void mw_tags_skip_content(mw_tags *tags, mw_str name)
{
    mw_str rest = mw_str_skip(tags->text, tags->offset);
    do
        take_until(&rest, MW_STR("</"));
    while (rest.len > 0 &&
           !mw_str_equal_nocase((mw_str){rest.ptr, MW_MIN(rest.len, name.len)}, name));
    move_to(tags, rest.len > 0 ? rest.ptr - strlen("</") : rest.ptr);
}

bool mw_tags_root(mw_tags *tags, mw_tag *tag)
{
    while (mw_tags_next(tags, tag)) {
        if (tag->kind == MW_TAG_OPEN)
            return true;
        mw_str text = mw_trim(mw_skip_bom(tag->text));
        /* A document type with declarations of its own ends in "]>". */
        if (tag->kind != MW_TAG_OTHER && text.len > 0 && !mw_ends_with(text, "]>"))
            return false;
    }
    return false;
}

bool mw_next_attribute(mw_str *rest, mw_str *name, mw_str *value)
{
    *rest = mw_str_skip(*rest, mw_span(*rest, mw_is_space, "/=>").len);
    *name = take_name(rest);
    *value = (mw_str){rest->ptr, 0};
    *rest = mw_trim(*rest);
    if (mw_starts_with(*rest, "=")) {
        *rest = mw_trim(mw_str_skip(*rest, 1));
        if (starts_quote(*rest)) {
            *value = take_quoted(rest);
        } else {
            *value = mw_until(*rest, MW_SPACES);
            *rest = mw_str_skip(*rest, value->len);
        }
    }
    return name->len > 0;
}

mw_str mw_tag_attribute(const mw_tag *tag, const char *name)
{
    for (mw_str rest = tag->text, found, value; mw_next_attribute(&rest, &found, &value);)
        if (mw_str_equal_nocase(found, mw_cstr(name)))
            return value;
    return (mw_str){0};
}

bool mw_is_minified(mw_str text)
{
    return text.len / MINIFIED_LINE_BYTES >= mw_line_count(text);
}
