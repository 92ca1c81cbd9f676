/* Folds findings that say the same thing, so that a text report says it once. */
#include "commands/report/folding.h"

enum {
    MOST_NAMES = 6
};

mw_folds mw_fold(mw_page *page, const mw_findings *findings, mw_fold_key *key_of)
{
    mw_arena *arena = &page->arena;
    mw_folds folds = {0};
    mw_map by_key = {0};
    mw_each(finding, findings) {
        const char *key = key_of(page, *finding);
        mw_findings *fold = key ? mw_map_get(&by_key, mw_cstr(key)) : NULL;
        if (fold) {
            mw_push(arena, fold, *finding);
            continue;
        }
        fold = mw_new(arena, mw_findings);
        if (fold)
            mw_push(arena, fold, *finding);
        if (!fold || arena->failed)
            break;
        mw_push(arena, &folds, fold);
        if (key)
            mw_map_put(arena, &by_key, mw_cstr(key), fold);
    }
    return folds;
}

const char *mw_fold_names(mw_page *page, const mw_strings *names)
{
    mw_auto(mw_buf) list = {0};
    mw_map seen = {0};
    size_t count = 0;
    mw_each(name, names) {
        if (!*name || mw_map_get(&seen, mw_cstr(*name)))
            continue;
        mw_map_put(&page->arena, &seen, mw_cstr(*name), *name);
        if (++count <= MOST_NAMES)
            mw_buf_printf(&list, "%s%s", count > 1 ? ", " : "", *name);
    }
    if (count > MOST_NAMES)
        mw_buf_printf(&list, " and %zu more", count - MOST_NAMES);
    return mw_buf_keep(&page->arena, &list).ptr;
}

void mw_fold_write(mw_page *page, const mw_findings *fold, const char *summary, const char *hint)
{
    mw_strings subjects = {0};
    mw_each(finding, fold)
        mw_push(&page->arena, &subjects, mw_finding_subject(page, *finding));
    const mcpw_finding line = {
        .rule = fold->items[0]->rule,
        .severity = fold->items[0]->severity,
        .message = mw_format(&page->arena, "%s: %s", summary, mw_fold_names(page, &subjects)),
        .hint = hint,
    };
    mw_finding_write(page, &line);
}
