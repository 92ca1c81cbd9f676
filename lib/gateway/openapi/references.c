/* Following a `$ref`: a relative URI whose fragment is a JSON Pointer (RFC 6901). */
#include "core/doc/pointer.h"
#include "gateway/openapi/document_internal.h"

enum {
    LONGEST_CHAIN = 64,
    /* A part is parsed once, but so is each part inside it that another reference names. */
    TREE_BYTES_PER_BYTE = 16,
};

static mw_part *part_at(mw_openapi *document, mw_part *part, mw_str pointer)
{
    mw_auto(mw_buf) key = MW_CHILD_OF(&document->arena);
    while (part && mw_pointer_next(&pointer, &key))
        part = mw_part_child(document, part, mw_buf_str(&key));
    return pointer.len == 0 ? part : NULL;
}

static mw_part *follow(mw_openapi *document, const mw_node *ref, const char **why)
{
    mw_str name = mw_until(ref->text, "#");
    mw_str fragment = mw_str_skip(ref->text, name.len + 1);
    if (mw_find(name, MW_STR("://")) || mw_starts_with(name, "//")) {
        *why = "is a URL, and nothing is fetched";
        return NULL;
    }
    mw_auto(mw_buf) decoded = MW_CHILD_OF(&document->arena);
    mw_buf_add_percent_decoded(&decoded, name);
    mw_openapi_file *file = mw_openapi_file_of(document, ref);
    if (name.len > 0 && !(file = mw_openapi_file_near(document, file, mw_buf_str(&decoded), why)))
        return NULL;
    mw_buf_resize(&decoded, 0);
    mw_buf_add_percent_decoded(&decoded, fragment);
    mw_part *found = part_at(document, &file->root, mw_buf_str(&decoded));
    /* Many generators do not escape a name that has a percent sign. */
    found = found ? found : part_at(document, &file->root, fragment);
    bool has_room = document->bytes_in_trees / TREE_BYTES_PER_BYTE <= document->bytes_read;
    *why = found ? "is one of too many that lead into each other's targets" : "leads nowhere";
    return found && (found->tree || has_room) ? found : NULL;
}

static void explain(mw_openapi *document, const mw_node *ref, const char *why, const char **fault)
{
    if (fault)
        *fault = mw_format(&document->arena, "the reference \"%s\" %s",
                           mw_openapi_shown(&document->arena, mw_string_bytes(ref)), why);
}

mw_part *mw_reference_follow(mw_openapi *document, const mw_node *ref, const char **fault)
{
    const char *why = "is not a string";
    mw_part *found = mw_is(ref, MW_STRING) ? follow(document, ref, &why) : NULL;
    if (!found)
        explain(document, ref, why, fault);
    return found;
}

mw_part *mw_part_resolve(mw_openapi *document, mw_part *part, const char **fault)
{
    for (unsigned steps = 0;; steps++) {
        const mw_node *ref = mw_part_tree(document, mw_part_get(document, part, "$ref"));
        if (!ref)
            return part;
        if (steps == LONGEST_CHAIN) {
            explain(document, ref, "leads in a circle", fault);
            return NULL;
        }
        part = mw_reference_follow(document, ref, fault);
    }
}

const mw_node *mw_node_resolve(mw_openapi *document, const mw_node *node, const char **fault)
{
    const mw_node *ref = mw_get(node, "$ref");
    if (!ref)
        return node;
    mw_part *first = mw_reference_follow(document, ref, fault);
    return mw_part_tree(document, mw_part_resolve(document, first, fault));
}

const mw_node *mw_openapi_resolve(mw_openapi *document, const mw_node *node)
{
    return mw_node_resolve(document, node, NULL);
}

const mw_node *mw_openapi_part(mw_openapi *document, const char *pointer)
{
    return mw_part_tree(document, part_at(document, document->root, mw_cstr(pointer)));
}
