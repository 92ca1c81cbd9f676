/* Asks the processor for AVX-512. Not every toolchain can link __builtin_cpu_supports(). */
#include "text/tokenizer/avx512.h"

#ifdef MW_AVX512
#include <cpuid.h>

enum {
    BASIC_FEATURES = 1,
    EXTENDED_FEATURES = 7,
    /* In XCR0: the SSE, AVX and mask registers, and both parts that AVX-512 adds. */
    ALL_VECTOR_REGISTERS = 1 << 1 | 1 << 2 | 1 << 5 | 1 << 6 | 1 << 7,
};

typedef struct registers {
    unsigned eax, ebx, ecx, edx;
} registers;

static unsigned features_in_ecx(unsigned leaf)
{
    registers out = {0};
    return __get_cpuid_count(leaf, 0, &out.eax, &out.ebx, &out.ecx, &out.edx) ? out.ecx : 0;
}

__attribute__((target("xsave"))) static bool system_saves_registers(void)
{
    return (features_in_ecx(BASIC_FEATURES) & bit_OSXSAVE) &&
           (_xgetbv(0) & ALL_VECTOR_REGISTERS) == ALL_VECTOR_REGISTERS;
}

bool mw_has_avx512(void)
{
    /* In a virtual machine, each cpuid takes microseconds. */
    static _Atomic enum {
        UNASKED,
        ABSENT,
        PRESENT
    } answer;
    /* Each processor with VBMI2 has the other extensions too. */
    if (answer == UNASKED)
        answer = (features_in_ecx(EXTENDED_FEATURES) & bit_AVX512VBMI2) && system_saves_registers()
                     ? PRESENT
                     : ABSENT;
    return answer == PRESENT;
}
#endif
