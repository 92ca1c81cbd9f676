/* Holds the helpers that the clients' hooks share, and applies an entry's filters of tools. */
#include "clients/config/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* Longer than any name that a client passes on. */
enum {
    LONGEST_TOOL_NAME = 1024
};

/* Windows has several spellings of one folder, and Codex records ones like \\?\c:\work. */
static const char *in_our_spelling(mw_arena *arena, const char *recorded)
{
    return MW_WINDOWS_PATHS && recorded ? mw_path_resolve(arena, NULL, recorded) : recorded;
}

bool mw_folder_is(mcpw_config *config, const char *recorded, const char *folder)
{
    recorded = in_our_spelling(&config->arena, recorded);
    return mw_path_equal(recorded, folder) ||
           mw_path_equal(recorded, mw_path_real(&config->arena, folder));
}

bool mw_folder_holds(mcpw_config *config, const char *recorded, const char *folder)
{
    recorded = in_our_spelling(&config->arena, recorded);
    return mw_cstr(recorded).len > 0 &&
           (mw_path_within(folder, recorded) ||
            mw_path_within(mw_path_real(&config->arena, folder), recorded));
}

static char tool_name_char(char c)
{
    return (char)(mw_is_alnum(c) || c == '-' ? c : '_');
}

const char *mw_cleaned_tool_name(mw_arena *arena, const char *name)
{
    mw_auto(mw_buf) out = {0};
    for (; *name; name++)
        mw_buf_putc(&out, tool_name_char(*name));
    return mw_buf_keep(arena, &out).ptr;
}

static bool rules_allow(const mw_entry *entry, const char *tool)
{
    char name[LONGEST_TOOL_NAME + 1] = {0};
    size_t len = 0;
    for (const char *c = entry->tool_prefix; c && *c && len < LONGEST_TOOL_NAME; c++)
        name[len++] = *c;
    for (; *tool && len < LONGEST_TOOL_NAME; tool++)
        name[len++] = tool_name_char(*tool);
    bool allowed = true;
    mw_each(rule, &entry->tool_rules)
        if (mw_glob_match(rule->pattern, name))
            allowed = rule->allow;
    return allowed;
}

bool mcpw_entry_allows_tool(const mcpw_entry *entry, const char *tool)
{
    const mw_entry *self = mw_entry_of(entry);
    const mw_node *allowed = self->roles[MW_ROLE_ALLOW_TOOLS].node;
    if (mw_is(allowed, MW_ARRAY) && !mw_has_string(allowed, mw_cstr(tool)) &&
        !mw_has_string(allowed, mw_cstr("*")))
        return false;
    return !mw_has_string(self->roles[MW_ROLE_DENY_TOOLS].node, mw_cstr(tool)) &&
           rules_allow(self, tool);
}
