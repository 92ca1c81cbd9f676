/* Pagination by link, cursor, offset and page number. Items keep their bytes. */
#include "gateway/rest/pages.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "gateway/rest/answer.h"
#include "gateway/rest/kinds.h"
#include "gateway/rest/value.h"
#include "text/result/selector.h"

#define NO_ARRAY "a page has no JSON array where the manifest expects one"

enum {
    DEFAULT_MOST_PAGES = 10
};

static const mw_node *setting(const mw_pages *self, const char *key)
{
    return mw_get(self->request->operation->pagination, key);
}

static bool has_style(const mw_pages *self, const char *style)
{
    return mw_equal(mw_string(setting(self, "style")), style);
}

/* Whether we work out where the next page is, so that the API need not say. */
static bool is_counting(const mw_pages *self)
{
    return has_style(self, "offset") || has_style(self, "page");
}

/* What the setting `key` names in a page. A key may itself have a dot, as "@odata.nextLink" has. */
static const mw_node *field(const mw_pages *self, const mw_node *page, const char *key)
{
    const char *path = mw_string(setting(self, key));
    mw_selected found = {0};
    if (!path || !page ||
        mw_selector_follow(&found, self->request->arena, page, path, NULL) != MCPW_OK)
        return NULL;
    return found.gathered ? NULL : found.node;
}

static bool stop(mw_pages *self, const char *reason)
{
    self->note =
        mw_format(self->request->arena,
                  "[Incomplete list: stopped after %lld items in %zu page%s, because %s.%s]",
                  (long long)self->item_count, self->taken.count, self->taken.count == 1 ? "" : "s",
                  reason, mw_cstr(self->resume).ptr);
    return false;
}

void mw_pages_fail(mw_pages *self, const mw_http_response *response, const mcpw_error *error)
{
    const char *reason = mw_rest_explain(self->request, response, error);
    stop(self, mw_format(self->request->arena, "the next page failed: %s", reason));
}

/* Remember these bytes, and return whether they were seen for the first time. */
static bool is_new(mw_pages *self, mw_str bytes)
{
    mw_arena *arena = self->request->arena;
    mw_str key = mw_str_dup(arena, mw_cstr(mw_sha256(bytes).hex));
    bool is_known = mw_map_get(&self->seen, key) != NULL;
    mw_map_put(arena, &self->seen, key, key.ptr);
    return !is_known;
}

static bool is_new_request(mw_pages *self)
{
    mw_auto(mw_buf) whole = MW_CHILD_OF(self->request->arena);
    mw_rest_request_describe(&whole, self->request);
    return is_new(self, mw_buf_str(&whole));
}

/* APIs often leave a credential out of the links that they give. */
static const char *with_carried(mw_arena *arena, const char *link, mw_str carried)
{
    link = mw_str_dup(arena, mw_until(mw_cstr(link), "#")).ptr;
    for (mw_str pair; carried.len > 0 && mw_split(&carried, '&', &pair);) {
        mw_str name = mw_until(pair, "=");
        if (!strstr(link, mw_format(arena, "?%.*s=", MW_STR_ARG(name))) &&
            !strstr(link, mw_format(arena, "&%.*s=", MW_STR_ARG(name))))
            link =
                mw_format(arena, "%s%c%.*s", link, strchr(link, '?') ? '&' : '?', MW_STR_ARG(pair));
    }
    return link;
}

static bool follow_link(mw_pages *self, const mw_rest_page *page, const mw_http_response *response)
{
    mw_rest_request *request = self->request;
    const char *link = setting(self, "next") ? mw_string(page->next)
                                             : mw_http_link(request->arena, response, "next");
    if (!link || !*link)
        return false;
    mw_url next;
    link = with_carried(request->arena, link, request->carried);
    mcpw_status status = mw_url_parse(&next, request->arena, link, &response->url, NULL);
    request->arena->failed |= status == MCPW_ERR_MEMORY;
    if (status != MCPW_OK || !mw_url_same_origin(&next, &request->url))
        return stop(self, "the link to the next page leaves the API's origin");
    request->url = next;
    return true;
}

/* Ask again with `json` as the parameter that turns pages. */
static bool turn_to(mw_pages *self, mw_str json)
{
    mw_rest_request *request = self->request;
    mw_arena *arena = request->arena;
    mw_str name = setting(self, "param")->text;
    const mw_param *param = mw_operation_param(request->operation, name);
    const mw_node *value = mw_json_tree(arena, mw_str_dup(arena, json), 0);
    if (mw_is(value, MW_NUMBER) && !(param->kinds & MW_KIND_NUMBERS))
        value = mw_json_tree(arena, mw_cstr(mw_format(arena, "\"%s\"", value->text.ptr)), 0);
    if (!value || mw_argument_fault(arena, request->operation, param, value))
        return stop(self, "the next page's position is not valid for its parameter");
    *mw_rest_value(request, name) = value;
    mw_auto(mcpw_error) *error = NULL;
    if (mw_rest_request_write(request, &error) != MCPW_OK)
        return stop(self, error ? error->message : "memory ran out");
    self->resume = mw_format(arena, " For the rest, call again with \"%s\": %.*s.", name.ptr,
                             MW_STR_ARG(value->raw));
    return true;
}

static bool follow_cursor(mw_pages *self, const mw_rest_page *page)
{
    const mw_node *next = page->next;
    return (mw_is(next, MW_NUMBER) || mw_string_bytes(next).len > 0) && turn_to(self, next->raw);
}

static bool stop_before_total(mw_pages *self, int64_t total)
{
    return stop(self, mw_format(self->request->arena,
                                "the API sent an empty page, though it counts %lld items",
                                (long long)total));
}

static bool follow_offset(mw_pages *self, const mw_rest_page *page)
{
    uint32_t count = page->items ? page->items->count : 0;
    int64_t offset = 0;
    int64_t total = INT64_MAX;
    (void)mw_integer(*mw_rest_value(self->request, setting(self, "param")->text), &offset);
    (void)mw_integer(page->total, &total);
    if (count == 0 && total != INT64_MAX && offset < total && page->items)
        return stop_before_total(self, total);
    if (count == 0 || offset > INT64_MAX - count || offset + count >= total)
        return false;
    return turn_to(self,
                   mw_cstr(mw_format(self->request->arena, "%lld", (long long)offset + count)));
}

static bool follow_number(mw_pages *self, const mw_rest_page *page,
                          const mw_http_response *response)
{
    mw_rest_request *request = self->request;
    mw_str name = setting(self, "param")->text;
    int64_t first = mw_setting_or(mw_operation_param(request->operation, name)->node, "default", 1);
    int64_t number = first;
    int64_t total = INT64_MAX;
    (void)mw_integer(*mw_rest_value(request, name), &number);
    (void)mw_integer(page->total, &total);
    bool is_empty = !mw_first(page->items);
    /* Only a list that began at the first page can be expected to reach the total. */
    bool has_all_pages = number >= first && (uint64_t)number - (uint64_t)first < self->taken.count;
    if (is_empty && has_all_pages && total != INT64_MAX && self->item_count < total && page->items)
        return stop_before_total(self, total);
    bool is_last = mw_http_link(request->arena, response, "prev") &&
                   !mw_http_link(request->arena, response, "next");
    if (is_empty || is_last || self->item_count >= total || number == INT64_MAX)
        return false;
    return turn_to(self, mw_cstr(mw_format(request->arena, "%lld", (long long)number + 1)));
}

/* A last page may leave out its cursor, so a wrong path shows only in what else the page says. */
static void check_end(mw_pages *self, const mw_rest_page *page)
{
    mw_arena *arena = self->request->arena;
    bool may_be_wrong = self->taken.count == 1 && !page->next && !is_counting(self);
    const mw_node *sign = may_be_wrong ? mw_page_sign_of_more(page) : NULL;
    if (sign)
        stop(self, mw_format(arena,
                             "the page has \"%s\", but no next page where the manifest expects one",
                             mw_selector_join(arena, "", sign->key)));
    else if (page->next && (page->next->count > 0 || mw_is_true(page->next)))
        stop(self, mw_format(arena, "the manifest's \"next\" names %s, not a cursor or a link",
                             mw_kind_name(page->next)));
    else if (mw_is_true(page->more))
        stop(self, "the API has more, but does not say where");
}

static bool follow(mw_pages *self, const mw_rest_page *page, const mw_http_response *response)
{
    if (mw_is_false(page->more))
        return false;
    bool has_next = has_style(self, "link")     ? follow_link(self, page, response)
                    : has_style(self, "cursor") ? follow_cursor(self, page)
                    : has_style(self, "page")   ? follow_number(self, page, response)
                                                : follow_offset(self, page);
    if (!has_next && !self->note)
        check_end(self, page);
    if (!has_next)
        return false;
    if (!is_new_request(self)) {
        self->resume = NULL;
        return stop(self, "the API leads back to an earlier page");
    }
    if ((int64_t)self->taken.count >=
        mw_setting_or(self->request->operation->pagination, "maxPages", DEFAULT_MOST_PAGES))
        return stop(self, "that is the most pages for one call");
    if (self->bytes > mw_api_most_bytes(self->request->api) / 2)
        return stop(self, "that is the most bytes for one call");
    return true;
}

static mw_rest_page read_page(const mw_pages *self, mw_str body)
{
    mw_arena *arena = self->request->arena;
    const mw_node *root = mw_utf8_find_invalid(body) || mw_json_has_too_many_values(body)
                              ? NULL
                              : mw_json_tree(arena, mw_str_dup(arena, body), 0);
    return (mw_rest_page){
        .root = root,
        .items = setting(self, "items") ? field(self, root, "items") : root,
        .next = field(self, root, "next"),
        .more = field(self, root, "more"),
        .total = field(self, root, "total"),
    };
}

/* Whether a later page is an error with a 2xx status. One with items is a page in any case. */
static bool is_failure(const mw_pages *self, const mw_rest_page *page,
                       const mw_http_response *response)
{
    if (mw_is(page->items, MW_ARRAY) && page->items->count > 0)
        return false;
    if (response->status == 202 || mw_rest_reports_error(page->root))
        return true;
    /* An empty page that leaves out its list has no member that the first lacks. */
    if (page->items || !mw_is(page->root, MW_OBJECT) || page->root->count == 0 || page->next ||
        page->more || page->total)
        return false;
    mw_map known = {0};
    mw_each_child(member, self->taken.items[0].root)
        mw_map_put(self->request->arena, &known, member->key, member);
    mw_each_child(member, page->root)
        if (!mw_map_get(&known, member->key) && member->kind != MW_NULL)
            return true;
    return false;
}

bool mw_pages_add(mw_pages *self, const mw_http_response *response)
{
    mw_rest_page page = read_page(self, (mw_str){response->body, response->len});
    bool is_first = self->taken.count == 0;
    if (is_first)
        is_new_request(self);
    if (!is_first && is_failure(self, &page, response)) {
        mw_pages_fail(self, response, NULL);
        return false;
    }
    self->resume = NULL;
    /* Some APIs write an empty list as null, or leave it out, or answer 204. */
    bool is_empty = mw_is(page.items, MW_NULL) ||
                    (!page.items && (mw_is(page.root, MW_OBJECT) || response->len == 0));
    if (!is_empty && !mw_is(page.items, MW_ARRAY))
        return stop(self, NO_ARRAY);
    if (!is_empty && page.items->count > 0 && !is_new(self, page.items->raw))
        return stop(self, "the API sent the same page again");
    mw_push(self->request->arena, &self->taken, page);
    self->item_count += is_empty ? 0 : page.items->count;
    self->bytes += response->len;
    bool has_next = follow(self, &page, response);
    /* With a wrong `items`, every page would pass for an empty one. */
    bool may_go_on = has_next || (is_counting(self) && mw_first(page.root));
    return !page.items && is_first && may_go_on ? stop(self, NO_ARRAY) : has_next;
}

mw_str mw_pages_join(const mw_pages *self)
{
    return mw_join_pages(self->request->arena, self->taken.items, self->taken.count,
                         mw_string(setting(self, "param")));
}
