/* The CPU time and the memory of a child's processes, from libproc on macOS. */
#include "core/os/process_system.h"
#include "core/os/resident.h"

#include <libproc.h>
#include <mach/mach_time.h>

enum {
    MOST_PROCESSES = 1024,
    NANOSECONDS_PER_TICK = 10 * 1000 * 1000,
};

typedef struct pid_list {
    pid_t items[MOST_PROCESSES];
    size_t count;
} pid_list;

/* Append the processes whose group or parent, as `relation` says, is `id`. Sizes are in bytes. */
static void add_related(pid_list *list, uint32_t relation, pid_t id)
{
    int room = (int)((MOST_PROCESSES - list->count) * sizeof(pid_t));
    int filled =
        room > 0 ? proc_listpids(relation, (uint32_t)id, list->items + list->count, room) : 0;
    list->count += filled > 0 ? (size_t)filled / sizeof(pid_t) : 0;
}

/* This fails for a process that has ended, and for one of another user. */
static bool read_task(pid_t pid, struct proc_taskinfo *task)
{
    return proc_pidinfo(pid, PROC_PIDTASKINFO, 0, task, sizeof *task) == (int)sizeof *task;
}

/* Times are in the units of mach_absolute_time(), which are nanoseconds only on Intel. */
static uint64_t ticks_of(uint64_t time)
{
    mach_timebase_info_data_t base = {1, 1};
    (void)mach_timebase_info(&base);
    return time * base.numer / base.denom / NANOSECONDS_PER_TICK;
}

mw_cpu_use mw_process_cpu_use(const mw_process *process)
{
    mw_cpu_use use = {0};
    pid_list group = {0};
    add_related(&group, PROC_PGRP_ONLY, process->pid);
    for (size_t i = 0; i < group.count; i++) {
        struct proc_taskinfo task;
        if (!read_task(group.items[i], &task))
            continue;
        use.is_known = true;
        use.wants_cpu |= task.pti_numrunning > 0;
        use.ticks += ticks_of(task.pti_total_user + task.pti_total_system);
    }
    return use;
}

/* The system lists the children of a process itself, so there is nothing to remember. */
mw_process_table mw_process_table_start(mw_arena *arena)
{
    return (mw_process_table){.arena = arena};
}

static bool is_among_first(const pid_list *list, size_t count, pid_t pid)
{
    for (size_t i = 0; i < count; i++)
        if (list->items[i] == pid)
            return true;
    return false;
}

/* The group holds those whose parent has ended. Its members' children may have left it. */
mw_process_tree mw_measure_tree(mw_process_table *table, const mw_process *process)
{
    mw_process_tree measured = {0};
    pid_list tree = {0};
    add_related(&tree, PROC_PGRP_ONLY, process->pid);
    for (size_t i = 0; i < tree.count; i++) {
        pid_t pid = tree.items[i];
        if (is_among_first(&tree, i, pid))
            continue;
        struct proc_taskinfo task;
        if (read_task(pid, &task))
            measured.resident_bytes += (int64_t)task.pti_resident_size;
        char name[2 * MAXCOMLEN + 1] = "";
        if (proc_name(pid, name, sizeof name) > 0)
            mw_push(table->arena, &measured.programs, mw_strdup(table->arena, name));
        add_related(&tree, PROC_PPID_ONLY, pid);
    }
    return measured;
}
