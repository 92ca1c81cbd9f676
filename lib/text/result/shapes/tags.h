/* Splits HTML or XML into tags and texts. It accepts anything, and builds no tree. */
#pragma once

#include "core/base/str.h"

typedef enum mw_tag_kind {
    MW_TAG_TEXT,
    MW_TAG_CDATA,
    MW_TAG_OPEN,
    MW_TAG_CLOSE,
    MW_TAG_OTHER, /* a comment, a declaration or a processing instruction */
} mw_tag_kind;

typedef struct mw_tag {
    mw_tag_kind kind;
    mw_str name;
    mw_str text;   /* the text, or the attributes of an opening tag */
    bool is_empty; /* It ends in "/>". */
    size_t offset;
    size_t line;
} mw_tag;

/* Starts as {text}. */
typedef struct mw_tags {
    mw_str text;
    size_t offset; /* the end of the last tag */
    size_t line_ends;
} mw_tags;

bool mw_tags_next(mw_tags *tags, mw_tag *tag);
/* Skip to the closing tag of an element that holds no markup, such as a script. */
void mw_tags_skip_content(mw_tags *tags, mw_str name);
/* Read the first tag, if only comments and declarations come before it. */
bool mw_tags_root(mw_tags *tags, mw_tag *tag);

/* Take the next attribute off the `text` of an opening tag. */
bool mw_next_attribute(mw_str *rest, mw_str *name, mw_str *value);
/* The value of an attribute, in any case. Its `ptr` is NULL if there is none. */
mw_str mw_tag_attribute(const mw_tag *tag, const char *name);

/* Whether the lines of a text are so long that their numbers would not help to find anything. */
bool mw_is_minified(mw_str text);
