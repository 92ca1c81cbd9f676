/* Notes uses of resources and prompts, which count for a server but for none of its tools. */
#include "commands/usage/reader.h"

/* This stands for the server of a request that lists the resources of all servers. */
#define ANY_SERVER "*"
/* These end a word in a JSON string that still has its escapes. */
#define WORD_ENDS " \\\"<"

static mw_logged_call *note_server(mw_reader *reader, uint64_t id, mw_str server)
{
    return server.len > 0 ? mw_note_feature(reader, id, (mw_logged_name){.server = server}) : NULL;
}

/* This matches names such as ReadMcpResourceTool and list_mcp_resource_templates. */
bool mw_is_resource_tool(mw_str name)
{
    return (mw_starts_with_nocase(name, "list") || mw_starts_with_nocase(name, "read")) &&
           (mw_find(name, MW_STR("McpResource")) == name.ptr + strlen("Read") ||
            mw_find(name, MW_STR("_mcp_resource")) == name.ptr + strlen("read"));
}

bool mw_note_resource_tool(mw_reader *reader, const mw_node *id, mw_str name, const mw_node *input)
{
    if (!mw_is_resource_tool(name))
        return false;
    input = mw_input_object(reader, input);
    mw_str server = mw_json_text(&reader->scratch, mw_get(input, "server"));
    if (server.len == 0)
        server = mw_json_text(&reader->scratch, mw_get(input, "serverName"));
    /* Otherwise the input may be SERVER:URI. */
    if (server.len == 0)
        server = mw_until(mw_json_text(&reader->scratch, mw_get(input, "uri")), ":");
    note_server(reader, mw_id_or_new(reader, id), server.len > 0 ? server : MW_STR(ANY_SERVER));
    return true;
}

void mw_note_listed_servers(mw_reader *reader, const mw_logged_call *call, const mw_node *result)
{
    static const struct {
        const char *before;
        const char *ends;
    } forms[] = {{"\"server", "\\\""}, {"\\n- ", "\\\":"}};
    const mw_logged_name *spelling = &reader->log.spellings.items[call->spelling];
    if (!spelling->is_feature || !mw_str_is(spelling->server, ANY_SERVER))
        return;
    uint64_t id = call->id;
    const char *end = result->raw.ptr + result->raw.len;
    for (size_t i = 0; i < MW_COUNT(forms); i++) {
        mw_str before = mw_cstr(forms[i].before);
        for (const char *at = result->raw.ptr; (at = mw_find(mw_str_between(at, end), before));) {
            at += before.len;
            while (at < end && mw_is_one_of(*at, "\\\": "))
                at++;
            mw_str server = mw_until(mw_str_between(at, end), forms[i].ends);
            note_server(reader, mw_call_id(server, id), server);
            at += server.len;
        }
    }
}

void mw_note_mention(mw_reader *reader, mw_str server, mw_str uri)
{
    /* A client may record the mention and the attachment, so each counts once in a conversation. */
    note_server(reader, mw_call_id(uri, mw_call_id(server, reader->conversation)), server);
}

void mw_note_prompt(mw_reader *reader, const mw_node *id, mw_str command)
{
    command = mw_until(mw_str_skip(command, mw_starts_with(command, "/")), WORD_ENDS);
    const char *colon = command.ptr + command.len;
    while (colon > command.ptr && *--colon != ':')
        continue;
    if (mw_starts_with(command, "mcp__"))
        mw_note_feature(reader, mw_id_or_new(reader, id), (mw_logged_name){.name = command});
    else if (colon > command.ptr)
        note_server(reader, mw_id_or_new(reader, id), mw_str_between(command.ptr, colon));
}

static void note_mentions(mw_reader *reader, mw_str text)
{
    const char *end = text.ptr + text.len;
    for (const char *at = text.ptr; (at = memchr(at, '@', (size_t)(end - at)));) {
        mw_str before = mw_str_between(text.ptr, at++);
        if (before.len > 0 && mw_is_alnum(at[-2]) && !mw_ends_with(before, "\\n"))
            continue;
        mw_str word = mw_until(mw_str_between(at, end), WORD_ENDS);
        mw_str server = mw_until(word, ":");
        if (server.len + 1 < word.len)
            mw_note_mention(reader, server, mw_str_skip(word, server.len + 1));
        at += word.len;
    }
}

void mw_note_typed(mw_reader *reader, const mw_node *id, const mw_node *content)
{
    if (mw_is(content, MW_ARRAY))
        mw_each_child(part, content)
            mw_note_typed(reader, id, mw_get(part, "text"));
    mw_str text = mw_string_bytes(content);
    if (text.len == 0)
        return;
    mw_str tag = MW_STR("<command-name>");
    const char *tagged = mw_find(text, tag);
    if (tagged)
        mw_note_prompt(reader, id, mw_str_skip(text, (size_t)(tagged - text.ptr) + tag.len));
    else if (mw_starts_with(text, "/"))
        mw_note_prompt(reader, id, text);
    note_mentions(reader, text);
}
