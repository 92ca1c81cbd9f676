/* Reads a registry's document about a package, and picks the release that a launcher would. */
#include "commands/audit/catalog_internal.h"

#include "core/doc/json.h"

enum {
    DEPTH = 3 /* This reaches the fields of a release or of a file. */
};

const char *mw_python_name(mw_arena *arena, mw_str name)
{
    mw_auto(mw_buf) plain = {0};
    for (size_t i = 0; i < name.len; i++)
        if (!mw_is_one_of(name.ptr[i], "-_."))
            mw_buf_putc(&plain, mw_to_lower(name.ptr[i]));
        else if (!mw_ends_with(mw_buf_str(&plain), "-"))
            mw_buf_putc(&plain, '-');
    return mw_buf_keep(arena, &plain).ptr;
}

static mw_release *add_release(mw_catalog *catalog, mw_arena *arena, const char *version,
                               const char *notice)
{
    mw_release *release = catalog->versioning->is_valid(version) ? mw_new(arena, mw_release) : NULL;
    if (!release)
        return NULL;
    *release = (mw_release){mw_strdup(arena, version), mw_strdup(arena, notice), MW_STR("")};
    mw_push(arena, &catalog->releases, release);
    mw_map_put(arena, &catalog->by_version, mw_cstr(release->version), release);
    return release;
}

/* Both ecosystems withdraw a release with a reason, or with `true`. */
static const char *notice_of(const mw_node *mark)
{
    if (mw_string_bytes(mark).len > 0)
        return mw_string(mark);
    return mw_is_true(mark) ? "" : NULL;
}

static void note_date(mw_catalog *catalog, const char *time)
{
    size_t len = sizeof catalog->last_release - 1;
    if (time && mw_glob_match("2??\?-?\?-??*", time) && strspn(time, "0123456789-") >= len &&
        strncmp(time, catalog->last_release, len) > 0)
        memcpy(catalog->last_release, time, len);
}

/* Among the releases that fit, prefers those not withdrawn, then final ones, then the newest. */
static const mw_release *best_match(const mw_catalog *catalog, const char *request)
{
    const mw_release *best = NULL;
    int best_rank = -1;
    mw_each(item, &catalog->releases) {
        const mw_release *release = *item;
        mw_match match = catalog->versioning->match(release->version, request);
        if (match != MW_MATCH_YES && match != MW_MATCH_IF_NO_OTHER)
            continue;
        if (release == catalog->latest && !release->notice)
            return release;
        int rank = 2 * !release->notice + (match == MW_MATCH_YES);
        if (!best || rank > best_rank ||
            (rank == best_rank &&
             catalog->versioning->compare(release->version, best->version) > 0)) {
            best = release;
            best_rank = rank;
        }
    }
    return best;
}

const mw_release *mw_catalog_pick(const mw_catalog *catalog, const char *request)
{
    if (!*request || mw_equal(request, "*"))
        return catalog->latest;
    const char *tagged = mw_map_get(&catalog->tags, mw_cstr(request));
    return tagged ? mw_map_get(&catalog->by_version, mw_cstr(tagged))
                  : best_match(catalog, request);
}

bool mw_packument_read(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *root = mw_json_tree(&scratch, text, DEPTH);
    const char *own_name = mw_string(mw_get(root, "name"));
    *catalog = (mw_catalog){.versioning = &mw_semver};
    if (own_name && !mw_str_equal_nocase(mw_cstr(own_name), mw_cstr(name)))
        return false;
    const mw_node *versions = mw_get(root, "versions");
    if (!mw_first(versions) && mw_is(mw_get_path(root, "time.unpublished"), MW_OBJECT)) {
        catalog->removal = "was unpublished";
        return true;
    }
    if (!mw_is(versions, MW_OBJECT))
        return false;
    mw_each_child(manifest, versions) {
        mw_release *release = add_release(catalog, arena, manifest->key.ptr,
                                          notice_of(mw_get(manifest, "deprecated")));
        if (release && mw_get(manifest, "bin"))
            release->bin = mw_str_dup(arena, mw_get(manifest, "bin")->raw);
    }
    mw_each_child(time, mw_get(root, "time"))
        if (mw_map_get(&catalog->by_version, time->key))
            note_date(catalog, mw_string(time));
    mw_each_child(tag, mw_get(root, "dist-tags"))
        if (mw_is(tag, MW_STRING))
            mw_map_put(arena, &catalog->tags, mw_str_dup(arena, tag->key),
                       mw_strdup(arena, mw_string(tag)));
    const mw_release *latest = mw_catalog_pick(catalog, "latest");
    catalog->latest = latest ? latest : best_match(catalog, "");
    if (latest && mw_glob_match("0.0.*-security*", latest->version))
        catalog->removal = "was taken down, and a security placeholder holds its name";
    if (!mw_first(versions))
        catalog->removal = "has no releases";
    return catalog->removal || catalog->releases.count > 0;
}

/* Reads NAME-VERSION-TAGS.whl or NAME-VERSION.tar.gz. An old name may hold dashes. */
static const char *version_of_file(mw_arena *scratch, mw_str file)
{
    static const char *const archives[] = {".tar.gz", ".zip", ".tar.bz2", ".tgz"};
    mw_str version = MW_STR("");
    if (mw_ends_with(file, ".whl") || mw_ends_with(file, ".egg")) {
        mw_split(&file, '-', &version);
        return mw_split(&file, '-', &version) ? mw_str_dup(scratch, version).ptr : "";
    }
    for (size_t i = 0; i < MW_COUNT(archives); i++)
        if (mw_ends_with(file, archives[i])) {
            const char *stem =
                mw_str_dup(scratch, (mw_str){file.ptr, file.len - strlen(archives[i])}).ptr;
            return strrchr(stem, '-') ? strrchr(stem, '-') + 1 : "";
        }
    return "";
}

/* Reads the project's status, which PEP 792 defines. */
static void read_status(mw_catalog *catalog, mw_arena *arena, const mw_node *root)
{
    const char *status = mw_string(mw_get_path(root, "project-status.status"));
    if (mw_equal(status, "quarantined"))
        catalog->removal = "is quarantined as unsafe";
    else if (mw_equal(status, "archived") || mw_equal(status, "deprecated"))
        catalog->retirement = mw_strdup(arena, status);
    else
        return;
    catalog->notice = mw_strdup(arena, mw_string(mw_get_path(root, "project-status.reason")));
}

bool mw_simple_index_read(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *root = mw_json_tree(&scratch, text, DEPTH);
    if (!root)
        root = mw_json_tree(&scratch, mw_simple_html_to_json(&scratch, name, text), DEPTH);
    const char *api = mw_string(mw_get_path(root, "meta.api-version"));
    const mw_node *files =
        api && !mw_starts_with(mw_cstr(api), "1.") ? NULL : mw_get(root, "files");
    mw_str own_name = mw_string_bytes(mw_get(root, "name"));
    *catalog = (mw_catalog){.versioning = &mw_pep440};
    mw_each_child(file, files) {
        const char *version = version_of_file(&scratch, mw_string_bytes(mw_get(file, "filename")));
        const char *notice = notice_of(mw_get(file, "yanked"));
        mw_release *release = mw_map_get(&catalog->by_version, mw_cstr(version));
        if (!release)
            add_release(catalog, arena, version, notice);
        else if (!notice)
            release->notice = NULL;
        note_date(catalog, mw_string(mw_get(file, "upload-time")));
    }
    catalog->latest = best_match(catalog, "");
    if (!mw_first(files))
        catalog->removal = "has no releases";
    read_status(catalog, arena, root);
    return mw_is(files, MW_ARRAY) && (catalog->removal || catalog->releases.count > 0) &&
           (own_name.len == 0 || mw_equal(mw_python_name(arena, own_name), name));
}
