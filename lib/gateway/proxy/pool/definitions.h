/* Finding and comparing the definitions of tools and prompts. */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"

#include <mcpw/client.h>

static inline mw_str mw_definition_name(const mw_node *definition)
{
    return mw_string_bytes(mw_get(definition, "name"));
}

/* The array of definitions in a kept list of tools or prompts. */
const mw_node *mw_definitions_in(mw_arena *arena, mcpw_list_kind kind, mw_str list);
mw_map mw_definitions_by_name(mw_arena *arena, const mw_node *definitions);
/* These two ignore the order of members and of sets, which some servers shuffle at each start. */
uint64_t mw_definition_hash(const mw_node *node);
bool mw_definitions_match(mw_str a, mw_str b);
