/* Adds an entry for a server that the caller gives as an endpoint, without a file. */
#include "clients/config/internal.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/path.h"

/* Returns the last part of a path or a package, without its extension or version. */
static mw_str stem(const char *path)
{
    const char *name = mw_path_name(path);
    return (mw_str){name, *name ? 1 + strcspn(name + 1, ".@:=") : 0};
}

static mw_str command_name(const char *const *argv, const mw_secrets *secrets)
{
    for (const char *const *word = argv; *word; word++) {
        bool is_secret = false;
        mw_each(secret, &secrets->values)
            is_secret |= mw_find(mw_cstr(*word), *secret) != NULL;
        if (mw_names_server(*word) && !is_secret && stem(*word).len > 0)
            return stem(*word);
    }
    return stem(argv[0]);
}

static mw_str host_name(const char *url)
{
    const char *mark = strstr(url, "://");
    mw_str host = mw_until(mw_cstr(mark ? mark + strlen("://") : url), "/?#");
    for (mw_str rest = host; mw_split(&rest, '@', &host);)
        continue;
    return mw_starts_with(host, "[") ? host : mw_until(host, ":");
}

static const char *file_of(const mcpw_endpoint *endpoint)
{
    return mw_api_file(endpoint) ? mw_api_file(endpoint) : endpoint->tools_file;
}

static const char *default_name(mw_arena *arena, const mcpw_endpoint *endpoint,
                                const mw_secrets *secrets)
{
    mw_str name = endpoint->argv  ? command_name(endpoint->argv, secrets)
                  : endpoint->url ? host_name(endpoint->url)
                                  : stem(mw_cstr(file_of(endpoint)).ptr);
    return name.len > 0 ? mw_redact(arena, secrets, name) : "server";
}

static mcpw_status copy_endpoint(mcpw_endpoint *copy, mw_arena *arena,
                                 const mcpw_endpoint *endpoint, mcpw_error **error)
{
    MW_TRY(mw_options_copy(copy, sizeof(*copy), endpoint, error));
    if (mw_strv_count(copy->argv) == 0)
        copy->argv = NULL;
    if (!!copy->argv + !!copy->url + !!copy->tools_file + !!copy->manifest + !!copy->openapi +
            !!copy->proxy !=
        1)
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "a server needs exactly one of a command, a URL, a manifest, an OpenAPI "
                       "document and a file of tools");
    if (copy->base_url && !copy->openapi)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a base URL goes with an OpenAPI document");
    copy->size = sizeof(*copy);
    copy->argv = mw_strv_dup(arena, copy->argv);
    copy->environment = mw_strv_dup(arena, copy->environment);
    copy->directory = mw_strdup(arena, copy->directory);
    copy->url = mw_strdup(arena, copy->url);
    copy->headers = mw_strv_dup(arena, copy->headers);
    copy->tools_file = mw_strdup(arena, copy->tools_file);
    copy->manifest = mw_strdup(arena, copy->manifest);
    copy->openapi = mw_strdup(arena, copy->openapi);
    copy->base_url = mw_strdup(arena, copy->base_url);
    copy->proxy = mw_strdup(arena, copy->proxy);
    copy->secrets = mw_strv_dup(arena, copy->secrets);
    return mw_arena_status(arena, error);
}

static void describe(mcpw_config *config, mw_entry *entry, const char *name)
{
    mw_arena *arena = &config->arena;
    const mcpw_endpoint *launch = &entry->launch;
    mw_strings keys = {0};
    for (const char *const *header = launch->headers; header && *header; header++)
        mw_push(arena, &keys, mw_str_dup(arena, (mw_str){*header, strcspn(*header, ":")}).ptr);
    const char *const *words = launch->argv ? launch->argv : MW_WORDS(file_of(launch));
    for (; *words; words++)
        mw_push(arena, &entry->argv, (mw_setting){.written = mw_cstr(*words), .text = *words});
    entry->roles[MW_ROLE_URL] = (mw_setting){.written = mw_cstr(launch->url), .text = launch->url};

    mw_secrets secrets = {0};
    mw_secrets_learn_argv(arena, &secrets, launch->argv);
    for (const char *const *secret = launch->secrets; secret && *secret; secret++)
        mw_secrets_add(arena, &secrets, mw_cstr(*secret));
    entry->base = (mcpw_entry){
        .name = name ? mw_strdup(arena, mw_utf8_clean(arena, mw_cstr(name)).ptr)
                     : default_name(arena, launch, &secrets),
        .client = mw_generic_client.id,
        .scope = MCPW_SCOPE_DIRECT,
        .remote = launch->url != NULL,
        .env_keys = mw_strv(&(mw_strings){0}),
        .header_keys = mw_strv(&keys),
        .endpoint = launch,
    };
    entry->base.summary = mw_redact(arena, &secrets, mw_cstr(mw_summarize(config, entry, false)));
}

mcpw_status mw_add_endpoint(mcpw_config *config, const mcpw_endpoint *endpoint, const char *name,
                            mcpw_error **error)
{
    mw_arena *arena = &config->arena;
    mw_entry *entry = mw_new(arena, mw_entry);
    if (!entry)
        return mw_fail_memory(error);
    MW_TRY(copy_endpoint(&entry->launch, arena, endpoint, error));
    entry->dialect = &mw_generic_client.config;
    entry->workspace = config->root;
    describe(config, entry, name);

    mw_strings own_env = {0};
    for (const char *const *pair = entry->launch.environment; pair && *pair; pair++)
        mw_push(arena, &own_env, *pair);
    entry->own_env = own_env;
    entry->identity = mw_launch_identity(arena, &entry->launch, own_env);
    mw_push(arena, &config->names, entry->base.name);
    mw_push(arena, &config->entries, entry);
    return MCPW_OK;
}
