/* The pages of a list as one JSON value, which loses nothing and describes the whole list. */
#pragma once

#include "core/doc/node.h"

/* Any of these may be NULL. The others are inside `root`. */
typedef struct mw_rest_page {
    const mw_node *root;
    const mw_node *items;
    /* The members that tell where the list ends, as the manifest names them. */
    const mw_node *next;
    const mw_node *more;
    const mw_node *total;
} mw_rest_page;

/* `param` turns pages, and may be NULL. Empty if no page has a value. Scalars keep their bytes. */
mw_str mw_join_pages(mw_arena *arena, const mw_rest_page *pages, size_t count, const char *param);
/* A member outside the items that seems to lead to another page, or NULL. */
const mw_node *mw_page_sign_of_more(const mw_rest_page *page);
