/* The inside of a document: its files, and the parts of them that have been looked at. */
#pragma once

#include "core/base/error.h"
#include "core/base/map.h"
#include "gateway/openapi/openapi.h"
#include "gateway/openapi/prose.h"
#include "gateway/openapi/schema.h"

/* A value in a file. Its children are listed, and its tree is made, when they are first needed. */
typedef struct mw_part {
    const mw_node *skimmed;
    mw_str key; /* decoded */
    struct mw_part *children;
    size_t count;
    mw_map *index; /* only for an object too large to search */
    const mw_node *tree;
} mw_part;

typedef struct mw_openapi_file {
    const char *path; /* with links resolved */
    mw_arena bytes;
    mw_buf converted; /* the JSON of a YAML file */
    mw_part root;
    const char *fault; /* why a file that a `$ref` names cannot be used */
} mw_openapi_file;

/* What the operations of one path share. Each may be NULL. */
struct mw_path_item {
    mw_part *parameters;
    mw_part *servers;
};

struct mw_openapi {
    mw_arena arena;
    const char *folder; /* the only one that a `$ref` may read from; NULL for none */
    mw_list(mw_openapi_file *) files;
    mw_map files_by_path;
    mw_list(mw_openapi_file *) files_by_address; /* of their JSON; only those that were read */
    size_t bytes_read;
    size_t bytes_in_trees;
    size_t bytes_in_operations;
    mw_part *root;
    bool is_swagger;
    mw_outlines outlines;
    mw_schemas *schemas;
};

/* Read a document from memory. `text` must outlive it, and it can refer to no file. */
mcpw_status mw_openapi_read(mw_openapi **out, mw_str text, const char *name, mcpw_error **error);

/* An empty file of the document, or NULL without memory. */
mw_openapi_file *mw_openapi_file_new(mw_openapi *document, const char *path);
/* Fill it from its path, or from `text`. Errors call it `name`. */
mcpw_status mw_openapi_file_load(mw_openapi *document, mw_openapi_file *file, const char *name,
                                 mcpw_error **error);
mcpw_status mw_openapi_file_parse(mw_openapi *document, mw_openapi_file *file, mw_str text,
                                  const char *name, mcpw_error **error);
/* The file that a node was read from. */
mw_openapi_file *mw_openapi_file_of(const mw_openapi *document, const mw_node *node);
/* The file that `from` means by a relative `name`; or NULL, with words to follow "it" in `why`. */
mw_openapi_file *mw_openapi_file_near(mw_openapi *document, const mw_openapi_file *from,
                                      mw_str name, const char **why);

/* These take NULL for a part, and then give nothing. */
/* Fill in `children`, and return how many there are. */
size_t mw_part_open(mw_openapi *document, mw_part *part);
/* A member by its key, or an item by its number. Of two with one key, the later counts. */
mw_part *mw_part_child(mw_openapi *document, mw_part *part, mw_str key);
const mw_node *mw_part_tree(mw_openapi *document, mw_part *part);
/* The text of a string or number, or of its start if it is written in more than `most` bytes. */
mw_str mw_part_text(mw_openapi *document, const mw_part *part, size_t most);

static inline mw_part *mw_part_get(mw_openapi *document, mw_part *part, const char *key)
{
    return mw_part_child(document, part, mw_cstr(key));
}

static inline bool mw_part_is(const mw_part *part, mw_kind kind)
{
    return part && part->skimmed->kind == kind;
}

/* Where the string of a `$ref` leads, in one step; or NULL, with the reason in any `fault`. */
mw_part *mw_reference_follow(mw_openapi *document, const mw_node *ref, const char **fault);
/* The same to the end of a chain. What has no `$ref` stands for itself. */
mw_part *mw_part_resolve(mw_openapi *document, mw_part *part, const char **fault);
const mw_node *mw_node_resolve(mw_openapi *document, const mw_node *node, const char **fault);

/* Fill in `outlines`. */
mcpw_status mw_openapi_outline(mw_openapi *document, const char *name, mcpw_error **error);
/* The whole tree of one member of an operation, or NULL. The others are only skimmed. */
const mw_node *mw_outline_member(mw_arena *arena, const mw_outline *outline, const char *key);
/* Turn each outline's `name`, which holds its operationId or "", into the name of its tool. */
void mw_openapi_name_tools(mw_arena *arena, mw_outlines *outlines);
