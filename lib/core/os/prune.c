/* Removes old files from our caches. */
#include "core/os/prune.h"

#include "core/os/clock.h"
#include "core/os/disk.h"

/* An empty file in a crowded folder, whose time is that of the last pruning. */
#define STAMP ".pruned"

enum {
    CROWDED_FILES = 200, /* fewer take too little time to be worth skipping */
    CROWDED_INTERVAL_S = 60,
    LARGE_FILE_BYTES = 1 << 20,
    IN_USE_ALLOWANCE = 4, /* times the size bound */
    DAY_S = 24 * 60 * 60,
};

static const struct {
    const char *folder;
    int64_t days;
    uint64_t megabytes; /* 0 for any size */
} caches[] = {
    [MW_CACHE_REFS] = {"refs", MW_REF_DAYS, 512},
    [MW_CACHE_LISTS] = {"lists", 30, 128},
    [MW_CACHE_RESPONSES] = {"responses", 30, 256},
    [MW_CACHE_FILES] = {"files", 7, 0},
};

typedef struct aged_file {
    const char *path;
    int64_t age_s;
    uint64_t bytes;
} aged_file;

static int youngest_first(const void *a, const void *b)
{
    const aged_file *left = a;
    const aged_file *right = b;
    return (left->age_s > right->age_s) - (left->age_s < right->age_s);
}

static bool is_recent(const char *stamp, int64_t now_s, int64_t interval_s)
{
    uv_stat_t info;
    return mw_disk_stat(&info, stamp) == 0 && llabs(now_s - info.st_mtim.tv_sec) < interval_s;
}

static void touch(const char *stamp)
{
    mw_auto(mw_open_file) fd = -1;
    if (mw_system_create(&fd, stamp, MW_FILE_PRIVATE) != 0)
        (void)mw_disk_touch(stamp);
}

void mw_folder_prune(const char *folder, const mw_pruning *rules)
{
    mw_auto(mw_arena) arena = {0};
    int64_t now_s = mw_unix_ms() / 1000;
    const char *stamp = mw_format(&arena, "%s/" STAMP, folder);
    if (is_recent(stamp, now_s, rules->interval_s))
        return;

    mw_strings names = mw_folder_list(&arena, folder);
    if (names.count >= CROWDED_FILES)
        touch(stamp);
    mw_list(aged_file) files = {0};
    uint64_t total = 0;
    mw_each(name, &names) {
        const char *path = mw_format(&arena, "%s/%s", folder, *name);
        uv_stat_t info;
        if (mw_equal(*name, STAMP) || !mw_disk_is_plain(&info, path))
            continue;
        mw_push(&arena, &files, (aged_file){path, now_s - info.st_mtim.tv_sec, info.st_size});
    }
    mw_sort(&files, youngest_first);
    mw_each(file, &files) {
        total += file->bytes;
        uint64_t counted = file->age_s < rules->in_use_s ? total / IN_USE_ALLOWANCE : total;
        if (file->age_s > rules->max_age_s || counted > rules->max_bytes)
            (void)mw_disk_unlink(file->path);
    }
}

void mw_cache_prune(const mcpw_context *ctx, mw_cache cache, size_t added_bytes)
{
    mw_auto(mw_arena) arena = {0};
    const char *folder = NULL;
    if (mw_own_path(&folder, &arena, ctx, MW_XDG_CACHE, caches[cache].folder, NULL) != MCPW_OK ||
        arena.failed)
        return;
    uint64_t megabytes = caches[cache].megabytes;
    mw_folder_prune(folder,
                    &(mw_pruning){
                        .max_age_s = caches[cache].days * DAY_S,
                        .max_bytes = megabytes ? megabytes << 20 : UINT64_MAX,
                        .interval_s = added_bytes < LARGE_FILE_BYTES ? CROWDED_INTERVAL_S : 0,
                        .in_use_s = MW_CACHE_IN_USE_S,
                    });
}

void mw_cache_renew(const char *path)
{
    (void)mw_disk_touch(path);
}

void mcpw_caches_prune(const mcpw_context *ctx)
{
    for (size_t cache = 0; cache < MW_COUNT(caches); cache++)
        mw_cache_prune(ctx, (mw_cache)cache, 0);
}
