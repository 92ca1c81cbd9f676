/*
 * From the schemas of an OpenAPI document, of any version, to the JSON Schemas of a tool's
 * arguments. However large or sloppy they are, the result is valid JSON Schema 2020-12 of a size
 * that a model can read, and accepts every value that they accept.
 */
#pragma once

#include "core/doc/node.h"

/*
 * Where a `$ref` leads, given its string: a whole tree, not a skimmed one, and the same one each
 * time. NULL if it leads nowhere; any value is then accepted in its place.
 */
typedef const mw_node *(*mw_schemas_follow)(void *data, const mw_node *ref);

/* What has been read of one document's schemas, so that operations which share one read it once. */
typedef struct mw_schemas mw_schemas;

/* It lives in `arena`, as the trees that `follow` gives must. NULL if the arena has failed. */
mw_schemas *mw_schemas_new(mw_arena *arena, mw_schemas_follow follow, void *data);

/* A schema that has been read: references followed, `allOf` merged, versions made alike. */
typedef struct mw_api_schema mw_api_schema;

/*
 * Read a schema, or a Swagger 2.0 parameter, which has a schema's keywords among its own. The
 * result may borrow from `schema`, and lives no longer than `scratch`, which is one operation's
 * arena. NULL stands for any value, and every function here takes it.
 */
const mw_api_schema *mw_api_schema_read(mw_schemas *schemas, mw_arena *scratch,
                                        const mw_node *schema);

/* "string", "integer", "number", "boolean", "array" or "object"; NULL if it may be several. */
const char *mw_api_schema_type(const mw_api_schema *schema);
/* Whether it is a file, or an array of them: `type: file`, `format: binary` and their like. */
bool mw_api_schema_is_file(const mw_api_schema *schema);

typedef struct mw_schemas_argument {
    mw_str name;
    const mw_api_schema *shape;
    bool required;
    mw_str description; /* a parameter's own, which replaces that of its schema; may be empty */
    mw_str json;        /* set by mw_schemas_write(): a JSON Schema object, with the description */
} mw_schemas_argument;

typedef mw_list(mw_schemas_argument) mw_schemas_arguments;

/*
 * Append the properties of a body that can be sent, which leaves out the read-only ones. False,
 * with nothing appended, unless its named properties are all that a caller needs: an array, a
 * scalar, a map, a choice between objects that differ, or an object with hundreds of properties, is
 * better passed as one argument.
 */
bool mw_api_schema_properties(mw_arena *scratch, const mw_api_schema *body,
                              mw_schemas_arguments *arguments);

/* The properties of a body and of all its choices. Only the body's own can be required. */
mw_schemas_arguments mw_api_schema_possible_properties(mw_arena *scratch,
                                                       const mw_api_schema *body);

/*
 * Set the `json` of all arguments of one tool, which share one budget. Returns the object for the
 * `$defs` of its input schema, with a NULL `ptr` if it needs none. All text is in `scratch`.
 */
mw_str mw_schemas_write(mw_schemas *schemas, mw_arena *scratch, mw_schemas_argument *arguments,
                        size_t count);
