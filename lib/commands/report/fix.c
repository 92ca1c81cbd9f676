/* Reports the repairs of a fix. */
#include "commands/check/fix.h"

#include "commands/report/page.h"
#include "core/doc/record.h"

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_fix *fix = subject;
    mw_each(file, &fix->files) {
        mw_page_diff(page, file->base.path, file->base.diff);
        if (file->base.backup)
            mw_page_line(page, MW_PLAIN, "Repaired %s; its backup is %s",
                         mw_page_path(page, file->base.path),
                         mw_page_path(page, file->base.backup));
    }
    if (fix->files.count == 0)
        mw_page_line(page, MW_PLAIN, "Nothing was changed: no mistake has only one right repair.");
}

static void write_json(mw_page *page, const void *subject)
{
    static const mw_field fields[] = {
        {MW_FIELD("path", TEXT, mcpw_file_fix, path)},
        {MW_FIELD("rules", TEXTS, mcpw_file_fix, rules)},
        {MW_FIELD("diff", TEXT, mcpw_file_fix, diff)},
        {MW_FIELD("backup", TEXT, mcpw_file_fix, backup)},
        {0},
    };
    const mcpw_fix *fix = subject;
    json_t *files = json_array();
    mw_each(file, &fix->files)
        mw_value_append(&files, mw_record_value(fields, &file->base));
    mw_value_write(&page->out, json_pack("{so}", "files", files));
}

mcpw_status mcpw_fix_render(char **out, const mcpw_fix *fix, const mcpw_render_options *options,
                            mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, fix, &renderers, options, error);
}
