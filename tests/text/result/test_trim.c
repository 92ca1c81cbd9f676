/* What only C can see of trimming: allocations, the work of the tokenizer, and pruning. */
#include "core/doc/json.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/prune.h"
#include "support/scarce.h"
#include "support/scratch.h"
#include "text/result/payload.h"
#include "text/result/ref.h"
#include "text/result/trim.h"
#include "text/tokenizer/tokenizer.h"

#include <sys/stat.h>
#include <utime.h>

static mcpw_status count_quarters(void *seen, MW_UNUSED const char *text, size_t len,
                                  uint64_t *tokens)
{
    *(size_t *)seen += len;
    *tokens = (len + 3) / 4;
    return MCPW_OK;
}

/* A tokenizer that adds the bytes that it was given to `*seen`. */
static mcpw_tokenizer *watched_tokenizer(size_t *seen)
{
    mcpw_tokenizer *tokenizer = NULL;
    mcpw_tokenizer_ops ops = {.size = sizeof ops, .count = count_quarters};
    assert_ok(mcpw_tokenizer_new(&tokenizer, "quarters", &ops, seen, NULL));
    return tokenizer;
}

static void add_rows(mw_buf *out, size_t rows, const char *quote)
{
    for (size_t i = 0; i < rows; i++)
        mw_buf_printf(out, "%s{%sid%s:%zu,%stags%s:[%zu,2],%sname%s:%sRow %zu%s}", i ? "," : "",
                      quote, quote, i, quote, quote, i, quote, quote, quote, i, quote);
}

static mw_str result_with(scratch *box, size_t rows)
{
    mw_auto(mw_buf) out = {0};
    mw_buf_puts(&out, "{ \"content\": [{\"type\":\"text\",\"text\":\"[");
    add_rows(&out, rows, "\\\"");
    mw_buf_puts(&out, "]\"}], \"structuredContent\": {\"rows\":[");
    add_rows(&out, rows, "\"");
    mw_buf_puts(&out, "]}}");
    return mw_buf_keep(&box->arena, &out);
}

static void a_small_result_costs_nothing(void **state)
{
    scratch *box = *state;
    size_t seen = 0;
    mw_auto(mcpw_tokenizer) *tokenizer = watched_tokenizer(&seen);
    mw_auto(mw_arena) arena = {0};
    mw_str result = result_with(box, 20);
    mw_trimming how = {box->ctx, tokenizer, (int64_t)result.len, .reader = "read_ref"};
    scarce_begin(1);
    assert_ptr_equal(mw_trim_result(&arena, &how, result).json.ptr, result.ptr);
    assert_false(scarce_end());
    assert_int_equal(seen, 0);

    how.budget /= 2;
    assert_ptr_equal(mw_trim_result(&arena, &how, result).json.ptr, result.ptr);
    assert_int_equal(mw_file_kind_of(scratch_path(box, "~/.cache")), MW_FILE_MISSING);
}

static void a_large_result_is_not_tokenized_whole(void **state)
{
    scratch *box = *state;
    size_t seen = 0;
    mw_auto(mcpw_tokenizer) *tokenizer = watched_tokenizer(&seen);
    mw_str result = result_with(box, 50000);
    mw_trimming how = {box->ctx, tokenizer, 1000, .reader = "read_ref"};
    mw_trimmed trimmed = mw_trim_result(&box->arena, &how, result);
    assert_contains(trimmed.json.ptr, "50000 items");
    assert_true(seen < result.len / 20);

    struct stat info;
    assert_int_equal(trimmed.refs.count, 2);
    mw_each(ref, &trimmed.refs) {
        assert_contains(trimmed.json.ptr, *ref);
        assert_int_equal(stat(*ref, &info), 0);
        assert_int_equal(info.st_mode & 0777, 0600);
    }
}

static void without_memory_a_result_is_right_or_whole(void **state)
{
    scratch *box = *state;
    size_t seen = 0;
    mw_auto(mcpw_tokenizer) *tokenizer = watched_tokenizer(&seen);
    mw_str result = result_with(box, 60);
    mw_trimming how = {box->ctx,
                       tokenizer,
                       400,
                       (const char *const[]){"id", "name", NULL},
                       MW_STR("{\"required\":[\"rows\"]}"),
                       .reader = "read_ref"};
    mw_trimmed right = mw_trim_result(&box->arena, &how, result);
    assert_int_equal(right.refs.count, 2);
    for (long nth = 1, reached = true; reached; nth++) {
        mw_auto(mw_arena) arena = {0};
        scarce_begin(nth);
        mw_str json = mw_trim_result(&arena, &how, result).json;
        reached = scarce_end();
        assert_false(arena.failed);
        assert_true(json.ptr == result.ptr || mw_str_equal(json, right.json));
    }

    const mw_ref_query queries[] = {
        {.match = "row"}, {.path = "tags", .range = "b9-"}, {.range = "b0-", .match = "7"}};
    for (size_t i = 0; i < MW_COUNT(queries); i++) {
        mw_str wanted;
        const char *ref = right.refs.items[1];
        assert_ok(mw_ref_select(&wanted, &box->arena, box->ctx, tokenizer, ref, &queries[i],
                                (mw_ref_sizes){.budget = 150}, NULL));
        for (long nth = 1, reached = true; reached; nth++) {
            mw_auto(mw_arena) arena = {0};
            mw_str text;
            scarce_begin(nth);
            mcpw_status status = mw_ref_select(&text, &arena, box->ctx, tokenizer, ref, &queries[i],
                                               (mw_ref_sizes){.budget = 150}, NULL);
            reached = scarce_end();
            assert_true(status == MCPW_OK ? mw_str_equal(text, wanted) : status == MCPW_ERR_MEMORY);
        }
    }
}

static const char *aged(scratch *box, const char *name, int seconds)
{
    const char *path = scratch_write(box, name, "ten bytes.");
    time_t then = (time_t)(mw_unix_ms() / 1000 - seconds);
    assert_int_equal(utime(path, &(struct utimbuf){then, then}), 0);
    return path;
}

static void pruning_takes_the_oldest_and_spares_the_fresh(void **state)
{
    scratch *box = *state;
    const char *folder = scratch_path(box, "~/store");
    const char *young = aged(box, "~/store/c", 10);
    const char *middle = aged(box, "~/store/a", 20);
    const char *old = aged(box, "~/store/b", 900);
    mw_folder_prune(folder, &(mw_pruning){500, 99, 60, 0});
    assert_int_equal(mw_file_kind_of(old), MW_FILE_MISSING);
    mw_folder_prune(folder, &(mw_pruning){500, 15, 60, .in_use_s = 60});
    assert_int_equal(mw_file_kind_of(middle), MW_FILE_REGULAR);
    mw_folder_prune(folder, &(mw_pruning){500, 15, 60, 0});
    assert_int_equal(mw_file_kind_of(middle), MW_FILE_MISSING);
    assert_int_equal(mw_file_kind_of(young), MW_FILE_REGULAR);
    mw_folder_prune(folder, &(mw_pruning){500, 1, 0, .in_use_s = 60});
    assert_int_equal(mw_file_kind_of(young), MW_FILE_MISSING);
}

static void a_crowded_folder_is_pruned_at_intervals(void **state)
{
    scratch *box = *state;
    const char *folder = scratch_path(box, "~/store");
    for (int i = 0; i < 200; i++)
        aged(box, mw_format(&box->arena, "~/store/%d", i), 0);
    mw_pruning rules = {.max_age_s = 500, .max_bytes = UINT64_MAX, .interval_s = 60};
    mw_folder_prune(folder, &rules);
    const char *old = aged(box, "~/store/old", 900);
    mw_folder_prune(folder, &rules);
    assert_int_equal(mw_file_kind_of(old), MW_FILE_REGULAR);
    rules.interval_s = 0;
    mw_folder_prune(folder, &rules);
    assert_int_equal(mw_file_kind_of(old), MW_FILE_MISSING);
}

static void a_huge_failure_keeps_its_code_its_ends_and_small_data(void **state)
{
    scratch *box = *state;
    size_t seen = 0;
    mw_auto(mcpw_tokenizer) *tokenizer = watched_tokenizer(&seen);
    mw_trimming how = {box->ctx, tokenizer, 300, .reader = "read_ref"};
    const char *long_text = mw_format(&box->arena, "\"First %09000d last\"", 0);
    const char *const parts[][2] = {{long_text, "[7]"}, {"\"Failed\"", long_text}};
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        const char *failure = mw_format(&box->arena, "{\"code\":-7,\"message\":%s,\"data\":%s}",
                                        parts[i][0], parts[i][1]);
        mw_trimmed trimmed = mw_trim_failure(&box->arena, &how, mw_cstr(failure));
        const mw_node *root = mw_json_tree(&box->arena, trimmed.json, 0);
        const char *message = mw_string(mw_get(root, "message"));
        assert_true(strlen(message) / 4 <= 300);
        assert_contains(message, "First 000");
        assert_contains(message, "000 last");
        assert_contains(message, trimmed.refs.items[0]);
        assert_true(mw_str_is(mw_get(root, "code")->raw, "-7"));
        assert_int_equal(mw_get(root, "data") != NULL, i == 0);
    }
}

static void compact_json_needs_no_bound(void **state)
{
    scratch *box = *state;
    mw_auto(mw_buf) out = {0};
    mw_write_compact(&out, mw_json_tree(&box->arena, MW_STR("[1, \"a\"]"), 0), SIZE_MAX);
    assert_string_equal(mw_buf_str(&out).ptr, "[1,\"a\"]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_small_result_costs_nothing),
        scratch_test(a_large_result_is_not_tokenized_whole),
        scratch_test(without_memory_a_result_is_right_or_whole),
        scratch_test(pruning_takes_the_oldest_and_spares_the_fresh),
        scratch_test(a_crowded_folder_is_pruned_at_intervals),
        scratch_test(a_huge_failure_keeps_its_code_its_ends_and_small_data),
        scratch_test(compact_json_needs_no_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
