/* The marks in a tool's definition that clients act on, and what each asks of a proxy. */
#pragma once

#include "core/doc/node.h"

typedef enum mw_mark {
    MW_MARK_LISTED = 1 << 0,     /* the client must see the definition */
    MW_MARK_OWN_NAME = 1 << 1,   /* a call under another name would get past the client */
    MW_MARK_NOT_FOUND = 1 << 2,  /* search does not show it */
    MW_MARK_FEEDS_APP = 1 << 3,  /* a program reads its results, and cannot ask for the rest */
    MW_MARK_OPEN_WORLD = 1 << 4, /* the client may have the user review its results */
    MW_MARK_WHOLE = 1 << 5,      /* it is never shortened, and its first call runs */
} mw_mark;

typedef struct mw_marks {
    unsigned set;              /* of mw_mark */
    int64_t result_characters; /* the size up to which its results are meant to arrive, or 0 */
} mw_marks;

/* Whether a server with these capabilities, in JSON, lets a call of a tool become a task. */
bool mw_runs_tasks(mw_str capabilities);
/* `definition` need only be one level deep. Its `execution` counts only if `runs_tasks` is true. */
mw_marks mw_marks_of(mw_arena *arena, const mw_node *definition, bool runs_tasks);

typedef enum mw_result_claim {
    MW_RESULT_ORDINARY,
    MW_RESULT_WITHIN_SIZE, /* no budget applies */
    MW_RESULT_FOR_APP,     /* nothing may be left out */
} mw_result_claim;

/* What the marks of a tool, and those in its result, ask for that result. */
mw_result_claim mw_marks_claim(mw_marks marks, mw_str result);
