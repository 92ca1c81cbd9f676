/* Reading a manifest's file, or one operation alone. */
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/rest/reader_internal.h"
#include "gateway/rest/value.h"

static void check_base_url(mw_manifest_reader *self, const mw_node *url)
{
    mw_str text = mw_string_bytes(url);
    if (text.len == 0)
        return;
    mw_check_template(self, url);
    if (!mw_starts_with(text, "${") && !mw_starts_with(text, "http://") &&
        !mw_starts_with(text, "https://"))
        mw_mistake(self, url->raw, NULL, "\"baseUrl\" must start with https:// or http://");
    else if (strpbrk(text.ptr, "?# "))
        mw_mistake(self, url->raw, "use \"query\" for fixed values",
                   "\"baseUrl\" must have no ?, # or space");
}

static void read_root(mw_manifest_reader *self, mw_manifest *manifest)
{
    const mw_node *root = self->root;
    /* The rest of a newer file may be right, so nothing is said of it. */
    if (mw_setting_or(root, "version", 1) > 1) {
        mw_mistake(self, mw_get(root, "version")->raw, "upgrade mcpw",
                   "this manifest has version %s, and this mcpw reads version 1",
                   mw_get(root, "version")->text.ptr);
        return;
    }
    if (mw_get(root, "openapi") || mw_get(root, "swagger")) {
        mw_mistake(self, root->raw, "name it with --openapi, not with --manifest",
                   "this is an OpenAPI document, not a manifest");
        return;
    }
    if (!mw_check_part(self, root, MW_PART_ROOT))
        return;
    check_base_url(self, mw_get(root, "baseUrl"));
    mw_check_constants(self, root);
    const mw_node *operations = mw_get(root, "operations");
    mw_map names = {0};
    mw_each_child(node, mw_is(operations, MW_ARRAY) ? operations : NULL) {
        if (!mw_check_part(self, node, MW_PART_OPERATION))
            continue;
        mw_operation operation = mw_operation_read(self, node);
        mw_push(self->arena, &manifest->operations, operation);
        if (operation.name && mw_map_get(&names, mw_cstr(operation.name)))
            mw_mistake(self, mw_get(node, "name")->raw, NULL,
                       "an earlier operation is also named \"%s\"", operation.name);
        mw_map_put(self->arena, &names, mw_cstr(operation.name), node);
    }
}

static int compare_places(const void *a, const void *b)
{
    const mcpw_finding *first = *(const mcpw_finding *const *)a;
    const mcpw_finding *second = *(const mcpw_finding *const *)b;
    const mcpw_location *x = first->location;
    const mcpw_location *y = second->location;
    if (x->line != y->line)
        return x->line < y->line ? -1 : 1;
    if (x->column != y->column)
        return x->column < y->column ? -1 : 1;
    return strcmp(first->message, second->message);
}

mcpw_status mw_manifest_read(mw_manifest_reader *self, mw_manifest *manifest, mcpw_error **error)
{
    mw_arena *arena = self->arena;
    mw_doc doc;
    mcpw_status status = mw_json_read(&doc, arena, self->source.text, MW_JSON_FILE);
    if (status == MCPW_ERR_MEMORY)
        return mw_fail_memory(error);
    *manifest = (mw_manifest){.root = doc.root};
    self->root = doc.root;
    if (status != MCPW_OK) {
        mw_issue issue = {.rule = doc.error.rule,
                          .severity = MCPW_SEVERITY_ERROR,
                          .place = {&self->source, doc.error.at},
                          .hint = doc.error.hint};
        mw_report(arena, &self->findings, &issue, "%s", doc.error.message);
        return mw_arena_status(arena, error);
    }
    mw_each(twice, &doc.duplicates)
        mw_mistake(self, twice->later, "remove one of them", "\"%.*s\" is written twice",
                   MW_STR_ARG(twice->key));
    read_root(self, manifest);
    MW_TRY(mw_arena_status(arena, error));
    mw_sort(&self->findings, compare_places);
    return MCPW_OK;
}

static mcpw_status read_file(mw_manifest_reader *self, mw_manifest *manifest,
                             const mcpw_context *ctx, const char *path, mcpw_error **error)
{
    mw_arena *arena = self->arena;
    self->source.path = mw_path_resolve(arena, ctx->directory, path);
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(mw_file_read(&self->source.text, arena, self->source.path, ctx->max_file_bytes, error));
    return mw_manifest_read(self, manifest, error);
}

mcpw_status mw_manifest_findings(mw_findings *out, mw_arena *arena, const mcpw_context *ctx,
                                 const char *path, mcpw_error **error)
{
    mw_manifest_reader self = {.arena = arena};
    mw_manifest manifest;
    MW_TRY(read_file(&self, &manifest, ctx, path, error));
    mw_each(finding, &self.findings)
        mw_push(arena, out, *finding);
    return mw_arena_status(arena, error);
}

mcpw_status mw_manifest_load(mw_manifest *out, mw_arena *arena, const mcpw_context *ctx,
                             const char *path, mcpw_error **error)
{
    mw_manifest_reader self = {.arena = arena};
    MW_TRY(read_file(&self, out, ctx, path, error));
    mw_each(each, &self.findings) {
        const mcpw_finding *finding = *each;
        if (finding->severity != MCPW_SEVERITY_ERROR)
            continue;
        mw_error_set(error, MCPW_ERR_SYNTAX, "%s:%u:%u: %s", path,
                     MW_MAX(finding->location->line, 1), MW_MAX(finding->location->column, 1),
                     finding->message);
        if (finding->hint)
            mw_error_hint(error, "%s", finding->hint);
        return MCPW_ERR_SYNTAX;
    }
    return MCPW_OK;
}

mcpw_status mw_operation_load(mw_operation *out, mw_arena *arena, mw_str json, mcpw_error **error)
{
    mw_manifest_reader self = {.arena = arena,
                               .source = {.path = "", .text = mw_str_dup(arena, json)},
                               .is_literal = true};
    mw_doc doc;
    mcpw_status status = mw_json_read(&doc, arena, self.source.text, (mw_json_options){0});
    MW_TRY(mw_arena_status(arena, error));
    if (status != MCPW_OK)
        return mw_fail(error, status, "%s", doc.error.message);
    if (mw_check_part(&self, doc.root, MW_PART_OPERATION))
        *out = mw_operation_read(&self, doc.root);
    MW_TRY(mw_arena_status(arena, error));
    mw_each(finding, &self.findings)
        if ((*finding)->severity == MCPW_SEVERITY_ERROR)
            return mw_fail(error, MCPW_ERR_SYNTAX, "%s", (*finding)->message);
    return MCPW_OK;
}
