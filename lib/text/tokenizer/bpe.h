/* Byte-pair encoding, id for id as tiktoken's encode_ordinary() does it. */
#pragma once

#include "text/tokenizer/split.h"
#include "text/tokenizer/vocab.h"

#include <mcpw/tokenizer.h>

typedef struct mw_bpe {
    const mw_vocab *vocab;
    mw_pattern pattern;
} mw_bpe;

/* The `count` and `encode` of a tokenizer whose `self` is an mw_bpe, which they only read. */
mcpw_status mw_bpe_count(void *self, const char *text, size_t len, uint64_t *tokens);
mcpw_status mw_bpe_encode(void *self, const char *text, size_t len, mcpw_token_sink sink,
                          void *sink_data);
