/* The parts of a tool's result, and the result with new text in place of the large ones. */
#pragma once

#include "core/doc/node.h"

/* A text block, or an embedded text resource. */
typedef struct mw_text_part {
    const mw_node *block;
    const mw_node *text;
    bool is_replaced;
    size_t start; /* where it starts, once several are joined */
} mw_text_part;

typedef struct mw_parts {
    const mw_node *root;
    const mw_node *content;
    const mw_node *structured; /* without children; NULL if there is none */
    mw_list(mw_text_part) texts;
    bool is_error;
} mw_parts;

/* False for what is not a tool's result. */
bool mw_parts_read(mw_parts *parts, mw_arena *arena, mw_str result);
/* The replaced texts. Several are joined by line ends, and each resource is then named. */
mw_str mw_parts_join(mw_arena *arena, mw_parts *parts);

typedef struct mw_replacement {
    const char *head;  /* comes before all text */
    mw_str body;       /* takes the place of the first replaced text, or else comes after all */
    const char *tail;  /* comes after all text */
    mw_str structured; /* empty to leave it out */
} mw_replacement;

/* Write the result with the replacement made. Everything else keeps its bytes. */
void mw_parts_write(mw_buf *out, const mw_parts *parts, const mw_replacement *with);
