/* What the command needs from the operating system. posix/ and win32/ each have all of it. */
#pragma once

#include <mcpw/mcpw.h>
#include <stdio.h>

/* process.c */

/* A variable of the environment as UTF-8, or NULL. It lives as long as the process. */
const char *variable_value(const char *name);
/* The full path of this program, if `argv0` shows that it was run by a path. Free it. */
char *program_path(const char *argv0);

/* wildcards.c */

/*
 * Replace each pattern among `names` by the files that it matches, unless the shell does that. The
 * array ends in NULL. As with realloc(), it may move, and NULL means that there was no memory.
 */
const char **expand_wildcards(const char **names);

/* console.c */

bool is_terminal(FILE *stream);
/* Whether `stream` is a terminal that acts on escape sequences. */
bool is_ansi_terminal(FILE *stream);
/* 0 if it is not known. */
uint32_t terminal_width(FILE *stream);

/* browser.c */

/* Show an http or https URL. Returns false if nothing could be started. */
bool start_browser(const char *url);

/* signals.c. On Windows, the signals are Ctrl-C, Ctrl-Break and the closing of the console. */

/* From now on, a signal that would end the process first ends the context's children. */
void cancel_on_signals(mcpw_context *ctx);
/* Have such signals go to this proxy's servers instead or, with NULL, no longer. */
void pass_signals_to(mcpw_proxy *proxy);
/* Undo that, and end the process if such a signal came. */
void obey_signals(void);
/* From now on, writing to a pipe that nobody reads only fails. */
void survive_closed_pipes(void);
