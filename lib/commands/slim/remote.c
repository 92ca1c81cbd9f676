/* Translates a remote entry into a command line and an environment for the proxy. */
#include "commands/slim/remote.h"

#include "core/secret/harmless.h"

const char *mw_header_variable(mw_arena *arena, size_t index)
{
    return mw_format(arena, "MCPW_HEADER_%zu", index + 1);
}

bool mw_url_is_public(const mw_entry *entry)
{
    return mw_is_harmless(entry->roles[MW_ROLE_URL].written);
}

static void add_option(mw_arena *arena, mw_strings *words, const char *option, const char *value)
{
    mw_push(arena, words, option);
    mw_push(arena, words, value);
}

mw_strings mw_remote_words(mw_arena *arena, const mw_entry *entry)
{
    mw_strings words = {0};
    if (mw_url_is_public(entry))
        add_option(arena, &words, MW_OPTION_URL, entry->launch.url);
    else
        add_option(arena, &words, MW_OPTION_URL_ENV, MW_URL_VARIABLE);
    if (entry->launch.transport != MCPW_TRANSPORT_AUTO)
        add_option(arena, &words, MW_OPTION_TRANSPORT,
                   entry->launch.transport == MCPW_TRANSPORT_SSE ? "sse" : "http");
    if (entry->roles[MW_ROLE_TOKEN_NAME].node)
        add_option(arena, &words, MW_OPTION_BEARER_ENV,
                   entry->roles[MW_ROLE_TOKEN_NAME].written.ptr);
    for (size_t i = 0; i < entry->headers.count; i++)
        add_option(arena, &words, MW_OPTION_HEADER_ENV,
                   mw_format(arena, "%s=%s", entry->headers.items[i].node->key.ptr,
                             mw_header_variable(arena, i)));
    return words;
}

static void pass_on(mw_arena *arena, mw_strings *own, const mcpw_context *ctx, mw_setting name)
{
    const char *value = name.node ? mw_env_lookup(ctx->environment, name.written) : NULL;
    if (value)
        mw_push(arena, own, mw_format(arena, "%s=%s", name.written.ptr, value));
}

mcpw_endpoint mw_remote_launch(mcpw_slim *slim, const mw_entry *entry)
{
    /* The plan's config is not ours to allocate in. */
    mcpw_config scratch = {
        .arena = MW_CHILD_OF(&slim->arena), .ctx = slim->ctx, .root = slim->config->root};
    mw_arena *arena = &scratch.arena;
    mw_strings own = {0};
    if (!mw_url_is_public(entry))
        mw_push(arena, &own, mw_format(arena, MW_URL_VARIABLE "=%s", entry->launch.url));
    for (size_t i = 0; i < entry->headers.count; i++)
        mw_push(arena, &own,
                mw_format(arena, "%s=%s", mw_header_variable(arena, i),
                          mw_cstr(entry->headers.items[i].text).ptr));
    pass_on(arena, &own, slim->ctx, entry->roles[MW_ROLE_TOKEN_NAME]);
    mcpw_endpoint launch = {
        .size = sizeof launch,
        .transport = MCPW_TRANSPORT_STDIO,
        .environment = mw_strv_dup(&slim->arena, mw_child_environment(&scratch, entry, own)),
        .directory = mw_strdup(&slim->arena, mw_client_directory(&scratch, entry)),
        .secrets = entry->launch.secrets,
    };
    mw_arena_cleanup(arena);
    return launch;
}
