/* The files in which grants are kept. */
#include "protocol/oauth/store.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/record.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "protocol/oauth/form.h"

enum {
    VERSION = 1,
    LARGEST_FILE = 8 << 20,
};

static const mw_field fields[] = {
    {MW_FIELD("resource", TEXT, mw_grant, resource), .required = true},
    {MW_FIELD("issuer", TEXT, mw_grant, issuer), .required = true},
    {MW_FIELD("issuerSource", TEXT, mw_grant, issuer_source)},
    {MW_FIELD("assumesPkce", FLAG, mw_grant, assumes_pkce)},
    {MW_FIELD("refreshesWithoutResource", FLAG, mw_grant, refreshes_without_resource)},
    {MW_FIELD("tokenEndpoint", TEXT, mw_grant, token_endpoint), .required = true},
    {MW_FIELD("revocationEndpoint", TEXT, mw_grant, revocation_endpoint)},
    {MW_FIELD("clientId", TEXT, mw_grant, client_id), .required = true},
    {MW_FIELD("clientSecret", TEXT, mw_grant, client_secret)},
    {MW_FIELD("authMethod", TEXT, mw_grant, auth_method)},
    {MW_FIELD("preconfigured", FLAG, mw_grant, is_preconfigured)},
    {MW_FIELD("redirect", TEXT, mw_grant, redirect)},
    {MW_FIELD("port", SMALL, mw_grant, port)},
    {MW_FIELD("accessToken", TEXT, mw_grant, access_token)},
    {MW_FIELD("refreshToken", TEXT, mw_grant, refresh_token)},
    {MW_FIELD("scope", TEXT, mw_grant, scope)},
    {MW_FIELD("wantedScope", TEXT, mw_grant, wanted_scope)},
    {0},
};

mcpw_status mw_store_path(const char **out, mw_arena *arena, const mcpw_context *ctx,
                          const mw_address *server, mcpw_error **error)
{
    /* The query may pick an account or hold a key, so it counts but is not written down. */
    const char *key = mw_format(arena, "%s%s%s", server->url.origin, server->path, server->query);
    const char *name = mw_format(arena, "oauth/%s.json", mw_sha256(mw_cstr(key)).hex);
    MW_TRY(mw_own_path(out, arena, ctx, MW_XDG_STATE, name, error));
    return mw_arena_status(arena, error);
}

mcpw_status mw_store_read(mw_grant *grant, mw_arena *arena, const char *path, mcpw_error **error)
{
    *grant = (mw_grant){0};
    if (mw_file_kind_of(path) == MW_FILE_MISSING)
        return MCPW_OK;
    mw_str text;
    MW_TRY(mw_file_read(&text, arena, path, LARGEST_FILE, error));
    const mw_node *root = mw_json_tree(arena, text, 0);
    int64_t version = 0;
    if (mw_integer(mw_get(root, "version"), &version) && version > VERSION) {
        mw_error_set(error, MCPW_ERR_UNSUPPORTED, "%s was written by a newer mcpw", path);
        mw_error_hint(error, "upgrade mcpw, or delete that file and sign in again");
        return MCPW_ERR_UNSUPPORTED;
    }
    if (version != VERSION || mw_record_read(grant, arena, fields, root) ||
        (grant->access_token && !mw_is_visible(mw_cstr(grant->access_token))))
        *grant = (mw_grant){0};
    return mw_arena_status(arena, error);
}

mcpw_status mw_store_lock(int *fd, const char *path, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const char *folder = mw_path_parent(&arena, path);
    const char *lock = mw_format(&arena, "%s.lock", path);
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(mw_folder_make(folder, error));
    return mw_lock_try(fd, lock, error);
}

mcpw_status mw_store_write(const mw_grant *grant, const char *path, mcpw_error **error)
{
    json_t *value = json_object();
    mw_value_set_count(&value, "version", VERSION);
    mw_record_add(&value, fields, grant);
    mw_auto(mw_buf) text = {0};
    mw_value_write(&text, value);
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(path, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}
