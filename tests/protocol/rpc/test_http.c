/* The general HTTP layer, and the event stream parser. */
#include "protocol/rpc/rig.h"

#include "protocol/http/http.h"
#include "protocol/rpc/sse.h"

#include <uv.h>

static void keep_response(void *data, const mw_http_response *response, const mcpw_error *error)
{
    outcome *kept = data;
    kept->calls++;
    keep_error(kept, error);
    kept->json = response ? mw_strdup(kept->rig->arena, response->body) : NULL;
    kept->code = response ? response->status : 0;
}

static outcome fetch(rig *self, const char *origin, const char *path, mw_http_request request)
{
    outcome kept = {.rig = self};
    mw_http *http = NULL;
    request.url = mw_format(self->arena, "%s%s", origin, path);
    request.on_done = keep_response;
    request.data = &kept;
    assert_ok(mw_http_start(&http, loop_of(self), &request, NULL));
    return await(&kept);
}

static const char *start_origin(rig *self)
{
    return mw_format(self->arena, "http://%s", start_web(self, ""));
}

static const mw_http_request plain = {0};

static void bodies_are_unpacked_and_bounded(void **state)
{
    rig *self = *state;
    const char *origin = start_origin(self);
    assert_string_equal(
        fetch(self, origin, "/canned?body=ab&times=2&Content-Encoding=gzip", plain).json, "abab");
    assert_string_equal(fetch(self, origin, "/canned?status=404", plain).json, "");
    assert_int_equal(times_received(self, "connection"), 1);
    assert_fails(fetch(self, origin, "/canned?body=a&times=9000000&Content-Encoding=gzip",
                       (mw_http_request){.max_bytes = 100000}),
                 MCPW_ERR_LIMIT, "larger than the limit of 100000 bytes");
}

static void headers_stay_in_their_origin(void **state)
{
    rig *self = *state;
    const char *origin = start_origin(self);
    const char *away = "/canned?status=302&Location=elsewhere/canned?body=there";
    mw_http_request request = {.accept = "a/b", .headers = STRINGS("X-Key: k")};
    assert_string_equal(fetch(self, origin, away, request).json, "there");
    const char *second = strstr(received(self), "elsewhere GET");
    assert_contains(second, "[Accept: a/b]");
    assert_lacks(second, "X-Key");

    const char *with_password =
        mw_format(self->arena, "http://me:pw@%s", origin + strlen("http://"));
    assert_string_equal(fetch(self, with_password, away, plain).json, "there");
    assert_int_equal(times_received(self, "Authorization"), 1);

    request.stays_in_origin = true;
    assert_int_equal(fetch(self, origin, away, request).code, 302);
    assert_int_equal(fetch(self, origin, "/canned?status=302&Location=file:///none", plain).code,
                     302);
    assert_fails(fetch(self, origin, "/canned?status=301&Location=itself", plain), MCPW_ERR_LIMIT,
                 "redirects more than the limit of 10 times");
}

static void failures_name_only_the_origin(void **state)
{
    rig *self = *state;
    const char *origin = start_origin(self);
    assert_fails(fetch(self, origin, "/silent", (mw_http_request){.timeout_ms = 50}),
                 MCPW_ERR_TIMEOUT, "within 50 ms");
    stop_web(self);
    assert_string_equal(fetch(self, origin, "/key-in-path", plain).message,
                        mw_format(self->arena, "cannot connect to %s", origin));
}

static void the_proxy_comes_from_the_context(void **state)
{
    rig *self = *state;
    const char *origin = start_origin(self);
    scratch_setenv(self->box, "http_proxy", origin);
    assert_ok(fetch(self, "http://mcp.invalid", "/canned", plain).status);
    assert_contains(received(self), "GET http://mcp.invalid/canned");
    assert_ok(fetch(self, origin, "/canned?body=direct", plain).status);
    assert_contains(received(self), "GET /canned?body=direct");
}

static void the_environment_of_the_process_is_ignored(void **state)
{
    rig *self = *state;
    const char *origin = start_origin(self);
    assert_int_equal(uv_os_setenv("http_proxy", origin), 0);
    assert_ok(fetch(self, origin, "/canned", plain).status);
    assert_int_equal(uv_os_unsetenv("http_proxy"), 0);
    assert_contains(received(self), "GET /canned");
}

/* The fake server uses the last one that was made. */
static void make_certificate(rig *self)
{
    scratch *box = self->box;
    scratch_setenv(box, "PATH", getenv("PATH"));
    scratch_write(box, "openssl.cnf", "[req]\ndistinguished_name = name\n[name]\n");
    scratch_run(box, STRINGS("openssl", "req", "-config", "openssl.cnf", "-x509", "-newkey",
                             "rsa:2048", "-nodes", "-keyout", "key.pem", "-out", "certificate.pem",
                             "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
                             "-addext", "basicConstraints=critical,CA:true"));
}

static const char *start_secure_origin(rig *self)
{
    make_certificate(self);
    return mw_format(self->arena, "https://%s", start_web(self, "tls"));
}

static void an_unknown_certificate_is_refused(void **state)
{
    skip_if(getenv("MCPW_TEST_WINE"), "Wine accepts any certificate unless it is given a CA file");
    rig *self = *state;
    assert_fails(fetch(self, start_secure_origin(self), "/canned", plain), MCPW_ERR_CONNECTION,
                 "cannot trust the certificate of https://127.0.0.1:");
}

static void a_named_file_says_which_certificates_count(void **state)
{
    rig *self = *state;
    make_certificate(self);
    const char *other =
        scratch_write(self->box, "other.pem", scratch_read(self->box, "certificate.pem"));
    const char *origin = start_secure_origin(self);
    scratch_setenv(self->box, "SSL_CERT_FILE", other);
    assert_fails(fetch(self, origin, "/canned", plain), MCPW_ERR_CONNECTION,
                 "cannot trust the certificate of https://127.0.0.1:");
    hang_up(self);
    scratch_setenv(self->box, "SSL_CERT_FILE", scratch_path(self->box, "certificate.pem"));
    assert_string_equal(fetch(self, origin, "/canned?body=safe", plain).json, "safe");
    assert_int_equal(fetch(self, origin, "/canned?status=302&Location=elsewhere/", plain).code,
                     302);
}

static void origins_and_loopback_are_recognised(void **state)
{
    static const struct {
        const char *text;
        const char *origin;
        bool is_loopback;
    } cases[] = {
        {" HTTPS://Example.COM/a\n", "https://example.com:443", false},
        {"http://localhost:80@example.com/", "http://example.com:80", false},
        {"http://127.0.0.1.example.com/", "http://127.0.0.1.example.com:80", false},
        {"http://127.0.0.0.1/", "http://127.0.0.0.1:80", false},
        {"http://127.1.2.3:8/", "http://127.1.2.3:8", true},
        {"http://[::1]/", "http://[::1]:80", true},
        {"http://app.LOCALHOST/", "http://app.localhost:80", true},
    };
    rig *self = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_url url;
        assert_ok(mw_url_parse(&url, self->arena, cases[i].text, NULL, NULL));
        assert_string_equal(url.origin, cases[i].origin);
        assert_int_equal(url.is_loopback, cases[i].is_loopback);
    }
}

static void events_do_not_depend_on_how_they_are_cut(void **state)
{
    rig *self = *state;
    mw_str stream = MW_STR("\xef\xbb\xbf"
                           "data: a\r\ndata:  b\r\n\r\n"
                           ": comment\n\nid: 1\nevent: lost\ndata: \n\n"
                           "data:c\rdata\r\r"
                           "event: endpoint\nretry: 5\ndata: /d:e\n\n"
                           "data: unfinished\n");
    for (size_t step = 1; step <= stream.len; step++) {
        mw_auto(mw_sse) sse = {.limit = 100};
        const char *seen = "";
        for (mw_str rest = stream; rest.len > 0; rest = mw_str_skip(rest, step)) {
            mw_str input = {rest.ptr, MW_MIN(step, rest.len)};
            mw_sse_event event;
            while (mw_sse_next(&sse, &input, &event, NULL) == MCPW_OK && event.data)
                seen = mw_format(self->arena, "%s%s(%s)", seen, event.type.ptr, event.data);
        }
        assert_string_equal(seen, "message(a\n b)message(c\n)endpoint(/d:e)");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(bodies_are_unpacked_and_bounded),
        rig_test(headers_stay_in_their_origin),
        rig_test(failures_name_only_the_origin),
        rig_test(the_proxy_comes_from_the_context),
        rig_test(the_environment_of_the_process_is_ignored),
        rig_test(an_unknown_certificate_is_refused),
        rig_test(a_named_file_says_which_certificates_count),
        rig_test(origins_and_loopback_are_recognised),
        rig_test(events_do_not_depend_on_how_they_are_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
