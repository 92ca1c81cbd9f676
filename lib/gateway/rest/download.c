/* Downloads: where they go, what they are called, and whether they are what was asked for. */
#include "gateway/rest/download.h"

#include "core/base/base64.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/syntax.h"
#include "core/doc/writer.h"
#include "core/os/path.h"
#include "gateway/rest/mask.h"

enum {
    DEFAULT_MOST_BYTES = 1 << 30,
    /* Together, and behind a digest, these stay within the usual 255 bytes for a name. */
    LONGEST_STEM = 164,
    LONGEST_EXTENSION = 16,
};

mcpw_status mw_download_begin(mw_download *self, mcpw_error **error)
{
    mw_arena *arena = self->request->arena;
    const mw_api *api = self->request->api;
    mw_incoming_cleanup(&self->file);
    SHA256Init(&self->hash);
    self->bytes = 0;
    mw_str folder = mw_string_bytes(mw_get(self->request->operation->download, "folder"));
    MW_TRY(mw_api_expand(&self->folder, arena, api, folder, error));
    if (*self->folder)
        self->folder = mw_path_expand(arena, api->ctx->home, api->directory, self->folder);
    else
        MW_TRY(mw_own_path(&self->folder, arena, api->ctx, MW_XDG_CACHE, "downloads", error));
    MW_TRY(mw_arena_status(arena, error));
    return mw_incoming_open(&self->file, arena, self->folder, error);
}

mcpw_status mw_download_add(mw_download *self, mw_str bytes, mcpw_error **error)
{
    int64_t most =
        mw_setting_or(self->request->operation->download, "maxBytes", DEFAULT_MOST_BYTES);
    self->bytes += bytes.len;
    if (self->bytes > (uint64_t)most)
        return mw_fail(error, MCPW_ERR_LIMIT, "the file is larger than the limit of %lld bytes",
                       (long long)most);
    SHA256Update(&self->hash, (const uint8_t *)bytes.ptr, bytes.len);
    return mw_incoming_add(&self->file, bytes, error);
}

bool mw_download_is_whole(const mw_download *self, const mw_http_response *response)
{
    mw_arena *arena = self->request->arena;
    unsigned long long bytes = self->bytes;
    if (response->status == 206)
        return mw_equal(mw_http_header(arena, response, "Content-Range"),
                        mw_format(arena, "bytes 0-%llu/%llu", bytes - 1, bytes));
    return response->status == 200 || response->status == 201 || response->status == 203;
}

/* The "sha-256=:BASE64:" of RFC 9530 in hex, or NULL. */
static const char *digest_in(mw_arena *arena, const char *header)
{
    const char *found = mw_find_nocase(mw_cstr(header), MW_STR("sha-256=:"));
    const char *start = found ? found + strlen("sha-256=:") : NULL;
    mw_str bytes;
    if (!start || !mw_base64_decode(&bytes, arena, (mw_str){start, strcspn(start, ":")}))
        return NULL;
    mw_auto(mw_buf) hex = {0};
    for (size_t i = 0; i < MW_MIN(bytes.len, SHA256_DIGEST_LENGTH); i++)
        mw_buf_printf(&hex, "%02x", (unsigned char)bytes.ptr[i]);
    return mw_buf_keep(arena, &hex).ptr;
}

static mcpw_status verify(bool *is_verified, const mw_download *self, const mw_digest *digest,
                          const mw_http_response *response, mcpw_error **error)
{
    mw_arena *arena = self->request->arena;
    const mw_node **argument = mw_rest_value(self->request, MW_STR("sha256"));
    const struct {
        const char *source;
        const char *hex;
    } claims[] = {
        {"the argument", argument ? mw_string(*argument) : NULL},
        {"the manifest", mw_string(mw_get(self->request->operation->download, "sha256"))},
        {"Repr-Digest", digest_in(arena, mw_http_header(arena, response, "Repr-Digest"))},
        {"Content-Digest", digest_in(arena, mw_http_header(arena, response, "Content-Digest"))},
        {"X-Checksum-Sha256", mw_http_header(arena, response, "X-Checksum-Sha256")},
    };
    MW_TRY(mw_arena_status(arena, error));
    for (size_t i = 0; i < MW_COUNT(claims); i++) {
        if (claims[i].hex && !mw_str_equal_nocase(mw_cstr(claims[i].hex), mw_cstr(digest->hex)))
            return mw_fail(error, MCPW_ERR_PROTOCOL,
                           "the file was discarded: its SHA-256 is %s, not what %s says",
                           digest->hex, claims[i].source);
        *is_verified |= claims[i].hex != NULL;
    }
    return MCPW_OK;
}

/* From Content-Disposition (RFC 6266), else from the URL that we asked for. */
static mw_str suggested_name(const mw_download *self, const mw_http_response *response)
{
    mw_arena *arena = self->request->arena;
    const char *header = mw_cstr(mw_http_header(arena, response, "Content-Disposition")).ptr;
    const char *url = self->request->url.text;
    mw_str encoded = mw_cstr(mw_path_name(mw_str_dup(arena, mw_until(mw_cstr(url), "?")).ptr));
    mw_str plain = {0};
    bool is_extended = false;
    mw_str rest = mw_cstr(header + strcspn(header, ";"));
    for (mw_str name, value, skipped; mw_http_next_parameter(&rest, &name, &value);) {
        if (mw_str_equal_nocase(name, MW_STR("filename")))
            plain = value;
        if (mw_str_equal_nocase(name, MW_STR("filename*")) && mw_split(&value, '\'', &skipped) &&
            mw_split(&value, '\'', &skipped) && value.len > 0) {
            encoded = value;
            is_extended = true;
        }
    }
    if (plain.len > 0 && !is_extended)
        return plain;
    mw_auto(mw_buf) decoded = {0};
    mw_buf_add_percent_decoded(&decoded, encoded);
    return mw_buf_keep(arena, &decoded);
}

/* A plain name: no folder, not hidden, no option, and nothing in it that cannot be seen. */
static const char *safe_name(mw_arena *arena, mw_str suggested)
{
    mw_auto(mw_buf) name = {0};
    for (mw_str rest = mw_utf8_clean(arena, suggested); rest.len > 0;) {
        const char *start = rest.ptr;
        int32_t code = mw_utf8_next(&rest);
        if (code == '/' || code == '\\')
            mw_buf_resize(&name, 0);
        else if (code < ' ' || mw_is_invisible(code) || mw_is_one_of(*start, "<>:\"|?*$`"))
            mw_buf_putc(&name, '_');
        else if (name.len > 0 || !mw_is_one_of(*start, ".-~ "))
            mw_buf_add(&name, mw_str_between(start, rest.ptr));
    }
    mw_str whole = mw_buf_keep(arena, &name);
    const char *dot = strrchr(whole.ptr, '.');
    const char *extension = dot && strlen(dot) <= LONGEST_EXTENSION ? dot : "";
    whole.len -= strlen(extension);
    mw_str stem = whole.len > 0 ? mw_utf8_prefix(whole, LONGEST_STEM) : MW_STR("download");
    const char *plain = mw_format(arena, "%.*s%s", MW_STR_ARG(stem), extension);
    if (!MW_WINDOWS_PATHS || !mw_name_is_reserved(mw_cstr(plain)))
        return plain;
    /* Windows takes nul.txt for a device, and would drop a last dot or space. */
    return mw_format(arena, "_%s%s", plain,
                     mw_is_one_of(plain[strlen(plain) - 1], ". ") ? "_" : "");
}

mcpw_status mw_download_finish(mw_str *summary, mw_download *self, const mw_http_response *response,
                               mcpw_error **error)
{
    mw_arena *arena = self->request->arena;
    mw_digest digest;
    bool is_verified = false;
    SHA256End(&self->hash, digest.hex);
    MW_TRY(verify(&is_verified, self, &digest, response, error));
    const char *name = safe_name(arena, mw_mask(arena, &self->request->api->credentials,
                                                suggested_name(self, response), MW_MASK_TEXT));
    static const int digits[] = {0, 8, 64};
    for (size_t i = 0; i < MW_COUNT(digits); i++) {
        const char *path = mw_format(arena, "%s/%.*s%s%s", self->folder, digits[i], digest.hex,
                                     i ? "-" : "", name);
        mw_auto(mw_buf) json = {0};
        mw_put_object(&json, NULL) {
            mw_put_string(&json, "path", path);
            mw_put_integer(&json, "bytes", (int64_t)self->bytes);
            mw_put_string(&json, "sha256", digest.hex);
            mw_put_bool(&json, "verified", is_verified);
        }
        *summary = mw_buf_keep(arena, &json);
        bool is_placed = false;
        MW_TRY(mw_arena_status(arena, error));
        MW_TRY(mw_incoming_place(&is_placed, &self->file, path, &digest, error));
        if (is_placed)
            return MCPW_OK;
    }
    return mw_fail(error, MCPW_ERR_IO, "other files in %s have every name for %s", self->folder,
                   name);
}
