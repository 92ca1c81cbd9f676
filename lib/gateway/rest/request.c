/* Making a request. Each value is checked or escaped, so that it stays in its own place. */
#include "gateway/rest/request.h"

#include "core/base/error.h"
#include "gateway/rest/body.h"
#include "gateway/rest/fixed.h"
#include "gateway/rest/style.h"
#include "gateway/rest/value.h"
#include "protocol/oauth/form.h"

/* What is gathered for the URL and the headers. */
typedef struct draft {
    mw_buf url;
    mw_buf query;
    mw_buf carried;
    mw_buf cookies;
} draft;

/* The owner of each name that is not a parameter's. */
static const char fixed_owner;

static void draft_cleanup(draft *self)
{
    mw_buf_cleanup(&self->url);
    mw_buf_cleanup(&self->query);
    mw_buf_cleanup(&self->carried);
    mw_buf_cleanup(&self->cookies);
}

static mw_str owner_key(const mw_rest_request *self, mw_param_place place, mw_str name)
{
    const char *key = mw_format(self->arena, "%d %.*s", (int)place, MW_STR_ARG(name));
    return mw_str_lower(self->arena, mw_cstr(key));
}

const void *mw_rest_owner(const mw_rest_request *request, mw_param_place place, mw_str name)
{
    return mw_map_get(&request->owners, owner_key(request, place, name));
}

static void set_owner(mw_rest_request *self, mw_param_place place, mw_str name, const void *owner)
{
    mw_map_put(self->arena, &self->owners, owner_key(self, place, name), owner);
}

/* libcurl would send the "user:password" of a URL as a credential. */
static void write_base(mw_buf *url, const mw_rest_request *self)
{
    mw_str base = self->destination.base;
    const char *host = mw_find(base, MW_STR("://"));
    mw_str rest = host ? mw_str_skip(base, (size_t)(host - base.ptr) + strlen("://")) : base;
    mw_str login = mw_until(rest, "@/");
    bool drops_login =
        self->operation->is_anonymous && mw_starts_with(mw_str_skip(rest, login.len), "@");
    mw_buf_add(url, mw_str_between(base.ptr, rest.ptr));
    mw_buf_add(url, mw_str_skip(rest, drops_login ? login.len + 1 : 0));
}

/* Styles join values, so what they have made is checked as the API will read it. */
static mcpw_status write_segment(mw_buf *url, mw_rest_request *self, mw_str name,
                                 mcpw_error **error)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(self->arena);
    mw_auto(mw_buf) decoded = MW_CHILD_OF(self->arena);
    const mw_param *param = mw_operation_param(self->operation, name);
    MW_TRY(mw_style_write(&text, self, param, *mw_rest_value(self, name), error));
    mw_str written = mw_buf_str(&text);
    /* An id such as "/groups/7" brings the slash that the template has too. */
    if (mw_starts_with(written, "/") && mw_ends_with(mw_buf_str(url), "/"))
        written = mw_str_skip(written, 1);
    mw_buf_add_percent_decoded(&decoded, written);
    MW_TRY(mw_arena_status(self->arena, error));
    if (mw_leaves_segment(mw_buf_str(&decoded)) || mw_find(mw_buf_str(&text), MW_STR("//")))
        return mw_fail(
            error, MCPW_ERR_ARGUMENT,
            "\"%s\" must be a name in a path, without a part that is empty, \".\" or \"..\"",
            param->name);
    mw_buf_add(url, written);
    return MCPW_OK;
}

static mcpw_status write_path(mw_buf *url, mw_rest_request *self, mcpw_error **error)
{
    mw_str rest = mw_get(self->operation->node, "path")->text;
    for (mw_str literal, name; mw_split(&rest, '{', &literal);) {
        mw_buf_add(url, literal);
        if (mw_split(&rest, '}', &name))
            MW_TRY(write_segment(url, self, name, error));
    }
    return MCPW_OK;
}

/* NULL if the request has no header of that name. */
static const char **header_named(const mw_rest_request *self, const char *name)
{
    mw_each(line, &self->headers)
        if (mw_str_equal_nocase(mw_until(mw_cstr(*line), ":"), mw_cstr(name)))
            return line;
    return NULL;
}

/* The first header of a name wins. */
static void add_header(mw_rest_request *self, const char *name, const char *value)
{
    if (!header_named(self, name))
        mw_push(self->arena, &self->headers, mw_format(self->arena, "%s: %s", name, value));
}

static void write_fixed(draft *out, mw_rest_request *self, const mw_fixed *field)
{
    set_owner(self, field->place, mw_cstr(field->name), &fixed_owner);
    if (field->place == MW_IN_COOKIE) {
        mw_buf_puts(&out->cookies, out->cookies.len > 0 ? "; " : "");
        mw_buf_printf(&out->cookies, "%s=%s", field->name, field->value);
    } else if (field->place == MW_IN_HEADER) {
        add_header(self, field->name, field->value);
    } else if (field->value) {
        mw_form_add(&out->carried, field->name, field->value);
    } else {
        mw_buf_puts(&out->carried, out->carried.len > 0 ? "&" : "");
        mw_form_escape(&out->carried, field->name);
    }
    mw_str cookies = mw_cstr(field->value);
    if (field->place == MW_IN_HEADER && mw_str_equal_nocase(mw_cstr(field->name), MW_STR("Cookie")))
        for (mw_str cookie; mw_split(&cookies, ';', &cookie);)
            set_owner(self, MW_IN_COOKIE, mw_trim(mw_until(cookie, "=")), &fixed_owner);
}

/* A document may declare a parameter for what the user has fixed, such as a key. The user wins. */
static mcpw_status settle_values(mw_rest_request *self, mcpw_error **error)
{
    const mw_operation *operation = self->operation;
    mw_each(param, &operation->params) {
        const mw_node **value = &self->values[param - operation->params.items];
        mw_str name = mw_cstr(param->wire_name);
        const void *owner = mw_rest_owner(self, param->place, name);
        if (owner == &fixed_owner && (operation->is_literal || param->place == MW_IN_COOKIE))
            *value = NULL;
        else if (!*value && (param->is_required || param->place == MW_IN_PATH))
            return mw_fail(error, MCPW_ERR_ARGUMENT, "the argument \"%s\" is missing", param->name);
        if (!owner)
            set_owner(self, param->place, name, param->node);
    }
    return MCPW_OK;
}

static mcpw_status write_param(draft *out, mw_rest_request *self, const mw_param *param,
                               const mw_node *value, mcpw_error **error)
{
    bool is_carried = mw_default_is_variable(self->operation, param);
    if (param->place == MW_IN_QUERY)
        return mw_style_write(is_carried ? &out->carried : &out->query, self, param, value, error);
    if (param->place == MW_IN_COOKIE)
        return mw_style_write(&out->cookies, self, param, value, error);
    if (param->place == MW_IN_HEADER) {
        mw_auto(mw_buf) text = MW_CHILD_OF(self->arena);
        MW_TRY(mw_style_write(&text, self, param, value, error));
        add_header(self, param->wire_name, mw_buf_str(&text).ptr);
    }
    return MCPW_OK;
}

static void write_cookies(mw_rest_request *self, const mw_buf *cookies)
{
    const char **fixed = header_named(self, "Cookie");
    if (cookies->len > 0 && fixed)
        *fixed = mw_format(self->arena, "%s; %s", *fixed, cookies->data);
    else if (cookies->len > 0)
        add_header(self, "Cookie", cookies->data);
}

/* A type that the body asks for replaces a fixed one, which is meant for JSON. */
static mcpw_status write_body(mw_rest_request *self, mcpw_error **error)
{
    mw_rest_body body;
    MW_TRY(mw_rest_body_write(&body, self, error));
    self->body = body.bytes;
    const char **fixed = header_named(self, "Content-Type");
    if (body.type && fixed)
        *fixed = mw_format(self->arena, "Content-Type: %s", body.type);
    else if (body.type || body.bytes.len > 0)
        add_header(self, "Content-Type", body.type ? body.type : "application/json");
    return MCPW_OK;
}

mcpw_status mw_rest_request_write(mw_rest_request *self, mcpw_error **error)
{
    mw_arena *arena = self->arena;
    mw_auto(draft) out = {.url = MW_CHILD_OF(arena),
                          .query = MW_CHILD_OF(arena),
                          .carried = MW_CHILD_OF(arena),
                          .cookies = MW_CHILD_OF(arena)};
    self->headers = (mw_strings){0};
    self->owners = (mw_map){0};
    self->name_bytes = 0;
    MW_TRY(mw_api_destination(&self->destination, arena, self->api, self->operation, error));
    write_base(&out.url, self);
    mw_fixed_list fixed = {0};
    MW_TRY(mw_fixed_gather(&fixed, self, error));
    mw_each(field, &fixed)
        write_fixed(&out, self, field);
    MW_TRY(settle_values(self, error));
    MW_TRY(write_path(&out.url, self, error));
    mw_each(param, &self->operation->params) {
        const mw_node *value = self->values[param - self->operation->params.items];
        if (value)
            MW_TRY(write_param(&out, self, param, value, error));
    }
    self->carried = mw_buf_keep(arena, &out.carried);
    bool has_both = out.query.len > 0 && out.carried.len > 0;
    mw_buf_printf(&out.query, "%s%s", has_both ? "&" : "", self->carried.ptr);
    if (out.query.len > 0)
        mw_buf_printf(&out.url, "?%s", out.query.data);
    write_cookies(self, &out.cookies);
    MW_TRY(write_body(self, error));
    if (!self->operation->download)
        add_header(self, "Accept", "application/json, */*;q=0.8");
    MW_TRY(mw_arena_status(arena, error));
    return mw_url_parse(&self->url, arena, out.url.data, NULL, error);
}

void mw_rest_request_describe(mw_buf *out, const mw_rest_request *self)
{
    mw_buf_printf(out, "%s %s\n", self->operation->method->name, self->url.text);
    mw_each(header, &self->headers)
        mw_buf_printf(out, "%s\n", *header);
    mw_buf_putc(out, '\n');
    mw_buf_add(out, self->body);
}
