/* Arranges a snapshot for reading: by window, heaviest first, with what was never used. */
#pragma once

#include "commands/report/page.h"
#include "commands/weigh/snapshot.h"

typedef struct mw_stack_tool {
    const mcpw_tool_weight *weight;
    const struct mw_stack_server *server;
    mcpw_use use;
    int64_t calls;
} mw_stack_tool;

typedef struct mw_unused {
    int64_t tools;
    int64_t tokens;
} mw_unused;

typedef struct mw_stack_server {
    const mcpw_server_weight *weight;
    size_t number; /* Its index in the snapshot. */
    size_t color;  /* A name has one color in all clients. The heaviest has 0. */
    const char *origin;
    mw_list(mw_stack_tool) tools;
    mcpw_use use;
    bool is_judged; /* All of its client's transcripts were read. */
    mw_unused unused;
} mw_stack_server;

typedef struct mw_stack_window {
    const mcpw_totals *totals;
    mw_list(const mw_stack_server *) servers;  /* Only the servers that were weighed. */
    mw_list(const mw_stack_server *) wasteful; /* Those with unused tools, most waste first. */
    bool is_judged;
    mw_unused unused;
} mw_stack_window;

typedef struct mw_stack {
    const mcpw_snapshot *snapshot;
    mw_list(mw_stack_server *) listed; /* These keep the snapshot's order. */
    mw_list(mw_stack_server *) servers;
    mw_list(mw_stack_window) windows; /* Only the windows in which a server was weighed. */
    int64_t heaviest;                 /* The tokens of the heaviest server. */
} mw_stack;

/* The result lives as long as the page. */
mw_stack mw_stack_arrange(mw_page *page, const mcpw_snapshot *snapshot);

/* A qsort() comparison of mw_stack_tool. */
int mw_heavier_tool(const void *a, const void *b);

/* Returns a share from 0 to 1, or 0 if `whole` is 0. */
double mw_share_of(int64_t part, int64_t whole);
/* "12.5%" */
const char *mw_stack_share(mw_page *page, const mw_stack *stack, int64_t tokens);
/* "claude-code in ~/app", or without a project the client alone. */
const char *mw_stack_in_project(mw_page *page, const char *client, const char *project);
/* "filtered out", "never used" or NULL. */
const char *mw_stack_tool_note(const mw_stack_tool *tool);
/* "3 of 9 tools", or "the whole server". */
const char *mw_stack_unused_part(mw_page *page, const mw_stack_server *server);
/* Returns a sentence on what was never used in a window, or on why that is not known. */
const char *mw_stack_verdict(mw_page *page, const mw_stack_window *window);
/* Whether a server has an error or a warning that the reader should see. */
bool mw_stack_has_remarks(const mw_page *page, const mcpw_server_weight *server);
