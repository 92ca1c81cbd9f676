/* Any bytes as a transcript: the run succeeds, and each tool in its rows counts as used. */
#include "commands/usage/usage.h"

#include "core/os/file.h"
#include "fuzz/temporary.h"

#include <mcpw/report.h>

static const char *write_temporary(mw_arena *arena, const uint8_t *data, size_t size)
{
    const char *path = fuzz_temporary_path(arena, "transcript");
    /* Not mw_file_write(), which would wait for the disk each time. */
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    const char *path = write_temporary(&arena, data, size);
    const char *const paths[] = {path, NULL};
    const mcpw_usage_options options = {.size = sizeof options, .paths = paths};
    mcpw_context *ctx = NULL;
    mw_auto(mcpw_usage) *usage = NULL;
    require(mcpw_context_new(&ctx, NULL, NULL) == MCPW_OK);
    require(mcpw_usage_run(&usage, ctx, &options, NULL) == MCPW_OK);
    mcpw_context_free(ctx);
    require(mw_file_remove(path, NULL) == MCPW_OK);

    const mcpw_usage_row *row = NULL;
    for (size_t i = 0; (row = mcpw_usage_row_at(usage, i)); i++) {
        int64_t calls = 0;
        mcpw_usage_of(usage, row->client, mw_cstr(row->server).ptr, row->tool, &calls);
        require(calls >= row->calls && row->calls > 0);
    }
    for (mcpw_format format = MCPW_FORMAT_TEXT; format <= MCPW_FORMAT_JSON; format++) {
        const mcpw_render_options style = {.size = sizeof style, .format = format, .width = 60};
        mw_auto(char) *report = NULL;
        require(mcpw_usage_render(&report, usage, &style, NULL) == MCPW_OK);
    }
    return 0;
}
