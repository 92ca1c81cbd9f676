/* Paths as text, with / between their parts. Nothing here touches the disk. */
#pragma once

#include "core/base/arena.h"

bool mw_path_is_absolute(const char *path);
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
