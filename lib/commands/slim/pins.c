/* Chooses the tools that stay listed: those that are used, or that instructions or rules name. */
#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "commands/slim/documents.h"
#include "gateway/connect/weight.h"

typedef struct pinner {
    mcpw_slim *slim;
    const mcpw_usage *usage;
    mw_arena scratch;
    mw_documents documents;
    mw_permission_files rule_files;
    mw_token_counter counter;
} pinner;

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
        const char *file =
            used ? NULL : mw_document_naming_tool(&self->documents, row->base.name, name);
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
    self.documents = (mw_documents){.slim = slim, .arena = &self.scratch};
    mw_documents_read(&self.documents);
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
