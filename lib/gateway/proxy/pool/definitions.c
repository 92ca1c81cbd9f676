/* Finding and comparing the definitions of tools and prompts. */
#include "gateway/proxy/pool/definitions.h"

#include "core/base/digest.h"
#include "core/doc/json.h"

static uint64_t hash_of(mw_str bytes)
{
    mw_digest digest = mw_sha256(bytes);
    digest.hex[2 * sizeof(uint64_t)] = '\0';
    return strtoull(digest.hex, NULL, 16);
}

uint64_t mw_definition_hash(const mw_node *node)
{
    static const char *const sets[] = {"required", "enum", "type", "anyOf", "oneOf", "allOf", NULL};
    if (!node)
        return 0;
    bool is_ordered = node->kind == MW_ARRAY && !mw_strv_has_str(sets, node->key);
    uint64_t sum = node->kind + (node->text.len > 0 ? hash_of(node->text) : 0);
    uint64_t position = 0;
    mw_each_child(child, node) {
        uint64_t parts[] = {child->key.len > 0 ? hash_of(child->key) : 0,
                            is_ordered ? position++ : 0, mw_definition_hash(child)};
        sum += hash_of((mw_str){(const char *)parts, sizeof parts});
    }
    return sum;
}

bool mw_definitions_match(mw_str a, mw_str b)
{
    mw_auto(mw_arena) arena = {0};
    return mw_str_equal(a, b) || (mw_definition_hash(mw_json_tree(&arena, a, 0)) ==
                                      mw_definition_hash(mw_json_tree(&arena, b, 0)) &&
                                  !arena.failed);
}

mw_map mw_definitions_by_name(mw_arena *arena, const mw_node *definitions)
{
    mw_map map = {0};
    mw_each_child(definition, definitions)
        if (!mw_map_get(&map, mw_definition_name(definition)))
            mw_map_put(arena, &map, mw_definition_name(definition), definition);
    return map;
}

const mw_node *mw_definitions_in(mw_arena *arena, mcpw_list_kind kind, mw_str list)
{
    return kind == MCPW_LIST_TOOLS ? mw_json_tree(arena, list, 2)
                                   : mw_get(mw_json_tree(arena, list, 3), "prompts");
}
