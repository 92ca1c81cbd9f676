/* What one connection has seen that is worth telling the user, with its secrets masked. */
#pragma once

#include "core/findings/findings.h"
#include "core/io/loop.h"

#include <mcpw/endpoint.h>

/* Starts as {0}. */
typedef struct mw_journal {
    mw_arena arena;
    mw_secrets secrets;
    mw_findings findings;
    bool needs_login; /* signing in would cure the last MCPW_ERR_AUTH */
    mw_buf log;       /* the end of the server's stderr, as it came */
    bool log_was_cut;
    bool log_is_frozen; /* set it to keep the log as it is, until it is cleared */
    mw_arena shown;     /* what mw_journal_log_tail() last returned */
    /* Gets the stderr as it comes, unmasked. May be NULL. */
    void (*on_log)(void *data, mw_str bytes);
    void *log_data;
} mw_journal;

void mw_journal_cleanup(mw_journal *journal);
/* MCPW_ERR_MEMORY if a secret or a finding was lost. */
mcpw_status mw_journal_status(const mw_journal *journal, mcpw_error **error);

void mw_journal_learn(mw_journal *journal, mcpw_loop *loop, const mcpw_endpoint *endpoint);
/* Fail with a copy of `cause` whose texts are masked. */
mcpw_status mw_journal_fail(const mw_journal *journal, mcpw_error **error, const mcpw_error *cause);
/* A server's text, masked and without escape sequences. Empty if a secret may have been lost. */
mw_str mw_journal_mask(const mw_journal *journal, mw_arena *arena, mw_str text);
/* The start of a server's text, masked and on one line, to be quoted in a message. */
const char *mw_journal_quote(const mw_journal *journal, mw_arena *arena, mw_str text);

/* Add a finding, unless there is one for this rule. */
void mw_journal_note(mw_journal *journal, mcpw_severity severity, const char *rule,
                     const char *hint, const char *format, ...) MW_PRINTF(5, 6);
#define mw_journal_warn(journal, ...) mw_journal_note(journal, MCPW_SEVERITY_WARNING, __VA_ARGS__)
const mcpw_finding *mw_journal_find(const mw_journal *journal, const char *rule);

void mw_journal_log(mw_journal *journal, mw_str bytes);
void mw_journal_clear_log(mw_journal *journal);
/* The last lines of the log as plain text. Valid until the next call. */
const char *mw_journal_log_tail(mw_journal *journal);
