/* Reports config entries. A user sees this report before agreeing to an entry. */
#include "commands/report/finding.h"
#include "core/doc/record.h"

typedef struct entry_list {
    const mcpw_entry *const *items;
    size_t count;
} entry_list;

static const char *const scope_names[] = {
    [MCPW_SCOPE_USER] = "user",     [MCPW_SCOPE_PROJECT] = "project", [MCPW_SCOPE_LOCAL] = "local",
    [MCPW_SCOPE_SYSTEM] = "system", [MCPW_SCOPE_DIRECT] = "direct",   NULL,
};

static const char *const state_names[] = {
    [MCPW_ENTRY_READY] = "ready",       [MCPW_ENTRY_DISABLED] = "disabled",
    [MCPW_ENTRY_SHADOWED] = "shadowed", [MCPW_ENTRY_UNTRUSTED] = "untrusted",
    [MCPW_ENTRY_INVALID] = "invalid",   NULL,
};

static void write_text(mw_page *page, const void *subject)
{
    const entry_list *entries = subject;
    mw_each(item, entries) {
        const mcpw_entry *entry = *item;
        mw_page_put(page, MW_BOLD, "%s", entry->name);
        if (entry->location)
            mw_page_put(page, MW_DIM, " (%s, %s:%u)", entry->client,
                        mw_page_path(page, entry->location->file), entry->location->line);
        mw_page_raw(page, "\n");
        mw_str rest = mw_cstr(entry->summary);
        for (mw_str line; mw_split(&rest, '\n', &line);)
            mw_page_line(page, MW_PLAIN, "  %.*s", MW_STR_ARG(line));
    }
}

static json_t *entry_value(const mcpw_entry *entry)
{
    static const mw_field entry_fields[] = {
        {MW_FIELD("scope", CHOICE, mcpw_entry, scope), .choices = scope_names},
        {MW_FIELD("state", CHOICE, mcpw_entry, state), .choices = state_names},
        {MW_FIELD("reason", TEXT, mcpw_entry, reason)},
        {MW_FIELD("hint", TEXT, mcpw_entry, hint)},
        {MW_FIELD("remote", BOOL, mcpw_entry, remote)},
        {MW_FIELD("summary", TEXT, mcpw_entry, summary)},
        {MW_FIELD("envKeys", TEXTS, mcpw_entry, env_keys)},
        {MW_FIELD("headerKeys", TEXTS, mcpw_entry, header_keys)},
        {0},
    };
    json_t *value = mw_entry_name_value(entry);
    mw_record_add(&value, entry_fields, entry);
    mw_location_add(&value, entry->location);
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    const entry_list *entries = subject;
    json_t *array = json_array();
    mw_each(entry, entries)
        mw_value_append(&array, entry_value(*entry));
    mw_value_write(&page->out, array);
}

mcpw_status mcpw_entries_render(char **out, const mcpw_entry *const *entries, size_t count,
                                const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, &(entry_list){entries, count}, &renderers, options, error);
}
