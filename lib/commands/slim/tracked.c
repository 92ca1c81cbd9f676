/* Reads git's index to tell whether a file is tracked. Git itself may run a repository's code. */
#include "commands/slim/slim.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    SHA1_BYTES = 20,
    SHA256_BYTES = 32,
    HEADER_BYTES = 12,
    STAT_BYTES = 40,
    NAME_MASK = 0xfff,
    EXTENDED_FLAG = 0x4000,
    PREFIXED_VERSION = 4,
    LARGEST_INDEX = 1 << 30,
};

typedef enum verdict {
    ABSENT,
    PRESENT,
    UNREADABLE,
} verdict;

static size_t big_endian(const char *at, size_t bytes)
{
    size_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | (unsigned char)at[i];
    return value;
}

/* From version 4, a name starts by saying how much of the previous name to drop. */
static size_t take_dropped(mw_str *rest)
{
    size_t value = 0;
    for (int i = 0; i < 4 && rest->len > 0; i++) {
        unsigned char byte = (unsigned char)*rest->ptr;
        *rest = mw_str_skip(*rest, 1);
        value = value << 7 | (byte & 0x7f);
        if (byte < 0x80)
            return value;
        value++;
    }
    return SIZE_MAX;
}

static bool take_entry(mw_str *rest, mw_buf *name, size_t version, size_t hash_bytes)
{
    const char *start = rest->ptr;
    size_t fixed = STAT_BYTES + hash_bytes + 2;
    if (rest->len < fixed)
        return false;
    size_t flags = big_endian(start + fixed - 2, 2);
    *rest = mw_str_skip(*rest, fixed + (flags & EXTENDED_FLAG ? 2 : 0));
    size_t dropped = version == PREFIXED_VERSION ? take_dropped(rest) : name->len;
    const char *end = memchr(rest->ptr, '\0', rest->len);
    if (!end || dropped > name->len)
        return false;
    mw_buf_resize(name, name->len - dropped);
    mw_buf_add(name, mw_str_between(rest->ptr, end));
    size_t padding = version == PREFIXED_VERSION ? 1 : 8 - (size_t)(end - start) % 8;
    *rest = mw_str_skip(*rest, (size_t)(end - rest->ptr) + padding);
    return MW_MIN(name->len, NAME_MASK) == (flags & NAME_MASK);
}

static verdict search(mw_str index, const char *path, size_t hash_bytes)
{
    size_t version = index.len < HEADER_BYTES ? 0 : big_endian(index.ptr + 4, 4);
    if (!mw_starts_with(index, "DIRC") || version < 2 || version > PREFIXED_VERSION)
        return UNREADABLE;
    mw_auto(mw_buf) name = {0};
    mw_str rest = mw_str_skip(index, HEADER_BYTES);
    for (size_t left = big_endian(index.ptr + 8, 4); left > 0; left--) {
        if (!take_entry(&rest, &name, version, hash_bytes))
            return UNREADABLE;
        if (mw_str_equal_nocase(mw_buf_str(&name), mw_cstr(path)))
            return PRESENT;
    }
    return ABSENT;
}

/* The index does not say whether its hashes are SHA-1 or SHA-256. */
static bool index_has(const char *file, const char *path)
{
    mw_auto(mw_arena) scratch = {0};
    mw_str index;
    if (mw_file_kind_of(file) != MW_FILE_REGULAR ||
        mw_file_read(&index, &scratch, file, LARGEST_INDEX, NULL) != MCPW_OK)
        return true;
    verdict short_hashes = search(index, path, SHA1_BYTES);
    verdict long_hashes = search(index, path, SHA256_BYTES);
    return short_hashes == PRESENT || long_hashes == PRESENT ||
           (short_hashes == UNREADABLE && long_hashes == UNREADABLE);
}

/* In a worktree or a submodule, .git is a file that names the folder. */
static const char *git_folder(mw_arena *arena, const char *root)
{
    const char *path = mw_path_resolve(arena, root, ".git");
    mw_str text;
    if (mw_file_kind_of(path) != MW_FILE_REGULAR ||
        mw_file_read(&text, arena, path, 1 << 16, NULL) != MCPW_OK)
        return path;
    return mw_path_resolve(arena, root,
                           mw_str_dup(arena, mw_trim(mw_str_skip(text, strlen("gitdir:")))).ptr);
}

static bool repository_has(mw_arena *arena, const char *folder, const char *path)
{
    mw_strings names = mw_folder_list(arena, folder);
    mw_each(name, &names)
        if ((mw_equal(*name, "index") || mw_starts_with(mw_cstr(*name), "sharedindex.")) &&
            index_has(mw_path_resolve(arena, folder, *name), path))
            return true;
    return false;
}

/* Tools such as yadm and vcsh keep dotfiles in a bare repository whose work tree is the home. */
static bool dotfiles_have(mw_arena *arena, const char *home, const char *path)
{
    const char *const *places = MW_WORDS(".", ".config", ".local/share", ".local/share/yadm",
                                         ".config/yadm", ".config/vcsh/repo.d");
    for (; *places; places++) {
        const char *place = mw_path_resolve(arena, home, *places);
        mw_strings names = mw_folder_list(arena, place);
        mw_each(name, &names) {
            const char *folder = mw_path_resolve(arena, place, *name);
            if (mw_file_kind_of(mw_path_resolve(arena, folder, "HEAD")) == MW_FILE_REGULAR &&
                repository_has(arena, folder, path))
                return true;
        }
    }
    return false;
}

static bool is_tracked(mw_arena *arena, const mcpw_context *ctx, const char *path)
{
    path = mw_path_real(arena, path);
    for (const char *root = mw_path_parent(arena, path); root && !arena->failed;
         root = mw_path_parent(arena, root))
        if (repository_has(arena, git_folder(arena, root), mw_path_below(path, root)))
            return true;
    const char *in_home = ctx->home ? mw_path_below(path, mw_path_real(arena, ctx->home)) : NULL;
    return in_home && dotfiles_have(arena, ctx->home, in_home);
}

bool mw_git_tracks(mcpw_slim *slim, const char *path)
{
    static const bool answers[] = {false, true};
    const bool *answer = mw_map_get(&slim->tracked_files, mw_cstr(path));
    if (!answer) {
        mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
        answer = &answers[is_tracked(&scratch, slim->ctx, path)];
        mw_map_put(&slim->arena, &slim->tracked_files, mw_str_dup(&slim->arena, mw_cstr(path)),
                   answer);
    }
    return *answer;
}
