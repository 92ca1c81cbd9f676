/* What the proxy's own tools do. */
#include "gateway/proxy/session/internal.h"

#include "text/result/store.h"

/* One call of one of our tools. */
typedef struct own_call {
    mw_session *session;
    const mw_own_tool *tool;
    mcpw_request *request;
    mw_arena *arena;
    const mw_node *arguments;
} own_call;

/* Models send null for what they leave out, and numbers for ranges. */
static const char *text_of(const own_call *self, const char *key)
{
    const mw_node *value = mw_get(self->arguments, key);
    return mw_is(value, MW_STRING) || mw_is(value, MW_NUMBER) ? value->text.ptr : NULL;
}

static bool is_set(const own_call *self, const char *key)
{
    return mw_is_true(mw_get(self->arguments, key)) || mw_equal(text_of(self, key), "true");
}

static void refuse(const own_call *self, const char *problem, const char *signature)
{
    mcpw_request_reply_text(
        self->request, mw_format(self->arena, "%s\n%s%s", problem, self->tool->name, signature),
        true);
}

static void search(const own_call *self)
{
    mw_auto(mw_buf) text = {0};
    const char *query = text_of(self, "query");
    if (!query) {
        refuse(self, "The argument \"query\" is missing.", "(query: string)");
        return;
    }
    mw_proxy_release_memory_soon(self->session->proxy);
    mw_guide_search(&text, self->session, mw_str_dup(self->arena, mw_trim(mw_cstr(query))).ptr);
    mw_request_reply_text(self->request, mw_buf_keep(self->arena, &text), false);
}

static void read_ref(const own_call *self)
{
    mcpw_proxy *proxy = self->session->proxy;
    const char *given = text_of(self, "ref");
    const char *path = given ? mw_store_find(self->arena, proxy->ctx, given) : NULL;
    if (!path) {
        refuse(self, "\"ref\" must be the path on the last line of a partial result.",
               "(ref: string, path?: string, range?: string, match?: string, sql?: string)");
        return;
    }
    mw_ref_query query = {.path = text_of(self, "path"),
                          .range = text_of(self, "range"),
                          .match = text_of(self, "match"),
                          .sql = text_of(self, "sql"),
                          .reader = self->tool->name};
    mw_reads_answer(proxy, self->request, path, &query);
}

/* Answer a request for help, and return true. Return false if the call is to go ahead. */
static bool explain(const own_call *self, const mw_tool_call *inner)
{
    if (!inner->server)
        return false;
    const mw_listing *listing = &self->session->proxy->listing;
    const mw_route *route = inner->name ? mw_tool_call_route(listing, inner) : NULL;
    bool is_general = !inner->name || (!route && mw_equal(inner->name, "help"));
    if (!is_set(self, "help") && !(is_general && inner->name))
        return false;
    bool is_explained = route && mw_route_is_explained(route);
    mw_auto(mw_buf) text = {0};
    if (is_general)
        mw_guide_introduce(&text, self->session, inner->server);
    else if (is_explained)
        mw_guide_define(&text, self->session, route);
    else
        mw_guide_suggest(&text, listing, inner->server, inner->name);
    mw_request_reply_text(self->request, mw_buf_keep(self->arena, &text),
                          !is_general && !is_explained);
    return true;
}

static void call(const own_call *self)
{
    mw_own_kind kind = self->tool->kind;
    const char *key = self->tool->server ? "action" : "name";
    const char *signature =
        mw_format(self->arena, "(%s: string, arguments?: object, full?: boolean)", key);
    const mw_node *given = mw_get(self->arguments, "arguments");
    /* Some models write an object as a string. */
    const mw_node *inside =
        mw_is(given, MW_STRING) ? mw_json_tree(self->arena, given->text, 1) : NULL;
    if (mw_is(inside, MW_OBJECT))
        given = inside;
    mw_tool_call inner = {
        .name = text_of(self, key),
        .server = self->tool->server,
        .arguments = mw_raw(mw_is(given, MW_OBJECT) ? given : NULL),
        .must_be_read_only = kind == MW_OWN_CALL_READONLY || kind == MW_OWN_READ_GROUP,
        .is_whole = is_set(self, "full"),
    };
    const char *const known[] = {key, "arguments", "full", inner.server ? "help" : NULL, NULL};
    const char *stray = NULL;
    mw_each_child(member, self->arguments)
        if (!mw_strv_has(known, member->key.ptr) && !mw_is_added_argument(member->key.ptr))
            stray = member->key.ptr;
    if (explain(self, &inner))
        return;
    if (!inner.name)
        refuse(self, mw_format(self->arena, "The argument \"%s\" is missing.", key), signature);
    else if (stray)
        refuse(self, mw_format(self->arena, "Put \"%s\" inside \"arguments\".", stray), signature);
    else if (given && given->kind != MW_OBJECT && given->kind != MW_NULL)
        refuse(self, "\"arguments\" must be an object.", signature);
    else
        mw_session_call_tool(self->session, self->request, &inner);
}

static void open_shell(const own_call *self)
{
    mw_session_fetch_roots(self->session, self->request, mw_shell_socket_explain);
}

void mw_session_call_own_tool(mw_session *session, mcpw_request *request, const mw_own_tool *tool)
{
    static void (*const by_kind[])(const own_call *) = {
        [MW_OWN_SEARCH] = search,     [MW_OWN_CALL_READONLY] = call, [MW_OWN_CALL] = call,
        [MW_OWN_READ_REF] = read_ref, [MW_OWN_SHELL] = open_shell,   [MW_OWN_READ_GROUP] = call,
        [MW_OWN_WRITE_GROUP] = call,
    };
    own_call self = {
        .session = session, .tool = tool, .request = request, .arena = mw_request_arena(request)};
    const mw_node *params = mw_request_params(request);
    const mw_node *arguments = mw_get(params, "arguments");
    self.arguments =
        mw_is(arguments, MW_OBJECT) ? mw_json_tree(self.arena, arguments->raw, 1) : NULL;
    session->conversation->has_definitions = true;
    if (self.arena->failed)
        mw_request_fail_memory(request);
    else
        by_kind[self.tool->kind](&self);
}
