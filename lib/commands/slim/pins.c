/* Chooses the tools that stay listed: those that are used, or that instructions or rules name. */
#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "commands/slim/slim.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/connect/weight.h"

enum {
    LARGEST_INSTRUCTIONS = 1 << 20,
    DEEPEST_IMPORT = 5,
};

typedef struct document {
    const char *path;
    mw_str text;
} document;

typedef struct pinner {
    mcpw_slim *slim;
    const mcpw_usage *usage;
    mw_arena scratch;
    mw_list(document) documents;
    mw_map seen;
    mw_permission_files rule_files;
    mw_token_counter counter;
} pinner;

static void read_document(pinner *self, const char *path, int depth);

/* An @ before a path imports that file. */
static void read_imports(pinner *self, const char *path, mw_str text, int depth)
{
    mw_arena *scratch = &self->scratch;
    const char *folder = mw_path_parent(scratch, path);
    const char *end = text.ptr + text.len;
    for (const char *at = text.ptr; folder && (at = mw_find(mw_str_between(at, end), MW_STR("@")));
         at++) {
        /* The byte BF ends a byte order mark. */
        if (at > text.ptr && !mw_is_space(at[-1]) && !mw_is_one_of(at[-1], "(\xbf"))
            continue;
        mw_str name = {at + 1, strcspn(at + 1, " \t\r\n#),;@")};
        name.len -= mw_ends_with(name, ".") || mw_ends_with(name, ":");
        const char *target = mw_str_dup(scratch, name).ptr;
        read_document(self, mw_path_expand(scratch, self->slim->ctx->home, folder, target),
                      depth + 1);
    }
}

static void read_document(pinner *self, const char *path, int depth)
{
    mw_arena *scratch = &self->scratch;
    mw_str text;
    if (depth > DEEPEST_IMPORT || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return;
    mw_str real = mw_cstr(mw_path_real(scratch, path));
    if (mw_map_get(&self->seen, real))
        return;
    mw_map_put(scratch, &self->seen, real, path);
    if (mw_file_read(&text, scratch, path, LARGEST_INSTRUCTIONS, NULL) != MCPW_OK)
        return;
    mw_push(scratch, &self->documents, (document){mw_strdup(&self->slim->arena, path), text});
    read_imports(self, path, text, depth);
}

/* Each place is a file, or a folder of them. */
static void read_places(pinner *self, const char *const *places, const char *project)
{
    mw_arena *scratch = &self->scratch;
    for (; places && *places; places++) {
        const char *path = mw_first_path(scratch, self->slim->ctx, MW_WORDS(*places), project);
        if (!path)
            continue;
        read_document(self, path, 0);
        mw_strings files = mw_files_below(scratch, path);
        mw_each(file, &files)
            read_document(self, *file, 0);
    }
}

static void read_project(pinner *self, const char *folder)
{
    mw_arena *scratch = &self->scratch;
    const char *root = mw_repository_root(scratch, folder);
    for (; folder && mw_path_within(folder, root) && !mw_map_get(&self->seen, mw_cstr(folder));
         folder = mw_path_parent(scratch, folder)) {
        mw_map_put(scratch, &self->seen, mw_cstr(folder), folder);
        mw_each_ai_client(client)
            read_places(self, client->instructions.project, folder);
    }
}

/* A name such as "search" is also a word, so it counts only where it is marked as a tool's. */
static const char *document_naming(pinner *self, const mw_slim_row *row, const char *tool)
{
    mw_arena *scratch = &self->scratch;
    bool is_word = tool[strspn(tool, "abcdefghijklmnopqrstuvwxyz")] == '\0';
    mw_strings spellings = {0};
    mw_push(scratch, &spellings, is_word ? mw_format(scratch, "%s tool", tool) : tool);
    mw_push(scratch, &spellings, mw_format(scratch, "`%s`", tool));
    mw_push(scratch, &spellings, mw_format(scratch, "%s__%s", row->base.name, tool));
    mw_push(scratch, &spellings, mw_format(scratch, "%s.%s", row->base.name, tool));
    mw_each_ai_client(client)
        if (client->instructions.project && client->model_view.prefix)
            mw_push(scratch, &spellings,
                    mw_presented_name(scratch, &client->model_view, row->base.name, NULL, tool));
    mw_each(each, &self->documents)
        mw_each(spelling, &spellings)
            if (mw_text_names_tool(each->text, *spelling))
                return each->path;
    return NULL;
}

/* Pins outlast the transcripts and the folder that they came from. */
static mw_server_rules earlier_rules(mcpw_policy **policy, const mw_slim_row *row)
{
    if (row->old_policy.ptr && (row->wrapper_words || row->policy_is_edited))
        mcpw_policy_parse(policy, "", row->old_policy.ptr, row->old_policy.len, NULL);
    return mw_policy_rules(*policy, row->base.name);
}

/* An editor may start a user's servers outside the project that it has open. */
static void check_reach(mcpw_slim *slim, const mw_slim_row *row, const char *tool)
{
    const mw_entry *entry = row->entry;
    const char *file =
        entry->dialect->desktop && !entry->file->project && !row->owner->why_only_full
            ? mw_permissions_naming_in_project(row->permissions, row->base.client, tool)
            : NULL;
    if (file)
        row->owner->why_only_full = mw_format(
            &slim->arena, "%s may start it outside this project, where the proxy would miss %s",
            entry->dialect->client->title, mw_slim_short_path(slim, file));
}

/* A denial that the proxy does not see would not stop a call through call_tool. */
static void check_denials(mcpw_slim *slim, const mw_slim_row *row)
{
    mw_each_child(tool, row->entry->roles[MW_ROLE_DENY_TOOLS].node)
        if (mw_string_bytes(tool).len > 0 &&
            !mw_permissions_naming(row->permissions, mw_string(tool)))
            row->owner->why_only_full =
                mw_format(&slim->arena, "the proxy would not find the list of denied tools in %s",
                          mw_slim_short_path(slim, row->base.file));
}

static void pin_row(pinner *self, mw_slim_row *row, mw_map *done)
{
    mw_arena *arena = &self->slim->arena;
    mw_slim_row *owner = row->owner;
    mw_auto(mcpw_policy) *policy = NULL;
    mw_server_rules earlier = earlier_rules(&policy, owner);
    /* Read the rules as the proxy will: in the entry's environment, and under its name if known. */
    mw_process_view proxy = mw_launch_view(self->slim->ctx, &row->entry->launch);
    row->permissions = mw_permissions_read_for(
        arena, &self->rule_files, proxy, row->entry->file->site ? row->entry->base.name : NULL);
    check_denials(self->slim, row);
    mw_each_child(tool, row->tools) {
        const char *name = mw_string_bytes(mw_get(tool, "name")).ptr;
        mw_str key = mw_cstr(mw_format(&self->scratch, "%p%s", (void *)owner, name));
        const char *rule_file = mw_permissions_naming(row->permissions, name);
        check_reach(self->slim, row, name);
        bool used = self->usage && mcpw_usage_of(self->usage, row->base.client, row->base.name,
                                                 name, NULL) == MCPW_USE_USED;
        const char *file = used ? NULL : document_naming(self, row, name);
        bool wanted = (used || file) && !owner->policy_is_edited;
        if (!wanted && mw_rules_pin(&earlier, name))
            file = owner->base.policy;
        wanted |= mw_rules_pin(&earlier, name);
        if (mw_map_get(done, key) || !(wanted || rule_file))
            continue;
        mw_map_put(&self->scratch, done, key, name);
        mw_push(arena, &owner->pins, (mcpw_slim_pin){name, wanted ? file : rule_file});
        owner->pinned_tokens += mw_weigh_tool(&self->counter, tool).tokens;
        if (wanted)
            mw_push(arena, &owner->pinned, name);
    }
}

void mw_slim_pin(mcpw_slim *slim, const mcpw_usage *usage)
{
    pinner self = {.slim = slim, .usage = usage, .scratch = MW_CHILD_OF(&slim->arena)};
    self.rule_files.arena = &self.scratch;
    mw_token_counter_init(&self.counter, slim->scan.tokenizer);
    read_project(&self, slim->ctx->directory);
    mw_each(row, &slim->rows)
        if ((*row)->tools && (*row)->entry->workspace)
            read_project(&self, (*row)->entry->workspace);
    mw_each_ai_client(client)
        read_places(&self, client->instructions.user, NULL);
    mw_map done = {0};
    mw_each(row, &slim->rows)
        if ((*row)->tools && !(*row)->owner->base.reason)
            pin_row(&self, *row, &done);
    mw_each(row, &slim->rows)
        if ((*row)->pins.count > 0)
            (*row)->base.pins = (*row)->pins.items;
    slim->arena.failed |= self.counter.error != NULL;
    mw_token_counter_cleanup(&self.counter);
    mw_arena_cleanup(&self.scratch);
}
