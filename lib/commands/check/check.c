/* Turns findings into a verdict for each entry, and holds the public functions of a check. */
#include "commands/check/internal.h"
#include "core/base/error.h"
#include "core/findings/filter.h"

typedef struct tally {
    mw_findings findings;
    bool broken;
} tally;

typedef struct verdicts {
    mcpw_check *check;
    mw_arena *scratch;
    mw_map tallies; /* by the address of an entry */
    mw_map refused; /* the file_key() of each file that its client refuses */
} verdicts;

static mw_str file_key(verdicts *self, const char *client, const mcpw_location *location)
{
    return mw_cstr(
        mw_format(self->scratch, "%s %s", mw_cstr(client).ptr, location ? location->file : ""));
}

static tally *tally_of(verdicts *self, const mw_entry *entry)
{
    mw_str key = mw_address_key(self->scratch, entry);
    tally *found = mw_map_get(&self->tallies, key);
    if (!found && (found = mw_new(self->scratch, tally)))
        mw_map_put(self->scratch, &self->tallies, key, found);
    return found;
}

static void add_finding(verdicts *self, const mw_finding_filter *filter, mw_remark *remark)
{
    mcpw_check *check = self->check;
    mcpw_finding judged = *remark->finding;
    if (filter->strict && mw_rule_has(judged.rule, MW_IS_ADVICE))
        judged.severity = MCPW_SEVERITY_WARNING;
    remark->shown = remark->repeats
                        ? remark->repeats->shown
                        : mw_filter_add(filter, &check->arena, &check->findings, &judged);
    if (!remark->shown)
        return;
    const mcpw_finding *raw = remark->finding;
    const mw_entry *entry = remark->entry;
    bool was_error = raw->severity == MCPW_SEVERITY_ERROR;
    bool is_error = remark->shown->severity == MCPW_SEVERITY_ERROR; /* also by `strict` */
    bool bad_file = was_error && !raw->server;
    if (is_error && check->outcome != MCPW_CHECK_BAD_FILE)
        check->outcome = bad_file ? MCPW_CHECK_BAD_FILE : MCPW_CHECK_BAD_ENTRY;
    if (bad_file || (was_error && entry && mw_entry_drops_file(entry) &&
                     mw_rule_has(raw->rule, MW_BREAKS_SHAPE)))
        mw_map_put(self->scratch, &self->refused, file_key(self, raw->client, raw->location), raw);
    tally *own = entry ? tally_of(self, entry) : NULL;
    if (own) {
        mw_push(&check->arena, &own->findings, remark->shown);
        own->broken |= is_error;
    }
}

static bool is_inactive(const mw_entry *entry)
{
    mcpw_entry_state state = entry->base.state;
    bool only_a_switch = entry->file && !entry->roles[MW_ROLE_COMMAND].node &&
                         !entry->base.remote && !entry->malformed && !entry->dialect->extensions;
    return state == MCPW_ENTRY_DISABLED || state == MCPW_ENTRY_SHADOWED || only_a_switch;
}

static void add_verdict(verdicts *self, const mw_entry *entry)
{
    const tally *own = tally_of(self, entry);
    if (!own)
        return;
    mcpw_entry_verdict verdict = {&entry->base, MCPW_VERDICT_LAUNCHABLE,
                                  mw_findings_array(&own->findings)};
    if (!own->broken && is_inactive(entry))
        verdict.verdict = MCPW_VERDICT_INACTIVE;
    else if (own->broken ||
             mw_map_get(&self->refused, file_key(self, entry->base.client, entry->base.location)))
        verdict.verdict = MCPW_VERDICT_BROKEN;
    mw_push(&self->check->arena, &self->check->verdicts, verdict);
}

mcpw_status mcpw_check_run(mcpw_check **out, const mcpw_config *config,
                           const mcpw_check_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_check_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    const mw_finding_filter filter = {mcpw_check_rule_at, chosen.ignore, chosen.strict};
    MW_TRY(mw_filter_check(&filter, error));
    mw_auto(mcpw_check) *check = calloc(1, sizeof *check);
    if (!check)
        return mw_fail_memory(error);

    mw_auto(mw_arena) scratch = MW_CHILD_OF(&check->arena);
    verdicts self = {.check = check, .scratch = &scratch};
    mw_remarks remarks = mw_check_remarks(&scratch, config, chosen.portable);
    MW_TRY(mw_arena_status(&scratch, error));
    mw_each(remark, &remarks)
        add_finding(&self, &filter, remark);
    mw_each(entry, &config->entries)
        add_verdict(&self, *entry);
    MW_TRY(mw_arena_status(&check->arena, error));
    *out = mw_take(&check);
    return MCPW_OK;
}

void mcpw_check_free(mcpw_check *check)
{
    if (check)
        mw_arena_cleanup(&check->arena);
    free(check);
}

mcpw_check_outcome mcpw_check_result(const mcpw_check *check)
{
    return check->outcome;
}

size_t mcpw_check_finding_count(const mcpw_check *check)
{
    return check->findings.count;
}

const mcpw_finding *mcpw_check_finding_at(const mcpw_check *check, size_t index)
{
    return index < check->findings.count ? check->findings.items[index] : NULL;
}

size_t mcpw_check_verdict_count(const mcpw_check *check)
{
    return check->verdicts.count;
}

const mcpw_entry_verdict *mcpw_check_verdict_at(const mcpw_check *check, size_t index)
{
    return index < check->verdicts.count ? &check->verdicts.items[index] : NULL;
}
