/* Any bytes as a transcript: the run succeeds, and each tool in its rows counts as used. */
#include "commands/usage/usage.h"

#include <mcpw/report.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    require(file && fwrite(data, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));

    const char *const paths[] = {path, NULL};
    const mcpw_usage_options options = {.size = sizeof options, .paths = paths};
    mcpw_context *ctx = NULL;
    mw_auto(mcpw_usage) *usage = NULL;
    require(mcpw_context_new(&ctx, NULL, NULL) == MCPW_OK);
    require(mcpw_usage_run(&usage, ctx, &options, NULL) == MCPW_OK);
    mcpw_context_free(ctx);
    (void)fclose(file);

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
