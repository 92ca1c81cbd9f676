/*
 * Maps the name in a transcript back to a server and a tool.
 *
 * Clients lose characters when they join names, so a name may have several matches. The report
 * shows the likeliest. Calls are looked up by key, which is a tool's name as the client joins it.
 */
#pragma once

#include "commands/usage/call_log.h"

/* A tool, or a whole server, that a snapshot or a config has. */
typedef struct mw_known {
    const char *client;
    const char *server;
    const char *tool; /* This is NULL for a whole server. */
    int64_t tokens;
    const struct mw_known *namesake; /* The next tool or server under the same key. */
} mw_known;

/* Holds what the names of one writer may mean. Set the first two fields, and zero the rest. */
typedef struct mw_known_names {
    mw_arena *arena;
    mw_writer writer;
    mw_map known;
} mw_known_names;

/* If a name fits two tools, the one that was added first wins. */
void mw_known_names_add(mw_known_names *known_names, mw_known known);

typedef struct mw_name_match {
    const char *entry;  /* The server that the client called, which may be our proxy. */
    const char *server; /* This is "" if the name has no server. */
    const char *tool;
    const mw_known *known_entry;
    const mw_known *known_server;
    const mw_known *known_tool;
    bool is_discovery; /* It is a tool of our proxy that only describes other tools. */
    int preference;
} mw_name_match;

/* Returns the likeliest match, and adds to `keys` each key that should find such a call. */
mw_name_match mw_interpret(const mw_known_names *known_names, mw_arena *arena,
                           const mw_logged_name *spelling, mw_strings *keys);

/* Returns the keys of a tool, or of a server if `tool` is NULL. No call is under two of them. */
mw_strings mw_keys_of(mw_arena *arena, mw_writer writer, const char *server, const char *tool);

/* Whether our proxy may have added a tool of this name. */
bool mw_is_proxy_tool(const char *name);

/* The action by which a model asks a group of our proxy about its tools. */
#define MW_HELP_ACTION "help"

/* For a proxy tool that calls other tools, returns the parameter that names them; else NULL. */
const char *mw_routing_key(mw_str name);
