/* Tells the time, and waits. */
#include "core/os/clock.h"

#include <poll.h>
#include <time.h>
#include <uv.h>

static int64_t read_ms(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t mw_monotonic_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

int64_t mw_unix_ms(void)
{
    return read_ms(CLOCK_REALTIME);
}

const char *mw_format_time(mw_arena *arena, int64_t unix_ms)
{
    time_t seconds = (time_t)(unix_ms / 1000);
    struct tm utc = {0};
    (void)gmtime_r(&seconds, &utc);
    return mw_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", utc.tm_year + 1900,
                     utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
                     (int)(unix_ms % 1000));
}

unsigned mw_cpu_count(void)
{
    return uv_available_parallelism();
}

void mw_sleep_ms(int ms)
{
    (void)poll(NULL, 0, ms);
}
