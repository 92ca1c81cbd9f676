/* Making errors. `error` may be NULL; a slot that already holds an error keeps the first one. */
#pragma once

#include "core/base/util.h"

MW_DEFINE_AUTO(mcpw_error, mcpw_error_free)

void mw_error_set(mcpw_error **error, mcpw_status status, const char *format, ...) MW_PRINTF(3, 4);
/* Set or replace the hint of the error in the slot, if there is one. */
void mw_error_hint(mcpw_error **error, const char *format, ...) MW_PRINTF(2, 3);

/* `return mw_fail(error, MCPW_ERR_IO, "...")`. A macro, so that analysers see the status. */
#define mw_fail(error, status, ...) (mw_error_set(error, status, __VA_ARGS__), (status))
#define mw_fail_memory(error) mw_fail(error, MCPW_ERR_MEMORY, "out of memory")

/* Fail with a copy of `cause`. */
mcpw_status mw_fail_with(mcpw_error **error, const mcpw_error *cause);

/* Copy a caller's options, which may be NULL, older or newer, into a struct of today's size. */
mcpw_status mw_options_copy(void *ours, size_t our_size, const void *theirs, mcpw_error **error);
