/* Applies a caller's `ignore` and `strict` options to findings. */
#include "core/findings/filter.h"

#include "core/base/error.h"

static mw_str rule_of(const char *pattern)
{
    return (mw_str){pattern, strcspn(pattern, ":")};
}

mcpw_status mw_filter_check(const mw_finding_filter *filter, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings ids = {0};
    for (size_t i = 0; filter->ignore && filter->rule_at(i); i++)
        mw_push(&arena, &ids, filter->rule_at(i)->id);
    for (const char *const *pattern = filter->ignore; pattern && *pattern; pattern++) {
        const char *id = mw_str_dup(&arena, rule_of(*pattern)).ptr;
        MW_TRY(mw_arena_status(&arena, error));
        if (mw_strv_has(mw_strv(&ids), id))
            continue;
        mw_error_set(error, MCPW_ERR_ARGUMENT, "there is no rule \"%s\"", id);
        if (mw_nearest(id, mw_strv(&ids)))
            mw_error_hint(error, "did you mean \"%s\"?", mw_nearest(id, mw_strv(&ids)));
        else
            mw_error_hint(error, "a finding ends with the name of its rule, in square brackets");
        return MCPW_ERR_ARGUMENT;
    }
    return MCPW_OK;
}

bool mw_filter_ignores(const mw_finding_filter *filter, const mcpw_finding *finding)
{
    for (const char *const *pattern = filter->ignore; pattern && *pattern; pattern++) {
        const char *rest = *pattern + rule_of(*pattern).len;
        if (mw_str_is(rule_of(*pattern), finding->rule) &&
            (!*rest || mw_equal(rest + 1, finding->server)))
            return true;
    }
    return false;
}

const mcpw_finding *mw_filter_add(const mw_finding_filter *filter, mw_arena *arena,
                                  mw_findings *kept, const mcpw_finding *finding)
{
    mcpw_finding *copy = mw_filter_ignores(filter, finding) ? NULL : mw_finding_dup(arena, finding);
    if (!copy)
        return NULL;
    if (filter->strict && copy->severity == MCPW_SEVERITY_WARNING)
        copy->severity = MCPW_SEVERITY_ERROR;
    mw_push(arena, kept, copy);
    return copy;
}
