/* Writes the frame of the page, and makes the names that its sections share. */
#include "clients/ai_client.h"
#include "commands/report/html/html.h"
#include "core/base/base64.h"
#include "core/base/digest.h"

const char *mw_html_client(const char *client)
{
    const mw_dialect *dialect = mw_dialect_find(client);
    return dialect ? dialect->client->title : client;
}

const char *mw_html_window_name(mw_page *page, const mw_stack_window *window)
{
    return mw_stack_in_project(page, mw_html_client(window->totals.client), window->totals.project);
}

const char *mw_html_id(mw_page *page, const mw_stack_server *server)
{
    return mw_format(&page->arena, "s%zu", server->number);
}

const char *mw_html_color(const mw_stack_server *server)
{
    static const char *const classes[] = {"c0", "c1", "c2", "c3", "c4",
                                          "c5", "c6", "c7", "c8", "c9"};
    return classes[server->color % MW_COUNT(classes)];
}

const char *mw_html_length(mw_page *page, double share)
{
    int hundredths = share > 0 ? (int)(MW_MIN(share, 1) * 10000 + 0.5) : 0;
    return mw_format(&page->arena, "%d.%02d%%", hundredths / 100, hundredths % 100);
}

static const char *script_hash(mw_page *page)
{
    mw_digest digest = mw_sha256(mw_cstr(mw_html_script));
    char bytes[sizeof digest.hex / 2];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] =
            (char)(mw_hex_value(digest.hex[2 * i]) * 16 + mw_hex_value(digest.hex[2 * i + 1]));
    mw_auto(mw_buf) hash = {0};
    mw_base64_encode(&hash, (mw_str){bytes, sizeof bytes});
    return mw_buf_keep(&page->arena, &hash).ptr;
}

/* The policy lets nothing load, and no script run but ours. The icon keeps browsers from asking. */
static void write_head(mw_page *page)
{
    mw_page_html(page,
                 "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                 "base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; "
                 "script-src 'sha256-%s'\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<title>What the MCP servers weigh</title>\n"
                 "<link rel=\"icon\" href=\"data:,\">\n<style>",
                 script_hash(page));
    mw_page_raw(page, mw_html_style);
    mw_page_raw(page, "</style>\n<script>");
    mw_page_raw(page, mw_html_script);
    mw_page_raw(page, "</script>\n</head>\n");
}

static void write_headline(mw_page *page, const mw_stack *stack)
{
    if (stack->windows.count == 0) {
        mw_page_raw(page, "<h1>No server was weighed</h1>\n");
        return;
    }
    const char *most = mw_stack_sent_share(page, &stack->windows.items[0]);
    const char *least = mw_stack_sent_share(page, &stack->windows.items[stack->windows.count - 1]);
    mw_page_raw(page, "<h1>Tools fill ");
    if (!mw_equal(least, most))
        mw_page_html(page, "<em>%s</em> to ", least);
    mw_page_html(page, "<em>%s</em> of the window up front</h1>\n", most);
}

static void write_header(mw_page *page, const mw_stack *stack)
{
    const mcpw_snapshot *snapshot = stack->snapshot;
    mw_page_html(page, "<header>\n<p class=\"brand\"><b>mcpw</b> scan <span>%s</span></p>\n",
                 mw_format(&page->arena, "%.10s", mw_cstr(snapshot->scanned_at).ptr));
    write_headline(page, stack);
    mw_page_html(page,
                 "<nav aria-label=\"Sections\"><a href=\"#servers\">%s</a>"
                 "<a href=\"#tools\">%s</a>",
                 mw_page_plural(page, snapshot->distinct_totals.servers, "server"),
                 mw_page_plural(page, snapshot->distinct_totals.tools, "tool"));
    int64_t unweighed = 0;
    int64_t unused = 0;
    mw_each(server, &stack->distinct) {
        bool is_unweighed = false;
        mw_each(entry, &(*server)->entries)
            is_unweighed |= mw_server_is_unweighed((*entry)->weight);
        unweighed += is_unweighed;
        unused += (*server)->unused.tools;
    }
    int64_t unread = (int64_t)mw_strv_count(snapshot->file_errors);
    if (unused > 0)
        mw_page_html(page, "<a href=\"#unused\">%s never used</a>", mw_page_count(page, unused));
    if (unweighed > 0)
        mw_page_html(page, "<a class=\"error\" href=\"#remarks\">%s not weighed</a>",
                     mw_page_plural(page, unweighed, "server"));
    if (unread > 0)
        mw_page_html(page, "<a class=\"error\" href=\"#remarks\">%s not read</a>",
                     mw_page_plural(page, unread, "config"));
    mw_page_raw(page, "</nav>\n</header>\n");
}

void mw_html_write(mw_page *page, const void *subject)
{
    const mw_stack stack = mw_stack_arrange(page, subject);
    write_head(page);
    mw_page_raw(page, "<body>\n");
    write_header(page, &stack);
    mw_page_raw(page, "<main>\n");
    mw_html_windows(page, &stack);
    mw_html_map(page, &stack);
    mw_html_remarks(page, &stack);
    mw_html_unused(page, &stack);
    mw_html_servers(page, &stack);
    mw_html_tools(page, &stack);
    mw_page_html(page,
                 "</main>\n<footer>%s A tool weighs the tokens of its name, description and input "
                 "schema. What a client sends is an estimate, which follows its own framing and "
                 "deferral. Memory is what a server's processes held once it had listed its tools, "
                 "and each running client starts its own.</footer>\n</body>\n</html>\n",
                 mw_stack_summary(page, &stack));
}
