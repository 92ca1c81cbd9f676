/* The state of collecting rules from files (read.c), names (names.c) and hooks (hooks.c). */
#pragma once

#include "clients/permissions/internal.h"
#include "core/base/map.h"
#include "core/doc/node.h"

enum {
    MW_LONGEST_RULE = 1024 /* A longer rule is treated as free text. */
};

typedef struct mw_permission_reader {
    mw_arena *arena;
    mw_guards *permissions;
    mw_process_view view;
    mw_arena *scratch;
    mw_permission_files *files;
    const char *entry;
    const char *plain_entry;
    mw_strings projects;
    mw_map scripts; /* Maps each script that was read to what it does. */
    const char *client;
    const char *file;
    bool in_project;
    bool met_whole_server; /* A rule was dropped because it is for the whole server. */
} mw_permission_reader;

/* names.c */

void mw_collect_rule(mw_permission_reader *self, mw_permission_kind kind, mw_str pattern,
                     const char *client, const char *server);
/* `why` completes the sentence "FILE has ...". */
void mw_collect_all_tools(mw_permission_reader *self, const char *why);
void mw_collect_name(mw_permission_reader *self, mw_str written, mw_notation notation);
void mw_collect_prefixed_words(mw_permission_reader *self, mw_str text);
void mw_collect_text(mw_permission_reader *self, mw_str text);
bool mw_names_our_server(mw_permission_reader *self, mw_str server);

/* hooks.c */

void mw_collect_hooks(mw_permission_reader *self, const mw_node *events);
/* Collect the hooks in the front matter of an agent or a skill. */
void mw_collect_header_hooks(mw_permission_reader *self, mw_str header);
