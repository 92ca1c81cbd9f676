/* Compares the values of an entry with what its client takes for each key. */
#pragma once

#include "clients/dialect.h"
#include "core/doc/node.h"

/* The client's row for a key of an entry, or NULL. */
const mw_typed_key *mw_typed_key_find(const mw_dialect *dialect, const char *key);
/* Whether `value` has one of the row's shapes. */
bool mw_typed_key_takes(const mw_typed_key *row, const mw_node *value);
/* The row's shapes for a message, such as "an object or false". */
const char *mw_typed_key_describe(mw_arena *arena, const mw_typed_key *row);
