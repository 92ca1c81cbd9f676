/* The shell has expanded wildcards already. */
#include "../system.h"

const char **expand_wildcards(const char **names)
{
    return names;
}
