/* Finding a part of a large file without making a tree of the rest. */
#include "core/doc/json.h"
#include "gateway/openapi/document_internal.h"

enum {
    LARGEST_SEARCHED_OBJECT = 24
};

static mw_str decoded(mw_arena *arena, mw_str escaped)
{
    return mw_json_text(arena, &(mw_node){.kind = MW_STRING, .text = escaped});
}

size_t mw_part_open(mw_openapi *document, mw_part *part)
{
    mw_arena *arena = &document->arena;
    if (!mw_part_is(part, MW_OBJECT) && !mw_part_is(part, MW_ARRAY))
        return 0;
    if (part->children)
        return part->count;
    const mw_node *node = part->skimmed;
    if (!node->first) {
        mw_doc doc;
        (void)mw_json_read(&doc, arena, node->raw,
                           (mw_json_options){.wire = true, .skim = true, .depth = 1});
        node = doc.root;
    }
    part->children = node ? mw_new_array(arena, mw_part, MW_MAX(node->count, 1)) : NULL;
    if (!part->children)
        return 0;
    bool is_object = node->kind == MW_OBJECT;
    if (is_object && node->count > LARGEST_SEARCHED_OBJECT)
        part->index = mw_new(arena, mw_map);
    mw_each_child(member, node) {
        mw_part *child = &part->children[part->count++];
        child->skimmed = member;
        child->key = is_object ? decoded(arena, member->key) : MW_STR("");
        if (part->index)
            mw_map_put(arena, part->index, child->key, child);
    }
    return part->count;
}

mw_part *mw_part_child(mw_openapi *document, mw_part *part, mw_str key)
{
    size_t count = mw_part_open(document, part);
    if (count == 0)
        return NULL;
    uint64_t number = 0;
    if (mw_part_is(part, MW_ARRAY))
        return mw_parse_u64(key, &number) && number < count ? &part->children[number] : NULL;
    if (part->index)
        return mw_map_get(part->index, key);
    while (count-- > 0)
        if (mw_str_equal(part->children[count].key, key))
            return &part->children[count];
    return NULL;
}

const mw_node *mw_part_tree(mw_openapi *document, mw_part *part)
{
    if (part && !part->tree) {
        part->tree = mw_json_tree(&document->arena, part->skimmed->raw, 0);
        document->bytes_in_trees += part->skimmed->raw.len;
    }
    return part ? part->tree : NULL;
}

mw_str mw_part_text(mw_openapi *document, const mw_part *part, size_t most)
{
    if (!mw_part_is(part, MW_STRING) && !mw_part_is(part, MW_NUMBER))
        return MW_STR("");
    mw_str text = part->skimmed->text;
    if (text.len > most) {
        /* The cut must not fall inside an escape. */
        size_t len = 0;
        while (len < most)
            len += text.ptr[len] != '\\' ? 1 : text.ptr[len + 1] == 'u' ? strlen("\\u0000") : 2;
        text.len = len;
    }
    return decoded(&document->arena, text);
}
