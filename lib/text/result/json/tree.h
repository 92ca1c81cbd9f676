/* JSON that no table suits, such as a directory tree or a syntax tree, as paths with values. */
#pragma once

#include "text/result/excerpt.h"
#include "text/result/json/outline.h"

/* Whether most of `root` is in parts that are built like the parts that hold them. */
bool mw_is_tree(const mw_node *root);
/* Whether the outline of a value shows that its keys are data, level after level. */
bool mw_is_deep_map(const mw_json_tables *tables);
/* The top levels of `root`, which `query` selects, in at most `room` tokens. */
mw_excerpt mw_tree_view(const mw_meter *meter, const mw_node *root, const mw_ref_query *query,
                        int64_t room);
