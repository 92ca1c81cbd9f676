/* The text in which a client passes a server's tools and instructions to its model. */
#pragma once

#include "clients/model.h"
#include "core/doc/node.h"

/* How the providers' APIs spell a tool. The words after $ are explained at mw_wording. */
#define MW_ANTHROPIC_TOOL \
    "{\"name\":\"$NAME\",\"description\":$DESCRIPTION,\"input_schema\":$SCHEMA},"
#define MW_GEMINI_TOOL \
    "{\"name\":\"$NAME\",\"description\":$DESCRIPTION,\"parametersJsonSchema\":$SCHEMA},"
#define MW_OPENAI_TOOL                                                                      \
    "{\"type\":\"function\",\"function\":{\"name\":\"$NAME\",\"description\":$DESCRIPTION," \
    "\"parameters\":$SCHEMA}},"

/* What a server must have for a client to add text or tools of its own. */
typedef enum mw_occasion {
    MW_FOR_ANY_SERVER,
    MW_FOR_INSTRUCTIONS,
    MW_FOR_RESOURCES,        /* as a capability */
    MW_FOR_LISTED_RESOURCES, /* at least one */
    MW_OCCASION_COUNT,
} mw_occasion;

/*
 * What a client writes for a server, as templates. It has one wording for a server whose
 * definitions it sends, and one for a server whose definitions it defers.
 *
 *     $SERVER        the entry's name; $LABEL is the same as it stands in the names of tools
 *     $INSTRUCTIONS  the server's instructions; $QUOTED is the same as a JSON string
 *     $TOOLS         the `mention` of each deferred tool
 *     $NAME          a tool's name as the model sees it; $BARE is the same without the server
 *     $DESCRIPTION   as a JSON string
 *     $SCHEMA        as the client rewrites it
 */
typedef struct mw_wording {
    const char *server;     /* NULL is "$TOOLS" */
    const char *instructed; /* for a server with instructions; NULL is `server`, and then them */
    const char *mention;    /* of a deferred tool; NULL is its name on a line */
    unsigned instruction_limit; /* in characters; 0 for all */
    bool first_line_only;       /* of the instructions */

    /* The size in cl100k_base of the client's own text and tools, which it adds once. */
    unsigned own_tokens[MW_OCCASION_COUNT];
} mw_wording;

/* What one server offers to one client. */
typedef struct mw_server_tools {
    const struct mw_entry *entry; /* gives the server's name, its filters and its settings */
    const char *reported_name;    /* what the server calls itself; may be NULL */
    const mw_node *tools;         /* the whole tree of the array that it lists */
    mw_str instructions;
    bool has_resources; /* it declares the capability */
    bool lists_resources;
    const struct mw_framed_tools *framed; /* may stand in for `tools`, if made for the same model */
} mw_server_tools;

/* A server's tools as its client writes them, without those that the client hides. */
typedef struct mw_framed_tools {
    int64_t count;
    mw_str eager;      /* the definitions that are never deferred */
    mw_str deferrable; /* the other definitions */
    mw_str mentions;   /* what stands for the latter while they are deferred */
} mw_framed_tools;

/* Whether a server's tools are written in the same text for both models. */
bool mw_frames_alike(const mw_model *a, const mw_model *b);

mw_framed_tools mw_frame_tools(mw_arena *arena, const mw_model *model,
                               const mw_server_tools *offer);

/* What the client writes for the server besides the definitions of its tools. */
mw_str mw_frame_server(mw_arena *arena, const mw_wording *wording, const mw_server_tools *offer,
                       mw_str mentions);
