/* Arranges a snapshot for reading: by window, heaviest first, with what was never used. */
#pragma once

#include "commands/report/page.h"
#include "commands/weigh/snapshot.h"

typedef struct mw_stack_tool {
    const mcpw_tool_weight *weight;
    const struct mw_stack_server *server;
    mcpw_use use;
    int64_t calls;
    bool is_filtered;
    /* For a distinct server's tool: the clients that show it, and those that never used it. */
    mw_strings visible_in;
    mw_strings unused_in;
} mw_stack_tool;

typedef struct mw_unused {
    int64_t tools;
    int64_t tokens;
} mw_unused;

/* One entry of one client, or a distinct server with what all its entries say. */
typedef struct mw_stack_server {
    const mcpw_server_weight *weight;
    const char *name; /* For a distinct server, all of its names. */
    size_t number;    /* Its index in the snapshot. */
    size_t color;     /* A server has one color in all clients. The heaviest has 0. */
    const char *origin;
    mw_list(mw_stack_tool) tools;
    mcpw_use use;
    bool is_judged; /* All of its client's transcripts were read. */
    mw_unused unused;
    mw_list(struct mw_stack_server *) entries; /* Only a distinct server has some. */
} mw_stack_server;

typedef struct mw_stack_window {
    /* The model's fields are filled in for an older snapshot too, but `model` may be NULL. */
    mcpw_totals totals;
    mw_list(const mw_stack_server *) servers;  /* Only the servers that were weighed. */
    mw_list(const mw_stack_server *) wasteful; /* Those with unused tools, most waste first. */
    bool is_judged;
    mw_unused unused;
} mw_stack_window;

typedef struct mw_stack {
    const mcpw_snapshot *snapshot;
    mw_list(mw_stack_server *) listed; /* These keep the snapshot's order. */
    mw_list(mw_stack_server *) servers;
    mw_list(mw_stack_server *) distinct;
    mw_strings clients;
    mw_list(mw_stack_window) windows; /* Only the windows in which a server was weighed. */
    int64_t heaviest;                 /* The tokens of the heaviest server. */
} mw_stack;

/* The result lives as long as the page. */
mw_stack mw_stack_arrange(mw_page *page, const mcpw_snapshot *snapshot);
/* The step of mw_stack_arrange() that fills `distinct` and `clients`. */
void mw_stack_merge(mw_page *page, mw_stack *stack);

/* A qsort() comparison of mw_stack_tool. */
int mw_heavier_tool(const void *a, const void *b);

/* Returns a share from 0 to 1, or 0 if `whole` is 0. */
double mw_share_of(int64_t part, int64_t whole);
/* The share of the model's window that a client sends: "12.5%", "0.06%" or "<0.01%". */
const char *mw_stack_sent_share(mw_page *page, const mw_stack_window *window);

/* Turns a client's id into the name to show. NULL keeps the id. */
typedef const char *(*mw_client_namer)(const char *client);
/* "a, b, c" */
const char *mw_stack_list(mw_page *page, mw_strings items, mw_client_namer name_of);
/* The clients that have a server: "codex, cursor", "all but codex", "all 5; codex (disabled)". */
const char *mw_stack_holders(mw_page *page, const mw_stack *stack, const mw_stack_server *server,
                             mw_client_namer name_of);
/* "86 MB", "unknown" for a server that ran out of our sight, or NULL if none ran. */
const char *mw_stack_memory(mw_page *page, const mcpw_server_weight *server);
/* Returns sentences on what the distinct servers add up to, and on what was not measured. */
const char *mw_stack_summary(mw_page *page, const mw_stack *stack);
/* "claude-code in ~/app", or without a project the client alone. */
const char *mw_stack_in_project(mw_page *page, const char *client, const char *project);
/* "filtered out", "never used" or NULL. */
const char *mw_stack_tool_note(const mw_stack_tool *tool);
/* "3 of 9 tools", or "the whole server". */
const char *mw_stack_unused_part(mw_page *page, const mw_stack_server *server);
/* Returns a sentence on what was never used in a window, or on why that is not known. */
const char *mw_stack_verdict(mw_page *page, const mw_stack_window *window);

/* An error or a warning that the reader should see, which several entries may share. */
typedef struct mw_stack_remark {
    const mcpw_server_weight *weight;
    mw_strings clients;
    mw_strings origins;
} mw_stack_remark;

typedef mw_list(const mw_stack_remark *) mw_stack_remarks;

mw_stack_remarks mw_stack_gather_remarks(mw_page *page, const mw_stack *stack);
