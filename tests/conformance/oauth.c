/* The driver's stand-in for a user with a browser. The suite's issuers approve at once. */
#include "oauth.h"

#include <curl/curl.h>
#include <ftw.h>
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch[] = "/tmp/mcpw-conformance-XXXXXX";
static json_t *context;
static pthread_t browser;
static bool is_browsing;

static void *browse(void *request)
{
    (void)curl_easy_perform(request);
    curl_easy_cleanup(request);
    return NULL;
}

static void close_browser(void)
{
    if (is_browsing)
        pthread_join(browser, NULL);
    is_browsing = false;
}

/* On a thread, since the redirect leads back to the loop that is calling us. */
static bool open_url(void *data, const char *url)
{
    (void)data;
    close_browser();
    CURL *request = curl_easy_init();
    curl_easy_setopt(request, CURLOPT_URL, url);
    curl_easy_setopt(request, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(request, CURLOPT_PROXY, "");
    curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
    is_browsing = pthread_create(&browser, NULL, browse, request) == 0;
    return is_browsing;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void clean_up(void)
{
    close_browser();
    json_decref(context);
    (void)nftw(scratch, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

const mcpw_oauth_options *scenario_oauth(void)
{
    static mcpw_oauth_options options = {
        .size = sizeof options,
        .open_url = open_url,
        .client_metadata_url = "https://conformance-test.local/client-metadata.json",
    };
    if (!mkdtemp(scratch) || setenv("XDG_STATE_HOME", scratch, 1) != 0 || atexit(clean_up) != 0)
        abort();
    const char *text = getenv("MCP_CONFORMANCE_CONTEXT");
    context = text ? json_loads(text, 0, NULL) : NULL;
    options.client_id = json_string_value(json_object_get(context, "client_id"));
    options.client_secret = json_string_value(json_object_get(context, "client_secret"));
    return &options;
}
