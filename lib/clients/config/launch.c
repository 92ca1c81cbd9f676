/* Builds the endpoint that an entry's client would use. */
#include "clients/config/internal.h"
#include "core/base/encoding.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    LARGEST_INCLUDE = 1 << 20
};

/* Take a word off a command. Clients are simpler than a shell: quotes count only around a word. */
static bool next_word(mw_str *rest, mw_str *word)
{
    *rest = mw_trim(*rest);
    if (rest->len == 0)
        return false;
    const char *start = rest->ptr;
    const char *close =
        mw_is_one_of(*start, "\"'") ? memchr(start + 1, *start, rest->len - 1) : NULL;
    *word = close ? mw_str_between(start + 1, close) : mw_until(*rest, MW_SPACES);
    *rest = mw_str_skip(*rest, word->len + (close ? 2 : 0));
    return true;
}

/* A command with spaces is a command line, unless a file has that name. */
static void split_command(mw_expansion *self)
{
    mw_arena *arena = &self->config->arena;
    mw_entry *entry = self->entry;
    mw_setting command = entry->argv.items[0];
    if (!command.text || command.written.len != command.node->text.len)
        return;
    const char *path =
        mw_path_resolve(arena, mw_client_directory(self->config, entry), command.text);
    if (!strpbrk(command.written.ptr, " \t") || mw_path_is_on_share(command.text) ||
        mw_file_kind_of(path) == MW_FILE_REGULAR)
        return;
    mw_settings argv = {0};
    mw_setting word = command;
    for (mw_str rest = command.written; next_word(&rest, &word.written);) {
        mw_expand(self, MW_ROLE_COMMAND, &word);
        mw_push(arena, &argv, word);
    }
    for (size_t i = 1; i < entry->argv.count; i++)
        mw_push(arena, &argv, entry->argv.items[i]);
    entry->argv = argv;
}

/* A file that is not yet read may supply what is missing. */
static bool awaits_includes(const mw_entry *entry)
{
    return entry->includes.count > 0 && !entry->includes.items[0].contents.ptr;
}

static void stop_unresolved(mw_expansion *self, const char *what)
{
    const mw_reference *reference = &self->unresolved;
    if (!awaits_includes(self->entry))
        mw_entry_stop(self->config, self->entry, MCPW_ENTRY_INVALID,
                      mw_format(&self->config->arena, "set %.*s", MW_STR_ARG(reference->name)),
                      "%s needs the variable %.*s, which is not set", what,
                      MW_STR_ARG(reference->name));
}

static const char *const *build_argv(mw_expansion *self)
{
    mw_entry *entry = self->entry;
    mw_each(word, &entry->argv) {
        bool is_program = word == entry->argv.items;
        self->unresolved = (mw_reference){0};
        mw_expand(self, is_program ? MW_ROLE_COMMAND : MW_ROLE_ARGS, word);
        if (is_program && self->unresolved.form && word->text && !*word->text)
            stop_unresolved(self, "the command");
    }
    if (entry->dialect->command == MW_COMMAND_LINE)
        split_command(self);
    mw_strings argv = {0};
    mw_each(word, &entry->argv)
        if (word->text)
            mw_push(&self->config->arena, &argv, word->text);
    if ((argv.count == 0 || !*argv.items[0]) && !awaits_includes(entry))
        mw_entry_stop(self->config, entry, MCPW_ENTRY_INVALID, NULL, "the command is empty");
    return mw_strv(&argv);
}

static mw_strings build_local(mw_expansion *self)
{
    mw_arena *arena = &self->config->arena;
    mw_entry *entry = self->entry;
    mcpw_endpoint *launch = &entry->launch;
    mw_setting *cwd = &entry->roles[MW_ROLE_CWD];
    mw_setting *env_file = &entry->roles[MW_ROLE_ENV_FILE];
    mw_expand(self, MW_ROLE_CWD, cwd);
    mw_expand(self, MW_ROLE_ENV_FILE, env_file);
    mw_str variables = {0};
    if (env_file->text && *env_file->text)
        variables = mw_include_file(self, mw_path_resolve(arena, entry->workspace, env_file->text),
                                    *env_file);

    launch->transport = MCPW_TRANSPORT_STDIO;
    launch->argv = build_argv(self);
    launch->directory =
        mw_path_resolve(arena, mw_base_folder(self->config, entry), mw_cstr(cwd->text).ptr);
    mw_strings own = mw_own_environment(self, variables);
    launch->environment = mw_child_environment(self->config, entry, own);
    mw_secrets_learn_argv(arena, &self->secrets, launch->argv);
    mw_secrets_learn_pairs(arena, &self->secrets, mw_strv(&own), '=');
    mw_strings inherited = mw_settings_variables(arena, entry);
    mw_secrets_learn_pairs(arena, &self->secrets, mw_strv(&inherited), '=');
    return own;
}

static bool has_http_scheme(mw_str url)
{
    const char *mark = mw_find(url, MW_STR("://"));
    return (mw_starts_with_nocase(url, "http://") || mw_starts_with_nocase(url, "https://")) &&
           mark + strlen("://") < url.ptr + url.len;
}

static void check_url(mw_expansion *self, mw_setting url)
{
    mw_entry *entry = self->entry;
    mw_str text = mw_trim(mw_cstr(url.text));
    const mw_transport_type *type =
        mw_dialect_type(entry->dialect, mw_string(entry->roles[MW_ROLE_TYPE].node));
    const char *unsupported = type && type->unsupported ? type->name : NULL;
    for (const char *const *scheme = entry->dialect->other_schemes; scheme && *scheme; scheme++)
        if (mw_starts_with(text, *scheme))
            unsupported = *scheme;
    if (unsupported)
        mw_entry_stop(self->config, entry, MCPW_ENTRY_INVALID, NULL,
                      "%s can reach a server over %s, but mcpw cannot",
                      entry->dialect->client->title, unsupported);
    if (unsupported || has_http_scheme(text) || entry->base.state == MCPW_ENTRY_DISABLED)
        return;
    if (self->unresolved.form) {
        stop_unresolved(self, "the URL");
        return;
    }
    const char *hint = mw_has_reference(url.written, MW_FORM_ANY) && mw_str_equal(url.written, text)
                           ? mw_format(&self->config->arena, "%s does not expand this variable",
                                       entry->dialect->client->title)
                           : "write the whole address, such as http://localhost:8080/mcp";
    mw_entry_report(self->config, entry,
                    (mw_issue){.rule = MW_RULE_URL_SCHEME,
                               .severity = MCPW_SEVERITY_ERROR,
                               .place = mw_setting_place(url),
                               .hint = hint},
                    "the URL must start with http:// or https:// and a host");
}

static void add_header(mw_expansion *self, mw_strings *headers, const char *name, const char *value)
{
    mw_arena *arena = &self->config->arena;
    const char *header = mw_format(arena, "%s: %.*s", name, MW_STR_ARG(mw_trim(mw_cstr(value))));
    if (strpbrk(header, "\r\n"))
        mw_entry_stop(self->config, self->entry, MCPW_ENTRY_INVALID, "remove the line break",
                      "the header \"%s\" holds a line break", name);
    mw_push(arena, headers, header);
}

static const char *variable_named_by(mw_expansion *self, mw_setting setting)
{
    const char *name = mw_string(setting.node);
    const char *value = name ? mw_getenv(self->config->ctx, name) : NULL;
    if (value)
        mw_secrets_learn_value(&self->config->arena, &self->secrets, setting.written,
                               mw_cstr(value));
    return value;
}

static const char *const *build_headers(mw_expansion *self)
{
    mw_arena *arena = &self->config->arena;
    mw_entry *entry = self->entry;
    mw_strings headers = {0};
    mw_setting token_name = entry->roles[MW_ROLE_TOKEN_NAME];
    const char *token = variable_named_by(self, token_name);
    if (token) {
        add_header(self, &headers, "Authorization", mw_format(arena, "Bearer %s", token));
    } else if (mw_is(token_name.node, MW_STRING)) {
        self->unresolved = (mw_reference){.name = token_name.written};
        stop_unresolved(self, "the bearer token");
    }
    mw_each(header, &entry->headers) {
        mw_expand(self, MW_ROLE_HEADERS, header);
        if (header->text)
            add_header(self, &headers, header->node->key.ptr, header->text);
    }
    mw_each(header, &entry->header_names) {
        const char *value = variable_named_by(self, *header);
        if (value)
            add_header(self, &headers, header->node->key.ptr, value);
    }
    mw_secrets_learn_pairs(arena, &self->secrets, mw_strv(&headers), ':');
    return mw_strv(&headers);
}

static mcpw_transport remote_transport(const mw_entry *entry)
{
    const mw_dialect *dialect = entry->dialect;
    if (mw_equal(entry->roles[MW_ROLE_URL].node->key.ptr, dialect->http_key))
        return MCPW_TRANSPORT_HTTP;
    const mw_transport_type *type =
        mw_dialect_type(dialect, mw_string(entry->roles[MW_ROLE_TYPE].node));
    return type && type->transport != MCPW_TRANSPORT_STDIO ? type->transport : dialect->bare_url;
}

static void build_remote(mw_expansion *self)
{
    mw_arena *arena = &self->config->arena;
    mw_entry *entry = self->entry;
    mw_setting *url = &entry->roles[MW_ROLE_URL];
    mw_expand(self, MW_ROLE_URL, url);
    if (mw_is(url->node, MW_STRING))
        check_url(self, *url);
    entry->launch.url = mw_str_dup(arena, mw_trim(mw_cstr(url->text))).ptr;
    entry->launch.headers = build_headers(self);
    entry->launch.transport = remote_transport(entry);
    mw_secrets_learn(arena, &self->secrets, MW_STR(""), mw_cstr(entry->launch.url));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_strings(mw_buf *out, const char *const *strings)
{
    mw_buf_printf(out, "%zu:", mw_strv_count(strings));
    for (; strings && *strings; strings++)
        mw_buf_printf(out, "%zu:%s", strlen(*strings), *strings);
}

mw_digest mw_launch_identity(mw_arena *arena, const mcpw_endpoint *launch, mw_strings own_env)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_sort(&own_env, by_text);
    mw_buf_printf(&text, "%d:", (int)launch->transport);
    add_strings(&text, launch->argv);
    add_strings(&text, mw_strv(&own_env));
    add_strings(&text, MW_WORDS(launch->directory));
    add_strings(&text, MW_WORDS(launch->url));
    add_strings(&text, launch->headers);
    add_strings(&text, MW_WORDS(launch->tools_file));
    add_strings(&text, MW_WORDS(launch->manifest));
    add_strings(&text, MW_WORDS(launch->proxy));
    /* Stored consents hold the digests of other entries, so those must stay as they are. */
    if (launch->openapi)
        add_strings(&text, MW_WORDS(launch->openapi, launch->base_url));
    return mw_sha256(mw_buf_str(&text));
}

static void report_include(mcpw_config *config, mw_entry *entry, const mw_include *include,
                           const char *message)
{
    bool certain = mw_dialect_verified(entry->dialect, MW_FACT_ENVIRONMENT);
    mw_entry_report(config, entry,
                    (mw_issue){.rule = MW_RULE_UNREADABLE_INCLUDE,
                               .severity = certain ? MCPW_SEVERITY_ERROR : MCPW_SEVERITY_WARNING,
                               .place = mw_setting_place(include->from),
                               .hint = "create the file, or correct its path"},
                    message);
}

/* Check that the includes exist, so that nobody is asked about an entry that cannot start. */
static void check_includes(mcpw_config *config, mw_entry *entry)
{
    mw_each(include, &entry->includes) {
        mw_file_kind kind = mw_file_kind_of(include->path);
        if (kind != MW_FILE_REGULAR)
            report_include(config, entry, include,
                           mw_format(&config->arena, "the entry needs %s, which %s",
                                     mw_short_path(config, include->path),
                                     kind == MW_FILE_MISSING ? "does not exist" : "is no file"));
    }
}

void mw_read_includes(mcpw_config *config, mw_entry *entry)
{
    mw_map read = {0};
    mw_each(include, &entry->includes) {
        const mw_include *earlier = mw_map_get(&read, mw_cstr(include->path));
        if (earlier)
            include->contents = earlier->contents;
        mw_map_put(&config->arena, &read, mw_cstr(include->path), include);
        if (include->part.ptr)
            include->contents = include->part;
        if (include->contents.ptr)
            continue;
        mw_auto(mcpw_error) *error = NULL;
        mw_str contents = MW_STR("");
        mcpw_status status = MCPW_OK;
        if (mw_file_kind_of(include->path) == MW_FILE_REGULAR)
            status =
                mw_file_read(&contents, &config->arena, include->path, LARGEST_INCLUDE, &error);
        if (status == MCPW_OK)
            status = mw_refuse_wide(contents, include->path, &error);
        config->arena.failed |= error && error->status == MCPW_ERR_MEMORY;
        if (error)
            report_include(config, entry, include, error->message);
        include->contents = status == MCPW_OK ? mw_skip_bom(contents) : MW_STR("");
    }
}

void mw_build_launch(mcpw_config *config, mw_entry *entry)
{
    mw_arena *arena = &config->arena;
    mw_expansion self = {.config = config, .entry = entry};
    bool is_first = entry->includes.count == 0;
    entry->unset = (mw_map){0};
    mw_each(include, &entry->includes)
        mw_map_put(arena, &self.includes, mw_cstr(include->path), include);
    if (arena->failed)
        return;

    mw_strings own_env = {0};
    if (entry->base.remote)
        build_remote(&self);
    else if (entry->argv.count > 0)
        own_env = build_local(&self);
    if (is_first && entry->base.state != MCPW_ENTRY_DISABLED)
        check_includes(config, entry);

    mw_strings secrets = {0};
    mw_each(secret, &self.secrets.values)
        mw_push(arena, &secrets, secret->ptr);
    mw_each(word, &self.secrets.words)
        mw_push(arena, &secrets, word->ptr);
    entry->launch.size = sizeof(entry->launch);
    entry->launch.secrets = mw_strv(&secrets);
    entry->own_env = own_env;
    entry->identity = mw_launch_identity(arena, &entry->launch, own_env);
}
