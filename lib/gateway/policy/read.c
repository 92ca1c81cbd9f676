/* Reading a policy. It decides what may run, so any doubt about its meaning is an error. */
#include "gateway/policy/policy.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/findings/findings.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    VERSION = 1,
};

/* What a value must look like. docs/schemas/policy.schema.json says the same. */
typedef struct shape {
    const char *expected;
    mw_kind kind;
    bool (*accepts)(const mw_node *value);
    const struct shape *items;    /* of an array, or of an object with any keys */
    const struct member *members; /* of an object with fixed keys; ends in {0} */
} shape;

typedef struct member {
    const char *key;
    const shape *shape;
    bool required;
} member;

static bool is_name(const mw_node *value)
{
    return value->text.len > 0 && strlen(value->text.ptr) == value->text.len;
}

static bool is_path(const mw_node *value)
{
    return is_name(value) && !mw_starts_with(value->text, ".") && !mw_ends_with(value->text, ".") &&
           !strstr(value->text.ptr, "..");
}

static bool is_count(const mw_node *value)
{
    int64_t number = 0;
    return mw_integer(value, &number) && number >= 0;
}

static bool is_our_version(const mw_node *value)
{
    int64_t number = 0;
    return mw_integer(value, &number) && number == VERSION;
}

static mcpw_mode mode_of(const mw_node *value)
{
    for (mcpw_mode mode = MCPW_MODE_AUTO; mw_mode_names[mode]; mode++)
        if (mw_str_is(mw_string_bytes(value), mw_mode_names[mode]))
            return mode;
    return MCPW_MODE_DEFAULT;
}

static bool is_mode(const mw_node *value)
{
    return mode_of(value) != MCPW_MODE_DEFAULT;
}

static bool is_filled(const mw_node *value)
{
    return value->count > 0;
}

/* clang-format off */
#define OBJECT(...) {"an object", MW_OBJECT, .members = (const member[]){__VA_ARGS__, {0}}}
#define KEY(name, its_shape) {.key = (name), .shape = (its_shape)}

static const shape word = {"a string that is not empty", MW_STRING, .accepts = is_name};
static const shape count = {"a whole number from 0", MW_NUMBER, .accepts = is_count};
static const shape version = {"1, the only version that this mcpw reads", MW_NUMBER, .accepts = is_our_version};
static const shape mode_name = {"one of auto, full, grouped, search and code", MW_STRING, .accepts = is_mode};
static const shape dotted_path = {"a path such as \"user.login\"", MW_STRING, .accepts = is_path};
static const shape patterns = {"an array of names or patterns", MW_ARRAY, .items = &word};
static const shape paths = {"an array of at least one path", MW_ARRAY, is_filled, .items = &dotted_path};
static const shape aliases = {"an object from old names to tools", MW_OBJECT, .items = &word};
static const shape keeps = {"an object from tools to paths", MW_OBJECT, .items = &paths};
static const shape condition = OBJECT(KEY("fileExists", &word), KEY("fileMissing", &word),
                                      KEY("envSet", &word), KEY("envUnset", &word));
static const shape hide_rule = OBJECT({"tools", &patterns, .required = true},
                                      KEY("when", &condition));
static const shape hide_rules = {"an array of rules", MW_ARRAY, .items = &hide_rule};
static const shape section = OBJECT(KEY("allow", &patterns), KEY("deny", &patterns),
                                    KEY("pin", &patterns), KEY("hide", &hide_rules),
                                    KEY("aliases", &aliases), KEY("keep", &keeps));
static const shape sections = {"an object from servers to their rules", MW_OBJECT, .items = &section};
static const shape whole = OBJECT(KEY("$schema", &word), KEY("version", &version),
                                  KEY("mode", &mode_name), KEY("listBudget", &count),
                                  KEY("resultBudget", &count), KEY("servers", &sections));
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

static mcpw_status fail_unknown_key(reader *self, const mw_node *value, const member *members)
{
    mw_strings keys = {0};
    const char *all = "the keys here are";
    for (const member *known = members; known->key; known++) {
        mw_push(self->arena, &keys, known->key);
        all = mw_format(self->arena, "%s%s %s", all, known == members ? "" : ",", known->key);
    }
    const char *meant = mw_nearest(value->key.ptr, mw_strv(&keys));
    return fail_at(self, value->raw_key,
                   mw_format(self->arena, "a policy has no key \"%s\" here", value->key.ptr),
                   meant ? mw_format(self->arena, "did you mean \"%s\"?", meant) : all);
}

static const shape *shape_of(const member *members, mw_str key)
{
    while (members->key && !mw_str_is(key, members->key))
        members++;
    return members->shape;
}

static mcpw_status check(reader *self, const mw_node *value, const shape *wanted, const char *what)
{
    mw_arena *arena = self->arena;
    if (value->kind != wanted->kind || (wanted->accepts && !wanted->accepts(value)))
        return fail_at(self, value->raw, mw_format(arena, "%s must be %s", what, wanted->expected),
                       NULL);
    for (const member *known = wanted->members; known && known->key; known++)
        if (known->required && !mw_get(value, known->key))
            return fail_at(self, value->raw, mw_format(arena, "%s needs \"%s\"", what, known->key),
                           NULL);
    mw_each_child(child, value) {
        const shape *its = wanted->members ? shape_of(wanted->members, child->key) : wanted->items;
        if (!its && wanted->members)
            return fail_unknown_key(self, child, wanted->members);
        if (its)
            MW_TRY(check(self, child, its,
                         child->key.ptr ? mw_format(arena, "\"%s\"", child->key.ptr)
                                        : mw_format(arena, "an item of %s", what)));
    }
    return MCPW_OK;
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
    /* A newer version explains keys that we do not know. */
    if (mw_get(doc.root, "version"))
        MW_TRY(check(&self, mw_get(doc.root, "version"), &version, "\"version\""));
    MW_TRY(check(&self, doc.root, &whole, "a policy"));
    MW_TRY(mw_arena_status(arena, error));
    policy->mode = mode_of(mw_get(doc.root, "mode"));
    policy->list_budget = budget_of(mw_get(doc.root, "listBudget"));
    policy->result_budget = budget_of(mw_get(doc.root, "resultBudget"));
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
