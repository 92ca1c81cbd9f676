/* The inside of a context. */
#pragma once

#include "core/base/arena.h"

#include <mcpw/context.h>
#include <stdatomic.h>

enum {
    MW_DEFAULT_MESSAGE_BYTES = 128 << 20,
};

/* Ends a wait when the context is cancelled. `wake` must be safe in a signal handler. */
typedef struct mw_waker {
    void (*wake)(struct mw_waker *waker);
    struct mw_waker *_Atomic next;
} mw_waker;

struct mcpw_context {
    mw_arena arena;
    const char *const *environment;
    const char *directory;   /* absolute */
    const char *home;        /* NULL if the environment names none */
    const char *system_root; /* "" unless a test fakes the machine */
    mcpw_platform platform;  /* never MCPW_PLATFORM_NATIVE */
    bool platform_is_named;  /* The caller chose it. */
    bool is_elsewhere;       /* The platform is another's, but the environment is this machine's. */
    uint32_t max_list_pages;
    size_t max_file_bytes;
    size_t max_message_bytes;
    mcpw_context_log_fn on_log;
    void *log_data;
    mcpw_log_level log_level;
    atomic_bool cancelled;
    mw_waker *_Atomic wakers;
    atomic_bool is_waking; /* mcpw_context_cancel() is going through `wakers` */
};

MW_DEFINE_AUTO(mcpw_context, mcpw_context_free)

/* Whether two names are those of one variable. Windows ignores their case. */
bool mw_env_name_equal(mw_str a, mw_str b);
/* The value of `name` in an array of "NAME=value", or NULL. */
const char *mw_env_lookup(const char *const *environment, mw_str name);
/* The context's variable, or NULL if it is unset or empty. */
const char *mw_getenv(const mcpw_context *ctx, const char *name);

/* How often a wait without a loop looks for a cancellation. */
#define MW_CANCEL_LOOK_MS 50
/* MCPW_ERR_CANCELLED once mcpw_context_cancel() was called. */
mcpw_status mw_check_cancelled(const mcpw_context *ctx, mcpw_error **error);
/* Each loop calls both of these. One thread at a time may call them. */
void mw_context_add_waker(mcpw_context *ctx, mw_waker *waker);
void mw_context_remove_waker(mcpw_context *ctx, mw_waker *waker);

typedef enum mw_xdg {
    MW_XDG_CONFIG,
    MW_XDG_STATE,
    MW_XDG_CACHE,
    MW_XDG_DATA,
} mw_xdg;

/* Where our own file `name` belongs, such as ~/.local/state/mcpw/NAME. Fails without a home. */
mcpw_status mw_own_path(const char **out, mw_arena *arena, const mcpw_context *ctx, mw_xdg kind,
                        const char *name, mcpw_error **error);
