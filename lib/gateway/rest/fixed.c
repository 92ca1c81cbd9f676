/* Choosing the fixed values of a request, and expanding their variables. */
#include "gateway/rest/fixed.h"

#include "clients/config/reference.h"

static void add_credentials(mw_fixed_list *out, const mw_rest_request *request)
{
    mw_each(each, &request->destination.credentials)
        mw_push(request->arena, out, (mw_fixed){each->place, each->name, each->value});
}

/* Names count too, so that a variable which is not sent need not be set. */
static bool is_credential(const mw_rest_request *request, const mw_node *constant)
{
    const mw_node *listed = mw_get(request->api->manifest.root, "secrets");
    bool found = mw_name_is_secret(constant->key);
    mw_str rest = constant->text;
    for (mw_reference variable; mw_next_reference(&rest, MW_FORM_BRACED, &variable);)
        found |= mw_name_is_secret(variable.name) || mw_has_string(listed, variable.name);
    const char *value = "";
    (void)mw_api_expand(&value, request->arena, request->api, constant->text, NULL);
    mw_each(secret, &request->api->credentials.values)
        found |= mw_find(mw_cstr(value), *secret) != NULL;
    return found;
}

static mcpw_status add_constant(mw_fixed_list *out, const mw_rest_request *request,
                                mw_param_place place, const mw_node *constant, bool is_literal,
                                mcpw_error **error)
{
    const char *value = mw_string(constant);
    if (value && !is_literal)
        MW_TRY(mw_api_expand(&value, request->arena, request->api, constant->text, error));
    if (!value || *value)
        mw_push(request->arena, out, (mw_fixed){place, constant->key.ptr, value});
    return MCPW_OK;
}

/* An operation's constants replace the manifest's. */
static mcpw_status add_constants(mw_fixed_list *out, const mw_rest_request *request,
                                 mw_param_place place, const char *key, mcpw_error **error)
{
    const mw_operation *operation = request->operation;
    const mw_node *own = mw_get(operation->node, key);
    mw_each_child(constant, own)
        MW_TRY(add_constant(out, request, place, constant, operation->is_literal, error));
    mw_each_child(constant, mw_get(request->api->manifest.root, key))
        if (!mw_get_str(own, constant->key) &&
            !(operation->is_anonymous && is_credential(request, constant)))
            MW_TRY(add_constant(out, request, place, constant, false, error));
    return MCPW_OK;
}

mcpw_status mw_fixed_gather(mw_fixed_list *out, const mw_rest_request *request, mcpw_error **error)
{
    if (!request->operation->is_anonymous)
        add_credentials(out, request);
    MW_TRY(add_constants(out, request, MW_IN_HEADER, "headers", error));
    return add_constants(out, request, MW_IN_QUERY, "query", error);
}
