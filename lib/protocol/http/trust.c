/* Telling libcurl whose certificates to trust. An https proxy has its own copy of each setting. */
#include "protocol/http/internal.h"

#include "core/os/authorities.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* These are numbers, since the libcurl that is loaded may be newer than its headers. */
enum {
    OPTION_CA_BLOB = 40000 + 309,                /* from 7.77 */
    OPTION_PROXY_CA_BLOB = 40000 + 310,          /* from 7.77 */
    INFO_DEFAULT_CA_FILE = CURLINFO_STRING + 61, /* from 7.84 */
    REVOKE_BEST_EFFORT = 1 << 3,                 /* from 7.70 */
    BLOB_COPY = 1,
};

enum {
    LARGEST_CA_FILE = 4 << 20
};

static const char usual_folder[] = "/etc/ssl/certs";

/* This is struct curl_blob, which older headers lack. */
typedef struct blob {
    const void *data;
    size_t len;
    unsigned flags;
} blob;

typedef struct trust {
    const mw_curl *curl;
    CURL *easy;
    mw_arena *arena;
    const char *directory; /* where relative paths start */
} trust;

/* False if this libcurl has no such setting. */
static bool set_both(const trust *self, int option, int proxy_option, const void *value)
{
    CURLcode result = self->curl->easy_setopt(self->easy, (CURLoption)option, value);
    CURLcode proxy_result = self->curl->easy_setopt(self->easy, (CURLoption)proxy_option, value);
    self->arena->failed |= result == CURLE_OUT_OF_MEMORY || proxy_result == CURLE_OUT_OF_MEMORY;
    return result == CURLE_OK;
}

static bool trust_text(const trust *self, mw_str pem)
{
    blob text = {pem.ptr, pem.len, BLOB_COPY};
    return set_both(self, OPTION_CA_BLOB, OPTION_PROXY_CA_BLOB, &text);
}

static const char *resolve(const trust *self, const char *path)
{
    return path ? mw_path_resolve(self->arena, self->directory, path) : NULL;
}

static const char *default_file(const trust *self)
{
    const char *path = NULL;
    self->curl->easy_getinfo(self->easy, (CURLINFO)INFO_DEFAULT_CA_FILE, &path);
    return path ? path : mw_system_ca_file();
}

static bool uses_mbed_tls(const trust *self)
{
    const struct curl_tlssessioninfo *tls = NULL;
    self->curl->easy_getinfo(self->easy, CURLINFO_TLS_SSL_PTR, &tls);
    return tls && tls->backend == CURLSSLBACKEND_MBEDTLS;
}

/* False unless `path`, which may be NULL, is a file of PEM certificates. */
static bool add_file(const trust *self, mw_buf *pem, const char *path)
{
    if (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return false;
    mw_str text;
    mcpw_status status = mw_file_read(&text, self->arena, path, LARGEST_CA_FILE, NULL);
    self->arena->failed |= status == MCPW_ERR_MEMORY;
    if (status != MCPW_OK || !mw_find(text, MW_STR("CERTIFICATE-----")))
        return false;
    mw_buf_printf(pem, "%s\n", text.ptr);
    return true;
}

/* As in OpenSSL, colons separate the folders, and a missing one is no error. */
static void add_folders(const trust *self, mw_buf *pem, const char *list)
{
    for (mw_str rest = mw_cstr(list), item; mw_split(&rest, ':', &item);) {
        if (item.len == 0)
            continue;
        const char *folder = resolve(self, mw_str_dup(self->arena, item).ptr);
        mw_strings names = mw_folder_list(self->arena, folder);
        mw_each(name, &names)
            add_file(self, pem, mw_path_resolve(self->arena, folder, *name));
    }
}

const char *mw_http_set_trust(const mw_curl *curl, CURL *easy, mw_arena *arena,
                              const mcpw_context *ctx, const mw_network *network)
{
    const trust *self = &(trust){curl, easy, arena, ctx->directory};
    /* Otherwise Windows refuses every private authority that publishes no list of revocations. */
    curl->easy_setopt(easy, CURLOPT_SSL_OPTIONS, (long)REVOKE_BEST_EFFORT);
    curl->easy_setopt(easy, CURLOPT_PROXY_SSL_OPTIONS, (long)REVOKE_BEST_EFFORT);

    if (network->only_authorities.len > 0) {
        set_both(self, CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH, NULL);
        return trust_text(self, network->only_authorities)
                   ? "check npm's `cafile` or `ca`, which replaces all other authorities"
                   : "this libcurl cannot take npm's `ca` or `cafile`, so name the file in "
                     "SSL_CERT_FILE";
    }

    const char *file = resolve(self, network->ca_file), *folders = network->ca_folder, *hint = NULL;
    mw_auto(mw_buf) pem = MW_CHILD_OF(arena);
    if (uses_mbed_tls(self)) {
        /* A static program runs on any distribution, so its libcurl has no paths built in. */
        file = file ? file : default_file(self);
        add_folders(self, &pem, file || folders ? folders : usual_folder);
        if (!file && pem.len == 0)
            hint = "this system has no CA certificates; install the package ca-certificates, or "
                   "name a PEM file of them in SSL_CERT_FILE";
    } else if (folders) {
        set_both(self, CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH, resolve(self, folders));
    }
    if (file)
        set_both(self, CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO, file);

    /* As in Node, an extra file that cannot be used stops nothing. */
    if (network->extra_ca_file && !add_file(self, &pem, resolve(self, network->extra_ca_file)))
        hint = "no PEM certificate can be read from the file that NODE_EXTRA_CA_CERTS names";
    if (pem.len == 0)
        return hint;

    /* Text takes the place of libcurl's file and of the system's store, so it must hold them too.
     */
    add_file(self, &pem, file ? file : default_file(self));
    if (!file)
        mw_system_ca_store(&pem);
    return trust_text(self, mw_buf_str(&pem))
               ? hint
               : "this libcurl cannot add NODE_EXTRA_CA_CERTS, so name a whole bundle in "
                 "SSL_CERT_FILE";
}
