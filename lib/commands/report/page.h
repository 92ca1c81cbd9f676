/* Builds a report. All text goes through here, and is escaped for the format on its way. */
#pragma once

#include "core/base/arena.h"

#include <mcpw/report.h>

typedef struct mw_page {
    mw_buf out;
    mw_arena arena; /* It holds the pieces that a renderer puts together. */
    mcpw_render_options options;
} mw_page;

typedef enum mw_style {
    MW_PLAIN,
    MW_BOLD,
    MW_DIM,
    MW_RED,
    MW_GREEN,
    MW_YELLOW,
    MW_CYAN,
} mw_style;

typedef void (*mw_renderer)(mw_page *page, const void *subject);

/* The functions that write one kind of report. A format that it does not come in is NULL. */
typedef struct mw_renderers {
    mw_renderer text, json, markdown, sarif, github, html;
} mw_renderers;

/* Every public `_render` function calls this to run the renderer of the chosen format. */
mcpw_status mw_render(char **out, const void *subject, const mw_renderers *renderers,
                      const mcpw_render_options *options, mcpw_error **error);

bool mw_page_is_markdown(const mw_page *page);

/* Write text, escaped so that it cannot move a cursor, end a line or become markup. */
void mw_page_put(mw_page *page, mw_style style, const char *format, ...) MW_PRINTF(3, 4);
/* Write such text and end the line. */
#define mw_page_line(page, ...) (mw_page_put(page, __VA_ARGS__), mw_page_raw(page, "\n"))
/* Write such text as lines that are indented and broken at spaces to fit the width. */
void mw_page_paragraph(mw_page *page, size_t indent, mw_style style, const char *format, ...)
    MW_PRINTF(4, 5);
/* Say that the counts are an estimate, if the tokenizer of this name is one. */
void mw_page_note_estimate(mw_page *page, const char *tokenizer);
/* Explain the marks that mw_page_model() made. Each note is "CLIENT: what was assumed". */
void mw_page_assumptions(mw_page *page, const mw_strings *notes);
/* Write HTML. Only %s is allowed; its text is escaped, also for use in a quoted attribute. */
void mw_page_html(mw_page *page, const char *markup, ...) MW_PRINTF(2, 3);
/* Write a unified diff of the file at `path`, given its hunks. */
void mw_page_diff(mw_page *page, const char *path, const char *diff);
/* Write our own layout or markup as it is. */
void mw_page_raw(mw_page *page, const char *text);

/* The functions below return pieces of text that live as long as the page. */
/* In the formats that are made to be passed on, this also writes the home folder as ~. */
const char *mw_page_printable(mw_page *page, mw_str text);
const char *mw_page_path(mw_page *page, const char *path);
/* "1,538"; "-" for a negative count, which stands for an unknown one. */
const char *mw_page_count(mw_page *page, int64_t count);
/* "+1,538", "-12", "0". */
const char *mw_page_delta(mw_page *page, int64_t delta);
/* "12.5%" */
const char *mw_page_percent(mw_page *page, double percent);
/* "12 ms", "1.5 s"; NULL for a negative one. */
const char *mw_page_duration(mw_page *page, int64_t ms);
/* "1.5 MB", "86 MB", "1.2 GB", in powers of 1,000; NULL for a negative size. */
const char *mw_page_bytes(mw_page *page, int64_t bytes);
/* "2027-01-01"; NULL for a negative time. */
const char *mw_page_day(mw_page *page, int64_t unix_ms);
/* "gpt-5", or "unknown" without a name. A * follows if there is an assumption. */
const char *mw_page_model(mw_page *page, const char *model, const char *assumption);
/* "1 tool", "2 tools". */
const char *mw_page_plural(mw_page *page, int64_t count, const char *noun);
