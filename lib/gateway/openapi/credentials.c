/* This follows the Security Scheme and Security Requirement objects of all three versions. */
#include "gateway/openapi/credentials.h"

#include "core/base/base64.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "protocol/http/http.h"

#define AUTHORIZATION "Authorization"

enum {
    MOST_SCHEMES = 1000,
    MOST_ADVISED = 2, /* ways to sign in that one hint names */
    LONGEST_ADVISED_NAME = 64,
};

typedef struct mw_scheme {
    const char *name;
    const char *prefix;       /* what stands before the value, such as "Bearer"; or NULL */
    mw_credential credential; /* its `value` is NULL unless the user gave one */
    const char *source;       /* the "Name: value" that the user gave for it, or NULL */
} mw_scheme;

static bool read_key(mw_scheme *scheme, const mw_node *node)
{
    static const mw_param_place places[] = {MW_IN_HEADER, MW_IN_QUERY, MW_IN_COOKIE};
    mw_str key = mw_string_bytes(mw_get(node, "name"));
    for (size_t i = 0; i < MW_COUNT(places); i++)
        if (mw_equal(mw_string(mw_get(node, "in")), mw_param_places[places[i]])) {
            scheme->credential = (mw_credential){places[i], key.ptr, NULL};
            return places[i] == MW_IN_QUERY ? key.len > 0 : mw_http_is_token(key);
        }
    return false;
}

/* False for a scheme that a value cannot satisfy, such as mutual TLS. */
static bool read_scheme(mw_scheme *scheme, const mw_node *node)
{
    mw_str type = mw_string_bytes(mw_get(node, "type"));
    if (mw_str_is(type, "apiKey"))
        return read_key(scheme, node);
    mw_str word = mw_str_is(type, "http") ? mw_string_bytes(mw_get(node, "scheme")) : type;
    scheme->credential = (mw_credential){MW_IN_HEADER, AUTHORIZATION, NULL};
    scheme->prefix = mw_is_listed_nocase(word, "bearer oauth2 openIdConnect") ? "Bearer"
                     : mw_is_listed_nocase(word, "basic")                     ? "Basic"
                     : mw_str_is(type, "http") && mw_http_is_token(word)      ? word.ptr
                                                                              : NULL;
    return scheme->prefix != NULL;
}

static void read_schemes(mw_credentials *self, mw_arena *arena, mw_openapi *document)
{
    const mw_node *all = mw_openapi_part(document, "/components/securitySchemes");
    all = all ? all : mw_openapi_part(document, "/securityDefinitions");
    mw_each_child(member, mw_is(all, MW_OBJECT) ? all : NULL) {
        mw_scheme *scheme = self->schemes.count < MOST_SCHEMES ? mw_new(arena, mw_scheme) : NULL;
        if (!scheme || !read_scheme(scheme, mw_openapi_resolve(document, member)))
            continue;
        scheme->name = member->key.ptr;
        mw_push(arena, &self->schemes, scheme);
        mw_map_put(arena, &self->by_name, member->key, scheme);
    }
}

static bool is_basic(const mw_scheme *scheme)
{
    return mw_equal(scheme->prefix, "Basic");
}

static bool has_key(const mw_credential *credential, mw_str name)
{
    return credential->place == MW_IN_HEADER ? mw_str_equal_nocase(name, mw_cstr(credential->name))
                                             : mw_str_is(name, credential->name);
}

/* Whether a value is a whole Authorization header already, such as "token x". */
static bool has_prefix(mw_str value)
{
    mw_str word = mw_until(value, " ");
    return word.len < value.len && mw_http_is_token(word);
}

static bool is_encoded_login(mw_arena *arena, mw_str value)
{
    mw_str login;
    return mw_base64_decode(&login, arena, value) && mw_find(login, MW_STR(":")) &&
           !mw_utf8_find_invalid(login) && !mw_http_has_control(login);
}

/* The value as `scheme` sends it. A login without a password is how many APIs take a key. */
static const char *value_for(mw_arena *arena, const mw_scheme *scheme, mw_str value)
{
    bool has_colon = mw_find(value, MW_STR(":")) != NULL;
    if (!scheme->prefix || (has_prefix(value) && !(is_basic(scheme) && has_colon)))
        return mw_str_dup(arena, value).ptr;
    if (!is_basic(scheme) || is_encoded_login(arena, value))
        return mw_format(arena, "%s %.*s", scheme->prefix, MW_STR_ARG(value));
    const char *login = mw_format(arena, "%.*s%s", MW_STR_ARG(value), has_colon ? "" : ":");
    return mw_basic_authorization(arena, mw_cstr(login)).ptr;
}

/* Several schemes may share the Authorization header. The one that fits best shapes the value. */
static int fit_of(const mw_scheme *scheme, mw_str value)
{
    enum {
        BASIC_WITHOUT_LOGIN,
        PLAIN_KEY,
        TOKEN,
        BASIC_WITH_LOGIN
    }; /* from worst to best */
    if (!is_basic(scheme))
        return scheme->prefix ? TOKEN : PLAIN_KEY;
    bool is_login = mw_find(value, MW_STR(":")) && !has_prefix(value);
    return is_login ? BASIC_WITH_LOGIN : BASIC_WITHOUT_LOGIN;
}

static const mw_scheme *best_for_key(const mw_credentials *self, mw_str name, mw_str value)
{
    const mw_scheme *best = NULL;
    mw_each(scheme, &self->schemes)
        if (has_key(&(*scheme)->credential, name) &&
            (!best || fit_of(*scheme, value) > fit_of(best, value)))
            best = *scheme;
    return best;
}

static mcpw_status add_header(mw_credentials *self, mw_api *api, const char *line,
                              mcpw_error **error)
{
    mw_arena *arena = &api->arena;
    mw_str name;
    mw_str value;
    MW_TRY(mw_http_check_headers(MW_WORDS(line), error));
    (void)mw_http_split_header(mw_cstr(line), &name, &value);
    mw_credential header = {MW_IN_HEADER, mw_str_dup(arena, name).ptr,
                            mw_str_dup(arena, value).ptr};
    if (mw_name_is_secret(name))
        mw_api_learn_secret(api, value);
    mw_secrets_learn(arena, &api->credentials, name, value);
    mw_push(arena, &self->headers, header);
    return MCPW_OK;
}

static mcpw_status add_given(mw_credentials *self, mw_api *api, const char *line,
                             mcpw_error **error)
{
    mw_arena *arena = &api->arena;
    mw_str value = mw_cstr(line);
    mw_str name = value;
    (void)mw_split(&value, ':', &name);
    value = value.ptr ? mw_trim(value) : MW_STR("");
    const mw_scheme *named = mw_map_get(&self->by_name, name);
    const mw_scheme *shape = named ? named : best_for_key(self, name, value);
    if (!shape)
        return add_header(self, api, line, error);
    if (mw_http_has_control(value) ||
        (shape->credential.place == MW_IN_COOKIE && mw_find(value, MW_STR(";"))))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "the credential for %.*s holds a character that a %s cannot carry",
                       MW_STR_ARG(name), mw_param_places[shape->credential.place]);
    if (value.len == 0)
        return MCPW_OK;
    const char *sent = value_for(arena, shape, value);
    const char *source = mw_strdup(arena, line);
    mw_api_learn_secret(api, mw_cstr(sent));
    mw_each(each, &self->schemes) {
        mw_scheme *scheme = *each;
        if (named ? scheme != named : scheme->source || !has_key(&scheme->credential, name))
            continue;
        scheme->credential.value = sent;
        scheme->source = source;
    }
    return MCPW_OK;
}

mcpw_status mw_credentials_read(mw_credentials *out, mw_api *api, mw_openapi *document,
                                const char *const *given, mcpw_error **error)
{
    *out = (mw_credentials){0};
    read_schemes(out, &api->arena, document);
    for (; given && *given && !api->arena.failed; given++)
        MW_TRY(add_given(out, api, *given, error));
    return mw_arena_status(&api->arena, error);
}

/* The credentials of one request, as they are chosen. */
typedef struct choice {
    mw_arena *arena;
    const mw_credentials *all;
    mw_destination *out;
    mw_strings sources;
} choice;

static const mw_scheme *scheme_of(const choice *self, const mw_node *member)
{
    return mw_map_get(&self->all->by_name, member->key);
}

static const mw_node *first_member(const mw_node *requirement)
{
    return mw_is(requirement, MW_OBJECT) ? requirement->first : NULL;
}

static bool is_met(const choice *self, const mw_node *requirement)
{
    for (const mw_node *member = first_member(requirement); member; member = member->next)
        if (!scheme_of(self, member) || !scheme_of(self, member)->source)
            return false;
    return first_member(requirement) != NULL;
}

static bool is_used(choice *self, const mw_scheme *scheme)
{
    return mw_strv_has(mw_strv(&self->sources), scheme->source);
}

/* Each place takes one value. */
static void take(choice *self, const mw_scheme *scheme)
{
    mw_each(taken, &self->out->credentials)
        if (taken->place == scheme->credential.place &&
            has_key(taken, mw_cstr(scheme->credential.name)))
            return;
    mw_push(self->arena, &self->out->credentials, scheme->credential);
    mw_push(self->arena, &self->sources, scheme->source);
}

/*
 * Documents list extras, such as a one-time password, as one more alternative. So each alternative
 * that is met is sent, unless it would only repeat the same values in another place.
 */
static void take_requirement(choice *self, const mw_node *requirement)
{
    bool adds = false;
    mw_each_child(member, requirement)
        adds |= !is_used(self, scheme_of(self, member));
    mw_each_child(member, adds ? requirement : NULL)
        take(self, scheme_of(self, member));
}

/* The name that a hint gives. Only a plain word is safe to paste into a command. */
static const char *option_name(const mw_scheme *scheme)
{
    for (const char *const *name = MW_WORDS(scheme->name, scheme->credential.name); *name; name++) {
        mw_str text = mw_cstr(*name);
        if (text.len <= LONGEST_ADVISED_NAME && mw_span(text, mw_is_alnum, "_-.").len == text.len)
            return *name;
    }
    return "NAME";
}

static void write_option(mw_buf *out, const mw_scheme *scheme, const char *joint)
{
    mw_buf_printf(out, "%s--header-env %s=VAR%s", out->len > 0 ? joint : "", option_name(scheme),
                  is_basic(scheme) ? " holding user:password" : "");
}

/* What the user must add to meet `requirement`. Empty if nothing that we can send would. */
static mw_str options_for(const choice *self, const mw_node *requirement)
{
    mw_auto(mw_buf) text = {0};
    for (const mw_node *member = first_member(requirement); member; member = member->next) {
        const mw_scheme *scheme = scheme_of(self, member);
        if (!scheme)
            return MW_STR("");
        if (!scheme->source)
            write_option(&text, scheme, " and ");
    }
    return mw_buf_keep(self->arena, &text);
}

static bool uses_query(const choice *self, const mw_node *requirement)
{
    for (const mw_node *member = first_member(requirement); member; member = member->next)
        if (scheme_of(self, member) && scheme_of(self, member)->credential.place == MW_IN_QUERY)
            return true;
    return false;
}

/* A key in the query is advised last, because servers write their URLs into logs. */
static const char *advise(const choice *self, const mw_node *requirements)
{
    mw_auto(mw_buf) ways = MW_CHILD_OF(self->arena);
    size_t count = 0;
    for (int in_query = 0; in_query <= 1; in_query++)
        mw_each_child(requirement, requirements) {
            bool is_due = count < MOST_ADVISED && uses_query(self, requirement) == in_query;
            mw_str options = is_due ? options_for(self, requirement) : MW_STR("");
            if (options.len > 0)
                mw_buf_printf(&ways, "%s%s", count++ > 0 ? ", or " : "", options.ptr);
        }
    if (count == 0 && self->out->credentials.count > 0)
        return NULL;
    for (size_t i = 0; count == 0 && i < MW_MIN(self->all->schemes.count, MOST_ADVISED); i++)
        write_option(&ways, self->all->schemes.items[i], ", or ");
    return mw_format(self->arena, "%s; the user must run mcpw with %s",
                     self->out->credentials.count > 0 ? "a credential may be missing"
                                                      : "no credential was sent",
                     ways.len > 0 ? ways.data : "--header-env " AUTHORIZATION "=VAR");
}

/* An `apiKey` scheme can name the prefix that its header needs only in prose. */
static bool may_lack_prefix(const mw_destination *destination)
{
    mw_each(credential, &destination->credentials)
        if (has_key(credential, MW_STR(AUTHORIZATION)) && !has_prefix(mw_cstr(credential->value)))
            return true;
    return false;
}

void mw_credentials_choose(mw_destination *out, mw_arena *arena, const mw_credentials *self,
                           const mw_node *requirements)
{
    choice chosen = {arena, self, out, {0}};
    requirements = mw_is(requirements, MW_ARRAY) ? requirements : NULL;
    bool opts_out = requirements != NULL;
    mw_each_child(requirement, requirements) {
        opts_out &= !first_member(requirement);
        if (is_met(&chosen, requirement))
            take_requirement(&chosen, requirement);
    }
    bool is_satisfied = out->credentials.count > 0;
    /* Many documents declare a scheme and never require it, or require the wrong one. */
    mw_each(scheme, &self->schemes)
        if (!is_satisfied && !opts_out && (*scheme)->source && !is_used(&chosen, *scheme))
            take(&chosen, *scheme);
    mw_each(header, &self->headers)
        mw_push(arena, &out->credentials, *header);
    if (opts_out && out->credentials.count == 0)
        out->advice = "no credential was sent, because the document says that this operation "
                      "takes none";
    else if (may_lack_prefix(out))
        out->advice = "the user must check the credential, which may need a prefix such as "
                      "\"Bearer \" or \"token \"";
    else if (!is_satisfied)
        out->advice = advise(&chosen, requirements);
}
