/* Collecting rules: from files (read.c), from names and globs (names.c), from hooks (hooks.c). */
#pragma once

#include "clients/permissions/rules.h"
#include "core/base/map.h"
#include "core/doc/node.h"

enum {
    MW_LONGEST_RULE = 1024 /* a longer one is taken as text */
};

typedef struct mw_guard_reader {
    mw_arena *arena;
    mw_guards *guards;
    const mcpw_context *ctx;
    mw_arena *scratch;
    const char *entry;
    const char *plain_entry;
    mw_strings projects;
    mw_map scripts; /* those that were read, each with what it does */
    const char *client;
    const char *file;
    bool in_project;
    bool met_whole_server; /* a rule was dropped for that reason */
} mw_guard_reader;

/* names.c */

void mw_guard_note(mw_guard_reader *self, mw_guard_kind kind, mw_str pattern, const char *client,
                   const char *server);
/* `why` goes on from "FILE has". */
void mw_guard_all(mw_guard_reader *self, const char *why);
void mw_guard_name(mw_guard_reader *self, mw_str written, mw_notation notation);
void mw_guard_prefixed_words(mw_guard_reader *self, mw_str text);
void mw_guard_text(mw_guard_reader *self, mw_str text);
bool mw_guard_is_for_us(mw_guard_reader *self, mw_str server);

/* hooks.c */

void mw_guard_hooks(mw_guard_reader *self, const mw_node *events);
/* Those in the front matter of an agent or a skill. */
void mw_guard_header_hooks(mw_guard_reader *self, mw_str header);
