/* The values of parameters, whether a manifest or a caller gives them. */
#pragma once

#include "core/doc/writer.h"
#include "gateway/rest/manifest.h"

/* What `value` must be and is not, such as "an integer"; or NULL. `rules` has `type` and so on. */
const char *mw_value_fault(mw_arena *arena, const mw_node *rules, const mw_node *value);
/* The same with the limits of the parameter's place in a request. */
const char *mw_argument_fault(mw_arena *arena, const mw_operation *operation, const mw_param *param,
                              const mw_node *value);
bool mw_default_is_variable(const mw_operation *operation, const mw_param *param);
/* Append JSON on one line and without comments. Keys and scalars keep their bytes. */
void mw_value_copy(mw_buf *out, const mw_node *value);
/* The same as a member or an item for core/doc/writer.h. A NULL value is left out. */
void mw_put_value(mw_buf *out, const char *key, const mw_node *value);

/* Whether `text`, as a part of a path, is nothing or could lead out of its place. */
bool mw_leaves_segment(mw_str text);
bool mw_is_media_type(mw_str text);
/* Whether a body of this media type is one JSON value. */
bool mw_is_json_type(mw_str type);
bool mw_is_sha256(mw_str text);
/* Whether the name or the shape of a value says that it is secret. */
bool mw_is_credential(mw_str name, mw_str value);

static inline bool mw_param_is_in_json(const mw_operation *operation, const mw_param *param)
{
    return param->place == MW_IN_BODY && operation->body == MW_BODY_JSON;
}

static inline bool mw_has_type(const mw_node *rules, const char *type)
{
    return mw_equal(mw_string(mw_get(rules, "type")), type);
}
