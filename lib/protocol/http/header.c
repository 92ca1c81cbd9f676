/* Reading and checking HTTP header lines. See RFC 9110, section 5. */
#include "protocol/http/http.h"

#include "core/base/error.h"
#include "core/os/clock.h"
#include "core/os/curl.h"

bool mw_http_split_header(mw_str line, mw_str *name, mw_str *value)
{
    const char *colon = mw_find(line, MW_STR(":"));
    if (!colon)
        return false;
    *name = mw_str_between(line.ptr, colon);
    *value = mw_trim(mw_str_skip(line, name->len + 1));
    return true;
}

/* Take lines off `head` up to the next header of that name. */
static bool next_value(mw_str *head, const char *wanted, mw_str *value)
{
    for (mw_str line, name; mw_split(head, '\n', &line);)
        if (mw_http_split_header(line, &name, value) && mw_str_equal_nocase(name, mw_cstr(wanted)))
            return true;
    return false;
}

const char *mw_http_header(mw_arena *arena, const mw_http_response *response, const char *name)
{
    mw_auto(mw_buf) joined = {0};
    size_t count = 0;
    for (mw_str head = response->head, value; next_value(&head, name, &value); count++)
        mw_buf_printf(&joined, "%s%.*s", count ? ", " : "", MW_STR_ARG(value));
    return count ? mw_buf_keep(arena, &joined).ptr : NULL;
}

mw_str mw_http_media_type(const mw_http_response *response)
{
    mw_str head = response->head;
    mw_str value;
    mw_str type = MW_STR("");
    if (next_value(&head, "Content-Type", &value))
        mw_split(&value, ';', &type);
    return mw_trim(type);
}

bool mw_http_is_token(mw_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!mw_is_alnum(text.ptr[i]) && !mw_is_one_of(text.ptr[i], "!#$%&'*+-.^_`|~"))
            return false;
    return text.len > 0;
}

bool mw_http_has_control(mw_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (((unsigned char)text.ptr[i] < ' ' && text.ptr[i] != '\t') || text.ptr[i] == 0x7f)
            return true;
    return false;
}

mcpw_status mw_http_check_headers(const char *const *headers, mcpw_error **error)
{
    for (size_t i = 0; headers && headers[i]; i++) {
        mw_str name;
        mw_str value;
        if (!mw_http_split_header(mw_cstr(headers[i]), &name, &value) || !mw_http_is_token(name)) {
            mw_error_set(error, MCPW_ERR_ARGUMENT, "header number %zu has no valid name", i + 1);
            mw_error_hint(error, "a name has letters, digits and hyphens, and no spaces");
            return MCPW_ERR_ARGUMENT;
        }
        if (mw_http_has_control(value)) {
            mw_error_set(error, MCPW_ERR_ARGUMENT,
                         "the header %.*s has a line break or a control character in its value",
                         MW_STR_ARG(name));
            mw_error_hint(error, "remove it from the value, or from the variable that it uses");
            return MCPW_ERR_ARGUMENT;
        }
    }
    return MCPW_OK;
}

int64_t mw_http_retry_after(mw_arena *arena, const mw_http_response *response)
{
    const char *value = mw_http_header(arena, response, "Retry-After");
    const mw_curl *curl = NULL;
    if (!value || !*value || mw_curl_load(&curl, NULL) != MCPW_OK)
        return -1;
    mw_str whole = {value, strspn(value, "0123456789")};
    if (whole.len > 0 && (value[whole.len] == '\0' || value[whole.len] == '.')) {
        uint64_t seconds = 0;
        bool fits = mw_parse_u64(whole, &seconds) && seconds < INT32_MAX;
        return fits ? (int64_t)seconds + (value[whole.len] == '.') : INT32_MAX;
    }
    /* Use the server's clock if the response has a date, since our clock may differ. */
    const char *date = mw_http_header(arena, response, "Date");
    int64_t now = date ? curl->getdate(date, NULL) : -1;
    int64_t then = curl->getdate(value, NULL);
    return then < 0 ? -1 : MW_MAX(then - (now < 0 ? mw_unix_ms() / 1000 : now), 0);
}

bool mw_http_next_parameter(mw_str *rest, mw_str *name, mw_str *value)
{
    *rest = mw_trim(*rest);
    if (!mw_starts_with(*rest, ";"))
        return false;
    size_t end = 1;
    for (bool is_quoted = false;
         end < rest->len && (is_quoted || !mw_is_one_of(rest->ptr[end], ";,")); end++) {
        is_quoted ^= rest->ptr[end] == '"';
        end += is_quoted && rest->ptr[end] == '\\' && end + 1 < rest->len;
    }
    *value = (mw_str){rest->ptr + 1, end - 1};
    *rest = mw_str_skip(*rest, end);
    mw_split(value, '=', name);
    *name = mw_trim(*name);
    *value = value->ptr ? mw_trim(*value) : MW_STR("");
    if (value->len >= 2 && mw_starts_with(*value, "\"") && mw_ends_with(*value, "\""))
        *value = (mw_str){value->ptr + 1, value->len - 2};
    return true;
}

const char *mw_http_link(mw_arena *arena, const mw_http_response *response, const char *relation)
{
    mw_str rest = mw_cstr(mw_http_header(arena, response, "Link"));
    for (mw_str target; mw_split(&rest, '<', &target) && mw_split(&rest, '>', &target) && rest.ptr;)
        for (mw_str name, value; mw_http_next_parameter(&rest, &name, &value);)
            for (mw_str word; mw_split(&value, ' ', &word);)
                if (mw_str_equal_nocase(name, MW_STR("rel")) &&
                    mw_str_equal_nocase(word, mw_cstr(relation)))
                    return mw_str_dup(arena, target).ptr;
    return NULL;
}
