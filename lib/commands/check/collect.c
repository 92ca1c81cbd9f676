/* Lists the rules, runs them over a config, and puts their findings in order. */
#include "commands/check/internal.h"

enum {
    MOST_STEPS = 32 /* of one kind */
};

static const struct {
    mcpw_rule base;
    unsigned traits;
} rules[] = {
#define RULE(name, id, traits, step, summary) {{name, summary}, traits},
#include "core/findings/check_rows.h"
};

const mcpw_rule *mcpw_check_rule_at(size_t index)
{
    return index < MW_COUNT(rules) ? &rules[index].base : NULL;
}

bool mw_rule_has(const char *id, mw_rule_trait trait)
{
    for (size_t i = 0; i < MW_COUNT(rules); i++)
        if ((rules[i].traits & trait) && mw_equal(rules[i].base.id, id))
            return true;
    return false;
}

typedef void step_function(mw_checker *self);

static const struct {
    step_function *file[MOST_STEPS], *any_entry[MOST_STEPS], *entry[MOST_STEPS];
    void (*value[MOST_STEPS])(mw_checker *self, mw_entry_value *value);
} steps = {
#define RULE(name, id, traits, step, summary) step
#define ON_FILE(n, function) .file[n] = (function),
#define ON_ANY_ENTRY(n, function) .any_entry[n] = (function),
#define ON_VALUE(n, function) .value[n] = (function),
#define ON_ENTRY(n, function) .entry[n] = (function),
#define WITH(rule)
#define LOADER
#include "core/findings/check_rows.h"
};

static void run_steps(mw_checker *self, step_function *const functions[MOST_STEPS])
{
    for (size_t i = 0; i < MOST_STEPS; i++)
        if (functions[i])
            functions[i](self);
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
    run_steps(self, steps.any_entry);
    if (entry->base.state == MCPW_ENTRY_DISABLED || entry->base.state == MCPW_ENTRY_SHADOWED ||
        entry->node->kind != MW_OBJECT)
        return;
    mw_each(value, &self->values)
        for (size_t i = 0; i < MOST_STEPS && !(*value)->explained; i++)
            if (steps.value[i])
                steps.value[i](self, *value);
    run_steps(self, steps.entry);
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
    /* A plugin that brings only skills or hooks is sound. */
    bool expects_some = self->config->discovered || self->config->files.count == 0;
    mw_each(file, &self->config->files)
        expects_some |= !(*file)->plugin;
    self->file = NULL;
    if (self->config->entries.count == 0)
        mw_check_report(
            self, expects_some,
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
    mw_checker self = {.arena = arena,
                       .config = config,
                       .ctx = config->ctx,
                       .portable = portable || config->ctx->is_elsewhere};
    adopt_findings(&self);
    mw_each(file, &config->files) {
        self.file = *file;
        self.dialect = (*file)->dialect;
        if ((*file)->doc.root)
            run_steps(&self, steps.file);
    }
    require_entries(&self);
    mw_each(entry, &config->entries)
        if (!arena->failed)
            judge_entry(&self, *entry);
    mw_hold_back_repairs(&self);
    mw_remarks remarks = in_order(&self);
    mark_repetitions(arena, &remarks);
    return remarks;
}
