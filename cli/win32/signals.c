/* Ctrl-C, Ctrl-Break and the closing of the console. Each arrives on a thread of its own. */
#include "internal.h"

#include <signal.h>

/* The main thread must not free an object while the thread of an event uses it. */
static SRWLOCK lock = SRWLOCK_INIT;
static mcpw_context *signalled_context;
static mcpw_proxy *signalled_proxy;
static bool was_signalled;

static BOOL WINAPI on_event(DWORD event)
{
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    AcquireSRWLockExclusive(&lock);
    bool is_handled = signalled_context != NULL;
    was_signalled = true;
    if (signalled_proxy)
        mcpw_proxy_signal(signalled_proxy, is_key ? SIGINT : SIGTERM);
    else if (signalled_context)
        mcpw_context_cancel(signalled_context);
    ReleaseSRWLockExclusive(&lock);

    if (!is_handled)
        restore_console();
    else if (!is_key)
        Sleep(INFINITE); /* Windows ends the process when this returns, or after five seconds. */
    return is_handled;
}

void watch_console_events(void)
{
    SetConsoleCtrlHandler(on_event, TRUE);
}

void cancel_on_signals(mcpw_context *ctx)
{
    AcquireSRWLockExclusive(&lock);
    signalled_context = ctx;
    ReleaseSRWLockExclusive(&lock);
}

void pass_signals_to(mcpw_proxy *proxy)
{
    AcquireSRWLockExclusive(&lock);
    signalled_proxy = proxy;
    ReleaseSRWLockExclusive(&lock);
}

void obey_signals(void)
{
    AcquireSRWLockExclusive(&lock);
    signalled_context = NULL;
    bool must_end = was_signalled;
    ReleaseSRWLockExclusive(&lock);
    if (must_end) {
        fflush(stdout);
        restore_console();
        ExitProcess(CONTROL_C_EXIT); /* This tells the shell that we were interrupted. */
    }
}

void survive_closed_pipes(void)
{
    /* Windows has no SIGPIPE. */
}
