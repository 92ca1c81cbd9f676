/* Reads a file or the standard input, whole or piece by piece. */
#include "core/os/input.h"

#include "core/base/error.h"
#include "core/os/disk.h"

enum {
    FIRST_GUESS_BYTES = 256
};

mcpw_status mw_input_open(mw_input *input, const char *path, mcpw_error **error)
{
    *input = (mw_input){.name = "the standard input", .fd = 0};
    if (!path)
        return MCPW_OK;
    *input = (mw_input){.name = path, .owned = true};
    int code = mw_disk_open(&input->fd, path, MW_OPEN_READ);
    return code == 0 ? MCPW_OK : mw_fail_errno(error, code, "read", path);
}

void mw_input_cleanup(mw_input *input)
{
    if (input->owned)
        mw_close(&input->fd);
}

/* Without `ctx`, nothing ends the wait. */
static mcpw_status read_some(size_t *got, const mw_input *input, const mcpw_context *ctx,
                             char *into, size_t room, mcpw_error **error)
{
    for (;;) {
        int code = ctx ? mw_system_read(got, input->fd, into, room, ctx)
                       : mw_disk_read(got, input->fd, into, room);
        if (ctx)
            MW_TRY(mw_check_cancelled(ctx, error));
        if (code == 0)
            return MCPW_OK;
        if (!mw_code_is(code, UV_EINTR) && !(ctx && mw_code_is(code, UV_EAGAIN)))
            return mw_fail_errno(error, code, "read", input->name);
    }
}

mcpw_status mw_input_read(const mw_input *input, const mcpw_context *ctx, mw_buf *into, size_t most,
                          mcpw_error **error)
{
    char *room = mw_buf_reserve(into, most);
    if (!room)
        return mw_fail_memory(error);
    size_t got = 0;
    MW_TRY(read_some(&got, input, ctx, room, most, error));
    mw_buf_resize(into, into->len + got);
    return MCPW_OK;
}

static mcpw_status fail_too_large(mcpw_error **error, const char *path, size_t limit)
{
    return mw_fail(error, MCPW_ERR_LIMIT, "%s is larger than the limit of %zu bytes", path, limit);
}

static mcpw_status read_all(mw_str *out, mw_arena *arena, const char *path, size_t limit,
                            const mcpw_context *ctx, mcpw_error **error)
{
    *out = MW_STR("");
    mw_auto(mw_input) input = {0};
    MW_TRY(mw_input_open(&input, path, error));
    uv_stat_t info;
    (void)mw_disk_fstat(&info, input.fd);
    if (S_ISDIR(info.st_mode))
        return mw_fail_errno(error, UV_EISDIR, "read", input.name);
    if (info.st_size > limit)
        return fail_too_large(error, input.name, limit);

    /* A pipe has no size, and a file may grow, so only a read of nothing is the end. */
    char *bytes = NULL;
    size_t len = 0;
    size_t capacity = 0;
    for (size_t got = 1; got != 0;) {
        if (capacity - len < MW_LEAST_READ_BYTES) {
            size_t wanted = MW_MAX((size_t)info.st_size, MW_MAX(len * 2, FIRST_GUESS_BYTES));
            capacity = MW_MIN(wanted, limit) + MW_LEAST_READ_BYTES;
            char *larger = mw_alloc_bytes(arena, capacity);
            if (!larger)
                return mw_fail_memory(error);
            bytes = len > 0 ? memcpy(larger, bytes, len) : larger;
        }
        MW_TRY(read_some(&got, &input, ctx, bytes + len, capacity - len, error));
        len += got;
        if (len > limit)
            return fail_too_large(error, input.name, limit);
    }
    bytes[len] = '\0';
    *out = (mw_str){bytes, len};
    return MCPW_OK;
}

mcpw_status mw_file_read(mw_str *out, mw_arena *arena, const char *path, size_t limit,
                         mcpw_error **error)
{
    return read_all(out, arena, mw_cstr(path).ptr, limit, NULL, error);
}

mcpw_status mw_stdin_read(mw_str *out, mw_arena *arena, const mcpw_context *ctx, mcpw_error **error)
{
    return read_all(out, arena, NULL, ctx->max_file_bytes, ctx, error);
}

mcpw_status mw_file_examine(mw_file_facts *facts, const char *path, mcpw_error **error)
{
    *facts = (mw_file_facts){0};
    uv_stat_t info;
    int code = mw_disk_stat(&info, path);
    if (code == 0 && S_ISDIR(info.st_mode))
        code = mw_disk_access(path, R_OK | X_OK);
    if (code != 0)
        return mw_fail_errno(error, mw_code_is(code, UV_ELOOP) ? UV_ENOENT : code, "read", path);
    *facts = (mw_file_facts){
        .identity = {info.st_dev, info.st_ino},
        .modified_ms = (int64_t)info.st_mtim.tv_sec * 1000,
        .is_folder = S_ISDIR(info.st_mode),
        .is_regular = S_ISREG(info.st_mode),
    };
    return MCPW_OK;
}
