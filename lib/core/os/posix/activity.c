/* Whether a process group wants the CPU, from Linux's /proc. */
#include "core/os/process_system.h"

#include "core/os/file.h"
#include "core/os/posix/proc_stat.h"

#include <unistd.h>

static bool any_thread_wants_cpu(mw_arena *arena, const char *pid)
{
    const char *folder = mw_format(arena, "/proc/%s/task", pid);
    mw_strings threads = mw_folder_list(arena, folder);
    mw_each(thread, &threads)
        if (mw_proc_stat_read(folder, *thread).wants_cpu)
            return true;
    return false;
}

mw_cpu_use mw_process_cpu_use(const mw_process *process)
{
    mw_auto(mw_arena) arena = {0};
    mw_cpu_use group = {0};
    mw_strings names = mw_folder_list(&arena, "/proc");
    mw_each(name, &names) {
        /* Asking for the group costs a small part of reading the file, and most are strangers. */
        uint64_t pid = 0;
        if (!mw_parse_u64(mw_cstr(*name), &pid) || getpgid((pid_t)pid) != process->pid)
            continue;
        mw_proc_stat member = mw_proc_stat_read("/proc", *name);
        if (member.group != (uint64_t)process->pid)
            continue;
        group.is_known = true;
        group.ticks += member.ticks;
        group.wants_cpu = group.wants_cpu || any_thread_wants_cpu(&arena, *name);
    }
    return arena.failed ? (mw_cpu_use){0} : group;
}
