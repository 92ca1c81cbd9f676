/* Picking the entry to sign in to, reading its OAuth keys, and naming it on a command line. */
#include "gateway/connect/signin_entry.h"

#include "clients/config/config.h"
#include "clients/launch/wrapped.h"
#include "core/base/error.h"
#include "core/os/path.h"
#include "core/os/process.h"
#include "core/shell/shell.h"
#include "protocol/client/client.h"
#include "protocol/oauth/bearer.h"
#include "protocol/oauth/form.h"

static bool is_candidate(const mw_entry *entry, const char *server, bool must_be_ready)
{
    const mcpw_entry *base = &entry->base;
    return (!server || mw_equal(base->name, server)) && base->remote && entry->launch.url &&
           (base->endpoint || (!must_be_ready && base->state != MCPW_ENTRY_INVALID));
}

static mcpw_status fail_unusable(const mcpw_config *config, const char *server, mcpw_error **error)
{
    mw_each(item, &config->entries) {
        const mcpw_entry *entry = &(*item)->base;
        if (!entry->remote || !entry->reason || (server && !mw_equal(entry->name, server)))
            continue;
        mcpw_status status =
            entry->state == MCPW_ENTRY_UNTRUSTED ? MCPW_ERR_UNTRUSTED : MCPW_ERR_UNSUPPORTED;
        mw_error_set(error, status, "%s is not contacted: %s", entry->name, entry->reason);
        if (entry->hint)
            mw_error_hint(error, "%s", entry->hint);
        return status;
    }
    mw_each(item, &config->entries)
        if (!server || mw_equal((*item)->base.name, server))
            return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s has no URL, so it needs no sign-in",
                           (*item)->base.name);
    if (!server)
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "no MCP servers were found");
    const char *nearest = mw_nearest(server, mw_strv(&config->names));
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "no server is named \"%s\"", server);
    if (nearest)
        mw_error_hint(error, "did you mean \"%s\"?", nearest);
    return MCPW_ERR_NOT_FOUND;
}

/* An entry that runs the proxy for a remote server is signed in to as that server. */
static mw_entry *past_proxy(mw_arena *arena, mw_entry *entry)
{
    mcpw_endpoint remote = mw_wrapped_remote(arena, entry);
    mw_entry *copy = remote.url ? mw_new(arena, mw_entry) : NULL;
    if (!copy)
        return entry;
    *copy = *entry;
    copy->launch = remote;
    copy->base.remote = true;
    copy->base.endpoint = entry->base.endpoint ? &copy->launch : NULL;
    return copy;
}

static mcpw_status pick(mw_entry **out, mw_arena *arena, const mcpw_config *config,
                        const char *server, bool must_be_ready, mcpw_error **error)
{
    mw_each(item, &config->entries) {
        mw_entry *entry = past_proxy(arena, *item);
        if (!is_candidate(entry, server, must_be_ready))
            continue;
        if (*out && !mw_equal((*out)->launch.url, entry->launch.url)) {
            const mcpw_entry *a = &(*out)->base, *b = &entry->base;
            mw_error_set(error, MCPW_ERR_ARGUMENT, "%s (%s) and %s (%s) are different servers",
                         a->name, a->client, b->name, b->client);
            mw_error_hint(error,
                          "name one; if they share a name, choose one client or config file");
            return MCPW_ERR_ARGUMENT;
        }
        if (!*out || mw_has_own_authorization(&(*out)->launch))
            *out = entry;
    }
    return MCPW_OK;
}

mcpw_status mw_login_entry(mw_entry **out, mcpw_config *config, const char *server,
                           bool must_be_ready, mcpw_error **error)
{
    *out = NULL;
    MW_TRY(pick(out, &config->arena, config, server, true, error));
    if (!*out && !must_be_ready)
        MW_TRY(pick(out, &config->arena, config, server, false, error));
    return *out ? MCPW_OK : fail_unusable(config, server, error);
}

/* The first of `paths` that the entry has, or the entries that it extends. */
static mw_setting find(const mw_entry *entry, const char *const *paths)
{
    for (; entry; entry = entry->extends) {
        for (const char *const *path = paths; *path; path++) {
            const mw_node *node = mw_get_path(entry->node, *path);
            if (node)
                return (mw_setting){node, entry->file, mw_string_bytes(node), NULL};
        }
    }
    return (mw_setting){0};
}

typedef struct reader {
    mcpw_config *config;
    mw_entry *entry;
    mw_str missing; /* the first variable that was needed and is not set */
} reader;

/* Give an option that is still open the entry's value, if there is one. */
static void fill(reader *self, const char **option, const char *const *paths)
{
    if (*option)
        return;
    mw_setting setting = find(self->entry, paths);
    if (mw_is(setting.node, MW_STRING) && !self->missing.ptr)
        self->missing = mw_entry_expand(self->config, self->entry, MW_ROLE_HEADERS, &setting);
    *option = setting.text && *setting.text ? setting.text : NULL;
}

/* The keys that are spelled out here count in the entries of every client. */
mcpw_status mw_login_defaults(mcpw_oauth_options *options, const char **usual_redirect,
                              mcpw_config *config, mw_entry *entry, mcpw_error **error)
{
    static const mw_sign_in_facts none = {0};
    const mw_sign_in_facts *facts = entry->dialect ? &entry->dialect->sign_in : &none;
    reader self = {.config = config, .entry = entry};
    bool has_own_client = options->client_id != NULL;
    fill(&self, &options->client_id,
         MW_WORDS("oauth.clientId", "oauth.client_id", "auth.CLIENT_ID"));
    if (!has_own_client)
        fill(&self, &options->client_secret,
             MW_WORDS("oauth.clientSecret", "oauth.client_secret", "auth.CLIENT_SECRET"));
    if (!has_own_client && options->client_id) {
        fill(&self, &options->redirect_uri, MW_WORDS(facts->redirect_key));
        *usual_redirect = facts->redirect;
    }
    fill(&self, &options->issuer_metadata_url, MW_WORDS(facts->metadata_key));
    fill(&self, &options->accept_issuer, MW_WORDS(facts->issuer_key));
    fill(&self, &options->resource, MW_WORDS(facts->resource_key));
    if (self.missing.ptr)
        return mw_fail(error, MCPW_ERR_NOT_FOUND,
                       "the entry's sign-in needs %.*s, which is not set",
                       MW_STR_ARG(self.missing));
    mw_setting scopes =
        find(entry, MW_WORDS("oauth.scopes", "oauth.scope", "auth.scopes", "scopes"));
    if (!options->scope)
        options->scope = mw_first(scopes.node) ? mw_scope_join(&config->arena, scopes.node)
                                               : mw_string(scopes.node);
    int64_t port = 0;
    (void)mw_integer(find(entry, MW_WORDS("oauth.callbackPort", "oauth.callback_port")).node,
                     &port);
    if (!options->port && port > 0)
        options->port = (uint32_t)MW_MIN(port, UINT32_MAX);
    return mw_arena_status(&config->arena, error);
}

static void add_word(mw_buf *command, const char *flag, const char *word)
{
    mw_buf_printf(command, " %s", flag);
    mw_shell_add_word(command, mw_cstr(word), MW_SHELL_NATIVE);
}

static const char *masked_url(mw_arena *arena, const mcpw_endpoint *endpoint)
{
    mw_secrets secrets = {0};
    for (const char *const *secret = endpoint->secrets; secret && *secret; secret++)
        mw_secrets_add(arena, &secrets, mw_cstr(*secret));
    /* A query may hold a key under any name. */
    size_t len = strcspn(endpoint->url, "?#");
    return mw_format(arena, "%s%s", mw_redact(arena, &secrets, (mw_str){endpoint->url, len}),
                     endpoint->url[len] == '?' ? "?***" : "");
}

const char *mw_login_hint(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                          const mcpw_error *cause, const mcpw_client *client)
{
    if (cause->status != MCPW_ERR_AUTH || !client || !mw_client_journal(client)->needs_login)
        return mw_strdup(arena, cause->hint);
    const mw_config_file *file = MW_CONTAINER(entry, const mw_entry, base)->file;
    mw_auto(mw_buf) command = {0};
    mw_entry *picked = NULL;
    if (!file)
        add_word(&command, "--url ", masked_url(arena, entry->endpoint));
    else
        add_word(&command, *entry->name == '-' ? "--server=" : "", entry->name);
    if (file && file->named)
        add_word(&command, "--config ",
                 mw_path_shorten(arena, file->source.path, config->ctx->directory, NULL));
    else if (pick(&picked, arena, config, entry->name, true, NULL) != MCPW_OK)
        add_word(&command, "--client ", entry->client);
    return mw_format(arena, "sign in with `mcpw login%s`", mw_buf_keep(arena, &command).ptr);
}
