/* Errors, and the rest of <mcpw/core.h>. */
#include "core/base/error.h"

#include "core/base/buf.h"

#include <stdlib.h>

/* The error that can be reported without allocating. */
static const mcpw_error no_memory = {.status = MCPW_ERR_MEMORY, .message = "out of memory"};

const char *mcpw_version(void)
{
    return MCPW_VERSION_STRING;
}

const char *mcpw_suggest(const char *word, const char *const *candidates)
{
    return mw_nearest(word, candidates);
}

void mcpw_free(void *memory)
{
    free(memory);
}

void mcpw_error_free(mcpw_error *error)
{
    if (!error || error == &no_memory)
        return;
    free((char *)error->message);
    free((char *)error->hint);
    free(error);
}

MW_PRINTF(1, 0) static char *format_or_null(const char *format, va_list args)
{
    mw_auto(mw_buf) buf = {0};
    char *text = NULL;
    mw_buf_vprintf(&buf, format, args);
    (void)mw_buf_finish(&buf, &text, NULL);
    return text;
}

void mw_error_set(mcpw_error **error, mcpw_status status, const char *format, ...)
{
    if (!error || *error)
        return;
    va_list args;
    va_start(args, format);
    char *message = format_or_null(format, args);
    va_end(args);
    *error = message ? malloc(sizeof **error) : NULL;
    if (*error) {
        **error = (mcpw_error){.status = status, .message = message};
    } else {
        free(message);
        *error = (mcpw_error *)&no_memory;
    }
}

void mw_error_hint(mcpw_error **error, const char *format, ...)
{
    if (!error || !*error || *error == &no_memory)
        return;
    va_list args;
    va_start(args, format);
    char *hint = format_or_null(format, args);
    va_end(args);
    free((char *)(*error)->hint);
    (*error)->hint = hint;
}

mcpw_status mw_fail_with(mcpw_error **error, const mcpw_error *cause)
{
    if (error && !*error) {
        mw_error_set(error, cause->status, "%s", cause->message);
        if (cause->hint)
            mw_error_hint(error, "%s", cause->hint);
    }
    return cause->status;
}

mcpw_status mw_options_copy(void *ours, size_t our_size, const void *theirs, mcpw_error **error)
{
    memset(ours, 0, our_size);
    if (theirs) {
        size_t their_size = *(const size_t *)theirs;
        if (their_size < sizeof their_size)
            return mw_fail(error, MCPW_ERR_ARGUMENT, "a struct's `size` is not set to its sizeof");
        for (size_t i = our_size; i < their_size; i++)
            if (((const char *)theirs)[i] != 0)
                return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                               "an option needs a libmcpw newer than " MCPW_VERSION_STRING);
        memcpy(ours, theirs, MW_MIN(our_size, their_size));
    }
    memcpy(ours, &our_size, sizeof our_size);
    return MCPW_OK;
}
