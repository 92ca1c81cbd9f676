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

/*
 * "wrap: brief", or with counts where the rows differ: "wrap: brief (3 servers), leave (1)".
 * `noun` says what the rows are.
 */
static mw_cell plan_cell(mw_page *page, const servers *rows, const char *noun)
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
        int64_t count = (int64_t)(*step)->members.count;
        if (steps.count > 1)
            mw_buf_printf(&text, " (%s)",
                          step == steps.items ? mw_page_plural(page, count, noun)
                                              : mw_page_count(page, count));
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
    mw_strings assumptions = {0};
    bool has_estimate = false;
    mw_each(client, &slim->clients) {
        has_estimate |= client->tokenizer && mw_tokenizer_estimate_note(client->tokenizer);
        const char *title = mw_slim_client_title(client->client);
        if (client->assumption)
            mw_push(&page->arena, &assumptions,
                    mw_format(&page->arena, "%s: %s", title, client->assumption));
        servers rows = rows_of(page, slim, client->client);
        mw_cell cells[MW_COUNT(columns)] = {
            {.text = title, .style = MW_BOLD},
            {.text = mw_page_model(page, client->model, client->assumption)},
            {.text = mw_page_count(page, client->now_upfront_tokens)},
            after_cell(mw_page_count(page, client->planned_upfront_tokens),
                       client->now_upfront_tokens, client->planned_upfront_tokens),
            {.text = mw_page_bytes(page, client->now_memory_bytes)},
            after_cell(mw_page_bytes(page, client->planned_memory_bytes), client->now_memory_bytes,
                       client->planned_memory_bytes),
            slim->goal == MW_GOAL_WRAP ? plan_cell(page, &rows, "server") : (mw_cell){0},
        };
        mw_table_add(&table, cells);
    }
    if (slim->clients.count == 0)
        return;
    mw_table_write(&table);
    mw_page_paragraph(page, 0, MW_DIM,
                      "SENT %s the tokens sent before your first prompt. MEMORY is while idle.",
                      has_estimate ? "estimates" : "counts");
    if (slim->scan.tokenizer)
        mw_page_note_estimate(page, mcpw_tokenizer_name(slim->scan.tokenizer));
    mw_page_assumptions(page, &assumptions);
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
        {.title = "TOKENS", .numeric = true},
        {.title = "IF FULL", .numeric = true, .drop_order = 5},
        {.title = "IF BRIEF", .numeric = true},
        {.title = "IF SEARCH", .numeric = true, .drop_order = 3},
        {.title = "MEMORY", .numeric = true, .drop_order = 4},
        {.title = "STARTUP", .numeric = true, .drop_order = 1},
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
            plan_cell(page, rows, "client"),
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
            mw_page_paragraph(page, 2, MW_YELLOW,
                              "%s never used %s in %s%s. See `mcpw slim --prune`.",
                              mw_slim_client_title(period->client), mw_slim_listed(page, &unused),
                              mw_page_plural(page, period->conversations, "conversation"), since);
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

static void explain_wrapping(mw_page *page, const servers *proxied)
{
    bool has_full = false;
    bool has_brief = false;
    bool has_update = false;
    mw_each(server, proxied) {
        has_full |= (*server)->mode == MCPW_MODE_FULL;
        has_brief |= (*server)->mode == MCPW_MODE_BRIEF;
        has_update |= (*server)->action == MCPW_SLIM_UPDATE;
    }
    mw_page_paragraph(
        page, 0, MW_PLAIN,
        "A wrapped server runs behind mcpw's proxy, which starts it at its first call.%s%s%s",
        has_full ? " The mode \"full\" keeps tool definitions whole." : "",
        has_brief ? " The mode \"brief\" shortens definitions, but tools keep their names and "
                    "permissions, and one that may write shows its whole definition before it runs."
                  : "",
        has_update ? " An update changes a wrapped server's settings, for example to keep the "
                     "definitions of the tools that you use whole."
                   : "");
}

static void explain_trimming(mw_page *page, const servers *proxied)
{
    size_t trimming = 0;
    mw_strings paying = {0};
    mw_each(each, proxied) {
        const mcpw_slim_server *server = *each;
        trimming += server->trims;
        if (server->trims && server->deferred &&
            server->planned_upfront_tokens > server->now_upfront_tokens)
            add_once(page, &paying, mw_slim_client_title(server->client));
    }
    if (trimming == 0) {
        mw_page_paragraph(page, 0, MW_PLAIN, "Results stay whole; --result-budget trims them.");
        return;
    }
    mw_page_paragraph(
        page, 0, MW_PLAIN,
        "Large results%s are trimmed, and the model reads the rest with an added tool, read_ref.%s",
        trimming < proxied->count ? " of some servers" : "",
        paying.count > 0 ? mw_format(&page->arena, " That tool costs a few tokens in %s.",
                                     mw_slim_listed(page, &paying))
                         : "");
}

static void warn_of_unlisted_tools(mw_page *page, const servers *proxied)
{
    mw_strings hiding = {0};
    mw_strings deferring = {0};
    mw_each(server, proxied) {
        if (mw_mode_lists_all((*server)->mode))
            continue;
        add_once(page, &hiding, mw_mode_names[(*server)->mode]);
        if ((*server)->deferred)
            add_once(page, &deferring, mw_slim_client_title((*server)->client));
    }
    if (hiding.count > 0)
        mw_page_paragraph(
            page, 0, MW_YELLOW,
            "In the mode%s %s, tools that are not listed run through another tool or the shell, "
            "and allowing that allows them all. The plan respects the permission rules that mcpw "
            "can see, but a rule in a flag, a plugin's code or a dashboard is missed. The model "
            "sees a server's instructions only once it looks up one of its tools.",
            hiding.count == 1 ? "" : "s", mw_slim_listed(page, &hiding));
    if (deferring.count > 0)
        mw_page_paragraph(page, 0, MW_CYAN,
                          "%s already load%s definitions on demand, so that is not advised there.",
                          mw_slim_listed(page, &deferring), deferring.count == 1 ? "s" : "");
}

static void write_legend(mw_page *page, const servers *all)
{
    servers proxied = {0};
    mw_each(server, all)
        if (is_proxied(*server))
            mw_push(&page->arena, &proxied, *server);
    if (proxied.count == 0)
        return;
    mw_page_paragraph(
        page, 0, MW_DIM,
        "TOKENS counts a server's tool definitions and instructions as they are now.");
    explain_wrapping(page, &proxied);
    explain_trimming(page, &proxied);
    warn_of_unlisted_tools(page, &proxied);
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
                server->action == MCPW_SLIM_WRAP ? "will start through `mcpw serve`"
                                                 : "gets new proxy settings");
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
    mw_page_paragraph(page, 0, MW_DIM,
                      "The clients will run the program %s. --verbose shows the exact changes.",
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
