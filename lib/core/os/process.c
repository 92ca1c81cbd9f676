/* The part of running a child that is the same on all systems. */
#include "core/os/process_system.h"

#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"

static mcpw_status check_directory(mw_arena *arena, const char *directory, mcpw_error **error)
{
    if (mw_file_kind_of(directory) == MW_FILE_FOLDER)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "the working folder does not exist: %s",
                 mw_path_native(arena, directory));
    mw_error_hint(error, "create it, or correct the entry's `cwd`");
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mw_process_start(mw_process *process, const mw_command *command, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const char *path = NULL;
    MW_TRY(check_directory(&arena, command->directory, error));
    MW_TRY(mw_command_find(&path, &arena, command, error));
    return mw_process_create(process, path, command, error);
}

mw_activity mw_process_activity(mw_process *process)
{
    mw_cpu_use use = mw_process_cpu_use(process);
    if (!use.is_known)
        return MW_ACTIVITY_UNKNOWN;
    bool ran = use.ticks != process->cpu_ticks;
    process->cpu_ticks = use.ticks;
    return use.wants_cpu || ran ? MW_ACTIVITY_BUSY : MW_ACTIVITY_IDLE;
}
