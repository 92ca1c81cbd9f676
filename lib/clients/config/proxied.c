/* Finds a running proxy by its id. */
#include "clients/config/proxied.h"

#include "clients/config/internal.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/value.h"
#include "core/os/file.h"
#include "core/os/local_socket.h"
#include "core/os/path.h"

#define FOLDER "proxies"
#define NAMES_SUFFIX ".json"

static mw_proxy_files files_in(mw_arena *arena, const char *folder, mw_str id)
{
    return (mw_proxy_files){mw_format(arena, "%s/%.*s", folder, MW_STR_ARG(id)),
                            mw_format(arena, "%s/%.*s" NAMES_SUFFIX, folder, MW_STR_ARG(id))};
}

/* The home folder is preferred, since a client may not pass XDG_STATE_HOME on to its servers. */
static mcpw_status find_folder(const char **folder, mw_arena *arena, const mcpw_context *ctx,
                               mcpw_error **error)
{
    if (!ctx->home)
        return mw_own_path(folder, arena, ctx, MW_XDG_STATE, FOLDER, error);
    *folder = mw_path_resolve(arena, ctx->home, ".local/state/mcpw/" FOLDER);
    return mw_arena_status(arena, error);
}

static mcpw_status try_connect(const mw_proxy_files *files)
{
    int fd = -1;
    mcpw_status status = mw_local_connect(&fd, files->socket, NULL);
    mw_close(&fd);
    return status;
}

void mw_proxy_files_remove(const mw_proxy_files *files)
{
    (void)mw_file_remove(files->names, NULL);
    (void)mw_file_remove(files->socket, NULL);
}

mcpw_status mw_proxy_files_place(mw_proxy_files *files, mw_arena *arena, const mcpw_context *ctx,
                                 const char *id, mcpw_error **error)
{
    const char *folder = NULL;
    MW_TRY(find_folder(&folder, arena, ctx, error));
    MW_TRY(mw_folder_make(folder, error));
    mw_strings names = mw_folder_list(arena, folder);
    mw_each(name, &names) {
        mw_str file = mw_cstr(*name);
        if (!mw_ends_with(file, NAMES_SUFFIX))
            continue;
        mw_proxy_files other =
            files_in(arena, folder, (mw_str){file.ptr, file.len - strlen(NAMES_SUFFIX)});
        if (!arena->failed && try_connect(&other) == MCPW_ERR_CONNECTION)
            mw_proxy_files_remove(&other);
    }
    *files = files_in(arena, folder, mw_cstr(id));
    return mw_arena_status(arena, error);
}

mcpw_status mw_proxy_files_announce(const mw_proxy_files *files, const char *const *servers,
                                    mcpw_error **error)
{
    mw_auto(mw_buf) text = {0};
    mw_value_write(&text, mw_value_strings(servers));
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(files->names, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}

mcpw_status mw_proxy_files_find(mw_proxy_files *files, mw_arena *arena, const mcpw_context *ctx,
                                const char *id, mcpw_error **error)
{
    const char *folder = NULL;
    MW_TRY(find_folder(&folder, arena, ctx, error));
    *files = files_in(arena, folder, mw_cstr(id));
    MW_TRY(mw_arena_status(arena, error));
    if (*id && !strpbrk(id, "/\\:.") && try_connect(files) != MCPW_ERR_CONNECTION)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_CONNECTION, "no proxy with the id \"%s\" is running", id);
    mw_error_hint(error, "call its tool shell_tools again, which gives the current id");
    return MCPW_ERR_CONNECTION;
}

mcpw_status mw_add_proxied(mcpw_config *config, mcpw_error **error)
{
    mw_arena *arena = &config->arena;
    const mcpw_config_options *options = &config->options;
    mw_proxy_files files;
    const mw_node *names = NULL;
    MW_TRY(mw_proxy_files_find(&files, arena, config->ctx, options->proxy, error));
    MW_TRY(mw_json_load(&names, arena, files.names, config->ctx->max_file_bytes, error));
    mw_each_child(item, names) {
        const char *name = mw_string_bytes(item).ptr;
        mcpw_endpoint endpoint = {.size = sizeof endpoint,
                                  .proxy = mw_format(arena, "%s/%s", options->proxy, name)};
        if (!options->servers || mw_strv_has(options->servers, name))
            MW_TRY(mw_add_endpoint(config, &endpoint, name, error));
    }
    return MCPW_OK;
}
