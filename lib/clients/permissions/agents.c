/* Tells whether an agent's own list of tools would hide a tool that the proxy adds. */
#include "clients/config/paths.h"
#include "clients/permissions/internal.h"
#include "core/doc/json.h"
#include "core/os/file.h"

typedef struct question {
    mw_arena *arena;
    const char *prefix; /* what the server's tools start with, in plain spelling */
    const char *wanted; /* that prefix and the tool that is asked about */
} question;

/* Take the next word off `rest`, in plain spelling. Empty at the end. */
static mw_str next_word(mw_arena *arena, mw_str *rest, const char *separators)
{
    mw_str plain = MW_STR("");
    while (plain.len == 0 && rest->len > 0) {
        mw_str word = mw_until(*rest, separators);
        *rest = mw_str_skip(*rest, word.len + 1);
        plain = mw_cstr(mw_plain_spelling(arena, word));
    }
    return plain;
}

/* The value of `tools`, in a JSON file or in the front matter of a Markdown file. */
static mw_str list_in(mw_arena *arena, mw_str text)
{
    mw_doc doc = {0};
    if (mw_json_read(&doc, arena, text, MW_JSON_FILE) == MCPW_OK)
        return mw_raw(mw_get(doc.root, "tools"));
    mw_str header = mw_front_matter(text);
    const char *end = header.ptr + header.len;
    const char *key = mw_find(header, MW_STR("\ntools:"));
    if (!key)
        return MW_STR("");
    const char *start = key + strlen("\ntools:");
    const char *next_key = start;
    while (next_key < end && !(*next_key == '\n' && mw_is_alpha(next_key[1])))
        next_key++;
    return mw_str_between(start, next_key);
}

/* A list without any of the server's tools has no need of ours. */
static bool list_shows(const question *asked, mw_str text)
{
    mw_arena *arena = asked->arena;
    mw_str list = list_in(arena, text);
    bool uses_server = false;
    for (mw_str name; (name = next_word(arena, &list, ", \t\n")).len > 0;) {
        if (mw_starts_with(name, "mcp_") && !mw_starts_with(name, asked->prefix))
            name = mw_str_skip(name, strlen("mcp_"));
        if (mw_glob_match(name.ptr, asked->wanted) ||
            mw_equal(mw_format(arena, "%s_", name.ptr), asked->prefix))
            return true;
        uses_server |= mw_starts_with(name, asked->prefix);
    }
    return !uses_server;
}

/* Globs map to verdicts, in JSON or YAML, and the last that matches decides. */
static bool verdicts_show(const question *asked, mw_str rest)
{
    bool shown = true;
    bool uses_server = false;
    mw_str glob = MW_STR("");
    for (mw_str word; (word = next_word(asked->arena, &rest, ",: \t\n")).len > 0; glob = word) {
        bool allows = mw_strv_has(MW_WORDS("true", "allow", "ask"), word.ptr);
        if (!allows && !mw_strv_has(MW_WORDS("false", "deny"), word.ptr))
            continue;
        if (mw_glob_match(glob.ptr, asked->wanted))
            shown = allows;
        uses_server |= allows && mw_starts_with(glob, asked->prefix);
    }
    return shown || !uses_server;
}

static bool verdict_file_shows(const question *asked, mw_str text)
{
    mw_doc doc = {0};
    if (mw_json_read(&doc, asked->arena, text, MW_JSON_FILE) != MCPW_OK)
        return verdicts_show(asked, mw_front_matter(text));
    mw_each_child(agent, mw_get(doc.root, "agent"))
        if (!verdicts_show(asked, agent->raw))
            return false;
    return true;
}

bool mw_agents_show(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                    const char *tool)
{
    const char *project = entry->workspace ? entry->workspace : ctx->directory;
    const char *prefix =
        mw_format(arena, "%s_", mw_plain_spelling(arena, mw_cstr(entry->base.name)));
    question asked = {arena, prefix, mw_format(arena, "%s%s", prefix, tool)};
    const mw_client_permissions *permissions = &mw_ai_client_of(entry->base.client)->permissions;
    bool (*shows)(const question *, mw_str) =
        permissions->agent_format == MW_AGENT_VERDICTS ? verdict_file_shows : list_shows;
    for (const char *const *place = permissions->agents; place && *place; place++) {
        const char *path = mw_first_path(arena, ctx, MW_WORDS(*place), project);
        mw_strings files = path ? mw_files_below(arena, path) : (mw_strings){0};
        if (path && mw_file_kind_of(path) == MW_FILE_REGULAR)
            mw_push(arena, &files, path);
        mw_str text;
        mw_each(file, &files)
            if (mw_file_read(&text, arena, *file, ctx->max_file_bytes, NULL) == MCPW_OK &&
                !shows(&asked, text))
                return false;
    }
    return true;
}
