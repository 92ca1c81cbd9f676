/* The words of a page or a document, without the layout that they came in. */
#pragma once

#include "core/base/map.h"

/* Append `text` with one space for each run of white space, until `out` has `most` bytes. */
void mw_add_words(mw_buf *out, mw_str text, size_t most);
/* The same for the text of HTML or XML, whose entities are decoded. */
void mw_add_marked_up_words(mw_buf *out, mw_str text, size_t most);

/* Put each word of a list with spaces between its items in `map`. */
void mw_map_put_words(mw_arena *arena, mw_map *map, const char *list, const void *value);
