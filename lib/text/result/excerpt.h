/* A part of a result for a model: the text, what is left, and the query that reads on. */
#pragma once

#include "text/result/meter.h"

/* The reader whose queries are written as flags. */
#define MW_REF_COMMAND "mcpw ref"

/* What to read of a ref. Each field may be NULL or empty. */
typedef struct mw_ref_query {
    const char *path;   /* "items[3].body", or "user.login" through arrays */
    const char *range;  /* "10-20": items of an array, else lines; "b0-": bytes */
    const char *match;  /* only the items or lines that hold this text */
    const char *reader; /* MW_REF_COMMAND to have the next query written as flags */
    const char *sql;    /* a query over the rows at `path` */
} mw_ref_query;

typedef struct mw_excerpt {
    mw_str text;
    const char *note;    /* such as "lines 1-40 of 900"; NULL if nothing needs saying */
    mw_ref_query next;   /* It reads on, if it has a path or a range. */
    int64_t page_budget; /* Copied from the meter. */
    bool is_exact;       /* all that was selected, and nothing of ours */
} mw_excerpt;

static inline bool mw_excerpt_continues(const mw_excerpt *excerpt)
{
    return excerpt->next.path || excerpt->next.range;
}

/* A query as text, such as `path="items" range="30-"`. */
const char *mw_query_words(mw_arena *arena, const mw_ref_query *query);
/* The text, and then one line for the note and the next query. */
void mw_excerpt_write(mw_buf *out, mw_arena *arena, const mw_excerpt *excerpt);

/* Makes an excerpt whose text has about `room` tokens at most. */
typedef mw_excerpt (*mw_excerpt_fn)(void *data, int64_t room);

/* Make an excerpt that fits `budget` together with `head` and `tail`, or else the smallest one. */
mw_excerpt mw_excerpt_within(const mw_meter *meter, int64_t budget, const char *head,
                             const char *tail, mw_excerpt_fn make, void *data);
