/* Agents with a list of tools of their own, which hides the tools that the proxy adds. */
#include "config/stages.h"
#include "doc/json.h"
#include "guard/rules.h"
#include "os/file.h"
#include "os/tree.h"

static const struct {
    const char *client;
    const char *const *folders;
} places[] = {
    {"claude-code", MW_WORDS("$CLAUDE_CONFIG_DIR/agents", "~/.claude/agents", ".claude/agents")},
    {"gemini-cli",
     MW_WORDS("$GEMINI_CLI_HOME/.gemini/agents", "~/.gemini/agents", ".gemini/agents")},
    {"copilot-cli", MW_WORDS("$COPILOT_HOME/agents", "~/.copilot/agents", ".github/agents")},
    {"vscode", MW_WORDS(".github/agents")},
    {"kiro", MW_WORDS("~/.kiro/agents", ".kiro/agents")},
};

/* The value of `tools`, in a JSON file or in the front matter of a Markdown file. */
static mw_str list_in(mw_arena *arena, mw_str text)
{
    mw_doc doc = {0};
    if (mw_json_read(&doc, arena, text, MW_JSON_FILE) == MCPW_OK)
        return mw_get(doc.root, "tools") ? mw_get(doc.root, "tools")->raw : MW_STR("");
    const char *end = mw_find(text, MW_STR("\n---"));
    const char *key = end ? mw_find(mw_str_between(text.ptr, end), MW_STR("\ntools:")) : NULL;
    if (!key)
        return MW_STR("");
    const char *start = key + strlen("\ntools:");
    const char *next_key = start;
    while (next_key < end && !(*next_key == '\n' && mw_is_alpha(next_key[1])))
        next_key++;
    return mw_str_between(start, next_key);
}

/* A list without any of the server's tools has no need of ours. */
static bool list_shows(mw_arena *arena, mw_str list, const char *server, const char *tool)
{
    const char *prefix = mw_format(arena, "%s_", mw_plain_spelling(arena, mw_cstr(server)));
    const char *wanted = mw_format(arena, "%s%s", prefix, tool);
    bool uses_server = false;
    while (list.len > 0) {
        mw_str item = mw_until(list, ", \t\n");
        list = mw_str_skip(list, item.len + 1);
        mw_str name = mw_cstr(mw_plain_spelling(arena, item));
        if (mw_starts_with(name, "mcp_") && !mw_starts_with(name, prefix))
            name = mw_str_skip(name, strlen("mcp_"));
        if (mw_glob_match(name.ptr, wanted) || mw_equal(mw_format(arena, "%s_", name.ptr), prefix))
            return true;
        uses_server |= mw_starts_with(name, prefix);
    }
    return !uses_server;
}

bool mw_agents_show(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                    const char *tool)
{
    const char *project = entry->workspace ? entry->workspace : ctx->directory;
    for (size_t i = 0; i < MW_COUNT(places); i++) {
        if (!mw_equal(places[i].client, entry->base.client))
            continue;
        for (const char *const *place = places[i].folders; *place; place++) {
            const char *folder = mw_first_path(arena, ctx, MW_WORDS(*place), project);
            mw_strings files = folder ? mw_files_below(arena, folder) : (mw_strings){0};
            mw_str text;
            mw_each(file, &files)
                if (mw_file_read(&text, arena, *file, ctx->max_file_bytes, NULL) == MCPW_OK &&
                    !list_shows(arena, list_in(arena, text), entry->base.name, tool))
                    return false;
        }
    }
    return true;
}
