/* What only OpenCode has: a map of globs beside the servers, which shows and hides tools. */
#include "clients/config/stages.h"

static int by_rank(const void *a, const void *b)
{
    size_t left = (*(const mw_config_file *const *)a)->rank;
    size_t right = (*(const mw_config_file *const *)b)->rank;
    return (left > right) - (left < right);
}

static mw_tool_rules rules_for(mcpw_config *config, const mw_config_file *own)
{
    mw_list(const mw_config_file *) layers = {0};
    mw_each(file, &config->files)
        if (mw_files_apply_together(*file, own))
            mw_push(&config->arena, &layers, *file);
    mw_sort(&layers, by_rank);

    mw_tool_rules rules = {0};
    mw_each(layer, &layers)
        mw_each_child(tool, mw_get((*layer)->doc.root, "tools"))
            if (tool->kind == MW_BOOL && tool->key.ptr)
                mw_push(&config->arena, &rules, (mw_tool_rule){tool->key.ptr, mw_is_true(tool)});
    return rules;
}

void mw_opencode_review(mcpw_config *config, const mw_dialect *dialect)
{
    mw_arena *arena = &config->arena;
    const mw_entry *previous = NULL;
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect)
            continue;
        entry->tool_prefix = mw_format(arena, "%s_", mw_tool_name(arena, entry->base.name));
        entry->tool_rules = previous && previous->file == entry->file
                                ? previous->tool_rules
                                : rules_for(config, entry->file);
        previous = entry;
    }
}
