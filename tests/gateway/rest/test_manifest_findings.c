/* Every mistake of a manifest, with its place. */
#include "support/scratch.h"

#include "gateway/rest/manifest.h"

static const char *findings_of(scratch *box, const char *text)
{
    mw_findings findings = {0};
    scratch_write(box, "api.json", text);
    assert_ok(mw_manifest_findings(&findings, &box->arena, box->ctx, "api.json", NULL));
    mw_auto(mw_buf) lines = {0};
    mw_each(each, &findings) {
        const mcpw_finding *finding = *each;
        assert_lacks(finding->location->excerpt, "swordfish");
        mw_buf_printf(&lines, "%u:%u %s %s\n", finding->location->line, finding->location->column,
                      finding->rule, finding->hint ? finding->hint : finding->message);
    }
    return mw_buf_keep(&box->arena, &lines).ptr;
}

static void all_mistakes_come_in_order(void **state)
{
    assert_string_equal(findings_of(*state,
                                    "{\"operations\": [\n"
                                    " {\"name\": \"a\", \"pth\": \"/\"},\n"
                                    " {\"name\": \"b\", \"path\": \"/{idd}\", \"params\":\n"
                                    "  {\"id\": {\"in\": \"path\", \"type\": \"strng\"}}}],\n"
                                    " \"baseUrl\": \"${A}\", \"baseUrl\": \"${B}\"}"),
                        "2:16 manifest did you mean \"path\"?\n"
                        "3:24 manifest did you mean \"id\"?\n"
                        "4:33 manifest did you mean \"string\"?\n"
                        "5:21 manifest remove one of them\n");
}

static void a_syntax_error_has_its_own_rule(void **state)
{
    assert_contains(findings_of(*state, "{\n  \"a\": ]"), "2:8 syntax");
}

static void a_written_credential_is_only_a_warning(void **state)
{
    scratch *box = *state;
    const char *text =
        "{\"headers\": {\"Authorization\": \"Bearer swordfish\"},\n"
        " \"baseUrl\": \"${A}\", \"operations\": [{\"name\": \"a\", \"path\": \"/\"}]}";
    assert_contains(findings_of(box, text), "1:31 manifest take it from a variable");
    mw_manifest manifest;
    assert_ok(mw_manifest_load(&manifest, &box->arena, box->ctx, "api.json", NULL));
}

static void a_missing_file_is_a_failure(void **state)
{
    scratch *box = *state;
    mw_findings findings = {0};
    assert_int_equal(mw_manifest_findings(&findings, &box->arena, box->ctx, "none.json", NULL),
                     MCPW_ERR_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(all_mistakes_come_in_order),
        scratch_test(a_syntax_error_has_its_own_rule),
        scratch_test(a_written_credential_is_only_a_warning),
        scratch_test(a_missing_file_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
