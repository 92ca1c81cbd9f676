/*
 * Writes the command lines of Windows, where a program gets one string and splits it itself.
 *
 * A batch file (.cmd or .bat) is run by cmd.exe, which reads the string as commands first. So its
 * arguments need quoting of their own, and some cannot be passed at all.
 */
#pragma once

#include "core/base/buf.h"

/* The line of a batch file may refer to this variable, which must then hold one percent sign. */
#define MW_PERCENT_VARIABLE "MCPW_PERCENT"

typedef enum mw_windows_file {
    MW_WINDOWS_DOCUMENT, /* It needs another program, even if it is a script. */
    MW_WINDOWS_PROGRAM,
    MW_WINDOWS_BATCH,
} mw_windows_file;

/* What a file is, by its extension. */
mw_windows_file mw_windows_file_of(const char *path);

/* Append the line that starts `program`. MCPW_ERR_LIMIT if it is too long. */
mcpw_status mw_windows_program_line(mw_buf *line, const char *program, const char *const *arguments,
                                    mcpw_error **error);
/* Append the line with which cmd.exe runs `batch`. Fails also for a control character. */
mcpw_status mw_windows_batch_line(mw_buf *line, const char *batch, const char *const *arguments,
                                  mcpw_error **error);
