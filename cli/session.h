/* One run of a command: what it was asked, the library objects that it shares, and its output. */
#pragma once

#include "arguments.h"
#include "system.h"

/* Release a library object at the end of its scope: `AUTO(mcpw_diff) *diff = NULL;`. */
#define AUTO(type) __attribute__((cleanup(release_##type))) type
#define DEFINE_AUTO(type)                                                    \
    __attribute__((unused)) static inline void release_##type(type **object) \
    {                                                                        \
        type##_free(*object);                                                \
    }

DEFINE_AUTO(mcpw_access)
DEFINE_AUTO(mcpw_snapshot)
DEFINE_AUTO(mcpw_usage)

/* Return from a command unless `call` gives EXIT_OK. */
#define TRY(call)                  \
    do {                           \
        int exit_code_ = (call);   \
        if (exit_code_ != EXIT_OK) \
            return exit_code_;     \
    } while (0)

/* main() releases all of it, and reports `error` if it is set when the command returns. */
struct session {
    arguments args;
    mcpw_context *ctx;
    mcpw_config *config;       /* after load_config() */
    mcpw_tokenizer *tokenizer; /* after open_tokenizer() */
    const char *target;        /* "SERVER[.TOOL]", where only that server will run */
    char *report;              /* for print_report() */
    mcpw_error *error;
};

/* selection.c */

/* EXIT_USAGE for a bad argument, EXIT_FAILED for any other failure. */
int exit_code_of(mcpw_status status);

/* These return an exit code too. */

/* Read the servers that the command line picks, on top of what `given` already says. */
int load_config(session *self, const mcpw_config_options *given);
/* The same for a command that connects: it asks for consent, and fails if there are no servers. */
int load_servers(session *self);
/* The same for a command that must not discover them. */
int load_named_servers(session *self);
/* The tokenizer, the timeout, the protocol and the display of progress. */
int choose_scan_options(session *self, mcpw_scan_options *options);
int open_tokenizer(session *self);

/* cmd_tools.c: also the help of `mcpw call TOOL`. */

int show_tools(session *self);

/* terminal.c */

/* The format that was asked for, and the width and colours that suit `stream`. */
mcpw_render_options render_options(const session *self, FILE *stream);
/* Print and release `self->report`, if `rendered` says that there is one. */
int print_report(session *self, mcpw_status rendered);
/* Print bytes as they are, and end their last line. */
int print_text(const session *self, const char *text, size_t len);
void print_error(const session *self, const mcpw_error *error);
/* Report a message of our own, and return EXIT_FAILED. */
int fail_with(const session *self, const char *message, const char *hint);

bool is_interactive(void);
bool ask_yes_no(const char *question);
/* An mcpw_progress_fn that keeps one line up to date on a terminal. */
void show_progress(void *data, size_t done, size_t total, const char *waiting_for);
