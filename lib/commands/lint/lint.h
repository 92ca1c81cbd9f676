/* Defines the result of a lint, which its report reads. */
#pragma once

#include "core/findings/findings.h"

#include <mcpw/lint.h>

struct mcpw_lint {
    mw_arena arena;
    const char *tokenizer; /* its name */
    mw_findings findings;
    mw_list(mcpw_linted_server) servers;
};
