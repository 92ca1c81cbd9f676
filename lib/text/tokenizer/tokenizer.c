/* The tokenizer handle: a name and a table of functions, whoever wrote them. */
#include "text/tokenizer/tokenizer.h"

#include "core/base/buf.h"
#include "core/base/error.h"

#include <stdatomic.h>
#include <stdlib.h>

struct mcpw_tokenizer {
    mcpw_tokenizer_ops ops;
    void *self;
    atomic_uint references;
    char name[];
};

mcpw_status mcpw_tokenizer_new(mcpw_tokenizer **out, const char *name,
                               const mcpw_tokenizer_ops *ops, void *self, mcpw_error **error)
{
    *out = NULL;
    mcpw_tokenizer_ops copy;
    MW_TRY(mw_options_copy(&copy, sizeof copy, ops, error));
    if (!name || !*name || !copy.count)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a tokenizer needs a name and a count function");

    size_t name_size = strlen(name) + 1;
    mcpw_tokenizer *tokenizer = malloc(sizeof *tokenizer + name_size);
    if (!tokenizer)
        return mw_fail_memory(error);
    tokenizer->ops = copy;
    tokenizer->self = self;
    atomic_init(&tokenizer->references, 1);
    memcpy(tokenizer->name, name, name_size);
    *out = tokenizer;
    return MCPW_OK;
}

mcpw_tokenizer *mw_tokenizer_share(const mcpw_tokenizer *tokenizer)
{
    mcpw_tokenizer *shared =
        mw_tokenizer_ops_are_ours(&tokenizer->ops) ? (mcpw_tokenizer *)tokenizer : NULL;
    if (shared)
        shared->references++;
    return shared;
}

void mcpw_tokenizer_free(mcpw_tokenizer *tokenizer)
{
    if (!tokenizer || --tokenizer->references > 0)
        return;
    if (tokenizer->ops.destroy)
        tokenizer->ops.destroy(tokenizer->self);
    free(tokenizer);
}

const char *mcpw_tokenizer_name(const mcpw_tokenizer *tokenizer)
{
    return tokenizer->name;
}

/* The functions in the table report a bare status. */
static mcpw_status explain(const mcpw_tokenizer *tokenizer, mcpw_status status, mcpw_error **error)
{
    if (status == MCPW_OK)
        return MCPW_OK;
    if (status == MCPW_ERR_MEMORY)
        return mw_fail_memory(error);
    return mw_fail(error, status, "the tokenizer \"%s\" failed", tokenizer->name);
}

mcpw_status mcpw_tokenizer_count(const mcpw_tokenizer *tokenizer, const char *text, size_t len,
                                 uint64_t *tokens, mcpw_error **error)
{
    *tokens = 0;
    uint64_t count = 0;
    mcpw_status status = tokenizer->ops.count(tokenizer->self, len ? text : "", len, &count);
    MW_TRY(explain(tokenizer, status, error));
    *tokens = count;
    return MCPW_OK;
}

int64_t mcpw_tokenizer_tokens(const mcpw_tokenizer *tokenizer, const char *text, size_t len)
{
    uint64_t tokens = 0;
    return mcpw_tokenizer_count(tokenizer, text, len, &tokens, NULL) == MCPW_OK ? (int64_t)tokens
                                                                                : -1;
}

static mcpw_status collect_ids(void *buf, const uint32_t *ids, size_t count)
{
    mw_buf_add(buf, (mw_str){(const char *)ids, count * sizeof *ids});
    return mw_buf_status(buf, NULL);
}

mcpw_status mcpw_tokenizer_encode(const mcpw_tokenizer *tokenizer, const char *text, size_t len,
                                  uint32_t **ids, size_t *count, mcpw_error **error)
{
    *ids = NULL;
    *count = 0;
    if (!tokenizer->ops.encode)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "the tokenizer \"%s\" counts, but has no ids",
                       tokenizer->name);

    mw_auto(mw_buf) buf = {0};
    mcpw_status status =
        tokenizer->ops.encode(tokenizer->self, len ? text : "", len, collect_ids, &buf);
    MW_TRY(explain(tokenizer, status, error));
    size_t size = buf.len;
    char *bytes = NULL;
    MW_TRY(mw_buf_finish(&buf, &bytes, error));
    *ids = (uint32_t *)(void *)bytes;
    *count = size / sizeof **ids;
    return MCPW_OK;
}
