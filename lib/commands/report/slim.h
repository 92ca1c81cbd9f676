/* The parts of the report of `slim`. */
#pragma once

#include "commands/report/page.h"
#include "commands/slim/slim.h"

/* slim_plan.c */

void mw_slim_write_plan(mw_page *page, const mcpw_slim *slim);
/* Write the table of what each client sends and holds, now and as planned. */
void mw_slim_write_clients(mw_page *page, const mcpw_slim *slim);

/* prune.c */

void mw_prune_write_plan(mw_page *page, const mcpw_slim *slim);

/* slim.c */

const char *mw_slim_client_title(const char *client);
/* The server's name, and the project of a local entry. */
const char *mw_slim_label(mw_page *page, const mcpw_slim_server *server);
/* "a, b and 3 more" */
const char *mw_slim_listed(mw_page *page, const mw_strings *names);
/* Returns a text such as "wrap 3 servers and update 1 server", or "" if nothing changes. */
const char *mw_slim_summary(mw_page *page, const mcpw_slim *slim, bool past);
