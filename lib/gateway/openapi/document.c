/* Opening a document, and telling it from files of other kinds. */
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/openapi/document_internal.h"

enum {
    LONGEST_VERSION = 32,
    LONGEST_TITLE = 60,
    LONGEST_WRITTEN_TITLE = 1024,
};

/* What people have at hand when they think that they have an OpenAPI document. */
static const struct {
    const char *pointer;
    const char *kind;
    const char *hint;
} other_kinds[] = {
    {"/operations", "an operation manifest", "give it with --manifest"},
    {"/mcpServers", "the config of an AI client", "give it with --config"},
    {"/info/_postman_id", "a Postman collection", "convert it to OpenAPI"},
    {"/item", "a Postman collection", "convert it to OpenAPI"},
    {"/collection/item", "a Postman collection", "convert it to OpenAPI"},
    {"/__export_format", "an export of Insomnia", "convert it to OpenAPI"},
    {"/log/entries", "a HAR recording", "convert it to OpenAPI"},
    {"/swaggerVersion", "Swagger 1", "convert it to OpenAPI"},
    {"/discoveryVersion", "a Google Discovery document", "convert it to OpenAPI"},
    {"/asyncapi", "an AsyncAPI document", "look for the OpenAPI document of the API"},
    {"/openrpc", "an OpenRPC document", "look for the OpenAPI document of the API"},
    {"/data/__schema", "a GraphQL schema", "look for the OpenAPI document of the API"},
};

static mcpw_status refuse_other_kind(mw_openapi *self, const char *name, mcpw_error **error)
{
    for (size_t i = 0; i < MW_COUNT(other_kinds); i++)
        if (mw_openapi_part(self, other_kinds[i].pointer)) {
            mw_error_set(error, MCPW_ERR_SYNTAX, "%s is %s, not an OpenAPI document", name,
                         other_kinds[i].kind);
            mw_error_hint(error, "%s", other_kinds[i].hint);
            return MCPW_ERR_SYNTAX;
        }
    MW_TRY(mw_arena_status(&self->arena, error));
    if (!mw_part_is(self->root, MW_OBJECT))
        return mw_fail(error, MCPW_ERR_SYNTAX, "%s is not an OpenAPI document: it holds only %s",
                       name, mw_kind_name(self->root->skimmed));
    return mw_fail(error, MCPW_ERR_SYNTAX,
                   "%s is not an OpenAPI document: it has no \"openapi\" or \"swagger\" version",
                   name);
}

static mcpw_status read_version(mw_openapi *self, const char *name, mcpw_error **error)
{
    mw_part *version = mw_part_get(self, self->root, "openapi");
    version = version ? version : mw_part_get(self, self->root, "swagger");
    if (!version)
        return refuse_other_kind(self, name, error);
    mw_str text = mw_part_text(self, version, LONGEST_VERSION);
    mw_str major = mw_until(text, ".");
    self->is_swagger = mw_str_is(major, "2");
    if (self->is_swagger || mw_str_is(major, "3"))
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                   "%s has the version \"%s\", and mcpw reads OpenAPI 3 and Swagger 2.0", name,
                   mw_openapi_shown(&self->arena, text));
}

static const mw_node *follow_schema(void *data, const mw_node *ref)
{
    return mw_part_tree(data, mw_reference_follow(data, ref, NULL));
}

static mcpw_status read_root(mw_openapi *self, mw_openapi_file *file, const char *name,
                             mcpw_error **error)
{
    self->root = &file->root;
    self->schemas = mw_schemas_new(&self->arena, follow_schema, self);
    (void)mw_part_open(self, self->root);
    MW_TRY(mw_arena_status(&self->arena, error));
    MW_TRY(read_version(self, name, error));
    MW_TRY(mw_openapi_outline(self, name, error));
    return mw_arena_status(&self->arena, error);
}

mcpw_status mw_openapi_load(mw_openapi **out, const mcpw_context *ctx, const char *path,
                            mcpw_error **error)
{
    *out = NULL;
    if (mw_starts_with_nocase(mw_cstr(path), "http://") ||
        mw_starts_with_nocase(mw_cstr(path), "https://")) {
        mw_error_set(error, MCPW_ERR_ARGUMENT, "an OpenAPI document must be a file, not a URL");
        mw_error_hint(error, "download it, and name the file");
        return MCPW_ERR_ARGUMENT;
    }
    mw_auto(mw_openapi) *self = calloc(1, sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    mw_arena *arena = &self->arena;
    const char *real = mw_path_real(arena, mw_path_resolve(arena, ctx->directory, path));
    /* A pipe has no folder of its own. */
    if (mw_file_kind_of(real) == MW_FILE_REGULAR)
        self->folder = mw_path_parent(arena, real);
    mw_openapi_file *file = mw_openapi_file_new(self, real);
    if (!file)
        return mw_fail_memory(error);
    MW_TRY(mw_openapi_file_load(self, file, path, error));
    MW_TRY(read_root(self, file, path, error));
    *out = mw_take(&self);
    return MCPW_OK;
}

mcpw_status mw_openapi_read(mw_openapi **out, mw_str text, const char *name, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mw_openapi) *self = calloc(1, sizeof *self);
    mw_openapi_file *file = self ? mw_openapi_file_new(self, "") : NULL;
    if (!file)
        return mw_fail_memory(error);
    MW_TRY(mw_openapi_file_parse(self, file, text, name, error));
    MW_TRY(read_root(self, file, name, error));
    *out = mw_take(&self);
    return MCPW_OK;
}

void mw_openapi_free(mw_openapi *document)
{
    if (!document)
        return;
    mw_each(file, &document->files) {
        mw_arena_cleanup(&(*file)->bytes);
        mw_buf_cleanup(&(*file)->converted);
    }
    mw_arena_cleanup(&document->arena);
    free(document);
}

const char *mw_openapi_title(mw_openapi *document)
{
    mw_part *title = mw_part_get(document, mw_part_get(document, document->root, "info"), "title");
    mw_str text = mw_part_text(document, title, LONGEST_WRITTEN_TITLE);
    return mw_openapi_line(&document->arena, text, LONGEST_TITLE).ptr;
}

const mw_outlines *mw_openapi_outlines(const mw_openapi *document)
{
    return &document->outlines;
}
