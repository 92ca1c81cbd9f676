/* Works out which registry npm, pnpm, yarn or bun would ask, and with which credentials. */
#include "commands/audit/settings_internal.h"
#include "core/base/base64.h"
#include "protocol/http/url.h"

#define TRUST_OR_NAME "pass --trust-project, or " MW_NAME_A_REGISTRY

/* If a file in a format that we do not parse may name a registry, we do not guess it. */
static void flag_foreign_files(mw_npmrc *self)
{
    const mw_settings_view *view = self->view;
    const char *const *words = MW_WORDS("registr", "scopes");
    const struct {
        const char *manager, *project_file, *user_paths[2];
    } kinds[] = {
        {"yarn", ".yarnrc.yml", {mw_view_home_path(view, ".yarnrc.yml")}},
        {"bun",
         "bunfig.toml",
         {mw_view_home_path(view, ".bunfig.toml"), mw_view_config_path(view, ".bunfig.toml")}},
        {"pnpm", "pnpm-workspace.yaml", {mw_pnpm_path(view, "config.yaml")}},
    };
    for (size_t i = 0; i < MW_COUNT(kinds); i++) {
        if (!mw_equal(kinds[i].manager, view->package.manager))
            continue;
        for (size_t j = 0; j < MW_COUNT(kinds[i].user_paths); j++)
            mw_flag_unparsed(view, kinds[i].user_paths[j], words, &self->unknown);
        mw_flag_unparsed_above(view, view->package.invocation.directory, kinds[i].project_file,
                               words, &self->unknown);
    }
}

/* Returns false if there are no credentials under `key`. */
static bool use_credentials(mw_npmrc *self, mw_registry *registry, mw_str key)
{
    mw_arena *arena = self->view->arena;
    const char *token = NULL, *pair = NULL, *user = NULL, *encoded = NULL, *unset = NULL;
    const struct {
        const char *name, **value;
    } fields[] = {
        {"_authToken", &token}, {"_auth", &pair}, {"username", &user}, {"_password", &encoded}};
    for (size_t i = 0; i < MW_COUNT(fields) && !token && !pair; i++) {
        *fields[i].value =
            mw_npmrc_get(self, mw_format(arena, "%.*s:%s", MW_STR_ARG(key), fields[i].name));
        unset = self->unset ? self->unset : unset;
    }
    mw_str password;
    if (!token && !pair && !(user && encoded))
        return false;
    if (unset)
        registry->if_absent = (mw_unknown){"its token is in a variable that is not set",
                                           mw_format(arena, "set %s", unset)};
    else if (token || pair)
        registry->authorization =
            mw_format(arena, "%s %s", token ? "Bearer" : "Basic", token ? token : pair);
    else if (mw_base64_decode(&password, arena, mw_cstr(encoded)))
        mw_use_password(arena, registry, user, mw_str_dup(arena, password).ptr);
    else
        registry->if_absent =
            (mw_unknown){"its _password is not base64", "encode it, as npm wants"};
    return true;
}

/* Credentials are filed under //HOST/PATH/, and hold for that address and those below it. */
static mw_registry with_credentials(mw_npmrc *self, const char *url)
{
    mw_registry registry = {.url = url};
    const char *address = strstr(url, "//");
    if (!address)
        return registry;
    address = mw_format(self->view->arena, "%s%s", address,
                        mw_ends_with(mw_cstr(address), "/") ? "" : "/");
    for (size_t len = strlen(address); len > strlen("//"); len--)
        if ((address[len - 1] == '/' || address[len] == '/') &&
            use_credentials(self, &registry, (mw_str){address, len}))
            break;
    return registry;
}

/* Returns the key that gives the package's scope its own registry, or NULL if it is unset. */
static const char *scope_key(mw_npmrc *self)
{
    const char *name = self->view->package.name;
    const char *key = mw_format(self->view->arena, "%.*s:registry", (int)strcspn(name, "/"), name);
    return *name == '@' && mw_npmrc_get(self, key) ? key : NULL;
}

/* Returns NULL if the settings name no registry. */
static const char *address_in(mw_npmrc *self)
{
    const mw_settings_view *view = self->view;
    const char *key = scope_key(self), *url = NULL;
    if (!key && !mw_view_flag(view, "registry")) {
        if (mw_equal(view->package.manager, "yarn"))
            url = mw_view_variable(view, "YARN_NPM_REGISTRY_SERVER");
        else if (mw_equal(view->package.manager, "bun"))
            url = mw_view_variable(view, "BUN_CONFIG_REGISTRY");
    }
    url = url ? url : mw_npmrc_get(self, key ? key : "registry");
    if (self->unset)
        self->unknown = (mw_unknown){"the registry's address is in a variable that is not set",
                                     mw_format(view->arena, "set %s", self->unset)};
    return url;
}

static mw_str without_slash(const char *text)
{
    return (mw_str){text, strlen(text) - mw_ends_with(mw_cstr(text), "/")};
}

static mw_str path_of(const mw_url *url)
{
    const char *authority = strstr(url->text, "//") + 2;
    return without_slash(authority + strcspn(authority, "/"));
}

/* An address that holds a login equals only its own spelling. */
static bool is_same_address(mw_arena *arena, const char *one, const char *other)
{
    mw_url a, b;
    if (strchr(one, '@') || strchr(other, '@') ||
        mw_url_parse(&a, arena, one, NULL, NULL) != MCPW_OK ||
        mw_url_parse(&b, arena, other, NULL, NULL) != MCPW_OK)
        return mw_str_equal(without_slash(one), without_slash(other));
    return mw_url_same_origin(&a, &b) && mw_str_equal(path_of(&a), path_of(&b));
}

/* An untrusted .npmrc is not obeyed. But if it names another registry, the name may be private. */
static void check_untrusted_project(mw_npmrc *self, mw_registry *registry)
{
    mw_settings_view trusting = *self->view;
    trusting.trusts_project = true;
    mw_npmrc theirs = mw_npmrc_read(&trusting);
    const char *url = address_in(&theirs);
    mw_registry same = with_credentials(&theirs, registry->url);
    if (url && !is_same_address(trusting.arena, url, registry->url))
        self->unknown = (mw_unknown){
            "the project's .npmrc, which is not trusted, names its registry", TRUST_OR_NAME};
    else if (!mw_equal(same.authorization, registry->authorization))
        registry->if_absent = (mw_unknown){
            "its token is in the project's .npmrc, which is not trusted", TRUST_OR_NAME};
}

static mw_registry configured_registry(mw_npmrc *self)
{
    const mw_settings_view *view = self->view;
    flag_foreign_files(self);
    const char *url = address_in(self);
    if (!url && !self->unknown.reason)
        url = mw_ask_tool(view->machine, MW_WORDS("npm", "config", "get", "registry"), "");
    if (!url)
        return (mw_registry){0};
    mw_registry registry = with_credentials(self, url);
    if (scope_key(self) && !registry.authorization && !registry.if_absent.reason)
        registry.if_absent = (mw_unknown){"it may hide private packages from those without a token",
                                          "add its _authToken to ~/.npmrc"};
    if (!view->trusts_project)
        check_untrusted_project(self, &registry);
    return registry;
}

/* `npm install` in another folder has none of the entry's flags and variables, nor its project. */
static const char *install_flag(mw_npmrc *self, const char *url)
{
    mw_settings_view view = mw_plain_view(self->view->machine, &self->view->package);
    view.package.manager = "npm";
    view.package.flags.count = 0;
    mw_npmrc plain = mw_npmrc_read(&view);
    const char *usual = address_in(&plain), *key = scope_key(&plain);
    if (usual ? is_same_address(view.arena, usual, url)
              : !address_in(self) && !view.machine->options.registry)
        return NULL;
    /* With the scope's key, the dependencies still come from the usual registry. */
    key = key ? key : scope_key(self);
    return mw_format(view.arena, "--%s=%s", key ? key : "registry", url);
}

mw_registry_list mw_npm_registries(const mw_settings_view *view)
{
    mw_npmrc self = mw_npmrc_read(view);
    const char *named = view->machine->options.registry;
    mw_registry registry = named ? with_credentials(&self, named) : configured_registry(&self);
    registry.network = mw_npm_network(&self);
    mw_registry_list lookup = {.unknown = self.unknown};
    if (mw_equal(view->package.manager, "npm"))
        lookup.tag = mw_npmrc_get(&self, "tag");
    if (registry.url) {
        mw_push(view->arena, &lookup.registries, registry);
        lookup.install_flag = install_flag(&self, registry.url);
    } else if (!lookup.unknown.reason) {
        lookup.unknown =
            (mw_unknown){"no registry is set, and npm did not name one", MW_NAME_A_REGISTRY};
    }
    return lookup;
}
