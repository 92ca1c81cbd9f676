/* Choosing the entries of a config that a proxy serves. */
#include "gateway/proxy/pool/internal.h"

#include "clients/launch/wrapped.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* This variable names the entries that led to this process, so that a loop of proxies ends. */
#define ANCESTRY "MCPW_SERVING"

static const char *mark_of(mw_arena *arena, const mcpw_entry *entry)
{
    return mw_format(arena, "%.16s;", mw_entry_of(entry)->identity.hex);
}

const char *const *mw_pool_environment(const mw_pool *pool, mw_arena *arena,
                                       const mcpw_entry *entry)
{
    const mcpw_context *ctx = pool->config->ctx;
    const char *const *given = entry->endpoint->environment;
    /* A command that was given directly cannot name itself. */
    if (entry->scope == MCPW_SCOPE_DIRECT || !entry->endpoint->argv)
        return given;
    mw_strings all = {0};
    for (const char *const *pair = given ? given : ctx->environment; *pair; pair++)
        if (!mw_starts_with(mw_cstr(*pair), ANCESTRY "="))
            mw_push(arena, &all, *pair);
    mw_push(arena, &all,
            mw_format(arena, ANCESTRY "=%s%s", mw_cstr(mw_getenv(ctx, ANCESTRY)).ptr,
                      mark_of(arena, entry)));
    return mw_strv(&all);
}

static bool would_start_us(const mcpw_config *config, const mw_entry *entry, mw_arena *arena)
{
    if (strstr(mw_cstr(mw_getenv(config->ctx, ANCESTRY)).ptr, mark_of(arena, &entry->base)))
        return true;
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    const char *directory =
        entry->launch.directory ? entry->launch.directory : config->ctx->directory;
    mw_setting named;
    for (size_t at = 0; entry->file && mw_wrapping_next_config(&wrapping, &at, &named);)
        if (named.text &&
            mw_equal(mw_path_real(arena, mw_path_resolve(arena, directory, named.text)),
                     mw_path_real(arena, entry->file->source.path)))
            return true;
    return false;
}

/* `*is_new` is false for a second entry of the same server. */
static mcpw_status check_name(bool *is_new, const mw_pool *pool, const mw_entry *entry,
                              mcpw_error **error)
{
    *is_new = true;
    mw_each(other, &pool->servers) {
        const mw_entry *its = mw_entry_of(other->listed.entry);
        if (!mw_equal(its->base.name, entry->base.name))
            continue;
        *is_new = false;
        if (mw_equal(its->identity.hex, entry->identity.hex))
            continue;
        mw_error_set(error, MCPW_ERR_ARGUMENT, "two different servers would be called \"%s\"",
                     entry->base.name);
        mw_error_hint(error, "choose with --client or --server, or rename one of them");
        return MCPW_ERR_ARGUMENT;
    }
    return MCPW_OK;
}

/* Rules under a mistyped name would silently deny nothing. */
static mcpw_status check_policy(mw_pool *pool, mw_arena *arena, mcpw_error **error)
{
    const mcpw_policy *policy = pool->options->policy;
    const char *const *names = mw_strv(&pool->config->names);
    mw_each_child(section, policy ? policy->servers : NULL) {
        if (mw_str_is(section->key, "*") || mw_strv_has(names, section->key.ptr))
            continue;
        const char *meant = mw_nearest(section->key.ptr, names);
        mw_pool_log(pool, "mcpw: the policy's rules for \"%s\" apply to no server%s",
                    section->key.ptr,
                    meant ? mw_format(arena, "; did you mean \"%s\"?", meant) : "");
    }
    return mw_arena_status(arena, error);
}

mcpw_status mw_pool_open(mw_pool *pool, mcpw_error **error)
{
    const mcpw_config *config = pool->config;
    mw_auto(mw_arena) arena = {0};
    if (config->discovered) {
        mw_error_set(error, MCPW_ERR_ARGUMENT, "a proxy does not discover its servers");
        mw_error_hint(error,
                      "name them with --config FILE, -- COMMAND, --url, --manifest or --openapi");
        return MCPW_ERR_ARGUMENT;
    }
    MW_TRY(mcpw_config_require_entries(config, error));
    pool->servers.items = mw_new_array(&pool->arena, mw_upstream, config->entries.count);
    pool->listed = mw_new_array(&pool->arena, const mw_listed_server *, config->entries.count);
    MW_TRY(mw_arena_status(&pool->arena, error));
    mw_each(each, &config->entries) {
        const mcpw_entry *entry = &(*each)->base;
        const char *reason = entry->reason;
        bool is_new = false;
        if (entry->state == MCPW_ENTRY_READY)
            reason =
                would_start_us(config, *each, &arena) ? "it would start this proxy again" : NULL;
        MW_TRY(mw_arena_status(&arena, error));
        if (reason)
            mw_pool_log(pool, "mcpw: %s is left out: %s", entry->name, reason);
        else
            MW_TRY(check_name(&is_new, pool, *each, error));
        mw_arena_reset(&arena);
        if (!is_new)
            continue;
        mw_upstream *upstream = &pool->servers.items[pool->servers.count];
        *upstream =
            (mw_upstream){.listed = {.name = entry->name,
                                     .entry = entry,
                                     .rules = mw_policy_rules(pool->options->policy, entry->name),
                                     .tools = MW_STR(""),
                                     .instructions = MW_STR("")},
                          .pool = pool};
        upstream->listed.rules.is_read_only |= pool->options->read_only != 0;
        mw_links_init(&upstream->forwards);
        mw_links_init(&upstream->questions);
        pool->listed[pool->servers.count++] = &upstream->listed;
    }
    if (pool->servers.count == 0)
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "none of the servers can be served");
    return check_policy(pool, &arena, error);
}
