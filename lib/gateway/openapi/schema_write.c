/*
 * Writing what a plan shows as JSON Schema 2020-12.
 *
 * Leaving a part out must not refuse a valid value. So `oneOf` is written as `anyOf`, which still
 * holds when its choices are too brief to tell apart, and `additionalProperties` is written only
 * beside all properties.
 */
#include "core/doc/stringify.h"
#include "core/doc/writer.h"
#include "gateway/openapi/schema_internal.h"

typedef struct writer {
    mw_arena *arena;
    mw_buf out;
    mw_buf text; /* the description that is being made */
    mw_list(mw_api_view *) defs;
    mw_map def_names;
} writer;

static void writer_cleanup(writer *self)
{
    mw_buf_cleanup(&self->out);
    mw_buf_cleanup(&self->text);
}

static void put_slot(writer *self, const mw_api_slot *slot);

static void put_types(mw_buf *out, unsigned types, bool is_nullable)
{
    types |= types && is_nullable ? MW_TYPE_NULL : 0;
    if (types == 0 || mw_api_type_name(types)) {
        mw_put_string(out, "type", mw_api_type_name(types));
        return;
    }
    mw_put_array(out, "type")
        for (unsigned type = 1; type <= MW_TYPE_NULL; type <<= 1)
            if (types & type)
                mw_put_string(out, NULL, mw_api_type_name(type));
}

static bool shows_all_properties(const mw_api_view *view)
{
    return view->content->defined_count == 0 ||
           (view->is_open && view->shown_properties == view->content->properties.count);
}

static void put_properties(writer *self, const mw_api_view *view)
{
    mw_buf *out = &self->out;
    const mw_api_content *content = view->content;
    bool has_required = false;
    if (!content->only_requires)
        mw_put_open(out, "properties", '{');
    for (size_t i = 0; i < content->properties.count; i++) {
        has_required |= view->properties[i] && content->properties.items[i].is_required;
        if (view->properties[i] && !content->only_requires) {
            mw_stringify_key(out, content->properties.items[i].name);
            put_slot(self, view->properties[i]);
        }
    }
    if (!content->only_requires)
        mw_buf_putc(out, '}');
    if (has_required)
        mw_put_array(out, "required")
            for (size_t i = 0; i < content->properties.count; i++)
                if (view->properties[i] && content->properties.items[i].is_required)
                    mw_put_text(out, NULL, content->properties.items[i].name);
}

static void put_member(writer *self, const char *key, const mw_api_slot *slot)
{
    mw_stringify_key(&self->out, key ? mw_cstr(key) : (mw_str){0});
    put_slot(self, slot);
}

static void put_object_parts(writer *self, const mw_api_view *view)
{
    const mw_api_content *content = view->content;
    if (view->shown_properties > 0)
        put_properties(self, view);
    if (!shows_all_properties(view) || content->has_more_rules)
        return;
    if (view->others)
        put_member(self, "additionalProperties", view->others);
    else if (content->is_closed && content->choices.count == 0 && !content->only_requires &&
             !content->has_read_only)
        mw_put_bool(&self->out, "additionalProperties", false);
}

static void put_array_parts(writer *self, const mw_api_view *view)
{
    if (view->tuple.count > 0)
        mw_put_array(&self->out, "prefixItems")
            mw_each(item, &view->tuple)
                put_member(self, NULL, *item);
    /* Some providers refuse an array without `items`. */
    if (view->items)
        put_member(self, "items", view->items);
    else
        mw_put_json(&self->out, "items", MW_STR("{}"));
}

static void put_choices(writer *self, const mw_api_view *view, bool is_nullable)
{
    mw_buf *out = &self->out;
    size_t unshown = view->content->choices.count - view->choices.count;
    mw_put_array(out, "anyOf") {
        mw_each(choice, &view->choices)
            put_member(self, NULL, *choice);
        if (unshown > 0)
            mw_put_object(out, NULL)
                mw_put_string(out, "description",
                              mw_format(self->arena, "(%zu more forms not shown.)", unshown));
        else if (is_nullable)
            mw_put_json(out, NULL, MW_STR("{\"type\":\"null\"}"));
    }
}

static void put_view(writer *self, const mw_api_view *view, bool is_nullable)
{
    mw_buf *out = &self->out;
    const mw_api_content *content = view->content;
    put_types(out, content->types, is_nullable);
    if (content->limits.len > 0)
        mw_put_json(out, NULL, content->limits);
    if (view->shows_values && content->values.is_keyword && content->values.list.len > 0)
        mw_put_array(out, "enum") {
            mw_buf_add(out, content->values.list);
            mw_buf_puts(out, is_nullable ? ",null" : "");
        }
    put_object_parts(self, view);
    if (content->types & MW_TYPE_ARRAY)
        put_array_parts(self, view);
    if (view->choices.count > 0)
        put_choices(self, view, is_nullable);
}

static void add_note(mw_buf *text, const char *start, mw_str rest)
{
    mw_buf_puts(text, text->len > 0 ? " (" : "(");
    mw_buf_puts(text, start);
    mw_buf_add(text, rest);
    mw_buf_puts(text, ".)");
}

/* Say what the keywords of a view leave out. */
static void add_notes(writer *self, const mw_api_view *view)
{
    mw_buf *text = &self->text;
    const mw_api_content *content = view->content;
    const mw_str none = MW_STR("");
    if (!view->shows_values)
        add_note(text, "", content->values.sample);
    else if (!content->values.is_keyword && content->values.list.len > 0)
        add_note(text, "Values: ", content->values.list);
    if (content->pattern.len > 0)
        add_note(text, "Must match ", content->pattern);
    if (view->shown_properties > 0 && !shows_all_properties(view))
        add_note(text,
                 mw_format(self->arena, "%zu of %zu properties",
                           content->properties.count - view->shown_properties,
                           content->properties.count),
                 MW_STR(" not shown"));
    else if (!shows_all_properties(view) || (content->others && !view->others))
        add_note(text, "Properties not shown", none);
    if ((content->items && !view->items) || content->tuple.count > view->tuple.count)
        add_note(text, "Items not shown", none);
    if (content->choices.count > 0 && view->choices.count == 0)
        add_note(text, "Forms not shown", none);
    if (content->has_more_rules)
        add_note(text, "Some rules not shown", none);
}

static void put_description(writer *self, mw_str description, const mw_api_view *view)
{
    mw_buf_resize(&self->text, 0);
    mw_buf_add(&self->text, description);
    if (view)
        add_notes(self, view);
    if (self->text.len > 0)
        mw_put_text(&self->out, "description", mw_buf_str(&self->text));
}

/* A view that several slots share goes into `$defs`, unless it shows nothing to repeat. */
static bool is_def(const mw_api_view *view)
{
    return view->uses > 1 &&
           (view->shown_properties > 0 || view->items || view->others || view->tuple.count > 0 ||
            view->choices.count > 0 || (view->shows_values && view->content->values.list.len > 0));
}

/* A def is named by the last word of its component, so that "microsoft.graph.user" is "user". */
static const char *name_def(writer *self, mw_api_view *view)
{
    if (view->name)
        return view->name;
    mw_str word = MW_STR("schema");
    for (mw_str rest = view->first_use->schema->component, run;
         rest.len > 0 && mw_next_run(&rest, "_-", &run);)
        word = run;
    view->name = mw_str_dup(self->arena, word).ptr;
    for (size_t i = 2; mw_map_get(&self->def_names, mw_cstr(view->name)) && !self->arena->failed;
         i++)
        view->name = mw_format(self->arena, "%.*s%zu", MW_STR_ARG(word), i);
    mw_map_put(self->arena, &self->def_names, mw_cstr(view->name), view);
    mw_push(self->arena, &self->defs, view);
    return view->name;
}

static bool is_always_nullable(const mw_api_view *view)
{
    return view->nullable_uses == view->uses;
}

static void put_reference(writer *self, const mw_api_slot *slot)
{
    mw_buf *out = &self->out;
    bool adds_null = slot->schema->remarks.is_nullable && !is_always_nullable(slot->view);
    mw_buf_puts(out, adds_null ? "\"anyOf\":[{" : "");
    mw_buf_puts(out, "\"$ref\":\"#/$defs/");
    mw_buf_puts(out, name_def(self, slot->view));
    mw_buf_puts(out, adds_null ? "\"},{\"type\":\"null\"}]" : "\"");
}

static void put_slot(writer *self, const mw_api_slot *slot)
{
    mw_buf *out = &self->out;
    const mw_api_schema *schema = slot->schema;
    bool refers = is_def(slot->view);
    mw_buf_putc(out, '{');
    if (refers)
        put_reference(self, slot);
    else
        mw_put_text(out, "title", slot->title);
    put_description(self, slot->shown_description, refers ? NULL : slot->view);
    if (!refers)
        put_view(self, slot->view, schema->remarks.is_nullable);
    if (schema->fallback.len > 0)
        mw_put_json(out, "default", schema->fallback);
    if (schema->remarks.is_deprecated)
        mw_put_bool(out, "deprecated", true);
    mw_buf_putc(out, '}');
}

static mw_str take_output(writer *self)
{
    mw_str json = mw_buf_keep(self->arena, &self->out);
    mw_buf_resize(&self->out, 0);
    return json;
}

static mw_str write_defs(writer *self)
{
    if (self->defs.count == 0)
        return (mw_str){0};
    mw_put_object(&self->out, NULL) {
        /* Writing one may add others. */
        for (size_t i = 0; i < self->defs.count; i++) {
            const mw_api_view *view = self->defs.items[i];
            mw_put_object(&self->out, view->name) {
                put_description(self, MW_STR(""), view);
                put_view(self, view, is_always_nullable(view));
            }
        }
    }
    return take_output(self);
}

mw_str mw_schemas_write(mw_schemas *schemas, mw_arena *scratch, mw_schemas_argument *arguments,
                        size_t count)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(scratch);
    mw_auto(writer) self = {
        .arena = scratch,
        .out = MW_CHILD_OF(scratch),
        .text = MW_CHILD_OF(scratch),
    };
    const mw_api_slot *slots = mw_api_plan(&arena, arguments, count);
    for (size_t i = 0; i < count; i++) {
        if (slots)
            put_slot(&self, &slots[i]);
        arguments[i].json = take_output(&self);
    }
    /* What was half read when memory ran out must not pass for the whole. */
    scratch->failed |= !schemas || schemas->arena->failed;
    return write_defs(&self);
}
