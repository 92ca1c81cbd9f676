/* Reading the parameters of an operation, and checking that each fits its place. */
#include "gateway/rest/kinds.h"
#include "gateway/rest/reader_internal.h"
#include "gateway/rest/value.h"
#include "protocol/http/http.h"

#define IN(place) (1U << MW_IN_##place)

static const unsigned places_of_style[] = {
    [MW_STYLE_SIMPLE] = IN(PATH) | IN(HEADER),
    [MW_STYLE_LABEL] = IN(PATH),
    [MW_STYLE_MATRIX] = IN(PATH),
    [MW_STYLE_FORM] = IN(QUERY) | IN(COOKIE) | IN(BODY),
    [MW_STYLE_SPACES] = IN(QUERY) | IN(BODY),
    [MW_STYLE_PIPES] = IN(QUERY) | IN(BODY),
    [MW_STYLE_DEEP] = IN(QUERY) | IN(BODY),
};

/* The parts of a request that have an owner already. */
typedef struct claims {
    mw_map names;
    bool has_body;
    bool has_whole_body;
} claims;

static void check_choices(mw_manifest_reader *self, const mw_node *rules)
{
    mw_check_only(self, rules, "enum",
                  !mw_has_type(rules, "array") && !mw_has_type(rules, "object"),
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

static void check_type(mw_manifest_reader *self, const mw_param *param)
{
    static const char *const details[] = {"enum", "minimum", "maximum", "items"};
    const mw_node *node = param->node;
    if (mw_get(node, "schema") || param->is_file) {
        for (size_t i = 0; i < MW_COUNT(details); i++)
            mw_check_only(self, node, details[i], false,
                          "parameters without \"schema\" or \"file\"");
        return;
    }
    if (!mw_get(node, "type"))
        mw_mistake(self, node->raw_key, NULL, "a parameter needs \"type\" or \"schema\"");
    bool is_number = mw_has_type(node, "integer") || mw_has_type(node, "number");
    mw_check_only(self, node, "minimum", is_number, "numbers");
    mw_check_only(self, node, "maximum", is_number, "numbers");
    mw_check_only(self, node, "items", mw_has_type(node, "array"), "arrays");
    check_choices(self, node);
    if (mw_fields(node, "items") && mw_check_part(self, mw_get(node, "items"), MW_PART_ITEMS))
        check_choices(self, mw_get(node, "items"));
}

static void check_style(mw_manifest_reader *self, const mw_operation *operation,
                        const mw_param *param)
{
    static const char *const keys[] = {"style", "explode", "separator", "allowReserved", "json"};
    const mw_node *node = param->node;
    bool has_style = !mw_param_is_in_json(operation, param) && !param->is_file;
    for (size_t i = 0; i < MW_COUNT(keys); i++)
        mw_check_only(self, node, keys[i], has_style, "values that are neither files nor in JSON");
    if (!has_style)
        return;
    if (!(places_of_style[param->style] & 1U << param->place))
        mw_mistake(self, mw_get(node, "style")->raw, NULL, "a %s parameter cannot have this style",
                   mw_param_places[param->place]);
    mw_check_only(self, node, "separator", param->kinds & MW_KIND_ARRAY, "arrays");
    mw_str separator = mw_string_bytes(mw_get(node, "separator"));
    if (param->place == MW_IN_HEADER && mw_http_has_control(separator))
        mw_mistake(self, mw_get(node, "separator")->raw, NULL, "a header must stay on one line");
}

static void check_place(mw_manifest_reader *self, const mw_operation *operation,
                        const mw_param *param)
{
    const mw_node *node = param->node;
    bool in_body = param->place == MW_IN_BODY;
    bool is_part = in_body && operation->body == MW_BODY_MULTIPART && !param->is_whole;
    bool is_all = in_body && operation->body == MW_BODY_JSON && param->is_whole;
    mw_check_only(self, node, "nullable", mw_param_is_in_json(operation, param), "a JSON body");
    mw_check_only(self, node, "whole", in_body, "the body");
    mw_check_only(self, node, "file", is_part || is_all, "a multipart part or a whole body");
    mw_check_only(self, node, "contentType", is_part, "a multipart part");
    if (in_body && operation->method->is_safe)
        mw_mistake(self, mw_get(node, "in")->raw, "use \"query\", or another method",
                   "a %s request has no body", operation->method->name);
    if (param->is_whole && operation->body != MW_BODY_JSON && !(param->kinds & MW_KIND_OBJECT))
        mw_mistake(self, node->raw_key, NULL, "a whole form must be an object");
    if (param->place == MW_IN_HEADER)
        mw_check_header_name(self, param->wire_name, node->raw_key);
}

static void check_default(mw_manifest_reader *self, const mw_operation *operation,
                          const mw_param *param)
{
    const mw_node *fallback = mw_get(param->node, "default");
    mw_check_template(self, fallback);
    if (!fallback || (param->kinds & MW_KIND_STRING && mw_default_is_variable(operation, param)))
        return;
    const char *fault = mw_argument_fault(self->arena, operation, param, fallback);
    if (fault)
        mw_mistake(self, fallback->raw, NULL, "the default must be %s", fault);
}

static bool is_fixed_by(const mw_node *holder, const mw_param *param)
{
    if (param->place == MW_IN_QUERY)
        return mw_get(mw_fields(holder, "query"), param->wire_name) != NULL;
    mw_each_child(header, param->place == MW_IN_HEADER ? mw_fields(holder, "headers") : NULL)
        if (mw_str_equal_nocase(header->key, mw_cstr(param->wire_name)))
            return true;
    return false;
}

/* A caller must not be able to replace what the manifest fixes, such as a credential. */
static void claim(mw_manifest_reader *self, claims *taken, const mw_operation *operation,
                  const mw_param *param)
{
    mw_str key = mw_cstr(mw_format(self->arena, "%d %s", (int)param->place, param->wire_name));
    key = param->place == MW_IN_HEADER ? mw_str_lower(self->arena, key) : key;
    bool in_body = param->place == MW_IN_BODY;
    if (mw_map_get(&taken->names, key) || is_fixed_by(operation->node, param) ||
        is_fixed_by(self->root, param) ||
        (in_body && (param->is_whole ? taken->has_body : taken->has_whole_body)))
        mw_mistake(self, param->node->raw_key, NULL, "\"%s\" would replace another part of the %s",
                   param->name, mw_param_places[param->place]);
    mw_map_put(self->arena, &taken->names, key, param->node);
    taken->has_body |= in_body;
    taken->has_whole_body |= in_body && param->is_whole;
}

static mw_param param_of(const mw_node *node, const mw_map *defs)
{
    const char *as = mw_string(mw_get(node, "as"));
    mw_param param = {
        .name = node->key.ptr,
        .wire_name = as ? as : node->key.ptr,
        .place = mw_choice_or(node, "in", mw_param_places, MW_IN_NOTHING),
        .kinds = mw_kinds_of_param(node, defs),
        .is_json = mw_is_true(mw_get(node, "json")),
        .is_file = mw_is_true(mw_get(node, "file")),
        .is_whole = mw_is_true(mw_get(node, "whole")),
        .node = node,
    };
    bool is_simple = param.place == MW_IN_PATH || param.place == MW_IN_HEADER;
    param.style =
        mw_choice_or(node, "style", mw_param_styles, is_simple ? MW_STYLE_SIMPLE : MW_STYLE_FORM);
    const mw_node *explode = mw_get(node, "explode");
    param.is_exploded = !mw_get(node, "separator") &&
                        (explode ? mw_is_true(explode) : param.style == MW_STYLE_FORM);
    param.is_required = !mw_get(node, "default") &&
                        (param.place == MW_IN_PATH || mw_is_true(mw_get(node, "required")));
    return param;
}

void mw_params_read(mw_manifest_reader *self, mw_operation *operation, const mw_node *params)
{
    claims taken = {0};
    mw_map defs = {0};
    mw_each_child(definition, mw_get(operation->node, "defs"))
        mw_map_put(self->arena, &defs, definition->key, definition);
    mw_each_child(node, params) {
        size_t before = self->mistakes;
        mw_check_part(self, node, MW_PART_PARAM);
        mw_param param = param_of(node, &defs);
        if (node->key.len == 0 || strlen(param.name) < node->key.len)
            mw_mistake(self, node->raw_key, NULL, "a parameter needs a name");
        if (self->mistakes == before && param.place != MW_IN_NOTHING) {
            check_type(self, &param);
            check_style(self, operation, &param);
            check_place(self, operation, &param);
            check_default(self, operation, &param);
            claim(self, &taken, operation, &param);
        }
        mw_push(self->arena, &operation->params, param);
    }
}
