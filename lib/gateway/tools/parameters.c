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

/* The set of types that a value is of. */
static unsigned types_of(const mw_node *value)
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
    unsigned types_seen; /* in a `type` */
    bool has_mixed_items;
} walk;

static void add_choice(walk *self, const mw_node *choice)
{
    mw_push(self->arena, &self->accepted.choices, choice);
    self->accepted.types |= types_of(choice);
}

static unsigned declared_types(const mw_node *schema)
{
    unsigned types = 0;
    for (size_t i = 0; i < MW_COUNT(type_names); i++)
        types |= (unsigned)mw_schema_has_type(schema, type_names[i]) << i;
    /* OpenAPI has its own way to allow null. */
    return types && mw_is_true(mw_get(schema, "nullable")) ? types | MW_TYPE_NULL : types;
}

/* Returns whether `sub` takes only some types. */
static bool gather_accepted(walk *self, const mw_subschema *sub)
{
    if (!sub || ++self->steps > MOST_STEPS)
        return false;
    size_t choices_before = self->accepted.choices.count;
    if (self->accepted.description.len == 0)
        self->accepted.description = mw_string_bytes(mw_get(sub->node, "description"));
    mw_each_child(choice, mw_get(sub->node, "enum"))
        add_choice(self, choice);
    if (mw_get(sub->node, "const"))
        add_choice(self, mw_get(sub->node, "const"));
    unsigned types = declared_types(sub->node);
    bool is_limited = types || self->accepted.choices.count > choices_before;
    bool has_alternatives = false;
    bool has_free_alternative = false;
    is_limited |= gather_accepted(self, sub->target);
    for (const mw_subschema *child = sub->first; child; child = child->next) {
        has_alternatives |= is_alternative(child);
        if (is_alternative(child)) {
            has_free_alternative |= !gather_accepted(self, child);
        } else if (is_under(child, "allOf")) {
            is_limited |= gather_accepted(self, child);
        } else if (is_under(child, "items") || is_under(child, "prefixItems")) {
            self->has_mixed_items |= self->accepted.items || is_under(child, "prefixItems");
            self->accepted.items = child;
        }
    }
    self->accepted.types |= types;
    self->has_mixed_items |= types & self->types_seen & MW_TYPE_ARRAY;
    self->types_seen |= types;
    self->beyond_choices |=
        has_free_alternative ||
        ((types & ~MW_TYPE_NULL) && self->accepted.choices.count == choices_before);
    return is_limited || (has_alternatives && !has_free_alternative);
}

mw_accepted mw_accepted_by(mw_arena *arena, const mw_subschema *schema)
{
    walk self = {.arena = arena};
    if (!gather_accepted(&self, schema))
        return (mw_accepted){.description = self.accepted.description};
    if (self.beyond_choices)
        self.accepted.choices.count = 0;
    if (self.has_mixed_items)
        self.accepted.items = NULL;
    return self.accepted;
}

static bool is_choice(const mw_node *value, const mw_accepted *accepted)
{
    mw_each(choice, &accepted->choices) {
        double ours = 0;
        double theirs = 0;
        /* Containers are left to the server. */
        if (mw_number(value, &ours) && mw_number(*choice, &theirs)
                ? ours == theirs
                : value->kind == (*choice)->kind && mw_str_equal(value->text, (*choice)->text))
            return true;
    }
    return accepted->choices.count == 0 ||
           (value->kind == MW_NULL && accepted->types & MW_TYPE_NULL);
}

bool mw_accepts(const mw_accepted *accepted, const mw_node *value)
{
    return value && (accepted->types == 0 || accepted->types & types_of(value)) &&
           is_choice(value, accepted);
}

typedef struct gathering {
    mw_arena *arena;
    unsigned steps;
    mw_list(mw_parameter *) found;
    mw_map seen;
    mw_map required;
    bool has_properties;
    bool is_open;
} gathering;

/* A parameter that several alternatives declare takes what any of them takes. */
static void widen(mw_arena *arena, mw_accepted *known, const mw_accepted *other)
{
    bool have_choices = known->choices.count > 0 && other->choices.count > 0;
    known->types = known->types && other->types ? known->types | other->types : 0;
    known->items = NULL;
    mw_each(choice, &other->choices)
        mw_push(arena, &known->choices, *choice);
    if (!have_choices)
        known->choices.count = 0;
}

static void add_parameter(gathering *self, const mw_subschema *property)
{
    mw_accepted value = mw_accepted_by(self->arena, property);
    mw_parameter *parameter = mw_map_get(&self->seen, property->node->key);
    if (parameter) {
        widen(self->arena, &parameter->value, &value);
        parameter->schema = NULL;
    } else if ((parameter = mw_new(self->arena, mw_parameter))) {
        *parameter =
            (mw_parameter){.name = property->node->key, .value = value, .schema = property};
        mw_map_put(self->arena, &self->seen, parameter->name, parameter);
        mw_push(self->arena, &self->found, parameter);
    }
}

static void gather_parameters(gathering *self, const mw_subschema *sub, bool always_applies)
{
    if (!sub || ++self->steps > MOST_STEPS)
        return;
    const mw_node *others = mw_get(sub->node, "additionalProperties");
    self->is_open |= (others && !mw_is_false(others)) || mw_get(sub->node, "patternProperties");
    self->has_properties |= mw_get(sub->node, "properties") || others;
    mw_each_child(name, always_applies ? mw_get(sub->node, "required") : NULL)
        mw_map_put(self->arena, &self->required, mw_string_bytes(name), name);
    for (const mw_subschema *child = sub->first; child; child = child->next) {
        if (is_alternative(child) || is_under(child, "allOf"))
            gather_parameters(self, child, always_applies && !is_alternative(child));
        else if (is_under(child, "properties") && child->node->key.ptr)
            add_parameter(self, child);
    }
    gather_parameters(self, sub->target, always_applies);
}

mw_parameters mw_parameters_in(mw_arena *arena, const mw_subschema *schema)
{
    gathering self = {.arena = arena};
    gather_parameters(&self, schema, true);
    mw_parameters parameters = {.by_name = self.seen, .open = self.is_open || !self.has_properties};
    mw_each(parameter, &self.found) {
        (*parameter)->required = mw_map_get(&self.required, (*parameter)->name) != NULL;
        mw_push(arena, &parameters.all, **parameter);
    }
    return parameters;
}

mw_parameters mw_parameters_of(mw_arena *arena, const mw_node *tool)
{
    mw_schema schema = mw_schema_index(arena, mw_get(tool, "inputSchema"));
    return mw_parameters_in(arena,
                            schema.all.count > 0 && !arena->failed ? schema.all.items[0] : NULL);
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

static const char *parameter_text(mw_arena *arena, const mw_parameter *parameter)
{
    return mw_format(arena, "%s%s: %s", parameter->name.ptr, parameter->required ? "" : "?",
                     mw_type_text(arena, &parameter->value));
}

const char *mw_signature(mw_arena *arena, const mw_parameters *parameters)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_each(parameter, &parameters->all)
        mw_buf_printf(&text, "%s%s", text.len > 0 ? ", " : "", parameter_text(arena, parameter));
    return mw_format(arena, "(%s)", mw_buf_str(&text).ptr);
}

const char *mw_short_signature(mw_arena *arena, const mw_parameters *parameters, size_t most)
{
    const char *whole = mw_signature(arena, parameters);
    if (strlen(whole) <= most)
        return whole;
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    for (int required = 1; required >= 0; required--) {
        mw_each(parameter, &parameters->all) {
            if (parameter->required != required)
                continue;
            const char *part = parameter_text(arena, parameter);
            if (text.len + strlen(part) + strlen("(, ...)") > most)
                return mw_format(arena, "(%s...)", mw_buf_str(&text).ptr);
            mw_buf_printf(&text, "%s, ", part);
        }
    }
    return whole;
}

/* The first line, with those that continue it in a text that was wrapped by hand. */
static mw_str first_line(mw_arena *arena, mw_str rest)
{
    mw_auto(mw_buf) joined = MW_CHILD_OF(arena);
    mw_str line;
    while (joined.len <= LONGEST_SUMMARY && mw_split(&rest, '\n', &line)) {
        line = mw_trim(line);
        if (joined.len > 0 && (line.len == 0 || line.ptr[0] < 'a' || line.ptr[0] > 'z'))
            break;
        mw_buf_puts(&joined, joined.len > 0 ? " " : "");
        mw_buf_add(&joined, line);
    }
    return mw_buf_keep(arena, &joined);
}

static mw_str first_sentence(mw_str line)
{
    for (size_t at = 1; at < MW_MIN(line.len, LONGEST_SUMMARY); at++) {
        mw_str rest = mw_str_skip(line, at);
        /* These are the stops of Chinese and Japanese, of Hindi and of Urdu. */
        size_t stop = mw_prefix_length(rest, MW_WORDS("\u3002", "\u0964", "\u06d4"));
        /* The stop in "e.g. " ends no sentence. */
        if (mw_starts_with(rest, ". ") && at >= 2 && line.ptr[at - 2] != '.')
            stop = 1;
        if (stop > 0)
            return (mw_str){line.ptr, at + stop};
    }
    return line;
}

const char *mw_summary(mw_arena *arena, const mw_node *tool)
{
    mw_str description = mw_trim(mw_string_bytes(mw_get(tool, "description")));
    mw_str line = first_sentence(first_line(arena, description));
    mw_str kept = mw_trim(mw_utf8_prefix(line, LONGEST_SUMMARY));
    return mw_format(arena, "%.*s%s", MW_STR_ARG(kept), line.len > LONGEST_SUMMARY ? "..." : "");
}
