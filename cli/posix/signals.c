/* The signals that would end the process. */
#include "../system.h"

#include <signal.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static mcpw_context *volatile signalled_context;
static mcpw_proxy *volatile signalled_proxy;
static volatile sig_atomic_t caught_signal;

static void on_signal(int number)
{
    caught_signal = number;
    if (signalled_proxy)
        mcpw_proxy_signal(signalled_proxy, number);
    else
        mcpw_context_cancel(signalled_context);
}

static void replace_handlers(void (*from)(int), void (*to)(int))
{
    for (size_t i = 0; i < sizeof ending_signals / sizeof *ending_signals; i++) {
        struct sigaction action;
        /* A signal that the parent chose to ignore, as nohup does, stays ignored. */
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == from)
            sigaction(ending_signals[i], &(struct sigaction){.sa_handler = to}, NULL);
    }
}

void cancel_on_signals(mcpw_context *ctx)
{
    signalled_context = ctx;
    replace_handlers(SIG_DFL, on_signal);
}

void pass_signals_to(mcpw_proxy *proxy)
{
    signalled_proxy = proxy;
}

void obey_signals(void)
{
    if (signalled_context)
        replace_handlers(on_signal, SIG_DFL);
    if (caught_signal)
        raise(caught_signal);
}

void survive_closed_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}
