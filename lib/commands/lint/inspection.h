/*
 * What the rules share: the server and the tool in hand, and a way to flag a fault. Flags with one
 * cause are gathered, and become one finding when the inspection ends.
 */
#pragma once

#include "clients/ai_client.h"
#include "clients/config/config.h"
#include "core/doc/schema.h"
#include "gateway/connect/scale.h"

/* Those who refuse a fault. */
typedef struct mw_rejection {
    const char *sentence; /* who they are, and what is lost; CLIENTS stands for the titles */
    mw_strictness
        only;     /* of the clients that are sure to be hit; 0 for all. Others get a warning. */
    bool is_rare; /* it is also a warning where the client is not known */
} mw_rejection;

extern const mw_rejection mw_by_typescript_sdk, mw_by_providers, mw_by_anthropic, mw_by_gemini,
    mw_by_picky_clients;

/* One way to break a rule. */
typedef struct mw_fault {
    const char *rule;
    mcpw_severity severity;
    const mw_rejection *rejection; /* or NULL */
    const char *hint;
    bool is_one_cause;    /* all its flags make one finding, however their texts differ */
    int64_t least_tokens; /* waste below this, in the whole server, is not reported */
} mw_fault;

typedef struct mw_linted_tool {
    const mw_node *node;
    mw_str name;
    const char *label; /* the name as it may be shown */
    int64_t tokens;
    mw_schema input;
    mw_schema output;
} mw_linted_tool;

/* Set the first fields; the rest starts as zero. */
typedef struct mw_inspection {
    const mw_entry *entry;
    const mw_secrets *secrets; /* of the connection; may be NULL */
    const char *reported_name; /* what the server calls itself, or NULL */
    mw_scale *scale;

    mw_linted_tool tool; /* zero while the server as a whole is in hand */
    mw_arena arena;      /* lasts for the server */
    mw_arena scratch;    /* lasts for the tool */

    /* What earlier tools had. */
    mw_map names;
    mw_map presented_names;
    mw_map subschemas;
    mw_map sentences;

    mw_list(struct mw_cause *) causes;
    mw_map causes_by_text;
    mw_map cause_counts;
} mw_inspection;

void mw_inspection_cleanup(mw_inspection *self);

/* `at` is a node within the tool in hand, or NULL. Pass server text through mw_quote(). */
void mw_flag(mw_inspection *self, const mw_fault *fault, const mw_node *at, const char *format, ...)
    MW_PRINTF(4, 5);
void mw_flag_waste(mw_inspection *self, const mw_fault *fault, const mw_node *at, int64_t tokens,
                   const char *format, ...) MW_PRINTF(5, 6);

/* Add a finding for each cause. The nodes that were flagged must still be there. */
void mw_inspection_finish(mw_inspection *self, mw_arena *arena, mw_findings *findings);

/* Server text for a message: short, masked, and with what is invisible spelt out. */
const char *mw_quote(mw_inspection *self, mw_str text);
/* The same for a tool's name, which is kept whole within reason, and lasts for the server. */
const char *mw_label(mw_inspection *self, mw_str name);

/* Whether a character shows as nothing, or can make a terminal hide others. */
bool mw_is_unseen(int32_t code);
bool mw_client_is_known(const mw_inspection *self);

/* Take the next sentence or line off `rest`, with the space after it. */
bool mw_next_sentence(mw_str *rest, mw_str *sentence);
/* Whether `word` is among `choices`, which | separates. Case does not count. */
bool mw_is_among(mw_str word, mw_str choices);
