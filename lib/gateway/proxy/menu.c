/* The listing modes. */
#include "gateway/proxy/menu.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "text/result/meter.h"

enum {
    CODE_MODE_TOKENS = 50,
};

mw_menu_settings mw_menu_settings_of(const mcpw_policy *policy, mcpw_mode mode, int64_t list_budget,
                                     int64_t result_budget)
{
    static const mcpw_policy silent = {0};
    policy = policy ? policy : &silent;
    mode = mode ? mode : policy->mode;
    return (mw_menu_settings){
        .mode = mode ? mode : MCPW_MODE_AUTO,
        .list_budget = mw_budget(list_budget, policy->list_budget, MW_DEFAULT_LIST_BUDGET),
        .result_budget = mw_budget(result_budget, policy->result_budget, MW_DEFAULT_RESULT_BUDGET),
    };
}

static int64_t weigh_definition(mw_menu *menu, mw_str definition)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&menu->arena);
    int64_t tokens = mw_weigh_tool(&menu->scale, mw_json_tree(&arena, definition, 0)).tokens;
    return tokens;
}

static mw_str definition_of(mw_menu *menu, mw_route *route)
{
    if (!route->definition.ptr)
        route->definition = mw_route_define(&menu->arena, route, route->name);
    return route->definition;
}

int64_t mw_menu_weigh(mw_menu *menu, int64_t limit)
{
    int64_t tokens = 0;
    mw_each(own, &menu->own)
        tokens += weigh_definition(menu, mw_cstr(own->definition));
    mw_each(route, &menu->routes)
        if (route->is_advertised && tokens <= limit)
            tokens += weigh_definition(menu, definition_of(menu, route));
    return tokens > limit ? tokens : tokens + mw_weigh_text(&menu->scale, menu->instructions);
}

static void add_own(mw_menu *menu, mw_service service)
{
    mw_push(&menu->arena, &menu->own, mw_own_define(menu, &menu->arena, service, NULL, 0, ""));
}

static void add_reader(mw_menu *menu)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&menu->arena);
    bool trims = menu->settings.result_budget > 0;
    mw_each(route, &menu->routes)
        trims = trims || mw_rules_keep(&arena, &route->shelf->rules, route->tool);
    if (trims)
        add_own(menu, MW_SERVICE_READ_REF);
}

/* A rule that spells out a tool's long name would miss the name that was cut to fit. */
static void keep_name_of_rule(const mw_menu *menu, mw_route *route, const mw_guards *guards)
{
    if (!mw_guards_naming(guards, route->name) && mw_guards_naming(guards, route->long_name) &&
        mw_map_get(&menu->by_name, mw_cstr(route->long_name)) == route)
        route->name = route->long_name;
}

static void begin(mw_menu *menu, mcpw_mode mode)
{
    bool has_other_names = mode != MCPW_MODE_FULL;
    mw_each(route, &menu->routes)
        has_other_names |= route->aliases.count > 0 || !mw_equal(route->name, route->long_name);
    const mw_guards *guards = has_other_names ? menu->settings.guards(menu->settings.data) : NULL;
    menu->mode = mode;
    menu->own = (__typeof__(menu->own)){0};
    menu->instructions = MW_STR("");
    menu->arena.failed |= has_other_names && !guards;
    mw_each(route, &menu->routes) {
        route->is_guarded = guards && mw_route_is_named(route, guards);
        if (route->is_guarded)
            keep_name_of_rule(menu, route, guards);
        bool client_needs_it = route->is_guarded || route->marks.set & MW_MARK_LISTED;
        bool is_pinned =
            mode != MCPW_MODE_SEARCH && mw_rules_pin(&route->shelf->rules, route->own_name);
        route->is_advertised =
            mw_route_is_offered(route) && (mode == MCPW_MODE_FULL || client_needs_it || is_pinned);
    }
}

static void list_in_full(mw_menu *menu)
{
    mw_auto(mw_buf) text = {0};
    begin(menu, MCPW_MODE_FULL);
    add_reader(menu);
    for (size_t i = 0; i < menu->shelf_count; i++) {
        const mw_shelf *shelf = menu->shelves[i];
        if (shelf->instructions.len > 0 && menu->shelf_count > 1)
            mw_buf_printf(&text, "%s# %s\n", text.len > 0 ? "\n\n" : "", shelf->name);
        mw_buf_add(&text, shelf->instructions);
    }
    menu->instructions = mw_buf_keep(&menu->arena, &text);
}

/* The first of our tools gets as many names as fit: those of the servers, then of their tools. */
typedef struct directory {
    mw_menu *menu;
    mw_strings *tools; /* for each shelf */
    int64_t room;      /* for that tool */
} directory;

static void write_servers(mw_buf *out, const mw_menu *menu, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mw_buf_printf(out, "%s %s", i > 0 ? "," : "", menu->shelves[i]->name);
    if (count < menu->shelf_count)
        mw_buf_printf(out, "%s %zu %sserver%s", count > 0 ? " and" : "", menu->shelf_count - count,
                      count > 0 ? "more " : "", menu->shelf_count - count > 1 ? "s" : "");
    mw_buf_putc(out, '.');
}

/* The servers take turns, so that a large one does not crowd out the rest. */
static void write_tools(mw_buf *out, const directory *self, size_t count)
{
    const mw_menu *menu = self->menu;
    size_t rounds = 0;
    for (size_t takers = 1; takers > 0; rounds++, count -= takers) {
        takers = 0;
        for (size_t i = 0; i < menu->shelf_count; i++)
            takers += self->tools[i].count > rounds;
        if (takers > count)
            break;
    }
    for (size_t i = 0; i < menu->shelf_count; i++) {
        const mw_strings *names = &self->tools[i];
        bool has_turn = names->count > rounds && count > 0;
        size_t shown = MW_MIN(names->count, rounds) + has_turn;
        count -= has_turn;
        mw_buf_printf(out, "\n%s:", menu->shelves[i]->name);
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
    mw_menu *menu = self->menu;
    mw_service service = menu->own.items[0].service;
    mw_auto(mw_buf) more = MW_CHILD_OF(arena);
    if (names > menu->shelf_count) {
        write_tools(&more, self, names - menu->shelf_count);
    } else if (names > 0 || service == MW_SERVICE_SHELL) {
        mw_buf_puts(&more, service == MW_SERVICE_SEARCH ? " Servers:" : "");
        write_servers(&more, menu, names);
    }
    return mw_own_define(menu, arena, service, NULL, 0, mw_buf_str(&more).ptr);
}

static bool fits(void *data, size_t names)
{
    const directory *self = data;
    mw_auto(mw_arena) arena = MW_CHILD_OF(&self->menu->arena);
    int64_t tokens =
        weigh_definition(self->menu, mw_cstr(define_first(self, &arena, names).definition));
    return tokens <= self->room;
}

static void add_names(mw_menu *menu, int64_t spare, bool of_tools)
{
    directory self = {menu, mw_new_array(&menu->arena, mw_strings, menu->shelf_count), spare};
    if (menu->arena.failed)
        return;
    self.room += weigh_definition(menu, mw_cstr(menu->own.items[0].definition));
    size_t most = menu->shelf_count;
    size_t shelf = 0;
    mw_each(route, &menu->routes) {
        while (menu->shelves[shelf] != route->shelf)
            shelf++;
        if (of_tools && mw_route_is_offered(route) && !route->is_advertised) {
            mw_push(&menu->arena, &self.tools[shelf], route->own_name);
            most++;
        }
    }
    /* A name takes at least one token. */
    most = MW_MIN(most, (size_t)MW_MAX(spare, 0));
    menu->own.items[0] = define_first(&self, &menu->arena, mw_largest(0, most, fits, &self));
}

static void list_for_search(mw_menu *menu)
{
    begin(menu, MCPW_MODE_SEARCH);
    add_own(menu, MW_SERVICE_SEARCH);
    add_own(menu, MW_SERVICE_CALL_READONLY);
    add_own(menu, MW_SERVICE_CALL);
    add_reader(menu);
    int64_t spare = menu->settings.list_budget - mw_menu_weigh(menu, menu->settings.list_budget);
    mw_each(route, &menu->routes) {
        if (spare <= 0 || route->is_advertised || !mw_route_is_offered(route) ||
            !mw_rules_pin(&route->shelf->rules, route->own_name))
            continue;
        int64_t tokens = weigh_definition(menu, definition_of(menu, route));
        route->is_advertised = tokens <= spare;
        spare -= route->is_advertised ? tokens : 0;
    }
    add_names(menu, spare, true);
}

static void list_in_groups(mw_menu *menu)
{
    begin(menu, MCPW_MODE_GROUPED);
    for (size_t i = 0; i < menu->shelf_count; i++)
        mw_menu_add_groups(menu, menu->shelves[i]);
    add_reader(menu);
}

static void list_for_code(mw_menu *menu)
{
    begin(menu, MCPW_MODE_CODE);
    add_own(menu, MW_SERVICE_SHELL);
    if (!menu->arena.failed)
        add_names(menu,
                  CODE_MODE_TOKENS - weigh_definition(menu, mw_cstr(menu->own.items[0].definition)),
                  false);
}

static void list_cheaply(mw_menu *menu)
{
    int64_t budget = menu->settings.list_budget;
    list_in_full(menu);
    /* Clients keep rules for a server's tools in more places than we can read. */
    if (menu->shelf_count == 1 || mw_menu_weigh(menu, budget) <= budget)
        return;
    list_for_search(menu);
    /* Our own tools, and those that rules name, can outweigh a small server. */
    int64_t searched = mw_menu_weigh(menu, MW_NO_BUDGET);
    if (searched <= budget)
        return;
    list_in_full(menu);
    if (mw_menu_weigh(menu, searched) > searched)
        list_for_search(menu);
}

mcpw_status mw_menu_make(mw_menu *menu, const mw_menu_settings *settings,
                         const mw_shelf *const *shelves, size_t count, mcpw_error **error)
{
    static void (*const by_mode[])(mw_menu *) = {
        [MCPW_MODE_AUTO] = list_cheaply,      [MCPW_MODE_FULL] = list_in_full,
        [MCPW_MODE_GROUPED] = list_in_groups, [MCPW_MODE_SEARCH] = list_for_search,
        [MCPW_MODE_CODE] = list_for_code,
    };
    *menu = (mw_menu){.settings = *settings, .shelves = shelves, .shelf_count = count};
    mw_scale_init(&menu->scale, settings->tokenizer);
    mw_menu_add_labels(menu);
    mw_menu_add_routes(menu);
    by_mode[settings->mode](menu);
    mw_each(route, &menu->routes)
        if (route->is_advertised)
            (void)definition_of(menu, route);
    MW_TRY(mw_scale_status(&menu->scale, error));
    return mw_arena_status(&menu->arena, error);
}

void mw_menu_cleanup(mw_menu *menu)
{
    mw_scale_cleanup(&menu->scale);
    mw_arena_cleanup(&menu->arena);
    *menu = (mw_menu){0};
}
