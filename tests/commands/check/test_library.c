/* What only the library can show of a check: other platforms, and the text of repairs. */
#include "commands/check/internal.h"
#include "support/scratch.h"

static mcpw_config *parse(scratch *box, const char *path, const char *text)
{
    mcpw_config *config = NULL;
    assert_ok(mcpw_config_parse(&config, box->ctx, path, text, strlen(text), NULL, NULL));
    return config;
}

static void windows_finds_commands_by_their_extension(void **state)
{
    scratch *box = *state;
    scratch_write(box, "~/bin/notes.cmd", "");
    scratch_write(box, "~/bin/wiki", "");
    box->options.platform = MCPW_PLATFORM_WINDOWS;
    scratch_setenv(box, "PATHEXT", ".EXE;.CMD");
    const char *text =
        mw_format(&box->arena,
                  "{\"mcpServers\": {"
                  "\"a\": {\"command\": \"notes\", \"env\": {\"PATH\": \"/x;%s/bin\"}},"
                  "\"b\": {\"command\": \"%s/bin/notes.cmd\"},"
                  "\"c\": {\"command\": \"%s/bin/wiki\"}}}",
                  box->home, box->home, box->home);
    mw_auto(mcpw_config) *config = parse(box, ".mcp.json", text);
    mw_auto(mcpw_check) *check = NULL;
    assert_ok(mcpw_check_run(&check, config, NULL, NULL));
    assert_int_equal(mcpw_check_finding_count(check), 2);
    assert_string_equal(mcpw_check_verdict_at(check, 1)->findings[0]->rule, "needs-cmd");
    const mcpw_entry_verdict *last = mcpw_check_verdict_at(check, 2);
    assert_int_equal(last->verdict, MCPW_VERDICT_BROKEN);
    assert_string_equal(last->findings[0]->rule, "not-executable");
    assert_null(last->findings[1]);
}

static const char *first_repair(scratch *box, const char *path, const char *text)
{
    mw_auto(mcpw_config) *config = parse(box, path, text);
    mw_remarks remarks = mw_check_remarks(&box->arena, config, true);
    mw_str source = config->files.items[0]->source.text;
    mw_each(remark, &remarks) {
        mw_edit edit = mw_finding_repair(remark->finding);
        if (edit.text)
            return mw_format(&box->arena, "%.*s%s%s", (int)(edit.span.ptr - source.ptr), source.ptr,
                             edit.text, edit.span.ptr + edit.span.len);
    }
    return text;
}

#define JSON(members) ".mcp.json", "{\"mcpServers\": {\"a\": {" members "}}}"
#define TOML(lines) ".codex/config.toml", "[mcp_servers.a]\n" lines "\n"

static void repairs_are_quoted_for_their_file(void **state)
{
    static const char *const rows[][4] = {
        {JSON("\"command\": \"cat -u -n\""),
         JSON("\"command\": \"cat\", \"args\": [\"-u\", \"-n\"]")},
        {JSON("\"command \": \"cat\""), JSON("\"command\": \"cat\"")},
        {JSON("\"command\": \"C:\\temp\\\\a\\new\""),
         JSON("\"command\": \"C:\\\\temp\\\\a\\\\new\"")},
        {JSON("\"command\": \"\\\"/a b\\\"\""), JSON("\"command\": \"/a b\"")},
        {JSON("\"command\": \"~/a\""), JSON("\"command\": \"${HOME}/a\"")},
        {JSON("\"command\": \"${env:A}\\\\b\""), JSON("\"command\": \"${A}\\\\b\"")},
        {TOML("command = 'cat -u'\nargs = ['-n']"),
         TOML("command = \"cat\"\nargs = [\"-u\", '-n']")},
        {TOML("command = ' C:\\a'"), TOML("command = 'C:\\a'")},
        {TOML("command = 'docker'\nargs = ['run', 'x']"),
         TOML("command = 'docker'\nargs = ['run', \"-i\", 'x']")},
        {TOML("command = 'cat'\ndisabled = true"), TOML("command = 'cat'\nenabled = false")},
        {TOML("command = 'cat'\n[mcp_servers.a.envs]\nA = '1'\nB = '2'"),
         TOML("command = 'cat'\n[mcp_servers.a.env]\nA = '1'\nB = '2'")},
        {TOML("command = 'cat'\nenvs.A = '1'\nenvs.B = '2'"),
         TOML("command = 'cat'\nenvs.A = '1'\nenvs.B = '2'")},
    };
    for (size_t i = 0; i < MW_COUNT(rows); i++)
        assert_string_equal(first_repair(*state, rows[i][0], rows[i][1]), rows[i][3]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(windows_finds_commands_by_their_extension),
        scratch_linux_test(repairs_are_quoted_for_their_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
