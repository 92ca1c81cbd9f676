/* Writes a scan as one HTML page. Its script only adds sorting and filtering. */
#pragma once

#include "commands/report/stack.h"

extern const char mw_html_style[];
extern const char mw_html_script[];

/* `subject` is an mcpw_snapshot. */
void mw_html_write(mw_page *page, const void *subject);

/* Each of these writes a section of the page. */
void mw_html_windows(mw_page *page, const mw_stack *stack);
void mw_html_map(mw_page *page, const mw_stack *stack);
void mw_html_remarks(mw_page *page, const mw_stack *stack);
void mw_html_unused(mw_page *page, const mw_stack *stack);
void mw_html_servers(mw_page *page, const mw_stack *stack);
void mw_html_tools(mw_page *page, const mw_stack *stack);

/* "Claude Code" for "claude-code". */
const char *mw_html_client(const char *client);
/* The name includes the window's project, if it has one. */
const char *mw_html_window_name(mw_page *page, const mw_stack_window *window);
/* These return the id of a server's row, and the class that gives it its colour. */
const char *mw_html_id(mw_page *page, const mw_stack_server *server);
const char *mw_html_color(const mw_stack_server *server);
/* Returns a share from 0 to 1 as a CSS percentage, whatever the locale. */
const char *mw_html_length(mw_page *page, double share);
