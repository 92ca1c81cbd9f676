/*
 * The socket of code mode. Each connection is an MCP session with one server, through the policy.
 * source/behind_proxy.c is the other end.
 */
#include "gateway/proxy/internal.h"

#include "clients/config/proxied.h"
#include "core/os/file.h"
#include "core/os/listener.h"
#include "core/os/local_socket.h"
#include "core/os/random.h"

#include <inttypes.h>

struct mw_door {
    mw_arena arena;
    mcpw_proxy *proxy;
    const char *id;
    mw_proxy_files files;
    int listener;
    mw_watch watch;
    mw_timer pause;
    mw_link guests;
};

typedef struct guest {
    mw_link link;
    mcpw_proxy *proxy;
    mcpw_server *server;
    mw_upstream *upstream; /* once it has chosen */
} guest;

enum {
    /* After a failed accept(), which would otherwise fail again at once. */
    PAUSE_MS = 100,
};

static void write_tool(mw_buf *out, const mw_route *route, const char *name, bool is_hidden)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_str definition = mw_route_define(&arena, route, name);
    if (is_hidden)
        mw_buf_puts(out, "{\"" MW_HIDDEN_KEY "\":true,");
    mw_write_item(out, mw_str_skip(definition, is_hidden));
}

static void list_tools(const guest *self, mcpw_request *request)
{
    const mw_listing *listing = mw_proxy_listing(self->proxy);
    size_t prefix =
        strlen(mw_listing_prefix(listing, mw_request_arena(request), &self->upstream->listed));
    mw_auto(mw_buf) result = {0};
    mw_buf_puts(&result, "{\"tools\":[");
    mw_each(route, &listing->routes) {
        if (route->server != &self->upstream->listed || route->is_denied)
            continue;
        write_tool(&result, route, route->own_name, !mw_route_is_findable(route));
        mw_each(alias, &route->aliases)
            write_tool(&result, route, *alias + prefix, true);
    }
    mw_write_end(&result, ']');
    mw_buf_putc(&result, '}');
    mw_request_reply_with(request, &result);
}

static void call_tool(const guest *self, mcpw_request *request)
{
    const mw_node *params = mw_request_params(request);
    mw_order order = {.name = mw_string_bytes(mw_get(params, "name")).ptr,
                      .server = &self->upstream->listed,
                      .arguments = mw_raw(mw_get(params, "arguments")),
                      .is_from_shell = true};
    (void)mw_integer(mw_get(mw_request_meta(request), MW_BUDGET_KEY), &order.budget);
    order.is_whole = order.budget < 0;
    /* The proxy's own budget is for a model, and this may go down a pipe. */
    if (order.budget == 0)
        order.budget = MCPW_BUDGET_ZERO;
    mw_calls_place(self->proxy, request, &order);
}

typedef struct arrival {
    mw_relay relay;
    const guest *guest;
} arrival;

static void greet(mw_relay *relay, const mcpw_reply *reply)
{
    const guest *self = ((arrival *)relay)->guest;
    mw_auto(mcpw_error) *error = NULL;
    if (reply && reply->error)
        mw_relay_finish(relay, reply);
    else if (mw_server_describe(self->server, (mw_str){0}, self->upstream->listed.instructions,
                                MW_STR("{}"), &error) != MCPW_OK)
        mw_proxy_answer_failure(relay->request, error);
    else
        mw_request_dispatch(relay->request);
}

static void arrive(const guest *self, mcpw_request *request)
{
    arrival *waiting = mw_relay_new(self->proxy, request, sizeof *waiting);
    if (!waiting)
        return;
    waiting->guest = self;
    mw_inventory_renew(self->upstream);
    waiting->relay.needs_list = self->upstream->run.is_renewing;
    if (mw_upstream_has_offer(self->upstream) && !waiting->relay.needs_list)
        greet(&waiting->relay, NULL);
    else
        mw_relay_send(&waiting->relay, self->upstream, NULL, MW_STR(""), greet);
}

static void intercept(void *data, mcpw_request *request)
{
    const guest *self = data;
    const char *method = mcpw_request_method(request);
    if (!self->upstream)
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The proxy has no such server");
    else if (mw_equal(method, "initialize"))
        arrive(self, request);
    else if (mw_equal(method, "tools/list"))
        list_tools(self, request);
    else if (mw_equal(method, "tools/call"))
        call_tool(self, request);
    else
        mw_request_refuse_method(request);
}

static void on_notification(void *data, MW_UNUSED const char *id, const char *method,
                            const char *params)
{
    guest *self = data;
    mw_auto(mw_arena) arena = {0};
    const mw_node *name = mw_get(mw_json_tree(&arena, mw_cstr(params), 1), "server");
    mw_each_upstream(upstream, self->proxy)
        if (mw_equal(method, MW_CHOICE_METHOD) && mw_equal(upstream->listed.name, mw_string(name)))
            self->upstream = upstream;
}

static void dismiss(void *data)
{
    guest *self = data;
    mw_link_remove(&self->link);
    mcpw_server_free(self->server);
    free(self);
}

static void resume(mw_timer *timer)
{
    MW_CONTAINER(timer, mw_door, pause)->watch.events = MW_READABLE;
}

static void on_knock(mw_watch *watch, MW_UNUSED unsigned events)
{
    static const mw_server_hooks hooks = {.intercept = intercept, .on_done = dismiss};
    mw_door *door = MW_CONTAINER(watch, mw_door, watch);
    int fd = mw_accept(door->listener);
    guest *self = fd >= 0 ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        watch->events = 0;
        mw_timer_start(&door->pause, door->proxy->loop, PAUSE_MS, resume);
        mw_close(&fd);
        return;
    }
    self->proxy = door->proxy;
    mw_link_insert(&door->guests, &self->link);
    mcpw_server_options options = {
        .size = sizeof options, .on_notification = on_notification, .data = self};
    if (mcpw_server_new(&self->server, self->proxy->loop, &options, NULL) == MCPW_OK &&
        mcpw_server_start(self->server, fd, fd, NULL) == MCPW_OK)
        mw_server_set_hooks(self->server, &hooks);
    else
        dismiss(self);
    mw_close(&fd);
}

void mw_door_close(mw_door *door)
{
    if (!door)
        return;
    mw_each_linked(guest, self, &door->guests, link)
        dismiss(self);
    mw_watch_stop(&door->watch);
    mw_timer_stop(&door->pause);
    if (door->listener >= 0)
        mw_proxy_files_remove(&door->files);
    mw_close(&door->listener);
    mw_arena_cleanup(&door->arena);
}

MW_DEFINE_AUTO(mw_door, mw_door_close)

static mcpw_status open_door(mcpw_proxy *proxy, mcpw_error **error)
{
    mw_arena arena = {0};
    mw_auto(mw_door) *door = mw_new(&arena, mw_door);
    if (!door)
        return mw_fail_memory(error);
    *door = (mw_door){.arena = arena, .proxy = proxy, .listener = -1};
    mw_links_init(&door->guests);
    uint32_t number = 0;
    mw_strings names = {0};
    mw_each_upstream(upstream, proxy)
        mw_push(&door->arena, &names, upstream->listed.name);
    MW_TRY(mw_random(&number, sizeof number, error));
    door->id = mw_format(&door->arena, "%08" PRIx32, number);
    MW_TRY(mw_proxy_files_place(&door->files, &door->arena, proxy->config->ctx, door->id, error));
    MW_TRY(mw_local_listen(&door->listener, door->files.socket, error));
    MW_TRY(mw_proxy_files_announce(&door->files, mw_strv(&names), error));
    MW_TRY(mw_watch_start(&door->watch, proxy->loop, door->listener, MW_READABLE, on_knock, error));
    proxy->door = mw_take(&door);
    return MCPW_OK;
}

static const char *shell_word(mw_arena *arena, const char *text)
{
    mw_auto(mw_buf) word = {0};
    bool is_plain = true;
    for (const char *c = text; *c; c++) {
        is_plain &= mw_is_alnum(*c) || mw_is_one_of(*c, "/._-+");
        mw_buf_add(&word, *c == '\'' ? MW_STR("'\\''") : (mw_str){c, 1});
    }
    return is_plain ? text : mw_format(arena, "'%s'", mw_buf_keep(arena, &word).ptr);
}

void mw_door_explain(mcpw_proxy *proxy, mcpw_request *request)
{
    mw_auto(mcpw_error) *error = NULL;
    if (!proxy->door && open_door(proxy, &error) != MCPW_OK) {
        mw_proxy_answer_failure(request, error);
        return;
    }
    mw_arena *arena = mw_request_arena(request);
    const char *mcpw = shell_word(arena, proxy->options.command);
    const char *id = proxy->door->id;
    mw_auto(mw_buf) text = {0};
    mw_buf_printf(
        &text,
        "Run these in your shell:\n"
        "%s tools --proxy %s --search 'what you want to do'\n"
        "%s tools --proxy %s SERVER[.TOOL]  # its tools and instructions, or one in full\n"
        "%s call --proxy %s SERVER.TOOL --key=value\n"
        "call prints all of a result: pipe it to jq, grep or another call's --key@=-\n"
        "To read one that may be long, put --result-budget 2000 before SERVER.TOOL. The last line "
        "then names a file with all of it: %s ref FILE --path a[0].b\nServers:",
        mcpw, id, mcpw, id, mcpw, id, mcpw);
    mw_each_upstream(upstream, proxy)
        mw_buf_printf(&text, "%s %s", upstream == proxy->upstreams ? "" : ",",
                      upstream->listed.name);
    mcpw_request_reply_text(request, mw_buf_keep(arena, &text).ptr, false);
}
