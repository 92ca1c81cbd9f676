/* What a snapshot and a fix tell an embedder without being rendered. */
#include "support/scratch.h"

#include <mcpw/mcpw.h>

MW_DEFINE_AUTO(mcpw_config, mcpw_config_free)
MW_DEFINE_AUTO(mcpw_fix, mcpw_fix_free)
MW_DEFINE_AUTO(mcpw_snapshot, mcpw_snapshot_free)

static void a_snapshot_tells_how_it_was_made(void **state)
{
    scratch *box = *state;
    scratch_write(
        box, "full.json",
        "{\"schemaVersion\":1,\"servers\":[],\"totals\":{},\"contextWindow\":1000,"
        "\"tokenizer\":{\"name\":\"o200k_base\"},\"scannedAt\":\"2027-01-01T10:00:00.123Z\"}");
    mw_auto(mcpw_snapshot) *full = NULL;
    assert_ok(mcpw_snapshot_load(&full, box->ctx, "full.json", NULL));
    assert_string_equal(mcpw_snapshot_tokenizer(full), "o200k_base");
    assert_int_equal(mcpw_snapshot_context_window(full), 1000);
    assert_int_equal(mcpw_snapshot_scanned_at_ms(full), 1798797600123);

    scratch_write(box, "bare.json", "{\"schemaVersion\":1,\"servers\":[],\"totals\":{}}");
    mw_auto(mcpw_snapshot) *bare = NULL;
    assert_ok(mcpw_snapshot_load(&bare, box->ctx, "bare.json", NULL));
    assert_string_equal(mcpw_snapshot_tokenizer(bare), "cl100k_base");
    assert_int_equal(mcpw_snapshot_context_window(bare), 200000);
    assert_int_equal(mcpw_snapshot_scanned_at_ms(bare), -1);
}

static void a_fix_counts_its_files(void **state)
{
    scratch *box = *state;
    scratch_write(box, ".mcp.json", "{\"mcpServers\": {\"a\": {\"command\": \"sh\"},}}");
    mw_auto(mcpw_config) *config = NULL;
    mw_auto(mcpw_fix) *fix = NULL;
    assert_ok(mcpw_config_load(&config, box->ctx, NULL, NULL));
    assert_ok(mcpw_fix_plan(&fix, config, NULL, NULL));
    assert_int_equal(mcpw_fix_count(fix), 1);
    assert_contains(mcpw_fix_at(fix, 0)->path, ".mcp.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_snapshot_tells_how_it_was_made),
        scratch_test(a_fix_counts_its_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
