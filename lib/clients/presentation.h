/* The `model_view` part of an mw_ai_client: how a server's tools reach the client's model. */
#pragma once

#include "clients/framing.h"

#include <mcpw/context.h>

struct mw_entry;

/* How much of a tool's definition waits until the model asks for it. */
typedef enum mw_deferral {
    MW_DEFER_NEVER,
    MW_DEFER_NAMES,  /* only names go up front, and definitions are loaded on demand */
    MW_DEFER_WHOLLY, /* not even names */
} mw_deferral;

/* How a name that is too long is made to fit. */
typedef enum mw_overflow {
    MW_OVERFLOW_KEPT, /* the name stays, and the client or its provider refuses it */
    MW_OVERFLOW_CUT,
    MW_OVERFLOW_ELIDED, /* "..." replaces its middle */
    MW_OVERFLOW_HASHED, /* a hash replaces its end, also when any character was replaced */
} mw_overflow;

/* Which definitions of tools the client, or the provider that it always uses, is sure to refuse. */
typedef enum mw_strictness {
    MW_LIKE_TYPESCRIPT_SDK = 1 << 0, /* it validates the list of tools as that SDK does */
    MW_LIKE_ANTHROPIC_API = 1 << 1,  /* it passes schemas on to that API as they are */
    MW_LIKE_GEMINI_API = 1 << 2,
    MW_LIKE_OPENAI_API = 1 << 3,
    MW_REFUSES_ODD_NAMES = 1 << 4,        /* with other characters than letters, digits, _ and - */
    MW_REFUSES_LONG_NAMES = 1 << 5,       /* of more than 64 characters */
    MW_REFUSES_ROOT_COMBINATORS = 1 << 6, /* anyOf, oneOf or allOf at the root of a schema */
    MW_REFUSES_UNTYPED_ARRAYS = 1 << 7,   /* without `items` */
    MW_DROPS_UNUSUAL_TOOLS = 1 << 8, /* without a description, or whose name is no identifier */
} mw_strictness;

/* All that a client's servers offer, which some clients weigh before they decide to defer. */
typedef struct mw_client_load {
    int64_t tools;
    int64_t tokens;
    int64_t context_window;
} mw_client_load;

typedef struct mw_presentation {
    /* The model sees prefix + server + separator + tool; without a separator, only the tool. */
    const char *prefix;
    const char *separator;
    const char *symbols; /* kept besides letters and digits; NULL keeps all */
    char replacement;    /* for other characters; 0 drops them, but a space becomes _ */
    /* If not 0, the server part is the name that it reports, in lower case and cut to this. */
    unsigned server_length;
    unsigned name_limit; /* the length of the whole name; 0 for no limit */
    mw_overflow overflow;

    mw_model_choices model;
    const mw_treatment *treatments;

    mw_deferral deferral;
    unsigned defers_from;   /* it defers once its servers together have this many tools */
    const char *eager_meta; /* a key of a tool's `_meta` that keeps it from being deferred */

    const char *definition; /* the template of a tool; NULL follows the model's provider */
    mw_wording loaded;
    mw_wording deferred;
    unsigned description_limit; /* the characters that it sends up front; 0 for all */
    unsigned tool_limit;        /* the most tools of all servers together; 0 for no limit */
    bool hides_app_tools;       /* those whose `_meta.ui.visibility` lacks "model" */

    const char *added_argument; /* it adds this to each tool, and passes it on to the server */
    unsigned strictness;        /* a set of mw_strictness */

    /* Whether its settings let it defer an entry's tools. Without this, they always do. */
    bool (*defers)(const mcpw_context *ctx, const struct mw_entry *entry, mw_client_load load);
} mw_presentation;

/* For a client that is not known, tools pass as they are. */
const mw_presentation *mw_presentation_of(const char *client);

/* The name that the model sees. `reported` is what the server calls itself, or NULL. */
const char *mw_presented_name(mw_arena *arena, const mw_presentation *presentation,
                              const char *server, const char *reported, const char *tool);

/* `name` with only the characters that the client allows in the names of tools. */
mw_str mw_cleaned_name(mw_arena *arena, const mw_presentation *presentation, mw_str name);

/* A server's name as our proxy writes it into the names of tools. */
const char *mw_server_label(mw_arena *arena, const char *server);
/* The same with a hash of the name, for a server that its label alone would not tell apart. */
const char *mw_hashed_server_label(mw_arena *arena, const char *server);

/* Whether some client adds an argument of this name to every tool. */
bool mw_is_added_argument(const char *name);

/* Whether the entry's client defers its definitions, given the settings of both. */
bool mw_entry_is_deferred(const mcpw_context *ctx, const struct mw_entry *entry,
                          mw_client_load load);
