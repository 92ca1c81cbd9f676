/* Writes what calls for action: servers that failed, and tools that were never used. */
#include "commands/report/html/html.h"

static void write_remarks(mw_page *page, const mw_stack_remark *remark)
{
    const mcpw_server_weight *weight = remark->weight;
    const char *origins = mw_stack_list(page, remark->origins, NULL);
    const char *status = mw_server_status_names[weight->status];
    mw_page_html(page,
                 "<article class=\"card\"><h3>%s <span class=\"status %s\">%s</span></h3>"
                 "<p class=\"note\">%s%s%s</p>\n",
                 weight->name, status, status, mw_stack_list(page, remark->clients, mw_html_client),
                 *origins ? " · " : "", origins);
    if (weight->error)
        mw_page_html(page, "<p>%s</p>\n", weight->error);
    mw_str rest = mw_trim(mw_cstr(weight->stderr_tail));
    if (rest.len > 0) {
        mw_page_raw(page, "<pre>");
        for (mw_str line; mw_split(&rest, '\n', &line);)
            mw_page_html(page, "%s\n", mw_str_dup(&page->arena, mw_trim(line)).ptr);
        mw_page_raw(page, "</pre>\n");
    }
    if (weight->hint)
        mw_page_html(page, "<p><b>Next:</b> %s</p>\n", weight->hint);
    for (size_t i = 0; i < mw_strv_count(weight->warnings); i++)
        mw_page_html(page, "<p><b>Warning:</b> %s</p>\n", weight->warnings[i]);
    mw_page_raw(page, "</article>\n");
}

void mw_html_remarks(mw_page *page, const mw_stack *stack)
{
    mw_stack_remarks remarks = mw_stack_gather_remarks(page, stack);
    if (remarks.count == 0 && !stack->snapshot->file_errors[0])
        return;
    mw_page_raw(page, "<section id=\"remarks\"><div class=\"heading\"><h2>Needs attention</h2>"
                      "</div><div class=\"cards\">\n");
    for (const char *const *text = stack->snapshot->file_errors; *text; text++)
        mw_page_html(page,
                     "<article class=\"card\"><h3>A config <span class=\"status error\">not read"
                     "</span></h3><p>%s</p></article>\n",
                     *text);
    mw_each(remark, &remarks)
        write_remarks(page, *remark);
    mw_page_raw(page, "</div></section>\n");
}

static void write_unused(mw_page *page, const mw_stack_server *server)
{
    mw_page_html(page,
                 "<details><summary><b class=\"dot %s\">%s</b> <span class=\"note\">%s</span> "
                 "<span>%s</span></summary><ul>",
                 mw_html_color(server), server->weight->name, mw_stack_unused_part(page, server),
                 mw_page_plural(page, server->unused.tokens, "token"));
    mw_each(tool, &server->tools)
        if (tool->use == MCPW_USE_UNUSED)
            mw_page_html(page, "<li>%s</li>", tool->weight->name);
    mw_page_raw(page, "</ul></details>\n");
}

void mw_html_unused(mw_page *page, const mw_stack *stack)
{
    if (!page->options.usage || stack->windows.count == 0)
        return;
    mw_page_raw(page, "<section id=\"unused\"><div class=\"heading\"><h2>Never used</h2>"
                      "<p>By the transcripts that were read. <code>mcpw slim</code> plans a "
                      "lighter stack.</p></div><div class=\"cards\">\n");
    mw_each(window, &stack->windows) {
        mw_page_html(page, "<article class=\"card\"><h3>%s</h3><p class=\"note\">%s</p>\n",
                     mw_html_window_name(page, window), mw_stack_verdict(page, window));
        mw_each(server, &window->wasteful)
            write_unused(page, *server);
        mw_page_raw(page, "</article>\n");
    }
    mw_page_raw(page, "</div></section>\n");
}
