/* A scratch machine for one test. */
#include "support/scratch.h"

#include "core/os/file.h"
#include "core/os/path.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

void scratch_renew(scratch *box)
{
    mcpw_context_free(box->ctx);
    box->options.environment = mw_strv(&box->environment);
    assert_ok(mcpw_context_new(&box->ctx, &box->options, NULL));
}

void scratch_setenv(scratch *box, const char *name, const char *value)
{
    const char *prefix = mw_format(&box->arena, "%s=", name);
    mw_strings changed = {0};
    mw_each(pair, &box->environment)
        if (!mw_starts_with(mw_cstr(*pair), prefix))
            mw_push(&box->arena, &changed, *pair);
    mw_push(&box->arena, &changed, mw_format(&box->arena, "%s%s", prefix, value));
    box->environment = changed;
    scratch_renew(box);
}

int scratch_setup(void **state)
{
    scratch *box = calloc(1, sizeof *box);
    *state = box;
    char root[] = "/tmp/mcpw-test-XXXXXX";
    if (!box || !mkdtemp(root))
        return -1;
    box->root = mw_path_real(&box->arena, root);
    box->home = scratch_path(box, "/home");
    box->project = scratch_path(box, "/project");
    box->options = (mcpw_context_options){.size = sizeof box->options, .directory = box->project};
    assert_ok(mw_folder_make(box->home, NULL));
    assert_ok(mw_folder_make(scratch_path(box, ".git"), NULL));
    scratch_setenv(box, "HOME", box->home);
    scratch_setenv(box, "MCPW_SYSTEM_ROOT", box->root);
    scratch_setenv(box, "PATH", "/usr/bin:/bin");
    return 0;
}

static int remove_entry(const char *path, MW_UNUSED const struct stat *info, MW_UNUSED int type,
                        MW_UNUSED struct FTW *walk)
{
    return remove(path);
}

int scratch_teardown(void **state)
{
    scratch *box = *state;
    int result = nftw(box->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    mcpw_context_free(box->ctx);
    mw_arena_cleanup(&box->arena);
    free(box);
    return result;
}

const char *scratch_path(scratch *box, const char *path)
{
    if (mw_path_below(path, box->root))
        return path;
    if (path[0] == '~')
        return mw_format(&box->arena, "%s%s", box->home, path + 1);
    if (path[0] == '/')
        return mw_format(&box->arena, "%s%s", box->root, path);
    return mw_path_resolve(&box->arena, box->project, path);
}

const char *scratch_write(scratch *box, const char *path, const char *contents)
{
    const char *absolute = scratch_path(box, path);
    assert_ok(mw_file_write(absolute, mw_cstr(contents), MW_FILE_PRIVATE, NULL));
    return absolute;
}

const char *scratch_read(scratch *box, const char *path)
{
    mw_str contents;
    assert_ok(mw_file_read(&contents, &box->arena, scratch_path(box, path), SIZE_MAX / 2, NULL));
    return contents.ptr;
}

const char *scratch_outside_data(scratch *box, const char *name)
{
    const char *folder = getenv("MCPW_TEST_DATA");
    if (!folder || !*folder)
        skip();
    return mw_path_resolve(&box->arena, folder, name);
}

void assert_mentions(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    print_error("\"%s\" %s \"%s\"\n", text ? text : "(null)", wanted ? "lacks" : "contains", part);
    _fail(file, line);
}
