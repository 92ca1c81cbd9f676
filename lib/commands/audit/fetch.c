/* Sends requests to registries, each distinct request once and a few at a time. */
#include "commands/audit/internal.h"

#include "core/base/error.h"

enum {
    MOST_AT_ONCE = 8,
    LARGEST_DOCUMENT = 128 << 20,
};

/* We ask for npm's full package document, because the abbreviated form has no dates. */
static const struct {
    const char *accept;
    const char *document;
    bool (*read)(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text);
} protocols[] = {
    [MW_ECOSYSTEM_NPM] = {"application/json", "an npm package document", mw_packument_read},
    [MW_ECOSYSTEM_PYTHON] = {"application/vnd.pypi.simple.v1+json, "
                             "application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.01",
                             "a page of a Python simple index, version 1,", mw_simple_index_read},
};

static const char *page_of(mw_arena *arena, const mw_registry_query *query, const char *base)
{
    const char *name = query->name, *slash = strchr(name, '/');
    if (slash)
        name = mw_format(arena, "%.*s%%2f%s", (int)(slash - name), name, slash + 1);
    return mw_format(arena, "%s%s%s%s", base, mw_ends_with(mw_cstr(base), "/") ? "" : "/", name,
                     query->ecosystem == MW_ECOSYSTEM_PYTHON ? "/" : "");
}

/* Two entries share an answer only if they would also get it in the same way. */
static mw_str question_of(mw_arena *arena, const mw_registry_query *query, const char *page)
{
    const mw_network *network = &query->network;
    const char *parts[] = {page,
                           query->header,
                           network->https_proxy,
                           network->http_proxy,
                           network->no_proxy,
                           network->ca_file,
                           network->ca_folder,
                           network->extra_ca_file,
                           network->only_authorities.ptr};
    mw_auto(mw_buf) question = {0};
    for (size_t i = 0; i < MW_COUNT(parts); i++)
        mw_buf_printf(&question, "%s\n", mw_cstr(parts[i]).ptr);
    return mw_buf_keep(arena, &question);
}

const mw_registry_query *mw_ask_registry(mw_fetcher *fetcher, const mw_package *package,
                                         const mw_registry *registry)
{
    mw_arena *arena = fetcher->machine->arena;
    mw_registry_query *query = mw_new(arena, mw_registry_query);
    if (!query)
        return NULL;
    *query = (mw_registry_query){.fetcher = fetcher, .ecosystem = package->ecosystem};
    query->name = package->ecosystem == MW_ECOSYSTEM_PYTHON
                      ? mw_python_name(arena, mw_cstr(package->name))
                      : package->name;
    query->network = registry->network;
    if (registry->authorization)
        query->header = mw_format(arena, "Authorization: %s", registry->authorization);
    const char *page = page_of(arena, query, registry->url);
    mw_str question = question_of(arena, query, page);
    const mw_registry_query *earlier = mw_map_get(&fetcher->by_question, question);
    if (earlier)
        return earlier;
    mw_map_put(arena, &fetcher->by_question, question, query);
    mcpw_status status = mw_url_parse(&query->url, arena, page, NULL, NULL);
    arena->failed |= status == MCPW_ERR_MEMORY;
    if (status == MCPW_OK)
        mw_push(arena, &fetcher->queries, query);
    else
        query->unknown =
            (mw_unknown){"the registry that is set is no HTTP URL", MW_NAME_A_REGISTRY};
    return query;
}

static void note_failure(mw_registry_query *query, const mcpw_error *error)
{
    mw_arena *arena = query->fetcher->machine->arena;
    arena->failed |= error->status == MCPW_ERR_MEMORY;
    query->unknown = (mw_unknown){mw_strdup(arena, error->message), mw_strdup(arena, error->hint)};
}

static void read_response(mw_registry_query *query, const mw_http_response *response)
{
    mw_arena *arena = query->fetcher->machine->arena;
    unsigned status = response->status;
    bool wants_login = status == 401 || status == 403 ||
                       mw_http_header(arena, response, "WWW-Authenticate") != NULL;
    if ((status == 404 || status == 410) && !wants_login)
        query->is_absent = true;
    else if (!mw_http_is_success(response))
        query->unknown =
            (mw_unknown){mw_format(arena, "%s answered with HTTP %u", query->url.origin, status),
                         wants_login ? "check the credentials that your package manager has for it"
                                     : "try again later"};
    else if (!protocols[query->ecosystem].read(&query->catalog, arena, query->name,
                                               (mw_str){response->body, response->len}))
        query->unknown =
            (mw_unknown){mw_format(arena, "the answer of %s is not %s about it", query->url.origin,
                                   protocols[query->ecosystem].document),
                         "check the registry's address"};
}

static void on_done(void *data, const mw_http_response *response, const mcpw_error *error)
{
    mw_registry_query *query = data;
    query->http = NULL;
    query->fetcher->running--;
    if (error)
        note_failure(query, error);
    else
        read_response(query, response);
}

static void start(mw_registry_query *query, mcpw_loop *loop)
{
    mw_auto(mcpw_error) *error = NULL;
    mw_http_request request = {
        .url = query->url.text,
        .accept = protocols[query->ecosystem].accept,
        .headers = MW_WORDS(query->header),
        .network = &query->network,
        .timeout_ms = query->fetcher->machine->options.timeout_ms,
        .max_bytes = LARGEST_DOCUMENT,
        .on_done = on_done,
        .data = query,
    };
    if (mw_http_start(&query->http, loop, &request, &error) == MCPW_OK)
        query->fetcher->running++;
    else
        note_failure(query, error);
}

mcpw_status mw_fetch_all(mw_fetcher *fetcher, mcpw_loop *loop, mcpw_error **error)
{
    mcpw_status status = MCPW_OK;
    while (status == MCPW_OK) {
        while (fetcher->running < MOST_AT_ONCE && fetcher->started < fetcher->queries.count)
            start(fetcher->queries.items[fetcher->started++], loop);
        if (fetcher->running == 0)
            return mw_arena_status(fetcher->machine->arena, error);
        status = mcpw_loop_step(loop, -1, error);
    }
    mw_each(query, &fetcher->queries)
        mw_http_cancel((*query)->http);
    return status;
}
