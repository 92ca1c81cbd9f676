/* Parsing URLs with the parser that will also fetch them, so that the two cannot disagree. */
#include "protocol/http/url.h"

#include "core/base/error.h"
#include "core/os/curl.h"

typedef struct parser {
    const mw_curl *curl;
    CURLU *handle;
    mw_arena *arena;
} parser;

static void parser_cleanup(parser *self)
{
    if (self->handle)
        self->curl->url_cleanup(self->handle);
}

static const char *get(const parser *self, CURLUPart part, unsigned flags)
{
    char *value = NULL;
    if (self->curl->url_get(self->handle, part, &value, flags) == CURLUE_OUT_OF_MEMORY)
        self->arena->failed = true;
    const char *copy = mw_strdup(self->arena, value ? value : "");
    self->curl->free(value);
    return copy;
}

/* libcurl looks up "127.0.0.256" and "127.0.0.0.1" as names. */
static bool is_ipv4(const char *host)
{
    size_t count = 0;
    uint64_t number = 0;
    for (mw_str rest = mw_cstr(host), part; mw_split(&rest, '.', &part); count++)
        if (!mw_parse_u64(part, &number) || number > 255 || (part.len > 1 && *part.ptr == '0'))
            return false;
    return count == 4 && !mw_ends_with(mw_cstr(host), ".");
}

static bool is_loopback(const char *host)
{
    static const char *const names[] = {"localhost", "[::1]", "0.0.0.0", NULL};
    return mw_strv_has(names, host) || mw_ends_with(mw_cstr(host), ".localhost") ||
           (is_ipv4(host) && mw_starts_with(mw_cstr(host), "127."));
}

static mcpw_status fail_invalid(mcpw_error **error)
{
    mw_error_set(error, MCPW_ERR_ARGUMENT, "the URL is not a valid http:// or https:// address");
    mw_error_hint(error, "write it in full, without spaces, such as https://example.com/mcp");
    return MCPW_ERR_ARGUMENT;
}

mcpw_status mw_url_parse(mw_url *url, mw_arena *arena, const char *text, const mw_url *base,
                         mcpw_error **error)
{
    mw_auto(parser) self = {.arena = arena};
    MW_TRY(mw_curl_load(&self.curl, error));
    text = mw_str_dup(arena, mw_trim(mw_cstr(text))).ptr;
    self.handle = self.curl->url();
    CURLUcode code = self.handle && !arena->failed ? CURLUE_OK : CURLUE_OUT_OF_MEMORY;
    if (code == CURLUE_OK && base)
        code = self.curl->url_set(self.handle, CURLUPART_URL, base->text, 0);
    if (code == CURLUE_OK)
        code = self.curl->url_set(self.handle, CURLUPART_URL, text, 0);
    if (code != CURLUE_OK)
        return code == CURLUE_OUT_OF_MEMORY ? mw_fail_memory(error) : fail_invalid(error);

    const char *scheme = get(&self, CURLUPART_SCHEME, 0);
    const char *host = mw_str_lower(arena, mw_cstr(get(&self, CURLUPART_HOST, 0))).ptr;
    const char *port = get(&self, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    *url = (mw_url){
        .text = get(&self, CURLUPART_URL, 0),
        .origin = mw_format(arena, "%s://%s:%s", scheme, host, port),
        .is_https = mw_equal(scheme, "https"),
        .is_loopback = is_loopback(host),
    };
    MW_TRY(mw_arena_status(arena, error));
    /* libcurl before 7.78 lets a space through, into the request line. */
    bool is_valid = (url->is_https || mw_equal(scheme, "http")) && !strchr(url->text, ' ');
    return is_valid ? MCPW_OK : fail_invalid(error);
}
