/* Listing a document's operations, with no more of each than a search needs. */
#include "gateway/openapi/document_internal.h"

#include "core/doc/json.h"
#include "text/search/verbs.h"

enum {
    MOST_OPERATIONS = 100000,
    MOST_TAGS = 16,
    LONGEST_TAG = 100,
    LONGEST_SUMMARY = 200,
    LONGEST_READ = 1024, /* of an id or a description */
};

static const struct {
    const char *key;
    const char *name;
    const char *fault;
} methods[] = {
    {"get", "GET", NULL},
    {"post", "POST", NULL},
    {"put", "PUT", NULL},
    {"patch", "PATCH", NULL},
    {"delete", "DELETE", NULL},
    {"head", "HEAD", NULL},
    {"options", "OPTIONS", NULL},
    {"trace", "TRACE", NULL},
    {"query", "QUERY", "the method QUERY is not supported"},
};

static mw_str line_of(mw_openapi *document, mw_part *operation, const char *key)
{
    mw_str text = mw_part_text(document, mw_part_get(document, operation, key), LONGEST_READ);
    return mw_openapi_line(&document->arena, text, LONGEST_SUMMARY);
}

static void read_tags(mw_openapi *document, mw_outline *outline, mw_part *tags)
{
    size_t count = mw_part_open(document, tags);
    for (size_t i = 0; i < MW_MIN(count, MOST_TAGS); i++) {
        mw_str text = mw_part_text(document, &tags->children[i], LONGEST_READ);
        mw_str tag = mw_openapi_line(&document->arena, text, LONGEST_TAG);
        if (tag.len > 0)
            mw_push(&document->arena, &outline->tags, tag.ptr);
    }
}

/*
 * Some APIs change things with GET, so the name must agree with the method. The method that starts
 * an id such as GET_AddPermission says nothing. Without an id, the end of the path is the name.
 */
static bool only_reads(const mw_outline *outline)
{
    mw_str name = mw_cstr(outline->name);
    if (mw_starts_with(name, outline->method))
        name = mw_str_skip(name, strlen(outline->method));
    if (!*outline->name)
        name = mw_until(mw_cstr(strrchr(outline->path, '/')), "{");
    const mw_method *method = mw_method_named(outline->method);
    return method && method->is_safe && !mw_effects_change(mw_name_effects(name));
}

/* `operation` is NULL if the outline has a fault. */
static void add_outline(mw_openapi *document, mw_outline outline, mw_part *operation)
{
    mw_arena *arena = &document->arena;
    mw_part *id = mw_part_get(document, operation, "operationId");
    outline.name = mw_str_dup(arena, mw_part_text(document, id, LONGEST_READ)).ptr;
    outline.only_reads = only_reads(&outline);
    mw_str summary = line_of(document, operation, "summary");
    if (summary.len == 0)
        summary = line_of(document, operation, "description");
    if (summary.len == 0)
        summary =
            mw_openapi_line(arena, mw_cstr(mw_format(arena, "%s %s", outline.method, outline.path)),
                            LONGEST_SUMMARY);
    outline.summary = summary.ptr;
    read_tags(document, &outline, mw_part_get(document, operation, "tags"));
    mw_part *deprecated = mw_part_get(document, operation, "deprecated");
    outline.is_deprecated = deprecated && mw_is_true(deprecated->skimmed);
    outline.json = operation ? operation->skimmed->raw : MW_STR("{}");
    mw_part *shared = outline.item->parameters;
    document->bytes_in_operations += outline.json.len + (shared ? shared->skimmed->raw.len : 0);
    mw_push(arena, &document->outlines, outline);
}

/* What stands beside the `$ref` of a path counts too, and comes first. */
static mw_part *member_of(mw_openapi *document, mw_part *own, mw_part *target, const char *key)
{
    mw_part *found = mw_part_get(document, own, key);
    return found ? found : mw_part_get(document, target, key);
}

static void outline_path(mw_openapi *document, mw_part *own)
{
    mw_arena *arena = &document->arena;
    struct mw_path_item *item = mw_new(arena, struct mw_path_item);
    if (!item)
        return;
    const char *path = mw_str_dup(arena, own->key).ptr;
    const char *fault = NULL;
    mw_part *target = mw_part_resolve(document, own, &fault);
    if (!target) {
        add_outline(document,
                    (mw_outline){.method = "", .path = path, .item = item, .fault = fault}, NULL);
        return;
    }
    item->parameters = member_of(document, own, target, "parameters");
    item->servers = member_of(document, own, target, "servers");
    for (size_t i = 0; i < MW_COUNT(methods); i++) {
        mw_part *written = member_of(document, own, target, methods[i].key);
        if (!written || mw_part_is(written, MW_NULL))
            continue;
        mw_outline outline = {
            .method = methods[i].name, .path = path, .item = item, .fault = methods[i].fault};
        mw_part *operation = mw_part_resolve(document, written, &outline.fault);
        if (operation && !mw_part_is(operation, MW_OBJECT))
            outline.fault =
                mw_format(arena, "it is %s, not an object", mw_kind_name(operation->skimmed));
        add_outline(document, outline, operation);
    }
    mw_part *others = member_of(document, own, target, "additionalOperations");
    size_t count = mw_part_is(others, MW_OBJECT) ? mw_part_open(document, others) : 0;
    for (size_t i = 0; i < count; i++) {
        const char *method = mw_openapi_line(arena, others->children[i].key, LONGEST_TAG).ptr;
        fault = mw_format(arena, "the method %s is not supported", method);
        add_outline(document,
                    (mw_outline){.method = method, .path = path, .item = item, .fault = fault},
                    NULL);
    }
}

static mcpw_status outline_paths(mw_openapi *document, const char *key, const char *name,
                                 mcpw_error **error)
{
    const char *fault = NULL;
    mw_part *paths = mw_part_resolve(document, mw_part_get(document, document->root, key), &fault);
    MW_TRY(mw_arena_status(&document->arena, error));
    if (fault)
        return mw_fail(error, MCPW_ERR_SYNTAX, "%s: in \"%s\", %s", name, key, fault);
    if (paths && !mw_part_is(paths, MW_OBJECT) && !mw_part_is(paths, MW_NULL))
        return mw_fail(error, MCPW_ERR_SYNTAX, "%s: \"%s\" must be an object, not %s", name, key,
                       mw_kind_name(paths->skimmed));
    size_t count = paths ? mw_part_open(document, paths) : 0;
    for (size_t i = 0; i < count; i++) {
        mw_part *path = &paths->children[i];
        if (!mw_starts_with(path->key, "x-") && mw_part_child(document, paths, path->key) == path)
            outline_path(document, path);
        if (document->outlines.count > MOST_OPERATIONS)
            return mw_fail(error, MCPW_ERR_LIMIT, "%s has more than %d operations", name,
                           MOST_OPERATIONS);
        /* Many paths can refer to one that is large. */
        if (document->bytes_in_operations > MW_OPENAPI_MAX_BYTES)
            return mw_fail(error, MCPW_ERR_LIMIT,
                           "the operations of %s have more than %zu MiB in all", name,
                           MW_OPENAPI_MAX_BYTES >> 20);
    }
    return MCPW_OK;
}

const mw_node *mw_outline_member(mw_arena *arena, const mw_outline *outline, const char *key)
{
    mw_doc doc;
    (void)mw_json_read(&doc, arena, outline->json,
                       (mw_json_options){.wire = true, .skim = true, .depth = 1});
    const mw_node *skimmed = mw_get(doc.root, key);
    return skimmed ? mw_json_tree(arena, skimmed->raw, 0) : NULL;
}

mcpw_status mw_openapi_outline(mw_openapi *document, const char *name, mcpw_error **error)
{
    MW_TRY(outline_paths(document, "paths", name, error));
    /* Azure's documents keep the paths that differ only in their query here. */
    MW_TRY(outline_paths(document, "x-ms-paths", name, error));
    MW_TRY(mw_arena_status(&document->arena, error));
    mw_openapi_name_tools(&document->arena, &document->outlines);
    return MCPW_OK;
}
