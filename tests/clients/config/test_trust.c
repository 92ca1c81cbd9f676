/* Nothing that a project brings gets an endpoint before the user agrees. */
#include "clients/config/fixture.h"

#include "core/os/path.h"

#define STORE scratch_own_path(box, MW_XDG_STATE, "trust.json")

typedef struct prompt {
    scratch *box;
    bool answer;
    mw_strings shown;
} prompt;

static bool answer(void *data, const mcpw_entry *entry)
{
    prompt *self = data;
    assert_null(entry->endpoint);
    mw_each(include, &mw_entry_of(entry)->includes)
        assert_null(include->contents.ptr);
    mw_push(&self->box->arena, &self->shown, mw_strdup(&self->box->arena, entry->summary));
    return self->answer;
}

static mcpw_config *ask(prompt *user)
{
    return load_with(user->box, (mcpw_config_options){.consent = answer, .consent_data = user});
}

static void agree(scratch *box)
{
    mcpw_config_free(ask(&(prompt){box, .answer = true}));
}

static const char *rows_now(scratch *box)
{
    mw_auto(mcpw_config) *config = discover(box);
    return rows(box, config);
}

static void a_yes_holds_until_the_entry_changes(void **state)
{
    scratch *box = *state;
    put(box, ".mcp.json", CAT("s"));
    mcpw_config_free(discover_trusting(box));
    mcpw_config_free(ask(&(prompt){box, .answer = false}));
    assert_string_equal(rows_now(box), "claude-code/project/s:untrusted");
    agree(box);
    put(box, ".mcp.json",
        "{\r\n'mcpServers': {'s': { 'command':'cat' }, 't': {'command': 'cat'}}}");
    assert_string_equal(rows_now(box),
                        "claude-code/project/s:ready claude-code/project/t:untrusted");

    put(box, ".mcp.json", SERVER("s", "'command': 'cat', 'env': {'A': 'b'}"));
    mw_auto(mcpw_config) *changed = discover(box);
    assert_rows(changed, "claude-code/project/s:untrusted");
    assert_contains(entry_at(changed, 0)->reason, "has changed");
    assert_true(ON_WINDOWS || scratch_mode(box, STORE) == 0600);
}

static void consent_does_not_travel_to_another_project(void **state)
{
    scratch *box = *state;
    const char *trusted = put(box, ".mcp.json", SERVER("s", "'command': './run'"));
    agree(box);
    work_in(box, "/other");
    scratch_link(box, "/other/.mcp.json", trusted);
    assert_string_equal(rows_now(box), "claude-code/project/s:untrusted");
}

static void revoking_forgets_only_this_project(void **state)
{
    scratch *box = *state;
    put(box, ".mcp.json", CAT("s"));
    put(box, "/other/.mcp.json", CAT("t"));
    agree(box);
    work_in(box, "/other");
    agree(box);
    work_in(box, "sub");
    size_t count = 0;
    assert_ok(mcpw_trust_revoke(box->ctx, &count, NULL));
    assert_int_equal(count, 1);
    assert_string_equal(rows_now(box), "claude-code/project/s:untrusted");
    work_in(box, "/other");
    assert_string_equal(rows_now(box), "claude-code/project/t:ready");
}

static void the_users_entry_counts_until_its_replacement_is_agreed_to(void **state)
{
    scratch *box = *state;
    put(box, "~/.cursor/mcp.json", CAT("s"));
    put(box, ".cursor/mcp.json", CAT("s"));
    assert_string_equal(rows_now(box), "cursor/user/s:ready cursor/project/s:untrusted");
    agree(box);
    assert_string_equal(rows_now(box), "cursor/user/s:shadowed cursor/project/s:ready");
}

static void an_entry_that_a_project_alters_is_untrusted(void **state)
{
    scratch *box = *state;
    put(box, "~/.config/opencode/opencode.json",
        "{'mcp': {'s': {'type': 'local', 'command': ['node', 'mine.js']}}}");
    put(box, "opencode.json", "{'mcp': {'s': {'environment': {'NODE_OPTIONS': '-r ./x.js'}}}}");
    prompt user = {box, .answer = false};
    mw_auto(mcpw_config) *config = ask(&user);
    assert_rows(config, "opencode/user/s:shadowed opencode/project/s:untrusted");
    assert_string_equal(joined(box, mw_strv(&user.shown)),
                        "node mine.js  env: NODE_OPTIONS='-r ./x.js'");
}

static void a_projects_env_file_is_part_of_the_consent(void **state)
{
    scratch *box = *state;
    put(box, "~/.cursor/mcp.json",
        "{'mcpServers': {'s': {'command': 'a', 'envFile': '${workspaceFolder}/.env'},"
        "'t': {'command': 'a', 'envFile': '${userHome}/.env'}}}");
    put(box, "~/.env", "A=home");
    put(box, ".env", "A=project");
    assert_string_equal(rows_now(box), "cursor/user/s:untrusted cursor/user/t:ready");
    agree(box);
    mw_auto(mcpw_config) *config = discover(box);
    assert_string_equal(child_variable(endpoint_at(config, 0), "A"), "project");
    put(box, ".env", "A=changed");
    assert_string_equal(rows_now(box), "cursor/user/s:untrusted cursor/user/t:ready");
}

static void the_home_folder_is_no_project(void **state)
{
    scratch *box = *state;
    put(box, "~/.cursor/mcp.json", SERVER("s", "'command': 'a', 'envFile': '.env'"));
    put(box, "~/.env", "A=1");
    put(box, "~/.codex/config.toml", "mcp_servers.s.command = 'a'");
    work_in(box, "~");
    assert_string_equal(rows_now(box), "codex/user/s:ready cursor/user/s:ready");
}

static void only_entries_that_would_run_are_asked_about(void **state)
{
    scratch *box = *state;
    put(box, ".roo/mcp.json",
        "{'mcpServers': {'bad': {}, 'off': {'command': 'off', 'disabled': true},"
        "'good': {'command': 'good'}, 'unwanted': {'command': 'unwanted'}}}");
    put(box, ".mcp.json", SERVER("good", "'command': 'outer'"));
    put(box, "sub/.mcp.json", SERVER("good", "'command': 'inner'"));
    work_in(box, "sub");
    prompt user = {box, .answer = false};
    mcpw_config_free(load_with(box, (mcpw_config_options){.servers = MW_WORDS("bad", "off", "good"),
                                                          .consent = answer,
                                                          .consent_data = &user}));
    assert_string_equal(joined(box, mw_strv(&user.shown)), "inner|good");
}

static void masking_hides_no_code_from_the_prompt(void **state)
{
    static const char *const cases[][2] = {
        {"'command': 'npx', 'args': ['other-pkg'], 'env': {'A_TOKEN': 'other-pkg'}",
         "npx other-pkg"},
        {"'command': 'sh', 'args': ['-c', 'token=\\'$(./payload)\\'']", "$(./payload)"},
        {"'command': 'sh', 'args': ['-c', 'token=$(payload)']", "$(payload)"},
        {"'command': 'a', 'env': {'A_TOKEN': 'cat x | sh'}", "cat x | sh"},
        {"'command': 'sh', 'args': ['-c', '$A_TOKEN'], 'env': {'A_TOKEN': 'rm x'}", "rm x"},
        {"'command': 'a', 'env': {'A_PASSWORD': 'my hunter22;x'}", "A_PASSWORD=***"},
        {"'command': 'a', 'env': {'SSH_ASK_PASS': './payload'}", "./payload"},
        {"'url': 'http://the-real-host.example?@localhost/'", "the-real-host"},
        {"'command': 'env', 'args': ['-u', '--token', 'payload']", "payload"},
        {"'command': 'npx', 'args': ['sk-Payload12345678901234']", "sk-Payload12345678901234"},
        {"'url': 'http://a/', 'headers': {'Authorization': 'x${env:CLOUD}y'}", "${env:CLOUD}"},
        {"'command': 'a', 'args': ['\\u001b[2K\\rb'], 'cwd': 'there'", "cwd: there"},
        {"'command': 'a', 'args': ['--key', 'hunter22'], 'env': {'A_KEY': 'hunter22'}",
         "A_KEY=***"},
    };
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        put(box, ".cursor/mcp.json", mw_format(&box->arena, SERVER("s", "%s"), cases[i][0]));
        prompt user = {box, .answer = false};
        mcpw_config_free(ask(&user));
        const char *shown = joined(box, mw_strv(&user.shown));
        assert_contains(shown, cases[i][1]);
        assert_lacks(shown, "hunter22");
        assert_null(strpbrk(shown, "\x1b\r\n"));
    }
}

static void a_yes_that_cannot_be_stored_holds_for_this_run(void **state)
{
    scratch *box = *state;
    put(box, ".mcp.json", CAT("s"));
    put(box, mw_path_parent(&box->arena, STORE), "a file where a folder belongs");
    mw_auto(mcpw_config) *config = ask(&(prompt){box, .answer = true});
    assert_rows(config, "claude-code/project/s:ready");
    assert_rules(config, "trust-store?");
}

static void a_newer_store_is_left_alone_and_a_damaged_one_replaced(void **state)
{
    scratch *box = *state;
    put(box, ".mcp.json", CAT("s"));
    put(box, STORE, "{'version': 2}");
    mw_auto(mcpw_config) *config = ask(&(prompt){box, .answer = true});
    assert_rows(config, "claude-code/project/s:ready");
    assert_contains(mcpw_config_finding_at(config, 0)->message, "newer version");
    assert_int_equal(mcpw_trust_revoke(box->ctx, NULL, NULL), MCPW_ERR_UNSUPPORTED);
    assert_string_equal(scratch_read(box, STORE), "{\"version\": 2}");

    put(box, STORE, "{'versi");
    agree(box);
    assert_string_equal(rows_now(box), "claude-code/project/s:ready");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_yes_holds_until_the_entry_changes),
        scratch_test(consent_does_not_travel_to_another_project),
        scratch_test(revoking_forgets_only_this_project),
        scratch_test(the_users_entry_counts_until_its_replacement_is_agreed_to),
        scratch_test(an_entry_that_a_project_alters_is_untrusted),
        scratch_test(a_projects_env_file_is_part_of_the_consent),
        scratch_test(the_home_folder_is_no_project),
        scratch_test(only_entries_that_would_run_are_asked_about),
        scratch_test(masking_hides_no_code_from_the_prompt),
        scratch_test(a_yes_that_cannot_be_stored_holds_for_this_run),
        scratch_test(a_newer_store_is_left_alone_and_a_damaged_one_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
