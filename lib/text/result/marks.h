/* The words that mark a result as partial, and a test for them. */
#pragma once

#include "core/os/context.h"

#define MW_PARTIAL_OPENING "[Partial result"
/* What a manifest's paged list ends with, if it stops early. */
#define MW_INCOMPLETE_OPENING "[Incomplete list: stopped after "
/* What follows a page of a list whose caller must ask for the others. */
#define MW_ONE_PAGE_OPENING "[This is one page of a list"
/* Its arguments are the reader, and what else it can be asked, such as "path, ". */
#define MW_PARTIAL_CLOSING \
    "For more, use %s on the ref below with %smatch or range (-20 is the end).]"

/*
 * Whether `text` is a partial result of ours, or what a filter left of one. A mark counts where we
 * put it, at the top or the end, or together with a ref of this user's. So prose about marks
 * passes.
 */
bool mw_text_is_partial(mw_arena *arena, const mcpw_context *ctx, mw_str text);
