/* Decides which servers are switched off, and which tools are hidden. It never wraps. */
#include "commands/slim/prune.h"

#include "commands/slim/documents.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/policy/marks.h"

typedef struct pruner {
    mcpw_slim *slim;
    const mcpw_usage *usage;
    mw_arena scratch;
    mw_documents documents;
    mw_permission_files rule_files;
    mw_strings projects; /* The current folder, and those in which conversations were held. */
    mw_setting_changes record;
    mw_token_counter counter;
} pruner;

typedef mw_list(const mw_permissions *) rule_sets;

static void pruner_cleanup(pruner *self)
{
    mw_token_counter_cleanup(&self->counter);
    mw_arena_cleanup(&self->scratch);
}

static bool prunes(const mw_slim_row *row)
{
    return row->base.action == MCPW_SLIM_SWITCH_OFF || row->base.action == MCPW_SLIM_HIDE;
}

static void leave(mcpw_slim *slim, mw_slim_row *row, const char *reason)
{
    mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE, "%s", reason);
}

/* A user's server is there in every project, so what any of them names must stay. */
static void read_projects(pruner *self)
{
    mw_map seen = {0};
    mw_documents_read(&self->documents);
    mw_push(&self->scratch, &self->projects, self->slim->ctx->directory);
    mw_map_put(&self->scratch, &seen, mw_cstr(self->slim->ctx->directory), self);
    if (!self->usage)
        return;
    mw_each(conversation, &self->usage->conversations) {
        const char *folder = conversation->folder;
        if (!folder || !mw_path_is_absolute(folder) || mw_map_get(&seen, mw_cstr(folder)))
            continue;
        mw_map_put(&self->scratch, &seen, mw_cstr(folder), self);
        if (mw_file_kind_of(folder) != MW_FILE_FOLDER)
            continue;
        mw_push(&self->scratch, &self->projects, folder);
        mw_documents_read_project(&self->documents, folder);
    }
}

static rule_sets rules_for(pruner *self, const mw_slim_row *row)
{
    rule_sets sets = {0};
    mw_each(project, &self->projects) {
        mw_process_view view = mw_own_view(self->slim->ctx);
        view.directory = *project;
        mw_push(&self->scratch, &sets,
                mw_permissions_read_for(&self->scratch, &self->rule_files, view, row->base.name));
    }
    return sets;
}

static const char *file_naming(pruner *self, const mw_slim_row *row, const rule_sets *rules,
                               const char *tool)
{
    mw_each(set, rules) {
        const char *file = mw_permissions_naming(*set, tool);
        if (file)
            return mw_strdup(&self->slim->arena, file);
    }
    return mw_document_naming_tool(&self->documents, row->base.name, tool);
}

/* Returns whether the tool stays, and notes why. */
static bool keeps(pruner *self, mw_slim_row *row, const rule_sets *rules, const mw_node *tool)
{
    mcpw_slim *slim = self->slim;
    const char *name = mw_string_bytes(mw_get(tool, "name")).ptr;
    bool is_used =
        mcpw_usage_of(self->usage, row->base.client, row->base.name, name, NULL) != MCPW_USE_UNUSED;
    const char *file = is_used ? NULL : file_naming(self, row, rules, name);
    mw_strings *group = NULL;
    if (is_used || file)
        mw_push(&slim->arena, &row->pins, (mcpw_slim_pin){name, file});
    else if (mw_marks_of(&self->scratch, tool, false).set & (MW_MARK_FEEDS_APP | MW_MARK_NOT_FOUND))
        group = &row->spared[MW_SPARED_FOR_APP];
    else if (mw_prune_did(slim, &self->record, row, name))
        group = &row->spared[MW_SPARED_BY_HAND];
    else if (mw_prune_is_new_tool(slim, self->usage, row, name))
        group = &row->spared[MW_SPARED_AS_NEW];
    if (group)
        mw_push(&slim->arena, group, name);
    return is_used || file || group;
}

/* Sort the tools into those that are hidden and those that the returned list keeps. */
static mw_tool_list sort_tools(pruner *self, mw_slim_row *row)
{
    mw_arena *arena = &self->slim->arena;
    mw_tool_list kept = row->states[MW_DIRECT].offer;
    rule_sets rules = rules_for(self, row);
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_buf) text = {0};
    mw_put_array(&text, NULL) {
        mw_each_child(tool, row->tools) {
            if (keeps(self, row, &rules, tool)) {
                mw_put_json(&text, NULL, tool->raw);
                continue;
            }
            mw_push(arena, &row->hidden, mw_string_bytes(mw_get(tool, "name")).ptr);
            kept.tokens -=
                mw_weigh_tool(&self->counter, mw_json_tree(&scratch, tool->raw, 0)).tokens;
        }
    }
    kept.tools = mw_buf_keep(arena, &text);
    if (row->pins.count > 0)
        row->base.pins = row->pins.items;
    return kept;
}

/* Returns why the server is left alone, or NULL. */
static const char *decide(pruner *self, mw_slim_row *row)
{
    mcpw_slim *slim = self->slim;
    const char *why = mw_prune_weigh_evidence(slim, self->usage, row);
    if (why)
        return why;
    if (mw_prune_did(slim, &self->record, row, NULL))
        return "you switched it on again after it was pruned";
    mw_tool_list kept = sort_tools(self, row);
    bool is_idle = row->hidden.count == (size_t)row->base.tools;
    const char *file = is_idle && row->base.use != MCPW_USE_USED
                           ? mw_document_naming_server(&self->documents, row->base.name)
                           : NULL;
    if (file)
        return mw_format(&slim->arena, "it was never used, but %s names it",
                         mw_slim_short_path(slim, file));
    if (is_idle && row->base.use == MCPW_USE_UNUSED) {
        row->base.action = MCPW_SLIM_SWITCH_OFF;
        row->hidden = (mw_strings){0};
        kept = (mw_tool_list){0};
    } else if (row->hidden.count > 0 && mw_entry_wrapping(row->entry).wrapped) {
        return "it is behind the proxy; `mcpw slim --undo --server NAME` lets its tools be hidden";
    } else if (row->hidden.count > 0) {
        row->base.action = MCPW_SLIM_HIDE;
    } else {
        return "it has no tool to hide";
    }
    row->states[MW_PLANNED].offer = kept;
    row->base.planned_tokens = kept.tokens;
    return mw_prune_switch(slim, row, &(mw_setting_changes){0});
}

static const mcpw_slim_client *client_of(const mcpw_slim *slim, const mw_slim_row *row)
{
    static const mcpw_slim_client none = {0};
    mw_each(client, &slim->clients)
        if (mw_equal(client->client, row->base.client))
            return client;
    return &none;
}

/*
 * A row's own figures can mislead, because some clients stop deferring when few tools are left. So
 * a doubtful change is judged by what the whole client sends with and without it.
 */
static mcpw_status drop_if_no_gain(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    mcpw_slim_client with = *client_of(slim, row);
    if (with.planned_upfront_tokens < with.now_upfront_tokens &&
        row->base.planned_upfront_tokens < row->base.now_upfront_tokens)
        return MCPW_OK;
    mw_slim_state planned = row->states[MW_PLANNED];
    row->states[MW_PLANNED] = row->states[MW_NOW];
    MW_TRY(mw_slim_sum_up(slim, error));
    const mcpw_slim_client *without = client_of(slim, row);
    int64_t gain = without->planned_upfront_tokens - with.planned_upfront_tokens;
    bool frees_memory = with.planned_memory_bytes < without->planned_memory_bytes;
    if (with.planned_upfront_tokens > with.now_upfront_tokens || gain < 0)
        leave(slim, row, "with fewer tools its client would stop deferring them, and send more");
    else if (gain == 0 && !frees_memory)
        leave(slim, row, "its unused tools cost nothing until the model asks for them");
    else
        row->states[MW_PLANNED] = planned;
    return mw_slim_sum_up(slim, error);
}

static void add_notes(mcpw_slim *slim, mw_slim_row *row)
{
    static const char *const reasons[MW_SPARED_COUNT] = {
        [MW_SPARED_FOR_APP] = "an app needs",
        [MW_SPARED_BY_HAND] = "you showed again",
        [MW_SPARED_AS_NEW] = "was offered too seldom to judge",
    };
    const mw_client_switches *switches = &mw_ai_client_of(row->base.client)->switches;
    bool is_off = row->base.action == MCPW_SLIM_SWITCH_OFF;
    for (size_t i = 0; i < MW_SPARED_COUNT; i++)
        if (row->spared[i].count > 0)
            mw_slim_add_note(slim, row,
                             mw_format(&slim->arena, "it keeps what %s (%s%s)", reasons[i],
                                       row->spared[i].items[0],
                                       row->spared[i].count > 1 ? " and others" : ""));
    if (is_off && row->entry->base.scope == MCPW_SCOPE_USER &&
        strstr(mw_cstr(switches->servers.keys).ptr, MW_PROJECT_KEY))
        mw_slim_add_note(slim, row, "the client's switch counts only in this project");
    if (!is_off && !switches->tools.keys && !row->entry->dialect->keys[MW_ROLE_DENY_TOOLS])
        mw_slim_add_note(
            slim, row, "the client can only list the tools that stay, so new ones are hidden too");
    if (!is_off && row->hidden.count == (size_t)row->base.tools)
        mw_slim_add_note(slim, row, "it stays on for its resources or prompts");
}

mcpw_status mw_prune_files(mcpw_slim *slim, mcpw_error **error)
{
    mw_setting_changes changes = {0};
    slim->files = (__typeof__(slim->files)){0};
    mw_each(row, &slim->rows) {
        size_t count = changes.count;
        const char *why = prunes(*row) ? mw_prune_switch(slim, *row, &changes) : NULL;
        if (!why)
            continue;
        changes.count = count;
        mw_slim_refuse(slim, *row, MCPW_SLIM_FAILED, "%s", why);
    }
    slim->changes = changes;
    MW_TRY(mw_changes_make(slim, &changes, error));
    mw_each(row, &slim->rows)
        (*row)->base.hidden = prunes(*row) ? mw_strv(&(*row)->hidden) : NULL;
    return mw_arena_status(&slim->arena, error);
}

mcpw_status mw_prune_plan(mcpw_slim *slim, const mcpw_usage *usage, mcpw_error **error)
{
    mw_auto(pruner) self = {.slim = slim, .usage = usage, .scratch = MW_CHILD_OF(&slim->arena)};
    self.documents = (mw_documents){.slim = slim, .arena = &self.scratch, .with_skills = true};
    self.rule_files.arena = &self.scratch;
    mw_token_counter_init(&self.counter, slim->scan.tokenizer);
    MW_TRY(mw_changes_read(&self.record, slim, error));
    read_projects(&self);
    mw_each(row, &slim->rows)
        if ((*row)->wrapper_words)
            (*row)->permissions = mw_permissions_read_for(
                &slim->arena, &self.rule_files, mw_launch_view(slim->ctx, &(*row)->entry->launch),
                (*row)->base.name);
    MW_TRY(mw_slim_read_present(slim, error));
    mw_each(each, &slim->rows) {
        mw_slim_row *row = *each;
        row->states[MW_PLANNED] = row->states[MW_NOW];
        row->base.policy = row->wrapper_words ? row->base.policy : NULL;
        const char *why = row->tools && !row->base.reason ? decide(&self, row) : NULL;
        if (why)
            leave(slim, row, why);
    }
    MW_TRY(mw_token_counter_status(&self.counter, error));
    MW_TRY(mw_slim_sum_up(slim, error));
    /* Hiding is given up first, since a server that is off frees its memory too. */
    static const mcpw_slim_action order[] = {MCPW_SLIM_HIDE, MCPW_SLIM_SWITCH_OFF};
    for (size_t i = 0; i < MW_COUNT(order); i++)
        mw_each(row, &slim->rows)
            if ((*row)->base.action == order[i])
                MW_TRY(drop_if_no_gain(slim, *row, error));
    mw_each(row, &slim->rows)
        if (prunes(*row))
            add_notes(slim, *row);
    return mw_arena_status(&slim->arena, error);
}
