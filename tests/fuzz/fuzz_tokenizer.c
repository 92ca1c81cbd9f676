/* The fast splitter cuts where the plain one does, and the ids spell the input again. */
#include "core/os/file.h"
#include "fuzz/fuzz.h"
#include "text/tokenizer/rank_file.h"
#include "text/tokenizer/split.h"
#include "text/tokenizer/tokenizer.h"

typedef struct encoding {
    const char *name;
    mcpw_tokenizer *tokenizer;
    mw_arena arena;
    mw_str *spellings; /* by id, from the rank file */
    size_t count;
} encoding;

/* Kept for all inputs. */
static encoding encodings[] = {{.name = "cl100k_base"}, {.name = "o200k_base"}};

static void load(encoding *self)
{
    const char *path = mw_format(&self->arena, VOCAB_FOLDER "/%s.tiktoken", self->name);
    mw_str text;
    mw_token_list tokens = {0};
    require(mw_file_read(&text, &self->arena, path, SIZE_MAX / 2, NULL) == MCPW_OK);
    require(mw_rank_file_parse(&tokens, &self->arena, text, path, NULL) == MCPW_OK);
    self->count = tokens.count;
    self->spellings = mw_new_array(&self->arena, mw_str, tokens.count);
    mw_each(token, &tokens) {
        require(self->spellings && token->rank < self->count);
        self->spellings[token->rank] = token->bytes;
    }
    require(mcpw_tokenizer_open(&self->tokenizer, self->name, NULL) == MCPW_OK);
}

static void require_same_pieces(mw_pattern pattern, mw_str text)
{
    const char *cuts[MW_WINDOW + 1];
    for (mw_str rest = text; rest.len > 0;) {
        size_t count = mw_split_pieces(pattern, &rest, cuts, MW_WINDOW);
        require(count > 0);
        for (size_t i = 0; i < count; i++) {
            text = mw_str_skip(text, mw_split_piece(pattern, text));
            require(cuts[i + 1] == text.ptr);
        }
    }
}

static void require_round_trip(const encoding *self, mw_str text)
{
    uint32_t *ids = NULL;
    size_t count = 0;
    uint64_t counted = 0;
    require(mcpw_tokenizer_encode(self->tokenizer, text.ptr, text.len, &ids, &count, NULL) ==
            MCPW_OK);
    require(mcpw_tokenizer_count(self->tokenizer, text.ptr, text.len, &counted, NULL) == MCPW_OK);
    require(counted == count);
    mw_auto(mw_buf) spelt = {0};
    for (size_t i = 0; i < count; i++) {
        require(ids[i] < self->count);
        mw_buf_add(&spelt, self->spellings[ids[i]]);
    }
    require(mw_str_equal(mw_buf_str(&spelt), text));
    mcpw_free(ids);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_str text = fuzz_text(data, size);
    require_same_pieces(MW_PATTERN_R50K, text);
    require_same_pieces(MW_PATTERN_CL100K, text);
    require_same_pieces(MW_PATTERN_O200K, text);
    for (size_t i = 0; i < MW_COUNT(encodings); i++) {
        if (!encodings[i].tokenizer)
            load(&encodings[i]);
        require_round_trip(&encodings[i], text);
    }
    return 0;
}
