/* A saved `tools/list` result, standing in for its server. */
#include "gateway/connect/connect.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"
#include "core/os/path.h"

static const char handshake[] =
    "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"tools\":{}}}";
static const char refusal[] = "{\"code\":-32601,\"message\":\"a saved list can only be listed\"}";

typedef struct saved_list {
    mw_transport base;
    mcpw_loop *loop;
    mw_buf tools;   /* the result of tools/list */
    mw_buf answers; /* not yet delivered, one a line */
    mw_timer timer;
} saved_list;

static void release(saved_list *self)
{
    if (!self)
        return;
    mw_buf_cleanup(&self->tools);
    mw_buf_cleanup(&self->answers);
    free(self);
}

MW_DEFINE_AUTO(saved_list, release)

static void on_turn(mw_timer *timer)
{
    saved_list *self = MW_CONTAINER(timer, saved_list, timer);
    if (!self->base.receiver) {
        release(self);
        return;
    }
    /* The receiver may send again, so the answers leave the transport first. */
    mw_auto(mw_buf) answers = self->answers;
    self->answers = (mw_buf){0};
    mw_str rest = mw_buf_str(&answers);
    for (mw_str line; self->base.receiver && mw_split(&rest, '\n', &line) && line.len > 0;)
        self->base.receiver->on_message(self->base.receiver, (char *)line.ptr, line.len, NULL);
}

static mcpw_status send_message(mw_transport *transport, const mw_message *message,
                                mcpw_error **error)
{
    saved_list *self = (saved_list *)transport;
    if (!message->exchange)
        return MCPW_OK;
    mw_auto(mw_buf) line = {0};
    mw_put_object(&line, NULL) {
        mw_put_string(&line, "jsonrpc", "2.0");
        mw_put_integer(&line, "id", message->id);
        if (mw_equal(message->method, "initialize"))
            mw_put_json(&line, "result", mw_cstr(handshake));
        else if (mw_equal(message->method, "tools/list"))
            mw_put_json(&line, "result", mw_buf_str(&self->tools));
        else
            mw_put_json(&line, "error", mw_cstr(refusal));
    }
    MW_TRY(mw_buf_status(&line, error));
    mw_buf_printf(&self->answers, "%s\n", line.data);
    mw_defer(&self->timer, self->loop, on_turn);
    return mw_buf_status(&self->answers, error);
}

static void close_transport(mw_transport *transport)
{
    saved_list *self = (saved_list *)transport;
    mw_defer(&self->timer, self->loop, on_turn);
}

/* People save the result, the whole response, or only the array. */
static const mw_node *find_tools(const mw_node *root)
{
    const mw_node *places[] = {mw_get(root, "tools"), mw_get_path(root, "result.tools"), root};
    for (size_t i = 0; i < MW_COUNT(places); i++)
        if (mw_is(places[i], MW_ARRAY))
            return places[i];
    return NULL;
}

mcpw_status mw_saved_list_read(const mw_node **root, mw_arena *arena, const mcpw_context *ctx,
                               const char *path, mcpw_error **error)
{
    const char *absolute = mw_path_resolve(arena, ctx->directory, path);
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(mw_json_load(root, arena, absolute, ctx->max_file_bytes, error));
    if (find_tools(*root))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_SYNTAX, "%s has no \"tools\" array", path);
    mw_error_hint(error, "save the result of a tools/list request");
    return MCPW_ERR_SYNTAX;
}

mcpw_status mw_saved_list_open(mw_transport **out, mcpw_loop *loop, const char *path,
                               mcpw_error **error)
{
    static const mw_transport_ops ops = {.send = send_message, .close = close_transport};
    const mcpw_context *ctx = mw_loop_context(loop);
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = NULL;
    MW_TRY(mw_saved_list_read(&root, &arena, ctx, path, error));
    mw_auto(saved_list) *self = calloc(1, sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    *self = (saved_list){.base.ops = &ops, .loop = loop};
    mw_auto(mw_buf) tools = {0};
    mw_stringify(&tools, find_tools(root));
    MW_TRY(mw_buf_status(&tools, error));
    /* There is no next page to follow, but a cursor of null is a fault worth keeping. */
    const mw_node *result = mw_get(root, "result") ? mw_get(root, "result") : root;
    mw_put_object(&self->tools, NULL) {
        mw_put_json(&self->tools, "tools", mw_buf_str(&tools));
        if (mw_is(mw_get(result, "nextCursor"), MW_NULL))
            mw_put_member(&self->tools, mw_get(result, "nextCursor"));
    }
    MW_TRY(mw_buf_status(&self->tools, error));
    *out = &mw_take(&self)->base;
    return MCPW_OK;
}
