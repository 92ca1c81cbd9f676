/* JSON that no table suits, such as a directory tree or a syntax tree, as paths with values. */
#pragma once

#include "core/doc/node.h"
#include "text/result/excerpt.h"

/* Whether most of `root` is in parts that are built like the parts that hold them. */
bool mw_is_tree(const mw_node *root);
/* The top levels of `root`, which `query` selects, in at most `room` tokens. */
mw_excerpt mw_tree_view(const mw_meter *meter, const mw_node *root, const mw_ref_query *query,
                        int64_t room);
