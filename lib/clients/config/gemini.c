/* What only Gemini CLI has: folder trust that covers every server, and lists of allowed names. */
#include "clients/config/stages.h"
#include "core/os/path.h"

#define STATE_FILE(name) MW_WORDS("$GEMINI_CLI_HOME/.gemini/" name, "~/.gemini/" name)

/* The rule for the longest path that holds the working folder decides. */
static mw_approval folder_trust(mcpw_config *config)
{
    const mw_node *rules = mw_read_state(config, STATE_FILE("trustedFolders.json"));
    if (!mw_is(rules, MW_OBJECT))
        return MW_APPROVAL_UNKNOWN;
    const mw_node *best = NULL;
    mw_each_child(rule, rules) {
        const char *folder = mw_equal(mw_string(rule), "TRUST_PARENT")
                                 ? mw_path_parent(&config->arena, rule->key.ptr)
                                 : rule->key.ptr;
        if (mw_folder_holds(config, folder, config->ctx->directory) &&
            (!best || rule->key.len > best->key.len))
            best = rule;
    }
    if (!best)
        return MW_APPROVAL_FOLDER_UNTRUSTED;
    return mw_equal(mw_string(best), "DO_NOT_TRUST") ? MW_APPROVAL_REJECTED : MW_APPROVAL_GIVEN;
}

static bool is_switched_off(const mw_node *switches, const char *name)
{
    if (mw_is(switches, MW_OBJECT))
        mw_each_child(server, switches)
            if (mw_str_equal_nocase(server->key, mw_cstr(name)))
                return mw_is_false(mw_get(server, "enabled"));
    return false;
}

static void apply_lists(mcpw_config *config, mw_entry *entry, const mw_config_file *file)
{
    const char *name = entry->base.name;
    const mw_node *allowed = mw_get_path(file->doc.root, "mcp.allowed");
    const char *problem = NULL;
    if (mw_first(allowed) && !mw_array_has(allowed, name))
        problem = "missing from mcp.allowed";
    if (mw_array_has(mw_get_path(file->doc.root, "mcp.excluded"), name))
        problem = "listed in mcp.excluded";
    if (problem)
        mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, NULL, "it is %s in %s", problem,
                      mw_short_path(config, file->source.path));
}

void mw_gemini_review(mcpw_config *config, const mw_dialect *dialect)
{
    const mw_node *switches = mw_read_state(config, STATE_FILE("mcp-server-enablement.json"));
    mw_approval trust = folder_trust(config);
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect)
            continue;
        entry->approval = trust;
        entry->approval_hint = "trust this folder with /permissions in Gemini CLI";
        if (trust == MW_APPROVAL_REJECTED)
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, entry->approval_hint,
                          "Gemini CLI starts no server in a folder marked DO_NOT_TRUST");
        if (is_switched_off(switches, entry->base.name))
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, "run `gemini mcp enable NAME`",
                          "it is switched off in mcp-server-enablement.json");
        mw_each(file, &config->files)
            if (mw_files_apply_together(*file, entry->file))
                apply_lists(config, entry, *file);
    }
}
