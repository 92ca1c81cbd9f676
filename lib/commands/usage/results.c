/* Counts what the model got from a call, and tells a refusal from an error. */
#include "commands/usage/fields.h"
#include "core/base/unicode.h"

enum {
    /* A refusal says so at its start. Later in a result, the same words may be any text. */
    REFUSAL_BYTES = 320,
};

static uint64_t tokens_of_text(mw_reader *reader, mw_str text, size_t *room)
{
    uint64_t tokens = 0;
    text = mw_utf8_clean(&reader->scratch, text);
    if (text.len > *room)
        text = mw_utf8_prefix(text, *room);
    *room -= text.len;
    if (!reader->failure)
        (void)mcpw_tokenizer_count(reader->tokenizer, text.ptr, text.len, &tokens,
                                   &reader->failure);
    return tokens;
}

/* Counts up to `*room` bytes of the text inside any format's wrappers. Images have no text. */
static uint64_t tokens_of(mw_reader *reader, const mw_node *result, size_t *room)
{
    static const char *const wrappers[] = {
        "text", "content", "output", "resource", "functionResponse", "response", "error", "message",
    };
    if (mw_is(result, MW_STRING))
        return tokens_of_text(reader, mw_json_text(&reader->scratch, result), room);
    uint64_t tokens = 0;
    if (mw_is(result, MW_ARRAY))
        mw_each_child(part, result)
            tokens += tokens_of(reader, part, room);
    for (size_t i = 0; i < MW_COUNT(wrappers) && tokens == 0; i++) {
        const mw_node *inside = mw_get(result, wrappers[i]);
        tokens = inside ? tokens_of(reader, inside, room) : 0;
    }
    if (tokens == 0 && mw_is_true(get(result, "isText")))
        return tokens_of(reader, get(result, "value"), room);
    const mw_node *structured = get(result, "structuredContent");
    return tokens == 0 && mw_is(structured, MW_OBJECT)
               ? tokens_of_text(reader, structured->raw, room)
               : tokens;
}

static bool says_one_of(const mw_node *result, const char *const *texts)
{
    mw_str start = {result->raw.ptr, MW_MIN(result->raw.len, (size_t)REFUSAL_BYTES)};
    for (; texts && *texts; texts++)
        if (mw_find(start, mw_cstr(*texts)))
            return true;
    return false;
}

/* Some formats have no mark for an error, so there the words must open a string. */
static bool is_refused_by_proxy(const mw_node *result, mw_outcome outcome)
{
    return says_one_of(
        result, outcome == MW_OUTCOME_ERROR
                    ? MW_WORDS("NOTHING RAN", "Nothing was called: ", ", and was not called.")
                    : MW_WORDS("\"NOTHING RAN"));
}

static bool is_refused_by_client(const mw_reader *reader, const mw_node *result)
{
    const mw_ai_client *client = mw_writer_client(reader->writer);
    return client && says_one_of(result, client->transcripts.refusals);
}

/* Returns whether the result is still to be counted. */
static bool note_outcome(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                         mw_outcome outcome)
{
    if (!call || !call->in_period)
        return false;
    if (result && outcome == MW_OUTCOME_ERROR && is_refused_by_client(reader, result))
        outcome = MW_OUTCOME_REFUSED;
    call->outcome = (uint8_t)MW_MAX(outcome, call->outcome);
    if (call->answered || call->outcome == MW_OUTCOME_REFUSED || !result || mw_is(result, MW_NULL))
        return false;
    /* The proxy's refusal still costs tokens, as it may hold a tool's whole definition. */
    if (is_refused_by_proxy(result, call->outcome))
        call->outcome = MW_OUTCOME_REFUSED;
    return true;
}

static void note_tokens(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                        uint64_t tokens)
{
    call->result_tokens = (uint32_t)MW_MIN(tokens, UINT32_MAX);
    call->answered = true;
    if (!reader->log.arena.failed)
        mw_note_listed_servers(reader, call, result);
}

void mw_note_result(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                    mw_outcome outcome)
{
    size_t room = SIZE_MAX;
    if (note_outcome(reader, call, result, outcome))
        note_tokens(reader, call, result, tokens_of(reader, result, &room));
}

void mw_note_raw_result(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                        mw_outcome outcome)
{
    if (!note_outcome(reader, call, result, outcome))
        return;
    const mw_client_results *shown = &mw_writer_client(reader->writer)->results;
    const mw_node *structured = get(result, "structuredContent");
    size_t room = shown->bytes > 0 ? shown->bytes : SIZE_MAX;
    note_tokens(reader, call, result,
                !shown->shows_text && mw_is(structured, MW_OBJECT)
                    ? tokens_of_text(reader, structured->raw, &room)
                    : tokens_of(reader, result, &room));
}
