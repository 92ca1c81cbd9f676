/* Writes an error for a terminal. */
#include "commands/report/page.h"
#include "core/secret/redact.h"

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_error *error = subject;
    mw_page_line(page, MW_PLAIN, "%s", mw_redact(&page->arena, NULL, mw_cstr(error->message)));
    mw_str rest = mw_cstr(mw_redact(&page->arena, NULL, mw_cstr(error->hint)));
    for (mw_str line; error->hint && mw_split(&rest, '\n', &line);)
        mw_page_line(page, MW_DIM, "  %.*s", MW_STR_ARG(line));
}

mcpw_status mcpw_error_render(char **out, const mcpw_error *shown,
                              const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text};
    return mw_render(out, shown, &renderers, options, error);
}
