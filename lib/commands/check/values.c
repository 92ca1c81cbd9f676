/* Checks for values that are samples, are empty, are secrets, or are addresses that cannot work. */
#include "commands/check/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    LONGEST_SAMPLE = 256,
    SHORTEST_SECRET = 8,
    SHORTEST_AUTH = 24,
    LONGEST_VALUE = 1 << 20,
};

typedef enum sample {
    NO_SAMPLE,
    LIKELY, /* Someone may mean such a value. */
    CERTAIN,
} sample;

/* These globs are matched against folded() values, and the first match counts. */
static const struct {
    const char *const *patterns;
    sample verdict;
} samples[] = {
    {MW_WORDS("*path/to/*"), CERTAIN},
    {MW_WORDS("*path-to-*"), LIKELY},
    {MW_WORDS("*/absolute/path*", "*/full/path/*"), CERTAIN},
    {MW_WORDS("*/users/username/*", "*/home/username/*"), LIKELY},
    {MW_WORDS("*yourusername*", "*yourtoken*", "*yourapikey*", "*key-here", "*token-here",
              "*secret-here", "*password-here", "*-goes-here", "*replace-me*", "replaceme",
              "replace-with-*", "replace-this*", "insert-*key*", "insert-*token*"),
     CERTAIN},
    {MW_WORDS("change-me*", "changeme", "placeholder", "todo", "tbd", "fixme", "xxx", "*-xxx",
              "*xxxxx*", "...", "sk-...", "ghp-...", "{{*}}", "bearer-{{*}}", "[*key]", "[*token]"),
     LIKELY},
};

/* Returns the text in lower case, with - for _ and space, and with / for a backslash. */
static const char *folded(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) out = {0};
    for (size_t i = 0; i < text.len; i++) {
        char c = mw_to_lower(text.ptr[i]);
        mw_buf_putc(&out, (char)(c == '_' || c == ' ' ? '-' : c == '\\' ? '/' : c));
    }
    return mw_buf_keep(arena, &out).ptr;
}

/* Whether the text has a <name>, as opposed to markup, a type, a regex group or an address. */
static bool has_angle_name(mw_str text)
{
    const char *open = mw_find(text, MW_STR("<"));
    if (!open || mw_find(text, MW_STR("</")) ||
        (open > text.ptr && (mw_is_alnum(open[-1]) || open[-1] == '?')))
        return false;
    mw_str rest = mw_str_between(open + 1, text.ptr + text.len);
    mw_str name = mw_until(rest, "<>@=&|;$\"");
    return name.len >= 2 && name.len < rest.len && name.ptr[name.len] == '>' &&
           mw_is_alpha(name.ptr[0]);
}

/* Says whether the value looks as if it was copied from a README. */
static sample sample_in(mw_checker *self, const mw_entry_value *value)
{
    mw_str text = mw_trim(value->setting.written);
    bool vital = value->use != MW_USE_OTHER || mw_name_is_vital(value->name);
    bool is_prose = !vital && !mw_starts_with(text, "<") && mw_until(text, " ").len < text.len &&
                    !mw_find(text, MW_STR("Bearer "));
    if (text.len > LONGEST_SAMPLE || is_prose ||
        mw_has_reference(text, MW_FORM_ANY & ~MW_FORM_BARE))
        return NO_SAMPLE;
    if (has_angle_name(text))
        return vital || value->role == MW_ROLE_ARGS ? CERTAIN : LIKELY;
    const char *plain = folded(self->arena, text);
    for (size_t i = 0; i < MW_COUNT(samples); i++)
        if (mw_strv_matches(samples[i].patterns, plain))
            return samples[i].verdict;
    for (const char *at = plain; (at = strstr(at, "your-")); at++)
        if (at == plain || !mw_is_alnum(at[-1]))
            return mw_name_is_secret(value->name) || mw_find(text, MW_STR("YOUR")) ? CERTAIN
                                                                                   : LIKELY;
    return NO_SAMPLE;
}

void mw_check_placeholder(mw_checker *self, mw_entry_value *value)
{
    sample found = value->in_script ? NO_SAMPLE : sample_in(self, value);
    const char *text = value->setting.text;
    if (found == NO_SAMPLE || (mw_path_is_absolute(text) && !mw_path_is_on_share(text) &&
                               mw_file_kind_of(text) != MW_FILE_MISSING))
        return;
    bool named = value->name.len > 0;
    mw_check_report(self, found == CERTAIN,
                    mw_value_issue(MW_RULE_PLACEHOLDER, value, "replace it with your own value"),
                    "%s%.*s looks like a placeholder", named ? "the value of " : "this value",
                    MW_STR_ARG(value->name));
    value->explained = found == CERTAIN;
}

/* A database on this machine often has no password. */
static bool is_local_password(const mw_checker *self, const mw_entry_value *value)
{
    if (!mw_find_nocase(value->name, MW_STR("pass")) && !mw_find_nocase(value->name, MW_STR("pwd")))
        return false;
    /* The host for DB_PASSWORD is in DB_HOST. */
    size_t stem = value->name.len;
    while (stem > 0 && value->name.ptr[stem - 1] != '_')
        stem--;
    const char *key = mw_format(self->arena, "%.*sHOST", (int)stem, value->name.ptr);
    return mw_strv_has(MW_WORDS("localhost", "127.0.0.1", "::1", "host.docker.internal"),
                       mw_env_lookup(self->entry->launch.environment, mw_cstr(key)));
}

void mw_check_empty(mw_checker *self, mw_entry_value *value)
{
    mw_str text = mw_trim(mw_cstr(value->setting.text));
    bool is_written = !mw_has_reference(value->setting.written, MW_FORM_ANY);
    if (value->role == MW_ROLE_COMMAND && text.len == 0) {
        if (!is_written && !self->portable)
            mw_check_report(
                self, true,
                mw_value_issue(MW_RULE_EMPTY_COMMAND, value, "give the variable a value"),
                "the command is empty once its variable is expanded");
        value->explained = true;
    }
    bool is_member = value->role == MW_ROLE_ENV || value->role == MW_ROLE_HEADERS;
    if (!is_member || !is_written || (text.len > 0 && !mw_str_is(text, "Bearer")))
        return;
    bool vital = mw_name_is_vital(value->name);
    if (!*value->setting.text || (vital && (text.len == 0 || value->role == MW_ROLE_HEADERS)))
        mw_check_report(self, vital && !is_local_password(self, value),
                        mw_value_issue(MW_RULE_EMPTY_VALUE, value, "give it a value, or remove it"),
                        "%s is empty", value->name.ptr);
}

static bool is_secret(mw_str name, mw_str value)
{
    mw_str secret = mw_secret_part(value);
    /* The value of "--auth" is often the name of a method. */
    bool is_mode = mw_ends_with(name, "auth") || mw_ends_with(name, "AUTH");
    /* A connection string need not hold a password. */
    if (mw_find_nocase(name, MW_STR("conn")) && mw_find_nocase(name, MW_STR("str")))
        return mw_holds_secret(value);
    /* A path, a variable's name or a vault's address is no secret, but only points to one. */
    return mw_name_is_secret(name) && secret.len >= (is_mode ? SHORTEST_AUTH : SHORTEST_SECRET) &&
           !mw_is_one_of(secret.ptr[0], "/.~$") && !mw_find(secret, MW_STR(":\\")) &&
           !mw_starts_with(secret, "op://") &&
           !(mw_is_conventional_name(secret) && mw_name_is_secret(secret));
}

/* Whether the text assigns a secret, as in --token=x, "Authorization: x" or a URL's query. */
static bool assigns_secret(mw_str text)
{
    const char *query = mw_find(text, MW_STR("?"));
    mw_str rest = query ? mw_str_between(query + 1, text.ptr + text.len) : text;
    for (mw_str pair; mw_split(&rest, '&', &pair);) {
        mw_str name = mw_until(pair, "=: /");
        if (name.len < pair.len && mw_is_one_of(pair.ptr[name.len], "=:") &&
            is_secret(name, mw_str_skip(pair, name.len + 1)))
            return true;
    }
    return false;
}

static void check_secret(mw_checker *self, mw_entry_value *value)
{
    mw_str text = value->setting.written;
    if (value->in_script || mw_has_reference(text, MW_FORM_ANY & ~MW_FORM_BARE) ||
        !(is_secret(value->name, text) || assigns_secret(text) || mw_shape_is_secret(text)) ||
        sample_in(self, value) != NO_SAMPLE)
        return;
    mw_str name = value->role == MW_ROLE_ENV ? value->name : MW_STR("NAME");
    const char *variable = mw_check_spell_variable(self, value->role, name);
    const char *hint = "keep this file private, and out of version control";
    if (variable)
        hint = mw_format(self->arena, "keep it in the environment, and write %s", variable);
    else if (self->dialect->keys[MW_ROLE_ENV_NAMES])
        hint = "keep it in the environment, and name it in env_vars or bearer_token_env_var";
    mw_check_report(self, false, mw_value_issue(MW_RULE_LITERAL_SECRET, value, hint),
                    "a secret is written in the file");
}

void mw_check_secrets(mw_checker *self)
{
    mw_each(value, &self->values)
        check_secret(self, *value);
}

static const char *url_fault(mw_str url)
{
    mw_str rest = mw_str_skip(url, mw_until(url, ":").len + strlen("://"));
    mw_str host = mw_until(rest, "/?#");
    if (mw_starts_with(rest, "http://") || mw_starts_with(rest, "https://"))
        return "has its scheme twice";
    for (const char *end; (end = mw_find(host, MW_STR("@"))) || (end = mw_find(host, MW_STR("]")));)
        host = mw_str_between(end + 1, host.ptr + host.len);
    if (mw_until(host, " ").len < host.len)
        return "has a space in its host";
    mw_str port = mw_str_skip(host, mw_until(host, ":").len + 1);
    uint64_t number = 0;
    if (port.len > 0 && (!mw_parse_u64(port, &number) || number > UINT16_MAX))
        return "has a port that is no number up to 65535";
    return NULL;
}

void mw_check_url(mw_checker *self, mw_entry_value *value)
{
    mw_str url = mw_cstr(value->setting.text);
    if (value->use != MW_USE_URL || mw_has_reference(url, MW_FORM_ANY) ||
        !(mw_starts_with_nocase(url, "http://") || mw_starts_with_nocase(url, "https://")))
        return;
    mw_issue issue = mw_value_issue(MW_RULE_BAD_URL, value,
                                    "write an address such as http://localhost:8080/mcp");
    if (url_fault(url))
        mw_check_report(self, true, issue, "the URL %s", url_fault(url));

    mcpw_transport transport = self->entry->launch.transport;
    mw_str path = mw_until(url, "?#");
    bool http = transport == MCPW_TRANSPORT_HTTP;
    issue.rule = MW_RULE_URL_TRANSPORT;
    issue.hint = "use the server's other address, or the type that goes with this one";
    if (http ? mw_ends_with(path, "/sse")
             : transport == MCPW_TRANSPORT_SSE && mw_ends_with(path, "/mcp"))
        mw_check_report(self, false, issue, "%s speaks %s here, but the path is usual for %s",
                        self->dialect->client->title, http ? "Streamable HTTP" : "SSE",
                        http ? "SSE" : "Streamable HTTP");
}

void mw_check_passable(mw_checker *self, mw_entry_value *value)
{
    mw_str text = mw_trim(mw_cstr(value->setting.text));
    bool breaks = value->role == MW_ROLE_HEADERS && mw_until(text, "\r\n").len < text.len;
    if (!breaks && text.len <= LONGEST_VALUE)
        return;
    mw_check_report(
        self, true,
        mw_value_issue(MW_RULE_UNPASSABLE_VALUE, value,
                       breaks ? "remove the line break" : "pass a file instead"),
        "%s", breaks ? "a header cannot hold a line break" : "the value is longer than 1 MiB");
    value->explained = true;
}
