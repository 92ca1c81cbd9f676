/* What transcripts say, before any name is mapped back: each call once, in a few bytes. */
#pragma once

#include "clients/ai_client.h"
#include "core/base/map.h"

#include <mcpw/usage.h>

/* Who wrote a record. MCPW_TRANSCRIPT_AUTO stands for any or all of them. */
typedef mcpw_transcript_format mw_writer;

enum {
    MW_WRITER_COUNT = MCPW_TRANSCRIPT_COPILOT_CLI + 1
};

/* The client that writes a format, or NULL. */
const mw_ai_client *mw_writer_client(mw_writer writer);
/* That client's id, "other" for plain messages, or NULL for MCPW_TRANSCRIPT_AUTO. */
const char *mw_writer_name(mw_writer writer);

#define mw_each_writer(writer) \
    for (mw_writer writer = MCPW_TRANSCRIPT_SIMPLE; (int)(writer) < MW_WRITER_COUNT; (writer)++)

/* One way in which a transcript names a tool. Parts that it lacks are empty. */
typedef struct mw_spelling {
    mw_writer writer;
    mw_str server; /* where the transcript gives it apart from the tool */
    mw_str name;
    mw_str inner;    /* the tool that the input names, if `name` looks like one of our proxy's */
    bool dotted;     /* `name` is the SERVER.TOOL of a command line */
    bool offered;    /* the client said that the model could call it */
    bool is_feature; /* a use of a resource or a prompt, which names no tool */
} mw_spelling;

typedef enum mw_outcome {
    MW_OUTCOME_FINE,
    MW_OUTCOME_ERROR,
    MW_OUTCOME_REFUSED,
} mw_outcome;

typedef struct mw_call {
    uint64_t id; /* a hash */
    int64_t time_ms;
    uint32_t spelling; /* an index; of the most exact one that was seen */
    uint32_t first_spelling;
    uint32_t conversation;
    uint32_t result_tokens;
    uint32_t file;
    uint8_t outcome;
    bool answered;
    bool in_period;
} mw_call;

/* Starts as {0}. */
typedef struct mw_ledger {
    mw_arena arena; /* its failure stands for any */
    mw_list(mw_spelling) spellings;
    mw_map spelling_indexes;
    mw_map conversations;
    /* Not in the arena, which would keep each outgrown copy. */
    mw_call *calls;
    uint32_t *slots; /* a hash table of indexes into `calls`, plus 1; twice as long */
    uint32_t call_count;
    uint32_t call_capacity;
} mw_ledger;

void mw_ledger_cleanup(mw_ledger *ledger);

/* The index of a spelling, which is copied if it is new. */
uint32_t mw_ledger_spell(mw_ledger *ledger, mw_spelling spelling);
/* The number, from 1, of the conversation that `key` names. */
uint32_t mw_ledger_conversation(mw_ledger *ledger, mw_str key, bool *is_new);

/* Ids are the same if both their text and their scope are. */
uint64_t mw_call_id(mw_str text, uint64_t scope);
/* NULL if there is none. A pointer to a call lasts until the next one is added. */
mw_call *mw_ledger_find(const mw_ledger *ledger, uint64_t id);
/* It takes the id over from any earlier call. NULL if memory ran out. */
mw_call *mw_ledger_add(mw_ledger *ledger, mw_call call);
