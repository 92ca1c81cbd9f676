/* The CPU time and the memory of a child's processes, from its job object. */
#include "core/os/process_system.h"
#include "core/os/resident.h"
#include "core/os/win32/wide.h"
#include "core/shell/shell.h"

#include <windows.h>

#include <psapi.h>

enum {
    MOST_PROCESSES = 1024,
    /* Windows counts time in units of 100 ns. */
    UNITS_PER_TICK = 100 * 1000,
};

/* The job's times include those of its processes that have ended. */
mw_cpu_use mw_process_cpu_use(const mw_process *process)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION account;
    if (!process->job ||
        !QueryInformationJobObject(process->job, JobObjectBasicAccountingInformation, &account,
                                   sizeof account, NULL))
        return (mw_cpu_use){0};
    uint64_t time = (uint64_t)(account.TotalUserTime.QuadPart + account.TotalKernelTime.QuadPart);
    /* No program starts without using the CPU, so 0 means that the system keeps no account. */
    return (mw_cpu_use){.is_known = time > 0, .ticks = time / UNITS_PER_TICK};
}

/* A job lists its own processes, so there is nothing to remember. */
mw_process_table mw_process_table_start(mw_arena *arena)
{
    return (mw_process_table){.arena = arena};
}

static void measure(mw_process_tree *tree, mw_arena *arena, DWORD pid)
{
    HANDLE member = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    if (!member)
        return;
    PROCESS_MEMORY_COUNTERS memory;
    if (K32GetProcessMemoryInfo(member, &memory, sizeof memory))
        tree->resident_bytes += (int64_t)memory.WorkingSetSize;
    wchar_t path[4 * MAX_PATH];
    DWORD len = MW_COUNT(path);
    if (QueryFullProcessImageNameW(member, 0, path, &len))
        mw_push(arena, &tree->programs,
                mw_str_lower(arena, mw_program_name(mw_cstr(mw_narrow(arena, path)))).ptr);
    CloseHandle(member);
}

mw_process_tree mw_measure_tree(mw_process_table *table, const mw_process *process)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(table->arena);
    mw_process_tree tree = {0};
    DWORD size = sizeof(JOBOBJECT_BASIC_PROCESS_ID_LIST) + MOST_PROCESSES * sizeof(ULONG_PTR);
    JOBOBJECT_BASIC_PROCESS_ID_LIST *members = mw_alloc(&scratch, 1, size);
    if (!members || !process->job ||
        !QueryInformationJobObject(process->job, JobObjectBasicProcessIdList, members, size, NULL))
        return tree;
    const ULONG_PTR *pids = members->ProcessIdList;
    for (DWORD i = 0; i < members->NumberOfProcessIdsInList; i++)
        measure(&tree, table->arena, (DWORD)pids[i]);
    return tree;
}
