/* What a policy says about a tool. */
#include "gateway/policy/policy.h"

#include "core/doc/json.h"
#include "core/os/path.h"
#include "core/os/presence.h"

#define each_section(section, rules)                                                           \
    for (const mw_node *const *section = (rules)->sections; (section) < (rules)->sections + 2; \
         (section)++)

const char *const mw_mode_names[] = {"default", "auto", "full",  "grouped",
                                     "search",  "code", "brief", NULL};

int64_t mw_budget(int64_t asked, int64_t in_policy, int64_t usual)
{
    int64_t given = asked ? asked : in_policy;
    return given ? MW_MAX(given, 0) : usual;
}

mw_server_rules mw_policy_rules(const mcpw_policy *policy, const char *server)
{
    const mw_node *servers = policy ? policy->servers : NULL;
    mw_server_rules rules = {{mw_get(servers, server), mw_get(servers, "*")},
                             policy && policy->is_read_only};
    each_section(section, &rules)
        rules.is_read_only |= mw_is_true(mw_get(*section, "readOnly"));
    return rules;
}

static bool matches_any(const mw_node *patterns, const char *tool)
{
    mw_each_child(pattern, patterns)
        if (mw_glob_match(pattern->text.ptr, tool))
            return true;
    return false;
}

static bool lists(const mw_server_rules *rules, const char *key, const char *tool)
{
    return matches_any(mw_get(rules->sections[0], key), tool) ||
           matches_any(mw_get(rules->sections[1], key), tool);
}

static bool allows_name(const mw_server_rules *rules, const char *tool)
{
    bool has_list = mw_get(rules->sections[0], "allow") || mw_get(rules->sections[1], "allow");
    return !lists(rules, "deny", tool) && (!has_list || lists(rules, "allow", tool));
}

static bool is_marked_read_only(const mw_node *definition)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *hints = mw_json_tree(&arena, mw_raw(mw_get(definition, "annotations")), 1);
    return mw_is_true(mw_get(hints, "readOnlyHint"));
}

bool mw_rules_allow(const mw_server_rules *rules, const mw_node *definition)
{
    return allows_name(rules, mw_string_bytes(mw_get(definition, "name")).ptr) &&
           (!rules->is_read_only || is_marked_read_only(definition));
}

bool mw_rules_refuse_as_write(const mw_server_rules *rules, const mw_node *definition)
{
    return allows_name(rules, mw_string_bytes(mw_get(definition, "name")).ptr) &&
           !mw_rules_allow(rules, definition);
}

bool mcpw_policy_allows(const mcpw_policy *policy, const char *server, const char *tool)
{
    mw_server_rules rules = mw_policy_rules(policy, server);
    return !rules.is_read_only && allows_name(&rules, tool);
}

bool mw_rules_pin(const mw_server_rules *rules, const char *tool)
{
    return lists(rules, "pin", tool);
}

static mw_presence find_file(const mcpw_context *ctx, const char *path)
{
    mw_auto(mw_arena) arena = {0};
    if (mw_path_starts_at_home(mw_cstr(path)) && !ctx->home)
        return MW_PRESENCE_UNKNOWN;
    path = mw_path_expand(&arena, ctx->home, ctx->directory, path);
    return arena.failed ? MW_PRESENCE_UNKNOWN : mw_presence_of(path);
}

static bool holds(const mw_node *when, const mcpw_context *ctx)
{
    mw_each_child(condition, when) {
        const char *subject = condition->text.ptr;
        mw_presence found = mw_starts_with(condition->key, "file") ? find_file(ctx, subject)
                            : mw_getenv(ctx, subject)              ? MW_PRESENT
                                                                   : MW_ABSENT;
        if (found != (mw_is_listed(condition->key, "fileExists envSet") ? MW_PRESENT : MW_ABSENT))
            return false;
    }
    return true;
}

bool mw_rules_hide(const mw_server_rules *rules, const mcpw_context *ctx, const char *tool)
{
    each_section(section, rules)
        mw_each_child(rule, mw_get(*section, "hide"))
            if (matches_any(mw_get(rule, "tools"), tool) && holds(mw_get(rule, "when"), ctx))
                return true;
    return false;
}

bool mw_rules_may_hide(const mw_server_rules *rules, const char *tool)
{
    each_section(section, rules)
        mw_each_child(rule, mw_get(*section, "hide"))
            if (matches_any(mw_get(rule, "tools"), tool))
                return true;
    return false;
}

void mw_policy_write_state(mw_buf *out, const mcpw_policy *policy, const mcpw_context *ctx)
{
    mw_each_child(section, policy ? policy->servers : NULL)
        mw_each_child(rule, mw_get(section, "hide"))
            mw_each_child(condition, mw_get(rule, "when"))
                if (mw_starts_with(condition->key, "file"))
                    mw_buf_putc(out, (char)('a' + find_file(ctx, condition->text.ptr)));
}

mw_strings mw_rules_aliases(mw_arena *arena, const mw_server_rules *rules, const char *tool)
{
    mw_strings names = {0};
    const mw_node *own = mw_get(rules->sections[0], "aliases");
    each_section(section, rules) {
        mw_each_child(alias, mw_get(*section, "aliases")) {
            bool is_overridden = section != rules->sections && mw_get_str(own, alias->key);
            if (mw_str_is(alias->text, tool) && !is_overridden &&
                !lists(rules, "deny", alias->key.ptr))
                mw_push(arena, &names, alias->key.ptr);
        }
    }
    return names;
}

static const mw_node *find_keep_rule(const mw_server_rules *rules, const char *tool)
{
    each_section(section, rules) {
        const mw_node *all = mw_get(*section, "keep");
        if (mw_get(all, tool))
            return mw_get(all, tool);
        mw_each_child(rule, all)
            if (mw_glob_match(rule->key.ptr, tool))
                return rule;
    }
    return NULL;
}

const char *const *mw_rules_keep(mw_arena *arena, const mw_server_rules *rules,
                                 const mw_node *definition)
{
    const mw_node *rule = find_keep_rule(rules, mw_string_bytes(mw_get(definition, "name")).ptr);
    const mw_node *meta = mw_get(definition, "_meta");
    if (!rule && meta)
        rule = mw_get(mw_json_tree(arena, meta->raw, 2), "mcpw/keep");
    mw_strings paths = {0};
    mw_each_child(path, rule)
        if (mw_string(path))
            mw_push(arena, &paths, mw_strdup(arena, mw_string(path)));
    return paths.count > 0 ? mw_strv(&paths) : NULL;
}

const char *mw_denied_by_policy_alone(mw_arena *arena, const mcpw_policy *policy,
                                      const mcpw_entry *entry)
{
    mw_auto(mw_buf) names = {0};
    mw_each_child(tool, mw_get(mw_get(policy ? policy->servers : NULL, "*"), "deny"))
        if (mw_string(tool) && mcpw_entry_allows_tool(entry, mw_string(tool)))
            mw_buf_printf(&names, "%s%s", names.len > 0 ? ", " : "", mw_string(tool));
    mw_str joined = mw_buf_keep(arena, &names);
    return joined.len > 0 ? joined.ptr : NULL;
}
