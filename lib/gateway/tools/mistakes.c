/* Compares arguments with the names, types and choices of a schema. It is no full validator. */
#include "gateway/tools/mistakes.h"

#include "clients/presentation.h"
#include "core/doc/json.h"
#include "gateway/tools/parameters.h"

static const char *check_value(mw_arena *arena, const char *path, const mw_subschema *schema,
                               const mw_node *value);

static const char *path_to(mw_arena *arena, const char *parent, mw_str name)
{
    return mw_format(arena, "%s%s%s", parent, *parent ? "." : "", name.ptr);
}

/*
 * An inner name that is not declared was a guess, and a server that ignores it gives a wrong
 * answer. The outermost names were listed, so another one there is a mistake only if the schema
 * says so.
 */
static bool takes_other_names(const mw_subschema *schema, const mw_parameters *parameters)
{
    return parameters->open ||
           (!schema->parent && !mw_is_false(mw_get(schema->node, "additionalProperties")));
}

static const char *check_members(mw_arena *arena, const char *path, const mw_subschema *schema,
                                 const mw_node *object)
{
    mw_parameters parameters = mw_parameters_in(arena, schema);
    mw_each_child(member, object) {
        const mw_parameter *parameter = mw_map_get(&parameters.by_name, member->key);
        const char *inner = path_to(arena, path, member->key);
        if (!parameter && !takes_other_names(schema, &parameters) && !mw_is_added_argument(inner))
            return mw_format(arena, "there is no argument \"%s\"", inner);
        /* Models send null for what they leave out. */
        if (!parameter || (member->kind == MW_NULL && !parameter->required))
            continue;
        const char *mistake = check_value(arena, inner, parameter->schema, member);
        if (mistake)
            return mistake;
    }
    mw_each(parameter, &parameters.all)
        if (parameter->required && !mw_get_str(object, parameter->name) &&
            !(parameter->schema && mw_get(parameter->schema->node, "default")))
            return mw_format(arena, "the argument \"%s\" is missing",
                             path_to(arena, path, parameter->name));
    return NULL;
}

static const char *check_value(mw_arena *arena, const char *path, const mw_subschema *schema,
                               const mw_node *value)
{
    if (!schema)
        return NULL;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_accepted accepted = mw_accepted_by(&scratch, schema);
    if (!mw_accepts(&accepted, value))
        return mw_format(arena, "\"%s\" must be %s", path, mw_type_text(&scratch, &accepted));
    if (value->kind == MW_OBJECT)
        return mw_strdup(arena, check_members(&scratch, path, schema, value));
    const char *item_path = mw_format(&scratch, "%s[]", path);
    const char *mistake = NULL;
    for (const mw_node *item = value->first; item && !mistake; item = item->next)
        mistake = check_value(arena, item_path, accepted.items, item);
    return mistake;
}

const char *mw_find_mistake(mw_arena *arena, const mw_node *input_schema, mw_str arguments)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_schema schema = mw_schema_index(&scratch, input_schema);
    const mw_node *given = mw_json_tree(&scratch, arguments.ptr ? arguments : MW_STR("{}"), 0);
    if (schema.all.count == 0 || !mw_is(given, MW_OBJECT) || scratch.failed)
        return NULL;
    return mw_strdup(arena, check_members(&scratch, "", schema.all.items[0], given));
}
