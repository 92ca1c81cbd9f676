/* Reads and writes snapshots. The format extends mcp-weight's, so each tool reads the other's. */
#include "commands/weigh/snapshot.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/record.h"
#include "core/doc/stringify.h"
#include "core/os/context.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/secret/redact.h"
#include "text/tokenizer/tokenizer.h"

enum {
    SCHEMA_VERSION = 1
};

/* mcp-weight has no key for a row's project, and appends it to the path. */
static const char project_mark[] = "#project:";

static const mw_field tool_fields[] = {
    {MW_FIELD("name", TEXT, mcpw_tool_weight, name), .required = true},
    {MW_FIELD("tokens", COUNT, mcpw_tool_weight, tokens), .required = true},
    {MW_FIELD("chars", COUNT, mcpw_tool_weight, chars)},
    {MW_FIELD("estimate", COUNT, mcpw_tool_weight, estimate)},
    {MW_FIELD("descriptionChars", COUNT, mcpw_tool_weight, description_chars)},
    {MW_FIELD("schemaChars", COUNT, mcpw_tool_weight, schema_chars)},
    {MW_FIELD("hash", TEXT, mcpw_tool_weight, hash)},
    {MW_FIELD("filtered", FLAG, mcpw_tool_weight, filtered)},
    {0},
};

static const mw_field fields_before_tools[] = {
    {MW_FIELD("name", TEXT, mcpw_server_weight, name), .required = true},
    {MW_FIELD("client", TEXT, mcpw_server_weight, client), .required = true},
    {MW_FIELD("sourcePath", TEXT, mcpw_server_weight, source_path)},
    {MW_FIELD("transport", TEXT, mcpw_server_weight, transport)},
    {MW_FIELD("enabled", BOOL, mcpw_server_weight, enabled)},
    {MW_FIELD("envKeys", TEXTS, mcpw_server_weight, env_keys)},
    {MW_FIELD("headerKeys", TEXTS, mcpw_server_weight, header_keys)},
    {MW_FIELD("status", CHOICE, mcpw_server_weight, status), .required = true,
     .choices = mw_server_status_names},
    {MW_FIELD("error", TEXT, mcpw_server_weight, error)},
    {MW_FIELD("hint", TEXT, mcpw_server_weight, hint)},
    {MW_FIELD("serverVersion", TEXT, mcpw_server_weight, server_version)},
    {0},
};

static const mw_field fields_after_tools[] = {
    {MW_FIELD("totalTokens", COUNT, mcpw_server_weight, tokens), .required = true},
    {MW_FIELD("totalChars", COUNT, mcpw_server_weight, chars)},
    {MW_FIELD("wireTokens", COUNT, mcpw_server_weight, wire_tokens)},
    {MW_FIELD("instructionTokens", COUNT, mcpw_server_weight, instruction_tokens)},
    {MW_FIELD("instructionsHash", TEXT, mcpw_server_weight, instructions_hash)},
    {MW_FIELD("upfrontTokens", COUNT, mcpw_server_weight, upfront_tokens)},
    {MW_FIELD("sentTokens", COUNT, mcpw_server_weight, sent_tokens)},
    {MW_FIELD("laterTokens", COUNT, mcpw_server_weight, later_tokens)},
    {MW_FIELD("prompts", COUNT, mcpw_server_weight, prompts)},
    {MW_FIELD("resources", COUNT, mcpw_server_weight, resources)},
    {MW_FIELD("startupMs", COUNT, mcpw_server_weight, startup_ms)},
    {MW_FIELD("memoryBytes", COUNT, mcpw_server_weight, memory_bytes)},
    {MW_FIELD("distinctName", TEXT, mcpw_server_weight, distinct_name)},
    {MW_FIELD("proxied", FLAG, mcpw_server_weight, proxied)},
    {MW_FIELD("protocolVersion", TEXT, mcpw_server_weight, protocol_version)},
    {MW_FIELD("legacySse", FLAG, mcpw_server_weight, legacy_sse)},
    {MW_FIELD("project", TEXT, mcpw_server_weight, project)},
    {MW_FIELD("plugin", TEXT, mcpw_server_weight, plugin)},
    {MW_FIELD("warnings", TEXTS, mcpw_server_weight, warnings)},
    {MW_FIELD("stderr", TEXT, mcpw_server_weight, stderr_tail)},
    {0},
};

static const mw_field totals_fields[] = {
    {MW_FIELD("client", TEXT, mcpw_totals, client)},
    {MW_FIELD("project", TEXT, mcpw_totals, project)},
    {MW_FIELD("servers", COUNT, mcpw_totals, servers)},
    {MW_FIELD("ok", COUNT, mcpw_totals, ok)},
    {MW_FIELD("failed", COUNT, mcpw_totals, failed)},
    {MW_FIELD("disabled", COUNT, mcpw_totals, disabled)},
    {MW_FIELD("tools", COUNT, mcpw_totals, tools)},
    {MW_FIELD("tokens", COUNT, mcpw_totals, tokens)},
    {MW_FIELD("chars", COUNT, mcpw_totals, chars)},
    {MW_FIELD("wireTokens", COUNT, mcpw_totals, wire_tokens)},
    {MW_FIELD("instructionTokens", COUNT, mcpw_totals, instruction_tokens)},
    {0},
};

/* These are no sums of rows, so they are read back from the file. */
static const mw_field sent_fields[] = {
    {MW_FIELD("upfrontTokens", COUNT, mcpw_totals, upfront_tokens), .required = true},
    {MW_FIELD("model", TEXT, mcpw_totals, model)},
    {MW_FIELD("assumption", TEXT, mcpw_totals, assumption)},
    {MW_FIELD("modelTokenizer", TEXT, mcpw_totals, model_tokenizer)},
    {MW_FIELD("modelWindow", COUNT, mcpw_totals, model_window)},
    {MW_FIELD("sentTokens", COUNT, mcpw_totals, sent_tokens)},
    {MW_FIELD("laterTokens", COUNT, mcpw_totals, later_tokens)},
    {0},
};

static const mw_field distinct_fields[] = {
    {MW_FIELD("servers", COUNT, mcpw_distinct_totals, servers)},
    {MW_FIELD("ok", COUNT, mcpw_distinct_totals, ok)},
    {MW_FIELD("tools", COUNT, mcpw_distinct_totals, tools)},
    {MW_FIELD("tokens", COUNT, mcpw_distinct_totals, tokens)},
    {MW_FIELD("memoryBytes", COUNT, mcpw_distinct_totals, memory_bytes)},
    {0},
};

static json_t *server_value(const mcpw_snapshot *snapshot, const mcpw_server_weight *server)
{
    mw_auto(mw_arena) arena = {0};
    mcpw_server_weight row = *server;
    if (row.project && row.source_path)
        row.source_path = mw_format(&arena, "%s%s%s", row.source_path, project_mark, row.project);
    json_t *tools = arena.failed ? NULL : json_array();
    for (size_t i = 0; i < row.tool_count; i++)
        mw_value_append(&tools, mw_record_value(tool_fields, row.tools[i]));
    json_t *value = mw_record_value(fields_before_tools, &row);
    mw_value_set(&value, "tools", tools);
    mw_record_add(&value, fields_after_tools, &row);
    mw_value_set(&value, "windowPercent", json_real(mw_window_share(snapshot, row.tokens)));
    return value;
}

static json_t *totals_value(const mcpw_totals *totals)
{
    json_t *value = mw_record_value(totals_fields, totals);
    mw_record_add(&value, sent_fields, totals);
    return value;
}

static json_t *window_value(const mcpw_snapshot *snapshot, const mcpw_totals *window)
{
    json_t *value = totals_value(window);
    if (window->model_tokenizer)
        mw_value_set(&value, "sentPercent", json_real(mw_model_share(window, window->sent_tokens)));
    mw_value_set(&value, "windowPercent", json_real(mw_window_share(snapshot, window->tokens)));
    return value;
}

json_t *mw_snapshot_value(const mcpw_snapshot *snapshot)
{
    json_t *servers = json_array();
    mw_each(server, &snapshot->servers)
        mw_value_append(&servers, server_value(snapshot, *server));
    json_t *clients = json_array();
    mw_each(window, &snapshot->clients)
        mw_value_append(&clients, window_value(snapshot, window));
    const char *note = mw_tokenizer_estimate_note(snapshot->tokenizer);
    json_t *value = json_pack(
        "{si s{ss ss} s{so ss} ss sI}", "schemaVersion", SCHEMA_VERSION, "tool", "name",
        snapshot->tool_name, "version", snapshot->tool_version, "tokenizer", "name",
        mw_value_string(snapshot->tokenizer), "note",
        note ? note : "a proxy: comparable across servers, but each provider counts in its own way",
        "scannedAt", snapshot->scanned_at, "contextWindow", (json_int_t)snapshot->context_window);
    mw_value_set(&value, "servers", servers);
    mw_value_set(&value, "totals", totals_value(&snapshot->totals));
    mw_value_set(&value, "distinctTotals",
                 mw_record_value(distinct_fields, &snapshot->distinct_totals));
    mw_value_set(&value, "clients", clients);
    if (snapshot->file_errors[0])
        mw_value_set(&value, "fileErrors", mw_value_strings(snapshot->file_errors));
    return value;
}

/* Returns the key that is missing or wrong, or NULL. */
static const char *read_server(mcpw_server_weight *server, mw_arena *arena, const mw_node *node)
{
    const mw_field *bad = mw_record_read(server, arena, fields_before_tools, node);
    if (!bad)
        bad = mw_record_read(server, arena, fields_after_tools, node);
    if (bad)
        return bad->key;
    server->chars = MW_MAX(server->chars, 0);
    const char *mark = mw_find(mw_cstr(server->source_path), mw_cstr(project_mark));
    if (mark) {
        server->project = mark + strlen(project_mark);
        server->source_path = mw_str_dup(arena, mw_str_between(server->source_path, mark)).ptr;
    }

    mw_list(const mcpw_tool_weight *) tools = {0};
    if (!mw_is(mw_get(node, "tools"), MW_ARRAY))
        return "tools";
    mw_each_child(item, mw_get(node, "tools")) {
        mcpw_tool_weight *tool = mw_new(arena, mcpw_tool_weight);
        if (tool && mw_record_read(tool, arena, tool_fields, item))
            return "tools";
        mw_push(arena, &tools, tool);
    }
    server->tools = tools.items;
    server->tool_count = tools.count;
    return NULL;
}

static const char *text_at(mw_arena *arena, const mw_node *root, const char *path,
                           const char *fallback)
{
    const mw_node *node = mw_get_path(root, path);
    return mw_is(node, MW_STRING) ? mw_strdup(arena, mw_utf8_clean(arena, node->text).ptr)
                                  : fallback;
}

/* Windows are written in the order of their rows. One that does not fit its rows keeps its sums. */
static void read_windows(mcpw_snapshot *snapshot, const mw_node *root)
{
    const mw_node *node = mw_first(mw_get(root, "clients"));
    for (size_t i = 0; node && i < snapshot->clients.count; i++, node = node->next) {
        mcpw_totals read = snapshot->clients.items[i];
        if (mw_equal(mw_string(mw_get(node, "client")), read.client) &&
            !mw_record_read(&read, &snapshot->arena, sent_fields, node) && read.model_tokenizer &&
            read.model_window > 0 && read.sent_tokens >= 0 && read.later_tokens >= 0)
            snapshot->clients.items[i] = read;
    }
    mw_integer(mw_get_path(root, "totals.upfrontTokens"), &snapshot->totals.upfront_tokens);
}

static mcpw_status read_snapshot(mcpw_snapshot *snapshot, const mw_node *root, const char *path,
                                 mcpw_error **error)
{
    static const mw_field root_fields[] = {
        {MW_FIELD("contextWindow", COUNT, mcpw_snapshot, context_window)},
        {MW_FIELD("fileErrors", TEXTS, mcpw_snapshot, file_errors)},
        {0},
    };
    mw_arena *arena = &snapshot->arena;
    int64_t version = 0;
    if (mw_integer(mw_get(root, "schemaVersion"), &version) && version > SCHEMA_VERSION)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                       "%s is a snapshot of version %lld, which needs a newer mcpw", path,
                       (long long)version);
    const mw_field *bad = mw_record_read(snapshot, arena, root_fields, root);
    const char *wrong = version != SCHEMA_VERSION                   ? "schemaVersion"
                        : !mw_is(mw_get(root, "servers"), MW_ARRAY) ? "servers"
                        : !mw_get(root, "totals")                   ? "totals"
                        : bad                                       ? bad->key
                                                                    : NULL;
    if (wrong) {
        mw_error_set(error, MCPW_ERR_SYNTAX, "%s is not a snapshot: \"%s\" is missing or wrong",
                     path, wrong);
        mw_error_hint(error, "make one with `mcpw scan --out FILE`");
        return MCPW_ERR_SYNTAX;
    }
    if (snapshot->context_window <= 0)
        snapshot->context_window = MW_DEFAULT_CONTEXT_WINDOW;
    snapshot->tool_name = text_at(arena, root, "tool.name", "");
    snapshot->tool_version = text_at(arena, root, "tool.version", "");
    snapshot->tokenizer = text_at(arena, root, "tokenizer.name", "cl100k_base");
    snapshot->scanned_at = text_at(arena, root, "scannedAt", "");
    mw_each_child(node, mw_get(root, "servers")) {
        mcpw_server_weight *server = mw_new(arena, mcpw_server_weight);
        const char *bad_key = server ? read_server(server, arena, node) : NULL;
        mw_push(arena, &snapshot->servers, server);
        MW_TRY(mw_arena_status(arena, error));
        if (bad_key)
            return mw_fail(error, MCPW_ERR_SYNTAX, "%s: \"%s\" of server %zu is missing or wrong",
                           path, bad_key, snapshot->servers.count);
    }
    mw_snapshot_sum(snapshot);
    read_windows(snapshot, root);
    return mw_arena_status(arena, error);
}

mcpw_status mcpw_snapshot_load(mcpw_snapshot **out, mcpw_context *ctx, const char *path,
                               mcpw_error **error)
{
    *out = NULL;
    mw_auto(mw_arena) arena = {0};
    const char *absolute = mw_path_resolve(&arena, ctx->directory, path);
    MW_TRY(mw_arena_status(&arena, error));
    const mw_node *root = NULL;
    MW_TRY(mw_json_load(&root, &arena, absolute, ctx->max_file_bytes, error));
    mw_auto(mcpw_snapshot) *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return mw_fail_memory(error);
    MW_TRY(read_snapshot(snapshot, root, path, error));
    *out = mw_take(&snapshot);
    return MCPW_OK;
}

/* The names of these folders differ from one machine to the next. */
typedef struct local_folders {
    mw_arena *arena;
    const char *project;
    const char *home;
} local_folders;

/* Replaces the path `folder` in `text` with `name`. */
static const char *rename_folder(mw_arena *arena, const char *text, const char *folder,
                                 const char *name)
{
    if (!text || !folder || mw_equal(folder, "/"))
        return text;
    mw_auto(mw_buf) out = {0};
    const char *rest = text;
    for (const char *at = text; (at = strstr(at, folder)); at += strlen(folder)) {
        const char *after = at + strlen(folder);
        if ((at > text && !mw_is_one_of(at[-1], " \"'`(=")) ||
            (*after && !mw_is_one_of(*after, "/\\ \"'`):")))
            continue;
        mw_buf_add(&out, mw_str_between(rest, at));
        bool is_inside_project = mw_equal(name, ".") && mw_is_one_of(*after, "/\\");
        mw_buf_puts(&out, is_inside_project ? "" : name);
        rest = after + is_inside_project;
    }
    mw_buf_puts(&out, rest);
    return mw_buf_keep(arena, &out).ptr;
}

static const char *without_folders(const local_folders *from, const char *text)
{
    bool home_is_nearer = from->home && (mw_equal(from->home, from->project) ||
                                         mw_path_below(from->home, from->project));
    if (home_is_nearer)
        text = rename_folder(from->arena, text, from->home, "~");
    text = rename_folder(from->arena, text, from->project, ".");
    return text ? mw_redact_home(from->arena, from->home, mw_cstr(text)).ptr : NULL;
}

/* On Windows we write a folder with slashes, but configs and servers use backslashes. */
static const char *portable(const local_folders *from, const char *text)
{
    local_folders native = *from;
    native.project = mw_path_native(from->arena, from->project);
    native.home = mw_path_native(from->arena, from->home);
    return without_folders(from, MW_WINDOWS_PATHS ? without_folders(&native, text) : text);
}

/* Returns a shallow copy without what changes from run to run, or from machine to machine. */
static mcpw_snapshot fit_to_commit(const mcpw_snapshot *snapshot, const local_folders *from)
{
    mw_arena *arena = from->arena;
    mcpw_snapshot copy = *snapshot;
    copy.distinct_totals.memory_bytes = -1;
    copy.servers = (__typeof__(copy.servers)){0};
    copy.clients = (__typeof__(copy.clients)){0};
    mw_each(server, &snapshot->servers) {
        mcpw_server_weight *row = mw_new(arena, mcpw_server_weight);
        if (!row)
            break;
        *row = **server;
        row->startup_ms = -1;
        row->memory_bytes = -1;
        row->stderr_tail = NULL;
        row->warnings = NULL; /* They quote logs. */
        row->source_path = portable(from, row->source_path);
        row->project = portable(from, row->project);
        row->error = portable(from, row->error);
        row->hint = portable(from, row->hint);
        row->server_version = portable(from, row->server_version);
        mw_push(arena, &copy.servers, row);
    }
    mw_each(window, &snapshot->clients)
        mw_push(arena, &copy.clients, *window);
    mw_each(window, &copy.clients)
        window->project = portable(from, window->project);
    mw_strings file_errors = {0};
    for (const char *const *text = snapshot->file_errors; *text; text++)
        mw_push(arena, &file_errors, portable(from, *text));
    copy.file_errors = mw_strv(&file_errors);
    return copy;
}

/* Compares values, not bytes: git or a formatter may have changed the file's layout. */
static bool differs_only_in_time(mw_arena *arena, const mcpw_snapshot *snapshot, const char *path,
                                 size_t limit)
{
    const mw_node *stored = NULL;
    if (mw_file_kind_of(path) != MW_FILE_REGULAR ||
        mw_json_load(&stored, arena, path, limit, NULL) != MCPW_OK)
        return false;
    mcpw_snapshot backdated = *snapshot;
    backdated.scanned_at = text_at(arena, stored, "scannedAt", "");
    mw_auto(mw_buf) text = {0};
    mw_auto(mw_buf) ours = {0};
    mw_auto(mw_buf) theirs = {0};
    mw_value_write(&text, mw_snapshot_value(&backdated));
    mw_stringify(&ours, mw_json_tree(arena, mw_buf_str(&text), 0));
    mw_stringify(&theirs, stored);
    return !ours.failed && !theirs.failed && mw_str_equal(mw_buf_str(&ours), mw_buf_str(&theirs));
}

mcpw_status mcpw_snapshot_save(const mcpw_snapshot *snapshot, mcpw_context *ctx, const char *path,
                               mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    local_folders from = {&arena, mw_repository_root(&arena, ctx->directory), ctx->home};
    mcpw_snapshot committed = fit_to_commit(snapshot, &from);
    path = mw_path_resolve(&arena, ctx->directory, path);
    MW_TRY(mw_arena_status(&arena, error));
    if (differs_only_in_time(&arena, &committed, path, ctx->max_file_bytes))
        return mw_arena_status(&arena, error);
    mw_auto(mw_buf) text = {0};
    mw_value_write(&text, mw_snapshot_value(&committed));
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(path, mw_buf_str(&text), MW_FILE_SHARED, error);
}
