/* Writes a plan of `slim` for people: a screen of figures, and the details on request. */
#include "commands/report/slim.h"
#include "commands/report/table.h"
#include "text/tokenizer/tokenizer.h"

typedef mw_list(const mcpw_slim_server *) servers;

static bool is_proxied(const mcpw_slim_server *server)
{
    return server->action != MCPW_SLIM_LEAVE && server->action != MCPW_SLIM_FAILED;
}

static void add_once(mw_page *page, mw_strings *texts, const char *text)
{
    if (!mw_strv_has(mw_strv(texts), text))
        mw_push(&page->arena, texts, text);
}

/* The rows that have a key in common, in the order in which the keys first occur. */
typedef struct group {
    const char *key;
    servers members;
} group;

typedef mw_list(group *) groups;
typedef const char *(*key_fn)(mw_page *page, const mcpw_slim_server *server);

/* A row whose key is NULL is left out. */
static groups group_by(mw_page *page, const servers *all, key_fn key_of)
{
    groups found = {0};
    mw_map by_key = {0};
    mw_each(server, all) {
        const char *key = key_of(page, *server);
        group *same = key ? mw_map_get(&by_key, mw_cstr(key)) : NULL;
        if (key && !same && (same = mw_new(&page->arena, group))) {
            same->key = key;
            mw_map_put(&page->arena, &by_key, mw_cstr(key), same);
            mw_push(&page->arena, &found, same);
        }
        if (same)
            mw_push(&page->arena, &same->members, *server);
    }
    return page->arena.failed ? (groups){0} : found;
}

static const char *client_of(MW_UNUSED mw_page *page, const mcpw_slim_server *server)
{
    return server->client;
}

static const char *note_of(MW_UNUSED mw_page *page, const mcpw_slim_server *server)
{
    return server->note;
}

static const char *reason_of(MW_UNUSED mw_page *page, const mcpw_slim_server *server)
{
    return server->reason;
}

static const char *step_of(mw_page *page, const mcpw_slim_server *server)
{
    static const char *const verbs[] = {
        [MCPW_SLIM_WRAP] = "wrap", [MCPW_SLIM_KEEP] = "stays", [MCPW_SLIM_UPDATE] = "update"};
    return is_proxied(server) ? mw_format(&page->arena, "%s: %s", verbs[server->action],
                                          mw_mode_names[server->mode])
                              : "leave";
}

static bool changes(const mcpw_slim_server *server)
{
    return server->action == MCPW_SLIM_WRAP || server->action == MCPW_SLIM_UPDATE;
}

/* "wrap: brief", or with counts where the rows differ: "wrap: brief (3), full (2), leave (1)". */
static mw_cell plan_cell(mw_page *page, const servers *rows)
{
    mw_auto(mw_buf) text = {0};
    mw_style style = MW_DIM;
    groups steps = group_by(page, rows, step_of);
    mw_each(step, &steps) {
        const mcpw_slim_server *first = (*step)->members.items[0];
        bool has_same_verb = step > steps.items && is_proxied(first) &&
                             step[-1]->members.items[0]->action == first->action;
        mw_buf_printf(&text, "%s%s", text.len > 0 ? ", " : "",
                      has_same_verb ? mw_mode_names[first->mode] : (*step)->key);
        if (steps.count > 1)
            mw_buf_printf(&text, " (%zu)", (*step)->members.count);
        style = changes(first) ? MW_GREEN : style;
    }
    return (mw_cell){.text = mw_buf_keep(&page->arena, &text).ptr, .style = style};
}

static servers rows_of(mw_page *page, const mcpw_slim *slim, const char *client)
{
    servers found = {0};
    mw_each(row, &slim->rows)
        if (!client || mw_equal((*row)->base.client, client))
            mw_push(&page->arena, &found, &(*row)->base);
    return found;
}

static mw_cell after_cell(const char *text, int64_t now, int64_t planned)
{
    return (mw_cell){.text = text, .style = planned < now ? MW_GREEN : MW_PLAIN};
}

void mw_slim_write_clients(mw_page *page, const mcpw_slim *slim)
{
    static const mw_column columns[] = {
        {.title = "CLIENT"},
        {.title = "MODEL", .drop_order = 2},
        {.title = "SENT NOW", .numeric = true},
        {.title = "AFTER", .numeric = true},
        {.title = "MEMORY NOW", .numeric = true},
        {.title = "AFTER", .numeric = true},
        {.title = "PLAN", .drop_order = 1},
    };
    mw_table table = {page, columns, MW_COUNT(columns), {0}};
    bool has_assumption = false;
    bool has_estimate = false;
    mw_each(client, &slim->clients) {
        has_estimate |= client->tokenizer && mw_tokenizer_estimate_note(client->tokenizer);
        has_assumption |= client->model && client->assumption;
        servers rows = rows_of(page, slim, client->client);
        mw_cell cells[MW_COUNT(columns)] = {
            {.text = mw_slim_client_title(client->client), .style = MW_BOLD},
            {.text = client->model && client->assumption
                         ? mw_format(&page->arena, "%s?", client->model)
                         : client->model},
            {.text = mw_page_count(page, client->now_upfront_tokens)},
            after_cell(mw_page_count(page, client->planned_upfront_tokens),
                       client->now_upfront_tokens, client->planned_upfront_tokens),
            {.text = mw_page_bytes(page, client->now_memory_bytes)},
            after_cell(mw_page_bytes(page, client->planned_memory_bytes), client->now_memory_bytes,
                       client->planned_memory_bytes),
            slim->goal == MW_GOAL_WRAP ? plan_cell(page, &rows) : (mw_cell){0},
        };
        mw_table_add(&table, cells);
    }
    if (slim->clients.count == 0)
        return;
    mw_table_write(&table);
    mw_page_paragraph(page, 0, MW_DIM, "%s before the first prompt, and memory while idle.%s",
                      has_estimate ? "Estimated tokens" : "Tokens",
                      has_assumption && !page->options.verbose ? " ? marks an assumption." : "");
    if (slim->scan.tokenizer)
        mw_page_note_estimate(page, mcpw_tokenizer_name(slim->scan.tokenizer));
    mw_each(client, &slim->clients)
        if (client->assumption && page->options.verbose)
            mw_page_paragraph(page, 2, MW_DIM, "%s: %s", mw_slim_client_title(client->client),
                              client->assumption);
    mw_page_raw(page, "\n");
}

/* A server is never used only if no client's transcripts leave a doubt. */
static mw_cell use_cell(mw_page *page, const servers *rows)
{
    int64_t calls = 0;
    bool is_unused = true;
    mw_each(server, rows) {
        calls += MW_MAX((*server)->calls, 0);
        is_unused &= (*server)->use == MCPW_USE_UNUSED;
    }
    if (is_unused)
        return (mw_cell){.text = "never", .style = MW_YELLOW};
    return (mw_cell){.text = calls > 0 ? mw_page_count(page, calls) : NULL};
}

/* Clients may hide different tools of a server, so the fullest entry stands for all. */
static void write_servers(mw_page *page, const servers *all)
{
    static const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},
        {.title = "TOOLS", .numeric = true, .drop_order = 2},
        {.title = "NOW", .numeric = true},
        {.title = "FULL", .numeric = true, .drop_order = 5},
        {.title = "BRIEF", .numeric = true},
        {.title = "SEARCH", .numeric = true, .drop_order = 3},
        {.title = "MEMORY", .numeric = true, .drop_order = 4},
        {.title = "START", .numeric = true, .drop_order = 1},
        {.title = "CALLS", .numeric = true, .drop_order = 6},
        {.title = "PLAN"},
    };
    mw_table table = {page, columns, MW_COUNT(columns), {0}};
    bool verbose = page->options.verbose;
    groups by_server = group_by(page, all, mw_slim_label);
    mw_each(each, &by_server) {
        const servers *rows = &(*each)->members;
        const mcpw_slim_server *server = rows->items[0];
        mw_each(other, rows)
            server = (*other)->now_tokens > server->now_tokens ? *other : server;
        mw_cell cells[MW_COUNT(columns)] = {
            {.text = (*each)->key},
            {.text = mw_page_count(page, server->tools)},
            {.text = mw_page_count(page, server->now_tokens)},
            {.text = verbose ? mw_page_count(page, server->full_tokens) : NULL},
            {.text = mw_page_count(page, server->brief_tokens)},
            {.text = verbose ? mw_page_count(page, server->search_tokens) : NULL},
            {.text = mw_page_bytes(page, server->memory_bytes)},
            {.text = verbose ? mw_page_duration(page, server->startup_ms) : NULL},
            use_cell(page, rows),
            plan_cell(page, rows),
        };
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
}

static void write_pins(mw_page *page, const mcpw_slim_server *server)
{
    mw_auto(mw_buf) text = {0};
    mw_map told = {0};
    for (const mcpw_slim_pin *first = server->pins; first->tool; first++) {
        if (mw_map_get(&told, mw_cstr(first->file)))
            continue;
        mw_map_put(&page->arena, &told, mw_cstr(first->file), first);
        mw_strings tools = {0};
        for (const mcpw_slim_pin *pin = first; pin->tool; pin++)
            if (mw_equal(pin->file, first->file))
                mw_push(&page->arena, &tools, pin->tool);
        const char *source =
            mw_equal(first->file, server->policy) ? "in its policy"
            : first->file ? mw_format(&page->arena, "named in %s", mw_page_path(page, first->file))
                          : "used";
        mw_buf_printf(&text, "%s%s (%s)", text.len > 0 ? "; " : "", mw_slim_listed(page, &tools),
                      source);
    }
    if (text.len > 0 && is_proxied(server))
        mw_page_paragraph(page, 2, MW_PLAIN, "%s: kept whole and listed: %s.",
                          mw_slim_label(page, server), mw_buf_keep(&page->arena, &text).ptr);
}

/* "a and b", "a and b in Codex", or "a in Codex and b in Zed". */
static const char *subject_of(mw_page *page, const servers *rows, size_t client_count)
{
    mw_strings names = {0};
    mw_strings titles = {0};
    mw_strings pairs = {0};
    mw_each(server, rows) {
        const char *name = mw_slim_label(page, *server);
        const char *title = mw_slim_client_title((*server)->client);
        add_once(page, &names, name);
        add_once(page, &titles, title);
        add_once(page, &pairs, mw_format(&page->arena, "%s in %s", name, title));
    }
    if (pairs.count < names.count * titles.count)
        return mw_slim_listed(page, &pairs);
    if (titles.count == client_count)
        return mw_slim_listed(page, &names);
    return mw_format(&page->arena, "%s in %s", mw_slim_listed(page, &names),
                     mw_slim_listed(page, &titles));
}

/* Servers with the same note, or the same reason, share a line. */
static void write_remarks(mw_page *page, const servers *all, key_fn remark_of, mw_style style)
{
    groups remarks = group_by(page, all, remark_of);
    size_t client_count = group_by(page, all, client_of).count;
    mw_each(remark, &remarks)
        mw_page_paragraph(page, 2, style, "%s: %s.",
                          subject_of(page, &(*remark)->members, client_count), (*remark)->key);
}

static void write_unused(mw_page *page, const mcpw_slim *slim, const servers *all)
{
    mw_each(period, &slim->periods) {
        mw_strings unused = {0};
        mw_each(server, all)
            if ((*server)->use == MCPW_USE_UNUSED && mw_equal((*server)->client, period->client))
                mw_push(&page->arena, &unused, mw_slim_label(page, *server));
        const char *since = period->first_ms > 0 ? mw_format(&page->arena, " since %s",
                                                             mw_page_day(page, period->first_ms))
                                                 : "";
        if (unused.count > 0)
            mw_page_paragraph(page, 2, MW_YELLOW, "%s: never used in %s%s (%s); see --prune.",
                              mw_slim_listed(page, &unused),
                              mw_page_plural(page, period->conversations, "conversation"), since,
                              mw_slim_client_title(period->client));
    }
}

static void write_section(mw_page *page, const mcpw_slim *slim, const servers *rows)
{
    write_servers(page, rows);
    write_unused(page, slim, rows);
    mw_each(server, rows)
        if (page->options.verbose)
            write_pins(page, *server);
    write_remarks(page, rows, note_of, MW_PLAIN);
    write_remarks(page, rows, reason_of, MW_DIM);
    mw_page_raw(page, "\n");
}

static void write_each_client(mw_page *page, const mcpw_slim *slim, const servers *all)
{
    groups clients = group_by(page, all, client_of);
    mw_each(client, &clients) {
        mw_strings files = {0};
        mw_each(server, &(*client)->members)
            add_once(page, &files, mw_page_path(page, (*server)->file));
        mw_page_put(page, MW_BOLD, "%s", mw_slim_client_title((*client)->key));
        mw_page_line(page, MW_DIM, "  %s", mw_slim_listed(page, &files));
        write_section(page, slim, &(*client)->members);
    }
}

static void write_legend(mw_page *page, const servers *all)
{
    mw_strings hiding = {0};
    mw_strings deferring = {0};
    bool has_brief = false;
    bool has_proxy = false;
    bool trims_some = false;
    bool trims_all = true;
    bool pays_for_name = false;
    mw_each(each, all) {
        const mcpw_slim_server *server = *each;
        if (!is_proxied(server))
            continue;
        has_proxy = true;
        trims_some |= server->trims;
        trims_all &= server->trims;
        pays_for_name |= server->trims && server->deferred &&
                         server->planned_upfront_tokens > server->now_upfront_tokens;
        has_brief |= server->mode == MCPW_MODE_BRIEF;
        if (!mw_mode_lists_all(server->mode))
            add_once(page, &hiding, mw_mode_names[server->mode]);
        if (!mw_mode_lists_all(server->mode) && server->deferred)
            add_once(page, &deferring, mw_slim_client_title(server->client));
    }
    if (has_proxy)
        mw_page_paragraph(
            page, 0, MW_PLAIN, "A server starts at its first call.%s%s%s",
            has_brief ? " In brief, tools keep their names and permissions, and one "
                        "that may write shows its whole definition before it runs."
                      : "",
            !trims_some ? " Results stay whole; --result-budget trims them."
            : trims_all ? " Large results are trimmed, and read_ref gets the rest."
                        : " Large results are trimmed where that pays.",
            pays_for_name ? " A few more tokens, for the name of read_ref, buy the smaller results."
                          : "");
    if (hiding.count > 0)
        mw_page_paragraph(
            page, 0, MW_YELLOW,
            "In %s, tools that are not listed run through another tool or the shell, and allowing "
            "that allows them all. This rests on the permission rules that mcpw can see: a rule in "
            "a flag, a plugin's code or a dashboard is missed. A server's instructions are "
            "deferred too, until the model looks up one of its tools.",
            mw_slim_listed(page, &hiding));
    if (deferring.count > 0)
        mw_page_paragraph(page, 0, MW_CYAN,
                          "%s already load%s definitions on demand, so that is not advised there.",
                          mw_slim_listed(page, &deferring), deferring.count == 1 ? "s" : "");
}

static const char *trimming_of(mw_page *page, const mw_slim_row *row)
{
    if (!row->base.trims)
        return "results whole";
    return row->asked_budget > 0 ? mw_format(&page->arena, "results up to %s tokens",
                                             mw_page_count(page, row->asked_budget))
                                 : "large results trimmed";
}

/* The entry's own words may hold secrets, and they do not change, so they are not shown. */
static void write_change(mw_page *page, const mw_slim_row *row)
{
    const mcpw_slim_server *server = &row->base;
    mw_page_put(page, MW_PLAIN, "  %s: ", mw_slim_label(page, server));
    mw_page_put(page, MW_GREEN, "%s",
                server->action == MCPW_SLIM_WRAP ? "+ mcpw serve" : "new policy");
    mw_page_line(page, MW_PLAIN, " (%s, %s)", mw_mode_names[server->mode], trimming_of(page, row));
    if (row->grants.count == 0)
        return;
    mw_strings places = {0};
    mw_each(grant, &row->grants)
        mw_push(&page->arena, &places,
                mw_format(&page->arena, "\"%s\" in %s of %s", grant->item,
                          grant->keys[mw_strv_count(grant->keys) - 1],
                          mw_page_path(page, grant->file)));
    mw_page_line(page, MW_GREEN, "    + %s", mw_slim_listed(page, &places));
}

static const char *changed_file(mw_page *page, const mcpw_slim_server *server)
{
    const mw_slim_row *row = (const mw_slim_row *)server;
    return row->owner == row && changes(server) ? mw_page_path(page, server->file) : NULL;
}

static void write_changes(mw_page *page, const mcpw_slim *slim, const servers *all)
{
    groups files = group_by(page, all, changed_file);
    mw_each(file, &files) {
        mw_page_line(page, MW_BOLD, "%s", (*file)->key);
        mw_each(server, &(*file)->members)
            write_change(page, (const mw_slim_row *)*server);
    }
    if (files.count == 0)
        return;
    mw_page_paragraph(page, 0, MW_DIM, "Entries run %s. --verbose shows the exact diff.",
                      mw_page_path(page, slim->wrapper));
    mw_page_raw(page, "\n");
}

void mw_slim_write_plan(mw_page *page, const mcpw_slim *slim)
{
    servers all = slim->goal == MW_GOAL_WRAP ? rows_of(page, slim, NULL) : (servers){0};
    mw_slim_write_clients(page, slim);
    if (page->options.verbose) {
        write_each_client(page, slim, &all);
        mw_each(file, &slim->files) {
            mw_page_diff(page, file->path, file->diff);
            mw_page_raw(page, "\n");
        }
    } else if (all.count > 0) {
        write_section(page, slim, &all);
        if (page->options.changes)
            write_changes(page, slim, &all);
    }
    write_legend(page, &all);
    const char *summary = mw_slim_summary(page, slim, false);
    if (!*summary)
        mw_page_line(page, MW_BOLD, "There is nothing to change.");
    else
        mw_page_paragraph(page, 0, MW_BOLD, "The plan is to %s.", summary);
}
