/*
 * The short definitions of `brief` mode. A short schema accepts all that the whole one does, so
 * neither a client that validates arguments nor a provider that constrains them blocks a right
 * call.
 */
#include "gateway/proxy/listing/listing.h"

#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "gateway/tools/parameters.h"

/* Sizes are in bytes, so that the listing is the same for every tokenizer. */
enum {
    /* A tool is not worth an extra call if its description and schema are within this size, */
    SHORT_ALREADY = 300,
    /* or if they would lose less than this. */
    LEAST_SAVING = 120,
    LONGEST_ENUM = 56,
    /* Arrays within arrays, which a reference to itself can make endless. */
    DEEPEST_ARRAY = 2,
};

typedef struct shortener {
    mw_arena *arena;
    /* Only a read-only tool runs on its short definition. Any other shows its choices first. */
    bool lists_choices;
} shortener;

static void write_accepted(mw_buf *out, const shortener *s, const mw_accepted *accepted, int depth);

/* Gemini takes only strings in an enum, and no empty one. */
static void write_enum(mw_buf *out, mw_arena *arena, const mw_accepted *accepted)
{
    mw_auto(mw_buf) list = MW_CHILD_OF(out);
    mw_map seen = {0};
    bool has_empty = false;
    mw_put_array(&list, NULL) {
        mw_each(choice, &accepted->choices) {
            if (!mw_string(*choice) || mw_map_get(&seen, (*choice)->text))
                continue;
            has_empty |= (*choice)->text.len == 0;
            mw_map_put(arena, &seen, (*choice)->text, *choice);
            mw_put_json(&list, NULL, (*choice)->raw);
        }
    }
    if (seen.count > 0 && !has_empty && list.len <= LONGEST_ENUM)
        mw_put_json(out, "enum", mw_buf_str(&list));
}

static void write_type(mw_buf *out, const shortener *s, const mw_accepted *accepted,
                       mw_value_type type, int depth)
{
    mw_put_string(out, "type", mw_type_name(type));
    if (type == MW_TYPE_STRING && s->lists_choices)
        write_enum(out, s->arena, accepted);
    /* Without this, some clients and providers take the object for one that must stay empty. */
    if (type == MW_TYPE_OBJECT)
        mw_put_bool(out, "additionalProperties", true);
    if (type == MW_TYPE_ARRAY) {
        mw_accepted items =
            mw_accepted_by(s->arena, depth < DEEPEST_ARRAY ? accepted->items : NULL);
        mw_put_object(out, "items")
            write_accepted(out, s, &items, depth + 1);
    }
}

/* More providers take `anyOf` than a list of types. */
static void write_accepted(mw_buf *out, const shortener *s, const mw_accepted *accepted, int depth)
{
    unsigned types = accepted->types & ~(accepted->types & MW_TYPE_NUMBER ? MW_TYPE_INTEGER : 0U);
    bool has_several = types & (types - 1);
    if (has_several) {
        mw_put_array(out, "anyOf")
            for (unsigned type = 1; type <= types; type <<= 1)
                if (types & type)
                    mw_put_object(out, NULL)
                        write_type(out, s, accepted, type, depth);
    } else if (types) {
        write_type(out, s, accepted, types, depth);
    }
}

static void write_schema(mw_buf *out, const shortener *s, const mw_node *tool)
{
    mw_parameters parameters = mw_parameters_of(s->arena, tool);
    bool requires_any = false;
    mw_put_string(out, "type", "object");
    mw_put_object(out, "properties") {
        mw_each(parameter, &parameters.all) {
            requires_any |= parameter->required;
            mw_put_object(out, parameter->name.ptr)
                write_accepted(out, s, &parameter->value, 0);
        }
    }
    if (requires_any)
        mw_put_array(out, "required")
            mw_each(parameter, &parameters.all)
                if (parameter->required)
                    mw_put_text(out, NULL, parameter->name);
    if (parameters.open)
        mw_put_bool(out, "additionalProperties", true);
}

static mw_str short_definition(const shortener *s, const mw_node *tool)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(s->arena);
    mw_put_object(&text, NULL) {
        mw_each_child(member, tool) {
            if (mw_str_is(member->key, "description"))
                mw_put_string(&text, "description", mw_summary(s->arena, tool));
            else if (mw_str_is(member->key, "inputSchema"))
                mw_put_object(&text, "inputSchema")
                    write_schema(&text, s, tool);
            else
                mw_put_member(&text, member);
        }
    }
    return mw_buf_keep(s->arena, &text);
}

mw_str mw_route_shorten(mw_arena *arena, const mw_route *route)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_str whole = mw_route_define(&scratch, route, route->name);
    const mw_node *tool = mw_json_tree(&scratch, whole, 0);
    if (mw_raw(mw_get(tool, "description")).len + mw_raw(mw_get(tool, "inputSchema")).len <=
        SHORT_ALREADY)
        return (mw_str){0};
    /* Choices alone are not worth an extra call, so they count as kept here. */
    mw_str text = short_definition(&(shortener){&scratch, .lists_choices = true}, tool);
    if (text.len + LEAST_SAVING > whole.len)
        return (mw_str){0};
    if (!mw_is_true(mw_get_path(tool, "annotations.readOnlyHint")))
        text = short_definition(&(shortener){&scratch, .lists_choices = false}, tool);
    return mw_str_dup(arena, text);
}
