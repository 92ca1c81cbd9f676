/* The shell has expanded wildcards already. */
#include "../system.h"

bool expand_wildcards(const char ***names, size_t *count)
{
    (void)names;
    (void)count;
    return true;
}
