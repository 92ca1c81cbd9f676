/* Bytes that nobody can guess. */
#include "core/os/random.h"

#include "core/os/file.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

mcpw_status mw_random(void *into, size_t count, mcpw_error **error)
{
    return getentropy(into, count) == 0 ? MCPW_OK
                                        : mw_fail_errno(error, errno, "get", "random bytes");
}
