/* Checks `x-mcp-header`, which makes an HTTP client copy an argument into a header. */
#include "commands/lint/internal.h"
#include "protocol/client/param_headers.h"

#define FAULT(level)                                                                   \
    {                                                                                  \
        .rule = "header-annotation", .severity = (level),                              \
        .rejection = "over HTTP, clients must drop the tool",                          \
        .hint = "give a string, integer or boolean property a header name of its own", \
    }

static const mw_fault over_http = FAULT(MCPW_SEVERITY_ERROR);
static const mw_fault over_stdio = FAULT(MCPW_SEVERITY_WARNING);

void mw_lint_headers(mw_inspection *self)
{
    mw_map seen = {0};
    mw_each(sub, &self->tool.input.all) {
        const mw_node *header = mw_get((*sub)->node, "x-mcp-header");
        const char *flaw =
            header ? mw_param_header_flaw(&self->scratch, &seen, *sub, mw_string_bytes(header))
                   : NULL;
        if (flaw)
            mw_flag(self, self->entry->launch.argv ? &over_stdio : &over_http, (*sub)->node,
                    "`x-mcp-header` %s", flaw);
    }
}
