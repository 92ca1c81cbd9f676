/* Reading the files of a document as JSON or YAML, and only from its own folder. */
#include "core/base/encoding.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/yaml.h"
#include "core/findings/findings.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/openapi/document_internal.h"

enum {
    MOST_FILES = 10000,
    /* One pass then finds paths, their operations, and the members of those. */
    SKIMMED_DEPTH = 4,
};

mw_openapi_file *mw_openapi_file_new(mw_openapi *document, const char *path)
{
    mw_arena *arena = &document->arena;
    mw_openapi_file *file = mw_new(arena, mw_openapi_file);
    if (!file)
        return NULL;
    file->path = path;
    mw_push(arena, &document->files, file);
    mw_map_put(arena, &document->files_by_path, mw_cstr(path), file);
    return arena->failed ? NULL : file;
}

/* How many files have JSON that starts at or before `address`. */
static size_t files_before(const mw_openapi *document, const char *address)
{
    size_t low = 0;
    size_t high = document->files_by_address.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const mw_node *root = document->files_by_address.items[middle]->root.skimmed;
        if ((uintptr_t)root->raw.ptr <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void note_address(mw_openapi *document, mw_openapi_file *file)
{
    size_t count = document->files_by_address.count;
    size_t place = files_before(document, file->root.skimmed->raw.ptr);
    mw_push(&document->arena, &document->files_by_address, file);
    if (document->files_by_address.count == count)
        return;
    mw_openapi_file **at = document->files_by_address.items + place;
    memmove((void *)(at + 1), (const void *)at, (count - place) * sizeof(mw_openapi_file *));
    *at = file;
}

/* A node points into the bytes that it was read from, and those tell its file. */
mw_openapi_file *mw_openapi_file_of(const mw_openapi *document, const mw_node *node)
{
    size_t count = files_before(document, node->raw.ptr);
    return count > 0 ? document->files_by_address.items[count - 1] : document->files.items[0];
}

static mcpw_status skim(mw_doc *doc, mw_openapi *document, mw_openapi_file *file, mw_str json)
{
    /* Deeper parts are read later, so all of it is read now if that is to be refused. */
    mw_json_options options = {.skim = true,
                               .depth = mw_json_has_too_many_values(json) ? 0 : SKIMMED_DEPTH};
    mcpw_status status = mw_json_read(doc, &document->arena, json, options);
    file->root.skimmed = doc->root;
    if (status == MCPW_OK)
        note_address(document, file);
    return status;
}

static mcpw_status parse_yaml(mw_openapi *document, mw_openapi_file *file, mw_str text,
                              const char *name, mcpw_error **error)
{
    mcpw_status status = mw_yaml_to_json(&file->converted, text, name, error);
    document->arena.failed |= status == MCPW_ERR_MEMORY;
    MW_TRY(status);
    document->bytes_read += file->converted.len - MW_MIN(text.len, file->converted.len);
    mw_doc doc;
    status = skim(&doc, document, file, mw_buf_str(&file->converted));
    MW_TRY(mw_arena_status(&document->arena, error));
    if (status != MCPW_OK)
        return mw_fail(error, status, "%s: %s", name, doc.error.message);
    mw_arena_cleanup(&file->bytes);
    file->bytes = (mw_arena){0};
    return MCPW_OK;
}

static mcpw_status parse_json(mw_openapi *document, mw_openapi_file *file, mw_str text,
                              const char *name, mcpw_error **error)
{
    mw_doc doc;
    mcpw_status status = skim(&doc, document, file, text);
    /* YAML can start with a brace too. If it is not that either, JSON was probably meant. */
    if (status == MCPW_OK ||
        (status == MCPW_ERR_SYNTAX && parse_yaml(document, file, text, name, NULL) == MCPW_OK))
        return MCPW_OK;
    mw_source source = {.path = name, .text = text};
    const mcpw_location *where =
        mw_locate_briefly(&document->arena, (mw_place){&source, doc.error.at});
    MW_TRY(mw_arena_status(&document->arena, error));
    mw_error_set(error, status, "%s:%u:%u: %s", name, MW_MAX(where->line, 1),
                 MW_MAX(where->column, 1), doc.error.message);
    if (doc.error.hint)
        mw_error_hint(error, "%s", doc.error.hint);
    return status;
}

mcpw_status mw_openapi_file_parse(mw_openapi *document, mw_openapi_file *file, mw_str text,
                                  const char *name, mcpw_error **error)
{
    document->bytes_read += text.len;
    MW_TRY(mw_refuse_wide(text, name, error));
    mw_str start = mw_trim(mw_skip_bom(text));
    if (start.len == 0)
        return mw_fail(error, MCPW_ERR_SYNTAX, "%s is empty", name);
    if (mw_starts_with(start, "<")) {
        mw_error_set(error, MCPW_ERR_SYNTAX, "%s is an HTML page or XML, not JSON or YAML", name);
        mw_error_hint(error, "save the raw document that the page shows or links to");
        return MCPW_ERR_SYNTAX;
    }
    if (mw_prefix_length(text, MW_WORDS("\x1f\x8b", "PK\x03\x04")) > 0) {
        mw_error_set(error, MCPW_ERR_SYNTAX, "%s is compressed", name);
        mw_error_hint(error, "unpack it first");
        return MCPW_ERR_SYNTAX;
    }
    return mw_is_one_of(start.ptr[0], "{[") ? parse_json(document, file, text, name, error)
                                            : parse_yaml(document, file, text, name, error);
}

mcpw_status mw_openapi_file_load(mw_openapi *document, mw_openapi_file *file, const char *name,
                                 mcpw_error **error)
{
    mw_str text;
    size_t room = MW_OPENAPI_MAX_BYTES - MW_MIN(document->bytes_read, MW_OPENAPI_MAX_BYTES);
    mcpw_status status = mw_file_read(&text, &file->bytes, file->path, room, error);
    document->arena.failed |= status == MCPW_ERR_MEMORY;
    MW_TRY(status);
    return mw_openapi_file_parse(document, file, text, name, error);
}

/* The real path of a file that the document may read; or NULL. */
static const char *permitted_path(mw_openapi *document, mw_arena *arena,
                                  const mw_openapi_file *from, const char *name, const char **why)
{
    *why = "is outside the document's folder";
    if (!document->folder || mw_path_is_absolute(name) || strpbrk(name, ":\\"))
        return NULL;
    /* A path that cannot be resolved comes back as it went in, which the "/./" gives away. */
    const char *asked = mw_format(arena, "%s/./%s", mw_path_parent(arena, from->path), name);
    const char *real = mw_path_real(arena, asked);
    if (mw_equal(real, asked)) {
        *why = "names a file that does not exist";
        return NULL;
    }
    const char *below = mw_path_below(real, document->folder);
    if (!below)
        return NULL;
    /* A document that was saved in the home folder has the user's credentials beside it. */
    *why = "names a hidden file";
    if (!mw_equal(real, from->path) && (*below == '.' || strstr(below, "/.")))
        return NULL;
    *why = "names something other than a file";
    return mw_file_kind_of(real) == MW_FILE_REGULAR ? real : NULL;
}

mw_openapi_file *mw_openapi_file_near(mw_openapi *document, const mw_openapi_file *from,
                                      mw_str name, const char **why)
{
    mw_arena *arena = &document->arena;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const char *path =
        permitted_path(document, &scratch, from, mw_str_dup(&scratch, name).ptr, why);
    if (!path)
        return NULL;
    mw_openapi_file *file = mw_map_get(&document->files_by_path, mw_cstr(path));
    if (!file && document->files.count < MOST_FILES) {
        mw_auto(mcpw_error) *error = NULL;
        file = mw_openapi_file_new(document, mw_strdup(arena, path));
        if (file && mw_openapi_file_load(document, file, mw_openapi_shown(&scratch, name),
                                         &error) != MCPW_OK)
            file->fault = mw_format(arena, "cannot be read: %s", error->message);
    }
    *why = file ? file->fault : "names one file more than a document may have";
    return *why ? NULL : file;
}
