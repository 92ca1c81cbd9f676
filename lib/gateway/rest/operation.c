/* Reading one operation, and checking that its parts agree with each other. */
#include "clients/config/reference.h"
#include "core/doc/json.h"
#include "gateway/rest/reader_internal.h"
#include "gateway/rest/value.h"

enum {
    LONGEST_NAME = 128
};

/* RFC 9110, section 9.2. */
static const mw_method methods[] = {
    {"GET", .is_safe = true, .is_idempotent = true},
    {"HEAD", .is_safe = true, .is_idempotent = true},
    {"POST", .has_body = true},
    {"PUT", .is_idempotent = true, .has_body = true},
    {"PATCH", .has_body = true},
    {"DELETE", .is_idempotent = true},
};

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

const mw_param *mw_operation_param(const mw_operation *operation, mw_str name)
{
    mw_each(param, &operation->params)
        if (mw_str_is(name, param->name))
            return param;
    return NULL;
}

const char *mw_operation_hint(mw_arena *arena, const mw_operation *operation, mw_str name)
{
    const char *names[MW_MOST_FIELDS + 2] = {0};
    for (size_t i = 0; i < operation->params.count; i++)
        names[i] = operation->params.items[i].name;
    return mw_hint_among(arena, mw_str_dup(arena, name).ptr, names);
}

/* Report `key` if it is there although it is not `allowed`. */
static void only(mw_manifest_reader *self, const mw_node *object, const char *key, bool allowed,
                 const char *where)
{
    const mw_node *member = mw_get(object, key);
    if (member && !allowed)
        mw_mistake(self, member->raw_key, NULL, "\"%s\" is only for %s", key, where);
}

static void check_choices(mw_manifest_reader *self, const mw_node *rules)
{
    only(self, rules, "enum", !mw_has_type(rules, "array") && !mw_has_type(rules, "object"),
         "strings, numbers and booleans");
    /* Only the type is checked, since all of `rules` would compare each choice with all others. */
    mw_node type = mw_get(rules, "type") ? *mw_get(rules, "type") : (mw_node){0};
    type.next = NULL;
    const mw_node just_type = {.kind = MW_OBJECT, .count = 1, .first = &type};
    mw_each_child(choice, mw_get(rules, "enum")) {
        const char *fault = mw_value_fault(self->arena, &just_type, choice);
        if (fault)
            mw_mistake(self, choice->raw, NULL, "each choice must be %s", fault);
    }
}

static bool is_same_field(mw_param_place place, mw_str a, const char *b)
{
    return place == MW_IN_HEADER ? mw_str_equal_nocase(a, mw_cstr(b)) : mw_str_is(a, b);
}

/* A caller must not be able to replace what the manifest fixes, such as a credential. */
static bool is_taken(const mw_manifest_reader *self, const mw_operation *operation,
                     const mw_param *param)
{
    mw_each(other, &operation->params)
        if (other->place == param->place &&
            (is_same_field(param->place, mw_cstr(other->wire_name), param->wire_name) ||
             mw_is_true(mw_get(other->node, "whole")) || mw_is_true(mw_get(param->node, "whole"))))
            return true;
    const mw_node *holders[] = {self->root, operation->node};
    bool is_header = param->place == MW_IN_HEADER;
    for (size_t i = 0; (is_header || param->place == MW_IN_QUERY) && i < MW_COUNT(holders); i++)
        mw_each_child(constant, mw_fields(holders[i], is_header ? "headers" : "query"))
            if (is_same_field(param->place, constant->key, param->wire_name))
                return true;
    return false;
}

static void check_param(mw_manifest_reader *self, const mw_operation *operation,
                        const mw_param *param)
{
    const mw_node *node = param->node;
    bool in_body = param->place == MW_IN_BODY;
    bool is_array = mw_has_type(node, "array");
    bool is_number = mw_has_type(node, "integer") || mw_has_type(node, "number");
    only(self, node, "minimum", is_number, "numbers");
    only(self, node, "maximum", is_number, "numbers");
    only(self, node, "items", is_array, "arrays");
    only(self, node, "separator", is_array && param->place == MW_IN_QUERY, "arrays in the query");
    only(self, node, "nullable", in_body, "the body");
    only(self, node, "whole", in_body, "the body");
    only(self, node, "as", param->place != MW_IN_PATH, "the query, a header or the body");
    if (!in_body && (mw_has_type(node, "object") || (is_array && param->place != MW_IN_QUERY)))
        mw_mistake(self, mw_get(node, "type")->raw, NULL, "a %s parameter cannot have this type",
                   mw_param_places[param->place]);
    if (in_body && operation->method->is_safe)
        mw_mistake(self, mw_get(node, "in")->raw, "use \"query\", or another method",
                   "a %s request has no body", operation->method->name);
    if (param->place == MW_IN_HEADER)
        mw_check_header_name(self, param->wire_name, node->raw_key);
    if (is_taken(self, operation, param))
        mw_mistake(self, node->raw_key, NULL, "\"%s\" would replace another part of the %s",
                   param->name, mw_param_places[param->place]);

    check_choices(self, node);
    if (mw_fields(node, "items") && mw_check_part(self, mw_get(node, "items"), MW_PART_ITEMS))
        check_choices(self, mw_get(node, "items"));
    const mw_node *fallback = mw_get(node, "default");
    mw_check_template(self, fallback);
    bool is_variable =
        mw_has_type(node, "string") && mw_has_reference(mw_string_bytes(fallback), MW_FORM_BRACED);
    const char *fault =
        fallback && !is_variable ? mw_argument_fault(self->arena, param, fallback) : NULL;
    if (fault)
        mw_mistake(self, fallback->raw, NULL, "the default must be %s", fault);
}

static void read_param(mw_manifest_reader *self, mw_operation *operation, const mw_node *node)
{
    size_t before = self->mistakes;
    mw_check_part(self, node, MW_PART_PARAM);
    const char *as = mw_string(mw_get(node, "as"));
    mw_param param = {.name = node->key.ptr, .wire_name = as ? as : node->key.ptr, .node = node};
    while (mw_param_places[param.place] &&
           !mw_equal(mw_param_places[param.place], mw_string(mw_get(node, "in"))))
        param.place++;
    param.is_required = !mw_get(node, "default") &&
                        (param.place == MW_IN_PATH || mw_is_true(mw_get(node, "required")));
    if (node->key.len == 0 || strlen(param.name) < node->key.len)
        mw_mistake(self, node->raw_key, NULL, "a parameter needs a name");
    if (self->mistakes == before && param.place != MW_IN_NOTHING)
        check_param(self, operation, &param);
    mw_push(self->arena, &operation->params, param);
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

static const char *path_fault(const char *path)
{
    if (*path != '/')
        return "start with /";
    if (strstr(path, "${"))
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
    const char *fault = path_fault(path->text.ptr);
    if (fault) {
        mw_mistake(self, path->raw, NULL, "a path must %s", fault);
        return;
    }
    size_t before = self->mistakes;
    for (const char *at = path->text.ptr; (at = strchr(at, '{')); at++) {
        const mw_param *param =
            refer(self, operation, (mw_str){at + 1, strcspn(at + 1, "}")}, path->raw);
        if (param && param->place != MW_IN_PATH && param->place != MW_IN_NOTHING)
            mw_mistake(self, path->raw, "give it \"in\": \"path\"",
                       "\"%s\" is not a path parameter", param->name);
    }
    mw_each(param, &operation->params)
        if (param->place == MW_IN_PATH && self->mistakes == before &&
            !strstr(path->text.ptr, mw_format(self->arena, "{%s}", param->name)))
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
    bool by_offset = mw_equal(mw_string(mw_get(node, "style")), "offset");
    only(self, node, "param", by_cursor || by_offset, "cursors and offsets");
    only(self, node, "next", !by_offset, "cursors and links");
    only(self, node, "total", by_offset, "offsets");
    const mw_node *name = mw_get(node, "param");
    if ((by_cursor || by_offset) && !name)
        mw_mistake(self, node->raw_key, NULL, "this style needs \"param\"");
    if (by_cursor && !mw_get(node, "next"))
        mw_mistake(self, node->raw_key, NULL, "this style needs \"next\"");
    const mw_param *param = name ? refer(self, operation, name->text, name->raw) : NULL;
    if (param && by_offset && !mw_has_type(param->node, "integer"))
        mw_mistake(self, name->raw, NULL, "an offset must be of the type \"integer\"");
}

static void read_download(mw_manifest_reader *self, mw_operation *operation, const mw_node *node)
{
    static const char checksum[] =
        "{\"type\":\"string\",\"description\":\"The SHA-256 that the file must have, in hex.\"}";
    mw_check_part(self, node, MW_PART_DOWNLOAD);
    mw_check_template(self, mw_get(node, "folder"));
    const mw_node *fixed = mw_get(node, "sha256");
    if (mw_string_bytes(fixed).len > 0 && !mw_is_sha256(fixed->text))
        mw_mistake(self, fixed->raw, NULL, "\"sha256\" must be 64 hexadecimal digits");
    static const char *const about_text[] = {"keep", "cacheKey", "pagination"};
    for (size_t i = 0; i < MW_COUNT(about_text); i++)
        only(self, operation->node, about_text[i], false, "operations that download nothing");
    /* A parameter of that name goes to the API, and is the checksum too. */
    if (!fixed && !mw_operation_param(operation, MW_STR("sha256")))
        mw_push(self->arena, &operation->params,
                (mw_param){.name = "sha256",
                           .wire_name = "sha256",
                           .place = MW_IN_NOTHING,
                           .node = mw_json_tree(self->arena, mw_cstr(checksum), 0)});
}

mw_operation mw_operation_read(mw_manifest_reader *self, const mw_node *node)
{
    const mw_node *name = mw_get(node, "name");
    const mw_node *method = mw_get(node, "method");
    /* A method that is misspelt gets no further findings as a POST that only reads. */
    mw_operation operation = {.name = mw_string(name),
                              .method = &methods[method ? 2 : 0],
                              .node = node,
                              .download = mw_fields(node, "download"),
                              .pagination = mw_fields(node, "pagination")};
    for (size_t i = 0; i < MW_COUNT(methods); i++)
        if (mw_equal(methods[i].name, mw_string(method)))
            operation.method = &methods[i];
    operation.only_reads = operation.method->is_safe || mw_is_true(mw_get(node, "readOnly")) ||
                           (method && !mw_equal(operation.method->name, mw_string(method)));
    if (operation.name && (operation.name[strspn(operation.name, ALPHANUMERIC "_-.")] ||
                           name->text.len > LONGEST_NAME))
        mw_mistake(self, name->raw, NULL, "a name has up to %d letters, digits, _, - and .",
                   LONGEST_NAME);
    mw_check_constants(self, node);

    const mw_node *params = mw_fields(node, "params");
    if (!params && mw_get(node, "params"))
        return operation;
    mw_each_child(param, params)
        read_param(self, &operation, param);
    if (mw_string_bytes(mw_get(node, "path")).len > 0)
        check_path(self, &operation, mw_get(node, "path"));
    only(self, node, "readOnly", mw_equal(operation.method->name, "POST"), "POST");
    only(self, node, "cacheKey", operation.only_reads, "operations that only read");
    only(self, node, "pagination", operation.only_reads, "operations that only read");
    mw_each_child(key, mw_get(node, "cacheKey"))
        if (mw_string_bytes(key).len > 0)
            refer(self, &operation, key->text, key->raw);
    if (operation.pagination)
        check_pagination(self, &operation, operation.pagination);
    if (operation.download)
        read_download(self, &operation, operation.download);
    return operation;
}
