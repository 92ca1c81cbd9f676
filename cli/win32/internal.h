/* What the files of this folder share. */
#pragma once

#include "../system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* These return NULL if there is no memory. Free the result. */
char *to_utf8(const wchar_t *text);
wchar_t *to_wide(const char *text);

/* Make the standard streams carry bytes unchanged, and the console show UTF-8 and colours. */
void prepare_console(void);
/* The console belongs to the shell too, so every way out of the process calls this. */
void restore_console(void);

void watch_console_events(void);
