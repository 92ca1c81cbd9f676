/* Reading the parameters of an operation and of its path. */
#include "gateway/openapi/translation_internal.h"
#include "protocol/http/http.h"

/* The styles that each place has. Another is a mistake of the document, and is ignored. */
static const struct {
    const char *written;
    const char *place;
    const char *styles;
} places[] = {
    {"path", "path", "simple label matrix"},
    {"query", "query", "form spaceDelimited pipeDelimited deepObject"},
    {"header", "header", "simple"},
    {"cookie", "cookie", "form"},
    {"formData", "body", "form spaceDelimited pipeDelimited deepObject"},
};

/* OpenAPI ignores parameters with the first three names. The others belong to the transport. */
static const char ignored_headers[] = "Accept Content-Type Authorization Host Content-Length "
                                      "Transfer-Encoding Upgrade Connection Accept-Encoding";

void mw_api_input_read_style(mw_api_input *input, const mw_node *settings)
{
    const mw_node *style = mw_get(settings, "style");
    for (size_t i = 0; i < MW_COUNT(places); i++)
        if (mw_equal(places[i].place, input->place) &&
            mw_is_listed(mw_string_bytes(style), places[i].styles))
            input->style = mw_string(style);
    if (mw_is(mw_get(settings, "explode"), MW_BOOL))
        input->explode = mw_get(settings, "explode");
    /* The two extensions are how GitHub and Azure mark a path parameter that holds slashes. */
    input->allows_reserved = mw_is_listed(mw_cstr(input->place), "path query body") &&
                             (mw_is_true(mw_get(settings, "allowReserved")) ||
                              mw_is_true(mw_get(settings, "x-multi-segment")) ||
                              mw_is_true(mw_get(settings, "x-ms-skip-url-encoding")));
}

/* Swagger's `collectionFormat`. Without a separator, the name is repeated. */
static const char *separator_of(const mw_node *parameter)
{
    static const struct {
        const char *format;
        const char *separator;
    } formats[] = {{"multi", NULL}, {"ssv", " "}, {"tsv", "\t"}, {"pipes", "|"}};
    for (size_t i = 0; i < MW_COUNT(formats); i++)
        if (mw_equal(formats[i].format, mw_string(mw_get(parameter, "collectionFormat"))))
            return formats[i].separator;
    return ",";
}

static void read_value(mw_translation *self, mw_api_input *input, const mw_node *parameter)
{
    static const mw_node no = {.kind = MW_BOOL, .raw = {"false", 5}, .text = {"false", 5}};
    const mw_node *media = mw_first(mw_content_of(parameter));
    const mw_node *schema = mw_get(media ? media : parameter, "schema");
    if (media && mw_media_kind_of(media->key) <= MW_MEDIA_OTHER_JSON) {
        input->is_json = true;
        input->argument.shape = mw_translation_shape(self, schema);
        return;
    }
    if (!schema && mw_get(parameter, "type"))
        schema = parameter;
    input->argument.shape =
        schema && !media ? mw_translation_shape(self, schema) : mw_translation_text_shape(self);
    mw_api_input_read_style(input, parameter);
    input->is_file = mw_equal(input->place, "body") && mw_api_schema_is_file(input->argument.shape);
    if (!self->document->is_swagger || input->is_file ||
        !mw_equal(mw_api_schema_type(input->argument.shape), "array"))
        return;
    const char *separator = separator_of(parameter);
    if (mw_equal(separator, ","))
        input->explode = &no;
    else
        input->separator = separator;
}

static void read_parameter(mw_translation *self, const mw_node *written)
{
    const mw_node *parameter = mw_translation_resolve(self, written);
    mw_str in = mw_string_bytes(mw_get(parameter, "in"));
    if (mw_str_is(in, "body")) {
        self->body_parameter = parameter;
        return;
    }
    const mw_node *name = mw_get(parameter, "name");
    mw_api_input input = {.wire_name = mw_is(name, MW_NUMBER) ? name->text : mw_string_bytes(name)};
    for (size_t i = 0; i < MW_COUNT(places); i++)
        if (mw_str_equal_nocase(in, mw_cstr(places[i].written)))
            input.place = places[i].place;
    bool is_header = mw_equal(input.place, "header");
    if (is_header && mw_is_listed_nocase(input.wire_name, ignored_headers))
        return;
    input.argument.required =
        mw_equal(input.place, "path") || mw_says_true(mw_get(parameter, "required"));
    bool needs_token = is_header || mw_equal(input.place, "cookie");
    if (!input.place || input.wire_name.len == 0 ||
        (needs_token && !mw_http_is_token(input.wire_name))) {
        if (input.argument.required)
            mw_translation_refuse(self, "the required parameter \"%s\" cannot be sent in \"%s\"",
                                  mw_openapi_shown(self->arena, input.wire_name),
                                  mw_openapi_shown(self->arena, in));
        return;
    }
    /* A description beside a `$ref` replaces that of its target. */
    const mw_node *described = mw_get(written, "description") ? written : parameter;
    input.argument.description = mw_string_bytes(mw_get(described, "description"));
    read_value(self, &input, parameter);
    (void)mw_api_input_add(self, input);
}

void mw_translate_parameters(mw_translation *self)
{
    const mw_node *lists[] = {mw_part_tree(self->document, self->outline->item->parameters),
                              mw_get(self->operation, "parameters")};
    for (size_t i = 0; i < MW_COUNT(lists); i++) {
        const mw_node *list = mw_translation_resolve(self, lists[i]);
        if (mw_is(list, MW_OBJECT) && list->count > 0)
            mw_translation_refuse(self, "its \"parameters\" are an object, not an array");
        if (list && list->count > MW_MOST_INPUTS)
            mw_translation_refuse(self, "it has more than %d arguments", MW_MOST_INPUTS);
        mw_each_child(parameter, list)
            if (!self->fault)
                read_parameter(self, parameter);
    }
}
