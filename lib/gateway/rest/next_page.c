/* A model can give arguments but cannot follow a link, so a link is turned into arguments. */
#include "gateway/rest/next_page.h"

#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "gateway/rest/kinds.h"
#include "protocol/oauth/form.h"

enum {
    LONGEST_LINK = 4096
};

static mw_str query_of(const char *url)
{
    mw_str rest = mw_until(mw_cstr(url), "#");
    return mw_str_skip(rest, mw_until(rest, "?").len + 1);
}

/* Servers escape names such as "page[size]" in different ways, so pairs are decoded. */
static mw_map pairs_of(mw_arena *arena, mw_str query)
{
    mw_map pairs = {0};
    for (mw_str pair; mw_split(&query, '&', &pair);) {
        mw_str name = mw_until(pair, "=");
        const char *key = mw_form_decode(arena, name);
        if (!mw_map_get(&pairs, mw_cstr(key)))
            mw_map_put(arena, &pairs, mw_cstr(key),
                       mw_form_decode(arena, mw_str_skip(pair, name.len + 1)));
    }
    return pairs;
}

static const char *as_json(mw_arena *arena, const mw_param *param, const char *text)
{
    uint64_t number = 0;
    if (param->kinds & MW_KIND_INTEGER && mw_parse_u64(mw_cstr(text), &number))
        return mw_format(arena, "%llu", (unsigned long long)number);
    return mw_quoted(arena, mw_cstr(text));
}

/* The arguments whose values in `query` differ from those that were sent; or NULL. */
static const char *changed_arguments(const mw_rest_request *request, mw_str query)
{
    mw_arena *arena = request->arena;
    mw_map wanted = pairs_of(arena, query);
    mw_map sent = pairs_of(arena, query_of(request->url.text));
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_each(param, &request->operation->params) {
        mw_str name = mw_cstr(param->wire_name);
        const char *value = param->place == MW_IN_QUERY ? mw_map_get(&wanted, name) : NULL;
        if (value && !mw_equal(value, mw_map_get(&sent, name)))
            mw_buf_printf(&text, "%s%s: %s", text.len > 0 ? ", " : "",
                          mw_quoted(arena, mw_cstr(param->name)), as_json(arena, param, value));
    }
    return text.len > 0 ? mw_buf_keep(arena, &text).ptr : NULL;
}

static const char *count_in(mw_arena *arena, const mw_http_response *response,
                            const char *const *names, uint64_t *count)
{
    for (; *names; names++) {
        const char *text = mw_http_header(arena, response, *names);
        if (mw_parse_u64(mw_cstr(text), count))
            return mw_format(arena, "%llu", (unsigned long long)*count);
    }
    return NULL;
}

mw_next_page mw_next_page_of(const mw_rest_request *request, const mw_http_response *response)
{
    mw_arena *arena = request->arena;
    uint64_t count = 0;
    mw_next_page next = {.link = mw_http_link(arena, response, "next")};
    const char *number = count_in(arena, response, MW_WORDS("X-Next-Page"), &count);
    if (!next.link && number)
        next.link = mw_format(arena, "?page=%s", number);
    if (next.link && (!*next.link || strlen(next.link) > LONGEST_LINK))
        next.link = NULL;
    if (next.link)
        next.arguments = changed_arguments(request, query_of(next.link));

    next.total =
        count_in(arena, response, MW_WORDS("X-Total-Count", "X-Total", "Total-Count"), &count);
    if (next.total && !next.link) {
        const mw_node *items = mw_json_tree(arena, (mw_str){response->body, response->len}, 1);
        bool is_known_part = mw_is(items, MW_ARRAY) && items->count < count;
        next.total = is_known_part || response->len == 0 ? next.total : NULL;
    }
    return next;
}
