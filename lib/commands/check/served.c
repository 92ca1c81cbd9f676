/* Checks an entry that runs `mcpw serve`, and the files that it serves from. */
#include "clients/permissions/permissions.h"
#include "commands/check/internal.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "gateway/connect/connect.h"
#include "gateway/openapi/openapi.h"
#include "gateway/policy/policy.h"
#include "gateway/rest/manifest.h"

/* Returns NULL for a word of a shell's script, whose meaning we cannot be sure of. */
static mw_entry_value *value_of(const mw_checker *self, mw_setting word, size_t *from)
{
    for (; word.written.ptr && *from < self->argv.count; ++*from) {
        mw_entry_value *value = self->argv.items[*from];
        mw_str written = value->setting.written;
        if (value->setting.node == word.node &&
            written.ptr + written.len == word.written.ptr + word.written.len)
            return value->for_shell ? NULL : value;
    }
    return NULL;
}

static mw_entry_value *give_use(const mw_checker *self, mw_setting word, mw_use use, size_t *from)
{
    mw_entry_value *value = value_of(self, word, from);
    if (value) {
        value->setting = word;
        value->use = use;
    }
    return value;
}

void mw_check_read_served(mw_checker *self)
{
    const mw_wrapping *proxy = &self->bundle.main.invocation.proxy;
    if (!proxy->wrapped || !mw_check_sees_files(self))
        return;
    self->served = (mw_served){
        .program = give_use(self, proxy->program, MW_USE_PROGRAM, &(size_t){0}),
        .policy = give_use(self, proxy->policy, MW_USE_INPUT, &(size_t){0}),
        .api_file = give_use(self, proxy->api_file, MW_USE_INPUT, &(size_t){0}),
    };
    give_use(self, proxy->url, MW_USE_URL, &(size_t){0});
    give_use(self, proxy->base_url, MW_USE_URL, &(size_t){0});
    give_use(self, proxy->tools, MW_USE_INPUT, &(size_t){0});
    mw_setting config;
    for (size_t at = 0, from = 0; mw_wrapping_next_config(proxy, &at, &config);)
        give_use(self, config, MW_USE_INPUT, &from);
    if (proxy->original)
        self->served.command =
            give_use(self, proxy->options.items[proxy->original], MW_USE_PROGRAM, &(size_t){0});
}

/* Returns the path only for a regular file, since reading a pipe could block. */
static const char *regular_file(const mw_checker *self, const mw_entry_value *value)
{
    const char *path = value && !value->explained ? mw_check_resolve(self, value) : NULL;
    return path && mw_file_kind_of(path) == MW_FILE_REGULAR ? path : NULL;
}

/* What `auto` lists depends on the server, so only read_ref is sure to be needed there. */
static void check_own_tools(mw_checker *self, const mcpw_policy *policy)
{
    const mw_wrapping *proxy = &self->bundle.main.invocation.proxy;
    if (proxy->mode.written.ptr || proxy->result_budget.written.ptr)
        return;
    const struct {
        const char *name;
        bool is_needed;
    } tools[] = {
        {MW_TOOL_SEARCH, policy->mode == MCPW_MODE_SEARCH},
        {MW_TOOL_CALL, policy->mode == MCPW_MODE_SEARCH},
        {MW_TOOL_SHELL, policy->mode == MCPW_MODE_CODE},
        {MW_TOOL_READ_REF, policy->mode != MCPW_MODE_CODE && policy->result_budget >= 0},
    };
    for (size_t i = 0; i < MW_COUNT(tools); i++)
        if (tools[i].is_needed &&
            !mw_client_shows(self->arena, self->ctx, self->entry, tools[i].name)) {
            mw_check_report(self, false,
                            mw_value_issue(MW_RULE_HIDDEN_PROXY_TOOL, self->served.policy,
                                           "allow it too, or run `mcpw slim --apply` again"),
                            "the client's list of allowed tools hides %s, which this policy needs",
                            tools[i].name);
            return;
        }
}

/* Only an earlier `slim` wrote denials, by copying the client's rules into the policy. */
static void check_denials(mw_checker *self, const mcpw_policy *policy, const char *path)
{
    const char *tools = mw_denied_by_policy_alone(self->arena, policy, &self->entry->base);
    mw_str text;
    if (tools &&
        mw_file_read(&text, self->arena, path, self->ctx->max_file_bytes, NULL) == MCPW_OK &&
        mw_policy_is_untouched(text))
        mw_check_report(self, false,
                        mw_value_issue(MW_RULE_STALE_DENIAL, self->served.policy,
                                       "run `mcpw slim --apply` again"),
                        "this policy still denies %s, which the client allows again", tools);
}

static void check_policy(mw_checker *self)
{
    const char *path = regular_file(self, self->served.policy);
    mw_auto(mcpw_policy) *policy = NULL;
    mw_auto(mcpw_error) *error = NULL;
    if (!path)
        return;
    if (mcpw_policy_load(&policy, self->ctx, path, &error) == MCPW_OK) {
        check_own_tools(self, policy);
        check_denials(self, policy, path);
        return;
    }
    self->arena->failed |= error->status == MCPW_ERR_MEMORY;
    mw_check_report(self, true,
                    mw_value_issue(MW_RULE_BAD_POLICY, self->served.policy, error->hint),
                    "mcpw serve refuses this policy: %s", error->message);
}

/* The finding is about the entry if the entry names the file, and otherwise about the file. */
static void report_file(mw_checker *self, const char *rule, const mcpw_error *error)
{
    self->arena->failed |= error->status == MCPW_ERR_MEMORY;
    mw_issue issue = {.rule = rule,
                      .severity = MCPW_SEVERITY_ERROR,
                      .client = self->entry->base.client,
                      .server = self->entry->file ? self->entry->base.name : NULL,
                      .hint = error->hint};
    mw_check_adopt(self, mw_report(self->arena, NULL, &issue, "%s", error->message));
}

static void check_manifest(mw_checker *self, const char *path)
{
    mw_findings findings = {0};
    mw_auto(mcpw_error) *error = NULL;
    if (mw_manifest_findings(&findings, self->arena, self->ctx, path, &error) != MCPW_OK)
        report_file(self, MW_RULE_UNREADABLE, error);
    mw_each(found, &findings) {
        mcpw_finding *copy = mw_finding_dup(self->arena, *found);
        if (!copy)
            return;
        bool parses = mw_equal(copy->rule, MW_RULE_MANIFEST);
        copy->client = self->entry->base.client;
        copy->server = self->entry->file || parses ? self->entry->base.name : NULL;
        copy->fixable = false;
        mw_check_adopt(self, copy);
    }
}

static void check_operations(mw_checker *self, mw_openapi *document)
{
    mw_each(outline, mw_openapi_outlines(document)) {
        mw_auto(mw_arena) scratch = MW_CHILD_OF(self->arena);
        mw_auto(mcpw_error) *error = NULL;
        mw_operation operation;
        if (mw_openapi_operation(&operation, &scratch, document, outline, NULL, &error) == MCPW_OK)
            continue;
        self->arena->failed |= error->status == MCPW_ERR_MEMORY;
        mw_issue issue = {.rule = MW_RULE_OPENAPI,
                          .severity = MCPW_SEVERITY_WARNING,
                          .client = self->entry->base.client,
                          .server = self->entry->base.name};
        mw_check_adopt(self, mw_report(self->arena, NULL, &issue, "%s", error->message));
    }
}

/* An entry works although some operations do not, so they are named only for a file alone. */
static void check_document(mw_checker *self, const char *path)
{
    mw_auto(mw_openapi) *document = NULL;
    mw_auto(mcpw_error) *error = NULL;
    if (mw_openapi_load(&document, self->ctx, path, &error) != MCPW_OK)
        report_file(self,
                    error->status == MCPW_ERR_NOT_FOUND ? MW_RULE_UNREADABLE : MW_RULE_OPENAPI,
                    error);
    else if (self->entry->launch.openapi)
        check_operations(self, document);
}

static void check_api_file(mw_checker *self, const char *path, bool is_openapi)
{
    if (path)
        (is_openapi ? check_document : check_manifest)(self, path);
}

void mw_check_direct(mw_checker *self)
{
    const mcpw_endpoint *launch = &self->entry->launch;
    mw_auto(mcpw_error) *error = NULL;
    const mw_node *root = NULL;
    check_api_file(self, mw_api_file(launch), launch->openapi != NULL);
    if (launch->tools_file &&
        mw_saved_list_read(&root, self->arena, self->ctx, launch->tools_file, &error) != MCPW_OK)
        report_file(self, error->status == MCPW_ERR_SYNTAX ? MW_RULE_SYNTAX : MW_RULE_UNREADABLE,
                    error);
}

void mw_check_served(mw_checker *self)
{
    const mw_wrapping *proxy = &self->bundle.main.invocation.proxy;
    check_policy(self);
    check_api_file(self, regular_file(self, self->served.api_file), proxy->is_openapi);
    if (self->served.program && !proxy->has_source)
        mw_check_report(self, true,
                        mw_value_issue(MW_RULE_NOTHING_TO_RUN, self->served.program,
                                       "add -- and the server's command, or --config FILE"),
                        "mcpw serve is given no server");
}
