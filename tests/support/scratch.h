/* A scratch machine for one test: a home folder, a project and a context that sees only them. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "core/os/context.h"

typedef struct scratch {
    mw_arena arena;
    const char *root;    /* also MCPW_SYSTEM_ROOT */
    const char *home;    /* ROOT/home */
    const char *project; /* ROOT/project, a git root and the context's directory */
    mw_strings environment;
    mcpw_context_options options;
    mcpw_context *ctx;
} scratch;

int scratch_setup(void **state);
int scratch_teardown(void **state);
/* A test whose `*state` is a fresh scratch machine. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)
/* The same with Linux's rules on every system, for a test that names Linux's folders. */
int scratch_setup_as_linux(void **state);
#define scratch_linux_test(test) \
    cmocka_unit_test_setup_teardown(test, scratch_setup_as_linux, scratch_teardown)

/* The absolute form of "~/in/home", "/in/root" or "in/project". */
const char *scratch_path(scratch *box, const char *path);
/* Write a file and its folders, and return its absolute path. */
const char *scratch_write(scratch *box, const char *path, const char *contents);
const char *scratch_read(scratch *box, const char *path);
/* Where the library keeps its own file `name` on this system. */
const char *scratch_own_path(scratch *box, mw_xdg kind, const char *name);
/* Make a symbolic link, and return its absolute path. Skips the test where Windows makes none. */
const char *scratch_link(scratch *box, const char *path, const char *target);
/* Of these permission bits, Windows has only the owner's one for writing. */
void scratch_chmod(scratch *box, const char *path, int mode);
int scratch_mode(scratch *box, const char *path);
/* Make it look as if the file was last written and read so long ago. */
void scratch_set_age(scratch *box, const char *path, int64_t seconds);
/* Run a program in the project. It must succeed. */
void scratch_run(scratch *box, const char *const *argv);

/* Both replace `box->ctx`: the first with one more variable, the second after `options` changed. */
void scratch_setenv(scratch *box, const char *name, const char *value);
void scratch_renew(scratch *box);

/* A path below MCPW_TEST_DATA, which holds outside data. Skips the test where that is unset. */
const char *scratch_outside_data(scratch *box, const char *name);

#ifdef _WIN32
#define ON_WINDOWS true
#else
#define ON_WINDOWS false
#endif

#define skip_if(condition, reason)                  \
    do {                                            \
        if (condition) {                            \
            print_message("skipped: %s\n", reason); \
            skip();                                 \
        }                                           \
    } while (0)
#define skip_on_windows(reason) skip_if(ON_WINDOWS, reason)

#define assert_ok(call) assert_int_equal(call, MCPW_OK)
#define assert_contains(text, part) assert_mentions(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_mentions(text, part, false, __FILE__, __LINE__)
void assert_mentions(const char *text, const char *part, bool wanted, const char *file, int line);
