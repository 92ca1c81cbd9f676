/* Whether a file is there, and whether it has changed. */
#include "core/os/presence.h"

#include "core/os/disk.h"

mw_presence mw_presence_of(const char *path)
{
    uv_stat_t info;
    int code = mw_disk_stat(&info, path);
    if (code == 0)
        return MW_PRESENT;
    return mw_code_is_missing(code) ? MW_ABSENT : MW_PRESENCE_UNKNOWN;
}

/* The time of modification would not do, because package managers set it to a constant. */
uint64_t mw_file_stamp(const char *path)
{
    uv_stat_t info;
    if (mw_disk_stat(&info, path) != 0 || !S_ISREG(info.st_mode))
        return 0;
    return (uint64_t)info.st_ctim.tv_sec * 1000000000 + (uint64_t)info.st_ctim.tv_nsec +
           info.st_size;
}

int64_t mw_file_written_ms(const char *path)
{
    uv_stat_t info;
    return mw_disk_stat(&info, path) == 0 ? (int64_t)info.st_mtim.tv_sec * 1000 : 0;
}
