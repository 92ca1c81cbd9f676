/* Writing bodies. Multipart forms follow RFC 7578. */
#include "gateway/rest/body.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "gateway/rest/style.h"
#include "gateway/rest/upload.h"
#include "gateway/rest/value.h"

enum {
    BOUNDARY_DIGITS = 40
};

typedef struct field {
    mw_param param;
    const mw_node *value;
} field;

typedef mw_list(field) fields;

/* Parts without their boundaries, one after the other. */
typedef struct parts {
    mw_buf *text;
    mw_list(size_t) ends;
} parts;

/* The `contentType` of an operation or a part. */
static const char *type_or(const mw_node *holder, const char *fallback)
{
    const char *type = mw_string(mw_get(holder, "contentType"));
    return type ? type : fallback;
}

static const char *type_of_file(const mw_upload *file, const mw_node *holder)
{
    return file->type ? file->type : type_or(holder, "application/octet-stream");
}

/* Each member of a form that is given whole is a field of its own. */
static mcpw_status list_members(fields *out, const mw_rest_request *request, const mw_param *param,
                                const mw_node *value, mcpw_error **error)
{
    if (value->kind != MW_OBJECT)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "\"%s\" must be an object", param->name);
    mw_each_child(member, value) {
        field each = {*param, member};
        each.param.wire_name = member->key.ptr;
        mw_push(request->arena, out, each);
    }
    return MCPW_OK;
}

static mcpw_status list_fields(fields *out, const mw_rest_request *request, mcpw_error **error)
{
    const mw_operation *operation = request->operation;
    mw_each(param, &operation->params) {
        const mw_node *value = request->values[param - operation->params.items];
        if (param->place != MW_IN_BODY || !value)
            continue;
        if (param->is_whole && operation->body != MW_BODY_JSON)
            return list_members(out, request, param, value, error);
        mw_push(request->arena, out, (field){*param, value});
    }
    return MCPW_OK;
}

static mcpw_status write_whole(mw_buf *out, const char **type, const mw_rest_request *request,
                               const field *whole, mcpw_error **error)
{
    const mw_node *value = whole->value;
    if (whole->param.is_file) {
        mw_upload file;
        MW_TRY(mw_upload_read(&file, request->arena, &whole->param, value, error));
        mw_buf_add(out, file.bytes);
        *type = type_of_file(&file, request->operation->node);
    } else if (value->kind == MW_STRING && *type && !mw_is_json_type(mw_cstr(*type))) {
        if (mw_utf8_find_invalid(value->text))
            return mw_fail(error, MCPW_ERR_ARGUMENT, "\"%s\" must be valid Unicode",
                           whole->param.name);
        mw_buf_add(out, value->text);
    } else {
        mw_value_copy(out, value);
    }
    return MCPW_OK;
}

static bool has_members(const mw_operation *operation)
{
    mw_each(param, &operation->params)
        if (param->place == MW_IN_BODY && !param->is_whole)
            return true;
    return false;
}

static mcpw_status write_json(mw_buf *out, const char **type, mw_rest_request *request,
                              const fields *given, mcpw_error **error)
{
    *type = type_or(request->operation->node, NULL);
    if (given->count > 0 && given->items->param.is_whole)
        return write_whole(out, type, request, given->items, error);
    if (has_members(request->operation))
        mw_put_object(out, NULL)
            mw_each(each, given)
                mw_put_value(out, each->param.wire_name, each->value);
    return MCPW_OK;
}

static mcpw_status write_form(mw_buf *out, const char **type, mw_rest_request *request,
                              const fields *given, mcpw_error **error)
{
    *type = type_or(request->operation->node, "application/x-www-form-urlencoded");
    mw_each(each, given)
        MW_TRY(mw_style_write(out, request, &each->param, each->value, error));
    return MCPW_OK;
}

/* Browsers escape names in this way. A backslash would hide the closing quote from some servers. */
static void put_quoted(mw_buf *out, const char *key, const char *text)
{
    mw_buf_printf(out, "; %s=\"", key);
    for (; *text; text++) {
        if (mw_is_one_of(*text, "\"\\\r\n"))
            mw_buf_printf(out, "%%%02X", (unsigned char)*text);
        else
            mw_buf_putc(out, *text);
    }
    mw_buf_putc(out, '"');
}

static void add_part(parts *self, mw_arena *arena, const char *name, mw_upload contents)
{
    mw_buf_puts(self->text, "Content-Disposition: form-data");
    put_quoted(self->text, "name", name);
    if (contents.name)
        put_quoted(self->text, "filename", contents.name);
    if (contents.type)
        mw_buf_printf(self->text, "\r\nContent-Type: %s", contents.type);
    mw_buf_puts(self->text, "\r\n\r\n");
    mw_buf_add(self->text, contents.bytes);
    mw_push(arena, &self->ends, self->text->len);
}

static mcpw_status add_file(parts *self, mw_arena *arena, const mw_param *param,
                            const mw_node *value, mcpw_error **error)
{
    mw_upload file;
    MW_TRY(mw_upload_read(&file, arena, param, value, error));
    /* Servers tell a file from a plain field by its having a name. */
    file.name = file.name ? file.name : param->wire_name;
    file.type = type_of_file(&file, param->node);
    add_part(self, arena, param->wire_name, file);
    return MCPW_OK;
}

static mcpw_status add_field(parts *self, mw_rest_request *request, const field *given,
                             mcpw_error **error)
{
    const mw_param *param = &given->param;
    if (param->is_file && mw_upload_is_many(param) && given->value->kind == MW_ARRAY) {
        mw_each_child(file, given->value)
            MW_TRY(add_file(self, request->arena, param, file, error));
        return MCPW_OK;
    }
    if (param->is_file)
        return add_file(self, request->arena, param, given->value, error);
    mw_pairs pairs = {0};
    MW_TRY(mw_style_expand(&pairs, request, param, given->value, error));
    mw_each(pair, &pairs) {
        const char *type = type_or(param->node, pair->is_json ? "application/json" : NULL);
        add_part(self, request->arena, pair->name, (mw_upload){mw_cstr(pair->value), .type = type});
    }
    return MCPW_OK;
}

static mcpw_status write_multipart(mw_buf *out, const char **type, mw_rest_request *request,
                                   const fields *given, mcpw_error **error)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(request->arena);
    parts all = {.text = &text};
    mw_each(each, given)
        MW_TRY(add_field(&all, request, each, error));
    MW_TRY(mw_arena_status(request->arena, error));
    /* No text can be made to hold its own hash, and equal calls stay equal for the cache. */
    const char *boundary =
        mw_format(request->arena, "%.*s", BOUNDARY_DIGITS, mw_sha256(mw_buf_str(&text)).hex);
    size_t start = 0;
    mw_each(end, &all.ends) {
        mw_buf_printf(out, "--%s\r\n", boundary);
        mw_buf_add(out, (mw_str){text.data + start, *end - start});
        mw_buf_puts(out, "\r\n");
        start = *end;
    }
    mw_buf_printf(out, "--%s--\r\n", boundary);
    *type = mw_format(request->arena, "%s; boundary=%s",
                      type_or(request->operation->node, "multipart/form-data"), boundary);
    return MCPW_OK;
}

mcpw_status mw_rest_body_write(mw_rest_body *out, mw_rest_request *request, mcpw_error **error)
{
    static mcpw_status (*const writers[])(mw_buf *, const char **, mw_rest_request *,
                                          const fields *, mcpw_error **) = {
        [MW_BODY_JSON] = write_json,
        [MW_BODY_FORM] = write_form,
        [MW_BODY_MULTIPART] = write_multipart,
    };
    *out = (mw_rest_body){0};
    fields given = {0};
    MW_TRY(list_fields(&given, request, error));
    if (given.count == 0 && !request->operation->method->has_body)
        return MCPW_OK;
    mw_auto(mw_buf) bytes = {0};
    MW_TRY(writers[request->operation->body](&bytes, &out->type, request, &given, error));
    out->bytes = mw_buf_keep(request->arena, &bytes);
    return MCPW_OK;
}
