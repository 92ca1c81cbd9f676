/* Opening the user's browser. */
#include "../system.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

/* The browser may outlive us, so it gets neither our streams nor our Ctrl-C. */
static bool start(const char *program, const char *url)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (!program || posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool started = false;
    if (posix_spawnattr_init(&attributes) == 0) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        char *argv[] = {(char *)program, (char *)url, NULL};
        started = posix_spawnp(&(pid_t){0}, program, &actions, &attributes, argv, environ) == 0;
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

bool start_browser(const char *url)
{
    return start(getenv("BROWSER"), url) || start(OPENER, url);
}
