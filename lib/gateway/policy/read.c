/* Reading a policy. It decides what may run, so anything unclear in it is an error. */
#include "gateway/policy/policy.h"

#include "clients/launch/wrapped.h"
#include "core/base/error.h"
#include "core/doc/grammar.h"
#include "core/doc/json.h"
#include "core/findings/findings.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    VERSION = 1,
};

/* The first release of `slim` wrote this default into every policy. */
#define UNCHOSEN_RESULT_BUDGET "\"resultBudget\": 8000,\n"

static bool is_path(const mw_node *value)
{
    return !mw_starts_with(value->text, ".") && !mw_ends_with(value->text, ".") &&
           !strstr(value->text.ptr, "..");
}

static mcpw_mode mode_of(const mw_node *value)
{
    for (mcpw_mode mode = MCPW_MODE_AUTO; mw_mode_names[mode]; mode++)
        if (mw_str_is(mw_string_bytes(value), mw_mode_names[mode]))
            return mode;
    return MCPW_MODE_DEFAULT;
}

/* docs/schemas/policy.schema.json says the same. */
/* clang-format off */
static const mw_grammar count = {"a whole number from 0", MW_NUMBER, .most = INT64_MAX};
static const mw_grammar flag = {"true or false", .kind = MW_BOOL};
static const mw_grammar version = {"1, the only version that this mcpw reads", MW_NUMBER, .least = VERSION, .most = VERSION};
static const mw_grammar mode_name = MW_GRAMMAR_CHOICE(mw_mode_names + MCPW_MODE_AUTO);
static const mw_grammar dotted_path = {"a path such as \"user.login\"", MW_STRING, .accepts = is_path};
static const mw_grammar patterns = {"an array of names or patterns", MW_ARRAY, .items = &mw_grammar_text};
static const mw_grammar paths = {"an array of at least one path", MW_ARRAY, .least = 1, .items = &dotted_path};
static const mw_grammar aliases = {"an object from old names to tools", MW_OBJECT, .items = &mw_grammar_text};
static const mw_grammar keeps = {"an object from tools to paths", MW_OBJECT, .items = &paths};
static const mw_grammar condition = MW_GRAMMAR_OBJECT(
    MW_OPTIONAL("fileExists", &mw_grammar_text), MW_OPTIONAL("fileMissing", &mw_grammar_text),
    MW_OPTIONAL("envSet", &mw_grammar_text), MW_OPTIONAL("envUnset", &mw_grammar_text));
static const mw_grammar hide_rule = MW_GRAMMAR_OBJECT(
    MW_REQUIRED("tools", &patterns), MW_OPTIONAL("when", &condition));
static const mw_grammar hide_rules = {"an array of rules", MW_ARRAY, .items = &hide_rule};
static const mw_grammar section = MW_GRAMMAR_OBJECT(
    MW_OPTIONAL("allow", &patterns), MW_OPTIONAL("deny", &patterns), MW_OPTIONAL("pin", &patterns),
    MW_OPTIONAL("hide", &hide_rules), MW_OPTIONAL("aliases", &aliases), MW_OPTIONAL("keep", &keeps),
    MW_OPTIONAL("readOnly", &flag));
static const mw_grammar sections = {"an object from servers to their rules", MW_OBJECT, .items = &section};
static const mw_grammar whole = MW_GRAMMAR_OBJECT(
    MW_OPTIONAL("$schema", &mw_grammar_text), MW_OPTIONAL("version", &version),
    MW_OPTIONAL("mode", &mode_name), MW_OPTIONAL("listBudget", &count),
    MW_OPTIONAL("resultBudget", &count), MW_OPTIONAL("readOnly", &flag),
    MW_OPTIONAL("servers", &sections));
/* clang-format on */

typedef struct reader {
    mw_arena *arena;
    mw_source source;
    mcpw_error **error;
} reader;

static mcpw_status fail_at(reader *self, mw_str span, const char *message, const char *hint)
{
    const mcpw_location *at = mw_locate(self->arena, (mw_place){&self->source, span});
    MW_TRY(mw_arena_status(self->arena, self->error));
    const char *line = at->line ? mw_format(self->arena, ":%u:%u", at->line, at->column) : "";
    mw_error_set(self->error, MCPW_ERR_SYNTAX, "%s%s: %s", self->source.path, line, message);
    if (hint)
        mw_error_hint(self->error, "%s", hint);
    return MCPW_ERR_SYNTAX;
}

static bool stop_at_mistake(void *data, mw_str at, const char *message, const char *hint)
{
    (void)fail_at(data, at, message, hint);
    return false;
}

static mcpw_status check(reader *self, const mw_node *value, const mw_grammar *grammar,
                         const char *what)
{
    mw_grammar_checker checker = {self->arena, stop_at_mistake, self};
    if (mw_grammar_check(&checker, value, grammar, what))
        return MCPW_OK;
    return self->arena->failed ? MCPW_ERR_MEMORY : MCPW_ERR_SYNTAX;
}

static int64_t budget_of(const mw_node *value)
{
    int64_t number = 0;
    return mw_integer(value, &number) && number == 0 ? MCPW_BUDGET_ZERO : number;
}

mcpw_status mcpw_policy_parse(mcpw_policy **out, const char *name, const char *text, size_t len,
                              mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_policy) *policy = calloc(1, sizeof *policy);
    if (!policy)
        return mw_fail_memory(error);
    mw_arena *arena = &policy->arena;
    reader self = {arena, {.path = name, .text = mw_str_dup(arena, (mw_str){text, len})}, error};
    mw_doc doc;
    if (mw_json_read(&doc, arena, self.source.text, MW_JSON_FILE) != MCPW_OK)
        return fail_at(&self, doc.error.at, doc.error.message, doc.error.hint);
    mw_each(twice, &doc.duplicates)
        return fail_at(&self, twice->later,
                       mw_format(arena, "\"%s\" is given twice", twice->key.ptr),
                       "join the two, or remove one");
    /* The version comes first, because a newer one would explain any unknown keys. */
    if (mw_get(doc.root, "version"))
        MW_TRY(check(&self, mw_get(doc.root, "version"), &version, "\"version\""));
    MW_TRY(check(&self, doc.root, &whole, "a policy"));
    MW_TRY(mw_arena_status(arena, error));
    policy->mode = mode_of(mw_get(doc.root, "mode"));
    policy->list_budget = budget_of(mw_get(doc.root, "listBudget"));
    policy->result_budget = budget_of(mw_get(doc.root, "resultBudget"));
    if (mw_find(self.source.text, MW_STR(UNCHOSEN_RESULT_BUDGET)) &&
        mw_policy_is_untouched(self.source.text))
        policy->result_budget = 0;
    policy->is_read_only = mw_is_true(mw_get(doc.root, "readOnly"));
    policy->servers = mw_get(doc.root, "servers");
    *out = mw_take(&policy);
    return MCPW_OK;
}

mcpw_status mcpw_policy_load(mcpw_policy **out, const mcpw_context *ctx, const char *path,
                             mcpw_error **error)
{
    *out = NULL;
    mw_auto(mw_arena) arena = {0};
    mw_str bytes;
    const char *absolute = mw_path_resolve(&arena, ctx->directory, path);
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(mw_file_read(&bytes, &arena, absolute, ctx->max_file_bytes, error));
    return mcpw_policy_parse(out, path, bytes.ptr, bytes.len, error);
}

void mcpw_policy_free(mcpw_policy *policy)
{
    if (policy)
        mw_arena_cleanup(&policy->arena);
    free(policy);
}
