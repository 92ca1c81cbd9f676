/* What concerns all servers of a pool at once. */
#include "gateway/proxy/pool/internal.h"

#include "core/base/unicode.h"

#include <stdio.h>

void mw_pool_log(const mw_pool *self, const char *format, ...)
{
    mw_auto(mw_buf) printable = {0};
    mw_auto(mw_buf) line = {0};
    va_list args;
    va_start(args, format);
    mw_buf_vprintf(&line, format, args);
    va_end(args);
    mw_buf_add_printable(&printable, mw_buf_str(&line));
    if (self->options->on_log && !line.failed && !printable.failed)
        self->options->on_log(self->options->data, mw_buf_str(&printable).ptr);
}

static void start_afresh(mw_upstream *upstream)
{
    static const mcpw_error replaced = {MCPW_ERR_CANCELLED, "the client has started afresh", NULL};
    mw_upstream_stop(upstream, &replaced);
    mcpw_error_free(mw_take(&upstream->failure));
    mw_upstream_load_lists(upstream);
    if (!mw_upstream_has_tools(upstream))
        mw_upstream_start(upstream);
}

mcpw_status mw_pool_introduce(mw_pool *self, mw_str capabilities, mw_str client_info,
                              bool is_modern, mcpw_error **error)
{
    bool is_news = !mw_str_equal(capabilities, mw_buf_str(&self->capabilities)) ||
                   !mw_str_equal(client_info, mw_buf_str(&self->client_info));
    if (is_news) {
        mw_buf_cleanup(&self->capabilities);
        mw_buf_cleanup(&self->client_info);
        mw_buf_add(&self->capabilities, capabilities);
        mw_buf_add(&self->client_info, client_info);
        if (self->capabilities.failed || self->client_info.failed)
            return mw_fail_memory(error);
        /* A lone server gets the handshake that the client itself would have tried. */
        self->protocol =
            is_modern && self->servers.count == 1 ? MCPW_PROTOCOL_MODERN : self->options->protocol;
    }
    mw_each(upstream, &self->servers)
        if (is_news || upstream->run.lacks_roots)
            start_afresh(upstream);
    return MCPW_OK;
}

void mw_pool_set_log_level(mw_pool *self, const char *level)
{
    (void)snprintf(self->log_level, sizeof self->log_level, "%s", level);
    mw_each(upstream, &self->servers)
        if (upstream->client)
            (void)mw_client_set_log_level(upstream->client, level, NULL);
}

void mw_pool_notify(mw_pool *self, const char *method, mw_str params)
{
    mw_each(upstream, &self->servers) {
        if (upstream->client)
            mw_client_notify(upstream->client, method, params);
        else if (mw_equal(method, "notifications/roots/list_changed") && *upstream->lists.roots.hex)
            mw_upstream_start(upstream);
    }
}

bool mw_pool_throttle(mw_pool *self, bool is_paused)
{
    bool is_behind = false;
    mw_each(upstream, &self->servers) {
        mw_transport *transport =
            upstream->client ? mw_client_peer(upstream->client)->transport : NULL;
        mw_transport_pause(transport, is_paused);
        is_behind |= mw_transport_backlog(transport) == MW_BACKLOG_HIGH;
    }
    return is_behind;
}

void mw_pool_cleanup(mw_pool *self)
{
    mw_each(upstream, &self->servers) {
        mw_upstream_stop(upstream, NULL);
        mcpw_error_free(upstream->failure);
        mw_lists_cleanup(&upstream->lists);
        mw_definer_release(upstream->listed.definer);
        mw_buf_cleanup(&upstream->log);
    }
    mw_buf_cleanup(&self->capabilities);
    mw_buf_cleanup(&self->client_info);
    mw_arena_cleanup(&self->arena);
}
