/* Weighing texts and tool definitions. */
#include "gateway/connect/weight.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/stringify.h"

void mw_token_counter_init(mw_token_counter *counter, const mcpw_tokenizer *tokenizer)
{
    *counter = (mw_token_counter){.tokenizer = tokenizer};
    if (!tokenizer && mcpw_tokenizer_open(&counter->owned, NULL, &counter->error) == MCPW_OK)
        counter->tokenizer = counter->owned;
}

void mw_token_counter_cleanup(mw_token_counter *counter)
{
    mcpw_tokenizer_free(counter->owned);
    mcpw_error_free(counter->error);
    *counter = (mw_token_counter){0};
}

mcpw_status mw_token_counter_status(const mw_token_counter *counter, mcpw_error **error)
{
    return counter->error ? mw_fail_with(error, counter->error) : MCPW_OK;
}

int64_t mw_weigh_text(mw_token_counter *counter, mw_str text)
{
    mw_auto(mw_arena) arena = {0};
    text = mw_utf8_clean(&arena, text);
    uint64_t tokens = 0;
    if (counter->error || text.len == 0) {
        (void)mw_arena_status(&arena, &counter->error);
        return 0;
    }
    (void)mcpw_tokenizer_count(counter->tokenizer, text.ptr, text.len, &tokens, &counter->error);
    return (int64_t)tokens;
}

static int64_t weigh_buf(mw_token_counter *counter, const mw_buf *text)
{
    (void)mw_buf_status(text, &counter->error);
    return mw_weigh_text(counter, mw_buf_str(text));
}

int64_t mw_weigh_value(mw_token_counter *counter, const mw_node *value)
{
    mw_auto(mw_buf) text = {0};
    mw_stringify(&text, value);
    return weigh_buf(counter, &text);
}

mw_tool_size mw_weigh_tool(mw_token_counter *counter, const mw_node *tool)
{
    /* The TypeScript SDK rebuilds a schema with these keys first, which changes the count. */
    static const char *const leading[] = {"type", "properties", "required", NULL};
    mw_str description = mw_string_bytes(mw_get(tool, "description"));
    const mw_node *schema = mw_get(tool, "inputSchema");

    mw_auto(mw_buf) text = {0};
    mw_buf_add(&text, mw_string_bytes(mw_get(tool, "name")));
    mw_buf_putc(&text, '\n');
    mw_buf_add(&text, description);
    mw_buf_putc(&text, '\n');
    size_t schema_at = text.len;
    mw_stringify_reordered(&text, mw_is(schema, MW_OBJECT) ? schema : NULL, leading);

    return (mw_tool_size){
        .tokens = weigh_buf(counter, &text),
        .chars = (int64_t)mw_utf16_length(mw_buf_str(&text)),
        .description_chars = (int64_t)mw_utf16_length(description),
        .schema_chars = (int64_t)mw_utf16_length(mw_str_skip(mw_buf_str(&text), schema_at)),
    };
}
