/* Finds lists that know servers by their command. Those would block the proxy, or miss a server. */
#include "clients/permissions/internal.h"

const char *mw_command_list_for(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry)
{
    const mw_client_permissions *permissions = &mw_ai_client_of(entry->base.client)->permissions;
    mw_finder finder = {mw_own_view(ctx), arena, arena, .files = &(mw_map){0}};
    mw_finder_add_project(&finder, entry->workspace ? entry->workspace : ctx->directory);
    mw_strings paths = mw_find_places(&finder, permissions->command_lists);
    mw_each(path, &paths) {
        const mw_found_file *file = mw_finder_read(&finder, *path);
        /* A rule for a URL would no longer see a remote server behind the proxy. */
        if (file && (mw_find(file->text, mw_cstr(permissions->command_list_mark)) ||
                     (entry->base.remote && mw_find(file->text, MW_STR("serverUrl")))))
            return *path;
    }
    return NULL;
}
