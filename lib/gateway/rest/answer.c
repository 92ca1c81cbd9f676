/* Turning an API's bodies into content blocks, and its failures into a few words. */
#include "gateway/rest/answer.h"

#include "core/base/base64.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "gateway/rest/mask.h"
#include "gateway/rest/next_page.h"
#include "gateway/rest/value.h"
#include "text/result/marks.h"

enum {
    LONGEST_DETAIL = 400
};

static mw_str masked(const mw_rest_request *request, mw_str text, mw_mask_kind kind)
{
    return mw_mask(request->arena, &request->api->credentials, text, kind);
}

static void put_text(mw_buf *out, const mw_rest_request *request, mw_str text, mw_mask_kind kind)
{
    mw_put_text_block(out, mw_utf8_clean(request->arena, masked(request, text, kind)));
}

static void put_binary(mw_buf *out, const mw_rest_request *request, mw_str bytes, mw_str type)
{
    mw_arena *arena = request->arena;
    const char *media = mw_starts_with(type, "image/")   ? "image"
                        : mw_starts_with(type, "audio/") ? "audio"
                                                         : NULL;
    type = type.len > 0 ? mw_utf8_clean(arena, masked(request, type, MW_MASK_TEXT))
                        : MW_STR("application/octet-stream");
    mw_put_object(out, NULL) {
        mw_put_string(out, "type", media ? media : "resource");
        if (media) {
            mw_put_text(out, "data", mw_base64_text(arena, bytes));
            mw_put_text(out, "mimeType", type);
        } else {
            mw_put_object(out, "resource") {
                mw_put_string(out, "uri", mw_format(arena, "mcpw:%s", request->operation->name));
                mw_put_text(out, "blob", mw_base64_text(arena, bytes));
                mw_put_text(out, "mimeType", type);
            }
        }
    }
}

typedef struct content {
    mw_str bytes;
    mw_mask_kind kind;
    mw_str binary_type; /* `ptr` is NULL for text */
    const char *note;
    bool is_error;
} content;

static mw_str result_of(const mw_rest_request *request, content body)
{
    mw_auto(mw_buf) out = {0};
    mw_put_object(&out, NULL) {
        if (body.is_error)
            mw_put_bool(&out, "isError", true);
        mw_put_array(&out, "content") {
            if (body.binary_type.ptr)
                put_binary(&out, request, body.bytes, body.binary_type);
            else
                put_text(&out, request, body.bytes, body.kind);
            if (body.note)
                put_text(&out, request, mw_cstr(body.note), MW_MASK_TEXT);
        }
    }
    return mw_buf_keep(request->arena, &out);
}

mw_str mw_rest_answer_json(const mw_rest_request *request, mw_str json, const char *note)
{
    return result_of(request, (content){json, MW_MASK_JSON, .note = note});
}

mw_str mw_rest_answer_failure(const mw_rest_request *request, const char *reason)
{
    return result_of(request, (content){mw_cstr(reason), MW_MASK_TEXT, .is_error = true});
}

/* The body in UTF-8, with a NULL `ptr` if it is no text. */
static mw_str text_of(mw_arena *arena, const mw_http_response *response)
{
    mw_str body = {response->body, response->len};
    if (mw_find(body, (mw_str){"", 1}))
        return (mw_str){0};
    if (!mw_utf8_find_invalid(body))
        return mw_skip_bom(body);
    mw_str type = mw_cstr(mw_http_header(arena, response, "Content-Type"));
    if (!mw_find_nocase(type, MW_STR("iso-8859-1")) || mw_find_nocase(type, MW_STR("iso-8859-15")))
        return (mw_str){0};
    mw_auto(mw_buf) text = {0};
    for (size_t i = 0; i < body.len; i++) {
        char bytes[4];
        mw_buf_add(&text, (mw_str){bytes, mw_utf8_encode((unsigned char)body.ptr[i], bytes)});
    }
    return mw_buf_keep(arena, &text);
}

static bool is_secret_parameter(mw_str name)
{
    return mw_name_is_secret(name) || mw_str_equal_nocase(name, MW_STR("sig")) ||
           mw_find_nocase(name, MW_STR("signature")) || mw_find_nocase(name, MW_STR("hmac"));
}

/* A signed URL is a credential too, though none of ours. */
static const char *without_secrets(const mw_rest_request *request, const char *url,
                                   mw_mask_kind kind)
{
    mw_auto(mw_buf) out = {0};
    const char *rest = mw_str_dup(request->arena, masked(request, mw_cstr(url), kind)).ptr;
    for (size_t len = strcspn(rest, "?#"); *rest;
         rest += len, len = *rest ? 1 + strcspn(rest + 1, "&#") : 0) {
        const char *equals = mw_is_one_of(*rest, "?&#") ? memchr(rest, '=', len) : NULL;
        bool is_secret = equals && is_secret_parameter(mw_str_between(rest + 1, equals));
        mw_buf_add(&out, mw_str_between(rest, is_secret ? equals : rest + len));
        mw_buf_puts(&out, is_secret ? "=***" : "");
    }
    return mw_redact(request->arena, NULL, mw_buf_keep(request->arena, &out));
}

/* Such as "HTTP 201, Location: /pages/7". */
static const char *status_of(const mw_rest_request *request, const mw_http_response *response)
{
    const char *location = mw_http_header(request->arena, response, "Location");
    mw_mask_kind kind = mw_rest_succeeded(request, response) ? MW_MASK_TEXT : MW_MASK_ERROR;
    return mw_format(request->arena, "HTTP %u%s%s", response->status,
                     location ? ", Location: " : "",
                     location ? without_secrets(request, location, kind) : "");
}

/* What the headers say of the rest of a list that we do not follow ourselves; or NULL. */
static const char *paging_note(const mw_rest_request *request, const mw_http_response *response)
{
    mw_arena *arena = request->arena;
    mw_next_page next = mw_next_page_of(request, response);
    if (!next.link && !next.total)
        return NULL;
    mw_auto(mw_buf) note = {0};
    mw_buf_puts(&note, MW_ONE_PAGE_OPENING);
    if (next.total)
        mw_buf_printf(&note, " of %s items", next.total);
    if (next.arguments)
        mw_buf_printf(&note, ". For the next, call again with %s", next.arguments);
    else if (next.link)
        mw_buf_printf(&note, ". The next is at %s",
                      without_secrets(request, next.link, MW_MASK_TEXT));
    mw_buf_puts(&note, ".]");
    return mw_buf_keep(arena, &note).ptr;
}

bool mw_rest_reports_error(const mw_node *body)
{
    static const char *const lists[] = {"error", "errors", "errorMessages", "errorCode",
                                        "error_code"};
    static const char *const states[] = {"error", "fail", "failed", "failure", NULL};
    for (size_t i = 0; i < MW_COUNT(lists); i++) {
        const mw_node *found = mw_get(body, lists[i]);
        double code = 0;
        if (mw_first(found) || mw_is_true(found) || mw_string_bytes(found).len > 0 ||
            (mw_number(found, &code) && code != 0))
            return true;
    }
    return mw_strv_has_nocase(states, mw_string_bytes(mw_get(body, "status"))) ||
           mw_is_false(mw_get(body, "ok")) || mw_is_false(mw_get(body, "success"));
}

bool mw_rest_succeeded(const mw_rest_request *request, const mw_http_response *response)
{
    return response && (mw_http_is_success(response) ||
                        (response->status == 303 && !request->operation->only_reads &&
                         !request->operation->download));
}

mw_str mw_rest_answer(const mw_rest_request *request, const mw_http_response *response,
                      const char *note)
{
    mw_arena *arena = request->arena;
    bool has_body = response->len > 0 && mw_http_is_success(response);
    mw_str body = {response->body, response->len};
    /* The status stands beside a body if it says where the outcome is, and the body does not. */
    const char *location = mw_http_header(arena, response, "Location");
    if (has_body && !note && location && !mw_find(body, mw_cstr(location)))
        note = mw_format(arena, "[%s]", status_of(request, response));
    if (!note && !request->operation->pagination)
        note = paging_note(request, response);
    mw_str text = has_body ? text_of(arena, response) : mw_cstr(status_of(request, response));
    if (!text.ptr && masked(request, body, MW_MASK_TEXT).ptr != body.ptr)
        return mw_rest_answer_failure(
            request, mw_format(arena,
                               "%s, but the body is withheld: it holds a credential, and masking "
                               "would corrupt it (the user can declare the operation a download)",
                               status_of(request, response)));
    if (!text.ptr)
        return result_of(
            request, (content){body, .binary_type = mw_str_dup(arena, mw_http_media_type(response)),
                               .note = note});
    bool is_json = request->api->credentials.values.count > 0 && mw_json_tree(arena, text, 1);
    return result_of(request, (content){text, is_json ? MW_MASK_JSON : MW_MASK_TEXT, .note = note});
}

/* Of a long JSON object, the members in which APIs give their reasons. */
static mw_str reasons_in(mw_arena *arena, const mw_node *json)
{
    static const char *const keys[] = {"message", "title",  "detail",        "error_description",
                                       "error",   "errors", "errorMessages", "code"};
    mw_auto(mw_buf) text = {0};
    for (size_t i = 0; json->raw.len > LONGEST_DETAIL && i < MW_COUNT(keys); i++)
        if (mw_get(json, keys[i])) {
            mw_buf_printf(&text, "%s%s: ", text.len > 0 ? ", " : "", keys[i]);
            mw_value_copy(&text, mw_get(json, keys[i]));
        }
    if (text.len == 0)
        mw_value_copy(&text, json);
    return mw_buf_keep(arena, &text);
}

static mw_str title_of(mw_str html)
{
    const char *tag = mw_find_nocase(html, MW_STR("<title>"));
    return tag ? mw_until(mw_str_between(tag + strlen("<title>"), html.ptr + html.len), "<")
               : MW_STR("");
}

static const char *detail_of(const mw_rest_request *request, const mw_http_response *response)
{
    mw_arena *arena = request->arena;
    mw_str text = text_of(arena, response);
    if (text.len == 0)
        return "";
    const mw_node *json = mw_has_few_values(text) ? mw_json_tree(arena, text, 0) : NULL;
    if (json)
        text = reasons_in(arena, json);
    else if (mw_str_equal_nocase(mw_http_media_type(response), MW_STR("text/html")))
        text = title_of(text);
    /* Masking comes before cutting, which could leave the start of a credential. */
    text = mw_trim(mw_cstr(mw_redact(arena, NULL, masked(request, text, MW_MASK_ERROR))));
    mw_str shown = mw_utf8_prefix(text, LONGEST_DETAIL);
    mw_auto(mw_buf) line = {0};
    mw_buf_puts(&line, shown.len > 0 ? ": " : "");
    mw_buf_add_printable(&line, shown);
    mw_buf_puts(&line, shown.len < text.len ? "..." : "");
    return mw_buf_keep(arena, &line).ptr;
}

static const char *advice_for(const mw_rest_request *request, const mw_http_response *response)
{
    static const struct {
        unsigned least;
        unsigned most;
        const char *advice;
    } rows[] = {
        {202, 202, "it is not ready yet; try again later"},
        {204, 205, "the API sent no file"},
        {206, 206, "the API sent only a part of the file, which was discarded"},
        {300, 399, "the redirect was not followed; the user should check the base URL"},
        {401, 401, "the user must check the credential"},
        {403, 403, "the credential may lack a permission"},
        {404, 404, "check the names and ids in the arguments"},
        {400, 400, "correct the arguments"},
        {422, 422, "correct the arguments"},
        {429, 429, "try again later"},
        {500, 599, "try again later"},
    };
    if ((response->status == 401 || response->status == 403) && request->destination.advice)
        return request->destination.advice;
    int64_t seconds = mw_http_retry_after(request->arena, response);
    if (seconds > 0)
        return mw_format(request->arena, "try again in %lld s", (long long)seconds);
    for (size_t i = 0; i < MW_COUNT(rows); i++)
        if (response->status >= rows[i].least && response->status <= rows[i].most)
            return rows[i].advice;
    return NULL;
}

const char *mw_rest_explain(const mw_rest_request *request, const mw_http_response *response,
                            const mcpw_error *error)
{
    mw_arena *arena = request->arena;
    const char *advice = response ? advice_for(request, response) : error->hint;
    bool is_uncertain =
        response ? response->status >= 500
                 : error->status == MCPW_ERR_CONNECTION || error->status == MCPW_ERR_TIMEOUT;
    if (is_uncertain && !mw_operation_is_repeatable(request->operation))
        advice = "it may have taken effect, so check before you repeat it";
    /* A DELETE whose answer was lost gets a 404 the second time, and a PUT may get a 412. */
    if (request->may_have_written)
        advice = "an earlier attempt may have taken effect, so check before you repeat it";
    const char *cause = response ? mw_format(arena, "%s%s", status_of(request, response),
                                             detail_of(request, response))
                                 : error->message;
    return advice ? mw_format(arena, "%s (%s)", cause, advice) : mw_strdup(arena, cause);
}
