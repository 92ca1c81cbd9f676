/*
 * Writing an operation as that of a manifest. Only the keys below are ever written, so a document
 * cannot ask for a download, a cache or a default that is sent.
 */
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "gateway/openapi/translation_internal.h"

enum {
    /* With the route, that stays within the 1,024 characters that some providers allow. */
    LONGEST_DESCRIPTION = 800,
    LONGEST_ROUTE = 200,
};

void mw_translation_refuse(mw_translation *self, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!self->fault)
        self->fault = mw_vformat(self->arena, format, args);
    va_end(args);
}

const mw_node *mw_translation_resolve(mw_translation *self, const mw_node *node)
{
    return self->fault ? NULL : mw_node_resolve(self->document, node, &self->fault);
}

const mw_api_schema *mw_translation_shape(mw_translation *self, const mw_node *schema)
{
    return schema ? mw_api_schema_read(self->document->schemas, self->arena, schema) : NULL;
}

const mw_api_schema *mw_translation_text_shape(mw_translation *self)
{
    return mw_translation_shape(self,
                                mw_json_tree(self->arena, MW_STR("{\"type\":\"string\"}"), 0));
}

static bool is_supplied(const mw_credential_list *supplied, const char *place, mw_str name)
{
    for (size_t i = 0; supplied && i < supplied->count; i++) {
        mw_str other = mw_cstr(supplied->items[i].name);
        if (mw_equal(mw_param_places[supplied->items[i].place], place) &&
            (mw_equal(place, "header") ? mw_str_equal_nocase(name, other)
                                       : mw_str_equal(name, other)))
            return true;
    }
    return false;
}

static void put_description(mw_buf *out, mw_translation *self)
{
    mw_arena *arena = self->arena;
    const mw_outline *outline = self->outline;
    mw_str summary = mw_trim(mw_string_bytes(mw_get(self->operation, "summary")));
    mw_str details = mw_trim(mw_string_bytes(mw_get(self->operation, "description")));
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_buf_puts(&text, outline->is_deprecated ? "Deprecated: " : "");
    if (!mw_str_equal_nocase((mw_str){details.ptr, MW_MIN(summary.len, details.len)}, summary))
        mw_buf_printf(&text, "%.*s\n", MW_STR_ARG(summary));
    mw_buf_add(&text, details);
    mw_str prose = mw_api_prose(arena, mw_buf_str(&text), LONGEST_DESCRIPTION);
    mw_str route = mw_openapi_line(
        arena, mw_cstr(mw_format(arena, "%s %s", outline->method, outline->path)), LONGEST_ROUTE);
    mw_put_string(out, "description",
                  mw_format(arena, "%s%s%s", prose.ptr, prose.len > 0 ? "\n\n" : "", route.ptr));
}

static void put_path(mw_buf *out, const mw_translation *self)
{
    mw_auto(mw_buf) path = MW_CHILD_OF(out);
    mw_each(piece, &self->path) {
        mw_buf_add(&path, piece->text);
        if (piece->input > 0)
            mw_buf_printf(&path, "{%s}", self->inputs.items[piece->input - 1].argument.name.ptr);
    }
    mw_put_text(out, "path", mw_buf_str(&path));
}

static void put_fixed_values(mw_buf *out, mw_translation *self, const mw_credential_list *supplied)
{
    if (self->query.count > 0)
        mw_put_object(out, "query")
            mw_each(fixed, &self->query) {
                if (is_supplied(supplied, "query", fixed->name))
                    continue;
                if (fixed->value.len > 0)
                    mw_put_text(out, fixed->name.ptr, fixed->value);
                else
                    mw_put_bool(out, fixed->name.ptr, true);
            }
    const char *accept = mw_translate_accept(self);
    if (accept && !is_supplied(supplied, "header", MW_STR("Accept")))
        mw_put_object(out, "headers")
            mw_put_string(out, "Accept", accept);
}

static void put_flag(mw_buf *out, const char *key, bool is_set)
{
    if (is_set)
        mw_put_bool(out, key, true);
}

static void put_param(mw_buf *out, const mw_api_input *input, mw_str schema)
{
    mw_put_string(out, "in", input->place);
    if (!input->is_whole && !mw_str_equal(input->wire_name, input->argument.name))
        mw_put_text(out, "as", input->wire_name);
    put_flag(out, "required", input->argument.required);
    mw_put_json(out, "schema", schema);
    mw_put_string(out, "style", input->style);
    mw_put_json(out, "explode", mw_raw(input->explode));
    mw_put_string(out, "separator", input->separator);
    mw_put_string(out, "contentType", input->content_type);
    put_flag(out, "json", input->is_json);
    put_flag(out, "whole", input->is_whole);
    put_flag(out, "allowReserved", input->allows_reserved);
}

/* The manifest has its own schema for a file. */
static void put_file(mw_buf *out, const mw_api_input *input, const mw_node *schema)
{
    put_param(out, input, (mw_str){0});
    mw_put_bool(out, "file", true);
    if (mw_equal(mw_api_schema_type(input->argument.shape), "array"))
        mw_put_string(out, "type", "array");
    mw_put_string(out, "description", mw_string(mw_get(schema, "description")));
}

static void put_params(mw_buf *out, mw_translation *self)
{
    mw_schemas_arguments arguments = {0};
    mw_each(input, &self->inputs)
        if (input->place)
            mw_push(self->arena, &arguments, input->argument);
    if (arguments.count == 0 || self->arena->failed)
        return;
    mw_put_json(
        out, "defs",
        mw_schemas_write(self->document->schemas, self->arena, arguments.items, arguments.count));
    const mw_schemas_argument *written = arguments.items;
    mw_put_object(out, "params")
        mw_each(input, &self->inputs) {
            if (!input->place)
                continue;
            mw_put_object(out, input->argument.name.ptr) {
                if (input->is_file)
                    put_file(out, input, mw_json_tree(self->arena, written->json, 1));
                else
                    put_param(out, input, written->json);
            }
            written++;
        }
}

static void put_operation(mw_buf *out, mw_translation *self, const mw_credential_list *supplied)
{
    mw_put_object(out, NULL) {
        mw_put_string(out, "name", self->outline->name);
        put_description(out, self);
        mw_put_string(out, "method", self->outline->method);
        mw_put_bool(out, "readOnly", self->outline->only_reads);
        put_path(out, self);
        put_fixed_values(out, self, supplied);
        mw_put_string(out, "body", self->body);
        mw_put_string(out, "contentType", self->content_type);
        put_params(out, self);
    }
}

mcpw_status mw_openapi_translate(mw_str *out, mw_arena *arena, mw_openapi *document,
                                 const mw_outline *operation, const mw_credential_list *supplied,
                                 mcpw_error **error)
{
    *out = MW_STR("");
    if (operation->fault)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s", operation->fault);
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_translation self = {.document = document,
                           .arena = &scratch,
                           .outline = operation,
                           .operation = mw_json_tree(&scratch, operation->json, 0)};
    mw_translate_parameters(&self);
    mw_translate_path(&self);
    mw_translate_body(&self);
    mw_each(input, &self.inputs)
        if (is_supplied(supplied, input->place, input->wire_name))
            input->place = NULL;
    mw_api_inputs_name(&self);

    mw_auto(mw_buf) json = MW_CHILD_OF(arena);
    if (!self.fault && !scratch.failed)
        put_operation(&json, &self, supplied);
    *out = mw_buf_keep(arena, &json);
    MW_TRY(mw_arena_status(&document->arena, error));
    MW_TRY(mw_arena_status(arena, error));
    return self.fault ? mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s", self.fault) : MCPW_OK;
}

mcpw_status mw_openapi_operation(mw_operation *out, mw_arena *arena, mw_openapi *document,
                                 const mw_outline *outline, const mw_credential_list *supplied,
                                 mcpw_error **error)
{
    mw_auto(mcpw_error) *cause = NULL;
    mw_str json;
    if (mw_openapi_translate(&json, arena, document, outline, supplied, &cause) == MCPW_OK &&
        mw_operation_load(out, arena, json, &cause) == MCPW_OK)
        return MCPW_OK;
    const char *route = mw_format(arena, "%s %s", outline->method, outline->path);
    route = mw_openapi_shown(arena, mw_trim(mw_cstr(route)));
    arena->failed |= cause->status == MCPW_ERR_MEMORY;
    MW_TRY(mw_arena_status(arena, error));
    return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s (%s) cannot be used: %s", outline->name, route,
                   cause->message);
}
