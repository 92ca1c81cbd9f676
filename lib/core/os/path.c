/* Paths as text. */
#include "core/os/path.h"

bool mw_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

/* ".." stays: behind a symbolic link it does not undo the part before it. */
static void add_parts(mw_buf *out, const char *path)
{
    mw_str rest = mw_cstr(path);
    for (mw_str part; mw_split(&rest, '/', &part);) {
        if (part.len == 0 || mw_str_is(part, "."))
            continue;
        if (out->len > 0 && !mw_ends_with(mw_buf_str(out), "/"))
            mw_buf_putc(out, '/');
        mw_buf_add(out, part);
    }
}

const char *mw_path_resolve(mw_arena *arena, const char *base, const char *path)
{
    mw_auto(mw_buf) out = {0};
    const char *start = mw_path_is_absolute(path) || !base ? "" : base;
    if (mw_path_is_absolute(path) || mw_path_is_absolute(start))
        mw_buf_putc(&out, '/');
    add_parts(&out, start);
    add_parts(&out, path);
    if (out.len == 0)
        mw_buf_putc(&out, '.');
    return mw_buf_keep(arena, &out).ptr;
}

bool mw_path_starts_at_home(mw_str path)
{
    return mw_str_is(path, "~") || mw_starts_with(path, "~/");
}

const char *mw_path_expand(mw_arena *arena, const char *home, const char *base, const char *path)
{
    if (home && mw_path_starts_at_home(mw_cstr(path)))
        return mw_path_resolve(arena, home, path + 1 + strspn(path + 1, "/"));
    return mw_path_resolve(arena, base, path);
}

const char *mw_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *mw_path_parent(mw_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash || mw_equal(path, "/"))
        return NULL;
    return slash == path ? "/" : mw_str_dup(arena, mw_str_between(path, slash)).ptr;
}

const char *mw_path_below(const char *path, const char *folder)
{
    if (!folder)
        return NULL;
    size_t len = strlen(folder) - mw_ends_with(mw_cstr(folder), "/");
    return strncmp(path, folder, len) == 0 && path[len] == '/' ? path + len + 1 : NULL;
}

bool mw_path_within(const char *path, const char *folder)
{
    return folder && (mw_equal(path, folder) || mw_path_below(path, folder));
}

const char *mw_path_shorten(mw_arena *arena, const char *path, const char *directory,
                            const char *home)
{
    const char *in_directory = mw_equal(directory, "/") ? NULL : mw_path_below(path, directory);
    const char *in_home = mw_path_below(path, home);
    if (in_home && (!in_directory || strlen(in_home) <= strlen(in_directory)))
        return mw_format(arena, "~/%s", in_home);
    return mw_strdup(arena, in_directory ? in_directory : path);
}
