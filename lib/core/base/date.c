/* Reads dates, times and ages. */
#include "core/base/date.h"

#include "core/base/error.h"

enum {
    MINUTE_MS = 60 * 1000,
    HOUR_MS = 60 * MINUTE_MS,
    DAY_MS = 24 * HOUR_MS,
};

static bool take_one_of(mw_str *text, const char *set)
{
    bool found = text->len > 0 && mw_is_one_of(text->ptr[0], set);
    *text = mw_str_skip(*text, found);
    return found;
}

/* Exactly `count` digits that make at most `most`. */
static bool take_number(mw_str *text, size_t count, int64_t most, int64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < count; i++) {
        if (i >= text->len || !mw_is_digit(text->ptr[i]))
            return false;
        *value = *value * 10 + (text->ptr[i] - '0');
    }
    *text = mw_str_skip(*text, count);
    return *value <= most;
}

static int64_t days_before(int64_t year, int64_t month)
{
    /* In a year that starts in March, the leap day comes last. */
    year -= month <= 2;
    month += month <= 2 ? 9 : -3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719468;
}

static bool take_date(mw_str *text, int64_t *ms)
{
    int64_t year = 0;
    int64_t month = 0;
    int64_t day = 0;
    if (!take_number(text, 4, 9999, &year) || !take_one_of(text, "-") ||
        !take_number(text, 2, 12, &month) || !take_one_of(text, "-") ||
        !take_number(text, 2, 31, &day) || month == 0 || day == 0)
        return false;
    int64_t days = days_before(year, month) + day - 1;
    *ms = days * DAY_MS;
    return days < days_before(year, month + 1);
}

/* "10:30", then perhaps seconds and their fraction. */
static bool take_clock(mw_str *text, int64_t *ms)
{
    int64_t hour = 0;
    int64_t minute = 0;
    int64_t second = 0;
    if (!take_number(text, 2, 23, &hour))
        return false;
    take_one_of(text, ":");
    if (!take_number(text, 2, 59, &minute) ||
        (take_one_of(text, ":") && !take_number(text, 2, 60, &second)))
        return false;
    *ms = hour * HOUR_MS + minute * MINUTE_MS + second * 1000;
    if (take_one_of(text, "."))
        for (int64_t counter = 100, digit = 0; take_number(text, 1, 9, &digit); counter /= 10)
            *ms += digit * counter;
    return true;
}

int64_t mw_parse_time(mw_str text)
{
    int64_t date = 0;
    int64_t clock = 0;
    int64_t offset = 0;
    if (!take_date(&text, &date) || (take_one_of(&text, "T ") && !take_clock(&text, &clock)))
        return -1;
    bool behind = text.len > 0 && text.ptr[0] == '-';
    if (!take_one_of(&text, "Z") && take_one_of(&text, "+-") && !take_clock(&text, &offset))
        return -1;
    return text.len > 0 ? -1 : MW_MAX(date + clock + (behind ? offset : -offset), -1);
}

mcpw_status mw_parse_since(int64_t *since_ms, const char *text, int64_t now_ms, mcpw_error **error)
{
    static const struct {
        const char *suffix;
        uint64_t ms;
    } units[] = {{"h", HOUR_MS}, {"d", DAY_MS}, {"w", 7ULL * DAY_MS}};
    mw_str given = mw_cstr(text);
    *since_ms = mw_parse_time(given);
    for (size_t i = 0; i < MW_COUNT(units); i++) {
        uint64_t count = 0;
        if (mw_ends_with(given, units[i].suffix) &&
            mw_parse_u64((mw_str){given.ptr, given.len - 1}, &count))
            *since_ms = count > (uint64_t)now_ms / units[i].ms
                            ? 0
                            : now_ms - (int64_t)(count * units[i].ms);
    }
    if (*since_ms >= 0)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_ARGUMENT, "\"%s\" is neither an age nor a date", text);
    mw_error_hint(error, "write 12h, 30d, 2w or 2026-12-31");
    return MCPW_ERR_ARGUMENT;
}
