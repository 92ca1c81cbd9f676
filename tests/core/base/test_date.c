/* Reading times and ages. */
#include "core/base/date.h"
#include "support/scratch.h"

static void times(MW_UNUSED void **state)
{
    static const struct {
        const char *text;
        int64_t ms;
    } cases[] = {
        {"1970-01-01", 0},
        {"2027-01-01T10:00:00.000Z", 1798797600000},
        {"2027-01-01T10:00:00.123456Z", 1798797600123},
        {"2027-01-01 10:00", 1798797600000},
        {"2027-01-01T12:30:00+02:30", 1798797600000},
        {"2027-01-01T05:00:00-0500", 1798797600000},
        {"2024-02-29", 1709164800000},
        {"2026-12-31", 1798675200000},
        {"2023-02-29", -1},
        {"2027-13-01", -1},
        {"2027-01-01T25:00", -1},
        {"2027-01-01x", -1},
        {"1969-12-31", -1},
        {"", -1},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        if (mw_parse_time(mw_cstr(cases[i].text)) != cases[i].ms)
            fail_msg("%s", cases[i].text);
}

static void ages(MW_UNUSED void **state)
{
    const int64_t hour = 3600000;
    int64_t since = 0;
    assert_ok(mw_parse_since(&since, "12h", 1000 * hour, NULL));
    assert_int_equal(since, 988 * hour);
    assert_ok(mw_parse_since(&since, "2w", 1000 * hour, NULL));
    assert_int_equal(since, 664 * hour);
    assert_ok(mw_parse_since(&since, "9999999999999999999d", 1000 * hour, NULL));
    assert_int_equal(since, 0);
    static const char *const wrong[] = {"", "d", "30", "-1d", "1.5d", "3m"};
    for (size_t i = 0; i < MW_COUNT(wrong); i++)
        assert_int_equal(mw_parse_since(&since, wrong[i], hour, NULL), MCPW_ERR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(times), cmocka_unit_test(ages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
