/* Finds what a client does for a remote entry that the proxy would not do. */
#include "clients/ai_client.h"
#include "clients/config/places.h"
#include "commands/slim/remote.h"
#include "protocol/oauth/bearer.h"
#include "protocol/oauth/store.h"

/* Keys without a role that mean the same beside a command, or that are taken out. */
static const char portable_keys[] =
    "type timeout timeoutSeconds startup_timeout_sec startup_timeout_ms tool_timeout_sec "
    "description source trust required tools autoApprove alwaysAllow alwaysLoad deferTools "
    "codemode default_tools_approval_mode supports_parallel_tool_calls disabled";
static const char sign_in_keys[] = "oauth auth scopes oauth_resource";
static const char helper_keys[] = "headersHelper http_headers_helper";

typedef struct remote_check {
    mcpw_slim *slim;
    const mw_entry *entry;
    mw_arena *arena; /* It is the plan's, so that reasons last. */
    bool has_login;
} remote_check;

bool mw_remote_has_login(mcpw_slim *slim, const mw_entry *entry)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    mw_address address;
    const char *path = NULL;
    mw_grant grant = {0};
    return !mw_has_own_authorization(&entry->launch) &&
           mw_address_parse(&address, &scratch, entry->launch.url, NULL, "", NULL) == MCPW_OK &&
           mw_store_path(&path, &scratch, slim->ctx, &address, NULL) == MCPW_OK &&
           mw_store_read(&grant, &scratch, path, NULL) == MCPW_OK && grant.access_token;
}

static bool has_remote_role(const mw_entry *entry, const mw_node *member)
{
    const unsigned local =
        MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(ENV) | MW_IN(ENV_FILE) | MW_IN(ENV_NAMES) | MW_IN(CWD);
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++)
        if (entry->roles[role].node == member)
            return !(local & (1U << role));
    return false;
}

/* Only known keys pass, since another may hold a proxy, a certificate or a way to sign in. */
static const char *members_of(const remote_check *self, const mw_node *object)
{
    const mw_entry *entry = self->entry;
    const mw_node *url = entry->roles[MW_ROLE_URL].node;
    bool takes_both = !entry->dialect->unmixed && !entry->dialect->drops_file;
    mw_each_child(member, object) {
        const char *reason = NULL;
        if (mw_get_str(member, url->key) == url)
            reason = members_of(self, member);
        else if (has_remote_role(entry, member) || mw_is_listed(member->key, portable_keys) ||
                 (mw_str_is(member->key, "oauth") && mw_is_false(member)))
            continue;
        else if (mw_is_listed(member->key, helper_keys))
            reason = "its client runs a helper for its headers";
        else if (!mw_is_listed(member->key, sign_in_keys))
            reason = mw_format(self->arena, "its \"%s\" would not apply behind the proxy",
                               member->key.ptr);
        else if (!self->has_login || !takes_both)
            reason = mw_format(self->arena, "its client signs in to it, as its \"%s\" says",
                               member->key.ptr);
        if (reason)
            return reason;
    }
    return NULL;
}

static const char *keys(const remote_check *self)
{
    if (self->entry->extends)
        return "it is merged from several files";
    const mw_node *optional = self->entry->roles[MW_ROLE_HEADER_NAMES].node;
    if (optional)
        return mw_format(self->arena, "the proxy would stop if a variable of its \"%s\" were unset",
                         optional->key.ptr);
    const char *reason = members_of(self, self->entry->node);
    if (!reason && !mw_remote_splice_is_possible(self->entry))
        return "its headers are laid out so that they cannot become variables";
    return reason;
}

static bool expands_alike(const remote_check *self, mw_role role, mw_setting value)
{
    const mw_dialect *dialect = self->entry->dialect;
    unsigned differing = mw_dialect_forms(dialect, role) ^ mw_dialect_forms(dialect, MW_ROLE_ENV);
    return mw_is(value.node, MW_STRING) && !mw_has_reference(value.written, differing) &&
           !(dialect->env_by_name && mw_env_lookup(self->slim->ctx->environment, value.written));
}

static bool is_plain_name(mw_str name)
{
    return name.len > 0 && mw_is_alnum(*name.ptr) &&
           mw_span(name, mw_is_alnum, "-_.").len == name.len;
}

static const char *values(const remote_check *self)
{
    const mw_entry *entry = self->entry;
    bool is_alike = expands_alike(self, MW_ROLE_URL, entry->roles[MW_ROLE_URL]);
    for (const char *const *name = entry->base.header_keys; *name; name++)
        if (!is_plain_name(mw_cstr(*name)))
            return "one of its headers has a name that a command line cannot carry";
    mw_each(header, &entry->headers)
        is_alike &= expands_alike(self, MW_ROLE_HEADERS, *header);
    if (entry->unset.count > 0)
        return "one of its variables is not set here, so it cannot be verified";
    return is_alike ? NULL
                    : "its client would expand a header or the URL differently as a variable";
}

static const char *lost_variable(const remote_check *self, const mcpw_endpoint *proxy,
                                 const char *const *names)
{
    for (; *names; names++)
        if (mw_cstr(mw_getenv(self->slim->ctx, *names)).len > 0 &&
            !mw_env_lookup(proxy->environment, mw_cstr(*names)))
            return *names;
    return NULL;
}

static const char *network(const remote_check *self)
{
    const mw_entry *entry = self->entry;
    const char *const *secure = MW_WORDS("HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy",
                                         "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR");
    const char *const *plain = MW_WORDS("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy");
    bool is_secure = mw_starts_with_nocase(mw_cstr(entry->launch.url), "https:");
    mcpw_endpoint proxy = mw_remote_launch(self->slim, entry);
    const char *lost = lost_variable(self, &proxy, is_secure ? secure : plain);
    if (!lost && self->has_login)
        lost = lost_variable(self, &proxy, MW_WORDS("XDG_STATE_HOME"));
    if (lost)
        return mw_format(self->arena, "%s would not pass your %s on to the proxy",
                         entry->dialect->client->title, lost);
    for (const char *const *name = MW_WORDS("CODEX_CA_CERTIFICATE", "CLAUDE_CODE_CLIENT_CERT");
         is_secure && *name; name++)
        if (mw_getenv(self->slim->ctx, *name) || mw_settings_env_of(entry, mw_cstr(*name)))
            return mw_format(self->arena, "the proxy would not use your %s", *name);
    return mw_cstr(mw_string(mw_get(entry->file->doc.root, "proxy"))).len > 0
               ? "its client's own \"proxy\" setting would be lost"
               : NULL;
}

/* An empty proxy and strict certificates are the defaults, which the proxy shares. */
static const char *network_key(const mw_node *settings)
{
    for (const char *const *key = MW_WORDS("http.proxy", "proxy"); *key; key++)
        if (mw_cstr(mw_string(mw_get(settings, *key))).len > 0)
            return *key;
    const char *strict = "http.proxyStrictSSL";
    return mw_is_false(mw_get(settings, strict)) ? strict : NULL;
}

static const char *editor_settings(const remote_check *self)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(self->arena);
    mw_finder finder = {mw_own_view(self->slim->ctx), &scratch, &scratch, .files = &(mw_map){0}};
    mw_strings paths = mw_find_places(&finder, self->entry->dialect->client->editor_settings);
    mw_each(path, &paths) {
        const char *key = network_key(mw_finder_parse(&finder, *path));
        if (key)
            return mw_format(self->arena, "the \"%s\" in %s would not apply behind the proxy", key,
                             mw_slim_short_path(self->slim, *path));
        if (finder.unclear.count > 0)
            return mw_format(self->arena, "%s cannot be read, and may name a proxy",
                             mw_slim_short_path(self->slim, *path));
    }
    return NULL;
}

const char *mw_remote_obstacle(mcpw_slim *slim, const mw_entry *entry)
{
    static const char *(*const checks[])(const remote_check *) = {keys, values, network,
                                                                  editor_settings};
    remote_check self = {slim, entry, &slim->arena, mw_remote_has_login(slim, entry)};
    const char *found = NULL;
    for (size_t i = 0; !found && i < MW_COUNT(checks); i++)
        found = checks[i](&self);
    return found;
}
