/* Which values are plainly harmless. A mistake here shows a secret, so each rule is narrow. */
#include "core/secret/harmless.h"

enum {
    LONGEST_NUMBER = 5,  /* digits: a port or a timeout */
    LONGEST_DOTTED = 15, /* bytes: a version, a date or an IPv4 address */
    LONGEST_DATE = 8,    /* digits, as in the name of a release */
    LONGEST_WORD = 20,
    SHORTEST_PASSWORD = 6,
    SHORTEST_KEY = 16, /* shorter random names are common in paths, as those of temporary folders */
};

static const char known_words[] =
    "true false yes no on off null none undefined enabled disabled always never auto default all "
    "trace debug verbose info notice warn warning error critical fatal quiet silent "
    "dev development test testing staging prod production local localhost readonly read-only "
    "stdio sse http https streamable-http json text yaml markdown utf-8 utf8 utc c.utf-8 "
    "en_us.utf-8 application/json text/event-stream text/plain";

/* A word may be in camelCase and end in a small number, as "context7" does. */
static bool is_word(mw_str run)
{
    size_t digits = 0;
    size_t humps = 0;
    for (size_t i = 0; i < run.len; i++) {
        if (digits > 0 && !mw_is_digit(run.ptr[i]))
            return false;
        digits += mw_is_digit(run.ptr[i]);
        humps += i > 0 && mw_is_upper(run.ptr[i]) && mw_is_lower(run.ptr[i - 1]);
    }
    if (digits == run.len)
        return digits <= LONGEST_DATE;
    return digits <= 2 && humps * 4 <= run.len && (humps > 0 || run.len <= LONGEST_WORD);
}

static bool has_random_run(mw_str text, size_t shortest)
{
    for (mw_str run; mw_next_run(&text, "", &run);)
        if (run.len >= shortest && !is_word(run))
            return true;
    return false;
}

bool mw_looks_random(mw_str value)
{
    return has_random_run(value, SHORTEST_PASSWORD);
}

static bool is_made_of(mw_str text, bool (*is_letter)(char), const char *others)
{
    return mw_span(text, is_letter, others).len == text.len;
}

static bool is_small_number(mw_str value)
{
    mw_str unit = mw_str_skip(value, mw_span(value, mw_is_digit, "").len);
    if (mw_is_listed(unit, "ms s m h d kb mb gb KB MB GB"))
        value.len -= unit.len;
    if (value.len > LONGEST_DOTTED || !is_made_of(value, mw_is_digit, ".-"))
        return false;
    bool is_date = value.len == strlen("2025-06-18") && value.ptr[4] == '-' && value.ptr[7] == '-';
    if (!is_date && mw_find(mw_str_skip(value, 1), MW_STR("-")))
        return false;
    for (mw_str run; mw_next_run(&value, "", &run);)
        if (run.len > LONGEST_NUMBER)
            return false;
    return true;
}

static bool is_letter_of_any_script(char c)
{
    return mw_is_alnum(c) || (c & 0x80);
}

/* Spaces belong to the names of folders. Elsewhere they may part a program from its arguments. */
static bool has_arguments(mw_str path)
{
    size_t name = path.len;
    while (name > 0 && !mw_is_one_of(path.ptr[name - 1], "/\\ "))
        name--;
    return (name > 0 && path.ptr[name - 1] == ' ') || mw_find(path, MW_STR(" -")) ||
           mw_find(path, MW_STR(" /")) || mw_find(path, MW_STR(" ."));
}

/* A list of paths counts too, as in PATH. A key in base64 may start with a slash, too. */
static bool is_plain_path(mw_str value)
{
    bool has_drive = value.len > 2 && mw_is_alpha(value.ptr[0]) && value.ptr[1] == ':' &&
                     mw_is_one_of(value.ptr[2], "\\/");
    bool is_path = has_drive || mw_prefix_length(value, MW_WORDS("/", "~/", "./", "../")) > 0;
    return is_path && !has_arguments(value) &&
           is_made_of(value, is_letter_of_any_script, "/\\._-~:;() ") &&
           !mw_looks_random(mw_until(mw_str_skip(value, 1), "/\\")) &&
           !has_random_run(value, SHORTEST_KEY);
}

mw_str mw_harmless_origin(mw_str url)
{
    mw_str scheme = mw_until(url, ":");
    bool has_scheme = mw_is_listed(scheme, "http https ws wss") &&
                      mw_starts_with(mw_str_skip(url, scheme.len), "://");
    if ((!has_scheme && !mw_is_listed(scheme, "localhost 127.0.0.1")) || mw_find(url, MW_STR("@")))
        return MW_STR("");
    mw_str address = mw_until(mw_str_skip(url, has_scheme ? scheme.len + strlen("://") : 0), "/?#");
    mw_str host = mw_until(address, ":");
    bool is_plain = is_made_of(host, mw_is_alnum, ".-") && !mw_looks_random(host) &&
                    is_small_number(mw_str_skip(address, host.len + 1));
    return is_plain ? mw_str_between(url.ptr, address.ptr + address.len) : MW_STR("");
}

/* Only well-known paths pass, because the path of a webhook, for one, is its password. */
static bool is_plain_url(mw_str value)
{
    mw_str origin = mw_harmless_origin(value);
    mw_str path = mw_str_skip(value, origin.len);
    for (mw_str part; origin.len > 0 && mw_split(&path, '/', &part);)
        if (part.len > 0 && !mw_is_listed(part, "mcp sse api graphql v1 v2 v3 v4"))
            return false;
    return origin.len > 0;
}

bool mw_is_harmless(mw_str value)
{
    value = mw_trim(value);
    return is_small_number(value) || is_plain_path(value) || is_plain_url(value) ||
           mw_is_listed_nocase(value, known_words);
}
