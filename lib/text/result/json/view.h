/* A JSON value for a model: whole if it fits, else as tables. */
#pragma once

#include "text/result/excerpt.h"
#include "text/result/json/layout.h"

typedef struct mw_view {
    const mw_meter *meter;
    const mw_node *node;
    mw_ref_query query; /* The query that selects `node`. */
    bool is_gathered;   /* It was collected from many items, so no path leads into it. */
    mw_strings names;   /* Of its columns, if it is a list of arrays. */
    mw_layout layout;   /* It is made when first needed. */
} mw_view;

/* An mw_excerpt_fn on an mw_view. It has no note if it is whole. */
mw_excerpt mw_view_value(void *view, int64_t room);

typedef struct mw_item_view {
    mw_view items; /* `node` has only the items that were asked for */
    const size_t *indexes;
    size_t total;    /* The number of items, asked for or not. */
    const char *end; /* The end of the range that was asked for, or "". */
} mw_item_view;

/* Such as "3 of 40 items". */
const char *mw_item_view_count(const mw_item_view *view);

/* An mw_excerpt_fn on an mw_item_view. Each item comes with its index. */
mw_excerpt mw_view_items(void *view, int64_t room);
