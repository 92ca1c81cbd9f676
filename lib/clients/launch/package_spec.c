/* Reads a package's name, and the release that is asked for, from a word of a command line. */
#include "clients/launch/package.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    LARGEST_MANIFEST = 1 << 20,
    LONGEST_NAME = 214,
};

static bool is_archive(const char *name)
{
    return mw_strv_matches(MW_WORDS("*.tgz", "*.tar", "*.tar.gz"), name);
}

/* Returns the length of the `name` or `@scope/name` at the start, or 0. */
static size_t npm_name_length(mw_str spec)
{
    size_t start = 0;
    if (mw_starts_with(spec, "@")) {
        start = 1 + mw_span(mw_str_skip(spec, 1), mw_is_alnum, "-_.").len;
        if (start == 1 || !mw_starts_with(mw_str_skip(spec, start++), "/"))
            return 0;
    }
    mw_str name = mw_str_skip(spec, start);
    size_t len = mw_starts_with(name, ".") ? 0 : mw_span(name, mw_is_alnum, "-_.").len;
    return len > 0 && start + len <= LONGEST_NAME ? start + len : 0;
}

static bool is_exact_semver(const char *request)
{
    mw_str rest = mw_cstr(request + strspn(request, "=v "));
    for (int part = 0; part < 3; part++) {
        size_t digits = strspn(rest.ptr, "0123456789");
        if (digits == 0 || (part < 2 && rest.ptr[digits] != '.'))
            return false;
        rest = mw_str_skip(rest, digits + (part < 2));
    }
    return mw_span(rest, mw_is_alnum, "-+.").len == rest.len;
}

bool mw_npm_spec_read(mw_arena *arena, mw_package *package, const char *spec)
{
    const char *whole = spec, *alias = strstr(spec, "@npm:");
    if (alias || mw_starts_with(mw_cstr(spec), "npm:"))
        spec = strchr(alias ? alias : spec, ':') + 1;
    size_t len = npm_name_length(mw_cstr(spec));
    if (len == 0 || (spec[len] && spec[len] != '@'))
        return false;
    package->name = mw_str_dup(arena, (mw_str){spec, len}).ptr;
    package->stem = mw_str_dup(arena, mw_str_between(whole, spec + len)).ptr;
    package->request = spec + len + (spec[len] == '@');
    package->pinned = is_exact_semver(package->request);
    return !is_archive(spec) && !strpbrk(package->request, ":/\\") && *package->request != '.';
}

bool mw_python_spec_read(mw_arena *arena, mw_package *package, const char *spec)
{
    mw_str rest = mw_trim(mw_cstr(spec));
    size_t len = mw_span(rest, mw_is_alnum, "-_.").len;
    if (len == 0 || len > LONGEST_NAME || !mw_is_alnum(*rest.ptr))
        return false;
    package->name = mw_str_dup(arena, (mw_str){rest.ptr, len}).ptr;
    rest = mw_trim(mw_str_skip(rest, len));
    const char *extras_end = mw_starts_with(rest, "[") ? mw_find(rest, MW_STR("]")) : NULL;
    if (extras_end)
        rest = mw_str_between(extras_end + 1, rest.ptr + rest.len);
    package->stem = mw_str_dup(arena, mw_trim(mw_str_between(spec, rest.ptr))).ptr;
    mw_str request = mw_trim(mw_until(rest, ";"));
    if (mw_starts_with(request, "(") && mw_ends_with(request, ")"))
        request = mw_trim((mw_str){request.ptr + 1, request.len - 2});
    if (mw_str_is(request, "@latest"))
        package->request = "";
    else if (mw_starts_with(request, "@"))
        package->request = mw_format(arena, "==%.*s", MW_STR_ARG(mw_trim(mw_str_skip(request, 1))));
    else
        package->request = mw_str_dup(arena, request).ptr;
    package->pinned =
        mw_starts_with(mw_cstr(package->request), "==") && !strpbrk(package->request, "*,");
    return (!*package->request || mw_is_one_of(*package->request, "=<>!~")) &&
           !strpbrk(package->request, ":/\\") && !is_archive(package->name) &&
           !mw_strv_matches(MW_WORDS("*.py", "*.whl", "*.zip", "python", "python3", "python3.*"),
                            package->name);
}

static const mw_node *read_manifest(mw_arena *arena, const char *folder)
{
    const char *path = mw_path_resolve(arena, folder, "package.json");
    const mw_node *manifest = NULL;
    if (mw_file_kind_of(path) != MW_FILE_REGULAR)
        return NULL;
    mcpw_status status = mw_json_load(&manifest, arena, path, LARGEST_MANIFEST, NULL);
    arena->failed |= status == MCPW_ERR_MEMORY;
    return status == MCPW_OK ? manifest : NULL;
}

/* Links are followed, so a script in .bin leads to its package. A linked checkout has none. */
bool mw_installed_read(mw_arena *arena, mw_package *package, const char *script)
{
    const char *directory = package->invocation.directory;
    if (!strstr(script, "node_modules"))
        return false;
    mw_auto(mw_buf) slashed = {0};
    for (; *script; script++)
        mw_buf_putc(&slashed, (char)(*script == '\\' ? '/' : *script));
    const char *path = mw_buf_keep(arena, &slashed).ptr;
    path = directory ? mw_path_resolve(arena, directory, path) : path;
    if (mw_path_is_on_share(path))
        return false;
    path = directory ? mw_path_real(arena, path) : path;
    const char *name = NULL;
    for (const char *at = path; (at = strstr(at, "node_modules/")); at++)
        name = at + strlen("node_modules/");
    size_t len = npm_name_length(mw_cstr(name));
    if (!name || len == 0 || (name[len] && name[len] != '/'))
        return false;
    const char *folder = mw_str_dup(arena, mw_str_between(path, name + len)).ptr;
    const mw_node *manifest = read_manifest(arena, folder);
    if (mw_is_true(mw_get(manifest, "private")))
        return false;
    mw_str own_name = mw_string_bytes(mw_get(manifest, "name"));
    bool is_named = own_name.len > 0 && npm_name_length(own_name) == own_name.len;
    const char *version = mw_string(mw_get(manifest, "version"));
    package->ecosystem = MW_ECOSYSTEM_NPM;
    package->name = mw_str_dup(arena, is_named ? own_name : (mw_str){name, len}).ptr;
    package->stem = package->name;
    package->request = version && is_exact_semver(version) ? version : "";
    package->pinned = true;
    package->folder = folder;
    return true;
}
