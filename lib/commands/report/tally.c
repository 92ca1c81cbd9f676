/* Reports the token counts of files. */
#include "commands/weigh/tally.h"

#include "commands/report/page.h"
#include "core/doc/record.h"
#include "text/tokenizer/tokenizer.h"

#include <inttypes.h>

/* printf() would take most of the time for the millions of ids of a large file. */
static void write_ids(mw_buf *out, const mcpw_file_tokens *file)
{
    for (int64_t i = 0; i < file->tokens; i++) {
        char digits[12];
        char *start = digits + sizeof digits;
        uint32_t rest = file->ids[i];
        do
            *--start = (char)('0' + rest % 10);
        while ((rest /= 10) > 0);
        if (i > 0)
            *--start = ' ';
        mw_buf_add(out, mw_str_between(start, digits + sizeof digits));
    }
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_tally *tally = subject;
    bool several = tally->files.count > 1;
    int width = several ? (int)strlen(mw_format(&page->arena, "%" PRId64, tally->tokens)) : 0;
    mw_each(file, &tally->files) {
        if (!tally->with_ids) {
            mw_page_line(page, MW_PLAIN, "%*" PRId64 "%s%s", width, file->tokens,
                         several ? " " : "", several ? file->path : "");
            continue;
        }
        if (several)
            mw_page_put(page, MW_PLAIN, "%s: ", file->path);
        write_ids(&page->out, file);
        mw_page_raw(page, "\n");
    }
    if (several && !tally->with_ids) {
        mw_page_line(page, MW_PLAIN, "%" PRId64 " total", tally->tokens);
        mw_page_note_estimate(page, tally->tokenizer);
    }
}

static json_t *file_value(const mcpw_file_tokens *file, bool with_ids)
{
    static const mw_field fields[] = {
        {MW_FIELD("path", TEXT, mcpw_file_tokens, path)},
        {MW_FIELD("bytes", COUNT, mcpw_file_tokens, bytes)},
        {MW_FIELD("tokens", COUNT, mcpw_file_tokens, tokens)},
        {0},
    };
    json_t *value = mw_record_value(fields, file);
    if (with_ids) {
        json_t *ids = json_array();
        for (int64_t i = 0; i < file->tokens; i++)
            mw_value_append(&ids, json_integer(file->ids[i]));
        mw_value_set(&value, "ids", ids);
    }
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    const mcpw_tally *tally = subject;
    json_t *files = json_array();
    mw_each(file, &tally->files)
        mw_value_append(&files, file_value(file, tally->with_ids));
    json_t *value = json_object();
    mw_value_set_text(&value, "tokenizer", tally->tokenizer);
    const char *note = mw_tokenizer_estimate_note(tally->tokenizer);
    if (note)
        mw_value_set_text(&value, "tokenizerNote", note);
    mw_value_set(&value, "tokens", json_integer(tally->tokens));
    mw_value_set(&value, "files", files);
    mw_value_write(&page->out, value);
}

mcpw_status mcpw_tally_render(char **out, const mcpw_tally *tally,
                              const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, tally, &renderers, options, error);
}
