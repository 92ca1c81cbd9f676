/* Declares the stages from a path to the call log: walk.c, stream.c, formats.c and records.c. */
#pragma once

#include "commands/usage/usage.h"
#include "core/doc/json.h"
#include "core/os/context.h"

typedef struct mw_reader {
    mcpw_usage *usage;
    mcpw_context *ctx;
    const mcpw_tokenizer *tokenizer;
    mcpw_transcript_format format; /* Only this format is read, unless it is auto. */
    mw_call_log log;
    mw_arena scratch; /* It is emptied after each line. */
    mw_buf buffer;
    mcpw_error *failure; /* The tokenizer's error, if any. */

    /* The file being read. */
    const char *path;   /* The path as it is shown. */
    const char *client; /* The client that its place or its name suggests, or NULL. */
    uint32_t file;
    int64_t modified_ms;
    const char
        *folder; /* These are as in mw_usage_conversation, from the first record that has one. */
    const char *folder_digest;
    bool in_open_line;  /* The line has no end, so its client may still be writing it. */
    bool is_understood; /* It has a record of its client's format, or of any if it has no client. */
    bool has_strange_record; /* It has one that is of no format. */
    const char *doubt;       /* Why some of its calls may have been missed, or NULL. */

    /* The record being read, which inherits what it does not say from those before it. */
    mw_writer writer;
    mw_buf session;
    uint32_t section;      /* Each file, and each list of messages in a file, has a number. */
    uint32_t conversation; /* This is 0 until it is needed. */
    int64_t time_ms;
    uint64_t id_scope;  /* This tells apart calls that have the same id. */
    const char *record; /* The start of its text. */
    const char *faulty; /* The first record of a line or document whose call has no name. */

    uint64_t calls_without_id;
} mw_reader;

void mw_reader_cleanup(mw_reader *reader);

#define MW_JSON_SKIM ((mw_json_options){.wire = true, .skim = true})

/* walk.c */

/* Read `paths`, or with NULL the clients' own folders. */
mcpw_status mw_read_paths(mw_reader *reader, const char *const *paths, mcpw_error **error);
/* Say why the current file is passed over. No tool of its client then counts as unused. */
void mw_note_unread(mw_reader *reader, const char *format, ...) MW_PRINTF(2, 3);

/* stream.c */

/* Fail if reading the last record did, and free what it used. */
mcpw_status mw_finish_record(mw_reader *reader, mcpw_error **error);
/* Read one file, or with NULL the standard input. */
mcpw_status mw_read_stream(mw_reader *reader, const char *path, mcpw_error **error);

/* formats.c: read a skimmed line or document of any format. */
void mw_read_record(mw_reader *reader, const mw_node *record);

/* database.c: read OpenCode's database. One that we cannot make sense of is noted as unread. */
mcpw_status mw_read_database(mw_reader *reader, const char *path, mcpw_error **error);

/* editors.c */

void mw_read_cline(mw_reader *reader, const mw_node *document);
void mw_read_cursor(mw_reader *reader, const mw_node *record);
/* `record` is a whole session, or one line of the log of changes to one. */
void mw_read_vscode(mw_reader *reader, const mw_node *record);

/* features.c: uses of resources and prompts. */

bool mw_is_resource_tool(mw_str name);
/* If `name` is a client's own tool that lists or reads resources, note it and return true. */
bool mw_note_resource_tool(mw_reader *reader, const mw_node *id, mw_str name, const mw_node *input);
/* If `call` listed the resources of all servers, note those that had some. `call` may then move. */
void mw_note_listed_servers(mw_reader *reader, const mw_logged_call *call, const mw_node *result);
void mw_note_mention(mw_reader *reader, mw_str server, mw_str uri);
/* Note a slash command, which may be a server's prompt. */
void mw_note_prompt(mw_reader *reader, const mw_node *id, mw_str command);
/* Note the slash command and each @SERVER:URI in a user's message, which may be a list of parts. */
void mw_note_typed(mw_reader *reader, const mw_node *id, const mw_node *content);

/* records.c: what the formats have in common. Nodes are skimmed ones, and may be NULL. */

/* Take the time of the records that follow from a text or a number, if it holds one. */
void mw_note_time(mw_reader *reader, const mw_node *stamp);
/* Go on in the conversation that `id` names, if it names one. */
void mw_enter_session(mw_reader *reader, mw_str id);
/* Start a conversation that has no id. */
void mw_enter_section(mw_reader *reader);
/* Note that the file is in the format of `writer`. False if that format is not wanted. */
bool mw_enter_format(mw_reader *reader, mw_writer writer);
/* Count the record towards the period of `writer`. False if its format is not wanted. */
bool mw_enter_record(mw_reader *reader, mw_writer writer);

/* Note a call that may be of an MCP tool. `input` is an object, or JSON in a string. */
mw_logged_call *mw_note_call(mw_reader *reader, const mw_node *id, mw_logged_name spelling,
                             const mw_node *input);
mw_logged_call *mw_note_feature(mw_reader *reader, uint64_t id, mw_logged_name spelling);
/* Returns the log's id for a call, or a new id if the call has none. */
uint64_t mw_id_or_new(mw_reader *reader, const mw_node *id);
/* Some formats keep the input as JSON inside a string. NULL if that is not an object. */
const mw_node *mw_input_object(mw_reader *reader, const mw_node *input);
/* If `name` is a tool that runs commands, note each `mcpw call` among them and return true. */
bool mw_note_commands(mw_reader *reader, const mw_node *id, mw_str name, const mw_node *input);
/* Whether it is one of a client's own tools that may reach a server. If so, it is noted. */
bool mw_note_built_in(mw_reader *reader, const mw_node *id, mw_str name, const mw_node *input);
void mw_note_listed_tool(mw_reader *reader, mw_str name);
/* Returns the call that was noted under `id`, or NULL. */
mw_logged_call *mw_noted_call(const mw_reader *reader, const mw_node *id);

/* results.c */

/* Only the first result of a call is counted. `call` may be NULL. */
void mw_note_result(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                    mw_outcome outcome);
/* The same for a result as the server sent it, of which the client shows only a part. */
void mw_note_raw_result(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                        mw_outcome outcome);
