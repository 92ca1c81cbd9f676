/* Stores each call of the transcripts once, in a few bytes, before its name is mapped back. */
#pragma once

#include "clients/ai_client.h"
#include "core/base/map.h"

#include <mcpw/usage.h>

/* Who wrote a record. MCPW_TRANSCRIPT_AUTO stands for any or all of them. */
typedef mcpw_transcript_format mw_writer;

enum {
    MW_WRITER_COUNT = MCPW_TRANSCRIPT_VSCODE + 1
};

/* Returns the client that writes a format, or NULL. */
const mw_ai_client *mw_writer_client(mw_writer writer);
/* Returns that client's id, "other" for plain messages, or NULL for MCPW_TRANSCRIPT_AUTO. */
const char *mw_writer_name(mw_writer writer);

#define mw_each_writer(writer) \
    for (mw_writer writer = MCPW_TRANSCRIPT_SIMPLE; (int)(writer) < MW_WRITER_COUNT; (writer)++)

/* One way in which a transcript names a tool. Parts that it lacks are empty. */
typedef struct mw_logged_name {
    mw_writer writer;
    mw_str server; /* This is set if the transcript gives it apart from the tool. */
    mw_str name;
    mw_str inner;    /* The tool that the input names, if `name` looks like a proxy's tool. */
    bool dotted;     /* `name` is the SERVER.TOOL of a command line */
    bool offered;    /* The client said that the model could call it. */
    bool is_feature; /* It is a use of a resource or a prompt, and names no tool. */
} mw_logged_name;

typedef enum mw_outcome {
    MW_OUTCOME_FINE,
    MW_OUTCOME_ERROR,
    MW_OUTCOME_REFUSED,
} mw_outcome;

typedef struct mw_logged_call {
    uint64_t id; /* A hash of the transcript's id. */
    int64_t time_ms;
    uint32_t spelling; /* The index of the most exact name that was seen. */
    uint32_t first_spelling;
    uint32_t conversation;
    uint32_t result_tokens;
    uint32_t file;
    uint8_t outcome;
    bool answered;
    bool in_period;
} mw_logged_call;

/* Starts as {0}. */
typedef struct mw_call_log {
    mw_arena arena; /* It also records a failure to grow the arrays below. */
    mw_list(mw_logged_name) spellings;
    mw_map spelling_indexes;
    mw_map conversations;
    /* These are not in the arena, which would keep each outgrown copy. */
    mw_logged_call *calls;
    uint32_t *slots; /* A hash table of indexes into `calls`, plus 1. It is twice as long. */
    uint32_t call_count;
    uint32_t call_capacity;
} mw_call_log;

void mw_call_log_cleanup(mw_call_log *log);

/* Returns the index of a name, which is copied if it is new. */
uint32_t mw_call_log_name(mw_call_log *log, mw_logged_name spelling);
/* Returns the number, from 1, of the conversation that `key` names. */
uint32_t mw_call_log_conversation(mw_call_log *log, mw_str key, bool *is_new);

/* Ids are the same if both their text and their scope are. */
uint64_t mw_call_id(mw_str text, uint64_t scope);
/* Returns NULL if there is no such call. The pointer lasts until the next call is added. */
mw_logged_call *mw_call_log_find(const mw_call_log *log, uint64_t id);
/* The call takes the id over from any earlier call. Returns NULL if memory ran out. */
mw_logged_call *mw_call_log_add(mw_call_log *log, mw_logged_call call);
