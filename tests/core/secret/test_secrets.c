/* Masking secrets, in messages and in the excerpts of findings. */
#include "support/scratch.h"

#include "core/findings/findings.h"
#include "core/secret/conceal.h"
#include "core/secret/harmless.h"

/* Put together here, so that no scanner takes this file for a leak. */
#define GITHUB_TOKEN \
    "ghp"            \
    "_0123456789abcdefghijABCDEFGHIJ012345"

static void names_tell_secrets_from_settings(MW_UNUSED void **state)
{
    static const char *const secret[] = {
        "GITHUB_TOKEN",
        "PGPASSWORD",
        "apiKey",
        "X-Api-Key",
        "Authorization",
        "--client-secret",
        "MYSQL_PWD",
        "SLACK_WEBHOOK_URL",
        "SENTRY_DSN",
        "Cookie",
        "MNEMONIC",
        "SEED_PHRASE",
        "AZURE_CONNECTION_STRING",
    };
    static const char *const plain[] = {
        "PATH",          "PWD",      "MAX_TOKENS", "TOKEN_FILE",  "AUTHOR",
        "SSH_AUTH_SOCK", "KEYBOARD", "PUBLIC_KEY", "RANDOM_SEED", "CONNECTION_TIMEOUT",
    };
    for (size_t i = 0; i < MW_COUNT(secret); i++)
        assert_true(mw_name_is_secret(mw_cstr(secret[i])));
    for (size_t i = 0; i < MW_COUNT(plain); i++)
        assert_false(mw_name_is_secret(mw_cstr(plain[i])));
}

static void text_gives_its_secrets_away(MW_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"using " GITHUB_TOKEN " now", "using *** now"},
        {"postgres://app:p@ss@db/main", "postgres://app:***@db/main"},
        {"https://h.example/mcp?api_key=abc&x=1", "https://h.example/mcp?api_key=***&x=1"},
        {"https://h.example/s/0b9f1c2e-77aa-4c1d-9e55-3f2a1b0c9d8e/mcp",
         "https://h.example/s/***/mcp"},
        {"Authorization: Bearer abc123def", "Authorization: Bearer ***"},
        {"{\"apiKey\": \"two words\", \"a\": \"b\"}", "{\"apiKey\": \"***\", \"a\": \"b\"}"},
        {"{\\\"token\\\":\\\"abc\\\"}", "{\\\"token\\\":\\\"***\\\"}"},
        {"[\"--password\", \"open sesame\"]", "[\"--password\", \"***\"]"},
        {"TOKEN = \"${TOKEN:-fallback}\"", "TOKEN = \"${TOKEN:-***}\""},
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(mw_redact(&arena, NULL, mw_cstr(cases[i][0])), cases[i][1]);
}

static void a_config_that_does_not_parse_keeps_its_secrets(MW_UNUSED void **state)
{
    static const char *const cases[] = {
        "“DB_PASSWORD”: “hunter”,",
        "[“--token”, “hunter”]",
        "\"DB_PASSWORD\" \"hunter\"",
        "\"DB_PASSWORD\": \"\"hunter\"\"",
        "\"DB_PASSWORD\": [\"hunter\"]",
        "\"DB_PASSWORD\": hunter",
        "\"DB_PASSWORD\": \"a\"hunter\"",
        "\"DB_PASSWORD\":\u00a0\"hunter",
        "API_KEY2 = 'a b hunter'",
        "\"X-API-Key: hunter\"",
        "\"Authorization:Bearer hunter\"",
        "\"Cookie: a=1; b=hunter\"",
        "postgresql://u:Zk3/hunter@localhost/db",
        "Uid=sa;Pwd=a,b)hunter;",
        "\"APPKEY\": \"$hunter\"",
        "scott/hunter@orcl",
        "jdbc:oracle:thin:scott/hunter@//10.0.0.1:1521/x",
        "--db=root:a@hunter@10.0.0.1",
        "npx -y mysql-server -p hunter",
        "[\"-p\",\n \"a hunter\"]",
        "mysql -phunter2",
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_lacks(mw_redact_config(&arena, NULL, mw_cstr(cases[i])), "hunter");
    const char *plain =
        "\"auth\": {\"TOKEN\": \"\", \"url\": \"http://h:80/a@b\", \"--sort-key\", \"id\"}";
    assert_string_equal(mw_redact_config(&arena, NULL, mw_cstr(plain)), plain);
}

static void ordinary_text_stays(MW_UNUSED void **state)
{
    static const char *const cases[] = {
        "invalid token: expired",
        "\"API_TOKEN\": \"${API_TOKEN}\"",
        "\"Authorization\": \"Bearer ${env:TOKEN}\"",
        "\"API_KEY\": \"YOUR_KEY_HERE\"",
        "npm_config_registry_is_not_set",
        "/usr/lib/node_modules/@modelcontextprotocol/server-sequential-thinking/dist/index.js",
        "Bearer realm=\"example\"",
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(mw_redact(&arena, NULL, mw_cstr(cases[i])), cases[i]);
}

static void packages_and_ports_are_no_passwords(MW_UNUSED void **state)
{
    static const char *const cases[] = {
        "@scope/name@tag",
        "owner/repo@v1.2",
        "mcp/git@sha256:ab",
        "npm:name@tag",
        "github.com/owner/repo@tag",
        "git@github.com:owner/repo",
        "/usr/bin/npx -y -p name serve",
        "\"command\": \"npx\", \"args\": [\"-p\", \"name\"]",
        "podman -p 127.0.0.1:80:80/tcp",
        "server -p /srv/notes -port=80",
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(mw_redact_config(&arena, NULL, mw_cstr(cases[i])), cases[i]);
    mw_secrets secrets = {0};
    mw_secrets_learn_argv(
        &arena, &secrets,
        (const char *const[]){"npx", "-p", "one", "-p", "two", "db", "-p", "walrus", NULL});
    assert_string_equal(mw_redact(&arena, &secrets, MW_STR("one two walrus")), "one two ***");
}

static void known_values_are_masked_anywhere(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_secrets secrets = {0};
    mw_secrets_learn_pairs(
        &arena, &secrets, (const char *const[]){"DB_PASSWORD=cat", "MODE=debug", "AUTH=true", NULL},
        '=');
    mw_secrets_learn_argv(&arena, &secrets,
                          (const char *const[]){"run", "--token", "walrus", "--key=a b c d", NULL});
    assert_string_equal(
        mw_redact(&arena, &secrets, MW_STR("cat catalog debug true walruses a b c d")),
        "*** catalog debug true ***es ***");
}

static void few_values_are_harmless(MW_UNUSED void **state)
{
    static const char *const harmless[] = {
        "1",
        "30000",
        "30s",
        "1.2.3",
        "2025-06-18",
        "True",
        "debug",
        "~/My Notes/a.db",
        "C:\\Users\\me",
        "/usr/bin:/bin",
        "http://localhost:8080/mcp",
        "https://git.example/api/v4",
    };
    static const char *const private[] = {
        "walrus",
        "7654321",
        "555-0100-7788",
        "/k3J9xQ2m/w5",
        "/bin/db walrus",
        "https://h.example/walrus",
        "https://h.example?a=b",
        "https://u:p@h.example",
        "https://e7k2m9q4.example",
        "debug walrus",
    };
    for (size_t i = 0; i < MW_COUNT(harmless); i++)
        assert_true(mw_is_harmless(mw_cstr(harmless[i])));
    for (size_t i = 0; i < MW_COUNT(private); i++)
        assert_false(mw_is_harmless(mw_cstr(private[i])));
}

static void a_config_shows_only_what_has_a_reason(MW_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"{'command': 'npx', 'args': ['-y', 'left-pad', 'pw', '--user=pw', 'A=pw']}",
         "{'command': 'npx', 'args': ['-y', 'left-pad', '**', '--user=**', 'A=**']}"},
        {"env = { A = \"pw”, B = \"${HOME}/a\" }", "env = { A = \"**”, B = \"${HOME}/a\" }"},
        {"\"A: \"pw\", \"B\": \"pw\" // pw", "\"***\"**\", \"*\": \"**\" *****"},
        {"[mcp_servers.'a b'.e”nv] A = \"pw\"", "[mcp_servers.'a b'.e”********\"**\""},
        {"{'args': '-u', 'pin': '-u'}", "{'args': '-u', 'pin': '**'}"},
        {"args = [\"\\\"/my notes/a\\\"\", \"'pw'\"]",
         "args = [\"\\\"/my notes/a\\\"\", \"****\"]"},
        {"url = 'https://h.example/pw?a=pw'", "url = 'https://h.example********'"},
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(mw_conceal(&arena, mw_cstr(cases[i][0])).ptr, cases[i][1]);
}

static void only_the_home_folder_becomes_a_tilde(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_str text = MW_STR("/home/al. \\/home\\/al\\/a %2Fhome%2Fal /home/alf /home/al.b");
    assert_string_equal(mw_redact_home(&arena, "/home/al/", text).ptr,
                        "~. ~\\/a ~ /home/alf /home/al.b");
    assert_string_equal(mw_redact_home(&arena, "/root", MW_STR("/srv/root /root")).ptr,
                        "/srv/root ~");
}

static void a_location_counts_characters_and_masks_its_line(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_source source = {.path = "f",
                        .text = MW_STR("\ufeff[\"--token\",\r\n \"é-secret\", oops]\r\n")};
    const mcpw_location *where =
        mw_locate(&arena, (mw_place){&source, {strstr(source.text.ptr, "oops"), 4}});
    assert_int_equal(where->line, 2);
    assert_int_equal(where->column, 14);
    assert_string_equal(where->excerpt, " \"*********\", ****]");
    assert_string_equal(where->excerpt + where->excerpt_offset, "****]");
}

static void a_long_line_is_cut_without_baring_a_secret(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    const char *text = mw_format(&arena, "%300s %s %60s true %300s", "a", GITHUB_TOKEN, "b", "c");
    mw_source source = {.path = "f", .text = mw_cstr(text)};
    const mcpw_location *where = mw_locate(&arena, (mw_place){&source, {strstr(text, "true"), 4}});
    assert_true(mw_starts_with(mw_cstr(where->excerpt), "...*****"));
    assert_true(mw_starts_with(mw_cstr(where->excerpt + where->excerpt_offset), "true"));
    assert_lacks(where->excerpt, "012345");
}

static void an_excerpt_that_starts_inside_a_long_secret_hides_it(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    const char *text = mw_format(&arena, "{\"token\": \"%3000s\", oops}", "tail");
    mw_source source = {.path = "f",
                        .text = mw_cstr(mw_format(&arena, "%.11sx%s", text, text + 11))};
    const mcpw_location *where =
        mw_locate(&arena, (mw_place){&source, {strstr(source.text.ptr, "oops"), 4}});
    assert_lacks(where->excerpt, "tail");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_tell_secrets_from_settings),
        cmocka_unit_test(text_gives_its_secrets_away),
        cmocka_unit_test(a_config_that_does_not_parse_keeps_its_secrets),
        cmocka_unit_test(ordinary_text_stays),
        cmocka_unit_test(packages_and_ports_are_no_passwords),
        cmocka_unit_test(known_values_are_masked_anywhere),
        cmocka_unit_test(few_values_are_harmless),
        cmocka_unit_test(a_config_shows_only_what_has_a_reason),
        cmocka_unit_test(only_the_home_folder_becomes_a_tilde),
        cmocka_unit_test(a_location_counts_characters_and_masks_its_line),
        cmocka_unit_test(a_long_line_is_cut_without_baring_a_secret),
        cmocka_unit_test(an_excerpt_that_starts_inside_a_long_secret_hides_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
