/* Styles, as in the table "Style Examples" of OpenAPI 3.1.1. Only our own delimiters stay bare. */
#include "gateway/rest/style.h"

#include "core/base/error.h"
#include "gateway/rest/kinds.h"
#include "gateway/rest/value.h"
#include "protocol/oauth/form.h"

/* These never delimit anything (RFC 3986, section 2.3). */
#define UNRESERVED "-._~"
/* With allowReserved, all that cannot end the value or start another field. */
#define RESERVED_IN_PATH UNRESERVED "/:@"
#define RESERVED_IN_QUERY UNRESERVED "/:@?!$'()*,=[]"
/* Many servers do not decode cookies, so all that RFC 6265 allows in a value stays. */
#define COOKIE_OCTETS UNRESERVED "!#$%&'()*+/:<=>?@[]^`{|}"
#define COOKIE_NAME UNRESERVED "!#$&'*^`|"

static const struct {
    const char *opening;
    const char *between_pairs;
    const char *between_items; /* of a value that is not exploded */
    bool has_names;
} styles[] = {
    [MW_STYLE_SIMPLE] = {"", ",", ",", false}, [MW_STYLE_LABEL] = {".", ".", ",", false},
    [MW_STYLE_MATRIX] = {";", ";", ",", true}, [MW_STYLE_FORM] = {"", "&", ",", true},
    [MW_STYLE_SPACES] = {"", "&", " ", true},  [MW_STYLE_PIPES] = {"", "&", "|", true},
    [MW_STYLE_DEEP] = {"", "&", ",", true},
};

typedef struct writer {
    mw_rest_request *request;
    const mw_param *param;
    mw_pairs *out;
    bool escapes;
    const char *kept; /* the punctuation that a value keeps */
} writer;

static bool is_container(const mw_node *value)
{
    return value->kind == MW_ARRAY || value->kind == MW_OBJECT;
}

static const char *escaped(const writer *self, const char *text, const char *kept)
{
    if (!self->escapes)
        return text;
    mw_auto(mw_buf) out = {0};
    mw_percent_encode(&out, text, kept);
    return mw_buf_keep(self->request->arena, &out).ptr;
}

static bool wants_integers(const mw_param *param)
{
    const mw_node *schema = mw_get(param->node, "schema");
    return (param->kinds & MW_KIND_NUMBERS) == MW_KIND_INTEGER ||
           mw_has_type(mw_get(schema ? schema : param->node, "items"), "integer");
}

/* An integer that came as 2.0 or 1e3 is written out. What no style can nest becomes JSON. */
static const char *text_of(const writer *self, const mw_node *value)
{
    mw_arena *arena = self->request->arena;
    int64_t whole = 0;
    if (self->param->is_json || is_container(value)) {
        mw_auto(mw_buf) json = {0};
        mw_value_copy(&json, value);
        return mw_buf_keep(arena, &json).ptr;
    }
    if (mw_integer(value, &whole) && wants_integers(self->param))
        return mw_format(arena, "%lld", (long long)whole);
    return value->text.ptr;
}

/* Each item may repeat a long name, so the pairs can be far larger than the arguments. */
static mcpw_status add_pair(const writer *self, mw_pair pair, mcpw_error **error)
{
    size_t most = mw_api_most_bytes(self->request->api);
    self->request->name_bytes += mw_cstr(pair.name).len;
    if (self->request->name_bytes > most)
        return mw_fail(error, MCPW_ERR_LIMIT, "with \"%s\", the names of the fields pass %zu bytes",
                       self->param->name, most);
    const char *kept = self->param->place == MW_IN_COOKIE ? COOKIE_NAME : UNRESERVED;
    pair.name = pair.name ? escaped(self, pair.name, kept) : NULL;
    mw_push(self->request->arena, self->out, pair);
    return MCPW_OK;
}

static mcpw_status add_value(const writer *self, const char *name, const mw_node *value,
                             mcpw_error **error)
{
    if (value->kind == MW_NULL)
        return MCPW_OK;
    mw_pair pair = {name, escaped(self, text_of(self, value), self->kept),
                    self->param->is_json || is_container(value)};
    return add_pair(self, pair, error);
}

/* Such as a[b][0][c]=1. `name` is given back as it came. */
static mcpw_status add_deep(const writer *self, mw_buf *name, const mw_node *value,
                            mcpw_error **error)
{
    if (!is_container(value))
        return add_value(self, mw_str_dup(self->request->arena, mw_buf_str(name)).ptr, value,
                         error);
    size_t len = name->len;
    size_t index = 0;
    mw_each_child(child, value) {
        if (value->kind == MW_ARRAY)
            mw_buf_printf(name, "[%zu]", index++);
        else if (child->key.len > 0 && !strpbrk(child->key.ptr, "[]"))
            mw_buf_printf(name, "[%s]", child->key.ptr);
        else
            return mw_fail(
                error, MCPW_ERR_ARGUMENT,
                "the keys in \"%s\" must not be empty or have [ or ]; nest objects instead",
                self->param->name);
        if (child->kind != MW_NULL)
            MW_TRY(add_deep(self, name, child, error));
        mw_buf_resize(name, len);
    }
    return MCPW_OK;
}

/* The name of an exploded member must not pass for another field of the request. */
static mcpw_status check_member(const mw_rest_request *request, const mw_param *param, mw_str name,
                                mcpw_error **error)
{
    /* Many servers take "a[]" and "a[b]" as "a". */
    const mw_str readings[] = {name, mw_until(name, "[")};
    for (size_t i = 0; i < MW_COUNT(readings); i++) {
        const void *owner = mw_rest_owner(request, param->place, readings[i]);
        if (owner && owner != param->node)
            return mw_fail(error, MCPW_ERR_ARGUMENT,
                           "\"%.64s\" in \"%s\" would replace another part of the request",
                           name.ptr, param->name);
    }
    return MCPW_OK;
}

static mcpw_status add_exploded(const writer *self, const char *name, const mw_node *value,
                                mcpw_error **error)
{
    bool is_object = value->kind == MW_OBJECT;
    mw_each_child(child, value) {
        const char *own = is_object ? child->key.ptr : name;
        if (is_object && self->param->style != MW_STYLE_SIMPLE)
            MW_TRY(check_member(self->request, self->param, child->key, error));
        if (is_object && name && child->kind == MW_ARRAY)
            MW_TRY(add_exploded(self, own, child, error));
        else
            MW_TRY(add_value(self, own, child, error));
    }
    return MCPW_OK;
}

static mcpw_status add_joined(const writer *self, const char *name, const mw_node *value,
                              mcpw_error **error)
{
    const char *chosen = mw_string(mw_get(self->param->node, "separator"));
    const char *between = chosen ? escaped(self, chosen, UNRESERVED)
                                 : escaped(self, styles[self->param->style].between_items, ",");
    const char *kept = strchr(self->kept, ',') ? UNRESERVED : self->kept;
    mw_auto(mw_buf) text = {0};
    bool has_items = false;
    mw_each_child(child, value) {
        if (child->kind == MW_NULL)
            continue;
        mw_buf_puts(&text, has_items ? between : "");
        if (value->kind == MW_OBJECT)
            mw_buf_printf(&text, "%s%s", escaped(self, child->key.ptr, UNRESERVED), between);
        mw_buf_puts(&text, escaped(self, text_of(self, child), kept));
        has_items = true;
    }
    mw_pair pair = {.name = name, .value = mw_buf_keep(self->request->arena, &text).ptr};
    return has_items ? add_pair(self, pair, error) : MCPW_OK;
}

static const char *kept_by(const mw_param *param)
{
    if (param->place == MW_IN_COOKIE)
        return COOKIE_OCTETS;
    if (!mw_is_true(mw_get(param->node, "allowReserved")))
        return UNRESERVED;
    return param->place == MW_IN_PATH ? RESERVED_IN_PATH : RESERVED_IN_QUERY;
}

mcpw_status mw_style_expand(mw_pairs *out, mw_rest_request *request, const mw_param *param,
                            const mw_node *value, mcpw_error **error)
{
    bool is_part = param->place == MW_IN_BODY && request->operation->body == MW_BODY_MULTIPART;
    const writer self = {request, param, out, .escapes = !is_part && param->place != MW_IN_HEADER,
                         .kept = kept_by(param)};
    const char *name = styles[param->style].has_names ? param->wire_name : NULL;
    /* An object is one part with JSON in it, unless the manifest asks for a style. */
    bool is_json_part = is_part && value->kind == MW_OBJECT && !mw_get(param->node, "style") &&
                        !mw_get(param->node, "explode");
    if (!is_container(value) || param->is_json || is_json_part)
        return add_value(&self, name, value, error);
    if (param->style == MW_STYLE_DEEP) {
        mw_auto(mw_buf) path = MW_CHILD_OF(request->arena);
        mw_buf_puts(&path, name);
        return add_deep(&self, &path, value, error);
    }
    return (param->is_exploded ? add_exploded : add_joined)(&self, name, value, error);
}

mcpw_status mw_style_write(mw_buf *out, mw_rest_request *request, const mw_param *param,
                           const mw_node *value, mcpw_error **error)
{
    mw_pairs pairs = {0};
    MW_TRY(mw_style_expand(&pairs, request, param, value, error));
    const char *between = param->place == MW_IN_COOKIE ? "; " : styles[param->style].between_pairs;
    const char *before = out->len > 0 ? between : styles[param->style].opening;
    mw_each(pair, &pairs) {
        bool has_sign = pair->name && (*pair->value || param->style != MW_STYLE_MATRIX);
        mw_buf_printf(out, "%s%s%s%s", before, mw_cstr(pair->name).ptr, has_sign ? "=" : "",
                      pair->value);
        before = between;
    }
    return MCPW_OK;
}
