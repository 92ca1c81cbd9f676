/* What the proxy's own tools do. */
#include "gateway/proxy/internal.h"

#include "text/result/ref.h"
#include "text/result/store.h"

/* One call of one of our tools. */
typedef struct visit {
    mcpw_proxy *proxy;
    const mw_own_tool *tool;
    mcpw_request *request;
    mw_arena *arena;
    const mw_node *arguments;
} visit;

/* Models send null for what they leave out, and numbers for ranges. */
static const char *text_of(const visit *self, const char *key)
{
    const mw_node *value = mw_get(self->arguments, key);
    return mw_is(value, MW_STRING) || mw_is(value, MW_NUMBER) ? value->text.ptr : NULL;
}

static bool is_set(const visit *self, const char *key)
{
    return mw_is_true(mw_get(self->arguments, key)) || mw_equal(text_of(self, key), "true");
}

static void complain(const visit *self, const char *problem, const char *signature)
{
    mcpw_request_reply_text(
        self->request, mw_format(self->arena, "%s\n%s%s", problem, self->tool->name, signature),
        true);
}

static void reply_with(const visit *self, const mw_buf *text, bool failed)
{
    self->arena->failed |= text->failed;
    mw_request_reply_text(self->request, mw_buf_str(text), failed);
}

static void search(const visit *self)
{
    mw_auto(mw_buf) text = {0};
    const char *query = text_of(self, "query");
    if (!query) {
        complain(self, "The argument \"query\" is missing.", "(query: string)");
        return;
    }
    mw_proxy_rest_soon(self->proxy);
    mw_guide_search(&text, &self->proxy->listing,
                    mw_str_dup(self->arena, mw_trim(mw_cstr(query))).ptr);
    reply_with(self, &text, false);
}

static void read_ref(const visit *self)
{
    mcpw_proxy *proxy = self->proxy;
    const char *given = text_of(self, "ref");
    const char *path = given ? mw_store_find(self->arena, proxy->config->ctx, given) : NULL;
    if (!path) {
        complain(self, "\"ref\" must be the path on the last line of a partial result.",
                 "(ref: string, path?: string, range?: string, match?: string)");
        return;
    }
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_error) *error = NULL;
    mw_ref_query query = {text_of(self, "path"), text_of(self, "range"), text_of(self, "match"),
                          self->tool->name};
    mw_str text;
    mw_proxy_rest_soon(proxy);
    if (mw_ref_select(&text, &arena, proxy->config->ctx, proxy->scale.tokenizer, path, &query,
                      proxy->settings.result_budget, &error) == MCPW_OK)
        mw_request_reply_text(self->request, text, false);
    else
        mw_proxy_answer_failure(self->request, error);
}

/* Returns false if the call is to go ahead. */
static bool explain(const visit *self, const mw_order *order)
{
    if (!order->server)
        return false;
    const mw_listing *listing = &self->proxy->listing;
    const mw_route *route = order->name ? mw_order_route(listing, order) : NULL;
    bool is_general = !order->name || (!route && mw_equal(order->name, "help"));
    if (!is_set(self, "help") && !(is_general && order->name))
        return false;
    bool is_explained = route && mw_route_is_explained(route);
    mw_auto(mw_buf) text = {0};
    if (is_general)
        mw_guide_introduce(&text, listing, order->server);
    else if (is_explained)
        mw_guide_define(&text, listing, route);
    else
        mw_guide_suggest(&text, listing, order->server, order->name);
    reply_with(self, &text, !is_general && !is_explained);
    return true;
}

static void call(const visit *self)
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
    mw_order order = {
        .name = text_of(self, key),
        .server = self->tool->server,
        .arguments = mw_raw(mw_is(given, MW_OBJECT) ? given : NULL),
        .must_be_read_only = kind == MW_OWN_CALL_READONLY || kind == MW_OWN_READ_GROUP,
        .is_whole = is_set(self, "full"),
    };
    const char *const known[] = {key, "arguments", "full", order.server ? "help" : NULL, NULL};
    const char *stray = NULL;
    mw_each_child(member, self->arguments)
        if (!mw_strv_has(known, member->key.ptr) && !mw_is_added_argument(member->key.ptr))
            stray = member->key.ptr;
    if (explain(self, &order))
        return;
    if (!order.name)
        complain(self, mw_format(self->arena, "The argument \"%s\" is missing.", key), signature);
    else if (stray)
        complain(self, mw_format(self->arena, "Put \"%s\" inside \"arguments\".", stray),
                 signature);
    else if (given && given->kind != MW_OBJECT && given->kind != MW_NULL)
        complain(self, "\"arguments\" must be an object.", signature);
    else
        mw_calls_place(self->proxy, self->request, &order);
}

static void open_door(const visit *self)
{
    mw_roots_fetch(self->proxy, self->request, mw_door_explain);
}

void mw_services_call(void *data, mcpw_request *request)
{
    static void (*const by_kind[])(const visit *) = {
        [MW_OWN_SEARCH] = search,     [MW_OWN_CALL_READONLY] = call, [MW_OWN_CALL] = call,
        [MW_OWN_READ_REF] = read_ref, [MW_OWN_SHELL] = open_door,    [MW_OWN_READ_GROUP] = call,
        [MW_OWN_WRITE_GROUP] = call,
    };
    visit self = {.proxy = data, .request = request, .arena = mw_request_arena(request)};
    const mw_node *params = mw_request_params(request);
    const mw_node *arguments = mw_get(params, "arguments");
    self.arguments =
        mw_is(arguments, MW_OBJECT) ? mw_json_tree(self.arena, arguments->raw, 1) : NULL;
    mw_each(own, &self.proxy->listing.own)
        if (mw_equal(own->name, mw_string(mw_get(params, "name"))))
            self.tool = own;
    if (self.arena->failed || !self.tool)
        mw_request_fail_memory(request);
    else
        by_kind[self.tool->kind](&self);
}
