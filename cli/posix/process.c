/* The environment and the path of this process. */
#include "../system.h"

#include <stdlib.h>
#include <string.h>

const char *variable_value(const char *name)
{
    return getenv(name);
}

char *program_path(const char *argv0)
{
    return strchr(argv0, '/') ? realpath(argv0, NULL) : NULL;
}
