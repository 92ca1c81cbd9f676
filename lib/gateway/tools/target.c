/* From a name to an entry and a tool. */
#include "gateway/tools/target.h"

#include "clients/launch/wrapped.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/connect/connect.h"
#include "text/search/search.h"

mcpw_error mw_server_problem(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                             const mcpw_error *cause, mcpw_client *client)
{
    return (mcpw_error){cause->status, mw_format(arena, "%s: %s", entry->name, cause->message),
                        mw_next_step(arena, config, entry, cause, client)};
}

mcpw_error mw_entry_problem(mw_arena *arena, const mcpw_entry *entry)
{
    return (mcpw_error){
        entry->state == MCPW_ENTRY_UNTRUSTED ? MCPW_ERR_UNTRUSTED : MCPW_ERR_CONNECTION,
        mw_format(arena, "%s: %s", entry->name, entry->reason), mw_strdup(arena, entry->hint)};
}

static bool names_server(const char *name, const char *server)
{
    return mw_starts_with(mw_cstr(name), server) &&
           (name[strlen(server)] == '\0' || name[strlen(server)] == '.');
}

static bool is_same_server(const mw_entry *a, const mw_entry *b)
{
    return mw_equal(a->base.name, b->base.name) && a->base.state == b->base.state &&
           (mw_equal(a->identity.hex, b->identity.hex) ||
            mw_equal(mw_inner_identity(a).hex, mw_inner_identity(b).hex));
}

/* A policy as `slim` wrote it allows every tool, unless an earlier release put denials into it. */
static bool has_own_rules(const mcpw_context *ctx, const mw_entry *entry)
{
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    if (wrapping.is_read_only || !wrapping.policy.text)
        return wrapping.is_read_only;
    mw_auto(mw_arena) arena = {0};
    mw_str text;
    return !mw_path_is_absolute(wrapping.policy.text) ||
           mw_file_read(&text, &arena, wrapping.policy.text, ctx->max_file_bytes, NULL) !=
               MCPW_OK ||
           !mw_policy_is_untouched(text) || !mw_find(text, MW_STR("\"deny\": []"));
}

bool mw_entries_are_alike(const mcpw_context *ctx, const mw_entry *a, const mw_entry *b)
{
    return is_same_server(a, b) && (mw_equal(a->identity.hex, b->identity.hex) ||
                                    (!has_own_rules(ctx, a) && !has_own_rules(ctx, b)));
}

static mcpw_status fail_unknown_server(const mcpw_config *config, const char *name,
                                       mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) all = {0};
    mw_strings servers = {0};
    mw_each(entry, &config->entries) {
        if (mw_strv_has(mw_strv(&servers), (*entry)->base.name))
            continue;
        mw_push(&arena, &servers, (*entry)->base.name);
        mw_buf_printf(&all, "%s%s", all.len > 0 ? ", " : "", (*entry)->base.name);
    }
    const char *server = mw_str_dup(&arena, (mw_str){name, strcspn(name, ".")}).ptr;
    const char *meant = mw_nearest(server, mw_strv(&servers));
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "no server is named \"%s\"", server);
    if (meant)
        mw_error_hint(error, "did you mean %s%s?", meant, name + strlen(server));
    else if (all.len > 0)
        mw_error_hint(error, "write SERVER.TOOL; the servers are %s", all.data);
    return MCPW_ERR_NOT_FOUND;
}

/* The longest name wins, then an entry that can run, then the best reason why none can. */
static int preference(const mw_entry *entry)
{
    static const int by_state[] = {
        [MCPW_ENTRY_READY] = 4,    [MCPW_ENTRY_UNTRUSTED] = 3, [MCPW_ENTRY_INVALID] = 2,
        [MCPW_ENTRY_DISABLED] = 1, [MCPW_ENTRY_SHADOWED] = 0,
    };
    return (int)strlen(entry->base.name) * (int)MW_COUNT(by_state) + by_state[entry->base.state];
}

mcpw_status mw_target_find(mw_target *target, const mcpw_config *config, const char *name,
                           mcpw_error **error)
{
    if (!name)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the name of a tool is NULL");
    const mw_entry *best = NULL;
    mw_each(entry, &config->entries)
        if (names_server(name, (*entry)->base.name) &&
            (!best || preference(*entry) > preference(best)))
            best = *entry;
    if (!best)
        return fail_unknown_server(config, name, error);
    if (best->base.state != MCPW_ENTRY_READY) {
        mw_auto(mw_arena) arena = {0};
        mcpw_error problem = mw_entry_problem(&arena, &best->base);
        (void)mw_fail_with(error, &problem);
        return best->base.state == MCPW_ENTRY_UNTRUSTED ? MCPW_ERR_UNTRUSTED : MCPW_ERR_CONNECTION;
    }
    mw_each(other, &config->entries) {
        if ((*other)->base.state != MCPW_ENTRY_READY ||
            !mw_equal((*other)->base.name, best->base.name) ||
            mw_entries_are_alike(config->ctx, *other, best))
            continue;
        mw_error_set(error, MCPW_ERR_ARGUMENT, "\"%s\" %s in %s and in %s", best->base.name,
                     is_same_server(*other, best) ? "has different policies"
                                                  : "names different servers",
                     best->base.client, (*other)->base.client);
        mw_error_hint(error, "choose one with --client NAME or --config FILE, before the name");
        return MCPW_ERR_ARGUMENT;
    }
    const char *rest = name + strlen(best->base.name);
    *target = (mw_target){best, *rest ? rest + 1 : NULL};
    return MCPW_OK;
}

const mw_entry *mw_hiding_entry(const mcpw_config *config, const mw_entry *entry, const char *tool)
{
    mw_each(other, &config->entries)
        if (mw_equal((*other)->base.name, entry->base.name) &&
            !mcpw_entry_allows_tool(&(*other)->base, tool) && is_same_server(*other, entry))
            return *other;
    return NULL;
}

static mcpw_status fail_unknown_tool(const mw_target *target, const mcpw_config *config,
                                     const mw_unwrapped *unwrapped, const mw_node *tools,
                                     mcpw_error **error)
{
    const char *server = target->entry->base.name;
    mw_auto(mw_arena) arena = {0};
    mw_strings names = {0};
    mw_list(mw_searchable) visible = {0};
    mw_each_child(tool, tools) {
        const char *name = mw_string(mw_get(tool, "name"));
        if (mw_unwrapped_lists(unwrapped, config->ctx, tool) &&
            !mw_hiding_entry(config, target->entry, name)) {
            mw_push(&arena, &names, name);
            mw_push(&arena, &visible, (mw_searchable){server, tool});
        }
    }
    const char *meant = mw_nearest(target->tool, mw_strv(&names));
    mw_hits hits = mw_search(&arena, visible.items, meant ? 0 : visible.count, target->tool);
    if (hits.count > 0 && !arena.failed)
        meant = mw_strv(&names)[hits.items[0].index];
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "%s has no tool \"%s\"", server, target->tool);
    if (meant)
        mw_error_hint(error, "did you mean %s.%s?", server, meant);
    else
        mw_error_hint(error, "`mcpw tools %s` lists its tools", server);
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mw_target_pick(const mw_node **out, const mw_target *target, const mcpw_config *config,
                           const mw_unwrapped *unwrapped, const mw_node *tools, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    *out = NULL;
    mw_each_child(tool, tools) {
        mw_str name = mw_string_bytes(mw_get(tool, "name"));
        mw_strings aliases = mw_rules_aliases(&arena, &unwrapped->rules, name.ptr);
        if (mw_str_is(name, target->tool) || mw_strv_has(mw_strv(&aliases), target->tool))
            *out = tool;
        if (mw_str_is(name, target->tool))
            break;
    }
    MW_TRY(mw_arena_status(&arena, error));
    if (!*out)
        return fail_unknown_tool(target, config, unwrapped, tools, error);
    const char *name = mw_string_bytes(mw_get(*out, "name")).ptr;
    const mw_entry *hiding = mw_hiding_entry(config, target->entry, name);
    if (hiding)
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "%s.%s is switched off in %s", hiding->base.name,
                       name, hiding->base.client);
    if (mw_rules_refuse_as_write(&unwrapped->rules, *out))
        return mw_fail(error, MCPW_ERR_NOT_FOUND,
                       "%s.%s is denied: only read-only tools are allowed",
                       target->entry->base.name, name);
    if (!mw_rules_allow(&unwrapped->rules, *out))
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "%s.%s is denied by its policy",
                       target->entry->base.name, name);
    return MCPW_OK;
}

mcpw_status mw_tool_complete(const mw_node **tool, mw_arena *arena, mw_definer *definer,
                             mcpw_error **error)
{
    if (!definer)
        return MCPW_OK;
    mw_str whole;
    MW_TRY(definer->define(&whole, arena, definer, mw_string(mw_get(*tool, "name")), error));
    *tool = mw_json_tree(arena, whole, 0);
    return mw_arena_status(arena, error);
}
