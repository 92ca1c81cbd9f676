/* Reading a floating-point number, with the same result on every system. */
#pragma once

#include <stdlib.h>

/* Not strtod(), for which mingw-w64 brings its own that rounds wrongly just below a power of two.
 */
static inline double mw_read_real(const char *text)
{
    return atof(text); /* NOLINT(cert-err34-c) */
}
