/* The resident memory of a tree of processes, from Linux's /proc. */
#include "core/os/resident.h"

#include "core/os/file.h"
#include "core/os/posix/proc_stat.h"

#include <unistd.h>

typedef struct mw_counted_process {
    const char *id;
    uint64_t pid;
    uint64_t parent;
    uint64_t group;
    bool is_measured; /* A process belongs to one tree, so it is never measured twice. */
} counted_process;

/* Listing /proc is slow, and is needless while no process has started since the last time. */
static bool may_have_newcomers(mw_process_table *table)
{
    enum {
        MOST_BYTES = 32
    };
    mw_str before = table->last_pid;
    return mw_file_read(&table->last_pid, table->arena, "/proc/sys/kernel/ns_last_pid", MOST_BYTES,
                        NULL) != MCPW_OK ||
           !mw_str_equal(before, table->last_pid);
}

/*
 * Many kernels are built without the list of a process's children. So the names in /proc are
 * compared with those seen before, and only the file of a new process is read.
 */
static void find_newcomers(mw_process_table *table, bool is_first)
{
    if (!may_have_newcomers(table))
        return;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(table->arena);
    mw_strings names = mw_folder_list(&scratch, "/proc");
    mw_each(name, &names) {
        uint64_t pid = 0;
        if (!mw_parse_u64(mw_cstr(*name), &pid) || mw_map_get(&table->seen, mw_cstr(*name)))
            continue;
        counted_process *process = mw_new(table->arena, counted_process);
        if (!process)
            return;
        mw_proc_stat stat = is_first ? (mw_proc_stat){0} : mw_proc_stat_read("/proc", *name);
        *process = (counted_process){.id = mw_strdup(table->arena, *name),
                                     .pid = pid,
                                     .parent = stat.parent,
                                     .group = stat.group};
        mw_map_put(table->arena, &table->seen, mw_cstr(process->id), process);
        if (!is_first)
            mw_push(table->arena, &table->newer, process);
    }
}

mw_process_table mw_process_table_start(mw_arena *arena)
{
    mw_process_table table = {.arena = arena};
    find_newcomers(&table, true);
    return table;
}

mw_process_tree mw_measure_tree(mw_process_table *table, const mw_process *process)
{
    find_newcomers(table, false);
    mw_auto(mw_arena) scratch = MW_CHILD_OF(table->arena);
    mw_list(uint64_t) tree = {0};
    mw_push(&scratch, &tree, (uint64_t)process->pid);
    mw_process_tree measured = {0};
    for (size_t i = 0; i < tree.count; i++) {
        uint64_t member = tree.items[i];
        mw_each(each, &table->newer) {
            counted_process *other = *each;
            /* The group holds those whose parent has ended. */
            if (other->is_measured ||
                (other->pid != member && other->parent != member && other->group != member))
                continue;
            other->is_measured = true;
            mw_proc_stat stat = mw_proc_stat_read("/proc", other->id);
            measured.resident_bytes += (int64_t)stat.resident_pages * sysconf(_SC_PAGESIZE);
            mw_push(table->arena, &measured.programs, mw_strdup(table->arena, stat.name));
            mw_push(&scratch, &tree, other->pid);
        }
    }
    return measured;
}
