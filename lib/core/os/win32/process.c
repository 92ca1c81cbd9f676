/*
 * Starts, watches and ends child processes on Windows.
 *
 * A child is created suspended, and joins a job object before it runs, so nothing that it starts
 * can be outside the job. Only we hold the job's handle, and Windows ends the job's processes when
 * that closes, however we end.
 */
#include "core/os/process_system.h"

#include "core/base/error.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/win32/child_pipes.h"
#include "core/os/win32/environment.h"
#include "core/os/win32/wide.h"
#include "core/shell/windows.h"

#include <inttypes.h>
#include <windows.h>

/* The exit status of a process that we have killed. */
#define KILLED ERROR_PROCESS_ABORTED
/* A status from here up is an exception or a failure of the loader. */
#define FIRST_CRASH_STATUS 0xC0000000

enum {
    LONGEST_DYING_MS = 300,
};

/* What CreateProcessW() takes. */
typedef struct launch {
    const wchar_t *program;
    wchar_t *line;
    wchar_t *environment;
    const wchar_t *directory;
} launch;

/* ComSpec and PATH could name another shell, which would read the line by other rules. */
static const char *system_shell(mw_arena *arena)
{
    wchar_t folder[MAX_PATH] = L"";
    (void)GetSystemDirectoryW(folder, MW_COUNT(folder));
    return mw_format(arena, "%s\\cmd.exe", mw_narrow(arena, folder));
}

static mcpw_status prepare(launch *out, mw_arena *arena, const char *path,
                           const mw_command *command, mcpw_error **error)
{
    mw_auto(mw_buf) line = {0};
    mw_strings environment = {0};
    const char *program = mw_path_native(arena, path);
    if (mw_windows_file_of(path) == MW_WINDOWS_BATCH) {
        MW_TRY(mw_windows_batch_line(&line, program, command->argv + 1, error));
        program = system_shell(arena);
        if (strchr(line.data, '%'))
            mw_push(arena, &environment, MW_PERCENT_VARIABLE "=%");
    } else {
        MW_TRY(mw_windows_program_line(&line, program, command->argv + 1, error));
    }
    for (const char *const *pair = command->environment; pair && *pair; pair++)
        mw_push(arena, &environment, *pair);
    *out = (launch){
        .program = mw_wide_path(arena, program),
        .line = (wchar_t *)mw_wide(arena, line.data),
        .environment = mw_environment_block(arena, mw_strv(&environment)),
        .directory = mw_wide_path(arena, command->directory),
    };
    return mw_arena_status(arena, error);
}

/*
 * The child inherits its three pipes and no other handle of the host. It gets a console of its own
 * without a window, so the user's Ctrl-C reaches only us. Returns an error code of Windows.
 */
static DWORD create_suspended(PROCESS_INFORMATION *child, mw_arena *arena, const launch *what,
                              mw_child_pipes *pipes)
{
    const DWORD flags = CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT |
                        EXTENDED_STARTUPINFO_PRESENT;
    SIZE_T size = 0;
    (void)InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = pipes->theirs[0],
                        .hStdOutput = pipes->theirs[1],
                        .hStdError = pipes->theirs[2]},
        .lpAttributeList = mw_alloc(arena, 1, size),
    };
    if (!startup.lpAttributeList)
        return ERROR_NOT_ENOUGH_MEMORY;
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        return GetLastError();
    bool is_created =
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  pipes->theirs, sizeof pipes->theirs, NULL, NULL) &&
        CreateProcessW(what->program, what->line, NULL, NULL, TRUE, flags, what->environment,
                       what->directory, &startup.StartupInfo, child);
    DWORD code = is_created ? ERROR_SUCCESS : GetLastError();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return code;
}

static bool set_limits(HANDLE job, DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* A crash must end a server, and not leave it behind a dialog that nobody expects. */
static DWORD run_in_job(HANDLE *job, const PROCESS_INFORMATION *child)
{
    *job = CreateJobObjectW(NULL, NULL);
    bool is_running = *job &&
                      set_limits(*job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                           JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION) &&
                      AssignProcessToJobObject(*job, child->hProcess) &&
                      ResumeThread(child->hThread) != (DWORD)-1;
    DWORD code = is_running ? ERROR_SUCCESS : GetLastError();
    CloseHandle(child->hThread);
    if (is_running)
        return code;
    TerminateProcess(child->hProcess, KILLED);
    CloseHandle(child->hProcess);
    if (*job)
        CloseHandle(mw_take(job));
    return code;
}

static mcpw_status fail_to_start(DWORD code, const char *path, mcpw_error **error)
{
    if (code != ERROR_BAD_EXE_FORMAT && code != ERROR_EXE_MACHINE_TYPE_MISMATCH)
        return mw_fail_errno(error, (int)code, "start", path);
    mw_error_set(error, MCPW_ERR_IO, "cannot start %s: it is not a program for this system", path);
    mw_error_hint(error, "install the build that is meant for Windows on this processor");
    return MCPW_ERR_IO;
}

mcpw_status mw_process_create(mw_process *process, const char *path, const mw_command *command,
                              mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_child_pipes) pipes = MW_NO_CHILD_PIPES;
    launch what;
    MW_TRY(prepare(&what, &arena, path, command, error));
    MW_TRY(mw_child_pipes_make(&pipes, error));

    PROCESS_INFORMATION child = {0};
    HANDLE job = NULL;
    DWORD code = create_suspended(&child, &arena, &what, &pipes);
    if (code == ERROR_SUCCESS)
        code = run_in_job(&job, &child);
    if (code != ERROR_SUCCESS)
        return fail_to_start(code, mw_path_native(&arena, path), error);
    *process = (mw_process){
        .pid = (int)child.dwProcessId,
        .input = pipes.ours[0],
        .output = pipes.ours[1],
        .log = pipes.ours[2],
        .exit = (mw_waitable)child.hProcess,
        .exit_status = -1,
        .job = job,
    };
    memset(pipes.ours, -1, sizeof pipes.ours);
    return MCPW_OK;
}

static HANDLE handle_of(const mw_process *process)
{
    return (HANDLE)process->exit;
}

bool mw_process_has_ended(mw_process *process)
{
    if (process->ended || WaitForSingleObject(handle_of(process), 0) == WAIT_TIMEOUT)
        return process->ended;
    DWORD status = 0;
    if (GetExitCodeProcess(handle_of(process), &status))
        process->exit_status = status;
    process->ended = true;
    return true;
}

void mw_process_wait(const mw_process *process, int ms)
{
    (void)WaitForSingleObject(handle_of(process), (DWORD)ms);
}

const char *mw_process_describe_end(mw_arena *arena, const mw_process *process)
{
    static const struct {
        DWORD status;
        const char *words;
    } known[] = {
        {KILLED, "was killed"},
        {STATUS_ACCESS_VIOLATION, "crashed with an access violation"},
        {STATUS_CONTROL_C_EXIT, "was ended by Ctrl-C"},
        {STATUS_DLL_NOT_FOUND, "could not start, because a DLL that it needs is missing"},
        {STATUS_STACK_OVERFLOW, "crashed with a stack overflow"},
    };
    int64_t status = process->exit_status;
    for (size_t i = 0; i < MW_COUNT(known); i++)
        if (known[i].status == status)
            return known[i].words;
    if (status >= FIRST_CRASH_STATUS)
        return mw_format(arena, "exited with status 0x%" PRIX64, (uint64_t)status);
    return status < 0 ? "exited" : mw_format(arena, "exited with status %" PRId64, status);
}

/* Ctrl-Break reaches only those who share our console, and makes cmd.exe ask a question. */
bool mw_process_ask_to_end(MW_UNUSED mw_process *process, MW_UNUSED mw_reach reach)
{
    return false;
}

bool mw_process_pass_signal(MW_UNUSED mw_process *process, MW_UNUSED int number)
{
    return false;
}

void mw_process_kill(mw_process *process)
{
    process->was_killed = process->job && TerminateJobObject(process->job, KILLED);
}

mcpw_status mw_process_kill_with_parent(mw_process *process, MW_UNUSED mcpw_error **error)
{
    process->dies_with_parent = true;
    return MCPW_OK;
}

static bool is_empty(HANDLE job)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION account;
    return !QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &account,
                                      sizeof account, NULL) ||
           account.ActiveProcesses == 0;
}

/* Killed processes take a moment to go, and until then nobody can remove their files or folders. */
static void await_dying(HANDLE job)
{
    int64_t deadline = mw_monotonic_ms() + LONGEST_DYING_MS;
    while (!is_empty(job) && mw_monotonic_ms() < deadline)
        mw_sleep_ms(1);
}

/* The limit is lifted first, since closing the job would end all that is left in it. */
void mw_process_release(mw_process *process)
{
    if (!process->job)
        return;
    if (process->was_killed)
        await_dying(process->job);
    (void)set_limits(process->job, 0);
    CloseHandle(mw_take(&process->job));
    CloseHandle(handle_of(process));
    process->exit = MW_NO_WAITABLE;
}
