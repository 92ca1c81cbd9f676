/* Reads a client's choice of model, and looks the model up in the table of families. */
#include "clients/model.h"

#include "clients/config/config.h"
#include "clients/config/paths.h"
#include "clients/framing.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/toml.h"
#include "core/os/file.h"

enum {
    LONGEST_NAME = 80,
};

typedef struct family {
    const char *const *names; /* globs in lower case, with - for each dot */
    const char *tokenizer;
    int64_t window;
    const char *definition;
} family;

/* clang-format off */
/* The first row that matches counts. Where we have no tokenizer for a family, a near one stands in. */
static const family families[] = {
    {MW_WORDS("*claude-3*", "*claude-*-4", "*claude-*-4-0*", "*claude-*-4-1*", "*claude-*-4-2025*",
              "*claude-*-4@*", "*claude-*-4-5*", "*claude-*-4-6*"),
     "claude-3", 200000, MW_ANTHROPIC_TOOL},
    {MW_WORDS("*claude*", "opus*", "sonnet*", "haiku", "fable*", "best"), "claude", 1000000,
     MW_ANTHROPIC_TOOL},
    {MW_WORDS("*gemini*", "pro", "flash", "flash-lite"), "gemini", 1048576, MW_GEMINI_TOOL},
    {MW_WORDS("gemma*"), "gemini", 131072, MW_OPENAI_TOOL},
    {MW_WORDS("gpt-6-1-*", "gpt-6-2-sol*"), "o200k_base", 500000, MW_OPENAI_TOOL},
    {MW_WORDS("gpt-5*", "gpt-6*", "gpt-daybreak*", "codex*"), "o200k_base", 272000, MW_OPENAI_TOOL},
    {MW_WORDS("gpt-4-1", "gpt-4-1-*"), "o200k_base", 1047576, MW_OPENAI_TOOL},
    {MW_WORDS("gpt-4o*", "gpt-oss*"), "o200k_base", 128000, MW_OPENAI_TOOL},
    {MW_WORDS("o1*", "o3*", "o4*"), "o200k_base", 200000, MW_OPENAI_TOOL},
    {MW_WORDS("qwen3-coder*"), "cl100k_base", 262144, MW_OPENAI_TOOL},
};
static const family unknown_family = {NULL, "cl100k_base", 200000, MW_OPENAI_TOOL};
/* clang-format on */

/* Claude Code asks for the long window of a model with this ending of its name. */
static const char long_window_mark[] = "[1m]";
static const int64_t long_window = 1000000;

/* Providers spell one model as "claude-sonnet-4.6" and as "claude-sonnet-4-6". */
static const char *plain_spelling(mw_arena *arena, mw_str name)
{
    if (mw_ends_with(name, long_window_mark))
        name.len -= strlen(long_window_mark);
    mw_auto(mw_buf) plain = {0};
    for (size_t i = 0; i < name.len; i++)
        mw_buf_putc(&plain, (char)(name.ptr[i] == '.' ? '-' : mw_to_lower(name.ptr[i])));
    return mw_buf_keep(arena, &plain).ptr;
}

static const family *family_of(const char *spelling)
{
    for (size_t i = 0; i < MW_COUNT(families); i++)
        if (mw_strv_matches(families[i].names, spelling))
            return &families[i];
    return &unknown_family;
}

static const mw_treatment *treatment_of(const mcpw_context *ctx, const mw_presentation *view,
                                        const char *spelling)
{
    static const mw_treatment plain = {0};
    for (const mw_treatment *row = view->treatments; row && row->models; row++)
        if (mw_strv_matches(row->models, spelling) && (!row->applies || row->applies(ctx)))
            return row;
    return &plain;
}

const char *mw_variable_in_client(const mcpw_context *ctx, const mw_entry *entry, const char *name)
{
    const mw_settings_env *settings = mw_settings_env_of(entry, mw_cstr(name));
    return settings ? mw_get(settings->env, name)->text.ptr : mw_getenv(ctx, name);
}

/* A file that cannot be read chooses nothing. `mcpw check` is what reports such files. */
static const mw_node *settings_in(mw_arena *arena, const mcpw_config *config, const char *path)
{
    mw_str text;
    mw_doc doc = {0};
    if (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return NULL;
    mcpw_status status = mw_file_read(&text, arena, path, config->ctx->max_file_bytes, NULL);
    if (status == MCPW_OK)
        status = mw_ends_with(mw_cstr(path), ".toml")
                     ? mw_toml_read(&doc, arena, text)
                     : mw_json_read(&doc, arena, text, MW_JSON_FILE);
    arena->failed |= status == MCPW_ERR_MEMORY;
    return doc.root;
}

static const char *value_of(mw_arena *arena, const mcpw_config *config, const mw_entry *entry,
                            const mw_choice *choice)
{
    if (choice->variable) {
        const char *value = mw_variable_in_client(config->ctx, entry, choice->variable);
        if (!choice->meaning)
            return value;
        return mw_is_listed_nocase(mw_cstr(value), "1 true yes on") ? choice->meaning : NULL;
    }
    /* A file that the user named stands for the client's settings, wherever it lies. */
    const mw_node *value =
        entry->file && entry->file->named ? mw_get_path(entry->file->doc.root, choice->key) : NULL;
    if (!value) {
        const char *path = mw_first_path(arena, config->ctx, choice->paths, config->root);
        value = mw_get_path(settings_in(arena, config, path), choice->key);
    }
    return mw_is(value, MW_STRING) || mw_is(value, MW_NUMBER) || mw_is(value, MW_BOOL)
               ? value->text.ptr
               : NULL;
}

static const char *chosen(mw_arena *arena, const mcpw_config *config, const mw_entry *entry,
                          const mw_choice *choices)
{
    for (const mw_choice *choice = choices; choice && (choice->variable || choice->key); choice++) {
        const char *value = value_of(arena, config, entry, choice);
        if (value && *value)
            return value;
    }
    return NULL;
}

/* What precedes a slash names a provider or an account, which a snapshot must not hold. */
static const char *short_name(mw_arena *arena, const char *name)
{
    const char *slash = strrchr(name, '/');
    mw_str last = mw_utf8_clean(arena, mw_cstr(slash ? slash + 1 : name));
    return last.len > 0 ? mw_str_dup(arena, mw_utf8_prefix(last, LONGEST_NAME)).ptr : NULL;
}

static const char *describe_assumption(mw_arena *arena, const mw_model_choices *choices,
                                       const mw_model *model, bool is_chosen, bool is_known)
{
    if (is_chosen && is_known)
        return NULL;
    if (is_chosen)
        return mw_format(
            arena, "The model \"%s\" is not one that mcpw knows, so tokens are counted with %s.",
            model->name, model->tokenizer);
    const char *assumed = model->name
                              ? mw_format(arena, "%s is assumed", model->name)
                              : mw_format(arena, "tokens are counted with %s", model->tokenizer);
    if (!choices->hint)
        return mw_format(arena, "The model cannot be read from this client, so %s.", assumed);
    return mw_format(arena, "No model is set, so %s. You can set one with %s.", assumed,
                     choices->hint);
}

mw_model mw_model_of(mw_arena *arena, const mcpw_config *config, const mw_entry *entry,
                     int64_t window)
{
    const mw_presentation *view = mw_presentation_of(entry->base.client);
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const char *name = chosen(&scratch, config, entry, view->model.name);
    name = name && !mw_is_listed(mw_cstr(name), "default auto") ? short_name(arena, name) : NULL;
    mw_model model = {.name = name ? name : view->model.fallback};
    const char *spelling = plain_spelling(&scratch, mw_cstr(model.name));
    const family *kin = family_of(spelling);
    model.tokenizer = kin->tokenizer;
    model.definition = view->definition ? view->definition : kin->definition;
    model.treatment = treatment_of(config->ctx, view, spelling);
    mw_str search = mw_cstr(chosen(&scratch, config, entry, view->model.search));
    model.can_defer =
        !model.treatment->never_defers && !mw_is_listed_nocase(search, "0 false no off");
    model.assumption =
        describe_assumption(arena, &view->model, &model, name, kin != &unknown_family);

    uint64_t set = 0;
    if (window <= 0 &&
        mw_parse_u64(mw_cstr(chosen(&scratch, config, entry, view->model.window)), &set) &&
        set <= INT32_MAX)
        window = (int64_t)set;
    if (window <= 0 && mw_ends_with(mw_cstr(model.name), long_window_mark))
        window = long_window;
    model.window = window > 0 ? window : kin->window;
    if (window <= 0 && kin == &unknown_family)
        model.assumption = mw_format(
            arena,
            "%s Its context window is a guess, which `mcpw scan --context-window N` replaces.",
            model.assumption);
    return model;
}
