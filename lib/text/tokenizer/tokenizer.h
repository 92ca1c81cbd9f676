/* Tokenizers, for the other folders. */
#pragma once

#include "core/base/util.h"

#include <mcpw/tokenizer.h>

MW_DEFINE_AUTO(mcpw_tokenizer, mcpw_tokenizer_free)

/* For a process that lives long and seldom counts: let go of a built-in one's megabytes of tables.
 */
void mw_tokenizer_rest(const mcpw_tokenizer *tokenizer);
