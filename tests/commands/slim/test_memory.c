/* Guards, plans and undoing, with each allocation failing in turn. */
#include "clients/config/fixture.h"
#include "clients/permissions/permissions.h"
#include "support/scarce.h"

#include <mcpw/report.h>

#define WRAPPED                                                                        \
    "{'mcpServers':{'a':{'command':'/x/mcpw','args':['serve','--name','a','--policy'," \
    "'/x/mcpw/policies/a.json','--','srv','b']}}}"
#define UNWRAPPED "{\"mcpServers\":{\"a\":{\"command\":\"srv\",\"args\":[\"b\"]}}}"

static void guards_fail_or_name(void **state)
{
    scratch *box = *state;
    put(box, "~/.claude/settings.json", "{'hooks':{'PreToolUse':[{'matcher':'mcp__a__del.*'}]}}");
    bool reached = true;
    for (long nth = 1; reached; nth++) {
        mw_auto(mw_arena) arena = {0};
        scarce_begin(nth);
        const char *file =
            mw_permissions_naming(mw_permissions_read(&arena, box->ctx, "a"), "delete");
        reached = scarce_end();
        assert_true(file || arena.failed);
    }
}

static void a_permission_file_is_read_once_for_all_servers(void **state)
{
    scratch *box = *state;
    mw_permission_files files = {.arena = &box->arena};
    mw_process_view view = mw_own_view(box->ctx);
    put(box, "~/.claude/settings.json", "{'permissions':{'deny':['mcp__a__x','mcp__b__y']}}");
    assert_non_null(
        mw_permissions_naming(mw_permissions_read_for(&box->arena, &files, view, "a"), "x"));
    put(box, "~/.claude/settings.json", "{}");
    const mw_permissions *second = mw_permissions_read_for(&box->arena, &files, view, "b");
    assert_non_null(mw_permissions_naming(second, "y"));
    assert_null(mw_permissions_naming(second, "x"));
}

static void undo_leaves_the_file_old_or_new(void **state)
{
    scratch *box = *state;
    bool reached = true;
    for (long nth = 1; reached; nth++) {
        put(box, "~/.cursor/mcp.json", WRAPPED);
        const char *before = scratch_read(box, "~/.cursor/mcp.json");
        mcpw_slim *slim = NULL;
        scarce_begin(nth);
        mcpw_status status = mcpw_slim_plan_undo(&slim, box->ctx, NULL, NULL);
        status = status == MCPW_OK ? mcpw_slim_apply(slim, NULL) : status;
        reached = scarce_end();
        mcpw_slim_free(slim);
        const char *after = scratch_read(box, "~/.cursor/mcp.json");
        assert_true(status == MCPW_OK || reached);
        if (status == MCPW_OK || !mw_equal(after, before))
            assert_string_equal(after, UNWRAPPED);
    }
}

static void a_plan_fails_or_renders(void **state)
{
    scratch *box = *state;
    const char *script = scratch_write(
        box, "server.sh",
        "while read -r line; do id=${line#*\\\"id\\\":}; id=${id%%[,\\}]*}; case $line in\n"
        "*'\"initialize\"'*) "
        "r='\"protocolVersion\":\"2025-06-18\",\"capabilities\":{\"tools\":{}}';;\n"
        "*tools/list*) r='\"tools\":[{\"name\":\"a_b\",\"inputSchema\":{\"type\":\"object\"}}]';;\n"
        "*) continue;; esac; echo "
        "\"{\\\"jsonrpc\\\":\\\"2.0\\\",\\\"id\\\":$id,\\\"result\\\":{$r}}\"; "
        "done\n");
    scratch_write(box, "AGENTS.md", "Call a_b.");
    mw_auto(mcpw_config) *config = named(
        box, ".mcp.json",
        mw_format(&box->arena, "{'mcpServers':{'a':{'command':'/bin/sh','args':['%s']}}}", script));
    mcpw_render_options verbose = {.size = sizeof verbose, .verbose = true};
    bool reached = true;
    for (long nth = 1; reached; nth++) {
        mcpw_slim *slim = NULL;
        mw_auto(char) *text = NULL;
        scarce_begin(nth);
        mcpw_status status = mcpw_slim_plan(&slim, config, NULL, NULL);
        status = status == MCPW_OK ? mcpw_slim_render(&text, slim, &verbose, NULL) : status;
        reached = scarce_end();
        mcpw_slim_free(slim);
        assert_true(status == MCPW_OK || (reached && status == MCPW_ERR_MEMORY));
        if (!reached)
            assert_contains(text, "a_b (named in");
    }

    mcpw_slim *slim = NULL;
    assert_ok(mcpw_slim_plan(&slim, config, NULL, NULL));
    assert_int_equal(mcpw_slim_server_count(slim), 1);
    assert_int_equal(mcpw_slim_file_count(slim), 1);
    const mcpw_slim_server *server = mcpw_slim_server_at(slim, 0);
    assert_int_equal(mcpw_slim_pin_count(server), 1);
    assert_string_equal(mcpw_slim_pin_at(server, 0)->tool, "a_b");
    assert_null(mcpw_slim_pin_at(server, 1));
    assert_string_equal(server->pins[0].tool, "a_b");
    assert_null(server->pins[1].tool);
    mcpw_slim_free(slim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(guards_fail_or_name),
        scratch_test(a_permission_file_is_read_once_for_all_servers),
        scratch_test(undo_leaves_the_file_old_or_new),
        scratch_test(a_plan_fails_or_renders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
