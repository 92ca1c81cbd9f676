/* Reading one operation, and checking that its parts agree with each other. */
#include "core/doc/json.h"
#include "gateway/rest/kinds.h"
#include "gateway/rest/reader_internal.h"
#include "gateway/rest/value.h"

enum {
    LONGEST_NAME = 128,
    MOST_NAMES_IN_HINT = 256,
};

/* RFC 9110, section 9.2. */
static const mw_method methods[] = {
    {"GET", .is_safe = true, .is_idempotent = true},
    {"HEAD", .is_safe = true, .is_idempotent = true},
    {"POST", .has_body = true},
    {"PUT", .is_idempotent = true, .has_body = true},
    {"PATCH", .has_body = true},
    {"DELETE", .is_idempotent = true},
    {"OPTIONS", .is_safe = true, .is_idempotent = true},
    {"TRACE", .is_safe = true, .is_idempotent = true},
};

const mw_method *mw_method_named(const char *name)
{
    for (size_t i = 0; i < MW_COUNT(methods); i++)
        if (mw_equal(methods[i].name, name))
            return &methods[i];
    return NULL;
}

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

const mw_param *mw_operation_param(const mw_operation *operation, mw_str name)
{
    return mw_map_get(&operation->params_by_name, name);
}

const char *mw_operation_hint(mw_arena *arena, const mw_operation *operation, mw_str name)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_strings names = {0};
    mw_each(param, &operation->params)
        mw_push(&scratch, &names, param->name);
    const char *word = mw_str_dup(&scratch, name).ptr;
    if (names.count > MOST_NAMES_IN_HINT && !mw_nearest(word, mw_strv(&names)))
        return "see the tool's definition";
    return mw_hint_among(arena, word, mw_strv(&names));
}

/* The map points into the list, so it is made again whenever that has grown. */
static void index_params(mw_arena *arena, mw_operation *operation)
{
    operation->params_by_name = (mw_map){0};
    mw_each(param, &operation->params)
        mw_map_put(arena, &operation->params_by_name, mw_cstr(param->name), param);
}

/* The parameter that `name` refers to, or NULL after a report. */
static const mw_param *refer(mw_manifest_reader *self, const mw_operation *operation, mw_str name,
                             mw_str at)
{
    const mw_param *found = mw_operation_param(operation, name);
    if (!found && self->mistakes < MW_MOST_FINDINGS)
        mw_mistake(self, at, mw_operation_hint(self->arena, operation, name),
                   "\"%.*s\" is not in \"params\"", MW_STR_ARG(name));
    return found;
}

static const char *path_fault(const mw_manifest_reader *self, const char *path)
{
    if (*path != '/')
        return "start with /";
    if (!self->is_literal && strstr(path, "${"))
        return "have no variable; use one in \"baseUrl\" or in a parameter's default";
    if (strpbrk(path, "?#"))
        return "have no ? or #; use \"query\" for fixed values";
    for (const char *at = path; *at; at++) {
        if (*at == '{' && at[1 + strcspn(at + 1, "{}")] == '}')
            at = strchr(at, '}');
        else if (mw_is_one_of(*at, "{}"))
            return "have its braces in pairs";
        else if (!strchr(ALPHANUMERIC "/-._~%!$&'()*+,;=:@", *at))
            return "have spaces and other special characters percent-encoded";
    }
    return NULL;
}

static void check_path(mw_manifest_reader *self, const mw_operation *operation, const mw_node *path)
{
    const char *fault = path_fault(self, path->text.ptr);
    if (fault) {
        mw_mistake(self, path->raw, NULL, "a path must %s", fault);
        return;
    }
    size_t before = self->mistakes;
    mw_map used = {0};
    for (const char *at = path->text.ptr; (at = strchr(at, '{')); at++) {
        mw_str name = {at + 1, strcspn(at + 1, "}")};
        const mw_param *param = refer(self, operation, name, path->raw);
        mw_map_put(self->arena, &used, name, path);
        if (param && param->place != MW_IN_PATH && param->place != MW_IN_NOTHING)
            mw_mistake(self, path->raw, "give it \"in\": \"path\"",
                       "\"%s\" is not a path parameter", param->name);
    }
    mw_each(param, &operation->params)
        if (param->place == MW_IN_PATH && self->mistakes == before &&
            !mw_map_get(&used, mw_cstr(param->name)))
            mw_mistake(self, param->node->raw_key, NULL, "the path has no {%s}", param->name);
}

static void check_pagination(mw_manifest_reader *self, const mw_operation *operation,
                             const mw_node *node)
{
    size_t before = self->mistakes;
    mw_check_part(self, node, MW_PART_PAGINATION);
    if (self->mistakes > before)
        return;
    bool by_cursor = mw_equal(mw_string(mw_get(node, "style")), "cursor");
    bool by_number = !by_cursor && !mw_equal(mw_string(mw_get(node, "style")), "link");
    mw_check_only(self, node, "param", by_cursor || by_number, "cursors, offsets and pages");
    mw_check_only(self, node, "next", !by_number, "cursors and links");
    mw_check_only(self, node, "total", by_number, "offsets and pages");
    const mw_node *name = mw_get(node, "param");
    if ((by_cursor || by_number) && !name)
        mw_mistake(self, node->raw_key, NULL, "this style needs \"param\"");
    if (by_cursor && !mw_get(node, "next"))
        mw_mistake(self, node->raw_key, NULL, "this style needs \"next\"");
    const mw_param *param = name ? refer(self, operation, name->text, name->raw) : NULL;
    if (param && by_number && (param->kinds & MW_KIND_NUMBERS) != MW_KIND_INTEGER)
        mw_mistake(self, name->raw, NULL,
                   "an offset or a page number must be of the type \"integer\"");
}

static void read_download(mw_manifest_reader *self, mw_operation *operation, const mw_node *node)
{
    static const char checksum[] =
        "{\"type\":\"string\",\"description\":\"The SHA-256 that the file must have, in hex.\"}";
    mw_check_part(self, node, MW_PART_DOWNLOAD);
    mw_check_template(self, mw_get(node, "folder"));
    mw_check_only(self, node, "folder", !self->is_literal, "a manifest's own operations");
    const mw_node *fixed = mw_get(node, "sha256");
    if (mw_string_bytes(fixed).len > 0 && !mw_is_sha256(fixed->text))
        mw_mistake(self, fixed->raw, NULL, "\"sha256\" must be 64 hexadecimal digits");
    static const char *const about_text[] = {"keep", "cacheKey", "pagination"};
    for (size_t i = 0; i < MW_COUNT(about_text); i++)
        mw_check_only(self, operation->node, about_text[i], false,
                      "operations that download nothing");
    /* A parameter of that name goes to the API, and is the checksum too. */
    if (!fixed && !mw_operation_param(operation, MW_STR("sha256")))
        mw_push(self->arena, &operation->params,
                (mw_param){.name = "sha256",
                           .wire_name = "sha256",
                           .place = MW_IN_NOTHING,
                           .kinds = MW_KIND_STRING,
                           .node = mw_json_tree(self->arena, mw_cstr(checksum), 0)});
    index_params(self->arena, operation);
}

mw_operation mw_operation_read(mw_manifest_reader *self, const mw_node *node)
{
    const mw_node *name = mw_get(node, "name");
    const mw_node *method = mw_get(node, "method");
    const mw_method *known = mw_method_named(method ? mw_string(method) : "GET");
    /* A method that is misspelt gets no further findings as a POST that only reads. */
    mw_operation operation = {.name = mw_string(name),
                              .method = known ? known : mw_method_named("POST"),
                              .is_literal = self->is_literal,
                              .is_anonymous = mw_is_false(mw_get(node, "credentials")),
                              .body = mw_choice_or(node, "body", mw_body_formats, MW_BODY_JSON),
                              .node = node,
                              .download = mw_fields(node, "download"),
                              .pagination = mw_fields(node, "pagination")};
    const mw_node *read_only = mw_get(node, "readOnly");
    operation.only_reads =
        (read_only ? mw_is_true(read_only) : operation.method->is_safe) || !known;
    /* TRACE sends a request back, so RFC 9110 forbids credentials in it. */
    operation.is_anonymous |= mw_equal(operation.method->name, "TRACE");
    if (operation.name && (operation.name[strspn(operation.name, ALPHANUMERIC "_-.")] ||
                           name->text.len > LONGEST_NAME))
        mw_mistake(self, name->raw, NULL, "a name has up to %d letters, digits, _, - and .",
                   LONGEST_NAME);
    mw_check_constants(self, node);

    const mw_node *params = mw_get(node, "params");
    if (params && (params->kind != MW_OBJECT || params->count > MW_MOST_PARAMS))
        return operation;
    mw_params_read(self, &operation, params);
    index_params(self->arena, &operation);
    if (mw_string_bytes(mw_get(node, "path")).len > 0)
        check_path(self, &operation, mw_get(node, "path"));
    mw_check_only(self, node, "readOnly",
                  !mw_is_true(read_only) || operation.method->is_safe ||
                      mw_equal(operation.method->name, "POST"),
                  "POST and the methods that read");
    mw_check_only(self, node, "cacheKey", operation.only_reads, "operations that only read");
    mw_check_only(self, node, "pagination", operation.only_reads, "operations that only read");
    mw_each_child(key, mw_get(node, "cacheKey"))
        if (mw_string_bytes(key).len > 0)
            refer(self, &operation, key->text, key->raw);
    if (operation.pagination)
        check_pagination(self, &operation, operation.pagination);
    if (operation.download)
        read_download(self, &operation, operation.download);
    return operation;
}
