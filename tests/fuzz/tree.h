/* What holds for every document, whether it was read from JSON or from TOML. */
#pragma once

#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "fuzz/fuzz.h"

static inline void require_sound_node(const mw_node *node, mw_str text)
{
    require(node->raw.len == 0 || fuzz_is_within(node->raw, text));
    require(node->kind != MW_STRING || node->text.ptr[node->text.len] == '\0');
    uint32_t count = 0;
    mw_each_child(child, node) {
        require(node->kind == MW_ARRAY || fuzz_is_within(child->raw_key, text));
        require(node->kind == MW_ARRAY || mw_get_str(node, child->key) == child);
        require_sound_node(child, text);
        count++;
    }
    require(count == node->count);
}

/* What is written is strict JSON, and is written the same again. */
static inline void require_round_trip(mw_arena *arena, const mw_node *root)
{
    mw_auto(mw_buf) once = {0};
    mw_auto(mw_buf) twice = {0};
    mw_doc again;
    mw_stringify(&once, root);
    require(mw_json_read(&again, arena, mw_buf_str(&once), (mw_json_options){0}) == MCPW_OK);
    mw_stringify(&twice, again.root);
    /* Two keys that differ only in bytes that are not UTF-8 become one. */
    require(mw_utf8_find_invalid(root->raw) || mw_str_equal(mw_buf_str(&once), mw_buf_str(&twice)));
}

static inline void require_sound_doc(mw_arena *arena, const mw_doc *doc, mcpw_status status,
                                     mw_str text)
{
    if (status == MCPW_OK) {
        require_sound_node(doc->root, text);
        require_round_trip(arena, doc->root);
        return;
    }
    require(status == MCPW_ERR_SYNTAX || status == MCPW_ERR_LIMIT);
    require(!doc->root && doc->error.rule && doc->error.message);
    require(!doc->error.at.ptr || fuzz_is_within(doc->error.at, text));
}
