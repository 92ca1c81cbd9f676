/* The inside of an audit. */
#pragma once

#include "commands/audit/fetch.h"
#include "core/findings/filter.h"

struct mcpw_audit {
    mw_arena arena;
    mcpw_audit_outcome outcome;
    size_t entry_count;   /* with or without a package */
    size_t skipped_count; /* of those that are inactive, or have no package */
    size_t unread_count;  /* of those that may have one, which we could not work out */
    mw_list(mcpw_package_health) packages;
    mw_strings installs; /* for each package, the command that its direct form needs; or NULL */
    mw_findings findings;
};

MW_DEFINE_AUTO(mcpw_audit, mcpw_audit_free)

/* One entry's package, and what has been learnt about it. */
typedef struct mw_audit_subject {
    const mw_entry *entry;
    mw_package package;
    mw_source *source;  /* a copy of its file, since locating writes to it; or NULL */
    bool is_alone;      /* the entry installs nothing else */
    const char *unread; /* why the entry's packages are not known; there is then no `package` */
    mw_registry_list lookup;
    size_t asked;          /* how many of the lookup's registries */
    const mw_query *query; /* the most telling so far; NULL if none was asked */
    const mw_query *pending;
    mw_unknown if_absent;
} mw_audit_subject;

/* unread.c: why the entry may run packages that `bundle` lacks, or NULL. All of its
 * arguments must have a text. */
const char *mw_unread_reason(mw_arena *arena, const mw_entry *entry, const mw_bundle *bundle);

/* Report the config files that could not be read. Call this before mw_judge(). */
void mw_judge_configs(mcpw_audit *audit, const mcpw_config *config,
                      const mw_finding_filter *filter);
/* Add the record and the findings of a case, and raise the outcome. */
void mw_judge(mcpw_audit *audit, mw_arena *scratch, const mw_finding_filter *filter,
              const mw_audit_subject *subject);
