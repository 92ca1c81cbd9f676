/* SHA-256 gives the same values with and without the processor's instructions. */
#include "core/base/digest.h"
#include "support/scratch.h"

#include <sha2.h>

static void agrees_with_libmd_at_each_length(MW_UNUSED void **state)
{
    uint8_t bytes[1000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * i + i / 7);
    for (size_t start = 0; start <= sizeof bytes; start++) {
        mw_digest expected;
        size_t len = sizeof bytes - start;
        SHA256Data(bytes + start, len, expected.hex);
        assert_string_equal(mw_sha256((mw_str){(const char *)bytes + start, len}).hex,
                            expected.hex);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_libmd_at_each_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
