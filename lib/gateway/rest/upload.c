/* The shape of a file in a tool's definition, and reading one from a call. */
#include "gateway/rest/upload.h"

#include "core/base/base64.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "gateway/rest/kinds.h"
#include "gateway/rest/value.h"
#include "protocol/http/http.h"

bool mw_upload_is_many(const mw_param *param)
{
    return !param->is_whole && (param->kinds & ~(unsigned)MW_KIND_NULL) == MW_KIND_ARRAY;
}

static void put_member(mw_buf *out, const char *name, const char *description)
{
    mw_put_object(out, name) {
        mw_put_string(out, "type", "string");
        mw_put_string(out, "description", description);
    }
}

static void put_file(mw_buf *out, const mw_param *param)
{
    mw_put_string(out, "type", "object");
    mw_put_object(out, "properties") {
        put_member(out, "text", "The file's contents, not a path.");
        put_member(out, "base64", "Binary contents, in place of text.");
        if (!param->is_whole)
            put_member(out, "name", "The file's name.");
        put_member(out, "type", "Its media type.");
    }
}

void mw_upload_define(mw_buf *out, const mw_param *param)
{
    if (mw_upload_is_many(param)) {
        mw_put_string(out, "type", "array");
        mw_put_object(out, "items")
            put_file(out, param);
    } else {
        put_file(out, param);
    }
    mw_put_value(out, "description", mw_get(param->node, "description"));
}

/* A caller who gives a path means the file, and would not notice that the path itself was sent. */
static bool looks_like_path(mw_str text)
{
    bool has_drive = text.len > 2 && mw_is_alpha(text.ptr[0]) && text.ptr[1] == ':' &&
                     mw_is_one_of(text.ptr[2], "\\/");
    return !strchr(text.ptr, '\n') &&
           (has_drive ||
            mw_prefix_length(text, MW_WORDS("/", "./", "../", "~/", "@", "file:")) > 0);
}

static const char *shape_fault(const mw_node *file)
{
    static const char shape[] = "an object with the file's contents as \"text\" or as \"base64\", "
                                "and perhaps its \"name\" and \"type\"; no path is read";
    if (!mw_string(mw_get(file, "text")) == !mw_string(mw_get(file, "base64")))
        return shape;
    mw_each_child(member, file)
        if (!mw_is_listed(member->key, "text base64 name type") ||
            (member->kind != MW_STRING && member->kind != MW_NULL))
            return shape;
    return NULL;
}

/* Models often give the contents alone, or the object as JSON in a string. */
static const mw_node *object_for(mw_arena *arena, const mw_node *text)
{
    const mw_node *inside = mw_json_tree(arena, text->text, 0);
    if (!shape_fault(inside) && (mw_get(inside, "base64") || mw_get(inside, "name")))
        return inside;
    if (looks_like_path(text->text))
        return NULL;
    return mw_json_tree(arena, mw_cstr(mw_format(arena, "{\"text\":%.*s}", MW_STR_ARG(text->raw))),
                        0);
}

static const char *read_file(mw_upload *out, mw_arena *arena, const mw_node *file)
{
    mw_str name = mw_string_bytes(mw_get(file, "name"));
    mw_str type = mw_string_bytes(mw_get(file, "type"));
    const mw_node *encoded = mw_get(file, "base64");
    *out = (mw_upload){.bytes = mw_string_bytes(mw_get(file, "text")),
                       .name = name.len > 0 ? name.ptr : NULL,
                       .type = type.len > 0 ? type.ptr : NULL};
    if (mw_utf8_find_invalid(out->bytes) || mw_utf8_find_invalid(name))
        return "a file whose \"text\" and \"name\" are valid Unicode";
    if (mw_string(encoded) && !mw_base64_decode(&out->bytes, arena, encoded->text))
        return "a file with valid \"base64\"";
    if (mw_http_has_control(name) || (out->name && mw_leaves_segment(name)))
        return "a file whose \"name\" has no control characters, and no \".\" or \"..\" as a part";
    if (out->type && !mw_is_media_type(type))
        return "a file whose \"type\" is a media type, such as \"image/png\"";
    return NULL;
}

mcpw_status mw_upload_read(mw_upload *out, mw_arena *arena, const mw_param *param,
                           const mw_node *value, mcpw_error **error)
{
    const mw_node *file = value->kind == MW_STRING ? object_for(arena, value) : value;
    const char *fault = shape_fault(file);
    fault = fault ? fault : read_file(out, arena, file);
    MW_TRY(mw_arena_status(arena, error));
    if (fault)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "\"%s\" must be %s", param->name, fault);
    return MCPW_OK;
}
