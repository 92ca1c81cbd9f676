/* A selection for a program: whole lines or items, with nothing of ours among them. */
#pragma once

#include "text/result/json/view.h"
#include "text/result/page.h"

/* The pager's bytes. */
mw_excerpt mw_exact_text(const mw_pager *pager);
/* A container, as JSON without spaces. */
mw_excerpt mw_exact_value(mw_arena *arena, const mw_node *node);
/* A line of JSON for each item. */
mw_excerpt mw_exact_items(const mw_item_view *view);

/* Unlike mw_write_compact(), this writes JSON that came from a string as that string. */
void mw_exact_json(mw_buf *out, const mw_node *node);
/* One line. A member becomes an object of its own. `has_source` says that `raw` is just the item.
 */
void mw_exact_item(mw_buf *out, const mw_node *item, bool is_member, bool has_source);
