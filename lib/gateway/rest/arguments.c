/* Reading the arguments of a call, and filling in the defaults. */
#include "core/base/error.h"
#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "gateway/rest/kinds.h"
#include "gateway/rest/request.h"
#include "gateway/rest/value.h"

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

/* `what` stands before the parameter's name in an error. */
static mcpw_status check(const mw_rest_request *self, const mw_param *param, const mw_node *value,
                         const char *what, mcpw_error **error)
{
    const char *fault =
        value ? mw_argument_fault(self->arena, self->operation, param, value) : NULL;
    MW_TRY(mw_arena_status(self->arena, error));
    if (fault)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "%s\"%s\" must be %s", what, param->name, fault);
    return MCPW_OK;
}

/* Models often give null for an argument that they mean to leave out. */
static bool sends_null(const mw_operation *operation, const mw_param *param)
{
    if (mw_is_true(mw_get(param->node, "nullable")))
        return !param->is_file;
    return mw_param_is_in_json(operation, param) && !param->is_whole && param->kinds & MW_KIND_NULL;
}

static mcpw_status read_argument(mw_rest_request *self, const mw_node *value, mcpw_error **error)
{
    const mw_param *param = mw_operation_param(self->operation, value->key);
    if (!param) {
        mw_error_set(error, MCPW_ERR_ARGUMENT, "there is no argument \"%.64s\"", value->key.ptr);
        const char *hint = mw_operation_hint(self->arena, self->operation, value->key);
        mw_error_hint(error, "%s", hint ? hint : "give none");
        return MCPW_ERR_ARGUMENT;
    }
    if (value->kind == MW_NULL && !sends_null(self->operation, param))
        return MCPW_OK;
    if (mw_get(param->node, "schema") && !param->is_file)
        value = mw_kinds_convert(self->arena, param->kinds, value);
    self->values[param - self->operation->params.items] = value;
    return check(self, param, value, "", error);
}

static mcpw_status read_default(const mw_node **out, mw_rest_request *self, const mw_param *param,
                                mcpw_error **error)
{
    *out = mw_get(param->node, "default");
    if (mw_default_is_variable(self->operation, param)) {
        const char *text = NULL;
        MW_TRY(mw_api_expand(&text, self->arena, self->api, (*out)->text, error));
        const char *json = mw_quoted(self->arena, mw_cstr(text));
        *out = *text ? mw_json_tree(self->arena, mw_cstr(json), 0) : NULL;
    }
    return check(self, param, *out, "the default of ", error);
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
        MW_TRY(read_argument(self, member, error));
    for (size_t i = 0; i < operation->params.count; i++)
        if (!self->values[i])
            MW_TRY(read_default(&self->values[i], self, &operation->params.items[i], error));
    return mw_rest_request_write(self, error);
}
