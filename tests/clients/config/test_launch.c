/* Variables, environments, folders and transports: a server starts as its client would start it. */
#include "clients/config/fixture.h"

#include "core/os/path.h"

#define FORMS "'$V', '${V}', '${env:V}', '{env:V}', '${NO}', '${NO:-d}', '${EMPTY:-d}'"
#define WITH_FORMS "'command': 'a', 'args': [" FORMS "]"

static void each_client_expands_its_own_forms(void **state)
{
    static const char *const cases[][3] = {
        {".mcp.json", SERVER("s", WITH_FORMS), "a|$V|v|${env:V}|{env:V}|${NO}|d|"},
        {".gemini/settings.json", SERVER("s", WITH_FORMS), "a|v|v|${env:V}|{env:V}|${NO}|d|d"},
        {".github/mcp.json", SERVER("s", WITH_FORMS), "a|v|v|${env:V}|{env:V}|${NO}|d|"},
        {".cursor/mcp.json", SERVER("s", WITH_FORMS),
         "a|$V|${V}|v|{env:V}|${NO}|${NO:-d}|${EMPTY:-d}"},
        {"opencode.json", "{'mcp': {'s': {'type': 'local', 'command': [" FORMS ", '{env:NO}']}}}",
         "$V|${V}|$v|v|${NO}|${NO:-d}|${EMPTY:-d}|"},
        {".codex/config.toml", "[mcp_servers.s]\ncommand = 'a'\nargs = ['${V}', '~']", "a|${V}|~"},
        {"any.json", SERVER("s", WITH_FORMS), "a|$V|v|v|v|${NO}|d|"},
        {".mcp.json", SERVER("s", "'command': '${NESTED}'"), "${V}"},
        {".cursor/mcp.json", SERVER("s", "'command': 'a -b \\'c d\\'', 'args': ['e f']"),
         "a|-b|c d|e f"},
    };
    scratch *box = *state;
    scratch_setenv(box, "V", "v");
    scratch_setenv(box, "EMPTY", "");
    scratch_setenv(box, "NESTED", "${V}");
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mcpw_config) *config = named(box, cases[i][0], cases[i][1]);
        assert_string_equal(joined(box, endpoint_at(config, 0)->argv), cases[i][2]);
    }
}

static void cursor_does_not_split_the_path_of_a_program(void **state)
{
    scratch *box = *state;
    put(box, "my tools/run", "");
    mw_auto(mcpw_config) *config =
        named(box, ".cursor/mcp.json", SERVER("s", "'command': 'my tools/run'"));
    assert_string_equal(joined(box, endpoint_at(config, 0)->argv), "my tools/run");
}

static void the_workspace_is_the_project_of_the_file(void **state)
{
    scratch *box = *state;
    mw_auto(mcpw_config) *config =
        named(box, "/café app/.vscode/mcp.json",
              "{'servers': {'s': {'command': '~/a', 'cwd': 'sub', 'args': "
              "['${workspaceFolder}${/}x', '${workspaceFolderBasename}']}}}");
    const mcpw_endpoint *endpoint = endpoint_at(config, 0);
    assert_true(mw_path_equal(endpoint->argv[0], scratch_path(box, "~/a")));
    assert_string_equal(endpoint->argv[1],
                        mw_path_native(&box->arena, scratch_path(box, "/café app/x")));
    assert_string_equal(endpoint->argv[2], "café app");
    assert_true(mw_path_equal(endpoint->directory, scratch_path(box, "/café app/sub")));
}

static void each_client_passes_on_its_own_environment(void **state)
{
    static const char *const cases[][3] = {
        {".mcp.json", CAT("s"), "x|t|C"},
        {"claude_desktop_config.json", CAT("s"), "(unset)|(unset)|(unset)"},
        {".codex/config.toml", "[mcp_servers.s]\ncommand='a'\nenv_vars=['MY_TOKEN']",
         "(unset)|t|C"},
        {".gemini/settings.json", CAT("s"), "x|(unset)|C"},
        {".gemini/settings.json",
         SERVER("s", "'command': 'a', 'env': {'MY_TOKEN': '$MY_TOKEN', 'PLAIN': '$NO'}"), "|t|C"},
        {".github/mcp.json", SERVER("s", "'command': 'a', 'env': {'LANG': 'PLAIN'}"), "x|t|x"},
        {".vscode/mcp.json",
         "{'servers': {'s': {'command': 'a', 'env': {'PLAIN': null, 'LANG': 1}}}}", "(unset)|t|1"},
    };
    scratch *box = *state;
    scratch_setenv(box, "PLAIN", "x");
    scratch_setenv(box, "MY_TOKEN", "t");
    scratch_setenv(box, "LANG", "C");
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mcpw_config) *config = named(box, cases[i][0], cases[i][1]);
        const mcpw_endpoint *child = endpoint_at(config, 0);
        assert_string_equal(
            joined(box, MW_WORDS(child_variable(child, "PLAIN"), child_variable(child, "MY_TOKEN"),
                                 child_variable(child, "LANG"))),
            cases[i][2]);
        assert_string_equal(child_variable(child, "HOME"), box->home);
    }
}

static void claude_code_passes_on_the_users_settings_but_not_a_projects(void **state)
{
    scratch *box = *state;
    scratch_setenv(box, "BOTH", "shell");
    put(box, "~/.claude/settings.json",
        "{'env': {'BOTH': 'user', 'OWN': 'user', 'MY_TOKEN': 'from-settings'}}");
    put(box, ".claude/settings.json", "{'env': {'BOTH': 'project', 'NODE_OPTIONS': '-r ./x'}}");
    put(box, "~/.claude.json",
        SERVER("s", "'command': 'a', 'args': ['${BOTH}'], 'env': {'OWN': 'entry'}"));
    mw_auto(mcpw_config) *config = discover(box);
    const mcpw_endpoint *child = endpoint_at(config, 0);
    assert_string_equal(joined(box, child->argv), "a|user");
    assert_string_equal(
        joined(box,
               MW_WORDS(child_variable(child, "BOTH"), child_variable(child, "OWN"),
                        child_variable(child, "MY_TOKEN"), child_variable(child, "NODE_OPTIONS"))),
        "user|entry|from-settings|(unset)");
    assert_true(mw_strv_has(child->secrets, "from-settings"));
}

static void an_env_file_lies_between_the_client_and_the_entry(void **state)
{
    scratch *box = *state;
    put(box, ".env",
        "\xEF\xBB\xBF"
        "A=1 # one\r\n# B=0\rexport B = 'two\r\nlines'\r\nC=file\r\n");
    mw_auto(mcpw_config) *config = named(box, ".vscode/mcp.json",
                                         "{'servers': {'s': {'command': 'a', 'envFile': '.env',"
                                         "'env': {'C': 'entry', 'PATH': '/opt'}}}}");
    const mcpw_endpoint *child = endpoint_at(config, 0);
    assert_string_equal(child_variable(child, "A"), "1");
    assert_string_equal(child_variable(child, "B"), "two\nlines");
    assert_string_equal(child_variable(child, "C"), "entry");
    assert_string_equal(
        child_variable(child, "PATH"),
        mw_format(&box->arena, "%s%c/opt", mw_getenv(box->ctx, "PATH"), MW_PATH_LIST_SEPARATOR));
}

static void gemini_takes_unset_variables_from_its_env_file(void **state)
{
    scratch *box = *state;
    put(box, "~/.gemini/.env", "BASE=http://localhost\n");
    put(box, "~/.gemini/settings.json", SERVER("s", "'httpUrl': '$BASE/mcp'"));
    mw_auto(mcpw_config) *config = discover(box);
    assert_string_equal(endpoint_at(config, 0)->url, "http://localhost/mcp");
    put(box, ".env", "BASE=http://localhost:1\n");
    mw_auto(mcpw_config) *altered = discover(box);
    assert_rows(altered, "gemini-cli/user/s:untrusted");
}

static void values_from_files_and_secret_variables_are_secrets(void **state)
{
    scratch *box = *state;
    put(box, "~/word", "from-a-file\n");
    scratch_setenv(box, "MY_TOKEN", "from-a-variable");
    mw_auto(mcpw_config) *config =
        named(box, "opencode.json",
              "{'mcp': {'s': {'type': 'local', 'command': "
              "['a', '{file:~/word}', '{file:{env:HOME}/word}', '{env:MY_TOKEN}']}}}");
    const mcpw_endpoint *endpoint = endpoint_at(config, 0);
    assert_string_equal(joined(box, endpoint->argv), "a|from-a-file|from-a-file|from-a-variable");
    assert_string_equal(joined(box, endpoint->secrets), "from-a-file|from-a-variable");
    assert_lacks(entry_at(config, 0)->summary, "from-a");
}

static void codex_builds_headers_from_variables(void **state)
{
    scratch *box = *state;
    const char *text = "[mcp_servers.s]\nurl = 'http://localhost/'\nbearer_token_env_var = 'T'\n"
                       "http_headers = {A = '${T}'}\nenv_http_headers = {B = 'T', C = 'NO'}";
    mw_auto(mcpw_config) *unset = named(box, ".codex/config.toml", text);
    assert_rows(unset, "codex/project/s:invalid");
    assert_rules(unset, "");
    scratch_setenv(box, "T", "sesame");
    mw_auto(mcpw_config) *config = named(box, ".codex/config.toml", text);
    assert_string_equal(joined(box, endpoint_at(config, 0)->headers),
                        "Authorization: Bearer sesame|A: ${T}|B: sesame");
    assert_true(mw_strv_has(endpoint_at(config, 0)->secrets, "sesame"));
    assert_string_equal(joined(box, entry_at(config, 0)->header_keys), "Authorization|A|B|C");
}

static void a_bare_url_means_what_its_client_takes_it_for(void **state)
{
    static const struct {
        const char *path;
        const char *text;
        mcpw_transport transport;
    } cases[] = {
        {".cursor/mcp.json", SERVER("s", "'url': 'http://a/'"), MCPW_TRANSPORT_AUTO},
        {"cline_mcp_settings.json", SERVER("s", "'url': 'http://a/'"), MCPW_TRANSPORT_SSE},
        {".codex/config.toml", "mcp_servers.s.url = 'http://a/'", MCPW_TRANSPORT_HTTP},
        {".gemini/settings.json", SERVER("s", "'url': 'http://b/', 'httpUrl': 'http://a/'"),
         MCPW_TRANSPORT_HTTP},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mcpw_config) *config = named(*state, cases[i].path, cases[i].text);
        assert_int_equal(endpoint_at(config, 0)->transport, cases[i].transport);
        assert_string_equal(endpoint_at(config, 0)->url, "http://a/");
    }
}

static void identity_is_what_the_entry_itself_says(void **state)
{
    scratch *box = *state;
    scratch_setenv(box, "V", "v");
    put(box, "~/.claude.json", SERVER("a", "'command': 'x', 'env': {'A': '${V}', 'B': '2'}"));
    put(box, "~/.codex/config.toml", "[mcp_servers.b]\ncommand = 'x'\nenv = {B = '2', A = 'v'}");
    put(box, "~/.cursor/mcp.json", SERVER("a", "'command': 'x', 'env': {'A': 'v', 'B': '3'}"));
    mw_auto(mcpw_config) *config = discover(box);
    const char *first = mw_entry_of(entry_at(config, 0))->identity.hex;
    assert_string_equal(first, mw_entry_of(entry_at(config, 1))->identity.hex);
    assert_string_not_equal(first, mw_entry_of(entry_at(config, 2))->identity.hex);
}

static void references_are_found_with_their_parts(MW_UNUSED void **state)
{
    mw_str rest = MW_STR("$1 ${ ${A:-b c}/${input:key} {env:");
    mw_reference found;
    assert_true(mw_next_reference(&rest, MW_FORM_ANY, &found));
    assert_true(mw_str_is(found.before, "$1 ${ ") && mw_str_is(found.name, "A"));
    assert_true(mw_str_is(found.fallback, "b c"));
    assert_true(mw_next_reference(&rest, MW_FORM_ANY, &found));
    assert_int_equal(found.form, MW_FORM_INPUT);
    assert_true(mw_str_is(found.whole, "${input:key}"));
    assert_false(mw_next_reference(&rest, MW_FORM_ANY, &found));
    assert_true(mw_str_is(rest, " {env:"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_client_expands_its_own_forms),
        scratch_test(cursor_does_not_split_the_path_of_a_program),
        scratch_test(the_workspace_is_the_project_of_the_file),
        scratch_linux_test(each_client_passes_on_its_own_environment),
        scratch_test(claude_code_passes_on_the_users_settings_but_not_a_projects),
        scratch_test(an_env_file_lies_between_the_client_and_the_entry),
        scratch_test(gemini_takes_unset_variables_from_its_env_file),
        scratch_test(values_from_files_and_secret_variables_are_secrets),
        scratch_test(codex_builds_headers_from_variables),
        scratch_test(a_bare_url_means_what_its_client_takes_it_for),
        scratch_test(identity_is_what_the_entry_itself_says),
        cmocka_unit_test(references_are_found_with_their_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
