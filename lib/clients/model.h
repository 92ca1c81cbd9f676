/* The model that a client on this machine talks to, and how that model counts. */
#pragma once

#include "clients/rewriting.h"

#include <mcpw/config.h>

struct mw_entry;

/* One place where the user may choose something: a variable, or else a key in a file. */
typedef struct mw_choice {
    const char *variable;
    const char *meaning;      /* for a variable that is a switch: the value that it then chooses */
    const char *const *paths; /* alternatives, as in a site */
    const char *key;          /* dots separate the keys of nested objects */
} mw_choice;

/* How a client's model is chosen. Each list has the strongest place first. */
typedef struct mw_model_choices {
    const mw_choice *name;
    const mw_choice *window;
    const mw_choice *search; /* where a false value keeps the client from deferring */
    const char *fallback;    /* the client's own default; NULL if it has none that we know */
    const char *hint;        /* where the user would set the model */
} mw_model_choices;

/* What a client does differently for some models. The first row that applies counts. */
typedef struct mw_treatment {
    const char *const *models;                /* globs in lower case, with - for each dot */
    bool (*applies)(const mcpw_context *ctx); /* a further condition; may be NULL */
    bool never_defers;
    unsigned search_tokens; /* of the tools that it adds when it defers, in cl100k_base */
    mw_schema_rules schemas;
} mw_treatment;

typedef struct mw_model {
    const char *name;       /* NULL if it is not known */
    const char *assumption; /* sentences that say what was assumed; NULL if nothing was */
    const char *tokenizer;  /* a name for mcpw_tokenizer_open() */
    int64_t window;
    const mw_treatment *treatment; /* by this client; never NULL */
    const char *definition;        /* how its provider's API spells a tool; see mw_wording */
    bool can_defer;                /* neither the model nor a setting of the client rules it out */
} mw_model;

/* The model of the entry's client. A `window` above 0 replaces the model's own. */
mw_model mw_model_of(mw_arena *arena, const mcpw_config *config, const struct mw_entry *entry,
                     int64_t window);

/* A variable as the entry's client sees it, which its own settings may set. NULL if unset. */
const char *mw_variable_in_client(const mcpw_context *ctx, const struct mw_entry *entry,
                                  const char *name);
