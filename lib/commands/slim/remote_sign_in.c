/* Finds servers that list their tools to anyone, but may want their client's sign-in for calls. */
#include "commands/slim/remote.h"
#include "core/doc/json.h"
#include "core/secret/secret.h"
#include "protocol/http/http.h"
#include "protocol/oauth/address.h"
#include "protocol/oauth/bearer.h"

enum {
    REQUEST_MS = 10000,
    LARGEST_METADATA = 1 << 20
};

typedef struct metadata_search {
    mw_arena arena;
    size_t running;
    bool is_published;
    bool is_unclear;
} metadata_search;

typedef struct metadata_request {
    metadata_search *search;
    const char *url;
    mw_http *http;
} metadata_request;

static bool has_credential_header(const mcpw_endpoint *endpoint)
{
    mw_str name, value;
    for (const char *const *header = endpoint->headers; header && *header; header++)
        if (mw_http_split_header(mw_cstr(*header), &name, &value) && value.len > 0 &&
            mw_name_is_secret(name))
            return true;
    return mw_has_own_authorization(endpoint);
}

/* A timeout or a rate limit says nothing about the document. */
static bool is_plain_refusal(unsigned status)
{
    return status >= 400 && status < 500 && status != 408 && status != 429;
}

/* Some servers answer any path with 200 and a page of their own. */
static bool is_metadata(mw_arena *arena, const mw_http_response *response)
{
    mw_doc doc = {0};
    (void)mw_json_read(&doc, arena, (mw_str){response->body, response->len}, MW_JSON_FILE);
    mw_each_child(member, mw_is(doc.root, MW_OBJECT) ? doc.root : NULL)
        if (mw_is_listed(member->key,
                         "resource authorization_servers issuer authorization_endpoint"))
            return true;
    return false;
}

static void on_done(void *data, const mw_http_response *response, const mcpw_error *error)
{
    metadata_request *request = data;
    metadata_search *self = request->search;
    request->http = NULL;
    self->running--;
    if (!error && mw_http_is_success(response))
        self->is_published |= is_metadata(&self->arena, response);
    else
        self->is_unclear |= error || !is_plain_refusal(response->status);
}

static mcpw_status search(metadata_search *self, mcpw_context *ctx, const mcpw_endpoint *endpoint,
                          mcpw_error **error)
{
    mw_arena *arena = &self->arena;
    mw_address server;
    MW_TRY(mw_url_parse(&server.url, arena, endpoint->url, NULL, error));
    mw_address_split(&server, arena);
    metadata_request requests[] = {
        {.url = mw_format(arena, "%s" MW_ISSUER_METADATA, server.root)},
        {.url = mw_format(arena, "%s" MW_RESOURCE_METADATA, server.root)},
        {.url = mw_format(arena, "%s" MW_RESOURCE_METADATA "%s", server.root, server.path)},
    };
    MW_TRY(mw_arena_status(arena, error));
    mw_auto(mcpw_loop) *loop = NULL;
    MW_TRY(mcpw_loop_new(&loop, ctx, error));
    mw_network network = mw_network_of(ctx, endpoint->environment);
    mcpw_status status = MCPW_OK;
    for (size_t i = 0; status == MCPW_OK && i < MW_COUNT(requests); i++) {
        mw_http_request request = {
            .url = requests[i].url,
            .accept = "application/json",
            .network = &network,
            .timeout_ms = REQUEST_MS,
            .max_bytes = LARGEST_METADATA,
            .stays_in_origin = true,
            .on_done = on_done,
            .data = &requests[i],
        };
        requests[i].search = self;
        self->running++;
        status = mw_http_start(&requests[i].http, loop, &request, error);
    }
    while (status == MCPW_OK && self->running > 0)
        status = mcpw_loop_step(loop, -1, error);
    for (size_t i = 0; i < MW_COUNT(requests); i++)
        mw_http_cancel(requests[i].http);
    return status == MCPW_OK ? mw_arena_status(arena, error) : status;
}

mcpw_status mw_remote_check_sign_in(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    const mw_entry *entry = row->entry;
    if (slim->goal != MW_GOAL_WRAP || !entry->base.remote || row->base.reason ||
        row->owner->base.reason || has_credential_header(&entry->launch) ||
        mw_remote_has_login(slim, entry))
        return MCPW_OK;
    metadata_search self = {.arena = MW_CHILD_OF(&slim->arena)};
    mcpw_status status = search(&self, slim->ctx, &entry->launch, error);
    mw_arena_cleanup(&self.arena);
    if (self.is_published)
        mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE,
                       "it offers a sign-in, which its client may hold; after `mcpw login` it can "
                       "be wrapped");
    else if (self.is_unclear)
        mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE,
                       "its calls may need a sign-in: the request for its OAuth metadata failed");
    return status;
}
