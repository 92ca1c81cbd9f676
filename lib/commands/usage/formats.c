/* Finds calls and results in the records of each transcript format, and skips other records. */
#include "commands/usage/fields.h"
#include "core/os/path.h"

static mw_outcome outcome_of(mw_str status, bool failed)
{
    if (mw_is_listed(status, "declined denied rejected reject cancelled"))
        return MW_OUTCOME_REFUSED;
    failed |= mw_str_is(status, "failed") || mw_str_is(status, "error");
    return failed ? MW_OUTCOME_ERROR : MW_OUTCOME_FINE;
}

/* Notes a call that has the names of its server and its tool under the given keys. */
static mw_logged_call *note_pair(mw_reader *reader, const mw_node *id, const mw_node *object,
                                 const char *server_key, const char *tool_key)
{
    mw_logged_name spelling = {.server = text_at(reader, object, server_key),
                               .name = text_at(reader, object, tool_key)};
    const mw_node *input = get(object, "arguments");
    /* A client may log its own tools for resources as if they were a server's. */
    const mw_ai_client *client = mw_writer_client(reader->writer);
    const char *own_server = client ? client->transcripts.own_server : NULL;
    if (!own_server || !mw_is_resource_tool(spelling.name))
        return mw_note_call(reader, id, spelling, input);
    if (mw_str_is(spelling.server, own_server))
        mw_note_resource_tool(reader, id, spelling.name, input);
    else
        mw_note_feature(reader, mw_id_or_new(reader, id),
                        (mw_logged_name){.server = spelling.server});
    return mw_noted_call(reader, id);
}

/* Claude Code */

static void read_tool_use(mw_reader *reader, const mw_node *block)
{
    const mw_node *id = get(block, "id");
    const mw_node *input = get(block, "input");
    mw_logged_name spelling = {.name = text_at(reader, block, "name")};
    if (mw_note_built_in(reader, id, spelling.name, input))
        return;
    if (mw_str_is(spelling.name, "Skill") || mw_str_is(spelling.name, "SlashCommand"))
        mw_note_prompt(reader, id,
                       mw_json_text(&reader->scratch, either(input, "skill", "command")));
    if (!mw_starts_with(spelling.name, "mcp__")) {
        /* Claude Code's own tools start with a capital. Other names come from another program. */
        if (spelling.name.len > 0 && mw_is_upper(spelling.name.ptr[0]))
            return;
        spelling.writer = MCPW_TRANSCRIPT_SIMPLE;
    }
    mw_note_call(reader, id, spelling, input);
}

static void read_blocks(mw_reader *reader, const mw_node *record, const mw_node *message)
{
    mw_each_child(block, get(message, "content")) {
        if (has(block, "type", "tool_use") && !has(message, "role", "user"))
            read_tool_use(reader, block);
        mw_logged_call *call = mw_noted_call(reader, get(block, "tool_use_id"));
        if (!call)
            continue;
        bool failed = mw_is_true(get(block, "is_error"));
        mw_str verdict = failed && mw_is(get(record, "toolDenialKind"), MW_STRING)
                             ? MW_STR("denied")
                             : text_at(reader, get(record, "permissionDecision"), "decision");
        mw_note_result(reader, call, get(block, "content"), outcome_of(verdict, failed));
    }
}

static void read_claude_code(mw_reader *reader, const mw_node *record)
{
    read_blocks(reader, record, get(record, "message"));
    if (has(record, "type", "user"))
        mw_note_typed(reader, get(record, "uuid"), get(get(record, "message"), "content"));
    const mw_node *attachment = get(record, "attachment");
    if (has(attachment, "type", "mcp_resource"))
        mw_note_mention(reader, text_at(reader, attachment, "server"),
                        text_at(reader, attachment, "uri"));
    if (has(attachment, "type", "deferred_tools_delta"))
        mw_each_child(name, get(attachment, "addedNames"))
            if (mw_starts_with(mw_string_bytes(name), "mcp__"))
                mw_note_listed_tool(reader, mw_string_bytes(name));
}

/* Codex, and the items of OpenAI's Responses API */

static void read_function_call(mw_reader *reader, const mw_node *item)
{
    const mw_node *id = either(item, "call_id", "id");
    const mw_node *input = either(item, "arguments", "input");
    mw_str space = text_at(reader, item, "namespace");
    mw_logged_name spelling = {.name = text_at(reader, item, "name")};
    if (mw_starts_with(space, "mcp__")) {
        spelling.name =
            mw_cstr(mw_format(&reader->scratch, "%.*s%s%.*s", MW_STR_ARG(space),
                              mw_ends_with(space, "__") ? "" : "__", MW_STR_ARG(spelling.name)));
    } else if (mw_note_built_in(reader, id, spelling.name, input) ||
               (reader->writer == MCPW_TRANSCRIPT_CODEX && !mw_find(spelling.name, MW_STR("__")))) {
        return;
    }
    mw_note_call(reader, id, spelling, input);
}

static void read_item(mw_reader *reader, const mw_node *item)
{
    mw_str type = mw_string_bytes(get(item, "type"));
    const mw_node *call_id = get(item, "call_id");
    if (mw_str_is(type, "function_call") || mw_str_is(type, "custom_tool_call")) {
        read_function_call(reader, item);
    } else if (mw_str_is(type, "local_shell_call")) {
        mw_note_commands(reader, call_id, MW_STR("shell"), get(item, "action"));
    } else if (mw_ends_with(type, "_call_output")) {
        mw_note_result(reader, mw_noted_call(reader, call_id), get(item, "output"),
                       MW_OUTCOME_FINE);
    } else if (mw_str_is(type, "mcp_call")) {
        mw_logged_call *call = note_pair(reader, get(item, "id"), item, "server_label", "name");
        mw_note_result(reader, call, either(item, "output", "error"),
                       outcome_of(text_at(reader, item, "status"), either(item, "error", "error")));
    }
}

/* If the model made the call itself, what it got follows in a record of its own. */
static void note_codex_result(mw_reader *reader, mw_logged_call *call, const mw_node *result,
                              mw_outcome outcome)
{
    bool output_follows = call && call->spelling != call->first_spelling;
    mw_note_raw_result(reader, call, output_follows && outcome == MW_OUTCOME_FINE ? NULL : result,
                       outcome);
}

static void read_codex(mw_reader *reader, const mw_node *record)
{
    const mw_node *payload = get(record, "payload");
    const mw_node *item = get(payload, "item");
    const mw_node *invocation = get(payload, "invocation");
    if (has(item, "type", "McpToolCall")) {
        mw_logged_call *call = note_pair(reader, get(item, "id"), item, "server", "tool");
        bool failed = mw_is_true(mw_get_path(item, "result.isError"));
        note_codex_result(reader, call, either(item, "result", "error"),
                          outcome_of(text_at(reader, item, "status"), failed));
    } else if (invocation) {
        const mw_node *result = get(payload, "result");
        mw_logged_call *call =
            note_pair(reader, get(payload, "call_id"), invocation, "server", "tool");
        bool failed = get(result, "Err") || mw_is_true(mw_get_path(result, "Ok.isError"));
        note_codex_result(reader, call, either(result, "Ok", "Err"),
                          outcome_of(MW_STR(""), failed));
    } else if (!payload || has(record, "type", "response_item")) {
        /* The oldest files have no wrapper. */
        read_item(reader, payload ? payload : record);
    }
}

/* Gemini CLI */

/* Reads the original names from "TOOL (SERVER MCP Server)". */
static bool read_display_name(mw_logged_name *spelling, mw_str shown)
{
    mw_str ending = MW_STR(" MCP Server)");
    if (!mw_ends_with(shown, ending.ptr))
        return false;
    shown.len -= ending.len;
    const char *bracket = mw_find(shown, MW_STR(" ("));
    if (bracket) {
        spelling->name = mw_str_between(shown.ptr, bracket);
        spelling->server = mw_str_between(bracket + 2, shown.ptr + shown.len);
    }
    return bracket != NULL;
}

static void read_gemini_cli(mw_reader *reader, const mw_node *record)
{
    if (has(record, "type", "user"))
        mw_note_typed(reader, get(record, "id"), get(record, "content"));
    mw_each_child(entry, get(record, "toolCalls")) {
        const mw_node *id = get(entry, "id");
        const mw_node *input = get(entry, "args");
        mw_logged_name spelling = {.name = text_at(reader, entry, "name")};
        if (read_display_name(&spelling, text_at(reader, entry, "displayName")) ||
            mw_starts_with(spelling.name, "mcp_"))
            mw_note_call(reader, id, spelling, input);
        else
            mw_note_built_in(reader, id, spelling.name, input);
        mw_note_result(reader, mw_noted_call(reader, id), get(entry, "result"),
                       outcome_of(text_at(reader, entry, "status"), false));
    }
    mw_each_child(part, get(record, "content")) {
        const mw_node *response = get(part, "functionResponse");
        mw_note_result(reader, mw_noted_call(reader, get(response, "id")), response,
                       MW_OUTCOME_FINE);
    }
}

/* Copilot CLI */

static void read_copilot_cli(mw_reader *reader, const mw_node *record)
{
    const mw_node *data = get(record, "data");
    const mw_node *id = get(data, "toolCallId");
    if (has(record, "type", "tool.execution_complete"))
        mw_note_result(reader, mw_noted_call(reader, id), either(data, "result", "error"),
                       outcome_of(text_at(reader, get(data, "error"), "code"),
                                  mw_is_false(get(data, "success"))));
    else if (!has(record, "type", "tool.execution_start"))
        return;
    else if (mw_is(get(data, "mcpServerName"), MW_STRING))
        note_pair(reader, id, data, "mcpServerName", "mcpToolName");
    else
        mw_note_built_in(reader, id, text_at(reader, data, "toolName"), get(data, "arguments"));
}

/* OpenAI-style messages, bare or in a `message` */

static void read_simple(mw_reader *reader, const mw_node *record)
{
    const mw_node *message = get(record, "message") ? get(record, "message") : record;
    if (has(message, "role", "assistant")) {
        mw_each_child(entry, get(message, "tool_calls")) {
            const mw_node *function = get(entry, "function") ? get(entry, "function") : entry;
            const mw_node *input = get(function, "arguments");
            mw_logged_name spelling = {.name = text_at(reader, function, "name")};
            if (!mw_note_built_in(reader, get(entry, "id"), spelling.name, input))
                mw_note_call(reader, get(entry, "id"), spelling, input);
        }
    }
    mw_note_result(reader, mw_noted_call(reader, get(message, "tool_call_id")),
                   get(message, "content"), MW_OUTCOME_FINE);
    if (reader->format == MCPW_TRANSCRIPT_AUTO || message == record)
        read_blocks(reader, record, message);
    read_item(reader, record);
}

/* The functions below tell the formats apart. */

static mw_writer writer_of_turn(const mw_reader *reader, const mw_node *record, mw_str type,
                                const mw_node *message)
{
    /* Claude Code's other lines may repeat a whole request. */
    bool is_turn = type.len == 0 || mw_str_is(type, "user") || mw_str_is(type, "assistant");
    if (!is_turn && (get(record, "sessionId") || mw_starts_with(type, "api-")))
        return MCPW_TRANSCRIPT_AUTO;
    if (reader->format == MCPW_TRANSCRIPT_CLAUDE_CODE)
        return reader->format;
    if (get(message, "tool_calls") || get(message, "tool_call_id") ||
        (type.len == 0 && !mw_is(get(message, "content"), MW_ARRAY)))
        return MCPW_TRANSCRIPT_SIMPLE;
    if (type.len == 0 && get(record, "role") && !get(message, "role"))
        return MCPW_TRANSCRIPT_CURSOR;
    /* A turn of plain text fits both, so only Claude Code's marks or blocks speak for it. */
    bool is_marked = get(record, "sessionId") || mw_is(get(message, "content"), MW_ARRAY);
    if (is_marked)
        return MCPW_TRANSCRIPT_CLAUDE_CODE;
    /* These two write whole sessions, and have no reader for a single turn. */
    bool has_turns =
        reader->writer != MCPW_TRANSCRIPT_CLINE && reader->writer != MCPW_TRANSCRIPT_VSCODE;
    return has_turns ? reader->writer : MCPW_TRANSCRIPT_AUTO;
}

static mw_writer writer_of(const mw_reader *reader, const mw_node *record)
{
    mw_str type = mw_string_bytes(get(record, "type"));
    const mw_node *message = get(record, "message");
    if (mw_is(message, MW_OBJECT))
        return writer_of_turn(reader, record, type, message);
    if (mw_str_is(type, "attachment"))
        return MCPW_TRANSCRIPT_CLAUDE_CODE;
    if (type.len > 0 && get(record, "payload"))
        return MCPW_TRANSCRIPT_CODEX;
    if (memchr(type.ptr, '.', type.len) && get(record, "data"))
        return MCPW_TRANSCRIPT_COPILOT_CLI;
    if (get(record, "role") || mw_ends_with(type, "_call") || mw_ends_with(type, "_call_output"))
        return mw_ai_client_of(reader->client)->transcripts.format == MCPW_TRANSCRIPT_CODEX
                   ? MCPW_TRANSCRIPT_CODEX
                   : MCPW_TRANSCRIPT_SIMPLE;
    if (mw_str_is(type, "gemini") || get(record, "toolCalls") ||
        (mw_str_is(type, "user") && get(record, "id") && get(record, "content")))
        return MCPW_TRANSCRIPT_GEMINI_CLI;
    return MCPW_TRANSCRIPT_AUTO;
}

static bool is_bookkeeping(const mw_reader *reader, const mw_node *record)
{
    const char *known = mw_ai_client_of(reader->client)->transcripts.bookkeeping;
    mw_str type = mw_string_bytes(get(record, "type"));
    mw_each_child(member, record)
        return known && mw_is_listed(type.len > 0 ? type : member->key, known);
    return true;
}

static void note_folder(mw_reader *reader, const mw_node *record)
{
    static const char *const keys[] = {"cwd", "payload.cwd", "data.context.cwd"};
    mw_arena *lasting = &reader->usage->arena;
    if (reader->folder || reader->folder_digest)
        return;
    for (size_t i = 0; i < MW_COUNT(keys); i++)
        if (mw_is(mw_get_path(record, keys[i]), MW_STRING))
            reader->folder =
                mw_str_dup(lasting, mw_json_text(&reader->scratch, mw_get_path(record, keys[i])))
                    .ptr;
    if (reader->folder && mw_path_is_absolute(reader->folder))
        reader->folder = mw_path_resolve(lasting, NULL, reader->folder);
    if (get(record, "projectHash"))
        reader->folder_digest = mw_str_dup(lasting, text_at(reader, record, "projectHash")).ptr;
}

static void read_list(mw_reader *reader, const mw_node *list)
{
    if (mw_is(list, MW_ARRAY))
        mw_each_child(record, list)
            mw_read_record(reader, record);
}

/* Reads a record that only holds others: a conversation, a response, or a subagent's progress. */
static void read_holder(mw_reader *reader, const mw_node *record)
{
    static const char *const lists[] = {"messages", "$set.messages", "choices", "input", "output"};
    if (get(record, "requests") ||
        (mw_is(get(record, "kind"), MW_NUMBER) && either(record, "v", "k"))) {
        mw_read_vscode(reader, record);
        return;
    }
    if (get(record, "messages") && get(record, "sessionId") && get(record, "updated_at")) {
        mw_read_cline(reader, record);
        return;
    }
    if (!reader->is_understood && !is_bookkeeping(reader, record))
        reader->has_strange_record = true;
    for (size_t i = 0; i < MW_COUNT(lists) && !get(record, "type"); i++)
        read_list(reader, mw_get_path(record, lists[i]));
    if (has(record, "type", "progress"))
        mw_read_record(reader, mw_get_path(record, "data.message"));
}

void mw_read_record(mw_reader *reader, const mw_node *record)
{
    static void (*const readers[MW_WRITER_COUNT])(mw_reader *, const mw_node *) = {
        [MCPW_TRANSCRIPT_SIMPLE] = read_simple,
        [MCPW_TRANSCRIPT_CLAUDE_CODE] = read_claude_code,
        [MCPW_TRANSCRIPT_CODEX] = read_codex,
        [MCPW_TRANSCRIPT_GEMINI_CLI] = read_gemini_cli,
        [MCPW_TRANSCRIPT_COPILOT_CLI] = read_copilot_cli,
        [MCPW_TRANSCRIPT_CURSOR] = mw_read_cursor,
    };
    if (mw_is(record, MW_ARRAY) || (get(record, "messages") && !get(record, "type")))
        mw_enter_section(reader);
    read_list(reader, record);
    if (!mw_is(record, MW_OBJECT))
        return;
    reader->record = record->raw.ptr;
    mw_note_time(reader, either(record, "timestamp", "created"));
    note_folder(reader, record);
    mw_enter_session(reader, mw_string_bytes(get(record, "sessionId")));
    if (has(record, "type", "session_meta"))
        mw_enter_session(reader, mw_string_bytes(mw_get_path(record, "payload.id")));
    else if (has(record, "type", "session.start"))
        mw_enter_session(reader, mw_string_bytes(mw_get_path(record, "data.sessionId")));

    mw_writer writer = writer_of(reader, record);
    if (writer == MCPW_TRANSCRIPT_AUTO)
        read_holder(reader, record);
    else if (mw_enter_record(reader, writer))
        readers[writer](reader, record);
}
