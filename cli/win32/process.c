/* The arguments, the environment and the path of this process, which Windows holds as UTF-16. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PATH = 32768
};

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide_argv);

/* Some builds of MinGW expand wildcards, which would change the arguments meant for a server. */
int _dowildcard = 0; /* NOLINT(bugprone-reserved-identifier) */

char *to_utf8(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = size > 0 ? malloc((size_t)size) : NULL;
    if (utf8)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, size, NULL, NULL);
    return utf8;
}

wchar_t *to_wide(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = count > 0 ? calloc((size_t)count, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

/* The program starts here, since main() would get its arguments in a code page that loses text. */
int wmain(int argc, wchar_t **wide_argv)
{
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    int converted = 0;
    while (argv && converted < argc && (argv[converted] = to_utf8(wide_argv[converted])))
        converted++;
    if (!argv || converted < argc) {
        fputs("mcpw: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    watch_console_events();
    prepare_console();
    int status = main(argc, argv);
    fflush(NULL);
    restore_console();
    return status;
}

const char *variable_value(const char *name)
{
    wchar_t *wide_name = to_wide(name);
    const wchar_t *value = wide_name ? _wgetenv(wide_name) : NULL;
    free(wide_name);
    return value ? to_utf8(value) : NULL;
}

char *program_path(const char *argv0)
{
    static wchar_t wide[LONGEST_PATH];
    if (!strpbrk(argv0, "/\\") || GetModuleFileNameW(NULL, wide, LONGEST_PATH) == 0)
        return NULL;
    /* PowerShell takes either slash, and Git Bash only this one. */
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'\\'));)
        *slash = L'/';
    return to_utf8(wide);
}
