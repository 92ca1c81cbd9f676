/* Trimming the result of a tool call to a budget, after storing it whole. */
#pragma once

#include "core/os/context.h"

#include <mcpw/tokenizer.h>

/* Which parts of a result a client shows its model, if it has both text and structuredContent. */
typedef enum mw_shown_part {
    MW_SHOWS_EITHER, /* It is not known, so each part must do alone. */
    MW_SHOWS_TEXT,
    MW_SHOWS_STRUCTURED,
    MW_SHOWS_BOTH,
} mw_shown_part;

typedef struct mw_trimming {
    const mcpw_context *ctx;
    const mcpw_tokenizer *tokenizer; /* never NULL */
    int64_t budget;                  /* A result of more tokens is trimmed; 0 is off. */
    const char *const *keep;         /* dotted paths that pass through arrays, or NULL */
    mw_str output_schema; /* the JSON that the client was shown for this tool; empty if none */
    const char *reader;   /* what the top line tells the model to use: "read_ref" or "mcpw ref" */
    int64_t view_budget;  /* the tokens that a result over `budget` is trimmed to; 0 for `budget` */
    mw_str previous;      /* the JSON of the same tool's last result, untrimmed; may be empty */
    mw_shown_part shows;
} mw_trimming;

typedef struct mw_trimmed {
    mw_str json;         /* the very same span when untouched */
    mw_strings refs;     /* the absolute paths that it names */
    const char *problem; /* for the user, if it passes whole because it could not be stored */
} mw_trimmed;

/*
 * No result is ever lost: on any failure (no home, full disk, memory) it passes whole. A worker
 * thread may call this, since it only reads `how` and writes only to `arena` and to the store.
 */
mw_trimmed mw_trim_result(mw_arena *arena, const mw_trimming *how, mw_str result);
/* The same for the "error" of a JSON-RPC response. Its message then names the ref. */
mw_trimmed mw_trim_failure(mw_arena *arena, const mw_trimming *how, mw_str failure);
