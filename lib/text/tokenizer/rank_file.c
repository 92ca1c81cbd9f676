/* Reads a rank file, and refuses one that could not encode every text in exactly one way. */
#include "text/tokenizer/rank_file.h"

#include "core/base/base64.h"
#include "core/base/error.h"
#include "core/base/map.h"

#include <limits.h>

typedef struct reader {
    mw_arena *arena;
    mw_map seen_tokens;
    uint8_t *seen_ranks; /* a bit for each */
} reader;

/* What is wrong with a trimmed line, or NULL. */
static const char *read_token(reader *r, mw_str line, mw_token *token)
{
    size_t gap = mw_until(line, " \t\v\f\r").len;
    uint64_t rank = 0;
    if (!mw_parse_u64(mw_trim(mw_str_skip(line, gap)), &rank))
        return "expected a token in base64, a space and a rank";
    if (gap % 4 != 0 || !mw_base64_decode(&token->bytes, r->arena, (mw_str){line.ptr, gap}))
        return "the token is not base64";
    if (rank >= MW_NO_RANK)
        return "the rank is above 2097150";
    if (mw_map_get(&r->seen_tokens, token->bytes))
        return "an earlier line has the same token";
    if (r->seen_ranks[rank / 8] >> rank % 8 & 1)
        return "an earlier line has the same rank";

    r->seen_ranks[rank / 8] |= 1U << rank % 8;
    mw_map_put(r->arena, &r->seen_tokens, token->bytes, line.ptr);
    token->rank = (uint32_t)rank;
    return NULL;
}

mcpw_status mw_rank_file_parse(mw_token_list *out, mw_arena *arena, mw_str text, const char *path,
                               mcpw_error **error)
{
    reader r = {.arena = arena};
    r.seen_ranks = mw_new_array(arena, uint8_t, MW_NO_RANK / 8 + 1);
    if (!r.seen_ranks)
        return mw_fail_memory(error);

    *out = (mw_token_list){0};
    size_t number = 1;
    for (mw_str line; mw_split(&text, '\n', &line); number++) {
        line = mw_trim(line);
        if (line.len == 0)
            continue;
        mw_token token;
        const char *fault = read_token(&r, line, &token);
        if (fault)
            return mw_fail(error, MCPW_ERR_SYNTAX, "%s:%zu: %s", path, number, fault);
        mw_push(arena, out, token);
    }
    MW_TRY(mw_arena_status(arena, error));

    for (unsigned value = 0; value <= UCHAR_MAX; value++) {
        char byte = (char)value;
        if (!mw_map_get(&r.seen_tokens, (mw_str){&byte, 1}))
            return mw_fail(error, MCPW_ERR_SYNTAX,
                           "%s: no token for the byte 0x%02x; a rank file needs all 256", path,
                           value);
    }
    return MCPW_OK;
}
