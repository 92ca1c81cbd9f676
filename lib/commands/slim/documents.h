/* The instruction files of all clients. */
#pragma once

#include "commands/slim/slim.h"

typedef struct mw_document {
    const char *path; /* It lives as long as the plan. */
    mw_str text;
} mw_document;

/* Set the first three fields, and zero the rest. */
typedef struct mw_documents {
    mcpw_slim *slim;
    mw_arena *arena;
    bool with_skills; /* Skills, commands and agents are read too. */
    mw_list(mw_document) list;
    mw_map seen;
} mw_documents;

/* Read the user's files, and those of the current project and of each row's. */
void mw_documents_read(mw_documents *self);
/* Read those of one more project, from `folder` up to its repository's root. */
void mw_documents_read_project(mw_documents *self, const char *folder);

/* Each of these returns the path of a file, or NULL. */
const char *mw_document_naming_tool(mw_documents *self, const char *server, const char *tool);
const char *mw_document_naming_server(mw_documents *self, const char *server);
