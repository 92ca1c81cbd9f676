/* What only Copilot CLI has: its lists of trusted folders and of servers that are switched off. */
#include "clients/config/stages.h"

static bool is_trusted(mcpw_config *config)
{
    const mw_node *state =
        mw_read_state(config, MW_WORDS("$COPILOT_HOME/config.json", "~/.copilot/config.json"));
    mw_each_child(folder, mw_get(state, "trustedFolders"))
        if (mw_folder_holds(config, mw_string(folder), config->ctx->directory))
            return true;
    return false;
}

void mw_copilot_review(mcpw_config *config, const mw_dialect *dialect)
{
    const mw_node *settings =
        mw_read_state(config, MW_WORDS("$COPILOT_HOME/settings.json", "~/.copilot/settings.json"));
    bool trusted = is_trusted(config);
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect || !config->discovered)
            continue;
        if (entry->file->project) {
            entry->approval = trusted ? MW_APPROVAL_GIVEN : MW_APPROVAL_FOLDER_UNTRUSTED;
            entry->approval_hint = "trust this folder in Copilot CLI";
        }
        if (mw_array_has(mw_get(settings, "disabledMcpServers"), entry->base.name))
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED,
                          "switch it on with /mcp in Copilot CLI",
                          "it is listed in disabledMcpServers");
    }
}
