/*
 * Paths as text. Nothing here touches the disk.
 *
 * Our own paths have / between their parts on every system: C:/Users/x, //server/share/x. On
 * Windows each function also takes \ for /, and comparisons ignore case.
 */
#pragma once

#include "core/base/arena.h"

/* A test sets this to try the rules of Windows on another system. */
#ifndef MW_WINDOWS_PATHS
#ifdef _WIN32
#define MW_WINDOWS_PATHS true
#else
#define MW_WINDOWS_PATHS false
#endif
#endif

/* What stands between the folders of PATH. */
#define MW_PATH_LIST_SEPARATOR (MW_WINDOWS_PATHS ? ';' : ':')
/* How the name of a compiled program ends. */
#define MW_PROGRAM_SUFFIX (MW_WINDOWS_PATHS ? ".exe" : "")

/* On Windows /x counts, although mw_path_resolve() still gives it a drive. C:x does not. */
bool mw_path_is_absolute(const char *path);
/* Whether it is a name alone, with no folder or drive before it. */
bool mw_path_is_bare(const char *path);
/*
 * Whether it starts with \\server\share on Windows. Even a look at such a path signs the user in to
 * that server, so ask this before you look at a path that a project's file may have named.
 */
bool mw_path_is_on_share(const char *path);
/* Whether two paths are spelled alike. NULL equals only NULL. */
bool mw_path_equal(const char *a, const char *b);
/* As the system writes it, for a child, a config or a person. NULL for NULL. It may be `path`. */
const char *mw_path_native(mw_arena *arena, const char *path);
/* `path` if it is absolute, else below `base`; without "." parts or doubled slashes. */
const char *mw_path_resolve(mw_arena *arena, const char *base, const char *path);
/* The same, but "~" and a leading "~/" stand for `home`, unless that is NULL. */
const char *mw_path_expand(mw_arena *arena, const char *home, const char *base, const char *path);
/* Whether `path` is "~" or starts with "~/". */
bool mw_path_starts_at_home(mw_str path);
/* The last part, inside `path`. */
const char *mw_path_name(const char *path);
/* NULL for the root, and for a bare name. */
const char *mw_path_parent(mw_arena *arena, const char *path);
/* The rest of `path` below `folder`, inside `path`; NULL if it is elsewhere or `folder` is NULL. */
const char *mw_path_below(const char *path, const char *folder);
/* Whether `path` is `folder` or lies below it. */
bool mw_path_within(const char *path, const char *folder);
/* The shortest way to show `path`: relative to `directory`, from ~, or as it is. */
const char *mw_path_shorten(mw_arena *arena, const char *path, const char *directory,
                            const char *home);
/* Whether Windows takes `name` for a device or a stream, or would refuse or alter it. */
bool mw_name_is_reserved(mw_str name);
