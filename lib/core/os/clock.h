/* Tells the time, and waits. */
#pragma once

#include "core/base/arena.h"

/* Milliseconds from an arbitrary start; never goes back. */
int64_t mw_monotonic_ms(void);
/* Milliseconds since 1970. */
int64_t mw_unix_ms(void);
void mw_sleep_ms(int ms);
/* Such as "2027-01-01T10:00:00.000Z". */
const char *mw_format_time(mw_arena *arena, int64_t unix_ms);

/* How many processes this one can run at the same time. */
unsigned mw_cpu_count(void);
