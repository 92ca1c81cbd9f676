/*
 * A stdio MCP server that costs almost nothing, so that a benchmark measures only its client.
 * It lists the tools/list result in the file that it is given, and answers every call alike.
 */
#include "core/doc/json.h"
#include "core/doc/stringify.h"

#include <stdio.h>

static const char *result_for(const char *method, const char *tools)
{
    if (mw_equal(method, "initialize"))
        return "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"tools\":{}},"
               "\"serverInfo\":{\"name\":\"replay\",\"version\":\"1\"}}";
    if (mw_equal(method, "tools/call"))
        return "{\"content\":[{\"type\":\"text\",\"text\":\"done\"}]}";
    if (mw_equal(method, "ping"))
        return "{}";
    return mw_equal(method, "tools/list") ? tools : NULL;
}

int main(int argc, char **argv)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) tools = {0};
    const mw_node *list = NULL;
    if (argc != 2 || mw_json_load(&list, &arena, argv[1], SIZE_MAX / 2, NULL) != MCPW_OK) {
        (void)fputs("usage: replay TOOLS.json\n", stderr);
        return 2;
    }
    mw_stringify(&tools, list);

    mw_auto(char) *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0; mw_arena_reset(&arena)) {
        const mw_node *request = mw_json_tree(&arena, mw_cstr(line), 1);
        const mw_node *id = mw_get(request, "id");
        if (!id)
            continue;
        const char *result = result_for(mw_string(mw_get(request, "method")), tools.data);
        printf("{\"jsonrpc\":\"2.0\",\"id\":%.*s,\"%s\":%s}\n", MW_STR_ARG(id->raw),
               result ? "result" : "error",
               result ? result : "{\"code\":-32601,\"message\":\"Method not found\"}");
        (void)fflush(stdout);
    }
    return 0;
}
