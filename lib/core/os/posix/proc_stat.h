/* What Linux's /proc tells of a process or a thread. See proc_pid_stat(5). */
#pragma once

#include "core/base/str.h"

typedef struct mw_proc_stat {
    char name[16]; /* The kernel keeps 15 bytes of it. */
    bool wants_cpu;
    uint64_t parent;
    uint64_t group;
    uint64_t ticks; /* user and system time, its own and that of its reaped children */
    uint64_t resident_pages;
} mw_proc_stat;

/* Reads `folder`/`id`/stat. The result is all zero for a task that is gone. */
mw_proc_stat mw_proc_stat_read(const char *folder, const char *id);
