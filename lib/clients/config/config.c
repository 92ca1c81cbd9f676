/* Loads a config by running the stages in their order, and gives public access to it. */
#include "clients/config/internal.h"
#include "clients/config/proxied.h"
#include "core/base/error.h"
#include "core/os/file.h"

static mcpw_status check_client(mw_arena *arena, const char *name, mcpw_error **error)
{
    if (mw_dialect_find(name))
        return MCPW_OK;
    mw_strings known = {0};
    mw_auto(mw_buf) list = {0};
    const char *meant = NULL;
    mw_each_ai_client(client) {
        mw_push(arena, &known, client->id);
        mw_buf_printf(&list, "%s, ", client->id);
        if (!meant && *name && mw_starts_with_nocase(mw_cstr(client->id), name))
            meant = client->id;
    }
    meant = meant ? meant : mw_nearest(name, mw_strv(&known));
    mw_error_set(error, MCPW_ERR_ARGUMENT, "unknown client \"%s\"", name);
    if (meant)
        mw_error_hint(error, "did you mean \"%s\"?", meant);
    else
        mw_error_hint(error, "the clients are %sand custom", mw_buf_str(&list).ptr);
    return MCPW_ERR_ARGUMENT;
}

/* A missing server may be in a file that could not be read. */
static void hint_at_bad_file(const mcpw_config *config, mcpw_error **error)
{
    mw_each(finding, &config->findings) {
        const mcpw_location *at = (*finding)->location;
        if ((*finding)->severity == MCPW_SEVERITY_ERROR && !(*finding)->server && at) {
            /* The message of an unreadable file names it already. */
            if (strstr((*finding)->message, at->file))
                mw_error_hint(error, "%s", (*finding)->message);
            else
                mw_error_hint(error, "%s has a problem: %s", at->file, (*finding)->message);
            return;
        }
    }
}

static mcpw_status check_server(const mcpw_config *config, const char *name, mcpw_error **error)
{
    const char *const *names = mw_strv(&config->names);
    if (mw_strv_has(names, name))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "no server is named \"%s\"", name);
    const char *meant = mw_nearest(name, names);
    if (meant) {
        mw_error_hint(error, "did you mean \"%s\"?", meant);
    } else {
        mw_error_hint(error, "`mcpw check` lists the servers");
        hint_at_bad_file(config, error);
    }
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mcpw_config_require_entries(const mcpw_config *config, mcpw_error **error)
{
    if (config->entries.count > 0)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "no MCP servers were found%s",
                 config->is_of_some_clients ? " in the clients that you chose" : "");
    mw_error_hint(error,
                  "name a config with --config FILE, or a server with -- COMMAND or --url URL");
    hint_at_bad_file(config, error);
    return MCPW_ERR_NOT_FOUND;
}

static mcpw_status config_new(mcpw_config **out, mcpw_context *ctx,
                              const mcpw_config_options *options, mcpw_error **error)
{
    mcpw_config *config = *out = calloc(1, sizeof(*config));
    if (!config)
        return mw_fail_memory(error);
    config->ctx = ctx;
    MW_TRY(mw_options_copy(&config->options, sizeof(config->options), options, error));
    if (config->options.dialect)
        MW_TRY(check_client(&config->arena, config->options.dialect, error));
    for (const char *const *name = config->options.clients; name && *name; name++)
        MW_TRY(check_client(&config->arena, *name, error));
    config->is_of_some_clients = mw_strv_count(config->options.clients) > 0;
    config->root = mw_repository_root(&config->arena, ctx->directory);
    return mw_check_cancelled(ctx, error);
}

/* Sort the entries by client. Clients come in the order of their first file. */
static void group_by_client(mcpw_config *config)
{
    mw_strings clients = {0};
    __typeof__(config->entries) grouped = {0};
    mw_each(first, &config->entries) {
        const char *client = (*first)->base.client;
        if (config->arena.failed || mw_strv_has(mw_strv(&clients), client))
            continue;
        mw_push(&config->arena, &clients, client);
        mw_each(entry, &config->entries)
            if (mw_equal((*entry)->base.client, client))
                mw_push(&config->arena, &grouped, *entry);
    }
    config->entries = grouped;
}

static bool has_entries(const mcpw_config *config, const mw_dialect *dialect)
{
    mw_each(entry, &config->entries)
        if ((*entry)->dialect == dialect)
            return true;
    return false;
}

/* Run the stages that follow the reading of the files. */
static mcpw_status config_finish(mcpw_config *config, mcpw_error **error)
{
    const mcpw_config_options *options = &config->options;
    MW_TRY(mw_arena_status(&config->arena, error));
    /* A wrong name must fail before the user is asked for consent. */
    for (const char *const *name = options->servers;
         !options->direct && !options->proxy && name && *name; name++)
        MW_TRY(check_server(config, *name, error));
    group_by_client(config);
    mw_each_ai_client(client)
        if (client->config.review && has_entries(config, &client->config))
            client->config.review(config, &client->config);
    mw_resolve_entries(config);
    if (options->direct)
        MW_TRY(mw_add_endpoint(config, options->direct, options->direct_name, error));
    if (options->proxy)
        MW_TRY(mw_add_proxied(config, error));
    config->options = (mcpw_config_options){0};
    MW_TRY(mw_arena_status(&config->arena, error));
    return mw_check_cancelled(config->ctx, error);
}

mcpw_status mcpw_config_load(mcpw_config **out, mcpw_context *ctx,
                             const mcpw_config_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_config) *config = NULL;
    MW_TRY(config_new(&config, ctx, options, error));
    const char *const *files = config->options.files;
    config->discovered =
        mw_strv_count(files) == 0 && !config->options.direct && !config->options.proxy;
    if (config->discovered)
        mw_discover(config);
    for (; files && *files; files++)
        mw_add_named_file(config, *files, (mw_str){0});
    MW_TRY(config_finish(config, error));
    *out = mw_take(&config);
    return MCPW_OK;
}

mcpw_status mcpw_config_parse(mcpw_config **out, mcpw_context *ctx, const char *path,
                              const char *text, size_t len, const mcpw_config_options *options,
                              mcpw_error **error)
{
    *out = NULL;
    if (!path || (!text && len > 0))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a config needs a path and its text");
    if (len > ctx->max_file_bytes)
        return mw_fail(error, MCPW_ERR_LIMIT, "%s is larger than %zu bytes", path,
                       ctx->max_file_bytes);
    mw_auto(mcpw_config) *config = NULL;
    MW_TRY(config_new(&config, ctx, options, error));
    mw_add_named_file(config, path, mw_str_dup(&config->arena, (mw_str){text ? text : "", len}));
    MW_TRY(config_finish(config, error));
    *out = mw_take(&config);
    return MCPW_OK;
}

void mcpw_config_free(mcpw_config *config)
{
    if (config)
        mw_arena_cleanup(&config->arena);
    free(config);
}

size_t mcpw_config_entry_count(const mcpw_config *config)
{
    return config->entries.count;
}

const mcpw_entry *mcpw_config_entry_at(const mcpw_config *config, size_t index)
{
    return index < config->entries.count ? &config->entries.items[index]->base : NULL;
}

size_t mcpw_config_finding_count(const mcpw_config *config)
{
    return config->findings.count;
}

const mcpw_finding *mcpw_config_finding_at(const mcpw_config *config, size_t index)
{
    return index < config->findings.count ? config->findings.items[index] : NULL;
}
