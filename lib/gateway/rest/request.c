/* Making a request. Each value is checked or escaped, so that it stays in its own place. */
#include "gateway/rest/request.h"

#include "clients/config/reference.h"
#include "core/base/error.h"
#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "gateway/rest/value.h"
#include "protocol/oauth/form.h"

const mw_node **mw_rest_value(const mw_rest_request *request, mw_str name)
{
    const mw_param *param = mw_operation_param(request->operation, name);
    return param ? &request->values[param - request->operation->params.items] : NULL;
}

bool mw_rest_is_given(const mw_rest_request *request, const char *name)
{
    const mw_node *value = mw_get(request->given, name);
    return value && value->kind != MW_NULL;
}

static bool has_variable_default(const mw_param *param)
{
    return mw_has_reference(mw_string_bytes(mw_get(param->node, "default")), MW_FORM_BRACED);
}

static mcpw_status read_value(const mw_node **out, mw_rest_request *self, const mw_param *param,
                              mcpw_error **error)
{
    bool is_given =
        mw_rest_is_given(self, param->name) ||
        (mw_get(self->given, param->name) && mw_is_true(mw_get(param->node, "nullable")));
    *out = is_given ? mw_get(self->given, param->name) : mw_get(param->node, "default");
    if (!is_given && has_variable_default(param)) {
        const char *text = NULL;
        MW_TRY(mw_api_expand(&text, self->arena, self->api, (*out)->text, error));
        const char *json = mw_quoted(self->arena, mw_cstr(text));
        *out = *text ? mw_json_tree(self->arena, mw_cstr(json), 0) : NULL;
    }
    const char *fault = *out ? mw_argument_fault(self->arena, param, *out) : NULL;
    MW_TRY(mw_arena_status(self->arena, error));
    if (fault)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "%s\"%s\" must be %s",
                       is_given ? "" : "the default of ", param->name, fault);
    if (!*out && (param->is_required || param->place == MW_IN_PATH))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the argument \"%s\" is missing", param->name);
    return MCPW_OK;
}

mcpw_status mw_rest_request_read(mw_rest_request *self, const char *arguments, mcpw_error **error)
{
    const mw_operation *operation = self->operation;
    mw_doc doc;
    (void)mw_json_read(&doc, self->arena, mw_str_dup(self->arena, mw_cstr(arguments)),
                       (mw_json_options){0});
    self->given = doc.root;
    self->values = mw_new_array(self->arena, const mw_node *, operation->params.count + 1);
    MW_TRY(mw_arena_status(self->arena, error));
    if (!self->given)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the arguments are not JSON: %s",
                       doc.error.message);
    mw_each_child(member, self->given)
        if (!mw_operation_param(operation, member->key)) {
            mw_error_set(error, MCPW_ERR_ARGUMENT, "there is no argument \"%.64s\"",
                         member->key.ptr);
            const char *hint = mw_operation_hint(self->arena, operation, member->key);
            mw_error_hint(error, "%s", hint ? hint : "give none");
            return MCPW_ERR_ARGUMENT;
        }
    for (size_t i = 0; i < operation->params.count; i++)
        MW_TRY(read_value(&self->values[i], self, &operation->params.items[i], error));
    return mw_rest_request_write(self, error);
}

/* A scalar outside the body. An integer that came as 2.0 or 1e3 is written out. */
static const char *text_of(mw_arena *arena, const mw_node *rules, const mw_node *value)
{
    int64_t whole = 0;
    if (mw_has_type(rules, "integer") && mw_integer(value, &whole))
        return mw_format(arena, "%lld", (long long)whole);
    return value->text.ptr;
}

static mcpw_status write_base(mw_buf *url, mw_rest_request *self, mcpw_error **error)
{
    const mw_node *written = mw_get(self->api->manifest.root, "baseUrl");
    const char *text = NULL;
    MW_TRY(mw_api_expand(&text, self->arena, self->api, written->text, error));
    /* The base is parsed alone, so that the path cannot end up as the host. */
    mw_url base;
    mcpw_status status = mw_url_parse(&base, self->arena, text, NULL, NULL);
    if (status == MCPW_ERR_ARGUMENT || strpbrk(text, "?#"))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "the manifest's baseUrl is not an http:// or https:// address without ? and "
                       "#; check its variables");
    if (status != MCPW_OK)
        MW_TRY(mw_url_parse(&base, self->arena, text, NULL, error));
    mw_str trimmed = mw_cstr(base.text);
    while (mw_ends_with(trimmed, "/"))
        trimmed.len--;
    mw_buf_add(url, trimmed);
    return MCPW_OK;
}

static void write_path(mw_buf *url, mw_rest_request *self)
{
    mw_str rest = mw_get(self->operation->node, "path")->text;
    for (mw_str literal, name; mw_split(&rest, '{', &literal);) {
        mw_buf_add(url, literal);
        if (mw_split(&rest, '}', &name))
            mw_form_escape(url,
                           text_of(self->arena, mw_operation_param(self->operation, name)->node,
                                   *mw_rest_value(self, name)));
    }
}

static void add_to_query(mw_buf *query, mw_arena *arena, const mw_param *param,
                         const mw_node *value)
{
    if (value->kind != MW_ARRAY)
        mw_form_add(query, param->wire_name, text_of(arena, param->node, value));
    const char *separator = mw_string(mw_get(param->node, "separator"));
    mw_each_child(item, value) {
        const char *text = text_of(arena, mw_get(param->node, "items"), item);
        if (separator && item != value->first) {
            mw_form_escape(query, separator);
            mw_form_escape(query, text);
        } else {
            mw_form_add(query, param->wire_name, text);
        }
    }
}

/* The first header of a name wins. */
static void add_header(mw_rest_request *self, const char *name, const char *value)
{
    mw_each(line, &self->headers)
        if (mw_str_equal_nocase(mw_until(mw_cstr(*line), ":"), mw_cstr(name)))
            return;
    mw_push(self->arena, &self->headers, mw_format(self->arena, "%s: %s", name, value));
}

/* An operation's constants replace the manifest's. Without a `query`, they are headers. */
static mcpw_status write_constants(mw_rest_request *self, const char *key, mw_buf *query,
                                   mcpw_error **error)
{
    const mw_node *own = mw_get(self->operation->node, key);
    const mw_node *layers[] = {own, mw_get(self->api->manifest.root, key)};
    for (size_t i = 0; i < MW_COUNT(layers); i++)
        mw_each_child(constant, layers[i]) {
            const char *value = "";
            if (i == 0 || !mw_get_str(own, constant->key))
                MW_TRY(mw_api_expand(&value, self->arena, self->api, constant->text, error));
            if (*value && !query)
                add_header(self, constant->key.ptr, value);
            else if (*value)
                mw_form_add(query, constant->key.ptr, value);
        }
    return MCPW_OK;
}

static void write_body(mw_rest_request *self)
{
    mw_auto(mw_buf) body = {0};
    bool is_object = false;
    mw_each(param, &self->operation->params) {
        const mw_node *value = self->values[param - self->operation->params.items];
        if (param->place != MW_IN_BODY || (!value && !self->operation->method->has_body))
            continue;
        is_object = !mw_is_true(mw_get(param->node, "whole"));
        if (is_object && body.len == 0)
            mw_put_open(&body, NULL, '{');
        mw_put_value(&body, is_object ? param->wire_name : NULL, value);
    }
    if (is_object)
        mw_buf_putc(&body, '}');
    if (body.len > 0)
        add_header(self, "Content-Type", "application/json");
    if (body.len > 0 || body.failed || self->operation->method->has_body)
        self->body = mw_buf_keep(self->arena, &body);
}

mcpw_status mw_rest_request_write(mw_rest_request *self, mcpw_error **error)
{
    mw_arena *arena = self->arena;
    mw_auto(mw_buf) url = MW_CHILD_OF(arena);
    mw_auto(mw_buf) query = MW_CHILD_OF(arena);
    mw_auto(mw_buf) carried = {0};
    self->headers = (mw_strings){0};
    MW_TRY(write_base(&url, self, error));
    write_path(&url, self);
    MW_TRY(write_constants(self, "headers", NULL, error));
    MW_TRY(write_constants(self, "query", &carried, error));
    mw_each(param, &self->operation->params) {
        const mw_node *value = self->values[param - self->operation->params.items];
        if (value && param->place == MW_IN_QUERY)
            add_to_query(has_variable_default(param) ? &carried : &query, arena, param, value);
        if (value && param->place == MW_IN_HEADER)
            add_header(self, param->wire_name, text_of(arena, param->node, value));
    }
    self->carried = mw_buf_keep(arena, &carried);
    mw_buf_printf(&query, "%s%s", query.len > 0 && carried.len > 0 ? "&" : "", self->carried.ptr);
    if (query.len > 0)
        mw_buf_printf(&url, "?%s", query.data);
    write_body(self);
    if (!self->operation->download)
        add_header(self, "Accept", "application/json, */*;q=0.8");
    MW_TRY(mw_arena_status(arena, error));
    return mw_url_parse(&self->url, arena, url.data, NULL, error);
}

void mw_rest_request_describe(mw_buf *out, const mw_rest_request *self)
{
    mw_buf_printf(out, "%s %s\n", self->operation->method->name, self->url.text);
    mw_each(header, &self->headers)
        mw_buf_printf(out, "%s\n", *header);
    mw_buf_printf(out, "\n%s", self->body.ptr ? self->body.ptr : "");
}
