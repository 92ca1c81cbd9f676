/*
 * The view of a nested document, such as YAML or XML. A reader walks through the text and says what
 * it enters and leaves. All that has the same path is merged, so the items of a list are counted.
 */
#pragma once

#include "text/result/shapes/shape.h"

typedef struct mw_paths mw_paths;
typedef void (*mw_paths_reader)(mw_paths *paths, mw_str text);

/* Deeper levels are read as a part of this one. */
enum {
    MW_PATHS_MOST_DEPTH = 48
};

/* Enter a key or an element; an empty name is an item of a list. `line` is 0 if it says nothing. */
void mw_paths_enter(mw_paths *paths, mw_str name, size_t line);
/* Give a value to what was entered last. It may span lines, and only the first one counts. */
void mw_paths_value(mw_paths *paths, mw_str value, bool has_entities);
void mw_paths_leave(mw_paths *paths);
/* Leave all, and start the next document of the text. */
void mw_paths_next_document(mw_paths *paths);
/* Say that the text which was not placed yet, up to `end`, is in what was entered last. */
void mw_paths_reach(mw_paths *paths, const char *end);

/* The offer() and the locate() of a shape with this reader. */
void mw_paths_offer(mw_offers *offers, const mw_subject *subject, mw_paths_reader read);
void mw_paths_locate(const mw_subject *subject, const size_t *offsets, size_t count,
                     const char **places, mw_paths_reader read);
