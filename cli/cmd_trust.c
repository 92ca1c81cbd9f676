/* mcpw trust */
#include "session.h"

#include <stdlib.h>
#include <string.h>

static const option opt_revoke = {.name = "revoke",
                                  .help = "Forget what was agreed for this project"};

static int revoke_consent(session *self)
{
    size_t count = 0;
    if (mcpw_trust_revoke(self->ctx, &count, &self->error) != MCPW_OK)
        return EXIT_FAILED;
    if (render_options(self, stdout).format == MCPW_FORMAT_JSON)
        printf("{\"revoked\": %zu}\n", count);
    else
        printf("Forgot the consent to %zu %s.\n", count, count == 1 ? "entry" : "entries");
    return EXIT_OK;
}

/* The entries that are agreed to in this run. */
typedef struct agreed {
    session *session;
    const mcpw_entry **entries;
    size_t count;
} agreed;

static void release_agreed(agreed *list)
{
    free(list->entries);
}

static bool agree(void *data, const mcpw_entry *entry)
{
    agreed *list = data;
    const mcpw_entry **entries =
        realloc(list->entries, (list->count + 1) * sizeof(const mcpw_entry *));
    if (!entries)
        return false;
    entries[list->count++] = entry;
    list->entries = entries;
    /* Only now does the summary show all that could be code. */
    session *self = list->session;
    mcpw_render_options style = render_options(self, stdout);
    return style.format != MCPW_FORMAT_TEXT ||
           print_report(self, mcpw_entries_render(&self->report, &entry, 1, &style,
                                                  &self->error)) == EXIT_OK;
}

static int run(session *self)
{
    if (arg_given(&self->args, &opt_revoke))
        return revoke_consent(self);
    AUTO(agreed) list = {.session = self};
    TRY(load_config(self, &(mcpw_config_options){.consent = agree, .consent_data = &list}));
    for (size_t i = 0; i < mcpw_config_finding_count(self->config); i++) {
        const mcpw_finding *finding = mcpw_config_finding_at(self->config, i);
        if (strcmp(finding->rule, "trust-store") == 0)
            return fail_with(self, finding->message, finding->hint);
    }
    mcpw_render_options style = render_options(self, stdout);
    if (style.format != MCPW_FORMAT_TEXT)
        return print_report(self, mcpw_entries_render(&self->report, list.entries, list.count,
                                                      &style, &self->error));
    puts(list.count > 0 ? "These entries may now run, until they change or you pass --revoke."
                        : "No entry of this project is waiting for consent.");
    return self->error ? EXIT_FAILED : EXIT_OK;
}

const command cmd_trust = {
    .name = "trust",
    .summary = "Agree to run this project's servers",
    .description =
        "Agree to run the servers in this project's config files, and show what they run. It does "
        "not ask first. Your consent to a server lasts until its entry changes.",
    .exit_codes = "0 on success, and 1 if your consent could not be stored.",
    .options =
        (option_list){&opt_revoke, &opt_client, &opt_server, &opt_json, &opt_plain_format, NULL},
    .run = run,
};
