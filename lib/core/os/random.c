/* Bytes that nobody can guess. */
#include "core/os/random.h"

#include "core/os/file.h"

#include <uv.h>

mcpw_status mw_random(void *into, size_t count, mcpw_error **error)
{
    int code = uv_random(NULL, NULL, into, count, 0, NULL);
    return code == 0 ? MCPW_OK : mw_fail_errno(error, code, "get", "random bytes");
}
