/* What other folders need of a tokenizer beyond <mcpw/tokenizer.h>. */
#pragma once

#include "core/base/util.h"

#include <mcpw/tokenizer.h>

MW_DEFINE_AUTO(mcpw_tokenizer, mcpw_tokenizer_free)

/* Release the pages of a built-in vocabulary. This suits a process that seldom counts tokens. */
void mw_tokenizer_rest(const mcpw_tokenizer *tokenizer);
