/* Running the rules over a config, and putting their findings in order. */
#include "commands/check/checker.h"

typedef void (*rule)(mw_checker *self);
typedef void (*slot_rule)(mw_checker *self, mw_slot *slot);

static const rule file_rules[] = {
    mw_check_has_servers,
    mw_check_file_place,
    mw_check_stray_entries,
    mw_check_duplicates,
};

/* Causes come before their effects, since the first to explain a slot ends its turn. */
static const slot_rule slot_rules[] = {
    mw_check_member_name, mw_check_passable,     mw_check_escapes,     mw_check_characters,
    mw_check_spaces,      mw_check_quotes,       mw_check_placeholder, mw_check_references,
    mw_check_empty,       mw_check_command_line, mw_check_joined,      mw_check_tilde,
    mw_check_path,        mw_check_url,
};

static const rule entry_rules[] = {
    mw_check_server_name,  mw_check_keys,     mw_check_timeouts, mw_check_named_variables,
    mw_check_shell_syntax, mw_check_launcher, mw_check_package,  mw_check_docker,
    mw_check_folders,      mw_check_served,   mw_check_mixups,   mw_check_bridge,
};

static void judge_file(mw_checker *self, mw_config_file *file)
{
    self->file = file;
    self->dialect = file->dialect;
    for (size_t i = 0; file->doc.root && i < MW_COUNT(file_rules); i++)
        file_rules[i](self);
}

static void judge_entry(mw_checker *self, const mw_entry *entry)
{
    self->entry = entry;
    self->file = entry->file;
    self->dialect = entry->dialect;
    if (!entry->file) {
        mw_check_direct(self);
        return;
    }
    mw_check_read_entry(self);
    if (self->arena->failed)
        return;
    mw_check_state(self);
    mw_each(slot, &self->slots)
        mw_check_secret(self, *slot);
    if (entry->base.state == MCPW_ENTRY_DISABLED || entry->base.state == MCPW_ENTRY_SHADOWED ||
        entry->node->kind != MW_OBJECT)
        return;
    mw_each(slot, &self->slots)
        for (size_t i = 0; i < MW_COUNT(slot_rules) && !(*slot)->explained; i++)
            slot_rules[i](self, *slot);
    for (size_t i = 0; i < MW_COUNT(entry_rules); i++)
        entry_rules[i](self);
}

static void adopt_findings(mw_checker *self)
{
    mw_each(finding, &self->config->findings)
        if (!(*finding)->server)
            mw_push(self->arena, &self->remarks, (mw_remark){.finding = *finding});
    mw_each(entry, &self->config->entries)
        mw_each(finding, &(*entry)->findings)
            mw_push(self->arena, &self->remarks, (mw_remark){.finding = *finding, .entry = *entry});
}

static void require_entries(mw_checker *self)
{
    mw_each(remark, &self->remarks)
        if (remark->finding->severity == MCPW_SEVERITY_ERROR)
            return;
    self->file = NULL;
    if (self->config->entries.count == 0)
        mw_check_report(
            self, true,
            (mw_issue){.rule = MW_RULE_NO_SERVERS, .hint = "name a config file to check"},
            "no MCP servers were found");
}

static mcpw_location location_of(const mw_remark *remark)
{
    return remark->finding->location ? *remark->finding->location : (mcpw_location){.file = ""};
}

static int by_place(const void *a, const void *b)
{
    const mw_remark *x = a;
    const mw_remark *y = b;
    /* Manifests come after all configs, in the order of their names. */
    int by_name =
        x->file_order == y->file_order ? strcmp(location_of(x).file, location_of(y).file) : 0;
    if (by_name != 0)
        return by_name;
    const size_t keys[][2] = {{x->file_order, y->file_order},
                              {location_of(x).line, location_of(y).line},
                              {location_of(x).column, location_of(y).column},
                              {x->order, y->order}};
    for (size_t i = 0; i < MW_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static mw_remarks in_order(const mw_checker *self)
{
    mw_map files = {0};
    mw_each(file, &self->config->files)
        if (!mw_map_get(&files, mw_cstr((*file)->source.path)))
            mw_map_put(self->arena, &files, mw_cstr((*file)->source.path), (const void *)file);
    mw_remarks kept = {0};
    mw_each(remark, &self->remarks) {
        mw_config_file **file =
            (mw_config_file **)mw_map_get(&files, mw_cstr(location_of(remark).file));
        remark->file_order = file ? (size_t)(file - self->config->files.items) : SIZE_MAX;
        remark->order = kept.count;
        if (!self->portable || !mw_rule_has(remark->finding->rule, MW_NEEDS_MACHINE))
            mw_push(self->arena, &kept, *remark);
    }
    mw_sort(&kept, by_place);
    return kept;
}

static void mark_repetitions(mw_arena *arena, const mw_remarks *remarks)
{
    mw_map seen = {0};
    mw_each(remark, remarks) {
        const mcpw_finding *finding = remark->finding;
        mcpw_location at = location_of(remark);
        mw_str key = mw_cstr(mw_format(arena, "%s %d %s:%u:%u", finding->rule,
                                       (int)finding->severity, at.file, at.line, at.column));
        const mw_remark *first = mw_map_get(&seen, key);
        if (!first)
            mw_map_put(arena, &seen, key, remark);
        else if (!mw_equal(first->finding->client, finding->client))
            remark->repeats = first;
    }
}

mw_remarks mw_check_remarks(mw_arena *arena, const mcpw_config *config, bool portable)
{
    mw_checker self = {.arena = arena, .config = config, .ctx = config->ctx, .portable = portable};
    adopt_findings(&self);
    mw_each(file, &config->files)
        judge_file(&self, *file);
    require_entries(&self);
    mw_each(entry, &config->entries)
        if (!arena->failed)
            judge_entry(&self, *entry);
    mw_hold_back_repairs(&self);
    mw_remarks remarks = in_order(&self);
    mark_repetitions(arena, &remarks);
    return remarks;
}
