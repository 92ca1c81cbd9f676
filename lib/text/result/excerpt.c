/* Writes an excerpt with its note, and sizes it to a budget. */
#include "text/result/excerpt.h"

#include "core/base/unicode.h"
#include "core/os/process.h"
#include "core/shell/shell.h"

#include <inttypes.h>

enum {
    USUAL_NOTE_TOKENS = 32
};

static void add_for_tool(mw_buf *out, mw_str value)
{
    mw_auto(mw_buf) escaped = MW_CHILD_OF(out);
    for (size_t i = 0; i < value.len; i++) {
        if (mw_is_one_of(value.ptr[i], "\"\\"))
            mw_buf_putc(&escaped, '\\');
        mw_buf_putc(&escaped, value.ptr[i]);
    }
    mw_buf_putc(out, '"');
    mw_buf_add_printable(out, mw_buf_str(&escaped));
    mw_buf_putc(out, '"');
}

/* A value that no quotes protect in every shell of Windows is quoted for Git Bash, not altered. */
static void add_for_shell(mw_buf *out, mw_str value)
{
    mw_auto(mw_buf) native = MW_CHILD_OF(out);
    mw_auto(mw_buf) posix = MW_CHILD_OF(out);
    mw_shell_add_word(&native, value, MW_SHELL_NATIVE);
    mw_shell_add_quoted(&posix, value);
    bool is_intact = mw_find(mw_buf_str(&native), value);
    mw_buf_add_printable(out, mw_buf_str(is_intact ? &native : &posix));
}

const char *mw_query_words(mw_arena *arena, const mw_ref_query *query)
{
    const char *const parts[][2] = {
        {"path", query->path}, {"match", query->match}, {"range", query->range}};
    bool for_shell = mw_equal(query->reader, MW_REF_COMMAND);
    mw_auto(mw_buf) words = {0};
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        if (!parts[i][1] || !*parts[i][1])
            continue;
        mw_buf_printf(&words, "%s%s%s=", words.len ? " " : "", for_shell ? "--" : "", parts[i][0]);
        (for_shell ? add_for_shell : add_for_tool)(&words, mw_cstr(parts[i][1]));
    }
    return mw_buf_keep(arena, &words).ptr;
}

void mw_excerpt_write(mw_buf *out, mw_arena *arena, const mw_excerpt *excerpt)
{
    mw_buf_add(out, excerpt->text);
    if (!excerpt->note)
        return;
    bool ended = excerpt->text.len == 0 || mw_ends_with(excerpt->text, "\n");
    mw_buf_printf(out, "%s[%s", ended ? "" : "\n", excerpt->note);
    if (mw_excerpt_continues(excerpt))
        mw_buf_printf(out, "; next: %s", mw_query_words(arena, &excerpt->next));
    /* Without this flag, the command prints all the rest. */
    if (mw_excerpt_continues(excerpt) && mw_equal(excerpt->next.reader, MW_REF_COMMAND) &&
        excerpt->page_budget > 0)
        mw_buf_printf(out, " --result-budget=%" PRId64, excerpt->page_budget);
    mw_buf_putc(out, ']');
}

mw_excerpt mw_excerpt_within(const mw_meter *meter, int64_t budget, const char *head,
                             const char *tail, mw_excerpt_fn make, void *data)
{
    int64_t room = budget - mw_tokens(meter, mw_cstr(head), budget) -
                   mw_tokens(meter, mw_cstr(tail), budget) - USUAL_NOTE_TOKENS;
    for (int64_t margin = 1;; margin *= 4) {
        mw_excerpt excerpt = make(data, MW_MAX(room, 0));
        excerpt.page_budget = meter->page_budget;
        mw_auto(mw_buf) whole = MW_CHILD_OF(meter->arena);
        mw_buf_puts(&whole, head);
        mw_excerpt_write(&whole, meter->arena, &excerpt);
        mw_buf_puts(&whole, tail);
        if (room <= 0 || meter->arena->failed || mw_fits(meter, mw_buf_str(&whole), budget))
            return excerpt;
        room -= mw_tokens(meter, mw_buf_str(&whole), budget * 2) - budget + margin;
    }
}
