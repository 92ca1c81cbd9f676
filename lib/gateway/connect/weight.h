/* Weighing texts and tool definitions. */
#pragma once

#include "core/doc/node.h"

#include <mcpw/tokenizer.h>

/* Counts many texts. It remembers the first failure, and counts 0 from then on. */
typedef struct mw_token_counter {
    const mcpw_tokenizer *tokenizer;
    mcpw_tokenizer *owned; /* the default one, where none was given */
    mcpw_error *error;
} mw_token_counter;

/* `tokenizer` may be NULL, for the default. */
void mw_token_counter_init(mw_token_counter *counter, const mcpw_tokenizer *tokenizer);
void mw_token_counter_cleanup(mw_token_counter *counter);
mcpw_status mw_token_counter_status(const mw_token_counter *counter, mcpw_error **error);

/* Lone surrogates count as U+FFFD, which is what a provider would receive. */
int64_t mw_weigh_text(mw_token_counter *counter, mw_str text);
/* A value as JSON.stringify writes it. */
int64_t mw_weigh_value(mw_token_counter *counter, const mw_node *value);

/* Characters are UTF-16 code units. */
typedef struct mw_tool_size {
    int64_t tokens;
    int64_t chars;
    int64_t description_chars;
    int64_t schema_chars;
} mw_tool_size;

/* Counts exactly what mcp-weight does: the name, the description and the input schema. */
mw_tool_size mw_weigh_tool(mw_token_counter *counter, const mw_node *tool);
