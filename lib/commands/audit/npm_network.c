/* Works out which proxy npm would use, and whose certificates it would trust. */
#include "commands/audit/settings_internal.h"
#include "core/os/path.h"

/* npm's way to unset a key is to give it one of these words. */
static const char *unless_off(const char *value)
{
    return mw_is_listed(mw_cstr(value), "false null") ? NULL : value;
}

static const char *setting(mw_npmrc *self, const char *key)
{
    const char *value = unless_off(mw_npmrc_get(self, key));
    return value && *value ? value : NULL;
}

/* A certificate in `ca` is on one line, with \n for each line break. */
static mw_str with_line_breaks(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) pem = {0};
    for (const char *mark; (mark = mw_find(text, MW_STR("\\n")));) {
        mw_buf_add(&pem, mw_str_between(text.ptr, mark));
        mw_buf_putc(&pem, '\n');
        text = mw_str_between(mark + 2, text.ptr + text.len);
    }
    mw_buf_add(&pem, text);
    return mw_buf_keep(arena, &pem);
}

/* As in npm, `cafile` beats `ca`, and a file that does not exist is ignored. */
static mw_str authorities(mw_npmrc *self)
{
    const mw_settings_view *view = self->view;
    const char *path = setting(self, "cafile");
    if (mw_path_starts_at_home(mw_cstr(path)) && path[1])
        path = mw_view_home_path(view, path + 2);
    mw_str text = mw_view_file(view, path, &self->unknown);
    if (text.len > 0)
        return text;
    return with_line_breaks(view->arena, mw_cstr(unless_off(mw_npmrc_list(self, "ca", '\n'))));
}

mw_network mw_npm_network(mw_npmrc *self)
{
    mw_network network = mw_view_network(self->view);
    /* npm sends every request through the first of these, also one for http or for loopback. */
    const char *proxy = setting(self, "https-proxy");
    proxy = proxy ? proxy : setting(self, "proxy");
    if (proxy) {
        network.https_proxy = network.http_proxy = proxy;
        network.proxies_loopback = true;
    }
    const char *exempt = mw_npmrc_list(self, "noproxy", ',');
    network.no_proxy = exempt ? exempt : network.no_proxy;
    network.only_authorities = authorities(self);
    return network;
}
