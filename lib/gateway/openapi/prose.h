/* The text of a document, made fit for a model to read or for a message to quote. */
#pragma once

#include "core/base/arena.h"

/* Whether all characters of `text` are whole and visible. */
bool mw_api_is_legible(mw_str text);

/*
 * A description without HTML tags, the targets of links and invisible characters. One of more than
 * `most` bytes is cut after a sentence or a word, and ends in an ellipsis.
 */
mw_str mw_api_prose(mw_arena *arena, mw_str text, size_t most);
/* The same as one line. */
mw_str mw_openapi_line(mw_arena *arena, mw_str text, size_t most);

/* A description in the two lengths that a definition may have room for. */
typedef struct mw_api_description {
    mw_str brief;
    mw_str full;
} mw_api_description;

mw_api_description mw_api_describe(mw_arena *arena, mw_str text);

/* The start of a name from the document, made safe to show in a message. */
const char *mw_openapi_shown(mw_arena *arena, mw_str text);
