/* Finds calls and results in the transcripts of Cline, Cursor and VS Code. */
#include "commands/usage/fields.h"

#define LATER_VERSION "it has a version that mcpw does not know"
#define STRANGE_CALL "it has a call that mcpw cannot trace to a server"

enum {
    CLINE_VERSION = 1,
    VSCODE_VERSION = 3,
    /* The last of the kinds of line in VS Code's log: first state, set, push and delete. */
    VSCODE_LAST_CHANGE = 3,
};

static bool is_at_most(const mw_node *number, uint64_t most)
{
    uint64_t value = 0;
    return !number ||
           (mw_is(number, MW_NUMBER) && mw_parse_u64(number->text, &value) && value <= most);
}

/* Cline */

static void read_cline_block(mw_reader *reader, const mw_node *block)
{
    if (has(block, "type", "tool_result")) {
        const mw_node *content = get(block, "content");
        bool failed = mw_is_true(get(block, "is_error")) || mw_is_true(get(content, "isError"));
        mw_note_result(reader, mw_noted_call(reader, get(block, "tool_use_id")), content,
                       failed ? MW_OUTCOME_ERROR : MW_OUTCOME_FINE);
        return;
    }
    if (!has(block, "type", "tool_use")) {
        if (mw_starts_with(mw_string_bytes(get(block, "type")), "tool"))
            reader->doubt = STRANGE_CALL;
        return;
    }
    const mw_node *id = get(block, "id");
    const mw_node *input = get(block, "input");
    mw_str name = text_at(reader, block, "name");
    /* A name that Cline shortened may have lost its separator. */
    bool is_cut = name.len == mw_writer_client(reader->writer)->model_view.name_limit;
    if (mw_str_is(name, "use_mcp_tool"))
        mw_note_call(reader, id,
                     (mw_logged_name){.server = text_at(reader, input, "server_name"),
                                      .name = text_at(reader, input, "tool_name")},
                     get(input, "arguments"));
    else if (mw_str_is(name, "access_mcp_resource"))
        mw_note_mention(reader, text_at(reader, input, "server_name"),
                        text_at(reader, input, "uri"));
    else if (is_cut || mw_find(name, MW_STR("__")))
        mw_note_call(reader, id, (mw_logged_name){.name = name}, input);
    else
        mw_note_built_in(reader, id, name, input);
}

void mw_read_cline(mw_reader *reader, const mw_node *document)
{
    const mw_node *messages = get(document, "messages");
    if (!mw_enter_format(reader, MCPW_TRANSCRIPT_CLINE))
        return;
    if (!is_at_most(get(document, "version"), CLINE_VERSION)) {
        reader->doubt = LATER_VERSION;
        return;
    }
    /* A user's message has no time, so the first ones take that of the first reply. */
    mw_each_child(message, messages)
        if (reader->time_ms < 0)
            mw_note_time(reader, get(message, "ts"));
    mw_each_child(message, messages) {
        mw_note_time(reader, get(message, "ts"));
        mw_enter_record(reader, MCPW_TRANSCRIPT_CLINE);
        if (!get(message, "content"))
            reader->doubt = "it has a message that mcpw does not understand";
        mw_each_child(block, get(message, "content"))
            read_cline_block(reader, block);
    }
}

/* Cursor */

static void read_cursor_call(mw_reader *reader, const mw_node *block)
{
    const mw_node *id = get(block, "id");
    const mw_node *input = get(block, "input");
    mw_str name = text_at(reader, block, "name");
    if (mw_is_listed(name, "CallMcpTool CallDynamicTool")) {
        mw_logged_name spelling = {
            .server = mw_json_text(&reader->scratch, either(input, "server", "namespace")),
            .name = text_at(reader, input, "toolName")};
        if (spelling.server.len == 0 || spelling.name.len == 0)
            reader->doubt = STRANGE_CALL;
        else if (!mw_str_is(spelling.server, "cursor"))
            mw_note_call(reader, id, spelling, get(input, "arguments"));
    } else if (mw_str_is(name, "FetchMcpResource")) {
        mw_note_resource_tool(reader, id, MW_STR("ReadMcpResource"), input);
    } else if (mw_starts_with(name, "mcp__")) {
        mw_note_call(reader, id, (mw_logged_name){.name = name}, input);
    } else if (!mw_note_built_in(reader, id, name, input)) {
        /* Cursor's own tools start with a capital, but for a few. */
        bool is_own = name.len > 0 && mw_is_upper(name.ptr[0]) && !mw_starts_with(name, "MCP:");
        if (!is_own && !mw_is_listed(name, "rg apply_patch"))
            reader->doubt = STRANGE_CALL;
    }
}

void mw_read_cursor(mw_reader *reader, const mw_node *record)
{
    mw_each_child(block, get(get(record, "message"), "content"))
        if (has(block, "type", "tool_use"))
            read_cursor_call(reader, block);
}

/* VS Code */

/* Returns the TOOL of "mcp_LABEL_TOOL", where a number may follow the label; else nothing. */
static mw_str tool_after_label(mw_reader *reader, mw_str tool_id, mw_str label)
{
    const mw_presentation *rule = &mw_writer_client(reader->writer)->model_view;
    mw_auto(mw_buf) written = MW_CHILD_OF(&reader->scratch);
    bool in_gap = false;
    for (size_t i = 0; i < label.len && written.len < rule->server_length; i++) {
        char c = label.ptr[i];
        bool is_kept = mw_is_alnum(c) || mw_is_one_of(c, "_.-");
        /* A run of other characters becomes one underscore. */
        if (is_kept || !in_gap)
            mw_buf_putc(&written, (char)(is_kept && c != '.' ? mw_to_lower(c) : '_'));
        in_gap = !is_kept;
    }
    const char *start =
        mw_format(&reader->scratch, "%s%.*s", rule->prefix, MW_STR_ARG(mw_buf_str(&written)));
    if (label.len == 0 || !mw_starts_with(tool_id, start))
        return MW_STR("");
    mw_str rest = mw_str_skip(tool_id, strlen(start));
    rest = mw_str_skip(rest, mw_span(rest, mw_is_digit, "").len);
    return mw_starts_with(rest, "_") ? mw_str_skip(rest, 1) : MW_STR("");
}

static mw_outcome vscode_outcome(const mw_node *part)
{
    const mw_node *confirmation = get(part, "isConfirmed");
    const mw_node *reason = get(confirmation, "type");
    /* These reasons mean denied and skipped. */
    if (mw_is_false(confirmation) || (reason && mw_is_listed(reason->raw, "0 5")))
        return MW_OUTCOME_REFUSED;
    return mw_is_true(get(get(part, "resultDetails"), "isError")) ? MW_OUTCOME_ERROR
                                                                  : MW_OUTCOME_FINE;
}

static void read_invocation(mw_reader *reader, const mw_node *part)
{
    const mw_node *id = get(part, "toolCallId");
    const mw_node *source = get(part, "source");
    const mw_node *details = get(part, "resultDetails");
    const mw_node *specifics = get(part, "toolSpecificData");
    mw_str tool_id = text_at(reader, part, "toolId");
    if (has(specifics, "kind", "terminal"))
        mw_note_commands(reader, id, MW_STR("shell"), get(specifics, "commandLine"));
    if (!has(source, "type", "mcp") && !mw_starts_with(tool_id, "mcp_"))
        return;
    /* The label is the config's name. The id has what the server calls itself, if it said. */
    mw_logged_name spelling = {.server = text_at(reader, source, "label")};
    spelling.name = tool_after_label(reader, tool_id, text_at(reader, source, "serverLabel"));
    if (spelling.name.len == 0)
        spelling.name = tool_after_label(reader, tool_id, spelling.server);
    if (spelling.name.len == 0 || spelling.server.len == 0) {
        reader->doubt = STRANGE_CALL;
        return;
    }
    const mw_node *input = get(specifics, "rawInput");
    mw_logged_call *call =
        mw_note_call(reader, id, spelling, input ? input : get(details, "input"));
    /* A call that waits for approval is saved as skipped, and saved again when it has run. */
    if (call && !call->answered)
        call->outcome = MW_OUTCOME_FINE;
    mw_note_result(reader, call, get(details, "output"), vscode_outcome(part));
}

/* Each change holds whole requests or parts, and a call counts once, so no log is replayed. */
static void read_vscode_value(mw_reader *reader, const mw_node *value)
{
    if (mw_is(value, MW_ARRAY)) {
        mw_each_child(item, value)
            read_vscode_value(reader, item);
    } else if (get(value, "toolId")) {
        mw_enter_record(reader, MCPW_TRANSCRIPT_VSCODE);
        read_invocation(reader, value);
    } else if (has(value, "kind", "toolInvocationSerialized")) {
        reader->doubt = STRANGE_CALL;
    } else if (get(value, "requestId")) {
        mw_note_time(reader, get(value, "timestamp"));
        mw_enter_record(reader, MCPW_TRANSCRIPT_VSCODE);
        read_vscode_value(reader, get(value, "response"));
    }
}

void mw_read_vscode(mw_reader *reader, const mw_node *record)
{
    if (!mw_enter_format(reader, MCPW_TRANSCRIPT_VSCODE))
        return;
    if (!is_at_most(get(record, "kind"), VSCODE_LAST_CHANGE))
        reader->doubt = LATER_VERSION;
    if (get(record, "k")) {
        read_vscode_value(reader, get(record, "v"));
        return;
    }
    const mw_node *session = get(record, "v") ? get(record, "v") : record;
    if (!is_at_most(get(session, "version"), VSCODE_VERSION) || !get(session, "requests"))
        reader->doubt = LATER_VERSION;
    mw_enter_session(reader, mw_string_bytes(get(session, "sessionId")));
    read_vscode_value(reader, get(session, "requests"));
}
