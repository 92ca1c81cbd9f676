/* Which commands run `mcpw call`, and which only mention it. */
#include "commands/usage/shell.h"
#include "support/scratch.h"

typedef void (*finder)(mw_arena *arena, mw_words *targets, mw_str text);

static void expect(finder find, const char *text, const char *wanted)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) found = {0};
    mw_words targets = {0};
    find(&arena, &targets, mw_cstr(text));
    mw_each(target, &targets)
        mw_buf_printf(&found, "%s%.*s", found.len > 0 ? " " : "", MW_STR_ARG(*target));
    if (!mw_str_is(mw_buf_str(&found), wanted))
        fail_msg("%s\ngave \"%s\"", text, mw_buf_str(&found).ptr);
}

static void runs(MW_UNUSED void **state)
{
    static const char *const scripts[] = {
        "mcpw call a.b",
        "'/opt/my tools/mcpw' call --proxy 1f2e a.b --id=x.y | jq .",
        "cd x && A=1 timeout 5 mcpw call --config my.json --json a.b --q 'c.d'",
        "mcpw call --timeout=5 --result-budget 0 \\\n  \"a.b\" > out.json",
        "for i in 1 2; do mcpw call a.b --id $i; done",
        "x=$(mcpw call a.b)",
        "echo \"got $(mcpw call a.b)\"",
        "bash -lc 'mcpw call a.b'",
        "cat <<EOF\nmcpw call c.d\nEOF\nmcpw call a.b",
        "# it's mcpw call c.d\nmcpw call a.b",
    };
    for (size_t i = 0; i < MW_COUNT(scripts); i++)
        expect(mw_targets_of_script, scripts[i], "a.b");
    expect(mw_targets_of_script, "mcpw call a.b; mcpw call a.b & mcpw call c.d", "a.b a.b c.d");
}

static void mentions(MW_UNUSED void **state)
{
    static const char *const scripts[] = {
        "echo mcpw call a.b",
        "git commit -m 'Use; mcpw call a.b'",
        "grep \"mcpw call a.b\" notes.md",
        "cat > x.sh <<-'END'\nmcpw call a.b\nEND",
        "mcpw call a.b --help",
        "mcpw tools a.b",
        "not-mcpw call a.b",
        "mcpw call --config a.json",
        "mcpw call \"",
        "<<",
        "\\",
    };
    for (size_t i = 0; i < MW_COUNT(scripts); i++)
        expect(mw_targets_of_script, scripts[i], "");
}

static void javascript(MW_UNUSED void **state)
{
    expect(mw_targets_of_javascript,
           "// don't\nawait tools.exec_command({cmd: \"cd x\\nmcpw call a.b --q \\\"z\\\"\"});"
           "text('about mcpw call c.d'); tools.apply_patch(`*** Begin Patch\n mcpw call e.f`)",
           "a.b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs), cmocka_unit_test(mentions),
                                       cmocka_unit_test(javascript)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
