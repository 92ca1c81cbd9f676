/* Defines the result of an audit, which its report reads. */
#pragma once

#include "core/findings/findings.h"

#include <mcpw/audit.h>

struct mcpw_audit {
    mw_arena arena;
    mcpw_audit_outcome outcome;
    size_t entry_count;   /* all entries, with or without a package */
    size_t skipped_count; /* entries that are inactive or have no package */
    size_t unread_count;  /* entries whose packages we could not work out */
    mw_list(mcpw_package_health) packages;
    mw_strings installs; /* for each package, the command that its direct form needs; or NULL */
    mw_findings findings;
};

MW_DEFINE_AUTO(mcpw_audit, mcpw_audit_free)
