/* The inputs of an operation, and their names as a tool's arguments. */
#include "gateway/openapi/translation_internal.h"

enum {
    LONGEST_ARGUMENT = 64,
    LONGEST_STEM = 50, /* which leaves room for a place and a number */
};

static mw_str key_of(mw_arena *arena, const char *place, mw_str name)
{
    mw_str key = mw_cstr(mw_format(arena, "%s %.*s", place, MW_STR_ARG(name)));
    return mw_equal(place, "header") ? mw_str_lower(arena, key) : key;
}

mw_api_input *mw_api_input_find(mw_translation *self, const char *place, mw_str wire_name)
{
    const size_t *number = mw_map_get(&self->inputs_by_key, key_of(self->arena, place, wire_name));
    return number ? &self->inputs.items[*number] : NULL;
}

mw_api_input *mw_api_input_add(mw_translation *self, mw_api_input input)
{
    mw_api_input *earlier = mw_api_input_find(self, input.place, input.wire_name);
    if (earlier) {
        *earlier = input;
        return earlier;
    }
    if (self->inputs.count == MW_MOST_INPUTS) {
        mw_translation_refuse(self, "it has more than %d arguments", MW_MOST_INPUTS);
        return NULL;
    }
    size_t *number = mw_new(self->arena, size_t);
    mw_push(self->arena, &self->inputs, input);
    if (!number || self->arena->failed)
        return NULL;
    *number = self->inputs.count - 1;
    mw_map_put(self->arena, &self->inputs_by_key, key_of(self->arena, input.place, input.wire_name),
               number);
    return &self->inputs.items[*number];
}

/* Anthropic's rule for the keys of an input schema, which is the strictest that is enforced. */
static bool is_accepted(mw_str name)
{
    return name.len > 0 && name.len <= LONGEST_ARGUMENT &&
           mw_span(name, mw_is_alnum, "_.-").len == name.len;
}

/* "$top" gives "top", "filter[a]" gives "filter_a", and "sent<" gives "sent_lt". */
static mw_str stem_of(mw_arena *arena, mw_str name)
{
    mw_auto(mw_buf) stem = MW_CHILD_OF(arena);
    for (mw_str rest = mw_str_skip(name, mw_span(name, NULL, "$@.").len); rest.len > 0;) {
        mw_str word = mw_span(rest, mw_is_alnum, "_.-");
        char first = rest.ptr[0];
        rest = mw_str_skip(rest, MW_MAX(word.len, 1));
        if (mw_is_one_of(first, "<>"))
            word = mw_cstr(first == '<' ? "lt" : "gt");
        if (word.len > 0 && stem.len > 0)
            mw_buf_putc(&stem, '_');
        mw_buf_add(&stem, word);
    }
    mw_str whole = stem.len > 0 ? mw_buf_keep(arena, &stem) : MW_STR("value");
    return mw_str_skip(whole, whole.len - MW_MIN(whole.len, LONGEST_STEM));
}

static bool take(mw_arena *arena, mw_map *taken, mw_api_input *input, mw_str name)
{
    if (mw_map_get(taken, name))
        return false;
    input->argument.name = mw_str_dup(arena, name);
    mw_map_put(arena, taken, name, input);
    return true;
}

void mw_api_inputs_name(mw_translation *self)
{
    mw_arena *arena = self->arena;
    mw_map taken = {0};
    /* A name that needs no change comes before one that was changed into it. */
    mw_each(input, &self->inputs) {
        input->argument.name = (mw_str){0};
        if (input->place && is_accepted(input->wire_name))
            (void)take(arena, &taken, input, input->wire_name);
    }
    unsigned number = 1;
    mw_each(input, &self->inputs) {
        if (!input->place || input->argument.name.ptr)
            continue;
        mw_str stem = stem_of(arena, input->wire_name);
        const char *placed = mw_format(arena, "%s_%s", input->place, stem.ptr);
        bool is_named =
            take(arena, &taken, input, stem) || take(arena, &taken, input, mw_cstr(placed));
        while (!is_named && !arena->failed)
            is_named =
                take(arena, &taken, input, mw_cstr(mw_format(arena, "%s_%u", placed, ++number)));
    }
}
