/* Whether a process group wants the CPU, from Linux's /proc. */
#include "core/os/process.h"

#include "core/os/file.h"
#include "core/os/posix/proc_stat.h"

static bool any_thread_wants_cpu(mw_arena *arena, const char *pid)
{
    const char *folder = mw_format(arena, "/proc/%s/task", pid);
    mw_strings threads = mw_folder_list(arena, folder);
    mw_each(thread, &threads)
        if (mw_proc_stat_read(folder, *thread).wants_cpu)
            return true;
    return false;
}

mw_activity mw_process_activity(mw_process *process)
{
    mw_auto(mw_arena) arena = {0};
    mw_proc_stat group = {0};
    mw_strings names = mw_folder_list(&arena, "/proc");
    mw_each(name, &names) {
        mw_proc_stat member =
            mw_is_digit(**name) ? mw_proc_stat_read("/proc", *name) : (mw_proc_stat){0};
        if (member.group != (uint64_t)process->pid)
            continue;
        group.group = member.group;
        group.ticks += member.ticks;
        group.wants_cpu = group.wants_cpu || any_thread_wants_cpu(&arena, *name);
    }
    if (group.group == 0 || arena.failed)
        return MW_ACTIVITY_UNKNOWN;
    bool ran = group.ticks != process->cpu_ticks;
    process->cpu_ticks = group.ticks;
    return group.wants_cpu || ran ? MW_ACTIVITY_BUSY : MW_ACTIVITY_IDLE;
}
