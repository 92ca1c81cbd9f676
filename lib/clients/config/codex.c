/* What only Codex has: a project's file counts once the user's file trusts the folder. */
#include "clients/config/stages.h"

/* The level of the file's own folder, or else of the repository. */
static const char *trust_level(mcpw_config *config, const mw_dialect *dialect, const char *folder)
{
    const char *level = NULL;
    mw_each(file, &config->files) {
        const mw_node *projects = mw_get((*file)->doc.root, "projects");
        if ((*file)->dialect != dialect || (*file)->project || !mw_is(projects, MW_OBJECT))
            continue;
        mw_each_child(project, projects) {
            const char *recorded = mw_string(mw_get(project, "trust_level"));
            if (recorded && mw_folder_is(config, project->key.ptr, folder))
                return recorded;
            if (recorded && mw_folder_is(config, project->key.ptr, config->root))
                level = recorded;
        }
    }
    return level;
}

void mw_codex_review(mcpw_config *config, const mw_dialect *dialect)
{
    const mw_config_file *judged = NULL;
    const char *level = NULL;
    mw_each(item, &config->entries) {
        mw_entry *entry = *item;
        if (entry->dialect != dialect || !entry->file->project || !config->discovered)
            continue;
        if (entry->file != judged)
            level = trust_level(config, dialect, entry->file->project);
        judged = entry->file;
        entry->approval =
            mw_equal(level, "trusted") ? MW_APPROVAL_GIVEN : MW_APPROVAL_FOLDER_UNTRUSTED;
        entry->approval_hint = "trust this folder in Codex";
        if (mw_equal(level, "untrusted")) {
            entry->approval = MW_APPROVAL_REJECTED;
            mw_entry_stop(config, entry, MCPW_ENTRY_DISABLED, entry->approval_hint,
                          "Codex ignores this project's file: its trust_level is \"untrusted\"");
        }
    }
}
