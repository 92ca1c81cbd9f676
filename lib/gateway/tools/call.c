/* Calling one tool of one server: start it, list, check the arguments, call, and stop it. */
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "gateway/connect/behind_proxy.h"
#include "gateway/connect/weight.h"
#include "gateway/tools/answer.h"
#include "gateway/tools/arguments.h"
#include "gateway/tools/target.h"
#include "protocol/client/client.h"
#include "text/result/excerpt.h"
#include "text/result/marks.h"
#include "text/result/parts.h"
#include "text/result/trim.h"

typedef struct caller {
    mw_arena arena;
    mcpw_context *ctx;
    const mcpw_config *config;
    mcpw_call_options options;
    mw_target target;
    mw_unwrapped unwrapped;
    const mw_node *tool;
    mcpw_loop *loop;
    mcpw_client *client;
    mw_definer *definer;
} caller;

static void caller_cleanup(caller *self)
{
    mcpw_client_free(self->client);
    mcpw_loop_free(self->loop);
    mw_definer_release(self->definer);
    mw_unwrapped_cleanup(&self->unwrapped);
    mw_arena_cleanup(&self->arena);
}

static mcpw_status fail_server(caller *self, const mcpw_error *cause, mcpw_error **error)
{
    mcpw_error problem = mw_server_problem(&self->arena, self->config, &self->target.entry->base,
                                           cause, self->client);
    return mw_fail_with(error, &problem);
}

static mcpw_status connect_and_list(char **tools, caller *self, mcpw_error **error)
{
    mcpw_client_options options = {.size = sizeof options,
                                   .protocol = self->options.protocol,
                                   .timeout_ms = self->options.timeout_ms};
    MW_TRY(mw_unwrapped_open(&self->unwrapped, self->ctx, self->target.entry, error));
    MW_TRY(mcpw_loop_new(&self->loop, self->ctx, error));
    MW_TRY(mcpw_client_open(&self->client, self->loop, self->unwrapped.endpoint, &options, error));
    mw_client_want_progress(self->client);
    self->definer = mw_client_take_definer(self->client);
    return mcpw_client_get_list(self->client, MCPW_LIST_TOOLS, tools, error);
}

static mcpw_status write_params(mw_buf *params, caller *self, const char *name, const char *tools,
                                mcpw_error **error)
{
    mw_arena *arena = &self->arena;
    const mw_node *list = mw_json_tree(arena, mw_cstr(tools), 0);
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(mw_target_pick(&self->tool, &self->target, self->config, &self->unwrapped, list, error));
    MW_TRY(mw_tool_complete(&self->tool, arena, self->definer, error));
    mw_parameters parameters = mw_parameters_of(arena, self->tool);
    mw_auto(mw_buf) arguments = {0};
    MW_TRY(mw_arena_status(arena, error));
    mcpw_status status = mw_arguments_write(&arguments, self->ctx, &parameters,
                                            self->options.arguments, self->options.words, error);
    if (status == MCPW_ERR_ARGUMENT)
        mw_error_hint(error, "%s%s", name, mw_signature(arena, &parameters));
    MW_TRY(status);
    MW_TRY(mw_buf_status(&arguments, error));
    mw_put_object(params, NULL) {
        mw_put_text(params, "name", mw_string_bytes(mw_get(self->tool, "name")));
        mw_put_json(params, "arguments", mw_buf_str(&arguments));
        if (self->unwrapped.endpoint->proxy)
            mw_put_object(params, "_meta")
                mw_put_integer(params, MW_BUDGET_KEY, self->options.result_budget);
    }
    return mw_buf_status(params, error);
}

static bool has_text_that_opens_with(mw_str result, const char *opening)
{
    mw_auto(mw_arena) arena = {0};
    mw_parts parts;
    if (!mw_find(result, mw_cstr(opening)) || !mw_parts_read(&parts, &arena, result))
        return false;
    mw_each(part, &parts.texts)
        if (mw_starts_with(part->text->text, opening))
            return true;
    return false;
}

/* `*note` tells the user if the result is partial, or why it is not. */
static mw_str trim(caller *self, mw_str result, const char **note)
{
    static const char partial[] =
        "this result is partial: it was trimmed, and all of it is in the file on its \"ref:\" line";
    int64_t budget = self->options.result_budget;
    if (budget < 0)
        return result;
    if (self->unwrapped.endpoint->proxy && has_text_that_opens_with(result, MW_PARTIAL_OPENING)) {
        *note = partial;
        return result;
    }
    mw_auto(mw_token_counter) counter;
    mw_token_counter_init(&counter, self->options.tokenizer);
    mw_trimming how = {.ctx = self->ctx,
                       .tokenizer = counter.tokenizer,
                       .budget = budget,
                       .keep = mw_rules_keep(&self->arena, &self->unwrapped.rules, self->tool),
                       .reader = MW_REF_COMMAND};
    if (counter.error || self->arena.failed)
        return result;
    mw_trimmed trimmed = mw_trim_result(&self->arena, &how, result);
    *note = trimmed.refs.count > 0 ? partial : trimmed.problem;
    return trimmed.json;
}

mcpw_status mcpw_call_tool(mcpw_answer **out, mcpw_context *ctx, const mcpw_config *config,
                           const char *name, const mcpw_call_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(caller) self = {.ctx = ctx, .config = config};
    MW_TRY(mw_options_copy(&self.options, sizeof self.options, options, error));
    MW_TRY(mw_target_find(&self.target, config, name, error));
    if (!self.target.tool) {
        mw_error_set(error, MCPW_ERR_NOT_FOUND, "\"%s\" names a server, but no tool", name);
        mw_error_hint(error, "write %s.TOOL, with a dot; `mcpw tools %s` lists its tools", name,
                      name);
        return MCPW_ERR_NOT_FOUND;
    }
    mw_auto(mcpw_error) *cause = NULL;
    mw_auto(char) *tools = NULL;
    mw_auto(char) *result = NULL;
    mw_auto(mw_buf) params = {0};
    if (connect_and_list(&tools, &self, &cause) != MCPW_OK)
        return fail_server(&self, cause, error);
    MW_TRY(write_params(&params, &self, name, tools, error));
    if (mcpw_client_request(self.client, "tools/call", params.data, &result, &cause) != MCPW_OK)
        return fail_server(&self, cause, error);
    const char *note = NULL;
    mw_str json = trim(&self, mw_cstr(result), &note);
    if (has_text_that_opens_with(json, MW_INCOMPLETE_OPENING))
        note = "this result is partial: the list stops early, and its last lines say why";
    return mw_answer_new(out, ctx, json, note, self.options.folder, error);
}
