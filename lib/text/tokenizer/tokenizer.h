/* What other folders need of a tokenizer beyond <mcpw/tokenizer.h>. */
#pragma once

#include "core/base/util.h"

#include <mcpw/tokenizer.h>

MW_DEFINE_AUTO(mcpw_tokenizer, mcpw_tokenizer_free)

/* For the name of an estimate, words such as "an estimate for Gemini". For any other, NULL. */
const char *mw_tokenizer_estimate_note(const char *name);

/* Release the pages of a built-in vocabulary. This suits a process that seldom counts tokens. */
void mw_tokenizer_rest(const mcpw_tokenizer *tokenizer);

/*
 * One more reference for another thread, to be released with mcpw_tokenizer_free(). It is NULL for
 * a caller's own tokenizer, whose functions may not be safe there.
 */
mcpw_tokenizer *mw_tokenizer_share(const mcpw_tokenizer *tokenizer);
bool mw_tokenizer_ops_are_ours(const mcpw_tokenizer_ops *ops);
