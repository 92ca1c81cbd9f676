/* Plain text, a page at a time. */
#pragma once

#include "text/result/excerpt.h"

typedef struct mw_pager {
    const mw_meter *meter;
    mw_str text;
    size_t from; /* the bytes of `text` that were asked for */
    size_t to;
    mw_ref_query query; /* The query for the next page is made from this. */
    bool by_lines;      /* the next range may name lines */
} mw_pager;

size_t mw_line_count(mw_str text);
/* Where line `number`, from 1, starts; the length of `text` if there is no such line. */
size_t mw_line_start(mw_str text, size_t number);
/* Such as "lines 1-40 of 900", for a page that stops at `end`; NULL if that is all the text. */
const char *mw_page_place(const mw_pager *pager, size_t end);

/* Each is an mw_excerpt_fn on an mw_pager, and gives something even without any room. */

/* The text from its start, byte for byte. */
mw_excerpt mw_page(void *pager, int64_t room);
/* Its start and its end, since an error may give its cause at either. */
mw_excerpt mw_page_ends(void *pager, int64_t room);
