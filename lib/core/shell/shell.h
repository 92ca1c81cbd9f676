/* Reads and writes the words of a command line. Nothing is expanded or run. */
#pragma once

#include "core/base/buf.h"

/* The rules of quoting that a command line follows. */
typedef enum mw_shell {
    MW_SHELL_POSIX,
    MW_SHELL_CMD, /* Only double quotes count, and a backslash is an ordinary character. */
} mw_shell;

/* A part of a word: a quoted string, an escaped character or a plain character. */
typedef struct mw_shell_piece {
    mw_str text; /* It comes without its quotes, but with its backslashes. */
    char quote;  /* This is NUL outside quotes. */
    bool is_unclosed;
} mw_shell_piece;

/*
 * Take the next piece off `rest`, and append the characters that it stands for to `word`. Returns
 * false, and takes nothing, where the word ends: at white space or at one of `operators`.
 */
bool mw_shell_take_piece(mw_buf *word, mw_str *rest, mw_shell shell, const char *operators,
                         mw_shell_piece *piece);
/* Take all the pieces of a word. Returns false if a quote is never closed. */
bool mw_shell_take_word(mw_buf *word, mw_str *rest, mw_shell shell, const char *operators);

/*
 * Append `word` for someone to paste into a shell, in quotes if it needs them. A word for cmd must
 * suit PowerShell and Git Bash too, so a character that no quotes protect in all three becomes "?".
 */
void mw_shell_add_word(mw_buf *out, mw_str word, mw_shell shell);
/* Append `word` for a POSIX shell to read, always in quotes. */
void mw_shell_add_quoted(mw_buf *out, mw_str word);

/* Returns a command without its folder and its Windows extension: "npx" for C:\bin\npx.cmd. */
mw_str mw_program_name(mw_str command);
/* Whether `command` runs the program `name`. Case is ignored, as on Windows and macOS. */
bool mw_is_program(mw_str command, const char *name);
