/* Collects the subschemas that apply to a value, and what they forbid us to change. */
#include "text/result/demands.h"

#include "text/result/payload.h"

enum {
    MOST_SCHEMAS = 200
};

/* We cannot foresee whether a smaller value passes a `freezing` keyword, so it stays whole. */
static const char always_freezing[] = "enum const not if $dynamicRef $recursiveRef";
static const struct {
    const char *type;
    const char *minimum;
    const char *freezing;
} kinds[] = {
    [MW_STRING] = {"string", "minLength", "pattern format contentEncoding"},
    [MW_ARRAY] = {"array", "minItems", "contains"},
    [MW_OBJECT] = {"object", "minProperties", "dependencies dependentRequired dependentSchemas"},
};
/* These keywords may forbid a new member, or a longer string. */
static const char closing[] = "additionalProperties unevaluatedProperties patternProperties "
                              "propertyNames maxProperties maxLength oneOf";

static bool has_keyword(const mw_node *schema, const char *keywords)
{
    mw_str rest = mw_cstr(keywords);
    for (mw_str keyword; mw_split(&rest, ' ', &keyword);)
        if (mw_get_str(schema, keyword))
            return true;
    return false;
}

static bool closes(const mw_node *schema)
{
    mw_str rest = mw_cstr(closing);
    for (mw_str keyword; mw_split(&rest, ' ', &keyword);) {
        const mw_node *rule = mw_get_str(schema, keyword);
        bool allows_all = mw_is_true(rule) || (mw_is(rule, MW_OBJECT) && rule->count == 0);
        if (rule && !allows_all)
            return true;
    }
    return mw_get_path(schema, "properties." MW_PARTIAL_KEY) != NULL;
}

static bool is_under(const mw_subschema *sub, const char *keyword)
{
    return sub->keyword && mw_equal(sub->keyword->name, keyword);
}

/* Whether `value` fails by its type or by a tag, and so does each smaller form of it. */
static bool rules_out(const mw_subschema *branch, const mw_node *value)
{
    const mw_node *schema = branch->target ? branch->target->node : branch->node;
    if (mw_get(schema, "type") && !mw_schema_has_type(schema, kinds[value->kind].type))
        return true;
    if (value->kind != MW_OBJECT)
        return false;
    mw_each_child(name, mw_get(schema, "required")) {
        const mw_node *member = mw_get_str(value, name->text);
        const mw_node *tag = mw_get_str(mw_get(schema, "properties"), name->text);
        const mw_node *constant = mw_get(tag, "const");
        if (!member)
            return true;
        if (member->kind == MW_STRING &&
            ((constant && !mw_str_equal(member->text, constant->text)) ||
             (mw_get(tag, "enum") && !mw_has_string(mw_get(tag, "enum"), member->text))))
            return true;
    }
    return false;
}

static void apply(mw_arena *arena, mw_demands *d, const mw_subschema *sub, const mw_node *value)
{
    mw_each(known, &d->schemas)
        if (*known == sub)
            return;
    d->is_frozen |= d->schemas.count == MOST_SCHEMAS || (sub->ref && !sub->target);
    if (d->is_frozen || arena->failed)
        return;
    mw_push(arena, &d->schemas, sub);

    d->is_frozen |= has_keyword(sub->node, always_freezing) ||
                    has_keyword(sub->node, kinds[value->kind].freezing);
    d->items_frozen |= value->kind == MW_ARRAY && mw_is_true(mw_get(sub->node, "uniqueItems"));
    d->is_open &= !closes(sub->node);
    double least = 0;
    mw_number(mw_get(sub->node, kinds[value->kind].minimum), &least);
    if (least > (double)d->least)
        d->least = (uint64_t)MW_MIN(least, 1e15);

    if (sub->target)
        apply(arena, d, sub->target, value);
    size_t candidates = 0;
    for (const mw_subschema *branch = sub->first; branch; branch = branch->next) {
        bool is_exclusive = is_under(branch, "oneOf");
        if (is_exclusive)
            candidates += !rules_out(branch, value);
        /* A branch of oneOf applies even if it is ruled out, so that its tag stays unchanged. */
        if (is_exclusive || is_under(branch, "allOf") ||
            (is_under(branch, "anyOf") && !rules_out(branch, value)))
            apply(arena, d, branch, value);
    }
    d->is_frozen |= candidates > 1;
}

static mw_demands no_demands(const mw_node *value)
{
    return (mw_demands){.is_open = true,
                        .is_frozen = value->kind != MW_STRING && !mw_is_container(value)};
}

mw_demands mw_demands_of_root(mw_arena *arena, const mw_schema *schema, const mw_node *value)
{
    mw_demands d = no_demands(value);
    if (schema->all.count > 0)
        apply(arena, &d, schema->all.items[0], value);
    return d;
}

static bool may_govern(const mw_subschema *sub, const mw_node *container, const mw_node *child)
{
    if (container->kind == MW_ARRAY)
        return is_under(sub, "items") || is_under(sub, "prefixItems") ||
               is_under(sub, "additionalItems") || is_under(sub, "unevaluatedItems");
    if (is_under(sub, "properties"))
        return mw_str_equal(sub->node->key, child->key);
    if (is_under(sub, "additionalProperties") || is_under(sub, "unevaluatedProperties"))
        return !mw_get_str(mw_get(sub->parent->node, "properties"), child->key);
    return is_under(sub, "patternProperties");
}

mw_demands mw_demands_of_child(mw_arena *arena, const mw_demands *parent, const mw_node *container,
                               const mw_node *child)
{
    mw_demands d = no_demands(child);
    d.is_frozen |= parent->items_frozen;
    mw_each(schema, &parent->schemas)
        for (const mw_subschema *sub = (*schema)->first; sub && !d.is_frozen; sub = sub->next)
            if (may_govern(sub, container, child))
                apply(arena, &d, sub, child);
    return d;
}

bool mw_demands_member(const mw_demands *object, mw_str key)
{
    mw_each(schema, &object->schemas)
        if (mw_has_string(mw_get((*schema)->node, "required"), key))
            return true;
    return false;
}
