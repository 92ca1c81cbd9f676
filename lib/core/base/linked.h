/* A doubly linked list whose links live in its items, so that adding and removing cannot fail. */
#pragma once

#include "core/base/util.h"

/* An item's link starts as {0}. A list is a link that mw_links_init() made a ring. */
typedef struct mw_link {
    struct mw_link *prev;
    struct mw_link *next;
} mw_link;

static inline void mw_links_init(mw_link *list)
{
    list->prev = list->next = list;
}

/* NULL if the list is empty. */
static inline mw_link *mw_links_first(const mw_link *list)
{
    return list->next == list ? NULL : list->next;
}

/* Does nothing if the item is in no list. */
static inline void mw_link_remove(mw_link *link)
{
    if (!link->next)
        return;
    link->prev->next = link->next;
    link->next->prev = link->prev;
    *link = (mw_link){0};
}

/* Put `link` in front of `next`. In front of the list itself is its end. */
static inline void mw_link_insert(mw_link *next, mw_link *link)
{
    *link = (mw_link){next->prev, next};
    next->prev->next = link;
    next->prev = link;
}

/* Move all items of `from` to the end of `to`. */
static inline void mw_links_move(mw_link *to, mw_link *from)
{
    if (!mw_links_first(from))
        return;
    from->next->prev = to->prev;
    to->prev->next = from->next;
    from->prev->next = to;
    to->prev = from->prev;
    mw_links_init(from);
}

/* Loop with `item` at each `type` whose `member` is in the list. Only `item` may be removed. */
#define mw_each_linked(type, item, list, member)                                                  \
    for (mw_link *at_##item = (list)->next, *after_##item = at_##item->next; at_##item != (list); \
         at_##item = after_##item, after_##item = at_##item->next)                                \
        for (__typeof__(type) *item = MW_CONTAINER(at_##item, type, member); (item); (item) = NULL)
