/* Paths as text. The forms of Windows follow Microsoft's "File path formats on Windows systems". */
#include "core/os/path.h"

#include <utf8proc.h>

#define SEPARATORS (MW_WINDOWS_PATHS ? "/\\" : "/")

static bool is_separator(char c)
{
    return c == '/' || (MW_WINDOWS_PATHS && c == '\\');
}

static bool has_drive(const char *path)
{
    return MW_WINDOWS_PATHS && mw_is_alpha(path[0]) && path[1] == ':';
}

/* A path in three pieces. Only Windows has volumes: a drive, or a server and its share. */
typedef struct pieces {
    char drive;    /* in upper case, or 0 */
    mw_str share;  /* "server/share", or empty */
    bool has_root; /* `rest` starts at the top of the volume */
    const char *rest;
} pieces;

/* Several separators count as one, so that a path means the same once it is resolved. */
static const char *past_separators(const char *at)
{
    return at + strspn(at, SEPARATORS);
}

static pieces on_share(const char *server)
{
    const char *share = past_separators(server + strcspn(server, SEPARATORS));
    const char *end = share + strcspn(share, SEPARATORS);
    return (pieces){.share = mw_str_between(server, end), .has_root = true, .rest = end};
}

static bool names_devices(const char *server)
{
    return mw_is_one_of(server[0], "?.") && is_separator(server[1]);
}

static pieces take_apart(const char *path)
{
    if (MW_WINDOWS_PATHS && strspn(path, SEPARATORS) == 2 && path[2]) {
        if (!names_devices(path + 2))
            return on_share(path + 2);
        /* \\?\C:\x is another spelling of C:\x, and \\?\UNC\server\share of \\server\share. */
        const char *inner = past_separators(path + 3);
        if (mw_starts_with_nocase(mw_cstr(inner), "UNC") && is_separator(inner[3]) &&
            !names_devices(past_separators(inner + 3)))
            return on_share(past_separators(inner + 3));
        if (!has_drive(inner))
            return on_share(path + 2);
        path = inner;
    }
    const char *rest = has_drive(path) ? path + 2 : path;
    char drive = (char)(has_drive(path) ? utf8proc_toupper(path[0]) : 0);
    return (pieces){drive, MW_STR(""), is_separator(*rest), rest};
}

bool mw_path_is_absolute(const char *path)
{
    return take_apart(path).has_root;
}

bool mw_path_is_bare(const char *path)
{
    return mw_path_name(path) == path && !mw_path_is_absolute(path);
}

bool mw_path_is_on_share(const char *path)
{
    return take_apart(path).share.len > 0;
}

/* ".." stays: behind a symbolic link it does not undo the part before it. */
static void add_parts(mw_buf *out, const char *rest)
{
    while (*rest) {
        mw_str part = {rest, strcspn(rest, SEPARATORS)};
        rest += part.len + (rest[part.len] != '\0');
        if (part.len == 0 || mw_str_is(part, "."))
            continue;
        if (out->len > 0 && !mw_ends_with(mw_buf_str(out), "/"))
            mw_buf_putc(out, '/');
        mw_buf_add(out, part);
    }
}

static void add_root(mw_buf *out, const pieces *path)
{
    if (path->drive)
        mw_buf_printf(out, "%c:", path->drive);
    if (path->share.len > 0)
        mw_buf_puts(out, "//");
    else if (path->drive || path->has_root)
        mw_buf_putc(out, '/');
    for (size_t i = 0; i < path->share.len; i++)
        if (!is_separator(path->share.ptr[i]))
            mw_buf_putc(out, path->share.ptr[i]);
        else if (!mw_ends_with(mw_buf_str(out), "/"))
            mw_buf_putc(out, '/');
}

/* C:x is below `base` if that is on C:. We know no working folder there otherwise, but the top. */
const char *mw_path_resolve(mw_arena *arena, const char *base, const char *path)
{
    pieces given = take_apart(path);
    pieces start = take_apart(base ? base : "");
    if (given.share.len > 0 || (given.drive && given.drive != start.drive))
        start = (pieces){given.drive, given.share, true, ""};
    else if (given.has_root)
        start = (pieces){start.drive, start.share, true, ""};
    mw_auto(mw_buf) out = {0};
    add_root(&out, &start);
    add_parts(&out, start.rest);
    add_parts(&out, given.rest);
    if (out.len == 0)
        mw_buf_putc(&out, '.');
    return mw_buf_keep(arena, &out).ptr;
}

const char *mw_path_native(mw_arena *arena, const char *path)
{
    if (!MW_WINDOWS_PATHS || !path)
        return path;
    char *copy = (char *)mw_strdup(arena, path);
    for (char *slash = copy; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return copy;
}

bool mw_path_starts_at_home(mw_str path)
{
    return mw_starts_with(path, "~") && (path.len == 1 || is_separator(path.ptr[1]));
}

const char *mw_path_expand(mw_arena *arena, const char *home, const char *base, const char *path)
{
    if (home && mw_path_starts_at_home(mw_cstr(path)))
        return mw_path_resolve(arena, home, path + 1 + strspn(path + 1, SEPARATORS));
    return mw_path_resolve(arena, base, path);
}

const char *mw_path_name(const char *path)
{
    const char *name = has_drive(path) ? path + 2 : path;
    for (const char *separator; (separator = strpbrk(name, SEPARATORS));)
        name = separator + 1;
    return name;
}

const char *mw_path_parent(mw_arena *arena, const char *path)
{
    pieces given = take_apart(path);
    const char *name = mw_path_name(path);
    if (name <= given.rest || (is_separator(given.rest[0]) && !given.rest[1]))
        return NULL;
    bool is_root = name - 1 == given.rest && given.share.len == 0;
    return mw_str_dup(arena, mw_str_between(path, is_root ? name : name - 1)).ptr;
}

/* Take a character off `text`, in the form in which Windows compares it. A stray byte is negative.
 */
static int32_t next_folded(mw_str *text)
{
    int32_t c = 0;
    utf8proc_ssize_t len =
        utf8proc_iterate((const uint8_t *)text->ptr, (utf8proc_ssize_t)text->len, &c);
    c = len > 0 ? utf8proc_toupper(c) : -(uint8_t)*text->ptr;
    *text = mw_str_skip(*text, (size_t)MW_MAX(len, 1));
    return c == '\\' ? '/' : c;
}

/* What follows `start` in `path`, or NULL if it starts otherwise. */
static const char *after(const char *path, mw_str start)
{
    if (!MW_WINDOWS_PATHS)
        return strncmp(path, start.ptr, start.len) == 0 ? path + start.len : NULL;
    mw_str rest = mw_cstr(path);
    while (start.len > 0)
        if (rest.len == 0 || next_folded(&rest) != next_folded(&start))
            return NULL;
    return rest.ptr;
}

bool mw_path_equal(const char *a, const char *b)
{
    return a && b ? mw_equal(after(a, mw_cstr(b)), "") : a == b;
}

const char *mw_path_below(const char *path, const char *folder)
{
    if (!folder)
        return NULL;
    mw_str start = mw_cstr(folder);
    start.len -= start.len > 0 && is_separator(folder[start.len - 1]);
    const char *rest = after(path, start);
    return rest && is_separator(*rest) ? rest + 1 : NULL;
}

bool mw_path_within(const char *path, const char *folder)
{
    return folder && (mw_path_equal(path, folder) || mw_path_below(path, folder));
}

const char *mw_path_shorten(mw_arena *arena, const char *path, const char *directory,
                            const char *home)
{
    bool at_root = directory && mw_equal(take_apart(directory).rest, "/");
    const char *in_directory = at_root ? NULL : mw_path_below(path, directory);
    const char *in_home = mw_path_below(path, home);
    if (in_home && (!in_directory || strlen(in_home) <= strlen(in_directory)))
        return mw_format(arena, "~/%s", in_home);
    return mw_strdup(arena, in_directory ? in_directory : path);
}

bool mw_name_is_reserved(mw_str name)
{
    for (size_t i = 0; i < name.len; i++)
        if ((uint8_t)name.ptr[i] < ' ' || mw_is_one_of(name.ptr[i], "<>:\"/\\|?*"))
            return true;
    if (mw_ends_with(name, ".") || mw_ends_with(name, " "))
        return true;
    /* A device keeps its meaning before an extension, as in "nul.txt". */
    mw_str stem = mw_trim(mw_until(name, "."));
    if (mw_starts_with_nocase(stem, "COM") || mw_starts_with_nocase(stem, "LPT"))
        return stem.len > 3 && mw_is_listed(mw_str_skip(stem, 3), "0 1 2 3 4 5 6 7 8 9 ¹ ² ³");
    return stem.len > 0 && mw_is_listed_nocase(stem, "CON PRN AUX NUL CONIN$ CONOUT$");
}
