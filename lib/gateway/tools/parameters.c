/* A tool's parameters, from its input schema. */
#include "gateway/tools/parameters.h"

#include "core/base/unicode.h"
#include "core/doc/stringify.h"

enum {
    /* References may form cycles, or fan out without end. */
    MOST_STEPS = 256,
    LONGEST_CHOICES = 60,
    LONGEST_SUMMARY = 160,
};

/* In the order of mw_value_type. */
static const char *const type_names[] = {"string", "number", "integer", "boolean",
                                         "array",  "object", "null"};

const char *mw_type_name(mw_value_type type)
{
    size_t i = 0;
    while (1U << i != type)
        i++;
    return type_names[i];
}

static bool is_under(const mw_subschema *sub, const char *keyword)
{
    return sub->keyword && mw_equal(sub->keyword->name, keyword);
}

static bool is_alternative(const mw_subschema *sub)
{
    return is_under(sub, "anyOf") || is_under(sub, "oneOf");
}

unsigned mw_types_of(const mw_node *value)
{
    static const unsigned by_kind[] = {
        [MW_NULL] = MW_TYPE_NULL,       [MW_BOOL] = MW_TYPE_BOOLEAN, [MW_NUMBER] = MW_TYPE_NUMBER,
        [MW_STRING] = MW_TYPE_STRING,   [MW_ARRAY] = MW_TYPE_ARRAY,  [MW_OBJECT] = MW_TYPE_OBJECT,
        [MW_DATETIME] = MW_TYPE_STRING,
    };
    return by_kind[value->kind] | (mw_schema_is_integer(value) ? MW_TYPE_INTEGER : 0);
}

typedef struct walk {
    mw_arena *arena;
    unsigned steps;
    mw_accepted accepted;
    bool beyond_choices; /* some alternative takes more than a list of values */
} walk;

static void add_choice(walk *self, const mw_node *choice)
{
    mw_push(self->arena, &self->accepted.choices, choice);
    self->accepted.types |= mw_types_of(choice);
}

static void gather_accepted(walk *self, const mw_subschema *sub)
{
    if (!sub || ++self->steps > MOST_STEPS) {
        self->beyond_choices |= sub != NULL;
        return;
    }
    size_t choices_before = self->accepted.choices.count;
    if (self->accepted.description.len == 0)
        self->accepted.description = mw_string_bytes(mw_get(sub->node, "description"));
    mw_each_child(choice, mw_get(sub->node, "enum"))
        add_choice(self, choice);
    if (mw_get(sub->node, "const"))
        add_choice(self, mw_get(sub->node, "const"));
    gather_accepted(self, sub->target);
    for (const mw_subschema *child = sub->first; child; child = child->next) {
        if (is_alternative(child) || is_under(child, "allOf"))
            gather_accepted(self, child);
        else if (is_under(child, "items") && !self->accepted.items)
            self->accepted.items = child;
    }
    unsigned types = 0;
    for (size_t i = 0; i < MW_COUNT(type_names); i++)
        types |= (unsigned)mw_schema_has_type(sub->node, type_names[i]) << i;
    self->accepted.types |= types;
    self->beyond_choices |=
        (types & ~MW_TYPE_NULL) && self->accepted.choices.count == choices_before;
}

mw_accepted mw_accepted_by(mw_arena *arena, const mw_subschema *schema)
{
    walk self = {.arena = arena};
    gather_accepted(&self, schema);
    if (self.beyond_choices)
        self.accepted.choices.count = 0;
    return self.accepted;
}

typedef struct gathering {
    mw_arena *arena;
    unsigned steps;
    mw_parameters found;
    mw_map seen;
    mw_map required;
    bool has_properties;
} gathering;

static void gather_parameters(gathering *self, const mw_subschema *sub, bool always_applies)
{
    if (!sub || ++self->steps > MOST_STEPS)
        return;
    const mw_node *others = mw_get(sub->node, "additionalProperties");
    self->found.open |= (others && !mw_is_false(others)) || mw_get(sub->node, "patternProperties");
    self->has_properties |= mw_get(sub->node, "properties") || others;
    mw_each_child(name, always_applies ? mw_get(sub->node, "required") : NULL)
        mw_map_put(self->arena, &self->required, mw_string_bytes(name), name);
    for (const mw_subschema *child = sub->first; child; child = child->next) {
        if (is_alternative(child) || is_under(child, "allOf"))
            gather_parameters(self, child, always_applies && !is_alternative(child));
        if (!is_under(child, "properties") || !child->node->key.ptr ||
            mw_map_get(&self->seen, child->node->key))
            continue;
        mw_map_put(self->arena, &self->seen, child->node->key, child);
        mw_push(
            self->arena, &self->found.all,
            (mw_parameter){.name = child->node->key, .value = mw_accepted_by(self->arena, child)});
    }
    gather_parameters(self, sub->target, always_applies);
}

mw_parameters mw_parameters_of(mw_arena *arena, const mw_node *tool)
{
    mw_schema schema = mw_schema_index(arena, mw_get(tool, "inputSchema"));
    gathering self = {.arena = arena};
    if (schema.all.count > 0 && !arena->failed)
        gather_parameters(&self, schema.all.items[0], true);
    mw_each(parameter, &self.found.all)
        parameter->required = mw_map_get(&self.required, parameter->name) != NULL;
    self.found.open |= !self.has_properties;
    return self.found;
}

static void write_choices(mw_buf *out, const mw_accepted *accepted)
{
    mw_each(choice, &accepted->choices) {
        mw_buf_puts(out, choice > accepted->choices.items ? "|" : "");
        if (out->len > LONGEST_CHOICES) {
            mw_buf_puts(out, "...");
            return;
        }
        if (mw_string_bytes(*choice).len > 0)
            mw_buf_add(out, (*choice)->text);
        else
            mw_stringify(out, *choice);
    }
}

static const char *type_text(mw_arena *arena, const mw_accepted *accepted, bool is_item)
{
    mw_auto(mw_buf) text = {0};
    write_choices(&text, accepted);
    for (size_t i = 0; accepted->choices.count == 0 && i < MW_COUNT(type_names); i++) {
        if (!(accepted->types & 1U << i))
            continue;
        mw_buf_puts(&text, text.len > 0 ? "|" : "");
        if (1U << i != MW_TYPE_ARRAY || is_item) {
            mw_buf_puts(&text, type_names[i]);
            continue;
        }
        mw_accepted items = mw_accepted_by(arena, accepted->items);
        const char *item = type_text(arena, &items, true);
        mw_buf_printf(&text, strchr(item, '|') ? "(%s)[]" : "%s[]", item);
    }
    mw_buf_puts(&text, text.len > 0 ? "" : "any");
    return mw_buf_keep(arena, &text).ptr;
}

const char *mw_type_text(mw_arena *arena, const mw_accepted *accepted)
{
    return type_text(arena, accepted, false);
}

const char *mw_signature(mw_arena *arena, const mw_parameters *parameters)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_each(parameter, &parameters->all)
        mw_buf_printf(&text, "%s%s%s: %s", text.len > 0 ? ", " : "", parameter->name.ptr,
                      parameter->required ? "" : "?", mw_type_text(arena, &parameter->value));
    return mw_format(arena, "(%s)", mw_buf_str(&text).ptr);
}

const char *mw_summary(mw_arena *arena, const mw_node *tool)
{
    mw_str rest = mw_trim(mw_string_bytes(mw_get(tool, "description")));
    mw_str line = rest;
    mw_split(&rest, '\n', &line);
    const char *stop = mw_find(line, MW_STR(". "));
    /* The stop in "e.g. " ends no sentence. */
    if (stop && stop - line.ptr >= 2 && stop[-2] != '.')
        line = mw_str_between(line.ptr, stop + 1);
    mw_str kept = mw_trim(mw_utf8_prefix(line, LONGEST_SUMMARY));
    return mw_format(arena, "%.*s%s", MW_STR_ARG(kept), line.len > LONGEST_SUMMARY ? "..." : "");
}
