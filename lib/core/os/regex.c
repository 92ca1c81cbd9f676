/* Loads PCRE2, and runs it within limits. */
#include "core/os/regex.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/clock.h"
#include "core/os/library.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MOST_HEAP_KIB = 32 * 1024,
    MOST_STEPS_FOR_NAME = 100000,
    STEPS_BETWEEN_CLOCKS = 128,
    FIRST_WINDOW_BYTES = 4096,
};

#define FUNCTIONS(X)        \
    X(code_free)            \
    X(compile)              \
    X(get_error_message)    \
    X(get_ovector_pointer)  \
    X(match)                \
    X(match_context_create) \
    X(match_context_free)   \
    X(match_data_create)    \
    X(match_data_free)      \
    X(set_callout)          \
    X(set_heap_limit)

/* `pcre.match()` is pcre2_match(). */
static struct {
#define MEMBER(name) __typeof__(pcre2_##name##_8) *(name);
    FUNCTIONS(MEMBER)
} pcre;

#define IMPORT(name) MW_IMPORT(MW_LINKS_PCRE2, pcre.name, pcre2_##name##_8),
static const mw_import imports[] = {FUNCTIONS(IMPORT)};
static const char *const files[] = MW_LIBRARY_FILES("libpcre2-8.0.dylib", "libpcre2-8.so.0");
static mw_library library = {.files = files, .imports = imports, .import_count = MW_COUNT(imports)};

struct mw_regex {
    pcre2_code *code;
    pcre2_match_data *found;
    pcre2_match_context *limits;
    uint32_t match_flags;
    uint64_t steps_left;
    int64_t deadline_ms;
};

/* PCRE2's own limit starts again at each offset of the text, so it does not bound a search. */
static int on_step(MW_UNUSED pcre2_callout_block *block, void *data)
{
    mw_regex *self = data;
    if (self->steps_left % STEPS_BETWEEN_CLOCKS == 0 && mw_monotonic_ms() > self->deadline_ms)
        self->steps_left = 0;
    if (self->steps_left == 0)
        return PCRE2_ERROR_CALLOUT;
    self->steps_left--;
    return 0;
}

static mcpw_status compile(mw_regex **out, const char *pattern, uint32_t flags, mcpw_error **error)
{
    if (!mw_library_load(&library))
        return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                       "a regular expression needs libpcre2-8, which cannot be loaded");
    mw_auto(mw_regex) *self = calloc(1, sizeof *self);
    if (!self || !(self->found = pcre.match_data_create(1, NULL)) ||
        !(self->limits = pcre.match_context_create(NULL)))
        return mw_fail_memory(error);
    int problem = 0;
    size_t offset = 0;
    self->code = pcre.compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                              flags | PCRE2_AUTO_CALLOUT, &problem, &offset, NULL);
    if (!self->code) {
        PCRE2_UCHAR message[128];
        pcre.get_error_message(problem, message, sizeof message);
        return mw_fail(error, MCPW_ERR_SYNTAX, "%s", (const char *)message);
    }
    pcre.set_callout(self->limits, on_step, self);
    pcre.set_heap_limit(self->limits, MOST_HEAP_KIB);
    self->steps_left = UINT64_MAX;
    self->deadline_ms = mw_monotonic_ms() + (int64_t)MW_REGEX_SECONDS * 1000;
    *out = mw_take(&self);
    return MCPW_OK;
}

mcpw_status mw_regex_new(mw_regex **out, const char *pattern, mcpw_error **error)
{
    MW_TRY(compile(out, pattern,
                   PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_MATCH_INVALID_UTF |
                       PCRE2_NEVER_BACKSLASH_C,
                   error));
    /* Otherwise a text such as "a || b" would match everywhere. */
    (*out)->match_flags = *pattern == '^' ? 0 : PCRE2_NOTEMPTY;
    return MCPW_OK;
}

void mw_regex_free(mw_regex *regex)
{
    if (!regex)
        return;
    pcre.code_free(regex->code);
    pcre.match_data_free(regex->found);
    pcre.match_context_free(regex->limits);
    free(regex);
}

mw_regex_result mw_regex_find(mw_regex *regex, mw_str text, size_t from, mw_str *match)
{
    /* Each call first checks all the UTF-8 that it is given, so a near match gets little of it. */
    for (size_t window = FIRST_WINDOW_BYTES;; window *= 4) {
        size_t end = mw_utf8_prefix(text, from + window).len;
        uint32_t flags = regex->match_flags | (end < text.len ? PCRE2_PARTIAL_HARD : 0);
        int code = pcre.match(regex->code, (PCRE2_SPTR)text.ptr, end, from, flags, regex->found,
                              regex->limits);
        if (code >= 0) {
            const size_t *ends = pcre.get_ovector_pointer(regex->found);
            *match = mw_str_between(text.ptr + ends[0], text.ptr + ends[1]);
            return MW_REGEX_YES;
        }
        if (code != PCRE2_ERROR_NOMATCH && code != PCRE2_ERROR_PARTIAL)
            return MW_REGEX_UNKNOWN;
        if (end == text.len)
            return MW_REGEX_NO;
    }
}

mw_regex_result mw_regex_search(const char *pattern, mw_str name)
{
    if (!mw_regex_has_syntax(pattern))
        return !*pattern || mw_find(name, mw_cstr(pattern)) ? MW_REGEX_YES : MW_REGEX_NO;
    mw_auto(mw_regex) *regex = NULL;
    if (compile(&regex, pattern, PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY,
                NULL) != MCPW_OK)
        return MW_REGEX_UNKNOWN;
    regex->steps_left = MOST_STEPS_FOR_NAME;
    mw_str match;
    return mw_regex_find(regex, name, 0, &match);
}
