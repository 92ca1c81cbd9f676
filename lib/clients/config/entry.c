/* Turns a member of a map of servers into an entry, with its values sorted by role. */
#include "clients/config/internal.h"
#include "core/base/unicode.h"
#include "core/os/file.h"
#include "core/os/path.h"

mw_place mw_setting_place(mw_setting setting)
{
    return setting.node ? (mw_place){&setting.file->source, setting.node->raw} : (mw_place){0};
}

mw_place mw_setting_key_place(mw_setting setting)
{
    return setting.node ? (mw_place){&setting.file->source, setting.node->raw_key} : (mw_place){0};
}

mw_place mw_entry_place(const mw_entry *entry)
{
    return mw_setting_key_place((mw_setting){.node = entry->node, .file = entry->file});
}

const char *mw_short_path(mcpw_config *config, const char *path)
{
    return mw_path_shorten(&config->arena, path, config->ctx->directory, config->ctx->home);
}

static mw_setting setting_of(const mw_node *node, mw_config_file *file)
{
    return (mw_setting){.node = node, .file = file, .written = node->text};
}

mw_setting mw_entry_get(const mw_entry *entry, const char *key)
{
    for (; entry; entry = entry->extends) {
        const mw_node *node = mw_get(entry->node, key);
        if (node)
            return setting_of(node, entry->file);
    }
    return (mw_setting){0};
}

void mw_entry_stop(mcpw_config *config, mw_entry *entry, mcpw_entry_state state, const char *hint,
                   const char *format, ...)
{
    if (entry->base.state != MCPW_ENTRY_READY)
        return;
    mw_arena *arena = &config->arena;
    const mw_secrets *secrets = entry->file ? &entry->file->source.secrets : NULL;
    va_list args;
    va_start(args, format);
    entry->base.reason = mw_redact(arena, secrets, mw_cstr(mw_vformat(arena, format, args)));
    va_end(args);
    entry->base.state = state;
    entry->base.hint = hint ? mw_redact(arena, secrets, mw_cstr(hint)) : NULL;
}

void mw_entry_report(mcpw_config *config, mw_entry *entry, mw_issue issue, const char *message)
{
    issue.client = entry->base.client;
    issue.server = entry->base.name;
    if (!issue.place.source)
        issue.place = mw_entry_place(entry);
    const mcpw_finding *found = mw_report(&config->arena, &config->findings, &issue, "%s", message);
    if (found)
        mw_push(&config->arena, &entry->findings, found);
    if (found && issue.severity == MCPW_SEVERITY_ERROR) {
        entry->malformed = true;
        mw_entry_stop(config, entry, MCPW_ENTRY_INVALID, found->hint, "%s", found->message);
    }
}

bool mw_entry_drops_file(const mw_entry *entry)
{
    const mw_dialect *dialect = entry->dialect;
    return dialect->drops_file &&
           !(dialect->bare_switch && mw_is(entry->roles[MW_ROLE_ENABLED].node, MW_BOOL));
}

mw_entry mw_entry_model(mcpw_config *config, mw_config_file *file, const mw_dialect *dialect)
{
    mw_arena *arena = &config->arena;
    const char *workspace = file->project ? file->project : config->root;
    if (file->dialect == &mw_generic_client.config) {
        const char *folder = mw_path_parent(arena, file->source.path);
        workspace = mw_repository_root(arena, folder ? folder : "/");
    }
    return (mw_entry){
        .base = {.client = file->client, .scope = file->scope},
        .dialect = dialect,
        .file = file,
        .workspace = workspace,
        .rank = file->rank,
    };
}

static mw_setting find_role(const mw_entry *entry, mw_role role)
{
    const mw_dialect *dialect = entry->dialect;
    bool null_counts = dialect->scalars == MW_REFUSES && !dialect->null_is_absent;
    for (const char *const *key = dialect->keys[role]; key && *key; key++) {
        const mw_node *node = mw_get_path(entry->node, *key);
        if (node && (node->kind != MW_NULL || null_counts))
            return setting_of(node, entry->file);
    }
    return (mw_setting){0};
}

mw_entry *mw_add_entry(mcpw_config *config, const mw_entry *model, const mw_node *node)
{
    mw_arena *arena = &config->arena;
    const char *name = mw_utf8_clean(arena, node->key).ptr;
    if (model->file->plugin)
        name = mw_plugin_server_name(arena, model->file->plugin, name);
    const char *const *wanted = config->options.servers;
    model->file->server_count++;
    mw_push(arena, &config->names, name);
    if (mw_strv_count(wanted) > 0 && !mw_strv_has(wanted, name))
        return NULL;
    mw_entry *entry = mw_new(arena, mw_entry);
    if (!entry)
        return NULL;
    *entry = *model;
    entry->node = node;
    entry->base.name = name;
    entry->base.location = mw_locate_briefly(arena, mw_entry_place(entry));
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++)
        entry->roles[role] = find_role(entry, role);
    mw_push(arena, &config->entries, entry);
    return entry;
}

static void add_items(mw_arena *arena, mw_settings *list, mw_setting array)
{
    if (mw_is(array.node, MW_ARRAY))
        mw_each_child(item, array.node)
            mw_push(arena, list, setting_of(item, array.file));
}

/* Returns the members of a table, with those that the entry inherits and does not replace. */
static mw_settings merged_members(mw_arena *arena, const mw_entry *entry, mw_role role)
{
    mw_settings members = {0};
    mw_map seen = {0};
    for (; entry; entry = entry->extends) {
        mw_setting table = entry->roles[role];
        if (!mw_is(table.node, MW_OBJECT))
            break;
        mw_each_child(member, table.node) {
            if (!mw_map_get(&seen, member->key))
                mw_push(arena, &members, setting_of(member, table.file));
            mw_map_put(arena, &seen, member->key, member);
        }
    }
    return members;
}

static const char *const *keys_of(mw_arena *arena, mw_strings *keys, const mw_settings *members)
{
    mw_each(member, members)
        mw_push(arena, keys, mw_utf8_clean(arena, member->node->key).ptr);
    return mw_strv(keys);
}

static bool is_remote(const mw_entry *entry)
{
    const mw_setting *roles = entry->roles;
    if (!roles[MW_ROLE_URL].node || !roles[MW_ROLE_COMMAND].node)
        return roles[MW_ROLE_URL].node != NULL;
    if (entry->dialect->lenient)
        return true;
    const mw_transport_type *type =
        mw_dialect_type(&mw_generic_client.config, mw_string(roles[MW_ROLE_TYPE].node));
    return type ? type->transport != MCPW_TRANSPORT_STDIO : !entry->dialect->one_sided;
}

void mw_entry_gather(mcpw_config *config, mw_entry *entry)
{
    mw_arena *arena = &config->arena;
    mw_setting command = entry->roles[MW_ROLE_COMMAND];
    if (mw_is(command.node, MW_STRING))
        mw_push(arena, &entry->argv, command);
    add_items(arena, &entry->argv, command);
    if (entry->argv.count > 0)
        add_items(arena, &entry->argv, entry->roles[MW_ROLE_ARGS]);
    entry->env = merged_members(arena, entry, MW_ROLE_ENV);
    entry->headers = merged_members(arena, entry, MW_ROLE_HEADERS);
    entry->header_names = merged_members(arena, entry, MW_ROLE_HEADER_NAMES);
    entry->base.remote = is_remote(entry);

    mw_strings env_keys = {0};
    mw_strings header_keys = {0};
    if (entry->roles[MW_ROLE_TOKEN_NAME].node)
        mw_push(arena, &header_keys, "Authorization");
    keys_of(arena, &header_keys, &entry->headers);
    entry->base.header_keys = keys_of(arena, &header_keys, &entry->header_names);
    entry->base.env_keys = keys_of(arena, &env_keys, &entry->env);

    const char *hint = "switch it on in the entry";
    if (mw_is_false(entry->roles[MW_ROLE_ENABLED].node))
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, hint, "\"enabled\" is false");
    if (mw_is_true(entry->roles[MW_ROLE_DISABLED].node))
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, hint, "\"disabled\" is true");
}
