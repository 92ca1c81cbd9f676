/* Starts a program with posix_spawn(). Each function returns an errno value, as that does. */
#include "core/os/posix/spawn.h"

#include "core/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
#define HAS_CLOSEFROM
#endif

/* A descriptor of the host that lacks FD_CLOEXEC would reach the child, so each system closes. */
#if defined(POSIX_SPAWN_CLOEXEC_DEFAULT)

#define CLOSING_FLAG POSIX_SPAWN_CLOEXEC_DEFAULT

static int plan_closing(MW_UNUSED posix_spawn_file_actions_t *actions)
{
    return 0;
}

#elif defined(HAS_CLOSEFROM)

#define CLOSING_FLAG 0

static int plan_closing(posix_spawn_file_actions_t *actions)
{
    return posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
}

#else

#define CLOSING_FLAG 0

enum {
    /* Containers allow a billion descriptors, and trying them all would take minutes. */
    MOST_DESCRIPTORS_TRIED = 1 << 16,
};

static int plan_closing_one(posix_spawn_file_actions_t *actions, int fd)
{
    bool is_inherited = fd > STDERR_FILENO && fcntl(fd, F_GETFD) == 0;
    return is_inherited ? posix_spawn_file_actions_addclose(actions, fd) : 0;
}

static int plan_closing(posix_spawn_file_actions_t *actions)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings names = mw_folder_list(&arena, "/proc/self/fd");
    int code = arena.failed ? ENOMEM : 0;
    mw_each(name, &names) {
        uint64_t fd = 0;
        if (code == 0 && mw_parse_u64(mw_cstr(*name), &fd))
            code = plan_closing_one(actions, (int)fd);
    }
    if (names.count > 0)
        return code;

    /* There is no /proc, so each number is tried. */
    long allowed = sysconf(_SC_OPEN_MAX);
    long end = allowed > 0 ? MW_MIN(allowed, MOST_DESCRIPTORS_TRIED) : MOST_DESCRIPTORS_TRIED;
    for (int fd = 0; fd < end && code == 0; fd++)
        code = plan_closing_one(actions, fd);
    return code;
}

#endif

/* The change of folder needs glibc 2.29, musl 1.1.24 or macOS 10.15. */
static int plan_files(posix_spawn_file_actions_t *actions, const int stdio[3],
                      const char *directory)
{
    int code = posix_spawn_file_actions_addchdir_np(actions, directory);
    for (int fd = 0; fd < 3 && code == 0; fd++)
        code = posix_spawn_file_actions_adddup2(actions, stdio[fd], fd);
    return code == 0 ? plan_closing(actions) : code;
}

static int spawn_with(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                      const mw_command *command)
{
    posix_spawnattr_t attributes;
    int code = posix_spawnattr_init(&attributes);
    if (code != 0)
        return code;
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF | CLOSING_FLAG);
    code = posix_spawn(pid, path, actions, &attributes, (char *const *)command->argv,
                       (char *const *)command->environment);
    posix_spawnattr_destroy(&attributes);
    return code;
}

int mw_spawn(int *pid, const char *path, const mw_command *command, const int stdio[3])
{
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0)
        return code;
    code = plan_files(&actions, stdio, command->directory);
    if (code == 0)
        code = spawn_with(pid, path, &actions, command);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}
