/* Caching results. An entry is a line with its format and a checksum, and then the result. */
#include "gateway/rest/cache.h"

#include "core/base/digest.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/prune.h"
#include "core/os/random.h"
#include "gateway/rest/answer.h"
#include "gateway/rest/value.h"

enum {
    STAMP_BYTES = 16,
};

static const char *first_line(mw_arena *arena, mw_str result)
{
    return mw_format(arena, "mcpw-response 4 %s", mw_sha256(result).hex);
}

/* The file that is named after `key`, or NULL. */
static const char *path_for(const mw_rest_request *request, const char *prefix, mw_str key)
{
    const char *name = mw_format(request->arena, "responses/%s%s", prefix, mw_sha256(key).hex);
    const char *path = NULL;
    mcpw_status status =
        mw_own_path(&path, request->arena, request->api->ctx, MW_XDG_CACHE, name, NULL);
    return status == MCPW_OK && !request->arena->failed ? path : NULL;
}

/* The stamp's random contents are part of every key, so a new stamp outdates all entries. */
static const char *stamp_path(const mw_rest_request *request)
{
    return path_for(request, "written-", mw_cstr(request->url.origin));
}

void mw_cache_note_write(const mw_rest_request *request)
{
    const char *path = request->operation->only_reads ? NULL : stamp_path(request);
    char stamp[STAMP_BYTES];
    if (!path || mw_random(stamp, sizeof stamp, NULL) != MCPW_OK)
        return;
    /* Another manifest for the same API may have a cache, though this one has none. */
    bool is_in_use = mw_file_kind_of(mw_path_parent(request->arena, path)) != MW_FILE_MISSING;
    mw_each(operation, &request->api->manifest.operations)
        is_in_use |= mw_get(operation->node, "cacheKey") != NULL;
    if (is_in_use)
        (void)mw_file_write(path, (mw_str){stamp, sizeof stamp}, MW_FILE_PRIVATE, NULL);
}

const char *mw_cache_entry(const mw_rest_request *request)
{
    const mw_node *node = request->operation->node;
    if (!mw_get(node, "cacheKey"))
        return NULL;
    mw_each_child(name, mw_get(node, "cacheKey"))
        if (!mw_rest_is_given(request, name->text.ptr))
            return NULL;
    /* The key holds all that is sent, so other arguments and credentials get other entries. */
    mw_auto(mw_buf) key = MW_CHILD_OF(request->arena);
    mw_rest_request_describe(&key, request);
    /* It also holds all that decides what is made of the answer. */
    if (request->operation->pagination)
        mw_value_copy(&key, request->operation->pagination);
    mw_each(secret, &request->api->credentials.values)
        mw_buf_printf(&key, "\n%s", secret->ptr);
    const char *path = stamp_path(request);
    mw_str stamp;
    if (path && mw_file_read(&stamp, request->arena, path, STAMP_BYTES, NULL) == MCPW_OK)
        mw_buf_add(&key, stamp);
    return path_for(request, "", mw_buf_str(&key));
}

bool mw_cache_may_keep(const mw_http_response *response)
{
    mw_auto(mw_arena) arena = {0};
    mw_str control = mw_cstr(mw_http_header(&arena, response, "Cache-Control"));
    mw_str body = mw_skip_bom((mw_str){response->body, response->len});
    return response->status == 200 && !mw_find_nocase(control, MW_STR("no-store")) &&
           !mw_rest_reports_error(mw_json_tree(&arena, body, 0)) && !arena.failed;
}

bool mw_cache_get(mw_str *result, const mw_rest_request *request, const char *entry)
{
    mw_arena *arena = request->arena;
    mw_str line;
    return mw_file_read(result, arena, entry, request->api->ctx->max_message_bytes, NULL) ==
               MCPW_OK &&
           mw_split(result, '\n', &line) && result->len > 0 &&
           mw_str_is(line, first_line(arena, *result)) && !arena->failed;
}

void mw_cache_put(const mw_rest_request *request, const char *entry, mw_str result)
{
    mw_auto(mw_arena) arena = {0};
    const char *contents = mw_format(&arena, "%s\n%s", first_line(&arena, result), result.ptr);
    if (!arena.failed && mw_file_write(entry, mw_cstr(contents), MW_FILE_PRIVATE, NULL) == MCPW_OK)
        mw_cache_prune(request->api->ctx, MW_CACHE_RESPONSES, result.len);
}
