/*
 * No argument leaves its place in a request. The input's first line has the arguments, and the rest
 * is an operation. The request is only written, and never sent.
 */
#include "core/base/error.h"
#include "core/doc/json.h"
#include "fuzz/fuzz.h"
#include "gateway/rest/request.h"

#define BASE "http://127.0.0.1:1/v1"

static mcpw_status find_destination(mw_destination *out, MW_UNUSED mw_arena *arena,
                                    MW_UNUSED const mw_api *api,
                                    MW_UNUSED const mw_operation *operation,
                                    MW_UNUSED mcpw_error **error)
{
    out->base = MW_STR(BASE);
    return MCPW_OK;
}

static size_t count_of(mw_str text, const char *part)
{
    size_t count = 0;
    for (const char *at; (at = mw_find(text, mw_cstr(part))); count++)
        text = mw_str_between(at + strlen(part), text.ptr + text.len);
    return count;
}

/* Every part starts with its own header, and that has one name and at most one file name. */
static void check_multipart(mw_arena *arena, mw_str body, const char *boundary)
{
    mw_str delimiter = mw_cstr(mw_format(arena, "--%s", boundary));
    require(mw_starts_with(body, delimiter.ptr));
    while (!mw_str_is(body = mw_str_skip(body, delimiter.len), "--\r\n")) {
        require(mw_starts_with(body, "\r\nContent-Disposition: form-data; name=\""));
        mw_str head = mw_str_between(body.ptr + 2, mw_find(body, MW_STR("\r\n\r\n")));
        size_t quotes = count_of(mw_until(head, "\r\n"), "\"");
        require((quotes == 2 || quotes == 4) && count_of(head, "\n") <= 1);
        const char *next = mw_find(body, delimiter);
        require(next);
        body = mw_str_between(next, body.ptr + body.len);
    }
}

static bool sends_file(const mw_operation *operation)
{
    mw_each(param, &operation->params)
        if (param->is_file)
            return true;
    return false;
}

static void check_body(const mw_rest_request *request, const char *type)
{
    mw_str body = request->body;
    if (body.len == 0)
        return;
    require(type);
    if (request->operation->body == MW_BODY_MULTIPART)
        check_multipart(request->arena, body, strrchr(type, '=') + 1);
    else if (request->operation->body == MW_BODY_FORM)
        require(mw_span(body, mw_is_alnum, "-._~/:@?!$'()*,=[]&%").len == body.len);
    else if (mw_equal(type, "application/json") && !sends_file(request->operation))
        require(mw_json_tree(request->arena, body, 1));
}

static void check_request(const mw_rest_request *request)
{
    require(mw_starts_with(mw_cstr(request->url.text), BASE));
    require(!strpbrk(request->url.text, "# \r\n"));
    const char *type = NULL;
    mw_each(header, &request->headers) {
        require(!strpbrk(*header, "\r\n") && strstr(*header, ": "));
        if (mw_starts_with_nocase(mw_cstr(*header), "Content-Type: "))
            type = *header + strlen("Content-Type: ");
    }
    check_body(request, type);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_auto(mw_arena) arena = {0};
    mw_str text = fuzz_text(data, size), arguments;
    mw_operation operation;
    if (!mw_split(&text, '\n', &arguments) || !text.ptr ||
        mw_operation_load(&operation, &arena, text, NULL) != MCPW_OK)
        return 0;
    /* The server lets no call through whose arguments are not an object. */
    if (!mw_is(mw_json_tree(&arena, arguments, 1), MW_OBJECT))
        return 0;
    const mcpw_context ctx = {.max_message_bytes = 1 << 20};
    const mw_api api = {.ctx = &ctx, .find_destination = find_destination};
    mw_rest_request request = {.arena = &arena, .api = &api, .operation = &operation};
    mw_auto(mcpw_error) *error = NULL;
    if (mw_rest_request_read(&request, mw_str_dup(&arena, arguments).ptr, &error) == MCPW_OK)
        check_request(&request);
    else
        require(*error->message);
    return 0;
}
