/* The HTTP headers that MCP asks for, and what its HTTP statuses mean to a user. */
#include "protocol/rpc/remote.h"

#include "core/base/base64.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "protocol/rpc/envelope.h"

static bool is_ours(mw_str name)
{
    static const char *const ours[] = {
        "Accept",     "Content-Type", "Content-Length", "Transfer-Encoding",
        "Mcp-Method", "Mcp-Name",     "Mcp-Session-Id", "MCP-Protocol-Version",
    };
    for (size_t i = 0; i < MW_COUNT(ours); i++)
        if (mw_str_equal_nocase(name, mw_cstr(ours[i])))
            return true;
    return false;
}

const char *const *mw_remote_user_headers(mw_arena *arena, const char *const *headers)
{
    mw_strings kept = {0};
    for (mw_str name, value; headers && *headers; headers++)
        if (mw_http_split_header(mw_cstr(*headers), &name, &value) && !is_ours(name))
            mw_push(arena, &kept, mw_strdup(arena, *headers));
    return mw_strv(&kept);
}

const char *mw_remote_header_line(mw_arena *arena, const char *name, mw_str value)
{
    bool is_plain = mw_trim(value).len == value.len &&
                    !(mw_starts_with_nocase(value, "=?base64?") && mw_ends_with(value, "?="));
    for (size_t i = 0; i < value.len; i++)
        is_plain = is_plain && value.ptr[i] >= ' ' && value.ptr[i] <= '~';
    if (is_plain)
        return mw_format(arena, "%s: %.*s", name, MW_STR_ARG(value));
    mw_auto(mw_buf) line = {0};
    mw_buf_printf(&line, "%s: =?base64?", name);
    mw_base64_encode(&line, value);
    mw_buf_puts(&line, "?=");
    return mw_buf_keep(arena, &line).ptr;
}

void mw_remote_message_headers(mw_arena *arena, mw_strings *headers, const mw_message *message)
{
    static const struct {
        const char *method;
        const char *member;
    } subjects[] = {{"tools/call", "name"},     {"prompts/get", "name"},
                    {"resources/read", "uri"},  {"tasks/get", "taskId"},
                    {"tasks/update", "taskId"}, {"tasks/cancel", "taskId"}};

    if (message->revision)
        mw_push(arena, headers, mw_format(arena, "MCP-Protocol-Version: %s", message->revision));
    for (const char *const *header = message->headers; header && *header; header++)
        mw_push(arena, headers, mw_strdup(arena, *header));
    if (!message->stateless || !message->method)
        return;
    mw_push(arena, headers, mw_remote_header_line(arena, "Mcp-Method", mw_cstr(message->method)));
    for (size_t i = 0; i < MW_COUNT(subjects); i++) {
        if (!mw_equal(message->method, subjects[i].method))
            continue;
        const mw_node *name = mw_get(mw_json_tree(arena, message->params, 1), subjects[i].member);
        if (mw_is(name, MW_STRING))
            mw_push(arena, headers, mw_remote_header_line(arena, "Mcp-Name", name->text));
    }
}

void mw_remote_add_headers(const mw_remote *remote, mw_arena *arena, mw_strings *headers,
                           const char *session)
{
    for (const char *const *header = remote->headers; *header; header++)
        mw_push(arena, headers, *header);
    if (remote->transport.bearer.len > 0)
        mw_push(arena, headers,
                mw_format(arena, "Authorization: Bearer %s", remote->transport.bearer.data));
    if (session)
        mw_push(arena, headers, mw_format(arena, "Mcp-Session-Id: %s", session));
}

/* The query is left out, as it may hold a key under any name. */
static const char *quote_url(const mw_remote *remote, mw_arena *arena, const char *url)
{
    return mw_journal_quote(remote->transport.receiver->journal, arena,
                            (mw_str){url, strcspn(url, "?#")});
}

void mw_remote_observe(mw_remote *remote, const mw_http_response *response)
{
    bool went_to_url = remote->transport.kind == MCPW_TRANSPORT_HTTP || !remote->target.text;
    mw_receiver *receiver = remote->transport.receiver;
    if (!receiver || !went_to_url || !mw_http_is_success(response) ||
        mw_equal(response->url.text, remote->url.text) ||
        mw_journal_find(receiver->journal, "redirect"))
        return;
    mw_journal *journal = receiver->journal;
    mw_journal_warn(journal, "redirect", "use that URL; some clients do not follow redirects",
                    "the server redirects to %s",
                    quote_url(remote, &journal->arena, response->url.text));
}

static const mw_node *parse_body(mw_arena *arena, const mw_http_response *response)
{
    return mw_json_tree(arena, (mw_str){response->body, response->len}, 2);
}

bool mw_remote_may_be_expiry(const mw_http_response *response)
{
    if (mw_http_is_success(response) || !mw_remote_is_refusal(response))
        return false;
    /* Servers that speak both eras give an unknown method a 404 too. */
    mw_auto(mw_arena) arena = {0};
    int64_t code = 0;
    (void)mw_integer(mw_get_path(parse_body(&arena, response), "error.code"), &code);
    return code != MW_RPC_METHOD_NOT_FOUND;
}

bool mw_remote_is_expiry(const mw_http_response *response)
{
    return response->status == 404 && mw_remote_may_be_expiry(response);
}

bool mw_remote_is_refusal(const mw_http_response *response)
{
    unsigned status = response->status;
    return mw_http_is_success(response) || (status >= 400 && status < 500 && status != 401 &&
                                            status != 403 && status != 407 && status != 429);
}

/* The server's own words, unless they are a web page. */
static const char *reason_in(const mw_remote *remote, mw_arena *arena,
                             const mw_http_response *response)
{
    static const char *const paths[] = {"error.message", "error_description", "message", "error"};
    mw_str text = mw_trim((mw_str){response->body, response->len});
    const mw_node *root = parse_body(arena, response);
    const char *words = NULL;
    for (size_t i = 0; i < MW_COUNT(paths) && !words; i++)
        words = mw_string(mw_get_path(root, paths[i]));
    if (text.len == 0 || mw_starts_with(text, "<"))
        return "";
    const mw_journal *journal = remote->transport.receiver->journal;
    return mw_format(arena, ": %s",
                     mw_journal_quote(journal, arena, words ? mw_cstr(words) : text));
}

static const char *hint_for(const mw_remote *remote, unsigned status)
{
    if (status == 403)
        return "check the entry's credentials, and what they are allowed to do";
    if (status == 407)
        return "put the proxy's user and password in its environment variable";
    if (status == 429)
        return "the server limits its rate; try again later";
    if (status >= 500)
        return "the fault is the server's; try again later, or look at its log";
    if (remote->transport.kind == MCPW_TRANSPORT_SSE)
        return "check the URL; if the server speaks Streamable HTTP, set the type to \"http\"";
    if (!remote->may_fall_back && (status == 404 || status == 405))
        return "check the URL; if the server speaks legacy SSE, set the type to \"sse\"";
    return "check that the URL is the server's MCP endpoint, which often ends in /mcp or /sse";
}

static mcpw_error describe_success(const mw_remote *remote, mw_arena *arena,
                                   const mw_http_response *response)
{
    const mw_journal *journal = remote->transport.receiver->journal;
    const char *message = "the server's response ended without an answer";
    if (response->len > 0)
        message = mw_format(arena, "the server's response (%s) is not MCP%s",
                            mw_journal_quote(journal, arena, mw_http_media_type(response)),
                            reason_in(remote, arena, response));
    return (mcpw_error){MCPW_ERR_PROTOCOL, message,
                        response->is_stream ? "look at the server's log"
                                            : hint_for(remote, response->status)};
}

static mcpw_error describe_demand(mw_remote *remote, mw_arena *arena,
                                  const mw_http_response *response, const char *challenge)
{
    mw_buf_cleanup(&remote->challenge);
    mw_buf_puts(&remote->challenge, challenge);
    arena->failed |= remote->challenge.failed;
    remote->transport.challenge = challenge ? remote->challenge.data : NULL;
    remote->transport.is_forbidden = response->status == 403;
    return (mcpw_error){
        MCPW_ERR_AUTH,
        mw_format(arena, "the server needs sign-in (HTTP %u%s)", response->status,
                  reason_in(remote, arena, response)),
        *remote->headers ? "check that the token in the entry's headers is set and still valid"
                         : "give the entry a token in an Authorization header",
    };
}

static mcpw_error describe(mw_remote *remote, mw_arena *arena, const mw_http_response *response)
{
    unsigned status = response->status;
    const char *challenge = mw_http_header(arena, response, "WWW-Authenticate");
    const char *location = mw_http_header(arena, response, "Location");
    if (mw_http_is_success(response))
        return describe_success(remote, arena, response);
    if (status == 401 || (status == 403 && mw_find_nocase(mw_cstr(challenge), MW_STR("Bearer"))))
        return describe_demand(remote, arena, response, challenge);
    if (status < 400 && location)
        return (mcpw_error){MCPW_ERR_CONNECTION,
                            mw_format(arena, "the server redirects to %s (HTTP %u)",
                                      quote_url(remote, arena, location), status),
                            "if that is the server and you trust it, make it the entry's URL"};
    return (mcpw_error){mw_remote_is_refusal(response) ? MCPW_ERR_PROTOCOL : MCPW_ERR_CONNECTION,
                        mw_format(arena, "the server answered HTTP %u%s", status,
                                  reason_in(remote, arena, response)),
                        hint_for(remote, status)};
}

mcpw_status mw_remote_fail_response(mw_remote *remote, const mw_http_response *response,
                                    mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mcpw_error cause = describe(remote, &arena, response);
    MW_TRY(mw_arena_status(&arena, error));
    return mw_fail_with(error, &cause);
}
