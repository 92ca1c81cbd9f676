/* Choosing one of the forms that a request's body may take, and making arguments of it. */
#include "gateway/openapi/translation_internal.h"

typedef struct body {
    mw_str type;
    mw_media_kind kind;
    const mw_node *schema;
    const mw_node *encoding;
    const mw_node *owner; /* which says whether it is required, and describes it */
} body;

static bool may_be_object(const mw_api_schema *shape)
{
    return !mw_api_schema_type(shape) || mw_equal(mw_api_schema_type(shape), "object");
}

static void consider(mw_translation *self, body *best, mw_str type, const mw_node *schema,
                     const mw_node *encoding)
{
    mw_media_kind kind = mw_media_kind_of(type);
    /* Only the properties of an object give the parts their names. */
    if (kind == MW_MEDIA_MULTIPART && !may_be_object(mw_translation_shape(self, schema)))
        kind = MW_MEDIA_UNUSABLE;
    if (!best->type.ptr || kind < best->kind)
        *best = (body){type, kind, schema, encoding, best->owner};
}

static body choose(mw_translation *self, const mw_node *owner)
{
    body best = {.owner = owner, .schema = mw_get(owner, "schema")};
    const mw_node *content = mw_content_of(owner);
    mw_each_child(media, content)
        consider(self, &best, media->key, mw_get(media, "schema"), mw_get(media, "encoding"));
    mw_each_child(type, content ? NULL : mw_swagger_media_types(self, "consumes"))
        consider(self, &best, mw_string_bytes(type), best.schema, NULL);
    if (!best.type.ptr)
        best.type = MW_STR("application/json");
    return best;
}

static bool has_file(const mw_schemas_arguments *fields)
{
    mw_each(field, fields)
        if (mw_api_schema_is_file(field->shape))
            return true;
    return false;
}

/* A form cannot carry a file, so multipart is better where the document offers both. */
static bool prefer_multipart(body *chosen)
{
    mw_each_child(media, mw_content_of(chosen->owner))
        if (mw_media_kind_of(media->key) == MW_MEDIA_MULTIPART) {
            *chosen = (body){media->key, MW_MEDIA_MULTIPART, mw_get(media, "schema"),
                             mw_get(media, "encoding"), chosen->owner};
            return true;
        }
    return false;
}

/* NULL for a range such as that of all images, and for a list. */
static const char *exact_type(mw_str type)
{
    bool is_exact = mw_until(type, "*,").len == type.len;
    return is_exact && mw_media_kind_of(type) != MW_MEDIA_UNUSABLE ? type.ptr : NULL;
}

static void read_encoding(mw_api_input *field, const body *chosen)
{
    const mw_node *encoding = mw_get_str(chosen->encoding, field->wire_name);
    mw_str type = mw_string_bytes(mw_get(encoding, "contentType"));
    bool is_multipart = chosen->kind == MW_MEDIA_MULTIPART;
    /* OpenAPI 3.1 gives a file no type, since bytes are none of JSON's. */
    bool is_bytes =
        !mw_api_schema_type(field->argument.shape) && mw_media_kind_of(type) == MW_MEDIA_BYTES;
    field->is_file = is_multipart && (is_bytes || mw_api_schema_is_file(field->argument.shape));
    if (!field->is_file)
        mw_api_input_read_style(field, encoding);
    if (field->style || field->explode)
        return;
    /* Without a style, OpenAPI has an object sent as JSON. */
    bool is_object = mw_equal(mw_api_schema_type(field->argument.shape), "object");
    bool is_text = mw_equal(mw_api_schema_type(field->argument.shape), "string");
    field->is_json =
        !field->is_file && !is_text && (is_object || mw_media_kind_of(type) <= MW_MEDIA_OTHER_JSON);
    if (is_multipart && (!field->is_json || mw_media_kind_of(type) == MW_MEDIA_OTHER_JSON))
        field->content_type = exact_type(type);
}

static mw_api_input whole_of(const body *chosen, const mw_api_schema *shape)
{
    return (mw_api_input){
        .place = "body",
        .wire_name = MW_STR("body"),
        .is_whole = true,
        .argument = {.shape = shape,
                     .required = mw_says_true(mw_get(chosen->owner, "required")),
                     .description = mw_string_bytes(mw_get(chosen->owner, "description"))},
    };
}

/* Text or bytes, which the caller writes out whole. */
static void add_raw(mw_translation *self, const body *chosen, const mw_api_schema *shape,
                    bool is_file)
{
    bool is_text = !is_file && mw_equal(mw_api_schema_type(shape), "string");
    mw_api_input input = whole_of(chosen, is_text ? shape : mw_translation_text_shape(self));
    self->content_type = exact_type(chosen->type);
    if (!self->content_type)
        self->content_type = is_file ? "application/octet-stream" : "text/plain";
    input.is_file = is_file;
    input.argument.description = mw_trim(mw_cstr(mw_format(
        self->arena, "The body, as %s. %s", self->content_type, input.argument.description.ptr)));
    (void)mw_api_input_add(self, input);
}

static void add_body(mw_translation *self, body *chosen)
{
    const mw_api_schema *shape = mw_translation_shape(self, chosen->schema);
    bool is_form = chosen->kind == MW_MEDIA_FORM || chosen->kind == MW_MEDIA_MULTIPART;
    bool has_no_fields = is_form && !may_be_object(shape);
    if (chosen->kind == MW_MEDIA_UNUSABLE || (has_no_fields && chosen->kind != MW_MEDIA_FORM)) {
        bool is_multipart = mw_media_kind_of(chosen->type) == MW_MEDIA_MULTIPART;
        mw_translation_refuse(self, "its body of the type \"%s\" %s",
                              mw_openapi_shown(self->arena, chosen->type),
                              is_multipart ? "names no parts" : "cannot be written");
        return;
    }
    bool is_bytes = chosen->kind == MW_MEDIA_BYTES ||
                    (chosen->kind == MW_MEDIA_ANY && mw_api_schema_is_file(shape));
    if (is_bytes || has_no_fields || chosen->kind == MW_MEDIA_TEXT) {
        add_raw(self, chosen, shape, is_bytes);
        return;
    }
    /* A schema that is missing further down allows any value, but here nothing would be known. */
    (void)mw_translation_resolve(self, chosen->schema);
    mw_schemas_arguments fields = {0};
    bool has_fields = mw_api_schema_properties(self->arena, shape, &fields);
    if (chosen->kind == MW_MEDIA_FORM && has_file(&fields) && prefer_multipart(chosen)) {
        add_body(self, chosen);
        return;
    }
    if (!has_fields && chosen->kind == MW_MEDIA_MULTIPART) {
        /* A file can be sent only as an argument of its own. */
        mw_schemas_arguments possible = mw_api_schema_possible_properties(self->arena, shape);
        has_fields = has_file(&possible);
        fields = has_fields ? possible : fields;
    }
    if (is_form)
        self->body = chosen->kind == MW_MEDIA_FORM ? "form" : "multipart";
    else if (!mw_str_is(chosen->type, "application/json"))
        self->content_type = exact_type(chosen->type);
    if (!has_fields)
        (void)mw_api_input_add(self, whole_of(chosen, shape));
    mw_each(field, &fields) {
        mw_api_input input = {.place = "body", .wire_name = field->name, .argument = *field};
        if (is_form && !self->fault)
            read_encoding(&input, chosen);
        if (field->name.len > 0)
            (void)mw_api_input_add(self, input);
    }
}

/* Swagger has the fields of a form among the parameters. NULL if there are none. */
static const char *form_of_parameters(mw_translation *self)
{
    bool has_fields = false;
    mw_each(input, &self->inputs) {
        if (input->is_file)
            return "multipart";
        has_fields |= mw_equal(input->place, "body");
    }
    bool takes_multipart = false;
    mw_each_child(type, mw_swagger_media_types(self, "consumes")) {
        if (mw_media_kind_of(mw_string_bytes(type)) == MW_MEDIA_FORM)
            return has_fields ? "form" : NULL;
        takes_multipart |= mw_media_kind_of(mw_string_bytes(type)) == MW_MEDIA_MULTIPART;
    }
    return !has_fields ? NULL : takes_multipart ? "multipart" : "form";
}

/* HTTP gives the body of these methods no meaning, and many servers and proxies drop it. */
static void do_without(mw_translation *self, const mw_node *owner)
{
    bool is_required = mw_says_true(mw_get(owner, "required"));
    mw_each(input, &self->inputs)
        if (mw_equal(input->place, "body")) {
            is_required |= input->argument.required;
            input->place = NULL;
        }
    if (is_required)
        mw_translation_refuse(self, "it needs a body, which the method %s does not have",
                              self->outline->method);
}

void mw_translate_body(mw_translation *self)
{
    const mw_node *owner = mw_translation_resolve(self, mw_get(self->operation, "requestBody"));
    owner = owner ? owner : self->body_parameter;
    if (mw_method_named(self->outline->method)->is_safe) {
        do_without(self, owner);
        return;
    }
    self->body = form_of_parameters(self);
    if (self->body || !(mw_first(mw_content_of(owner)) || mw_get(owner, "in")))
        return;
    body chosen = choose(self, owner);
    add_body(self, &chosen);
}
