/* Checks a config file as a whole. */
#include "clients/ai_client.h"
#include "commands/check/internal.h"
#include "core/os/path.h"

void mw_check_has_servers(mw_checker *self)
{
    mw_config_file *file = self->file;
    bool is_api = mw_get(file->doc.root, "openapi") || mw_get(file->doc.root, "swagger");
    /* A plugin need not have servers, and its manifest may keep them in other files. */
    if (file->named && !file->plugin && !file->refused && file->server_count == 0)
        mw_check_report(self, true,
                        (mw_issue){.rule = MW_RULE_NO_SERVERS,
                                   .place = {&file->source, {0}},
                                   .hint = is_api ? "name an OpenAPI document with --openapi"
                                                  : "add a server, or name the file that has them"},
                        "the file has no MCP servers");
}

/* This is only a warning, since most clients can be told to read any file. */
void mw_check_file_place(mw_checker *self)
{
    mw_config_file *file = self->file;
    const char *folder = mw_path_parent(self->arena, file->source.path);
    bool unplaced = file->dialect == &mw_generic_client.config || mw_equal(file->project, folder);
    if (!folder || !unplaced || file->server_count == 0)
        return;
    mw_each_ai_client(client)
        if (mw_equal(mw_path_name(folder), client->config.folder))
            mw_check_report(self, false,
                            (mw_issue){.rule = MW_RULE_WRONG_FILE,
                                       .place = {&file->source, {0}},
                                       .hint = mw_format(self->arena, "move the servers to %s",
                                                         client->config.usual_file)},
                            "%s is not known to read servers from this file", client->title);
}

void mw_check_stray_entries(mw_checker *self)
{
    mw_config_file *file = self->file;
    const mw_dialect *dialect = self->dialect;
    if (file->server_count == 0 || file->refused || dialect == &mw_generic_client.config ||
        mw_strv_has(dialect->roots, "") || file->plugin)
        return;
    mw_each_child(member, file->doc.root) {
        const mw_node *command = mw_get(member, "command");
        bool is_server = (mw_string(command) || mw_string(mw_get(member, "url"))) &&
                         (!dialect->general_file || mw_get(member, "args"));
        if (is_server && !mw_strv_has(dialect->roots, member->key.ptr))
            mw_check_report(self, command != NULL,
                            (mw_issue){.rule = MW_RULE_STRAY_ENTRY,
                                       .server = member->key.ptr,
                                       .place = {&file->source, member->raw_key},
                                       .hint = "move it inside, beside the other servers"},
                            "\"%s\" is outside \"%s\", so %s ignores it", member->key.ptr,
                            dialect->roots[mw_strv_count(dialect->roots) - 1],
                            dialect->client->title);
    }
}

/* Indexes the file's entries by the addresses of their names and of their objects. */
static mw_map index_entries(mw_checker *self)
{
    mw_arena *arena = self->arena;
    mw_map owners = {0};
    mw_each(item, &self->config->entries) {
        const mw_entry *entry = *item;
        if (entry->file != self->file)
            continue;
        mw_map_put(arena, &owners, mw_address_key(arena, entry->node->raw_key.ptr), entry);
        mw_map_put(arena, &owners, mw_address_key(arena, entry->node), entry);
        mw_each_child(member, entry->node)
            mw_map_put(arena, &owners, mw_address_key(arena, member), entry);
    }
    return owners;
}

void mw_check_duplicates(mw_checker *self)
{
    mw_config_file *file = self->file;
    bool concerns_us =
        file->named || file->server_count > 0 || !file->site || file->site->kind == MW_SITE_SERVERS;
    if (file->doc.duplicates.count == 0 || !concerns_us)
        return;
    mw_map owners = index_entries(self);
    mw_each(twice, &file->doc.duplicates) {
        const void *clues[] = {twice->object, twice->later.ptr, twice->earlier.ptr};
        for (size_t i = 0; !self->entry && i < MW_COUNT(clues); i++)
            self->entry = mw_map_get(&owners, mw_address_key(self->arena, clues[i]));
        mw_check_report(self, false,
                        (mw_issue){.rule = MW_RULE_DUPLICATE_KEY,
                                   .place = {&file->source, twice->later},
                                   .hint = "merge the two, or rename one",
                                   .related = {&file->source, twice->earlier},
                                   .related_message = "this earlier one is lost"},
                        "\"%.*s\" appears twice, and the last one wins", MW_STR_ARG(twice->key));
        self->entry = NULL;
    }
}
