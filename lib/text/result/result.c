/* The functions of <mcpw/result.h>. */
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/value.h"
#include "text/result/ref.h"
#include "text/result/store.h"
#include "text/result/trim.h"
#include "text/tokenizer/tokenizer.h"

#include <mcpw/result.h>

static mcpw_status choose_budget(int64_t *budget, int64_t usual, mcpw_error **error)
{
    if (*budget < -1)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a budget is a number of tokens, or -1 for none");
    *budget = *budget == 0 ? usual : MW_MAX(*budget, 0);
    return MCPW_OK;
}

static mcpw_status check_object(mw_arena *arena, const char *json, const char *what,
                                mcpw_error **error)
{
    const mw_node *root = mw_json_tree(arena, mw_cstr(json), 1);
    MW_TRY(mw_arena_status(arena, error));
    return mw_is(root, MW_OBJECT)
               ? MCPW_OK
               : mw_fail(error, MCPW_ERR_SYNTAX, "%s is not a JSON object", what);
}

/* Hand over the text, and the note if one is wanted: both or neither. */
static mcpw_status finish(mw_buf *text, char **out, const char *note, char **note_out,
                          mcpw_error **error)
{
    mw_auto(char) *copy = note && note_out ? strdup(note) : NULL;
    if (note && note_out && !copy)
        return mw_fail_memory(error);
    MW_TRY(mw_buf_finish(text, out, error));
    if (note_out)
        *note_out = mw_take(&copy);
    return MCPW_OK;
}

mcpw_status mcpw_result_trim(char **out, const mcpw_context *ctx, const char *result,
                             const mcpw_trim_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_trim_options o;
    mw_auto(mcpw_tokenizer) *owned = NULL;
    mw_auto(mw_arena) arena = {0};
    MW_TRY(mw_options_copy(&o, sizeof o, options, error));
    int64_t view_budget = o.budget == 0 ? MCPW_DEFAULT_VIEW_BUDGET : 0;
    MW_TRY(choose_budget(&o.budget, MCPW_DEFAULT_RESULT_BUDGET, error));
    if (!o.tokenizer)
        MW_TRY(mcpw_tokenizer_open(&owned, NULL, error));
    MW_TRY(check_object(&arena, result, "the result", error));
    if (o.output_schema)
        MW_TRY(check_object(&arena, o.output_schema, "the output schema", error));
    if (o.previous)
        MW_TRY(check_object(&arena, o.previous, "the previous result", error));

    mw_trimming how = {.ctx = ctx,
                       .tokenizer = owned ? owned : o.tokenizer,
                       .budget = o.budget,
                       .view_budget = view_budget,
                       .keep = o.keep,
                       .output_schema = mw_cstr(o.output_schema),
                       .previous = mw_cstr(o.previous),
                       .reader = o.reader ? o.reader : MW_REF_COMMAND};
    mw_auto(mw_buf) json = {0};
    mw_trimmed trimmed = mw_trim_result(&arena, &how, mw_cstr(result));
    mw_buf_add(&json, trimmed.json);
    return finish(&json, out, trimmed.problem, o.note, error);
}

static json_t *excerpt_value(mw_arena *arena, const mw_excerpt *excerpt)
{
    mw_str text = mw_utf8_clean(arena, excerpt->text);
    json_t *value = json_object();
    mw_value_set(&value, "text", json_stringn(text.ptr, text.len));
    mw_value_set_text(&value, "note", excerpt->note);
    if (mw_excerpt_continues(excerpt)) {
        const mw_ref_query *query = &excerpt->next;
        json_t *next = json_object();
        mw_value_set_text(&next, "path", query->path && *query->path ? query->path : NULL);
        mw_value_set_text(&next, "match", query->match);
        mw_value_set_text(&next, "range", query->range);
        mw_value_set(&value, "next", next);
    }
    return value;
}

mcpw_status mcpw_ref_read(char **out, size_t *length, const mcpw_context *ctx, const char *ref,
                          const mcpw_ref_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_ref_options o;
    mw_auto(mcpw_tokenizer) *owned = NULL;
    mw_auto(mw_arena) arena = {0};
    MW_TRY(mw_options_copy(&o, sizeof o, options, error));
    MW_TRY(choose_budget(&o.budget, 0, error));
    if (!o.tokenizer)
        MW_TRY(mcpw_tokenizer_open(&owned, NULL, error));
    if (!ref)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "no ref was given");

    mw_str text;
    mw_excerpt excerpt;
    mw_ref_query query = {o.path, o.range, o.match, o.reader ? o.reader : MW_REF_COMMAND, o.sql};
    MW_TRY(mw_store_get(&text, &arena, ctx, ref, error));
    mw_meter meter = {&arena, owned ? owned : o.tokenizer, o.budget};
    mw_ref_sizes sizes = {.budget = o.budget, .prefers_exact = true};
    MW_TRY(mw_ref_excerpt(&excerpt, &meter, ctx, text, &query, sizes, error));
    mw_auto(mw_buf) written = {0};
    if (o.json)
        mw_value_write(&written, excerpt_value(&arena, &excerpt));
    else if (excerpt.is_exact)
        mw_buf_add(&written, excerpt.text);
    else
        mw_excerpt_write(&written, &arena, &excerpt);
    const char *note =
        excerpt.is_exact ? excerpt.note : "this text is partial: it was trimmed to the budget";
    MW_TRY(mw_arena_status(&arena, error));
    if (length)
        *length = written.len;
    return finish(&written, out, note, o.note, error);
}
