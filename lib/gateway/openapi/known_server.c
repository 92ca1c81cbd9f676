/* Each document has a file of its own, so that no two processes need to merge their records. */
#include "gateway/openapi/known_server.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "core/os/file.h"

enum {
    VERSION = 1,
    LARGEST_RECORD = 1 << 16,
};

static mcpw_status find_record(const char **out, mw_arena *arena, const mcpw_context *ctx,
                               const char *path, mcpw_error **error)
{
    const char *name = mw_format(arena, "openapi/%s.json", mw_sha256(mw_cstr(path)).hex);
    return mw_own_path(out, arena, ctx, MW_XDG_STATE, name, error);
}

static mcpw_status write_record(const char *record, const char *path, const mw_url *server,
                                mcpw_error **error)
{
    mw_auto(mw_buf) text = {0};
    mw_put_object(&text, NULL) {
        mw_put_integer(&text, "version", VERSION);
        mw_put_string(&text, "document", path);
        mw_put_string(&text, "origin", server->origin);
    }
    mw_buf_putc(&text, '\n');
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(record, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}

static mcpw_status read_origin(const char **out, mw_arena *arena, const char *record,
                               mcpw_error **error)
{
    const mw_node *root = NULL;
    int64_t version = 0;
    MW_TRY(mw_json_load(&root, arena, record, LARGEST_RECORD, error));
    *out = mw_string(mw_get(root, "origin"));
    if (!mw_integer(mw_get(root, "version"), &version) || version != VERSION || !*out)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                       "%s is no record of version %d, the only one that this mcpw reads", record,
                       VERSION);
    return MCPW_OK;
}

static mcpw_status admit(mw_arena *arena, const mcpw_context *ctx, const char *path,
                         const mw_url *server, mcpw_error **error)
{
    if (!server->is_https && !server->is_loopback)
        return mw_fail(error, MCPW_ERR_AUTH,
                       "nothing was sent: the document's server %s would get the credential "
                       "unencrypted",
                       server->origin);
    const char *record = NULL;
    MW_TRY(find_record(&record, arena, ctx, path, error));
    if (mw_file_kind_of(record) == MW_FILE_MISSING) {
        const char *notice = mw_format(
            arena, "sending your credential to %s, the server that %s names", server->origin, path);
        MW_TRY(mw_arena_status(arena, error));
        MW_TRY(write_record(record, path, server, error));
        if (ctx->on_log)
            ctx->on_log(ctx->log_data, MCPW_LOG_NOTICE, notice);
        return MCPW_OK;
    }
    const char *known = NULL;
    MW_TRY(read_origin(&known, arena, record, error));
    if (!mw_equal(known, server->origin))
        return mw_fail(error, MCPW_ERR_AUTH,
                       "nothing was sent: the document now names the server %s, but its "
                       "credential has gone to %s until now",
                       server->origin, known);
    return MCPW_OK;
}

mcpw_status mw_known_server_admit(const mcpw_context *ctx, const char *path, const mw_url *server,
                                  mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mcpw_status status = admit(&arena, ctx, path, server, error);
    if (status != MCPW_OK)
        mw_error_hint(error, "the user must name the right server with --base-url");
    return status;
}

void mw_known_server_replace(const mcpw_context *ctx, const char *path, const mw_url *server)
{
    mw_auto(mw_arena) arena = {0};
    const char *record = NULL;
    const char *known = NULL;
    if (find_record(&record, &arena, ctx, path, NULL) == MCPW_OK &&
        read_origin(&known, &arena, record, NULL) == MCPW_OK && !mw_equal(known, server->origin))
        (void)write_record(record, path, server, NULL);
}
