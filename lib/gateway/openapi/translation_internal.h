/* What the steps that translate one operation share. */
#pragma once

#include "gateway/openapi/document_internal.h"

enum {
    MW_MOST_INPUTS = 4096
};

/* A parameter, a field of the body, or the whole body: one argument of the tool. */
typedef struct mw_api_input {
    const char *place; /* a manifest's "in"; NULL once it has been dropped */
    mw_str wire_name;
    /* Its name is the tool's argument, which is chosen last. */
    mw_schemas_argument argument;
    const char *style;
    const mw_node *explode;
    const char *separator;
    const char *content_type;
    bool is_json;
    bool is_file;
    bool is_whole;
    bool allows_reserved;
    bool is_in_template;
} mw_api_input;

/* Some text of the path, and the number of the input that follows it, from 1; or 0. */
typedef struct mw_path_piece {
    mw_str text;
    size_t input;
} mw_path_piece;

typedef struct mw_fixed_value {
    mw_str name;
    mw_str value;
} mw_fixed_value;

typedef struct mw_translation {
    mw_openapi *document;
    mw_arena *arena;
    const mw_outline *outline;
    const mw_node *operation;
    mw_list(mw_api_input) inputs;
    mw_map inputs_by_key;          /* their numbers, by place and name */
    const mw_node *body_parameter; /* Swagger's */
    mw_list(mw_path_piece) path;
    mw_list(mw_fixed_value) query;
    const char *body; /* "form" or "multipart"; else NULL */
    const char *content_type;
    const char *fault;
} mw_translation;

/* Keep the first reason why the operation cannot be expressed. */
void mw_translation_refuse(mw_translation *self, const char *format, ...) MW_PRINTF(2, 3);
/* `node`, or the end of its `$ref`s. One that leads nowhere is such a reason. */
const mw_node *mw_translation_resolve(mw_translation *self, const mw_node *node);
/* The shape of a schema, and that of any string. */
const mw_api_schema *mw_translation_shape(mw_translation *self, const mw_node *schema);
const mw_api_schema *mw_translation_text_shape(mw_translation *self);

/* NULL if there is none. It moves when another is added. */
mw_api_input *mw_api_input_find(mw_translation *self, const char *place, mw_str wire_name);
/* It replaces an earlier one of the same place and name. NULL past the limit. */
mw_api_input *mw_api_input_add(mw_translation *self, mw_api_input input);
/* Take `style`, `explode` and `allowReserved` from a parameter, or from a field's encoding. */
void mw_api_input_read_style(mw_api_input *input, const mw_node *settings);
/* Give each input the name of its argument. */
void mw_api_inputs_name(mw_translation *self);

/* The steps, in their order. */
void mw_translate_parameters(mw_translation *self);
void mw_translate_path(mw_translation *self);
void mw_translate_body(mw_translation *self);

/* The kinds of media types, from the one that a model writes best to the one that it cannot. */
typedef enum mw_media_kind {
    MW_MEDIA_JSON,
    MW_MEDIA_OTHER_JSON,
    MW_MEDIA_FORM,
    MW_MEDIA_MULTIPART,
    MW_MEDIA_ANY,
    MW_MEDIA_TEXT,
    MW_MEDIA_BYTES,
    MW_MEDIA_UNUSABLE,
} mw_media_kind;

mw_media_kind mw_media_kind_of(mw_str type);
/* Swagger's `consumes` or `produces`: the operation's, or else the document's. */
const mw_node *mw_swagger_media_types(mw_translation *self, const char *key);
/* The Accept header, or NULL if the usual one, which prefers application/json, will do. */
const char *mw_translate_accept(mw_translation *self);

/* The media types of a body, a response or a parameter, as the keys of an object; or NULL. */
static inline const mw_node *mw_content_of(const mw_node *owner)
{
    const mw_node *content = mw_get(owner, "content");
    return mw_is(content, MW_OBJECT) ? content : NULL;
}

/* Some documents put a boolean in quotes. */
static inline bool mw_says_true(const mw_node *node)
{
    return mw_is_true(node) || mw_equal(mw_string(node), "true");
}
