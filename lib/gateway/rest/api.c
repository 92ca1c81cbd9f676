/* Where requests go, the variables in them, and which of their values are credentials. */
#include "gateway/rest/api.h"

#include "clients/config/reference.h"
#include "core/base/base64.h"
#include "core/base/error.h"

enum {
    /* Masking a shorter text of the manifest, such as a "key" of "name", would garble results. */
    SHORTEST_LITERAL = 8,
    SHORTEST_RANDOM = 16,
};

static mw_str value_of(const mw_api *api, mw_str name)
{
    return mw_cstr(mw_env_lookup(api->environment, name));
}

mcpw_status mw_api_expand(const char **out, mw_arena *arena, const mw_api *api, mw_str text,
                          mcpw_error **error)
{
    *out = "";
    mw_auto(mw_buf) expanded = {0};
    for (mw_reference found; mw_next_reference(&text, MW_FORM_BRACED, &found);) {
        mw_str value = value_of(api, found.name);
        if (value.len == 0 && !found.fallback.ptr) {
            mw_error_set(error, MCPW_ERR_NOT_FOUND, "the variable %.*s is not set",
                         MW_STR_ARG(found.name));
            mw_error_hint(error, "the user must set it where mcpw starts");
            return MCPW_ERR_NOT_FOUND;
        }
        mw_buf_add(&expanded, found.before);
        mw_buf_add(&expanded, value.len > 0 ? value : found.fallback);
    }
    mw_buf_add(&expanded, text);
    *out = mw_buf_keep(arena, &expanded).ptr;
    return mw_arena_status(arena, error);
}

mcpw_status mw_base_url_parse(mw_url *out, mw_arena *arena, const char *text, const char *what,
                              mcpw_error **error)
{
    /* The base is parsed alone, so that the path cannot end up as the host. */
    mcpw_status status = mw_url_parse(out, arena, text, NULL, NULL);
    if (status == MCPW_ERR_ARGUMENT || strpbrk(text, "?#"))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "%s is not an http:// or https:// address without ? and #", what);
    if (status != MCPW_OK)
        MW_TRY(mw_url_parse(out, arena, text, NULL, error));
    mw_str trimmed = mw_cstr(out->text);
    while (mw_ends_with(trimmed, "/"))
        trimmed.len--;
    out->text = mw_str_dup(arena, trimmed).ptr;
    return mw_arena_status(arena, error);
}

mcpw_status mw_api_destination(mw_destination *out, mw_arena *arena, const mw_api *api,
                               const mw_operation *operation, mcpw_error **error)
{
    *out = (mw_destination){0};
    if (api->find_destination)
        return api->find_destination(out, arena, api, operation, error);
    const char *text = NULL;
    mw_url base;
    MW_TRY(mw_api_expand(&text, arena, api, mw_get(api->manifest.root, "baseUrl")->text, error));
    mcpw_status status = mw_base_url_parse(&base, arena, text, "the manifest's baseUrl", error);
    if (status == MCPW_ERR_ARGUMENT)
        mw_error_hint(error, "check its variables");
    MW_TRY(status);
    out->base = mw_cstr(base.text);
    return MCPW_OK;
}

static bool looks_random(mw_str value)
{
    return value.len >= SHORTEST_RANDOM && strpbrk(value.ptr, "0123456789") &&
           !strpbrk(value.ptr, " @") && !strstr(value.ptr, "://");
}

/* An API may echo what it decoded of "Basic ...". */
static void learn_basic(mw_api *api, mw_str value)
{
    mw_str pair;
    mw_str user;
    if (!mw_starts_with_nocase(value, "Basic ") ||
        !mw_base64_decode(&pair, &api->arena, mw_secret_part(value)))
        return;
    mw_str password = pair;
    if (!mw_split(&password, ':', &user) || !password.ptr)
        return;
    mw_secrets_add(&api->arena, &api->credentials, password.len > 0 ? password : user);
    /* The pair can be told from data even if the password alone cannot. */
    if (password.len > 0)
        mw_secrets_add(&api->arena, &api->credentials, pair);
}

void mw_api_learn_secret(mw_api *api, mw_str value)
{
    mw_secrets_add(&api->arena, &api->credentials, mw_secret_part(value));
    learn_basic(api, value);
}

/* Learn the credentials in the `text` of a field, and return that text with its variables. */
static mw_str learn(mw_api *api, mw_str field, mw_str text, bool is_constant)
{
    const char *expanded = "";
    (void)mw_api_expand(&expanded, &api->arena, api, text.len > 0 ? text : MW_STR(""), NULL);
    for (mw_reference found; mw_next_reference(&text, MW_FORM_BRACED, &found);) {
        mw_str variable = value_of(api, found.name);
        if (mw_name_is_secret(field) || mw_name_is_secret(found.name) ||
            (is_constant && looks_random(variable)))
            mw_secrets_add(&api->arena, &api->credentials, mw_secret_part(variable));
    }
    mw_str value = mw_cstr(expanded);
    if (mw_secret_part(value).len >= SHORTEST_LITERAL)
        mw_secrets_learn(&api->arena, &api->credentials, field, value);
    learn_basic(api, value);
    return value;
}

static void learn_constants(mw_api *api, const mw_node *holder)
{
    mw_each_child(header, mw_get(holder, "headers"))
        learn(api, header->key, header->text, true);
    mw_each_child(pair, mw_get(holder, "query"))
        learn(api, pair->key, pair->text, true);
}

/* libcurl sends the "user:password" of a URL in base64. */
void mw_api_learn_user_info(mw_api *api, mw_str url)
{
    const char *start = mw_find(url, MW_STR("://"));
    start = start ? start + strlen("://") : url.ptr;
    size_t len = strcspn(start, "@/");
    if (start[len] != '@')
        return;
    mw_auto(mw_buf) pair = {0};
    mw_buf_add_percent_decoded(&pair, (mw_str){start, len});
    mw_buf_puts(&pair, mw_find(mw_buf_str(&pair), MW_STR(":")) ? "" : ":");
    mw_str login = mw_buf_keep(&api->arena, &pair);
    learn(api, MW_STR("Authorization"), mw_basic_authorization(&api->arena, login), true);
}

void mw_api_learn_credentials(mw_api *api)
{
    const mw_node *root = api->manifest.root;
    mw_each_child(name, mw_get(root, "secrets"))
        mw_secrets_add(&api->arena, &api->credentials, value_of(api, name->text));
    mw_api_learn_user_info(api, learn(api, MW_STR(""), mw_get(root, "baseUrl")->text, false));
    learn_constants(api, root);
    mw_each(operation, &api->manifest.operations) {
        learn_constants(api, operation->node);
        mw_each(param, &operation->params)
            learn(api, mw_cstr(param->wire_name), mw_string_bytes(mw_get(param->node, "default")),
                  false);
    }
}
