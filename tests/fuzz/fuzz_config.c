/* Any config can be checked, reported and repaired. The input's first line picks the file's path.
 */
#include "clients/config/config.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "fuzz/fuzz.h"

#include <mcpw/mcpw.h>

#define NOWHERE "/nonexistent/mcpw"

static const char *path_for(mw_str line)
{
    static const char *const paths[] = {
        ".mcp.json",          ".vscode/mcp.json",
        ".cursor/mcp.json",   ".gemini/settings.json",
        ".codex/config.toml", ".zed/settings.json",
        "opencode.json",      "claude_desktop_config.json",
        ".claude.json",
    };
    for (size_t i = 0; i < MW_COUNT(paths); i++)
        if (mw_str_is(line, paths[i]))
            return paths[i];
    return "stack.json";
}

static void require_reports(const mcpw_check *check)
{
    static const mcpw_format formats[] = {MCPW_FORMAT_TEXT, MCPW_FORMAT_JSON, MCPW_FORMAT_SARIF,
                                          MCPW_FORMAT_GITHUB};
    for (size_t i = 0; i < MW_COUNT(formats); i++) {
        mw_auto(char) *report = NULL;
        mw_auto(mw_arena) arena = {0};
        mcpw_render_options options = {.size = sizeof options, .format = formats[i]};
        require(mcpw_check_render(&report, check, &options, NULL) == MCPW_OK);
        require(!mw_utf8_find_invalid(mw_cstr(report)) && !strchr(report, '\033'));
        if (formats[i] == MCPW_FORMAT_JSON || formats[i] == MCPW_FORMAT_SARIF)
            require(mw_json_tree(&arena, mw_cstr(report), 1));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_str text = fuzz_text(data, size), line = MW_STR("");
    if (!mw_split(&text, '\n', &line) || !text.ptr)
        return 0;
    mcpw_context_options machine = {
        .size = sizeof machine,
        .environment =
            MW_WORDS("HOME=" NOWHERE, "MCPW_SYSTEM_ROOT=" NOWHERE, "PATH=" NOWHERE, "A=1"),
        .directory = NOWHERE,
        .platform = size % 2 ? MCPW_PLATFORM_LINUX : MCPW_PLATFORM_WINDOWS,
        .max_file_bytes = 1 << 20,
    };
    mw_auto(mcpw_context) *ctx = NULL;
    mw_auto(mcpw_config) *config = NULL;
    mcpw_check *check = NULL;
    mcpw_fix *fix = NULL;
    require(mcpw_context_new(&ctx, &machine, NULL) == MCPW_OK);
    require(mcpw_config_parse(&config, ctx, path_for(line), text.ptr, text.len, NULL, NULL) ==
            MCPW_OK);
    require(mcpw_check_run(&check, config, NULL, NULL) == MCPW_OK);
    require(mcpw_check_result(check) == MCPW_CHECK_FINE || mcpw_check_finding_count(check) > 0);
    require_reports(check);
    mcpw_check_free(check);
    require(mcpw_fix_plan(&fix, config, NULL, NULL) == MCPW_OK);
    mcpw_fix_free(fix);
    return 0;
}
