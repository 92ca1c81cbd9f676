/* Builds a report, and escapes its text for the chosen format. */
#include "commands/report/page.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/clock.h"
#include "core/os/context.h"
#include "core/os/path.h"
#include "core/secret/redact.h"
#include "text/tokenizer/tokenizer.h"

#include <inttypes.h>

mcpw_status mw_render(char **out, const void *subject, const mw_renderers *renderers,
                      const mcpw_render_options *options, mcpw_error **error)
{
    const mw_renderer by_format[] = {
        [MCPW_FORMAT_TEXT] = renderers->text,         [MCPW_FORMAT_JSON] = renderers->json,
        [MCPW_FORMAT_MARKDOWN] = renderers->markdown, [MCPW_FORMAT_SARIF] = renderers->sarif,
        [MCPW_FORMAT_GITHUB] = renderers->github,     [MCPW_FORMAT_HTML] = renderers->html,
    };
    *out = NULL;
    mw_page page = {.arena = MW_CHILD_OF(&page.out)};
    MW_TRY(mw_options_copy(&page.options, sizeof page.options, options, error));
    unsigned format = page.options.format;
    if (format >= MW_COUNT(by_format) || !by_format[format])
        return mw_fail(error, MCPW_ERR_ARGUMENT, "this report does not come in that format");
    if (format != MCPW_FORMAT_TEXT) {
        page.options.color = false;
        page.options.width = 0;
    }
    by_format[format](&page, subject);
    mw_arena_cleanup(&page.arena);
    mcpw_status status = mw_buf_finish(&page.out, out, error);
    mw_buf_cleanup(&page.out);
    return status;
}

bool mw_page_is_markdown(const mw_page *page)
{
    return page->options.format == MCPW_FORMAT_MARKDOWN;
}

void mw_page_raw(mw_page *page, const char *text)
{
    mw_buf_puts(&page->out, text);
}

/* On Windows we write a folder with slashes, but configs and servers use backslashes. */
static mw_str without_home(mw_page *page, mw_str text)
{
    const char *home = page->options.ctx->home;
    if (MW_WINDOWS_PATHS)
        text = mw_redact_home(&page->arena, mw_path_native(&page->arena, home), text);
    return mw_redact_home(&page->arena, home, text);
}

const char *mw_page_printable(mw_page *page, mw_str text)
{
    mcpw_format format = page->options.format;
    bool is_shared = format != MCPW_FORMAT_TEXT && format != MCPW_FORMAT_JSON;
    if (is_shared && page->options.ctx)
        text = without_home(page, text);
    mw_auto(mw_buf) printable = {0};
    mw_buf_add_printable(&printable, text);
    return mw_buf_keep(&page->arena, &printable).ptr;
}

/* Whether `at` would make GitHub link an address, a user or an issue, even after a backslash. */
static bool starts_autolink(const char *text, const char *at)
{
    return *at == '@' || (*at == '#' && mw_is_digit(at[1])) || mw_starts_with(mw_cstr(at), "://") ||
           (*at == '.' && at - text >= 3 && mw_starts_with_nocase((mw_str){at - 3, 3}, "www"));
}

static void add_markdown(mw_buf *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool inside_word = *at == '_' && at > text && mw_is_alnum(at[-1]) && mw_is_alnum(at[1]);
        if (mw_is_one_of(*at, "<>&")) {
            mw_buf_puts(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (mw_is_one_of(*at, "\\`*_[]|~#$!") && !inside_word)
            mw_buf_putc(out, '\\');
        mw_buf_putc(out, *at);
        if (starts_autolink(text, at))
            mw_buf_puts(out, "&#8203;");
    }
}

static void add_html(mw_page *page, mw_str text)
{
    for (const char *at = mw_page_printable(page, text); *at; at++) {
        if (mw_is_one_of(*at, "<>&\"'"))
            mw_buf_printf(&page->out, "&#%d;", *at);
        else
            mw_buf_putc(&page->out, *at);
    }
}

void mw_page_note_estimate(mw_page *page, const char *tokenizer)
{
    const char *note = mw_tokenizer_estimate_note(tokenizer);
    if (note)
        mw_page_paragraph(page, 0, MW_DIM, "Token counts are %s.", note);
}

void mw_page_html(mw_page *page, const char *markup, ...)
{
    va_list args;
    va_start(args, markup);
    for (const char *at; (at = strstr(markup, "%s")); markup = at + 2) {
        mw_buf_add(&page->out, mw_str_between(markup, at));
        add_html(page, mw_cstr(va_arg(args, const char *)));
    }
    va_end(args);
    mw_page_raw(page, markup);
}

static void put(mw_page *page, mw_style style, mw_str text)
{
    static const char *const colors[] = {
        [MW_BOLD] = "\033[1m",   [MW_DIM] = "\033[2m",     [MW_RED] = "\033[31m",
        [MW_GREEN] = "\033[32m", [MW_YELLOW] = "\033[33m", [MW_CYAN] = "\033[36m",
    };
    if (mw_page_is_markdown(page)) {
        const char *emphasis = style == MW_BOLD && text.len > 0 ? "**" : "";
        mw_page_raw(page, emphasis);
        add_markdown(&page->out, mw_page_printable(page, text));
        mw_page_raw(page, emphasis);
        return;
    }
    bool colored = page->options.color && style != MW_PLAIN && text.len > 0;
    mw_page_raw(page, colored ? colors[style] : "");
    mw_buf_add_printable(&page->out, text);
    mw_page_raw(page, colored ? "\033[0m" : "");
}

void mw_page_put(mw_page *page, mw_style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    put(page, style, mw_cstr(mw_vformat(&page->arena, format, args)));
    va_end(args);
}

/* Returns as many whole words as fit, and at least one word. */
static mw_str first_line(mw_str text, size_t room)
{
    mw_str line = {text.ptr, 0};
    mw_str rest = text;
    size_t width = 0;
    for (mw_str word; mw_split(&rest, ' ', &word); width++) {
        width += mw_utf8_width(word);
        if (width > room && line.len > 0)
            break;
        line = mw_str_between(text.ptr, word.ptr + word.len);
    }
    return line;
}

void mw_page_paragraph(mw_page *page, size_t indent, mw_style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    mw_str text = mw_cstr(mw_page_printable(page, mw_cstr(mw_vformat(&page->arena, format, args))));
    va_end(args);
    size_t room = page->options.width > indent ? page->options.width - indent : SIZE_MAX;
    while (text.len > 0) {
        mw_str line = first_line(text, room);
        mw_buf_fill(&page->out, ' ', indent);
        put(page, style, line);
        mw_page_raw(page, "\n");
        text = mw_str_skip(text, line.len + 1);
    }
}

const char *mw_page_path(mw_page *page, const char *path)
{
    const mcpw_context *ctx = page->options.ctx;
    return ctx && path ? mw_path_shorten(&page->arena, path, ctx->directory, ctx->home)
                       : mw_cstr(path).ptr;
}

const char *mw_page_count(mw_page *page, int64_t count)
{
    if (count < 1000)
        return count < 0 ? "-" : mw_format(&page->arena, "%" PRId64, count);
    return mw_format(&page->arena, "%s,%03" PRId64, mw_page_count(page, count / 1000),
                     count % 1000);
}

const char *mw_page_delta(mw_page *page, int64_t delta)
{
    const char *sign = delta > 0 ? "+" : delta < 0 ? "-" : "";
    return mw_format(&page->arena, "%s%s", sign, mw_page_count(page, delta < 0 ? -delta : delta));
}

const char *mw_page_percent(mw_page *page, double percent)
{
    int64_t tenths = (int64_t)((percent < 0 ? -percent : percent) * 10 + 0.5);
    return mw_format(&page->arena, "%s%s.%d%%", percent < 0 ? "-" : "",
                     mw_page_count(page, tenths / 10), (int)(tenths % 10));
}

const char *mw_page_duration(mw_page *page, int64_t ms)
{
    if (ms < 1000)
        return ms < 0 ? NULL : mw_format(&page->arena, "%d ms", (int)ms);
    return mw_format(&page->arena, "%d.%d s", (int)(ms / 1000), (int)(ms % 1000 / 100));
}

const char *mw_page_bytes(mw_page *page, int64_t bytes)
{
    if (bytes < 0)
        return NULL;
    int64_t megabytes = bytes / 1000000;
    if (megabytes >= 10 && megabytes < 1000)
        return mw_format(&page->arena, "%d MB", (int)megabytes);
    int64_t tenths = megabytes < 10 ? bytes / 100000 : megabytes / 100;
    return mw_format(&page->arena, "%s.%d %s", mw_page_count(page, tenths / 10), (int)(tenths % 10),
                     megabytes < 10 ? "MB" : "GB");
}

const char *mw_page_day(mw_page *page, int64_t unix_ms)
{
    return unix_ms < 0 ? NULL
                       : mw_format(&page->arena, "%.10s", mw_format_time(&page->arena, unix_ms));
}

const char *mw_page_plural(mw_page *page, int64_t count, const char *noun)
{
    return mw_format(&page->arena, "%s %s%s", mw_page_count(page, count), noun,
                     count == 1 ? "" : "s");
}

void mw_page_diff(mw_page *page, const char *path, const char *diff)
{
    mw_page_line(page, MW_BOLD, "--- %s", mw_page_path(page, path));
    mw_page_line(page, MW_BOLD, "+++ %s", mw_page_path(page, path));
    mw_str rest = mw_cstr(diff);
    for (mw_str line; mw_split(&rest, '\n', &line) && line.len > 0;) {
        char mark = line.ptr[0];
        mw_style style = mark == '-'   ? MW_RED
                         : mark == '+' ? MW_GREEN
                         : mark == '@' ? MW_CYAN
                                       : MW_PLAIN;
        for (mw_str piece; mw_split(&line, '\t', &piece);) {
            mw_page_put(page, style, "%.*s", MW_STR_ARG(piece));
            mw_page_raw(page, line.ptr ? "\t" : "\n");
        }
    }
}

const char *mw_page_model(mw_page *page, const char *model, const char *assumption)
{
    return mw_format(&page->arena, "%s%s", model ? model : "unknown", assumption ? "*" : "");
}

void mw_page_assumptions(mw_page *page, const mw_strings *notes)
{
    /* With more notes than this, a terminal gets them only with --verbose. */
    const size_t most_shown = 2;
    bool is_markdown = mw_page_is_markdown(page);
    if (notes->count > most_shown && !page->options.verbose && !is_markdown) {
        mw_page_paragraph(page, 0, MW_DIM,
                          "* No model that mcpw knows is set. --verbose says what it assumed.");
        return;
    }
    mw_page_raw(page, is_markdown && notes->count > 0 ? "\n" : "");
    mw_each(note, notes) {
        mw_page_raw(page, is_markdown ? "- " : "");
        mw_page_paragraph(page, 0, MW_DIM, "* %s", *note);
    }
}
