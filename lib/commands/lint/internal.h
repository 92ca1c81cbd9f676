/*
 * Declares what the rules of the lint share: the current server and tool, and a way to flag a
 * fault. Flags with the same cause become one finding when the inspection ends.
 */
#pragma once

#include "clients/ai_client.h"
#include "clients/config/config.h"
#include "core/doc/schema.h"
#include "gateway/connect/survey.h"
#include "gateway/connect/weight.h"

/* One way to break a rule. It is an error if it has a `rejection`, and otherwise a warning. */
typedef struct mw_fault {
    const char *rule;
    /* Says who refuses it and what is lost, or is NULL. CLIENTS stands for the clients' titles. */
    const char *rejection;
    mw_strictness only; /* If set, clients without this strictness get only a warning. */
    bool is_rare;       /* An unknown client gets only a warning too. */
    bool is_minor;      /* The error is only a warning, or the warning only a note. */
    const char *hint;
    bool is_one_cause;    /* All flags make one finding, even if their texts differ. */
    int64_t least_tokens; /* Less waste than this in a server is not reported. */
} mw_fault;

/* These fill in the rejection of a fault. */
#define MW_BY_THIS_CLIENT .rejection = "" /* The message itself says what is lost. */
#define MW_BY_TYPESCRIPT_SDK \
    .rejection = "clients on the TypeScript SDK lose the whole list", .only = MW_LIKE_TYPESCRIPT_SDK
#define MW_BY_PROVIDERS \
    .rejection = "providers such as Anthropic and OpenAI reject the whole request"
#define MW_BY_ANTHROPIC \
    .rejection = "Anthropic's API rejects the whole request", .only = MW_LIKE_ANTHROPIC_API
#define MW_BY_GEMINI \
    .rejection = "Gemini's API rejects the whole request", .only = MW_LIKE_GEMINI_API
#define MW_BY_PICKY_CLIENTS \
    .rejection = "CLIENTS drops the tool", .only = MW_DROPS_UNUSUAL_TOOLS, .is_rare = true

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
    mw_token_counter *counter;

    mw_linted_tool tool; /* zero while the server as a whole is checked */
    mw_arena arena;      /* lasts for the server */
    mw_arena scratch;    /* lasts for the tool */

    /* These hold what earlier tools of the server had. */
    mw_map names;
    mw_map presented_names;
    mw_map subschemas;
    mw_map sentences;

    mw_list(struct mw_cause) causes;
} mw_inspection;

void mw_inspection_cleanup(mw_inspection *self);

/* `at` is a node within the current tool, or NULL. Pass server text through mw_quote(). */
#define mw_flag(self, fault, at, ...) mw_flag_waste(self, fault, at, 0, __VA_ARGS__)
void mw_flag_waste(mw_inspection *self, const mw_fault *fault, const mw_node *at, int64_t tokens,
                   const char *format, ...) MW_PRINTF(5, 6);

/* Add a finding for each cause. The nodes that were flagged must still be there. */
void mw_inspection_finish(mw_inspection *self, mw_arena *arena, mw_findings *findings);

/* Shortens and masks server text for a message, and spells out its invisible characters. */
const char *mw_quote(mw_inspection *self, mw_str text);
/* Does the same for a tool's name, with a higher limit. The result lasts as long as `arena`. */
const char *mw_label(mw_inspection *self, mw_str name);

bool mw_client_is_known(const mw_inspection *self);

/* Takes the next sentence or line off `rest`, with the space after it. */
bool mw_next_sentence(mw_str *rest, mw_str *sentence);

/* The rules follow. Each checks the current tool, unless its comment says otherwise. */

void mw_lint_fields(mw_inspection *self);
void mw_lint_description(mw_inspection *self);
void mw_lint_name(mw_inspection *self);
void mw_lint_keywords(mw_inspection *self);
void mw_lint_portability(mw_inspection *self);
void mw_lint_patterns(mw_inspection *self);
void mw_lint_hidden(mw_inspection *self);
void mw_lint_annotations(mw_inspection *self);
void mw_lint_waste(mw_inspection *self);

/* Checks the handshake and the replies of a server that has a `client`. */
void mw_lint_connection(mw_inspection *self, const mw_survey_result *listing);
/* Checks the server's instructions. */
void mw_lint_instructions(mw_inspection *self, mw_str text);

/* Returns a key that is equal for names that say the same in other words. */
mw_str mw_name_meaning(mw_arena *arena, mw_str name);

/* What is kept of a tool after its server has been closed. */
typedef struct mw_tool_meaning {
    const char *server;
    const char *label;
    mw_str meaning;
} mw_tool_meaning;

typedef mw_list(mw_tool_meaning) mw_tool_meanings;

/* The tools that one client has from all its servers. */
typedef struct mw_client_tools {
    size_t tool_count;
    size_t tools_judged;
    mw_map meanings; /* by meaning, of the servers judged so far */
} mw_client_tools;

/* Checks a server's tools against those of the other servers. `arena` is that of `stack`. */
void mw_lint_stack(mw_inspection *self, mw_arena *arena, mw_client_tools *stack,
                   const mw_tool_meanings *meanings);
