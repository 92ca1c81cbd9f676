/* Reports a plan of `slim`, or what applying it did. */
#include "commands/slim/slim.h"

#include "commands/report/table.h"
#include "core/doc/record.h"

enum {
    MOST_NAMES = 6,
    NOTABLE_SAVING = 2, /* Search mode is suggested if it is this many times lighter. */
};

static const char *const actions[] = {"leave", "wrap", "keep", "update", "unwrap", "failed", NULL};

typedef mw_list(const mcpw_slim_server *) servers;

static const char *title_of(const char *client)
{
    const mw_dialect *dialect = mw_dialect_find(client);
    return dialect && dialect != &mw_generic_client.config ? dialect->client->title
                                                           : "Other clients";
}

static bool is_proxied(const mcpw_slim_server *server)
{
    return server->action != MCPW_SLIM_LEAVE && server->action != MCPW_SLIM_FAILED;
}

static const char *label_of(mw_page *page, const mcpw_slim_server *server)
{
    return server->project ? mw_format(&page->arena, "%s (%s)", server->name,
                                       mw_page_path(page, server->project))
                           : server->name;
}

/* "a, b and 3 more" */
static const char *listed(mw_page *page, const mw_strings *names)
{
    mw_auto(mw_buf) text = {0};
    size_t shown = names->count > MOST_NAMES + 1 ? MOST_NAMES : names->count;
    for (size_t i = 0; i < shown; i++)
        mw_buf_printf(&text, "%s%s", i == 0 ? "" : (i + 1 == names->count ? " and " : ", "),
                      names->items[i]);
    if (shown < names->count)
        mw_buf_printf(&text, " and %zu more", names->count - shown);
    return mw_buf_keep(&page->arena, &text).ptr;
}

static mw_cell use_cell(mw_page *page, const mcpw_slim_server *server)
{
    if (server->use == MCPW_USE_UNUSED)
        return (mw_cell){.text = "never", .style = MW_YELLOW};
    return (mw_cell){.text = server->calls > 0 ? mw_page_count(page, server->calls) : NULL};
}

static mw_cell plan_cell(mw_page *page, const mcpw_slim_server *server)
{
    static const char *const verbs[] = {
        [MCPW_SLIM_WRAP] = "wrap", [MCPW_SLIM_KEEP] = "stays", [MCPW_SLIM_UPDATE] = "update"};
    if (!is_proxied(server))
        return (mw_cell){.text = "leave", .style = MW_DIM};
    return (mw_cell){.text = mw_format(&page->arena, "%s: %s", verbs[server->action],
                                       mw_mode_names[server->mode]),
                     .style = server->action == MCPW_SLIM_KEEP ? MW_PLAIN : MW_GREEN};
}

/* A server that cannot be slimmed counts as it is. */
static mcpw_slim_server total_of(const servers *group)
{
    mcpw_slim_server total = {0};
    mw_each(each, group) {
        const mcpw_slim_server *server = *each;
        int64_t now = MW_MAX(server->now_tokens, 0);
        int64_t full = is_proxied(server) ? server->full_tokens : now;
        total.tools += MW_MAX(server->tools, 0);
        total.now_tokens += now;
        total.full_tokens += full;
        total.search_tokens +=
            is_proxied(server) && server->search_tokens >= 0 ? server->search_tokens : full;
        total.planned_tokens += MW_MAX(server->planned_tokens, 0);
    }
    return total;
}

static void write_table(mw_page *page, const servers *group)
{
    static const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},
        {.title = "TOOLS", .numeric = true, .drop_order = 2},
        {.title = "NOW", .numeric = true},
        {.title = "FULL", .numeric = true},
        {.title = "SEARCH", .numeric = true},
        {.title = "START", .numeric = true, .drop_order = 1},
        {.title = "CALLS", .numeric = true, .drop_order = 3},
        {.title = "PLAN"},
    };
    mw_table table = {page, columns, MW_COUNT(columns), {0}};
    mcpw_slim_server total = total_of(group);
    for (size_t i = 0; i < group->count + (group->count > 1); i++) {
        bool is_total = i == group->count;
        const mcpw_slim_server *server = is_total ? &total : group->items[i];
        mw_style style = is_total ? MW_BOLD : MW_PLAIN;
        mw_cell cells[MW_COUNT(columns)] = {
            {is_total ? "total" : label_of(page, server), style, 0}};
        int64_t counts[] = {server->tools, server->now_tokens, server->full_tokens,
                            server->search_tokens};
        for (size_t j = 0; j < MW_COUNT(counts); j++)
            cells[1 + j] = (mw_cell){.text = mw_page_count(page, counts[j]), .style = style};
        if (!is_total) {
            cells[5].text = mw_page_duration(page, server->startup_ms);
            cells[6] = use_cell(page, server);
            cells[7] = plan_cell(page, server);
        }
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
        mw_buf_printf(&text, "%s%s (%s)", text.len > 0 ? "; " : "", listed(page, &tools), source);
    }
    if (text.len > 0 && server->search_tokens >= 0 && is_proxied(server))
        mw_page_paragraph(page, 2, MW_PLAIN, "%s: search still lists %s.", label_of(page, server),
                          mw_buf_keep(&page->arena, &text).ptr);
}

/* Servers with the same note, or the same reason, share a line. */
static void write_remarks(mw_page *page, const servers *group, bool notes)
{
    mw_map names = {0};
    mw_strings remarks = {0};
    mw_each(server, group) {
        const char *remark = notes ? (*server)->note : (*server)->reason;
        mw_strings *same = remark ? mw_map_get(&names, mw_cstr(remark)) : NULL;
        if (remark && !same) {
            same = mw_new(&page->arena, mw_strings);
            mw_map_put(&page->arena, &names, mw_cstr(remark), same);
            mw_push(&page->arena, &remarks, remark);
        }
        if (same)
            mw_push(&page->arena, same, label_of(page, *server));
    }
    mw_each(remark, &remarks)
        if (!page->arena.failed)
            mw_page_paragraph(page, 2, notes ? MW_PLAIN : MW_DIM, "%s: %s.",
                              listed(page, mw_map_get(&names, mw_cstr(*remark))), *remark);
}

static void write_unused(mw_page *page, const mcpw_slim *slim, const servers *group)
{
    mw_strings unused = {0};
    mw_each(server, group)
        if ((*server)->use == MCPW_USE_UNUSED)
            mw_push(&page->arena, &unused, label_of(page, *server));
    mw_each(period, &slim->periods) {
        if (unused.count == 0 || !mw_equal(period->client, group->items[0]->client))
            continue;
        const char *since = period->first_ms > 0 ? mw_format(&page->arena, " since %s",
                                                             mw_page_day(page, period->first_ms))
                                                 : "";
        mw_page_paragraph(page, 2, MW_YELLOW,
                          "%s: never used in %s%s. Switching a server off saves all of it.",
                          listed(page, &unused),
                          mw_page_plural(page, period->conversations, "conversation"), since);
    }
}

/* Returns whether the client defers what the proxy would list. */
static bool write_client(mw_page *page, const mcpw_slim *slim, const servers *group)
{
    const char *title = title_of(group->items[0]->client);
    mw_strings files = {0};
    bool deferred = false;
    mw_each(server, group) {
        const char *path = mw_page_path(page, (*server)->file);
        if (!mw_strv_has(mw_strv(&files), path))
            mw_push(&page->arena, &files, path);
        deferred |= (*server)->deferred && is_proxied(*server);
    }
    mw_page_put(page, MW_BOLD, "%s", title);
    mw_page_line(page, MW_DIM, "  %s", listed(page, &files));
    write_table(page, group);
    write_unused(page, slim, group);
    mw_each(server, group)
        write_pins(page, *server);
    write_remarks(page, group, true);
    write_remarks(page, group, false);
    mcpw_slim_server total = total_of(group);
    if (!deferred && total.search_tokens * NOTABLE_SAVING < total.planned_tokens)
        mw_page_paragraph(
            page, 2, MW_CYAN,
            "With --mode search --client %s, their tools would take %s tokens, not %s.",
            group->items[0]->client, mw_page_count(page, total.search_tokens),
            mw_page_count(page, total.planned_tokens));
    mw_page_raw(page, "\n");
    return deferred;
}

static size_t count_of(const mcpw_slim *slim, mcpw_slim_action action)
{
    size_t count = 0;
    mw_each(row, &slim->rows)
        count += (*row)->owner == *row && (*row)->base.action == action;
    return count;
}

/* Returns a text such as "wrap 3 servers and update 1 server", or "" if nothing changes. */
static const char *summary_of(mw_page *page, const mcpw_slim *slim, bool past)
{
    static const struct {
        mcpw_slim_action action;
        const char *verbs[2];
    } parts[] = {
        {MCPW_SLIM_WRAP, {"wrap", "wrapped"}},
        {MCPW_SLIM_UPDATE, {"update", "updated"}},
        {MCPW_SLIM_UNWRAP, {"unwrap", "unwrapped"}},
    };
    mw_strings phrases = {0};
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        int64_t count = (int64_t)count_of(slim, parts[i].action);
        if (count > 0)
            mw_push(&page->arena, &phrases,
                    mw_format(&page->arena, "%s %s", parts[i].verbs[past],
                              mw_page_plural(page, count, "server")));
    }
    return listed(page, &phrases);
}

static void write_legend(mw_page *page, const mw_strings *deferring)
{
    mw_page_paragraph(
        page, 0, MW_PLAIN,
        "NOW, FULL and SEARCH are tokens of tools and instructions. Behind the proxy a "
        "server starts at its first call, and a result over %s tokens may be trimmed, "
        "unless it is a file that the model asked for; the "
        "added tool read_ref gets the rest. In full, permission prompts stay as they "
        "are. In search they name call_tool, and allowing that allows every tool that "
        "is not listed.",
        mw_page_count(page, MW_DEFAULT_RESULT_BUDGET));
    mw_page_raw(page, "\n");
    if (deferring->count == 0)
        return;
    mw_page_paragraph(page, 0, MW_CYAN,
                      "%s already load%s definitions on demand, so few of those tokens are sent up "
                      "front. There the gain is in results, memory and start-up, and a second "
                      "search on top is not advised.",
                      listed(page, deferring), deferring->count == 1 ? "s" : "");
    mw_page_raw(page, "\n");
}

static void write_plan(mw_page *page, const mcpw_slim *slim)
{
    servers group = {0};
    mw_strings deferring = {0};
    bool any_proxied = false;
    for (size_t i = 0; slim->goal == MW_GOAL_WRAP && i < slim->rows.count; i++) {
        const mcpw_slim_server *server = mcpw_slim_server_at(slim, i);
        const mcpw_slim_server *next = mcpw_slim_server_at(slim, i + 1);
        any_proxied |= is_proxied(server);
        mw_push(&page->arena, &group, server);
        if (group.count > 0 && (!next || !mw_equal(next->client, server->client))) {
            if (write_client(page, slim, &group))
                mw_push(&page->arena, &deferring, title_of(server->client));
            group = (servers){0};
        }
    }
    if (any_proxied)
        write_legend(page, &deferring);
    mw_each(file, &slim->files)
        if (page->options.verbose) {
            mw_page_diff(page, file->path, file->diff);
            mw_page_raw(page, "\n");
        }
    const char *summary = summary_of(page, slim, false);
    if (!*summary)
        mw_page_line(page, MW_BOLD, "There is nothing to change.");
    else
        mw_page_paragraph(page, 0, MW_BOLD, "The plan is to %s.", summary);
}

static void write_outcome(mw_page *page, const mcpw_slim *slim)
{
    mw_each(file, &slim->files)
        if (file->backup)
            mw_page_line(page, MW_PLAIN, "Changed %s; the old file is %s",
                         mw_page_path(page, file->path), mw_page_path(page, file->backup));
    mw_each(row, &slim->rows) {
        const mcpw_slim_server *server = &(*row)->base;
        if (server->action == MCPW_SLIM_FAILED)
            mw_page_paragraph(page, 0, MW_RED, "%s in %s is left as it was: %s.",
                              label_of(page, server), title_of(server->client), server->reason);
        else if (slim->goal == MW_GOAL_UNDO && server->reason)
            mw_page_line(page, MW_YELLOW, "%s was not found: %s.", server->name, server->reason);
        else if (slim->goal == MW_GOAL_UNDO && server->note)
            mw_page_paragraph(page, 0, MW_YELLOW, "%s: %s.", label_of(page, server), server->note);
    }
    const char *summary = summary_of(page, slim, true);
    if (*summary)
        mw_page_paragraph(page, 0, MW_BOLD, "Done: %s. It takes effect when a client restarts.",
                          summary);
    else
        mw_page_line(page, MW_BOLD, "%s",
                     slim->goal == MW_GOAL_WRAP || slim->rows.count > 0 ? "No config was changed."
                                                                        : "No entry is wrapped.");
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_slim *slim = subject;
    (slim->phase == MW_PHASE_APPLY ? write_outcome : write_plan)(page, slim);
}

static json_t *server_value(const mcpw_slim_server *server)
{
    static const char *const uses[] = {"unknown", "unused", "used", NULL};
    static const mw_field fields[] = {
        {MW_FIELD("name", TEXT, mcpw_slim_server, name)},
        {MW_FIELD("client", TEXT, mcpw_slim_server, client)},
        {MW_FIELD("project", TEXT, mcpw_slim_server, project)},
        {MW_FIELD("file", TEXT, mcpw_slim_server, file)},
        {MW_FIELD("action", CHOICE, mcpw_slim_server, action), .choices = actions},
        {MW_FIELD("reason", TEXT, mcpw_slim_server, reason)},
        {MW_FIELD("note", TEXT, mcpw_slim_server, note)},
        {MW_FIELD("policy", TEXT, mcpw_slim_server, policy)},
        {MW_FIELD("tools", COUNT, mcpw_slim_server, tools)},
        {MW_FIELD("nowTokens", COUNT, mcpw_slim_server, now_tokens)},
        {MW_FIELD("fullTokens", COUNT, mcpw_slim_server, full_tokens)},
        {MW_FIELD("searchTokens", COUNT, mcpw_slim_server, search_tokens)},
        {MW_FIELD("plannedTokens", COUNT, mcpw_slim_server, planned_tokens)},
        {MW_FIELD("startupMs", COUNT, mcpw_slim_server, startup_ms)},
        {MW_FIELD("use", CHOICE, mcpw_slim_server, use), .choices = uses},
        {MW_FIELD("calls", COUNT, mcpw_slim_server, calls)},
        {MW_FIELD("deferred", BOOL, mcpw_slim_server, deferred)},
        {0},
    };
    static const mw_field pin_fields[] = {
        {MW_FIELD("tool", TEXT, mcpw_slim_pin, tool)},
        {MW_FIELD("file", TEXT, mcpw_slim_pin, file)},
        {0},
    };
    json_t *pins = json_array();
    for (const mcpw_slim_pin *pin = server->pins; pin->tool; pin++)
        mw_value_append(&pins, mw_record_value(pin_fields, pin));
    json_t *value = mw_record_value(fields, server);
    mw_value_set_text(&value, "mode", server->mode ? mw_mode_names[server->mode] : NULL);
    mw_value_set(&value, "pins", pins);
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    static const mw_field file_fields[] = {
        {MW_FIELD("path", TEXT, mcpw_slim_file, path)},
        {MW_FIELD("diff", TEXT, mcpw_slim_file, diff)},
        {MW_FIELD("backup", TEXT, mcpw_slim_file, backup)},
        {0},
    };
    const mcpw_slim *slim = subject;
    json_t *rows = json_array();
    json_t *files = json_array();
    mw_each(row, &slim->rows)
        mw_value_append(&rows, server_value(&(*row)->base));
    mw_each(file, &slim->files)
        mw_value_append(&files, mw_record_value(file_fields, file));
    json_t *report = json_pack("{sb}", "applied", slim->phase == MW_PHASE_APPLY);
    mw_value_set(&report, "servers", rows);
    mw_value_set(&report, "files", files);
    mw_value_write(&page->out, report);
}

mcpw_status mcpw_slim_render(char **out, const mcpw_slim *slim, const mcpw_render_options *options,
                             mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, slim, &renderers, options, error);
}
