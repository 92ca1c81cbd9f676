/* Decides whether a rule names a tool. */
#include "clients/launch/serve.h"
#include "clients/permissions/internal.h"
#include "clients/presentation.h"
#include "core/os/regex.h"

/* A rule that catches all of these is taken to be for the whole server. */
static const char *const any_tools[] = {MW_TOOL_CALL, MW_TOOL_CALL_READONLY, MW_ARBITRARY_NAME};

const char *mw_plain_spelling(mw_arena *arena, mw_str name)
{
    mw_auto(mw_buf) plain = MW_CHILD_OF(arena);
    for (mw_str run; mw_next_run(&name, "*?", &run);) {
        mw_buf_puts(&plain, plain.len > 0 ? "_" : "");
        mw_buf_add(&plain, run);
    }
    return mw_str_lower(arena, mw_buf_str(&plain)).ptr;
}

static bool is_name_character(char c)
{
    return mw_is_alnum(c) || mw_is_one_of(c, MW_NAME_SYMBOLS);
}

/* `separator` is what a client puts between server and tool, or NULL. */
static bool has_name(mw_str text, const char *tool, const char *separator)
{
    mw_str name = mw_cstr(tool);
    const char *end = text.ptr + text.len;
    for (const char *at = text.ptr; name.len > 0 && (at = mw_find(mw_str_between(at, end), name));
         at += name.len) {
        mw_str before = mw_str_between(text.ptr, at);
        bool starts = before.len == 0 || !is_name_character(at[-1]) || mw_ends_with(before, "__") ||
                      (separator && *separator && mw_ends_with(before, separator));
        if (starts && (at + name.len == end || !is_name_character(at[name.len])))
            return true;
    }
    return false;
}

bool mw_text_names_tool(mw_str text, const char *tool)
{
    return has_name(text, tool, NULL);
}

static mw_regex_result catches(mw_arena *scratch, const mw_permission_rule *rule, const char *tool,
                               const char *plain_tool)
{
    if (rule->kind == MW_PERMISSION_REGEX) {
        const char *name = rule->client
                               ? mw_presented_name(scratch, mw_presentation_of(rule->client),
                                                   rule->server, NULL, tool)
                               : mw_format(scratch, "%s%s", rule->server, tool);
        return mw_regex_search(rule->pattern.ptr, mw_cstr(name));
    }
    if (rule->kind == MW_PERMISSION_GLOB) {
        const char *name =
            *rule->server ? mw_format(scratch, "%s%s", rule->server, plain_tool) : plain_tool;
        return mw_glob_match(rule->pattern.ptr, name) ? MW_REGEX_YES : MW_REGEX_NO;
    }
    bool is_named =
        rule->kind == MW_PERMISSION_ALL ||
        has_name(rule->pattern, tool, mw_ai_client_of(rule->client)->model_view.separator);
    return is_named ? MW_REGEX_YES : MW_REGEX_NO;
}

bool mw_is_for_whole_server(const mw_permission_rule *rule, mw_arena *scratch)
{
    if (rule->kind == MW_PERMISSION_TEXT || rule->kind == MW_PERMISSION_ALL)
        return false;
    for (size_t i = 0; i < MW_COUNT(any_tools); i++)
        if (catches(scratch, rule, any_tools[i], any_tools[i]) != MW_REGEX_YES)
            return false;
    /* A lookahead may exempt the tools that it spells out. */
    const char *exempt = strstr(rule->pattern.ptr, "(?!");
    for (mw_str rest = mw_cstr(exempt), name; mw_next_run(&rest, MW_NAME_SYMBOLS, &name);)
        if (catches(scratch, rule, mw_str_dup(scratch, name).ptr, "") != MW_REGEX_YES)
            return false;
    return true;
}

static const char *file_naming(const mw_permissions *permissions, const char *client,
                               bool in_project, const char *tool)
{
    if (!permissions)
        return NULL;
    mw_auto(mw_arena) scratch = {0};
    const char *plain = mw_plain_spelling(&scratch, mw_cstr(tool));
    mw_each(rule, &permissions->rules)
        if ((!client || mw_equal(in_project ? rule->project_of : rule->kept_by, client)) &&
            (catches(&scratch, rule, tool, plain) != MW_REGEX_NO || scratch.failed))
            return rule->file;
    return NULL;
}

const char *mw_permissions_naming(const mw_permissions *permissions, const char *tool)
{
    return file_naming(permissions, NULL, false, tool);
}

const char *mw_permissions_naming_in_project(const mw_permissions *permissions, const char *client,
                                             const char *tool)
{
    return file_naming(permissions, client, true, tool);
}

const char *mw_permissions_naming_for(const mw_permissions *permissions, const char *client,
                                      const char *tool)
{
    return file_naming(permissions, client, false, tool);
}

const char *mw_permissions_naming_all(const mw_permissions *permissions, const char **why)
{
    if (!permissions)
        return NULL;
    mw_each(rule, &permissions->rules)
        if (rule->kind == MW_PERMISSION_ALL) {
            *why = rule->pattern.ptr;
            return rule->file;
        }
    return NULL;
}
