/* Whether a file is there, and whether it has changed. */
#include "core/os/presence.h"

#include <errno.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

mw_presence mw_presence_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return MW_PRESENT;
    return errno == ENOENT || errno == ENOTDIR ? MW_ABSENT : MW_PRESENCE_UNKNOWN;
}

/* The time of modification would not do, because package managers set it to a constant. */
uint64_t mw_file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec +
           (uint64_t)status.st_size;
}

int64_t mw_file_written_ms(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (int64_t)status.st_mtime * 1000 : 0;
}
