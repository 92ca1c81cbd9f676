/* Whether a process group wants the CPU, from Linux's /proc. See proc_pid_stat(5). */
#include "core/os/process.h"

#include "core/os/file.h"

enum {
    /* Counted from the field after the command's name. */
    FIELD_STATE = 0,
    FIELD_GROUP = 2,
    FIELD_FIRST_TIME = 11, /* user and system time, of the process and of its reaped children */
    FIELD_LAST_TIME = 14,
    STAT_LIMIT = 4096,
};

typedef struct task {
    bool wants_cpu;
    uint64_t group;
    uint64_t ticks;
} task;

/* All zero for a task that is gone. */
static task read_task(const char *folder, const char *id)
{
    mw_auto(mw_arena) arena = {0};
    task found = {0};
    mw_str text;
    const char *path = mw_format(&arena, "%s/%s/stat", folder, id);
    if (mw_file_read(&text, &arena, path, STAT_LIMIT, NULL) != MCPW_OK)
        return found;
    const char *name_end = strrchr(text.ptr, ')');
    mw_str rest = mw_str_skip(mw_cstr(name_end), 2);
    mw_str field;
    for (int i = 0; i <= FIELD_LAST_TIME && mw_split(&rest, ' ', &field); i++) {
        uint64_t number = 0;
        if (i == FIELD_STATE)
            found.wants_cpu = mw_str_is(field, "R");
        else if (i == FIELD_GROUP && mw_parse_u64(field, &number))
            found.group = number;
        else if (i >= FIELD_FIRST_TIME && mw_parse_u64(field, &number))
            found.ticks += number;
    }
    return found;
}

static bool any_thread_wants_cpu(mw_arena *arena, const char *pid)
{
    const char *folder = mw_format(arena, "/proc/%s/task", pid);
    mw_strings threads = mw_folder_list(arena, folder);
    mw_each(thread, &threads)
        if (read_task(folder, *thread).wants_cpu)
            return true;
    return false;
}

mw_activity mw_process_activity(mw_process *process)
{
    mw_auto(mw_arena) arena = {0};
    task group = {0};
    mw_strings names = mw_folder_list(&arena, "/proc");
    mw_each(name, &names) {
        task member = mw_is_digit(**name) ? read_task("/proc", *name) : (task){0};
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
