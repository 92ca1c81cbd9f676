/* Recognising secrets, by the name that they are given or by their shape. */
#include "core/secret/secret.h"

#include "core/secret/login.h"

enum {
    LONGEST_SECRET = 8192, /* This bound keeps the search linear. */
    LONGEST_WORD = 19,
    SHORTEST_BEARER_TOKEN = 8,
    SHORTEST_PROVIDER_TOKEN = 16,
    SHORTEST_USER_TOKEN = 20,
    SHORTEST_PATH_KEY = 24,
    SHORTEST_RANDOM_KEY = 32,
};

/* A word with one of these endings makes a name secret: PGPASSWORD, accesstoken, APPKEY. */
static const char *const secret_endings[] = {
    "token",    "secret",           "password",    "passwd",        "passphrase", "key",
    "secrets",  "credential",       "credentials", "authorization", "mnemonic",   "seedphrase",
    "passcode", "connectionstring", "connstr",     "connstring",    NULL,
};

static const char secret_words[] =
    "keys pw pwd auth pass pat creds cookie cookies bearer jwt dsn sig signature webhook psk "
    "totp xprv pin";

/* Words that are secret only together. */
static const char *const secret_pairs[][2] = {
    {"seed", "phrase"}, {"seed", "words"},        {"recovery", "phrase"},
    {"wallet", "seed"}, {"connection", "string"}, {"connect", "string"},
    {"conn", "string"}, {"conn", "str"},          {"session", "string"},
};

/* A name that ends in one of these only describes a secret: TOKEN_FILE, AUTH_MODE. */
static const char describing_words[] =
    "file path dir folder url uri endpoint host port sock name id type mode method var vars env "
    "helper limit count length size budget enabled disabled required timeout ttl user username "
    "email provider scope scopes domain region prefix";

/* Values that switch something, whatever their name. */
static const char plain_values[] = "true false null none undefined yes no on off 0 1";

static const char *const token_prefixes[] = {
    "ghp_",     "gho_",     "ghu_",     "ghs_",     "ghr_",     "github_pat_", "glpat-",  "sk-",
    "sk_live_", "sk_test_", "rk_live_", "rk_test_", "xoxb-",    "xoxp-",       "xoxa-",   "xoxc-",
    "xoxd-",    "xapp-",    "AKIA",     "ASIA",     "AIza",     "ya29.",       "GOCSPX-", "npm_",
    "pypi-",    "hf_",      "ntn_",     "secret_",  "lin_api_", "figd_",       "sbp_",    "dop_v1_",
    "shpat_",   "SG.",      "tvly-",    "pplx-",    "gsk_",     "xai-",        "ATATT",   "sntrys_",
    "sntryu_",  "ctx7sk-",  "eyJ",      NULL,
};

static bool ends_in_any_of(mw_str word, const char *const *endings)
{
    for (; *endings; endings++) {
        mw_str ending = mw_cstr(*endings);
        if (ending.len <= word.len &&
            mw_str_equal_nocase(mw_str_skip(word, word.len - ending.len), ending))
            return true;
    }
    return false;
}

/* After one of these words, "key" is no secret: PUBLIC_KEY, --sort-key. */
static const char harmless_keys[] =
    "public sort primary foreign partition project space cache issue";

static bool is_secret_word(mw_str word, mw_str before)
{
    while (word.len > 0 && mw_is_digit(word.ptr[word.len - 1]))
        word.len--;
    if (mw_str_equal_nocase(word, MW_STR("key")))
        return !mw_is_listed_nocase(before, harmless_keys);
    /* Tokens are mostly counted: MAX_TOKENS. */
    if (mw_str_equal_nocase(word, MW_STR("tokens")))
        return mw_is_listed_nocase(before, "api access auth");
    for (size_t i = 0; i < MW_COUNT(secret_pairs); i++)
        if (mw_str_equal_nocase(before, mw_cstr(secret_pairs[i][0])) &&
            mw_str_equal_nocase(word, mw_cstr(secret_pairs[i][1])))
            return true;
    return mw_is_listed_nocase(word, secret_words) || ends_in_any_of(word, secret_endings);
}

bool mw_name_is_secret(mw_str name)
{
    if (mw_str_is(name, "PWD")) /* the working folder */
        return false;
    bool secret = false;
    bool webhook = false;
    mw_str last = MW_STR("");
    for (mw_str word; mw_next_word(&name, &word); last = word) {
        secret |= is_secret_word(word, last);
        webhook |= mw_str_equal_nocase(word, MW_STR("webhook"));
    }
    /* A webhook's address is its password. */
    if (webhook && mw_str_equal_nocase(last, MW_STR("url")))
        return true;
    return secret && !mw_is_listed_nocase(last, describing_words);
}

/* The start of `text`, up to the first byte that is neither alphanumeric nor in `others`. */
static mw_str run_of(mw_str text, const char *others)
{
    return mw_span(text, mw_is_alnum, others);
}

static size_t count_if(mw_str text, bool (*matches)(char))
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += matches(text.ptr[i]);
    return count;
}

static mw_str skip_scheme(mw_str value)
{
    for (const char *const *scheme = MW_WORDS("bearer ", "basic ", "token "); *scheme; scheme++)
        if (mw_starts_with_nocase(value, *scheme))
            return mw_trim(mw_str_skip(value, strlen(*scheme)));
    return value;
}

static bool is_variable(mw_str value)
{
    if (mw_prefix_length(value, MW_WORDS("${", "{env:", "{file:")) > 0)
        return mw_ends_with(value, "}");
    /* $UPER5ECRET is a password; a variable's name has no digit inside a word. */
    mw_str name = run_of(mw_str_skip(value, 1), "_");
    if (count_if(name, mw_is_lower) > 0 ||
        (count_if(name, mw_is_digit) > 0 && !mw_find(name, MW_STR("_"))))
        return false;
    return (mw_starts_with(value, "$") && name.len + 1 == value.len) ||
           (mw_starts_with(value, "%") && mw_ends_with(value, "%") && name.len + 2 == value.len);
}

static bool is_placeholder(mw_str value)
{
    if (mw_starts_with(value, "<") && mw_ends_with(value, ">"))
        return true;
    return mw_starts_with_nocase(value, "your") && count_if(value, mw_is_digit) == 0 &&
           mw_span(mw_str_skip(value, strlen("your")), NULL, "_-").len > 0;
}

mw_str mw_secret_part(mw_str value)
{
    value = skip_scheme(mw_trim(value));
    if (is_variable(value)) {
        const char *fallback = mw_find(value, MW_STR(":-"));
        value = fallback ? mw_str_between(fallback + 2, value.ptr + value.len - 1) : MW_STR("");
    }
    return is_placeholder(value) || mw_is_listed_nocase(value, plain_values) ? MW_STR("") : value;
}

/*
 * Each finder gets the text from the start of a word, and returns the secret that the word
 * begins or announces, or an empty string.
 */

static mw_str find_provider_token(mw_str text)
{
    mw_str start = {text.ptr, MW_MIN(text.len, SHORTEST_PROVIDER_TOKEN)};
    size_t prefix = run_of(start, "_-.").len == SHORTEST_PROVIDER_TOKEN
                        ? mw_prefix_length(text, token_prefixes)
                        : 0;
    mw_str tail = prefix > 0 ? run_of(mw_str_skip(text, prefix), "_-.") : MW_STR("");
    bool is_token = tail.len >= SHORTEST_PROVIDER_TOKEN &&
                    count_if(tail, mw_is_digit) + count_if(tail, mw_is_upper) >= 2;
    return (mw_str){text.ptr, is_token ? prefix + tail.len : 0};
}

static mw_str find_private_key(mw_str text)
{
    if (!mw_starts_with(text, "PRIVATE KEY-----"))
        return MW_STR("");
    mw_str body = mw_str_skip(text, strlen("PRIVATE KEY-----"));
    body = run_of(body, "+/=\\\r\n ");
    return body.len >= SHORTEST_RANDOM_KEY ? mw_trim(body) : MW_STR("");
}

static mw_str find_url_password(mw_str text)
{
    mw_str rest = mw_str_skip(text, run_of(text, "").len);
    if (!mw_starts_with(rest, "://"))
        return MW_STR("");
    mw_str user = mw_until(mw_str_skip(rest, 3), MW_SPACES "/\"'");
    /* Where no port follows the colon, the slash is part of a password. */
    const char *port = mw_find(user, MW_STR(":"));
    mw_str digits = port ? mw_until(mw_str_between(port + 1, user.ptr + user.len), MW_SPACES "?#,")
                         : MW_STR("");
    if (!mw_find(user, MW_STR("@")) && !mw_find(user, MW_STR("{")) && !mw_starts_with(user, "[") &&
        count_if(digits, mw_is_digit) < digits.len)
        user = mw_until(mw_str_skip(rest, 3), MW_SPACES "\"'");
    while (user.len > 0 && !mw_ends_with(user, "@"))
        user.len--;
    user.len -= user.len > 0;
    const char *colon = mw_find(user, MW_STR(":"));
    if (colon && !is_variable(user))
        return mw_secret_part(mw_str_between(colon + 1, user.ptr + user.len));
    /* A long user name without a password is a token. */
    return user.len >= SHORTEST_USER_TOKEN ? mw_secret_part(user) : MW_STR("");
}

static bool looks_like_a_word(mw_str text)
{
    return text.len <= LONGEST_WORD && count_if(text, mw_is_digit) == 0 &&
           count_if(mw_str_skip(text, 1), mw_is_upper) == 0;
}

static mw_str find_bearer_token(mw_str text)
{
    if (!mw_starts_with(text, "Bearer ") && !mw_starts_with(text, "Basic "))
        return MW_STR("");
    mw_str token = mw_until(skip_scheme(text), MW_SPACES "\"'`,\\");
    return token.len < SHORTEST_BEARER_TOKEN || looks_like_a_word(token) ||
                   mw_ends_with(token, "realm=") || mw_ends_with(token, "error=") ||
                   mw_ends_with(token, "metadata=")
               ? MW_STR("")
               : mw_secret_part(token);
}

static mw_str find_random_run(mw_str text)
{
    mw_str run = run_of(text, "");
    bool random = run.len >= SHORTEST_RANDOM_KEY && count_if(run, mw_is_digit) >= 3 &&
                  count_if(run, mw_is_upper) >= 5 && count_if(run, mw_is_lower) >= 5;
    return random ? run : MW_STR("");
}

/* The bytes of the quote that `text` starts with, straight or curly and perhaps escaped; or 0. */
static size_t quote_length(mw_str text)
{
    static const char *const quotes[] = {"\"", "'", "\\\"", "“", "”", "‘", "’", NULL};
    return mw_prefix_length(text, quotes);
}

/* What stands between a name and its value. It may be anything in a file that does not parse. */
typedef struct gap {
    mw_str rest;
    bool assigns; /* = */
    bool labels;  /* : */
    unsigned quotes;
    bool opens_string;
} gap;

static gap skip_gap(mw_str rest, bool is_flag)
{
    gap found = {0};
    for (size_t step = 1; step > 0; rest = mw_str_skip(rest, step)) {
        char next = (char)(rest.len > 0 ? rest.ptr[0] : '\0');
        size_t quote = quote_length(rest);
        bool joined = found.assigns || found.labels;
        if (quote > 0) {
            step = quote;
            found.opens_string =
                joined || found.quotes > 0 || (is_flag && mw_is_space(rest.ptr[-1]));
            found.quotes++;
        } else if (!joined && mw_is_one_of(next, ":=") && !mw_starts_with(rest, ":-")) {
            step = 1;
            found = (gap){.assigns = next == '=', .labels = next == ':', .quotes = found.quotes};
        } else {
            bool separates = mw_is_one_of(next, is_flag && !joined ? " \t,\r\n" : " \t") ||
                             (next == '[' && joined);
            step = found.opens_string ? 0 : separates ? 1 : mw_starts_with(rest, "\u00a0") ? 2 : 0;
        }
    }
    found.rest = rest;
    return found;
}

/* A string's text up to its closing quote. A stray quote inside the string does not end it. */
static mw_str string_body(mw_str text)
{
    mw_str rest = text;
    for (; rest.len > 0 && rest.ptr[0] != '\n';
         rest = mw_str_skip(rest, mw_starts_with(rest, "\\\\") ? 2 : 1)) {
        size_t quote = quote_length(rest);
        mw_str after = mw_str_skip(rest, quote);
        after = mw_str_skip(after, quote > 0 ? mw_span(after, NULL, " \t").len : 0);
        if (quote > 0 && (after.len == 0 || mw_is_one_of(after.ptr[0], ",;]})#\r\n")))
            break;
    }
    return mw_str_between(text.ptr, rest.ptr);
}

static mw_str bare_value(mw_str text, bool has_spaces)
{
    mw_str rest = text;
    while (rest.len > 0 && quote_length(rest) == 0 &&
           !mw_is_one_of(rest.ptr[0], has_spaces ? "`\r\n" : "`&; \t\r\n"))
        rest = mw_str_skip(rest, 1);
    mw_str value = mw_str_between(text.ptr, rest.ptr);
    while (value.len > 0 && mw_is_one_of(value.ptr[value.len - 1], ",) "))
        value.len--;
    return value;
}

/* `token=x`, `"apiKey": "x"`, `--password x` and `"--password", "x"`. */
static mw_str find_named_value(mw_str text, bool is_flag, mw_text_kind kind)
{
    mw_str name = run_of(text, "_-");
    gap between = skip_gap(mw_str_skip(text, name.len), is_flag);
    mw_str rest = between.rest;
    bool announces = between.assigns || between.labels || is_flag ||
                     (between.opens_string && kind == MW_CONFIG_TEXT);
    bool is_object = mw_starts_with(rest, "{") && !between.opens_string;
    /* The quotes were those of an empty string. */
    bool is_empty = rest.len == 0 || (mw_is_one_of(rest.ptr[0], ",]}\r\n") && between.quotes > 2);
    if (!announces || is_object || is_empty || mw_starts_with(rest, "--") ||
        !mw_name_is_secret(name))
        return MW_STR("");
    bool is_header = between.labels && between.quotes == 0 &&
                     (kind == MW_CONFIG_TEXT || mw_find_nocase(name, MW_STR("cookie")));
    mw_str value =
        between.opens_string ? string_body(rest) : bare_value(skip_scheme(rest), is_header);
    /* After a colon or a flag, a message may go on in words: "invalid token: expired". */
    bool is_prose =
        kind == MW_PROSE && !between.assigns && !between.opens_string && looks_like_a_word(value);
    return is_prose || count_if(value, mw_is_alnum) == 0 ? MW_STR("") : mw_secret_part(value);
}

static void add_part(mw_arena *arena, mw_secret_parts *found, mw_str part)
{
    if (part.len > 0)
        mw_push(arena, found, part);
}

/* Hosted servers often take their key as a part of the path. */
static void find_path_keys(mw_arena *arena, mw_secret_parts *found, mw_str text)
{
    if (!mw_starts_with(text, "https://") && !mw_starts_with(text, "http://"))
        return;
    mw_str host = mw_str_skip(text, strlen("https://"));
    mw_str path =
        mw_until(mw_str_skip(host, mw_until(host, MW_SPACES "/\"'").len), MW_SPACES "\"'?#:");
    for (mw_str part; mw_split(&path, '/', &part);)
        if (part.len >= SHORTEST_PATH_KEY && run_of(part, "_-=").len == part.len &&
            count_if(part, mw_is_digit) >= 4 && count_if(part, mw_is_alpha) >= 4)
            add_part(arena, found, part);
}

/* Whether the word at `at` has the dashes of a flag before it. */
static bool follows_dashes(mw_str text, size_t at)
{
    size_t start = at;
    while (start > 0 && at - start < 2 && text.ptr[start - 1] == '-')
        start--;
    return at - start == 2 ||
           (start < at && (start == 0 || mw_is_one_of(text.ptr[start - 1], " \t\n\"'[")));
}

static mw_secret_parts find_all(mw_arena *arena, mw_str text, mw_text_kind kind, bool only_certain)
{
    mw_secret_parts found = {0};
    size_t name_end = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (!mw_is_alnum(text.ptr[i]) || (i > 0 && mw_is_alnum(text.ptr[i - 1])))
            continue;
        mw_str rest = {text.ptr + i, MW_MIN(text.len - i, LONGEST_SECRET)};
        add_part(arena, &found, find_provider_token(rest));
        add_part(arena, &found, find_private_key(rest));
        add_part(arena, &found, find_url_password(rest));
        if (only_certain)
            continue;
        add_part(arena, &found, find_bearer_token(rest));
        add_part(arena, &found, find_random_run(rest));
        find_path_keys(arena, &found, rest);
        mw_str password = mw_secret_part(mw_find_login_password(text, i));
        if (password.len == 0 && kind == MW_CONFIG_TEXT)
            password = mw_secret_part(mw_find_flag_password(text, i));
        add_part(arena, &found, password);
        if (i >= name_end) {
            name_end = i + run_of(rest, "_-").len;
            add_part(arena, &found, find_named_value(rest, follows_dashes(text, i), kind));
        }
    }
    return found;
}

mw_secret_parts mw_find_secrets(mw_arena *arena, mw_str text, mw_text_kind kind)
{
    return find_all(arena, text, kind, false);
}

/* Memory is needed only for a secret that was found, so a failure also means that there is one. */

bool mw_holds_secret(mw_str value)
{
    mw_auto(mw_arena) arena = {0};
    return find_all(&arena, value, MW_CONFIG_TEXT, false).count > 0 || arena.failed;
}

bool mw_shape_is_secret(mw_str text)
{
    mw_auto(mw_arena) arena = {0};
    return find_all(&arena, text, MW_CONFIG_TEXT, true).count > 0 || arena.failed;
}
