/* Keep paths, ref queries and fitting. The input is lines: path, range, match, schema, then text.
 */
#include "core/base/error.h"
#include "core/doc/json.h"
#include "text/result/json/view.h"
#include "text/result/keep.h"
#include "text/result/payload.h"
#include "text/result/ref.h"
#include "text/result/shrink.h"
#include "text/tokenizer/tokenizer.h"

enum {
    BUDGET = 120
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *take_line(mw_arena *arena, mw_str *rest)
{
    mw_str line = MW_STR("");
    mw_split(rest, '\n', &line);
    return mw_str_dup(arena, line).ptr;
}

static void fit(const mw_meter *meter, const mw_node *node)
{
    mw_view view = {.meter = meter, .node = node};
    mw_str text = mw_view_value(&view, BUDGET).text;
    if (!mw_fits(meter, text, BUDGET) || mw_find(text, MW_STR("\nref:")))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    if (mcpw_tokenizer_open(&tokenizer, "chars4", NULL) != MCPW_OK)
        return 0;
    mw_meter meter = {&arena, tokenizer, BUDGET};
    mw_str rest = mw_str_dup(&arena, (mw_str){(const char *)data, size});
    mw_ref_query query = {.path = take_line(&arena, &rest)};
    query.range = take_line(&arena, &rest);
    query.match = take_line(&arena, &rest);
    const mw_node *schema = mw_json_tree(&arena, mw_cstr(take_line(&arena, &rest)), 0);
    mw_str text = rest.ptr ? rest : MW_STR("");

    mw_excerpt excerpt;
    mw_auto(mcpw_error) *error = NULL;
    /* Only a SQL query needs the context. */
    mw_ref_sizes sizes = {.budget = BUDGET, .prefers_exact = size % 2};
    if (mw_ref_excerpt(&excerpt, &meter, NULL, text, &query, sizes, &error) == MCPW_OK &&
        mw_excerpt_continues(&excerpt)) {
        /* The query that an excerpt offers must work. */
        mw_ref_query next = excerpt.next;
        if (mw_ref_excerpt(&excerpt, &meter, NULL, text, &next, sizes, NULL) == MCPW_ERR_ARGUMENT)
            abort();
    }

    const mw_node *root = mw_payload_read(&arena, text).root;
    if (!root)
        return 0;
    const mw_node *kept =
        mw_keep(&arena, root, (const char *const[]){query.path, query.match, NULL}).root;
    fit(&meter, root);
    if (kept)
        fit(&meter, kept);
    mw_shrinking how = {&meter, mw_schema_index(&arena, schema), root, kept ? kept : root,
                        .notice = "n"};
    mw_str shrunk = mw_shrink(&how, BUDGET);
    /* What is not cut comes back as it was, and here that may be JSON Lines. */
    if (shrunk.ptr == root->raw.ptr)
        return 0;
    /* Opened strings can nest a value deeper than the reader allows. */
    if (size < MW_MAX_DEPTH && !mw_json_tree(&arena, shrunk, 1))
        abort();
    return 0;
}
