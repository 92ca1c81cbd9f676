/* Decides which of a client's entries of one name counts, and gives that entry an endpoint. */
#include "clients/config/internal.h"
#include "core/os/path.h"

typedef mw_list(mw_entry *) entry_group;

static bool folders_overlap(const char *a, const char *b)
{
    return !a || !b || mw_path_within(a, b) || mw_path_within(b, a);
}

bool mw_files_apply_together(const mw_config_file *a, const mw_config_file *b)
{
    return a == b || (mw_equal(a->client, b->client) && a->site && b->site && a->rank != b->rank &&
                      folders_overlap(a->project, b->project));
}

static bool outranks(const mw_entry *strong, const mw_entry *weak)
{
    if (strong->rank <= weak->rank || !mw_files_apply_together(strong->file, weak->file))
        return false;
    /* A named file brings the local entries of all projects, so these do not hide the user's. */
    if (strong->base.scope == MCPW_SCOPE_LOCAL && strong->file->named)
        return weak->file->project && mw_path_within(strong->workspace, weak->file->project);
    return true;
}

static void shadow(mcpw_config *config, mw_entry *weak, const mw_entry *strong)
{
    if (weak->base.state == MCPW_ENTRY_DISABLED && weak->approval != MW_APPROVAL_REJECTED)
        weak->base.state = MCPW_ENTRY_READY;
    if (weak->base.state != MCPW_ENTRY_READY)
        return;
    const mcpw_location *at = strong->base.location;
    weak->base.shadowed_by = &strong->base;
    mw_entry_stop(config, weak, MCPW_ENTRY_SHADOWED, NULL, "%s the entry at %s:%u",
                  strong->extends ? "merged into" : "replaced by",
                  mw_short_path(config, strong->file->source.path), at ? (unsigned)at->line : 0);
}

static bool is_layer(const mw_entry *entry)
{
    return entry->approval != MW_APPROVAL_REJECTED && entry->node->kind == MW_OBJECT;
}

static bool merges(const mw_entry *strong, const mw_entry *weak)
{
    const mw_plugin *plugin = weak->file->plugin;
    return (plugin ? plugin->format->merges : weak->dialect->deep_merge) && !strong->file->plugin &&
           is_layer(weak) && outranks(strong, weak);
}

static bool replaces(const mw_entry *entry)
{
    const char *root = entry->dialect->replacing_root;
    const mw_node *map = root ? mw_get_path(entry->file->doc.root, root) : NULL;
    return mw_get_str(map, entry->node->key) == entry->node;
}

/* Each entry inherits what it lacks from the next weaker entry, which it then hides. */
static void merge_deeply(mcpw_config *config, const entry_group *group)
{
    for (size_t i = group->count; i-- > 0;) {
        mw_entry *strong = group->items[i];
        bool extends = i + 1 < group->count && is_layer(strong) && !replaces(strong);
        for (size_t j = i + 1; extends && !strong->extends && j < group->count; j++)
            if (merges(strong, group->items[j]))
                strong->extends = group->items[j];
        for (mw_role role = 0; strong->extends && role < MW_ROLE_COUNT; role++)
            if (!strong->roles[role].node)
                strong->roles[role] = strong->extends->roles[role];
        if (strong->extends)
            strong->base.plugin = strong->extends->base.plugin;
    }
    mw_each(strong, group)
        for (const mw_entry *weak = (*strong)->extends; weak; weak = weak->extends)
            shadow(config, (mw_entry *)weak, *strong);
}

static void prepare(mcpw_config *config, mw_entry *entry)
{
    mw_entry_gather(config, entry);
    if (entry->base.plugin)
        mw_plugin_spread_arguments(&config->arena, entry);
    /* An entry that is merged into another may be partial, so only the result is validated. */
    if (entry->base.state != MCPW_ENTRY_SHADOWED) {
        mw_validate(config, entry);
        mw_build_launch(config, entry);
    }
    entry->base.summary = mw_summarize(config, entry, false);
}

/*
 * A client skips an entry that is malformed or rejected. A project's entry does not hide the user's
 * own until the user agrees to it, since the user's entry is the one that runs until then.
 */
static bool hides(mcpw_config *config, const mw_entry *strong, const mw_entry *weak)
{
    mcpw_entry_state state = strong->base.state;
    if (strong->malformed || strong->approval == MW_APPROVAL_REJECTED ||
        state == MCPW_ENTRY_SHADOWED || !outranks(strong, weak))
        return false;
    return state == MCPW_ENTRY_READY || state == MCPW_ENTRY_DISABLED ||
           !mw_needs_trust(config, strong) || mw_needs_trust(config, weak);
}

static void finish(mcpw_config *config, mw_trust *trust, mw_entry *entry)
{
    mw_trust_decide(config, trust, entry);
    if (entry->base.state == MCPW_ENTRY_READY && entry->includes.count > 0) {
        mw_read_includes(config, entry);
        mw_build_launch(config, entry);
    }
    if (entry->base.state == MCPW_ENTRY_READY && entry->base.remote)
        entry->launch.environment = mw_remote_environment(config, entry);
    if (entry->base.state == MCPW_ENTRY_READY)
        entry->base.endpoint = &entry->launch;
}

/* Keep the strongest entry of a group first. */
static void insert_by_rank(mw_arena *arena, entry_group *group, mw_entry *entry)
{
    mw_push(arena, group, entry);
    for (size_t i = group->count; i > 1 && group->items[i - 2]->rank < entry->rank; i--) {
        group->items[i - 1] = group->items[i - 2];
        group->items[i - 2] = entry;
    }
}

/* Entries in one group may hide each other. */
static entry_group *group_of(mcpw_config *config, mw_map *groups, const mw_entry *entry)
{
    mw_str key = mw_cstr(mw_format(&config->arena, "%s/%s", entry->base.client, entry->base.name));
    if (entry->dialect->names_ignore_case)
        key = mw_str_lower(&config->arena, key);
    entry_group *group = mw_map_get(groups, key);
    if (!group) {
        group = mw_new(&config->arena, entry_group);
        mw_map_put(&config->arena, groups, key, group);
    }
    return group;
}

static void resolve_group(mcpw_config *config, mw_trust *trust, const entry_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        mw_entry *entry = group->items[i];
        for (size_t j = 0; group->items[j]->rank > entry->rank && !entry->base.shadowed_by; j++)
            if (hides(config, group->items[j], entry))
                shadow(config, entry, group->items[j]);
        if (entry->base.state == MCPW_ENTRY_READY)
            finish(config, trust, entry);
    }
}

static void stop_if_dormant(mcpw_config *config, mw_entry *entry)
{
    if (!entry->file->dormant)
        return;
    entry->approval = MW_APPROVAL_REJECTED;
    mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, "name its file with --config to use it", "%s",
                  entry->file->dormant);
}

static mw_str endpoint_key(mw_arena *arena, const mw_entry *entry)
{
    mcpw_endpoint bare = {.argv = entry->launch.argv, .url = entry->launch.url};
    return mw_cstr(mw_format(arena, "%s/%s", entry->base.client,
                             mw_launch_identity(arena, &bare, (mw_strings){0}).hex));
}

static bool may_be_dropped(const mw_entry *entry)
{
    const mw_plugin *plugin = entry->file->plugin;
    return plugin && plugin->format->drops_duplicates && !plugin->is_named;
}

/* A plugin's server yields to a configured one with its endpoint, and to an earlier plugin's. */
static void drop_duplicates(mcpw_config *config)
{
    mw_arena *arena = &config->arena;
    bool has_any = false;
    mw_each(entry, &config->entries)
        has_any |= may_be_dropped(*entry);
    mw_map first = {0};
    /* A client's plugins are read after its configs, so their entries come last. */
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (!has_any || entry->base.state != MCPW_ENTRY_READY)
            continue;
        mw_str key = endpoint_key(arena, entry);
        const mw_entry *earlier = mw_map_get(&first, key);
        bool are_siblings = earlier && mw_equal(earlier->base.plugin, entry->base.plugin);
        if (earlier && !are_siblings && may_be_dropped(entry)) {
            entry->base.endpoint = NULL;
            shadow(config, entry, earlier);
        } else if (!earlier) {
            mw_map_put(arena, &first, key, entry);
        }
    }
}

void mw_resolve_entries(mcpw_config *config)
{
    mw_arena *arena = &config->arena;
    mw_map by_name = {0};
    mw_list(entry_group *) groups = {0};
    mw_each(entry, &config->entries) {
        stop_if_dormant(config, *entry);
        entry_group *group = group_of(config, &by_name, *entry);
        if (!group)
            return;
        if (group->count == 0)
            mw_push(arena, &groups, group);
        insert_by_rank(arena, group, *entry);
    }
    mw_each(group, &groups)
        merge_deeply(config, *group);
    mw_each(entry, &config->entries)
        prepare(config, *entry);
    if (arena->failed)
        return;

    mw_trust trust = {0};
    mw_each(group, &groups)
        resolve_group(config, &trust, *group);
    drop_duplicates(config);
    mw_trust_save(config, &trust);
}
