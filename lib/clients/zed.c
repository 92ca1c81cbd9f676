/* What we know of Zed. */
#include "clients/config/support.h"
#include "clients/notation.h"
#include "core/doc/json.h"
#include "core/os/file.h"

#define ON_LINUX(path) \
    "$FLATPAK_XDG_CONFIG_HOME/zed" path, "$XDG_CONFIG_HOME/zed" path, ON_MACOS(path)
#define ON_MACOS(path) "~/.config/zed" path
#define ON_WINDOWS(path) "@/Zed" path
#define PROJECT_FOLDER ".zed"

/* A profile that shows none of the server's tools has no need of ours. */
static bool profiles_show(const mw_node *settings, const char *server, const char *tool)
{
    mw_each_child(profile, mw_get_path(settings, "agent.profiles")) {
        const mw_node *tools = mw_get(mw_get(mw_get(profile, "context_servers"), server), "tools");
        const mw_node *all = mw_get(profile, "enable_all_context_servers");
        bool by_default = all ? mw_is_true(all) : mw_str_is(profile->key, "write");
        bool uses_server = by_default;
        mw_each_child(listed, tools)
            uses_server |= mw_is_true(listed);
        if (uses_server && !(mw_get(tools, tool) ? mw_is_true(mw_get(tools, tool)) : by_default))
            return false;
    }
    return true;
}

/* The user's profiles also hold for a project's servers. */
static bool shows_tool(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                       const char *tool)
{
    for (const mw_site *site = entry->dialect->sites; site->paths; site++) {
        bool applies = site->scope == MCPW_SCOPE_USER && site->platform == ctx->platform;
        const char *path = applies ? mw_first_path(arena, ctx, site->paths, NULL) : NULL;
        mw_str text;
        mw_doc doc = {0};
        if (path && mw_file_kind_of(path) == MW_FILE_REGULAR &&
            mw_file_read(&text, arena, path, ctx->max_file_bytes, NULL) == MCPW_OK &&
            mw_json_read(&doc, arena, text, MW_JSON_FILE) == MCPW_OK &&
            !profiles_show(doc.root, entry->base.name, tool))
            return false;
    }
    return profiles_show(entry->file->doc.root, entry->base.name, tool);
}

/* clang-format off */
const mw_ai_client mw_zed_client = {
    .id = "zed", .title = "Zed",
    .initialize_name = "Zed",
    .config = {
        .client = &mw_zed_client,
        .unverified = MW_FACT_VARIABLES | MW_FACT_COMMAND,
        .sites = SITES(
            {USER(ON_LINUX("/settings.json")), .platform = MCPW_PLATFORM_LINUX},
            {USER(ON_MACOS("/settings.json")), .platform = MCPW_PLATFORM_MACOS},
            {USER(ON_WINDOWS("/settings.json")), .platform = MCPW_PLATFORM_WINDOWS},
            {PROJECT(PROJECT_FOLDER "/settings.json")}),
        .general_file = true, JSONC,
        .roots = MW_WORDS("context_servers"),
        KEY(COMMAND, "command.path", "command"), KEY(ARGS, "command.args", "args"),
        KEY(ENV, "command.env", "env"), URL_KEYS, KEY(ENABLED, "enabled"),
        .other_keys = MW_WORDS("source", "settings", "oauth", "timeout", "remote"),
        .scalars = MW_REFUSES, .null_is_absent = true, .extensions = true,
        .through_shell = true, .start = MW_START_WORKSPACE,
        .timeouts = TIMEOUTS({"timeout", MW_SECONDS}),
        .folder = PROJECT_FOLDER, .usual_file = PROJECT_FOLDER "/settings.json",
    },
    .editor_settings = PATHS({MW_WORDS(ON_LINUX(""), ON_WINDOWS("")), MW_WORDS("settings.json")}),
    .model_view = {.name_limit = 64, .overflow = MW_OVERFLOW_CUT},
    .permissions = {
        .places = PLACES(
            {MW_WORDS(ON_LINUX(""), ON_WINDOWS(""), PROJECT_FOLDER), MW_WORDS("settings.json"),
             SELECT(AT("agent/tool_permissions/tools", PREFIXED),
                    AT("agent/profiles/*/context_servers/@/tools", TOOL))}),
        .shows_tool = shows_tool,
    },
};
/* clang-format on */
