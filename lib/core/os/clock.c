/* Tells the time, and waits. */
#include "core/os/clock.h"

#include <time.h>
#include <uv.h>

int64_t mw_monotonic_ms(void)
{
    return (int64_t)(uv_hrtime() / 1000000);
}

int64_t mw_unix_ms(void)
{
    uv_timeval64_t now = {0};
    (void)uv_gettimeofday(&now);
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

const char *mw_format_time(mw_arena *arena, int64_t unix_ms)
{
    time_t seconds = (time_t)(unix_ms / 1000);
    struct tm utc = {0};
#ifdef _WIN32
    (void)gmtime_s(&utc, &seconds);
#else
    (void)gmtime_r(&seconds, &utc);
#endif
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
    uv_sleep((unsigned)MW_MAX(ms, 0));
}
