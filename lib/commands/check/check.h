/* Defines the result of a check, which its report reads. */
#pragma once

#include "clients/config/config.h"

#include <mcpw/check.h>

struct mcpw_check {
    mw_arena arena;
    mw_findings findings;
    mw_list(mcpw_entry_verdict) verdicts;
    mcpw_check_outcome outcome;
};

MW_DEFINE_AUTO(mcpw_check, mcpw_check_free)
