/* A selection for a program: whole lines or items, with nothing of ours among them. */
#pragma once

#include "text/result/json/view.h"
#include "text/result/page.h"

/* The pager's bytes, or with a match, the lines among them that hold it. */
mw_excerpt mw_exact_text(const mw_pager *pager);
/* A container, as JSON without spaces. */
mw_excerpt mw_exact_value(mw_arena *arena, const mw_node *node);
/* A line of JSON for each item. A member of an object is an object of its own. */
mw_excerpt mw_exact_items(const mw_item_view *view);
