/* Reading the command line of `mcpw serve` in an entry. */
#include "clients/launch/wrapped.h"

#include "core/base/digest.h"
#include "core/shell/shell.h"

#define SEAL "// Written by `mcpw slim` (%.12s). Edit it freely: your changes are kept.\n"

/* The expanded text of a word or, if it was never expanded, the written text. */
static mw_str text_of(mw_setting word)
{
    return word.text ? mw_cstr(word.text) : word.written;
}

typedef struct argument {
    mw_str name; /* an option with its dashes, or an operand */
    mw_setting value;
} argument;

/* Take the argument after the word `*at`, and move on to its last word. */
static bool next_argument(mw_settings words, size_t *at, argument *next)
{
    if (*at + 1 >= words.count)
        return false;
    mw_setting word = words.items[++*at];
    mw_str text = text_of(word);
    *next = (argument){.name = text};
    const char *equals = mw_starts_with(text, "--") ? mw_find(text, MW_STR("=")) : NULL;
    if (equals) {
        next->name = mw_str_between(text.ptr, equals);
        next->value = word;
        next->value.text = word.text ? equals + 1 : NULL;
        if (mw_find(word.written, next->name) == word.written.ptr)
            next->value.written = mw_str_skip(word.written, next->name.len + 1);
    } else if (mw_option_awaits_value(text) && *at + 1 < words.count &&
               !mw_starts_with(text_of(words.items[*at + 1]), "--")) {
        next->value = words.items[++*at];
    }
    return true;
}

mw_wrapping mw_argv_wrapping(mw_settings argv)
{
    if (argv.count == 0 || !mw_is_program(text_of(argv.items[0]), "mcpw"))
        return (mw_wrapping){0};
    mw_wrapping self = {.program = argv.items[0], .options = argv};
    const struct {
        const char *name;
        mw_setting *value;
    } options[] = {
        {MW_OPTION_NAME, &self.name},           {MW_OPTION_POLICY, &self.policy},
        {MW_OPTION_MANIFEST, &self.api_file},   {MW_OPTION_OPENAPI, &self.api_file},
        {MW_OPTION_BASE_URL, &self.base_url},   {MW_OPTION_URL, &self.url},
        {MW_OPTION_URL_ENV, &self.url_env},     {MW_OPTION_BEARER_ENV, &self.bearer_env},
        {MW_OPTION_TRANSPORT, &self.transport}, {MW_OPTION_TOOLS, &self.tools},
        {MW_OPTION_MODE, &self.mode},           {MW_OPTION_RESULT_BUDGET, &self.result_budget},
    };
    argument next;
    for (size_t at = 0; next_argument(self.options, &at, &next);) {
        if (mw_str_is(next.name, "--")) {
            self.original = at + 1 < argv.count ? at + 1 : 0;
            self.options.count = at;
        } else if (!self.wrapped && !mw_starts_with(next.name, "-")) {
            self.wrapped = mw_str_is(next.name, MW_SERVE_COMMAND);
            if (!self.wrapped)
                break;
        }
        self.is_read_only |= mw_str_is(next.name, MW_SWITCH_READ_ONLY);
        self.is_openapi |= mw_str_is(next.name, MW_OPTION_OPENAPI);
        for (size_t i = 0; i < MW_COUNT(options); i++)
            if (mw_str_is(next.name, options[i].name))
                *options[i].value = next.value;
    }
    self.has_source = self.tools.written.ptr || self.original ||
                      mw_wrapping_next_config(&self, &(size_t){0}, &(mw_setting){0}) ||
                      self.api_file.written.ptr || self.url.written.ptr || self.url_env.written.ptr;
    return self.wrapped ? self : (mw_wrapping){0};
}

mw_wrapping mw_entry_wrapping(const mw_entry *entry)
{
    return entry->base.remote ? (mw_wrapping){0} : mw_argv_wrapping(entry->argv);
}

mw_str mw_policy_seal(mw_arena *arena, mw_str body)
{
    return mw_cstr(mw_format(arena, SEAL "%.*s", mw_sha256(body).hex, MW_STR_ARG(body)));
}

bool mw_policy_is_untouched(mw_str text)
{
    mw_auto(mw_arena) arena = {0};
    mw_str body = text;
    mw_str header;
    return mw_split(&body, '\n', &header) && body.ptr &&
           mw_str_equal(mw_policy_seal(&arena, body), text);
}

bool mw_wrapping_next_config(const mw_wrapping *wrapping, size_t *at, mw_setting *config)
{
    for (argument next; next_argument(wrapping->options, at, &next);)
        if (mw_str_is(next.name, MW_OPTION_CONFIG) && next.value.written.ptr) {
            *config = next.value;
            return true;
        }
    return false;
}

bool mw_wrapping_next_header(const mw_wrapping *wrapping, size_t *at, mw_passed_header *header)
{
    for (argument next; next_argument(wrapping->options, at, &next);) {
        header->variable = text_of(next.value);
        if (mw_str_is(next.name, MW_OPTION_HEADER_ENV) &&
            mw_split(&header->variable, '=', &header->name) && header->variable.ptr)
            return true;
    }
    return false;
}

mcpw_transport mw_wrapping_transport(const mw_wrapping *wrapping)
{
    mw_str name = text_of(wrapping->transport);
    return mw_str_is(name, "http")  ? MCPW_TRANSPORT_HTTP
           : mw_str_is(name, "sse") ? MCPW_TRANSPORT_SSE
                                    : MCPW_TRANSPORT_AUTO;
}

mcpw_endpoint mw_wrapped_remote(mw_arena *arena, const mw_entry *entry)
{
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    const char *const *environment = entry->launch.environment;
    mcpw_endpoint remote = {.size = sizeof remote, .transport = mw_wrapping_transport(&wrapping)};
    *(wrapping.is_openapi ? &remote.openapi : &remote.manifest) = wrapping.api_file.text;
    remote.base_url = wrapping.base_url.text;
    if (!environment)
        return remote;
    remote.url = wrapping.url_env.text ? mw_env_lookup(environment, mw_cstr(wrapping.url_env.text))
                                       : wrapping.url.text;
    mw_strings headers = {0};
    mw_strings secrets = {0};
    for (const char *const *secret = entry->launch.secrets; secret && *secret; secret++)
        mw_push(arena, &secrets, *secret);
    const char *token = wrapping.bearer_env.text
                            ? mw_env_lookup(environment, mw_cstr(wrapping.bearer_env.text))
                            : NULL;
    if (token) {
        mw_push(arena, &headers, mw_format(arena, "Authorization: Bearer %s", token));
        mw_push(arena, &secrets, token);
    }
    mw_passed_header header;
    for (size_t at = 0; mw_wrapping_next_header(&wrapping, &at, &header);) {
        mw_str value = mw_trim(mw_cstr(mw_env_lookup(environment, header.variable)));
        mw_push(arena, &headers,
                mw_format(arena, "%.*s: %.*s", MW_STR_ARG(header.name), MW_STR_ARG(value)));
        if (remote.openapi && value.len > 0)
            mw_push(arena, &secrets, mw_str_dup(arena, value).ptr);
    }
    remote.environment = environment;
    remote.headers = mw_strv(&headers);
    remote.secrets = mw_strv(&secrets);
    return remote;
}

mw_digest mw_inner_identity(const mw_entry *entry)
{
    mw_auto(mw_arena) arena = {0};
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    mcpw_endpoint inner = entry->launch;
    mw_strings own_env = {0};
    if (wrapping.original > 0 && wrapping.original < mw_strv_count(inner.argv)) {
        inner.argv += wrapping.original;
        own_env = entry->own_env;
    } else if (!(inner = mw_wrapped_remote(&arena, entry)).url) {
        return entry->identity;
    }
    mw_digest identity = mw_launch_identity(&arena, &inner, own_env);
    return arena.failed ? entry->identity : identity;
}
