/* Checks what a server has sent apart from its tools. */
#include "commands/lint/internal.h"
#include "core/doc/json.h"
#include "protocol/client/forms.h"
#include "protocol/client/revision.h"

/* The connection warns of these. How grave they are depends on the entry's client. */
static const mw_fault graded_faults[] = {
    {
        .rule = "null-cursor",
        MW_BY_TYPESCRIPT_SDK,
        .hint = "leave `nextCursor` out of the last page",
    },
    {
        .rule = "invalid-reply",
        .rejection = "clients on the TypeScript SDK do not take such a reply",
        .only = MW_LIKE_TYPESCRIPT_SDK,
        .hint = "send only \"jsonrpc\": \"2.0\", `id`, and `result` or `error`; leave out what is "
                "null, and write an empty list as []",
    },
};
static const mw_fault bad_handshake = {
    .rule = "invalid-handshake",
    .rejection = "clients on the TypeScript SDK do not connect",
    .only = MW_LIKE_TYPESCRIPT_SDK,
    .hint = "give it the type that MCP names; leave an optional member out, and never send null",
};
static const mw_fault undeclared_tools = {
    .rule = "undeclared-tools",
    .rejection = "clients that go by the handshake never ask for them",
    .hint = "put \"tools\": {} into `capabilities`",
};

static const mw_fault *fault_of(mw_inspection *self, const mcpw_finding *seen)
{
    for (size_t i = 0; i < MW_COUNT(graded_faults); i++)
        if (mw_equal(seen->rule, graded_faults[i].rule))
            return &graded_faults[i];
    mw_fault *fault = mw_new(&self->arena, mw_fault);
    if (fault)
        *fault = (mw_fault){.rule = seen->rule,
                            .rejection = seen->severity == MCPW_SEVERITY_ERROR ? "" : NULL,
                            .is_minor = seen->severity == MCPW_SEVERITY_NOTE,
                            .hint = seen->hint};
    return fault;
}

static void flag_misfit(void *data, const char *path, const char *problem,
                        MW_UNUSED bool is_required)
{
    mw_flag(data, &bad_handshake, NULL, "in the handshake, `%s` %s", mw_quote(data, mw_cstr(path)),
            problem);
}

static void check_handshake(mw_inspection *self, const mcpw_client *client, const char *revision)
{
    bool is_modern = mw_revision_find(MCPW_PROTOCOL_MODERN, revision) != NULL;
    const mw_node *result = mw_json_tree(&self->scratch, mw_client_handshake_result(client), 0);
    /* The handshake of a saved list is our own. */
    if (!self->entry->launch.tools_file)
        mw_form_check(&self->scratch, is_modern ? &mw_discover_form : &mw_initialize_form, result,
                      flag_misfit, self);
}

void mw_lint_connection(mw_inspection *self, const mw_survey_result *listing)
{
    for (size_t i = 0; mcpw_client_finding_at(listing->client, i); i++) {
        const mcpw_finding *seen = mcpw_client_finding_at(listing->client, i);
        const mw_fault *fault = fault_of(self, seen);
        if (fault)
            mw_flag(self, fault, NULL, "%s", seen->message);
    }
    const mcpw_server_info *info = mcpw_client_info(listing->client);
    if (!info)
        return;
    check_handshake(self, listing->client, info->revision);
    if (listing->has_undeclared_tools)
        mw_flag(self, &undeclared_tools, NULL,
                "the server has tools, but does not declare the capability `tools`");
    if (info->instructions)
        mw_lint_instructions(self, (mw_str){info->instructions, info->instructions_len});
    self->reported_name = info->name;
}
