/*
 * From the name in a transcript back to a server and a tool.
 *
 * Clients' names are lossy, so a name has several readings. One is chosen for the report, by what
 * is known. A question about any pair is answered by key: its name under the writer's rule.
 */
#pragma once

#include "commands/usage/ledger.h"

/* A tool, or a whole server, that a snapshot or a config has. */
typedef struct mw_known {
    const char *client;
    const char *server;
    const char *tool; /* NULL for the server */
    int64_t tokens;
    const struct mw_known *namesake; /* the next one under the same key */
} mw_known;

/* What the names of one writer may mean. Set the first two fields; the rest starts as zero. */
typedef struct mw_glossary {
    mw_arena *arena;
    mw_writer writer;
    mw_map known;
} mw_glossary;

/* Of two that a name fits, the earlier wins. */
void mw_glossary_add(mw_glossary *glossary, mw_known known);

typedef struct mw_reading {
    const char *entry;  /* the server that the client called, which may be our proxy */
    const char *server; /* "" if the name has none */
    const char *tool;
    const mw_known *known_entry;
    const mw_known *known_server;
    const mw_known *known_tool;
    bool is_plumbing; /* a tool of our proxy's that only tells of other tools */
    int preference;
} mw_reading;

/* The likeliest reading; and in `keys` all that a call so spelled should be found under. */
mw_reading mw_interpret(const mw_glossary *glossary, mw_arena *arena, const mw_spelling *spelling,
                        mw_strings *keys);

/* The keys of a tool, or with NULL of a server. No call is under two of them. */
mw_strings mw_keys_of(mw_arena *arena, mw_writer writer, const char *server, const char *tool);

/* Whether our proxy may have added a tool of this name. */
bool mw_is_proxy_tool(const char *name);

/* The action by which a model asks a group of our proxy about its tools. */
#define MW_HELP_ACTION "help"

/* If a name ends like a tool by which our proxy reaches others, the parameter that names those. */
const char *mw_routing_key(mw_str name);
