/* Draws each client's context window as a bar, with what the client sends into it. */
#include "commands/report/html/html.h"
#include "text/tokenizer/tokenizer.h"

/* An older snapshot has only the sum for a client, which is then split by weight. */
static double sent_by(const mw_stack_window *window, const mcpw_server_weight *server)
{
    if (server->sent_tokens >= 0)
        return (double)server->sent_tokens;
    return (double)window->totals.sent_tokens * mw_share_of(server->tokens, window->totals.tokens);
}

/* The bar stands for the window. If more is sent than fits, a mark shows where the window ends. */
static void write_bar(mw_page *page, const mw_stack_window *window)
{
    const mcpw_totals *totals = &window->totals;
    int64_t length = MW_MAX(totals->sent_tokens, totals->model_window);
    mw_page_html(page, "<div class=\"bar\" style=\"--limit:%s\"><span style=\"width:%s\">",
                 mw_html_length(page, mw_share_of(totals->model_window, length)),
                 mw_html_length(page, mw_share_of(totals->sent_tokens, length)));
    mw_each(server, &window->servers) {
        double share = sent_by(window, (*server)->weight) / (double)MW_MAX(totals->sent_tokens, 1);
        mw_page_html(page, "<i class=\"%s\" style=\"width:%s\" title=\"%s\"></i>",
                     mw_html_color(*server), mw_html_length(page, share), (*server)->name);
    }
    mw_page_html(page, "</span><span class=\"later\" style=\"width:%s\"></span></div>\n",
                 mw_html_length(page, mw_share_of(totals->later_tokens, length)));
}

static void write_window(mw_page *page, const mw_stack_window *window)
{
    const mcpw_totals *totals = &window->totals;
    int64_t excess = totals->sent_tokens - totals->model_window;
    mw_page_html(page,
                 "<article class=\"window%s\"><div><h3>%s</h3><p class=\"note\">%s</p></div>"
                 "<p class=\"share\">%s</p>\n<div class=\"chart\">"
                 "<p class=\"room\"><b>%s</b> of %s tokens",
                 excess > 0 ? " over" : "", mw_html_window_name(page, window),
                 totals->model ? totals->model : "unknown model", mw_stack_sent_share(page, window),
                 mw_page_count(page, totals->sent_tokens),
                 mw_page_count(page, totals->model_window));
    if (excess > 0)
        mw_page_html(page, ", which is %s too many", mw_page_count(page, excess));
    if (totals->later_tokens > 0)
        mw_page_html(page, ". Up to %s more load later", mw_page_count(page, totals->later_tokens));
    mw_page_raw(page, ".</p>");
    write_bar(page, window);
    const char *estimate = mw_tokenizer_estimate_note(totals->model_tokenizer);
    mw_page_html(page, "<p class=\"note\">Counted with %s. %s</p></div></article>\n",
                 estimate ? estimate : totals->model_tokenizer, totals->assumption);
}

void mw_html_windows(mw_page *page, const mw_stack *stack)
{
    if (stack->windows.count == 0)
        return;
    mw_page_raw(
        page, "<section id=\"windows\"><div class=\"heading\"><h2>Sent before the first prompt</h2>"
              "<p>Estimates, in the tokens of each client's model. A bar is that model's "
              "window.</p></div>\n<div class=\"windows\">\n");
    mw_each(window, &stack->windows)
        write_window(page, window);
    mw_page_raw(page, "</div></section>\n");
}
