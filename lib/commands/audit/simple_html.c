/* Reads the HTML form of a Python index (PEP 503), which is all that many private ones serve. */
#include "commands/audit/catalog_internal.h"
#include "core/base/unicode.h"
#include "core/doc/writer.h"

#include <stdlib.h>

/* Reads a character reference at `at`, which is just after the &. Returns 0 if there is none. */
static int32_t take_reference(const char **at)
{
    static const struct {
        const char *name;
        char meaning;
    } names[] = {{"amp;", '&'}, {"lt;", '<'}, {"gt;", '>'}, {"quot;", '"'}, {"apos;", '\''}};
    for (size_t i = 0; i < MW_COUNT(names); i++)
        if (mw_accept(at, names[i].name))
            return names[i].meaning;
    const char *digits = *at;
    char *end = NULL;
    long code = mw_accept(&digits, "#")
                    ? strtol(digits + (*digits == 'x'), &end, *digits == 'x' ? 16 : 10)
                    : 0;
    if (code <= 0 || code > 0x10ffff || *end != ';')
        return 0;
    *at = end + 1;
    return (int32_t)code;
}

static mw_str unescape(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) plain = {0};
    for (const char *at = mw_str_dup(arena, text).ptr; *at;) {
        char bytes[4] = {*at++};
        int32_t code = *bytes == '&' ? take_reference(&at) : 0;
        mw_buf_add(&plain, (mw_str){bytes, code ? mw_utf8_encode(code, bytes) : 1});
    }
    return mw_buf_keep(arena, &plain);
}

static mw_str take_until(const char **at, const char *stops)
{
    mw_str piece = {*at, strcspn(*at, stops)};
    *at += piece.len;
    return piece;
}

/* The attributes that matter. `ptr` is NULL for those that the tag lacks. */
typedef struct tag {
    mw_str kind, yanked, upload_time, name, content;
} tag;

#define SPACES " \t\r\n"

/* `at` starts behind the <, and ends behind the >. */
static tag take_tag(const char **at)
{
    tag self = {.kind = take_until(at, SPACES ">")};
    const struct {
        const char *key;
        mw_str *value;
    } wanted[] = {{"data-yanked", &self.yanked},
                  {"data-upload-time", &self.upload_time},
                  {"name", &self.name},
                  {"content", &self.content}};
    while (*(*at += strspn(*at, SPACES "/")) && !mw_accept(at, ">")) {
        mw_str key = take_until(at, SPACES "=>"), value = MW_STR("");
        *at += strspn(*at, SPACES);
        if (mw_accept(at, "=")) {
            *at += strspn(*at, SPACES);
            const char *quote = mw_accept(at, "\"") ? "\"" : mw_accept(at, "'") ? "'" : NULL;
            value = take_until(at, quote ? quote : SPACES ">");
            *at += quote && **at;
        }
        for (size_t i = 0; i < MW_COUNT(wanted); i++)
            if (mw_str_equal_nocase(key, mw_cstr(wanted[i].key)))
                *wanted[i].value = value;
    }
    return self;
}

static void put_unescaped(mw_buf *json, mw_arena *arena, const char *key, mw_str value)
{
    if (value.ptr)
        mw_put_text(json, key, unescape(arena, value));
}

static void put_file(mw_buf *json, mw_arena *arena, const tag *link, mw_str file)
{
    mw_put_object(json, NULL) {
        put_unescaped(json, arena, "filename", file);
        put_unescaped(json, arena, "upload-time", link->upload_time);
        if (link->yanked.ptr && link->yanked.len == 0)
            mw_put_bool(json, "yanked", true);
        else
            put_unescaped(json, arena, "yanked", link->yanked);
    }
}

mw_str mw_simple_html_to_json(mw_arena *arena, const char *name, mw_str html)
{
    const char *prefix = mw_format(arena, "%s-", name);
    mw_auto(mw_buf) json = {0};
    mw_str version = {0}, status = {0}, reason = {0};
    bool has_files = false;
    mw_put_open(&json, NULL, '{');
    mw_put_open(&json, "files", '[');
    for (const char *at = mw_str_dup(arena, html).ptr; (at = strchr(at, '<'));) {
        at++;
        tag found = take_tag(&at);
        mw_str text = mw_trim(take_until(&at, "<"));
        if (mw_str_equal_nocase(found.kind, MW_STR("a")) &&
            mw_starts_with(mw_cstr(mw_python_name(arena, text)), prefix)) {
            put_file(&json, arena, &found, text);
            has_files = true;
        } else if (mw_str_is(found.name, "pypi:repository-version")) {
            version = found.content;
        } else if (mw_str_is(found.name, "pypi:project-status")) {
            status = found.content;
        } else if (mw_str_is(found.name, "pypi:project-status-reason")) {
            reason = found.content;
        }
    }
    mw_buf_putc(&json, ']');
    mw_put_object(&json, "meta") {
        put_unescaped(&json, arena, "api-version", version);
    }
    mw_put_object(&json, "project-status") {
        put_unescaped(&json, arena, "status", status);
        put_unescaped(&json, arena, "reason", reason);
    }
    mw_buf_putc(&json, '}');
    /* Any other page, such as a proxy's login form, says nothing about the package. */
    return has_files || status.ptr ? mw_buf_keep(arena, &json) : MW_STR("");
}
