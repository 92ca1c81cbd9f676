/* Making the properties of a body into the arguments of a tool. */
#include "gateway/openapi/schema_internal.h"

enum {
    /* A body with more properties is one argument, so that the budget applies to them. */
    MOST_ARGUMENTS = 200,
};

/* Whether the choices only say which of the content's own properties go together. */
static bool choices_add_nothing(mw_arena *scratch, const mw_api_content *content)
{
    mw_map own = {0};
    if (content->choices.count == 0)
        return true;
    mw_each(property, &content->properties)
        mw_map_put(scratch, &own, property->name, property);
    mw_each(choice, &content->choices) {
        mw_api_content *chosen = mw_api_schema_load(*choice)->content;
        mw_api_content_settle(chosen);
        if (chosen->choices.count > 0)
            return false;
        mw_each(property, &chosen->properties)
            if (!mw_map_get(&own, property->name))
                return false;
    }
    return true;
}

bool mw_api_schema_properties(mw_arena *scratch, const mw_api_schema *body,
                              mw_schemas_arguments *arguments)
{
    if (!mw_equal(mw_api_schema_type(body), "object"))
        return false;
    mw_api_content *content = body->content;
    mw_api_content_settle(content);
    size_t count = content->properties.count;
    bool takes_nothing = content->is_closed && !content->has_more_rules;
    if (((count == 0 || content->only_requires) && !takes_nothing) || count > MOST_ARGUMENTS ||
        !choices_add_nothing(scratch, content))
        return false;
    mw_each(property, &content->properties)
        mw_push(scratch, arguments,
                (mw_schemas_argument){.name = property->name,
                                      .shape = mw_api_schema_load(property->schema),
                                      .required = property->is_required});
    return true;
}

/* Choices that differ on a property leave it open to any value, unless one has it as a file. */
static void add_possible(mw_arena *scratch, mw_map *by_name, const mw_api_property *property,
                         mw_schemas_arguments *arguments)
{
    const mw_api_schema *shape = mw_api_schema_load(property->schema);
    const size_t *known = mw_map_get(by_name, property->name);
    if (known && *known < arguments->count) {
        const mw_api_schema **earlier = &arguments->items[*known].shape;
        if (mw_api_schema_is_file(shape))
            *earlier = shape;
        else if (*earlier && (*earlier)->content != shape->content &&
                 !mw_api_schema_is_file(*earlier))
            *earlier = NULL;
        return;
    }
    size_t *index = mw_new(scratch, size_t);
    mw_push(scratch, arguments, (mw_schemas_argument){.name = property->name, .shape = shape});
    if (!index || scratch->failed)
        return;
    *index = arguments->count - 1;
    mw_map_put(scratch, by_name, property->name, index);
}

mw_schemas_arguments mw_api_schema_possible_properties(mw_arena *scratch, const mw_api_schema *body)
{
    mw_schemas_arguments arguments = {0};
    mw_map by_name = {0};
    if (!body)
        return arguments;
    mw_api_content_settle(body->content);
    mw_each(property, &body->content->properties) {
        add_possible(scratch, &by_name, property, &arguments);
        if (arguments.count > 0)
            arguments.items[arguments.count - 1].required = property->is_required;
    }
    mw_each(choice, &body->content->choices) {
        if (arguments.count > MOST_ARGUMENTS)
            break;
        mw_api_content *chosen = mw_api_schema_load(*choice)->content;
        mw_api_content_settle(chosen);
        mw_each(property, &chosen->properties)
            add_possible(scratch, &by_name, property, &arguments);
    }
    return arguments.count > MOST_ARGUMENTS ? (mw_schemas_arguments){0} : arguments;
}
