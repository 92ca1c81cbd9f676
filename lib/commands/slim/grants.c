/*
 * Keeps the rest of a trimmed result within reach. A list that allows single tools of a server
 * would refuse read_ref, so it gains that one item, as a change that undo takes back.
 */
#include "commands/slim/changes.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"

static bool is_same(const mw_slim_grant *one, const mw_slim_grant *other)
{
    size_t count = mw_strv_count(one->keys);
    bool same = mw_equal(one->file, other->file) && mw_equal(one->item, other->item) &&
                count == mw_strv_count(other->keys);
    for (size_t i = 0; same && i < count; i++)
        same = mw_equal(one->keys[i], other->keys[i]);
    return same;
}

/* Adds the keys that lead from `node` to `wanted`, and returns whether any do. */
static bool find_keys(mw_arena *arena, mw_strings *keys, const mw_node *node, const mw_node *wanted)
{
    if (node->kind == MW_OBJECT)
        mw_each_child(child, node) {
            mw_push(arena, keys, child->key.ptr);
            if (child == wanted || (!arena->failed && find_keys(arena, keys, child, wanted)))
                return true;
            if (!arena->failed)
                keys->items[--keys->count] = NULL;
        }
    return false;
}

static void leave_list(mcpw_slim *slim, mw_slim_row *owner, const char *file)
{
    owner->why_no_trimming = mw_format(
        &slim->arena, "%s allows single tools, and is not yours alone to extend by read_ref",
        mw_slim_short_path(slim, file));
}

/* A list that others rely on, or that is not the user's, stays as it is. */
static void want(mcpw_slim *slim, mw_slim_row *owner, const char *file, const mw_node *root,
                 const mw_node *list, const char *item)
{
    mw_arena *arena = &slim->arena;
    mw_strings keys = {0};
    if (!find_keys(arena, &keys, root, list) || !mw_file_is_writable(file) ||
        (!slim->options.tracked && (mw_git_tracks(slim, file) || mw_file_has_hard_links(file)))) {
        leave_list(slim, owner, file);
        return;
    }
    mw_slim_grant grant = {file, mw_strv(&keys), item};
    mw_each(known, &owner->grants)
        if (is_same(known, &grant))
            return;
    mw_push(arena, &owner->grants, grant);
}

static bool names_shown_tool(const mw_slim_row *row, const mw_node *list)
{
    mw_each_child(tool, row->tools)
        if (mw_has_string(list, mw_string_bytes(mw_get(tool, "name"))))
            return true;
    return false;
}

typedef mw_list(mw_setting) lists;

static lists lists_of_entry(mw_arena *arena, const mw_entry *entry)
{
    lists found = {0};
    mw_push(arena, &found, entry->roles[MW_ROLE_ALLOW_TOOLS]);
    for (const char *const *key = mw_entry_allow_lists; *key; key++)
        mw_push(arena, &found, mw_entry_get(entry, *key));
    return found;
}

static void find_in_entry(mcpw_slim *slim, const mw_slim_row *row, const lists *own)
{
    mw_each(list, own)
        if (mw_is(list->node, MW_ARRAY) && !mw_has_string(list->node, MW_STR("*")) &&
            !mw_has_string(list->node, MW_STR(MW_TOOL_READ_REF)) &&
            names_shown_tool(row, list->node))
            want(slim, row->owner, list->file->source.path, list->file->doc.root, list->node,
                 MW_TOOL_READ_REF);
}

/* What a client's files of settings allow of one server. */
typedef struct allowance {
    const char *prefix; /* of the server's tools */
    const char *item;   /* read_ref, as the client names it */
    bool covers_item;
    const char *file; /* the first that allows single tools */
    const mw_node *root;
} allowance;

static void read_settings(mcpw_slim *slim, const mw_entry *entry, const char *const *places,
                          allowance *found)
{
    mw_arena *arena = &slim->arena;
    const mw_ai_client *client = mw_ai_client_of(entry->base.client);
    const char *project = entry->workspace ? entry->workspace : slim->ctx->directory;
    mw_str server = mw_cstr(found->prefix);
    server.len -= MW_MIN(server.len, strlen(client->model_view.separator));
    for (; places && *places; places++) {
        const char *file = mw_first_path(arena, slim->ctx, MW_WORDS(*places), project);
        const mw_node *root = NULL;
        if (!file || mw_json_load(&root, arena, file, slim->ctx->max_file_bytes, NULL) != MCPW_OK)
            continue;
        mw_each_child(item, mw_get_path(root, client->results.allow_list)) {
            mw_str rule = mw_string_bytes(item);
            found->covers_item |=
                mw_str_equal(rule, server) || mw_glob_match(rule.ptr, found->item);
            if (!found->file && mw_starts_with(rule, found->prefix)) {
                found->file = file;
                found->root = root;
            }
        }
    }
}

/* The client joins the lists of all its files, so one that allows read_ref is enough. */
static void find_in_settings(mcpw_slim *slim, const mw_slim_row *row, const mw_ai_client *client)
{
    mw_arena *arena = &slim->arena;
    const mw_presentation *names = &client->model_view;
    allowance found = {
        .prefix = mw_presented_name(arena, names, row->base.name, NULL, ""),
        .item = mw_presented_name(arena, names, row->base.name, NULL, MW_TOOL_READ_REF),
    };
    read_settings(slim, row->entry, client->results.allow_files, &found);
    const char *users_file = found.file;
    read_settings(slim, row->entry, client->results.managed_allow_files, &found);
    if (!found.file || found.covers_item)
        return;
    if (users_file)
        want(slim, row->owner, found.file, found.root,
             mw_get_path(found.root, client->results.allow_list), found.item);
    else
        leave_list(slim, row->owner, found.file);
}

/* A rule in another place may allow a single tool too, and we would not know how to extend it. */
static void find_elsewhere(mcpw_slim *slim, const mw_slim_row *row, const lists *own)
{
    if (mw_permissions_naming_for(row->permissions, row->base.client, MW_TOOL_READ_REF))
        return;
    mw_each_child(tool, row->tools) {
        mw_str name = mw_string_bytes(mw_get(tool, "name"));
        const char *file = mw_permissions_naming_for(row->permissions, row->base.client, name.ptr);
        mw_each(list, own)
            file = mw_has_string(list->node, name) ? NULL : file;
        if (file) {
            row->owner->why_no_trimming =
                mw_format(&slim->arena, "%s has rules for single tools, and none for read_ref",
                          mw_slim_short_path(slim, file));
            return;
        }
    }
}

void mw_grants_find(mcpw_slim *slim, const mw_slim_row *row)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    const mw_ai_client *client = mw_ai_client_of(row->base.client);
    lists own = lists_of_entry(&scratch, row->entry);
    find_in_entry(slim, row, &own);
    if (client->results.allow_files)
        find_in_settings(slim, row, client);
    else
        find_elsewhere(slim, row, &own);

    mw_entry without_lists = *row->entry;
    without_lists.roles[MW_ROLE_ALLOW_TOOLS] = (mw_setting){0};
    without_lists.node = NULL;
    without_lists.extends = NULL;
    if (!mw_client_shows(&scratch, slim->ctx, &without_lists, MW_TOOL_READ_REF))
        row->owner->why_no_trimming =
            "its client, or an agent's list of tools, would hide read_ref";
}

mcpw_status mw_grants_make(mcpw_slim *slim, mcpw_error **error)
{
    mw_setting_changes changes = {0};
    mw_each(each, &slim->rows) {
        mw_slim_row *row = *each;
        if (!mw_slim_changes_entry(row))
            continue;
        mw_each(grant, &row->grants) {
            mw_setting_change change = {
                .file = grant->file,
                .client = row->layer->file->dialect->client->id,
                .server = row->base.name,
                .entry_file = row->base.file,
                .amendment = {.keys = grant->keys,
                              .items = mw_strv_dup(&slim->arena, MW_WORDS(grant->item))},
                .is_grant = true,
                .row = row,
            };
            mw_push(&slim->arena, &changes, change);
        }
    }
    MW_TRY(mw_arena_status(&slim->arena, error));
    return mw_changes_make(slim, &changes, error);
}
