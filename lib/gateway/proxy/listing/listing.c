/* Choosing what each mode advertises, within the budget. */
#include "gateway/proxy/listing/listing.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "text/result/meter.h"

enum {
    CODE_MODE_TOKENS = 50,
    /* `auto` takes the extra calls of `brief` only if that leaves at most this much of `full`. */
    BRIEF_MOST_PERCENT = 75,
    /* With more outlines than this, a server's tools are neither listed by `auto` nor named. */
    MOST_LISTED_OUTLINES = 40,
    /* The most that our tools take in front of one such server, whatever it is called. */
    VAST_SERVER_TOKENS = 300,
};

mw_listing_settings mw_listing_settings_of(const mcpw_policy *policy, mcpw_mode mode,
                                           int64_t list_budget, int64_t result_budget)
{
    static const mcpw_policy empty = {0};
    policy = policy ? policy : &empty;
    mode = mode ? mode : policy->mode;
    return (mw_listing_settings){
        .mode = mode ? mode : MCPW_MODE_AUTO,
        .list_budget = mw_budget(list_budget, policy->list_budget, MW_DEFAULT_LIST_BUDGET),
        .result_budget = mw_budget(result_budget, policy->result_budget, MW_DEFAULT_RESULT_BUDGET),
        .has_result_budget = result_budget != 0 || policy->result_budget != 0,
        .view_budget = mw_budget(result_budget, policy->result_budget, MW_DEFAULT_VIEW_BUDGET),
    };
}

static int64_t weigh_definition(mw_listing *listing, mw_str definition)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&listing->arena);
    const mw_node *tool = mw_json_tree(&arena, definition, 0);
    return tool ? mw_weigh_tool(&listing->counter, tool).tokens : 0;
}

/* Whether it has so many outlines that only a search makes sense of them. */
static bool is_vast(const mw_listing *listing, const mw_listed_server *server)
{
    size_t count = 0;
    if (server->definer)
        mw_each(route, &listing->routes)
            count += route->server == server && mw_route_is_visible(route);
    return count > MOST_LISTED_OUTLINES;
}

static bool is_one_vast_server(const mw_listing *listing)
{
    return listing->server_count == 1 && is_vast(listing, listing->servers[0]);
}

static mw_str definition_of(mw_listing *listing, mw_route *route)
{
    if (!route->definition.ptr)
        route->definition = mw_route_define(&listing->arena, route, route->name);
    return route->definition;
}

int64_t mw_listing_weigh(mw_listing *listing, int64_t limit)
{
    int64_t tokens = 0;
    mw_each(own, &listing->own)
        tokens += weigh_definition(listing, mw_cstr(own->definition));
    mw_each(route, &listing->routes)
        if (route->is_advertised && tokens <= limit)
            tokens += weigh_definition(listing, definition_of(listing, route));
    return tokens > limit ? tokens
                          : tokens + mw_weigh_text(&listing->counter, listing->instructions);
}

static void add_own(mw_listing *listing, mw_own_kind kind)
{
    mw_push(&listing->arena, &listing->own,
            mw_own_define(listing, &listing->arena, kind, NULL, 0, ""));
}

static void add_reader(mw_listing *listing)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&listing->arena);
    bool trims = listing->settings.result_budget > 0;
    mw_each(route, &listing->routes)
        trims = trims || mw_rules_keep(&arena, &route->server->rules, route->tool);
    if (trims)
        add_own(listing, MW_OWN_READ_REF);
}

/* A rule that spells out a tool's long name would miss the name that was cut to fit. */
static void keep_name_of_rule(const mw_listing *listing, mw_route *route,
                              const mw_permissions *permissions)
{
    if (!mw_permissions_naming(permissions, route->name) &&
        mw_permissions_naming(permissions, route->long_name) &&
        mw_map_get(&listing->by_name, mw_cstr(route->long_name)) == route)
        route->name = route->long_name;
}

static void begin(mw_listing *listing, mcpw_mode mode)
{
    bool has_other_names = !mw_mode_lists_all(mode);
    mw_each(route, &listing->routes)
        has_other_names |= route->aliases.count > 0 || !mw_equal(route->name, route->long_name);
    const mw_permissions *permissions =
        has_other_names ? listing->settings.permissions(listing->settings.data) : NULL;
    listing->mode = mode;
    listing->own = (__typeof__(listing->own)){0};
    listing->instructions = MW_STR("");
    listing->arena.failed |= has_other_names && !permissions;
    mw_each(route, &listing->routes) {
        if (route->is_shortened)
            route->definition = (mw_str){0};
        route->is_shortened = false;
        route->is_named_by_rule = permissions && mw_route_is_named(route, permissions);
        if (route->is_named_by_rule)
            keep_name_of_rule(listing, route, permissions);
        bool client_needs_it = route->is_named_by_rule || route->marks.set & MW_MARK_LISTED;
        bool is_pinned =
            mode != MCPW_MODE_SEARCH && mw_rules_pin(&route->server->rules, route->own_name);
        route->is_advertised =
            mw_route_is_visible(route) && (mw_mode_lists_all(mode) || client_needs_it || is_pinned);
    }
}

static void list_all(mw_listing *listing, mcpw_mode mode)
{
    mw_auto(mw_buf) text = {0};
    begin(listing, mode);
    add_reader(listing);
    for (size_t i = 0; i < listing->server_count; i++) {
        const mw_listed_server *server = listing->servers[i];
        if (server->instructions.len > 0 && listing->server_count > 1)
            mw_buf_printf(&text, "%s# %s\n", text.len > 0 ? "\n\n" : "", server->name);
        mw_buf_add(&text, server->instructions);
    }
    listing->instructions = mw_buf_keep(&listing->arena, &text);
}

static void list_in_full(mw_listing *listing)
{
    list_all(listing, MCPW_MODE_FULL);
}

/* A tool that a condition can hide is still called while it is not listed, so it stays whole. */
static bool stays_whole(const mw_route *route)
{
    const mw_server_rules *rules = &route->server->rules;
    return route->marks.set & MW_MARK_WHOLE || mw_rules_pin(rules, route->own_name) ||
           mw_rules_may_hide(rules, route->own_name);
}

static void list_briefly(mw_listing *listing)
{
    if (listing->settings.is_client_program) {
        list_in_full(listing);
        return;
    }
    list_all(listing, MCPW_MODE_BRIEF);
    mw_each(route, &listing->routes) {
        if (!route->is_advertised || stays_whole(route))
            continue;
        route->definition = mw_route_shorten(&listing->arena, route);
        route->is_shortened = route->definition.ptr != NULL;
    }
}

/* The first of our tools gets as many names as fit: those of the servers, then of their tools. */
typedef struct directory {
    mw_listing *listing;
    mw_strings *tools;  /* for each server */
    const char **notes; /* likewise: what stands before or in place of its names, or NULL */
    int64_t room;       /* for that tool */
} directory;

static void write_servers(mw_buf *out, const mw_listing *listing, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mw_buf_printf(out, "%s %s", i > 0 ? "," : "", listing->servers[i]->name);
    if (count < listing->server_count)
        mw_buf_printf(out, "%s %zu %sserver%s", count > 0 ? " and" : "",
                      listing->server_count - count, count > 0 ? "more " : "",
                      listing->server_count - count > 1 ? "s" : "");
    mw_buf_putc(out, '.');
}

/* The servers take turns, so that a large one does not crowd out the rest. */
static void write_tools(mw_buf *out, const directory *self, size_t count)
{
    const mw_listing *listing = self->listing;
    size_t rounds = 0;
    for (size_t takers = 1; takers > 0; rounds++, count -= takers) {
        takers = 0;
        for (size_t i = 0; i < listing->server_count; i++)
            takers += self->tools[i].count > rounds;
        if (takers > count)
            break;
    }
    for (size_t i = 0; i < listing->server_count; i++) {
        const mw_strings *names = &self->tools[i];
        bool has_turn = names->count > rounds && count > 0;
        size_t shown = MW_MIN(names->count, rounds) + has_turn;
        count -= has_turn;
        mw_buf_printf(out, "\n%s:%s", listing->servers[i]->name, mw_cstr(self->notes[i]).ptr);
        for (size_t k = 0; k < shown; k++) {
            mw_buf_putc(out, ' ');
            mw_buf_puts(out, names->items[k]);
        }
        if (shown < names->count)
            mw_buf_printf(out, " +%zu", names->count - shown);
    }
}

static mw_own_tool define_first(const directory *self, mw_arena *arena, size_t names)
{
    mw_listing *listing = self->listing;
    mw_own_kind kind = listing->own.items[0].kind;
    mw_auto(mw_buf) more = MW_CHILD_OF(arena);
    if (names > listing->server_count) {
        write_tools(&more, self, names - listing->server_count);
    } else if (names > 0 || kind == MW_OWN_SHELL) {
        mw_buf_puts(&more, kind == MW_OWN_SEARCH ? " Servers:" : "");
        write_servers(&more, listing, names);
    }
    return mw_own_define(listing, arena, kind, NULL, 0, mw_buf_str(&more).ptr);
}

static bool fits(void *data, size_t names)
{
    const directory *self = data;
    mw_auto(mw_arena) arena = MW_CHILD_OF(&self->listing->arena);
    return weigh_definition(self->listing, mw_cstr(define_first(self, &arena, names).definition)) <=
           self->room;
}

/* The first few of a thousand names would tell a model less than this does. */
static const char *sum_up(mw_arena *arena, const mw_definer *definer, size_t count)
{
    return mw_format(arena, " %zu tools%s%s", count, *definer->subject ? " of " : "",
                     definer->subject);
}

static void add_names(mw_listing *listing, int64_t spare, bool of_tools)
{
    directory self = {listing, mw_new_array(&listing->arena, mw_strings, listing->server_count),
                      mw_new_array(&listing->arena, const char *, listing->server_count), spare};
    if (listing->arena.failed)
        return;
    self.room += weigh_definition(listing, mw_cstr(listing->own.items[0].definition));
    size_t most = listing->server_count;
    size_t server = 0;
    mw_each(route, &listing->routes) {
        while (listing->servers[server] != route->server)
            server++;
        if (of_tools && mw_route_is_visible(route) && !route->is_advertised)
            mw_push(&listing->arena, &self.tools[server], route->own_name);
    }
    for (size_t i = 0; of_tools && i < listing->server_count; i++) {
        const mw_definer *definer = listing->servers[i]->definer;
        if (is_vast(listing, listing->servers[i])) {
            self.notes[i] = sum_up(&listing->arena, definer, self.tools[i].count);
            self.tools[i].count = 0;
        } else if (definer && *definer->subject) {
            self.notes[i] = mw_format(&listing->arena, " (%s)", definer->subject);
        }
        most += self.tools[i].count + (self.notes[i] != NULL);
    }
    /* A name takes at least one token. */
    most = MW_MIN(most, (size_t)MW_MAX(spare, 0));
    listing->own.items[0] = define_first(&self, &listing->arena, mw_largest(0, most, fits, &self));
}

static void list_for_search(mw_listing *listing)
{
    begin(listing, MCPW_MODE_SEARCH);
    add_own(listing, MW_OWN_SEARCH);
    add_own(listing, MW_OWN_CALL_READONLY);
    add_own(listing, MW_OWN_CALL);
    add_reader(listing);
    int64_t for_names = MW_NO_BUDGET;
    if (is_one_vast_server(listing)) {
        for_names = VAST_SERVER_TOKENS;
        mw_each(own, &listing->own)
            for_names -= weigh_definition(listing, mw_cstr(own->definition));
    }
    int64_t spare =
        listing->settings.list_budget - mw_listing_weigh(listing, listing->settings.list_budget);
    mw_each(route, &listing->routes) {
        if (spare <= 0 || route->is_advertised || !mw_route_is_visible(route) ||
            !mw_rules_pin(&route->server->rules, route->own_name))
            continue;
        int64_t tokens = weigh_definition(listing, definition_of(listing, route));
        route->is_advertised = tokens <= spare;
        spare -= route->is_advertised ? tokens : 0;
    }
    add_names(listing, MW_MIN(spare, for_names), true);
}

static void list_in_groups(mw_listing *listing)
{
    begin(listing, MCPW_MODE_GROUPED);
    for (size_t i = 0; i < listing->server_count; i++)
        mw_listing_add_groups(listing, listing->servers[i]);
    add_reader(listing);
}

static void list_for_code(mw_listing *listing)
{
    begin(listing, MCPW_MODE_CODE);
    add_own(listing, MW_OWN_SHELL);
    if (!listing->arena.failed)
        add_names(listing,
                  CODE_MODE_TOKENS -
                      weigh_definition(listing, mw_cstr(listing->own.items[0].definition)),
                  false);
}

/* Tools keep their names, since clients keep rules for them in more places than we can read. */
static void list_one_server(mw_listing *listing)
{
    const mw_listing_settings *settings = &listing->settings;
    list_in_full(listing);
    if (settings->client_defers || settings->is_client_program ||
        mw_listing_weigh(listing, settings->list_budget) <= settings->list_budget)
        return;
    list_briefly(listing);
    int64_t least_full = mw_listing_weigh(listing, MW_NO_BUDGET) * 100 / BRIEF_MOST_PERCENT;
    list_in_full(listing);
    if (mw_listing_weigh(listing, least_full) > least_full)
        list_briefly(listing);
}

static void list_several_servers(mw_listing *listing)
{
    int64_t budget = listing->settings.list_budget;
    list_in_full(listing);
    if (mw_listing_weigh(listing, budget) <= budget)
        return;
    list_for_search(listing);
    /* Our own tools, and those that rules name, can outweigh a small server. */
    int64_t searched = mw_listing_weigh(listing, MW_NO_BUDGET);
    if (searched <= budget)
        return;
    list_in_full(listing);
    if (mw_listing_weigh(listing, searched) > searched)
        list_for_search(listing);
}

static void list_cheaply(mw_listing *listing)
{
    if (is_one_vast_server(listing) && !listing->settings.is_client_program)
        list_for_search(listing);
    else
        (listing->server_count == 1 ? list_one_server : list_several_servers)(listing);
}

mcpw_status mw_listing_make(mw_listing *listing, const mw_listing_settings *settings,
                            const mw_listed_server *const *servers, size_t count,
                            mcpw_error **error)
{
    static void (*const by_mode[])(mw_listing *) = {
        [MCPW_MODE_AUTO] = list_cheaply,      [MCPW_MODE_FULL] = list_in_full,
        [MCPW_MODE_GROUPED] = list_in_groups, [MCPW_MODE_SEARCH] = list_for_search,
        [MCPW_MODE_CODE] = list_for_code,     [MCPW_MODE_BRIEF] = list_briefly,
    };
    *listing = (mw_listing){.settings = *settings, .servers = servers, .server_count = count};
    mw_token_counter_init(&listing->counter, settings->tokenizer);
    mw_listing_add_labels(listing);
    mw_listing_add_routes(listing);
    by_mode[settings->mode](listing);
    mw_each(route, &listing->routes)
        route->is_advertised = route->is_advertised && definition_of(listing, route).len > 0;
    MW_TRY(mw_token_counter_status(&listing->counter, error));
    return mw_arena_status(&listing->arena, error);
}

void mw_listing_cleanup(mw_listing *listing)
{
    mw_token_counter_cleanup(&listing->counter);
    mw_arena_cleanup(&listing->arena);
    *listing = (mw_listing){0};
}
