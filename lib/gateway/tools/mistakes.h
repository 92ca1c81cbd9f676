/* Mistakes at any depth of a call's arguments, for a caller that has not seen the whole schema. */
#pragma once

#include "core/doc/node.h"

/*
 * Words for the first wrong type, wrong choice, missing name or unknown name; or NULL. They quote
 * no value. What servers commonly let pass is no mistake. `arguments.ptr` may be NULL.
 */
const char *mw_find_mistake(mw_arena *arena, const mw_node *input_schema, mw_str arguments);
