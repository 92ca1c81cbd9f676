/* Tells which rows of a snapshot are the same server. */
#include "commands/weigh/distinct.h"

#include "clients/launch/package.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/process.h"

#include <inttypes.h>

/* A relative path means another file in each folder, but other words mean the same everywhere. */
static const char *anchored(mw_arena *arena, const mw_entry *entry, const char *word)
{
    if (!word || !entry->launch.directory)
        return word;
    const char *path = mw_path_resolve(arena, entry->launch.directory, word);
    return path && mw_file_kind_of(path) != MW_FILE_MISSING ? path : word;
}

/* `npx -y x`, `npx x@latest` and `bunx x` give the same words, as do `x` and `/usr/bin/x`. */
static mw_strings command_words(mw_arena *arena, const mw_entry *entry, const mw_package *package)
{
    const mw_settings *argv = &package->invocation.argv;
    mw_strings words = {0};
    size_t first_argument = 1;
    if (package->ecosystem != MW_ECOSYSTEM_NONE && !package->folder) {
        const char *request = mw_equal(package->request, "latest") ? "" : package->request;
        mw_push(arena, &words,
                mw_format(arena, "%d %s %s %s", (int)package->ecosystem, package->stem, request,
                          mw_cstr(package->binary).ptr));
        first_argument = package->first_argument;
    } else if (argv->count > 0) {
        const char *program = argv->items[0].text;
        mw_command command = {MW_WORDS(program), entry->launch.environment,
                              entry->launch.directory};
        const char *path = NULL;
        mw_push(arena, &words,
                mw_command_find(&path, arena, &command, NULL) == MCPW_OK ? path : program);
    }
    for (size_t i = first_argument; i < argv->count; i++)
        mw_push(arena, &words, anchored(arena, entry, argv->items[i].text));
    return words;
}

/* The variables and the folder count, since they may choose another account or database. */
static mw_strings own_settings(mw_arena *arena, const mw_entry *entry, const mw_invocation *run)
{
    mw_strings settings = {0};
    for (const char *const *key = entry->base.env_keys; key && *key; key++) {
        const char *value = mw_env_lookup(entry->launch.environment, mw_cstr(*key));
        mw_push(arena, &settings, mw_format(arena, "%s=%s", *key, mw_cstr(value).ptr));
    }
    mw_each(variable, &run->variables)
        mw_push(arena, &settings, variable->text);
    if (entry->roles[MW_ROLE_ENV_FILE].text)
        mw_push(arena, &settings,
                mw_path_resolve(arena, entry->workspace, entry->roles[MW_ROLE_ENV_FILE].text));
    if (entry->roles[MW_ROLE_CWD].node && entry->launch.directory)
        mw_push(arena, &settings, entry->launch.directory);
    return settings;
}

/* Returns a text that is equal for entries of one server, whatever is wrapped around it. */
static const char *server_key(mw_arena *arena, const mw_entry *entry, const mw_package *package)
{
    const mw_wrapping *proxy = &package->invocation.proxy;
    const mcpw_endpoint *launch = &entry->launch;
    mcpw_endpoint behind = mw_wrapped_remote(arena, entry);
    if (behind.url)
        launch = &behind;
    mcpw_endpoint server = {
        .url = proxy->url.text ? proxy->url.text : launch->url,
        .headers = launch->headers,
        .base_url = proxy->base_url.text,
        .tools_file = anchored(arena, entry, proxy->tools.text),
    };
    *(proxy->is_openapi ? &server.openapi : &server.manifest) =
        anchored(arena, entry, proxy->api_file.text);
    if (!server.url && !mw_api_file(&server) && !server.tools_file) {
        /* Nothing tells what such an entry runs, so it is no other entry's server. */
        if (package->invocation.argv.count == 0)
            return mw_format(arena, "%s %s", entry->identity.hex, entry->base.name);
        mw_strings words = command_words(arena, entry, package);
        server.argv = mw_strv(&words);
    }
    /* The variables of a proxy for a remote server are its headers, which count already. */
    mw_strings settings =
        behind.url ? (mw_strings){0} : own_settings(arena, entry, &package->invocation);
    return arena->failed ? NULL
                         : mw_strdup(arena, mw_launch_identity(arena, &server, settings).hex);
}

/* Gives each server the name of its first row. Of two that want one name, the second is "x (2)". */
typedef struct naming {
    mcpw_snapshot *snapshot;
    mw_arena *scratch;
    mw_map by_key;
    mw_map uses; /* how often each name has been wanted */
} naming;

static const char *unused_name(naming *self, const char *wanted)
{
    const char *name = wanted;
    size_t *uses = mw_map_get(&self->uses, mw_cstr(wanted));
    while (uses && name && mw_map_get(&self->uses, mw_cstr(name)))
        name = mw_format(&self->snapshot->arena, "%s (%zu)", wanted, ++*uses + 1);
    mw_map_put(self->scratch, &self->uses, mw_cstr(name), mw_new(self->scratch, size_t));
    return name;
}

static void name_row(naming *self, mcpw_server_weight *row, const char *key)
{
    row->distinct_name = mw_map_get(&self->by_key, mw_cstr(key));
    if (row->distinct_name)
        return;
    row->distinct_name = unused_name(self, row->name);
    mw_map_put(self->scratch, &self->by_key, mw_cstr(key), row->distinct_name);
}

static void name_entries(naming *names, const mcpw_config *config, bool ready)
{
    for (size_t i = 0; i < names->snapshot->servers.count && !names->scratch->failed; i++) {
        const mw_entry *entry = config->entries.items[i];
        if ((entry->base.state == MCPW_ENTRY_READY) != ready)
            continue;
        mcpw_server_weight *row = names->snapshot->servers.items[i];
        mw_package package = mw_entry_bundle(names->scratch, entry).main;
        row->proxied = package.invocation.proxy.wrapped;
        name_row(names, row, server_key(names->scratch, entry, &package));
    }
}

void mw_name_distinct_servers(mcpw_snapshot *snapshot, const mcpw_config *config)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&snapshot->arena);
    naming names = {.snapshot = snapshot, .scratch = &scratch};
    /* Entries that run come first, so that they keep their plain names. */
    name_entries(&names, config, true);
    name_entries(&names, config, false);
}

/* An older snapshot does not say what its rows launched, so their names and weights decide. */
static void name_older_rows(mcpw_snapshot *snapshot, mw_arena *scratch)
{
    naming names = {.snapshot = snapshot, .scratch = scratch};
    mw_each(row, &snapshot->servers)
        if (!(*row)->distinct_name)
            name_row(&names, *row,
                     mw_format(scratch, "%" PRId64 " %s", (*row)->tokens, (*row)->name));
}

/* The row with the highest rank shows best what the server itself is. */
static int rank_of(const mcpw_server_weight *row)
{
    if (row->status == MCPW_SERVER_OK)
        return row->proxied ? 2 : 3;
    return mw_server_is_unweighed(row) ? 1 : 0;
}

void mw_gather_distinct_servers(mcpw_snapshot *snapshot)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&snapshot->arena);
    name_older_rows(snapshot, &scratch);
    mw_map best = {0};
    mw_each(row, &snapshot->servers) {
        const mcpw_server_weight *rival = mw_map_get(&best, mw_cstr((*row)->distinct_name));
        if (!rival || rank_of(*row) > rank_of(rival))
            mw_map_put(&scratch, &best, mw_cstr((*row)->distinct_name), *row);
    }
    mcpw_distinct_totals *totals = &snapshot->distinct_totals;
    *totals = (mcpw_distinct_totals){.memory_bytes = -1};
    mw_each(each, &snapshot->servers) {
        const mcpw_server_weight *row = *each;
        if (mw_map_get(&best, mw_cstr(row->distinct_name)) != row)
            continue;
        mw_push(&snapshot->arena, &snapshot->distinct, row);
        totals->servers++;
        totals->ok += row->status == MCPW_SERVER_OK;
        totals->tools += (int64_t)row->tool_count;
        totals->tokens += row->tokens;
        if (row->memory_bytes >= 0)
            totals->memory_bytes = MW_MAX(totals->memory_bytes, 0) + row->memory_bytes;
    }
}
