/* Listing and searching the tools of a config's servers. */
#include "gateway/tools/catalog.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "gateway/connect/survey.h"
#include "gateway/tools/target.h"
#include "text/search/search.h"

enum {
    DEFAULT_HITS = 10,
};

MW_DEFINE_AUTO(mcpw_catalog, mcpw_catalog_free)

typedef struct loading {
    mcpw_catalog *catalog;
    const mcpw_config *config;
    const mw_node **lists;   /* by the index of the entry, so that the order is the config's */
    mw_unwrapped *unwrapped; /* likewise */
    mw_definer **definers;   /* likewise; NULL unless the list has outlines */
    mw_secrets secrets;      /* of all the servers */
    size_t listed;
    /* The visible tools, and the index of the entry of each. */
    mw_list(mw_searchable) tools;
    mw_list(size_t) owners;
} loading;

static void loading_cleanup(loading *self)
{
    for (size_t i = 0; self->unwrapped && i < self->config->entries.count; i++)
        mw_unwrapped_cleanup(&self->unwrapped[i]);
    for (size_t i = 0; self->definers && i < self->config->entries.count; i++)
        mw_definer_release(self->definers[i]);
}

static bool repeats_earlier_entry(const mcpw_config *config, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (mw_entries_are_alike(config->ctx, config->entries.items[i],
                                 config->entries.items[index]))
            return true;
    return false;
}

/* An entry whose policy cannot be read is left out, and becomes a problem. */
static mw_survey_targets unwrap_entries(loading *self, mcpw_context *ctx, const mw_entry *only)
{
    mw_arena *arena = &self->catalog->arena;
    size_t count = self->config->entries.count;
    mw_survey_targets targets = mw_config_targets(arena, self->config);
    self->unwrapped = mw_new_array(arena, mw_unwrapped, count);
    for (size_t i = 0; !arena->failed && i < count; i++) {
        const mw_entry *entry = self->config->entries.items[i];
        mw_auto(mcpw_error) *error = NULL;
        targets.items[i].endpoint = NULL;
        if (entry->base.state != MCPW_ENTRY_READY ||
            (only ? entry != only : repeats_earlier_entry(self->config, i)))
            continue;
        if (mw_unwrapped_open(&self->unwrapped[i], ctx, entry, &error) == MCPW_OK)
            targets.items[i].endpoint = self->unwrapped[i].endpoint;
        else
            mw_push(arena, &self->catalog->problems,
                    mw_server_problem(arena, self->config, &entry->base, error, NULL));
        arena->failed |= error && error->status == MCPW_ERR_MEMORY;
    }
    return targets;
}

static void on_listing(void *data, const mw_survey_result *listing)
{
    loading *self = data;
    mw_arena *arena = &self->catalog->arena;
    const mcpw_entry *first = mcpw_config_entry_at(self->config, listing->entries[0]);
    if (listing->error) {
        arena->failed |= listing->error->status == MCPW_ERR_MEMORY;
        mw_push(arena, &self->catalog->problems,
                mw_server_problem(arena, self->config, first, listing->error, listing->client));
        return;
    }
    self->listed++;
    mw_each(secret, &mw_client_journal(listing->client)->secrets.values)
        mw_secrets_add(arena, &self->secrets, *secret);
    const mcpw_server_info *info = mcpw_client_info(listing->client);
    if (self->catalog->is_one_server && info->instructions_len > 0) {
        mw_str said = mw_utf8_clean(arena, (mw_str){info->instructions, info->instructions_len});
        self->catalog->instructions =
            mw_str_dup(arena, mw_redact_known(arena, &self->secrets, said)).ptr;
    }
    mw_str text = mw_str_dup(arena, listing->tools);
    mw_strings names = {0};
    for (size_t i = 0; i < listing->entry_count; i++) {
        const char *name = mcpw_config_entry_at(self->config, listing->entries[i])->name;
        if (!mw_strv_has(mw_strv(&names), name))
            self->lists[listing->entries[i]] = mw_json_tree(arena, text, 0);
        self->definers[listing->entries[i]] = mw_definer_hold(listing->definer);
        mw_push(arena, &names, name);
    }
}

static mcpw_status gather(loading *self, const mw_target *target, mcpw_error **error)
{
    mw_arena *arena = &self->catalog->arena;
    for (size_t i = 0; i < self->config->entries.count; i++) {
        const mw_entry *entry = self->config->entries.items[i];
        const mw_node *named = NULL;
        if (target->tool && self->lists[i])
            MW_TRY(mw_target_pick(&named, target, self->config, &self->unwrapped[i], self->lists[i],
                                  error));
        if (!target->entry &&
            (entry->base.state == MCPW_ENTRY_UNTRUSTED || entry->base.state == MCPW_ENTRY_INVALID))
            mw_push(arena, &self->catalog->problems, mw_entry_problem(arena, &entry->base));
        mw_each_child(tool, self->lists[i]) {
            const char *name = mw_string(mw_get(tool, "name"));
            bool is_wanted = named
                                 ? tool == named
                                 : mw_unwrapped_lists(&self->unwrapped[i], self->config->ctx, tool);
            if (!is_wanted || mw_hiding_entry(self->config, entry, name))
                continue;
            mw_push(arena, &self->tools, (mw_searchable){entry->base.name, tool});
            mw_push(arena, &self->owners, i);
        }
    }
    return mw_arena_status(arena, error);
}

static const char *clean(mw_arena *arena, const char *text)
{
    return mw_utf8_clean(arena, mw_cstr(text)).ptr;
}

/* Servers put their settings into descriptions and defaults. Names stay, so that calls work. */
static bool mask_texts(loading *self, mw_node *node)
{
    bool changed = false;
    if (node->kind == MW_STRING && !mw_str_is(node->key, "name")) {
        mw_str masked = mw_redact_known(&self->catalog->arena, &self->secrets, node->text);
        changed = !mw_str_equal(masked, node->text);
        node->text = masked;
    }
    for (mw_node *child = node->first; child; child = child->next)
        if (!mw_str_is(child->key, "required") || child->kind != MW_ARRAY)
            changed |= mask_texts(self, child);
    return changed;
}

static const char *definition_of(loading *self, const mw_node *tool)
{
    mw_auto(mw_buf) text = {0};
    if (self->secrets.values.count > 0 && mask_texts(self, (mw_node *)tool))
        mw_stringify(&text, tool);
    else
        mw_buf_add(&text, tool->raw);
    return mw_buf_keep(&self->catalog->arena, &text).ptr;
}

/* A tool that has no definition becomes a problem. */
static void keep(loading *self, size_t index)
{
    mw_arena *arena = &self->catalog->arena;
    size_t owner = self->owners.items[index];
    const mcpw_entry *entry = mcpw_config_entry_at(self->config, owner);
    mw_tool tool = {.node = self->tools.items[index].tool};
    mw_auto(mcpw_error) *error = NULL;
    if (mw_tool_complete(&tool.node, arena, self->definers[owner], &error) != MCPW_OK) {
        mw_push(arena, &self->catalog->problems,
                mw_server_problem(arena, self->config, entry, error, NULL));
        return;
    }
    const char *definition = definition_of(self, tool.node);
    tool.parameters = mw_parameters_of(arena, tool.node);
    tool.base = (mcpw_tool){
        .name = clean(arena,
                      mw_format(arena, "%s.%s", entry->name, mw_string(mw_get(tool.node, "name")))),
        .server = mw_strdup(arena, entry->name),
        .client = mw_strdup(arena, entry->client),
        .signature = clean(arena, mw_signature(arena, &tool.parameters)),
        .summary = clean(arena, mw_summary(arena, tool.node)),
        .definition = definition,
    };
    mw_push(arena, &self->catalog->tools, tool);
}

static void choose(loading *self, const mcpw_catalog_options *options)
{
    if (self->tools.count == 0 || self->owners.count == 0)
        return;
    mw_hits hits = {0};
    if (options->query)
        hits =
            mw_search(&self->catalog->arena, self->tools.items, self->tools.count, options->query);
    size_t count = options->query ? hits.count : self->tools.count;
    size_t limit = options->limit ? options->limit : options->query ? DEFAULT_HITS : count;
    for (size_t i = 0; i < count && self->catalog->tools.count < limit; i++)
        keep(self, hits.items ? hits.items[i].index : i);
}

mcpw_status mcpw_catalog_load(mcpw_catalog **out, mcpw_context *ctx, const mcpw_config *config,
                              const mcpw_catalog_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_catalog_options chosen;
    mw_target target = {0};
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    if (chosen.query)
        MW_TRY(mw_search_load(error));
    if (chosen.name)
        MW_TRY(mw_target_find(&target, config, chosen.name, error));
    mw_auto(mcpw_catalog) *catalog = calloc(1, sizeof *catalog);
    if (!catalog)
        return mw_fail_memory(error);
    catalog->is_one_tool = target.tool != NULL;
    catalog->is_one_server = target.entry && !target.tool && !chosen.query;
    mw_auto(loading) self = {.catalog = catalog, .config = config};
    self.lists = mw_new_array(&catalog->arena, const mw_node *, config->entries.count);
    self.definers = mw_new_array(&catalog->arena, mw_definer *, config->entries.count);
    mw_survey_targets targets = unwrap_entries(&self, ctx, target.entry);
    mw_survey_options survey = {
        .wants_whole_tools = true, .takes_outlines = true, .on_listing = on_listing, .data = &self};
    MW_TRY(mw_arena_status(&catalog->arena, error));
    MW_TRY(mw_options_copy(&survey.scan, sizeof survey.scan, chosen.scan, error));
    MW_TRY(mw_survey_run(ctx, targets, &survey, error));
    MW_TRY(gather(&self, &target, error));
    if (self.listed == 0 && catalog->problems.count > 0)
        return mw_fail_with(error, &catalog->problems.items[0]);
    choose(&self, &chosen);
    MW_TRY(mw_arena_status(&catalog->arena, error));
    if (catalog->is_one_tool && catalog->tools.count == 0 && catalog->problems.count > 0)
        return mw_fail_with(error, &catalog->problems.items[0]);
    *out = mw_take(&catalog);
    return MCPW_OK;
}

void mcpw_catalog_free(mcpw_catalog *catalog)
{
    if (catalog)
        mw_arena_cleanup(&catalog->arena);
    free(catalog);
}

const char *mcpw_catalog_instructions(const mcpw_catalog *catalog)
{
    return catalog->instructions;
}

size_t mcpw_catalog_count(const mcpw_catalog *catalog)
{
    return catalog->tools.count;
}

const mcpw_tool *mcpw_catalog_at(const mcpw_catalog *catalog, size_t index)
{
    return index < catalog->tools.count ? &catalog->tools.items[index].base : NULL;
}

const mcpw_error *mcpw_catalog_problem_at(const mcpw_catalog *catalog, size_t index)
{
    return index < catalog->problems.count ? &catalog->problems.items[index] : NULL;
}
