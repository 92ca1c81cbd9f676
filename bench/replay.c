/*
 * A stdio MCP server that costs almost nothing, so that a benchmark measures only its client.
 * It lists the tools/list result on the first line of a file, and answers every call alike:
 * with the result on the second line, if there is one.
 * It uses only the C library, because loading any other would be most of its work.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the value of a top-level member starts, or NULL. `key` includes its quotes and colon. */
static const char *member(const char *json, const char *key)
{
    int depth = 0;
    bool in_string = false;
    for (const char *at = json; *at; at++) {
        if (!in_string && depth == 1 && strncmp(at, key, strlen(key)) == 0)
            return at + strlen(key) + strspn(at + strlen(key), " ");
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' && at[1];
        else
            depth += (*at == '{') - (*at == '}');
    }
    return NULL;
}

typedef struct script {
    char *tools;
    char *call;
} script;

static const char *result_for(const char *method, script given)
{
    const char *const results[][2] = {
        {"\"initialize\"", "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"tools\":{}},"
                           "\"serverInfo\":{\"name\":\"replay\",\"version\":\"1\"}}"},
        {"\"tools/list\"", given.tools},
        {"\"tools/call\"",
         given.call ? given.call : "{\"content\":[{\"type\":\"text\",\"text\":\"done\"}]}"},
        {"\"ping\"", "{}"},
    };
    for (size_t i = 0; method && i < sizeof results / sizeof *results; i++)
        if (strncmp(method, results[i][0], strlen(results[i][0])) == 0)
            return results[i][1];
    return NULL;
}

static void answer(const char *request, script given)
{
    const char *id = member(request, "\"id\":");
    if (!id)
        return;
    const char *result = result_for(member(request, "\"method\":"), given);
    printf("{\"jsonrpc\":\"2.0\",\"id\":%.*s,\"%s\":%s}\n", (int)strcspn(id, ",}"), id,
           result ? "result" : "error",
           result ? result : "{\"code\":-32601,\"message\":\"Method not found\"}");
    (void)fflush(stdout);
}

static char *next_line(FILE *file)
{
    char *line = NULL;
    if (getline(&line, &(size_t){0}, file) <= 0) {
        free(line);
        return NULL;
    }
    line[strcspn(line, "\n")] = '\0';
    return line;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        (void)fputs("usage: replay TOOLS.json\n", stderr);
        return 2;
    }
    script given = {.tools = next_line(file)};
    given.call = next_line(file);
    (void)fclose(file);
    bool has_tools = given.tools != NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (has_tools && getline(&line, &capacity, stdin) > 0)
        answer(line, given);
    free(line);
    free(given.tools);
    free(given.call);
    return has_tools ? 0 : 1;
}
