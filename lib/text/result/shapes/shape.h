/*
 * The shapes of large results, such as a log, a diff or a table. Each shape knows what its reader
 * looks for, and puts that in the first view.
 *
 * To add a shape, write one file in this folder with one `const mw_shape`, declare it at the end of
 * this header, and give it a row in shapes.c. plain.c is a short example. Most shapes only offer
 * lines with ranks, and lines.h chooses those that fit.
 *
 * Every shape keeps these rules:
 * - The ref holds the untouched text, so each line number or path in a view must work on that.
 * - The text is any bytes at all, whatever detect() saw. It need not end in NUL.
 * - Work is linear in the text, and there is no global state, since worker threads run this.
 */
#pragma once

#include "text/result/excerpt.h"
#include "text/result/payload.h"
#include "text/result/shapes/lines.h"

/* A text that is to be shown or searched. Make it with mw_subject_of(). */
typedef struct mw_subject {
    const mw_meter *meter; /* Its arena holds all that a shape makes. */
    const struct mw_shape *shape;
    mw_str text;
    mw_str sample;      /* the first few thousand bytes, in whole lines where it has lines */
    mw_payload payload; /* Its `root` is NULL unless the text is JSON. */

    /* The caller may set these before the first view. */
    mw_str previous;     /* what the same tool gave last time; empty if that is not known */
    mw_ref_query query;  /* It selects `text`, and the next query is made from it. */
    size_t lines_before; /* how many lines of the ref come before `text` */
    bool fills_room;     /* The user chose the budget, so even lines that say little are wanted. */
    unsigned depth;      /* how many texts this one is inside */
    bool is_all_wanted;  /* A keep rule chose the fields of `payload.root`. */

    /* A view is made again with less room if it was too large. These last from one to the next. */
    mw_offers *offers;
    mw_offers *changes;
    void *state; /* for a shape's own view() */
} mw_subject;

/* What a model can ask of a shape, besides `match` and `range`. */
enum {
    MW_ASK_PATH = 1,
    MW_ASK_SQL = 2,
};

typedef struct mw_shape {
    const char *name; /* what the top line calls it, such as "log" */
    unsigned asks;

    /*
     * Whether the text has this shape, by its content alone. Look at `sample`, or at another
     * bounded part. Say no when in doubt, since plain text makes a better view than a wrong guess.
     */
    bool (*detect)(const mw_subject *subject);

    /* A shape has one of these two. offer() is called once, and need not know the budget. */
    void (*offer)(mw_offers *offers, const mw_subject *subject);
    /* For a layout that is not a choice of lines. Its text has about `room` tokens at most. */
    mw_excerpt (*view)(mw_subject *subject, int64_t room);

    /*
     * Optional. For each of `count` ascending offsets into the text, set `places[i]` to the path,
     * heading or function in which it stands. Each place starts as NULL, and may stay so.
     */
    void (*locate)(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places);
    /* Optional. The text that an encoding hides, or an empty string if there is none. */
    mw_str (*decode)(const mw_subject *subject);
    /* Optional. The part of a line, perhaps empty, that may differ next time and be no change. */
    mw_str (*passing_id)(mw_str line);
} mw_shape;

/* Find the shape of `text`. There always is one. */
mw_subject mw_subject_of(const mw_meter *meter, mw_str text);
/* The same for a text inside `outer`, such as a string of JSON or what a blob decodes to. */
mw_subject mw_subject_within(const mw_subject *outer, mw_str text);
/* Have each of `blocks`, which are whole lines of the subject's text, shown by its own shape. */
void mw_subject_split(mw_subject *subject, const mw_str *blocks, size_t count);
/* Its shape and size, such as "log, 9000 lines". */
const char *mw_subject_words(const mw_subject *subject);
/* An mw_excerpt_fn on an mw_subject. */
mw_excerpt mw_subject_view(void *subject, int64_t room);
/* The same, but a text that fits is given as it is. */
mw_excerpt mw_subject_show(void *subject, int64_t room);

extern const mw_shape mw_json_shape;
extern const mw_shape mw_rows_shape;
extern const mw_shape mw_json_log_shape;
extern const mw_shape mw_wrapper_shape;
extern const mw_shape mw_blob_shape;
extern const mw_shape mw_diff_shape;
extern const mw_shape mw_source_shape;
extern const mw_shape mw_markdown_shape;
extern const mw_shape mw_snapshot_shape;
extern const mw_shape mw_html_shape;
extern const mw_shape mw_xml_shape;
extern const mw_shape mw_yaml_shape;
extern const mw_shape mw_ini_shape;
extern const mw_shape mw_log_shape;
extern const mw_shape mw_likely_log_shape;
extern const mw_shape mw_unbroken_shape;
extern const mw_shape mw_plain_shape;
