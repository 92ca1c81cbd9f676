/* The named parts of a text, such as functions, headings or the files of a diff. */
#pragma once

#include "text/result/shapes/shape.h"

/* Reads a text whose lines may carry their own numbers, as `cat -n` and file tools print them. */
typedef struct mw_numbered_text {
    mw_str rest;
    bool is_numbered;
    size_t line;  /* of the last line read, from 1 */
    mw_str whole; /* that line with its own number */
    mw_str text;  /* that line without it */
    mw_str label; /* its own number with the separator, if that differs from `line` */
} mw_numbered_text;

mw_numbered_text mw_listing_of(mw_str text);
bool mw_listing_next(mw_numbered_text *listing);
/* Offer the last line read. Its own number stays only where the view's number is another. */
void mw_listing_offer(const mw_numbered_text *listing, mw_offers *offers, int rank);

typedef struct mw_section {
    size_t line;
    mw_str label;  /* as in mw_numbered_text */
    mw_str name;   /* what a place calls it */
    mw_str title;  /* its longer form, such as a signature */
    size_t parent; /* its place in the list, from 1; 0 at the top level */
    int depth;
    const char *start;
    const char *end; /* NULL if it reaches the end of the text */
} mw_section;

/* They are in the order of their starts, and each lies within its parent. */
typedef mw_list(mw_section) mw_sections;

/* No section is deeper, which bounds the work for each line and each place. */
enum {
    MW_DEEPEST_SECTION = 12
};

/* A shape's locate(). Each place is the names from the top level down, joined by " > ". */
void mw_sections_locate(const mw_subject *subject, const mw_sections *sections,
                        const size_t *offsets, size_t count, const char **places);

/* About what a view spends on one line with this text. */
int64_t mw_line_tokens(const mw_offers *offers, mw_str text);
