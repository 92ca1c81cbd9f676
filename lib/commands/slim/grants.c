/*
 * Keeps the rest of a trimmed result within reach. A list that allows single tools of a server
 * would refuse read_ref, so it gains that one item, and a record lets undo take the item out again.
 */
#include "commands/slim/slim.h"
#include "commands/slim/splice.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/record.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    RECORD_VERSION = 1
};

static const mw_field fields[] = {
    {MW_FIELD("file", TEXT, mw_slim_grant, file), .required = true},
    {MW_FIELD("keys", TEXTS, mw_slim_grant, keys), .required = true},
    {MW_FIELD("item", TEXT, mw_slim_grant, item), .required = true},
    {0},
};

typedef mw_list(mw_slim_grant) grants;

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
        (!slim->options.tracked &&
         (mw_git_tracks(arena, slim->ctx, file) || mw_file_has_hard_links(file)))) {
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

static mcpw_status record_path(const char **path, mw_arena *arena, const mcpw_context *ctx,
                               const char *policy, mcpw_error **error)
{
    return mw_own_path(path, arena, ctx, MW_XDG_STATE,
                       mw_format(arena, "allowed/%s", mw_path_name(policy)), error);
}

static grants read_record(mw_arena *arena, const mcpw_context *ctx, const char *path)
{
    grants found = {0};
    const mw_node *root = NULL;
    int64_t version = 0;
    if (mw_json_load(&root, arena, path, ctx->max_file_bytes, NULL) != MCPW_OK ||
        !mw_integer(mw_get(root, "version"), &version) || version != RECORD_VERSION)
        return found;
    mw_each_child(item, mw_get(root, "added")) {
        mw_slim_grant grant = {0};
        if (!mw_record_read(&grant, arena, fields, item))
            mw_push(arena, &found, grant);
    }
    return found;
}

static mcpw_status record(mw_revision *self, const char *policy, const mw_slim_grant *grant,
                          mcpw_error **error)
{
    const char *path = NULL;
    MW_TRY(record_path(&path, &self->arena, self->slim->ctx, policy, error));
    grants earlier = read_record(&self->arena, self->slim->ctx, path);
    json_t *added = json_array();
    mw_each(each, &earlier)
        if (!is_same(each, grant))
            mw_value_append(&added, mw_record_value(fields, each));
    mw_value_append(&added, mw_record_value(fields, grant));
    json_t *object = json_pack("{si}", "version", RECORD_VERSION);
    mw_value_set(&object, "added", added);
    mw_auto(mw_buf) text = {0};
    mw_value_write(&text, object);
    MW_TRY(mw_buf_status(&text, error));
    MW_TRY(mw_arena_status(&self->arena, error));
    return mw_file_write(path, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}

static const mw_node *list_in(const mw_revision *self, const mw_slim_grant *grant)
{
    const mw_node *node = self->config->files.items[0]->doc.root;
    for (const char *const *key = grant->keys; *key; key++)
        node = mw_get(node, *key);
    return mw_is(node, MW_ARRAY) ? node : NULL;
}

/* Entries of one name, in several projects, need the same item. */
static bool is_being_added(mw_revision *self, const mw_node *list, const char *item)
{
    const char *quoted = mw_quoted(&self->arena, mw_cstr(item));
    mw_each(edit, &self->edits)
        if (edit->span.ptr == list->first->raw.ptr && mw_starts_with(mw_cstr(edit->text), quoted))
            return true;
    return false;
}

mcpw_status mw_grants_add(mw_revision *self, const mw_slim_row *row, mcpw_error **error)
{
    mw_arena *arena = &self->arena;
    mw_each(grant, &row->grants) {
        const mw_node *list = list_in(self, grant);
        if (!mw_equal(mw_path_real(arena, grant->file), mw_path_real(arena, self->target->path)) ||
            !mw_first(list) || mw_has_string(list, mw_cstr(grant->item)))
            continue;
        if (!is_being_added(self, list, grant->item))
            mw_list_add(arena, &self->edits, self->config->files.items[0]->source.text, list,
                        grant->item);
        if (self->slim->phase == MW_PHASE_APPLY)
            MW_TRY(record(self, row->base.policy, grant, error));
    }
    return MCPW_OK;
}

static mcpw_status remove_item(mw_revision *self, MW_UNUSED mcpw_error **error)
{
    const mw_slim_grant *grant = self->target->data;
    const mw_node *list = list_in(self, grant);
    mw_each_child(item, list)
        if (mw_equal(mw_string(item), grant->item)) {
            mw_list_remove(&self->arena, &self->edits, list, item);
            break;
        }
    return MCPW_OK;
}

mcpw_status mw_grants_remove(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    const char *path = NULL;
    MW_TRY(record_path(&path, &slim->arena, slim->ctx, row->base.policy, error));
    grants added = read_record(&slim->arena, slim->ctx, path);
    bool is_done = added.count > 0 && slim->phase == MW_PHASE_APPLY;
    mw_each(grant, &added) {
        mw_auto(mcpw_error) *cause = NULL;
        mw_slim_target target = {.path = grant->file, .dialect = row->base.client, .data = grant};
        if (mw_file_kind_of(grant->file) == MW_FILE_REGULAR &&
            mw_stops_run(mw_slim_revise(slim, &target, remove_item, &cause)))
            return mw_fail_with(error, cause);
        if (cause)
            mw_slim_add_note(
                slim, row,
                mw_format(&slim->arena, "%s stays allowed: %s", grant->item, cause->message));
        is_done &= !cause;
    }
    return is_done ? mw_file_remove(path, error) : MCPW_OK;
}
