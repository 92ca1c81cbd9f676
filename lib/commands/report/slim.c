/* Reports what applying a plan of `slim` did, and writes a plan as JSON. */
#include "commands/report/slim.h"

#include "core/doc/record.h"

enum {
    MOST_NAMES = 6
};

static const char *const actions[] = {"leave",  "wrap", "keep", "update",  "unwrap",
                                      "failed", "off",  "hide", "restore", NULL};

const char *mw_slim_client_title(const char *client)
{
    const mw_dialect *dialect = mw_dialect_find(client);
    return dialect && dialect != &mw_generic_client.config ? dialect->client->title
                                                           : "Other clients";
}

const char *mw_slim_label(mw_page *page, const mcpw_slim_server *server)
{
    return server->project ? mw_format(&page->arena, "%s (%s)", server->name,
                                       mw_page_path(page, server->project))
                           : server->name;
}

const char *mw_slim_listed(mw_page *page, const mw_strings *names)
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

/* One server in several clients is one server. */
static const char *counted(mw_page *page, const mcpw_slim *slim, mcpw_slim_action action)
{
    mw_map servers = {0};
    mw_map clients = {0};
    mw_each(row, &slim->rows) {
        const mcpw_slim_server *server = &(*row)->base;
        if (server->action != action)
            continue;
        mw_map_put(&page->arena, &servers, mw_cstr(mw_slim_label(page, server)), server);
        mw_map_put(&page->arena, &clients, mw_cstr(server->client), server);
    }
    const char *text = mw_page_plural(page, (int64_t)servers.count, "server");
    if (clients.count > 1)
        return mw_format(&page->arena, "%s in %zu clients", text, clients.count);
    return servers.count > 0 ? text : NULL;
}

const char *mw_slim_summary(mw_page *page, const mcpw_slim *slim, bool past)
{
    static const struct {
        mcpw_slim_action action;
        const char *verbs[2];
    } parts[] = {
        {MCPW_SLIM_WRAP, {"wrap", "wrapped"}},
        {MCPW_SLIM_UPDATE, {"update", "updated"}},
        {MCPW_SLIM_UNWRAP, {"unwrap", "unwrapped"}},
        {MCPW_SLIM_SWITCH_OFF, {"switch off", "switched off"}},
        {MCPW_SLIM_HIDE, {"hide tools of", "hid tools of"}},
        {MCPW_SLIM_RESTORE, {"restore", "restored"}},
    };
    mw_strings phrases = {0};
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        const char *count = counted(page, slim, parts[i].action);
        if (count)
            mw_push(&page->arena, &phrases,
                    mw_format(&page->arena, "%s %s", parts[i].verbs[past], count));
    }
    return mw_slim_listed(page, &phrases);
}

static void write_outcome(mw_page *page, const mcpw_slim *slim)
{
    mw_each(file, &slim->files)
        if (file->backup)
            mw_page_line(page, MW_PLAIN, "Changed %s; its backup is %s",
                         mw_page_path(page, file->path), mw_page_path(page, file->backup));
        else if (slim->goal == MW_GOAL_PRUNE)
            mw_page_line(page, MW_PLAIN, "Made %s", mw_page_path(page, file->path));
    mw_each(row, &slim->rows) {
        const mcpw_slim_server *server = &(*row)->base;
        if (server->action == MCPW_SLIM_FAILED)
            mw_page_paragraph(page, 0, MW_RED, "%s in %s is left as it was: %s.",
                              mw_slim_label(page, server), mw_slim_client_title(server->client),
                              server->reason);
        else if (slim->goal == MW_GOAL_UNDO && server->reason)
            mw_page_line(page, MW_YELLOW, "%s was not found: %s.", server->name, server->reason);
        else if (slim->goal == MW_GOAL_UNDO && server->note)
            mw_page_paragraph(page, 0, MW_YELLOW, "%s: %s.", mw_slim_label(page, server),
                              server->note);
    }
    const char *summary = mw_slim_summary(page, slim, true);
    if (*summary)
        mw_page_paragraph(page, 0, MW_BOLD, "Done: %s. Restart each client for it to take effect.",
                          summary);
    else
        mw_page_line(page, MW_BOLD, "%s",
                     slim->goal != MW_GOAL_UNDO || slim->rows.count > 0
                         ? "No config was changed."
                         : "No entry is wrapped or pruned, so there is nothing to undo.");
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_slim *slim = subject;
    if (slim->phase == MW_PHASE_APPLY)
        write_outcome(page, slim);
    else
        (slim->goal == MW_GOAL_PRUNE ? mw_prune_write_plan : mw_slim_write_plan)(page, slim);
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
        {MW_FIELD("briefTokens", COUNT, mcpw_slim_server, brief_tokens)},
        {MW_FIELD("nowUpfrontTokens", COUNT, mcpw_slim_server, now_upfront_tokens)},
        {MW_FIELD("plannedUpfrontTokens", COUNT, mcpw_slim_server, planned_upfront_tokens)},
        {MW_FIELD("memoryBytes", COUNT, mcpw_slim_server, memory_bytes)},
        {MW_FIELD("trims", BOOL, mcpw_slim_server, trims)},
        {MW_FIELD("conversations", COUNT, mcpw_slim_server, conversations)},
        {MW_FIELD("days", COUNT, mcpw_slim_server, days)},
        {MW_FIELD("hidden", TEXTS, mcpw_slim_server, hidden)},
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
    static const mw_field client_fields[] = {
        {MW_FIELD("client", TEXT, mcpw_slim_client, client)},
        {MW_FIELD("model", TEXT, mcpw_slim_client, model)},
        {MW_FIELD("assumption", TEXT, mcpw_slim_client, assumption)},
        {MW_FIELD("tokenizer", TEXT, mcpw_slim_client, tokenizer)},
        {MW_FIELD("nowUpfrontTokens", COUNT, mcpw_slim_client, now_upfront_tokens)},
        {MW_FIELD("plannedUpfrontTokens", COUNT, mcpw_slim_client, planned_upfront_tokens)},
        {MW_FIELD("nowMemoryBytes", COUNT, mcpw_slim_client, now_memory_bytes)},
        {MW_FIELD("plannedMemoryBytes", COUNT, mcpw_slim_client, planned_memory_bytes)},
        {0},
    };
    const mcpw_slim *slim = subject;
    json_t *clients = json_array();
    mw_each(client, &slim->clients)
        mw_value_append(&clients, mw_record_value(client_fields, client));
    json_t *rows = json_array();
    json_t *files = json_array();
    mw_each(row, &slim->rows)
        mw_value_append(&rows, server_value(&(*row)->base));
    mw_each(file, &slim->files)
        mw_value_append(&files, mw_record_value(file_fields, file));
    json_t *report = json_pack("{sb}", "applied", slim->phase == MW_PHASE_APPLY);
    mw_value_set(&report, "clients", clients);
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
